"""Refusing parameters that no random variables can have."""

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.labels import listed
from fisym.factor.model.linalg import (
    Array,
    floats,
    is_exact,
    least_eigenvalue_sign,
    product,
    quadratic_rows,
    row_blocks,
)
from fisym.factor.model.parameters import Parameters
from fisym.factor.model.psi import among, linked_items
from fisym.factor.model.rounding import rounding_error, variance_tolerance

LARGEST = 1e50
"""No float parameter may be larger, and no variance but 0 smaller than its inverse."""
COMPONENTS = (
    "These are principal components, not common factors. A component is a sum of the items, so it has no "
    "indeterminacy, and its loadings would overstate a factor's."
)


def require_admissible(model: Parameters, psi_given: bool) -> None:
    exact = is_exact(model.loadings)
    if not exact:
        _require_finite_loadings(model)
    _require_definite_phi(model)
    _require_variances(model, psi_given)
    if not exact:
        _require_moderate_variances(model)
    _require_definite_sigma(model)
    if psi_given and not exact:
        _refuse_uniquenesses_that_ignore_phi(model)


def _require_finite_loadings(model: Parameters) -> None:
    flat = model.loadings.ravel()
    with np.errstate(all="ignore"):
        if np.einsum("j,j", flat, flat) <= LARGEST**2:
            return
    j, k = divmod(int(np.abs(flat).argmax()), model.loadings.shape[1])
    raise InputError(
        f"The loading of {model.item(j)} on {model.factor(k)} is {model.loadings[j, k]}. "
        f"Loadings must be finite numbers, of size below {LARGEST:g}."
    )


def _require_definite_phi(model: Parameters) -> None:
    phi = model.phi
    for k, variance in enumerate(phi.diagonal()):
        if variance <= 0 or not (is_exact(phi) or 1 / LARGEST <= variance <= LARGEST):
            problem = "is not positive definite" if variance <= 0 else "is out of range"
            raise InputError(f"Phi {problem}: factor {model.factor(k)} has variance {float(variance):.4g}.")
    if least_eigenvalue_sign(phi) > 0:
        return
    sd = np.sqrt(floats(phi.diagonal()))
    correlations = floats(phi) / np.outer(sd, sd)
    i, j = divmod(int(np.abs(correlations - np.eye(len(phi))).argmax()), len(phi))
    if abs(correlations[i, j]) > 1 - 1e-9:
        cause = f"{model.factor(i)} and {model.factor(j)} correlate {correlations[i, j]:.4g}"
    else:
        values, vectors = np.linalg.eigh(correlations)
        involved = listed([model.factor(int(k)) for k in np.flatnonzero(np.abs(vectors[:, 0]) > 1e-6)])
        cause = f"a combination of {involved} would have variance {round(values[0], 9) + 0:.3g}"
    raise InputError(f"Phi, the covariance matrix of the factors, is not positive definite: {cause}.")


def _require_variances(model: Parameters, psi_given: bool) -> None:
    unique = model.uniquenesses
    if not unique.min() < 0:
        return
    negative = np.flatnonzero(unique < 0)
    found = listed([f"{model.item(int(j))} ({float(unique[j]):.4g})" for j in negative[:6]], limit=6)
    others = f" and {len(negative) - 6:,} more" if len(negative) > 6 else ""
    advice = (
        "No variance is negative: this is a Heywood case, and the model needs to be refitted."
        if psi_given
        else "Without Psi every item has variance 1, and these loadings explain more than that. "
        "Give Psi if the solution is not standardized, and Phi if it is oblique."
    )
    raise InputError(f"Negative uniqueness for {found}{others}. {advice}")


def _require_moderate_variances(model: Parameters) -> None:
    unique = model.uniquenesses
    if unique.min() >= 1 / LARGEST and unique.max() <= LARGEST:
        return
    for j in np.flatnonzero(~((unique >= 1 / LARGEST) & (unique <= LARGEST)) & (unique != 0))[:1]:
        raise InputError(
            f"The uniqueness of {model.item(int(j))} is {unique[j]}. "
            f"It must be 0, or a number between {1 / LARGEST:g} and {LARGEST:g}."
        )


def _require_definite_sigma(model: Parameters) -> None:
    """Σ is definite unless some combination of items has neither an error nor a common part."""
    suspects = np.flatnonzero(model.uniquenesses == 0)
    if model.psi.ndim == 2:
        linked = linked_items(model.psi)
        sign = least_eigenvalue_sign(among(model.psi, linked))
        if sign < 0 or np.intersect1d(suspects, linked).size:
            raise InputError(
                "Psi is not positive semidefinite: the errors of "
                f"{listed([model.item(int(j)) for j in linked])} cannot have these covariances."
            )
        if sign == 0:
            suspects = np.union1d(suspects, linked)
    if not suspects.size:
        return
    rows = model.loadings[suspects]
    if model.psi.ndim == 2 or len(rows) <= len(model.phi):
        errors = among(model.psi, suspects) if model.psi.ndim == 2 else 0
        if least_eigenvalue_sign(product(rows, model.phi, rows.T) + errors) > 0:
            return
    raise InputError(
        f"The implied covariance matrix is singular: {listed([model.item(int(j)) for j in suspects])} "
        "would have a combination with no error and no variance."
    )


def _refuse_uniquenesses_that_ignore_phi(model: Parameters) -> None:
    loadings, phi, unique = model.loadings, model.phi, model.uniquenesses
    if np.count_nonzero(phi) == len(phi) or np.abs(phi.diagonal() - 1).max() > 1e-3:
        return

    def ignore_phi(rows: Array, psi: Array) -> bool:
        orthogonal = np.eye(len(phi))
        miss = np.abs(quadratic_rows(rows, orthogonal) + psi - 1)
        return bool((miss <= variance_tolerance(rows, orthogonal, rounding_error(psi))).all())

    if not all(ignore_phi(loadings[block], unique[block]) for block in row_blocks(loadings.shape, 2**10)):
        return
    variances = quadratic_rows(loadings, phi) + unique
    excess = np.abs(variances - 1) - variance_tolerance(loadings, phi, rounding_error(unique))
    j = int(excess.argmax())
    if excess[j] > 0:
        raise InputError(
            "The uniquenesses ignore Phi: each is 1 minus the item's sum of squared loadings, which holds "
            f"only for orthogonal factors, so the implied variance of {model.item(j)} is {variances[j]:.3f}, "
            "not 1. factor_analyzer exports oblique solutions this way, and can leave phi_ in another order "
            "than loadings_. Use fisym.FactorModel.from_fitted(fit), or check the order of Phi and drop Psi."
        )
