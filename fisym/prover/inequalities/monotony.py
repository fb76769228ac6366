"""Roots, determinants and traces keep the order of their arguments, and inverses reverse it."""

from collections.abc import Iterator
from itertools import permutations, product

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.dimensions import ONE
from fisym.prover.prover import Prover

_COMPARISON_STEPS = 450_000


def as_written(prover: Prover, goal: Poly, strict: bool) -> list[Fact]:
    """The signs behind a goal that was written as tr X − tr Y, det X − det Y or Y⁻¹ − X⁻¹."""
    prover.equations.notice(goal)
    for kind in ("trace", "determinant") if goal.is_scalar else ("inverse",):
        for (large, added), (small, taken) in permutations(_arguments(prover, kind)[:12], 2):
            matches = large.shape == small.shape and added - taken == (-goal if kind == "inverse" else goal)
            if matches and prover.is_new("monotone", kind, small, large):
                return list(filter(None, _compared(prover, kind, small, large, strict, 2)))
    return []


def compare(prover: Prover, goal: Poly, strict: bool, kinds: tuple[str, ...]) -> list[Fact]:
    """The signs of f(X) − f(Y), where the goal adds f(X) and takes away f(Y)."""
    terms = prover.normal(goal).terms | goal.terms
    mentioned = {letter for word, scalars in terms for letter in word + scalars}
    signs: list[Fact] = []
    for kind in kinds:
        taken, added, whole = [], [], set()
        for argument, value in _arguments(prover, kind):
            for monomial, coefficient in value.terms.items():
                inside = kind != "trace" and monomial not in terms and "".join(monomial) in mentioned
                if monomial in terms or kind != "root":
                    whole.add(argument)
                if inside or terms.get(monomial, 0) * coefficient < 0:
                    taken.append(argument)
                if inside or terms.get(monomial, 0) * coefficient > 0:
                    added.append(argument)
        units = [identity(argument.shape[0]) for argument in taken + added if kind in ("root", "determinant")]
        for pair in product(dict.fromkeys(taken + units), dict.fromkeys(added + units)):
            small, large = pair[::-1] if kind == "inverse" else pair
            if (
                small.shape == large.shape
                and small != large
                and prover.is_new("monotone", kind, small, large)
            ):
                effort = 2 if {small, large} <= whole else 1
                signs += filter(None, _compared(prover, kind, small, large, strict, effort))
    return signs


def root_order(prover: Prover, large: Poly, small: Poly, gap: Fact) -> Fact | None:
    """That large >= small, from a sign equal to large² − small²."""
    algebra = prover.algebra
    sign, symmetric = prover.sign(large, False, 0), prover.zero(small - algebra.transpose(small))
    squares = sign and symmetric and prover.transport(gap, large @ large - small @ small)
    if not (sign and symmetric and squares):
        return None
    law = "root-strict" if squares.predicate == DEFINITE else "root-order"
    return algebra.law(law, algebra.weak(sign), symmetric, squares, P=large, Q=small)


def _arguments(prover: Prover, kind: str) -> list[tuple[Poly, Poly]]:
    """Each matrix to which a function is applied, with the function's value."""
    algebra, structure = prover.algebra, prover.structure
    if kind == "trace":
        traced = [(structure.traced(value), value) for value in structure.terms]
        # A 1 × 1 matrix would be rewritten to its trace, and the comparison would go round in a circle.
        return [(matrix, value) for matrix, value in traced if matrix and matrix.shape != (ONE, ONE)]
    return [(algebra.letters[c].arguments[0], algebra.letter(c)) for c in prover.equations.of_kind(kind)][:12]


def _compared(
    prover: Prover, kind: str, small: Poly, large: Poly, strict: bool, effort: int
) -> Iterator[Fact | None]:
    algebra, alphabet = prover.algebra, prover.algebra.alphabet
    inner = prover.afresh() if kind in ("trace", "determinant") else prover

    def sign(poly: Poly, strictly: bool) -> Fact | None:
        steps = min(_COMPARISON_STEPS, prover.budget.left // 2)
        found = prover.budget.within(steps, lambda: inner.sign(poly, strictly, 1))
        if not found and effort == 2 and prover.may_have_sign(poly, strictly):
            found = prover.budget.within(steps, lambda: inner.sign(poly, strictly, 2))
        return found or (inner.sign(poly, False, 1) if strictly else None)

    gap = sign(large - small, strict)
    floor = sign(small, False) if gap and kind != "trace" else None
    if gap and kind == "trace":
        yield algebra.trace(gap)
    elif gap and floor and kind == "determinant":
        prover.learn(gap)
        yield algebra.determinants(floor, gap)
        if gap.poly in dict(_arguments(prover, kind)):
            yield algebra.law("det-order", algebra.weak(floor), algebra.weak(gap), P=small, Q=gap.poly)
    elif gap and floor and kind == "root":
        larger, smaller = (poly if poly.constant == 1 else alphabet.root(poly) for poly in (large, small))
        yield root_order(prover, larger, smaller, gap)
    elif gap and floor and (rank := prover.ranks.injective(small, 0)):
        definite = algebra.law("strict", algebra.weak(floor), rank, P=small)
        law = "inverse-order-strict" if gap.predicate == DEFINITE else "inverse-order"
        yield algebra.law(law, definite, gap, P=large, Q=small)
