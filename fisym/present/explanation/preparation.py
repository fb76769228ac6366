"""Steps that come before a calculation: working out a divisor, or what an inverse does to a factor."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly
from fisym.logic.terms.dimensions import ONE
from fisym.present.explanation.moves import Ground, Move, Mover, Rule
from fisym.present.explanation.routes import Route, Router
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import Algebra
from fisym.prover.words import stems

_STEP_WORK = 400
_MOVES_TO_AN_INVERSE = 4
_Path = list[tuple[Move, Poly]]


class Preparation:
    def __init__(self, algebra: Algebra, sight: Sight, mover: Mover, router: Router) -> None:
        self._algebra, self._sight, self._mover, self._router = algebra, sight, mover, router
        self._steps: dict[Poly, list[Rule]] = {}
        self._products: dict[Poly, list[Rule]] = {}

    def steps(self, ends: Sequence[Poly], rules: Sequence[Rule]) -> list[Rule]:
        """Each is worked out once in a proof, and may use those before it."""
        found: list[Rule] = []
        for parts, work_out in (
            (self._arguments(ends), self._simplified),
            (self._solves(ends, rules), self._solved),
        ):
            for part in dict.fromkeys(parts):
                if part not in self._steps:
                    self._steps[part] = work_out(part, [*found, *rules])
                found += self._steps[part]
        return found

    def products(self, ends: Sequence[Poly], rules: Sequence[Rule]) -> list[Rule]:
        """What a named sum does to its neighbour, where that comes to 0 or one letter: H1 = 0, HH = H."""
        letters, found = self._algebra.letters, list[Rule]()
        sums = [
            c for c in self._sight.letters_behind(ends) if letters[c].kind == "named" and letters[c].shape
        ]
        sums = [c for c in sums if len(letters[c].arguments[0].terms) > 1]
        for name in sums:
            others = [rule for rule in rules if rule.ground.kind != "define" or rule.word != name]
            forms = [*ends, *(form for end in ends for _, form in self._router.simplifications(end, others))]
            for word in self._neighbourhoods(name, forms):
                product = self._algebra.word(word)
                if product not in self._products:
                    self._products[product] = self._collapsed(product, [*found, *rules])
                found += self._products[product]
        return found

    def _neighbourhoods(self, name: str, forms: Sequence[Poly]) -> list[str]:
        """The name with the next letter on either side, and with itself on the far side of that."""
        flip = self._algebra.alphabet.transpose_word
        runs = [
            run
            for form in forms
            for run in self._sight.text(form).split()
            if self._algebra.letters[run[0]].shape
        ]
        found = []
        for word in (*runs, *map(flip, runs)):
            for at in (at for at, character in enumerate(word[:-1]) if character in (name, flip(name))):
                found += [word[at : at + 2], *([word[at : at + 3]] if word[at + 2 : at + 3] == name else [])]
        return list(dict.fromkeys(min(word, flip(word), key=lambda w: w[0] != name) for word in found))

    def _collapsed(self, product: Poly, rules: Sequence[Rule]) -> list[Rule]:
        for _, form in self._router.simplifications(product, rules):
            end = self._sight.names.get(form, form)
            if not self._sight.fingerprint(form) or self._algebra.lone_letter(end):
                end = end if self._sight.fingerprint(form) else Poly({}, form.shape)
                route = self._router.route(product, end, rules, _STEP_WORK)
                return self._rules(Ground(product - end, (), route.cost / 2, route), product) if route else []
        return []

    def scalars(self, ends: Sequence[Poly], rules: Sequence[Rule]) -> list[Rule]:
        """Each covariance, entry, trace and named scalar on its own, the inner ones first."""
        found: list[Rule] = []
        for character in self._scalars_in(ends):
            value = self._algebra.letter(character)
            known = [*found, *(rule for rule in rules if rule.ground.route is None)]
            paths = [list(self._router.simplifications(value, known)), self._names_first(value, known)]
            paths += self._by_a_lemma_first(value, known)
            steps = [_step(value, path) for path in paths if len(path) > 1 and _simplifies(path)]
            if steps:
                best = min(steps, key=lambda step: (self._sight.size(step.poly), step.cost))
                found += self._rules(best, value)
        return found

    def _scalars_in(self, polys: Sequence[Poly]) -> list[str]:
        """Behind the name of a scalar, there is at most one that is not worth a step beside it."""
        letters = self._algebra.letters
        found: list[str] = []
        for character in sorted(set().union(*map(self._sight.letters_in, polys))):
            letter = letters[character]
            if letter.kind == "named" and not letter.shape:
                inner = self._scalars_in(letter.arguments)
                found += [character] if len(inner) < 2 else inner
            elif letter.kind == "trace":
                found.append(character)
        return list(dict.fromkeys(found))

    def _by_a_lemma_first(self, poly: Poly, rules: Sequence[Rule]) -> Iterator[_Path]:
        """A lemma such as push-through shows its worth only once the rest is worked out."""
        for move, form in self._router.first_moves(poly, rules):
            if len(move.rules) == 1 and move.rules[0].ground.kind == "instantiate":
                yield [(move, form := self._sight.tidy(form)), *self._router.simplifications(form, rules)]

    def _names_first(self, poly: Poly, rules: Sequence[Rule]) -> _Path:
        """With every name written out, the hypotheses apply all at once."""
        path = list(self._router.simplifications(poly, [r for r in rules if r.ground.kind == "define"]))
        return [*path, *self._router.simplifications(path[-1][1], rules)] if path else []

    def names(self, ends: Sequence[Poly], rules: Sequence[Rule]) -> list[Rule]:
        """Named matrices that come to a single inverse, as Φ − ΦΛ'Σ⁻¹ΛΦ does."""
        found: list[Rule] = []
        for character in sorted(set().union(*map(self._sight.letters_in, ends))):
            letter, name = self._algebra.letters[character], self._algebra.letter(character)
            if letter.kind != "named" or not letter.shape:
                continue
            for form in self._router.simpler_forms(letter.arguments[0], rules, _MOVES_TO_AN_INVERSE):
                is_new = form != self._sight.tidy(letter.arguments[0]) and self._algebra.lone_letter(form)
                if is_new and self._is_inverse(spelling(form)):
                    if route := self._router.route(name, form, rules, _STEP_WORK):
                        found += self._rules(Ground(name - form, (), route.cost, route), name)
                    break
        return found

    def closed_forms(self, ends: Sequence[Poly], rules: Sequence[Rule]) -> list[Rule]:
        """Inverses that a lemma writes with no matrix left to invert, as that of aI + b11'."""
        found: list[Rule] = []
        inverses = list(filter(self._is_inverse, self._sight.letters_behind(ends)))
        for rule in rules:
            if rule.is_plain and rule.ground.kind == "instantiate" and rule.word in inverses:
                others = [
                    other for other in rules if rule.word not in self._sight.letters_in(other.ground.poly)
                ]
                form = self._sight.tidy(rule.replacement)
                path = [(Move((rule,)), form), *self._router.simplifications(form, others)]
                if not any(map(self._is_inverse, self._sight.letters_behind([path[-1][1]]))):
                    inverses.remove(rule.word)
                    found += self._rules(_step(rule.replaced, path), rule.replaced)
        return found

    def _is_inverse(self, character: str) -> bool:
        letter = self._algebra.letters[character]
        return letter.kind == "inverse" and bool(letter.shape)

    def _arguments(self, ends: Sequence[Poly]) -> Iterator[Poly]:
        """The single terms and the named scalars under inverses, roots and the like."""
        for character in filter(self._sight.is_opaque, self._sight.letters_behind(ends)):
            for argument in map(self._sight.tidy, self._sight.arguments(character)):
                scalars = dict.fromkeys("".join(scalars for _, scalars in argument.terms))
                yield from (
                    self._algebra.letter(c) for c in scalars if self._algebra.letters[c].kind == "named"
                )
                if list(argument.terms.values()) == [1]:
                    yield argument

    def _simplified(self, poly: Poly, rules: Sequence[Rule]) -> list[Rule]:
        """A scalar goes all the way. A matrix goes to its shortest form, if that is shorter."""
        path, distance = list(self._router.simplifications(poly, rules)), self._router.distance
        while len(path) > 1 and _eliminates(path[-1][0]) and distance(path[-1][1]) >= distance(path[-2][1]):
            path.pop()
        forms = [form for _, form in path if not self._sight.is_random(form)]
        if not poly.is_scalar:
            forms = [form for form in forms if self._sight.is_random(poly) or distance(form) < distance(poly)]
            # The last form is the one that no definition can take further.
            path = path if forms and forms[-1] == path[-1][1] else []
        return self._rules(_step(poly, path), poly) if len(path) > 1 else []

    def _solves(self, ends: Sequence[Poly], rules: Sequence[Rule]) -> Iterator[Poly]:
        """The products X⁻¹w that a calculation straight ahead meets."""
        letters, flip = self._algebra.letters, self._algebra.alphabet.transpose_word
        for form in [*ends, *(form for end in ends for _, form in self._router.simplifications(end, rules))]:
            for word in self._sight.text(form).split():
                for first, second in (*pairwise(word), *pairwise(flip(word))):
                    if self._is_inverse(first) and letters[second].shape:
                        yield self._algebra.word(first + second)

    def _solved(self, product: Poly, rules: Sequence[Rule]) -> list[Rule]:
        """Xw = wK gives X⁻¹w = wK⁻¹, where K is a scalar or one invertible letter."""
        inverse, letter = spelling(product)[0], spelling(product)[1]
        factor = self._algebra.word(letter)
        image = self._sight.tidy(self._algebra.letters[inverse].arguments[0] @ factor)
        path = list(self._router.simplifications(image, rules))
        if not path:
            return []
        end = path[-1][1]
        if not end.terms or any(word[:1] != letter for word, _ in end.terms):
            return []
        rest = next(stems(self._algebra, end))
        if rest.is_wordless:
            value = factor.scaled(self._algebra.alphabet.inverse(Poly(rest.terms, (ONE, ONE))))
        elif self._algebra.lone_letter(rest) and self._sight.is_invertible(spelling(rest)):
            value = factor @ self._algebra.alphabet.inverse(rest)
        else:
            return []
        step, value = _step(image, path), self._sight.tidy(value)
        ground = Ground(product - value, (), step.cost + 1, Route(product, value, [], [], 0), inverts=step)
        return self._rules(ground, product)

    def _rules(self, ground: Ground, left: Poly) -> list[Rule]:
        return [rule for rule in self._mover.rules(ground, left) if rule.is_plain]


def _eliminates(move: Move) -> bool:
    """Whether it solves a hypothesis for one term, which is worth a step only where that shortens."""
    return any(rule.ground.kind == "assume" and not rule.is_plain for rule in move.rules)


def _step(start: Poly, path: _Path) -> Ground:
    end = path[-1][1]
    earlier = sum(used.cost for move, _ in path for used in move.grounds)
    return Ground(start - end, (), len(path) + earlier, Route(start, end, path, [], 0))


def _simplifies(path: _Path) -> bool:
    """Whether it does more than write out names."""
    return any(ground.kind != "define" for move, _ in path for ground in move.grounds)
