"""The parts of a term that a bound is made from."""

from collections.abc import Callable

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.norms import Frobenius, MeanSquare, Norm
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Term, is_literal_zero
from fisym.logic.terms.notation import Entry, OnlyEntry
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.vocabulary import absolute, cov, norm, tr
from fisym.suite.limits.magnitudes import Magnitude


def gap(scalar: Term, target: Term) -> Term:
    return scalar if is_literal_zero(target) else nodes.Sum(scalar, -target)


def is_within(term: Term, bound: Magnitude) -> Relation:
    return (norm(term) if term.shape else absolute(term)) <= bound.term


def linear_part(scalar: Term) -> tuple[Term, Callable[[Term], Term]] | None:
    """The matrix of which the scalar is a trace, an entry or a norm, and how to make that of another."""
    if type(scalar) is MeanSquare:
        return cov(scalar.operands[0]), tr
    if type(scalar) in (nodes.Trace, OnlyEntry, Entry, Norm, Frobenius):
        matrix, *indices = scalar.operands
        if matrix.shape and not matrix.is_random:
            return matrix, lambda other: type(scalar)(other, *indices)
    return None


def spectral_part(scalar: Term) -> tuple[Term, Callable[[Term], Term]] | None:
    is_spectral = type(scalar) in (LeastEigenvalue, GreatestEigenvalue, Determinant, Norm)
    return (scalar.operands[0], type(scalar)) if is_spectral and not scalar.operands[0].is_random else None


def as_column(term: Term) -> tuple[str, Term] | None:
    """Which kind of vector it is, if any, and its transpose if that is a row."""
    if not term.shape or ONE not in term.shape:
        return None
    return ("column", term) if term.size[1] == ONE else ("row", term.T)


def joined(*letters: Term) -> Term:
    return nodes.Product(*letters) if letters[1:] else letters[0]
