"""Put a bound in the place of one scalar of the goal, and sign what is left. The probe picks the bound."""

from collections.abc import Callable, Iterable
from itertools import islice
from operator import itemgetter
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Poly, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.prover.prover import Prover
from fisym.prover.structure import Factoring
from fisym.prover.tactic import Goal

_MOST_BOUNDS = 50
_MOST_TRIES = 2


class Bound(NamedTuple):
    """For a term qt of the goal: that ut − s is not negative, for a positive u."""

    multiple: Poly
    """q"""
    divisor: Poly
    """u"""
    gap: Poly
    """ut − s"""
    derive: Callable[[], Fact | None]
    may_leave_a_rest: bool = True


def with_bounds(prover: Prover, goal: Goal, bounds: Iterable[Bound]) -> Fact | None:
    """A bound that leaves nothing comes first."""
    whole, found = prover.algebra.alphabet.trace(goal.poly), []
    for bound in islice(bounds, _MOST_BOUNDS):
        rest = prover.scope.probe.sample(bound.divisor @ whole - bound.multiple @ bound.gap)
        if rest.is_known and rest.may_be_semidefinite and not (goal.strict and rest.may_vanish):
            if rest.may_vanish:
                found.append((False, bound))
                break
            if bound.may_leave_a_rest:
                found.append((True, bound))
    for has_rest, bound in sorted(found, key=itemgetter(0))[:_MOST_TRIES]:
        if sign := _with_bound(prover, whole, goal.strict, bound, has_rest):
            return prover.transport(sign, goal.poly)
    return None


def _with_bound(prover: Prover, whole: Poly, strict: bool, bound: Bound, has_rest: bool) -> Fact | None:
    algebra, (multiple, divisor, gap, derive, _) = prover.algebra, bound
    if (ratio := prover.ratio(multiple, divisor)) and ratio > 0:
        multiple, divisor = number(ratio), number(1)
    factor = prover.subgoal(multiple, False)
    positive = factor and prover.subgoal(divisor, True)
    if not (factor and positive):
        return None
    prover.learn(positive)
    rest = divisor @ whole - multiple @ gap
    # Lemmas that the rest triggers may be needed to see that it is zero.
    same = None if has_rest else prover.zero(rest, 1)
    left = None if same else prover.subgoal(rest, strict)
    sign = derive() if same or left else None
    sign = sign and prover.transport(sign, gap)
    if sign is None:
        return None
    sign = algebra.scale(factor, sign)
    if left:
        sign = algebra.add([sign, left])
    elif same:
        sign = algebra.workspace.rewrite(sign, same)
    if divisor.constant != 1:
        inverse = prover.ranks.inverse(divisor)
        reciprocal = prover.signs.of(inverse) if inverse else None
        sign = reciprocal and algebra.scale(reciprocal, sign)
    return sign if sign and (sign.predicate == DEFINITE or not strict) else None


def coefficient(poly: Poly, letter: str) -> Poly | None:
    """Of a letter in which the polynomial is linear."""
    if any(scalars.count(letter) > 1 for _, scalars in poly.terms):
        return None
    terms = {(w, s.replace(letter, "")): value for (w, s), value in poly.terms.items() if letter in s}
    return Poly(terms, poly.shape)


def cycles_of(prover: Prover, term: Poly) -> list[Factoring]:
    """The factors under each trace of a product, with the other scalars as its multiple."""
    if cycle := prover.structure.cycle(term):
        return [cycle]
    scalars, _ = prover.structure.factoring(term)
    cycles = ((place, prover.structure.cycle(factor)) for place, factor in enumerate(scalars))
    return [
        Factoring([*scalars[:place], *scalars[place + 1 :], *cycle.scalars], cycle.matrices)
        for place, cycle in cycles
        if cycle and scalars[place] not in scalars[:place]
    ]
