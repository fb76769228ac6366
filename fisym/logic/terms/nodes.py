"""The primitive terms. A term's shape is (rows, columns), or None for a scalar."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from numbers import Rational
from typing import TYPE_CHECKING, Any, Self, TypeAlias

import sympy

from fisym.errors import InputError
from fisym.logic.terms.base import Node, label
from fisym.logic.terms.dimensions import (
    OMEGA,
    ONE,
    Dim,
    Shape,
    ShapeError,
    describe,
    differ,
    dimension,
    factors,
    is_omega,
    summands,
)

if TYPE_CHECKING:
    from fisym.logic.terms.relations import Comparison

Operand: TypeAlias = "Term | int | Fraction"

MAX_EXPONENT = 1000


class Term(Node):
    """A matrix, a scalar or a random vector."""

    shape: Shape | None
    size: Shape
    """The shape, with a scalar counted as 1 × 1."""
    is_random: bool
    is_term = True
    _op_priority = 100.0
    __iter__ = None  # Indexing gives entries, so a term is no sequence.

    @classmethod
    def _build(cls, shape: Shape | None, *args: Any) -> Self:
        term = cls._assemble(*args)
        term.shape, term.size = shape, shape or (ONE, ONE)
        term.is_random = is_omega(term.size[1])
        return term

    @property
    def T(self) -> "Term":
        return Transpose(self)

    def __add__(self, other: Operand) -> "Term":
        return Sum(*(self.operands if type(self) is Sum else [self]), other)

    def __radd__(self, other: Operand) -> "Term":
        return as_term(other) + self

    def __sub__(self, other: Operand) -> "Term":
        return self + Negative(as_term(other))

    def __rsub__(self, other: Operand) -> "Term":
        return as_term(other) - self

    def __neg__(self) -> "Term":
        return Negative(self)

    def __mul__(self, other: Operand) -> "Term":
        return multiply(self, as_term(other))

    def __rmul__(self, other: Operand) -> "Term":
        return multiply(as_term(other), self)

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: Operand) -> "Term":
        from fisym.logic.terms.notation import Quotient

        return Quotient(self, other)

    def __rtruediv__(self, other: Operand) -> "Term":
        return as_term(other) / self

    def __pow__(self, exponent: int) -> "Term":
        from fisym.logic.operators.inverse import Inverse

        return Power(Inverse(self), -exponent) if exponent < 0 else Power(self, exponent)

    def __abs__(self) -> "Term":
        from fisym.logic.operators.norms import Absolute

        return Absolute(self)

    def __getitem__(self, index: "Coordinate | tuple[Coordinate, Coordinate]") -> "Term":
        from fisym.logic.terms.notation import Component, Entry

        return Entry(self, *index) if isinstance(index, tuple) else Component(self, index)

    def _compare(self, sign: str, other: Operand) -> "Comparison":
        from fisym.logic.terms.relations import Comparison

        return Comparison(sign, self, other)

    def __ge__(self, other: Operand) -> "Comparison":
        return self._compare(">=", other)

    def __gt__(self, other: Operand) -> "Comparison":
        return self._compare(">", other)

    def __le__(self, other: Operand) -> "Comparison":
        return self._compare("<=", other)

    def __lt__(self, other: Operand) -> "Comparison":
        return self._compare("<", other)


class Variable(Term):
    """A name that stands for any value. Its properties are hypotheses, never flags."""

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @cached_property
    def variables(self) -> "frozenset[Variable]":
        return frozenset([self])


class Matrix(Variable):
    """A real matrix."""

    def __new__(cls, name: str, rows: Dim, columns: Dim) -> Self:
        shape = _length(rows), _length(columns)
        return cls._build(shape, label(name), *shape)


class Scalar(Variable):
    """A real number."""

    def __new__(cls, name: str) -> Self:
        return cls._build(None, label(name))


class RandomVector(Variable):
    """A source of randomness with mean zero. Its covariances are unknown until hypotheses give them."""

    def __new__(cls, name: str, length: Dim) -> Self:
        return cls._build((_length(length), OMEGA), label(name), _length(length))


class Coordinate(Variable):
    """An index into `length` places, and the column of the identity that picks it. Two may coincide."""

    def __new__(cls, name: str, length: Dim) -> Self:
        return cls._build((_length(length), ONE), label(name), _length(length))


class Number(Term):
    def __new__(cls, value: int | Fraction) -> Self:
        return cls._build(None, sympy.Rational(value.numerator, value.denominator))

    @cached_property
    def value(self) -> Fraction:
        return Fraction(int(self.args[0].p), int(self.args[0].q))


class Identity(Term):
    def __new__(cls, order: Dim) -> Self:
        size = _length(order)
        return cls._build((size, size), size)


class Zero(Term):
    def __new__(cls, rows: Dim, columns: Dim) -> Self:
        shape = _length(rows), OMEGA if is_omega(columns) else _length(columns)
        return cls._build(shape, *shape)


class Named(Term):
    """An abbreviation. It prints as its name, and a step must cite its `definition` to look inside."""

    def __new__(cls, name: str, body: Operand) -> Self:
        return cls._build(as_term(body).shape, label(name), as_term(body))

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def body(self) -> Term:
        return self.operands[0]

    @cached_property
    def definition(self) -> "Comparison":
        return self._compare("==", self.body)


class Sum(Term):
    def __new__(cls, *summands: Operand) -> Self:
        terms = alike([as_term(summand) for summand in summands], "add or subtract")
        return cls._build(terms[0].shape, *terms)


class Negative(Term):
    def __new__(cls, operand: Term) -> Self:
        term = as_term(operand)
        return cls._build(term.shape, term)


class Product(Term):
    """Matrices in order, scaled by any scalars that stand among them."""

    def __new__(cls, *factors: Term) -> Self:
        shape = None
        for factor in factors:
            if not isinstance(factor, Term):  # SymPy's subs can bring one, which would be no operand.
                return cls(*map(as_term, factors))
            if shape and factor.shape and (differ(shape[1], factor.shape[0]) or is_omega(shape[1])):
                raise ShapeError(f"Cannot multiply {describe(shape)} by {describe(factor.shape)}.")
            if factor.shape:
                shape = (shape or factor.shape)[0], factor.shape[1]
        return cls._build(shape, *factors)


class Power(Term):
    def __new__(cls, base: Term, exponent: int) -> Self:
        if not isinstance(exponent, int | sympy.Integer) or not 0 <= exponent <= MAX_EXPONENT:
            raise InputError(f"An exponent must be a whole number, at most {MAX_EXPONENT} in size.")
        return cls._build(_square(base, "a power").shape, base, sympy.Integer(exponent))

    @property
    def exponent(self) -> int:
        return int(self.args[1])


class Transpose(Term):
    def __new__(cls, operand: Term) -> Self:
        if operand.is_random:
            raise ShapeError("A random vector has no transpose. Write cov(u, v) for the mean of uv'.")
        return cls._build(operand.shape and operand.shape[::-1], operand)


class Trace(Term):
    def __new__(cls, operand: Term) -> Self:
        return cls._build(None, _square(operand, "the trace"))


class Covariance(Term):
    def __new__(cls, left: Term, right: Term) -> Self:
        if not (left.is_random and right.is_random):
            shapes = f"{describe(left.shape)} and {describe(right.shape)}"
            raise ShapeError(f"A covariance needs two random vectors, not {shapes}.")
        return cls._build((left.size[0], right.size[0]), left, right)


class Block(Term):
    """A grid of blocks, given row by row. A scalar cell is a 1 × 1 block, and 0 fits any place."""

    heights: tuple[Dim, ...]
    widths: tuple[Dim, ...]

    def __new__(cls, per_row: int, *cells: Operand) -> Self:
        count = int(per_row)
        terms = [as_term(cell) for cell in cells]
        rows = [terms[start : start + count] for start in range(0, len(terms), count)]
        heights = tuple(_common_size(row, 0) for row in rows)
        widths = tuple(_common_size(column, 1) for column in zip(*rows, strict=True))
        if OMEGA in widths and count > 1:
            raise ShapeError("Random vectors can only be stacked in one column.")
        for place, cell in enumerate(terms):
            size = heights[place // count], widths[place % count]
            if is_literal_zero(cell) and size != (ONE, ONE):
                terms[place] = Zero(*size)
        block = cls._build((sympy.Add(*heights), sympy.Add(*widths)), sympy.Integer(count), *terms)
        block.heights, block.widths = heights, widths
        return block

    @property
    def rows(self) -> list[tuple[Term, ...]]:
        count = len(self.widths)
        return [self.operands[start : start + count] for start in range(0, len(self.operands), count)]


def as_term(value: object) -> Term:
    if isinstance(value, Term):
        return value
    if type(value) is int:
        return _whole_number(value)
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Number(Fraction(int(value.numerator), int(value.denominator)))
    raise InputError(f"{value!r} is not a term or an exact number (an int or a Fraction).")


@lru_cache(maxsize=64)
def _whole_number(value: int) -> Number:
    return Number(value)


def is_literal_zero(term: Term) -> bool:
    if type(term) is Negative:
        return is_literal_zero(term.operands[0])
    return type(term) is Number and not term.value


def as_scalar(term: Term) -> Term:
    """A 1 × 1 matrix read as a scalar. Any other term is returned as it is."""
    from fisym.logic.terms.notation import OnlyEntry

    return OnlyEntry(term) if term.shape == (ONE, ONE) else term


def multiply(left: Term, right: Term) -> Term:
    if left.shape and right.shape and differ(left.shape[1], right.shape[0]):
        left, right = as_scalar(left), as_scalar(right)
    return Product(
        *[f for side in (left, right) for f in (side.operands if type(side) is Product else [side])]
    )


def alike(terms: list[Term], action: str) -> list[Term]:
    """The terms in one shape: 0 becomes a zero matrix, and a 1 × 1 matrix beside a scalar a scalar."""
    if all(term.shape == terms[0].shape for term in terms):
        return terms
    shapes = list(dict.fromkeys(term.shape for term in terms if not is_literal_zero(term)))
    if len(shapes) == 1 and shapes[0]:
        return [Zero(*shapes[0]) if is_literal_zero(term) else term for term in terms]
    if set(shapes) == {None, (ONE, ONE)}:
        return [as_scalar(term) for term in terms]
    advice = " Multiply the scalar by an identity matrix." if None in shapes[:2] else ""
    raise ShapeError(f"Cannot {action} {describe(shapes[0])} and {describe(shapes[1])}.{advice}")


def _length(value: Dim) -> Dim:
    """A dimension that an author may write. OMEGA only encodes randomness, so nothing may depend on it."""
    return _without_omega(dimension(value))


@lru_cache(maxsize=4096, typed=True)
def _without_omega(size: Dim) -> Dim:
    if any(is_omega(name) for _, atom in summands(size) for name in factors(atom)):
        raise ShapeError("A random vector has only a length. Its second size is not a dimension.")
    return size


def _square(term: Term, operation: str) -> Term:
    if differ(*term.size) or term.is_random:
        raise ShapeError(f"Cannot take {operation} of {describe(term.shape)}, which is not square.")
    return term


def _common_size(line: Sequence[Term], axis: int) -> Dim:
    sized = [cell for cell in line if not is_literal_zero(cell)] or line
    for cell in sized:
        if cell.size[axis] != sized[0].size[axis]:
            shapes = f"{describe(sized[0].shape)} and {describe(cell.shape)}"
            raise ShapeError(f"Cannot put {shapes} in one {('row', 'column')[axis]} of a block matrix.")
    return sized[0].size[axis]
