"""Solves equations such as Q'Q == I and P² == P, which are rational in none of their entries.

It finds a plain solution, which as a rule is sparse and whole, and makes it general by changes of basis.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random

from flint import fmpq_mat

from fisym.instances.models.contents import as_comparisons, is_equation
from fisym.instances.models.draw_starts import sparse_starts
from fisym.instances.models.draws import GENERIC_STYLES, is_special
from fisym.instances.models.newton import System, Values, approach
from fisym.instances.models.plan import Plan
from fisym.instances.models.rounding import rounded, snapped
from fisym.instances.models.sizes import Sizes
from fisym.instances.models.symmetries import Move, likely_moves
from fisym.logic.terms.nodes import Variable
from fisym.logic.terms.relations import Relation
from fisym.numeric.evaluator import ByChainRule
from fisym.numeric.failures import Undefined
from fisym.numeric.meter import Meter
from fisym.numeric.tolerant import Tolerant

_KEPT = 8
_SEARCHES = 3
_MOST_MOVES = 24
_MOST_CHANGES = 20


class BasisChanger:
    """Gives values of some variables that meet all the conditions on them alone."""

    def __init__(
        self,
        plan: Plan,
        variables: Sequence[Variable],
        conditions: Sequence[Relation],
        random: Random,
        meter: Meter,
    ) -> None:
        self._plan, self._variables, self._random, self._meter = plan, variables, random, meter
        self._conditions = [c for c in conditions if plan.needs(c) <= {*variables}]
        self._moves = likely_moves(
            [v for v in variables if "coordinate" not in plan.traits[v]], self._conditions
        )
        self._failures: Counter[Move] = Counter()
        self._plain: dict[Sizes, list[Values]] = defaultdict(list)
        """Values that meet the equations at least, the least special first."""
        self._searches: Counter[Sizes] = Counter()

    def remember(self, sizes: Sizes, values: Values) -> None:
        plain, own = self._plain[sizes], {variable: values[variable] for variable in self._variables}
        if own not in plain:
            plain.insert(0, own)
            plain.sort(key=special_count)
            del plain[_KEPT:]

    def values(self, sizes: Sizes, style: str) -> Values | None:
        random, plain, is_generic = self._random, self._plain[sizes], style in GENERIC_STYLES
        for _ in range(_SEARCHES):
            is_served = plain and not special_count(plain[0])
            if not plain or random.random() * self._searches[sizes] < (1 if is_served else 5):
                self._search(sizes)
        while plain:
            least = special_count(plain[0])
            start = random.choice([v for v in plain if special_count(v) == least or not is_generic])
            count = _MOST_MOVES if is_generic else random.randint(1, _MOST_MOVES // 2)
            if general := self._in_another_basis(sizes, start, count):
                if special_count(general) < least or len(plain) == 1:
                    self.remember(sizes, general)
                return general
            plain.remove(start)
        return None

    def _search(self, sizes: Sizes) -> None:
        """Newton's steps keep the zeros of a sparse start."""
        self._searches[sizes] += 1
        starts = sparse_starts(self._random, self._plan, sizes, self._variables)
        # A change of basis may mend the other conditions, and the equations alone have plainer solutions.
        wanted = self._conditions if self._random.random() < 0.6 else filter(is_equation, self._conditions)
        comparisons = [c for condition in wanted for c in as_comparisons(condition)]
        system = System(self._plan, sizes, self._meter, comparisons, starts, sparsely=True)
        best, least = None, len(self._conditions) + 1
        for values in self._plain_values(system):
            unmet = self._unmet(sizes, values)
            if len(unmet) < least and not any(map(is_equation, unmet)):
                best, least = values, len(unmet)
            if not least:
                break
        if best:
            self.remember(sizes, self._mended(sizes, best))

    def _mended(self, sizes: Sizes, values: Values) -> Values:
        """Walks among plain solutions, for the ranks and traces that no change of basis can mend."""
        faults = len(self._unmet(sizes, values)), special_count(values)
        for _ in range(_MOST_CHANGES * len(values)):
            if not any(faults):
                break
            self._meter.spend(15)
            if (changed := _with_a_new_diagonal_entry(values, self._random)) != values:
                unmet = self._unmet(sizes, changed)
                if (
                    not any(map(is_equation, unmet))
                    and (new := (len(unmet), special_count(changed))) <= faults
                ):
                    values, faults = changed, new
        return values

    def _plain_values(self, system: System) -> Iterator[Values]:
        if system.is_idle:
            yield from snapped(system, system.start)
            return
        solution, margin = approach(system, system.start, on_edges=True)
        yield from snapped(system, solution.point)
        if margin:
            order = self._random.sample(self._variables, len(self._variables))
            yield from rounded(system, solution, margin, order, shake=None)

    def _in_another_basis(self, sizes: Sizes, values: Values, count: int) -> Values | None:
        """Makes those of `count` moves that break no condition. They may mend some."""
        random, unmet = self._random, self._unmet(sizes, values)
        moves = [move for move in self._moves if random.random() * self._failures[move] < 1] * 2
        for move in random.sample(moves, min(len(moves), count)):
            self._meter.spend(30 + sum(value.nrows() * value.ncols() for value in values.values()))
            if (moved := move.applied(values, random)) == values:
                continue
            if (left := self._unmet(sizes, moved)) <= unmet:
                values, unmet, self._failures[move] = moved, left, 0
            elif any(map(is_equation, left)):
                self._failures[move] += 3
        return None if unmet else values

    def _unmet(self, sizes: Sizes, values: Values) -> set[Relation]:
        evaluator = ByChainRule(Tolerant(self._plan.dimensions(sizes), self._meter), dict(values.items()))
        self._meter.spend(10 + 4 * len(self._conditions))
        unmet = set(self._conditions)
        with suppress(Undefined):
            for step in self._plan.steps_from(values):
                step.run(evaluator)
            for condition in self._conditions:
                with suppress(Undefined):
                    unmet -= {condition} if evaluator.truth(condition) else set()
        return unmet


def _with_a_new_diagonal_entry(values: Values, random: Random) -> Values:
    """It becomes 0 or 1, or changes places with that of another variable."""
    first, second = random.choices([*values], k=2)
    one, other = fmpq_mat(values[first]), fmpq_mat(values[second])
    cell = (random.randrange(min(one.nrows(), one.ncols(), other.nrows(), other.ncols())),) * 2
    if random.random() < 0.6 or first == second:
        one[cell] = int(not one[cell])
        return values | {first: one}
    one[cell], other[cell] = other[cell], one[cell]
    return values | {first: one, second: other}


def special_count(values: Values) -> int:
    return sum(map(is_special, values.values()))
