"""Takes the certificate of an inequality apart, into a sum of terms that each have a sign for one reason."""

from collections.abc import Callable
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.logic.terms.nodes import Covariance, Negative, Number, Term, Trace, as_scalar
from fisym.logic.terms.relations import Comparison
from fisym.present.explanation.building import difference, is_zero, length, negated, product, summands, total
from fisym.present.explanation.evidence import Evidence
from fisym.present.explanation.reasons import BUILDING, own_reason
from fisym.present.explanation.spelling import Speller
from fisym.present.explanation.statements import Statements
from fisym.prover.algebra import frame_of, law_of, scalar, split_by_sign
from fisym.prover.scope import Scope
from fisym.suite.records.proofs import Reason


class Summand(NamedTuple):
    """larger ≥ smaller, which is `fact`, because of the `cited` facts and by the `laws` of order."""

    fact: Fact
    larger: Term
    smaller: Term
    gap: Term
    """Their difference, with what they share outside the bracket."""
    cited: tuple[Fact, ...]
    laws: tuple[Reason | None, ...] = ()


class Splitter:
    def __init__(self, scope: Scope, speller: Speller, statements: Statements, evidence: Evidence) -> None:
        self._scope, self._algebra = scope, scope.algebra
        self._speller, self._statements, self._evidence = speller, statements, evidence

    def summands(self, fact: Fact, through_equations: bool) -> list[Summand]:
        """Their sum is the fact's polynomial, or if `through_equations` equal to it by the certificate."""
        name = law_of(fact)
        if self._evidence.is_single(fact):
            return [self._atom(fact)]
        if name == "weaken" or (fact.rule == "rewrite" and through_equations):
            return self.summands(fact.premises[0], through_equations)
        if name not in BUILDING:
            return [self._atom(fact)]
        if name.startswith("sum"):
            parts = [part for premise in fact.premises for part in self.summands(premise, through_equations)]
            return [part for part in parts if self._speller.fingerprint(part.gap)] or parts[:1]
        if (
            name.startswith("congruence")
            and fact.premises[0].poly.shape[0] == OMEGA
            and all(side.terms for side in split_by_sign(fact.premises[0].poly))
        ):
            return [self._of_random_vectors(fact)]
        inner, around, others = self._wrapping(fact, name)
        reason = own_reason(self._scope, fact)
        return [
            Summand(*around(part), (*part.cited, *others), (*part.laws, reason))
            for part in self.summands(inner, through_equations)
        ]

    def _atom(self, fact: Fact) -> Summand:
        if fact.poly.shape[0] == OMEGA:
            return Summand(
                fact, Number(1), Number(0), Number(1), ()
            )  # The identity between two random vectors.
        relation = self._statements.of(fact)
        if not isinstance(relation, Comparison):
            raise TypeError("A sign is stated as a comparison.")
        larger, smaller = relation.operands[:: -1 if "<" in relation.sign else 1]
        if type(larger) is Negative and (type(smaller) is Negative or is_zero(smaller)):
            larger, smaller = negated(smaller), negated(larger)
        larger, smaller = as_scalar(larger), as_scalar(smaller)
        return Summand(fact, larger, smaller, difference(larger, smaller), (fact,))

    def _of_random_vectors(self, fact: Fact) -> Summand:
        """A bound that can be written only once it stands between random vectors."""
        inner, frame = fact.premises[0], frame_of(fact)
        term, flip = self._speller.term, self._algebra.transpose
        vector = term(flip(frame))

        def between(word: str, factor: Term) -> Term:
            if not word:
                return product([factor, Covariance(vector, vector)])
            first, last = term(flip(self._algebra.word(word[0]))), term(self._algebra.word(word[-1]))
            middle = [term(self._algebra.word(word[1:-1]))] if word[1:-1] else []
            return product([factor, Covariance(vector, first), *middle, Covariance(last, vector)])

        larger, smaller = (
            as_scalar(
                total([between(word, term(scalar(s, value))) for (word, s), value in side.terms.items()])
            )
            for side in split_by_sign(inner.poly)
        )
        return Summand(fact, larger, smaller, difference(larger, smaller), (inner,))

    def _wrapping(
        self, fact: Fact, name: str
    ) -> tuple[Fact, Callable[[Summand], tuple[Fact, Term, Term, Term]], tuple[Fact, ...]]:
        """The premise that the law builds on, what it makes of a summand of that, and its other premises."""
        algebra, (inner, *others) = self._algebra, fact.premises
        if name.startswith("trace"):
            return inner, lambda part: (algebra.trace(part.fact), *_sides(part, _trace, Number(0))), ()
        if name.startswith("congruence"):
            frame = frame_of(fact)

            def framed(part: Summand) -> tuple[Fact, Term, Term, Term]:
                sign = algebra.congruence(part.fact, frame, *others)
                return sign, *_sides(part, lambda side: self._between(frame, side), self._zero(fact))

            return inner, framed, tuple(others)
        factor, sign = fact.premises
        is_factor_split = self._evidence.is_evident(sign) and not self._evidence.is_evident(factor)
        inner, other = (factor, sign) if is_factor_split else (sign, factor)
        multiplier = self.form(other)

        def scaled(part: Summand) -> tuple[Fact, Term, Term, Term]:
            whole = algebra.scale(part.fact, other) if is_factor_split else algebra.scale(other, part.fact)
            return whole, *_sides(part, lambda side: self._times(multiplier, side), self._zero(fact))

        return inner, scaled, (other,)

    def _times(self, multiplier: Term, side: Term) -> Term:
        """A divisor that the side has as a factor is cancelled."""
        whole = product([multiplier, side])
        short = self._speller.term(self._speller.tidy(whole))
        return (
            short if length(short) < length(side) and len(summands(short)) <= len(summands(side)) else whole
        )

    def form(self, fact: Fact) -> Term:
        """The polynomial of a sign, written so as to show it."""
        plain = self._speller.term(fact.poly)
        if length(plain) <= 2 or not self._evidence.is_evident(fact) or self._evidence.is_single(fact):
            return plain
        return total([part.gap for part in self.summands(fact, False)])

    def _zero(self, fact: Fact) -> Term:
        return self._speller.term(Poly({}, fact.poly.shape))

    def _between(self, frame: Poly, middle: Term) -> Term:
        if frame.shape[0] == OMEGA:
            vector = self._speller.term(self._algebra.transpose(frame))
            return as_scalar(Covariance(vector, vector))
        right = self._speller.term(Poly(frame.terms, (ONE, ONE)) if frame.is_wordless else frame)
        if type(right) is Negative:
            right = right.operands[0]
        whole = as_scalar(product([self._speller.transposed(right), middle, right]))
        tidy = self._speller.term(self._speller.tidy(whole))
        # A square that is multiplied out no longer shows its sign.
        is_as_plain = length(tidy) <= length(whole) and len(summands(tidy)) <= len(summands(middle))
        return tidy if len(frame.terms) == 1 and is_as_plain else whole


def _sides(part: Summand, around: Callable[[Term], Term], zero: Term) -> tuple[Term, Term, Term]:
    larger, smaller, gap = (
        zero if is_zero(term) else around(term) for term in (part.larger, part.smaller, part.gap)
    )
    return larger, smaller, gap


def _trace(term: Term) -> Term:
    return Trace(term) if term.shape else term
