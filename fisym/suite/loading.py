"""Finds claims: in the catalogue, and in users' suites."""

import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import cast

from fisym.errors import InputError, did_you_mean
from fisym.files import read_text
from fisym.suite.claims import Claim, described
from fisym.suite.records.sources import Passage, Source
from fisym.suite.records.verdicts import Verdict

Target = str | os.PathLike[str] | Claim

MAX_MODULE_BYTES = 5_000_000

_FILE = re.compile(r"(?P<path>.*?\.(?P<suffix>toml|py|tex))(?:::(?P<id>.*))?", re.IGNORECASE | re.DOTALL)


@cache
def _modules() -> dict[str, ModuleType]:
    names = import_module("fisym.proofs.contents").CHAPTERS
    return {name.replace("_", "-"): import_module(f"fisym.proofs.{name}") for name in names}


def chapters() -> dict[str, str]:
    """The catalogue's chapters and their titles."""
    return {name: (module.__doc__ or name).splitlines()[0].rstrip(".") for name, module in _modules().items()}


def catalogue() -> list[Claim]:
    """The claims of the catalogue, in reading order. None is checked yet."""
    return [claim for module in _modules().values() for claim in _claims_in(module)]


def load(*targets: Target) -> list[Claim]:
    """The claims that ids, chapters and suites or manuscripts stand for. With no target, the catalogue.

    `FILE::ID` is one claim of a file.
    """
    return (
        list(dict.fromkeys(claim for target in targets for claim in _load(target)))
        if targets
        else catalogue()
    )


def holds_its_lemmas(targets: Sequence[Target]) -> bool:
    """Whether these are the catalogue or whole files of text, whose claims cite only earlier ones."""
    files = [not isinstance(target, Claim) and _FILE.fullmatch(os.fspath(target)) for target in targets]
    return all(file and file["suffix"].lower() != "py" and file["id"] is None for file in files)


def _load(target: Target) -> list[Claim]:
    if isinstance(target, Claim):
        return [target]
    name = os.fspath(target)
    if file := _FILE.fullmatch(name):
        path, wanted = Path(file["path"]), file["id"]
        claims = _READERS[file["suffix"].lower()](path)
        found = [claim for claim in claims if wanted is None or claim.id == wanted.strip()]
        if not found:
            raise InputError(f"{path} has no claim {wanted!r}.{did_you_mean(wanted, [c.id for c in claims])}")
        return found
    claims = catalogue()
    wanted = name.strip().lower().replace("_", "-")
    if found := [c for c in claims if c.id == wanted] or [c for c in claims if c.chapter == wanted]:
        return found
    hint = (
        did_you_mean(name, [*(claim.id for claim in claims), *chapters()]) or " `fisym list` shows them all."
    )
    raise InputError(f"{name!r} is not a claim, a chapter, a .toml or .py suite, or a .tex manuscript.{hint}")


def _toml_suite(path: Path) -> list[Claim]:
    from fisym.logic.language.suites import read_suite

    claims: dict[str, Claim] = {}
    for entry in read_suite(path):
        claims[entry.id] = Claim(
            entry.id,
            entry.read,
            entry.title or "",
            entry.meaning,
            Source.in_words(entry.source) if entry.source else None,
            path.stem,
            cast(Verdict, entry.expect),
            using=tuple(claims[name] for name in entry.using),
        )
    return list(claims.values())


def _manuscript(path: Path) -> list[Claim]:
    from fisym.logic.manuscript.reading import read_manuscript

    manuscript, entries = read_manuscript(path)
    claims: dict[str, Claim] = {}
    for entry in entries:
        passage = Passage(
            None,
            "",
            (),
            "stated",
            manuscript=manuscript,
            place=entry.place,
            label=entry.id if entry.is_labelled else "",
            link_places=entry.link_places,
            remarks=entry.remarks,
            advice=entry.advice,
        )
        using = tuple(claims[lemma.id] for lemma in entry.using)
        claims[entry.id] = Claim(entry.id, entry.read, source=passage, chapter=path.name, using=using)
    return list(claims.values())


def _python_suite(path: Path) -> list[Claim]:
    """A suite in Python is a program, and loading it runs it. Its folder is searched for its imports."""
    source = read_text(path, MAX_MODULE_BYTES)
    name = f"fisym_suite.{path.stem}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(path.resolve().parent))
    writes_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        exec(compile(source, str(path), "exec"), vars(module))
    except Exception as error:
        raise InputError(f"Cannot load {path}: {described(error, str(path))}") from None
    finally:
        sys.path.pop(0)
        sys.dont_write_bytecode = writes_bytecode
    claims = _claims_in(module)
    ids = [claim.id for claim in claims]
    if not claims:
        raise InputError(f"{path} has no claims. Mark each with @claim.")
    if len(set(ids)) < len(ids):
        raise InputError(f"{path} has two claims with the id {max(ids, key=ids.count)!r}.")
    return claims


def _claims_in(module: ModuleType) -> list[Claim]:
    found = [value for value in vars(module).values() if isinstance(value, Claim)]
    return [claim for claim in dict.fromkeys(found) if claim.write.__module__ == module.__name__]


_READERS = {"toml": _toml_suite, "py": _python_suite, "tex": _manuscript}
