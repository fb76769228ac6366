"""What kind of table a matrix of numbers looks like, where nothing names it.

A likeness proves nothing, so it may only refuse a table. An item's main loading is its largest. Zeros stand
for hidden entries, which are below `cut`.
"""

import numpy as np

from fisym.factor.model.linalg import Array, quadratic_rows, unit_diagonal
from fisym.factor.model.rounding import rounding_error

_SCATTERS = (0.045, 0.07, 0.1)
"""The cross-loadings of a real pattern are about logistic, with one of these scales."""
_PRIOR, _HARM = 2.0, 0.005
"""The log odds that an untitled table is a pattern, and the expected error in ρ that is worth a refusal."""
_UPRIGHT, _LEANING = 0.15, 0.3
"""Root mean squares of the cosines between groups of items. Most real oblique patterns stay below the first,
and nearly all below the second."""
_COARSE = 0.001
"""A larger error hides which rotation made an upright table."""
_SHARP, _SLOW = 0.0002, 0.05
"""In radians, how near to its optimum a rotation stops. Varimax stops the sooner, the more groups lean."""
_LEAST_UNIQUENESS = 0.005


def is_like_a_structure(table: Array, phi: Array, cut: float, uniquenesses: Array | None) -> bool:
    """Whether the table may well be a structure matrix, and would give another ρ if it were."""
    items, main = np.arange(len(table)), np.abs(table).argmax(axis=1)
    # How each item would correlate with the factors, if it had only its main loading.
    expected = table[items, main][:, None] * phi[main]
    pattern = np.linalg.solve(phi, np.where(table == 0, np.clip(expected, -cut, cut), table).T).T
    if uniquenesses is not None:
        as_it_is, converted = (quadratic_rows(side, phi) + uniquenesses - 1 for side in (table, pattern))
        if np.abs(as_it_is).sum() <= np.abs(converted).sum():
            return False
    elif np.count_nonzero(table) <= table.any(axis=1).sum() + 1:
        return False  # one cross-loading is common in a pattern, whatever Φ is
    cross = np.arange(len(phi)) != main[:, None]
    widths = np.maximum(cut * (table[cross] == 0), 0.005)
    odds = _log_likelihood((table - expected)[cross], widths) - _log_likelihood(table[cross], widths)
    chance = (1 + np.tanh((odds - _PRIOR) / 2)) / 2
    return bool(chance * np.abs(_rho(table, phi) - _rho(pattern, phi)).max() > _HARM)


def _log_likelihood(cross_loadings: Array, widths: Array) -> float:
    """Each is known only to within its width, which for a blank is the cut."""
    ends = np.abs(cross_loadings) + np.stack([-widths, widths])
    tails = (1 / (1 + np.exp(ends / scatter)) for scatter in _SCATTERS)
    return float(np.logaddexp.reduce([np.log(near - far).sum() for near, far in tails]))


def _rho(pattern: Array, phi: Array) -> Array:
    unique = np.maximum(1 - quadratic_rows(pattern, phi), _LEAST_UNIQUENESS)
    posterior = np.linalg.inv(np.linalg.inv(phi) + pattern.T @ (pattern / unique[:, None]))
    return np.asarray(np.sqrt(np.clip(1 - posterior.diagonal(), 0, 1)))


def is_like_an_oblique_pattern(loadings: Array, cut: float) -> bool:
    """Whether oblimin explains the table, or its groups of items stand apart and no orthogonal rotation does.

    An oblique rotation puts an axis through each group. An orthogonal one leaves the groups leaning together.
    """
    error = rounding_error(loadings) + cut / 10
    unique = np.maximum(1 - (loadings**2).sum(axis=1, keepdims=True), _LEAST_UNIQUENESS)
    if _in_principal_axes(loadings, 1.0, error) or _in_principal_axes(loadings, 1 / unique, error):
        return False  # unrotated, by least squares or by maximum likelihood
    if _is_oblimin(loadings, error):
        return True
    groups = (loadings * (np.abs(loadings) == np.abs(loadings).max(axis=1, keepdims=True))).T @ loadings
    if not groups.diagonal().all():
        return False
    cosines = unit_diagonal(groups @ groups.T)[0][np.triu_indices(len(groups), 1)]
    lean = float(np.sqrt((cosines**2).mean()))
    if lean < _UPRIGHT and error > _COARSE:
        return True
    return lean < _LEANING and not _is_orthomax(loadings, 2 * error, _SLOW * lean)


def _in_principal_axes(loadings: Array, weights: Array | float, error: float) -> bool:
    """Whether Λ'WΛ is diagonal because large products cancel, and not because simple structure has none."""
    weighted = loadings * weights
    lengths = (weighted**2).sum(axis=0)
    slack = np.triu((_SHARP + 2.5 * error) * np.sqrt(np.add.outer(lengths, lengths)), 1)
    products = np.triu(np.abs(loadings).T @ np.abs(weighted), 1)
    return bool((np.abs(np.triu(loadings.T @ weighted, 1)) <= slack).all() and (products > 20 * slack).any())


def _is_oblimin(loadings: Array, error: float) -> bool:
    """At the optimum of direct oblimin, with gradient G, each row of Λ'G is a multiple of that row of Φ."""
    squares = loadings**2
    turned = loadings.T @ (loadings * (squares.sum(axis=1, keepdims=True) - squares))
    if not turned.diagonal().all():
        return False
    phi = turned / turned.diagonal()[:, None]
    return bool(np.abs(phi - phi.T).max() < 0.01 + 20 * error and np.linalg.eigvalsh(phi + phi.T)[0] > 0)


def _is_orthomax(loadings: Array, error: float, slack: float) -> bool:
    """Whether this is a varimax, equamax or quartimax solution. The usual varimax alone gets the slack."""
    normalized = loadings / np.maximum(np.linalg.norm(loadings, axis=1, keepdims=True), 1e-12)
    return _orthomax_angle(normalized, 1) < slack + error or any(
        _orthomax_angle(rows, weight) < _SHARP + error
        for rows in (loadings, normalized)
        for weight in (0, 1, loadings.shape[1] / 2)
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


def is_like_components(loadings: Array, uncorrelated: bool) -> bool:
    """Whether the columns are eigenvectors, of length 1 or scaled to their eigenvalues."""
    error = max(rounding_error(loadings), 1e-7)
    if not (_have_length_one(loadings, error) or (uncorrelated and _may_be_leading_axes(loadings, error))):
        return False
    return bool(len(np.unique(np.abs(loadings))) > loadings.shape[1] + 1)  # a typed example repeats values


def _have_length_one(loadings: Array, error: float) -> bool:
    """Whether the columns are orthonormal, or as many as the items, which they explain fully."""
    p, m = loadings.shape
    if m == 1 and error > _COARSE:
        return False  # two decimals often have length 1 by chance
    for side in (loadings, loadings.T) if p == m else (loadings,):
        sums = np.abs(side).sum(axis=0)
        gaps = np.abs(side.T @ side - np.eye(m)) - error * np.add.outer(sums, sums)
        if (gaps.diagonal() if p == m else gaps).max() <= 0:
            return True
    return False


def _may_be_leading_axes(loadings: Array, error: float) -> bool:
    """Whether these can be the first principal axes of a correlation matrix.

    The other axes have eigenvalues up to the least one here, and must hold what these leave of each item.
    Unrotated factors are often too weak for that.
    """
    if not _in_principal_axes(loadings, 1.0, error):
        return False
    squares = loadings**2
    eigenvalues = np.maximum(squares.sum(axis=0), 1e-12)
    room = eigenvalues.min() * (1 - squares @ (1 / eigenvalues))
    return bool((1 - squares.sum(axis=1) <= room + 10 * error).all())
