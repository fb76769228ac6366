"""What a model restricts, and the regularity conditions that it meets. Counts are over all groups."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from fisym.factor.identification.linear import CONSTANT
from fisym.factor.identification.modular import Point
from fisym.factor.identification.structure import Array, Structure


@dataclass(frozen=True)
class Restrictions:
    """What the model says about Φ, and how many of Λ's entries it fixes or ties."""

    variances: Literal["unit", "free", "restricted"]
    covariances: Literal["zero", "free", "restricted"]
    paths: int
    """The regressions, and the loadings of factors on higher-order ones."""
    dimension: int | None
    """That of the transformations which keep the restrictions on Φ, where it is a simple count."""
    zero_loadings: int
    other_loadings: int


@dataclass(frozen=True)
class Conditions:
    """The regularity conditions that a pattern decides. Only factors with items of their own count in m."""

    m: int
    p: int
    """In one group, and without the variables that are only in regressions."""
    few_factors: bool
    """m < p/2."""
    order: bool
    """There are no more free parameters than moments."""
    loading_rank: int
    rotational_uniqueness: bool | None
    """None if the axes cannot turn continuously, but isolated other axes are not ruled out."""


def restrictions(structure: Structure) -> Restrictions:
    """Of a model without its means."""
    variables = structure.variables
    is_factor = ~variables.is_observed
    latent = ~structure.directed & is_factor[structure.rows] & is_factor[structure.columns]
    variances, covariances = latent & structure.variance, latent & ~structure.variance
    pairs = variables.groups * len(variables.factors) * (len(variables.factors) - 1) // 2
    loadings, indicators = _measurement(structure)
    paths = int((structure.directed & structure.nonzero & structure.in_table & ~loadings).sum())
    unknowns = [structure.entries[index].value.keys() - {CONSTANT} for index in np.flatnonzero(latent)]
    is_count = not paths and all(len(each) <= 1 for each in unknowns)
    unit = all(structure.entries[index].value == {CONSTANT: 1} for index in np.flatnonzero(variances))
    return Restrictions(
        variances="unit" if unit else "free" if structure.untied[variances].all() else "restricted",
        covariances="zero"
        if not structure.nonzero[covariances].any()
        else "free"
        if structure.untied[covariances].sum() == pairs
        else "restricted",
        paths=paths,
        # GL(m) reaches every Φ, and the A that keep one Φ have m(m − 1)/2 dimensions.
        dimension=pairs + len(set().union(*unknowns)) if is_count else None,
        zero_loadings=int(indicators * len(set(structure.columns[loadings].tolist())) - loadings.sum()),
        other_loadings=int(loadings.sum() - loadings[structure.free].sum()),
    )


def conditions(point: Point, rotational_uniqueness: bool | None) -> Conditions:
    structure, variables = point.structure, point.structure.variables
    loadings, indicators = _measurement(structure)
    matrix = structure.arrows_and_covariances(point.values * loadings)[0]
    by_group = [matrix[:, variables.group_of == group] for group in range(variables.groups)]
    m = max(int(each.any(axis=0).sum()) for each in by_group)
    return Conditions(
        m=m,
        p=indicators,
        few_factors=2 * m < indicators,
        order=len(structure.free) <= variables.moments,
        loading_rank=min(point.field.rank(each) for each in by_group),
        rotational_uniqueness=rotational_uniqueness,
    )


def _measurement(structure: Structure) -> tuple[Array, int]:
    """The nonzero loadings of observed variables, and how many items are not just in regressions."""
    variables = structure.variables
    loadings = (structure.operators == "=~") & variables.is_observed[structure.rows]
    indicators = set(variables.names[structure.rows[loadings]])
    count = len(variables.items) - len(set(variables.proxied) - indicators)
    return loadings & structure.nonzero, count
