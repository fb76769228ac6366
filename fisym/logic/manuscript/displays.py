"""Walks through a manuscript and its included files, and finds the displays and the comments for fisym."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from fisym.errors import InputError
from fisym.files import read_text
from fisym.logic.manuscript.commands import ACCENTS, FONTS, FRACTIONS
from fisym.logic.manuscript.macros import DEFINERS, Macro, Macros
from fisym.logic.manuscript.tokens import (
    PARAGRAPH,
    Lexer,
    SourceText,
    Stream,
    Token,
    Unreadable,
    stream_of,
    texts,
    tokens_of,
)

MAX_BYTES = 5_000_000
"""Of all files together."""
MAX_FILES = 500
MAX_DISPLAY_TOKENS = 20_000

# How many macros behind one in prose are searched for a display.
_MACROS_FOLLOWED = 100
_PLAIN_DISPLAYS = "equation align flalign eqnarray subeqnarray gather multline displaymath dmath"
# With the number of arguments before the mathematics.
_DISPLAYS = dict.fromkeys(_PLAIN_DISPLAYS.split(), 0)
_DISPLAYS |= dict.fromkeys(
    ("alignat", "xalignat", "xxalignat", "equationarray", "IEEEeqnarray", "empheq", "numcases"), 1
)
_VERBATIM = {"verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "Sinput", "Soutput"}
_INCLUDES = {r"\input", r"\include", r"\subfile"}
_PART_OF_TEX = {"glyphtounicode", "epsf", "epsf.sty", "psfig", "psfig.sty", "xy", "xypic"}
_PACKAGES = {r"\usepackage", r"\RequirePackage"}
_TAKE_ARGUMENTS = {*FRACTIONS, *FONTS, *ACCENTS, r"\norm", r"\abs"}
_OPENERS = {r"\[", "$", r"\begin", r"\end", r"\equation", r"\align", r"\eqnarray"}


class Display(NamedTuple):
    opening: Token
    environment: str
    tokens: list[Token]
    """With the macros expanded."""
    fault: Unreadable | None = None


class Scanner:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        self._bytes = self._files = 0
        self._stream = Stream(self._lexer(self._path))
        self.macros = Macros()
        self._matters: dict[str, bool] = {}
        self._matters_at = 0
        self._inline = False
        self._braces: list[bool] = []
        """For each open brace, whether it began a group."""

    def __iter__(self) -> Iterator[Token | Display | Unreadable]:
        """Each comment for fisym, each display, and each file that cannot be included."""
        stream = self._stream
        while True:
            if stream.is_in_file:
                self.macros.start_afresh()
                self._inline &= not stream.lexer.skip_prose()
            if (token := stream.next()) is None:
                return
            try:
                if token.is_directive:
                    yield from self._directive(token)
                elif token.text in (r"\begin", r"\end"):
                    name = stream.word()
                    if token.text == r"\end" and name == "document" and len(stream.open_files) == 1:
                        return
                    yield from self._environment(token, name)
                else:
                    yield from self._in_prose(token)
            except Unreadable as fault:
                yield fault

    def _directive(self, comment: Token) -> Iterator[Token]:
        if not comment.text.startswith("%\\"):
            yield comment
            return
        stream = stream_of(tokens_of(comment.text[1:], comment.place))
        while token := stream.next():
            if token.text not in DEFINERS:
                raise Unreadable(r"Expected a definition such as \newcommand{\A}{\mathbf{A}}.", token)
            self.macros.define(token, stream, is_global=True)

    def _in_prose(self, token: Token) -> Iterator[Token | Display]:
        stream, macros, name = self._stream, self.macros, token.text
        if name in macros.table and not token.is_primitive and self._affects_displays(name):
            macros.expand(token, stream)
        elif name == "$" and not self._inline and stream.take("$", adjacent=True):
            yield from self._display(token, "displaymath", "$$")
        elif name == "$":
            self._inline = not self._inline
        elif name == r"\[":
            yield from self._display(token, "displaymath", r"\]")
        elif name in _OPENERS:
            yield from self._display(token, name[1:], rf"\end{name[1:]}")
        elif name == "{" or (name == r"\AtBeginDocument" and stream.take("{")):
            self._braces.append(name == "{")
            if name == "{":
                macros.open_group()
        elif name == "}" and self._braces and self._braces.pop():
            macros.close_group(is_certain=False)
        elif name == r"\begingroup":
            macros.open_group()
        elif name == r"\endgroup":
            macros.close_group(is_certain=True)
        elif name in DEFINERS:
            macros.define(token, stream)
        elif name in _INCLUDES:
            self._include(token)
        elif name in _PACKAGES:
            self._use_packages(token)
        elif name in (r"\makeatletter", r"\makeatother"):
            stream.lexer.at_is_letter = name == r"\makeatletter"
        elif name in (r"\verb", r"\lstinline", r"\url", r"\href") and stream.is_in_file:
            self._skip_verbatim(token)
        elif name == r"\endinput":
            stream.lexer.position = len(stream.lexer.source.text)
        else:
            macros.branch(token, stream)

    def _affects_displays(self, name: str) -> bool:
        """Whether a macro in prose may open, hide or change a display. Others may hold any TeX at all."""
        if self._matters_at != self.macros.version:
            self._matters, self._matters_at = {}, self.macros.version
        if name not in self._matters:
            table, seen, pending = self.macros.table, {name}, [name]
            found = table[name].drops_an_argument
            while pending and not found and len(seen) < _MACROS_FOLLOWED:
                body = texts(table[pending.pop()].body)
                found = "$$" in "".join(body) or not (_OPENERS - {"$"} | DEFINERS | _INCLUDES).isdisjoint(
                    body
                )
                found = found or r"\iffalse" in body
                pending += (new := {text for text in body if text in table} - seen)
                seen |= new
            # One that calls itself is a loop of TeX's, which ends by a test that fisym cannot make.
            self._matters[name] = found and not any(name in texts(table[other].body) for other in seen)
        return self._matters[name]

    def _skip_verbatim(self, command: Token) -> None:
        lexer = self._stream.lexer
        rest = lexer.source.text[command.end : command.end + 2].removeprefix("*")
        if rest and rest[0] not in "[\n":
            lexer.position = lexer.source.text.index(rest[0], command.end) + 1
            lexer.skip_past("}" if rest[0] == "{" else rest[0])

    def _environment(self, token: Token, name: str) -> Iterator[Token | Display]:
        stream, kind = self._stream, name.removesuffix("*")
        own = token._replace(text=rf"{token.text}{{{name}}}")
        if kind in _VERBATIM and token.text == r"\begin" and stream.is_in_file:
            stream.lexer.skip_past(rf"\end{{{name}}}")
        elif kind in _DISPLAYS and token.text == r"\begin":
            if kind in ("empheq", "dmath"):
                stream.optional()
            arguments = [stream.word() for _ in range(_DISPLAYS[kind])]
            layout = arguments[0].removesuffix("*") if kind == "empheq" else kind
            yield from self._display(token, layout, rf"\end{{{name}}}")
        elif own.text in self.macros.table and self._affects_displays(own.text):
            self.macros.expand(own, stream)
        elif token.text == r"\begin":
            self.macros.open_group()
        else:
            self.macros.close_group(is_certain=True)

    def _display(self, opening: Token, environment: str, ending: str) -> Iterator[Token | Display]:
        tokens: list[Token] = []
        self._inline = False
        self.macros.open_group()
        try:
            yield from self._fill(tokens, opening, ending)
            fault = None
        except Unreadable as error:
            fault = error
        self.macros.close_group(is_certain=True)
        yield Display(opening, environment, tokens, fault)

    def _fill(self, tokens: list[Token], opening: Token, ending: str) -> Iterator[Token]:
        """Read a display's tokens. A comment for fisym may precede its mathematics."""
        stream, macros = self._stream, self.macros
        fault: Unreadable | None = None
        depth = 0
        while True:
            if stream.is_in_file:
                macros.start_afresh()
            token = stream.next()
            if token is None or (token.text == PARAGRAPH and ending in ("$$", r"\]")):
                raise Unreadable(f"This display never ends: its {ending} is missing.", opening)
            text = token.text
            if text in (r"\begin", r"\end"):
                text = rf"{text}{{{stream.word()}}}"
                token = token._replace(text=text)
            if text == ending or (ending == "$$" and text == "$" and depth <= 0 and stream.take("$")):
                break
            if token.is_directive and not any(map(_is_mathematics, tokens[:200])):
                yield from self._directive(token)
            elif token.is_directive:
                fault = fault or Unreadable("A comment for fisym must stand before its display.", token)
            elif text in DEFINERS:
                macros.define(token, stream)
            elif text in _INCLUDES:
                self._include(token)
            elif macros.is_undecided(token):
                macros.branch(token, stream)
                fault = fault or Unreadable("Only TeX can tell which branch of this is on the page.", token)
            elif _is_phrase(macros.table.get(text)) and _awaits_argument(tokens):
                stream.push(token._replace(text="{"), token, token._replace(text="}"))
            elif not (macros.expand(token, stream) or macros.branch(token, stream) or text == PARAGRAPH):
                if (macro := macros.table.get(text)) and macro.doubt and not token.is_primitive:
                    advice = rf"Give its meaning in a comment, as in % fisym: \def{text}{{...}}"
                    fault = fault or Unreadable(f"{text} {macro.doubt}. {advice}", token)
                depth += (text == "{") - (text == "}")
                if text == r"\label":
                    name = stream.word()
                    token = token._replace(text=rf"\label{{{name}}}")
                tokens.append(token)
                if len(tokens) > MAX_DISPLAY_TOKENS:
                    limit = f"more than {MAX_DISPLAY_TOKENS:,} tokens, the limit"
                    raise InputError(f"{opening.place}: The display has {limit}. Is its {ending} missing?")
        if fault:
            raise fault

    def _include(self, command: Token) -> None:
        stream = self._stream
        if (first := stream.next()) and first.text != "{" and stream.is_in_file:
            # TeX's own form, in which a space ends the name.
            name = first.source.text[first.start : first.start + 300].split()[0].partition("%")[0]
            stream.lexer.position = first.start + len(name)
        else:
            stream.push(*filter(None, [first]))
            name = "".join(" " * t.spaced + t.text for t in self.macros.expanded(stream.argument())).strip()
        name = name.strip('"')
        path = self._beside(f"{name}.tex", command) or self._beside(name, command)
        if path:
            self._open(path, command)
        elif name not in _PART_OF_TEX:
            raise Unreadable(f"There is no file {name} beside the manuscript.", command)

    def _use_packages(self, command: Token) -> None:
        """Only those beside the manuscript are read, for their macros."""
        self._stream.optional()
        for name in reversed(self._stream.word().split(",")):
            path = self._beside(f"{name.strip()}.sty", command)
            if path and str(path) not in self._stream.open_files:
                self._open(path, command)

    def _beside(self, name: str, command: Token) -> Path | None:
        folder = self._path.parent
        try:
            if (folder / name).resolve().is_relative_to(folder.resolve()):
                return Path(os.path.normpath(folder / name)) if (folder / name).is_file() else None
        except (OSError, RuntimeError, ValueError):
            return None
        raise Unreadable(f"{name} lies outside the manuscript's folder, so it is not read.", command)

    def _open(self, path: Path, command: Token) -> None:
        if os.path.normpath(path) in map(os.path.normpath, self._stream.open_files):
            raise Unreadable(f"{path} includes itself.", command)
        self._stream.include(self._lexer(path))

    def _lexer(self, path: Path) -> Lexer:
        text = read_text(path, MAX_BYTES)
        self._bytes += len(text)
        self._files += 1
        if self._bytes > MAX_BYTES or self._files > MAX_FILES:
            limit = f"{MAX_BYTES:,} characters or {MAX_FILES} files"
            raise InputError(f"With what it includes, {self._path} is past the limit of {limit}.")
        return Lexer(SourceText(str(path), text), at_is_letter=path.suffix == ".sty")


def _is_phrase(macro: Macro | None) -> bool:
    """Whether it stands for several tokens, and is not another name for a command."""
    return macro is not None and len(macro.body) > 1 and not macro.parameters


def _awaits_argument(tokens: list[Token]) -> bool:
    """Whether a command would take the next macro whole, as \\frac does and ^ does not."""
    if tokens and tokens[-1].text in _TAKE_ARGUMENTS:
        return True
    depth = 0
    for place in range(len(tokens) - 1, 0, -1):
        depth += (tokens[place].text == "}") - (tokens[place].text == "{")
        if depth <= 0:
            return depth == 0 and tokens[place - 1].text in FRACTIONS
    return False


def _is_mathematics(token: Token) -> bool:
    return not token.text.startswith((r"\label{", r"\begin{"))
