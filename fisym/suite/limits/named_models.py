"""The named sequences as matrices whose items fall into a few groups of n, so that any p costs the same."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import mpmath

from fisym.factor.limits.balls import to_mpmath
from fisym.factor.limits.named import named_sequence
from fisym.numeric.exchangeable import Sparse

# These repeat their first items.
REPEATED = ("equal-loadings", "two-clusters", "small-blocks")
# Of these, a number of items, and the pairs of like items among them whose second stands for a group.
GROUPED = {
    "starved-factor": (5, [(0, 1)]),
    "collinear-items": (8, [(6, 7)]),
    "growing-blocks": (8, [(0, 1), (2, 3), (4, 5), (6, 7)]),
}
# No two items of these are alike. So the one with the largest loading is kept, and the others are pooled:
# they give way to equal items, with uncorrelated errors and the same total information.
POOLED = ("harmonic", "ar1-errors", "fading-loadings", "vanishing-noise")
NAMES = (*REPEATED, *GROUPED, *POOLED)


class Grouped(NamedTuple):
    """A model whose single items come first, and then its groups."""

    singles: int
    phi: Any
    loadings: list[list[Any]]
    """A row for each single item, and one for each group."""
    units: Sparse
    constants: Sparse
    """Block (i, j) of Ψ is units[i, j]·I + constants[i, j]·11'."""


@cache
def grouped(name: str, n: int) -> Grouped:
    """With n items in each group. Use it under `precision`."""
    if name in POOLED:
        return _pooled(name, n)
    size, pairs = GROUPED.get(name) or (named_sequence(name).first, [])
    loadings, phi, psi = _matrices(name, size)
    seconds = [second for _, second in pairs]
    singles = [item for item in range(size) if item not in seconds]
    places = list(enumerate([*singles, *(seconds or singles)]))
    alike = {second: first for first, second in pairs}
    units: Sparse = {}
    constants: Sparse = {}
    for (i, one), (j, other) in product(places, repeat=2):
        groups = (i >= len(singles)) + (j >= len(singles))
        if not pairs:  # Each copy's errors are uncorrelated with those of the others.
            if groups != 1:
                (units if groups else constants)[i, j] = psi[one][other]
        elif groups and i == j:
            constants[i, j] = psi[alike[one]][one]
            units[i, j] = psi[one][one] - constants[i, j]
        else:
            constants[i, j] = psi[one][other]
    return Grouped(len(singles), phi, [loadings[item] for _, item in places], units, constants)


def _pooled(name: str, n: int) -> Grouped:
    model = named_sequence(name).snapshot(n + 1)
    kept, information = to_mpmath(model.loadings)[0, 0], to_mpmath(model.information)[0, 0]
    each = (information - kept**2 / (1 - kept**2)) / n
    loadings = [[kept], [mpmath.sqrt(each / (1 + each))]]
    return Grouped(1, [[mpmath.mpf(1)]], loadings, {(1, 1): 1 / (1 + each)}, {(0, 0): 1 - kept**2})


@cache
def _matrices(name: str, size: int) -> Sequence[list[list[Any]]]:
    matrices = named_sequence(name).matrices(size)
    return [[[mpmath.mpf(x.p) / x.q for x in row] for row in matrix.tolist()] for matrix in matrices]
