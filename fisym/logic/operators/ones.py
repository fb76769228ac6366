"""The column of ones."""

from typing import Any

import sympy
from flint import fmpq_mat

from fisym.logic.terms.dimensions import ONE, Dim, Shape
from fisym.logic.terms.nodes import Identity, Term, Trace
from fisym.logic.terms.notation import Size
from fisym.logic.terms.operation import Operation, Printing, axiom, size_of
from fisym.logic.terms.relations import equal
from fisym.logic.terms.schema import e, n
from fisym.numeric.matrices import Mat


class Ones(Operation):
    """Its operand is an identity, which gives the length."""

    name, noun = "ones", "a column of ones"
    printing = Printing("1", r"\mathbf{1}")

    @classmethod
    def shape_of(cls, *shapes: Shape | None) -> Shape:
        return size_of(shapes[0])[0], ONE

    @staticmethod
    def exact(unit: Mat) -> Mat:
        return fmpq_mat(unit.nrows(), 1, [1] * unit.nrows())

    @staticmethod
    def floats(np: Any, stack: Any) -> Any:
        return np.ones((*stack.shape[:2], 1))

    def in_sympy(self, *arguments: Any) -> Any:
        return sympy.OneMatrix(*self.size)


def ones(length: Dim) -> Term:
    unit = Identity(length)
    return unit if unit.size == (ONE, ONE) else Ones(unit)


LAWS = [
    axiom("ones-entry", "every entry of 1 is 1", equal(ones(n)[e], Identity(1))),
    axiom("ones-length", "1'1 counts the entries", equal(Trace(ones(n).T @ ones(n)), Size(n)), on=(ones(n),)),
]
