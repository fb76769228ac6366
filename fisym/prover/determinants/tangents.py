"""For Q ≥ P, det Q is at least the value of the determinant's tangent at P."""

from collections.abc import Iterator
from functools import partial

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.prover.inequalities.elimination import Bound, coefficient, with_bounds
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

_MOST_MATRICES = 6


def by_a_tangent(prover: Prover, goal: Goal) -> Fact | None:
    return with_bounds(prover, goal, _bounds(prover, goal.poly))


def _bounds(prover: Prover, goal: Poly) -> Iterator[Bound]:
    algebra, alphabet = prover.algebra, prover.algebra.alphabet
    forms = dict.fromkeys([alphabet.trace(goal), prover.normal(goal)])
    letters = prover.equations.of_kind("determinant")[:_MOST_MATRICES]
    matrices = [algebra.letters[letter].arguments[0] for letter in letters]
    for letter, large in zip(letters, matrices, strict=True):
        multiple = next((c for form in forms if (c := coefficient(form, letter)) and c.terms), None)
        for small in [identity(large.shape[0]), *matrices] if multiple else ():
            is_ordered = small.shape == large.shape and small != large and prover.may_have_sign(large - small)
            if multiple and is_ordered and (inverse := prover.ranks.inverse(small)):
                value = number(1) if small.constant == 1 else alphabet.determinant(small)
                tangent = value @ (number(1) + alphabet.trace(inverse @ (large - small)))
                yield Bound(
                    multiple,
                    number(1),
                    algebra.letter(letter) - tangent,
                    partial(_derived, prover, small, large),
                )


def _derived(prover: Prover, small: Poly, large: Poly) -> Fact | None:
    algebra = prover.algebra
    floor, gap = prover.subgoal(small, True), prover.subgoal(large - small, False)
    if not (floor and gap):
        return None
    if small.constant == 1:
        return algebra.law("det-above-trace", algebra.weak(gap), P=gap.poly)
    return algebra.law("det-above-tangent", floor, algebra.weak(gap), P=small, Q=large)
