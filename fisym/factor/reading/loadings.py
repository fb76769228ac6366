"""The general reader: a table of loadings, in which every row and column must find a role."""

from itertools import compress

import numpy as np

from fisym.errors import InputError
from fisym.factor.model.labels import Labelled, Names, listed
from fisym.factor.model.limits import require_within_limits
from fisym.factor.model.linalg import Array
from fisym.factor.reading.blocks import Block, has_numbers, table_blocks
from fisym.factor.reading.cells import Row
from fisym.factor.reading.columns import assign_roles
from fisym.factor.reading.covariances import read_phi
from fisym.factor.reading.outline import correlation_blocks, label, outline
from fisym.factor.reading.rows import factor_of_rows, item_rows, require_one_factor, spread_over_factors
from fisym.factor.reading.solutions import Pattern
from fisym.factor.reading.tables import NumberTable, joined, read_table
from fisym.factor.reading.wording import read_wording

_MOST_LINES_OF_WORDS = 100
"""Titles and notes are looked for in this many lines at each end."""


def read_loadings(rows: list[Row], all_items: bool = False) -> Pattern:
    """With `all_items`, as in a program's table, a row without numbers is an item and not a subheading."""
    body, rest, summaries = outline(table_blocks(rows))
    table = joined([read_table(block) for block in body])
    says = read_wording(_words_around(rows, table))
    roles = assign_roles(table, says.structure)
    places = roles.loadings or roles.structure
    filled = np.asarray(~np.isnan(table.values)[:, places].all(axis=1))
    if not filled.any():
        raise InputError("The columns of loadings are empty.")
    groups = factor_of_rows(table, filled) if len(places) == 1 and not all_items else None
    is_item = filled if groups else item_rows(table, filled, roles.stated, places, all_items)
    items = table.keep_rows(is_item)
    loadings, first = (
        Labelled(items.values[:, places], items.rows, roles.factors),
        np.arange(len(items.lines)),
    )
    if groups:
        loadings, first = spread_over_factors(items, places[0], tuple(compress(groups, is_item)))
    elif len(places) == 1:
        require_one_factor(items, places[0])
    require_within_limits(*loadings.values.shape)
    found = Pattern(
        _without_positions(loadings),
        says._replace(
            pattern=says.pattern or bool(roles.structure) or "pattern" in str(table.columns).casefold(),
            structure=says.structure or not roles.loadings,
            confirmatory=says.confirmatory or groups is not None,
            standardized=says.standardized if roles.standardized is None else roles.standardized,
        ),
        doubt=roles.doubt,
        unloaded=frozenset(compress(table.rows or (), ~is_item & ~filled)),
    )
    if roles.stated:
        found.stated = roles.stated._replace(uniquenesses=roles.stated.uniquenesses[is_item][first])
    if roles.loadings and len(roles.structure) == len(roles.loadings) > 1:
        found.structure = items.values[:, roles.structure]
    if roles.thresholds:
        found.thresholds = _thresholds(loadings.rows, items.values[first][:, roles.thresholds])
    phi_blocks = correlation_blocks(rest, found.loadings.columns)
    if phi_blocks:
        found.phi = read_phi(phi_blocks, found.loadings.columns, loadings.values.shape[1])
    summaries += _closing_rows(rest, phi_blocks, loadings.rows)
    unused = [*filter(None, compress(table.rows or (), ~is_item & (filled | (groups is None)))), *summaries]
    for kind, names in (("column", roles.passed_over), ("row", list(dict.fromkeys(unused)))):
        if names:
            found.passed_over.append(f"the {kind}{'s' if len(names) > 1 else ''} {listed(names, 10)}")
    return found


def _words_around(rows: list[Row], table: NumberTable) -> list[str]:
    """The titles, headings and notes. An item's wording says nothing about the table."""
    first, last = min(table.lines), max(compress(table.lines, table.filled), default=0)
    ends = rows[:_MOST_LINES_OF_WORDS] + rows[_MOST_LINES_OF_WORDS:][-_MOST_LINES_OF_WORDS:]
    header = {"", *(table.columns or ()), *table.texts}
    lines = [
        " ".join(c for c in row.cells if c not in header) for row in ends if not first <= row.line <= last
    ]
    cuts = (cell for row in ends for cell in row.cells if cell.startswith("<") and "p" not in header)
    return [*lines, *(f"blank {cell}" for cell in dict.fromkeys(cuts))]


def _without_positions(loadings: Labelled) -> Labelled:
    """Without the labels that R prints for a matrix with no names."""
    rows, columns = loadings.rows, loadings.columns
    return Labelled(
        loadings.values,
        None if rows and rows[0].startswith("[1,") else rows,
        None if columns and columns[0].startswith("[,") else columns,
    )


def _thresholds(items: Names | None, values: Array) -> dict[str, list[float]]:
    names = items or [f"x{j + 1}" for j in range(len(values))]
    return {name: row[~np.isnan(row)].tolist() for name, row in zip(names, values, strict=True)}


def _closing_rows(rest: list[Block], phi: list[Block], items: Names | None) -> list[str]:
    """The labels of the rows under the loadings, other than those of Φ. None of them may be an item."""
    used, known = {row.line for block in phi for row in block.rows}, set(items or ())
    rows = [row for block in rest for row in block.rows if row.line not in used and has_numbers(row)]
    for row in rows:
        if label(row) in known:
            raise InputError(f"A second table starts on line {row.line}. Keep one table in each file.")
    return [name if 0 < len(name := label(row)) < 30 else f"line {row.line}" for row in rows]
