"""For a false claim, true ones close to it. Each is proved by the kernel, and has a model."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from fisym.errors import InputError
from fisym.instances.models.finding import find_model
from fisym.instances.refuting.counterexamples import survives
from fisym.instances.refuting.near_misses import slips, special_cases
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.terms.relations import Comparison, Relation
from fisym.logic.terms.setting import Setting, given
from fisym.numeric.instance import Instance
from fisym.numeric.judge import Judge, Model
from fisym.numeric.meter import Meter
from fisym.prover.automatic import find_proof, open_scope
from fisym.suite.grounds import Proof, as_proved, conditions_of
from fisym.suite.results import Result

_STEPS = 150_000
"""For the proofs of all the near misses together."""
_GLANCE_STEPS, _PROOF_STEPS = 1500, 50_000
_MODEL_STEPS = 20_000
_TRIES = 8


def hints(setting: Setting, link: Relation, failing: Sequence[Instance]) -> list[str]:
    """One slip and one special case."""
    if not isinstance(link, Comparison) or link.sign == "!=":  # Nearly any change makes two sides differ.
        return []
    meter, sentences = Meter(), []
    for misses in (slips(setting, link, failing), special_cases(setting, link, failing)):
        for description, narrower, relation in islice(misses, _TRIES):
            if meter.spent >= _STEPS:
                break
            likely_models = failing[:1] if narrower is setting else ()
            if (conditions := _conditions(narrower, relation, likely_models, meter)) is not None:
                new = [str(condition) for condition in conditions if condition not in link.side_conditions]
                proviso = f", provided {' and '.join(new)}" if new and narrower is setting else ""
                sentences.append(f"It is true {description}: {relation}{proviso}.")
                break
    return sentences


def _conditions(
    setting: Setting, relation: Relation, likely_models: Sequence[Instance], meter: Meter
) -> tuple[Relation, ...] | None:
    """Those under which the relation is proved, or None if it is not."""
    with suppress(InputError, Rejected, RecursionError):
        meter.spend(_GLANCE_STEPS)
        scope = open_scope(setting.hypotheses, [relation], effort=0, steps=_PROOF_STEPS // 3)
        fact = find_proof(scope, relation, _GLANCE_STEPS)
        if not fact and survives(setting, relation, meter, instances=30):
            fact = find_proof(scope, relation, _PROOF_STEPS)
        meter.spend(scope.budget.spent)
        if fact:
            theorem = scope.conclude(relation, fact)
            conditions = conditions_of(setting.hypotheses, [relation], [theorem])
            model = _model(given(setting, *conditions), likely_models)
            claim = Result("hint", "open", hypotheses=setting.hypotheses, statement=(relation,))
            return as_proved(claim, [Proof(theorem, model)]).conditions
    return None


def _model(setting: Setting, likely: Sequence[Instance]) -> Model | None:
    for instance in likely:
        if model := Judge(instance).model(setting.hypotheses):
            return model
    return find_model(setting, steps=_MODEL_STEPS)
