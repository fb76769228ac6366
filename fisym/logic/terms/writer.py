"""The walk that text and LaTeX share. It alone decides where brackets go."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from enum import IntEnum
from fractions import Fraction
from itertools import chain, count
from types import MappingProxyType
from typing import NamedTuple, Self

from fisym.logic.operators import norms
from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.gradient import Gradient
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.ones import Ones
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes, notation
from fisym.logic.terms.ambiguities import names_like_entries, numbered_entry, zeros_of_hidden_size
from fisym.logic.terms.base import Node, terms_in
from fisym.logic.terms.dimensions import ONE, Dim, factors, summands
from fisym.logic.terms.names import Name, read_name
from fisym.logic.terms.nodes import Coordinate, Named, Scalar, Term, Variable
from fisym.logic.terms.operation import Operation, Printing
from fisym.logic.terms.relations import PROPERTIES, Comparison, Property, Tends, unequal


class Level(IntEnum):
    """How tightly the outermost operation of a formula binds."""

    SUM = 0
    NEGATIVE_QUOTIENT = 1
    NEGATIVE = 2
    QUOTIENT = 3
    PRODUCT = 4
    RAISED = 5
    LOWERED = 6
    ATOM = 7


class Gap(IntEnum):
    """What must part a factor from its neighbour."""

    NONE = 0
    SPACE = 1
    DOT = 2


class Written(NamedTuple):
    text: str
    level: Level = Level.ATOM
    before: Gap = Gap.NONE
    after: Gap = Gap.NONE


_CALLS = {nodes.Trace: "tr", nodes.Covariance: "Cov"}
_ARGUMENT = re.compile(r"#(\d)")


class Writer(ABC):
    """Writes terms and relations in their written order."""

    minus: str
    comma: str
    times: str
    all_columns: str
    transposed: str
    inverse_transposed: str
    gaps: tuple[str, str, str]
    bars: tuple[str, str]
    double_bars: tuple[str, str]

    _settled = False
    _dotted = False
    _indices: Mapping[Term, str] = MappingProxyType({})
    _verbatim: frozenset[str] = frozenset()
    _sized: frozenset[Term] = frozenset()

    def within(self, context: Iterable[Node]) -> Self:
        """A writer that keeps the names in these formulas apart, in the same way in each of them."""
        terms = terms_in(context)
        symbols = {term.name: term for term in terms if isinstance(term, Variable | Named)}
        writer = copy(self)
        # The search names its own indices with no regard to the claim, or to each other.
        own = [term for term in terms if type(term) is Coordinate and not term.name.isprintable()]
        sizes = {size for term in terms for size in term.size} if own else ()
        taken = {*symbols, *(str(name) for size in sizes for name in size.free_symbols)}
        letters = (name for name in chain("ijklrst", map("i_{}".format, count(1))) if name not in taken)
        writer._indices = dict(zip(own, letters, strict=False))
        looks = {name: self._symbol(term).text for name, term in symbols.items()}
        counts = Counter(looks.values())
        counts.update({self._term(t).text for t in terms if isinstance(t, nodes.Identity)})
        counts.update({self._term(t).text for t in terms if isinstance(t, Operation) and not t.operands})
        alike = [name for name, look in looks.items() if counts[look] > 1]
        writer._verbatim = frozenset([*alike, *names_like_entries(terms)])
        # Beside a name such as WT, the product of W and T needs its dot.
        stems = {writer._read(name).stem for name, term in symbols.items() if type(term) is not Coordinate}
        writer._dotted = any(_is_spelled_by(stem, stems - {stem}) for stem in stems)
        writer._settled = True
        return writer

    def write(self, node: Node) -> str:
        if not self._settled:
            return self.within([node]).write(node)
        writer = self
        if hidden := zeros_of_hidden_size(node):
            writer = copy(self)
            writer._sized = hidden
        if isinstance(node, Term):
            return writer._term(node).text
        operands = [writer._term(operand).text for operand in node.operands]
        if isinstance(node, Comparison):
            if type(node.right) is nodes.Zero:
                operands[1] = self._term(node.right).text
            return f"{operands[0]} {self.sign(node)} {operands[1]}"
        if isinstance(node, Tends):
            return self._tends(node, operands)
        if isinstance(node, Property) and node.name == "invertible" and node.operands[0].shape is None:
            return self.write(unequal(node.operands[0], 0))
        if isinstance(node, Property):
            pieces = _ARGUMENT.split(PROPERTIES[node.name])
            return "".join(
                operands[int(piece) - 1] if place % 2 else self._words(piece)
                for place, piece in enumerate(pieces)
                if piece
            )
        raise TypeError(f"Cannot write a {type(node).__name__}.")

    def _tends(self, limit: Tends, operands: list[str]) -> str:
        value = {1: "∞", -1: "−∞"}.get(limit.direction) or operands[2]
        text = self._limit(operands[0], value, operands[1], limit.at_zero)
        if not limit.is_listed or not limit.fixed:
            needs_saying = limit.is_listed and type(limit.driver) is Scalar
            return text + self._words(", with nothing fixed") if needs_saying else text
        *first, last = operands[-len(limit.fixed) :]
        names = f"{', '.join(first)}{self._words(' and ')}{last}" if first else last
        return f"{text}{self._words(', with ')}{names}{self._words(' fixed')}"

    def name(self, name: str, *, bold: bool = False) -> str:
        return self._name(self._read(name), bold=bold).text

    def dimension(self, size: Dim) -> str:
        return self._size(size).text

    def _read(self, name: str) -> Name:
        return self._as_typed(name) if name in self._verbatim else read_name(name)

    def _as_typed(self, name: str) -> Name:
        """For a name that would otherwise look like another."""
        return Name(name)

    def _symbol(self, term: Variable | Named) -> Written:
        if type(term) is Coordinate:
            return self._lowered(self._name(Name("e"), bold=True), [self._index(term)])
        name = self._read(term.name)
        is_scalar = term.size == (ONE, ONE) or (term.is_random and term.size[0] is ONE)
        written = self._name(name, bold=not is_scalar)
        return written._replace(before=Gap.DOT, after=Gap.DOT) if len(name.stem) > 1 else written

    def _index(self, term: Term) -> str:
        return self.name(self._indices.get(term) or str(term.args[0].name))

    def _size(self, size: Dim) -> Written:
        parts = []
        for times, atom in sorted(summands(size), key=lambda pair: (pair[1] is ONE, str(pair[1]))):
            names = [self._name(read_name(name.name), bold=False) for name in factors(atom)]
            parts.append(self._product(names if times == 1 and names else [self._digits(times), *names]))
        return self._sum(parts)

    def _term(self, term: Term) -> Written:
        operands = term.operands
        match term:
            case Variable() | Named():
                return self._symbol(term)
            case nodes.Number():
                return self._number(term.value)
            case nodes.Identity():
                return self._lowered(self._name(Name("I"), bold=True), [self.dimension(term.size[0])])
            case nodes.Zero():
                return self._zero(term)
            case nodes.Sum():
                return self._sum([self._summand(t, first=not place) for place, t in enumerate(operands)])
            case nodes.Negative():
                return self._negative(self._term(operands[0]))
            case nodes.Product():
                return self._product([self._factor(operand) for operand in operands])
            case nodes.Power() if type(operands[0]) is Inverse and term.exponent:
                return self._power(operands[0].operands[0], Fraction(-term.exponent))
            case nodes.Power():
                return self._power(operands[0], Fraction(term.exponent))
            case Inverse() if type(operands[0]) is Root:
                return self._power(operands[0].operands[0], Fraction(-1, 2))
            case Inverse():
                return self._power(operands[0], Fraction(-1))
            case Root() if term.shape is None:
                return self._radical(self._term(operands[0]))
            case Root():
                return self._power(operands[0], Fraction(1, 2))
            case nodes.Transpose() if type(operands[0]) is Inverse:
                return self._raised(operands[0].operands[0], self.inverse_transposed)
            case nodes.Transpose():
                return self._raised(operands[0], self.transposed)
            case nodes.Block():
                return Written(self.grid([[self._cell(cell) for cell in row] for row in term.rows]))
            case nodes.Trace() | nodes.Covariance():
                of_itself = type(term) is nodes.Covariance and operands[0] == operands[1]
                arguments = self.comma.join(self._term(t).text for t in operands[of_itself:])
                text = self._operator(_CALLS[type(term)]) + self._brackets(arguments)
                return _as_call(Written(text, Level.ATOM, Gap.SPACE, Gap.NONE), term)
            case Ones():
                return self._lowered(Written(self._template(term.printing)), [self.dimension(term.size[0])])
            case Operation() | notation.Notation() if term.printing:
                return _as_call(self._operation(term.printing, operands), term)
            case notation.Notation():
                return self._notation(term)
        raise TypeError(f"Cannot write a {type(term).__name__}.")

    def _zero(self, term: Term) -> Written:
        zero = Written(self._name(Name("0"), bold=True).text, Level.ATOM, Gap.DOT, Gap.DOT)
        if term not in self._sized:
            return zero
        if term.is_random:
            return self._lowered(zero, [self.dimension(term.size[0])])
        sides = [self._at(Level.PRODUCT, self._size(side)).text for side in term.size]
        return self._lowered(zero, [self.times.join(sides)])

    def _cell(self, term: Term) -> str:
        return self._term(term).text

    def _notation(self, term: notation.Notation) -> Written:
        if isinstance(term, notation.Size):
            return self._size(term.args[0])
        if numbered := numbered_entry(term):
            matrix, *places = numbered
            entry = self._lowered(self._at(Level.ATOM, self._term(matrix)), list(map(str, places)))
            return entry._replace(level=Level.RAISED)
        first = self._term(term.operands[0])
        match term:
            case notation.Quotient():
                return self._quotient(first, self._term(term.operands[1]))
            case notation.Entry() | notation.Component():
                indices = [self._index(index) for index in term.operands[1:]]
                if isinstance(term, notation.Component) and not term.is_random and term.size[1] != ONE:
                    indices.append(self.all_columns)
                if len(indices) == 1 and first.text == self._name(Name("e"), bold=True).text:
                    first = first._replace(level=Level.SUM)  # Without brackets it is a column of I.
                picked = self._lowered(self._at(Level.ATOM, first), indices)
                # A power of an entry takes brackets, or it would read as an entry of the power.
                return picked._replace(level=Level.RAISED)
            case norms.Absolute():
                return Written(first.text.join(self.bars), Level.ATOM, Gap.DOT, Gap.DOT)
            case norms.Norm():
                length = Written(first.text.join(self.double_bars), Level.ATOM, Gap.SPACE, Gap.SPACE)
                is_spectral = not term.operands[0].is_random and ONE not in term.operands[0].size
                return self._lowered(length, ["2"]) if is_spectral else length
            case norms.MeanSquare():
                square = self._operator("E") + first.text.join(self.double_bars) + self._exponent(Fraction(2))
                return Written(square, Level.RAISED, Gap.SPACE, Gap.SPACE)
            case notation.OnlyEntry():
                return first
        return self._term(term.meaning)

    def _at(self, level: Level, written: Written) -> Written:
        return written if written.level >= level else Written(self._brackets(written.text))

    def _digits(self, number: int) -> Written:
        return Written(str(number), Level.ATOM, Gap.DOT, Gap.NONE)

    def _number(self, value: Fraction) -> Written:
        top = self._digits(abs(value.numerator))
        size = top if value.denominator == 1 else self._quotient(top, self._digits(value.denominator))
        return self._negative(size) if value < 0 else size

    def _negative(self, written: Written) -> Written:
        inner = self._at(Level.QUOTIENT, written)
        level = Level.NEGATIVE_QUOTIENT if inner.level is Level.QUOTIENT else Level.NEGATIVE
        return Written(self.minus + inner.text, level, Gap.NONE, inner.after)

    def _summand(self, term: Term, *, first: bool) -> Written:
        written = self._term(term)
        # A sum inside a sum keeps its brackets, as the author grouped it.
        return written if first else self._at(Level.NEGATIVE_QUOTIENT, written)

    def _sum(self, parts: Sequence[Written]) -> Written:
        if len(parts) == 1:
            return parts[0]
        rest = [
            f" {self.minus} {part.text.removeprefix(self.minus)}"
            if part.level <= Level.NEGATIVE
            else f" + {part.text}"
            for part in parts[1:]
        ]
        return Written(parts[0].text + "".join(rest), Level.SUM)

    def _factor(self, term: Term) -> Written:
        written = self._term(term)
        inner = term.operands[0] if type(term) is nodes.Negative else term
        # In (u'v)A the brackets are what makes the shapes fit.
        return self._at(Level.RAISED, written) if type(inner) is notation.OnlyEntry else written

    def _product(self, factors: Sequence[Written]) -> Written:
        if len(factors) == 1:
            return factors[0]
        first = factors[0]
        negative = first.level is Level.NEGATIVE
        parts = [first if negative else self._at(Level.PRODUCT, first)]
        pieces = [parts[0].text]
        for factor in factors[1:]:
            parts.append(self._at(Level.PRODUCT, factor))
            pieces += [self.gaps[self._gap(parts[-2], parts[-1])], parts[-1].text]
        level = Level.NEGATIVE if negative else Level.PRODUCT
        return Written("".join(pieces), level, parts[0].before, parts[-1].after)

    def _gap(self, left: Written, right: Written) -> Gap:
        coefficient = left.text.removeprefix(self.minus).isdigit()
        if coefficient and right.text[0].isalpha():
            return min(right.before, Gap.SPACE)
        if left.text[-1].isdigit() and right.text.startswith(self._template(Ones.printing)):
            return Gap.DOT
        return Gap.DOT if self._dotted and not coefficient else max(left.after, right.before)

    def _quotient(self, top: Written, bottom: Written) -> Written:
        negative = top.level is Level.NEGATIVE
        above = top if negative else self._at(Level.PRODUCT, top)
        text = f"{above.text}/{self._at(Level.RAISED, bottom).text}"
        return Written(text, Level.NEGATIVE_QUOTIENT if negative else Level.QUOTIENT)

    def _raised(self, base: Term, script: str) -> Written:
        written = self._at(Level.LOWERED, self._term(base))
        return Written(written.text + script, Level.RAISED, written.before)

    def _power(self, base: Term, exponent: Fraction) -> Written:
        return self._raised(base, self._exponent(exponent))

    def _operation(self, printing: Printing, operands: Sequence[Term]) -> Written:
        template = self._template(printing)
        if printing.form == "raised":
            return self._raised(operands[0], template)
        if printing.form == "infix":
            sides = [self._at(Level.RAISED, self._term(operand)).text for operand in operands]
            return Written(f" {template} ".join(sides), Level.QUOTIENT)
        return self._call(template, operands)

    def _call(self, template: str, arguments: Sequence[Term]) -> Written:
        def argument(found: re.Match[str]) -> str:
            written = self._term(arguments[int(found[1]) - 1])
            left, right = template[: found.start()].rstrip(), template[found.end() :].lstrip()
            if _OPENS.search(left) and _CLOSES.match(right):
                return written.text
            if not _FACTOR.match(right):
                return self._at(Level.ATOM, written).text
            factor = self._at(Level.RAISED, written)
            return factor.text + self.gaps[factor.after]

        if not arguments:
            return Written(template)
        level = Level.ATOM if _FUNCTION.fullmatch(template) else Level.SUM
        if _BARS.fullmatch(template):
            return Written(_ARGUMENT.sub(argument, template), Level.LOWERED, Gap.SPACE, Gap.SPACE)
        if plain := _PLAIN_CALL.fullmatch(template):
            name = _ARGUMENT.sub(argument, plain[1])
            inside = _ARGUMENT.sub(lambda at: self._term(arguments[int(at[1]) - 1]).text, plain[2])
            return Written(name + self._brackets(inside), Level.ATOM, Gap.SPACE, Gap.NONE)
        return Written(_ARGUMENT.sub(argument, template), level, Gap.SPACE, Gap.NONE)

    @abstractmethod
    def sign(self, comparison: Comparison) -> str: ...

    @abstractmethod
    def _name(self, name: Name, *, bold: bool) -> Written: ...

    @abstractmethod
    def _lowered(self, base: Written, indices: Sequence[str]) -> Written: ...

    @abstractmethod
    def _exponent(self, exponent: Fraction) -> str: ...

    @abstractmethod
    def _radical(self, radicand: Written) -> Written: ...

    @abstractmethod
    def _brackets(self, text: str) -> str: ...

    @abstractmethod
    def grid(self, rows: Sequence[Sequence[str]]) -> str: ...

    @abstractmethod
    def _operator(self, name: str) -> str: ...

    @abstractmethod
    def _words(self, words: str) -> str: ...

    @abstractmethod
    def _template(self, printing: Printing) -> str: ...

    @abstractmethod
    def _limit(self, function: str, value: str, driver: str, at_zero: bool) -> str:
        """In `value`, ∞ stands for the sign of infinity, and − for the minus before it."""


def _is_spelled_by(word: str, names: set[str]) -> bool:
    ends = {0}
    for place in range(len(word)):
        ends |= {place + len(name) for name in names if place in ends and word.startswith(name, place)}
    return len(word) in ends


def _as_call(written: Written, term: Term) -> Written:
    """tr(AB)² has two readings in the literature, so such a call takes brackets under a power.

    So does any gradient, since ∇(f)² could be that of a square.
    """
    is_plain = term.shape or len(term.operands) != 1 or _is_one_symbol(term.operands[0])
    is_bare = is_plain and type(term) is not Gradient
    if written.level is not Level.ATOM or is_bare or type(term) is Determinant:
        return written
    return written._replace(level=Level.RAISED)


def _is_one_symbol(term: Term) -> bool:
    if isinstance(term, nodes.Number | notation.Size):
        return bool(term.args[0].is_Symbol or (term.args[0].is_Integer and term.args[0] >= 0))
    return type(term) is Named or not term.operands


# What may stand on either side of an argument in a template, so that it needs no brackets of its own.
_OPENS = re.compile(r"([(\[{,;|‖<>≤≥]|\\(lVert|lvert|mid|[lg]eq?))$")
_CLOSES = re.compile(r"[)\]},;|‖<>≤≥]|\\(rVert|rvert|mid|right|[lg]eq?)")
_FACTOR = re.compile(r"[a-z]|\\math")
_BARS = re.compile(r"(‖|\\lVert )#1(‖|\\rVert)_\S+")
_PLAIN_CALL = re.compile(r"([^\s()]*)\((#1(?:, #2)?)\)")
# A name and one bracketed list of arguments, such as cos(#1).
_FUNCTION = re.compile(r"[^\s()+−\-/#]*\(([^()]|\([^()]*\))*\)")
