"""What holds throughout a claim: its hypotheses, and that its inverses and roots exist."""

from collections.abc import Hashable
from copy import copy
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.translation import INJECTIVE, Judgement
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.relations import Relation
from fisym.prover.algebra import Algebra
from fisym.prover.budget import Budget
from fisym.prover.library import Lemma, Library
from fisym.prover.patterns import Binding
from fisym.prover.prover import Prover
from fisym.prover.structure import Structure
from fisym.prover.tactic import Schedule

if TYPE_CHECKING:
    from fisym.prover.probing.probe import Probe


class Scope:
    def __init__(
        self, standing: tuple[Relation, ...], budget: Budget, library: Library, schedule: Schedule[Prover]
    ) -> None:
        self.standing, self.library, self.schedule = standing, library, schedule
        self.workspace = Workspace(standing)
        self.algebra = Algebra(self.workspace, library.by_name)
        self.structure = Structure(self.algebra)
        self.judgement = self.workspace.plain.judgement
        self.budget = budget
        self.assumed: dict[Relation, Fact] = {}
        self.established: dict[Judgement, Fact] = {}
        self.prover = Prover(self, [], unfolding=True)
        self.cited: list[Fact] = []
        """The instances of the caller's theorems in the claim's own letters."""
        self.matches: dict[Hashable, list[Binding]] = {}
        self.bounds: dict[Hashable, dict[Poly, list[tuple[Lemma, Binding]]]] = {}
        self._attempted: set[Judgement] = set()
        self._probe: Probe | None = None
        self.subjects: tuple[Relation, ...] = ()
        """The relations to be proved, if the probe is to give their variables values."""

    @property
    def probe(self) -> "Probe":
        from fisym.prover.probing.probe import Probe

        if self._probe is None or self._probe.subjects != self.subjects:
            self._probe = Probe(self.algebra.alphabet, self.budget, [*self.assumed], self.subjects)
        return self._probe

    @property
    def has_probe(self) -> bool:
        return self._probe is not None and self._probe.subjects == self.subjects

    def branch(self) -> "Scope":
        """A scope for further hypotheses, whose consequences do not reach this one."""
        inner = copy(self)
        inner.assumed, inner.established, inner._attempted = dict(self.assumed), dict(self.established), set()
        inner.prover = Prover(inner, self.prover.facts, unfolding=True)
        return inner

    def assume(self, hypothesis: Relation) -> Fact:
        """Take a hypothesis whose side conditions are established."""
        self.structure.study(hypothesis)
        fact = self.assumed[hypothesis] = self.workspace.assume(hypothesis, self._existence_facts(hypothesis))
        self.prover.learn(fact)
        self._attempted.clear()
        self._probe = None
        return fact

    def establish(self, condition: Relation, effort: int) -> bool:
        """Show that an inverse or root exists. Those inside it must be established already."""
        judgement = self.judgement(condition)
        if judgement not in self.established:
            self.structure.study(condition)
            self._attempted.add(judgement)
            if fact := self.prover.prove(judgement, effort):
                self.established[judgement] = fact
                self.prover.learn(fact)
        return judgement in self.established

    def take_on_trust(self, condition: Relation) -> None:
        """Make a side condition a hypothesis, which the theorem will carry."""
        self.established[self.judgement(condition)] = self.assume(condition)

    def existence(self, predicate: Hashable, poly: Poly) -> Fact | None:
        """The fact behind an inverse or root. One that a lemma or a law brought in is established here."""
        judgement = predicate, (poly,)
        if judgement in self.established:
            return self.established[judgement]
        flipped = self.algebra.transpose(poly)
        if predicate == INJECTIVE and (rank := self.established.get((predicate, (flipped,)))):
            self.established[judgement] = self.algebra.law("rank-transpose", rank, P=flipped)
        elif judgement not in self._attempted:
            self._attempted.add(judgement)
            if fact := self.prover.prove(judgement, effort=0):
                self.established[judgement] = fact
        return self.established.get(judgement)

    def close(self) -> None:
        """Let go of the search's tables. The facts and the alphabet stay, to be explained later."""
        self.prover, self._probe = Prover(self, self.prover.facts, unfolding=True), None
        self.algebra.forget()

    def conclude(self, statement: Relation, fact: Fact) -> Theorem:
        return self.workspace.conclude(statement, fact, self._existence_facts(statement))

    def _existence_facts(self, relation: Relation) -> list[Fact]:
        return [self.established[self.judgement(condition)] for condition in relation.side_conditions]
