"""The adjugate, which is the transposed gradient of the determinant, at singular matrices too."""

from typing import Any

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms.dimensions import Shape
from fisym.logic.terms.nodes import Identity, Term, Trace
from fisym.logic.terms.operation import Operation, Printing, Transposition, axiom
from fisym.logic.terms.relations import equal
from fisym.logic.terms.schema import P, Q, n
from fisym.numeric.matrices import Mat, diagonal_of, identity


class Adjugate(Operation):
    name, noun = "adjugate", "the adjugate"
    printing = Printing("adj(#1)", r"\mathrm{adj}(#1)")
    transposition = Transposition.PASSES_INSIDE

    @classmethod
    def shape_of(cls, *shapes: Shape | None) -> Shape | None:
        return cls.square(*shapes)

    @staticmethod
    def exact(matrix: Mat) -> Mat:
        # The recurrence of Faddeev and LeVerrier, which divides by no entry.
        adjugate = unit = type(matrix)(identity(matrix.nrows()))
        for step in range(1, matrix.nrows()):
            product = matrix * adjugate
            adjugate = unit * (sum(diagonal_of(product)) / step) - product
        return adjugate

    @staticmethod
    def floats(np: Any, stack: Any) -> Any:
        adjugate = unit = np.eye(stack.shape[1]) + 0 * stack
        for step in range(1, stack.shape[1]):
            product = stack @ adjugate
            adjugate = unit * np.linalg.trace(product)[:, None, None] / step - product
        return adjugate

    def pullback(self, weight: Term, place: int) -> Term:
        # That of det(A) A⁻¹, so it is written only where A has an inverse.
        back = Inverse(self.operands[0]).T
        return Trace(weight.T @ self) * back - back @ weight @ self.T


adj = Adjugate

LAWS = [
    axiom("adjugate-right", "Cramer's rule", equal(P @ adj(P), Determinant(P) * Identity(n)), on=(adj(P),)),
    axiom("adjugate-product", "the adjugate of a product", equal(adj(P @ Q), adj(Q) @ adj(P))),
]
