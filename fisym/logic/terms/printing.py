"""Terms and relations as plain text, such as Λ'Ψ⁻¹Λ ≥ 0."""

from collections.abc import Sequence
from fractions import Fraction
from string import ascii_lowercase

from fisym.logic.terms.names import Name
from fisym.logic.terms.operation import Printing
from fisym.logic.terms.relations import Comparison
from fisym.logic.terms.writer import Gap, Level, Writer, Written

_SIGNS = {"==": "=", "!=": "≠", ">=": "≥", "<=": "≤", ">": ">", "<": "<"}
_RAISE = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWER = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Words of a name that stand for signs, as in Sigma_x_given_y.
_BETWEEN = {"given": "|", "plus": "+", "minus": "−"}


def _joined(words: Sequence[str]) -> str:
    text = ",".join(words)
    for word, sign in _BETWEEN.items():
        text = text.replace(f",{word},", sign)
    return text


class TextWriter(Writer):
    minus = "−"
    comma = ", "
    times = "×"
    transposed = "'"
    inverse_transposed = "⁻ᵀ"
    all_columns = "·"
    gaps = ("", " ", "·")
    bars = ("|", "|")
    double_bars = ("‖", "‖")

    def sign(self, comparison: Comparison) -> str:
        return _SIGNS[comparison.sign]

    def _as_typed(self, name: str) -> Name:
        return Name(f"`{name}`")

    def _name(self, name: Name, *, bold: bool) -> Written:
        for word, brackets in (("at", "({})"), ("sup", "⁽{}⁾")):
            if word in name.subscripts[:-1]:
                cut = name.subscripts.index(word)
                inner = _joined(name.subscripts[cut + 1 :])
                base = self._name(name._replace(subscripts=name.subscripts[:cut]), bold=bold)
                is_plain = word == "at" or inner.isdigit()
                mark = brackets.format(inner if word == "at" else inner.translate(_RAISE))
                text = base.text + (mark if is_plain else f"^({inner})")
                return Written(text, Level.LOWERED if word == "at" else Level.RAISED, after=Gap.SPACE)
        if not _BETWEEN.keys().isdisjoint(name.subscripts[1:-1]):
            name = name._replace(subscripts=(f"({_joined(name.subscripts)})",))
        written = Written(name.stem + name.accent + "*" * name.stars)
        if len(name.subscripts) == 1 and not name.subscripts[0].isdigit():
            return Written(f"{written.text}_{name.subscripts[0]}", Level.LOWERED, Gap.NONE, Gap.SPACE)
        return self._lowered(written, name.subscripts) if name.subscripts else written

    def _lowered(self, base: Written, indices: Sequence[str]) -> Written:
        if len(indices) == 1 and indices[0].isdigit():
            return Written(base.text + indices[0].translate(_LOWER), Level.LOWERED, base.before)
        letters = all(len(index) == 1 and index.isalpha() for index in indices)
        script = "".join(indices) if letters else f"({','.join(indices).replace(' ', '')})"
        return Written(f"{base.text}_{script}", Level.LOWERED, base.before, Gap.SPACE)

    def _gap(self, left: Written, right: Written) -> Gap:
        # Or else t times r times a bracket would read as a trace.
        spells = left.text[-1] in ascii_lowercase and right.text[0] in ascii_lowercase
        return max(super()._gap(left, right), Gap.SPACE if spells else Gap.NONE)

    def _exponent(self, exponent: Fraction) -> str:
        if exponent.denominator == 1:
            return str(exponent).translate(_RAISE)
        return f"^({str(exponent).replace('-', self.minus)})"

    def _radical(self, radicand: Written) -> Written:
        return Written("√" + self._at(Level.LOWERED, radicand).text, Level.RAISED, Gap.NONE, Gap.DOT)

    def _brackets(self, text: str) -> str:
        return f"({text})"

    def grid(self, rows: Sequence[Sequence[str]]) -> str:
        lines = [f"[{', '.join(row)}]" for row in rows]
        is_plain_row = len(rows) == 1 and not rows[0][0].startswith("[")
        return lines[0] if is_plain_row else f"[{', '.join(lines)}]"

    def _operator(self, name: str) -> str:
        return name

    def _words(self, words: str) -> str:
        return words

    def _template(self, printing: Printing) -> str:
        return printing.text

    def _limit(self, function: str, value: str, driver: str, at_zero: bool) -> str:
        return f"{function} → {value} as {driver} → {'0⁺' if at_zero else '∞'}"


TEXT = TextWriter()
