"""The extreme eigenvalues of a symmetric matrix, and the eigenvectors that the laws name."""

from typing import Any, Self

from fisym.logic.terms.dimensions import ONE, Shape
from fisym.logic.terms.nodes import Identity, Operand, as_term
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.operation import Function, Operation, Printing, axiom, size_of
from fisym.logic.terms.relations import Relation, diagonal, equal, orthogonal, symmetric
from fisym.logic.terms.schema import P, n
from fisym.numeric import spectra
from fisym.numeric.stacks import eigensystem


class OfSymmetricMatrix(Operation):
    def domain(self) -> tuple[Relation, ...]:
        return (symmetric(self.operands[0]),) if self.operands[0].size[0] is not ONE else ()

    @staticmethod
    def steps(order: int) -> int:
        return 4 * order**3


class LeastEigenvalue(OfSymmetricMatrix):
    name, noun = "eigmin", "an eigenvalue"
    printing = Printing("λ_min(#1)", r"\lambda_{\min}(#1)")
    exact = staticmethod(spectra.least_eigenvalue)

    @classmethod
    def shape_of(cls, *shapes: Shape | None) -> None:
        cls.square(*shapes)

    @staticmethod
    def floats(np: Any, stack: Any) -> Any:
        return eigensystem(np, stack)[0][:, :1, None]


class GreatestEigenvalue(Notation):
    printing = Printing("λ_max(#1)", r"\lambda_{\max}(#1)")

    def __new__(cls, operand: Operand) -> Self:
        matrix = as_term(operand)
        greatest = cls._standing_for(-LeastEigenvalue(-matrix), matrix)
        # So that a message about symmetry names the matrix as it was written.
        greatest.side_conditions = LeastEigenvalue(matrix).side_conditions
        return greatest


class LeastEigenvector(OfSymmetricMatrix):
    """Some unit eigenvector of the least eigenvalue. Equal matrices get the same one."""

    name, noun = "least-eigenvector", "an eigenvector"
    printing = Printing("u_min(#1)", r"\mathbf{u}_{\min}(#1)")
    exact = staticmethod(spectra.least_eigenvector)

    @classmethod
    def shape_of(cls, *shapes: Shape | None) -> Shape:
        return size_of(cls.square(*shapes))[0], ONE

    @staticmethod
    def floats(np: Any, stack: Any) -> Any:
        return eigensystem(np, stack)[1][:, :, :1]


class Eigenbasis(OfSymmetricMatrix):
    """Some orthogonal matrix of eigenvectors. Equal matrices get the same one."""

    name, noun = "eigenbasis", "the eigenvectors"
    printing = Printing("eigvec(#1)", r"\mathrm{eigvec}(#1)")
    exact = staticmethod(spectra.eigenbasis)

    @classmethod
    def shape_of(cls, *shapes: Shape | None) -> Shape | None:
        return cls.square(*shapes)

    @staticmethod
    def floats(np: Any, stack: Any) -> Any:
        return eigensystem(np, stack)[1]


_VALUE, _VECTOR, _BASIS = LeastEigenvalue(P), LeastEigenvector(P), Eigenbasis(P)
_ATTAINED, _SPECTRAL = "a unit eigenvector", "the spectral theorem"

FUNCTIONS = [
    Function("eigmin", LeastEigenvalue, "eigmin(X)"),
    Function("eigmax", GreatestEigenvalue, "eigmax(X)"),
]
LAWS = [
    axiom("eigmin-bound", "Rayleigh's bound", symmetric(P), _VALUE * Identity(n) <= P, on=(_VALUE,)),
    axiom("eigmin-vector", _ATTAINED, symmetric(P), equal(P @ _VECTOR, _VALUE * _VECTOR), on=(_VECTOR,)),
    axiom("eigmin-unit", _ATTAINED, symmetric(P), equal(_VECTOR.T @ _VECTOR, Identity(1)), on=(_VECTOR,)),
    axiom("spectral-orthogonal", _SPECTRAL, symmetric(P), orthogonal(_BASIS), on=(_BASIS,)),
    axiom("spectral-diagonal", _SPECTRAL, symmetric(P), diagonal(_BASIS.T @ P @ _BASIS), on=(_BASIS,)),
]
