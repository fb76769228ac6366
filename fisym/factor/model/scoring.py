"""Scoring each observation from the items that it has."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.data import Data
from fisym.factor.model.linalg import Array, row_blocks, symmetrized
from fisym.factor.model.parameters import Parameters
from fisym.factor.model.posterior import Moments, Posterior, from_information, posterior
from fisym.factor.model.psi import among, compact, linked_groups, uniquenesses_of
from fisym.factor.model.weights import mixing


@dataclass(frozen=True)
class Scored:
    data: Data
    regression: Array
    scores: Array
    """The scores of the method that was asked for. A row with no items at all is NaN."""
    covariance: Array
    """V for each row if it was asked for and some rows lack items, and otherwise the model's V."""


def score(data: Data, model: Parameters, full: Posterior, method: str, row_covariances: bool) -> Scored:
    regression = data.times(full.weights())
    incomplete = np.flatnonzero(~np.isfinite(regression).all(axis=1))
    regression[incomplete] = np.nan
    scores = regression if method == "regression" else regression @ mixing(method, full.moments, model.phi).T
    covariance = full.moments.covariance
    if row_covariances and incomplete.size:
        covariance = np.tile(covariance, (len(scores), 1, 1))
    p, m = model.loadings.shape
    for block in row_blocks((len(incomplete), p + m * m), 2**20):
        rows = incomplete[block]
        deviations = data.deviations(rows)
        if np.isinf(deviations).any():
            i, j = np.argwhere(np.isinf(deviations))[0]
            raise InputError(f"The data has an infinite value for {model.item(j)} in row {rows[i]} (from 0).")
        for done, means, moments in _partial_posteriors(deviations, model, full.moments.singular_psi):
            regression[rows[done]] = means
            if method != "regression":
                scores[rows[done]] = (mixing(method, moments, model.phi) @ means[..., None])[..., 0]
            if row_covariances:
                covariance[rows[done]] = moments.covariance
    return Scored(data, regression, scores, covariance)


def _partial_posteriors(
    deviations: Array, model: Parameters, singular_psi: bool
) -> Iterator[tuple[Array, Array, Moments]]:
    """Row numbers, with their regression scores and the moments of the model cut to their items."""
    loadings, phi, psi = model.loadings, model.phi, model.psi
    present = ~np.isnan(deviations)
    known = np.where(present, deviations, 0)
    pending = np.flatnonzero(present.any(axis=1))
    if not singular_psi:
        information, sums = _row_sums(known[pending], present[pending], loadings, psi)
        moments, accurate = from_information(information, phi)
        moments = Moments(*(stack[accurate] for stack in moments))
        done, pending = pending[accurate], pending[~accurate]
        yield done, np.einsum("ikl,il->ik", moments.covariance, sums[accurate]), moments
    for kept, places in _patterns(present[pending]):
        part, rows = posterior(loadings[kept], phi, compact(among(psi, kept))), pending[places]
        yield rows, known[rows][:, kept] @ part.weights(), part.moments


def _patterns(present: Array) -> Iterator[tuple[Array, list[int]]]:
    """Each distinct row, with the places where it stands."""
    places: dict[bytes, list[int]] = {}
    for place, row in enumerate(present):
        places.setdefault(row.tobytes(), []).append(place)
    return ((present[rows[0]], rows) for rows in places.values())


def _row_sums(known: Array, present: Array, loadings: Array, psi: Array) -> tuple[Array, Array]:
    """J and Λ'Ψ⁻¹x for each row's items. Both are sums over the groups of items whose errors covary."""
    groups, alone = linked_groups(psi), uniquenesses_of(psi).copy()
    for group in groups:
        alone[group] = np.inf
    information, sums = _row_information(present, loadings, alone), known / alone @ loadings
    # A small group has few patterns of missing items, even where no two whole rows have the same.
    for group in groups:
        for kept, rows in _patterns(present[:, group]):
            items = group[kept]
            weights = np.linalg.solve(among(psi, items), loadings[items])
            information[rows] += symmetrized(loadings[items].T @ weights)
            sums[rows] += known[:, items][rows] @ weights
    return information, sums


def _row_information(present: Array, loadings: Array, psi: Array) -> Array:
    """J for each row's items."""
    p, m = loadings.shape
    total = np.zeros((len(present), m * m))
    for block in row_blocks((p, m * m), 2**20):
        each = loadings[block, :, None] * loadings[block, None, :] / psi[block, None, None]
        total += present[:, block].astype(float) @ each.reshape(-1, m * m)
    return total.reshape(-1, m, m)
