"""The terminal that every command prints to."""

import codecs
import io
import math
import re
import shutil
import sys
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

_SPELLING = "fisym.spell"
_GUTTER = 2
_CONTROLS = {code: "\ufffd" for code in (*range(32), *range(127, 160)) if chr(code) not in "\n\t"}


def printable(text: str) -> str:
    """A user's text without the control characters that would steer a terminal."""
    return text.translate(_CONTROLS)


def print_json(document: object) -> None:
    from fisym.present.layout.json_text import pieces

    unwritten = iter(pieces(document))
    while batch := list(islice(unwritten, 1000)):
        print("".join(batch), end="")
    print()


def terminal_width() -> int:
    """The width to lay text out in: the terminal's, within what reads well."""
    return min(max(shutil.get_terminal_size((100, 0)).columns, 30), 100)


def spell_what_cannot_be_shown() -> None:
    """From now on, the standard streams spell out the characters that their encoding lacks."""
    codecs.register_error(_SPELLING, _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=_SPELLING)


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    from fisym.present.layout.ascii_fallback import spell_out  # A UTF-8 terminal never needs it.

    return spell_out(error)


def _as_shown(text: str) -> str:
    if getattr(sys.stdout, "errors", None) != _SPELLING:
        return text
    return text.encode(sys.stdout.encoding, _SPELLING).decode(sys.stdout.encoding)


def columns(text: str) -> int:
    """How many columns of the terminal the text takes. A hat takes none, and a Chinese character two."""
    if text.isascii():
        return len(text)
    from wcwidth import width  # Plain ASCII never needs it.

    return width(_as_shown(text))


def padded(text: str, width: int) -> str:
    return text + " " * (width - columns(text))


def aligned(
    rows: Sequence[Sequence[str]], width: float = math.inf, *, names: int = 1, numbers: bool = False
) -> list[str]:
    """A table as lines. Columns past `width` continue below, again beside the first `names` columns.

    With `numbers`, the other columns are flush right.
    """
    from prettytable import PrettyTable

    widths = [max(map(columns, column)) for column in zip(*rows, strict=True)]
    lines = []
    for panel in _panels(widths, width, names) if rows else ():
        table = PrettyTable(header=False, border=False, padding_width=0, right_padding_width=_GUTTER)
        for k in panel:
            table.add_column(
                str(k), [_as_shown(row[k]) for row in rows], "r" if numbers and k >= names else "l"
            )
        lines += ["", *map(str.rstrip, table.get_string().split("\n"))]
    return lines[1:]


def _panels(widths: Sequence[int], room: float, names: int) -> list[list[int]]:
    """The columns of each panel: those of the names, and as many more as fit, but at least one."""
    panels = [list(range(len(widths))[:names])]
    for column in range(names, len(widths)):
        if len(panels[-1]) > names and sum(widths[k] + _GUTTER for k in panels[-1]) + widths[column] > room:
            panels.append(panels[0][:names])
        panels[-1].append(column)
    return panels


def clipped(text: str, width: int) -> str:
    """As much of a line as fits, with an ellipsis if that is not all."""
    if columns(text) <= width:
        return text
    start = _as_shown(text)[:width]
    while start and columns(start + "…") > width:
        start = start[:-1]
    return start.rstrip() + "…"


def wrap(
    text: str, width: int, first: str = "", later: str | None = None, by_terms: bool = False
) -> list[str]:
    """A paragraph as lines. The first starts with `first`, and the others line up under its text.

    With `by_terms` it breaks where it can between summands, or after a semicolon.
    """
    first = _as_shown(first)
    later = " " * columns(first) if later is None else later
    # A short bracket, as in Cov(x, ξ), stays on one line.
    short = rf"\([^()]{{1,{max(width // 4, 1)}}}\)"
    joined = re.sub(short, lambda bracket: _unbroken(bracket[0]), _as_shown(printable(text)))
    if by_terms:
        terms, room = re.split(r"(?<= [-+−]) |(?<=;) ", joined), (width - len(later)) // 2
        joined = " ".join(_unbroken(term) if len(term) <= room else term for term in terms)
    lines = textwrap.wrap(
        joined,
        max(width, len(first) + 10, len(later) + 10),
        initial_indent=first,
        subsequent_indent=later,
        break_on_hyphens=False,
    )
    return [line.replace("\0", " ") for line in lines]


def _unbroken(text: str) -> str:
    return text.replace(" ", "\0")


@contextmanager
def status_line() -> Iterator[Callable[[str], None]]:
    """Shows progress on one line of standard error, only on a terminal, and clears it at the end."""
    live = sys.stderr is not None and sys.stderr.isatty()
    room = shutil.get_terminal_size().columns - 1

    def show(text: str) -> None:
        if live:
            line = text.encode("ascii", "replace").decode()
            print(
                f"\r{' '.join(printable(line).split()):<{room}.{room}}\r", end="", file=sys.stderr, flush=True
            )

    try:
        yield show
    finally:
        show("")


def print_error(message: str) -> None:
    print(f"fisym: {printable(message)}", file=sys.stderr)
