"""Meets all the comparisons at once, in floats, by damped Newton steps. What it finds is only a guide."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from flint import fmpq_mat

from fisym.instances.models.draws import BUILT_IN_TRAITS, SYMMETRIC_TRAITS
from fisym.instances.models.equations import free_cells
from fisym.instances.models.plan import Plan
from fisym.instances.models.sizes import Sizes
from fisym.logic.terms.nodes import Variable
from fisym.logic.terms.relations import Comparison
from fisym.numeric.damping import damped_steps
from fisym.numeric.evaluator import ByChainRule, Evaluator
from fisym.numeric.floats import Array, Floats, stacked
from fisym.numeric.matrices import Mat, centre, is_exact
from fisym.numeric.meter import Meter
from fisym.numeric.tolerant import Tolerant

Values = dict[Variable, Mat]

_DIFFERENCE = 2.0**-17
_SOLVED = 1e-11
_ITERATIONS, _FINISHING_ITERATIONS = 35, 8
_STALLS = 7
_FIRST_MARGIN = 0.5


class System:
    """Comparisons as a function of a point, which lists the entries of all the variables.

    A comparison with a `slack` is the equation that its larger side exceeds the other by just that.
    The `held` variables do not move, and with `sparsely` neither do the entries that start at zero.
    """

    def __init__(
        self,
        plan: Plan,
        sizes: Sizes,
        meter: Meter,
        comparisons: Sequence[Comparison],
        values: Values,
        held: Collection[Variable] = (),
        slacks: Mapping[Comparison, Mat] | None = None,
        sparsely: bool = False,
    ) -> None:
        self.meter, self._dimensions = meter, plan.dimensions(sizes)
        self._steps = plan.steps_from(values)
        self._slacks = slacks or {}
        self.equations = [c for c in comparisons if c.sign == "==" or c in self._slacks]
        self.inequalities = [c for c in comparisons if c not in self.equations]
        self.entries: list[Any] = []
        self.places: dict[Variable, Array] = {}
        self.unknowns: dict[Variable, list[int]] = {}
        for variable, value in values.items():
            places = len(self.entries) + np.arange(value.nrows() * value.ncols()).reshape(value.nrows(), -1)
            self.entries += value.entries()
            traits = plan.traits[variable]
            cells = [] if variable in held or traits & BUILT_IN_TRAITS else free_cells(value, traits)
            self.unknowns[variable] = [int(places[cell]) for cell in cells if value[cell] or not sparsely]
            is_symmetric = cells and traits & SYMMETRIC_TRAITS
            self.places[variable] = np.minimum(places, places.T) if is_symmetric else places
        self.free = [place for places in self.unknowns.values() for place in places]
        self.is_idle = not (comparisons and self.free)
        self.start = stacked([fmpq_mat([self.entries])])[0, 0]
        meter.spend(30 * len(values) + len(self.entries))

    def values(self, entries: Sequence[Any]) -> Values:
        return {
            variable: fmpq_mat([[entries[place] for place in row] for row in places.tolist()])
            for variable, places in self.places.items()
        }

    def near(self, point: Array, free: Sequence[int]) -> "Linearized":
        """The comparisons at the point, with their slopes along the `free` places."""
        count = len(free)
        self.meter.spend(60 + count * len(point) // 100)
        points = np.tile(point, (2 * count + 1, 1))
        points[range(count), free] += _DIFFERENCE
        points[range(count, 2 * count), free] -= _DIFFERENCE
        known = {variable: [points[:, places]] for variable, places in self.places.items()}
        evaluator = ByChainRule(Floats([(len(points), self._dimensions)]), dict(known.items()))
        gaps = [gap for (gap,) in self._gaps(evaluator, [*self.equations, *self.inequalities])]
        self.meter.spend(sum(6 + value.size // 300 for (value,) in evaluator.known.values()))
        misses, orders = gaps[: len(self.equations)], gaps[len(self.equations) :]
        for place, equation in enumerate(self.equations):
            if equation in self._slacks:
                misses[place] = misses[place] - stacked([self._slacks[equation]])
        flat = [gap.reshape(len(points), -1) for gap in (*misses, *[gap - gap.mT for gap in orders])]
        return Linearized(point, np.concatenate(flat, 1), orders)

    def exact_misses(self, entries: Sequence[Any]) -> list[Any]:
        """What `Linearized.misses` approximates."""
        self.meter.spend(20 + 2 * len(entries))
        evaluator = ByChainRule(Tolerant(self._dimensions, self.meter), dict(self.values(entries).items()))
        comparisons, misses = [*self.equations, *self.inequalities], []
        for place, (comparison, balls) in enumerate(
            zip(comparisons, self._gaps(evaluator, comparisons), strict=True)
        ):
            gap = balls if is_exact(balls) else centre(balls)
            target = self._slacks.get(comparison, 0 * gap) if place < len(self.equations) else gap.transpose()
            misses += (gap - target).entries()
        return misses

    def _gaps(self, evaluator: Evaluator, comparisons: Sequence[Comparison]) -> list[Any]:
        for step in self._steps:
            step.run(evaluator)
        sides = (c.operands[:: -1 if c.sign[0] == "<" else 1] for c in comparisons)
        return [evaluator.algebra.subtract(*map(evaluator.value, pair)) for pair in sides]


@dataclass
class Linearized:
    """Each array runs over steps forward, steps back, and last the point itself."""

    point: Array
    equations: Array
    """All that must be zero, which includes the skew part of each inequality."""
    gaps: list[Array]

    @property
    def misses(self) -> Array:
        return np.asarray(self.equations[-1])

    @cached_property
    def slopes(self) -> Array:
        return _slopes(self.equations).T

    @cached_property
    def is_finite(self) -> bool:
        return bool(np.isfinite(self.equations).all())

    @property
    def meets_equations(self) -> bool:
        return bool(abs(self.misses).max() < _SOLVED * (1 + abs(self.point).max()) ** 2)

    @cached_property
    def _spectra(self) -> list[tuple[Array, Array]]:
        return [np.linalg.eigh(gap[-1] + gap[-1].T) for gap in self.gaps]

    def clears(self, margins: Sequence[float]) -> bool:
        pairs = zip(self._spectra, margins, strict=True)
        return all(values[0] > 2 * margin - _SOLVED for (values, _), margin in pairs)

    def error(self, margins: Sequence[float]) -> float:
        if not self.is_finite:
            return np.inf
        pairs = zip(self._spectra, margins, strict=True)
        shortfalls = [np.minimum(values / 2 - margin, 0) for (values, _), margin in pairs]
        return float(np.linalg.norm(np.concatenate([self.misses, *shortfalls])))

    def step(self, margins: Sequence[float], damping: float, meter: Meter) -> Array:
        """About the shortest step that meets the equations and lifts the low eigenvalues to the margins."""
        slopes, misses = [self.slopes], [self.misses]
        for gap, (values, vectors), margin in zip(self.gaps, self._spectra, margins, strict=True):
            if low := int((values < 2 * margin).sum()):
                corner = vectors[:, :low].T @ _slopes(gap) @ vectors[:, :low]
                slopes.append((corner + corner.mT).reshape(len(corner), -1).T / 2)
                misses.append(np.diag(values[:low] / 2 - margin).ravel())
        matrix = np.concatenate(slopes)
        count = matrix.shape[1]
        meter.spend(60 + 35 * len(self.gaps) + count**2 * (count + len(matrix)) // 10_000)
        normal = matrix.T @ matrix
        normal[np.diag_indices(count)] += damping + 1e-13 * (1 + normal.max())
        return np.linalg.solve(normal, -matrix.T @ np.concatenate(misses))


def _slopes(values: Array) -> Array:
    count = len(values) // 2
    return np.asarray((values[:count] - values[count:-1]) / (2 * _DIFFERENCE))


def approach(
    system: System, start: Array, on_edges: bool, pivots: Sequence[int] | None = None
) -> tuple[Linearized, float]:
    """The last point, and the margin of its inequalities if it is a solution, or else 0.

    With `on_edges`, a >= needs no margin. Otherwise it gets one, so that it survives rounding. With `pivots`,
    the start is nearly a solution, only those places move, and no inequality needs a margin.
    """
    free, damping, iterations = system.free, 0.1, _ITERATIONS // (1 + on_edges)
    shares = [0 if on_edges and len(c.sign) == 2 else 1 for c in system.inequalities]
    if pivots is not None:
        free, damping, iterations, shares = list(pivots), 0.0, _FINISHING_ITERATIONS, [0] * len(shares)
    here, margin, stalls = system.near(start, free), _FIRST_MARGIN, 0

    def attempt(near: Linearized, damping: float) -> tuple[Linearized, float]:
        margins = [share * margin for share in shares]
        error, point = near.error(margins), near.point.copy()
        point[free] += near.step(margins, damping * min(error, 1), system.meter)
        there = system.near(point, free)
        return there, there.error(margins) / error

    steps = damped_steps(here, attempt, damping, ease=3, stiffen=10)
    for _ in range(iterations if here.is_finite else 0):
        if here.meets_equations and here.clears([share * margin / 4 for share in shares]):
            return here, margin / 4
        if stalls > _STALLS:
            break
        here, progress, damping = next(steps)
        if not (progress < 1 or damping):
            break
        if 0.9 < progress < 1 or (progress >= 1 and damping > 100):  # The margin may be too much to ask.
            margin, stalls = margin / 4, stalls + (1 if any(shares) else 3)
    return here, 0
