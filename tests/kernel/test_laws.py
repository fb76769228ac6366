"""The laws and cited facts are taken without proof, so here each meets exact matrices."""

from dataclasses import replace
from random import Random

import pytest
from flint import fmpq_mat
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fisym.instances.models.builder import ALL_STYLES, Builder
from fisym.instances.models.plan import plan_for
from fisym.instances.refuting.counterexamples import find_counterexample
from fisym.logic.kernel.cited import CITED_FACTS
from fisym.logic.kernel.laws import LAWS
from fisym.logic.kernel.polynomials import Rejected, number
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.nodes import Matrix
from fisym.logic.terms.relations import equal, invertible
from fisym.logic.terms.setting import Setting
from fisym.logic.terms.vocabulary import det
from fisym.numeric.evaluator import is_decidable
from fisym.numeric.exact import Meter
from fisym.numeric.instance import holds

EVALUABLE = {
    name: law
    for name, law in (LAWS | CITED_FACTS).items()
    if all(map(is_decidable, (*law.hypotheses, law.conclusion)))
}
# These ask that one dimension exceed another.
NOT_AT_SIZE_ONE = {"det-thin"}


def at_every_index(hypotheses, index, instance):
    length = instance.value(index).nrows()
    columns = [fmpq_mat(length, 1, [int(row == place) for row in range(length)]) for place in range(length)]
    moved = [replace(instance, values={**instance.values, index: column}) for column in columns]
    return all(holds(hypothesis, other) for hypothesis in hypotheses for other in moved)


def trials(hypotheses, conclusion, every=None):
    """The sizes and the conclusion's truth, on drawn cases that meet the hypotheses."""
    # The plan does not see the conclusion's side conditions, so the hypotheses alone must make it defined.
    mentions = [equal(variable, variable) for variable in sorted(conclusion.variables, key=str)]
    mentions += [equal(term, term) for term in conclusion.walk() if not term.operands]
    plan = plan_for(Setting(hypotheses), mentions, coupled=True)
    outcomes = []

    @settings(max_examples=25 if every is None else 150)
    @given(st.tuples(*[st.integers(1, 3)] * 3), st.sampled_from(ALL_STYLES), st.integers(0, 10**6))
    @example((1, 1, 1), "small", 0)
    @example((1, 1, 1), "mixed", 1)
    @example((1, 1, 1), "mixed", 2)
    @example((1, 1, 1), "small", 3)
    @example((2, 2, 2), "diagonal", 0)
    @example((2, 2, 2), "generic", 0)
    @example((1, 2, 1), "generic", 0)
    @example((2, 3, 2), "generic", 0)
    def run(sizes, style, seed):
        sizes = (sizes + sizes[::-1])[: len(plan.sizes.names)]
        builder = Builder(plan, Random(seed), Meter(20_000))
        if plan.sizes.allows(sizes) and (candidate := builder.attempt(sizes, style, tries=12)):
            instance = candidate.instance()
            assert all(holds(hypothesis, instance) for hypothesis in hypotheses)
            if every is None or at_every_index(hypotheses, every, instance):
                outcomes.append((sizes, holds(conclusion, instance), instance))

    run()
    return outcomes


@pytest.mark.parametrize("name", EVALUABLE)
def test_a_law_holds_wherever_its_hypotheses_do(name):
    law = EVALUABLE[name]
    outcomes = trials(law.hypotheses, law.conclusion, law.every)
    assert [instance for _, truth, instance in outcomes if truth is False] == []
    met = [sizes for sizes, truth, _ in outcomes if truth]
    assert len(met) >= 3
    assert name in NOT_AT_SIZE_ONE or any(set(sizes) <= {1} for sizes in met)
    assert any(1 not in sizes for sizes in met)


def test_every_law_of_algebra_can_be_evaluated():
    assert LAWS.keys() <= EVALUABLE.keys()
    assert not LAWS.keys() & CITED_FACTS.keys()


def test_a_false_law_would_be_noticed():
    p, q = sorted(LAWS["sum"].conclusion.variables, key=str)
    for hypotheses, conclusion in [
        ((p >= 0, q >= 0), p @ q >= 0),
        ((p >= 0,), invertible(p)),
        ((), equal(det(-p), det(p))),
        ((p > 0, q > 0), det(p + q) > det(p) + det(q)),  # False only at order 1.
    ]:
        assert any(truth is False for _, truth, _ in trials(hypotheses, conclusion)), conclusion


@pytest.mark.parametrize(
    ("name", "place"),
    [(name, place) for name, law in EVALUABLE.items() for place in range(len(law.hypotheses))],
)
def test_each_hypothesis_is_needed(name, place):
    """Without it the conclusion fails, or one of its inverses or roots does not exist."""
    law = EVALUABLE[name]
    others = Setting(law.hypotheses[:place] + law.hypotheses[place + 1 :])
    at_stake = (*law.conclusion.side_conditions, law.conclusion)
    efforts = ("quick", "thorough")
    assert any(find_counterexample(others, [relation], effort) for effort in efforts for relation in at_stake)


def test_only_cited_facts_cite():
    assert all(not law.cites for law in LAWS.values())
    assert all(fact.cites == {fact.reason} for fact in CITED_FACTS.values())


@pytest.mark.parametrize("wrong", ["matrix", "word"])
def test_the_three_by_three_determinant_takes_only_scalars(wrong):
    """For blocks the formula is false, and a 1 × 1 word does not commute as a scalar does."""
    workspace, law = Workspace(), LAWS["det-three-by-three"]
    size = {"matrix": 2, "word": 1}[wrong]
    workspace.instantiate(law, dict.fromkeys(law.conclusion.variables, number(1)))
    block = workspace.plain.poly(Matrix("M", size, size))
    with pytest.raises(Rejected):
        workspace.instantiate(law, dict.fromkeys(law.conclusion.variables, block))
