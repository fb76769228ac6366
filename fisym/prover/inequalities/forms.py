"""Lower bounds on a quadratic form that the goal adds: tr F'PF ≥ (tr F'G)² / tr G'P⁻¹G, for any G."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.prover.algebra import product, scalar, scalar_product
from fisym.prover.inequalities.cauchy_schwarz import frames_of_traces
from fisym.prover.inequalities.elimination import Bound, coefficient, cycles_of, with_bounds
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

_MOST_TERMS = 12
_MOST_PARTNERS = 12
_LONGEST_CYCLE = 10


class _Form(NamedTuple):
    """q tr F'PFS, for a definite P and S."""

    multiple: Poly
    frame: Poly
    middle: Fact
    weight: Fact


def by_bounding_a_form(prover: Prover, goal: Goal) -> Fact | None:
    return with_bounds(prover, goal, _bounds(prover, goal.poly))


def _bounds(prover: Prover, goal: Poly) -> Iterator[Bound]:
    algebra, sample = prover.algebra, prover.scope.probe.sample
    spelled = algebra.alphabet.trace(prover.written_out(goal))
    atoms = list(dict.fromkeys(letter for _, scalars in spelled.terms for letter in scalars))[:_MOST_TERMS]
    divisors = [algebra.letters[c].arguments[0] for c in atoms if algebra.letters[c].kind == "inverse"]
    values = [sample(value) for value in (number(1), *map(scalar, atoms), *divisors)]
    for form in _forms(prover, goal, spelled, atoms):
        known = [*values, sample(form.multiple)]
        for partner in _partners(prover, spelled, form):
            bound, cross = (
                _by_cauchy_schwarz(prover, form, partner),
                sample(algebra.transpose(form.frame) @ partner).trace,
            )
            # A bound that always holds with equality, or that brings in new scalars, seldom leads anywhere.
            is_known = any((cross @ cross - value @ value).may_vanish for value in known)
            if bound and is_known and not sample(bound.gap).may_vanish:
                divisor = sample(bound.divisor)
                yield bound._replace(may_leave_a_rest=any((divisor - value).may_vanish for value in known))
        yield from _by_schur(prover, form)


def _forms(prover: Prover, goal: Poly, spelled: Poly, atoms: list[str]) -> Iterator[_Form]:
    """As they were written, and as they multiply out."""
    found = [
        (scalar_product(scalars), tuple(factors))
        for term in prover.structure.summands(goal)[:_MOST_TERMS]
        for scalars, factors in cycles_of(prover, term)
    ]
    for letter in atoms:
        if prover.algebra.letters[letter].kind == "trace" and (multiple := coefficient(spelled, letter)):
            found.append((multiple, tuple(map(prover.algebra.word, prover.algebra.letters[letter].label))))
    for multiple, factors in dict.fromkeys(found):
        if len(factors) <= _LONGEST_CYCLE and prover.may_have_sign(multiple):
            yield from _readings(prover, multiple, factors)


def _readings(prover: Prover, multiple: Poly, factors: tuple[Poly, ...]) -> Iterator[_Form]:
    half = (len(factors) - 1) // 2
    for cut in range(1 if len(factors) == 2 else len(factors)):
        rotation = factors[cut:] + factors[:cut]
        frame = product([identity(rotation[half].shape[1]), *rotation[half + 1 : 2 * half + 1]])
        if product([identity(rotation[0].shape[0]), *rotation[:half]]) == prover.algebra.transpose(frame):
            middle = prover.sign(rotation[half], True, 0)
            weight = prover.sign(identity(frame.shape[1]) if len(factors) % 2 else rotation[-1], True, 0)
            if middle and weight:
                yield _Form(multiple, frame, middle, weight)


def _partners(prover: Prover, goal: Poly, form: _Form) -> list[Poly]:
    partners = [identity(form.frame.shape[0])]
    if form.weight.poly.constant == 1:
        partners += [*frames_of_traces(prover, goal), *(fact.poly for fact in prover.having("diagonal"))]
    return [partner for partner in dict.fromkeys(partners) if partner.shape == form.frame.shape][
        :_MOST_PARTNERS
    ]


def _value(prover: Prover, frame: Poly, middle: Poly, weight: Poly) -> Poly:
    return prover.algebra.alphabet.trace(prover.algebra.transpose(frame) @ middle @ frame @ weight)


def _by_cauchy_schwarz(prover: Prover, form: _Form, partner: Poly) -> Bound | None:
    algebra, (multiple, frame, middle, weight) = prover.algebra, form
    inverse, back = prover.ranks.inverse(middle.poly), prover.ranks.inverse(weight.poly)
    if not (inverse and back):
        return None
    divisor, cross = (
        _value(prover, partner, inverse, back),
        algebra.alphabet.trace(algebra.transpose(frame) @ partner),
    )
    law = partial(algebra.law, P=middle.poly, A=frame)
    if weight.poly.constant != 1:
        derive = partial(law, "cauchy-schwarz-two-sided", middle, weight, S=weight.poly, B=partner)
    elif middle.poly == algebra.alphabet.inverse(inverse) and (plain := prover.sign(inverse, True, 0)):
        derive = partial(algebra.law, "cauchy-schwarz-dual", plain, P=inverse, A=partner, B=frame)
    else:
        derive = partial(law, "cauchy-schwarz", algebra.weak(middle), B=inverse @ partner)
    gap = _value(prover, frame, middle.poly, weight.poly) @ divisor - cross @ cross
    return Bound(multiple, divisor, gap, derive)


def _by_schur(prover: Prover, form: _Form) -> Iterator[Bound]:
    """tr F'PFP⁻¹ ≥ tr F²"""
    algebra, (multiple, frame, middle, weight) = prover.algebra, form
    if not middle.poly.is_wordless and prover.ranks.inverse(middle.poly) == weight.poly:
        gap = _value(prover, frame, middle.poly, weight.poly) - algebra.alphabet.trace(frame @ frame)
        yield Bound(
            multiple, number(1), gap, partial(algebra.law, "schur-inequality", middle, P=middle.poly, Q=frame)
        )
