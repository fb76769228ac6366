"""For Q ≥ P, det Q lies above its tangent at P. log det lies below all of its tangents."""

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


def by_jensen(prover: Prover, goal: Goal) -> Fact | None:
    """Each log det that is subtracted gives way to its tangent at the one that is added."""
    algebra, weights = prover.algebra, _weights_of_log_dets(prover, goal.poly)
    added = [matrix for matrix, weight in weights.items() if prover.may_have_sign(weight)]
    if len(added) != 1 or len(weights) < 3 or len({matrix.shape for matrix in weights}) > 1:
        return None
    if weights.pop(added[0]).constant == 1 and len(weights) == 2:
        return None  # The lemma on concavity says it in one line.
    centre, tangents = prover.subgoal(added[0], True), []
    for matrix, weight in weights.items():
        sign, factor = prover.subgoal(matrix, True), prover.subgoal(-weight, False)
        if not (centre and sign and factor):
            return None
        prover.learn(centre)
        tangent = algebra.law("log-det-tangent", sign, centre, P=matrix, Q=added[0])
        tangents.append(algebra.scale(factor, tangent))
    whole = algebra.add(tangents)
    return with_bounds(prover, goal, [Bound(number(1), number(1), whole.poly, lambda: whole)])


def _weights_of_log_dets(prover: Prover, goal: Poly) -> dict[Poly, Poly]:
    algebra, form, weights = prover.algebra, prover.algebra.alphabet.trace(goal), {}
    for character in dict.fromkeys(c for _, scalars in form.terms for c in scalars):
        letter = algebra.letters[character]
        inner = algebra.lone_letter(letter.arguments[0]) if letter.kind == "log" else None
        if inner and inner.kind == "determinant" and (weight := coefficient(form, character)):
            weights[inner.arguments[0]] = weight
    return weights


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
