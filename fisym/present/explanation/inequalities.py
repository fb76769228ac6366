"""The ways to tell an inequality: from one side to the other, or by the sign of their difference."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product as combinations_of

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.nodes import Term, as_scalar
from fisym.logic.terms.relations import Comparison
from fisym.present.explanation import reasons
from fisym.present.explanation.building import difference, is_zero, total
from fisym.present.explanation.citing import Citer
from fisym.present.explanation.equations import Equations
from fisym.present.explanation.moves import Ground
from fisym.present.explanation.plans import (
    Link,
    Telling,
    backwards,
    cases_of,
)
from fisym.present.explanation.reasons import law_of
from fisym.present.explanation.summands import Summand
from fisym.present.explanation.toolkit import Toolkit
from fisym.prover.budget import Exhausted
from fisym.prover.prover import Prover

_LEMMA_STEPS = 15_000
_PROOF_STEPS = 200_000
"""For all the inequalities of a proof that are proved again."""
_SEARCH_STEPS = 100_000
_MOST_SEARCHES = 8
_MOST_PREPARATION = 4
"""In lines, for the hypotheses of a lemma that is to take the place of the search's own proof."""


class Inequalities:
    def __init__(self, kit: Toolkit, citer: Citer, equations: Equations) -> None:
        self._kit, self._citer, self._equations = kit, citer, equations
        self._steps_left = _PROOF_STEPS

    def tellings(self, relation: Comparison, fact: Fact) -> Iterator[Telling]:
        core, equations = fact, list[Fact]()
        while core.rule == "rewrite" or law_of(core) == "weaken":
            if core is not fact and self._kit.evidence.is_single(core):
                break
            equations += core.premises[1:]
            core = core.premises[0]
        if self._kit.is_huge or (core is fact and not reasons.is_built(fact)):
            return
        deep, shallow = (self._kit.splitter.summands(core, through) for through in (True, False))
        choices = [deep] if [p.fact.poly for p in deep] == [p.fact.poly for p in shallow] else [deep, shallow]
        for parts in choices:
            if not all(is_zero(part.smaller) for part in parts):
                yield partial(self._as_chain, relation, parts, fact)
            yield partial(self._as_gap, relation, parts, partial(self._equations.routed, certificate=[fact]))
        yield partial(
            self._as_gap, relation, shallow, partial(self._equations.as_certified, equations=equations)
        )

    def proved_again(self, relation: Comparison, fact: Fact) -> list[Link] | None:
        """By one lemma, or by the signs of its terms, once the sides are in a simpler form."""
        if self._steps_left <= 0:
            return None
        scope, sides = self._kit.scope, [self._kit.speller.tidy(side) for side in _descending(relation)]
        rules = self._kit.grounds.rules(sides, [fact], False, [], self._citer.open)
        pairs = combinations_of(*(self._kit.router.simpler_forms(side, rules) for side in sides))
        prover = self._prover()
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

    def simplified_first(self, relation: Comparison, fact: Fact) -> list[Link] | None:
        """Work out both sides, and search anew for the sign of what is left, with its names kept."""
        kit, scope = self._kit, self._kit.scope
        sides = [kit.speller.tidy(side) for side in _descending(relation)]
        rules = kit.grounds.rules(sides, [], False, [], self._citer.open)
        forms = [[side, *(form for _, form in kit.router.simplifications(side, rules))] for side in sides]
        larger, smaller = (
            min(own, key=lambda form: (kit.sight.is_random(form), kit.sight.size(form))) for own in forms
        )
        if [larger, smaller] == sides:
            return None
        scope.structure.study(kit.speller.term(larger) >= kit.speller.term(smaller))
        for unfolding in (False, True):
            scope.budget.allow(_SEARCH_STEPS)
            with suppress(Exhausted), scope.budget.metering():
                if sign := self._prover(unfolding).prove((fact.predicate, (larger - smaller,))):
                    break
        else:
            return None
        parts = kit.splitter.summands(sign, True)
        return self._as_gap(relation, parts, partial(self._equations.routed, certificate=[sign]))

    def _prover(self, unfolding: bool = True) -> Prover:
        scope = self._kit.scope
        existence = [fact for fact in scope.established.values() if not cases_of(scope, [fact])]
        return Prover(scope, [*scope.assumed.values(), *scope.cited, *existence], unfolding)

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

    def _sum(self, parts: Sequence[Summand]) -> Summand:
        fact = self._kit.scope.algebra.add(part.fact for part in parts)
        return Summand(
            fact,
            gap := total([part.gap for part in parts]),
            self._kit.speller.term(Poly({}, fact.poly.shape)),
            gap,
            tuple(cited for part in parts for cited in part.cited),
            tuple(law for part in parts for law in part.laws),
        )


def _descending(relation: Comparison) -> Sequence[Term]:
    return relation.operands[:: -1 if "<" in relation.sign else 1]
