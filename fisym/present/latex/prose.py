"""Plain text as LaTeX. Nothing in it can act as a command, and its Unicode mathematics is typeset."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache

from fisym.logic.terms.latex import LETTERS, MARKS, width
from fisym.logic.terms.names import GREEK

_ESCAPES = {
    **{character: "\\" + character for character in "#$%&{}_"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "–": "--",
    "—": "---",
    "‘": "`",
    "’": "'",
    "“": "``",
    "”": "''",
    "…": r"\ldots{}",
    "§": r"\S{}",
    "ß": r"\ss{}",
    "ø": r"\o{}",
    "Ø": r"\O{}",
    "æ": r"\ae{}",
    "Æ": r"\AE{}",
    "œ": r"\oe{}",
    "ł": r"\l{}",
    "Ł": r"\L{}",
    "ı": r"\i{}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)
_RELATIONS = {
    "=": "=",
    "<": "<",
    ">": ">",
    "+": "+",
    "−": "-",
    "≥": r"\geq",
    "≤": r"\leq",
    "≠": r"\neq",
    "≈": r"\approx",
    "≡": r"\equiv",
    "≻": r"\succ",
    "⪰": r"\succeq",
    "→": r"\to",
    "←": r"\leftarrow",
    "↔": r"\leftrightarrow",
    "↦": r"\mapsto",
    "⇒": r"\Rightarrow",
    "⇔": r"\Leftrightarrow",
    "×": r"\times",
    "·": r"\cdot",
    "±": r"\pm",
    "∈": r"\in",
    "⊥": r"\perp",
    "⊗": r"\otimes",
    "⊙": r"\odot",
    "∝": r"\propto",
}
_SIGNS = _RELATIONS | {
    "∞": r"\infty",
    "√": r"\surd",
    "∑": r"\sum",
    "∂": r"\partial",
    "‖": r"\|",
    "ℝ": r"\mathbb{R}",
    "ϵ": r"\epsilon",
    "ϕ": r"\phi",
    "µ": r"\mu",
}
_RAISED = dict(zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ᵏⁿ", "0123456789-+kn", strict=True)) | {
    "ᵀ": r"\top",
    "°": r"\circ",
    "'": r"\top",
    "′": r"\top",
    "*": r"\ast",
}
_LOWERED = dict(zip("₀₁₂₃₄₅₆₇₈₉ₕᵢⱼₖₘₙₚ", "0123456789hijkmnp", strict=True))
_FUNCTIONS = {
    "Cov",
    "Var",
    "Pr",
    "corr",
    "tr",
    "det",
    "diag",
    "cos",
    "sin",
    "arccos",
    "log",
    "abs",
    "SO",
    "rank",
}

_GREEK = "".join(GREEK.values())
_SYMBOLS = re.escape("".join(c for c in (*_SIGNS, *_RAISED, *_LOWERED, *_GREEK) if not c.isascii()))
_MARKED = "[\u0300-\u036f]"
_MATHEMATICAL = re.compile(
    rf"[{_SYMBOLS}]|(?<!\w)[A-Za-z]\*{{0,2}}_(\(|[^\W_]+\b)|[\w)]\^\(|[A-Za-z][\u0302\u0303]|^[=<>+]$|^-\d[\d./]*$"
    r"|^(\d+/[a-z]|[a-z]/\d+)$"
    r"|^\(?[B-HJ-Zb-z]\)?$(?<![(][a-z][)])|^\(?[A-Z]{1,3}'(?![a-rt-z]{2}|[st]$)|^(Cov|corr|tr|det|diag|N)\("
)
# Beside an operator, whatever has no word of two small letters in it.
_OPERAND = re.compile(r"(?:tr|det|cos|sin|log|[A-Z\d()\[\]/.,'*|]|[a-z](?![a-z]))+")
_TOKEN = re.compile(
    rf"(?P<scripts>(?:[{re.escape(''.join([*_RAISED, *_LOWERED]))}]|[_^]\([^()]*\)|_[A-Za-z0-9{_GREEK}|]+)+)"
    rf"|(?P<word>[A-Z]?[a-z]{{2,}}|SO)(?!{_MARKED})|(?P<letter>[A-Za-z{_GREEK}])(?P<marks>{_MARKED}*)|.",
    re.DOTALL,
)
_SCRIPT = re.compile(rf"([_^])(?:\(([^()]*)\)|([A-Za-z0-9{_GREEK}|]+))|.")
_WORD = re.compile(r"([\"“]?)(.*?)((?:(?<=[^\d\W]|[^\w(])-[a-z]{3,}[a-z-]*|'s)?[.,;:!?\"”]*)")
_SPACED = "|".join(map(re.escape, _RELATIONS.values()))
_SEAM = re.compile(rf"(?:({_SPACED}) ?)?\0(?=({_SPACED})?)")
_FUNCTION = rf"\\mathrm\{{(?:{'|'.join(sorted(_FUNCTIONS))})\}}"
_APPLIED = re.compile(rf"({_FUNCTION})\0(?!{_SPACED})")
_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_ONE_LETTER = rf"[a-z]|\\(?:math|bold|hat|tilde)[a-z]*{_GROUP}|\\(?:{'|'.join(GREEK)}|varepsilon) "
# What a root covers must be plain: a bracket, a number, or one letter, perhaps after a function's name.
_RADICAL = re.compile(
    rf"\\surd (?:\((?P<bracketed>(?:[^(){{}}]|\([^(){{}}]*\)|{_GROUP})+)\)(?![_^])"
    rf"|(?P<single>(?>(?:{_FUNCTION}\\,)?(?:\d+(?:\.\d+)?|{_ONE_LETTER})(?:[_^]{_GROUP})*))"
    rf"(?!\(|{_ONE_LETTER}))"
)
_OPENING_QUOTE = re.compile(r'(?<!\S)"')
# After these words, I is the identity and not the writer.
_BEFORE_IDENTITY = {"is", "be", "equals", "becomes", "gives", "covariance", "to", "of", "with", "by", "from"}
_LONG_WORD, _LONGEST_FORMULA = 24, 80


def escape(text: str, *, spaces: str = " ") -> str:
    """Text character for character, in ASCII. A long word may break anywhere."""
    words = unicodedata.normalize("NFC", text).replace("\t", " ").split(" ")
    return spaces.join(map(_escaped_word, words))


def _escaped_word(word: str) -> str:
    characters = list(map(_character, word))
    if word.startswith("--") and word[2:3].isalpha():
        characters[0] = "-{}"  # TeX would set an option's two hyphens as a dash.
    return (r"\fisymlast{}" if len(word) > _LONG_WORD else "").join(characters)


@lru_cache(maxsize=1024)
def prose(text: str, bold: frozenset[str] = frozenset()) -> str:
    """Text with its mathematics in math mode, where capitals and the `bold` letters are bold."""
    pieces = passages(_OPENING_QUOTE.sub("“", text), bold)
    return "".join(f"${formula}$" if formula else escape(typed) for typed, formula in pieces)


def passages(text: str, bold: frozenset[str]) -> list[tuple[str, str]]:
    """The text in pieces. Each is given as typed and, if it is mathematics, as LaTeX."""
    words = [_WORD.fullmatch(word).groups() for word in text.split()]  # type: ignore[union-attr]
    pieces: list[tuple[str, str]] = []
    between = " " if text[:1].isspace() else ""
    for is_math, (quote, core, end) in zip(_find_mathematics(words, bold), words, strict=True):
        between += quote
        if not is_math:
            between += core
        elif pieces and between == " ":
            typed, formula = pieces.pop()
            pieces.append((f"{typed} {core}", f"{formula}\0{_mathematics(core, bold)}"))
            between = ""
        else:
            pieces += [(between, ""), (core, _mathematics(core, bold))]
            between = ""
        between += end + " "
    pieces.append((between.removesuffix(" " if not text[-1:].isspace() else ""), ""))
    return [(typed, _joined(formula)) for typed, formula in pieces if typed]


def _find_mathematics(words: Sequence[Sequence[str]], bold: frozenset[str]) -> list[bool]:
    """For each word, given with its punctuation on either side, whether it is mathematics."""
    cores = ["", *(core if len(core) <= _LONGEST_FORMULA else "" for _, core, _ in words), ""]
    evident = [bool(_MATHEMATICAL.search(core)) for core in cores]
    found = []
    for place, core in enumerate(cores[1:-1], 1):
        is_operand = cores[place - 1] in _RELATIONS or cores[place + 1] in _RELATIONS
        opens_sentence = place == 1 or words[place - 2][2].endswith((".", ":", "?", "!"))
        is_article = core == "A" and (opens_sentence or cores[place - 1].lower() == "model")
        is_word = (
            is_article or core in ("a", "I") or (opens_sentence and bool(re.fullmatch("[A-Z][a-z]", core)))
        )
        # Such as BA or x'Ay, where the claim has these matrices.
        is_product = bool(re.fullmatch(r"(?:[A-Z]'?|[a-z](?![a-z])'?)+", core)) and set(core) <= bold | {"'"}
        found.append(
            evident[place]
            or (is_operand and bool(_OPERAND.fullmatch(core)))
            or (is_product and not is_word)
            or (core == "I" and cores[place - 1] in _BEFORE_IDENTITY and not words[place - 2][2])
            or (core in _FUNCTIONS - {"rank"} and evident[place + 1])
        )
    return found


def _joined(run: str) -> str:
    """Neighbouring pieces of mathematics as one formula."""
    run = _APPLIED.sub(r"\1\\,", run)
    run = _SEAM.sub(lambda gap: f"{gap[1] or ''} " if any(gap.groups()) else r"\,\allowbreak ", run)
    return _RADICAL.sub(_barred, run)


def _barred(root: re.Match[str]) -> str:
    """A line cannot break under the bar, so a long radicand goes without."""
    radicand = root["bracketed"] or root["single"]
    return rf"\sqrt{{{radicand}}}" if width(radicand) <= _LONG_WORD else root[0]


def _character(character: str) -> str:
    if character in _ESCAPES:
        return _ESCAPES[character]
    if character.isascii():
        return character if character.isprintable() else " "
    base, *marks = list(unicodedata.normalize("NFD", character))
    if base.isascii() and base.isalpha() and all(mark in _ACCENTS for mark in marks):
        for mark in marks:
            base = f"\\{_ACCENTS[mark]}{{{base}}}"
        return base
    if symbol := LETTERS.get(character) or _SIGNS.get(character):
        return rf"\ensuremath{{{symbol}}}"
    if character in _RAISED or character in _LOWERED:
        return rf"\ensuremath{{{{}}{_scripts(character)}}}"
    return rf"{{[}}U+{ord(character):04X}{{]}}\fisymlast{{}}"


def _mathematics(word: str, bold: Collection[str]) -> str:
    pieces = []
    for token in _TOKEN.finditer(word):
        text = token[0]
        if token["scripts"]:
            pieces.append(("{}" if not token.start() else "") + _scripts(text))
        elif text in _FUNCTIONS:
            pieces.append(rf"\mathrm{{{text}}}")
        elif token["word"] and len(text) > 3:
            pieces.append(rf"\text{{{text}}}")
        elif token["word"]:
            pieces += [_letter(letter, "", bold) for letter in text]
        elif token["letter"]:
            is_applied = text in "EN" and word[token.end() :][:1] in ("‖", "(", "[")
            is_function = is_applied or (word == "N" and text not in bold)
            pieces.append(
                rf"\mathrm{{{text}}}" if is_function else _letter(token["letter"], token["marks"], bold)
            )
        elif text == "," and re.fullmatch(r"\d,\d{3}", word[token.start() - 1 : token.end() + 3]):
            pieces.append("{,}")
        elif text in _SIGNS:
            pieces.append(_spaced(_SIGNS[text]))
        else:
            pieces.append(
                text
                if text in "0123456789()[]/.,|" or (text == "-" and not token.start())
                else rf"\text{{{_character(text)}}}"
            )
    return (r"\fisymlast " if len(word) > _LONG_WORD else "").join(pieces)


def _letter(letter: str, marks: str, bold: Collection[str]) -> str:
    text = LETTERS.get(letter, letter)
    if letter.isupper() or letter in bold:
        text = rf"\mathbf{{{text}}}" if letter.isascii() else rf"\boldsymbol{{{text}}}"
    for mark in marks:
        text = f"{MARKS[mark]}{{{text}}}" if mark in MARKS else text + rf"\text{{{_character(mark)}}}"
    return _spaced(text)


def _spaced(latex: str) -> str:
    """With the space that keeps a command's name from running into the next letter."""
    return latex + (" " if latex.startswith("\\") and latex[-1].isalpha() else "")


def _scripts(scripts: str) -> str:
    """A run of scripts as one subscript and one superscript, which is all that TeX allows."""
    above: list[str] = []
    below: list[str] = []
    for script in _SCRIPT.finditer(scripts):
        if script[1]:
            inside = script[2] or script[3] or ""
            text = "".join(_in_script(character) for character in inside)
            if re.fullmatch("[A-Za-z]{4,}|min|max|all", inside):  # A word, and not a run of indices.
                text = rf"\mathrm{{{text}}}"
            (above if script[1] == "^" else below).append(text)
        elif script[0] in _RAISED:
            above.append(_spaced(_RAISED[script[0]]))
        else:
            below.append(_LOWERED[script[0]])
    return "".join(f"{mark}{{{''.join(texts)}}}" for mark, texts in (("_", below), ("^", above)) if texts)


def _in_script(character: str) -> str:
    if character.isascii() and (character.isalnum() or character in "/,|-"):
        return character
    symbol = _SIGNS.get(character) or (character in _GREEK and LETTERS[character])
    return f"{symbol} " if symbol else rf"\text{{{_character(character)}}}"
