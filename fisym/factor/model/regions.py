"""Where each observation's factors lie, given its items. The probabilities assume normality."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.labels import Names
from fisym.factor.model.linalg import NEGLIGIBLE, Array, floats, unit_diagonal
from fisym.factor.model.scoring import Scored
from fisym.present.layout.table import Table

_MOST_ROWS_SHOWN = 10


@dataclass(frozen=True, eq=False)
class CredibleBox:
    """The regression scores ± c posterior standard deviations (claim `credible-box`)."""

    center: Any
    lower: Any
    upper: Any
    c: float
    level: float
    """The box holds at least this much of the posterior, for all factors at once."""
    _factors: Names = field(repr=False)

    def contains(self, factors: Any) -> Array:
        """Whether each row of factor values lies in its observation's box."""
        points = floats(factors)
        return np.asarray(((floats(self.lower) <= points) & (points <= floats(self.upper))).all(axis=-1))

    def _repr_html_(self) -> str:
        title = f"Credible box of level at least {self.level:.6g}: the centre ± {self.c:.3f} posterior SDs"
        return _html(title, self._factors, {"lower": self.lower, "upper": self.upper})


@dataclass(frozen=True, eq=False)
class CredibleEllipsoid:
    """The ξ with (ξ − center)'V⁻¹(ξ − center) <= radius² (claim `credible-ellipsoid`).

    `covariance`, `radius` and `volume` have an entry for each row if some rows lack items.
    """

    center: Any
    covariance: Array
    radius: Any
    volume: Any
    level: float
    _factors: Names = field(repr=False)

    def contains(self, factors: Any) -> Array:
        """Whether each row of factor values lies in its observation's ellipsoid."""
        correlations, sd = unit_diagonal(self.covariance)
        variances, axes = np.linalg.eigh(correlations)
        along = ((floats(factors) - floats(self.center)) / sd)[..., None, :] @ axes
        distance = np.sqrt((along[..., 0, :] ** 2 / np.maximum(variances, NEGLIGIBLE)).sum(axis=-1))
        return np.asarray(distance <= self.radius + 1e-6)

    def _repr_html_(self) -> str:
        title = f"Credible ellipsoid of level {self.level:.6g}"
        return _html(title, self._factors, {"centre": self.center}, radius=self.radius, volume=self.volume)


def box(scored: Scored, factors: Names, level: float, c: float | None) -> CredibleBox:
    from statistics import NormalDist

    m = len(factors)
    if c is None:
        _require_level(level)
        c = -NormalDist().inv_cdf((1 - level) / (2 * m))
    elif 0 < c < math.inf:
        level = max(0.0, 1 - m * math.erfc(c / math.sqrt(2)))
    else:
        raise InputError(f"c must be a positive number, not {c}.")
    reach = c * np.sqrt(scored.covariance.diagonal(axis1=-2, axis2=-1))
    tables = (scored.data.like_input(scored.scores + side * reach, factors) for side in (0, -1, 1))
    center, lower, upper = tables
    return CredibleBox(center, lower, upper, c, level, factors)


def ellipsoid(scored: Scored, factors: Names, level: float) -> CredibleEllipsoid:
    from scipy.special import chdtri

    _require_level(level)
    m = len(factors)
    covariance = (
        scored.covariance[0] if scored.data.single and scored.covariance.ndim == 3 else scored.covariance
    )
    # Items without error flatten the ellipsoid, and each flat direction costs a degree of freedom.
    freedom = (np.linalg.eigvalsh(unit_diagonal(covariance)[0]) > 1e-2 * NEGLIGIBLE).sum(axis=-1)
    radius = np.sqrt(chdtri(np.maximum(freedom, 1), 1 - level)) * (freedom > 0)
    log_ball = m / 2 * math.log(math.pi) - math.lgamma(m / 2 + 1)
    with np.errstate(divide="ignore"):
        volume = np.exp(log_ball + m * np.log(radius) + np.linalg.slogdet(covariance).logabsdet / 2)
    center = scored.data.like_input(scored.scores, factors)
    return CredibleEllipsoid(center, covariance.copy(), radius, volume * (freedom == m), level, factors)


def _require_level(level: float) -> None:
    if not 0 < level < 1:
        raise InputError(f"level must lie between 0 and 1, such as 0.95, not {level}.")


def _html(title: str, factors: Names, by_factor: dict[str, Any], **by_row: Any) -> str:
    """The first observations of tables that have a column for each factor, and of single numbers."""
    tables = {kind: np.atleast_2d(floats(table)) for kind, table in by_factor.items()}
    n = len(next(iter(tables.values())))
    columns = [(f"{name} {kind}", tables[kind][:, k]) for k, name in enumerate(factors) for kind in tables]
    columns += [(kind, np.broadcast_to(floats(values), n)) for kind, values in by_row.items()]
    rows = [(i, *(column[i] for _, column in columns)) for i in range(min(n, _MOST_ROWS_SHOWN))]
    if n > _MOST_ROWS_SHOWN:
        rows.append(("...", *[""] * len(columns)))
    return f"<p>{title}</p>\n{Table(('Row', *(heading for heading, _ in columns)), rows).html()}"
