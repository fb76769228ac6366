"""Whether a table of loadings is standardized, and which Ψ goes with it."""

from itertools import compress
from typing import Any

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.labels import Labelled, labelled
from fisym.factor.model.linalg import Array
from fisym.factor.model.origin import Hidden
from fisym.factor.model.parameters import Parameters
from fisym.factor.model.psi import among
from fisym.factor.reading import evidence
from fisym.factor.reading.solutions import Pattern, Stated
from fisym.factor.reading.wording import Wording

MISPRINT = 0.1
"""A stated uniqueness may be this far from the loadings' and still belong to a standardized solution."""
_LARGEST_STANDARDIZED = 1.5
"""An oblique pattern loading may pass 1, but not by this much."""


def require_scale(bare: Parameters, says: Wording, stated: Stated | None, has_phi: bool) -> None:
    """Refuses loadings that are not standardized, unless the variances that they go with are given."""
    largest = np.maximum(bare.loadings.max(axis=0), -bare.loadings.min(axis=0))
    # A communality is a share of the item's variance, so it gives Ψ only for standardized loadings.
    if stated and stated.as_communalities and (largest.max() > 1 + MISPRINT or says.standardized is False):
        stated = None
    if marker := evidence.marker(bare.loadings, stated.uniquenesses if stated else None):
        cause = f"{bare.item(marker[0])} loads exactly 1, as a marker does in an unstandardized solution."
    elif stated:
        return
    elif says.standardized is False:
        cause = "The loadings are unstandardized."
    elif largest.max() > _LARGEST_STANDARDIZED:
        cause = (
            f"The column {bare.factor(int(largest.argmax()))} holds {largest.max():.4g}, which is no "
            "standardized loading. If it is no factor, remove it."
        )
    else:
        return
    if not stated or stated.as_communalities:
        raise InputError(
            f"{cause} Give the uniquenesses with --psi and the factors' covariances with --phi, or give the "
            "standardized solution."
        )
    if not has_phi:
        raise InputError(
            f"{cause} Give the factors' variances and covariances with --phi, or pass --orthogonal if the "
            "factors are uncorrelated and have variance 1."
        )


def of_loaded_items(psi: Any, found: Pattern) -> Any:
    """Without the uniquenesses of rows that were passed over for having no loading."""
    if psi is None or not found.unloaded or (given := labelled(psi, "Psi")).rows is None:
        return psi
    kept = [name not in found.unloaded for name in given.rows or ()]
    names = tuple(compress(given.rows or (), kept))
    return Labelled(among(given.values, np.array(kept)), names, names if given.values.ndim == 2 else None)


def psi_from_column(
    model: Parameters, stated: Stated, says: Wording, hidden: Hidden | None, notes: list[str]
) -> Array:
    """The uniquenesses of an h2 or u2 column, or the standardization's where they are those, unrounded."""
    values = np.where(np.isnan(stated.uniquenesses), model.psi, stated.uniquenesses)
    if evidence.misfit(model, values, None).max() <= 0 and model.psi.min() > 0 and values.min() >= 0:
        return model.psi
    if evidence.ignores_phi(model, values):
        return values  # which the model refuses, and says why
    if (excess := evidence.misfit(model, values, hidden)).max() > MISPRINT:
        if says.standardized and not stated.as_communalities and np.median(excess) > 0:
            notes.append(f"The column {stated.heading} is not on the standardized scale, and is not used.")
            return model.psi
        if stated.as_communalities or says.standardized or stated.heading.casefold() in ("error", "errors"):
            j = int(excess.argmax())
            raise InputError(
                f"The column {stated.heading} does not fit the loadings of {model.item(j)}, which leave a "
                f"uniqueness of {model.psi[j]:.2f}, not {values[j]:.2f}. Check that row, Φ, and that each "
                "column is a factor. If the loadings are unstandardized, pass --psi."
            )
    notes.append(f"The uniquenesses come from the table's {stated.heading}, since the loadings imply others.")
    return values


def with_covariances(model: Parameters, residuals: str | None) -> Array:
    """Ψ, whose entries off the diagonal lavaan and Mplus give as correlations in a standardized solution."""
    psi = model.psi
    if psi.ndim == 1 or residuals == "covariances":
        return psi
    if residuals == "correlations":
        sd = np.sqrt(np.abs(psi.diagonal()))
        return np.where(np.eye(len(sd), dtype=bool), psi, psi * np.outer(sd, sd))
    if evidence.misfit(model, psi.diagonal(), None).max() <= 0:
        raise InputError(
            "The solution is standardized, so off its diagonal Psi may hold the errors' correlations, as in "
            'lavaan\'s lavInspect(fit, "std"), or their covariances. Say which, with --residuals '
            "correlations or --residuals covariances."
        )
    return psi
