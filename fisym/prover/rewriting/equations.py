"""The equations that a prover knows: those it was given, and those that each letter brings with it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly, Terms, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, ZERO
from fisym.logic.terms.dimensions import Dim
from fisym.logic.terms.nodes import Coordinate
from fisym.logic.terms.relations import Property
from fisym.prover.rewriting.certificates import Use
from fisym.prover.rewriting.completion import Rewriter

if TYPE_CHECKING:
    from fisym.prover.scope import Scope


class Equations:
    def __init__(self, scope: "Scope", unfolding: bool, heavy: tuple[str, ...]) -> None:
        """With `unfolding`, every abbreviation brings its definition."""
        self._scope, self._unfolding = scope, unfolding
        self._algebra = scope.algebra
        self.rewriter = Rewriter(scope.workspace, scope.budget, heavy)
        self.noticed: dict[str, None] = {}
        self.given: list[tuple[Poly, Callable[[], Fact]]] = []
        self._unscanned: list[Poly] = []
        self.partitions: dict[tuple[Dim, ...], None] = {}
        self._waiting: dict[str, None] = {}
        self._established_count = 0
        self._coordinates: list[Poly] = []
        self._unit_diagonals: list[Fact] = []

    def read(self, fact: Fact) -> None:
        """Take the equation that a fact states or implies."""
        if fact.predicate == ZERO:
            self.add(fact)
            if isinstance(fact.detail, Property) and fact.detail.name == "orthogonal":
                turn = self._scope.workspace.plain.poly(fact.detail.operands[0])
                back = self._algebra.transpose(turn)
                derive = partial(self._algebra.law, "one-sided", fact, P=back, Q=turn)
                self.promise(turn @ back - identity(turn.shape[0]), derive)
        elif fact.predicate in (SEMIDEFINITE, DEFINITE, "diagonal"):
            algebra, skew = self._algebra, fact.poly - self._algebra.transpose(fact.poly)
            law = "diagonal-symmetric" if fact.predicate == "diagonal" else "symmetric"
            if skew.terms:
                self.promise(skew, lambda: algebra.law(law, algebra.weak(fact), P=fact.poly), False)
        elif fact.predicate == "unit-diagonal":
            self._unit_diagonals.append(fact)
            self.add(self._algebra.law("unit-trace", fact, P=fact.poly))
            for coordinate in self._coordinates:
                self._unit_entry(fact, coordinate)

    def add(self, fact: Fact) -> None:
        self.promise(fact.poly, lambda: fact)

    def promise(self, poly: Poly, derive: Callable[[], Fact], transposed_too: bool = True) -> None:
        """Add an equation whose fact is made only when a proof uses it."""
        self.given.append((poly, derive))
        self.rewriter.add(poly, derive)
        self._unscanned.append(poly)
        if transposed_too and (flipped := self._algebra.transpose(poly)) not in (poly, -poly):
            self.promise(flipped, lambda: self._algebra.law("transpose", derive(), A=poly), False)

    def normal(self, poly: Poly, uses: list[Use] | None = None) -> Poly:
        self.notice(poly)
        return Poly(self.rewriter.reduce(poly.terms, uses), poly.shape)

    def vanishing(self, poly: Poly) -> Fact | None:
        """That the polynomial is zero, if the present rules show it."""
        uses: list[Use] = []
        return None if self.normal(poly, uses).terms else self.certify(uses, poly)

    def certify(self, uses: list[Use], poly: Poly) -> Fact:
        """That `poly` minus its normal form is zero, from the multiples that reduced it."""
        return self.rewriter.certify_reduction(uses, poly.shape)

    def of_kind(self, kind: str) -> list[str]:
        return [letter for letter in self.noticed if self._algebra.letters[letter].kind == kind]

    def notice(self, *polys: Poly) -> None:
        self._unscanned += polys
        if self._established_count != len(self._scope.established):
            self._established_count = len(self._scope.established)
            waiting, self._waiting = self._waiting, {}
            for letter in waiting:
                self._introduce(letter)
        while self._unscanned:
            self._scan(_spell(self._unscanned.pop().terms))
        self.rewriter.absorb()

    def _scan(self, text: Iterable[str]) -> None:
        for letter in text:
            if letter not in self.noticed:
                self.noticed[letter] = None
                self._introduce(letter)

    def _introduce(self, character: str) -> None:
        algebra = self._algebra
        letter = algebra.letters[character]
        if letter.kind == "named":
            if self._unfolding:
                self.add(algebra.define(character))
            return
        self._unscanned += letter.arguments
        if letter.kind == "trace":
            self._scan(letter.label)
        elif letter.kind == "inverse":
            self._introduce_inverse(character, letter.arguments[0])
        elif letter.kind == "root":
            square, root = letter.arguments[0], algebra.letter(character)
            if sign := self._scope.existence(SEMIDEFINITE, square):
                self.promise(root @ root - square, partial(algebra.law, "root-square", sign, P=square))
            else:
                self._waiting[character] = None
        elif letter.kind == "slot" and letter.label[0] not in self.partitions:
            self.partitions[letter.label[0]] = None
            for fact in algebra.workspace.partition(letter.label[0]):
                self.add(fact)
        elif type(letter.label) is Coordinate:
            self._coordinates.append(coordinate := algebra.word(character))
            self.add(algebra.law("coordinate", e=coordinate))
            for fact in self._unit_diagonals:
                self._unit_entry(fact, coordinate)

    def _unit_entry(self, fact: Fact, coordinate: Poly) -> None:
        if fact.poly.shape[0] == coordinate.shape[0]:
            self.add(self._algebra.law("unit-entry", fact, P=fact.poly, e=coordinate))

    def _introduce_inverse(self, character: str, matrix: Poly) -> None:
        algebra = self._algebra
        rank = self._scope.existence(INJECTIVE, matrix)
        if rank is None:
            self._waiting[character] = None
            return
        inverse, unit = algebra.letter(character), identity(matrix.shape[0])
        self.promise(matrix @ inverse - unit, partial(algebra.law, "right-inverse", rank, P=matrix), False)
        if not matrix.is_scalar:
            self.promise(inverse @ matrix - unit, partial(algebra.law, "left-inverse", rank, P=matrix), False)

    def invert(self, rank: Fact) -> Poly:
        """Bring in the inverse of a matrix that is known to have one."""
        alphabet, constant = self._algebra.alphabet, rank.poly.constant
        if constant:
            return identity(rank.poly.shape[0]).scaled(alphabet.inverse(number(constant)))
        self._scope.established.setdefault((INJECTIVE, rank.arguments), rank)
        self.notice(inverse := alphabet.inverse(rank.poly))
        return inverse


def _spell(terms: Terms) -> str:
    return "".join([word + scalars for word, scalars in terms])
