"""Terms that are only a way of writing other terms. Each has a `meaning` in primitive ones."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Self

from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms.dimensions import ONE, Dim, ShapeError, describe, dimension
from fisym.logic.terms.nodes import (
    Coordinate,
    Identity,
    Operand,
    Product,
    Term,
    Trace,
    as_scalar,
    as_term,
)
from fisym.logic.terms.operation import Printing

if TYPE_CHECKING:
    from fisym.logic.terms.relations import Relation


class Notation(Term):
    meaning: Term
    printing: ClassVar[Printing | None] = None

    @classmethod
    def _standing_for(cls, meaning: Term, *args: object) -> Self:
        term = cls._build(meaning.shape, *args)
        term.meaning = meaning
        return term

    @cached_property
    def side_conditions(self) -> "tuple[Relation, ...]":
        return self.meaning.side_conditions

    def in_sympy(self, *arguments: Any) -> Any:
        """SymPy's own name for it, or None to write out the meaning."""
        return None


class Quotient(Notation):
    def __new__(cls, numerator: Operand, denominator: Operand) -> Self:
        top, bottom = as_term(numerator), as_scalar(as_term(denominator))
        if bottom.shape:
            raise ShapeError(f"Cannot divide by {describe(bottom.shape)}. Multiply by its inverse.")
        return cls._standing_for(Product(top, Inverse(bottom)), top, bottom)


class OnlyEntry(Notation):
    """A 1 × 1 matrix as a scalar."""

    def __new__(cls, operand: Term) -> Self:
        if operand.shape != (ONE, ONE):
            raise ShapeError(f"Only a 1 × 1 matrix is a scalar, not {describe(operand.shape)}.")
        return cls._standing_for(Trace(operand), operand)


class Size(Notation):
    """A dimension as a scalar."""

    def __new__(cls, order: Dim) -> Self:
        return cls._standing_for(Trace(Identity(order)), dimension(order))

    def in_sympy(self, *arguments: Any) -> Any:
        return self.args[0]


class Entry(Notation):
    def __new__(cls, operand: Term, row: Coordinate, column: Coordinate) -> Self:
        entry = Product(_index(row, operand, 0).T, operand, _index(column, operand, 1))
        return cls._standing_for(Trace(entry), operand, row, column)


class Component(Notation):
    """One place of a random vector, or one row of a matrix."""

    def __new__(cls, operand: Term, place: Coordinate) -> Self:
        return cls._standing_for(Product(_index(place, operand, 0).T, operand), operand, place)


def fixed(operand: Operand, noun: str) -> Term:
    """The operand, which may not be a random vector."""
    term = as_term(operand)
    if term.is_random:
        raise ShapeError(f"Cannot take {noun} of {describe(term.shape)}.")
    return term


def _index(index: Term, operand: Term, axis: int) -> Coordinate:
    if not isinstance(index, Coordinate):
        raise ShapeError(
            f"{index!r} is not an index. Declare one as 'index n', or in Python as a Coordinate."
        )
    if index.size[0] != operand.size[axis]:
        line = ("rows", "columns")[axis]
        raise ShapeError(
            f"The index {index.name} runs to {index.size[0]}, which does not fit the {line} of "
            f"{describe(operand.shape)}."
        )
    return index
