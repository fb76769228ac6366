"""Inequalities between products of scalars: divide by a simpler one, and sign the quotient and the rest."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice, permutations

from fisym.logic.kernel.polynomials import Monomial, Poly, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import product, scalar
from fisym.prover.determinants import splitting
from fisym.prover.inequalities import bases, cauchy_schwarz
from fisym.prover.prover import Prover
from fisym.prover.rewriting.rules import divide
from fisym.prover.tactic import Goal

# A scalar that is believed to be nonnegative, and its sign if that is proved already.
_Bound = tuple[Poly, Fact | None]

_MOST_TERMS = 60
_MOST_DIVISIONS = 4


def by_division(prover: Prover, goal: Goal) -> Fact | None:
    algebra, form = prover.algebra, prover.normal(goal.poly)
    is_product = any(len(scalars) > form.is_scalar for _, scalars in form.terms)
    if not (is_product and len(form.terms) <= _MOST_TERMS and prover.scope.probe.sample(form).is_known):
        return None
    divisions = [
        (len(rest.terms), len(quotient.terms), quotient, rest, divisor, known)
        for divisor, known in _bounds(prover, form)
        for quotient, rest in dict.fromkeys(_divisions(form, prover.normal(divisor)))
        if len(rest.terms) <= len(form.terms) + 2
        and prover.may_have_sign(rest)
        and prover.may_have_sign(quotient)
    ]
    for *_, quotient, rest, divisor, known in sorted(divisions, key=lambda found: found[:2])[
        :_MOST_DIVISIONS
    ]:
        factor = prover.subgoal(quotient, goal.strict and not rest.terms)
        bound = factor and (known or prover.subgoal(divisor, False))
        if factor and bound:
            multiple = algebra.scale(algebra.trace(bound), factor)
            if remainder := prover.subgoal(rest, goal.strict and multiple.predicate != DEFINITE):
                return prover.transport(algebra.add([multiple, remainder]), goal.poly)
    return None


def _divisions(form: Poly, divisor: Poly) -> Iterator[tuple[Poly, Poly]]:
    """For each monomial of the divisor, a quotient that cancels its multiples in the form, and the rest."""
    for lead, size in divisor.terms.items() if divisor.is_scalar else ():
        if lead[1] and (terms := _quotient_terms(form, lead, size)):
            quotient = Poly(terms, form.shape)
            yield quotient, form - quotient.scaled(divisor)


def _quotient_terms(form: Poly, lead: Monomial, size: Fraction | int) -> dict[Monomial, Fraction | int]:
    rests = ((word, divide(scalars, lead[1]), value) for (word, scalars), value in form.terms.items())
    return {(word, rest): Fraction(value) / size for word, rest, value in rests if rest is not None}


def _bounds(prover: Prover, form: Poly) -> Iterator[_Bound]:
    atoms = [scalar(letter) for letter in dict.fromkeys(c for _, scalars in form.terms for c in scalars)]
    written = [prover.normal(poly) for poly in prover.structure.terms if poly.shape == (ONE, ONE)]
    linear = [poly for poly in written if max((len(s) for _, s in poly.terms), default=0) == 1]
    values = list(dict.fromkeys([*atoms, *linear]))[:14]
    # An index has length 1, and a standardized variable has variance 1.
    units = [number(1)] if "index" in prover.algebra.kinds or prover.having(ZERO) else []
    instances = islice(cauchy_schwarz.between_values(prover, form, [*values, *units]), 30 * form.is_scalar)
    sizes = bases.dimensions(prover)
    for fact in (*_stated(prover), *_of_products(prover, atoms * form.is_scalar), *instances, *sizes):
        yield fact.poly, fact
    gaps = [large - small for large, small in permutations([*values, number(1)], 2)]
    yield from ((gap, None) for gap in (*gaps, *atoms) if prover.may_have_sign(gap))


def _stated(prover: Prover) -> Iterator[Fact]:
    """Scalars that were given, and the determinants of matrices of scalars that were."""
    for sign in prover.having(SEMIDEFINITE, DEFINITE):
        if sign.poly.shape == (ONE, ONE):
            yield sign
        elif set(prover.algebra.partition_of(prover.equations.normal(sign.poly))) == {ONE}:
            value = prover.algebra.alphabet.determinant(sign.poly)
            prover.equations.notice(value)
            splitting.relate(prover, Goal(SEMIDEFINITE, (value,), 2))
            yield from filter(None, [prover.signs.of(value)])


def _of_products(prover: Prover, atoms: list[Poly]) -> Iterator[Fact]:
    """tr M² lies between (tr M)²/n and (tr M)², for M = √S T √S with the eigenvalues of ST."""
    algebra = prover.algebra
    for atom in atoms:
        _, factors = prover.structure.cycle(atom) or ([], [])
        weight = prover.signs.of(factors[0]) if len(factors) > 1 else None
        if weight and (sign := prover.signs.of(product(factors[1:]))):
            inner = algebra.congruence(sign, prover.signs.root(weight))
            unit = algebra.weak(algebra.of_order("identity", inner.poly.shape[0]))
            yield algebra.law("cauchy-schwarz", unit, P=unit.poly, A=unit.poly, B=inner.poly)
            yield algebra.trace_of_product(inner, algebra.law("trace-bound", inner, P=inner.poly))
