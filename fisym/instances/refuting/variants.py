"""What an author may have meant by one term: another sign, transpose, power, factor, order or operator."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial, reduce

from fisym.instances.models.contents import is_zero
from fisym.logic.operators.correlation import Correlation
from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.diagonal import Diagonal
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.hadamard import Hadamard
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.kronecker import Kronecker
from fisym.logic.operators.logarithm import Exponential, Logarithm
from fisym.logic.operators.norms import Absolute, Frobenius, Norm
from fisym.logic.operators.pseudoinverse import Pseudoinverse
from fisym.logic.operators.rank import Rank
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import ONE, differ
from fisym.logic.terms.nodes import Covariance, Negative, Power, Product, Sum, Term, Trace, multiply
from fisym.logic.terms.notation import Entry, Quotient
from fisym.logic.terms.relations import Comparison

Variants = Iterator[Callable[[], Term]]
"""Each builds a term, or raises `InputError` where that would be ill-formed."""

_FARTHEST_SWAP = 4
# What each operator is most easily written in place of.
_CONFUSED: dict[type, tuple[Callable[..., Term], ...]] = {
    LeastEigenvalue: (GreatestEigenvalue,),
    GreatestEigenvalue: (LeastEigenvalue,),
    Norm: (Frobenius,),
    Frobenius: (Norm,),
    Pseudoinverse: (nodes.Transpose,),
    Hadamard: (multiply,),
    Correlation: (Covariance,),
    Covariance: (Correlation,),
    Trace: (Determinant, Rank),
    Determinant: (Trace,),
    Rank: (Trace,),
    **dict.fromkeys((Diagonal, Absolute, Logarithm, Exponential), (lambda operand: operand,)),
}


def other_signs(term: Term, parent: Node) -> Variants:
    if isinstance(parent, (Sum, nodes.Block, Comparison, nodes.Named)) and not is_zero(term):
        yield lambda: term.operands[0] if type(term) is Negative else Negative(term)


def other_transposes(term: Term, parent: Node) -> Variants:
    if type(term) is nodes.Transpose:
        yield lambda: term.operands[0]
    is_letter = isinstance(term, (nodes.Variable, nodes.Named, Inverse))
    if is_letter and term.size != (ONE, ONE) and not (term.is_random or type(parent) is nodes.Transpose):
        yield partial(nodes.Transpose, term)


def other_orders(term: Term, parent: Node) -> Variants:
    if type(term) is Product:
        yield from _swaps(term.operands)
    if type(term) in (Kronecker, Covariance, Quotient):
        yield partial(term.func, *term.operands[::-1])
    if type(term) is Entry:
        matrix, row, column = term.operands
        yield partial(term.func, matrix, column, row)


def other_powers(term: Term, parent: Node) -> Variants:
    """Powers, inverses and roots count as one exponent: Ψ⁻² is not also changed as the square of Ψ⁻¹."""
    base, exponent = _as_power(term)
    is_compound = term.shape and isinstance(
        term, Sum | Product | Negative | Quotient | nodes.Transpose | nodes.Block
    )
    if term.variables and not (is_compound or differ(*term.size) or type(parent) in (Power, Inverse, Root)):
        for other in dict.fromkeys((2 * exponent, exponent / 2, exponent + 1, exponent - 1, -exponent)):
            if other and (other.denominator == 1 or abs(other) == Fraction(1, 2)):
                yield partial(_power, base, other)


def other_factors(term: Term, parent: Node) -> Variants:
    """A 2 that is missing, as in many a gradient, or a number too many."""
    if (
        term.variables
        and isinstance(parent, Sum | Comparison | Negative)
        and type(term) not in (Sum, Negative)
    ):
        factors = term.operands if type(term) is Product else [term]
        rest = [factor for factor in factors if type(factor) is not nodes.Number]
        if type(term) is Quotient and type(term.operands[1]) is nodes.Number:
            yield lambda: term.operands[0]
        elif len(rest) < len(factors):
            yield partial(reduce, multiply, rest)
        else:
            yield from (lambda: 2 * term, lambda: term / 2)


def other_operators(term: Term, parent: Node) -> Variants:
    for other in _CONFUSED.get(type(term), ()):
        yield partial(other, *term.operands)
    if isinstance(term, nodes.Scalar | Determinant | Trace):
        yield partial(Absolute, term)


def _swaps(factors: tuple[Term, ...]) -> Variants:
    movable = [at for at, factor in enumerate(factors) if factor.shape and type(factor) is not nodes.Identity]
    for start, first in enumerate(movable):
        for second in movable[start + 1 : start + 1 + _FARTHEST_SWAP]:
            swapped = list(factors)
            swapped[first], swapped[second] = factors[second], factors[first]
            yield partial(Product, *swapped)


def _as_power(term: Term) -> tuple[Term, Fraction]:
    if not isinstance(term, Power | Inverse | Root):
        return term, Fraction(1)
    base, exponent = _as_power(term.operands[0])
    if isinstance(term, Power):
        return base, exponent * term.exponent
    return base, -exponent if type(term) is Inverse else exponent / 2


def _power(base: Term, exponent: Fraction) -> Term:
    term = Root(base) if exponent.denominator == 2 else base
    term = Inverse(term) if exponent < 0 else term
    return term if abs(exponent.numerator) == 1 else Power(term, abs(exponent.numerator))
