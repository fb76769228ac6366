"""Finds values that meet a claim's hypotheses. Contradictory hypotheses would prove anything."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from random import Random

from fisym.instances.models.builder import ALL_STYLES, Builder
from fisym.instances.models.data_matrices import with_data_matrices
from fisym.instances.models.plan import plan_for
from fisym.instances.models.sizes import SizeChoices, Sizes
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting
from fisym.numeric.judge import Model, side_conditions
from fisym.numeric.meter import Meter

MODEL_STEPS = 900_000
_RATIONAL_ATTEMPTS = 20


def find_model(
    setting: Setting, relations: Sequence[Relation] = (), steps: int | None = None
) -> Model | None:
    """A small model of the hypotheses, on which `relations` are defined. None means only that none was found.

    It is rational unless a recipe or the hypotheses call for irrational values.
    """
    return ModelSearch(setting, relations).find(MODEL_STEPS if steps is None else steps)


class ModelSearch:
    def __init__(self, setting: Setting, relations: Sequence[Relation] = ()) -> None:
        settings = dict.fromkeys([setting, with_data_matrices(setting)])
        self._plans = [plan_for(each, relations, coupled=False) for each in settings]
        self._wanted = [*setting.hypotheses, *side_conditions([*setting.hypotheses, *relations])]
        self.meter = Meter()
        self.in_doubt: Relation | None = None
        """A hypothesis that the judge could not decide, on values that met the others."""

    def find(self, steps: int) -> Model | None:
        random, meter = Random(0), self.meter
        meter.allow(steps)
        has_missed = False  # Values that seem to fit and certainly do not are the sign of a contradiction.
        builders = [Builder(plan, random, meter) for plan in self._plans if plan.sizes.smallest]
        for number, (builder, sizes, style) in enumerate(_turns(builders, random)):
            builder.allows_irrationals = number > _RATIONAL_ATTEMPTS and number % 3 == 0
            if candidate := builder.attempt(sizes, style, tries=3 if number < 4 else 8):
                with candidate.judged(meter) as judge:
                    if judge and (model := judge.model(self._wanted)):
                        return model
                    if judge and judge.meets(self._wanted) is False:
                        has_missed, self.in_doubt = True, None
                    elif judge and not has_missed:
                        self.in_doubt = next(h for h in self._wanted if judge.truth(h) is None)
            if meter.left < 0:
                break
        return None


def _turns(builders: Sequence[Builder], random: Random) -> Iterator[tuple[Builder, Sizes, str]]:
    for builder, schedule in cycle(
        [(builder, _schedule(builder.plan.sizes, random)) for builder in builders]
    ):
        yield builder, *next(schedule)


def _schedule(choices: SizeChoices, random: Random) -> Iterator[tuple[Sizes, str]]:
    for sizes in islice(choices.ascending(), 4):
        yield sizes, "small"
    for style in cycle((*ALL_STYLES, "mixed", *["generic"] * 3)):
        yield choices.pick(random, random.choice((2, 2, 3, 4, 6))), style
