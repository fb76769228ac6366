"""Ψ, which is held as a vector if it is diagonal, and otherwise as a matrix."""

from typing import Any

import numpy as np

from fisym.factor.model.linalg import Array, diagonal_matrix


def compact(psi: Array) -> Array:
    """Ψ as a vector if it is diagonal."""
    if psi.ndim == 2 and np.count_nonzero(psi) == np.count_nonzero(psi.diagonal()):
        return psi.diagonal().copy()
    return psi


def as_matrix(psi: Array) -> Array:
    return psi if psi.ndim == 2 else diagonal_matrix(psi)


def uniquenesses_of(psi: Array) -> Array:
    return psi if psi.ndim == 1 else psi.diagonal()


def among(psi: Array, items: Any) -> Array:
    """The part for some items, given by their places or by a mask."""
    return np.asarray(psi[items] if psi.ndim == 1 else psi[np.ix_(items, items)])


def linked_items(psi: Array) -> Array:
    """The items whose errors covary with another's."""
    return np.flatnonzero(np.count_nonzero(psi, axis=1) > (psi.diagonal() != 0))


def linked_groups(psi: Array) -> list[Array]:
    """Those items, in groups whose errors do not covary with another group's."""
    if psi.ndim == 1:
        return []
    from scipy.sparse.csgraph import connected_components

    labels = connected_components(psi != 0, directed=False)[1]
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
