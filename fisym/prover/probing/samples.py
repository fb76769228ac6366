"""The values of one matrix on the probe's models, and what they suggest about it."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fisym.prover.budget import Budget

Array: TypeAlias = NDArray[np.float64]

TOLERANCE = 1e-8
_ENTRIES_PER_STEP = 200


class Stack(NamedTuple):
    """The values on models of equal sizes."""

    values: Array
    scales: Array
    """How large the numbers behind each value were. NaN where there is no value, which then has no say."""

    @property
    def noise(self) -> Array:
        return TOLERANCE * self.scales


class Sample:
    def __init__(self, stacks: list[Stack], budget: Budget) -> None:
        self.stacks, self.budget = stacks, budget
        self._pay()

    def _pay(self) -> None:
        """For one pass over the values. It counts only with large matrices, as Kronecker products are."""
        self.budget.spend(sum([stack.values.size // _ENTRIES_PER_STEP for stack in self.stacks]))

    def __matmul__(self, other: "Sample") -> "Sample":
        return self._with(other, lambda a, b: Stack(a.values @ b.values, a.scales * b.scales))

    def __add__(self, other: "Sample") -> "Sample":
        return self._with(other, lambda a, b: Stack(a.values + b.values, a.scales + b.scales))

    def __sub__(self, other: "Sample") -> "Sample":
        return self._with(other, lambda a, b: Stack(a.values - b.values, a.scales + b.scales))

    @property
    def transposed(self) -> "Sample":
        return Sample([Stack(values.mT, scales) for values, scales in self.stacks], self.budget)

    @property
    def trace(self) -> "Sample":
        traces = [Stack(np.linalg.trace(values)[:, None, None], scales) for values, scales in self.stacks]
        return Sample(traces, self.budget)

    @cached_property
    def determinants(self) -> Array:
        """One for each model, or NaN."""
        self._pay()
        return np.concatenate([np.linalg.det(values) + 0 * scales for values, scales in self.stacks])

    @property
    def is_known(self) -> bool:
        """Whether it has a value on some model."""
        return any(np.isfinite(stack.scales).any() for stack in self.stacks)

    @property
    def may_vanish(self) -> bool:
        return not any((np.abs(stack.values).max(axis=(1, 2)) > stack.noise).any() for stack in self.stacks)

    @property
    def may_be_symmetric(self) -> bool:
        return (self - self.transposed).may_vanish

    @property
    def may_be_semidefinite(self) -> bool:
        return self.may_be_symmetric and not any(
            (np.linalg.eigvalsh(stack.values)[:, 0] < -stack.noise).any() for stack in self.stacks
        )

    @property
    def looks_definite(self) -> bool:
        """A small eigenvalue passes for zero now and then, so most models of each size decide."""
        return self.may_be_semidefinite and not any(
            (np.linalg.eigvalsh(stack.values)[:, 0] <= stack.noise / 1e6).mean() > 0.5
            for stack in self.stacks
        )

    def _with(self, other: "Sample", operation: Callable[[Stack, Stack], Stack]) -> "Sample":
        return Sample(list(map(operation, self.stacks, other.stacks)), self.budget)


def matching_ratios(matrices: list[Sample], top: Sample, bottom: Sample) -> list[tuple[int, int]]:
    """The pairs whose determinants are as top to bottom, on most of the models."""
    with np.errstate(all="ignore"):
        sizes = np.array([matrix.determinants for matrix in matrices]).reshape(len(matrices), -1)
        top.budget.spend(len(matrices) * sizes.size // _ENTRIES_PER_STEP)
        misfit = np.abs(sizes[:, None] * _if_not_zero(bottom) / (sizes * _if_not_zero(top)) - 1)
    is_match = (misfit < 1e-6).sum(axis=2) > 0.8 * np.isfinite(misfit).sum(axis=2)
    return [(int(i), int(j)) for i, j in np.argwhere(is_match)]


def _if_not_zero(scalar: Sample) -> Array:
    """Its value on each model, or NaN where that is lost in the errors of rounding."""
    values, noise = scalar.determinants, np.concatenate([stack.noise for stack in scalar.stacks])
    return np.where(np.abs(values) > 1e3 * noise, values, np.nan)
