"""Looks for exact values that meet a claim's hypotheses and break its statement."""

from collections.abc import Iterator, Sequence
from itertools import count, cycle, islice
from random import Random
from typing import NamedTuple

from fisym.instances.models.builder import ALL_STYLES, Builder, Candidate
from fisym.instances.models.contents import is_equation
from fisym.instances.models.plan import plan_for
from fisym.instances.models.sizes import SizeChoices, Sizes
from fisym.instances.refuting.descent import descended, is_inequality, violation
from fisym.instances.refuting.shrinking import Shrinker
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting, given
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.gaussians import can_be_judged
from fisym.numeric.instance import Instance
from fisym.numeric.judge import Counterexample, Judge, Model, side_conditions
from fisym.numeric.meter import Meter


class _Budget(NamedTuple):
    steps: int
    instances: int
    shrinking_steps: int
    attempts_at_a_size: int


_BUDGETS = {
    "glance": _Budget(200, 5, 4000, 8),
    "quick": _Budget(1000, 5, 4000, 8),
    "brief": _Budget(25_000, 200, 20_000, 20),
    "thorough": _Budget(320_000, 6000, 60_000, 60),
}
SEARCH_STEPS = 800_000
"""For all the ways of a thorough search together."""
# A chain's failure is put at its first false link, so the links before a false one get a closer look.
_EARLIER_LINK_STEPS, _EARLIER_LINK_INSTANCES = 25_000, 200
_NEAR_MISS_STEPS = 5000
_DESCENT_STEPS = 180_000
_SOLVED_INSTANCES = 300
_SHIFT_STEPS = 100_000
_MOST_CLOSE_CALLS = 12
_TOPS = (2, 2, 5)
"""The largest sizes of the dearer searches in turn. A bound may fail only with enough items."""
_SHIFT_ORDERS = range(3, 13)
_SHIFTS_AT_AN_ORDER = 36
"""Six for each kind of shift, as they are drawn by chance."""
_MOST_LIKELY_MODELS = 2
_OVERRUN = 20_000
"""The steps by which the last attempt may pass the budget."""


def find_counterexample(
    setting: Setting, relations: Sequence[Relation], depth: str = "quick", effort: int = 1
) -> Counterexample | None:
    """A small counterexample to the first of the relations that is found to fail.

    The side conditions of all the relations hold on it. None means only that none was found.
    """
    return Search(setting, relations, with_recipes_dropped=depth == "thorough").find(depth, effort)


def refutes(setting: Setting, relation: Relation, instance: Instance) -> Counterexample | None:
    """The counterexample, if the hypotheses hold there and the relation is defined and false."""
    return Judge(instance).counterexample(setting.hypotheses, relation)


def survives(setting: Setting, relation: Relation, meter: Meter, instances: int) -> bool:
    """Whether a short search finds instances, and the relation fails on none. `meter` gets the bill."""
    search = Search(setting, [relation])
    failure = search.run(_NEAR_MISS_STEPS, instances, links=1)
    meter.spend(search.meter.spent)
    return failure is None and search.instances > 0


class _Failure(NamedTuple):
    place: int
    candidate: Candidate
    builder: Builder


class Search:
    """One schedule of instances. A search with more effort goes on where the last one stopped."""

    def __init__(
        self, setting: Setting, relations: Sequence[Relation], with_recipes_dropped: bool = False
    ) -> None:
        self._setting = setting
        self._relations = relations
        self._inequalities = {place: link for place, link in enumerate(relations) if is_inequality(link)}
        self.meter = Meter()
        self.instances = self._close_calls = 0
        self._effort = self._earlier_effort = 0.0
        self.unshrunk: list[Instance] = []
        """Where the last failure was first seen. Such values have fewer coincidences than plain ones."""
        self._likely_models: list[Candidate] = []
        self._hypotheses = [*setting.hypotheses, *side_conditions([*setting.hypotheses, *relations])]
        self._random = random = Random(0)
        plans = [plan_for(setting, relations, coupled=True)]
        if plans[0].sources.noises:
            plans.append(plan_for(setting, relations, coupled=False))
        if with_recipes_dropped and setting.recipes:  # Recipes may reach only some of the models.
            plans.append(plan_for(Setting(setting.hypotheses), relations, coupled=True))
        builders = [Builder(plan, random, self.meter) for plan in dict.fromkeys(plans) if plan.sizes.smallest]
        if not all(map(can_be_judged, self._hypotheses)):
            builders = []
        self._builders = builders
        self._turns = cycle([(builder, _schedule(builder.plan.sizes, random)) for builder in builders])

    def model(self, hypotheses: Sequence[Relation]) -> Model | None:
        """One of the instances seen so far. The hypotheses must be among those that they were to meet."""
        for candidate in self._likely_models:
            with candidate.judged(self.meter) as judge:
                if judge and (model := judge.model(hypotheses)):
                    return model
        return None

    def find(self, depth: str, effort: float = 1) -> Counterexample | None:
        """As `find_counterexample`. What earlier calls have spent counts against the budget."""
        budget = _BUDGETS[depth]
        if depth == "thorough":
            self._earlier_effort, self._effort = self._effort, effort
            found = self._draw_on() or self._descend() or self._try_shifts() or self._make_up_for_solving()
        else:
            steps, instances = budget.steps - self.meter.spent, budget.instances - self.instances
            found = self.run(steps, instances, len(self._relations))
        if not found:
            return None
        while found.place and (
            earlier := self.run(_EARLIER_LINK_STEPS, _EARLIER_LINK_INSTANCES, found.place)
        ):
            found = earlier
        relation = self._relations[found.place]
        shrinker = Shrinker(found.builder, self.meter, found.candidate, lambda c: self._fails(c, relation))
        # What the first draws have missed fails only at special values.
        is_identity = depth == "glance" and self.instances == 1 and self._is_identity(relation)
        plain = shrinker.shrunk(budget.shrinking_steps, budget.attempts_at_a_size, is_identity)
        self.unshrunk = [found.candidate.instance()]
        return self._confirm(plain, relation) or self._confirm(found.candidate, relation)

    def _is_identity(self, relation: Relation) -> bool:
        return is_equation(relation) and not any(map(is_equation, self._hypotheses))

    def run(self, steps: int, instances: int, links: int) -> _Failure | None:
        """Goes on with the schedule until one of the first `links` relations fails."""
        last_step, last_instance = self.meter.spent + steps, self.instances + instances
        self.meter.allow(steps + _OVERRUN + steps // 8)
        while (
            self.meter.spent < last_step
            and self.instances < last_instance
            and (turn := next(self._turns, None))
        ):
            builder, schedule = turn
            candidate = builder.attempt(*next(schedule))
            if candidate and (failure := self._first_failure(candidate, builder, links)):
                return failure
        return None

    def _first_failure(self, candidate: Candidate, builder: Builder, links: int) -> _Failure | None:
        self.instances += 1
        if len(self._likely_models) < _MOST_LIKELY_MODELS and candidate.is_exact:
            self._likely_models.append(candidate)
        for place, relation in enumerate(self._relations[:links]):
            if self._breaks(candidate, relation):
                return _Failure(place, candidate, builder)
        return None

    def _draw_on(self) -> _Failure | None:
        budget = _BUDGETS["thorough"]
        return self.run(self._share(budget.steps), self._share(budget.instances), len(self._relations))

    def _make_up_for_solving(self) -> _Failure | None:
        """An instance that must be solved for costs as much as dozens of drawn ones, so few were seen."""
        if not any(builder.has_solved_jointly for builder in self._builders):
            return None
        if found := self._solve_for_a_failure():
            return found
        instances = int(self._effort * _SOLVED_INSTANCES) - self.instances
        return self.run(self._steps_left, instances, len(self._relations))

    @property
    def _steps_left(self) -> int:
        return int(self._effort * SEARCH_STEPS) - self.meter.spent

    def _share(self, steps: int) -> int:
        """What the present call adds to the earlier ones."""
        return int((self._effort - self._earlier_effort) * steps)

    def _allow(self, steps: int) -> None:
        self.meter.allow(min(self._share(steps), self._steps_left))

    def _solve_for_a_failure(self) -> _Failure | None:
        """The solver keeps clear of the edges of the hypotheses, where many a false inequality fails."""
        builder, tops = self._builders[0], cycle(_TOPS)
        for place, relation in self._inequalities.items():
            self._allow(_DESCENT_STEPS // len(self._inequalities))
            plan = plan_for(given(self._setting, violation(relation)), self._relations, coupled=True)
            violator = Builder(plan, self._random, self.meter)
            while plan.sizes.smallest and self.meter.left > 0:
                found = violator.attempt(plan.sizes.pick(self._random, 1 + next(tops)), "generic", tries=1)
                candidate = found and builder.attempt(found.sizes, "generic", 0, found.drawn)
                if candidate and self._breaks(candidate, relation):
                    return _Failure(place, candidate, builder)
        return None

    def _try_shifts(self) -> _Failure | None:
        """A claim about high powers may hold for all the orders that the schedule dwells on."""
        self._allow(_SHIFT_STEPS)
        for builder, _ in islice(self._turns, 1):
            large = [
                sizes for order in _SHIFT_ORDERS for sizes in islice(builder.plan.sizes.ascending(order), 1)
            ]
            for sizes in [*dict.fromkeys(large)] * _SHIFTS_AT_AN_ORDER:
                if self.meter.left <= 0:
                    break
                candidate = builder.attempt(sizes, "shift", tries=1)
                if candidate and (failure := self._first_failure(candidate, builder, len(self._relations))):
                    return failure
        return None

    def _descend(self) -> _Failure | None:
        """Follows each inequality's margin down, to failures in regions too narrow to hit by chance."""
        tops = cycle(_TOPS)
        for place, relation in self._inequalities.items() if self.instances else ():
            self._allow(_DESCENT_STEPS // len(self._inequalities))
            for builder, _ in self._turns:
                if self.meter.left <= 0:
                    break
                start = builder.attempt(
                    builder.plan.sizes.pick(self._random, next(tops)),
                    self._random.choice(("generic", "small")),
                )
                low = start and descended(start, relation, builder, self._random)
                if low and self._breaks(low, relation):
                    return _Failure(place, low, builder)
        return None

    def _truth(self, candidate: Candidate, relation: Relation) -> bool | None:
        """Where the relation cannot be evaluated, it is taken to hold."""
        try:
            return candidate.evaluator.truth(relation)  # type: ignore[no-any-return]
        except (Undefined, Undecided):
            return True

    def _fails(self, candidate: Candidate, relation: Relation) -> bool:
        return self._truth(candidate, relation) is False and (
            bool(self._setting.recipes) or candidate.is_exact
        )

    def _breaks(self, candidate: Candidate, relation: Relation) -> bool:
        truth = self._truth(candidate, relation)
        if truth or not (self._setting.recipes or candidate.is_exact):
            return False
        if truth is None:  # A strict relation may fail only on a tie, which balls cannot show.
            self._close_calls += 1
            if self._close_calls > _MOST_CLOSE_CALLS or not can_be_judged(relation):
                return False
        elif candidate.is_exact and not candidate.is_rounded:
            return True
        # What is in doubt goes to the judge at once, as the search must go on if it is turned down.
        return bool(self._confirm(candidate, relation))

    def _confirm(self, candidate: Candidate, relation: Relation) -> Counterexample | None:
        with candidate.judged(self.meter) as judge:
            return judge.counterexample(self._hypotheses, relation) if judge else None


def _schedule(choices: SizeChoices, random: Random) -> Iterator[tuple[Sizes, str, int]]:
    """Sizes, a style and the tries for each variable. Most false claims fail at the first, generic, one."""
    for sizes in islice(choices.ascending(least=2), 1):
        yield sizes, "generic", 2
    yield choices.smallest[0], "small", 2
    yield choices.pick(random, 3), "generic", 2
    for size in (3, 4, 5):
        for sizes in islice(choices.ascending(least=size), 1):
            yield sizes, "generic", 4
        for style in ALL_STYLES:
            yield choices.pick(random, size - 1), style, 4
    for number in count(1):
        for style in (*ALL_STYLES, "mixed", "mixed", "mixed", "mixed"):
            yield choices.pick(random, random.choice((2, 2, 2, 3, 3, 4, 5))), style, 6
        if number % 8 == 0:
            yield choices.pick(random, 12), random.choice(ALL_STYLES), 2
