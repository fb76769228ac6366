"""The letters of the polynomials, and what each one denotes.

Every letter always has a value: an operator outside its domain counts as zero. So no letter
asserts anything by being there. That X·inv(X) = I comes only from a law, which asks that X be invertible.
"""

from collections.abc import Collection, Hashable, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple

from fisym.logic.kernel.meter import charge
from fisym.logic.kernel.polynomials import (
    Poly,
    Rejected,
    Terms,
    TooLarge,
    collect,
    identity,
    is_exact,
    merge,
    number,
    require_few,
)
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.dimensions import ONE, Dim, Shape, ShapeError, differ, factors, is_dimension, summands
from fisym.logic.terms.nodes import Variable
from fisym.logic.terms.operation import Operation, Transposition

MAX_LETTERS = 50_000


class Letter(NamedTuple):
    kind: str
    """variable, named, transpose, slot, trace, dimension, or the name of an operator"""
    label: Any
    arguments: tuple[Poly, ...]
    shape: Shape | None


class Alphabet:
    def __init__(self, symmetric: Collection[Variable]) -> None:
        self._symmetric = symmetric
        self.letters: dict[str, Letter] = {}
        self._spellings: dict[Hashable, Poly] = {}
        self._transposes: dict[int, str] = {}
        self._shapes: dict[str, Shape] = {}
        self._traces: dict[str, str] = {}

    def variable(self, variable: Variable) -> Poly:
        return self._letter("variable", variable, (), variable.shape)

    def named(self, name: str, body: Poly) -> Poly:
        return self._letter("named", name, (body,), None if body.is_scalar else body.shape)

    def apply(self, name: str, *arguments: Poly) -> Poly:
        """An operator's value. A linear one is multiplied out, so that its letters hold single words."""
        if name not in OPERATORS or len(arguments) != len(OPERATORS[name].kinds):
            raise Rejected("There is no such operator.")
        if known := self._spellings.get((name, None, arguments)):
            return known
        operator = OPERATORS[name]
        shape = _shape_of(operator, [self.check(argument) for argument in arguments])
        if name == "inverse" and arguments[0].is_scalar and arguments[0].constant:
            return number(1 / Fraction(arguments[0].constant))
        if not operator.is_linear:
            return self._letter(name, None, self._canonical(operator, arguments), shape)
        require_few(prod(len(argument.terms) for argument in arguments))
        total: Terms = {}
        for choice in product(*[argument.terms.items() for argument in arguments]):
            factor, words = number(1), []
            for ((word, scalars), value), argument in zip(choice, arguments, strict=True):
                factor @= Poly({("", scalars): value}, (ONE, ONE))
                words.append(Poly({(word, ""): 1}, argument.shape))
            letter = self._letter(name, None, self._canonical(operator, words), _shape_of(operator, words))
            collect(letter.scaled(factor).terms.items(), total)
        return Poly(total, shape or (ONE, ONE))

    def inverse(self, poly: Poly) -> Poly:
        return self.apply("inverse", poly)

    def root(self, poly: Poly) -> Poly:
        return self.apply("root", poly)

    def determinant(self, poly: Poly) -> Poly:
        return self.apply("determinant", poly)

    def slots(self, sizes: tuple[Dim, ...]) -> list[Poly]:
        """The identity of order sum(sizes), cut into groups of columns of these sizes."""
        if not sizes:
            raise Rejected("A partition needs at least one part.")
        if len(sizes) == 1:
            return [identity(sizes[0])]
        total = sum(sizes[1:], sizes[0])
        return [self._letter("slot", (sizes, place), (), (total, size)) for place, size in enumerate(sizes)]

    def trace(self, poly: Poly) -> Poly:
        """The trace is linear, and is the same for all rotations of a word and of its transpose."""
        if differ(*poly.shape):
            raise Rejected("Only a square matrix has a trace.")
        total: Terms = {}
        for (word, scalars), value in poly.terms.items():
            if word:
                parts = [(1, self._trace_letter(word))]
            else:
                parts = [(count, self._dimension_letters(atom)) for count, atom in summands(poly.shape[0])]
            collect([(("", merge(scalars, letter)), count * value) for count, letter in parts], total)
        return Poly(total, (ONE, ONE))

    def transpose(self, poly: Poly) -> Poly:
        table = self._transposes
        terms = {(word[::-1].translate(table), s): value for (word, s), value in poly.terms.items()}
        return Poly(terms, poly.shape[::-1])

    def transpose_word(self, word: str) -> str:
        return word[::-1].translate(self._transposes)

    def shape(self, word: str) -> Shape:
        """The shape of a word that is not empty. Rejects one whose letters do not fit."""
        if word not in self._shapes:
            shapes = [self._shapes.get(letter) for letter in word]
            first = last = shapes[0]
            for shape in shapes[1:]:
                last = shape if last and shape and last[1] == shape[0] else None
            if not first or not last:
                raise Rejected("The letters of a word do not fit.")
            self._shapes[word] = first[0], last[1]
        return self._shapes[word]

    def check(self, poly: Poly) -> Poly:
        """Rejects a polynomial from outside the kernel unless it is exact and has the shape it claims."""
        rows, columns = poly.shape
        if not (is_dimension(rows) and is_dimension(columns)):
            raise Rejected("A size is not a dimension.")
        charge(1 + len(poly.terms) // 4)
        for (word, scalars), value in poly.terms.items():
            fits = self.shape(word) == poly.shape if word else not differ(rows, columns)
            if not (fits and value and (type(value) is int or is_exact(value))):
                raise Rejected("A polynomial is ill-formed.")
            for letter in scalars:
                if letter not in self.letters or self.letters[letter].shape:
                    raise Rejected("A scalar factor is not a scalar.")
        return poly

    def sole_letter(self, poly: Poly) -> Letter:
        """The letter that the polynomial is. Rejects a sum, a product or a multiple."""
        if list(self.check(poly).terms.values()) != [1] or spelling(poly) not in self.letters:
            raise Rejected("This is not a single letter.")
        return self.letters[spelling(poly)]

    def variables_in(self, poly: Poly) -> set[Variable]:
        """The variables on which its value can depend."""
        seen: dict[str, Letter] = {}
        pending = [character for word, scalars in poly.terms for character in word + scalars]
        while pending:
            if (character := pending.pop()) not in seen:
                letter = seen[character] = self.letters[character]
                pending += letter.label if letter.kind == "trace" else ""
                pending += [c for argument in letter.arguments for w, s in argument.terms for c in w + s]
        return {letter.label for letter in seen.values() if letter.kind == "variable"}

    def _trace_letter(self, word: str) -> str:
        if word not in self._traces:
            rows, columns = self.shape(word)
            if rows != columns:
                raise Rejected("Only a square matrix has a trace.")
            charge(2 + len(word) // 4 + len(word) ** 2 // 4096)
            forms = (word, self.transpose_word(word))
            least = min([form[cut:] + form[:cut] for form in forms for cut in range(len(word))])
            self._traces[word] = spelling(self._letter("trace", least, (), None))
        return self._traces[word]

    def _dimension_letters(self, atom: Dim) -> str:
        return "".join(
            sorted([spelling(self._letter("dimension", name, (), None)) for name in factors(atom)])
        )

    def _canonical(self, operator: type[Operation], arguments: Sequence[Poly]) -> tuple[Poly, ...]:
        """Arguments that give the same value, in the one form that gets a letter."""
        if operator.ignores_transpose:
            return (min(arguments[0], self.transpose(arguments[0]), key=_sorted_terms),)
        return tuple(sorted(arguments, key=_sorted_terms) if operator.is_commutative else arguments)

    def _mirrored(self, letter: Letter) -> Letter | None:
        """The letter's transpose, if its operator lets a transpose pass to its arguments."""
        operator = OPERATORS.get(letter.kind)
        if not (letter.shape and operator and operator.transposition is Transposition.PASSES_INSIDE):
            return None
        arguments = self._canonical(operator, [self.transpose(argument) for argument in letter.arguments])
        return Letter(letter.kind, None, arguments, letter.shape[::-1])

    def _letter(self, kind: str, label: Any, arguments: tuple[Poly, ...], shape: Shape | None) -> Poly:
        if known := self._spellings.get((kind, label, arguments)):
            return known
        for argument in arguments:
            self.check(argument)
        letter = Letter(kind, label, arguments, shape)
        # Whatever can fail comes first: a matrix letter left without a transpose would pass for symmetric.
        mirrored = self._mirrored(letter)
        is_symmetric = shape is not None and (mirrored == letter or self._is_symmetric(letter))
        if len(self.letters) >= MAX_LETTERS:
            raise TooLarge(f"The claim needs more than {MAX_LETTERS:,} distinct atoms, which is the limit.")
        poly = partner = self._add(letter)
        if shape:
            if not is_symmetric:
                partner = self._add(mirrored or Letter("transpose", None, (poly,), shape[::-1]))
            self._transposes[ord(spelling(poly))] = spelling(partner)
            self._transposes[ord(spelling(partner))] = spelling(poly)
        return poly

    def _add(self, letter: Letter) -> Poly:
        character = chr(ord("A") + len(self.letters))
        self.letters[character] = letter
        if letter.shape:
            self._shapes[character] = letter.shape
        poly = Poly({(character, "") if letter.shape else ("", character): 1}, letter.shape or (ONE, ONE))
        self._spellings[letter.kind, letter.label, letter.arguments] = poly
        return poly

    def _is_symmetric(self, letter: Letter) -> bool:
        """Whether the letter may be its own transpose. Saying no is always safe."""
        if letter.kind == "variable":
            return letter.label in self._symmetric
        if letter.kind == "named":
            body = letter.arguments[0]
            return body.shape[0] == body.shape[1] and not self._unfold(body - self.transpose(body)).terms
        return letter.kind in OPERATORS and OPERATORS[letter.kind].transposition is Transposition.SYMMETRIC

    def _unfold(self, poly: Poly, depth: int = 3) -> Poly:
        """The same value, with abbreviations of matrices that are not symmetric written out."""
        total: Terms = {}
        for (word, scalars), value in poly.terms.items():
            term = Poly({("", scalars): value}, (poly.shape[0], poly.shape[0]))
            for character in word:
                term @= self._body(character, depth)
            collect(term.terms.items(), total)
        return Poly(total, poly.shape)

    def _body(self, character: str, depth: int) -> Poly:
        partner = self._transposes[ord(character)]
        if depth and partner != character:
            if self.letters[character].kind == "named":
                return self._unfold(self.letters[character].arguments[0], depth - 1)
            if self.letters[partner].kind == "named":
                return self.transpose(self._body(partner, depth))
        return Poly({(character, ""): 1}, self._shapes[character])


def _shape_of(operator: type[Operation], arguments: Sequence[Poly]) -> Shape | None:
    if any(kind == "s" and not poly.is_scalar for kind, poly in zip(operator.kinds, arguments, strict=True)):
        raise Rejected(f"Only a scalar has {operator.noun}.")
    try:
        return operator.shape_of(*[None if argument.is_scalar else argument.shape for argument in arguments])
    except ShapeError as error:
        raise Rejected(str(error)) from None


def _sorted_terms(poly: Poly) -> list[Any]:
    return sorted(poly.terms.items())


def spelling(poly: Poly) -> str:
    """The letters of a polynomial that has one term."""
    ((word, scalars),) = poly.terms
    return word + scalars
