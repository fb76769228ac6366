"""The tokens of a LaTeX file, each with its place."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from fisym.errors import InputError
from fisym.logic.manuscript.records import Place
from fisym.logic.syntax import pointing

PARAGRAPH = "\n\n"

_DIRECTIVE = re.compile(
    r"%*\s*fisym(?:\s*:|\s+(?=(?:let|define|assume|skip|read \w+ as)\b))(.*)", re.IGNORECASE
)
_END_OF_PROSE = re.compile(r"[\\%${}]|\n[ \t]*\n")
_REST_OF_NAME = re.compile(r"[A-Za-z@]*")
_NO_SPECIALS = LatexContextDb()


class SourceText:
    def __init__(self, file: str, text: str, first_line: int = 1) -> None:
        self.file, self.text = file, re.sub(r"\r\n?", "\n", text)
        self._first_line = first_line

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    def place(self, position: int) -> Place:
        return Place(self.file, self._first_line + bisect_right(self._line_starts, position) - 1)

    def shown(self, start: int, end: int, message: str) -> str:
        """The message, and under it the line with a mark at this stretch."""
        first = self.text.rfind("\n", 0, start) + 1
        line = self.text[first : start + 200].partition("\n")[0].replace("\t", " ")
        first += len(line) - len(line.lstrip())
        line = line.strip()
        return str(pointing(line, start - first, min(end - first, len(line)), message))


class Token(NamedTuple):
    """A character, a command with its backslash, or a comment for fisym after a %."""

    text: str
    source: SourceText
    start: int
    end: int
    """What a macro's body yields has the stretch of the macro's name."""
    spaced: bool = False
    is_primitive: bool = False
    """Whether it keeps LaTeX's own meaning although the author has redefined its name."""

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    @property
    def is_directive(self) -> bool:
        return self.text[0] == "%"


class Unreadable(InputError):
    """A fault at one place of a manuscript."""

    def __init__(self, message: str, token: Token, last: Token | None = None) -> None:
        end = last.end if last and last.source is token.source and last.end > token.end else token.end
        super().__init__(token.source.shown(token.start, end, message))
        self.place = token.place


class Lexer:
    """Reads one text from its start, as far as it is asked to."""

    def __init__(self, source: SourceText, *, at_is_letter: bool = False) -> None:
        self.source, self.position, self.at_is_letter = source, 0, at_is_letter
        self._walker = LatexWalker(source.text, latex_context=_NO_SPECIALS)
        self._state = self._walker.make_parsing_state()

    def next(self) -> Token | None:
        while True:
            try:
                found = self._walker.get_token(self.position, environments=False, parsing_state=self._state)
            except LatexWalkerEndOfStream:
                return None
            start, end, text = found.pos, found.pos + found.len, found.arg
            self.position = end
            if found.tok == "comment":
                if not (directive := _DIRECTIVE.match(text)):
                    continue
                text, end = "%" + directive[1].strip(), start + 1 + len(text)
            elif found.tok == "macro":
                text, end = self._command(text, start)
            elif text == "$$":
                text, end = "$", start + 1
                self.position = end
            return Token(text, self.source, start, end, bool(found.pre_space))

    def _command(self, name: str, start: int) -> tuple[str, int]:
        end = start + 1 + len(name)
        if not name.isascii() and name[0].isascii():  # As in \alphaβ, where TeX's name ends sooner.
            end = self.position = self._end_of(_REST_OF_NAME, start + 1)
        elif self.at_is_letter and "@" in self.source.text[start : end + 1]:
            end = self.position = max(end, self._end_of(_REST_OF_NAME, start + 1))
        return self.source.text[start:end], end

    def _end_of(self, pattern: re.Pattern[str], start: int) -> int:
        found = pattern.match(self.source.text, start)
        return found.end() if found else start

    def skip_prose(self) -> bool:
        """Move to the next thing that may matter. Says whether that passed the end of a paragraph."""
        passed = False
        while (found := _END_OF_PROSE.search(self.source.text, self.position)) and found[0][0] == "\n":
            self.position, passed = found.end(), True
        self.position = found.start() if found else len(self.source.text)
        return passed

    def skip_past(self, ending: str) -> None:
        """For verbatim text, in which nothing is a command."""
        found = self.source.text.find(ending, self.position)
        self.position = len(self.source.text) if found < 0 else found + len(ending)


class Stream:
    """Tokens from a file, from the files that it includes, and from what is pushed back."""

    def __init__(self, lexer: Lexer) -> None:
        self._frames: list[tuple[Lexer, list[Token]]] = [(lexer, [])]

    @property
    def lexer(self) -> Lexer:
        return self._frames[-1][0]

    @property
    def is_in_file(self) -> bool:
        """Whether the next token comes straight from a file."""
        return not self._frames[-1][1]

    @property
    def open_files(self) -> list[str]:
        return [lexer.source.file for lexer, _ in self._frames]

    def include(self, lexer: Lexer) -> None:
        self._frames.append((lexer, []))

    def push(self, *tokens: Token) -> None:
        self._frames[-1][1].extend(reversed(tokens))

    def next(self) -> Token | None:
        while True:
            lexer, pending = self._frames[-1]
            token = pending.pop() if pending else lexer.next()
            if token or len(self._frames) == 1:
                return token
            self._frames.pop()

    def take(self, text: str, *, adjacent: bool = False) -> bool:
        """Pass over the next token if it is this one."""
        token = self.next()
        if token and (token.text != text or (adjacent and token.spaced)):
            self.push(token)
            return False
        return token is not None

    def until(self, *ending: str) -> list[Token]:
        """The tokens before this run of tokens, which stands outside all braces."""
        tokens: list[Token] = []
        depth = 0
        while token := self.next():
            tokens.append(token)
            if not depth and token.text == ending[-1] and tuple(texts(tokens[-len(ending) :])) == ending:
                return tokens[: -len(ending)]
            depth += (token.text == "{") - (token.text == "}")
        if not tokens:
            return []
        raise Unreadable(f"The {''.join(ending)} that should end this never comes.", tokens[0])

    def argument(self) -> list[Token]:
        """One token, or what a pair of braces holds."""
        token = self.next()
        if token is None:
            return []
        return self.until("}") if token.text == "{" else [token]

    def optional(self) -> list[Token] | None:
        return self.until("]") if self.take("[") else None

    def word(self) -> str:
        """An argument as plain text, such as the name of an environment or of a file."""
        return "".join(" " * token.spaced + token.text for token in self.argument()).strip()


def stream_of(tokens: list[Token]) -> Stream:
    stream = Stream(_NOTHING)
    stream.push(*tokens)
    return stream


def tokens_of(text: str, place: Place) -> list[Token]:
    """For text that stands on one line of a manuscript."""
    return list(iter(Lexer(SourceText(place.file, text, place.line)).next, None))


def texts(tokens: list[Token] | tuple[Token, ...]) -> list[str]:
    return [token.text for token in tokens]


_NOTHING = Lexer(SourceText("", ""))
