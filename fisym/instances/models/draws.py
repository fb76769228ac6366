"""Draws small rational matrices that have their properties by construction."""

from collections.abc import Callable
from random import Random
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from fisym.numeric.matrices import Mat, diagonal_matrix, diagonal_of, identity, is_exact

Traits: TypeAlias = frozenset[str]
"""Names of properties, and "pd", "psd", "coordinate", "scalar" and "square-of-rational"."""

SYMMETRIC_TRAITS = frozenset(["symmetric", "pd", "psd"])
BUILT_IN_TRAITS = frozenset(["orthogonal", "coordinate"])
"""No change of single entries keeps these."""
_RANK_TRAITS = frozenset(["invertible", "full-column-rank"])

_GENERIC = (1, 2, 3, 4, 5, -1, -2, -3, -4)
_SCALARS = (
    *_GENERIC,
    *(fmpq(*q) for q in ((1, 2), (1, 3), (2, 3), (3, 4), (3, 5), (3, 2), (-1, 2), (-4, 5))),
)


def entries_from(choices: tuple[Any, ...]) -> Callable[[Random, int, int], Mat]:
    numbers = [fmpq(choice) for choice in choices]  # Converting them takes longer than drawing them.
    return lambda random, rows, columns: fmpq_mat(rows, columns, random.choices(numbers, k=rows * columns))


generic = entries_from(_GENERIC)
small = entries_from((0, 0, 1, 1, -1, 2))


def low_rank(random: Random, rows: int, columns: int) -> Mat:
    inner = random.randint(1, max(1, min(rows, columns) - 1))
    return small(random, rows, inner) * small(random, inner, columns)


def leading_diagonal(entries: list[Any], rows: int, columns: int) -> Mat:
    matrix = fmpq_mat(rows, columns)
    for place, entry in enumerate(entries[: min(rows, columns)]):
        matrix[place, place] = entry
    return matrix


def _diagonal(random: Random, rows: int, columns: int) -> Mat:
    return leading_diagonal(random.choices((0, 1, 1, 1, -1, 2, 3), k=rows), rows, columns)


def _graded(random: Random, rows: int, columns: int) -> Mat:
    """Rows of very different sizes."""
    scales = [fmpq(10) ** random.randint(-2, 2) for _ in range(rows)]
    return diagonal_matrix(scales) * generic(random, rows, columns)


STYLES: dict[str, Callable[[Random, int, int], Mat]] = {
    "generic": generic,
    "small": small,
    "signs": entries_from((0, 1, -1)),
    "sparse": entries_from((0, 0, 0, 0, 1, 1)),
    "fractions": entries_from(tuple(fmpq(n, 4) for n in range(-6, 7))),
    "low-rank": low_rank,
    "diagonal": _diagonal,
    "graded": _graded,
}
GENERIC_STYLES = ("generic", "fractions")
"""Their instances should have no structure but what the hypotheses force."""


def is_special(matrix: Mat) -> bool:
    """Whether it is larger than 1 × 1, and zero or a multiple of the identity."""
    rows, columns = matrix.nrows(), matrix.ncols()
    if rows * columns == 1 or not is_exact(matrix):
        return False
    return bool(matrix == (identity(rows) * matrix[0, 0] if rows == columns else fmpq_mat(rows, columns)))


def draw_matrix(random: Random, rows: int, columns: int, traits: Traits, style: str = "generic") -> Mat:
    """A matrix with the traits, if any has them all. The generic style adds no structure beyond them."""
    if "coordinate" in traits:
        place = random.randrange(rows)
        return fmpq_mat(rows, 1, [int(row == place) for row in range(rows)])
    if "unit-diagonal" in traits and traits & {"orthogonal", "diagonal"}:
        return identity(rows)
    if "orthogonal" in traits:
        return _orthogonal_with(random, rows, traits, style)
    if "scalar" in traits and style == "generic":
        matrix = fmpq_mat(1, 1, [random.choice(_SCALARS)])
    else:
        matrix = STYLES[style](random, rows, columns)
    if "diagonal" in traits:
        matrix = diagonal_matrix(diagonal_of(matrix))
    if traits & {"pd", "psd"}:
        return _semidefinite(matrix, traits, style)
    if "symmetric" in traits:
        matrix = fmpq_mat([[matrix[min(i, j), max(i, j)] for j in range(rows)] for i in range(rows)])
    if "unit-diagonal" in traits:
        return matrix - diagonal_matrix(diagonal_of(matrix)) + identity(rows)
    while traits & _RANK_TRAITS and matrix.rank() < columns <= rows:
        matrix += leading_diagonal([1] * columns, rows, columns)
    return matrix


def _semidefinite(factor: Mat, traits: Traits, style: str) -> Mat:
    order = factor.nrows()
    definite = bool(traits & {"pd", *_RANK_TRAITS})
    if "unit-diagonal" in traits:
        directions = fmpq_mat([on_sphere(row[1:]) for row in factor.tolist()])
        matrix = directions * directions.transpose()
        return (3 * matrix + identity(order)) / 4 if definite else matrix
    if order == 1 or "diagonal" in traits:
        matrix = diagonal_matrix([abs(entry) or int(definite) for entry in diagonal_of(factor)])
    else:
        matrix = factor * factor.transpose()
        if definite and (style == "generic" or matrix.det() == 0):
            matrix += identity(order)
    return matrix * matrix if "square-of-rational" in traits else matrix


def on_sphere(point: list[Any]) -> list[Any]:
    """A rational unit vector, by stereographic projection."""
    square = sum((entry * entry for entry in point), fmpq(0))
    return [(1 - square) / (1 + square), *(2 * entry / (1 + square) for entry in point)]


def _orthogonal_with(random: Random, order: int, traits: Traits, style: str) -> Mat:
    if traits & {"pd", "psd"}:
        return identity(order)
    signs = diagonal_matrix(random.choices((1, -1), k=order))
    if "diagonal" in traits or style == "diagonal":
        return signs
    if style in ("small", "signs", "sparse"):
        turn = fmpq_mat(random.sample(identity(order).tolist(), order))
    else:
        turn = rotation(random, order)
    return turn * signs * turn.transpose() if "symmetric" in traits else turn * signs


def rotation(random: Random, order: int, divisor: int = 2) -> Mat:
    """The Cayley transform of a skew matrix. The larger the divisor, the nearer it is to I."""
    half = generic(random, order, order)
    skew = (half - half.transpose()) / divisor
    return (identity(order) + skew).solve(identity(order) - skew)
