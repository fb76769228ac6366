"""Asks for a model of a claim's hypotheses, and says why there is none. Contradictions prove anything."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fisym.errors import InputError
from fisym.instances.models import finding
from fisym.instances.models.finding import ModelSearch, find_model
from fisym.logic.terms.dimensions import Dim
from fisym.logic.terms.relations import Relation, equal
from fisym.logic.terms.setting import Setting, given
from fisym.logic.terms.vocabulary import size
from fisym.numeric.gaussians import can_be_judged
from fisym.numeric.judge import Model, side_conditions

_STEPS_FOR_A_CAUSE = 40_000
_MOST_CAUSES = 6


class InDoubt(Exception):
    """The hypotheses may well have a model, but the judge cannot be certain of one."""

    def __init__(self, hypothesis: Relation) -> None:
        super().__init__(
            f"Found no values that certainly meet the hypotheses: fisym cannot decide whether {hypothesis}."
        )


def require_model(setting: Setting, relations: Sequence[Relation] = (), effort: int = 1) -> Model:
    """A model on which the relations are defined. Raises `InDoubt`, or `InputError` if nothing came close."""
    if beyond := [h for h in (*setting.hypotheses, *side_conditions(relations)) if not can_be_judged(h)]:
        require_model(replace(setting, hypotheses=tuple(filter(can_be_judged, setting.hypotheses))))
        raise InDoubt(beyond[0])
    search = ModelSearch(setting, relations)
    if model := search.find(effort * finding.MODEL_STEPS):
        return model
    if search.in_doubt is not None:
        raise InDoubt(search.in_doubt)
    raise InputError(_cause(setting, side_conditions([*setting.hypotheses, *relations])))


def has_model_at(hypotheses: Sequence[Relation], sizes: Mapping[Dim, int]) -> bool:
    pinned = [equal(size(name), value) for name, value in sizes.items()]
    return find_model(given(*hypotheses, *pinned), steps=_STEPS_FOR_A_CAUSE) is not None


def _cause(setting: Setting, conditions: Sequence[Relation]) -> str:
    plain = replace(setting, hypotheses=tuple(h for h in setting.hypotheses if not h.side_conditions))
    if not conditions or not find_model(plain, steps=_STEPS_FOR_A_CAUSE * _MOST_CAUSES):
        return "Found no values that meet the hypotheses. They may contradict each other."
    for condition in conditions[:_MOST_CAUSES]:
        is_the_only_cause = len(conditions) == 1 and plain == setting
        if is_the_only_cause or not find_model(given(plain, condition), steps=_STEPS_FOR_A_CAUSE):
            return f"An inverse, root or logarithm does not exist: found no values for which {condition}."
    return (
        "Found no values that meet the hypotheses and their side conditions. They may contradict each other."
    )
