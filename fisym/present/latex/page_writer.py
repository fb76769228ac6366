"""Formulas for a page of fixed width: TeX may break them almost anywhere, and shrinks the rest."""

import re
from collections.abc import Sequence

from fisym.logic.terms.latex import LatexWriter, width
from fisym.logic.terms.writer import Written

_LONG = 16
# A larger matrix would shrink past reading, so its rows flow on like text.
_WIDEST, _TALLEST = 110, 24
_BREAKS = re.compile(r"( [-+]) |\\fisymbreak ")
_DIGITS = re.compile(r"\d{20}(?=\d)")


class PageWriter(LatexWriter):
    comma = r",\fisymbreak "
    gaps = (r"\fisymbreak ", r"\,\fisymbreak ", r" \cdot \fisymbreak ")

    def unbroken(self, text: str) -> str:
        return rf"\fisymfit{{{text}}}" if width(text) > _LONG else text

    def entry(self, number: str) -> str:
        return _DIGITS.sub(r"\g<0>\\fisymbreak ", super().entry(number))

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        across = sum(max(map(width, column)) + 2 for column in zip(*rows, strict=True))
        down = sum(1 + max(cell.count("\\\\") for cell in row) for row in rows)
        if across <= _WIDEST and down <= _TALLEST:
            # Built-up fractions in neighbouring rows would touch. A tall matrix has no height to spare.
            has_fractions = any("frac" in cell for row in rows for cell in row)
            stretch = r"\def\arraystretch{1.3}" if has_fractions and down <= _TALLEST // 3 else ""
            return rf"\fisymfit{{{stretch}{super().grid(rows)}}}"
        return rf"\bigl[{self.comma.join(f'[{self.comma.join(row)}]' for row in rows)}\bigr]"

    def _digits(self, number: int) -> Written:
        written = super()._digits(number)
        return written._replace(text=self.entry(written.text))

    def _letters(self, word: str, font: str) -> str:
        return self.unbroken(super()._letters(word, font))

    def _lowered(self, base: Written, indices: Sequence[str]) -> Written:
        return super()._lowered(base, [self.unbroken(index) for index in indices])

    def _brackets(self, text: str) -> str:
        # A line should break outside brackets if it can.
        text = _BREAKS.sub(r"\1\\fisymlast ", text)
        return super()._brackets(rf"\fisymlast {text}\fisymlast " if width(text) > 2 * _LONG else text)

    def _words(self, words: str) -> str:
        return re.sub(r"(\S+)| ", lambda word: rf"\text{{{word[1]}}}" if word[1] else r"\ \fisymlast ", words)


PAGE = PageWriter()
