"""The search for proofs of a claim's links, in one way of writing the claim."""

from collections.abc import Mapping
from dataclasses import replace

from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.prover.automatic import find_proof, open_scope, theorems_used
from fisym.prover.restating import Restatement
from fisym.suite.records.proofs import Line, Part, Reason


class Proving:
    def __init__(self, claim: Restatement, using: Mapping[Theorem, str], opening_steps: int) -> None:
        """It may cite the theorems that it is `using`, each of which comes with the id of its claim."""
        self._claim, self._using = claim, using
        self.scope = open_scope(claim.hypotheses, claim.links, steps=opening_steps, using=list(using))
        self.provisos = len(self.scope.assumed.keys() - claim.hypotheses)
        """How many side conditions had to be assumed."""
        self._facts: list[Fact] = []
        self.theorems: list[Theorem] = []
        """Of the first links, as they were written."""

    def prove_next(self, steps: int) -> bool:
        place = len(self._facts)
        if fact := find_proof(self.scope, self._claim.links[place], steps):
            self.theorems.append(self._claim.theorem(self.scope, place, fact))
            self._facts.append(fact)
        return fact is not None

    def uses(self) -> tuple[str, ...]:
        used = theorems_used(self.scope, self._facts) if self._using else []
        return tuple(dict.fromkeys(self._using[theorem] for theorem in used if theorem in self._using))

    def parts(self) -> tuple[Part, ...]:
        from fisym.present.explanation import explain

        proofs = list(zip(self._claim.links, self._facts, strict=True))
        parts = explain(self.scope, proofs, self._using)
        return tuple(map(self._as_written, parts)) if self._claim.names else parts

    def _as_written(self, part: Part) -> Part:
        written = self._claim.as_written
        lines = [Line(written(line.relation), tuple(map(self._reason, line.reasons))) for line in part.lines]
        return Part(written(part.statement), tuple(lines), tuple(map(written, part.assuming)), part.stated)

    def _reason(self, reason: Reason) -> Reason:
        if reason.relation is None:
            return reason
        for name, hypothesis in self._claim.defining.items():
            if reason.relation == name.definition:
                return Reason("hypothesis", relation=hypothesis)
        return replace(reason, relation=self._claim.as_written(reason.relation))
