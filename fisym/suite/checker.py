"""Checks a claim's derivations, and says what each step rested on."""

from collections.abc import Callable, Mapping
from functools import cached_property

from fisym.errors import InputError
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.terms.relations import Tends
from fisym.present.explanation.reasons import is_plain_algebra, pruned, reasons
from fisym.prover import checking
from fisym.prover.algebra import below
from fisym.prover.budget import STEPS, Exhausted
from fisym.prover.checking import Checked, Cited
from fisym.prover.checking import StepFailed as StepFailed
from fisym.prover.derivations import Cases, Citation, Derivation, Step
from fisym.prover.library import Lemma
from fisym.prover.schedule import SCHEDULE
from fisym.prover.textbook import library
from fisym.suite.claims import Claim
from fisym.suite.records.proofs import Line, Part, Reason

# For a claim's stated parts: the place among all its parts, and the theorem.
Theorems = list[tuple[int, Theorem]]


class LemmaFailed(Exception):
    pass


class Checker(checking.Checker):
    def __init__(self, claim: Claim, theorems_of: Callable[[Claim], Theorems]) -> None:
        super().__init__(claim.setting, library(), SCHEDULE, STEPS, using=claim.using)
        self._claim, self._theorems_of = claim, theorems_of

    def check(self) -> Theorems:
        try:
            theorems = {derivation: self.derive(derivation).theorem for derivation in self._claim.content}
        except Exhausted:
            raise StepFailed("The search's budget ran out outside the steps.") from None
        order = list(self.checked)
        return [(order.index(derivation), theorem) for derivation, theorem in theorems.items()]

    def theorems(self, citation: Citation) -> list[Cited]:
        source = citation.source
        if not isinstance(source, Claim):
            return super().theorems(citation)
        theorems = self._theorems_of(source)
        if citation.part is not None:
            if not -len(theorems) <= citation.part < len(theorems):
                raise InputError(f"{source.id} has no part {citation.part}. Its parts count from 0.")
            theorems = [theorems[citation.part]]
        elif citation.values:
            theorems = [
                (at, theorem) for at, theorem in theorems if not isinstance(theorem.conclusion, Tends)
            ]
        return [Cited(source, at, theorem) for at, theorem in theorems]

    @property
    def derivations(self) -> list[Derivation]:
        """The stated derivations and those that serve them, each with all that it assumes, as checked."""
        return [
            derivation
            if done.assumptions is derivation.assumptions
            else derivation.assuming(done.assumptions)
            for derivation, done in self.checked.items()
        ]

    @property
    def limits(self) -> list[tuple[Derivation, Fact]]:
        """Each derivation of a limit, with its step's fact."""
        parts = zip(self.derivations, self.checked.values(), strict=True)
        return [(part, done.step_facts[0]) for part, done in parts if isinstance(part.statement, Tends)]

    def uses(self) -> tuple[str, ...]:
        roots = [
            fact for done in self.checked.values() for fact in (done.fact, *done.scope.established.values())
        ]
        used = (self._reasons.get(fact) for fact in below(roots))
        return tuple(dict.fromkeys(reason.name for reason in used if reason and reason.kind == "claim"))

    def parts(self) -> tuple[Part, ...]:
        parts: dict[Derivation, Part] = {}
        for derivation, done in self.checked.items():
            parts[derivation] = self._part(done, parts)
        return tuple(parts.values())

    @cached_property
    def _reasons(self) -> dict[Fact, Reason]:
        """What to call the facts that stand for citations and for parts."""
        found = {fact: _reason(cited) for fact, cited in self.cited.items()}
        for place, done in enumerate(self.checked.values()):
            found[done.fact] = Reason("part", relation=done.derivation.statement, part=place)
        return found

    def _part(self, done: Checked, earlier: Mapping[Derivation, Part]) -> Part:
        derivation = done.derivation
        lines = []
        for step, fact in zip(derivation.steps, done.step_facts, strict=True):
            own = {used: reason for used, reason in self._reasons.items() if self._is_cited(reason, step)}
            # The search does such algebra by itself, so no certificate names it. A reader does not.
            algebra = [
                self._reasons[self.checked[ground].fact]
                for ground in step.by
                if isinstance(ground, Derivation) and is_plain_algebra(earlier[ground])
            ]
            lines.append(Line(step.relation, pruned([*reasons(done.scope, fact, own), *algebra])))
        stated = derivation in self._claim.content
        return Part(done.theorem.conclusion, tuple(lines), done.assumptions.hypotheses, stated)

    def _is_cited(self, reason: Reason, step: Step) -> bool:
        branches = [part for by in step.by if isinstance(by, Cases) for part in (by.if_true, by.if_false)]
        return reason.kind != "part" or list(self.checked)[reason.part or 0] in (*step.by, *branches)


def _reason(cited: Cited) -> Reason:
    source, theorem = cited.source, cited.theorem
    if isinstance(source, Claim):
        return Reason("claim", source.id, theorem.conclusion, cited.part)
    assert isinstance(source, Lemma)
    return Reason("cited" if theorem.cites else "law", source.reason, law=source.name)
