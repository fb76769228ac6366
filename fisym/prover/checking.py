"""Checks derivations step by step. A step gets only the facts that it cites."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeGuard

from fisym.errors import InputError
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.translation import ZERO, Translation
from fisym.logic.terms.nodes import Named, as_term
from fisym.logic.terms.relations import Comparison, Relation, Tends
from fisym.logic.terms.setting import Setting, given
from fisym.prover.budget import Budget, Exhausted
from fisym.prover.derivations import AdditionFormulas, Cases, Citation, Derivation, Ground, Source, Step
from fisym.prover.library import Lemma, Library
from fisym.prover.prover import Prover
from fisym.prover.scope import Scope
from fisym.prover.squeezing import prove_limit
from fisym.prover.tactic import Schedule


class StepFailed(Exception):
    def __init__(
        self, message: str, relation: Relation | None = None, setting: Setting | None = None
    ) -> None:
        super().__init__(message)
        self.relation, self.setting = relation, setting


class Checked(NamedTuple):
    derivation: Derivation
    assumptions: Setting
    """Its own, and those of the case in which it stands."""
    scope: Scope
    step_facts: list[Fact]
    fact: Fact
    theorem: Theorem


class Cited(NamedTuple):
    source: Source
    part: int | None
    theorem: Theorem


class Checker:
    def __init__(
        self,
        setting: Setting,
        library: Library,
        schedule: Schedule[Prover],
        steps: int,
        cites_hypotheses: bool = True,
        using: Sequence[Source] = (),
    ) -> None:
        """Each step has so many `steps`. What it is `using` may show that inverses and roots exist."""
        self._setting, self._library, self._schedule, self._steps = setting, library, schedule, steps
        self._cites_hypotheses, self._using = cites_hypotheses, using
        self._budget = Budget(steps)
        self._scopes: dict[tuple[Relation, ...], Scope] = {}
        self._assumed: dict[Scope, set[Relation]] = {}
        self._instances: dict[tuple[object, ...], Fact] = {}
        self._undischarged: list[str] = []
        self.checked: dict[Derivation, Checked] = {}
        self.cited: dict[Fact, Cited] = {}

    def theorems(self, citation: Citation) -> list[Cited]:
        """What the citation stands for."""
        if not isinstance(citation.source, Lemma):
            raise InputError("Only a claim can cite a claim.")
        return [Cited(citation.source, None, citation.source.theorem)]

    def derive(self, derivation: Derivation, case: Setting | None = None) -> Checked:
        """Within a `case`, the derivation and those that it cites have that case's assumptions too."""
        if derivation not in self.checked:
            assumptions = given(case, derivation.assumptions) if case else derivation.assumptions
            for ground in (ground for step in derivation.steps for ground in step.by):
                if isinstance(ground, Derivation):
                    self.derive(ground, case and assumptions)
                elif isinstance(ground, Cases):
                    self.derive(ground.if_true, assumptions)
                    self.derive(ground.if_false, assumptions)
            self._budget.allow(self._steps)
            scope = self._scope(assumptions.hypotheses)
            with self._budget.metering():
                step_facts = [
                    self._step(scope, derivation, assumptions, at) for at in range(len(derivation.steps))
                ]
            fact = self._chain(scope, derivation, step_facts)
            theorem = self._conclude(scope, derivation.statement, fact)
            if fact.arguments:
                # A fact of its own, so that a one-step derivation is not mistaken for what it cites.
                fact = scope.workspace.rewrite(fact, scope.workspace.combine([], fact.poly.shape))
            self.checked[derivation] = Checked(derivation, assumptions, scope, step_facts, fact, theorem)
        return self.checked[derivation]

    def _scope(self, assumptions: tuple[Relation, ...]) -> Scope:
        if assumptions not in self._scopes:
            standing = self._setting.hypotheses
            if assumptions:
                scope = self._scope(()).branch()
            else:
                scope = Scope(standing, self._budget, self._library, self._schedule)
            for hypothesis in assumptions or standing:
                self._establish(scope, hypothesis, [])
                scope.assume(hypothesis)
            self._scopes[assumptions] = scope
            self._assumed[scope] = {*standing, *assumptions}
        return self._scopes[assumptions]

    def _conclude(self, scope: Scope, relation: Relation, fact: Fact) -> Theorem:
        """The kernel's theorem, if it rests only on what the claim and the derivation assume."""
        theorem = scope.conclude(relation, fact)
        allowed = self._assumed[scope]
        for hypothesis in theorem.hypotheses:
            if hypothesis not in allowed and hypothesis not in scope.workspace.symmetries:
                raise StepFailed(f"{relation} rests on {hypothesis}, which it does not assume.")
        return theorem

    def _step(self, scope: Scope, derivation: Derivation, assumptions: Setting, index: int) -> Fact:
        step = derivation.steps[index]
        self._budget.allow(self._steps)
        self._undischarged = []
        scope.structure.study(step.relation)
        try:
            facts = self._grounds(scope, step)
            self._establish(scope, step.relation, facts)
            if self._cites_hypotheses:
                prover = Prover(scope, facts)
            else:
                prover = Prover(scope, [*facts, *scope.assumed.values()], unfolding=True)
            prover.library = prover.library.extended(
                [by.triggered for by in step.by if isinstance(by, Lemma)]
            )
            if any(isinstance(ground, AdditionFormulas) for ground in step.by):
                _expand_angles(prover, step.relation)
            if fact := self._prove(prover, step, facts):
                # Each printed line must hold, even one that the statement turns out not to need.
                self._conclude(scope, step.relation, fact)
            trouble = "It does not follow from the reasons that it cites."
        except (Exhausted, RecursionError):
            fact, trouble = None, "The search's budget ran out."
        except (Rejected, StepFailed) as error:
            fact, trouble = None, str(error)
        if fact is None:
            where = f"Step {index + 1} of {derivation.statement} fails, at {step.place}:"
            why = " ".join([trouble, *self._undischarged[:3]])
            setting = given(self._setting, assumptions)
            raise StepFailed(f"{where}\n    {step.relation}\n{why}", step.relation, setting)
        return fact

    def _prove(self, prover: Prover, step: Step, grounds: list[Fact]) -> Fact | None:
        if not isinstance(step.relation, Tends):
            judgement = prover.scope.judgement(step.relation)
            # Most equations that an author writes are one move of plain algebra.
            plainly = prover.prove(judgement, effort=0) if judgement[0] == ZERO else None
            return plainly or prover.prove(judgement)
        stated = {done.fact: done.derivation.statement for done in self.checked.values()}
        stated |= {fact: cited.theorem.conclusion for fact, cited in self.cited.items()}
        relations = [*map(stated.get, grounds), *(by for by in step.by if isinstance(by, Relation))]
        return prove_limit(prover, step.relation, relations)

    def _grounds(self, scope: Scope, step: Step) -> list[Fact]:
        facts = [fact for ground in step.by for fact in self._direct(scope, ground)]
        for ground in step.by:
            if _is_citation(ground):
                facts += self._instantiate(scope, ground, facts)
        return facts

    def _direct(self, scope: Scope, ground: Ground) -> Iterator[Fact]:
        if isinstance(ground, Derivation):
            yield self.checked[ground].fact
        elif isinstance(ground, Cases):
            branches = (self.checked[branch].fact for branch in (ground.if_true, ground.if_false))
            yield scope.workspace.cases(ground.condition, *branches)
        elif isinstance(ground, Setting):
            for hypothesis in ground.hypotheses:
                yield from self._direct(scope, hypothesis)
        elif isinstance(ground, Relation):
            named = ground.operands[0]
            if ground in scope.assumed:
                yield scope.assumed[ground]
            elif isinstance(named, Named) and ground == named.definition:
                scope.structure.study(ground)
                ((word, scalars),) = scope.workspace.plain.poly(named).terms
                yield scope.workspace.define(word + scalars)
            else:
                raise StepFailed(f"It cites {ground}, which is neither a hypothesis nor a definition.")
        elif not isinstance(ground, Source | AdditionFormulas):
            raise InputError(
                f"{ground!r} cannot be a reason. Cite a hypothesis, definition, claim or derivation."
            )

    def _instantiate(self, scope: Scope, ground: Source, helpers: list[Fact]) -> list[Fact]:
        """The parts of a lemma whose hypotheses hold here."""
        citation = ground if isinstance(ground, Citation) else Citation(ground)
        terms = {variable: as_term(value) for variable, value in citation.values.items()}
        values = {variable: scope.workspace.plain.poly(term) for variable, term in terms.items()}
        for term in terms.values():
            scope.structure.study(term)
        facts = []
        for cited in self.theorems(citation):
            theorem = cited.theorem
            key = scope, theorem, *values.items()
            if key not in self._instances:
                translation = (
                    Translation(scope.workspace.alphabet, values) if values else scope.workspace.plain
                )
                premises = self._discharge(scope, translation, theorem, helpers)
                if premises is None:
                    continue
                if values:
                    scope.structure.study_instance(theorem.conclusion, translation)
                else:
                    scope.structure.study(theorem.conclusion)
                self._instances[key] = scope.workspace.instantiate(theorem, values, premises)
                self.cited[self._instances[key]] = cited
            facts.append(self._instances[key])
        return facts

    def _discharge(
        self, scope: Scope, translation: Translation, theorem: Theorem, helpers: list[Fact]
    ) -> list[Fact] | None:
        cited = Prover(scope, helpers)
        prover = Prover(scope, [*helpers, *scope.assumed.values()], unfolding=True)
        premises = []
        for hypothesis in theorem.hypotheses:
            judgement = translation.judgement(hypothesis)
            scope.structure.study_instance(hypothesis, translation)
            # What the step cites comes first, or the search may go round it by way of the definitions.
            premise = prover.known.get(judgement) or (cited.prove(judgement, effort=0) if helpers else None)
            premise = premise or prover.prove(judgement, effort=1)
            if premise is None:
                self._undischarged.append(
                    f"{theorem.conclusion} needs {hypothesis}, which is not shown here."
                )
                return None
            premises.append(premise)
        return premises

    def _establish(self, scope: Scope, relation: Relation, helpers: list[Fact]) -> None:
        for condition in relation.side_conditions:
            if scope.establish(condition, effort=0):
                continue
            # Only what needs no more than this scope assumes may help, or the fact would rest on more.
            earlier = [done.fact for done in self.checked.values()]
            lemmas = [fact for lemma in self._using for fact in self._instantiate(scope, lemma, [])]
            for fact in (*lemmas, *helpers, *earlier):
                if fact.hypotheses <= scope.assumed.keys():
                    scope.prover.learn(fact)
            if not (scope.establish(condition, effort=0) or scope.establish(condition, effort=1)):
                raise StepFailed(
                    f"It is not shown that {condition}, as an inverse or root in {relation} needs."
                )

    def _chain(self, scope: Scope, derivation: Derivation, facts: list[Fact]) -> Fact:
        """The relation between the ends, from those between neighbours."""
        statement = derivation.statement
        if len(facts) == 1 or not isinstance(statement, Comparison):
            return facts[0]
        algebra = scope.algebra
        equations = [fact for fact in facts if fact.predicate == ZERO]
        others = [fact for fact in facts if fact.predicate != ZERO]
        if "<" in statement.sign:
            equations = [algebra.negated(equation) for equation in equations]
        if not others:
            whole = algebra.summed(equations)
        else:
            whole = others[0] if statement.sign == "!=" else algebra.add(others)
            whole = scope.workspace.rewrite(whole, algebra.summed(equations)) if equations else whole
        # The ends differ from the sum of the links only where a 1 × 1 matrix was read as a scalar.
        fact = Prover(scope, [whole]).prove(scope.judgement(statement))
        if fact is None:
            raise StepFailed(f"The steps do not add up to {statement}.")
        return fact


def _is_citation(ground: Ground) -> TypeGuard[Source]:
    """A lemma that is cited without values is left to the matcher."""
    return isinstance(ground, Source) and not isinstance(ground, Lemma)


def _expand_angles(prover: Prover, relation: Relation) -> None:
    prover.equations.notice(*prover.scope.judgement(relation)[1])
    for letter in prover.equations.of_kind("sin") + prover.equations.of_kind("cos"):
        prover.learn(prover.scope.workspace.expand_angle(letter))
