"""Values for hypotheses that tie variables together, so that they cannot be met one variable at a time.

Newton's method solves them all in floats, and the solution is made exact. For equations that have no
rational solution near a given point, a `BasisChanger` first gives values to their variables, or to all.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import TypeAlias

import numpy as np

from fisym.instances.models.changes_of_basis import BasisChanger, special_count
from fisym.instances.models.contents import as_comparisons, is_equation, is_zero
from fisym.instances.models.draw_starts import dense_start, large_starts
from fisym.instances.models.draws import BUILT_IN_TRAITS, GENERIC_STYLES, SYMMETRIC_TRAITS, draw_matrix
from fisym.instances.models.equations import degree_in
from fisym.instances.models.newton import System, Values, approach
from fisym.instances.models.plan import Plan
from fisym.instances.models.rounding import rounded
from fisym.instances.models.sizes import Sizes
from fisym.instances.models.sources import unnamed
from fisym.logic.terms.nodes import Block, Variable
from fisym.logic.terms.relations import Comparison, equal
from fisym.numeric.evaluator import is_decidable
from fisym.numeric.failures import Undefined
from fisym.numeric.matrices import Mat
from fisym.numeric.meter import Meter

_Way: TypeAlias = Callable[[Sizes, str], Values | None]
"""Gives, in some style, the values that Newton's method must leave alone."""

_MOST_ENTRIES = 6000
_MOST_DENSE_ENTRIES = 260
_CHANCE_OF_AN_EDGE = 0.3


class JointSolver:
    def __init__(self, plan: Plan, random: Random, meter: Meter) -> None:
        self._plan, self._random, self._meter = plan, random, meter
        conditions = [c for c in plan.conditions if c.variables and is_decidable(c)]
        self._comparisons = [
            part for condition in conditions for c in as_comparisons(condition) for part in _opened(c)
        ]
        equations = [
            {v: degree_in(equation, v, plan) for v in plan.needs(equation)}
            for equation in filter(is_equation, self._comparisons)
        ]
        self._degrees = {v: max([degrees.get(v, 0) for degrees in equations], default=0) for v in plan.traits}
        # Left alone, the solver would meet an equation by letting a matrix lose its rank.
        self._comparisons += [
            v.T @ v > 0
            for v, traits in plan.traits.items()
            if self._degrees[v] and traits & {"invertible", "full-column-rank"}
        ]
        curved = [degrees for degrees in equations if 1 not in degrees.values()]
        rigid = tuple(v for v in plan.traits if any(v in degrees for degrees in curved))
        groups = dict.fromkeys(filter(None, (rigid, tuple(plan.traits))))
        self._changers = [BasisChanger(plan, group, conditions, random, meter) for group in groups]
        self._definite = [v for v, traits in plan.traits.items() if "pd" in traits and v not in rigid]
        self._failures: dict[_Way, int] = {_hold_nothing: 2 * bool(rigid)}
        """How often in a row each way has failed. At first, how unlikely it is to serve."""
        self._failures |= {changer.values: 2 * (not rigid) for changer in self._changers}
        if 0 < len(self._definite) < len(plan.traits):
            self._failures[self._hold_definite] = 1 + 2 * bool(rigid)
        if not rigid and 2 in self._degrees.values():
            self._failures[self._hold_curved] = 1
        self._served: set[_Way] = set()
        self._good_order: list[Variable] | None = None

    def solve(
        self, sizes: Sizes, style: str, fixed: Mapping[Variable, Mat], is_model: Callable[[Values], object]
    ) -> Values | None:
        if self._entries(sizes) > _MOST_ENTRIES:
            return None

        def completed(held: Values | None) -> Values | None:
            likely = () if held is None else self._around(held, sizes, style, self._comparisons)
            return next(filter(is_model, likely), None)

        is_generic, best = style in GENERIC_STYLES, None
        with np.errstate(all="ignore"), suppress(Undefined, OverflowError, np.linalg.LinAlgError):
            if fixed:
                return completed(dict(fixed))
            for way in self._ways():
                self._failures[way] += 1
                found = completed(way(sizes, style))
                if found and not (is_generic and special_count(found)):
                    self._failures[way] = 0
                    self._served.add(way)
                    return found
                best = best or found
        return best

    def remember(self, sizes: Sizes, model: Values) -> None:
        """A model that was found in another way can change its basis too."""
        for changer in self._changers:
            changer.remember(sizes, model)

    def _entries(self, sizes: Sizes) -> int:
        return sum(
            rows * columns for v in self._plan.traits for rows, columns in [self._plan.shape(v, sizes)]
        )

    def _ways(self) -> list[_Way]:
        """Each reaches models that the others miss, so even one that keeps failing has its chance."""
        random = self._random
        failures = {way: count / 8 if way in self._served else count for way, count in self._failures.items()}
        first, *others = sorted(failures, key=lambda way: random.expovariate(1) * (1 + failures[way]) ** 3)
        chosen = [first, *(way for way in others if random.random() * failures[way] < 3)]
        # Diagonal matrices that change basis together still commute, so that is the last resort.
        last = [changer.values for changer in self._changers[-1:] if len(self._failures) > 2]
        return sorted(chosen, key=last.__contains__)

    def _hold_definite(self, sizes: Sizes, style: str) -> Values:
        """Newton's method is apt to shrink the P of a product such as A'P, and then it is stuck."""
        return self._starts(self._definite, sizes, style)

    def _hold_curved(self, sizes: Sizes, style: str) -> Values | None:
        """Meets the inequalities first, and leaves only affine equations, as for the G of AGA == A."""
        bounds = [comparison for comparison in self._comparisons if not is_equation(comparison)]
        values = next(self._around({}, sizes, style, bounds), None)
        return values and {variable: values[variable] for variable in values if self._degrees[variable] == 2}

    def _starts(self, variables: list[Variable], sizes: Sizes, style: str) -> Values:
        plan, entries = self._plan, self._entries(sizes)
        self._meter.spend(10 * len(variables) + entries)
        if entries > _MOST_DENSE_ENTRIES:
            return large_starts(self._random, plan, sizes, variables)
        return {v: dense_start(self._random, *plan.shape(v, sizes), plan.traits[v], style) for v in variables}

    def _around(self, held: Values, sizes: Sizes, style: str, wanted: list[Comparison]) -> Iterator[Values]:
        """Values that include the `held` ones, and are likely to meet the `wanted` comparisons."""
        plan, random, is_large = self._plan, self._random, self._entries(sizes) > _MOST_DENSE_ENTRIES
        loose = [variable for variable in plan.traits if variable not in held]
        starts = held | self._starts(loose, sizes, style)
        kept = {*held, *(v for v in loose if plan.traits[v] & BUILT_IN_TRAITS)}
        comparisons = [c for c in wanted if not plan.needs(c) <= kept]
        slacks = {} if style in GENERIC_STYLES or not self._good_order else self._slack(sizes, comparisons)
        system = System(plan, sizes, self._meter, comparisons, starts, kept, slacks, sparsely=is_large)
        if system.is_idle:
            yield starts
            return
        start = system.start
        if system.inequalities and any(equation.side_conditions for equation in system.equations):
            # The way to a solution should not cross a pole of an inverse, and inequalities keep them off.
            bounds = System(plan, sizes, self._meter, system.inequalities, starts, kept, sparsely=is_large)
            start = approach(bounds, start, on_edges=False)[0].point
        solution, margin = approach(system, start, on_edges=False)
        for order in self._orders() if margin else ():
            earlier, self._good_order = self._good_order, order
            yield from rounded(system, solution, margin, order, random if style in GENERIC_STYLES else None)
            self._good_order = earlier  # The caller took none of them.

    def _slack(self, sizes: Sizes, comparisons: list[Comparison]) -> dict[Comparison, Mat]:
        """At times puts one >= on its edge, where false claims often fail."""
        weak = [c for c in comparisons if c.sign in ("<=", ">=")]
        if not weak or self._random.random() > _CHANCE_OF_AN_EDGE:
            return {}
        chosen = self._random.choice(weak)
        order = self._plan.shape(chosen.left, sizes)[0]
        return {
            chosen: draw_matrix(self._random, order, order, frozenset(["psd"]), "low-rank") * int(order > 1)
        }

    def _orders(self) -> Iterator[list[Variable]]:
        """Variables to solve for. Those of low degree, and Gram matrices, often come out rational."""
        traits, good = self._plan.traits, self._good_order
        ranks = {v: d - 0.2 * bool(d > 1 and traits[v] & SYMMETRIC_TRAITS) for v, d in self._degrees.items()}
        if good:
            yield good
        first = self._random.randrange(2)
        trials = ((first, 0.1), (1 - first, 0.1), (first, 1.5))
        for side, spread in trials if any(ranks.values()) or not good else ():
            # With one side of an equation given, the other often unravels a variable at a time.
            near = {
                v for c in self._comparisons if is_equation(c) for v in self._plan.needs(c.operands[side])
            }
            yield sorted(traits, key=lambda v: ranks[v] - 0.1 * (v in near) + spread * self._random.random())


def _hold_nothing(sizes: Sizes, style: str) -> Values:
    return {}


def _opened(comparison: Comparison) -> list[Comparison]:
    """A semidefinite matrix is zero beside a zero block on its diagonal. The rest may then have a margin."""
    for side, other in (comparison.operands, comparison.operands[::-1]):
        grid = unnamed(side)
        if comparison.sign in ("<=", ">=") and is_zero(other) and type(grid) is Block:
            rows, places = grid.rows, range(len(grid.rows))
            kept = [i for i in places if grid.heights == grid.widths and not is_zero(rows[i][i])]
            if 0 < len(kept) < len(rows):
                rest = Block(len(kept), *[rows[i][j] for i in kept for j in kept])
                zeros = [equal(rows[i][j], 0) for i in places for j in places if not {i, j} <= {*kept}]
                sides = (rest, 0) if side is comparison.left else (0, rest)
                return [Comparison(comparison.sign, *sides), *[c for c in zeros if c.variables]]
    return [comparison]
