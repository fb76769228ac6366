"""What a collection of results shares: its notation, its chapters and its sources."""

import re
from collections import Counter
from collections.abc import Sequence

from fisym.present.outline import Outline, Symbol
from fisym.suite.loading import chapters
from fisym.suite.results import Result

PAPER = (
    "Perspectives on Latent Factor Indeterminacy and its Implications for Data Representation",
    "arXiv:2606.28854",
)
_SHARED_FROM = 4


def is_catalogued(result: Result) -> bool:
    return result.source is not None and result.source.is_catalogued


def shared_symbols(results: Sequence[Result]) -> list[Symbol]:
    """The symbols to introduce once: each is used often, and has its name nearly to itself.

    This is for claims with the catalogue's kind of source.
    """
    uses = Counter(symbol for result in filter(is_catalogued, results) for symbol in Outline(result).symbols)
    by_name: Counter[str] = Counter()
    for symbol, count in uses.items():
        by_name[symbol.name] += count
    common = {s for s, count in uses.items() if count >= max(_SHARED_FROM, 0.7 * by_name[s.name])}
    return [s for s in uses if s in common and all(t in common for t in s.walk() if t in uses)]


def chapter_title(result: Result) -> str:
    """Never the name of a user's file."""
    return chapters().get(result.chapter, "Claims") if is_catalogued(result) else "Claims"


def source_index(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The claims under each section and each numbered equation of the sources, in the sources' order."""
    places: dict[tuple[int, tuple[int, ...], str], list[Result]] = {}
    for result in results:
        source = result.source
        if source is None or source.work is None:
            continue
        for section in source.section.split(", "):
            numbers = tuple(map(int, re.findall(r"\d+", section)))
            name = ", ".join(
                filter(None, [source.work.capitalize(), ("§" if section[:1].isdigit() else "") + section])
            )
            places.setdefault((2 * (source.work == "tutorial"), numbers, name), []).append(result)
        for number in source.equations:
            places.setdefault((1, (number,), f"Paper, equation ({number})"), []).append(result)
    return {place[2]: places[place] for place in sorted(places)}
