"""That a matrix has an inverse, where that does not show in the way it is written."""

from collections.abc import Iterator
from itertools import combinations

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE, ZERO
from fisym.logic.terms.dimensions import ONE, is_omega
from fisym.prover.algebra import is_square, product, scalar_product
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

_MOST_FACTORS = 10


def is_rank(prover: Prover, goal: Goal) -> bool:
    return goal.predicate == INJECTIVE


def plainly(prover: Prover, goal: Goal) -> Fact | None:
    return prover.ranks.injective(goal.poly, 0)


def by_other_inverses(prover: Prover, goal: Goal) -> Fact | None:
    """A short word undoes it from either side, once each inverse that is known to exist is a letter."""
    if not is_square(goal.poly):
        return None
    for rank in prover.ranks.all_known():
        if is_square(rank.poly):
            prover.equations.invert(rank)
    if found := prover.ranks.left_inverse(goal.poly, 1):
        return found
    flipped = prover.algebra.transpose(goal.poly)
    found = prover.ranks.left_inverse(flipped, 1)
    return found and prover.algebra.law("rank-transpose", found, P=flipped)


def by_its_normal_form(prover: Prover, goal: Goal) -> Fact | None:
    """It rewrites to a product of factors that have inverses."""
    if (form := prover.normal(goal.poly)) == goal.poly:
        return None
    rank = prover.ranks.injective(form, 0)
    return rank and prover.transport(rank, goal.poly, effort=0)


def by_solving_the_hypotheses(prover: Prover, goal: Goal) -> Fact | None:
    """Once they are divided by all that has an inverse, it or a square of it rewrites to a plain product."""
    flip, matrix = prover.algebra.transpose, goal.poly
    prover.equations.notice(matrix)
    for known in prover.ranks.all_known():
        gram = prover.ranks.injective(flip(known.poly) @ known.poly, 0)
        if invertible := known if is_square(known.poly) else gram:
            prover.equations.invert(invertible)
    if rank := prover.ranks.injective(prover.settled(matrix), 0):
        return prover.transport(rank, matrix)
    for side in (matrix, flip(matrix)) if is_square(matrix) else (matrix,):
        gram = prover.ranks.injective(prover.settled(flip(side) @ side), 0)
        if gram and (rank := prover.ranks.right_factor(gram, flip(side), side)):
            return rank if side == matrix else prover.algebra.law("rank-transpose", rank, P=side)
    return None


def by_its_sign(prover: Prover, goal: Goal) -> Fact | None:
    """A scalar that rewrites to something positive. Its sign is kept, since a further divisor may hold it."""
    sign = prover.sign(goal.poly, True, 1) if goal.poly.shape == (ONE, ONE) else None
    if sign:
        prover.learn(sign)
    return sign and prover.algebra.law("definite-invertible", sign, P=goal.poly)


def by_factors(prover: Prover, goal: Goal) -> Fact | None:
    """A product whose factors, as written or with abbreviations written out, fall into runs of full rank."""
    for form in dict.fromkeys((goal.poly, prover.written_out(goal.poly))):
        scalars, matrices = prover.structure.factoring(form)
        factors = [identity(form.shape[0]).scaled(scalar) for scalar in scalars] + matrices
        if 1 < len(factors) <= _MOST_FACTORS and (rank := _in_runs(prover, factors, len(factors) - 1)):
            return prover.transport(rank, goal.poly, effort=0)
    return None


def _in_runs(prover: Prover, factors: list[Poly], longest: int) -> Fact | None:
    for length in range(1, min(longest, len(factors)) + 1):
        run = product(factors[:length])
        first = prover.ranks.injective(run, 0)
        if not first and length == 1 and is_square(run) and prover.is_new("factor", run):
            first = prover.briefly((INJECTIVE, (run,)))
        if first and length == len(factors):
            return first
        if first and (rest := _in_runs(prover, factors[length:], longest)):
            return prover.algebra.law("rank-product", first, rest, A=first.poly, C=rest.poly)
    return None


def by_clearing_an_inverse(prover: Prover, goal: Goal) -> Fact | None:
    """I − P⁻¹Q has full rank if P − Q has. So has 1 − b/c, if c − b is not zero."""
    algebra, form = prover.algebra, prover.written_out(goal.poly)
    firsts = dict.fromkeys("".join(word[:1] + scalars for word, scalars in form.terms))
    for character in firsts if len(form.terms) > 1 else ():
        if (letter := algebra.letters[character]).kind == "inverse":
            (left,) = letter.arguments
            left = left if letter.shape else identity(form.shape[0]).scaled(left)
            cleared = prover.equations.normal(left @ form)
            is_gone = all(character not in word[:1] + scalars for word, scalars in cleared.terms)
            if (
                is_gone
                and prover.is_new("cleared", cleared)
                and (rank := prover.briefly((INJECTIVE, (cleared,))))
            ):
                return prover.ranks.right_factor(rank, left, goal.poly)
    return None


def by_swapping(prover: Prover, goal: Goal) -> Fact | None:
    """I + AD has an inverse if I + DA has, which may rewrite to something that plainly has one."""
    if not is_square(goal.poly) or goal.poly.is_scalar:
        return None
    unit = identity(goal.poly.shape[0])
    update = prover.written_out(goal.poly) - unit
    scalars, matrices = prover.structure.factoring(update)
    for cut in range(1, len(matrices)) if len(update.terms) == 1 else ():
        left, right = product(matrices[:cut]).scaled(scalar_product(scalars)), product(matrices[cut:])
        swapped = identity(right.shape[0]) + right @ left
        rank = prover.ranks.injective(prover.equations.normal(swapped), 0)
        if moved := rank and prover.transport(rank, swapped, effort=0):
            whole = prover.algebra.law("swap-invertible", moved, A=left, D=right)
            return prover.transport(whole, goal.poly, effort=0)
    return None


def as_a_factor(prover: Prover, goal: Goal) -> Fact | None:
    """If a product of square matrices is known to have an inverse, so has each run of its factors."""
    form, unit = prover.written_out(goal.poly), identity(goal.poly.shape[0])
    for known in prover.having(INJECTIVE) if is_square(form) and not form.is_wordless else ():
        wholes = [known.poly, prover.written_out(known.poly)] if known.poly.shape == form.shape else []
        for _, factors in (
            each for whole in dict.fromkeys(wholes) for each in prover.structure.factorings(whole)
        ):
            for start, stop in (
                combinations(range(len(factors) + 1), 2) if len(factors) <= _MOST_FACTORS else ()
            ):
                if (run := product(factors[start:stop])) in (goal.poly, form):
                    left, right = product([unit, *factors[:start]]), product([*factors[stop:], unit])
                    if rank := prover.transport(known, left @ run @ right, effort=0):
                        return prover.transport(
                            _middle_factor(prover, rank, left, run, right), goal.poly, effort=0
                        )
    return None


def _middle_factor(prover: Prover, rank: Fact, left: Poly, middle: Poly, right: Poly) -> Fact:
    """That it has an inverse, from that of the product of the three square matrices."""
    algebra, flip = prover.algebra, prover.algebra.transpose
    flipped = algebra.law("rank-transpose", rank, P=rank.poly)
    front = algebra.law("rank-factor", flipped, A=flip(right), C=flip(left @ middle))
    return algebra.law("rank-factor", algebra.law("rank-transpose", front, P=front.poly), A=left, C=middle)


def by_a_structural_equation(prover: Prover, goal: Goal) -> Fact | None:
    """If Mu equals something with a definite covariance, as (I − B)η does, M and Cov(u) have inverses."""
    flip = prover.algebra.transpose
    for matrix, vector in _coefficients(prover):
        covariance, unit = vector @ flip(vector), identity(matrix.shape[0])
        factors = {
            covariance: (matrix, covariance, flip(matrix)),
            matrix: (unit, matrix, covariance @ flip(matrix)),
            -matrix: (-unit, -matrix, covariance @ flip(matrix)),
        }.get(prover.written_out(goal.poly))
        if factors and (sign := prover.sign(product(factors), True, 1)):
            rank = prover.algebra.law("definite-invertible", sign, P=sign.poly)
            return prover.transport(_middle_factor(prover, rank, *factors), goal.poly, effort=0)
    return None


def _coefficients(prover: Prover) -> Iterator[tuple[Poly, Poly]]:
    """Each random vector of an assumed equation, with the matrix that it is multiplied by, if square."""
    for fact in prover.scope.assumed.values():
        if fact.predicate == ZERO and is_omega(fact.poly.shape[1]):
            terms = prover.written_out(fact.poly).terms
            for last in dict.fromkeys(word[-1] for word, _ in terms):
                vector = prover.algebra.word(last)
                own = {(word[:-1], s): value for (word, s), value in terms.items() if word[-1] == last}
                if vector.shape == fact.poly.shape:
                    yield Poly(own, (vector.shape[0], vector.shape[0])), vector
