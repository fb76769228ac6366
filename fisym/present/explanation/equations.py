"""The ways to tell an equation, and to write a calculation as lines with their reasons."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, pairwise

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.operators.gradient import Gradient
from fisym.logic.terms.nodes import Block, Term, as_scalar
from fisym.logic.terms.relations import Comparison, Property, Relation, equal
from fisym.present.explanation import reasons
from fisym.present.explanation.building import product, summands
from fisym.present.explanation.calculation import Stop
from fisym.present.explanation.citing import Citer
from fisym.present.explanation.moves import Ground, Move, Rule
from fisym.present.explanation.plans import (
    Citation,
    Link,
    Plan,
    Telling,
    backwards,
    cases_of,
)
from fisym.present.explanation.reasons import MERGED, is_derived
from fisym.present.explanation.routes import Frame, Route
from fisym.present.explanation.statements import is_equation, sides_of
from fisym.present.explanation.summands import Summand
from fisym.present.explanation.toolkit import Toolkit
from fisym.prover.algebra import below, law_of
from fisym.prover.budget import Exhausted
from fisym.prover.prover import Prover
from fisym.suite.records.proofs import Reason

_ROUTE_WORK, _BRIDGE_WORK = 1_500, 200
"""In moves tried."""
_LOOKS_AHEAD = 3
_ABSTRACT_STEPS, _SECOND_PROOF_STEPS = 15_000, 60_000


class Equations:
    def __init__(self, kit: Toolkit, citer: Citer) -> None:
        self._kit, self._citer = kit, citer
        self.bounds: dict[Ground, Summand] = {}

    def tellings(self, relation: Relation, fact: Fact) -> Iterator[Telling]:
        start, end = sides_of(relation)
        certificate = [fact] if is_derived(fact) or fact.rule == "congruent" else fact.premises
        yield partial(self.routed, start, end, certificate, may_clear=True)
        preparation = self._kit.preparation
        for prepare in (preparation.products, preparation.steps, preparation.closed_forms):
            yield partial(self.routed, start, end, certificate, may_clear=True, prepare=prepare)
        yield partial(self.routed, start, end, certificate, may_clear=True, looks_ahead=True)
        for prepare in (preparation.scalars, preparation.names):
            yield partial(self.routed, start, end, certificate, prepare=prepare, looks_ahead=True)
        if len(self._citer.open) == 1 and any(used.rule == "define" for used in below([fact])):
            yield partial(self._without_definitions, start, end, fact)
        if len(self._citer.open) == 1 and (plain := self._without_traces(fact)):
            yield partial(self.routed, start, end, [plain], with_derived=True)
            yield partial(self.as_certified, start, end, [plain])
        if not self._kit.is_huge and is_derived(fact):
            yield partial(self.routed, start, end, certificate, with_derived=True)
            yield partial(self.as_certified, start, end, [fact])

    def _without_definitions(self, start: Term, end: Term, fact: Fact) -> list[Link] | None:
        """The search writes out every name, even where the equation holds whatever the names stand for."""
        scope = self._kit.scope
        scope.budget.allow(_ABSTRACT_STEPS)
        plain = Prover(scope, scope.assumed.values()).zero(fact.poly, 1)
        return self.routed(start, end, [plain], may_clear=True) if plain else None

    def _without_traces(self, fact: Fact) -> Fact | None:
        """The search may turn x'Ay into a trace, which is a detour where the equation has none."""
        scope, sight = self._kit.scope, self._kit.sight
        if not any(law_of(used) == "trace" and sight.brings_a_trace(used.poly) for used in below([fact])):
            return None
        scope.budget.allow(_SECOND_PROOF_STEPS)
        prover = Prover(scope, scope.assumed.values(), unfolding=True)
        prover.traces.keeps_forms = True
        with suppress(Exhausted):
            return prover.zero(fact.poly, 2)
        return None

    def by_its_rule(self, relation: Relation, fact: Fact) -> list[Link]:
        """In one line, once any gradient is written out."""
        citations = self._citer.by_its_rule(fact)
        if not isinstance(relation, Comparison):
            return [Link(relation, citations, [fact])]
        first, last = map(self._kit.calculator.differentiated, relation.operands)
        middle = Link(Comparison(relation.sign, first, last), citations, [fact])
        return [*_chain_rule(relation.left, first), middle, *_chain_rule(last, relation.right)]

    def in_a_plain_form(self, relation: Property, fact: Fact) -> list[Link] | None:
        """The matrix equals one that shows the property in the way it is written."""
        (matrix,) = relation.operands
        poly = self._kit.speller.tidy(matrix)
        for form in self._kit.router.simpler_forms(
            poly, self._kit.grounds.rules([poly], [fact], False, [], self._citer.open)
        ):
            shown = self._kit.sight.plainly(form, fact.predicate)
            if shown and (links := self.routed(matrix, self._kit.speller.term(form), [fact])):
                step = Plan(equal(matrix, self._kit.speller.term(form)), links)
                given = [r for r in reasons.reasons(self._kit.scope, shown, {}) if r.kind == "hypothesis"]
                return [Link(relation, [step, *given], [fact])]
        return None

    def routed(
        self,
        start: Term,
        end: Term,
        certificate: Sequence[Fact],
        bounds: Sequence[Ground] = (),
        may_clear: bool = False,
        with_derived: bool = False,
        prepare: Callable[[Sequence[Poly], Sequence[Rule]], list[Rule]] | None = None,
        looks_ahead: bool = False,
    ) -> list[Link] | None:
        """`prepare` gives steps that come before the calculation, and without any there is none."""
        ends = [self._kit.speller.tidy(side) for side in (start, end)]
        polys = [*ends, *(bound.poly for bound in bounds)]
        rules = self.rules_for(polys, certificate, with_derived, looks_ahead)
        if prepare:
            if not (steps := prepare(ends, rules)):
                return None
            rules = self.rules_for(polys, certificate, with_derived, looks_ahead, steps)
        route = self._kit.router.route(ends[0], ends[1], rules, _ROUTE_WORK, bounds, may_clear)
        if route is None:
            return None
        if route.frame == Frame():
            return self._along(start, end, route)
        left, right = ([self._kit.speller.term(side)] if side else [] for side in route.frame)
        written = [as_scalar(product([*left, side, *right])) for side in (start, end)]
        cleared = list(map(self._kit.calculator.shorter, written, (route.start, route.end)))
        is_turned = route.start.constant is not None
        if not (route.opening or route.closing):
            # Multiplying out is the whole calculation, so the side that needs it stays as it is written.
            is_turned = len(summands(end)) >= len(summands(start))
            cleared[is_turned] = written[is_turned]
        links = self._along(cleared[0], cleared[1], route)
        if is_turned:
            cleared, links = cleared[::-1], backwards(links)
        step = Plan(equal(*cleared), links, self._case_of(route))
        return [Link(equal(start, end), [step, *map(reasons.has_inverse, left + right)], ())]

    def bridged(self, links: Sequence[Link], start: int, stop: int) -> list[Link] | None:
        """With another calculation for these lines, which may use all that they pass through."""
        stretch, kit = links[start:stop], self._kit
        if not all(is_equation(link.relation) for link in stretch):
            return None
        terms = [stretch[0].relation.operands[0], *(link.relation.operands[1] for link in stretch)]
        if any(term.has(Gradient) for term in terms):
            return None
        polys = list(map(kit.speller.tidy, terms))
        cited = [step for link in stretch for step in link.citations if isinstance(step, Plan)]
        steps = [
            rule
            for ground, step in self._citer.plans.items()
            if isinstance(ground, Ground) and ground.route and step in cited
            for rule in kit.mover.rules(ground, ground.route.start)
            if rule.is_plain
        ]
        rules = self.rules_for(polys, [fact for link in stretch for fact in link.facts], False, False, steps)
        route = kit.router.route(polys[0], polys[-1], rules, _BRIDGE_WORK)
        bridge = self._along(terms[0], terms[-1], route) if route else []
        most = len(stretch) - all(link.is_natural for link in stretch)
        return [*links[:start], *bridge, *links[stop:]] if 0 < len(bridge) <= most else None

    def rules_for(
        self,
        polys: Sequence[Poly],
        certificate: Sequence[Fact],
        with_derived: bool,
        looks_ahead: bool,
        steps: Sequence[Rule] = (),
    ) -> list[Rule]:
        """If it `looks_ahead`, also the lemmas that apply only once the terms are worked out."""
        plans, met = self._citer.plans, list(polys)
        told = [fact for fact, plan in plans.items() if isinstance(fact, Fact) and not plan.assuming]
        rules = [*steps, *self._kit.grounds.rules(met, certificate, with_derived, told, self._citer.open)]
        for _ in range(_LOOKS_AHEAD if looks_ahead else 0):
            folded = [form for poly in polys for _, form in self._kit.router.foldings(poly, rules)]
            paths = (self._kit.router.simplifications(poly, rules) for poly in (*polys, *folded))
            if not (new := [form for path in paths for _, form in path if form not in met]):
                break
            met += new
            rules = [*steps, *self._kit.grounds.rules(met, certificate, with_derived, told, self._citer.open)]
        return rules

    def _case_of(self, route: Route) -> tuple[Relation, ...]:
        facts = [fact for move, _ in route.opening + route.closing for g in move.grounds for fact in g.facts]
        return cases_of(self._kit.scope, facts)

    def _along(self, start: Term, end: Term, route: Route) -> list[Link]:
        return self._linked(
            start,
            end,
            lambda first, last: self._kit.calculator.stops(first, last, route, self._kit.grounds.written),
        )

    def as_certified(self, start: Term, end: Term, equations: Sequence[Fact]) -> list[Link]:
        """By the very equations with which the search got there."""
        path = self._kit.chains.path(self._kit.speller.poly(start), equations)
        return self._linked(start, end, lambda first, last: self._kit.calculator.spelled(first, last, path))

    def _linked(self, start: Term, end: Term, between: Callable[[Term, Term], list[Stop]]) -> list[Link]:
        start, end = as_scalar(start), as_scalar(end)
        first, last = (self._kit.calculator.differentiated(side) for side in (start, end))
        stops = between(first, last)
        links = [self._link(before.term, stop) for before, stop in pairwise(stops)]
        return [*_chain_rule(start, first), *links, *_chain_rule(last, end)] or [
            Link(equal(start, end), (), ())
        ]

    def _link(self, before: Term, stop: Stop) -> Link:
        link = self._plain_link(before, stop)
        names = self._names_in_passing(link, stop.move == Move())
        names += self._names_on_one_side(link, stop.move) if stop.move and stop.move.rules else []
        cited = [citation for fact in names for citation in self._citer.cite(fact)]
        return link._replace(citations=[*link.citations, *cited], facts=[*link.facts, *names])

    def _names_in_passing(self, link: Link, is_inverting: bool) -> list[Fact]:
        """The definitions by which an operator's argument, in the line or in what it cites, is a name."""
        polys = [*map(self._kit.speller.poly, link.relation.operands), *(fact.poly for fact in link.facts)]
        if is_inverting:
            polys += [self._kit.mover.with_products_inverted(self._kit.sight.tidy(side)) for side in polys]
        return self._kit.sight.definitions_behind(polys)

    def _names_on_one_side(self, link: Link, move: Move) -> list[Fact]:
        """A substitution may make an operator's argument the body of a name, which is then written for it."""
        sight, algebra = self._kit.sight, self._kit.scope.algebra
        one, other = (sight.letters_in(self._kit.speller.poly(side)) for side in link.relation.operands)
        cited = set().union(*(sight.letters_in(ground.poly) for ground in move.grounds))
        values = [
            [algebra.letters[c] for c in side if sight.is_opaque(c)] for side in (one - other, other - one)
        ]
        kinds = {value.kind for value in values[0]} & {value.kind for value in values[1]}
        wholes = [poly for value in chain(*values) if value.kind in kinds for poly in value.arguments]
        names = set().union(
            *(sight.letters_in(poly) for poly in wholes if sight.tidy(poly) in sight.names.values())
        )
        return [
            algebra.define(c)
            for c in sorted(names & (one ^ other) - cited)
            if algebra.letters[c].kind == "named"
        ]

    def _plain_link(self, before: Term, stop: Stop) -> Link:
        move, unfolded = stop.move, reasons.notation_unfolded(before, stop.term)
        if move is None:
            return Link(
                equal(before, stop.term), unfolded or self._kit.evidence.contractions(before, stop.term), ()
            )
        if move.bound:
            part = self.bounds[move.bound]
            sign = ">" if part.fact.predicate == DEFINITE else ">="
            return Link(Comparison(sign, before, stop.term), self._citer.reasons_for(part), [part.fact])
        citations: list[Citation] = [] if move.grounds else [reasons.INVERSE_OF_PRODUCT]
        citations += [citation for ground in move.grounds for citation in self._cite_ground(ground)]
        citations = self._as_solved(move, before, stop.term) or citations
        citations += [MERGED] if move.is_merged else []
        facts = [fact for ground in move.grounds if not ground.route for fact in ground.facts]
        return Link(equal(before, stop.term), [*citations, *unfolded], [*facts, *move.sums], not move.sums)

    def _as_solved(self, move: Move, *sides: Term) -> list[Citation]:
        """A definition in the form in which it is used, as in ΛΦΛ' = Σ − Ψ, unless its body is shown."""
        if len(move.rules) != 1 or (rule := move.rules[0]).is_plain or rule.ground.kind != "define":
            return []
        definition = self._kit.grounds.written[rule.ground]
        body = self._kit.speller.tidy(definition.operands[1])
        shown = (self._kit.speller.tidy(part) for side in sides for part in reasons.outside_names(side))
        is_gone = any(definition.operands[0] not in reasons.outside_names(side) for side in sides)
        is_written_out = type(definition.operands[1]) is Block or (
            is_gone and definition.operands[1].is_random
        )
        if len(body.terms) == 1 or body in shown or is_written_out:
            return []
        replaced = rule.replaced
        solved = equal(self._kit.speller.term(replaced), self._kit.speller.term(rule.replacement))
        return [Reason("definition", relation=solved)]

    def _cite_ground(self, ground: Ground) -> list[Citation]:
        cited = [citation for fact in ground.facts for citation in self._citer.cite(fact)]
        if ground.inverts and ground.route:
            matrix = self._kit.scope.algebra.letters[spelling(ground.route.start)[0]].arguments[0]
            cited += [*self._cite_ground(ground.inverts), reasons.has_inverse(self._kit.speller.term(matrix))]
        if ground.route is None:
            return cited
        if ground not in self._citer.plans:
            sides = self._kit.speller.expanded(ground.route.start), self._kit.speller.term(ground.route.end)
            links = (
                self._along(*sides, ground.route)
                if ground.route.opening or ground.route.closing
                else [Link(equal(*sides), cited, ground.facts)]
            )
            self._citer.plans[ground] = Plan(equal(*sides), links, self._case_of(ground.route))
        return [self._citer.plans[ground]]


def _chain_rule(one: Term, other: Term) -> list[Link]:
    return [Link(equal(one, other), [reasons.CHAIN_RULE], ())] if one != other else []
