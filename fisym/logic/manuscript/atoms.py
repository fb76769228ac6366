"""A formula as it stands on the page: a row of atoms with their scripts. Braces leave no trace."""

import re
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal, NamedTuple

from fisym.logic.manuscript import commands
from fisym.logic.manuscript.remarks import QUALIFYING, is_reason
from fisym.logic.manuscript.tokens import Token, Unreadable, stream_of, texts
from fisym.logic.syntax import MAX_NESTING

Kind = Literal[
    "letter", "number", "word", "prose", "reference", "sign", "relation", "open", "close", "bar", "bracket",
    "fraction", "root", "grid", "gap", "cell", "row", "empty", "fault",
]  # fmt: skip

INEFFECTIVE = "ineffective"
"""Marks a small Greek letter in \\mathbf, which is meant to be bold and prints as it was."""
NO_BASE = "This script has nothing before it to belong to."

_LENGTH = re.compile(r"[-+]?[\d.]*(pt|em|ex|mm|cm|in|mu|bp|\\[a-z]*(skip|jot)[a-z]*)|\\jot")
_NARROW = re.compile(r"-.*|\d?(\.\d*)? ?(mu|pt)|0?\.[0-4]\d* ?em")
_KERNS = {r"\kern", r"\mkern", r"\hskip", r"\mskip"}
_STACKS = {r"\overset", r"\stackrel", r"\underset"}
_DEFINING = re.compile(r"def\.?|\\(big)?triangle(up)?|\\vartriangle|Delta", re.IGNORECASE)
_REMARK = re.compile(r"\(|\[|(by|since|because|using|from)\b", re.IGNORECASE)
_PRIMES = ("'", "’", "′")
_PUNCTUATION = ",;."
# Of environments in which each row has a number and may have a label.
_NUMBERED_BY_ROW = {"align", "alignat", "xalignat", "flalign", "eqnarray", "gather", "IEEEeqnarray"}


class Script(NamedTuple):
    is_lower: bool
    atoms: "list[Atom]"


@dataclass(eq=False)
class Atom:
    kind: Kind
    text: str
    token: Token
    font: frozenset[str] = frozenset()
    accents: tuple[str, ...] = ()
    parts: "list[list[Atom]]" = field(default_factory=list)
    """What a bracket, root or fraction holds, or a grid's cells row by row."""
    scripts: list[Script] = field(default_factory=list)
    space: str = ""
    """The commands for the space before it."""
    arguments: "list[Atom]" = field(default_factory=list)
    """Those of a name such as Σ(θ)."""
    row: int = 0
    """Which of the display's numbered rows it stands in."""

    @property
    def after_space(self) -> bool:
        return bool(self.space)

    @property
    def is_apart(self) -> bool:
        """Whether more than the thin space of a product stands before it."""
        return self.space not in ("", r"\,")

    @property
    def is_far_apart(self) -> bool:
        return self.space.count("\\") + self.space.count("~") > 1 and self.space != r"\,\,"

    def is_sign(self, *signs: str) -> bool:
        return self.kind == "sign" and self.text in signs

    def fault(self, message: str) -> Unreadable:
        return Unreadable(self.text if self.kind == "fault" else message, self.token)


class Layout:
    """The atoms of one display, and the label of each numbered row."""

    def __init__(self, tokens: list[Token], environment: str = "") -> None:
        self._stream = stream_of(tokens)
        self._counts_rows = environment in _NUMBERED_BY_ROW
        self._row = self._depth = self._arrangements = 0
        self._space = ""
        self._is_system = False
        self.labels: dict[int, str] = {}
        self.atoms = self._list(frozenset())

    def _list(self, font: frozenset[str], *endings: str) -> list[Atom]:
        atoms: list[Atom] = []
        while (token := self._stream.next()) and token.text not in endings:
            if token.text in commands.FONT_SWITCHES:
                font = _with(font, commands.FONT_SWITCHES[token.text])
            elif token.text == r"\over":
                return [
                    self._atom(
                        "fraction", "", token, parts=[_joined(atoms), self._deeper(font, token, *endings)]
                    )
                ]
            else:
                self._read(token, atoms, font)
        if token is None and endings:
            raise Unreadable(
                "A brace or an environment is not closed.", atoms[0].token if atoms else self._last
            )
        return _joined(atoms)

    def _deeper(self, font: frozenset[str], opening: Token, *endings: str) -> list[Atom]:
        self._descend(opening)
        atoms = self._list(font, *endings)
        self._depth -= 1
        return atoms

    def _descend(self, token: Token) -> None:
        self._depth, self._last = self._depth + 1, token
        if self._depth > MAX_NESTING:
            raise Unreadable(f"Braces may nest {MAX_NESTING} deep at most.", token)

    def _argument(self, font: frozenset[str], command: Token) -> list[Atom]:
        """A group, or one token with its own arguments."""
        atoms: list[Atom] = []
        self._descend(command)
        while not atoms and (token := self._stream.next()):
            if token.text in commands.FONT_SWITCHES:
                font = _with(font, commands.FONT_SWITCHES[token.text])
            else:
                self._read(token, atoms, font)
        self._depth -= 1
        if not atoms:
            raise Unreadable(f"{command.text} lacks its argument.", command)
        return [atom for atom in atoms if atom.kind != "empty" or atom.scripts]

    def _atom(self, kind: Kind, text: str, token: Token, **details: object) -> Atom:
        space, self._space = self._space, ""
        return Atom(kind, text, token, space=space, row=self._row, **details)  # type: ignore[arg-type]

    def _read(self, token: Token, atoms: list[Atom], font: frozenset[str]) -> None:
        text = token.text
        if text in ("^", "_") or text in _PRIMES:
            self._script(token, atoms, font)
        elif _environment(text) == "cases" and (not atoms or self._is_system):
            self._is_system = not atoms  # With nothing on its left, it only lists relations.
            self._arrangements += 1 if self._is_system else -1
        elif text in (r"\intertext", r"\shortintertext"):
            self._stream.argument()
            if atoms and atoms[-1].kind != "row":  # It ends the row itself.
                self._stream.push(token._replace(text=r"\\"))
        elif text == "{":
            group = self._deeper(font, token, "}")
            if atoms and "operator" in atoms[-1].font and _is_open_sum(group):
                advice = "These braces may hold the argument, but they do not print. Add brackets."
                group = [self._atom("fault", advice, token)]
            atoms += group or [Atom("empty", "", token, row=self._row)]
        elif atom := self._single(token, font):
            atoms.append(atom)
        elif not self._passes_over(token):
            atoms += self._compound(token, font)

    def _single(self, token: Token, font: frozenset[str]) -> Atom | None:
        text = token.text
        if text in commands.LETTERS or (text.isascii() and text.isalpha()):
            return self._atom("letter", commands.LETTERS.get(text, text), token, font=font)
        if text.isascii() and text.isdigit():
            return self._atom("number", text, token, font=font)
        tables: dict[Kind, dict[str, str]] = _SINGLES
        for kind, table in tables.items():
            if text in table:
                return self._atom(kind, table[text], token)
        if text in commands.OPERATORS:
            return self._atom("word", text[1:], token, font=frozenset(["operator"]))
        if text in commands.GAPS or text == "&":
            return self._atom("cell" if text == "&" else "gap", "", token)
        if text in (r"\\", r"\cr"):
            self._stream.take("*", adjacent=True)
            self._skip_length()
            atom = self._atom("row", "", token)
            self._row += self._counts_rows and not self._depth and not self._arrangements
            return atom
        return None

    def _skip_length(self) -> None:
        """The [2pt] of a row's end, but not a bracket that opens the next row."""
        seen: list[Token] = []
        while len(seen) < 16 and (token := self._stream.next()):
            seen.append(token)
            if seen[0].text != "[" or token.text == "]":
                break
        if not (seen and seen[0].text == "[" and _LENGTH.fullmatch("".join(texts(seen[1:-1])))):
            self._stream.push(*seen)

    def _passes_over(self, token: Token) -> bool:
        """What leaves no mark of its own on the page."""
        text, stream = token.text, self._stream
        name = _environment(text)
        if text in commands.SPACES:
            self._space += text
        elif text.startswith(r"\label{"):
            self.labels.setdefault(self._row, text[len(r"\label{") : -1])
        elif text in commands.WRAPPERS:
            stream.take("*")
            if text in (r"\color", r"\textcolor", r"\smash"):
                stream.optional()
            for _ in range(commands.WRAPPERS[text]):
                stream.argument()
        elif name in commands.ARRANGEMENTS:
            opens = text.startswith(r"\begin")
            self._arrangements += 1 if opens else -1
            if opens:
                self._skip_position()
                for _ in range(commands.ARRANGEMENTS[name]):
                    stream.argument()
        else:
            return text in commands.INVISIBLE
        return True

    def _skip_position(self) -> None:
        """The [t] of an environment."""
        seen = [token for token in (self._stream.next() for _ in range(3)) if token]
        if not re.fullmatch(r"\[[tbclr]\]", "".join(texts(seen))):
            self._stream.push(*seen)

    def _compound(self, token: Token, font: frozenset[str]) -> list[Atom]:
        text, stream = token.text, self._stream
        if text in commands.FONTS:
            return self._in_font(token, _with(font, commands.FONTS[text]))
        if text in commands.TEXT:
            return self._text(token, _with(font, commands.TEXT[text]))
        if text == r"\operatorname":
            stream.take("*")
            name = "".join(atom.text for atom in self._argument(font, token))
            return [self._atom("word", name, token, font=frozenset(["operator"]))]
        if text in commands.ACCENTS:
            return [self._accented(token, self._argument(font, token))]
        if text in commands.SIZES:
            return self._sized(token)
        if text in commands.FRACTIONS or text == r"\sqrt":
            atom = self._atom("root" if text == r"\sqrt" else "fraction", "", token)
            if atom.kind == "root" and stream.optional() is not None:
                atom = replace(atom, kind="fault", text="Of roots, fisym knows only the square root.")
            atom.parts = [self._argument(font, token) for _ in range(1 + (text in commands.FRACTIONS))]
            return [atom]
        if text in _STACKS:
            return self._stacked(token, font)
        if text in (r"\underbrace", r"\overbrace"):
            atoms = self._argument(font, token)
            if stream.take("_" if text == r"\underbrace" else "^"):
                self._argument(font, token)
            return atoms
        if text in (r"\norm", r"\abs"):
            stream.take("*")
            bar = "‖" if text == r"\norm" else "|"
            return [
                self._atom("open", bar, token),
                *self._argument(font, token),
                self._atom("close", bar, token),
            ]
        if text in (r"\hspace", r"\mspace", *_KERNS):
            stream.take("*")
            length = "" if text in _KERNS else stream.word()
            while text in _KERNS and len(length) < 12 and not _LENGTH.fullmatch(length):
                length += "".join(texts(stream.argument())) or " "
            return [] if _NARROW.fullmatch(length) else [self._atom("gap", "", token)]
        if text == r"\not" and stream.take("="):
            return [self._atom("relation", "!=", token)]
        if text == r"\tag":
            stream.take("*")
            words = _words(stream.argument())
            return [self._atom("prose", words, token)] if QUALIFYING.search(words) else []
        if text in commands.REFERENCES:
            return [self._atom("reference", stream.word(), token)]
        if text == "$":
            return []
        if text.startswith(r"\begin{") and (name := _environment(text)) in commands.GRIDS:
            return self._grid(token, name, font)
        return [self._atom("fault", _unknown(text), token)]

    def _in_font(self, command: Token, font: frozenset[str]) -> list[Atom]:
        space = self._space
        atoms = self._argument(font, command)
        for atom in atoms:
            if (
                command.text == r"\mathbf"
                and atom.kind == "letter"
                and len(atom.text) > 1
                and atom.text.islower()
            ):
                atom.font |= {INEFFECTIVE}
        if command.text == r"\vec" and atoms and atoms[0].kind == "open":
            advice = r"\vec draws an arrow. For the operator, write % fisym: \def\vec{\operatorname{vec}}"
            return [self._atom("fault", advice, command), *atoms]
        if atoms:
            atoms[0].token, atoms[0].space = command, space
        return atoms

    def _accented(self, command: Token, atoms: list[Atom]) -> Atom:
        if len(atoms) != 1 or atoms[0].kind not in ("letter", "word"):
            return self._atom(
                "fault", "An accent is part of a name, so it must stand over one letter.", command
            )
        raised = [script.atoms[0] for script in atoms[0].scripts if script.atoms and not script.is_lower]
        if any(first.kind in ("number", "fraction") or first.is_sign("-", "+", "†") for first in raised):
            return self._atom(
                "fault", "An accent over a power may be another thing than the power of the name.", command
            )
        return replace(atoms[0], token=command, accents=(*atoms[0].accents, commands.ACCENTS[command.text]))

    def _sized(self, command: Token) -> list[Atom]:
        side, delimiter = commands.SIZES[command.text], self._stream.argument()
        text = "".join(texts(delimiter))
        if text == ".":
            return [self._atom("close", ".", command)] if side == "close" else []
        if side and text in commands.BARS:
            return [self._atom("open" if side == "open" else "close", commands.BARS[text], command)]
        if text in ("<", ">"):
            return [self._atom("open" if text == "<" else "close", "⟨", command)]
        self._stream.push(*delimiter)
        return []

    def _stacked(self, command: Token, font: frozenset[str]) -> list[Atom]:
        """A relation with a note that it defines or where it comes from, or a matrix over its size."""
        words = _words(self._stream.argument()).replace("$", "")
        note = words.replace(" ", "")
        base = self._argument(font, command)
        if len(base) == 1 and base[0].kind == "relation":
            if _DEFINING.fullmatch(note.replace(r"\Delta", "Delta")) and base[0].text == "==":
                return [replace(base[0], text="≡")]
            if is_reason(words) or any(reference in note for reference in commands.REFERENCES):
                return base
        elif r"\times" in note and len(base) == 1 and base[0].kind == "letter":
            return base
        return [self._atom("fault", "What stands over or under this sign may change its meaning.", command)]

    def _script(self, token: Token, atoms: list[Atom], font: frozenset[str]) -> None:
        space = self._space
        if token.text in "^_":
            script = Script(token.text == "_", self._argument(font, token))
        else:
            script = Script(False, [Atom("sign", "'", token)])
        self._space = ""
        is_prescript = [atom.text for atom in script.atoms] in (["t"], ["T"], ["⊤"]) and not script.is_lower
        is_detached = bool(atoms) and atoms[-1].kind == "empty" and not atoms[-1].scripts
        if is_prescript and (space or (is_detached and not (len(atoms) > 1 and atoms[-2].scripts))):
            atoms.append(self._atom("fault", NO_BASE, token))
        elif not atoms or atoms[-1].kind in _UNSCRIPTED:
            atoms.append(Atom("empty", "", token, row=self._row))
        atoms[-1].scripts.append(script)

    def _text(self, command: Token, font: frozenset[str]) -> list[Atom]:
        """Words, perhaps with mathematics among them. A single letter or a name is mathematics itself."""
        tokens = self._stream.argument()
        while tokens and tokens[0].text in commands.FONT_SWITCHES.keys() | commands.INVISIBLE:
            font = _with(font, commands.FONT_SWITCHES.get(tokens.pop(0).text, "roman"))
        words = _words(tokens)
        if _REMARK.match(words) and (words[0] in "([" or "$" not in words):
            return [self._atom("prose", words, command)]
        if "bold" in font and "$" not in words and words.lower() not in commands.FUNCTIONS:
            self._stream.push(*tokens, command._replace(text="}"))
            return self._deeper(font, command, "}")
        atoms: list[Atom] = []
        rest = stream_of(tokens)
        while True:
            run: list[Token] = []
            while (token := rest.next()) and token.text not in ("$", r"\(", r"\ensuremath"):
                run.append(token)
            atoms += self._prose(_words(run), command, font)
            if token is None:
                return atoms
            is_wrapped = token.text == r"\ensuremath"
            inner = rest.argument() if is_wrapped else rest.until("$" if token.text == "$" else r"\)")
            self._stream.push(*inner, command._replace(text="}"))
            is_bold = r"\boldmath" in texts(run) or "bold" in font
            atoms += self._deeper(frozenset(["bold"] if is_bold else []), command, "}")

    def _prose(self, words: str, command: Token, font: frozenset[str]) -> list[Atom]:
        core = words.strip(_PUNCTUATION + " ")
        before, _, after = words.partition(core) if core else (words, "", "")
        atoms = [self._atom("sign", mark, command) for mark in before if mark != " "]
        if core.isascii() and core.isalnum():
            kind: Kind = "number" if core.isdigit() else "word" if len(core) > 1 else "letter"
            atoms.append(self._atom(kind, core, command, font=font | {"text"}))
        elif core:
            atoms.append(self._atom("prose", core, command))
        atoms += [self._atom("sign", mark, command) for mark in after if mark != " "]
        return atoms

    def _grid(self, opening: Token, name: str, font: frozenset[str]) -> list[Atom]:
        self._skip_position()
        if name == "array":
            self._stream.argument()
        grid = self._atom("grid", "", opening)
        atoms = self._deeper(font, opening, r"\end" + opening.text.removeprefix(r"\begin"))
        if name == "array" and any(atom.kind == "relation" for atom in atoms):
            return atoms
        rows: list[list[list[Atom]]] = [[[]]]
        for atom in atoms:
            if atom.kind == "row":
                rows.append([[]])
            elif atom.kind == "cell":
                rows[-1].append([])
            else:
                rows[-1][-1].append(atom)
        rows = [row for row in rows if row != [[]]]
        if not rows or any(len(row) != len(rows[0]) or not all(row) for row in rows):
            return [replace(grid, kind="fault", text="Every cell of a matrix must be filled.")]
        grid.text, grid.parts = str(len(rows[0])), [cell for row in rows for cell in row]
        if bar := commands.GRIDS[name]:
            return [self._atom("open", bar, opening), grid, self._atom("close", bar, opening)]
        return [grid]


_SINGLES: dict[Kind, dict[str, str]] = {
    "sign": commands.SIGNS,
    "relation": commands.RELATIONS,
    "open": commands.OPENING,
    "close": commands.CLOSING,
    "bar": commands.BARS,
}
_UNSCRIPTED = ("gap", "cell", "row", "open")
_MARKUP = {"{", "}", "$", *commands.FONTS, *commands.TEXT, *commands.FONT_SWITCHES, *commands.INVISIBLE}
_PAIRS = {(":", "=="): ":=", ("==", ":"): "=:", ("<", "=="): "<=", (">", "=="): ">="}
_WORD_FONTS = {"roman", "italic", "sf", "tt"}


def _with(font: frozenset[str], style: str) -> frozenset[str]:
    """Bold adds to a family, and a family replaces another."""
    return font | {"bold"} if style == "bold" else font & {"bold", "arrow", "underline"} | {style}


def _is_open_sum(atoms: list[Atom]) -> bool:
    """Whether a + or - stands outside all brackets, after the first atom."""
    depths = accumulate((atom.kind == "open") - (atom.kind == "close") for atom in atoms)
    is_barred = bool(atoms) and atoms[0].kind == "bar"
    return not is_barred and any(
        not depth and atom.is_sign("+", "-") for depth, atom in zip(depths, atoms[1:], strict=False)
    )


def _environment(text: str) -> str:
    return text.partition("{")[2].rstrip("*}")


def _words(tokens: list[Token]) -> str:
    spaces = commands.SPACES | commands.GAPS
    pieces = (
        " " if t.text in spaces else " " * t.spaced + t.text for t in tokens if t.text not in _MARKUP - {"$"}
    )
    return " ".join("".join(pieces).split())


def _unknown(text: str) -> str:
    if text in commands.NO_MEANING:
        return commands.NO_MEANING[text]
    if text.startswith((r"\begin{", r"\end{")):
        return f"fisym cannot read the environment {_environment(text)} here."
    if text.startswith("\\"):
        advice = rf"If a package defines it, give its meaning in a comment: % fisym: \def{text}{{...}}"
        return f"fisym does not know {text}. {advice}"
    return f"{text} has no meaning here."


def _joined(atoms: list[Atom]) -> list[Atom]:
    """Digits as numbers, upright letters as words, and the two halves of a sign such as :=."""
    joined: list[Atom] = []
    for atom in atoms:
        last = joined[-1] if joined and not joined[-1].scripts and not atom.after_space else None
        if atom.kind == "empty" and (not atom.scripts or (joined and joined[-1].kind not in _UNSCRIPTED)):
            if atom.scripts:  # As in A{^T}, where the script follows A on the page.
                joined[-1].scripts += atom.scripts
            continue
        if (
            last
            and atom.kind == "number"
            and last.is_sign(".")
            and (len(joined) > 1 or not atom.token.spaced)
        ):
            whole = joined[-2] if len(joined) > 1 and joined[-2].kind == "number" else None
            if whole and not whole.scripts and "." not in whole.text:
                joined[-2:] = [replace(whole, text=f"{whole.text}.{atom.text}", scripts=atom.scripts)]
                continue
            if len(joined) == 1 or joined[-2].kind in ("sign", "relation", "open", "cell"):
                joined[-1] = replace(atom, text=f".{atom.text}", token=last.token)
                continue
        if last and _continues(last, atom):
            kind: Kind = "number" if atom.kind == "number" else "word"
            joined[-1] = replace(last, kind=kind, text=last.text + atom.text, scripts=atom.scripts)
        elif last and (last.text, atom.text) in _PAIRS:
            joined[-1] = replace(last, kind="relation", text=_PAIRS[last.text, atom.text])
        else:
            joined.append(atom)
    return joined


def _continues(last: Atom, atom: Atom) -> bool:
    if "bb" in last.font and last.text + atom.text in ("Var", "Cov"):
        return True
    if last.font != atom.font or last.accents or atom.accents:
        return False
    if atom.kind == "number":
        # In bold, 11' is a column of ones and its transpose.
        return last.kind == "number" and not (atom.font - {"roman"} and last.text == atom.text == "1")
    # A letter that a command of its own has set, as in \mathrm{A}\mathrm{B}, starts afresh.
    is_bare = atom.kind == "letter" and atom.token.text == atom.text
    is_upright = len(atom.font) == 1 and atom.font <= _WORD_FONTS
    return is_bare and is_upright and (last.kind == "word" or (last.kind == "letter" and len(last.text) == 1))
