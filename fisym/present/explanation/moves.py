"""The steps of a calculation: substitute by an equation, invert a product, or apply an inequality."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from fisym.logic.kernel.meter import charge
from fisym.logic.kernel.polynomials import Monomial, Poly, Terms, collect, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import ONE, Shape
from fisym.present.explanation.sight import Sight, divided
from fisym.prover.algebra import Algebra, scalar, scalar_product

if TYPE_CHECKING:
    from fisym.present.explanation.routes import Route

# Under these, a name is left alone at first, so that Σ⁻¹ can still cancel Σ.
_CANCELLING = ("inverse", "root")


@dataclass(frozen=True, eq=False)
class Ground:
    """What a step can cite: that `poly` is zero, or for a bound that it is semidefinite."""

    poly: Poly
    facts: tuple[Fact, ...]
    cost: float = 0
    """About how many lines it takes to derive, before it can be cited."""
    route: "Route | None" = None
    """The calculation, for an equation that the certificate does not hold."""
    is_one_sided: bool = False
    """Whether it is a bound that only gives a sign, so that it can be added to anything."""
    renames: bool = False
    """Whether it is only another form of a name, which need not be simpler."""
    takes_apart: bool = False
    """Whether it spreads an operator over a product, which is worth doing though it shortens nothing."""
    inverts: "Ground | None" = None
    """For X⁻¹w = wK⁻¹, the equation Xw = wK."""

    @property
    def is_given(self) -> bool:
        """Whether it is a hypothesis, or what some hypotheses come to."""
        return self.kind == "assume" or (self.route is not None and not self.renames)

    @property
    def kind(self) -> str:
        """The kernel's rule for it, such as assume or define."""
        return "" if self.route or not self.facts else self.facts[0].rule


@dataclass(frozen=True, eq=False)
class Rule:
    """An equation solved for one of its monomials."""

    word: str
    scalars: str
    replacement: Poly
    ground: Ground
    is_plain: bool
    """Whether it puts the right side for the left, as the equation is written."""
    must_shorten: bool = False
    """Whether it is used only where the whole gets shorter, as Woodbury's identity from its long side."""
    stays_outside: bool = False
    """Whether it leaves alone what is under roots, inverses and the like."""

    @property
    def replaced(self) -> Poly:
        return Poly({(self.word, self.scalars): 1}, self.replacement.shape)


class Move(NamedTuple):
    """With no grounds, it takes the factors out of inverses of products."""

    rules: tuple[Rule, ...] = ()
    bound: Ground | None = None
    equations: tuple[Ground, ...] = ()
    """Those that a certificate's own step uses, in no form of a rule."""
    sums: tuple[Fact, ...] = ()
    """What their multiples add up to."""
    is_merged: bool = False

    @property
    def grounds(self) -> list[Ground]:
        return (
            [self.bound]
            if self.bound
            else [*dict.fromkeys(rule.ground for rule in self.rules), *self.equations]
        )


class Mover:
    def __init__(self, algebra: Algebra, sight: Sight) -> None:
        self._algebra, self._sight = algebra, sight
        self._in_letter = cache(self._substituted_in_letter)
        self._in_monomial = cache(self._substituted_in_monomial)
        self._split = cache(self._split_letter)
        self.mirrored = cache(self._mirrored)

    def rules(self, ground: Ground, left: Poly | None) -> Iterator[Rule]:
        """`left` is the tidy left side of the equation, if it is written with one."""
        letters, flipped = self._algebra.letters, self._algebra.transpose(ground.poly)
        is_symmetric, seen = flipped in (ground.poly, -ground.poly), set()
        for (word, scalars), value in ground.poly.terms.items():
            if not word + scalars or (word, scalars) in seen:
                continue
            if is_symmetric:
                seen.add((self._algebra.alphabet.transpose_word(word), scalars))
            is_plain = left is not None and left.terms.keys() == {(word, scalars)}
            rest = Poly({(word, scalars): value}, ground.poly.shape) - ground.poly
            rest = rest.scaled(number(1 / Fraction(value)))
            if not word and not rest.is_wordless:
                continue
            if word:
                divisors = [character for character in scalars if letters[character].kind == "inverse"]
                rest = rest.scaled(scalar_product(letters[c].arguments[0] for c in divisors))
                scalars = "".join(character for character in scalars if character not in divisors)
            replacement = self._sight.termwise(rest if word else Poly(rest.terms, (ONE, ONE)))
            yield Rule(word, scalars, replacement, ground, is_plain)

    def substitutions(self, poly: Poly, rule: Rule) -> Iterator[Poly]:
        """Everywhere, in one term only, and at one place only."""
        rules = self.mirrored(rule)
        parts = {
            monomial: new
            for monomial, value in poly.terms.items()
            if (new := self.everywhere(old := Poly({monomial: value}, poly.shape), rules)) != old
        }
        if parts:
            yield self.everywhere(poly, rules)
        if (deeper := self.everywhere(poly, rules, thorough=True)) != poly:
            yield deeper
        if not rule.replacement.terms:
            return  # Nobody leaves a zero standing in some of the terms.
        for (word, scalars), new in parts.items():
            value = poly.terms[word, scalars]
            rest = poly - Poly({(word, scalars): value}, poly.shape)
            if len(parts) > 1:
                yield rest + new
            for one in rules if rule.word and not rule.scalars else ():
                at = word.find(one.word)
                while at >= 0:
                    left, right = word[:at], word[at + len(one.word) :]
                    yield rest + _between(left, one.replacement, right, scalars, poly).scaled(number(value))
                    at = word.find(one.word, at + 1)

    def applied(self, poly: Poly, *rules: Rule) -> Poly:
        return self._sight.tidy(self.everywhere(poly, self.mirrored(*rules)))

    def applied_inside(self, poly: Poly, rule: Rule) -> Poly:
        """Only in the arguments of operators."""
        return self._sight.tidy(
            self._letterwise(poly, lambda c: self._in_letter(c, self.mirrored(rule), False))
        )

    def everywhere(self, poly: Poly, rules: tuple[Rule, ...], thorough: bool = False) -> Poly:
        """All the rules at once, inside operators too. The result is not tidy."""
        total: Terms = {}
        for monomial, value in poly.terms.items():
            terms = self._in_monomial(monomial, poly.shape, rules, thorough)
            charge(len(terms))
            collect([(new, value * factor) for new, factor in terms.items()], total)
        return Poly(total, poly.shape)

    def with_products_inverted(self, poly: Poly) -> Poly:
        """(AXB)⁻¹ = B⁻¹X⁻¹A⁻¹, wherever A and B are invertible."""
        return self._letterwise(poly, self._split)

    def _letterwise(self, poly: Poly, value_of: Callable[[str], Poly]) -> Poly:
        total: Terms = {}
        for (word, scalars), value in poly.terms.items():
            product = identity(poly.shape[0]).scaled(scalar_product([number(value), *map(value_of, scalars)]))
            for character in word:
                product @= value_of(character)
            collect(product.terms.items(), total)
        return Poly(total, poly.shape)

    def _split_letter(self, character: str) -> Poly:
        letter, inverse = self._algebra.letters[character], self._algebra.alphabet.inverse
        if letter.kind != "inverse" or not letter.shape:
            return self._sight.with_arguments(character, self.with_products_inverted)
        terms, shape = letter.arguments[0].terms, letter.shape
        before = after = identity(shape[0])
        for is_left in (True, False):
            while len(ends := {word[:1] if is_left else word[-1:] for word, _ in terms}) == 1:
                (end,) = ends
                if not (end and self._sight.is_invertible(end)):
                    break
                terms = {(w[1:] if is_left else w[:-1], s): value for (w, s), value in terms.items()}
                factor = inverse(self._algebra.word(end))
                before, after = (before, factor @ after) if is_left else (before @ factor, after)
        if len(terms) == 1 and not (core := Poly(terms, shape)).is_wordless:
            (((word, scalars), value),) = core.terms.items()
            terms, before = {(word, ""): 1}, before.scaled(inverse(scalar(scalars, value)))
        return before @ inverse(Poly(terms, shape)) @ after

    def _mirrored(self, *rules: Rule) -> tuple[Rule, ...]:
        """The rules and their transposes."""
        both = {(rule.word, rule.scalars): rule for rule in rules}
        for rule in rules:
            word = self._algebra.alphabet.transpose_word(rule.word)
            if rule.replacement.terms.keys() == {(word, "")}:
                continue  # Its transpose would undo it.
            both.setdefault(
                (word, rule.scalars),
                replace(rule, word=word, replacement=self._algebra.transpose(rule.replacement)),
            )
        return tuple(both.values())

    def _substituted_in_monomial(
        self, monomial: Monomial, shape: Shape, rules: tuple[Rule, ...], thorough: bool
    ) -> Terms:
        word, scalars = monomial
        factors = []
        for rule in rules:
            while not rule.word and (rest := divided(scalars, rule.scalars)) is not None:
                factors.append(rule.replacement)
                scalars = rest
        product, done, at = identity(shape[0]), 0, 0
        while at < len(word):
            for rule in rules:
                fits = rule.word and word.startswith(rule.word, at)
                if fits and (rest := divided(scalars, rule.scalars)) is not None:
                    new, stop, scalars = rule.replacement, at + len(rule.word), rest
                    break
            else:
                new, stop = self._in_letter(word[at], rules, thorough), at + 1
            if new.terms != {(word[at:stop], ""): 1}:
                product, done = self._times(product, word[done:at]) @ new, stop
            at = stop
        product = self._times(product, word[done:])
        for rule in rules:
            rest = divided(scalars, rule.scalars) if rule.word and rule.scalars else None
            # The rule's scalars stand outside the trace that holds its word.
            for trace in [c for c in rest or "" if self._algebra.letters[c].kind == "trace"]:
                if rest and (self._algebra.letters[trace].label * 2).count(rule.word) == 2:
                    factors.append(self._in_letter(trace, (replace(rule, scalars=""),), thorough))
                    scalars = rest.replace(trace, "", 1)
                    break
        factors += [self._in_letter(character, rules, thorough) for character in scalars]
        return product.scaled(scalar_product(factors)).terms if factors else product.terms

    def _times(self, poly: Poly, word: str) -> Poly:
        return poly @ self._algebra.word(word) if word else poly

    def _substituted_in_letter(self, character: str, rules: tuple[Rule, ...], thorough: bool) -> Poly:
        algebra, letter = self._algebra, self._algebra.letters[character]
        if self._sight.is_opaque(character):
            rules = tuple(rule for rule in rules if not rule.stays_outside)
        if not any(self._sight.inside(character).issuperset(rule.word + rule.scalars) for rule in rules):
            return algebra.letter(character)
        if letter.kind == "trace":
            word = letter.label
            for rule in rules:
                if 0 < len(rule.word) <= len(word) and (at := (word + word).find(rule.word)) >= 0:
                    turned = algebra.word(word[at:] + word[:at])
                    return algebra.alphabet.trace(self.everywhere(turned, rules, thorough))
        if letter.kind in _CANCELLING and letter.shape and not thorough:
            inner = algebra.lone_letter(letter.arguments[0])
            if inner and inner.kind in ("named", "variable", "transpose"):
                return algebra.letter(character)
        return self._sight.with_arguments(character, lambda poly: self.everywhere(poly, rules, thorough))


def _between(left: str, middle: Poly, right: str, scalars: str, whole: Poly) -> Poly:
    terms = {(left + word + right, factors): value for (word, factors), value in middle.terms.items()}
    return Poly(terms, whole.shape).scaled(scalar(scalars))
