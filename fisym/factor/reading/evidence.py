"""What a solution's own numbers show about it."""

from dataclasses import replace

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.linalg import Array, quadratic_rows, rank, symmetrized
from fisym.factor.model.origin import Hidden
from fisym.factor.model.parameters import Parameters
from fisym.factor.model.rounding import rounding_error, variance_tolerance

_NOTICEABLE = 0.1
"""Communalities show orthogonality only if a correlation of this size would have spoiled them."""


def misfit(model: Parameters, uniquenesses: Array, hidden: Hidden | None) -> Array:
    """How far each item's variance is from 1, past what rounding and hidden loadings explain."""
    error = rounding_error(uniquenesses[~np.isnan(uniquenesses)])
    tolerance = variance_tolerance(model.loadings, model.phi, error, hidden and hidden.most)
    gaps = np.abs(quadratic_rows(model.loadings, model.phi) + uniquenesses - 1)
    return np.asarray(np.nan_to_num(gaps) - tolerance)


def shows_orthogonality(orthogonal: Parameters, uniquenesses: Array, hidden: Hidden | None) -> bool:
    """Whether the communalities are those of uncorrelated factors, and would not be for correlated ones.

    Only an item that loads on both of two factors tells anything about their correlation.
    """
    if np.isnan(uniquenesses).any() or misfit(orthogonal, uniquenesses, hidden).max() > 0:
        return False
    squares = orthogonal.loadings**2
    error = rounding_error(uniquenesses)
    tolerance = variance_tolerance(orthogonal.loadings, orthogonal.phi, error, hidden and hidden.most)
    sensitivity = 2 * np.sqrt((squares / tolerance[:, None] ** 2).T @ squares)
    return bool((_NOTICEABLE * sensitivity > 1).all())


def ignores_phi(model: Parameters, uniquenesses: Array) -> bool:
    """Whether the factors are correlated, and yet each uniqueness is 1 minus a sum of squared loadings."""
    orthogonal = replace(model, phi=np.eye(len(model.phi)))
    oblique = np.count_nonzero(model.phi) > len(model.phi) and np.allclose(model.phi.diagonal(), 1, atol=1e-3)
    return bool(oblique and misfit(orthogonal, uniquenesses, None).max() <= 0)


def marker(loadings: Array, uniquenesses: Array | None) -> tuple[int, int] | None:
    """An item that loads exactly 1 on a factor with other items, and is not known to be free of error."""
    ones = (loadings == 1) & (np.count_nonzero(loadings, axis=0) > 1)
    if uniquenesses is not None:
        ones &= (uniquenesses > 0.02)[:, None] & (np.count_nonzero(loadings, axis=1) == 1)[:, None]
    return next(((int(j), int(k)) for j, k in np.argwhere(ones)[:1]), None)


def phi_between(pattern: Array, structure: Array) -> Array | None:
    """The correlation matrix Φ with ΛΦ = structure, if there is one."""
    if np.isnan(structure).any() or rank(pattern) < pattern.shape[1]:
        return None
    phi = symmetrized(np.linalg.lstsq(pattern, structure)[0])
    np.fill_diagonal(phi, 1)
    return phi if np.abs(pattern @ phi - structure).max() < 0.03 else None


def fits_as_structure(table: Array, converted: Parameters, uniquenesses: Array) -> bool:
    """Whether the pattern that has this table as its structure gives every item the variance 1."""
    from_rounding = 2 * rounding_error(table) * np.abs(converted.loadings).sum(axis=1)
    return bool((misfit(converted, uniquenesses, None) <= from_rounding).all())


def refuse_communalities(model: Parameters) -> None:
    """R heads both communalities and uniquenesses x, and pandas 0. factor_analyzer's also ignore Φ."""
    psi = model.psi
    if psi.ndim == 2 or len(psi) < 3 or psi.max() >= 1 or np.ptp(psi) == 0:
        return
    if misfit(model, psi, None).max() <= 0:
        return
    if misfit(model, 1 - psi, None).max() <= 0:
        raise InputError(
            "Psi holds the communalities, not the uniquenesses. Give 1 minus each, or head their column h2."
        )
    if ignores_phi(model, 1 - psi):
        raise InputError(
            "Psi holds each item's sum of squared loadings, which factor_analyzer gives as its communality, "
            "and not the uniquenesses. Use fisym.FactorModel.from_fitted(fit), or leave out Psi."
        )
