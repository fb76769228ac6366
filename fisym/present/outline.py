"""What to say about a result, and in which order. The terminal, Markdown and LaTeX only set it in type."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations_with_replacement
from string import ascii_lowercase
from typing import Any, NamedTuple, TypeAlias, TypeVar

from sympy import MatrixBase, Rational

from fisym.logic.terms.base import Node, terms_in
from fisym.logic.terms.dimensions import OMEGA, ONE, Dim, dimension
from fisym.logic.terms.nodes import Coordinate, Covariance, Identity, Named, Number, Term, Variable, Zero
from fisym.logic.terms.relations import Comparison, Relation, equal
from fisym.present.purposes import as_written, expands_covariance, purpose
from fisym.suite.records.families import Refutation
from fisym.suite.records.proofs import Line, Part, Reason
from fisym.suite.records.verdicts import Record

Symbol: TypeAlias = Variable | Named
_T = TypeVar("_T")
_HYPHEN_FOR_MINUS = re.compile(r"(?<![\w)])-(?=\d)")
_SHORT_FRACTION = re.compile(r"-?\d{1,20}(/\d{1,20})?")


class Reference(NamedTuple):
    """Another claim, and perhaps the indices of some of its parts."""

    id: str
    parts: tuple[int, ...] = ()


class Verbatim(str):
    """Words that hold no mathematics, such as the names of parts: (a, b)."""


class Sizes(NamedTuple):
    """One dimension, or two with × between them."""

    sizes: tuple[Dim, ...]


class Value(NamedTuple):
    """A number, or the rows of a matrix, as text. `of` is what has this value."""

    entries: str | Sequence[Sequence[str]]
    of: Term | Sizes | None = None
    diagonal: bool = False
    """Whether the one row is only the diagonal of the matrix."""


class Formula(NamedTuple):
    """An ordinary SymPy expression."""

    expression: Any


Span: TypeAlias = str | Node | Reference | Sizes | Value | Formula
Phrase: TypeAlias = list[Span]


class Step(NamedTuple):
    relation: Relation
    continues: bool
    """Whether its left side is the right side of the step before."""
    reason: Phrase
    line: Line


class Calculation(NamedTuple):
    label: str
    opening: Phrase
    """What is supposed from here on, and what the calculation is for."""
    steps: list[Step]


_STANDINGS = {
    "proved": "proved for all dimensions",
    "refuted": "refuted by an exact counterexample",
    "checked": "checked on drawn cases, with no proof",
    "open": "open: no proof and no counterexample was found",
    "error": "error: the claim is unusable as written",
}


def is_numerical(result: Record) -> bool:
    """Whether the claim is one that only drawn cases can check, and none were drawn."""
    return result.verdict == result.expected == "open" and not result.statement


def standing(result: Record) -> str:
    """The verdict in words."""
    if is_numerical(result):
        return "not proved: fisym verify checks it on drawn cases"
    if result.verdict == "refuted" and result.families:
        return "refuted by a family of exact models"
    if result.verdict != "proved":
        return _STANDINGS[result.verdict]
    count = len(result.conditions)
    conditions = "the condition" if count == 1 else f"the {count} conditions"
    words = f"proved under {conditions} below" if count else _STANDINGS["proved"]
    return f"{words}; models were found only at {result.models_only_at}" if result.models_only_at else words


@dataclass(frozen=True)
class Outline:
    result: Record
    known: Collection[Symbol] = frozenset()
    """Symbols that the reader has already met, in a section on notation."""

    @cached_property
    def stated(self) -> list[Node]:
        result = self.result
        assumed = [relation for part in result.parts if part.stated for relation in part.assuming]
        return [*result.hypotheses, *assumed, *result.statement, *result.conditions]

    @cached_property
    def formulas(self) -> list[Node]:
        """Every formula that will be shown."""
        formulas = list(self.stated)
        for part in self.result.parts:
            formulas += [*part.assuming, *(line.relation for line in part.lines)]
        return formulas

    @cached_property
    def symbols(self) -> list[Symbol]:
        return symbols_in(self.formulas)

    def clauses(self) -> list[tuple[str, list[Phrase]]]:
        """The statement, as groups of phrases under the word that opens each."""
        result = self.result
        new = [symbol for symbol in symbols_in(self.stated) if symbol not in self.known]
        stated = [part for part in result.parts if part.stated]
        also_assumed = stated[0].assuming if len(stated) == 1 else ()
        clauses: list[tuple[str, list[Phrase]]] = [
            ("let", declarations(new)),
            ("define", definitions(new)),
            ("assume", [[hypothesis] for hypothesis in (*result.hypotheses, *also_assumed)]),
        ]
        follows = result.verdict == "proved" and any(phrases for _, phrases in clauses)
        clauses.append(("then" if follows else "claim", self._assertions()))
        clauses.append(("provided", [[condition] for condition in result.conditions]))
        return [clause for clause in clauses if clause[1]]

    def _assertions(self) -> list[Phrase]:
        parts = self.result.parts
        if not parts:
            return [[relation] for relation in self.result.statement]
        phrases: list[Phrase] = []
        for label, part in zip(labels(parts), parts, strict=True):
            if part.stated:
                premise: Phrase = ["if ", *listed(part.assuming), ", then "] if part.assuming else []
                phrases.append(
                    [Verbatim(f"{label} "), *premise, part.statement] if label else [part.statement]
                )
        return phrases

    def shorthands(self) -> list[Phrase]:
        """What only the derivation mentions."""
        met = {*self.known, *symbols_in(self.stated)}
        new = [symbol for symbol in self.symbols if symbol not in met]
        return [*declarations(new, verb=" "), *definitions(new)]

    def calculations(self) -> Iterator[Calculation]:
        parts = self.result.parts
        for place, (label, part) in enumerate(zip(labels(parts), parts, strict=True)):
            opening = _supposition(parts, place)
            if aim := purpose(parts, place):
                opening += [" " if opening else "", *aim]
            steps, before = [], None
            for line in part.lines:
                relation = line.relation
                continues = isinstance(relation, Comparison) and as_written(relation.left) == before
                steps.append(Step(relation, continues, _reason(line, parts), line))
                before = as_written(relation.right) if isinstance(relation, Comparison) else None
            yield Calculation(label or ("hence" if len(parts) > 1 else ""), opening, steps)

    def counterexample(self) -> list[tuple[str, list[Phrase]]]:
        """The values, and what the failing relation comes to at them."""
        found = self.result.counterexample
        if found is None:
            return [clause for family in self.result.families for clause in _family(family)]
        instance, relation = found.instance, found.relation
        places = {symbol: place for place, symbol in enumerate(self.symbols)}
        variables = sorted(instance.values, key=lambda v: (places.get(v, len(places)), v.name))
        sources = [variable for variable in variables if variable.is_random]
        terms: list[Term] = [variable for variable in variables if not variable.is_random]
        terms += [Covariance(left, right) for left, right in combinations_with_replacement(sources, 2)]
        sizes: list[Span] = [
            Value(str(size), Sizes((atom,)))
            for atom, size in sorted(instance.dimensions.items(), key=str)
            if atom != OMEGA
        ]
        values: list[Phrase] = [[_given_value(instance.rows(term), term)] for term in terms]
        sides: list[tuple[str, list[Phrase]]] = [
            (word, [[_value(rows, side)]])
            for word, side, rows in zip(
                ("left", "right") if found.right else ("here",),
                (Covariance(side, side) if side.is_random else side for side in relation.operands),
                (found.left, found.right),
                strict=False,
            )
            if as_written(side) not in terms
        ]
        if all(as_written(side) in terms or isinstance(side, Number | Zero) for side in relation.operands):
            sides = []  # Only a bare number would be left to show.
        reason = _HYPHEN_FOR_MINUS.sub("−", found.reason)
        clauses: list[tuple[str, list[Phrase]]] = [
            ("take", [*([listed(sizes)] if sizes else []), *values]),
            ("fails", [[relation]] if (relation,) != self.result.statement else []),
            *sides,
            ("so", [[reason[:1].lower() + reason[1:].rstrip(".")]]),
        ]
        return [clause for clause in clauses if clause[1]]

    def findings(self) -> list[Phrase]:
        return [
            [finding.words]
            if finding.formula is None
            else [finding.words, " ", _formula(finding.formula), "."]
            for finding in self.result.findings
        ]


def _family(family: Refutation) -> list[tuple[str, list[Phrase]]]:
    """The instances along which a limit fails."""
    every: Phrase = ["every ", Sizes((family.parameter,)), f" ≥ {family.start}" if family.start > 1 else ""]
    sizes: list[Phrase] = [[Sizes((name,)), " = ", Sizes((size,))] for name, size in family.dimensions]
    values: list[Phrase] = [[variable, " = ", value] for variable, value in family.values]
    pairs = (family.limit.driver, family.driver), (family.limit.function, family.function)
    along: list[Phrase] = [[written, " = ", value] for written, value in pairs if str(written) != str(value)]
    clauses: list[tuple[str, list[Phrase]]] = [
        ("take", [every, *sizes, *values]),
        ("then", along),
        ("so", [[family.instead]]),
    ]
    return [clause for clause in clauses if clause[1]]


def symbols_in(formulas: Iterable[Node]) -> list[Symbol]:
    """The names in the formulas and in their definitions, each after those that define it."""
    return [term for term in terms_in(formulas) if isinstance(term, Symbol)]


def declarations(symbols: Iterable[Symbol], verb: str = " be ") -> list[Phrase]:
    groups: dict[tuple[bool, object], list[Variable]] = {}
    for symbol in symbols:
        if isinstance(symbol, Variable):
            groups.setdefault((isinstance(symbol, Coordinate), symbol.shape), []).append(symbol)
    ordered = (sorted(group, key=lambda variable: variable.name) for group in groups.values())
    return [[*listed(group), verb, *_kind(group[0], several=len(group) > 1)] for group in ordered]


def _kind(variable: Variable, *, several: bool) -> Phrase:
    article, plural = ("", "s") if several else ("a ", "")
    if variable.shape is None:
        return [f"{article}scalar{plural}"]
    length = Sizes(variable.shape[:1])
    if isinstance(variable, Coordinate):
        return ["any columns" if several else "any column", " of the identity of order ", length]
    if variable.is_random and variable.shape[0] == ONE:
        return [f"{article}random variable{plural}"]
    if variable.is_random:
        # Not "of length m", as the length of a random vector is its standard deviation.
        opening, closing = "()" if variable.shape[0].is_Add else ("", "")
        return [Verbatim(f"{article}random {opening}"), length, Verbatim(f"{closing}-vector{plural}")]
    return [Sizes(variable.shape)]


def definitions(symbols: Iterable[Symbol]) -> list[Phrase]:
    return [[symbol.definition] for symbol in symbols if isinstance(symbol, Named)]


def labels(parts: Sequence[Part]) -> list[str]:
    """(a), (b) for the stated parts, and step 1, step 2 for the others. One stated part needs no letter."""
    total = sum(part.stated for part in parts)
    names, stated = [], 0
    for place, part in enumerate(parts):
        if part.stated:
            names.append(f"({ascii_lowercase[stated % 26] * (1 + stated // 26)})" if total > 1 else "")
            stated += 1
        else:
            names.append(f"step {place - stated + 1}")
    return names


def listed(items: Sequence[_T]) -> list[_T | str]:
    """The items with commas between them, and "and" before the last."""
    spans: list[_T | str] = []
    for place, item in enumerate(items):
        spans += [item] if not place else [" and " if place == len(items) - 1 else ", ", item]
    return spans


def _supposition(parts: Sequence[Part], place: int) -> Phrase:
    """Said once for a run of parts that assume the same, with the place where it stops holding."""
    assuming, last = parts[place].assuming, place
    if not assuming or (place and parts[place - 1].assuming == assuming):
        return []
    while last + 1 < len(parts) and parts[last + 1].assuming == assuming:
        last += 1
    end = labels(parts)[last] or "the conclusion"
    return [
        Verbatim("Suppose " if last == place else f"From here through {end}, suppose "),
        *listed(assuming),
        ".",
    ]


def _reason(line: Line, parts: Sequence[Part]) -> Phrase:
    return [span for _, words in grouped_reasons(line, parts) for span in ("; ", *words)][1:]


def grouped_reasons(line: Line, parts: Sequence[Part]) -> list[tuple[list[Reason], Phrase]]:
    """The reasons in their order, with those of one kind said together."""
    if not line.reasons:
        return [([], [Verbatim("Cov is bilinear" if expands_covariance(line.relation) else "algebra")])]
    groups: dict[object, list[Reason]] = {}
    for reason in line.reasons:
        together = reason.kind == "part" or (
            reason.relation is not None and (reason.kind == "inverse" or _is_whole_definition(reason))
        )
        key = reason.kind if together else reason.name if reason.kind == "claim" else reason
        groups.setdefault((reason.kind, key), []).append(reason)
    return [(group, _alike(group, parts)) for group in groups.values()]


def _alike(reasons: Sequence[Reason], parts: Sequence[Part]) -> Phrase:
    first = reasons[0]
    places = tuple(sorted({reason.part for reason in reasons if reason.part is not None}))
    if first.kind == "claim":
        return [Reference(first.name, places)]
    if first.kind == "part":
        return [Verbatim(name_parts(parts, places) or "the statement")]
    if first.relation is None or first.kind in ("law", "cited"):
        return [{"definition": "definition of ", "cited": "cited: "}.get(first.kind, "") + first.name]
    terms = list(dict.fromkeys(r.relation.operands[0] for r in reasons if r.relation is not None))
    if _is_whole_definition(first):
        return ["definitions of " if len(terms) > 1 else "definition of ", *listed(terms)]
    verb = " are invertible" if any(term.shape for term in terms) else " are not zero"
    return [*listed(terms), verb] if len(terms) > 1 else [first.relation]


def _is_whole_definition(reason: Reason) -> bool:
    """Not one that is solved for a term of its body, which is shown as it is used."""
    relation = reason.relation
    return reason.kind == "definition" and relation is not None and isinstance(relation.operands[0], Named)


def name_parts(parts: Sequence[Part], places: Sequence[int]) -> str:
    """Such as "(a, c), steps 1, 2". Empty for the only stated part."""
    names = labels(parts)
    chosen = [names[place] for place in places if place < len(names)]
    letters = ", ".join(name[1:-1] for name in chosen if name.startswith("("))
    steps = [name.removeprefix("step ") for name in chosen if name.startswith("step")]
    groups = [
        letters and f"({letters})",
        f"step{'s' if len(steps) > 1 else ''} {', '.join(steps)}" if steps else "",
    ]
    return ", ".join(filter(None, groups))


def _formula(formula: Any) -> Span:
    if isinstance(formula, Node):
        return formula
    if isinstance(formula, MatrixBase) and all(entry.is_Rational for entry in formula):
        return Value([[str(entry) for entry in row] for row in formula.tolist()])
    return Value(str(formula)) if isinstance(formula, Rational) else Formula(formula)


def _value(rows: Sequence[Sequence[str]], term: Term) -> Value:
    entries = rows[0][0] if len(rows) == len(rows[0]) == 1 else rows
    return Value(entries, None if isinstance(term, Number | Zero) else term)


def _given_value(rows: Sequence[Sequence[str]], term: Term) -> Span:
    """As `_value`, but short for an index, a multiple of I, a zero matrix and a large diagonal one."""
    filled = [(i, j) for i, row in enumerate(rows) for j, entry in enumerate(row) if entry != "0"]
    if isinstance(term, Coordinate):
        return Value(str(filled[0][0] + 1), Sizes((dimension(term.name),)))
    if len(rows) == len(rows[0]) > 1 and filled and all(i == j for i, j in filled):
        diagonal = [row[i] for i, row in enumerate(rows)]
        if (
            len(set(diagonal)) == 1
            and term.size[0] == term.size[1]
            and _SHORT_FRACTION.fullmatch(diagonal[0])
        ):
            factor, identity = Fraction(diagonal[0]), Identity(term.size[0])
            return equal(term, identity if factor == 1 else -identity if factor == -1 else factor * identity)
        if len(rows) > 2:
            return Value([diagonal], term, diagonal=True)
    return _value(rows if filled else [["0"]], term)
