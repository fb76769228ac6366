"""A name as it looks on the page, and the declared name that it stands for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fisym.logic.manuscript.atoms import INEFFECTIVE, Atom
from fisym.logic.manuscript.commands import ACCENTS, FONTS, VARIANTS
from fisym.logic.manuscript.records import Place

_MARKS = {*ACCENTS.values(), "star", "starstar", "prime", "primeprime"}
_FONTS = set(FONTS.values())
_SIGNS_IN_WORDS = {
    "|": "given", "given": "given", "+": "plus", "-": "minus", "*": "ast", "⊥": "perp", "∞": "inf",
    "'": "dash", "(": "of", "×": "by", "==": "is", "/": "over",
}  # fmt: skip
_SEPARATORS = (",", ";", ".", "·", ":")
_NUMBERED = re.compile(r"(\D+)(\d+)")


class Key(NamedTuple):
    """What two spellings of one name share: Psi1 and Psi_1, or xi_hat_k and xi_k_hat."""

    stem: str
    marks: tuple[str, ...]
    subscript: str
    font: tuple[str, ...]


class Symbol(NamedTuple):
    letter: str
    """Such as x, Lambda, varepsilon or MSE."""
    font: tuple[str, ...]
    marks: tuple[str, ...] = ()
    """Accents, stars and primes."""
    subscripts: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """The name to declare it by."""
        return "_".join([VARIANTS.get(self.letter, self.letter), *self.marks, *self.subscripts])

    @property
    def own_name(self) -> str:
        """A name that no other font or variant of the letter answers to."""
        font = () if self.letter in VARIANTS and self.font == ("plain",) else self._intended_font
        return "_".join([self.letter, *self.marks, *self.subscripts, *font])

    @property
    def _intended_font(self) -> tuple[str, ...]:
        return tuple(style for style in self.font if style != INEFFECTIVE)

    def looks_like(self, other: "Symbol") -> bool:
        fonts = {self.font, other.font}
        if ("bold", INEFFECTIVE) in fonts and fonts <= {("bold", INEFFECTIVE), ("bold",), ("plain",)}:
            return self._replace(font=other.font) == other
        return self == other

    @property
    def is_bold(self) -> bool:
        return not {"bold", "arrow", "underline"}.isdisjoint(self.font)

    def candidates(self) -> Iterator[Key]:
        """The most particular first."""
        for font in (self._intended_font, ()):
            for stem in dict.fromkeys([self.letter, VARIANTS.get(self.letter, self.letter)]):
                yield key_of("_".join([stem, *self.marks, *self.subscripts]))._replace(font=font)

    def __str__(self) -> str:
        font = "" if self.font == ("plain",) else f"{' '.join(self._intended_font)} "
        return font + "_".join([self.letter, *self.marks, *self.subscripts])


class Use(NamedTuple):
    """The first time that a name is written."""

    symbol: Symbol
    place: Place
    atom: Atom
    """With only the scripts that belong to the name."""


@lru_cache(maxsize=4096)
def key_of(name: str) -> Key:
    stem, *suffixes = name.split("_")
    if numbered := _NUMBERED.fullmatch(stem):
        stem, suffixes = numbered[1], [numbered[2], *suffixes]
    return Key(
        stem,
        tuple(sorted(suffix for suffix in suffixes if suffix in _MARKS)),
        "".join(suffix for suffix in suffixes if suffix not in _MARKS and suffix not in _FONTS),
        tuple(sorted(suffix for suffix in suffixes if suffix in _FONTS)),
    )


def font_of(atom: Atom) -> tuple[str, ...]:
    """Only what a reader could tell apart. Bold is one font, upright or not."""
    font = set(atom.font) - {"text", "operator", "italic", "plain"}
    if "bold" in font or atom.kind == "word" or len(atom.text) > 1:
        font.discard("roman")
    return tuple(sorted(font)) or ("plain",)


def fine_print(atom: Atom) -> list[str]:
    """What the subscripts and arguments show on the page and a name leaves out: x·y is not x,y, nor x² x₂."""
    marks: list[str] = []
    for part in [
        *(part for script in atom.scripts if script.is_lower for part in script.atoms),
        *atom.arguments,
    ]:
        fonts = set() if INEFFECTIVE in part.font else set(font_of(part)) - {"plain", "roman", "sf", "tt"}
        marks += sorted(fonts)
        if part.text in VARIANTS or part.is_sign(*_SEPARATORS):
            marks.append(part.text.replace("·", "."))
        marks += ["^" for script in part.scripts if not script.is_lower]
    return marks


def in_words(atoms: list[Atom]) -> tuple[str, ...]:
    """A script as parts of a name: x|y is x_given_y."""
    words: list[str] = []
    joins = False
    for atom in atoms:
        if atom.kind in ("letter", "number", "word", "prose"):
            word = re.sub(r"\W", "", VARIANTS.get(atom.text, atom.text).replace(".", "_"))
            word += "".join([*atom.accents, *(part for s in atom.scripts for part in in_words(s.atoms))])
            is_short = len(atom.text) == 1 or atom.kind == "number"
            words[-1:] = [words[-1] + word] if joins and is_short else [*words[-1:], word]
            joins = is_short
            continue
        if atom.text in _SIGNS_IN_WORDS and atom.kind != "close" and not atom.scripts:
            words.append(_SIGNS_IN_WORDS[atom.text])
        elif atom.scripts or not (atom.is_sign(*_SEPARATORS) or (atom.kind, atom.text) == ("close", "(")):
            raise atom.fault("This cannot be part of a name.")
        joins = False
    return tuple(words)
