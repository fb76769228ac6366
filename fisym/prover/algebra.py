"""Short ways to call the kernel."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cache, reduce
from itertools import islice
from itertools import product as tuples
from operator import add, matmul
from typing import Protocol

from fisym.graphs import reached
from fisym.logic.kernel.alphabet import Letter
from fisym.logic.kernel.polynomials import Coefficient, Poly, identity, number
from fisym.logic.kernel.theorems import Fact, Law, Theorem
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.kernel.workspace import Multiple, Workspace
from fisym.logic.terms.dimensions import ONE, Dim, differ, dimension
from fisym.logic.terms.nodes import Coordinate, Variable

_INDEX_NAMES = "ijklrstuvw"


class Citable(Protocol):
    """An axiom or a lemma."""

    @property
    def theorem(self) -> Theorem: ...
    @property
    def variables(self) -> Mapping[str, Variable]: ...


class Algebra:
    def __init__(self, workspace: Workspace, laws: Mapping[str, Citable]) -> None:
        self.workspace, self._laws = workspace, laws
        self.alphabet = workspace.alphabet
        self.letters = workspace.alphabet.letters
        self.transpose = workspace.alphabet.transpose
        self.generations: dict[str, int] = {}
        """For a letter that a lemma brought in, how many lemmas stand between it and the claim."""
        self.positive, self.define = cache(workspace.positive), cache(workspace.define)
        self._instances: dict[Hashable, Fact] = {}
        self.unfoldings: dict[Poly, Poly] = {}
        self._words: dict[str, Poly] = {}
        self._rotations: dict[str, list[str]] = {}
        self._unit_cuts: dict[str, list[int]] = {}
        self._kinds: frozenset[str] = frozenset()
        self._inner_kinds: dict[str, frozenset[str]] = {}
        self._kinds_in: dict[Poly, frozenset[str]] = {}
        self._counted = 0

    @property
    def kinds(self) -> frozenset[str]:
        """Those of all letters so far. A variable that is an index counts as a kind of its own."""
        if new := len(self.letters) - self._counted:
            letters = islice(reversed(self.letters.values()), new)
            self._kinds = self._kinds.union(
                ["index" if type(c.label) is Coordinate else c.kind for c in letters]
            )
            self._counted += new
        return self._kinds

    def kinds_in(self, poly: Poly) -> frozenset[str]:
        """Those of its letters, and of the letters inside them."""
        kinds = self._kinds_in.get(poly)
        if kinds is None:
            inner = [self._kinds_under(c) for word, scalars in poly.terms for c in word + scalars]
            kinds = self._kinds_in[poly] = frozenset().union(*inner)
        return kinds

    def _kinds_under(self, character: str) -> frozenset[str]:
        if character not in self._inner_kinds:
            letter = self.letters[character]
            inner = (
                map(self._kinds_under, letter.label)
                if letter.kind == "trace"
                else map(self.kinds_in, letter.arguments)
            )
            own = [letter.kind, "index"] if type(letter.label) is Coordinate else [letter.kind]
            self._inner_kinds[character] = frozenset(own).union(*inner)
        return self._inner_kinds[character]

    def law(self, name: str, *premises: Fact, sizes: dict[str, Dim] | None = None, **values: Poly) -> Fact:
        """Every prover of a scope finds the same plain signs and ranks, so instances are remembered."""
        key = name, premises, *values.items(), *(sizes or {}).items()
        fact = self._instances.get(key)
        if fact is None:
            law = self._laws[name]
            variables = {law.variables[variable]: poly for variable, poly in values.items()}
            named = {dimension(size): value for size, value in sizes.items()} if sizes else None
            fact = self._instances[key] = self.workspace.instantiate(law.theorem, variables, premises, named)
        return fact

    def forget(self) -> None:
        self._instances.clear()
        self.unfoldings.clear()
        self._kinds_in.clear()

    def of_order(self, name: str, order: Dim) -> Fact:
        """A law that mentions only a dimension."""
        return self.law(name, sizes={"n": order})

    def word(self, word: str) -> Poly:
        if word not in self._words:
            self._words[word] = Poly({(word, ""): 1}, self.alphabet.shape(word))
        return self._words[word]

    def letter(self, character: str) -> Poly:
        return self.word(character) if self.letters[character].shape else scalar(character)

    def lone_letter(self, poly: Poly) -> Letter | None:
        """The letter that the polynomial is, if it is one."""
        if len(poly.terms) != 1:
            return None
        (((word, scalars), value),) = poly.terms.items()
        is_lone = value == 1 and (word or poly.shape == (ONE, ONE))
        return self.letters.get(word + scalars) if is_lone else None

    def is_coordinate(self, poly: Poly) -> bool:
        letter = self.lone_letter(poly)
        is_slot = letter is not None and letter.kind == "slot" and poly.shape[1] is ONE
        return is_slot or (letter is not None and type(letter.label) is Coordinate)

    def arbitrary_index(self, length: Dim, besides: Iterable[Poly] = ()) -> Poly:
        """An index that no claim can mention, and that is not in these polynomials."""
        taken = {variable for poly in besides for variable in self.alphabet.variables_in(poly)}
        indices = (Coordinate(f"{name}\N{WORD JOINER}", length) for name in _INDEX_NAMES)
        return self.alphabet.variable(next(index for index in indices if index not in taken))

    def rotations(self, trace: str) -> list[str]:
        """The words that have this trace letter."""
        if trace not in self._rotations:
            word = self.letters[trace].label
            forms = (word, self.alphabet.transpose_word(word))
            turned = [form[cut:] + form[:cut] for form in forms for cut in range(len(word))]
            self._rotations[trace] = list(dict.fromkeys(turned))
        return self._rotations[trace]

    def transposes(self, factors: list[Poly]) -> list[Poly]:
        """The factors of a product's transpose."""
        return [self.transpose(factor) for factor in reversed(factors)]

    def unit_cuts(self, word: str) -> list[int]:
        """The places where a word passes through the dimension 1, its ends included."""
        if word not in self._unit_cuts:
            shapes = list(map(self.alphabet.shape, word))
            sizes = [rows for rows, _ in shapes] + [columns for _, columns in shapes[-1:]]
            self._unit_cuts[word] = [place for place, size in enumerate(sizes) if size is ONE]
        return self._unit_cuts[word]

    def is_form(self, trace: str) -> bool:
        """Whether the trace letter is only the entry of a 1 × 1 word, such as x'Ay."""
        return bool(self.unit_cuts(self.letters[trace].label))

    def partition_of(self, matrix: Poly) -> tuple[Dim, ...]:
        """The heights of a block matrix's rows. Empty for any other matrix."""
        firsts = [self.letters[word[0]] for word, _ in matrix.terms if word]
        return next((letter.label[0] for letter in firsts if letter.kind == "slot"), ())

    def one_and_the_rest(self, sizes: tuple[Dim, ...], place: int) -> tuple[Poly, Poly]:
        """One slot of a partition, and the others side by side."""
        slots = self.alphabet.slots(sizes)
        inner = self.alphabet.slots(sizes[:place] + sizes[place + 1 :])
        pairs = zip(slots[:place] + slots[place + 1 :], inner, strict=True)
        return slots[place], total(outer @ self.transpose(slot) for outer, slot in pairs)

    def times(self, left: Poly | None, equation: Fact, right: Poly | None = None) -> Fact:
        """left · equation · right"""
        left, right = left or identity(equation.poly.shape[0]), right or identity(equation.poly.shape[1])
        multiples = [
            Multiple(a * b, s + t, u, equation, v)
            for (u, s), a in left.terms.items()
            for (v, t), b in right.terms.items()
        ]
        return self.workspace.combine(multiples, (left.shape[0], right.shape[1]))

    def multiple_of(self, equation: Fact, matrix: Poly) -> Fact:
        """A scalar equation times a matrix."""
        multiples = [
            Multiple(value, scalars, word, equation, "") for (word, scalars), value in matrix.terms.items()
        ]
        return self.workspace.combine(multiples, matrix.shape)

    def in_entries(self, matrix: Poly) -> Fact:
        """That a matrix of a given size is the sum of its entries in their places."""
        sizes = [(ONE,) * int(size) for size in matrix.shape]
        rows, columns = map(self.alphabet.slots, sizes)
        all_rows, all_columns = (self.negated(self.workspace.partition(ones)[-1]) for ones in sizes)
        parts = [self.times(None, all_rows, matrix), self.times(matrix - all_rows.poly @ matrix, all_columns)]
        for row, column in tuples(rows, columns):
            entry = self.law("one-by-one", X=self.transpose(row) @ matrix @ column)
            parts.append(self.times(row, entry, self.transpose(column)))
        return self.summed(parts)

    def summed(self, equations: list[Fact]) -> Fact:
        multiples = [Multiple(1, "", "", equation, "") for equation in equations]
        return self.workspace.combine(multiples, equations[0].poly.shape)

    def negated(self, equation: Fact) -> Fact:
        return self.workspace.combine([Multiple(-1, "", "", equation, "")], equation.poly.shape)

    def weak(self, sign: Fact) -> Fact:
        return self.law("weaken", sign, P=sign.poly) if sign.predicate == DEFINITE else sign

    def add(self, signs: Iterable[Fact]) -> Fact:
        """The sum of semidefinite terms, which is definite if one of them is."""
        total, *others = sorted(signs, key=lambda sign: sign.predicate != DEFINITE)
        for sign in others:
            law = "sum-strict" if total.predicate == DEFINITE else "sum"
            total = self.law(law, total, self.weak(sign), P=total.poly, Q=sign.poly)
        return total

    def scale(self, factor: Fact | Coefficient, sign: Fact) -> Fact:
        if factor == 1:
            return sign
        if not isinstance(factor, Fact):
            factor = self.positive(factor)
        if factor.predicate == sign.predicate == DEFINITE:
            return self.law("scale-strict", factor, sign, c=factor.poly, P=sign.poly)
        return self.law("scale", self.weak(factor), self.weak(sign), c=factor.poly, P=sign.poly)

    def congruence(self, sign: Fact, frame: Poly, rank: Fact | None = None) -> Fact:
        """frame' · sign · frame"""
        if frame.constant == 1:
            return sign
        if rank and sign.predicate == DEFINITE:
            return self.law("congruence-strict", sign, rank, P=sign.poly, A=frame)
        return self.law("congruence", self.weak(sign), P=sign.poly, A=frame)

    def trace(self, sign: Fact) -> Fact:
        if sign.poly.is_scalar:
            return sign
        return self.law("trace-strict" if sign.predicate == DEFINITE else "trace-order", sign, P=sign.poly)

    def trace_of_product(self, weight: Fact, sign: Fact) -> Fact:
        """The sign of tr ST, perhaps in another form. For T = X'X that is tr XSX'."""
        if weight.poly.constant == 1:
            return self.trace(sign)
        if weight.predicate == sign.predicate == DEFINITE:
            return self.law("trace-of-definite-product", weight, sign, P=weight.poly, Q=sign.poly)
        if factor := _gram_factor(sign):
            return self.trace(self.congruence(weight, self.transpose(factor)))
        return self.law("trace-of-product", self.weak(weight), self.weak(sign), P=weight.poly, Q=sign.poly)

    def determinants(self, floor: Fact, gap: Fact) -> Fact:
        """det(floor + gap) − det(floor)"""
        law = "det-monotone-strict" if gap.predicate == DEFINITE else "det-monotone"
        return self.law(law, self.weak(floor), gap, P=floor.poly + gap.poly, Q=floor.poly)


def scalar(letters: str, coefficient: Coefficient = 1) -> Poly:
    return Poly({("", letters): coefficient}, (ONE, ONE))


def scalar_product(factors: Iterable[Poly]) -> Poly:
    return product(list(factors) or [number(1)])


def product(factors: Iterable[Poly]) -> Poly:
    return reduce(matmul, factors)


def total(summands: Iterable[Poly]) -> Poly:
    return reduce(add, summands)


def monomials(poly: Poly) -> list[Poly]:
    return [Poly({monomial: value}, poly.shape) for monomial, value in poly.terms.items()]


def is_square(poly: Poly) -> bool:
    return not differ(*poly.shape)


def split_by_sign(poly: Poly) -> tuple[Poly, Poly]:
    """X and Y with positive coefficients, such that the polynomial is X − Y."""
    positive = Poly({monomial: value for monomial, value in poly.terms.items() if value > 0}, poly.shape)
    return positive, positive - poly


def law_of(fact: Fact) -> str:
    """The name of the law of which the fact is an instance, if there is one."""
    return fact.detail[0].name if fact.rule == "instantiate" and isinstance(fact.detail[0], Law) else ""


def frame_of(congruence: Fact) -> Poly:
    frame: Poly = next(value for variable, value in congruence.detail[1].items() if variable.name == "A")
    return frame


def _gram_factor(sign: Fact) -> Poly | None:
    """X, if the sign was found as that of X'X."""
    while sign.rule == "rewrite":
        sign = sign.premises[0]
    is_gram = law_of(sign) == "congruence" and sign.premises[0].poly.constant == 1
    return frame_of(sign) if is_gram else None


def below(facts: Iterable[Fact], descend: Callable[[Fact], bool] = lambda fact: True) -> Iterator[Fact]:
    """Each fact of the certificates once, premises in order."""
    return reached(facts, lambda fact: fact.premises if descend(fact) else ())
