"""Gives each claim its verdict, and remembers the theorems for the claims that cite them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from time import perf_counter
from typing import TYPE_CHECKING

from fisym.checks import CheckFailed
from fisym.errors import InputError
from fisym.instances.refuting.counterexamples import find_counterexample
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.language.claims import Statement
from fisym.logic.terms.relations import Relation, Tends
from fisym.logic.terms.setting import Setting, given
from fisym.numeric.evaluator import is_decidable
from fisym.numeric.judge import Model
from fisym.prover.derivations import Derivation
from fisym.suite.checker import Checker, LemmaFailed, StepFailed, Theorems
from fisym.suite.claims import Claim
from fisym.suite.decide import decide
from fisym.suite.grounds import Proof, as_fault, as_proved, as_refuted
from fisym.suite.limits.growth import ProvedLimit, with_growth
from fisym.suite.limits.refutation import judge_families
from fisym.suite.readings import Observation, Witness, judge_reading
from fisym.suite.records.families import Family
from fisym.suite.results import Result
from fisym.suite.vacuity import InDoubt, has_model_at, require_model

if TYPE_CHECKING:
    from fisym.suite.second_opinion import SecondOpinion


@dataclass(frozen=True)
class Outcome:
    result: Result
    theorems: Theorems = field(default_factory=list)
    relations: dict[Setting, list[Relation]] = field(default_factory=dict)
    """Every step and statement, under the hypotheses with which it was proved."""
    limits: list[ProvedLimit] = field(default_factory=list)


class Runner:
    def __init__(self, examples: int, seed: int, derivations: bool = True, effort: int = 1) -> None:
        """With no examples, only the kernel and exact counterexamples decide."""
        self._examples, self._seed, self._derivations = examples, seed, derivations
        self._effort = effort
        self.outcomes: dict[Claim, Outcome] = {}
        self._lemmas: dict[Claim, list[Claim]] = {}
        self._under_way: set[Claim] = set()
        self._models: dict[Setting, Model] = {}

    def run(self, claim: Claim) -> Result:
        start = perf_counter()
        outcome = self.outcome(claim)
        result = outcome.result
        if result.verdict in ("proved", "checked") and self._examples:
            result = self._with_second_opinion(claim, outcome)
        elif result.verdict == "checked":
            result = replace(
                result, verdict="open", expected="open", message="Only numbers can check this claim."
            )
        return replace(result, seconds=perf_counter() - start)

    def outcome(self, claim: Claim) -> Outcome:
        if claim not in self.outcomes:
            if claim in self._under_way:
                raise InputError(f"{claim.id} rests on itself.")
            self._under_way.add(claim)
            try:
                outcome = self._judge(claim)
            except InputError as error:
                outcome = Outcome(claim.result("error", message=str(error)))
            except Rejected as error:
                outcome = Outcome(as_fault(claim.result("open"), error))
            if not self._derivations:
                # `derive` holds on to every certificate, which a theorem does not need.
                outcome = replace(outcome, result=replace(outcome.result, derive=tuple))
            self.outcomes[claim] = outcome
            used = [c for c in claim.using if isinstance(c, Claim) and c.id in outcome.result.uses]
            self._lemmas.setdefault(claim, []).extend(used)
        return self.outcomes[claim]

    def with_lemmas(self, targets: Sequence[Claim]) -> list[Claim]:
        """The targets, each after the claims that it rests on. One that a search did not use is left out."""
        for claim in targets:
            self.outcome(claim)
        wanted = set(targets)
        for claim in reversed(self.outcomes):
            if claim in wanted:
                wanted.update(self._lemmas.get(claim, ()))
        return [claim for claim in self.outcomes if claim in wanted]

    def _judge(self, claim: Claim) -> Outcome:
        content = claim.content
        if not content and claim.checks:
            return Outcome(claim.result("checked"))
        if any(isinstance(item, Family) for item in content):
            return Outcome(judge_families(claim))
        if any(isinstance(item, Witness | Observation) for item in content):
            return Outcome(judge_reading(claim))
        if content and all(isinstance(item, Derivation) for item in content):
            outcome = self._check(claim)
            assuming = tuple(part.assumptions.hypotheses for part in dict.fromkeys(content))
            return replace(outcome, result=replace(outcome.result, assuming=assuming))
        if content and all(isinstance(item, Relation) for item in content):
            return self._decide(claim, claim.setting, content)
        if len(content) == 1 and isinstance(content[0], Statement):
            return self._decide_in_its_file(claim, content[0])
        raise InputError("A claim must return derivations or relations. For an equation write equal(a, b).")

    def _decide_in_its_file(self, claim: Claim, statement: Statement) -> Outcome:
        """A counterexample must have sizes that the file's hypotheses on other matrices allow."""
        outcome = self._decide(claim, statement.setting, statement.links)
        if outcome.result.verdict != "refuted":
            return outcome
        others = [h for h in statement.widened() if h not in statement.setting.hypotheses]
        found = outcome.result.counterexample
        if not others or (found and has_model_at(others, found.instance.dimensions)):
            return outcome
        return self._decide(claim, given(statement.setting, *others), statement.links)

    def _decide(self, claim: Claim, setting: Setting, links: Sequence[Relation]) -> Outcome:
        # A lemma that is not proved has no theorems, and so is left out.
        sources = [cited if isinstance(cited, Claim) else cited.source for cited in claim.using]
        lemmas = [source for source in sources if isinstance(source, Claim)]
        using = {theorem: lemma.id for lemma in lemmas for _, theorem in self.outcome(lemma).theorems}
        if len(links) == 1 and isinstance(links[0], Tends):
            from fisym.suite.limits.search import decide_limit

            result, theorems, limits = decide_limit(claim, setting, links[0], self._effort, using)
            return Outcome(result, [(-1, theorem) for theorem in theorems], limits=limits)
        result, theorems = decide(claim, setting, links, self._effort, using)
        return Outcome(result, [(-1, theorem) for theorem in theorems], {setting: list(links)})

    def _check(self, claim: Claim) -> Outcome:
        statement = tuple(derivation.statement for derivation in dict.fromkeys(claim.content))
        checker = Checker(claim, partial(self._theorems_of, claim))
        try:
            theorems = checker.check()
        except StepFailed as failure:
            return Outcome(_failed(claim, failure, self._effort))
        except LemmaFailed as failure:
            return Outcome(claim.result("open", statement=statement, message=str(failure)))
        relations: dict[Setting, list[Relation]] = {}
        for derivation in checker.derivations:
            setting = given(claim.setting, derivation.assumptions)
            relations.setdefault(setting, []).extend(
                [*(s.relation for s in derivation.steps), derivation.statement]
            )
        try:
            models = self._models_of(list(relations))
        except InDoubt as doubt:
            return Outcome(claim.result("open", statement=statement, message=str(doubt)))
        proofs = [
            Proof(theorem, models[given(claim.setting, part.assumptions)], part.assumptions.hypotheses)
            for part, (_, theorem) in zip(dict.fromkeys(claim.content), theorems, strict=True)
        ]
        result = claim.result("open", statement=statement, uses=checker.uses(), derive=checker.parts)
        limits = with_growth(claim.setting, checker.limits, self._effort)
        return Outcome(as_proved(result, proofs), theorems, relations, limits)

    def _models_of(self, settings: Sequence[Setting]) -> dict[Setting, Model]:
        """A model of one part's hypotheses serves the parts that assume less."""
        found: dict[Setting, Model] = {}
        for setting in sorted(settings, key=lambda setting: -len(setting.hypotheses)):
            fitting = [model for model in found.values() if model.hypotheses.issuperset(setting.hypotheses)]
            if not fitting and setting not in self._models:
                self._models[setting] = require_model(setting, (), self._effort)
            found[setting] = fitting[0] if fitting else self._models[setting]
        return found

    def _theorems_of(self, claim: Claim, lemma: Claim) -> Theorems:
        self._lemmas.setdefault(claim, []).append(lemma)
        outcome = self.outcome(lemma)
        if outcome.result.verdict != "proved":
            raise LemmaFailed(f"It cites {lemma.id}, which is {outcome.result.verdict}, not proved.")
        return outcome.theorems

    @cached_property
    def _second_opinion(self) -> "SecondOpinion":
        from fisym.suite.second_opinion import SecondOpinion

        return SecondOpinion(self._examples, self._seed)

    def _with_second_opinion(self, claim: Claim, outcome: Outcome) -> Result:
        result, counts = outcome.result, []
        for setting, relations in outcome.relations.items():
            opinion = self._second_opinion.check(setting, relations)
            if opinion.counterexample:
                message = "The kernel's proof and the numbers disagree. This is a fault in fisym."
                return replace(
                    result, verdict="error", counterexample=opinion.counterexample, message=message
                )
            if any(map(is_decidable, relations)):
                counts.append(opinion.models)
        try:
            cases = [check(self._examples, self._seed) for check in claim.checks]
            cases += [limit.check(self._examples, self._seed) for limit in outcome.limits]
        except CheckFailed as failure:
            return replace(result, verdict="error", message=f"A numerical check failed: {failure}")
        return replace(result, models=min(counts, default=sum(cases)))


def _failed(claim: Claim, failure: StepFailed, effort: int) -> Result:
    """A failed step refutes the claim only if the statement itself has a counterexample."""
    parts = dict.fromkeys(claim.content)
    statement = tuple(part.statement for part in parts)
    result = claim.result("open", statement=statement, message=str(failure))
    settings = [given(claim.setting, part.assumptions) for part in parts]
    for setting, stated in zip(settings, statement, strict=True):
        if found := find_counterexample(setting, [stated], "quick"):
            return as_refuted(result, found, setting.hypotheses)
    if failure.relation is None or failure.setting is None:
        return result
    if not (found := find_counterexample(failure.setting, [failure.relation], "thorough", effort)):
        return result
    if (failure.setting, failure.relation) in zip(settings, statement, strict=True):
        return as_refuted(result, found, failure.setting.hypotheses)
    return replace(result, counterexample=found, message=f"{failure} The step is false.")
