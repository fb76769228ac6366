"""Evaluates the written relations on drawn models, independently of any proof."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from random import Random

import numpy as np

from fisym.errors import InputError
from fisym.instances.models.builder import Builder, Candidate
from fisym.instances.models.data_matrices import with_data_matrices
from fisym.instances.models.plan import Plan, plan_for
from fisym.instances.refuting.counterexamples import find_counterexample
from fisym.instances.samples import Sample, Sampler, is_narrow
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting
from fisym.numeric.evaluator import Evaluator, is_decidable
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.floats import Array, Floats
from fisym.numeric.judge import Counterexample
from fisym.numeric.memory import Memory
from fisym.numeric.meter import Meter

_BATCH = 250
_PRECISE_EXAMPLES = 3
_PRECISE_STEPS = 600_000


@dataclass(frozen=True)
class Opinion:
    models: int
    """On how many examples the hypotheses held and every relation was evaluated.

    Limits and statements about distributions have no value on one example, and are left out.
    """
    counterexample: Counterexample | None = None


class SecondOpinion:
    """Evaluates every example in float64, and a few precisely too, as well as any that seems to fail."""

    def __init__(self, examples: int = 100, seed: int = 0) -> None:
        if examples < 0:
            raise InputError(f"Cannot draw {examples} examples.")
        self._examples = examples
        self._sampler = Sampler(examples, seed)
        self._memory = Memory()
        self._repaired: dict[Hashable, tuple[Sample, Array]] = {}

    def check(self, setting: Setting, relations: Sequence[Relation]) -> Opinion:
        setting = with_data_matrices(setting)
        decidable = [relation for relation in dict.fromkeys(relations) if is_decidable(relation)]
        if not (decidable and _can_be_drawn(plan_for(setting, decidable, coupled=False))):
            return Opinion(0)
        models = 0
        for start in range(0, self._examples, _BATCH):
            with np.errstate(all="ignore"):
                opinion = self._check(setting, decidable, range(self._examples)[start : start + _BATCH])
            models += opinion.models
            if opinion.counterexample:
                return Opinion(models, opinion.counterexample)
        return Opinion(models)

    def _check(self, setting: Setting, relations: list[Relation], numbers: range) -> Opinion:
        plan, sample, valid = self._valid_sample(setting, relations, numbers)
        floats = self._evaluator(plan, sample)
        builder = Builder(plan, Random(0), Meter(_PRECISE_STEPS))

        @cache
        def precise(place: int) -> Candidate | None:
            return sample.candidate(builder, place)

        always_precise = _spread(sample, valid)
        evaluated = valid.copy()
        for relation in relations:
            doubtful = evaluated & ~floats.truth(relation)
            for place in (*always_precise, *np.flatnonzero(doubtful).tolist()):
                candidate = precise(place)
                truth = candidate and _truth(candidate, relation)
                if candidate and truth is False:
                    found = find_counterexample(setting, [relation]) or _confirmed(
                        setting, relation, candidate
                    )
                    if found:
                        return Opinion(int(evaluated.sum()), found)
                evaluated[place] &= bool(truth) or not doubtful[place]
        return Opinion(int(evaluated.sum()))

    def _valid_sample(
        self, setting: Setting, relations: list[Relation], numbers: range
    ) -> tuple[Plan, Sample, Array]:
        """A plan, its examples, and which of them meet the hypotheses and the side conditions."""
        options = []
        for plan in dict.fromkeys(plan_for(setting, relations, coupled) for coupled in (True, False)):
            sample = self._sampler.sample(plan, numbers)
            floats = self._evaluator(plan, sample)
            valid, unmet = np.ones(len(numbers), dtype=bool), []
            for condition in plan.conditions:
                truth = floats.truth(condition) if is_decidable(condition) else floats.algebra.undecided
                if not truth.all():
                    valid &= truth
                    unmet.append(condition)
            options.append((plan, sample, valid, unmet))
            if valid.any():
                break
        plan, sample, valid, unmet = options[-1] if valid.any() else options[0]
        if not unmet:
            return plan, sample, valid
        key = setting, tuple(plan.traits), plan.sizes.names, sample.groups, tuple(unmet)
        if key not in self._repaired:
            self._repaired[key] = self._sampler.repaired(plan, sample, valid)
        return plan, *self._repaired[key]

    def _evaluator(self, plan: Plan, sample: Sample) -> Evaluator:
        floats = Floats([(len(group.numbers), plan.dimensions(group.sizes)) for group in sample.groups])
        values = {variable: column.floats for variable, column in sample.columns.items()}
        evaluator = Evaluator(self._memory.around(floats), dict(values.items()))
        for step in plan.steps.values():
            step.run(evaluator)
        return evaluator


def _can_be_drawn(plan: Plan) -> bool:
    """Whether some sizes are allowed, and keep a batch of matrices within memory."""
    return any(is_narrow(plan, sizes) for sizes in plan.sizes.smallest)


def _truth(candidate: Candidate, relation: Relation) -> bool | None:
    with suppress(Undefined, Undecided):
        drawn = candidate.evaluator  # It takes gradients as the kernel does.
        return Evaluator(drawn.algebra, drawn.known, drawn.gram).truth(relation)  # type: ignore[no-any-return]
    return None


def _confirmed(setting: Setting, relation: Relation, candidate: Candidate) -> Counterexample | None:
    with candidate.judged(Meter()) as judge:
        return judge.counterexample(setting.hypotheses, relation) if judge else None


def _spread(sample: Sample, valid: Array) -> list[int]:
    """A few small valid examples, whose least dimension grows, as matrices of order 1 commute."""
    chosen: dict[int, int] = {}
    for place in sorted(np.flatnonzero(valid).tolist(), key=lambda place: sum(sample.sizes[place])):
        chosen.setdefault(min(sample.sizes[place], default=place), place)
    return list(chosen.values())[:_PRECISE_EXAMPLES]
