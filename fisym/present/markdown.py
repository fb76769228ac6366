"""Results as Markdown, with mathematics that Jupyter, GitHub and KaTeX all render."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence

from fisym.logic.terms.latex import LatexWriter, width
from fisym.logic.terms.relations import Comparison
from fisym.logic.terms.writer import Writer, Written
from fisym.present.latex.formulas import bold_letters, mathematics
from fisym.present.latex.prose import passages
from fisym.present.layout.console import printable
from fisym.present.outline import (
    Calculation,
    Outline,
    Phrase,
    Reference,
    Span,
    Step,
    Symbol,
    Verbatim,
    is_numerical,
    standing,
)
from fisym.present.verdicts import remarks, sections, summary
from fisym.suite.records.verdicts import Record, Records

# Markdown reads a backslash before punctuation, a < before a letter and a | in a table as its own.
_PORTABLE = {
    "\\\\": r"\cr ",
    r"\,": r"\thinspace ",
    r"\;": r"\enspace ",
    r"\!": "",
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    r"\_": r"\underline{\enspace}",
    "|": r"\vert ",
    "<": r"\lt ",
    ">": r"\gt ",
    "*": r"\ast ",
    "_": " _ ",
    r"\operatorname": r"\mathrm",
}
_SHORT_SIDE, _WIDEST_STEP = 16, 36
_LINE_BREAKS = re.compile(r"\\(allowbreak|fisymlast) ")
# Only TeX itself knows the commands that stand for odd characters, so such a formula stays as typed.
_ODD_TEXT = re.compile(r"\\text\{(?![A-Za-z]+\})")
# As \mathrm it gets no space of its own, which it needs unless a bracket or a script follows.
_BARE_OPERATOR = re.compile(r"\\operatorname\{\w+\}(?=\\operatorname|\\math|\\bold|[A-Za-z])")
_UNPORTABLE = re.compile("|".join(map(re.escape, _PORTABLE)))
# An underscore inside a word, as in P_kk, is no markup.
_MARKUP = re.compile(r"[\\`*\[\]<>&|$~{}#]|(?<![^\W_])_|_(?![^\W_])|^[-+=]|(?<=^\d)[.)]|(?<=^\d\d)[.)]")


def escape(text: str) -> str:
    """Text that stays text."""
    # A notebook finds mathematics after it reads Markdown, so a dollar needs an element of its own.
    return _MARKUP.sub(
        lambda mark: "<span>&#36;</span>" if mark[0] == "$" else f"&#{ord(mark[0])};",
        re.sub(r"\s+", " ", printable(text)),
    )


def inline(latex: str) -> str:
    latex = _BARE_OPERATOR.sub(r"\g<0>\\thinspace ", latex)
    return "$" + " ".join(_UNPORTABLE.sub(lambda found: _PORTABLE[found[0]], latex).split()) + "$"


def code(text: str) -> str:
    text = " ".join(printable(text).split())
    return f"`{text}`" if re.fullmatch(r"[\w .-]+", text) else f"<code>{escape(text)}</code>"


def as_markdown(
    result: Record,
    *,
    known: Collection[Symbol] = frozenset(),
    link: Callable[[Reference], str] | None = None,
) -> str:
    """The claim with its derivation or counterexample. `known` symbols are not introduced again.

    A page of a site gives a `link` for references to other claims. Without one, it is set for a notebook.
    """
    return "\n\n".join(filter(None, MarkdownPage(Outline(result, known), link).paragraphs()))


def verdict_table(results: Records[Record]) -> str:
    blocks = []
    for title, group in sections(results):
        rows = ["| Verdict | Claim | Title | Notes |", "|:--|:--|:--|:--|"]
        for result in group:
            notes = "; ".join([*remarks(result), *([result.message] if not result.as_expected else [])])
            rows.append(
                f"| {result.verdict} | {code(result.id)} | {escape(result.title)} | {escape(notes)} |"
            )
        blocks += [f"**{escape(title)}**", "\n".join(rows)]
    return "\n\n".join([*blocks, summary(results)])


class _AsInProse(LatexWriter):
    """V stays V, as in the words around a formula, where a LaTeX document has the paper's symbol."""

    def _symbol(self, term: Symbol) -> Written:
        return Writer._symbol(self, term)


class MarkdownPage:
    def __init__(self, outline: Outline, link: Callable[[Reference], str] | None) -> None:
        self.outline, self.in_notebook = outline, link is None
        self.link = link or (lambda reference: code(reference.id))
        self.writer = _AsInProse().within(outline.formulas)
        self.bold = bold_letters(outline.symbols, bold_letters(outline.known))

    def paragraphs(self) -> Iterator[str]:
        result = self.outline.result
        # A table of contents shows no mathematics, so a title has it only where its text would look raw.
        has_scripts = "_" in result.title or "^" in result.title
        yield f"### {self.prose(result.title) if has_scripts else escape(result.title or result.id)}"
        facts = [
            code(result.id) if result.title else "",
            f"**{standing(result)}**",
            escape(str(result.source or "")),
        ]
        yield " · ".join(filter(None, facts))
        for paragraph in result.meaning.split("\n\n"):
            yield re.sub(r"^Remark\.", "*Remark.*", self.prose(paragraph).strip())
        yield from self.clauses(self.outline.clauses())
        if result.parts:
            shorthands = self.outline.shorthands()
            yield "**Proof.**" + (f" With {'; '.join(map(self.phrase, shorthands))}." if shorthands else "")
            yield self.derivation()
        if counterexample := self.outline.counterexample():
            yield "**Counterexample.**"
            yield from self.clauses(counterexample)
        yield from map(self.phrase, self.outline.findings())
        if "\n" in result.message:
            yield "\n".join(f"    {line}" for line in printable(result.message).splitlines())
        elif not is_numerical(result):
            yield escape(result.message)
        if result.cites:
            yield f"*Cited without proof:* {escape('; '.join(result.cites))}."
        if result.instead:
            yield f"What is true instead: {self.link(Reference(result.instead))}."

    def clauses(self, clauses: Sequence[tuple[str, list[Phrase]]]) -> Iterator[str]:
        for word, phrases in clauses:
            if word in ("then", "claim") and len(phrases) > 1:
                yield f"**{word.capitalize()}**"
                yield "\n".join(f"- {self.phrase(phrase)}" for phrase in phrases)
            else:
                yield f"**{word.capitalize()}** {'; '.join(map(self.phrase, phrases))}."

    def rows(self, calculation: Calculation) -> Iterator[tuple[str, str, str]]:
        if calculation.opening:
            yield "", self.phrase(calculation.opening), ""
        for step in calculation.steps:
            relation, left = step.relation, ""
            if isinstance(relation, Comparison):
                left = "" if step.continues else self.writer.write(relation.left)
                right = f"{{}}{self.writer.sign(relation)} {self.writer.write(relation.right)}"
                if width(left) > _SHORT_SIDE:
                    yield "", inline(left), ""
                    left = ""
            else:
                right = self.writer.write(relation)
            yield left and inline(left), inline(right), self.reason(step)

    def reason(self, step: Step) -> str:
        return self.phrase(step.reason)

    def derivation(self) -> str:
        """A table, so that a reason can be a link and a long line can fold."""
        lines, widest = [], 0
        for calculation in self.outline.calculations():
            for place, cells in enumerate(self.rows(calculation)):
                label = "" if place else calculation.label.replace(" ", "&nbsp;")
                lines.append(f"| {' | '.join([label, *cells])} |")
                widest = max(widest, width(cells[1]))
        # MathJax 2 breaks a formula to the width that its column has without formulas, so keep room.
        room = "&nbsp;" * 2 * min(widest, _WIDEST_STEP) if self.in_notebook else ""
        return "\n".join([f"| | | Step{room} | Reason |", "|:--|--:|:--|:--|", *lines])

    def phrase(self, phrase: Phrase) -> str:
        return "".join(map(self.span, phrase))

    def prose(self, text: str) -> str:
        return "".join(
            inline(_LINE_BREAKS.sub(" ", formula))
            if formula and not _ODD_TEXT.search(formula)
            else escape(typed)
            for typed, formula in passages(text, self.bold)
        )

    def span(self, span: Span) -> str:
        if isinstance(span, str):
            return escape(span) if isinstance(span, Verbatim) else self.prose(span)
        return self.link(span) if isinstance(span, Reference) else inline(mathematics(span, self.writer))
