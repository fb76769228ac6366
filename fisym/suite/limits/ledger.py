"""The steps of a searched limit. Each is proved on its own, and those that serve in the end are printed."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from fisym.logic.kernel.polynomials import Rejected, TooLarge
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.nodes import Operand, Term, as_term
from fisym.logic.terms.relations import Comparison, Relation, Tends
from fisym.prover.algebra import below
from fisym.prover.automatic import find_proof
from fisym.prover.budget import Exhausted
from fisym.prover.patterns import Binding
from fisym.prover.prover import Prover
from fisym.prover.scope import Scope
from fisym.prover.squeezing import in_words, prove_limit, squeezed
from fisym.suite.records.proofs import Line, Part, Reason

# The shares of the whole budget that one step may take.
_SEARCHED, _ROUTINE, _PLAIN = 6, 27, 100


def taught(scope: Scope, name: str, /, **values: Operand) -> Fact | None:
    """The lemma at these values, if its hypotheses hold. The scope keeps it for later steps."""
    lemma, binding = scope.library.by_name[name], Binding()
    with suppress(Exhausted, TooLarge, Rejected):
        for variable, value in values.items():
            scope.structure.study(term := as_term(value))
            binding = binding.with_value(lemma.variables[variable], scope.workspace.plain.poly(term))
        translation = scope.prover.matcher.patterns.translation(binding)
        stated = [scope.prover.known.get(translation.judgement(h)) for h in lemma.hypotheses]
        plainly = partial(_without_equations(scope, filter(None, stated)).matcher.instance, lemma, binding, 0)
        fact = scope.budget.within(scope.budget.share(1 / 4), plainly)
        if fact := fact or Prover(scope, scope.prover.facts, True).matcher.instance(lemma, binding, 1):
            scope.prover.learn(fact)
            return fact
    return None


def _without_equations(scope: Scope, needed: Iterable[Fact] = ()) -> Prover:
    """Most steps are about bounds alone, and rewriting by the model's equations would use up their budget."""
    return Prover(scope, [*needed, *(fact for fact in scope.prover.facts if fact.predicate != ZERO)])


def _without_idle_steps(parts: list[Part]) -> tuple[Part, ...]:
    """A step may be told more directly than it was found, and then one that served it is no longer cited."""
    needed: set[int | None] = {len(parts) - 1}
    for place in reversed(range(len(parts))):
        if place in needed:
            reasons = (reason for line in parts[place].lines for reason in line.reasons)
            needed.update(reason.part for reason in reasons if reason.kind == "part")
    kept = [place for place in range(len(parts)) if place in needed]

    def renumbered(line: Line) -> Line:
        reasons = [replace(r, part=kept.index(r.part or 0)) if r.kind == "part" else r for r in line.reasons]
        return replace(line, reasons=tuple(reasons))

    return tuple(replace(parts[old], lines=tuple(map(renumbered, parts[old].lines))) for old in kept)


class Ledger:
    def __init__(self, scope: Scope, limit: Tends, steps: int) -> None:
        self._outer, self.limit, self._steps = scope, limit, steps
        self.scope = scope.branch()
        """With the provisos, which come true in the limit."""
        self._end = scope.budget.spent + steps
        self._tried: set[tuple[Relation, bool]] = set()
        self._facts: dict[Relation, Fact | None] = {}

    @property
    def is_spent(self) -> bool:
        return self.scope.budget.spent >= self._end

    def grants(self, proviso: Relation) -> bool:
        """Take it that the driver is so far out that this holds."""
        if not self._exists(proviso):
            return False
        self._allow(_ROUTINE)
        with suppress(Exhausted):
            if self.scope.establish(proviso, effort=0):
                return True
        if self.limit.motion.is_proviso(proviso):
            self.scope.take_on_trust(proviso)
        return proviso in self.scope.assumed

    def finds(self, relation: Relation, is_routine: bool = False, again: bool = False) -> bool:
        """Whether the search proves it. It is tried once, unless `again`, after steps that may help."""
        if self._facts.get(relation) is None and (again or (relation, is_routine) not in self._tried):
            self._tried.add((relation, is_routine))
            fact = None
            if self._exists(relation):
                self._allow(_PLAIN)
                with suppress(Exhausted, TooLarge):
                    fact = _without_equations(self.scope).prove(self.scope.judgement(relation), 1)
                steps = self._share(_ROUTINE if is_routine else _SEARCHED)
                fact = fact or find_proof(self.scope, relation, steps)
            self._enter(relation, fact)
        return self._facts[relation] is not None

    def follows(self, relation: Relation, name: str, /, **values: Operand) -> bool:
        """Whether it follows from this lemma at these values, by the steps so far."""
        if self.scope.judgement(relation) in self.scope.prover.known:
            return self._exists(relation)
        if (
            self._facts.get(relation) is None
            and self._exists(relation)
            and (fact := self.teaches(name, **values))
        ):
            # The two differ only in how the bound is spelled, which the other facts would just obscure.
            for facts in ([fact], self.scope.prover.facts):
                self._allow(_ROUTINE)
                with suppress(Exhausted, TooLarge):
                    prover = Prover(self.scope, facts, unfolding=len(facts) > 1)
                    predicate, arguments = judgement = self.scope.judgement(relation)
                    same = prover.transport(fact, *arguments) if fact.predicate == predicate else None
                    if same := same or prover.prove(judgement, 1):
                        self._enter(relation, same)
                        break
        return self._facts.get(relation) is not None

    def teaches(self, name: str, /, **values: Operand) -> Fact | None:
        self._allow(_ROUTINE)
        return taught(self.scope, name, **values)

    def squeezes(self, lower: Term | None, upper: Term | None) -> Fact | None:
        """The limit, from steps that say that the function has these bounds."""
        self._allow(_SEARCHED)
        with suppress(Exhausted, Rejected):
            return squeezed(
                Prover(self.scope, self.scope.prover.facts, True), self.limit, lower, upper, self._outer
            )
        return None

    def by_cited_bounds(self) -> Fact | None:
        """The limit, if the hypotheses or the theorems that the claim uses state its bounds."""
        outer = self._outer
        stated = [*outer.assumed, *(fact.detail[0].conclusion for fact in outer.cited)]
        about = [relation for relation in stated if self.limit.function in relation.walk()]
        self._allow(_ROUTINE)
        with suppress(Exhausted, Rejected):
            return (
                prove_limit(Prover(outer, [*outer.prover.facts, *outer.cited]), self.limit, about)
                if about
                else None
            )
        return None

    def parts(self, proof: Fact) -> tuple[Part, ...]:
        from fisym.present.explanation import explain

        used = set(below([proof]))
        steps = [
            (relation, fact)
            for relation, fact in self._facts.items()
            if fact and fact in used and not self._is_given(relation)
        ]
        provisos = tuple(
            h for h in self.scope.assumed if h in proof.detail.provisos or h in self.limit.provisos
        )
        parts = explain(self.scope, steps) if steps else ()
        entered = {fact for _, fact in steps}
        last = entered.intersection(below([proof], lambda fact: fact not in entered))
        statements = {relation for relation, fact in steps if fact in last}
        reasons = [
            Reason("part", relation=part.statement, part=place)
            for place, part in enumerate(parts)
            if part.stated and part.statement in statements
        ]
        reasons.append(Reason("law", in_words(self.scope.workspace.plain, self.limit, proof.detail)))
        serving = [replace(part, stated=False, assuming=(*provisos, *part.assuming)) for part in parts]
        return _without_idle_steps([*serving, Part(self.limit, (Line(self.limit, tuple(reasons)),))])

    def _is_given(self, relation: Relation) -> bool:
        """Whether it is a hypothesis, only weakens one, or compares a term with itself."""
        if isinstance(relation, Comparison) and relation.left == relation.right:
            return True
        predicate, arguments = self.scope.judgement(relation)
        stated = {(fact.predicate, fact.arguments) for fact in self.scope.assumed.values()}
        return (predicate, arguments) in stated or (
            predicate == SEMIDEFINITE and (DEFINITE, arguments) in stated
        )

    def _enter(self, relation: Relation, fact: Fact | None) -> None:
        self._facts[relation] = fact
        if fact:
            self.scope.prover.learn(fact)

    def _exists(self, relation: Relation) -> bool:
        """Whether the side conditions of its terms hold, at least once the driver is far out."""
        with suppress(Exhausted, TooLarge):
            self.scope.structure.study(relation)
            return not self.is_spent and all(map(self._is_established, relation.side_conditions))
        return False

    def _is_established(self, condition: Relation) -> bool:
        self._allow(_ROUTINE)
        if self.scope.establish(condition, effort=0):
            return True
        return (
            self.grants(condition)
            if self.limit.motion.is_proviso(condition)
            else self.scope.establish(condition, effort=1)
        )

    def _share(self, parts: int) -> int:
        return max(min(self._steps // parts, self._end - self.scope.budget.spent), 0)

    def _allow(self, parts: int) -> None:
        self.scope.budget.allow(self._share(parts))
