"""Small operations on python-flint's rational matrices and on its matrices of balls."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat, fmpz

from fisym.numeric.failures import Undecided

Mat: TypeAlias = Any

MAX_HEIGHT = 100_000
"""The bits that one number may have."""


def is_exact(matrix: Mat) -> bool:
    return type(matrix) is fmpq_mat


def is_index(column: Mat) -> bool:
    """Whether it is a column of the identity."""
    return is_exact(column) and [entry for entry in column.entries() if entry] == [1]


def diagonal_matrix(entries: Sequence[Any], kind: Any = fmpq_mat) -> Mat:
    matrix = kind(len(entries), len(entries))
    for place, entry in enumerate(entries):
        matrix[place, place] = entry
    return matrix


@lru_cache(maxsize=128)
def identity(order: int) -> Mat:
    """Shared between callers, so never change it in place."""
    return diagonal_matrix([1] * order)


def diagonal_of(matrix: Mat) -> list[Any]:
    return [matrix[place, place] for place in range(matrix.nrows())]


def joined(rows: Sequence[Sequence[Mat]]) -> Mat:
    """The matrix with these blocks."""
    kind = common_kind(*[cell for row in rows for cell in row])
    return kind(joined_lists([[cell.tolist() for cell in row] for row in rows]))


def joined_lists(rows: Sequence[Sequence[list[list[Any]]]]) -> list[list[Any]]:
    lines = (line for row in rows for line in zip(*row, strict=True))
    return [[entry for part in line for entry in part] for line in lines]


def height(matrix: Mat) -> int:
    """The bits of the largest number in a rational matrix over a common denominator."""
    whole, denominator = matrix.numer_denom()
    return int(max(denominator.bit_length(), *map(fmpz.bit_length, whole.entries())))


def exact_value(ball: Any) -> Any:
    """The centre of a ball, as a rational."""
    if not ball.is_finite():
        raise Undecided("A value is lost in rounding.")
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent) > 2 * MAX_HEIGHT:
        raise Undecided(f"A number would have more than {MAX_HEIGHT:,} bits.")
    return mantissa * fmpq(2) ** int(exponent)


def centre(balls: Mat) -> Mat:
    return fmpq_mat(balls.nrows(), balls.ncols(), [exact_value(ball) for ball in balls.entries()])


def norm_bound(balls: Mat) -> Any:
    """A ball of radius 0 that bounds the spectral norm of every matrix in the balls."""
    return sum((ball.abs_upper() for ball in balls.entries()), arb(0)).abs_upper()


def is_definite(balls: Mat) -> bool:
    """Whether the symmetric matrix in the balls certainly is, by Schur complements."""
    if balls.nrows() == 1:
        return bool(balls[0, 0] > 0)
    rows, half = balls.tolist(), balls.nrows() // 2
    first, across = arb_mat([r[:half] for r in rows[:half]]), arb_mat([r[half:] for r in rows[:half]])
    try:
        rest = arb_mat([r[half:] for r in rows[half:]]) - across.transpose() * first.solve(across)
    except ZeroDivisionError:
        return False
    return is_definite(first) and is_definite(rest)


def common_kind(*matrices: Mat) -> Any:
    """Rationals if all of these are, and otherwise balls."""
    return fmpq_mat if all(map(is_exact, matrices)) else arb_mat


def of_balls(function: Callable[..., Any]) -> Callable[..., Mat]:
    """A function from balls to a ball, as one of matrices. An argument larger than 1 × 1 stays a matrix."""

    def of_matrices(*arguments: Mat) -> Mat:
        ball = arb(
            function(*[arb(a[0, 0]) if a.nrows() == a.ncols() == 1 else arb_mat(a) for a in arguments])
        )
        if not ball.is_finite():
            raise Undecided("An argument is too large, or too near to the edge of a function's domain.")
        is_short = ball.is_exact() and abs(ball.mid().man_exp()[1]) < ctx.prec
        return fmpq_mat([[exact_value(ball)]]) if is_short else arb_mat([[ball]])

    return of_matrices
