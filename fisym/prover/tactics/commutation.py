"""Factors that change places: diagonal matrices, and a square matrix with its one-sided inverse."""

from functools import partial
from itertools import combinations

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE, SEMIDEFINITE
from fisym.logic.terms.nodes import Coordinate
from fisym.prover.algebra import is_square, product, scalar, scalar_product
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

_MOST_DIAGONALS = 12


def by_diagonal_factors(prover: Prover, goal: Goal) -> Fact | None:
    if goal.predicate != "diagonal":
        return None
    if (fact := diagonal(prover, goal.poly)) or not goal.effort:
        return fact
    fact = diagonal(prover, prover.settled(goal.poly))
    return fact and prover.transport(fact, goal.poly)


def diagonal(prover: Prover, poly: Poly) -> Fact | None:
    """That a polynomial in diagonal matrices is diagonal."""
    if (known := prover.known.get(("diagonal", (poly,)))) or not is_square(poly):
        return known
    algebra = prover.algebra
    unit = algebra.of_order("diagonal-identity", poly.shape[0])
    total = algebra.law("diagonal-sum", unit, unit, P=unit.poly, Q=unit.poly, c=number(-1))
    for (word, scalars), value in poly.terms.items():
        term = unit
        for character in word:
            factor = _diagonal_letter(prover, character)
            if factor is None:
                return None
            term = algebra.law("diagonal-product", term, factor, P=term.poly, Q=factor.poly)
        total = algebra.law("diagonal-sum", total, term, P=total.poly, Q=term.poly, c=scalar(scalars, value))
    return total


def _diagonal_letter(prover: Prover, character: str) -> Fact | None:
    algebra, letter = prover.algebra, prover.algebra.letters[character]
    if known := prover.known.get(("diagonal", (algebra.word(character),))):
        return known
    inner = diagonal(prover, letter.arguments[0]) if letter.kind in ("inverse", "root", "named") else None
    if inner is None:
        return None
    if letter.kind == "named":
        definition = prover.signs.definition(character)
        return definition and algebra.workspace.rewrite(inner, definition)
    exists = prover.scope.existence(INJECTIVE if letter.kind == "inverse" else SEMIDEFINITE, inner.poly)
    return exists and algebra.law(f"diagonal-{letter.kind}", inner, exists, P=inner.poly)


def diagonals(prover: Prover, goal: Goal) -> None:
    """Diagonal matrices commute, and each only scales a column of the identity."""
    stated = prover.having("diagonal")
    if not stated:
        return
    algebra, equations = prover.algebra, prover.equations
    matrices = [letter for letter in equations.noticed if algebra.letters[letter].shape]
    found = filter(None, (_diagonal_letter(prover, letter) for letter in matrices))
    facts = list({fact.poly: fact for fact in (*stated, *found)}.values())
    for fact in facts:
        prover.learn(fact)
    # What is rewritten away commutes by way of what it becomes.
    kept = [
        fact
        for fact in facts
        if len(fact.poly.terms) > 1 or equations.normal(fact.poly) == fact.poly or fact.rule == "assume"
    ]
    for first, second in combinations(facts if len(facts) <= _MOST_DIAGONALS else kept[:_MOST_DIAGONALS], 2):
        if first.poly.shape == second.poly.shape and prover.is_new("diagonal", first.poly, second.poly):
            commute = partial(algebra.law, "diagonal-commute", first, second, P=first.poly, Q=second.poly)
            equations.promise(first.poly @ second.poly - second.poly @ first.poly, commute)
    for coordinate in [algebra.word(c) for c in matrices if type(algebra.letters[c].label) is Coordinate]:
        for fact in facts:
            if fact.poly.shape[0] == coordinate.shape[0] and prover.is_new("diagonal", fact.poly, coordinate):
                _column(prover, fact, coordinate)


def _column(prover: Prover, fact: Fact, coordinate: Poly) -> None:
    algebra, letter = prover.algebra, prover.algebra.lone_letter(fact.poly)
    if letter and letter.kind == "diagonal":
        return  # Its own law says more.
    prover.equations.add(algebra.law("diagonal-column", fact, P=fact.poly, e=coordinate))
    inner = diagonal(prover, letter.arguments[0]) if letter and letter.kind in ("inverse", "root") else None
    if inner and letter and letter.kind == "root":
        if sign := prover.scope.existence(SEMIDEFINITE, inner.poly):
            prover.equations.add(algebra.law("root-entry", inner, sign, P=inner.poly, e=coordinate))
    elif inner and (rank := prover.scope.existence(INJECTIVE, inner.poly)):
        nonzero = algebra.law("entry-invertible", inner, rank, P=inner.poly, e=coordinate)
        prover.equations.invert(nonzero)
        prover.equations.add(algebra.law("inverse-column", inner, rank, nonzero, P=inner.poly, e=coordinate))


def one_sided_inverses(prover: Prover, goal: Goal) -> None:
    """From PQ = cI for square P and Q, conclude QP = cI. P is a letter, perhaps plus a multiple of I."""
    algebra, equations = prover.algebra, prover.equations
    stated = [
        fact.poly for fact in prover.having("zero") if is_square(fact.poly) and not fact.poly.is_wordless
    ]
    for equation in [form for poly in stated for form in (poly, algebra.transpose(poly))]:
        if prover.is_new("one-sided", equation):
            for left, right in _factorings_of_identity(prover, equation):
                if fact := equations.vanishing(left @ right - identity(left.shape[0])):
                    equations.add(algebra.law("one-sided", fact, P=left, Q=right))


def by_rotating_a_product(prover: Prover, goal: Goal) -> None:
    """X⁻¹ = AB for square factors, if BXA = I."""
    algebra = prover.algebra
    for sides in [sides for sides in prover.structure.sides if sides[0] - sides[1] == goal.poly]:
        for inverse, other in (sides, sides[::-1]):
            letter, (scalars, factors) = algebra.lone_letter(inverse), prover.structure.factoring(other)
            if not (
                letter and letter.kind == "inverse" and len(factors) > 1 and all(map(is_square, factors))
            ):
                continue
            for cut in range(1, len(factors)):
                first = product(factors[:cut]).scaled(scalar_product(scalars))
                rest = product([*factors[cut:], letter.arguments[0]])
                if undone := prover.zero(rest @ first - identity(first.shape[0])):
                    whole = algebra.law("one-sided", undone, P=rest, Q=first)
                    prover.learn(algebra.times(None, whole, inverse))
                    return


def _factorings_of_identity(prover: Prover, equation: Poly) -> list[tuple[Poly, Poly]]:
    unit = identity(equation.shape[0])
    pairs = [
        (matrices[0], rest)
        for summand in [equation + unit, unit - equation]
        for _, matrices in prover.structure.factorings(summand)
        if len(matrices) == 2 and is_square(rest := matrices[1])
    ]
    longest = max((word for word, _ in equation.terms), key=len)
    for cut in range(1, len(longest)):
        left, right = prover.algebra.word(longest[:cut]), prover.algebra.word(longest[cut:])
        if is_square(left):
            monic = equation.scaled(
                prover.algebra.alphabet.inverse(number(equation.terms.get((longest, ""), 1)))
            )
            shifts = (number(monic.terms.get((word, ""), 0)) for word in (longest[cut:], longest[:cut]))
            pairs.append((left + unit.scaled(next(shifts)), right + unit.scaled(next(shifts))))
    first = longest[0]
    if all(word[:1] in (first, "") for word, _ in equation.terms) and is_square(prover.algebra.word(first)):
        stems = {(word[1:], scalars): value for (word, scalars), value in equation.terms.items() if word}
        pairs.append((prover.algebra.word(first), Poly(stems, equation.shape)))
    sizes = [(left, right, prover.equations.normal(left @ right).constant) for left, right in pairs]
    return [(a, b.scaled(prover.algebra.alphabet.inverse(number(size)))) for a, b, size in sizes if size]
