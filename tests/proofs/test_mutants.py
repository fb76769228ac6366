"""Every proof in the catalogue can fail: its false mutants are not proved, and the numbers catch them too."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice
from random import Random

import pytest

import fisym
from fisym.instances.refuting.counterexamples import find_counterexample
from fisym.instances.refuting.mutations import mutations
from fisym.logic.kernel.limits import bounds_needed
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, m, p
from fisym.logic.terms.motion import Motion
from fisym.logic.terms.nodes import Matrix
from fisym.logic.terms.relations import Relation, Tends, oo, symmetric, tends
from fisym.logic.terms.setting import Setting, given
from fisym.logic.terms.vocabulary import size
from fisym.numeric.evaluator import is_decidable
from fisym.prover.algebra import below
from fisym.prover.derivations import Derivation, Step
from fisym.suite.checker import Checker, StepFailed
from fisym.suite.runner import Runner
from fisym.suite.second_opinion import SecondOpinion

PROVED = {claim.id: claim for claim in fisym.catalogue() if claim.expect == "proved"}
each_claim = pytest.mark.parametrize("claim", PROVED.values(), ids=PROVED)
RUNNER = Runner(examples=0, seed=0)
NUMBERS = SecondOpinion()
KINDS = ("sign", "transpose", "swap")
LINES, OF_EACH_KIND = 12, 2
BUDGETS = (3000, 10_000, 30_000, 100_000, 300_000, 2_500_000)


@cache
def lemmas():
    """Each is proved with the whole budget, whatever a mutant gets."""
    return {claim: RUNNER.outcome(claim).theorems for claim in PROVED.values()}


def is_proved(claim, steps):
    """Asks the checker alone. The runner would go on to look for a counterexample."""
    theorems = lemmas()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("fisym.suite.checker.STEPS", steps)
        try:
            return bool(Checker(claim, theorems.__getitem__).check())
        except StepFailed:
            return False


@cache
def budget(claim):
    """Enough for the true claim, so that a mutant does not fail merely for want of steps."""
    return next(steps for steps in BUDGETS if is_proved(claim, steps))


def with_parts(claim, parts, **changes):
    return replace(claim, write=lambda: parts, **changes)


def derivations(parts):
    """The parts and those that they cite, each after its own grounds."""
    cited = [g for part in parts for step in part.steps for g in step.by if isinstance(g, Derivation)]
    return list(dict.fromkeys([*(derivations(cited) if cited else ()), *parts]))


def edited(claim, edit):
    """The claim's parts, with `edit` giving each step its grounds and each derivation its assumptions."""
    new = {}
    for old in derivations(claim.content):
        steps = [replace(s, by=tuple(new.get(g, g) for g in edit(s, s.by))) for s in old.steps]
        new[old] = replace(old, steps=tuple(steps), assumptions=given(*edit(None, [old.assumptions])))
    return [new[part] for part in claim.content]


def sample(items, count, seed):
    items = list(items)
    return Random(seed).sample(items, min(count, len(items)))


@cache
def false_mutants(claim):
    """Lines and statements with each kind of slip, which a counterexample shows to be false."""
    lines = [(part, step) for part in derivations(claim.content) for step in part.steps]
    # A mutated statement may cite everything, even the true statement.
    for part in claim.content:
        grounds = (part, *(ground for step in part.steps for ground in step.by))
        lines.append((part, Step(part.statement, grounds, "")))
    mutants = [
        (mutation.kind, part, replace(step, relation=mutation.relation))
        for part, step in sample(lines, LINES, claim.id)
        if is_decidable(step.relation)
        for mutation in mutations(step.relation)
    ]
    found = []
    for kind in KINDS:
        of_kind = sample([mutant for mutant in mutants if mutant[0] == kind], 10 * OF_EACH_KIND, claim.id)
        found += islice((mutant for mutant in of_kind if is_false(claim, *mutant[1:], "quick")), OF_EACH_KIND)
    # Where models are hard to come by, the quick search finds none.
    signs = (mutant for mutant in mutants if mutant[0] == "sign")
    return found or list(islice((mutant for mutant in signs if is_false(claim, *mutant[1:], "thorough")), 2))


def is_false(claim, part, step, effort):
    # The second opinion draws factor models, even for a claim that holds for any matrices.
    drawn = [symmetric(matrix) for matrix in (Phi, Psi) if matrix in step.relation.variables]
    drawn += [size(m) < size(p)] if Lambda in step.relation.variables else []
    return find_counterexample(given(claim.setting, part.assumptions, *drawn), [step.relation], effort)


@pytest.mark.long
@each_claim
def test_no_false_mutant_is_proved(claim):
    for _, part, step in false_mutants(claim):
        mutant = Derivation(None, (step,), part.assumptions)
        assert not is_proved(with_parts(claim, [*claim.content, mutant]), budget(claim)), step.relation


@pytest.mark.long
@each_claim
def test_the_numbers_catch_each_false_mutant_on_their_own(claim):
    for _, part, step in false_mutants(claim):
        opinion = NUMBERS.check(given(claim.setting, part.assumptions), [step.relation])
        assert opinion.counterexample, step.relation


def test_the_numbers_see_a_wrong_sign_beside_a_term_that_can_be_large():
    claim = PROVED["best-linear-predictor"]
    bound = claim.content[-1].steps[-1].relation
    (slip,) = (m.relation for m in mutations(bound) if str(m.relation) == "−V + (B − W)Σ(B − W)' ≥ V")
    assert NUMBERS.check(claim.setting, [slip]).counterexample


@pytest.mark.long
def test_each_kind_of_slip_is_tried():
    assert [name for name, claim in PROVED.items() if not false_mutants(claim)] == []
    kinds = Counter(kind for claim in PROVED.values() for kind, _, _ in false_mutants(claim))
    assert min(kinds[kind] for kind in KINDS) >= 20, kinds


LIMITS = [
    pytest.param(claim, part, id=f"{claim.id}-{place}")
    for claim in PROVED.values()
    for place, part in enumerate(claim.content)
    if isinstance(part.statement, Tends) and not part.statement.motion.is_rational(part.statement.function)
]


def false_limits(limit):
    """Another value, the other end of the driver's range, and one fixed name fewer."""
    function, driver, fixed, at_zero = limit.function, limit.driver, limit.fixed, limit.at_zero
    value = limit.direction * oo if limit.direction else limit.value
    yield tends(function, driver, 0 if limit.direction else value + 1, fixed=fixed, at_zero=at_zero)
    yield tends(function, driver, value, fixed=fixed, at_zero=not at_zero)
    for name in fixed:
        others = [other for other in fixed if other != name]
        # A fixed matrix keeps its dimensions fixed too.
        if type(name) is not Matrix and not Motion(driver, others).is_fixed(name):
            yield tends(function, driver, value, fixed=others, at_zero=at_zero)


@pytest.mark.long
@pytest.mark.parametrize(("claim", "part"), LIMITS)
def test_no_mutant_of_a_limit_is_proved(claim, part):
    (step,) = part.steps
    assert is_proved(with_parts(claim, [part]), 30_000)
    for limit in false_limits(part.statement):
        mutant = Derivation(None, (Step(limit, (part, *step.by), ""),), part.assumptions)
        assert not is_proved(with_parts(claim, [mutant]), 30_000), limit


def used_hypotheses(claim):
    return {h for _, theorem in RUNNER.outcome(claim).theorems for h in theorem.hypotheses}


def hypotheses(claim):
    return given(claim.setting, *(part.assumptions for part in claim.content)).hypotheses


@each_claim
def test_each_hypothesis_is_used(claim):
    assert set(hypotheses(claim)) <= used_hypotheses(claim)


def without(claim, hypothesis):
    def dropped(step, grounds):
        kept = [ground for ground in grounds if not (isinstance(ground, Relation) and ground == hypothesis)]
        return [
            replace(g, hypotheses=tuple(h for h in g.hypotheses if h != hypothesis))
            if type(g) is Setting
            else g
            for g in kept
        ]

    return with_parts(claim, edited(claim, dropped), setting=dropped(None, [claim.setting])[0])


@pytest.mark.long
def test_no_claim_is_proved_without_a_hypothesis_that_it_needs():
    failed = 0
    for claim in PROVED.values():
        for hypothesis in sample([h for h in hypotheses(claim) if h in used_hypotheses(claim)], 2, claim.id):
            mutant = without(claim, hypothesis)
            if not is_proved(mutant, budget(claim)):
                failed += 1
                continue
            # The search found another way. Then the claim must be true without the hypothesis.
            for part in mutant.content:
                setting = Setting(given(mutant.setting, part.assumptions).hypotheses)
                assert not find_counterexample(setting, [part.statement], "thorough"), (claim.id, hypothesis)
    assert failed > len(PROVED)


@pytest.mark.long
@each_claim
def test_a_step_fails_without_the_citations_that_it_needs(claim):
    """A step that the numbers refute, given only that its terms exist, cannot stand on no reasons."""
    cited = [step for part in derivations(claim.content) for step in part.steps if step.by]
    for step in sample(cited, 3, claim.id):
        bare = with_parts(claim, edited(claim, lambda s, grounds, step=step: () if s is step else grounds))
        if is_proved(bare, budget(claim)):
            written = [s.relation for part in derivations(claim.content) for s in part.steps]
            granted = [*Workspace(claim.setting.hypotheses).symmetries]
            granted += [
                condition
                for relation in (*hypotheses(claim), *written)
                for condition in relation.side_conditions
            ]
            assert not find_counterexample(given(*granted), [step.relation], "quick"), step.relation


def replayed(space, fact, new):
    """The fact made again by its rule, from `new` in place of some facts below it."""
    if fact not in new:
        premises = [replayed(space, premise, new) for premise in fact.premises]
        if premises == list(fact.premises):
            new[fact] = fact
        elif fact.rule == "combine":
            multiples = [multiple._replace(equation=new[multiple.equation]) for multiple in fact.detail]
            new[fact] = space.combine(multiples, fact.poly.shape)
        elif fact.rule == "rewrite":
            changed = [a != b for a, b in zip(fact.arguments, fact.premises[0].arguments, strict=True)]
            new[fact] = space.rewrite(*premises, changed.index(max(changed)))
        elif fact.rule == "instantiate":
            new[fact] = space.instantiate(*fact.detail, premises)
        elif fact.rule == "congruent":
            values = [type(fact.poly)({monomial: 1}, fact.poly.shape) for monomial in fact.poly.terms]
            new[fact] = space.congruent(*values, premises)
        elif fact.rule == "assume":
            new[fact] = space.assume(fact.detail, premises)
        else:
            count = len(bounds_needed(space.plain, fact.predicate, fact.detail))
            new[fact] = space.squeeze(fact.predicate, fact.detail, premises[:count], premises[count:])
    return new[fact]


def sums_used_once(proof):
    """One that is used twice may be added and taken away again, so that its value does not matter."""
    uses = Counter(premise for fact in below([proof]) for premise in fact.premises)
    shared = set(below([fact for fact, count in uses.items() if count > 1]))
    return [fact for fact in below([proof]) if fact.rule == "combine" and fact not in shared]


@pytest.mark.long
def test_an_altered_coefficient_is_rejected(monkeypatch):
    conclude, concluded, altered = Workspace.conclude, [], set()
    monkeypatch.setattr(Workspace, "conclude", lambda *call: concluded.append(call) or conclude(*call))
    for claim in PROVED.values():
        RUNNER.outcome(claim)
        concluded.clear()
        assert is_proved(claim, BUDGETS[-1])
        sums = [(call, fact) for call in concluded for fact in sums_used_once(call[2])]
        choices = [(*pair, part) for pair in sums for part in pair[1].detail if part.equation.poly.terms]
        for (space, statement, proof, existence), fact, multiple in sample(choices, 10, claim.id):
            again = space.combine(fact.detail, fact.poly.shape)
            conclude(space, statement, replayed(space, proof, {fact: again}), existence)
            wrong = space.combine([*fact.detail, multiple], fact.poly.shape)  # Doubles one coefficient.
            with pytest.raises(Rejected):
                conclude(space, statement, replayed(space, proof, {fact: wrong}), existence)
            altered.add(claim.id)
    assert len(altered) > 0.9 * len(PROVED)
