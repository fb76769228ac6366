"""Arithmetic on one instance: in rationals, and in balls that hold the true value after an irrational step.

Every True and every False is certain. Where balls overlap, the answer is None.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any

from flint import arb_mat, fmpq_mat

from fisym.errors import InputError
from fisym.logic.terms.dimensions import Dim, size_at
from fisym.logic.terms.operation import Operation
from fisym.numeric import matrices
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.matrices import MAX_HEIGHT, Mat, centre, exact_value, is_exact, norm_bound
from fisym.numeric.meter import Meter
from fisym.numeric.precision import in_flint, precision
from fisym.numeric.rationals import least_eigenvalue_sign, rational

BITS = 512
MAX_ORDER = 500
SMALL_ORDER = 6
"""Up to this order, an inverse does not lengthen numbers enough to change what later steps cost."""
_SHALLOW = 5
"""Past this depth, operators may nest, and each multiplies the length of the numbers."""


class Exact:
    undecided = None

    def __init__(self, dimensions: Mapping[Dim, int], meter: Meter | None = None, bits: int = BITS) -> None:
        self._sizes = dict(dimensions)
        self._bits = bits
        self._meter = meter or Meter()
        self._weight = 1

    def size(self, dimension: Dim) -> int:
        size = self._sizes.get(dimension)
        if size is None:
            if dimension.is_Integer:
                return int(dimension.p)
            if missing := dimension.free_symbols - self._sizes.keys():
                raise InputError(f"The dimension {min(map(str, missing))} has no value here.")
            size = self._sizes[dimension] = size_at(dimension, self._sizes)
        return size

    def shape(self, rows: Dim, columns: Dim) -> tuple[int, int]:
        """The size of a matrix that is about to be made."""
        height = self.size(rows)
        return _affordable(height, height if columns is rows else self.size(columns))

    def held(self, value: Mat) -> Mat:
        """A variable's value, as this arithmetic holds it."""
        return value.balls() if hasattr(value, "balls") else value

    def number(self, value: Fraction) -> Mat:
        return fmpq_mat(1, 1, [rational(value)])

    def identity(self, order: Dim) -> Mat:
        return matrices.identity(self.shape(order, order)[0])

    def zero(self, rows: Dim, columns: Dim) -> Mat:
        return fmpq_mat(*self.shape(rows, columns))

    def units(self, like: Mat) -> Iterator[Mat]:
        for cell in product(range(like.nrows()), range(like.ncols())):
            self._meter.spend(10)
            unit = fmpq_mat(like.nrows(), like.ncols())
            unit[cell] = 1
            yield unit

    def add(self, left: Mat, right: Mat) -> Mat:
        return self._binary(operator.add, left, right)

    def subtract(self, left: Mat, right: Mat) -> Mat:
        return self._binary(operator.sub, left, right)

    def multiply(self, left: Mat, right: Mat) -> Mat:
        return self._binary(operator.mul, left, right)

    def scale(self, value: Mat, scalar: Mat) -> Mat:
        return self._binary(lambda matrix, factor: matrix * factor[0, 0], value, scalar)

    def negate(self, value: Mat) -> Mat:
        return self._unary(operator.neg, value)

    def transpose(self, value: Mat) -> Mat:
        return value.transpose()

    def power(self, value: Mat, exponent: int) -> Mat:
        result = matrices.identity(value.nrows())
        for digit in f"{exponent:b}":
            result = self.multiply(result, result)
            result = self.multiply(result, value) if digit == "1" else result
            result = self.bounded(result) if exponent > 3 else result
        return self.bounded(result)

    def trace(self, value: Mat) -> Mat:
        return self._unary(lambda matrix: type(matrix)(1, 1, [sum(matrices.diagonal_of(matrix))]), value)

    def block(self, rows: Sequence[Sequence[Mat]]) -> Mat:
        height, width = _affordable(
            sum(row[0].nrows() for row in rows), sum(cell.ncols() for cell in rows[0])
        )
        self._meter.spend(3 + height * width // 3)
        return in_flint(self._bits, matrices.joined, rows)

    def apply(self, operation: Operation, arguments: Sequence[Mat], domain: Sequence[bool | None]) -> Mat:
        if operation.exact is None:
            raise Undecided(f"{operation.name} has no numeric meaning.")
        if False in domain:
            raise Undefined(f"{operation.noun.capitalize()} does not exist at these values.")
        if None in domain:
            raise Undecided(f"It is unclear whether {operation.noun} exists at these values.")
        self.shape(*operation.size)
        for argument in arguments:
            self._charge(argument, 3 + argument.nrows() // 3)
            self._meter.spend(operation.steps(argument.nrows()))
        value = self._computed(operation, arguments)
        is_short = 1 < value.nrows() <= SMALL_ORDER and operation.depth <= _SHALLOW
        return value if is_short else self.bounded(value)

    def _computed(self, operation: Operation, arguments: Sequence[Mat]) -> Mat:
        return in_flint(self._bits, operation.exact, *arguments)

    def bounded(self, value: Mat) -> Mat:
        if is_exact(value):
            bits = matrices.height(value)
        else:
            if not all(ball.is_finite() for ball in value.entries()):
                raise Undecided("A value is lost in rounding.")
            bits = max(abs(int(ball.abs_upper().man_exp()[1])) for ball in value.entries())
        if bits > MAX_HEIGHT:
            raise Undecided(f"A number would have more than {MAX_HEIGHT:,} bits.")
        self._weight = max(self._weight, int((bits / 150) ** 1.3))
        self._charge(value, 2)
        return value

    def equal(self, left: Mat, right: Mat) -> bool | None:
        self._meter.spend(1)
        if is_exact(left) and is_exact(right):
            return bool(left == right)
        gap = self.subtract(left, right)
        if not all(ball.contains(0) for ball in gap.entries()):
            return False
        radius = norm_bound(gap)
        return bool(radius.is_zero()) or self._too_close_to_tell(radius)

    def unequal(self, left: Mat, right: Mat) -> bool | None:
        differs = self.equal(left, right) is False
        return differs if differs or (is_exact(left) and is_exact(right)) else None

    def exceeds(self, left: Mat, right: Mat, strictly: bool) -> bool | None:
        gap = self.subtract(left, right)
        symmetric = gap.nrows() == 1 or self.equal(gap, gap.transpose())
        return symmetric is not False and self.is_positive(gap, strictly) and symmetric

    def is_positive(self, value: Mat, strictly: bool) -> bool | None:
        """Whether a matrix is definite, or semidefinite, given that it is symmetric."""
        order = value.nrows()
        self._charge(value, 4 + order // 10)
        if order == 1:
            number = value[0, 0]
            if number > 0 or number < 0 or number == 0:
                return bool(number > 0 if strictly else number >= 0)
            radius = number.rad()
        elif is_exact(value):
            if order > 2 * SMALL_ORDER:  # Long numbers then make the characteristic polynomial dear.
                self._meter.spend(order**3 * (matrices.height(value) // 32) // 20)
            return least_eigenvalue_sign(value) >= strictly
        else:
            self._meter.spend(20 + order**3 * self._bits // 200)
            middle = centre(value)
            middle = (middle + middle.transpose()) / 2
            with precision(self._bits):
                radius = norm_bound(value - middle)
            margin = matrices.identity(order) * exact_value(radius)
            if least_eigenvalue_sign(middle - margin) >= strictly:
                return True
            if least_eigenvalue_sign(middle + margin) < strictly:
                return False
        return None if strictly else self._too_close_to_tell(radius)

    def has_full_column_rank(self, value: Mat) -> bool | None:
        self._charge(value, 2)
        if is_exact(value):
            return bool(value.rank() == value.ncols())
        if value.nrows() < value.ncols():
            return False
        with precision(self._bits):
            return None if (value.transpose() * value).det().contains(0) else True

    def _too_close_to_tell(self, radius: Any) -> bool | None:
        """The truth of == or >= between sides that are within about this radius of each other."""
        return None

    def _charge(self, value: Mat, operations: int) -> None:
        self._meter.spend(operations * self._weight * (1 + value.nrows() * value.ncols() // 6))

    def _unary(self, operation: Callable[[Mat], Mat], value: Mat) -> Mat:
        self._charge(value, 1)
        if type(value) is fmpq_mat:
            return operation(value)
        return in_flint(self._bits, operation, value)

    def _binary(self, operation: Callable[[Mat, Mat], Mat], left: Mat, right: Mat) -> Mat:
        inner, outer = left.ncols(), right.ncols()  # The hottest lines of a search, so no call of `max`.
        self._meter.spend(self._weight * (1 + left.nrows() * (inner if inner > outer else outer) // 6))
        if type(left) is type(right) is fmpq_mat:
            return operation(left, right)
        self._charge(left, 3)
        return in_flint(self._bits, lambda: operation(arb_mat(left), arb_mat(right)))


def _affordable(rows: int, columns: int) -> tuple[int, int]:
    if rows > MAX_ORDER or columns > MAX_ORDER:
        raise Undecided(f"A matrix would have more than {MAX_ORDER} rows or columns.")
    return rows, columns
