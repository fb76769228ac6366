"""Which facts a reader sees in the way that their terms are written, so that they need no step."""

from functools import cache
from operator import xor

from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, ZERO
from fisym.logic.terms.nodes import Term, Trace
from fisym.present.explanation import reasons
from fisym.present.explanation.reasons import BUILDING, RESTATING, inherited_sign, is_derived
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import below, is_square, law_of, split_by_sign
from fisym.prover.scope import Scope
from fisym.suite.records.proofs import Reason

_ARITHMETIC = BUILDING | RESTATING | {"dimension", "strict", "identity"}
_TERM_BY_TERM = BUILDING | RESTATING | {"block-diagonal-strict"}


class Evidence:
    def __init__(self, scope: Scope, sight: Sight) -> None:
        self._scope, self._sight = scope, sight
        self.is_evident = cache(self._is_evident)
        self._existence_facts = {fact for fact in scope.established.values() if fact.rule != "assume"}

    def _is_evident(self, fact: Fact) -> bool:
        """A hypothesis or a definition, or a sign or rank that is built up from those, term by term.

        That the claim's own inverses and roots exist is settled before its proof begins.
        """
        if fact.rule in ("assume", "define", "positive", "partition") or fact in self._existence_facts:
            return True
        if fact.predicate == ZERO:
            if law_of(fact) in RESTATING:
                return self.is_evident(fact.premises[0])
            if is_derived(fact) and all(used.rule in ("combine", "partition") for used in below([fact])):
                return True
            return not self._sight.fingerprint(self._sight.tidy(fact.poly))
        if inner := self.inherited_sign(fact):
            return self.is_evident(inner)
        if fact.predicate in (SEMIDEFINITE, DEFINITE, INJECTIVE) and self._is_plain_scalar(fact):
            return True
        if law_of(fact) == "strict":
            return all(map(self.is_evident, fact.premises))
        if fact.rule == "rewrite":
            equation = fact.premises[1]
            if fact.predicate == INJECTIVE and [used.rule for used in equation.premises] == ["define"]:
                return fact.premises[0].rule == "assume"
            is_renaming = equation.rule == "define" and len(fact.poly.terms) == 1
            is_tidying = equation.rule not in ("define", "assume") and self.is_evident(equation)
            # A square that is multiplied out no longer shows its sign.
            is_tidying = is_tidying and (fact.predicate == INJECTIVE or not split_by_sign(fact.poly)[1].terms)
            return (is_renaming or is_tidying) and self.is_evident(fact.premises[0])
        if not law_of(fact) or not all(map(self.is_evident, fact.premises)):
            return False
        if fact.predicate not in (SEMIDEFINITE, DEFINITE) or law_of(fact) in _TERM_BY_TERM:
            return all(premise.predicate != ZERO or not premise.hypotheses for premise in fact.premises)
        return len(fact.poly.terms) == 1 and all(len(premise.poly.terms) == 1 for premise in fact.premises)

    def _is_plain_scalar(self, fact: Fact) -> bool:
        """A product of scalars that each show their sign, or a linear bound on dimensions."""
        poly, letters = self._sight.tidy(fact.poly), self._scope.algebra.letters
        if not poly.is_scalar:
            return False
        if len(poly.terms) == 1:
            return bool(self._sight.plainly(poly, fact.predicate))
        is_linear = all(len(s) < 2 and all(letters[c].kind == "dimension" for c in s) for _, s in poly.terms)
        return is_linear and all(
            used.rule != "instantiate" or law_of(used) in _ARITHMETIC for used in below([fact])
        )

    def is_single(self, fact: Fact) -> bool:
        """Whether it is the evident sign of one letter or a plain scalar, which is cited as it stands."""
        is_letter = self._scope.algebra.lone_letter(fact.poly) or fact.poly.constant is not None
        is_letter = is_letter or self._is_plain_scalar(fact)
        return bool(is_letter) and law_of(fact) != "weaken" and self.is_evident(fact)

    def inherited_sign(self, fact: Fact) -> Fact | None:
        return inherited_sign(self._scope, fact)

    def goes_without_saying(self, premise: Fact, instance: Fact) -> bool:
        """A side condition of a law, which the terms of the line need anyway or show at a glance."""
        if instance.rule != "instantiate" or not self.is_evident(premise):
            return False
        if not law_of(instance):
            return True  # A claim shows its own hypotheses.
        if premise.rule == "assume":
            return premise.predicate == INJECTIVE and is_square(premise.poly) and instance.predicate == ZERO
        return premise.predicate not in (SEMIDEFINITE, DEFINITE) or instance.predicate == ZERO

    def contractions(self, one: Term, other: Term) -> list[Reason]:
        """What takes one term to the other at sight, beyond multiplying out."""
        poly, letters = self._scope.workspace.plain.poly, self._scope.algebra.letters
        gap = poly(one) - poly(other)
        outer = "".join(word + scalars for word, scalars in gap.terms) if self._sight.fingerprint(gap) else ""
        changed = outer + "".join(letters[c].label for c in outer if letters[c].kind == "trace")
        kinds = {(letters[character].kind, bool(letters[character].shape)) for character in changed}
        said = {
            ("root", True): reasons.ROOTS,
            ("root", False): reasons.ROOTS,
            ("inverse", True): reasons.INVERSES,
            ("slot", True): reasons.BLOCKS,
        }
        found = [reason for kind, reason in said.items() if kind in kinds]
        traced = (
            {poly(t.operands[0]) for t in reasons.outside_names(side) if type(t) is Trace}
            for side in (one, other)
        )
        is_compound = not all(map(self._scope.algebra.lone_letter, xor(*traced)))
        return found or ([reasons.TRACES] if is_compound else [])
