"""Arrays whose rows and columns have names, and matching one list of names to another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from fisym.errors import InputError, did_you_mean
from fisym.factor.model.linalg import Array

Names = tuple[str, ...]

# What pandas, R and spreadsheets call rows and columns that have no names.
_POSITION = re.compile(r"(?:[VX]|\[,?)?(\d{1,9})(?:,?\])?")


@dataclass(frozen=True, eq=False, repr=False)
class Labelled:
    values: Array
    rows: Names | None = None
    columns: Names | None = None


def labelled(source: Any, what: str) -> Labelled:
    """An array, a nested list, a series, a data frame or a mapping from names, with its names."""
    if isinstance(source, Labelled):
        return source
    if isinstance(source, dict):
        return Labelled(labelled(list(source.values()), what).values, as_names(source))
    if hasattr(source, "iloc"):
        columns = as_names(source.columns) if source.ndim == 2 else None
        return Labelled(source.to_numpy(), as_names(source.index), columns)
    try:
        return Labelled(np.asarray(source))
    except ValueError:
        raise InputError(f"The rows of {what} do not all have the same length.") from None


def as_names(labels: Iterable[object]) -> Names:
    return tuple(map(str, labels))


def require_distinct(names: Sequence[str], kind: str, where: str) -> None:
    if len(set(names)) < len(names):
        raise InputError(f"The {kind} {Counter(names).most_common(1)[0][0]} appears twice in {where}.")


def are_positions(names: Sequence[str] | None) -> bool:
    """Whether the names only count the entries, as 0, 1, 2 or V1, V2, V3 do."""
    if not names:
        return True
    counted = (_POSITION.fullmatch(name) for name in names)
    first = next(counted)
    return (
        first is not None
        and int(first[1]) < 2
        and all(match and int(match[1]) == number for number, match in enumerate(counted, int(first[1]) + 1))
    )


def listed(names: Sequence[str], limit: int = 5) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _loose(name: str) -> str:
    """A name without the case, spaces and punctuation that typing and R's read.csv change."""
    # A Mac may store ü as u and an accent.
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFC", name).casefold())


def find_names(wanted: Sequence[str], given: Sequence[str]) -> list[int] | None:
    """Where each wanted name stands among the given ones, or None if one is missing."""
    exact = {name: place for place, name in enumerate(given)}
    found = [exact.get(name, -1) for name in wanted]
    if -1 in found:
        loose: dict[str, int] = {}
        for name, place in exact.items():
            # A spelling that fits two different names stands for neither.
            key = _loose(name)
            loose[key] = -1 if key in loose else place
        found = [exact[name] if name in exact else loose.get(_loose(name), -1) for name in wanted]
    return found if -1 not in found and len(set(found)) == len(found) else None


def place_of(choice: object, names: Sequence[str], kind: str) -> int:
    """Where the item or factor stands that a user chose, by its name or by its position from 0."""
    if isinstance(choice, int | np.integer) and 0 <= choice < len(names):
        return int(choice)
    if found := find_names([str(choice)], names):
        return found[0]
    raise InputError(f"The model has no {kind} {choice!r}.{did_you_mean(str(choice), names)}")


def match_names(wanted: Names | None, given: Names | None, kind: str, where: str) -> list[int] | None:
    """The order that puts `given` in line with the names of the loadings. None keeps the order."""
    if wanted is None or given is None or wanted == given:
        return None
    require_distinct(given, kind, where)
    order = find_names(wanted, given) if len(wanted) == len(given) else None
    if order is not None or are_positions(wanted) or are_positions(given):
        return order
    known, offered = set(wanted), set(given)
    lacking = [name for name in wanted if name not in offered]
    extra = [name for name in given if name not in known]
    differences = [f"{listed(lacking)} only in the loadings"] if lacking else []
    if extra:
        differences.append(f"{listed(extra)} only in {where}")
    raise InputError(f"The {kind}s of {where} do not match those of the loadings: {'; '.join(differences)}.")
