"""What a reader does at sight, so that it needs no line of its own.

That is to multiply out, cancel a factor beside its inverse, add the exponents of roots, multiply block
matrices, read a 1 × 1 matrix as a scalar, and put scalars over a common denominator. Nothing here is
trusted: the kernel confirms each line that is written with its help.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import pairwise

from fisym.graphs import reached
from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.meter import charge
from fisym.logic.kernel.polynomials import Coefficient, Poly, Terms, collect, identity, merge, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.dimensions import OMEGA, ONE, Shape
from fisym.logic.terms.nodes import Coordinate
from fisym.present.explanation.lowest_terms import in_factors
from fisym.prover.algebra import product, scalar, scalar_product, total
from fisym.prover.budget import Exhausted
from fisym.prover.prover import Prover
from fisym.prover.scope import Scope

_PRIME = 2**61 - 1
_EXPONENTS = {"inverse": -1, "root": (_PRIME + 1) // 4}
"""Modulo the prime, the second gives the root of a square, and takes products and quotients apart."""
_SIGN_STEPS = 6_000


class Sight:
    def __init__(self, scope: Scope, claimed: Iterable[Fact]) -> None:
        self._scope, self._algebra = scope, scope.algebra
        self._alphabet, self._letters = scope.algebra.alphabet, scope.algebra.letters
        # For a letter, the runs of letters around it that a reader contracts. None stands for zero.
        self._contractions: dict[str, dict[str, str | None]] = {}
        # For the inverse of a sum: its products with the sum, each after the longest of its terms.
        self._sums: dict[str, list[tuple[str, str, Coefficient, Terms]]] = {}
        self._monomial = cache(self._tidy_monomial)
        self._letter = cache(self._tidy_letter)
        self._value = cache(self._value_of)
        self._text = cache(self._text_inside)
        self.inside = cache(self._inside)
        self.weight = cache(self._weight)
        self.is_invertible = cache(self._is_invertible)
        self._has_trace = cache(self._holds_a_trace)
        self.plainly = cache(self._read_off)
        self._reader = Prover(scope, scope.assumed.values(), unfolding=True)
        stated = [poly for fact in (*claimed, *scope.assumed.values()) for poly in fact.arguments]
        self._is_about_traces = any(map(self._has_trace, stated))
        self.names: dict[Poly, Poly] = {}
        for character, letter in list(self._letters.items()):
            if letter.kind == "named" and self.size(body := self.tidy(letter.arguments[0])) > 2:
                name = self.tidy(self._algebra.letter(character))
                self.names = {body: name, -body: -name} | self.names

    def tidy(self, poly: Poly) -> Poly:
        # Sums first, or one of their terms might cancel with a neighbour and hide them.
        while shorter := self._with_a_sum_cancelled(poly):
            poly = shorter
        poly = self._in_blocks(self.termwise(poly))
        return self.tidy(shorter) if (shorter := self._with_a_sum_cancelled(poly)) else poly

    def _in_blocks(self, poly: Poly) -> Poly:
        """Beside other blocks, an identity is its diagonal blocks."""
        whole = {monomial: value for monomial, value in poly.terms.items() if not monomial[0]}
        if not (whole and (sizes := self._algebra.partition_of(poly))):
            return poly
        unit = total(slot @ self._algebra.transpose(slot) for slot in self._alphabet.slots(sizes))
        return poly - Poly(whole, poly.shape) + unit.scaled(Poly(whole, (ONE, ONE)))

    def _with_a_sum_cancelled(self, poly: Poly) -> Poly | None:
        """U(A + B)(A + B)⁻¹V is UV, once all its terms are there."""
        for (word, scalars), value in poly.terms.items() if self._sums and len(poly.terms) > 1 else ():
            for inverse in filter(self._sums.__contains__, dict.fromkeys(word + scalars)):
                for run, factors, coefficient, unit in self._sums[inverse]:
                    at, rest = word.find(run), divided(scalars, factors)
                    while at >= 0 and rest is not None:
                        left, right, ratio = word[:at], word[at + len(run) :], Fraction(value) / coefficient
                        terms: Terms = {
                            (left + w + right, merge(rest, s)): ratio * c for (w, s), c in unit.items()
                        }
                        if terms.items() <= poly.terms.items():
                            return (
                                poly
                                - Poly(terms, poly.shape)
                                + Poly({(left + right, rest): ratio}, poly.shape)
                            )
                        at = word.find(run, at + 1) if run else -1
        return None

    def termwise(self, poly: Poly) -> Poly:
        """As much of `tidy` as can be done to each term alone, which is linear."""
        tidied: Terms = {}
        for (word, scalars), value in poly.terms.items():
            terms = self._monomial(word, scalars, poly.shape).terms
            charge(len(terms))
            collect([(monomial, value * factor) for monomial, factor in terms.items()], tidied)
        return Poly(tidied, poly.shape)

    def fingerprint(self, poly: Poly) -> frozenset[tuple[str, int]]:
        """Equal for tidy polynomials whose scalar coefficients are the same rational functions."""
        values: dict[str, int] = {}
        for (word, scalars), value in poly.terms.items():
            residue = value.numerator * pow(value.denominator, -1, _PRIME)
            for character in scalars:
                residue *= self._value(character)
            values[word] = (values.get(word, 0) + residue) % _PRIME
        if "" in values and (slot := next(filter(self._is_slot, (word[:1] for word in values)), None)):
            whole = values.pop("")  # As in `_in_blocks`, for a difference of tidy polynomials.
            for part in map(spelling, self._alphabet.slots(self._letters[slot].label[0])):
                word = part + self._alphabet.transpose_word(part)
                values[word] = (values.get(word, 0) + whole) % _PRIME
        return self._as_identity({word: value for word, value in values.items() if value})

    def _as_identity(self, values: dict[str, int]) -> frozenset[tuple[str, int]]:
        first = next(iter(values), "")[:1]
        if self._is_slot(first) and len(set(values.values())) == 1:
            slots = map(spelling, self._alphabet.slots(self._letters[first].label[0]))
            if values.keys() == {slot + self._alphabet.transpose_word(slot) for slot in slots}:
                return frozenset([("", next(iter(values.values())))])
        return frozenset(values.items())

    def _is_slot(self, character: str) -> bool:
        return bool(character) and self._letters[character].kind == "slot"

    def size(self, poly: Poly) -> int:
        """About how many symbols it takes to write."""
        return sum(1 + sum(map(self.weight, word + scalars)) for word, scalars in poly.terms)

    def letters_in(self, poly: Poly) -> set[str]:
        """Those inside operators too, but not those behind a name."""
        outer = {character for word, scalars in poly.terms for character in word + scalars}
        return outer.union(*map(self.inside, outer))

    def text(self, poly: Poly) -> str:
        """A string with every run of letters in the polynomial, inside operators and round traces too."""
        outer = [word + " " + scalars for word, scalars in poly.terms]
        return " ".join([*outer, *map(self._text, set("".join(outer)) - {" "})])

    def _text_inside(self, character: str) -> str:
        letter = self._letters[character]
        return " ".join(
            [letter.label * 2 if letter.kind == "trace" else "", *map(self.text, self.arguments(character))]
        )

    def definitions_behind(self, polys: Iterable[Poly]) -> list[Fact]:
        """Of the names that `tidy` puts for whole arguments of operators."""
        characters = sorted(set().union(*map(self.letters_in, polys)))
        arguments = [
            poly for c in characters if self._letters[c].kind != "trace" for poly in self.arguments(c)
        ]
        names = dict.fromkeys(filter(None, (self.names.get(self.tidy(poly)) for poly in arguments)))
        named = [c for name in names for c in self.letters_in(name) if self._letters[c].kind == "named"]
        return list(map(self._scope.workspace.define, named))

    def is_inverted(self, word: str, poly: Poly) -> bool:
        """Whether the polynomial holds the inverse of this word, or its root, be it behind a name."""
        letters = map(self._letters.get, self.letters_behind([poly]))
        return any(
            letter and letter.kind in ("inverse", "root") and _plain_word(letter.arguments[0]) == word
            for letter in letters
        )

    def is_opaque(self, character: str) -> bool:
        """Whether it is the value of an operator that is not linear, which multiplying out leaves whole."""
        kind = self._letters[character].kind
        return kind in OPERATORS and not OPERATORS[kind].is_linear

    def brings_a_trace(self, poly: Poly, *ends: Poly) -> bool:
        """Whether it has one, though neither the claim nor the ends of its calculation have."""
        return not (self._is_about_traces or any(map(self._has_trace, ends))) and self._has_trace(poly)

    def _holds_a_trace(self, poly: Poly) -> bool:
        """Be it behind a name. A form such as x'Ay is not written as one."""
        letters = self.letters_behind([poly])
        return any(self._letters[c].kind == "trace" and not self._algebra.is_form(c) for c in letters)

    def is_random(self, poly: Poly) -> bool:
        return any(OMEGA in (self._letters[c].shape or ()) for c in self.letters_in(poly))

    def letters_behind(self, polys: Iterable[Poly]) -> list[str]:
        """Those inside operators, and those behind names too."""

        def behind(character: str) -> Iterable[str]:
            letter = self._letters[character]
            return self.letters_in(letter.arguments[0]) if letter.kind in ("named", "transpose") else ()

        return sorted(reached(set().union(*map(self.letters_in, polys)), behind))

    def arguments(self, character: str) -> tuple[Poly, ...]:
        letter = self._letters[character]
        if letter.kind == "trace":
            return (self._algebra.word(letter.label),)
        if letter.kind == "transpose":
            return self.arguments(spelling(letter.arguments[0]))
        return () if letter.kind == "named" else letter.arguments

    def with_arguments(self, character: str, change: Callable[[Poly], Poly]) -> Poly:
        """The letter's operator at changed arguments."""
        letter, old = self._letters[character], self.arguments(character)
        new = tuple(map(change, old))
        if new == old:
            return self._algebra.letter(character)
        if letter.kind == "transpose":
            return self._algebra.transpose(self.with_arguments(spelling(letter.arguments[0]), change))
        if letter.kind == "trace":
            return self._alphabet.trace(*new)
        return self._alphabet.apply(letter.kind, *new)

    def _inside(self, character: str) -> frozenset[str]:
        return frozenset().union(*map(self.letters_in, self.arguments(character)))

    def _weight(self, character: str) -> int:
        return max(sum(map(self.size, self.arguments(character))) - 1, 1)

    def _is_invertible(self, character: str) -> bool:
        poly = self._algebra.letter(character)
        if poly.shape[0] != poly.shape[1]:
            return False
        return self._letters[character].kind == "inverse" or bool(self.plainly(poly, INJECTIVE))

    def _tidy_monomial(self, word: str, scalars: str, shape: Shape) -> Poly:
        if any(self._letter(c) != self._algebra.letter(c) for c in word + scalars):
            matrices = product([identity(shape[0]), *map(self._letter, word)])
            return self.tidy(matrices.scaled(scalar_product(map(self._letter, scalars))))
        contracted = self._contracted(word)
        if contracted is None:
            return Poly({}, shape)
        for root in dict.fromkeys(contracted):
            if self._letters[root].kind == "root" and root * 2 in contracted:
                left, _, right = contracted.partition(root * 2)
                terms = self._letters[root].arguments[0].terms.items()
                return self.termwise(
                    Poly({(left + w + right, merge(scalars, s)): c for (w, s), c in terms}, shape)
                )
        cuts = self._algebra.unit_cuts(contracted)
        if len(cuts) > 1:
            entry = self._alphabet.trace(self._algebra.word(contracted[cuts[0] : cuts[-1]]))
            return self.tidy(
                Poly({(contracted[: cuts[0]] + contracted[cuts[-1] :], scalars): 1}, shape).scaled(entry)
            )
        return Poly({(contracted, ""): 1}, shape).scaled(self._cancelled(scalars))

    def _contracted(self, word: str) -> str | None:
        for character in dict.fromkeys(word):
            for run, result in self._contractions.get(character, {}).items():
                if run in word:
                    return None if result is None else self._contracted(word.replace(run, result, 1))
        return word

    def _cancelled(self, scalars: str) -> Poly:
        counts = Counter(scalars)
        for character, count in counts.items():
            letter = self._letters[character]
            inner = self._lone(letter.arguments[0]) if letter.kind == "inverse" else ""
            if inner in counts:
                return self._cancelled(scalars.replace(character, "", 1).replace(inner, "", 1))
            root = self._letters[inner or character]
            radicand = self._lone(root.arguments[0]) if inner and root.kind == "root" else ""
            if radicand in counts:
                return self._cancelled(
                    merge(scalars.replace(character, "", 1).replace(radicand, "", 1), inner)
                )
            if count > 1 and root.kind == "root":
                square = self._alphabet.inverse(root.arguments[0]) if inner else root.arguments[0]
                return self.tidy(scalar(scalars.replace(character, "", 2)) @ square)
        return scalar(scalars)

    def _tidy_letter(self, character: str) -> Poly:
        letter, own = self._letters[character], self._algebra.letter(character)
        if letter.kind == "trace":
            return self._tidy_trace(character)
        is_linear = letter.kind in OPERATORS and OPERATORS[letter.kind].is_linear
        changed = self.with_arguments(character, self.tidy if is_linear else self._by_its_name)
        if changed != own:
            return self.tidy(changed)
        if letter.kind in ("determinant", "root") and letter.arguments[0].constant == 1:
            return identity(own.shape[0])
        if letter.kind == "inverse":
            return self._tidy_inverse(character, letter.arguments[0])
        if letter.kind == "diagonal" and own.shape == (ONE, ONE):
            return letter.arguments[0]
        if letter.kind == "root" and letter.shape:
            self._note_root(character, letter.arguments[0])
        if (
            letter.kind == "root"
            and not letter.shape
            and (split := self._root_of_factors(letter.arguments[0]))
        ):
            return split
        if type(letter.label) is Coordinate:
            self._contractions[character] = {self._alphabet.transpose_word(character) + character: ""}
        if letter.kind == "slot":
            for place, slot in enumerate(self._alphabet.slots(letter.label[0])):
                run = self._alphabet.transpose_word(spelling(slot)) + character
                self._contractions.setdefault(character, {})[run] = "" if place == letter.label[1] else None
        return own

    def _root_of_factors(self, square: Poly) -> Poly | None:
        """√(a²b/c) is a√b/√c, where each of them is plainly positive."""
        found = in_factors(self._algebra, square)
        if found is None or found.coefficient != 1 or [power for _, power in found.powers] == [1]:
            return None
        if not all(self.plainly(factor, DEFINITE) for factor, _ in found.powers):
            return None
        factors: list[Poly] = []
        for factor, power in found.powers:
            own = [factor] * (abs(power) // 2) + [self._alphabet.root(factor)] * (power % 2)
            factors += own if power > 0 else map(self._alphabet.inverse, own)
        return self.tidy(scalar_product(factors))

    def _read_off(self, poly: Poly, predicate: Hashable) -> Fact | None:
        """A sign or a rank that shows in the way the polynomial is written."""
        budget, left, fact = self._scope.budget, self._scope.budget.left, None
        budget.allow(_SIGN_STEPS)
        with suppress(Exhausted):
            fact = self._reader.prove((predicate, (poly,)), 0)
        budget.allow(left)
        return fact

    def _by_its_name(self, argument: Poly) -> Poly:
        """(ΛΦΛ' + Ψ)⁻¹ is Σ⁻¹."""
        tidy = self.tidy(argument)
        return self.names.get(tidy, tidy)

    def _tidy_trace(self, character: str) -> Poly:
        word, own = self._letters[character].label, self._algebra.letter(character)
        if any(self._letter(c) != self._algebra.letter(c) for c in word):
            return self.tidy(self.with_arguments(character, self.tidy))
        for cut in range(len(word)):
            turned = word[cut:] + word[:cut]
            contracted, shape = self._contracted(turned), self._alphabet.shape(turned)
            if contracted != turned:
                rest = Poly({} if contracted is None else {(contracted, ""): 1}, shape)
                return self.tidy(self._alphabet.trace(rest))
            if len(turned) > 1 and turned[0] == turned[1] and self._letters[turned[0]].kind == "root":
                square = self._letters[turned[0]].arguments[0]
                rest = self._algebra.word(turned[2:]) if turned[2:] else identity(shape[0])
                return self.tidy(self._alphabet.trace(square @ rest))
            if entry := self._entry_of_diagonal(turned):
                return self.tidy(entry)
            if shape[0] is ONE and len(cuts := self._algebra.unit_cuts(turned)) > 2:
                entries = [self._algebra.word(turned[start:stop]) for start, stop in pairwise(cuts)]
                return self.tidy(scalar_product(map(self._alphabet.trace, entries)))
        return own

    def _entry_of_diagonal(self, word: str) -> Poly | None:
        """diag(A)_ii is A_ii."""
        letters = [self._letters[character] for character in word]
        if len(word) != 3 or letters[1].kind != "diagonal" or type(letters[2].label) is not Coordinate:
            return None
        index = self._algebra.word(word[2])
        entry = self._algebra.transpose(index) @ letters[1].arguments[0] @ index
        return self._alphabet.trace(entry) if word[0] == self._alphabet.transpose_word(word[2]) else None

    def _tidy_inverse(self, character: str, matrix: Poly) -> Poly:
        inner = self._letters.get(self._lone(matrix))
        if inner and inner.kind == "inverse":
            return inner.arguments[0]
        if len(matrix.terms) == 1 and matrix.is_wordless and not (inner and matrix.is_scalar):
            (((_, scalars), value),) = matrix.terms.items()
            factors = [number(value), *map(scalar, scalars)]
            return self.tidy(
                identity(matrix.shape[0]).scaled(scalar_product(map(self._alphabet.inverse, factors)))
            )
        if matrix.is_wordless and not matrix.is_scalar:
            factor = self._alphabet.inverse(Poly(matrix.terms, (ONE, ONE)))
            return self.tidy(identity(matrix.shape[0]).scaled(factor))
        word = _plain_word(matrix)
        if len(word) > 1 == len(set(word)) and self.is_invertible(word[0]):
            return self.tidy(product([self._alphabet.inverse(self._algebra.word(word[0]))] * len(word)))
        if word:
            self._note_inverse(character, word)
        elif len(matrix.terms) > 1:
            inverse = self._algebra.letter(character)
            units = [(matrix @ inverse).terms, (inverse @ matrix).terms]
            longest = [max(unit, key=lambda monomial: len(monomial[0] + monomial[1])) for unit in units]
            self._sums[character] = [
                (*run, unit[run], unit) for run, unit in zip(longest, units, strict=True)
            ]
        return self._algebra.letter(character)

    def _note_inverse(self, inverse: str, word: str) -> None:
        self._contractions.setdefault(inverse, {}).update({word + inverse: "", inverse + word: ""})

    def _note_root(self, root: str, matrix: Poly) -> None:
        square = _plain_word(matrix)
        self._contractions[root] = {root + root: square} if square else {}
        if not matrix.is_wordless and self.plainly(matrix, INJECTIVE):
            half, whole = (spelling(self._alphabet.inverse(m)) for m in (self._algebra.word(root), matrix))
            self._contractions[root] |= {root + whole: half, whole + root: half}
            self._contractions.setdefault(half, {})[half + half] = whole
            self._note_inverse(half, root)
            if square:
                self._contractions[half] |= {half + square: root, square + half: root}
                self._note_inverse(whole, square)

    def _lone(self, poly: Poly) -> str:
        return spelling(poly) if self._algebra.lone_letter(poly) else ""

    def _value_of(self, character: str) -> int:
        letter = self._letters[character]
        if letter.kind in _EXPONENTS:
            with suppress(ValueError):
                ((_, value),) = self.fingerprint(letter.arguments[0])
                return pow(value, _EXPONENTS[letter.kind], _PRIME)
        return pow(3, ord(character) ** 7, _PRIME)


def divided(scalars: str, divisor: str) -> str | None:
    for character in divisor:
        if character not in scalars:
            return None
        scalars = scalars.replace(character, "", 1)
    return scalars


def _plain_word(poly: Poly) -> str:
    """The word, if the polynomial is one with no factor before it."""
    if len(poly.terms) != 1:
        return ""
    (((word, scalars), value),) = poly.terms.items()
    return word if value == 1 and not scalars else ""
