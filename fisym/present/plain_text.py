"""A result as text for the terminal."""

from collections.abc import Iterator, Sequence

from fisym.logic.terms.printing import TEXT
from fisym.logic.terms.relations import Comparison
from fisym.present.layout.console import columns, padded, printable, wrap
from fisym.present.outline import (
    Calculation,
    Formula,
    Outline,
    Phrase,
    Reference,
    Sizes,
    Span,
    Step,
    Value,
    is_numerical,
    labels,
    standing,
)
from fisym.suite.records.verdicts import Record

_LABEL = len("provided ")
_GAP = 3
_PACKED = ("let", "define", "assume", "with")


def as_text(result: Record, width: int = 100) -> str:
    """The claim, its verdict, and its derivation or counterexample."""
    return "\n\n".join("\n".join(lines) for lines in _Page(result, width).paragraphs() if lines)


def proof_lines(result: Record, width: int) -> list[str]:
    return _Page(result, width).proof()


def counterexample_lines(result: Record, width: int) -> list[str]:
    page = _Page(result, width)
    return page.clauses(page.outline.counterexample())


def message_lines(message: str, width: int, indent: str = "") -> list[str]:
    """A message whose indented lines stay as they are, as one may point at a place in the line above."""
    return [
        wrapped
        for line in printable(message).splitlines()
        for wrapped in ([indent + line] if line[:1].isspace() else wrap(line, width, indent) or [""])
    ]


class _Page:
    def __init__(self, result: Record, width: int) -> None:
        self.result, self.width = result, width
        self.outline = Outline(result)
        self.writer = TEXT.within(self.outline.formulas)
        self.label_width = max([_LABEL, *(len(f"  {label} ") for label in labels(result.parts))])

    def paragraphs(self) -> Iterator[list[str]]:
        result, outline = self.result, self.outline
        expected = (
            "" if result.as_expected or result.expected == "proved" else f" (expected {result.expected})"
        )
        yield [
            *wrap(": ".join(filter(None, [result.id, result.title])), self.width, "", "  "),
            *wrap(standing(result) + expected, self.width, "", "  "),
            *(wrap(f"source: {result.source}", self.width, "", "  ") if result.source else []),
        ]
        for paragraph in result.meaning.split("\n\n"):
            yield wrap(" ".join(paragraph.split()), self.width)
        yield self.clauses(outline.clauses())
        yield ["Proof", *self.proof()] if result.parts else []
        if counterexample := outline.counterexample():
            yield ["Counterexample", *self.clauses([(f"  {word}", items) for word, items in counterexample])]
        for finding in outline.findings():
            yield wrap(self.phrase(finding), self.width)
        yield [] if is_numerical(result) else message_lines(result.message, self.width)
        notes: list[tuple[str, list[Phrase]]] = [
            ("cites", [[fact] for fact in result.cites]),
            ("uses", [[", ".join(result.uses)]] if result.uses else []),
            ("instead", [[f"see {result.instead}"]] if result.instead else []),
        ]
        yield self.clauses(notes)

    def proof(self) -> list[str]:
        """A blank line follows each part of the statement that is not the last."""
        lines = self.clauses([("  with", self.outline.shorthands())])
        for part, calculation in zip(self.result.parts, self.outline.calculations(), strict=True):
            lines += self.calculation(calculation)
            if part.stated and part is not self.result.parts[-1]:
                lines.append("")
        return lines

    def clauses(self, clauses: Sequence[tuple[str, list[Phrase]]]) -> list[str]:
        lines: list[str] = []
        for word, phrases in clauses:
            if word.strip() in _PACKED:
                phrases = [[line] for line in self.packed(phrases)]
            for place, phrase in enumerate(phrases):
                start = ("" if place else word).ljust(_LABEL)
                if len(phrase) == 1 and isinstance(phrase[0], Value):
                    lines += self.value(phrase[0], start)
                else:
                    lines += wrap(self.phrase(phrase), self.width, start, " " * (_LABEL + 2))
        return lines

    def packed(self, phrases: Sequence[Phrase]) -> list[str]:
        """As many whole phrases on each line as fit."""
        lines: list[str] = []
        for place, phrase in enumerate(phrases, 1):
            text = self.phrase(phrase) + (";" if place < len(phrases) else "")
            if lines and _LABEL + columns(f"{lines[-1]}  {text}") <= self.width:
                lines[-1] += f"  {text}"
            else:
                lines.append(text)
        return lines

    def value(self, value: Value, start: str) -> list[str]:
        """A matrix in rows and columns, if there is room."""
        if not (isinstance(value.entries, str) or value.diagonal):
            start += "" if value.of is None else f"{self.span(value.of)} = "
            widths = [max(map(len, column)) for column in zip(*value.entries, strict=True)]
            rows = [
                "[" + "  ".join(map(str.rjust, row, widths)).replace("-", "−") + "]" for row in value.entries
            ]
            if columns(start) + len(rows[0]) <= self.width:
                return [start + rows[0], *(" " * columns(start) + row for row in rows[1:])]
        return wrap(self.span(value), self.width, start[:_LABEL], " " * (_LABEL + 2))

    def calculation(self, calculation: Calculation) -> list[str]:
        margin = " " * (self.label_width if calculation.label and self.width >= 60 else 2)
        # The first left side stands beside its right side, unless a line of its own saves room.
        layouts = [
            self.steps(calculation.steps, margin, room) for room in (self.width // 4, 0, self.width // 2)
        ]
        written = [*wrap(self.phrase(calculation.opening), self.width, margin), *min(layouts, key=len)]
        label = f"  {calculation.label}"
        if len(label) < len(margin):
            return [label + written[0][len(label) :], *written[1:]]
        return [label, *written] if calculation.label else written

    def steps(self, steps: Sequence[Step], margin: str, room: int) -> list[str]:
        rows: list[tuple[list[str], str]] = []
        indent = margin
        for step in steps:
            lines, indent = self.step(step, margin, indent, room)
            rows.append((lines, f"[{self.phrase(step.reason)}]"))
        # Reasons line up, in a column that the longer formulas and the longer reasons may break.
        ends = [columns(lines[-1]) + _GAP for lines, _ in rows]
        column = max([end for end in ends if end <= self.width * 0.6], default=self.width // 3)
        written = []
        for (lines, reason), end in zip(rows, ends, strict=True):
            latest = self.width - columns(reason)
            if end <= max(column, latest):
                place = max(end, min(column, latest)) if end <= latest else end
                start = padded(lines.pop(), place)
            else:
                start = " " * max(min(column, latest), len(margin) + 4)
            written += [*lines, *wrap(reason, self.width, start, " " * (columns(start) + 1), by_terms=True)]
        return written

    def step(self, step: Step, margin: str, indent: str, room: int) -> tuple[list[str], str]:
        """The lines of a step, and the indentation that puts the next step's sign under this one's."""
        relation = step.relation
        if not isinstance(relation, Comparison):
            return wrap(self.span(relation), self.width, margin, margin + " " * 4), indent
        lines, start = [], indent
        if not step.continues:
            left = self.span(relation.left)
            if columns(left) <= room:
                start = f"{margin}{left} "
            else:
                lines, start = wrap(left, self.width, margin, margin + " " * 6, by_terms=True), margin + "  "
        signed = f"{start}{self.writer.sign(relation)} "
        right = wrap(self.span(relation.right), self.width, signed, by_terms=True)
        return lines + right, " " * columns(start)

    def phrase(self, phrase: Phrase) -> str:
        return "".join(map(self.span, phrase))

    def span(self, span: Span) -> str:
        match span:
            case str():
                return span
            case Reference():
                return span.id
            case Sizes():
                sizes = [self.writer.dimension(size) for size in span.sizes]
                return " × ".join(f"({size})" if "+" in size and len(sizes) > 1 else size for size in sizes)
            case Value():
                rows = span.entries
                text = rows if isinstance(rows, str) else self.writer.grid(rows)
                text = f"diag({', '.join(rows[0])})" if span.diagonal else text
                return ("" if span.of is None else f"{self.span(span.of)} = ") + text.replace("-", "−")
            case Formula():
                return str(span.expression)
        return self.writer.write(span)
