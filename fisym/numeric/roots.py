"""The semidefinite square root: exact if it is rational, and otherwise enclosed in balls.

The residual of an approximation bounds its error, so nothing rests on how that was found.
"""

from contextlib import suppress
from functools import lru_cache
from typing import Any

import mpmath
from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from fisym.numeric.matrices import (
    Mat,
    centre,
    diagonal_matrix,
    diagonal_of,
    identity,
    is_definite,
    is_exact,
    norm_bound,
)
from fisym.numeric.precision import precision
from fisym.numeric.rationals import fraction, least_eigenvalue_sign, rational

_MOST_ITERATIONS = 30


def semidefinite_root(matrix: Mat) -> Mat:
    """The root of a matrix that is known to be symmetric and semidefinite, at the working precision."""
    if is_exact(matrix):
        return _of_rationals(tuple(matrix.entries()), matrix.nrows(), ctx.prec)
    return _enclosure(matrix)


@lru_cache(maxsize=256)
def _of_rationals(entries: tuple[Any, ...], order: int, bits: int) -> Mat:
    matrix = fmpq_mat(order, order, entries)
    diagonal = diagonal_of(matrix)
    if matrix == diagonal_matrix(diagonal):
        if all(map(_is_square, diagonal)):
            return diagonal_matrix([fmpq(entry.p.isqrt(), entry.q.isqrt()) for entry in diagonal])
        return diagonal_matrix([arb(entry).sqrt() for entry in diagonal], arb_mat)
    balls = _enclosure(arb_mat(matrix))
    if _is_square(matrix.det()):
        near = [fraction(entry).limit_denominator(2 ** (bits // 5)) for entry in centre(balls).entries()]
        root = fmpq_mat(order, order, list(map(rational, near)))
        if root * root == matrix and root == root.transpose() and least_eigenvalue_sign(root) >= 0:
            return root
    return balls


def _is_square(value: Any) -> bool:
    return bool((value.p * value.q).is_square())


def _enclosure(matrix: Mat) -> Mat:
    order = matrix.nrows()
    if order == 1:
        return arb_mat([[matrix[0, 0].nonnegative_part().sqrt()]])
    if order == 2:  # By Cayley–Hamilton, with s = √det A, the root is (A + sI) / √(tr A + 2s).
        shift = (matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]).nonnegative_part().sqrt()
        square = matrix[0, 0] + matrix[1, 1] + 2 * shift
        if square > 0 and square.rel_accuracy_bits() > ctx.prec // 3:
            return (matrix + diagonal_matrix([shift, shift], arb_mat)) / square.sqrt()
    root, least = _by_iteration(matrix) or _by_eigenvectors(matrix)
    # For semidefinite A and R, ‖√A − R‖ is at most √‖A − R²‖, and at most ‖A − R²‖ / λ_min(R).
    residual = norm_bound(matrix - root * root)
    error = residual / least if least > residual.sqrt() else residual.sqrt()
    return root + arb_mat(order, order, [arb(0, error.abs_upper())] * order**2)


def _by_iteration(matrix: Mat) -> tuple[Mat, Any] | None:
    """By Denman and Beavers: a definite R near the root, and a bound below its eigenvalues."""
    unit = arb_mat(identity(matrix.nrows()))
    with suppress(ZeroDivisionError):
        if not norm_bound(matrix) * norm_bound(matrix.inv()) < arb(2) ** (ctx.prec // 5):
            return None
        root, inverse = matrix.mid(), unit
        for _ in range(_MOST_ITERATIONS):
            flipped, back = root.inv(), inverse.inv()
            balance = (norm_bound(flipped) * norm_bound(back) / norm_bound(root) / norm_bound(inverse)).root(
                4
            )
            last, root = root, ((root * balance + back / balance) / 2).mid()
            inverse = ((inverse * balance + flipped / balance) / 2).mid()
            if norm_bound(root - last) < norm_bound(root) * arb(2) ** (-ctx.prec // 2):
                root, least = (root + root.transpose()) / 2, 1 / (2 * norm_bound(inverse))
                return (root, least) if is_definite(root - unit * least) else None
    return None


def _by_eigenvectors(matrix: Mat) -> tuple[Mat, Any]:
    """The same, far more slowly, for a matrix that may be singular."""
    with precision(ctx.prec):
        middle = mpmath.matrix([[mpmath.mpf(ball.mid()) for ball in row] for row in matrix.tolist()])
        values, vectors = mpmath.eigsy(middle)
        roots = [arb(mpmath.sqrt(max(value, 0))) for value in values]
    basis = arb_mat([[arb(entry) for entry in row] for row in vectors.tolist()])
    least = min(roots) * (1 - norm_bound(basis.transpose() * basis - identity(matrix.nrows())))
    return basis * diagonal_matrix(roots, arb_mat) * basis.transpose(), least
