"""What kind of table a matrix of numbers looks like, where nothing names it.

A likeness proves nothing, so it may only refuse a table. An item's main loading is its largest.
"""

import numpy as np

from fisym.factor.model.linalg import Array, unit_diagonal
from fisym.factor.model.rounding import rounding_error

_ECHO = 0.65
"""Nearly all real patterns are below .5, and nearly all real structure matrices are above .7."""
_FEWEST_CELLS = 3
_UPRIGHT, _LEANING = 0.2, 0.5
"""Cosines between groups of items. Most real oblique patterns stay below the first and nearly all below the
second, while real orthogonal solutions pass the first. Two decimals cannot show their rotation, so for them
the first decides."""
_SHARP, _VARIMAX, _SLOW_VARIMAX = 0.001, 0.005, 0.035
"""In radians, how near to its optimum a rotation stops. R's varimax stops sooner, and at times far sooner."""


def is_like_a_structure(table: Array, phi: Array, cut: float) -> bool:
    """Whether the cross-loadings follow Φ, and would not in the pattern that has this table as its structure.

    Zeros stand for entries below `cut`.
    """
    expected = _through_phi(table, phi)
    unseen = (table == 0) & (np.abs(expected) < cut)  # hidden either way, so they count half
    if _following(table, expected, unseen) <= _ECHO:
        return False
    pattern = np.linalg.solve(phi, np.where(table == 0, np.clip(expected, -cut, cut), table).T).T
    return _following(pattern, _through_phi(pattern, phi), unseen) <= _ECHO


def _through_phi(table: Array, phi: Array) -> Array:
    """How each item would correlate with the other factors, if it had only its main loading."""
    items, main = np.arange(len(table)), np.abs(table).argmax(axis=1)
    expected: Array = table[items, main][:, None] * phi[main]
    expected[items, main] = 0
    return expected


def _following(table: Array, expected: Array, unseen: Array) -> float:
    """The share of entries that are nearer to what is expected than to 0. Larger expectations weigh more."""
    weights = expected**2
    if weights.sum() ** 2 <= _FEWEST_CELLS * (weights**2).sum():
        return 0.0
    return float(np.average(np.where(unseen, 0.5, np.abs(table - expected) < np.abs(table)), weights=weights))


def is_like_an_oblique_pattern(loadings: Array) -> bool:
    """Whether the factors' groups of items stand at right angles, and no orthogonal rotation explains it.

    An oblique rotation puts an axis through each group. An orthogonal one leaves the groups leaning together.
    """
    main = np.abs(loadings) == np.abs(loadings).max(axis=1, keepdims=True)
    groups, error = (loadings * main).T @ loadings, rounding_error(loadings)
    if not groups.diagonal().all() or _is_unrotated(loadings, _SHARP + 2 * error):
        return False
    lean = _largest_cosine(groups @ groups.T)
    if lean < _UPRIGHT:
        return error > _SHARP or not _is_orthomax(loadings, error, _VARIMAX)
    if lean > _LEANING or error > _SHARP:
        return False
    # Plain quartimax counts only here, since an oblimin pattern of two factors is at its optimum too.
    return not (_is_orthomax(loadings, error, _SLOW_VARIMAX) or _orthomax_angle(loadings, 0) < _SHARP + error)


def _is_unrotated(loadings: Array, tolerance: float) -> bool:
    """Least squares makes Λ'Λ diagonal, and maximum likelihood Λ'Ψ⁻¹Λ."""
    unique = np.maximum(1 - (loadings**2).sum(axis=1, keepdims=True), 0.005)
    return any(_largest_cosine(loadings.T @ other) < tolerance for other in (loadings, loadings / unique))


def _is_orthomax(loadings: Array, error: float, varimax: float) -> bool:
    """Whether this is a varimax, equamax or normalized quartimax solution."""
    normalized = loadings / np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    equamax = loadings.shape[1] / 2
    sharp = ((loadings, 1), (loadings, equamax), (normalized, equamax), (normalized, 0))
    return _orthomax_angle(normalized, 1) < varimax + error or any(
        _orthomax_angle(rows, weight) < _SHARP + error for rows, weight in sharp
    )


def _orthomax_angle(loadings: Array, weight: float) -> float:
    """The largest angle by which the rotation with this weight would turn a pair of axes.

    With z = (a + ib)² for the pair's loadings a and b, it is a quarter of the argument of Σz² − w(Σz)²/p.
    """
    squares, gram, cubes = loadings**2, loadings.T @ loadings, (loadings**3).T @ loadings
    fourths = squares.T @ squares
    sum_z2 = np.add.outer(fourths.diagonal(), fourths.diagonal()) - 6 * fourths + 4j * (cubes - cubes.T)
    sum_z = np.subtract.outer(gram.diagonal(), gram.diagonal()) + 2j * gram
    return float(np.abs(np.triu(np.angle(sum_z2 - weight * sum_z**2 / len(loadings)), 1)).max() / 4)


def _largest_cosine(gram: Array) -> float:
    return float(np.abs(np.triu(unit_diagonal(gram)[0], 1)).max())


def is_like_components(loadings: Array) -> bool:
    """Whether the columns are eigenvectors of length 1, or as many as the items, which they explain fully."""
    (p, m), error = loadings.shape, max(rounding_error(loadings), 1e-7)
    if m == 1 and error > 0.001:
        return False  # two decimals often have length 1 by chance
    for side in (loadings, loadings.T) if p == m else (loadings,):
        sums = np.abs(side).sum(axis=0)
        gaps = np.abs(side.T @ side - np.eye(m)) - error * np.add.outer(sums, sums)
        if (gaps.diagonal() if p == m else gaps).max() <= 0:
            return bool(len(np.unique(np.abs(loadings))) > m + 1)  # a typed example repeats a few values
    return False
