"""Results as a whole document: the notation, the claims, the cited facts and an index to the paper."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import groupby

import fisym
from fisym.logic.kernel.cited import CITED_FACTS
from fisym.logic.terms.latex import POSTERIOR_COVARIANCE
from fisym.present.documents.appendix import appendix
from fisym.present.documents.notation import PAPER, chapter_title, is_catalogued, shared_symbols, source_index
from fisym.present.documents.setting import Shared, shared_setting
from fisym.present.latex.claims import Typesetter, claim, references
from fisym.present.latex.formulas import bold_letters
from fisym.present.latex.page_writer import PAGE
from fisym.present.latex.prose import prose
from fisym.present.manuscripts import manuscript_of
from fisym.present.outline import Outline, Phrase, declarations, definitions, listed, symbols_in
from fisym.suite.results import Result

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,amsthm,graphicx}
\usepackage{mathpazo}
\renewcommand{\ttdefault}{txtt}
\usepackage[margin=2.4cm]{geometry}
\usepackage[colorlinks,allcolors=blue,bookmarks=false]{hyperref}
\theoremstyle{definition}
\newtheorem{theorem}{Theorem}
\raggedbottom
\begin{document}"""
_CONVENTIONS = (
    r"All matrices are real, and every dimension is at least 1. A theorem holds for all dimensions. "
    r"Between matrices, $\mathbf{A} \succeq \mathbf{B}$ says that $\mathbf{A} - \mathbf{B}$ is symmetric and "
    r"positive semidefinite, and $\succ$ that it is positive definite. $\mathbf{A}^{1/2}$ is the positive "
    r"semidefinite root. The reason for a step stands in square brackets."
)
_RANDOM = (
    r"Random vectors have mean zero. Outside a probability or an expectation, $\lVert\mathbf{u}\rVert$ is "
    r"the root of the mean square $\mathrm{E}\lVert\mathbf{u}\rVert^2$."
)
_NUMBERING = (
    "Theorems are numbered in the order of this document, and (a), (b) are the parts of one. A number within "
    "a title, such as Corollary~1, is the one that the source gives."
)
_CONTENTS_FROM = 4


def document(results: Sequence[Result], *, fragment: bool) -> str:
    macros = files("fisym.present.documents").joinpath("macros.tex").read_text("ascii").rstrip()
    body = _Body(results, is_fragment=fragment)
    if fragment:
        lines = [macros, *body.lines()]
    else:
        title = "The algebra of factor indeterminacy" if source_index(results) else "Derivations"
        lines = [
            _PREAMBLE,
            macros,
            rf"\title{{{title}}}",
            rf"\author{{Checked and written by fisym {fisym.__version__}}}\date{{}}\maketitle",
            r"\tableofcontents" if len({result.chapter for result in results}) >= _CONTENTS_FROM else "",
            *body.lines(),
            r"\end{document}",
        ]
    # TeX reads a line of input into a buffer of fixed size.
    return "".join(re.sub(r"(.{2000}[^ ]*(?<!\\)) ", "\\1\n", line) + "\n" for line in lines if line)


def _setting(shared: Shared) -> Iterator[str]:
    if not (shared.symbols or shared.hypotheses):
        return
    page = Typesetter({}, PAGE.within([*shared.symbols, *shared.hypotheses]), bold_letters(shared.symbols))
    clauses: list[tuple[str, list[Phrase]]] = [
        ("let", declarations(shared.symbols)),
        ("define", definitions(shared.symbols)),
        ("assume", [[hypothesis] for hypothesis in shared.hypotheses]),
    ]
    yield r"\begin{fisymtext}\addvspace{\medskipamount}Wherever these names occur below:\par\nopagebreak"
    yield from page.clauses([clause for clause in clauses if clause[1]])
    yield r"\end{fisymtext}"


class _Body:
    def __init__(self, results: Sequence[Result], *, is_fragment: bool) -> None:
        self.results, self.is_fragment = results, is_fragment
        self.heading = r"\subsection*" if is_fragment else r"\section"
        self.is_bare = is_fragment and not any(map(is_catalogued, results))
        """A user's own claims go under whatever heading the user gives them."""
        self.shared = shared_symbols(results)
        self.by_id = {result.id: result for result in results}
        self.page = Typesetter(self.by_id, PAGE.within(self.shared), bold_letters(self.shared))

    def lines(self) -> Iterator[str]:
        if self.is_bare and not all(map(manuscript_of, self.results)):
            yield from (
                r"\begin{fisymtext}",
                *(rf"{text}\par" for text in self._notation()),
                r"\end{fisymtext}",
            )
        elif not self.is_bare:
            yield from self._section("Notation", self._notation())
        for title, chapter in groupby(self.results, key=chapter_title):
            yield "" if self.is_bare else self._heading(title)
            for _, group in groupby(chapter, key=lambda r: (r.chapter, is_catalogued(r), manuscript_of(r))):
                yield from self._claims(list(group))
        yield from self._section("Facts cited without proof", self._cited())
        yield from self._section("Index to the sources", self._index())

    def _claims(self, results: list[Result]) -> Iterator[str]:
        """Those of one chapter or one file."""
        if manuscript := manuscript_of(results[0]):
            yield from appendix(results, manuscript, is_inside=self.is_fragment)
            return
        if is_catalogued(results[0]):
            outlines = [Outline(result, frozenset(self.shared)) for result in results]
        else:
            shared = shared_setting(results, least=2)
            outlines = [shared.outline(result) for result in results]
            yield from _setting(shared)
        for outline in outlines:
            yield from claim(outline, self.by_id, bold_letters(outline.known, self.page.bold))

    def _heading(self, title: str) -> str:
        text = prose(title)
        # The table of contents would expand the commands in a title of very long words.
        short = "" if "*" in self.heading else f"[{{{'Claims' if 'fisymlast' in text else text}}}]"
        return rf"{self.heading}{short}{{\raggedright {text}}}"

    def _section(self, title: str, paragraphs: Iterable[str]) -> Iterator[str]:
        if lines := [rf"{paragraph}\par" for paragraph in paragraphs]:
            yield from (self._heading(title), r"\begin{fisymtext}", *lines, r"\end{fisymtext}")

    def _notation(self) -> Iterator[str]:
        yield _CONVENTIONS
        if source_index(self.results):
            yield _NUMBERING
        if any(symbol.is_random for result in self.results for symbol in Outline(result).symbols):
            yield _RANDOM
        if self.shared:
            yield "Unless a claim gives one of these names another meaning:"
            yield "".join(self.page.clauses([("let", declarations(self.shared))]))
            yield "".join(
                self.page.clauses([("define", definitions(self.shared))] if definitions(self.shared) else [])
            )
        symbols = symbols_in(formula for result in self.results for formula in Outline(result).stated)
        if any(symbol.name == "V" and PAGE.write(symbol) == POSTERIOR_COVARIANCE for symbol in symbols):
            yield rf"In running text, $\mathbf{{V}}$ is short for ${POSTERIOR_COVARIANCE}$."

    def _cited(self) -> Iterator[str]:
        for fact in dict.fromkeys(fact for result in self.results for fact in result.cites):
            users = [result for result in self.results if fact in result.cites and not manuscript_of(result)]
            used = f" Used in {references(self.page, users)}." if users else ""
            name = prose(fact[:1].upper() + fact[1:])
            yield rf"\medskip\textbf{{{name}.}}{used}\par\nopagebreak"
            for law in CITED_FACTS.values():
                if law.reason == fact:
                    premise: Phrase = ["If ", *listed(law.hypotheses), ", then "] if law.hypotheses else []
                    page = Typesetter({}, PAGE.within([*law.hypotheses, law.conclusion]), frozenset())
                    yield rf"\hangindent=2em\quad {page.phrase([*premise, law.conclusion])}."

    def _index(self) -> Iterator[str]:
        index = source_index(self.results)
        if any(place.startswith("Paper") for place in index):
            yield (
                rf"The paper is \textit{{{PAPER[0]}}}, {PAPER[1]}. A claim marked \textit{{reconstructed}} "
                r"is rebuilt from its prose, and one marked \textit{added} is not in the sources."
            )
        for place, group in index.items():
            yield rf"\hangindent=2em\textbf{{{prose(place)}:}} {references(self.page, group)}."
