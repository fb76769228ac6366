"""The ways to tell an inequality: from one side to the other, or by the sign of their difference."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain
from itertools import product as combinations_of

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.nodes import Term, as_scalar
from fisym.logic.terms.relations import Comparison, equal
from fisym.present.explanation import reasons
from fisym.present.explanation.building import difference, gathered, is_zero, product
from fisym.present.explanation.citing import Citer
from fisym.present.explanation.equations import Equations
from fisym.present.explanation.moves import Ground
from fisym.present.explanation.plans import (
    Link,
    Telling,
    backwards,
)
from fisym.present.explanation.rivals import Fraction, Rivals
from fisym.present.explanation.summands import Summand
from fisym.present.explanation.toolkit import Toolkit
from fisym.prover.algebra import law_of
from fisym.prover.budget import Exhausted

_LEMMA_STEPS = 15_000
_PROOF_STEPS = 200_000
"""For all the inequalities of a proof that are proved again."""
_WORK_KEPT_BACK = 15_000
"""In moves tried. Other proofs are a luxury, which must leave enough for the steps that are needed."""
_MOST_SEARCHES = 8
_MOST_PREPARATION = 4
"""In lines, for the hypotheses of a lemma that is to take the place of the search's own proof."""


class Inequalities:
    def __init__(self, kit: Toolkit, citer: Citer, equations: Equations) -> None:
        self._kit, self._citer, self._equations = kit, citer, equations
        self._steps_left, self._rivals = _PROOF_STEPS, Rivals(kit)

    def tellings(self, relation: Comparison, fact: Fact) -> Iterator[Telling]:
        core, equations = self._core(fact)
        if self._kit.is_huge or (core is fact and not reasons.is_built(fact)):
            return
        yield from self._by_its_summands(relation, fact, looks_ahead=False)
        certified = partial(self._equations.as_certified, equations=equations)
        yield partial(self._as_gap, relation, self._kit.splitter.summands(core, False), certified)

    def proved_again(self, relation: Comparison, fact: Fact) -> list[Link] | None:
        """By one lemma, or by the signs of its terms, once the sides are in a simpler form."""
        if self._steps_left <= 0:
            return None
        scope, sides = self._kit.scope, [self._kit.speller.tidy(side) for side in _descending(relation)]
        rules = self._kit.grounds.rules(sides, [fact], False, [], self._citer.open)
        pairs = combinations_of(*(self._kit.router.simpler_forms(side, rules) for side in sides))
        prover = self._rivals.prover()
        nearest = sorted(pairs, key=lambda pair: self._kit.router.distance(pair[0] - pair[1]))
        # A lemma about a sum, such as Weyl's, needs to see the sum behind a name.
        sums = [r for r in rules if r.is_plain and r.ground.kind == "define" and len(r.replacement.terms) > 1]
        mover = self._kit.mover
        for pair in nearest[:_MOST_SEARCHES]:
            larger, smaller = (mover.everywhere(side, mover.mirrored(*sums)) for side in pair)
            nearest += [(larger, smaller)] if (larger, smaller) not in nearest else []
        # First with lemmas whose hypotheses are evident, and then with a brief search for those.
        attempts = [*((pair, 0) for pair in nearest), *((pair, 1) for pair in nearest[:_MOST_SEARCHES])]
        for (larger, smaller), effort in attempts:
            scope.structure.study(self._kit.speller.term(larger) >= self._kit.speller.term(smaller))
            scope.budget.allow(steps := min(_LEMMA_STEPS, self._steps_left))
            goal, fresh, sign = (fact.predicate, (larger - smaller,)), prover.afresh(), None
            with suppress(Exhausted):
                sign = fresh.prove(goal, 0) or fresh.matcher.backwards(scope.library.matched, goal, effort)
            self._steps_left -= steps - scope.budget.left
            if sign and self._kit.grounds.cost(sign) < _MOST_PREPARATION:
                return self._as_chain(relation, self._kit.splitter.summands(sign, True), fact, sign)
        return None

    def as_fractions(self, relation: Comparison, fact: Fact) -> Iterator[Telling]:
        sides = [self._kit.speller.tidy(side) for side in _descending(relation)]
        rules = self._equations.rules_for(sides, [fact], with_derived=False, looks_ahead=True)
        for fraction in self._rivals.fractions(sides[0] - sides[1], rules, relation.sign in ("<", ">")):
            yield partial(self._as_a_fraction, relation, fraction, fact)

    def other_ways(self, relation: Comparison, fact: Fact) -> Iterator[Telling]:
        """By other proofs than the search's, of the sides as they stand or once they are worked out."""
        yield from self.as_fractions(relation, fact)
        sides = [self._kit.speller.tidy(side) for side in _descending(relation)]
        rules = self._equations.rules_for(sides, [fact], with_derived=False, looks_ahead=True)
        seen, strict = set(), relation.sign in ("<", ">")
        own = [fact] if strict else [self._rivals.with_plain_frames(fact, rules), fact]
        for sign in chain(own, self._rivals.signs(sides, rules, strict)):
            if self._kit.router.work < _WORK_KEPT_BACK:
                return
            parts = frozenset(part.gap for part in self._kit.splitter.summands(self._core(sign)[0], True))
            if parts not in seen:
                seen.add(parts)
                yield from self._by_its_summands(relation, sign, looks_ahead=True)

    def _by_its_summands(self, relation: Comparison, sign: Fact, looks_ahead: bool) -> Iterator[Telling]:
        core = self._core(sign)[0]
        deep, shallow = (self._kit.splitter.summands(core, through) for through in (True, False))
        choices = [deep] if [p.fact.poly for p in deep] == [p.fact.poly for p in shallow] else [deep, shallow]
        routed = partial(self._equations.routed, certificate=[sign], looks_ahead=looks_ahead)
        for parts in choices:
            if not all(is_zero(part.smaller) for part in parts):
                yield partial(self._as_chain, relation, parts, sign)
            yield partial(self._as_gap, relation, parts, routed)
        if looks_ahead:
            yield partial(
                self._as_gap, relation, deep, partial(routed, prepare=self._kit.preparation.scalars)
            )

    def _core(self, sign: Fact) -> tuple[Fact, list[Fact]]:
        """The sign before it was rewritten, and the equations that did that."""
        core, equations = sign, list[Fact]()
        while core.rule == "rewrite" or law_of(core) == "weaken":
            if core is not sign and self._kit.evidence.is_single(core):
                break
            equations += core.premises[1:]
            core = core.premises[0]
        return core, equations

    def _as_chain(self, relation: Comparison, parts: Sequence[Summand], *facts: Fact) -> list[Link] | None:
        """From one side to the other, with one inequality on a line."""
        signed = [part for part in parts if is_zero(part.smaller)]
        bounds = []
        for part in [
            *(part for part in parts if part not in signed),
            *([self._sum(signed)] if signed else []),
        ]:
            bounds.append(
                Ground(self._kit.sight.tidy(part.fact.poly), (), is_one_sided=is_zero(part.smaller))
            )
            self._equations.bounds[bounds[-1]] = part
            self._kit.grounds.written[bounds[-1]] = part.larger >= part.smaller
        if relation.sign in ("<", ">") and all(part.fact.predicate != DEFINITE for part in parts):
            return None
        is_rising = "<" in relation.sign
        larger, smaller = _descending(relation)
        links = self._equations.routed(larger, smaller, facts, bounds=bounds)
        return backwards(links) if links and is_rising else links

    def _as_gap(
        self,
        relation: Comparison,
        parts: Sequence[Summand],
        calculate: Callable[[Term, Term], list[Link] | None],
    ) -> list[Link] | None:
        """The difference of the sides, brought into a form that shows its sign."""
        gap = as_scalar(difference(*_descending(relation)))
        whole = self._sum(parts)
        links = [] if self._kit.calculator.is_reordered(gap, whole.larger) else calculate(gap, whole.larger)
        if links is None:
            return None
        sign = Comparison(relation.sign.replace("<", ">"), whole.larger if links else gap, 0)
        return [*links, Link(sign, self._citer.reasons_for(whole), [whole.fact])]

    def _as_a_fraction(self, relation: Comparison, fraction: Fraction, fact: Fact) -> list[Link] | None:
        """Over a common denominator, after which only the numerator is worked on."""
        kit, routed = self._kit, partial(self._equations.routed, looks_ahead=True)
        multiplier, *_ = kit.splitter.summands(fraction.multiplier, True)
        whole = self._sum(kit.splitter.summands(self._core(fraction.sign)[0], True))
        gap, numerator = as_scalar(difference(*_descending(relation))), kit.speller.term(fraction.numerator)

        def over(term: Term) -> Term:
            return product([term, multiplier.gap])

        def unless_the_same(start: Term, end: Term) -> list[Link] | None:
            return (
                [] if kit.calculator.is_reordered(start, end) else routed(start, end, [fact, fraction.sign])
            )

        inner = unless_the_same(numerator, whole.larger)
        last = over(whole.larger)
        opening = unless_the_same(gap, over(numerator) if inner else last)
        if inner is None or opening is None or (inner and not opening):
            return None
        links = [
            *opening,
            *(link._replace(relation=equal(*map(over, link.relation.operands))) for link in inner),
        ]
        sign = Comparison(relation.sign.replace("<", ">"), last if links else gap, 0)
        citations = [*self._citer.reasons_for(whole), *self._citer.reasons_for(multiplier)]
        return [*links, Link(sign, citations, [kit.scope.algebra.scale(fraction.multiplier, whole.fact)])]

    def _sum(self, parts: Sequence[Summand]) -> Summand:
        fact = self._kit.scope.algebra.add(part.fact for part in parts)
        return Summand(
            fact,
            gap := gathered([part.gap for part in parts]),
            self._kit.speller.term(Poly({}, fact.poly.shape)),
            gap,
            tuple(cited for part in parts for cited in part.cited),
            tuple(law for part in parts for law in part.laws),
        )


def _descending(relation: Comparison) -> Sequence[Term]:
    return relation.operands[:: -1 if "<" in relation.sign else 1]
