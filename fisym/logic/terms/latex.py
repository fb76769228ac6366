"""Terms and relations as LaTeX, for pdflatex with amsmath and amssymb, and for KaTeX and MathJax."""

import re
import unicodedata
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from fisym.logic.terms.names import GREEK, Name
from fisym.logic.terms.nodes import Named, Number, Term, Variable
from fisym.logic.terms.operation import Printing
from fisym.logic.terms.relations import Comparison
from fisym.logic.terms.writer import Gap, Level, Writer, Written

LETTERS = {letter: f"\\{name}" for name, letter in GREEK.items()} | {"ε": r"\varepsilon", "_": r"\_"}
MARKS = {
    "\u0300": r"\grave",
    "\u0301": r"\acute",
    "\u0302": r"\hat",
    "\u0303": r"\tilde",
    "\u0304": r"\bar",
    "\u0306": r"\breve",
    "\u0307": r"\dot",
    "\u0308": r"\ddot",
    "\u030c": r"\check",
}
POSTERIOR_COVARIANCE = r"\boldsymbol{\Sigma}_{\xi|x}"

_SIGNS = {"==": "=", "!=": r"\neq", ">=": r"\geq", "<=": r"\leq", ">": ">", "<": "<"}
_LOEWNER = _SIGNS | {">=": r"\succeq", "<=": r"\preceq", ">": r"\succ", "<": r"\prec"}
_POSTERIOR = {"V = Φ − P", "P = WΛΦ", "W = ΦΛ'Σ⁻¹"}
_INVISIBLE = re.compile(
    r"\\(math\w\w|boldsymbol|text|hat|tilde|left|right|[Bb]igg?[lr]|fisym[a-z]+)\b|bmatrix"
)
_UNSEEN = re.compile(r"[{}^_ ]")
_STARRED = re.compile(r"[A-Za-z0-9\\{}]+\^\{(\\ast)+\}")
_BLOCK = re.compile(r"(\\fisym[a-z]+[ {])*\\begin.*\\end\{bmatrix\}+(\\fisym[a-z]+ )?")
_COMMAND = re.compile(r"\\[A-Za-z]+")

# TeX cannot break a line inside a fraction, a radical or \left ... \right, so those hold this much at most.
_UNBROKEN = 36


class LatexWriter(Writer):
    minus = "-"
    comma = ", "
    times = r" \times "
    transposed = r"^{\top}"
    inverse_transposed = r"^{-\top}"
    all_columns = r"\cdot"
    gaps = (" ", r"\, ", r" \cdot ")
    bars = (r"\lvert ", r"\rvert ")
    double_bars = (r"\lVert ", r"\rVert ")

    def sign(self, comparison: Comparison) -> str:
        return (_SIGNS if comparison.left.size == (1, 1) else _LOEWNER)[comparison.sign]

    def _symbol(self, term: Variable | Named) -> Written:
        if term.name == "V" and isinstance(term, Named) and _is_posterior_covariance(term):
            return Written(POSTERIOR_COVARIANCE, Level.LOWERED)
        return super()._symbol(term)

    def _name(self, name: Name, *, bold: bool) -> Written:
        text = self._letters(name.stem, "mathbf" if bold else "mathit" if len(name.stem) > 1 else "")
        if name.accent:
            text = f"{MARKS[name.accent]}{{{text}}}"
        if name.stars:
            text += "^{" + r"\ast" * name.stars + "}"
        if name.subscripts:
            scripts = [
                self._letters(s, "mathrm" if len(s) > 1 and not s.isdigit() else "") for s in name.subscripts
            ]
            text += f"_{{{','.join(scripts)}}}"
        return Written(text, Level.RAISED if name.stars else Level.LOWERED if name.subscripts else Level.ATOM)

    def _letters(self, word: str, font: str) -> str:
        if word.isascii() and word.isalnum():
            return f"\\{font}{{{word}}}" if font else word
        text = " ".join(map(_letter, word))
        return rf"\boldsymbol{{{text}}}" if font == "mathbf" else f"{{{text}}}" if len(word) > 1 else text

    def _at(self, level: Level, written: Written) -> Written:
        # A starred name has no subscript yet, so it can take one as it stands.
        if level is Level.ATOM and _STARRED.fullmatch(written.text):
            return written
        return super()._at(level, written)

    def _lowered(self, base: Written, indices: Sequence[str]) -> Written:
        script = (" " if all(width(index) == 1 for index in indices) else ",").join(indices)
        level = Level.RAISED if base.level is Level.RAISED else Level.LOWERED
        return Written(f"{base.text}_{{{script}}}", level, base.before)

    def _cell(self, term: Term) -> str:
        # Built-up fractions in neighbouring rows would touch.
        return str(term.value) if isinstance(term, Number) else super()._cell(term)

    def _exponent(self, exponent: Fraction) -> str:
        return f"^{{{exponent}}}"

    def _quotient(self, top: Written, bottom: Written) -> Written:
        parts = top.text + bottom.text
        if max(width(top.text), width(bottom.text)) > _UNBROKEN or r"\begin" in parts or r"\frac" in parts:
            return super()._quotient(top, bottom)
        # With the dot, 2 times 1/2 does not read as two and a half.
        return Written(self.unbroken(rf"\frac{{{top.text}}}{{{bottom.text}}}"), Level.RAISED, Gap.DOT)

    def _radical(self, radicand: Written) -> Written:
        if width(radicand.text) > _UNBROKEN:
            return Written(self._brackets(radicand.text) + self._exponent(Fraction(1, 2)), Level.RAISED)
        return Written(self.unbroken(rf"\sqrt{{{radicand.text}}}"), Level.RAISED, Gap.NONE, Gap.SPACE)

    def _brackets(self, text: str) -> str:
        if r"\begin" not in text and r"\frac" not in text:
            return f"({text})"
        is_one_block = text.count(r"\begin") == 1 and _BLOCK.fullmatch(text)
        if is_one_block or width(text) <= _UNBROKEN:
            return self.unbroken(rf"\left({text}\right)")
        return rf"\Biggl({text}\Biggr)" if r"\begin" in text else rf"\Bigl({text}\Bigr)"

    def unbroken(self, text: str) -> str:
        """A piece inside which TeX cannot break a line."""
        return text

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        body = r" \\ ".join(" & ".join(row) for row in rows)
        if len(rows[0]) <= 10:  # amsmath's limit
            return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}"
        return rf"\left[\begin{{array}}{{{'c' * len(rows[0])}}} {body} \end{{array}}\right]"

    def entry(self, number: str) -> str:
        """A number that is given as text, such as -3/4 or 1.25e-7…."""
        digits, _, exponent = number.removesuffix("…").partition("e")
        scale = rf" \cdot 10^{{{int(exponent)}}}" if exponent else ""
        return digits + r"\ldots" * number.endswith("…") + scale

    def _operator(self, name: str) -> str:
        return rf"\mathrm{{{name}}}"

    def _words(self, words: str) -> str:
        return rf"\text{{{words}}}"

    def _template(self, printing: Printing) -> str:
        return printing.latex

    def _limit(self, function: str, value: str, driver: str, at_zero: bool) -> str:
        value = {"∞": r"\infty", "−∞": r"-\infty"}.get(value, value)
        point = "0^{+}" if at_zero else r"\infty"
        return rf"{function} \to {value} {self._words(' as ')} {driver} \to {point}"


def width(latex: str) -> int:
    """Roughly how many characters wide a formula is, counting a matrix's rows as if side by side."""
    return len(_UNSEEN.sub("", _COMMAND.sub("x", _INVISIBLE.sub(" ", latex))))


def _letter(character: str) -> str:
    spelled = unicodedata.normalize("NFD", character)
    base, mark = spelled[0], spelled[1:]
    if (base in LETTERS or (base.isascii() and base.isalnum())) and (not mark or mark in MARKS):
        text = LETTERS.get(base, base)
        return f"{MARKS[mark]}{{{text}}}" if mark else text
    return rf"\langle\mathtt{{{ord(character):04X}}}\rangle"


@lru_cache(maxsize=64)
def _is_posterior_covariance(term: Named) -> bool:
    return {str(t.definition) for t in (term, *term.walk()) if isinstance(t, Named)} >= _POSTERIOR


LATEX = LatexWriter()
