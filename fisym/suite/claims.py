"""A claim: what it says about itself, and the function that writes its derivations."""

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import cleandoc
from pathlib import Path
from traceback import extract_tb
from typing import Any

from fisym.checks import Check
from fisym.errors import InputError
from fisym.logic.terms import setting
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting
from fisym.prover import derivations
from fisym.prover.derivations import Citation, Derivation
from fisym.suite.plain_meaning import require_plain_meaning
from fisym.suite.records.sources import Source
from fisym.suite.records.verdicts import Verdict
from fisym.suite.results import Result

_OWN_CODE = Path(__file__).parents[1]
# Only the catalogue's claims may consist of numerical checks alone, and so end as `checked`.
_CATALOGUE = "fisym.proofs."

Hypotheses = Setting | Relation | Sequence[Setting | Relation]


@dataclass(frozen=True, eq=False, repr=False)
class Claim(derivations.Source):
    """Nothing is built or proved until the claim is checked."""

    id: str
    write: Callable[[], Any]
    title: str = ""
    meaning: str = ""
    source: Source | None = None
    chapter: str = ""
    expect: Verdict = "proved"
    setting: Setting = field(default_factory=Setting)
    using: "tuple[Claim | Citation, ...]" = ()
    checks: tuple[Check, ...] = ()
    instead: str = ""

    @cached_property
    def content(self) -> tuple[Any, ...]:
        """What `write` yields and returns. Raises InputError unless it means what it seems to say."""
        try:
            content = tuple(_items(self.write()))
        except Exception as error:
            raise InputError(described(error, self.write.__code__.co_filename)) from None
        if not content and not self.write.__module__.startswith(_CATALOGUE):
            raise InputError("The claim states nothing. Return or yield derivations or relations.")
        require_plain_meaning(self.setting, content)
        return content

    def __getitem__(self, part: int) -> Citation:
        """Cite one of the stated parts, counting from 0."""
        return Citation(self, part)

    __iter__ = None

    def result(self, verdict: Verdict, **details: Any) -> Result:
        about = {"title": self.title, "meaning": self.meaning, "source": self.source, "chapter": self.chapter}
        details = about | {"hypotheses": self.setting.hypotheses, "instead": self.instead} | details
        return Result(self.id, verdict, self.expect, **details)

    def __repr__(self) -> str:
        return f"<Claim {self.id}>"

    def _repr_markdown_(self) -> str:
        from fisym.suite.run import verify

        return verify(self, symbolic_only=self.expect != "checked")[self.id]._repr_markdown_()


def claim(
    id: str,
    title: str = "",
    *,
    source: Source | str | None = None,
    given: Hypotheses = (),
    using: Sequence[Claim | Citation] = (),
    checks: Sequence[Check] = (),
    expect: Verdict = "proved",
    instead: str = "",
) -> Callable[[Callable[[], Derivation | Relation | Iterable[Any] | None]], Claim]:
    """Make a claim of a function that returns its parts. The docstring says what the claim means.

    `using` names claims that may be needed to show that inverses and roots exist, and `checks` are further
    numerical second opinions.
    """
    hypotheses = setting.given(*(given if isinstance(given, Sequence) else [given]))

    def decorate(write: Callable[[], Any]) -> Claim:
        paragraphs = cleandoc(write.__doc__ or "").split("\n\n")
        meaning = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)
        chapter = write.__module__.rpartition(".")[2].replace("_", "-")
        return Claim(
            id,
            write,
            title,
            meaning,
            Source.in_words(source) if isinstance(source, str) else source,
            chapter,
            expect,
            hypotheses,
            tuple(using),
            tuple(checks),
            instead,
        )

    return decorate


def _items(written: Any) -> Iterator[Any]:
    """A generator that ends in `return last` states `last` too."""
    if isinstance(written, Generator):
        yield from _items((yield from written))
    elif isinstance(written, Iterable):
        yield from written
    elif written is not None:
        yield written


def described(error: Exception, filename: str) -> str:
    """An error in an author's own Python, with its line."""
    message = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == filename]
    return (
        f"{message} (at {filename}:{lines[-1]})"
        if lines and not Path(filename).is_relative_to(_OWN_CODE)
        else message
    )
