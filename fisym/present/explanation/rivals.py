"""Other proofs of an inequality. The search stops at its first, which need not be the plainest."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial, reduce
from itertools import product
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Poly, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.present.explanation.lowest_terms import in_factors
from fisym.present.explanation.moves import Rule
from fisym.present.explanation.plans import cases_of
from fisym.present.explanation.toolkit import Toolkit
from fisym.prover.algebra import frame_of, law_of
from fisym.prover.budget import Exhausted
from fisym.prover.prover import Prover

_PROOF_STEPS = 400_000
"""For all the inequalities of one proof."""
_SEARCH_STEPS = 200_000
_FURTHER_STEPS = 25_000
"""For each further proof of the same form."""
_GLANCE_STEPS = 5000
_LONGEST = 45
"""In symbols. A longer form has no short proof."""
_MOST_PROOFS = 2
_NEAREST_FORMS = 2


class Fraction(NamedTuple):
    """A scalar is `numerator` times a plainly positive `multiplier`. `sign` is that of its plainest form."""

    numerator: Poly
    sign: Fact
    multiplier: Fact


class Rivals:
    def __init__(self, kit: Toolkit) -> None:
        self._kit, self._scope = kit, kit.scope
        self._steps_left = _PROOF_STEPS
        self._first_proof = cache(lambda gap, strict: next(self._proofs(gap, strict), None))
        self._outside = cache(partial(replace, stays_outside=True))

    def signs(self, sides: Sequence[Poly], rules: Sequence[Rule], strict: bool) -> Iterator[Fact]:
        """Of the larger side less the smaller, in various forms. Each equals it by a calculation."""
        forms = self._forms(sides, rules)
        for larger, smaller in forms:
            self._scope.structure.study(self._kit.speller.term(larger) >= self._kit.speller.term(smaller))
        for gap in sorted(dict.fromkeys(larger - smaller for larger, smaller in forms), key=self._rank):
            yield from self._proofs(gap, strict) if self._kit.sight.size(gap) <= _LONGEST else ()

    def prover(self, unfolding: bool = True) -> Prover:
        scope = self._scope
        existence = [fact for fact in scope.established.values() if not cases_of(scope, [fact])]
        return Prover(scope, [*scope.assumed.values(), *scope.cited, *existence], unfolding, ("scalar root",))

    def _forms(self, sides: Sequence[Poly], rules: Sequence[Rule]) -> list[tuple[Poly, Poly]]:
        """The shortest on the way straight ahead, the last on it, the shortest of all, and the first."""
        sight, router = self._kit.sight, self._kit.router
        larger, smaller = (self._plainest(side, rules) for side in sides)
        last = [self._path(side, rules)[-1] for side in sides]
        others = product(router.simpler_forms(larger, rules), router.simpler_forms(smaller, rules))
        nearest = sorted(others, key=lambda pair: sight.size(pair[0] - pair[1]))
        forms = [(larger, smaller), (last[0], last[1]), *nearest[:_NEAREST_FORMS], (sides[0], sides[1])]
        return list(dict.fromkeys(forms))

    def with_plain_frames(self, sign: Fact, rules: Sequence[Rule]) -> Fact:
        """The same squares, with what is squared worked out."""
        algebra, law = self._scope.algebra, law_of(sign)
        if not (sign.rule == "rewrite" or law in ("weaken", "sum", "scale", "trace-order", "congruence")):
            return sign
        first, *others = sign.premises
        inner = self.with_plain_frames(first, rules)
        if law in ("sum", "scale"):
            other = self.with_plain_frames(others[0], rules)
            if law == "sum":
                return algebra.add([inner, other])
            return algebra.scale(inner, other) if inner.poly.is_scalar else sign
        if law == "congruence" and OMEGA not in first.poly.shape:
            return algebra.congruence(inner, self._plainest(frame_of(sign), rules))
        return algebra.trace(inner) if law == "trace-order" else sign if law == "congruence" else inner

    def _plainest(self, poly: Poly, rules: Sequence[Rule]) -> Poly:
        """The shortest on the way straight ahead."""
        forms = [*self._path(poly, rules), *self._outer_path(poly, rules)]
        return min(reversed(forms), key=self._rank)

    def _outer_path(self, poly: Poly, rules: Sequence[Rule]) -> list[Poly]:
        """On which the names under roots and the like stay."""
        return self._path(poly, [self._outside(r) if r.ground.kind == "define" else r for r in rules])

    def _rank(self, form: Poly) -> tuple[bool, float]:
        return self._kit.sight.is_random(form), self._kit.router.distance(form)

    def _path(self, poly: Poly, rules: Sequence[Rule]) -> list[Poly]:
        return [poly, *(form for _, form in self._kit.router.simplifications(poly, rules))]

    def _exposed(self, poly: Poly) -> set[str]:
        sight = self._kit.sight
        outer = {character for word, scalars in poly.terms for character in word + scalars}
        return outer.union(*(sight.inside(c) for c in outer if not sight.is_opaque(c)))

    def fractions(self, gap: Poly, rules: Sequence[Rule], strict: bool) -> Iterator[Fraction]:
        """Once its divisors show, and once all is worked out."""
        forms = dict.fromkeys([*self._outer_path(gap, rules), *self._path(gap, rules)])
        found = [split for form in forms if (split := self._split(form))]
        named = [split for split in found if not self._hides_a_divisor(split[0])]
        for numerator, multiplier in dict.fromkeys([*named[:1], *found[-1:]]):
            plainest = self._plainest(numerator, rules)
            if self._kit.sight.size(plainest) > _LONGEST:
                continue
            self._scope.structure.study(self._kit.speller.term(plainest) >= 0)
            sign = self._first_proof(plainest, strict)
            if sign and (multiplier.predicate == DEFINITE or not strict):
                yield Fraction(numerator, sign, multiplier)

    def _hides_a_divisor(self, scalar: Poly) -> bool:
        algebra = self._scope.algebra
        names = [algebra.letters[c] for c in self._exposed(scalar) if algebra.letters[c].kind == "named"]
        bodies = [name.arguments[0] for name in names]
        return any(body.shape == (ONE, ONE) and "inverse" in algebra.kinds_in(body) for body in bodies)

    def _split(self, scalar: Poly) -> tuple[Poly, Fact] | None:
        """In lowest terms: the factors that do not show their sign, and the sign of the others."""
        algebra, plainly = self._scope.algebra, self._kit.sight.plainly
        found = in_factors(algebra, scalar)
        if found is None or all(power > 0 for _, power in found.powers):
            return None
        numerator, signs = number(found.coefficient), []
        for factor, power in found.powers:
            is_turned = not plainly(factor, SEMIDEFINITE) and bool(plainly(-factor, SEMIDEFINITE))
            base = -factor if is_turned else factor
            sign = plainly(base, DEFINITE) if power > 0 else self._sign_of_a_divisor(base)
            if sign is None and power < 0:
                return None
            for _ in range(abs(power)):
                numerator = (-numerator if is_turned else numerator).scaled(number(1) if sign else base)
                signs += [sign] if sign else []
        return numerator, reduce(algebra.scale, signs)

    def _sign_of_a_divisor(self, divisor: Poly) -> Fact | None:
        """That of its inverse. Each of its terms may have one, or it may take a glance, as p − 1 does."""
        inverse = self._scope.algebra.alphabet.inverse(divisor)
        if sign := self._kit.sight.plainly(inverse, DEFINITE):
            return sign
        self._scope.budget.allow(_GLANCE_STEPS)
        with suppress(Exhausted):
            prover = self.prover()
            if positive := prover.sign(divisor, True, 1):
                prover.learn(positive)
                return prover.sign(inverse, True, 0)
        return None

    def _proofs(self, gap: Poly, strict: bool) -> Iterator[Fact]:
        """With its names kept if that will do, since such a proof is shorter."""
        for unfolding, steps in ((False, _FURTHER_STEPS), (True, _SEARCH_STEPS)):
            proofs = self.prover(unfolding).every_sign(gap, strict)
            for count in range(_MOST_PROOFS):
                if not (sign := self._next(proofs, _FURTHER_STEPS if count else steps)):
                    break
                yield sign
            if count:
                return

    def _next(self, proofs: Iterator[Fact], steps: int) -> Fact | None:
        budget, steps = self._scope.budget, min(steps, self._steps_left)
        if steps <= 0:
            return None
        budget.allow(steps)
        try:
            with suppress(Exhausted), budget.metering():
                return next(proofs, None)
            return None
        finally:
            self._steps_left -= steps - budget.left
