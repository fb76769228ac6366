"""Whether any admissible values meet a model. It is refused only if it is shown that none do."""

from collections.abc import Iterator

import numpy as np

from fisym.errors import InputError
from fisym.factor.identification.admissible import admissible_points
from fisym.factor.identification.linear import Linear, eliminate
from fisym.factor.identification.modular import Point
from fisym.factor.identification.semidefinite import largest_margin
from fisym.factor.identification.structure import Structure, blocks_of
from fisym.factor.identification.variables import ONE

_TOLERANCE = 1e-6
_LARGEST_BLOCK = 40
_MOST_NAMED = 8


def has_room(structure: Structure, notes: list[str]) -> bool:
    """Whether the admissible values fill an open set, so that "almost all values" speaks of them."""
    forced, silent = _without_forced_zeros(structure)
    if not silent and next(admissible_points(structure), None) is not None:
        return True
    margin = _margin(forced)
    _check_sigma(forced)
    if silent:
        notes.append(f"{silent[0]} is fixed to 0, so its covariances can only be 0. Free it, or drop them.")
    elif margin <= _TOLERANCE:
        notes.append(
            "No values were found that make Σ, Ψ and the factors' covariance matrix positive definite. "
            "Check the fixed values and the constraints."
        )
    return not silent and margin > _TOLERANCE


def _refusal(reason: str) -> InputError:
    return InputError(f"No admissible values meet this model: {reason}")


def _listed(names: list[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (" and others" if len(names) > _MOST_NAMED else "")


def _without_forced_zeros(structure: Structure) -> tuple[Structure, list[str]]:
    """A variable with no variance has no covariance. Also gives the variances that force one to 0."""
    causes: list[str] = []
    while True:
        no_variance = np.flatnonzero(structure.variance & ~structure.nonzero)
        names = {structure.rows[index]: structure.entries[index].name for index in no_variance}
        touching = np.isin(structure.rows, list(names)) | np.isin(structure.columns, list(names))
        forced = np.flatnonzero(touching & ~structure.directed & structure.nonzero)
        if not forced.size:
            return structure, causes
        solution: dict[int, Linear] = {}
        for entry in (structure.entries[index] for index in forced):
            causes.append(names.get(entry.row) or names[entry.column])
            try:
                solution = eliminate(solution, entry.value)
            except InputError:
                raise _refusal(f"{causes[-1]} is fixed to 0, so {entry.name} can only be 0.") from None
        structure = structure.with_values(solution)


def _check_sigma(structure: Structure) -> None:
    """A minor of Σ that is zero at two random points is zero at all values."""
    items = np.setdiff1d(np.arange(structure.p), structure.rows[structure.variance & structure.untied])
    for seed in range(2):
        point = Point(structure, seed)
        field, loadings = point.field, point.loadings[items]
        errors = structure.matrices(point.values).errors[np.ix_(items, items)]
        sigma = (field.product(field.product(loadings, point.phi), loadings.T) + errors) % field.prime
        dependent = field.null_space(sigma).any(axis=1)
        if not dependent.any():
            return
    names = [name for name in structure.variables.names[items[dependent]] if name != ONE]
    raise _refusal(
        f"Σ is singular at all values, as too few variances are left for {_listed(names)}. "
        "Free some. lavaan() fixes to 0 those that you do not write, unless auto.var = TRUE."
    )


def _margin(structure: Structure) -> float:
    """By how much the bounds can hold and the covariances be definite. 0 if that is not found."""
    covariances = {frozenset((e.row, e.column)): e for e in structure.entries if not e.directed}
    blocks = [[[bound]] for bound in structure.bounds]
    names = ["the inequalities"] * len(blocks)
    for block in _blocks(structure):
        rows = [[covariances.get(frozenset((i, j))) for j in block[:end]] for end, i in enumerate(block, 1)]
        blocks.append([[entry.value if entry else {} for entry in row] for row in rows])
        names += [entry.name if entry else "" for row in rows for entry in row]
    margin = largest_margin(blocks)
    if margin and margin.value < -_TOLERANCE:
        weighted = zip(names, margin.weights, strict=True)
        involved = dict.fromkeys(name for name, weight in weighted if name and weight > 100 * _TOLERANCE)
        raise _refusal(
            f"its restrictions on {_listed(list(involved))} cannot all hold, "
            "as no variance may be negative and no correlation above 1."
        )
    return margin.value if margin else 0


def _blocks(structure: Structure) -> Iterator[list[int]]:
    """The sets of variables whose variances and covariances may be in conflict.

    A variable is in none if its variance can grow freely, or is positive while its covariances can be 0.
    """
    restricted = ~structure.directed & structure.nonzero & ~structure.untied
    positive = structure.variance & structure.fixed & (np.array(structure.constants, float) > 0)
    doubtful = structure.arrows_and_covariances(restricted & ~positive)[1].any(axis=0)
    kept = np.intersect1d(np.flatnonzero(doubtful), structure.rows[restricted & structure.variance])
    linked = structure.arrows_and_covariances(structure.nonzero)[1][np.ix_(kept, kept)]
    for group in blocks_of(linked):
        # Of a larger block, overlapping parts are tested.
        for start in range(0, max(1, len(group) - _LARGEST_BLOCK // 2), _LARGEST_BLOCK // 2):
            yield kept[group[start : start + _LARGEST_BLOCK]].tolist()
