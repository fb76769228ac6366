"""Numbers a model's variables, so that regressions, groups and means all fit one factor model.

- An observed variable in a regression gets a *proxy*: a factor that it measures without error.
- Groups stand side by side, as sets of variables that are uncorrelated with each other.
- The constant 1 is one more item with its proxy, and an intercept is an arrow from it. The matrix of second
  moments is then [[Σ + μμ', μ], [μ', 1]], which determines Σ and μ and is determined by them.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fisym.errors import InputError

Array = NDArray[Any]

ONE = "1"
MAX_ITEMS = 3000
MAX_FACTORS = 300
MAX_LATENT = 1000


def in_group(name: str, group: int) -> str:
    """As in lavaan, a name in the second group ends in .g2."""
    return f"{name}.g{group + 1}" if group else name


class Variables:
    """The p items come first and the m latent variables after them, by group, each with the constant last."""

    def __init__(
        self, items: Sequence[str], factors: Sequence[str], proxied: Sequence[str], groups: int, means: bool
    ) -> None:
        self.items, self.factors, self.proxied = tuple(items), tuple(factors), tuple(proxied)
        self.groups, self.means = groups, means
        own = (*factors, *proxied)
        everywhere = f" in {groups} groups" if groups > 1 else ""
        for count, kind, limit in (
            (len(items) * groups, f"items{everywhere}", MAX_ITEMS),
            (len(factors), "factors", MAX_FACTORS),
            (len(own) * groups, f"factors and variables in regressions{everywhere}", MAX_LATENT),
        ):
            if count > limit:
                raise InputError(f"The model has {count:,} {kind}, and the limit is {limit:,}.")
        observed = [(name, group) for group in range(groups) for name in items] + [(ONE, 0)] * means
        latent = [(name, group) for group in range(groups) for name in own] + [(ONE, 0)] * means
        self.p, self.m = len(observed), len(latent)
        self._observed = {variable: number for number, variable in enumerate(observed)}
        self._latent = {variable: number for number, variable in enumerate(latent, self.p)}
        self.names = np.array([in_group(*variable) for variable in observed + latent], object)
        self.is_factor = np.array([variable not in self._observed for variable in latent], bool)
        self.is_observed = np.append(np.ones(self.p, bool), ~self.is_factor)
        """For all p + m variables. A proxy counts as observed."""
        self.is_constant = np.array([name == ONE for name, _ in latent], bool)
        self.group_of = np.array([group for _, group in latent], int)
        self.together = (
            (self.group_of[:, None] == self.group_of) | self.is_constant | self.is_constant[:, None]
        )
        """The pairs of latent variables that meet in some group."""
        self.moments = groups * (len(items) * (len(items) + 1) // 2 + len(items) * means)

    def number(self, name: str, group: int) -> int:
        """Where an arrow or a covariance attaches: to the proxy, if there is one."""
        variable = name, 0 if name == ONE else group
        return self._latent[variable] if variable in self._latent else self._observed[variable]

    def fixed_at_one(self) -> Iterator[tuple[bool, int, int]]:
        """Each proxy's loading and the constant's variance: whether it is an arrow, and its place."""
        for variable, number in self._latent.items():
            if variable in self._observed:
                yield True, self._observed[variable], number
        if self.means:
            yield False, self.number(ONE, 0), self.number(ONE, 0)
