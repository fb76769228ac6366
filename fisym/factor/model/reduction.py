"""Reducing a structural equation model to Λ, Φ and Ψ, with all that is observed as items.

The *core* is the factors, and the observed variables that have effects or covary with the core. Every other
item is a *leaf*: a sum over the core, plus an error that the core does not share. Only the core needs dense
matrices, and where it holds no observed variable, the leaves' slopes and errors are Λ and Ψ themselves.
"""

from typing import NamedTuple

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.labels import listed
from fisym.factor.model.limits import require_room_for_full_psi, require_within_limits
from fisym.factor.model.linalg import Array, least_eigenvalue_sign, quadratic_rows, rank, symmetrized
from fisym.factor.model.parameters import Parameters
from fisym.factor.model.paths import Paths
from fisym.factor.model.psi import as_matrix, compact, uniquenesses_of
from fisym.graphs import connected_to

_MOST_ROUNDS = 100
"""Each round settles the residual variances one step further along the paths."""
_ROUNDING = 1e-12
_UNRESOLVED = 1e-2
"""Variances printed to three decimals say nothing about a direction that is this much weaker."""


class UnprintedError(InputError):
    """The estimates lack some variances. Each program has its own way to supply them."""


class Reduced(NamedTuple):
    parameters: Parameters
    means: Array | None
    """The items' implied means, if the intercepts give them."""
    inferred: list[str]
    """The covariates whose correlations were not given, but were fitted to the known variances."""


def reduce_paths(paths: Paths) -> Reduced:
    if not paths.factors:
        raise InputError("The model is outside the common factor form: it has no latent variable.")
    items, m = paths.observed(), len(paths.factors)
    if not items:
        raise InputError("The model has no observed variable.")
    require_within_limits(len(items), m)
    core = _core(paths, items)
    leaves = [name for name in items if name not in core]
    slopes, structure = _slopes(paths, leaves, core), np.eye(len(core)) - _slopes(paths, list(core), core)
    if rank(structure) < len(core):
        raise InputError("The regressions form a loop that has no solution.")
    total = np.linalg.inv(structure)
    covariance, inferred = _core_covariance(paths, core, total, leaves, slopes)
    errors = _residuals(
        paths, leaves, _leaf_variances(paths, leaves, (slopes @ covariance * slopes).sum(axis=1))
    )
    if len(core) > m:
        slopes, errors = _with_observed_core(items, core, slopes, errors)
    loadings, psi = _on_factors(slopes, errors, covariance, m)
    parameters = Parameters(loadings, covariance[:m, :m], psi, tuple(items), tuple(paths.factors))
    means = _means(paths, core, items, slopes @ total)
    return Reduced(parameters, means, inferred)


def _core(paths: Paths, items: list[str]) -> dict[str, int]:
    """The place of each variable of the core, with the factors first."""
    covariances = [pair for pair, value in paths.covariances.items() if value]
    members = connected_to([*paths.factors, *(cause for _, cause in paths.effects)], covariances)
    observed = [name for name in items if name in members]
    if observed:
        require_room_for_full_psi(len(items))
    return {name: place for place, name in enumerate((*paths.factors, *observed))}


def _slopes(paths: Paths, outcomes: list[str], core: dict[str, int]) -> Array:
    rows = {name: place for place, name in enumerate(outcomes)}
    slopes = np.zeros((len(rows), len(core)))
    for (outcome, cause), value in paths.effects.items():
        if outcome in rows:
            slopes[rows[outcome], core[cause]] = value
    return slopes


def _residuals(paths: Paths, names: list[str], variances: Array) -> Array:
    """The covariance matrix of the named variables' residuals, as a vector if it is diagonal."""
    place = {name: j for j, name in enumerate(names)}
    pairs = {pair: value for pair, value in paths.covariances.items() if value and pair[0] in place}
    if not pairs:
        return variances
    require_room_for_full_psi(len(names))
    caused = {outcome for outcome, _ in paths.effects} if paths.residuals_as_correlations else set()
    scaled = [name in caused and paths.is_standardized(name) for name in names]
    units = np.where(scaled, np.sqrt(np.abs(variances)), 1)
    matrix = np.diag(variances)
    for (first, second), value in pairs.items():
        i, j = place[first], place[second]
        matrix[i, j] = matrix[j, i] = value * units[i] * units[j]
    return matrix


def _totals(paths: Paths, names: list[str]) -> Array:
    """The whole variances, with NaN where they are not known."""
    return np.array([paths.total(name) for name in names], dtype=float)


def _given_variances(paths: Paths, names: list[str]) -> Array:
    """With NaN for those that must follow from the whole variance."""
    if lacking := [name for name in names if name not in paths.variances and paths.total(name) is None]:
        raise UnprintedError(f"There is no variance for {listed(lacking)}.")
    return np.array([paths.variances.get(name, np.nan) for name in names])


def _leaf_variances(paths: Paths, leaves: list[str], common: Array) -> Array:
    given = _given_variances(paths, leaves)
    return np.where(np.isnan(given), _totals(paths, leaves) - common, given)


def _core_covariance(
    paths: Paths, core: dict[str, int], total: Array, leaves: list[str], slopes: Array
) -> tuple[Array, list[str]]:
    """(I − B)⁻¹Z(I − B)⁻ᵀ, and the covariates whose correlations had to be inferred."""
    names = list(core)
    variances, totals = _given_variances(paths, names), _totals(paths, names)
    missing = np.isnan(variances)
    variances[missing] = totals[missing]
    caused = {outcome for outcome, _ in paths.effects}
    fixed = [name for name in names[len(paths.factors) :] if name not in caused and missing[core[name]]]
    unknown = [(core[a], core[b]) for a in fixed for b in fixed if a < b and (a, b) not in paths.covariances]
    for _ in range(_MOST_ROUNDS):
        residuals = as_matrix(_residuals(paths, names, variances))
        excess = (quadratic_rows(total, residuals) - totals)[missing]
        if not (np.abs(excess) > _ROUNDING).any():
            break
        variances[missing] -= excess
    if unknown:
        given = np.concatenate([np.where(missing, np.nan, 0), _given_variances(paths, leaves)])
        explained = np.concatenate([totals, _totals(paths, leaves)]) - given
        if np.isnan(explained).all() or any(missing[core[name]] for name in caused & core.keys()):
            raise UnprintedError(f"The covariances among {listed(fixed)} are not given.")
        residuals = _with_fitted_pairs(residuals, unknown, np.vstack([total, slopes @ total]), explained)
    if caused & core.keys():
        _require_definite(residuals, names)
    return symmetrized(total @ residuals @ total.T), fixed if unknown else []


def _with_fitted_pairs(
    residuals: Array, pairs: list[tuple[int, int]], reach: Array, explained: Array
) -> Array:
    """Fills in the least correlations with which each row of `reach` has the variance `explained`.

    The factors given all that is observed do not depend on the covariates' covariances. These only decide
    each factor's whole variance, so any that reproduce it give the same ρ.
    """
    known = explained > 0
    reach, explained = reach[known], explained[known]
    first, second = np.array(pairs).T
    units = np.sqrt(np.abs(residuals[first, first] * residuals[second, second]))
    design = 2 * reach[:, first] * reach[:, second] * units / explained[:, None]
    shortfall = 1 - quadratic_rows(reach, residuals) / explained
    correlations = np.linalg.lstsq(design, shortfall, rcond=_UNRESOLVED)[0]
    filled = residuals.copy()
    filled[first, second] = filled[second, first] = correlations * units
    return filled


def _require_definite(residuals: Array, names: list[str]) -> None:
    for name, variance in zip(names, residuals.diagonal(), strict=True):
        if variance <= 0:
            raise InputError(
                f"{name} has a residual variance of {variance:.4g}, so Phi is not positive definite."
            )
    if least_eigenvalue_sign(residuals) <= 0:
        raise InputError("The residual covariances of the factors are not positive definite, so Phi is not.")


def _with_observed_core(
    items: list[str], core: dict[str, int], slopes: Array, errors: Array
) -> tuple[Array, Array]:
    """Slopes and errors for all items: one of the core is itself, with no error."""
    leaves = [j for j, name in enumerate(items) if name not in core]
    all_slopes, all_errors = np.zeros((len(items), len(core))), np.zeros((len(items),) * 2)
    all_slopes[leaves], all_errors[np.ix_(leaves, leaves)] = slopes, as_matrix(errors)
    for j, name in enumerate(items):
        if name in core:
            all_slopes[j, core[name]] = 1
    return all_slopes, all_errors


def _on_factors(slopes: Array, errors: Array, covariance: Array, m: int) -> tuple[Array, Array]:
    """Λ and Ψ: the observed part of the core is regressed on the factors, and its rest joins the errors."""
    if len(covariance) == m:
        return slopes, errors
    if least_eigenvalue_sign(covariance) <= 0:
        raise InputError("The covariances of the factors and the covariates are not positive definite.")
    regression = np.linalg.solve(covariance[:m, :m], covariance[:m, m:]).T
    rest = covariance[m:, m:] - regression @ covariance[:m, m:]
    psi = symmetrized(errors + slopes[:, m:] @ rest @ slopes[:, m:].T)
    sd = np.sqrt(np.abs(uniquenesses_of(psi)))
    psi[np.abs(psi) < _ROUNDING * np.outer(sd, sd)] = 0
    return slopes[:, :m] + slopes[:, m:] @ regression, compact(psi)


def _means(paths: Paths, core: dict[str, int], items: list[str], reach: Array) -> Array | None:
    """Programs leave out intercepts that are fixed at 0, and also the means of covariates, which are not."""
    caused = {outcome for outcome, _ in paths.effects}
    if any(name in core and name not in caused and name not in paths.intercepts for name in items):
        return None
    own = np.array([0 if name in core else paths.intercepts.get(name, 0) for name in items])
    return np.asarray(own + reach @ np.array([paths.intercepts.get(name, 0) for name in core]))
