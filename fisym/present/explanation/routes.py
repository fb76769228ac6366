"""Looks for a short calculation from one term to another, working inwards from both ends.

The search that proved the claim completes equations, which is sure and roundabout. This one knows the claim
to be true, and makes only the moves that a person would make.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from heapq import heappop, heappush
from itertools import chain, count
from typing import NamedTuple

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly, TooLarge
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.present.explanation.moves import Ground, Move, Mover, Rule
from fisym.present.explanation.plans import width_cost
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import Algebra, law_of

# Costs are in printed lines.
_SOLVING = 0.4
"""Extra for a substitution that first solves its equation for some term."""
_PADDING = 2.0
"""Extra for a law that is solved for one of its terms and shortens nothing, which reads as adding zero."""
_CITING = 0.3
"""Extra for a law, so that a definition or an earlier claim is preferred where it does as well."""
_THROUGH_A_TRACE = 3.0
"""Extra for each line with a trace, in the proof of a claim that has none."""
_CLEARING = 1.5
"""For multiplying both sides by a matrix, and saying so."""
_SYMBOLS_PER_MOVE = 6
"""How much of the distance between the two ends a move is expected to close."""
_CAUTION = 0.5
"""How much the lines so far count beside the distance that is left. Less makes the search bolder."""
_FOLDING = 2
"""In symbols, by how much a term may grow when an identity folds part of it into one inverse."""
_LONGEST = 160
_MOST_FRAMES = 4
_SIMPLIFYING_MOVES, _SIMPLER_FORMS = 3, 4
_MOST_SIMPLIFICATIONS = 10
_LARGEST_FORM = 1000
"""In symbols. An equation such as P = APA' + Q can be put into itself for ever."""
_SECOND_THOUGHTS = 1.0
"""How much better another term must look, for its plain moves to go before the other moves of this one."""


class Frame(NamedTuple):
    """Invertible matrices by which both sides are multiplied, to clear them of inverses."""

    left: Poly | None = None
    right: Poly | None = None


class Route(NamedTuple):
    start: Poly
    end: Poly
    opening: list[tuple[Move, Poly]]
    """The moves from the start, with what each leads to."""
    closing: list[tuple[Move, Poly]]
    """The moves from the end, which lead to the same place."""
    cost: float
    frame: Frame = Frame()


@dataclass(eq=False, slots=True)
class _Stop:
    poly: Poly
    side: "_Side"
    cost: float = 0
    move: Move = field(default_factory=Move)
    previous: "_Stop | None" = None
    grounds: frozenset[Ground] = frozenset()

    def path(self) -> list[tuple[Move, Poly]]:
        return [*self.previous.path(), (self.move, self.poly)] if self.previous else []


@dataclass(eq=False)
class _Side:
    frame: Frame
    origin: Poly
    target: Poly
    is_opening: bool
    stops: dict[Hashable, _Stop] = field(default_factory=dict)
    facing: "dict[Hashable, _Stop]" = field(default_factory=dict)


class Router:
    def __init__(self, algebra: Algebra, sight: Sight, mover: Mover, work: int) -> None:
        self._algebra, self._sight, self._mover = algebra, sight, mover
        self.work = work
        """How many more moves may be tried, over all the routes of one proof."""
        self._hopeless: set[Hashable] = set()
        self._unfolded = cache(self._unfolded_weight)

    def route(
        self,
        start: Poly,
        end: Poly,
        rules: Sequence[Rule],
        work: int,
        bounds: Sequence[Ground] = (),
        may_clear: bool = False,
    ) -> Route | None:
        """`start` − `end` is the sum of the bounds, each of which is applied once."""
        start, end = self._sight.tidy(start), self._sight.tidy(end)
        moves = frozenset((r.word, r.scalars, r.replacement, r.is_plain, r.ground.cost) for r in rules)
        question = start, end, moves, tuple(bounds), may_clear
        if question in self._hopeless:
            return None
        search = _Search(self, self._sight, rules, frozenset(bounds), bounds)
        search.open(Frame(), start, end, 0)
        for frame in self._frames(start, end) if may_clear else ():
            search.open(frame, self._cleared(start, frame), self._cleared(end, frame), _CLEARING)
        self.work -= search.run(min(work, max(self.work, 0)))
        route = search.best
        self._hopeless.update([] if route else [question])
        return route and route._replace(
            opening=self._pared(route.start, self._joined(route.start, route.opening)),
            closing=self._pared(route.end, self._joined(route.end, route.closing)),
        )

    def _joined(self, start: Poly, path: Sequence[tuple[Move, Poly]]) -> list[tuple[Move, Poly]]:
        """Substitutions of one kind that do not build on each other are made at once."""
        joined: list[tuple[Move, Poly]] = []
        for move, reached in path:
            before = joined[-2][1] if len(joined) > 1 else start
            rules = (
                (*joined[-1][0].rules, *move.rules) if joined and joined[-1][0].rules and move.rules else ()
            )
            is_alike = all(rule.is_plain for rule in rules) and len({_kind(r.ground) for r in rules}) == 1
            if is_alike and self._mover.applied(before, *rules) == reached:
                joined[-1] = Move(tuple(dict.fromkeys(rules))), reached
            else:
                joined.append((move, reached))
        return joined

    def _pared(self, poly: Poly, path: Sequence[tuple[Move, Poly]]) -> list[tuple[Move, Poly]]:
        """Of rules that are applied together, a line cites only those that make a difference."""
        pared = []
        for move, reached in path:
            for rule in move.rules:
                others = tuple(other for other in move.rules if other is not rule)
                if others and self._mover.applied(poly, *others) == reached:
                    move = Move(others)
            pared.append((move, poly := reached))
        return pared

    def simpler_forms(self, poly: Poly, rules: Sequence[Rule], moves: int = _SIMPLIFYING_MOVES) -> list[Poly]:
        """Itself, and the shortest of the forms that a few plain moves give it."""
        forms = front = {self._sight.tidy(poly): None}
        for _ in range(moves):
            reached = [self._sight.tidy(new) for old in front for _, new in self.first_moves(old, rules)]
            self.work -= len(reached)
            front = dict.fromkeys(
                sorted((new for new in reached if new not in forms), key=self.distance)[:_SIMPLER_FORMS]
            )
            forms = forms | front
        folds = [
            r for r in rules if r.ground.kind == "define" and not r.is_plain and len(r.replacement.terms) == 1
        ]
        shortest = sorted(forms, key=self.distance)[: _SIMPLER_FORMS - 1]
        folded = [self._mover.applied(form, fold) for form in shortest for fold in folds]
        named = sorted((form for form in folded if form not in forms), key=self._sight.size)[:2]
        return list(dict.fromkeys([next(iter(forms)), *named, *shortest]))

    def first_moves(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[tuple[Move, Poly]]:
        """What a person tries first: equations from left to right, everywhere."""
        mover, plain = self._mover, self._plain(poly, rules)
        for rule in plain:
            yield Move((rule,)), mover.everywhere(poly, mover.mirrored(rule))
        # Independent substitutions of one kind go on one line, as in "by the definitions of W and P".
        kinds: dict[Hashable, list[Rule]] = {}
        for rule in plain:
            kinds.setdefault(_kind(rule.ground), []).append(rule)
        products = [rule for rule in kinds.get("define", ()) if len(rule.replacement.terms) == 1]
        for group in (products, *kinds.values()):
            if len(group) > 1:
                yield Move(tuple(group)), mover.everywhere(poly, mover.mirrored(*group))
        yield Move(), mover.with_products_inverted(poly)
        yield from self.foldings(poly, rules)

    def foldings(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[tuple[Move, Poly]]:
        """By an identity from its long side, as Woodbury's."""
        for rule in self._bearing(poly, [rule for rule in rules if rule.must_shorten]):
            folded = self._mover.applied(poly, rule)
            if (
                len(folded.terms) <= len(poly.terms)
                and self._sight.size(folded) <= self._sight.size(poly) + _FOLDING
            ):
                yield Move((rule,)), folded

    def with_products_inverted(self, poly: Poly) -> Poly:
        return self._sight.tidy(self._mover.with_products_inverted(poly))

    def other_moves(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[tuple[Move, Poly]]:
        for rule in self._bearing(poly, [rule for rule in rules if not rule.must_shorten]):
            for result in dict.fromkeys(self._mover.substitutions(poly, rule)):
                yield Move((rule,)), result

    def simplifications(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[tuple[Move, Poly]]:
        """Straight ahead: use the hypotheses while they apply, and else write out the outermost names."""
        for _ in range(_MOST_SIMPLIFICATIONS):
            plain = self._plain(poly, rules)
            names = [
                rule
                for rule in plain
                if rule.ground.kind == "define"
                and not (rule.word and self._sight.is_inverted(rule.word, poly))
            ]
            shrinking = [
                rule
                for rule in plain
                if rule.ground.kind == "instantiate"
                and not rule.ground.cost
                and self._shrinks(rule)
                and not self._sight.brings_a_trace(rule.replacement, poly)
            ]
            pieces = [rule for rule in plain if rule.ground.takes_apart]
            hypotheses = [rule for rule in plain if rule.ground.is_given]
            singles = chain(shrinking, self._cancelling(poly, rules), self._solving(poly, rules))
            for group in chain(
                [hypotheses, pieces], ([rule] for rule in singles), [self._outermost(names), names]
            ):
                reached = (
                    self._sight.tidy(self._mover.everywhere(poly, self._mover.mirrored(*group)))
                    if group
                    else poly
                )
                if reached != poly and self._sight.size(reached) <= _LARGEST_FORM:
                    yield Move(tuple(group)), reached
                    poly = reached
                    break
            else:
                groups = [self._scalar_names(poly, rules), *([rule] for rule in self._eliminations(rules))]
                if not (last := next(filter(None, (self._throughout(poly, g) for g in groups)), None)):
                    return
                yield last
                poly = last[1]

    def _scalar_names(self, poly: Poly, rules: Sequence[Rule]) -> list[Rule]:
        """The definitions of 1 × 1 matrices, which stay in divisors and under roots until the last."""
        names = [
            r for r in rules if r.is_plain and r.ground.kind == "define" and r.replacement.shape == (ONE, ONE)
        ]
        return self._outermost(self._bearing(poly, names))

    def _eliminations(self, rules: Sequence[Rule]) -> list[Rule]:
        """Each hypothesis such as a + b = 1, solved for one of its variables, always the same."""
        substituting = {rule.ground for rule in rules if rule.is_plain}
        solved = {
            rule.ground: rule
            for rule in rules
            if rule.ground.kind == "assume"
            and rule.ground not in substituting
            and len(rule.scalars) == 1
            and not (rule.word or self._algebra.letters[rule.scalars].arguments)
            and rule.scalars not in self._sight.letters_behind([rule.replacement])
        }
        return list(solved.values())

    def _throughout(self, poly: Poly, group: Sequence[Rule]) -> tuple[Move, Poly] | None:
        reached = self._sight.tidy(self._mover.everywhere(poly, self._mover.mirrored(*group), thorough=True))
        return (
            (Move(tuple(group)), reached)
            if reached != poly and self._sight.size(reached) <= _LONGEST
            else None
        )

    def _cancelling(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[Rule]:
        """Put a name for its body, where it then meets its inverse."""
        for rule in self._bearing(poly, [r for r in rules if r.ground.kind == "define" and not r.is_plain]):
            name = self._algebra.lone_letter(rule.replacement)
            if name and name.shape and self._sight.is_inverted(spelling(rule.replacement), poly):
                folded = self._mover.everywhere(poly, self._mover.mirrored(rule))
                if self._sight.size(self._sight.tidy(folded)) < self._sight.size(folded):
                    yield rule

    def _solving(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[Rule]:
        """A hypothesis about a sum, such as Cov(t + e) = 1, solved for a term that it rids the whole of."""
        plain = [rule for rule in rules if rule.is_plain and rule.ground.kind == "assume"]
        used = {rule.ground for rule in [*plain, *self._eliminations(rules)]}
        for rule in self._bearing(
            poly, [r for r in rules if r.ground.kind == "assume" and r.ground not in used]
        ):
            reached = self._mover.applied(self._mover.applied(poly, rule), *plain)
            if self._sight.size(reached) < self._sight.size(poly):
                yield rule

    def _shrinks(self, rule: Rule) -> bool:
        """An identity that trades one inverse for another, such as Woodbury's, is no plain gain."""
        sight = self._sight
        new = sight.letters_in(rule.replacement) - sight.letters_in(rule.replaced)
        if any(self._algebra.letters[c].kind == "inverse" and sight.weight(c) > 2 for c in new):
            return False
        return sight.size(rule.replacement) < 1 + sum(map(sight.weight, rule.word + rule.scalars))

    def _outermost(self, definitions: Sequence[Rule]) -> list[Rule]:
        """Those whose names the others' bodies do not bring back."""
        inner = set().union(
            *[
                self._sight.letters_in(side)
                for rule in definitions
                for side in (rule.replacement, self._algebra.transpose(rule.replacement))
            ]
        )
        outer = [rule for rule in definitions if inner.isdisjoint(rule.word + rule.scalars)]
        # A hypothesis may yet apply to a random sum as a whole, as Cov(s, x) = 0 does.
        multiples = [
            rule for rule in outer if OMEGA in rule.replacement.shape and len(rule.replacement.terms) == 1
        ]
        return multiples or outer

    def _plain(self, poly: Poly, rules: Sequence[Rule]) -> list[Rule]:
        bearing = self._bearing(poly, [rule for rule in rules if rule.is_plain])
        return [rule for rule in bearing if self._mover.everywhere(poly, self._mover.mirrored(rule)) != poly]

    def _bearing(self, poly: Poly, rules: Sequence[Rule]) -> list[Rule]:
        """The rules that may find something to replace."""
        text = self._sight.text(poly)
        return [
            rule
            for rule in rules
            if any(
                one.word in text and all(c in text for c in one.scalars) for one in self._mover.mirrored(rule)
            )
        ]

    def distance(self, poly: Poly) -> float:
        """How far a difference looks from zero. A name counts for part of what it hides."""
        return sum(1 + sum(map(self._unfolded, word + scalars)) for word, scalars in poly.terms)

    def _unfolded_weight(self, character: str) -> float:
        letter = self._algebra.letters[character]
        if letter.kind == "transpose":
            return self.distance(letter.arguments[0]) - 1
        if letter.kind == "named":
            body = letter.arguments[0]
            return self.distance(body) - 1 if len(body.terms) == 1 else 2
        return max(sum(map(self.distance, self._sight.arguments(character))) - 1, 1)

    def _cleared(self, poly: Poly, frame: Frame) -> Poly:
        """Multiplied by the frame, which cancels its own inverse even where it is a sum."""
        flip = self._algebra.transpose
        if frame.left:
            poly = self._times(frame.left, poly)
        return self._sight.tidy(flip(self._times(flip(frame.right), flip(poly))) if frame.right else poly)

    def _times(self, matrix: Poly, poly: Poly) -> Poly:
        inverse = spelling(self._algebra.alphabet.inverse(matrix))
        opened = {(word, s): value for (word, s), value in poly.terms.items() if word[:1] == inverse}
        cancelled = Poly({(word[1:], s): value for (word, s), value in opened.items()}, poly.shape)
        return cancelled + matrix @ (poly - Poly(opened, poly.shape))

    def _frames(self, start: Poly, end: Poly) -> list[Frame]:
        """The matrices whose inverses open or close every term of a side."""
        letters = self._algebra.letters

        def ends(place: slice) -> list[Poly | None]:
            shared = [{word[place] for word, _ in side.terms} for side in (start, end)]
            inverses = [letters.get(next(iter(found))) for found in shared if len(found) == 1]
            return [
                None,
                *(letter.arguments[0] for letter in inverses if letter and letter.kind == "inverse"),
            ]

        frames = [Frame(left, right) for left in ends(slice(1)) for right in ends(slice(-1, None))]
        return list(dict.fromkeys(frames))[1 : _MOST_FRAMES + 1]


def _kind(ground: Ground) -> Hashable:
    """Equal for grounds that may share a line."""
    if ground.is_given or ground.takes_apart:
        return "assume" if ground.is_given else "pieces"
    if ground.kind in ("define", "instantiate") and not ground.cost:
        return law_of(ground.facts[0]) or ground.kind
    return ground


class _Search:
    def __init__(
        self,
        router: Router,
        sight: Sight,
        rules: Sequence[Rule],
        needed: frozenset[Ground],
        bounds: Sequence[Ground],
    ) -> None:
        self._router, self._sight, self._rules = router, sight, rules
        self._needed, self._bounds = needed, bounds
        self._waiting: list[tuple[float, int, _Stop, bool]] = []
        self._tickets = count()
        self.best: Route | None = None

    def open(self, frame: Frame, start: Poly, end: Poly, cost: float) -> None:
        opening = _Side(frame, start, end, is_opening=True)
        closing = _Side(frame, end, start, is_opening=False, stops=opening.facing, facing=opening.stops)
        for stop in (_Stop(start, opening, cost), _Stop(end, closing)):
            self._reach(stop)
            for move, poly in self._router.simplifications(stop.poly, self._rules):
                if self._sight.size(poly) > _LONGEST:
                    break
                self._reach(stop := self._after(stop, move, poly))

    def run(self, work: int) -> int:
        """Goes on for a while after the first route, in case a shorter one is near. Gives the work done."""
        done = 0
        while self._waiting and done < work:
            (hope, _, stop, is_first), known = heappop(self._waiting), self.best
            if known and stop.cost + 1 >= known.cost:
                continue
            if is_first:
                heappush(self._waiting, (hope + _SECOND_THOUGHTS, next(self._tickets), stop, False))
            try:
                for move, poly in (
                    self._moves(stop) if is_first else self._router.other_moves(stop.poly, self._rules)
                ):
                    done += 1 + len(poly.terms) // 8
                    if poly != stop.poly:
                        self._follow(stop, move, self._sight.tidy(poly))
            except TooLarge:
                done += 100
            done += 1
            if self.best and not known:
                work = min(work, 2 * done + int(6 * self.best.cost**2))
        return done

    def _moves(self, stop: _Stop) -> Iterator[tuple[Move, Poly]]:
        yield from self._router.first_moves(stop.poly, self._rules)
        for bound in self._bounds:
            step = -bound.poly if stop.side.is_opening else bound.poly
            cancels = any(
                value * stop.poly.terms.get(monomial, 0) < 0 for monomial, value in step.terms.items()
            )
            if bound not in stop.grounds and (bound.is_one_sided or cancels or not stop.poly.terms):
                yield Move(bound=bound), stop.poly + step

    def _follow(self, stop: _Stop, move: Move, poly: Poly) -> None:
        """A new form of a name shows its worth only once the inverses around it are taken apart."""
        self._reach(reached := self._after(stop, move, poly))
        if any(ground.renames for ground in move.grounds):
            self._reach(self._after(reached, Move(), self._router.with_products_inverted(poly)))

    def _after(self, stop: _Stop, move: Move, poly: Poly) -> _Stop:
        new = frozenset(ground for ground in move.grounds if ground.cost or ground in self._needed)
        cost = stop.cost + 1 + width_cost(self._sight.size(poly))
        cost += sum(ground.cost for ground in new - stop.grounds)
        cost += _CITING * any(law_of(fact) for ground in move.grounds for fact in ground.facts)
        solved = [rule for rule in move.rules if not rule.is_plain]
        cost += _SOLVING * bool(solved)
        if self._sight.brings_a_trace(poly, stop.side.origin, stop.side.target):
            cost += _THROUGH_A_TRACE
        if len(poly.terms) >= len(stop.poly.terms) > 1:
            cost += _PADDING * any(
                r.ground.kind == "instantiate" and len(r.replacement.terms) > 1 for r in solved
            )
        return _Stop(poly, stop.side, cost, move, stop, stop.grounds | new)

    def _reach(self, stop: _Stop) -> None:
        side, size = stop.side, self._sight.size(stop.poly)
        applied = stop.grounds & self._needed
        key = self._sight.fingerprint(stop.poly), applied if side.is_opening else self._needed - applied
        if key in side.stops and side.stops[key].cost <= stop.cost:
            return
        side.stops[key] = stop
        if other := side.facing.get(key):
            opening, closing = (stop, other) if side.is_opening else (other, stop)
            cost = stop.cost + other.cost - sum(ground.cost for ground in stop.grounds & other.grounds)
            if not self.best or cost < self.best.cost:
                ends = opening.side.origin, opening.side.target
                self.best = Route(*ends, opening.path(), closing.path(), cost, side.frame)
        if size <= _LONGEST or not stop.previous:
            gap = stop.poly - side.target if side.is_opening else side.target - stop.poly
            for bound in self._bounds:
                gap = gap if bound in applied else gap - bound.poly
            hope = stop.cost * _CAUTION + self._router.distance(gap) / _SYMBOLS_PER_MOVE
            heappush(self._waiting, (hope, next(self._tickets), stop, True))
