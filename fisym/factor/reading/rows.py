"""Giving every row of a table of loadings a role: an item, a subheading that names a factor, or neither."""

from itertools import compress, groupby

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.labels import Labelled, Names
from fisym.factor.model.limits import require_within_limits
from fisym.factor.model.linalg import Array
from fisym.factor.reading.headings import is_about_a_scale, names_groups, read_headings
from fisym.factor.reading.solutions import Stated
from fisym.factor.reading.tables import NumberTable

_MOST_TYPED_ITEMS = 1_000


def item_rows(
    table: NumberTable, filled: Array, stated: Stated | None, places: list[int], all_items: bool
) -> Array:
    """The rows with loadings, and those without that have a communality or are numbered like the others."""
    is_item = filled | (all_items if stated is None else ~np.isnan(stated.uniquenesses))
    if table.rows is None:
        return is_item
    for name, line, counts in zip(table.rows, table.lines, filled, strict=True):
        if counts and not name:
            raise InputError(f"Line {line} has numbers but names no item.")
    if not is_item.all():
        named = np.array(list(map(bool, table.rows)))
        is_item = named & (is_item | _are_numbered_like_items(table.rows, filled))
    if not all_items:
        is_item[_sums_of_squares(table.values, places, is_item)] = False
    return is_item


def _sums_of_squares(values: Array, places: list[int], is_item: Array) -> list[int]:
    """Knows closing rows of explained variance by their numbers, under any label."""
    rows = np.flatnonzero(is_item)
    if len(rows) > _MOST_TYPED_ITEMS:
        return []
    values = values[rows][:, places]
    for count in range(min(4, len(rows) - 4), 0, -1):
        sums, closing = np.nansum(values[:-count] ** 2, axis=0), values[-count:]
        shares = sums / (len(rows) - count)
        summaries = np.array([sums, shares, 100 * shares, shares.cumsum(), 100 * shares.cumsum()])
        matches = (np.abs(closing[:, None] - summaries) <= 0.006 + 0.02 * summaries).all(axis=2)
        # One factor's share of the variance could well be its last loading.
        if (len(places) > 1 or closing.max() > 1) and matches.any(axis=1).all():
            return list(rows[-count:])
    return []


def factor_of_rows(table: NumberTable, filled: Array) -> Names | None:
    """Where the loadings share one column, another column or subheadings may name each row's factor."""
    if table.rows is None:
        return None
    named = np.array(list(map(bool, table.rows)))
    for heading, text in table.texts.items():
        if names_groups(heading) and any(text):
            _refuse_unloaded(table, named & ~filled)
            return _carried_down(text)
    for heading, text in table.texts.items():
        if 1 < len(set(text) - {""}) < filled.sum():
            raise InputError(f"If the column {heading} names the factors, give it the heading Factor.")
    if filled.all():
        return None
    heads = named & ~filled & np.append(filled[1:], False) & ~_are_numbered_like_items(table.rows, filled)
    if not heads.any():
        return None
    if (place := int(heads.argmax())) > filled.argmax():
        raise InputError(
            f"Line {table.lines[place]} ({table.rows[place]}) has no loading. If it names a factor, name "
            "the first factor likewise. If it is an item, write its loading, or 0."
        )
    # Subheadings have statistics of their own either all or none.
    bare_subheadings = (named & ~filled & ~table.filled)[: filled.argmax()].any()
    _refuse_unloaded(table, ~filled & table.filled & (bare_subheadings | ~heads))
    return _carried_down(tuple(name if head else "" for name, head in zip(table.rows, heads, strict=True)))


def _refuse_unloaded(table: NumberTable, rows: Array) -> None:
    for place in np.flatnonzero(rows)[:1]:
        raise InputError(f"Line {table.lines[place]} has no loading. Write it, or remove the row.")


def require_one_factor(items: NumberTable, place: int) -> None:
    """Refuses a column headed just "Loading" whose table shows signs of several factors, but names none."""
    if (
        not items.columns
        or len(items.values) < 4
        or read_headings(items.columns)[place][:2] != ("loading", "")
    ):
        return
    signs = [
        f"{heading} has a value for each of several groups of items"
        for k, (heading, column) in enumerate(zip(items.columns, items.values.T, strict=True))
        if k != place
        and is_about_a_scale(heading)
        and 1 < len(set(column[~np.isnan(column)])) <= len(column) / 2
    ]
    runs = [(stem, len(list(run))) for stem, run in groupby(map(_stem, items.rows or ()))]
    if len(runs) > 1 and all(stem and length > 1 for stem, length in runs):
        signs.append(f"the items' names begin with {runs[0][0]} and with {runs[1][0]}")
    parts = np.split(items.lines, np.flatnonzero(np.diff(items.lines) > 1) + 1)
    if len(parts) > 1 and min(map(len, parts)) > 2:
        signs.append(f"a gap after line {parts[0][-1]} parts the items into groups")
    if signs:
        raise InputError(
            f"The loadings may belong to several factors, since {signs[0]}. Add a column headed Factor, or "
            "head the loadings with the name of their one factor."
        )


def _carried_down(names: Names) -> Names:
    carried = [""]
    for name in names:
        carried.append(name or carried[-1])
    return tuple(carried[1:])


def spread_over_factors(table: NumberTable, place: int, groups: Names) -> tuple[Labelled, Array]:
    """A column for each factor, and the row in which each item first stands."""
    names = table.rows or ()
    items = {name: j for j, name in enumerate(dict.fromkeys(names))}
    factors = {name: k for k, name in enumerate(dict.fromkeys(filter(None, groups)))}
    require_within_limits(len(items), len(factors))
    if nested := [
        name for name, group in zip(names, groups, strict=True) if name in factors and name != group
    ]:
        raise InputError(
            f"{nested[0]} is both a factor and an indicator. For a second-order model, give the program's "
            "output or its table of estimates."
        )
    values = np.full((len(items), len(factors)), np.nan)
    for item, factor, value, line in zip(names, groups, table.values[:, place], table.lines, strict=True):
        if not item:
            raise InputError(f"Line {line} has numbers but names no item.")
        if not factor or not np.isnan(values[items[item], factors[factor]]):
            raise InputError(f"Line {line} must name a factor on which {item} has no loading yet.")
        values[items[item], factors[factor]] = value
    first = np.unique([items[name] for name in names], return_index=True)[1]
    return Labelled(values, tuple(items), tuple(factors)), first


def _are_numbered_like_items(names: Names, filled: Array) -> Array:
    stems = set(map(_stem, compress(names, filled))) - {None}
    return np.array([_stem(name) in stems for name in names])


def _stem(name: str) -> str | None:
    """What numbered items have in common."""
    return name.rstrip("0123456789") if name[-1:].isdigit() else None
