"""School algebra for inequalities: clear denominators, factor, and complete the square."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from flint import fmpq_mpoly_ctx

from fisym.logic.kernel.polynomials import Poly, Terms
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.dimensions import ONE
from fisym.numeric.rationals import fraction, rational
from fisym.prover.algebra import scalar, total
from fisym.prover.prover import Prover
from fisym.prover.rewriting.rules import divide
from fisym.prover.tactic import Goal

_MOST_TERMS = 60
_MOST_FACTORS = 16


def by_factoring(prover: Prover, goal: Goal) -> Fact | None:
    """For a scalar, or a scalar multiple of I."""
    normal, algebra = prover.normal(goal.poly), prover.algebra
    for form in dict.fromkeys((goal.poly, normal)):
        small = _is_small(form)
        sign = (
            _sign(prover, Poly(form.terms, (ONE, ONE))) if form.terms and form.is_wordless and small else None
        )
        if sign and (sign.predicate == DEFINITE or not goal.strict):
            unit = algebra.of_order("identity", goal.poly.shape[0])
            return prover.transport(sign if goal.poly.is_scalar else algebra.scale(sign, unit), goal.poly)
    return None


def by_signing_factors(prover: Prover, goal: Goal) -> Fact | None:
    """All factors but one plainly have a sign, or are made of dimensions. That one gets a full search."""
    is_product = any(len(scalars) > 1 for _, scalars in goal.poly.terms)
    is_compound = len(goal.poly.terms) > 1 or (goal.strict and is_product)
    if not (is_compound and goal.poly.is_scalar and _is_small(goal.poly)):
        return None
    prover.budget.spend(50 + 10 * len(goal.poly.terms))
    factors = [factor for factor, power in _factor(goal.poly)[1] if power % 2]
    unsigned = [f for f in factors if prover.algebra.kinds_in(f) != {"dimension"} and not prover.signs.of(f)]
    sign = (
        _factored(prover, goal.poly, partial(prover.subgoal, strict=goal.strict))
        if len(unsigned) < 2
        else None
    )
    return sign if sign and (sign.predicate == DEFINITE or not goal.strict) else None


def _is_small(poly: Poly) -> bool:
    return len(poly.terms) <= _MOST_TERMS and all(len(scalars) <= _MOST_FACTORS for _, scalars in poly.terms)


def _sign(prover: Prover, poly: Poly) -> Fact | None:
    if (sign := prover.signs.of(poly)) or poly.constant is not None or not prover.is_new("factoring", poly):
        return sign
    prover.budget.spend(50 + 10 * len(poly.terms))
    sign = (
        _factored(prover, poly, partial(_sign, prover)) or _completed(prover, poly) or _glance(prover, poly)
    )
    if sign:
        prover.learn(sign)
    return sign


def _glance(prover: Prover, poly: Poly) -> Fact | None:
    """Where the probe guides the search, better means follow, so this one gets little."""
    is_guided = prover.scope.probe.sample(poly).is_known
    return prover.glance(poly, False) if is_guided else prover.sign(poly, False, 1)


def _factored(prover: Prover, poly: Poly, sign_of: Callable[[Poly], Fact | None]) -> Fact | None:
    algebra = prover.algebra
    constant, factors = _factor(poly)
    if len(factors) == 1 and factors[0][1] == 1:
        return None
    whole = algebra.workspace.positive(abs(constant))
    for factor, power in factors:
        for _ in range(power // 2):
            whole = algebra.congruence(whole, factor, prover.ranks.injective(factor, 0))
        if power % 2:
            sign = sign_of(factor) or sign_of(-factor)
            if sign is None:
                return None
            whole = algebra.scale(sign, whole)
    return whole if whole.poly == poly else None


def _completed(prover: Prover, poly: Poly) -> Fact | None:
    """ax² + bx + c = a(x + b/2a)² + c − b²/4a, for a number a > 0 and a monomial x."""
    algebra = prover.algebra
    for (_, scalars), a in sorted(poly.terms.items(), key=lambda item: -len(item[0][1])):
        if a > 0 and scalars and scalars[::2] == scalars[1::2]:
            half = scalars[::2]
            cross: Terms = {("", half): 1}
            for (_, others), value in poly.terms.items():
                rest = divide(others, half)
                if rest is not None and others != scalars and divide(rest, half) is None:
                    cross["", rest] = Fraction(value) / (2 * a)
            square = algebra.congruence(algebra.workspace.positive(a), Poly(cross, poly.shape))
            remainder = _sign(prover, poly - square.poly) if len(cross) > 1 else None
            if remainder:
                return algebra.add([square, remainder])
            if len(cross) > 1:
                break
    return None


def _factor(poly: Poly) -> tuple[Fraction, list[tuple[Poly, int]]]:
    letters = sorted({letter for _, scalars in poly.terms for letter in scalars})
    ring = fmpq_mpoly_ctx.get(("x", len(letters)))
    terms = {tuple(map(s.count, letters)): rational(v) for (_, s), v in poly.terms.items()}
    constant, factors = ring.from_dict(terms).factor()

    def read(factor: Any) -> Poly:
        monomials = (
            scalar("".join(c * int(power) for c, power in zip(letters, powers, strict=True)), fraction(value))
            for powers, value in factor.to_dict().items()
        )
        return total(monomials)

    return fraction(constant), [(read(factor), int(power)) for factor, power in factors]
