"""Writes a route as the terms of a calculation, keeping the author's grouping for as long as it can."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, combinations, islice, pairwise
from math import prod
from typing import NamedTuple

from fisym.errors import InputError
from fisym.logic.kernel.polynomials import Monomial, Poly
from fisym.logic.operators.correlation import Correlation
from fisym.logic.operators.gradient import Gradient
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import OMEGA
from fisym.logic.terms.nodes import Term, as_scalar
from fisym.logic.terms.notation import OnlyEntry, Quotient
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Relation
from fisym.present.explanation.building import factors_of, length, product, summands, total, with_operands
from fisym.present.explanation.moves import Ground, Move, Mover, Rule
from fisym.present.explanation.routes import Route
from fisym.present.explanation.sight import Sight
from fisym.present.explanation.spelling import Speller

# A reader multiplies out this many products, or cancels this many symbols, in the course of another step.
_FEW_PRODUCTS = 4
_FEW_SYMBOLS = 12
_MOST_CHOICES = 40
_LONG_LINE = 60
_LONGEST_GRADIENT = 60
"""In symbols. Up to this, a gradient is first shown as the chain rule gives it."""

# The way down to a subterm, and for a run of its factors where that starts and stops.
_Site = tuple[int, ...]


class Stop(NamedTuple):
    """A term of a calculation, and the move from the term before. With no move, it is only algebra."""

    term: Term
    move: Move | None = None


class OutOfSight(Exception):
    """An inequality would be applied where neither of its sides can be seen."""


class Calculator:
    def __init__(self, sight: Sight, speller: Speller, mover: Mover) -> None:
        self._sight, self._speller, self._mover = sight, speller, mover

    def stops(self, start: Term, end: Term, route: Route, written: Mapping[Ground, Relation]) -> list[Stop]:
        """`written` has each ground as it is stated, and a bound as larger ≥ smaller."""
        opening = self._half(start, route.start, route.opening, written, is_opening=True)
        closing = self._half(end, route.end, route.closing, written, is_opening=False)
        for half, facing in ((opening, closing), (closing, opening)):
            last = half[-1]
            if len(half) > 1 and last.move is None and self.is_light(half[-2].term, facing[-1].term):
                half.pop()
        one, other = opening[-1].term, closing[-1].term
        droppable = [half for half in (opening, closing) if len(half) > 1]
        if self.is_reordered(one, other) and droppable:
            self._meet(droppable[0], other if droppable[0] is opening else one)
        elif droppable and self.is_light(one, other):
            longer = max(droppable, key=lambda half: (not _shows_a_bound(half), length(half[-1].term)))
            self._meet(longer, other if longer is opening else one)
        stops = list(opening)
        if opening[-1].term != closing[-1].term:
            stops.append(Stop(closing[-1].term))
        stops += [Stop(closing[at - 1].term, closing[at].move) for at in range(len(closing) - 1, 0, -1)]
        # Two lines of plain algebra in a row are one.
        inner = [stop for stop, following in pairwise(stops[1:]) if stop.move or following.move]
        return [stops[0], *inner, *stops[1:][-1:]]

    def spelled(self, start: Term, end: Term, path: Sequence[tuple[Move | None, Poly]]) -> list[Stop]:
        """A path whose moves are not substitutions, so that each term is written afresh."""
        stops = [Stop(start)]
        for move, reached in path:
            if move:
                stops.append(Stop(self._speller.term(reached), move))
            else:
                self._rearrange(stops, self._speller.term(reached))
        if len(stops) > 1 and (stops[-1].move is None or self.is_light(stops[-1].term, end)):
            self._meet(stops, end)
        return stops if stops[-1].term == end else [*stops, Stop(end)]

    def shorter(self, term: Term, poly: Poly) -> Term:
        plain = self._speller.term(poly)
        return (
            plain
            if length(plain) <= length(term) and plain.shape == as_scalar(term).shape
            else as_scalar(term)
        )

    def differentiated(self, term: Term) -> Term:
        """With each gradient written out."""
        if type(term) is Gradient:
            # One term for each place where the variable stands, with its factors in short.
            terms = [
                product([self.shorter(factor, self._speller.tidy(factor)) for factor in factors_of(summand)])
                for summand in summands(self.differentiated(term.meaning))
            ]
            raw = as_scalar(total(terms))
            return raw if length(raw) <= _LONGEST_GRADIENT else self.shorter(raw, self._speller.tidy(term))
        if type(term) is nodes.Named or not term.operands:
            return term
        return with_operands(term, [self.differentiated(operand) for operand in term.operands])

    @staticmethod
    def _meet(half: list[Stop], term: Term) -> None:
        half[-1] = half[-1]._replace(term=term)

    def is_light(self, one: Term, other: Term) -> bool:
        """Whether a reader gets from one to the other in passing."""
        if self._speller.tidy(one) != self._speller.tidy(other):
            return False
        termwise = [self._sight.termwise(self._speller.poly(term)) for term in (one, other)]
        if termwise[0] != termwise[1]:
            return False  # Fractions are added up, or a sum meets its inverse.
        cancelled = abs(length(one) - length(other))
        if cancelled > _FEW_SYMBOLS and _products(one) == _products(other):
            return False
        if cancelled > _FEW_SYMBOLS / 2 and one.has(nodes.Trace) != other.has(nodes.Trace):
            return False  # A trace is worked out, for which its factors must first be turned round.
        plain = len(self._speller.tidy(one).terms)
        return all(
            _products(term) <= max(_FEW_PRODUCTS, min(plain, 6), len(summands(term))) for term in (one, other)
        )

    def _half(
        self,
        term: Term,
        poly: Poly,
        path: Sequence[tuple[Move, Poly]],
        written: Mapping[Ground, Relation],
        is_opening: bool,
    ) -> list[Stop]:
        stops = [Stop(term)]
        for move, reached in path:
            if move.bound:
                before, after = self._bounded(stops[-1].term, poly, written[move.bound], is_opening)
            else:
                before, after = self._substituted(stops[-1].term, poly, reached, move, written)
            self._rearrange(stops, before)
            stops.append(Stop(after, move))
            uncancelled = self._sight.termwise(self._speller.poly(after))
            if uncancelled != reached and not move.bound and (grouped := self._speller.factored(uncancelled)):
                self._rearrange(stops, grouped if self.is_light(after, grouped) else after)
            shortest = self._speller.term(reached)
            if not move.bound and length(shortest) < 0.75 * length(after):
                self._rearrange(stops, shortest)
            poly = reached
        return stops

    def _rearrange(self, stops: list[Stop], term: Term) -> None:
        """Goes on to an equal term, on a line of its own unless the step before can take that on."""
        last = stops[-1]
        if self.is_reordered(last.term, term):
            return
        if len(stops) == 1:
            if not self.is_light(last.term, term):
                stops.append(Stop(term))
        elif last.move is None or (self.is_light(last.term, term) and not last.move.bound):
            stops[-1] = last._replace(term=term)
        elif not self.is_light(last.term, term):
            stops.append(Stop(term))

    def is_reordered(self, one: Term, other: Term) -> bool:
        one, other = (term.operands[0] if type(term) is OnlyEntry else term for term in (one, other))
        if self._speller.tidy(one) != self._speller.tidy(other) or abs(length(one) - length(other)) > 0.5:
            return False
        return Counter(map(self._speller.tidy, summands(one))) == Counter(
            map(self._speller.tidy, summands(other))
        )

    def _bounded(self, term: Term, poly: Poly, bound: Relation, is_opening: bool) -> tuple[Term, Term]:
        """The terms on either side of an inequality, with the sides of its bound in sight."""
        old, new = bound.operands[:: 1 if is_opening else -1]
        rest = poly - self._speller.tidy(old)
        if not self._sight.fingerprint(rest):
            return old, new
        if rest == poly:
            return term, total([term, new])
        if len(rest.terms) < len(poly.terms) or not self._speller.tidy(new).terms:
            others = self._speller.term(rest)
            return total([others, old]), total([others, new])
        reached = rest + self._speller.tidy(new)
        if len((poly - reached).terms) <= _FEW_PRODUCTS and all(
            len(s) < 2 for _, s in (poly - reached).terms
        ):
            return term, self._speller.term(reached)  # Some terms only change sides.
        raise OutOfSight

    def _substituted(
        self, term: Term, poly: Poly, reached: Poly, move: Move, written: Mapping[Ground, Relation]
    ) -> tuple[Term, Term]:
        """A form in which what is replaced can be seen, and that form with it replaced."""
        shortest, result = self._speller.term(poly), self._speller.term(reached)
        # A law about a sum, such as a rank, is solved for one of its terms but applies to them all.
        is_folding = len(reached.terms) < len(poly.terms) or all(
            g.kind == "instantiate" for g in move.grounds
        )
        if is_folding and not any(rule.is_plain for rule in move.rules):
            return (term if length(term) <= length(shortest) else shortest), result
        replacements = {
            (rule.word, rule.scalars): self._replacement(rule, written.get(rule.ground))
            for rule in self._mover.mirrored(*move.rules)
        }
        target = self._sight.fingerprint(reached)
        for form in dict.fromkeys([term, shortest, self._speller.expanded(poly)]) if replacements else ():
            if (after := self._replaced(form, replacements, target)) is not None:
                grouped = self._with_covariances_expanded(term) if length(form) > _LONG_LINE else form
                if length(grouped) < length(form):
                    shorter = self._replaced(grouped, replacements, target)
                    form, after = (form, after) if shorter is None else (grouped, shorter)
                return form, after
        return (term if length(term) <= length(shortest) else shortest), result

    def _with_covariances_expanded(self, term: Term) -> Term:
        """Each in its place, so that their products and quotients are not multiplied out."""
        if type(term) is nodes.Covariance:
            return self._speller.term(self._speller.tidy(term))
        if type(term) is Correlation:
            first, second = term.operands
            across, *variances = (
                as_scalar(self._with_covariances_expanded(nodes.Covariance(*pair)))
                for pair in ((first, second), (first, first), (second, second))
            )
            return Quotient(across, Root(product(variances)))
        if type(term) is nodes.Named or not term.operands or term.is_random:
            return term
        return with_operands(term, [self._with_covariances_expanded(operand) for operand in term.operands])

    def _replacement(self, rule: Rule, equation: Relation | None) -> Term:
        for side in equation.operands if isinstance(equation, Comparison) else ():
            if self._speller.tidy(side) == rule.replacement:
                return nodes.as_scalar(side)
            if side.shape and not side.is_random and self._speller.tidy(side.T) == rule.replacement:
                return self._speller.transposed(side)
        if rule.replacement.shape[0] == OMEGA:
            return nodes.Number(
                0
            )  # The transpose of a random vector is never written, so it is never put in.
        return self._speller.term(rule.replacement)

    def _replaced(self, term: Term, replacements: Mapping[Monomial, Term], target: Hashable) -> Term | None:
        """Replaces at all the places, or at those which lead to the target."""
        sites: list[_Site] = []
        self._rebuilt(term, (), replacements, (), sites)
        # Σ⁻¹ stays where that comes to the same.
        outer = [site for site in sites if not _is_inverted_name(term, site)]
        some = chain.from_iterable(combinations(sites, size) for size in range(1, len(sites)))
        for chosen in islice(filter(None, chain([outer, sites], some)), _MOST_CHOICES):
            with suppress(InputError):
                result = self._rebuilt(term, (), replacements, chosen, [])
                if result.size == term.size and self._speller.fingerprint(result) == target:
                    return result
        return None

    def _rebuilt(
        self,
        term: Term,
        site: _Site,
        replacements: Mapping[Monomial, Term],
        chosen: Sequence[_Site],
        seen: list[_Site],
    ) -> Term:
        if (new := self._match(term, replacements)) is not None and type(term) is not nodes.Product:
            seen.append(site)
            return new if site in chosen else term
        if type(term) is nodes.Named or not term.operands:
            return term
        runs = dict(self._runs(term.operands, replacements)) if type(term) is nodes.Product else {}
        operands, at = [], 0
        while at < len(term.operands):
            stop, new = runs.get(at, (at + 1, None))
            if new is not None:
                seen.append((*site, at, stop))
            if new is not None and (*site, at, stop) in chosen:
                operands.append(new)
                at = stop
            else:
                operands.append(self._rebuilt(term.operands[at], (*site, at), replacements, chosen, seen))
                at += 1
        return with_operands(term, operands)

    def _runs(
        self, factors: Sequence[Term], replacements: Mapping[Monomial, Term]
    ) -> Iterator[tuple[int, tuple[int, Term]]]:
        for start in range(len(factors)):
            for stop in range(start + 2, len(factors) + 1):
                if any(self._match(factors[at], replacements) is not None for at in (start, stop - 1)):
                    continue
                if (new := self._match(nodes.Product(*factors[start:stop]), replacements)) is not None:
                    yield start, (stop, new)
                    break

    def _match(self, term: Term, replacements: Mapping[Monomial, Term]) -> Term | None:
        terms = self._speller.tidy(term).terms
        return replacements.get(next(iter(terms))) if list(terms.values()) == [1] else None


def _is_inverted_name(term: Term, site: _Site) -> bool:
    """Whether the site is a name that is the whole argument of an inverse or a root."""
    for place in site[:-1]:
        if place >= len(term.operands):
            return False
        term = term.operands[place]
    return type(term) in (Inverse, Root) and site[-1:] == (0,) and type(term.operands[0]) is nodes.Named


def _shows_a_bound(half: Sequence[Stop]) -> bool:
    return bool(half[-1].move and half[-1].move.bound)


def _products(term: Term) -> int:
    """How many products it multiplies out to, before any cancel."""
    if type(term) is nodes.Named or not term.operands:
        return 0 if type(term) is nodes.Zero else 1
    counts = [_products(operand) for operand in term.operands]
    if type(term) in (nodes.Sum, nodes.Block):
        return sum(counts)
    if type(term) is nodes.Power:
        return int(counts[0] ** term.exponent)
    if isinstance(term, Operation) and not term.is_linear:
        return 1
    return counts[0] if type(term) is Quotient else prod(counts)
