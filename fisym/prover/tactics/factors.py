"""What the rank or sign of a whole says about its parts."""

from itertools import permutations

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE, ZERO
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square, scalar, total
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.tactics.blocks import learn_blocks


def learn_factors(prover: Prover, goal: Goal) -> None:
    _across_equations(prover)
    for rank in prover.ranks.all_known():
        if is_square(rank.poly) and prover.is_new("factors", rank.poly):
            _scalar_factors(prover, rank)
            if rank.poly.shape == (ONE, ONE):
                _column_factors(prover, rank)
    for fact in prover.scope.assumed.values():
        if fact.predicate == INJECTIVE and is_square(fact.poly) and not prover.algebra.lone_letter(fact.poly):
            # Only the last factor of a product shows its rank, so the first is put last.
            prover.learn(prover.algebra.law("rank-transpose", fact, P=fact.poly))
    learn_blocks(prover, goal)
    _under_determinants(prover)


def _across_equations(prover: Prover) -> None:
    """If one side of an assumed equation has full rank, so has the product on the other side."""
    for equation in prover.scope.assumed.values():
        sides = prover.structure.sides_of(equation.poly) if equation.predicate == ZERO else []
        for one, other in permutations(sides, 2):
            is_product = sum(map(len, prover.structure.factoring(other))) > 1
            if is_product and (rank := prover.ranks.injective(one, 0)):
                step = equation if other - one == equation.poly else prover.algebra.negated(equation)
                prover.learn(prover.algebra.workspace.rewrite(rank, step))


def _scalar_factors(prover: Prover, rank: Fact) -> None:
    """If cM has an inverse X, then c · tr XM is the order of M."""
    algebra, matrix = prover.algebra, rank.poly
    common = set.intersection(*(set(scalars) for _, scalars in matrix.terms)) if matrix.terms else ()
    for letter in sorted(common):
        if not prover.ranks.injective(factor := scalar(letter), 0):
            rest = Poly(
                {(w, s.replace(letter, "", 1)): v for (w, s), v in matrix.terms.items()}, matrix.shape
            )
            order = prover.ranks.injective(algebra.alphabet.trace(identity(matrix.shape[0])), 0)
            left = algebra.alphabet.trace(prover.equations.invert(rank) @ rest)
            if found := order and prover.ranks.right_factor(order, left, factor):
                prover.learn(found)
                prover.equations.invert(found)


def _under_determinants(prover: Prover) -> None:
    """Those of the hypotheses, if these keep them from being zero."""
    polys = [poly for fact in prover.scope.assumed.values() for poly in fact.arguments]
    for character in dict.fromkeys(c for poly in polys for _, scalars in poly.terms for c in scalars):
        letter = prover.algebra.letters[character]
        is_new = letter.kind == "determinant" and prover.is_new("determinant", character)
        if is_new and (value := prover.ranks.injective(scalar(character), 1)):
            prover.learn(prover.algebra.law("invertible-det", value, P=letter.arguments[0]))


def _column_factors(prover: Prover, rank: Fact) -> None:
    """A scalar u'x that is not zero, or its square where it has roots, shows that x is not zero."""
    algebra = prover.algebra
    if any(algebra.letters[c].kind == "root" for _, scalars in rank.poly.terms for c in scalars):
        rank = algebra.law("rank-product", rank, rank, A=rank.poly, C=rank.poly)
    form = prover.normal(rank.poly)
    for letter in prover.equations.of_kind("variable"):
        column = algebra.letter(letter)
        if column.shape[1] == ONE != column.shape[0] and not prover.ranks.injective(column, 0):
            rows = [
                _row(prover, letter, scalars, scalar("", value)) for (_, scalars), value in form.terms.items()
            ]
            found = rows and all(rows) and prover.ranks.right_factor(rank, total(filter(None, rows)), column)
            if found:
                prover.learn(found)


def _row(prover: Prover, column: str, scalars: str, coefficient: Poly) -> Poly | None:
    """The row u' for which the monomial is u' times the column."""
    algebra = prover.algebra
    for letter in scalars:
        for word in algebra.rotations(letter) if algebra.letters[letter].kind == "trace" else ():
            if word.endswith(column):
                return prover.algebra.word(word[:-1]).scaled(
                    coefficient @ scalar(scalars.replace(letter, "", 1))
                )
    return None
