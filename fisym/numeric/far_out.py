"""One member of a family in mpmath, however large its n. Use it under `precision(BITS)`."""

from fractions import Fraction
from typing import Any

import mpmath

from fisym.logic.terms.dimensions import Dim
from fisym.numeric.exchangeable import Exchangeable, Places, Sparse
from fisym.numeric.failures import Undecided

BITS = 600
# What is left of a difference that cancels is far below this, and n⁻⁸ at n = 10¹² is above it.
_ZERO_BITS = -360
_FUNCTIONS = {"arccos": "acos", "normal-cdf": "ncdf"}


class FarOut(Exchangeable):
    def __init__(self, parameter: Dim, sizes: dict[Dim, Dim], n: int) -> None:
        super().__init__(parameter, sizes)
        self.n = mpmath.mpf(n)

    def constant(self, value: Fraction) -> Any:
        return mpmath.mpf(value.numerator) / value.denominator

    def sign(self, number: Any) -> int:
        # Read off the representation, since every entry of every product is asked for its sign.
        is_negative, mantissa, exponent, bits = number._mpf_
        return 0 if not mantissa or exponent + bits < _ZERO_BITS else -1 if is_negative else 1

    def square_root(self, number: Any) -> Any:
        return mpmath.sqrt(number) if self.sign(number) > 0 else mpmath.mpf(0)

    def function(self, name: str, number: Any) -> Any:
        if name == "exp" and number > BITS:
            raise Undecided("An exponential is too large.")
        return getattr(mpmath, _FUNCTIONS.get(name, name))(number)

    def eigenvalues(self, symmetric: Sparse, places: Places) -> list[Any]:
        if all(i == j for i, j in symmetric):
            return [symmetric.get((i, i), self._zero) for i in places]
        return list(mpmath.eigsy(_dense(symmetric, places), eigvals_only=True))

    def matrix_root(self, semidefinite: Sparse, places: Places) -> Sparse:
        if all(i == j for i, j in semidefinite):
            return {place: self.square_root(entry) for place, entry in semidefinite.items()}
        values, vectors = mpmath.eigsy(_dense(semidefinite, places))
        root = vectors * mpmath.diag([self.square_root(value) for value in values]) * vectors.T
        return {(i, j): root[row, column] for row, i in enumerate(places) for column, j in enumerate(places)}


def _dense(matrix: Sparse, places: Places) -> Any:
    return mpmath.matrix([[matrix.get((i, j), 0) for j in places] for i in places])
