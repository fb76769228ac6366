"""Builds products and sums the way they are written by hand."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.nodes import Negative, Number, Product, Sum, Term, Variable
from fisym.logic.terms.notation import Component, Entry, OnlyEntry, Quotient


def product(factors: Sequence[Term]) -> Term:
    """The sign first, then numbers, scalars and matrices, over the divisors. No needless 1 or identity."""
    value, above, below, matrices = Fraction(1), Counter[Term](), Counter[Term](), []
    pending = list(reversed(factors))
    while pending:
        factor = pending.pop()
        if is_zero(factor):
            shape = Product(*factors).shape
            return nodes.Zero(*shape) if shape else Number(0)
        if type(factor) in (Product, Negative):
            value *= -1 if type(factor) is Negative else 1
            pending += reversed(factor.operands)
        elif type(factor) is Quotient:
            divisor = factor.operands[1]
            pending += [
                *map(Inverse, divisor.operands if type(divisor) is Product else [divisor]),
                factor.operands[0],
            ]
        elif type(factor) is Inverse and type(factor.operands[0]) is Number and factor.operands[0].value:
            value /= factor.operands[0].value
        elif type(factor) is Number:
            value *= factor.value
        elif factor.shape:
            matrices.append(factor)
        elif type(factor) is Inverse:
            below[factor.operands[0]] += 1
        else:
            above[factor] += 1
    matrices = [matrix for matrix in matrices if type(matrix) is not nodes.Identity] or matrices[:1]
    top, bottom = ([f**n if n > 1 else f for f, n in side.items()] for side in (above, below))
    if below or (above and not matrices and value.denominator > 1):
        term: Term = Quotient(
            _joined(abs(value.numerator), top + matrices), _joined(value.denominator, bottom)
        )
    else:
        term = _joined(abs(value), top + matrices)
    return Negative(term) if value < 0 else term


def _joined(coefficient: int | Fraction, factors: list[Term]) -> Term:
    if coefficient != 1 or not factors:
        factors = [Number(coefficient), *factors]
    return Product(*factors) if len(factors) > 1 else factors[0]


def summands(term: Term) -> Sequence[Term]:
    return term.operands if type(term) is Sum else [term]


def factors_of(term: Term) -> Sequence[Term]:
    return term.operands if type(term) is Product else [term]


def total(terms: Sequence[Term]) -> Term:
    """One flat sum, which opens with a positive term if it has one."""
    flat = [summand for term in terms for summand in summands(term)]
    flat = [summand for summand in flat if not is_zero(summand)] or flat[:1]
    flat.insert(0, flat.pop(next((at for at, term in enumerate(flat) if type(term) is not Negative), 0)))
    return Sum(*flat) if len(flat) > 1 else flat[0]


def gathered(terms: Sequence[Term]) -> Term:
    """Their sum, in which those between the same two brackets share them: (A − B)'(P + Q)(A − B)."""
    middles: dict[Term | tuple[Term, Term], list[Term]] = {}
    for term in terms:
        first, *middle, last = factors_of(term) if len(factors_of(term)) > 2 else (term, term)
        if middle and type(last) is Sum and first.shape:
            middles.setdefault((first, last), []).append(product(middle))
        else:
            middles.setdefault(term, []).append(term)
    return total(
        [
            product([around[0], total(inner), around[1]]) if isinstance(around, tuple) else total(inner)
            for around, inner in middles.items()
        ]
    )


def negated(term: Term) -> Term:
    return term.operands[0] if type(term) is Negative else term if is_zero(term) else Negative(term)


def difference(larger: Term, smaller: Term) -> Term:
    return larger if is_zero(smaller) else total([larger, negated(smaller)])


def is_zero(term: Term) -> bool:
    if type(term) is OnlyEntry:
        return is_zero(term.operands[0])
    return type(term) is nodes.Zero or nodes.is_literal_zero(term)


def with_operands(term: Term, operands: Sequence[Term]) -> Term:
    """The same operation on other operands, of which a 1 × 1 matrix may have become a scalar."""
    if tuple(operands) == tuple(term.operands):
        return term
    if type(term) is Product:
        return product(operands)
    if type(term) is Sum:
        return total(_without_opposites(operands))
    if type(term) is Negative:
        return negated(operands[0])
    if type(term) in (OnlyEntry, nodes.Trace, nodes.Transpose) and not operands[0].shape:
        return operands[0]
    if type(term) in (OnlyEntry, nodes.Trace, nodes.Transpose, Quotient) and is_zero(operands[0]):
        return nodes.Zero(*term.shape) if term.shape else Number(0)
    if type(term) is Inverse and type(operands[0]) is Inverse:
        return operands[0].operands[0]
    if type(term) is LeastEigenvalue and type(operands[0]) is Negative:
        return Negative(GreatestEigenvalue(negated(operands[0])))
    if type(term) is nodes.Power and type(operands[0]) is Number:
        return Number(operands[0].value ** term.exponent)
    if type(term) is nodes.Power and term.exponent and is_zero(operands[0]):
        return operands[0]
    if type(term) is Root and operands[0] in (Number(0), Number(1)):
        return operands[0]
    if type(term) is Entry and type(operands[0]) is nodes.Transpose:
        operands = [operands[0].operands[0], operands[2], operands[1]]
    new = iter(operands)
    rebuilt: Term = term.func(*[next(new) if isinstance(arg, Term) else arg for arg in term.args])
    return rebuilt


def _without_opposites(terms: Sequence[Term]) -> Sequence[Term]:
    """X − X goes, unless nothing else is there."""
    kept: list[Term] = []
    for term in (summand for whole in terms for summand in summands(whole)):
        if negated(term) in kept:
            kept.remove(negated(term))
        else:
            kept.append(term)
    return kept or terms


@lru_cache(maxsize=4096)
def length(term: Term) -> float:
    """About how many symbols it takes to write. A sign or a bracket counts for half."""
    if isinstance(term, Variable | nodes.Named) or not term.operands:
        return 1
    if type(term) in (Entry, Component):
        return length(term.operands[0]) + 1
    inner = sum(map(length, term.operands))
    if type(term) is Sum:
        return inner + len(term.operands) - 0.5
    return inner if type(term) in (Product, OnlyEntry, Negative, nodes.Transpose) else inner + 0.5
