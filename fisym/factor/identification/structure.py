"""A model's parameter table: where each entry sits, and how it depends on the free parameters.

Variables are numbered with the p items first and the m factors after them. The model is x = Λξ + ε and
ξ = Bξ + ζ, with Cov(ε) = Ψ and Cov(ζ) = Z. So Φ = TZT' with T = (I − B)⁻¹, and Σ = ΛΦΛ' + Ψ.
`variables` says how regressions, groups and means take this form.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fisym.factor.identification.linear import CONSTANT, Linear, is_constant, substitute
from fisym.factor.identification.variables import Array as Array
from fisym.factor.identification.variables import Variables, in_group
from fisym.graphs import components


@dataclass(frozen=True)
class Entry:
    """An arrow from the variable `column` to the variable `row`, or else their covariance."""

    directed: bool
    row: int
    column: int
    value: Linear
    """In terms of the free parameters. Each of those goes by the number of the first entry that holds it."""
    term: str = ""
    """As in lavaan. Empty for an entry that is no row of its table, such as a proxy's loading."""
    operator: str = ""
    group: int = 0
    position: int = 0
    """Its place in lavaan's table."""
    is_given: bool = False
    """Whether lavaan holds it at the sample's value. It is a moment itself, and is free here."""

    @property
    def name(self) -> str:
        return in_group(self.term, self.group)


class Matrices(NamedTuple):
    loadings: Array
    paths: Array
    disturbances: Array
    errors: Array


class Terms(NamedTuple):
    """How entries move with the free parameters, as a sparse matrix that is sorted by parameter."""

    entries: Array
    parameters: Array
    coefficients: list[Fraction]
    starts: Array


class Structure:
    """The intercepts come last, so that no other entry is expressed by one. No bound may be negative."""

    def __init__(self, variables: Variables, entries: Sequence[Entry], bounds: Sequence[Linear] = ()) -> None:
        self.variables, self.entries, self.bounds = variables, tuple(entries), tuple(bounds)
        self.p, self.m = variables.p, variables.m
        self.operators = np.array([entry.operator for entry in entries], str)
        self.in_table = self.operators != ""
        self.rows = np.array([entry.row for entry in entries], int)
        self.columns = np.array([entry.column for entry in entries], int)
        self.directed = np.array([entry.directed for entry in entries], bool)
        self.variance = ~self.directed & (self.rows == self.columns)
        self.in_psi = ~self.directed & (self.rows < self.p)
        self.fixed = np.array([is_constant(entry.value) for entry in entries], bool)
        self.nonzero = np.array([bool(entry.value) for entry in entries], bool)
        self.free = np.array([index for index, entry in enumerate(entries) if index in entry.value], int)
        self.constants = [entry.value.get(CONSTANT, 0) for entry in entries]

    def with_values(self, values: dict[int, Linear]) -> "Structure":
        """The model in which some free parameters are replaced by these values."""
        entries = [replace(entry, value=substitute(entry.value, values)) for entry in self.entries]
        return Structure(self.variables, entries, [substitute(bound, values) for bound in self.bounds])

    @cached_property
    def centred(self) -> "Structure":
        """The model without its intercepts. The constant stays, unrelated to all else."""
        if not self.variables.means:
            return self
        return Structure(self.variables, [entry for entry in self.entries if entry.operator != "~1"])

    def arrows_and_covariances(self, values: Array) -> tuple[Array, Array]:
        """[Λ; B] and diag(Ψ, Z), given a value for each entry."""
        p, m = self.p, self.m
        arrows, covariances = np.zeros((p + m, m), values.dtype), np.zeros((p + m, p + m), values.dtype)
        arrows[self.rows[self.directed], self.columns[self.directed] - p] = values[self.directed]
        rows, columns = self.rows[~self.directed], self.columns[~self.directed]
        covariances[rows, columns] = covariances[columns, rows] = values[~self.directed]
        return arrows, covariances

    def matrices(self, values: Array) -> Matrices:
        """Λ, B, Z and Ψ, given a value for each entry."""
        p = self.p
        arrows, covariances = self.arrows_and_covariances(values)
        return Matrices(arrows[:p], arrows[p:], covariances[p:, p:], covariances[:p, :p])

    def entry_values(self, arrows: Array, disturbances: Array, errors: Array | int) -> Array:
        """Read the entries off [Λ; B] and Z. Those of Ψ are taken from `errors`, which is by entry."""
        rows, columns = np.maximum(self.rows - self.p, 0), np.maximum(self.columns - self.p, 0)
        covariances = np.where(self.in_psi, errors, disturbances[rows, columns])
        return np.where(self.directed, arrows[self.rows, columns], covariances)

    @cached_property
    def pattern(self) -> Matrices:
        """Where the matrices are not fixed to zero."""
        return self.matrices(self.nonzero)

    @cached_property
    def varying(self) -> Matrices:
        """Where the matrices are not fixed."""
        return self.matrices(~self.fixed)

    @cached_property
    def first_order(self) -> Array:
        """Which factors have items of their own."""
        return np.asarray(self.pattern.loadings.any(axis=0))

    @cached_property
    def terms(self) -> Terms:
        triples = sorted(
            (unknown, index, coefficient)
            for index, entry in enumerate(self.entries)
            for unknown, coefficient in entry.value.items()
            if unknown != CONSTANT
        )
        parameters = np.searchsorted(self.free, [triple[0] for triple in triples])
        starts = np.searchsorted(parameters, np.arange(len(self.free)))
        return Terms(np.array([t[1] for t in triples], int), parameters, [t[2] for t in triples], starts)

    @cached_property
    def untied(self) -> Array:
        """Which entries are free parameters that appear nowhere else."""
        untied = np.zeros(len(self.entries), bool)
        untied[self.free] = np.bincount(self.terms.parameters, minlength=len(self.free)) == 1
        untied[[unknown for bound in self.bounds for unknown in bound if unknown != CONSTANT]] = False
        return untied

    def derivative_columns(self) -> tuple[Array, Array]:
        """For each term, the columns x, y of [I, ΛT, ΛΦ] with ∂Σ = xy' + yx', or half that for a variance."""
        entries = self.terms.entries
        return self.rows[entries], self.columns[entries] + self.m * self.directed[entries]


def blocks_of(linked: Array) -> list[list[int]]:
    """The places of each diagonal block of a symmetric Boolean matrix, whatever the order of its rows."""
    return components(range(len(linked)), np.argwhere(np.triu(linked, 1)).tolist())
