"""A model's mixed graph, and the independences that can be read from it."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from fisym.errors import InputError, did_you_mean
from fisym.factor.model.entries import as_fractions
from fisym.factor.model.factor_model import FactorModel
from fisym.factor.model.linalg import Array, floats, product, rank, solve
from fisym.present.layout.table import Table

Names = str | Iterable[str]

_MOST_EDGES_SHOWN = 60


@dataclass(frozen=True)
class MixedGraph:
    """An arrow for each nonzero loading, and a two-headed one for each covariance in Φ and in Ψ."""

    factors: tuple[str, ...]
    items: tuple[str, ...]
    directed: tuple[tuple[str, str], ...]
    bidirected: tuple[tuple[str, str], ...]

    def _edges(self) -> list[tuple[str, str, str]]:
        return [(a, "→", b) for a, b in self.directed] + [(a, "↔", b) for a, b in self.bidirected]

    def __str__(self) -> str:
        return "\n".join(map(" ".join, self._edges()))

    def _repr_html_(self) -> str:
        edges = self._edges()
        rows = edges[:_MOST_EDGES_SHOWN] + ([("...", "", "")] if len(edges) > _MOST_EDGES_SHOWN else [])
        return Table(("From", "Edge", "To"), rows, names=3).html()

    def separates(self, first: Names, second: Names, given: Names = ()) -> bool:
        """Whether `given` m-separates two sets of items and factors."""
        import networkx

        sets = [set(self._known(names)) for names in (first, second, given)]
        if not (sets[0] and sets[1]):
            raise InputError("Name at least one item or factor on each side.")
        if shared := sets[0] & sets[1] | sets[2] & (sets[0] | sets[1]):
            raise InputError(f"The three sets must not overlap, and {min(shared)!r} is in two of them.")
        return bool(networkx.is_d_separator(self._with_hidden_parents, *sets))

    def _known(self, names: Names) -> list[str]:
        return _listed(names, (*self.factors, *self.items))

    @cached_property
    def _with_hidden_parents(self) -> Any:
        """The directed graph in which a hidden common parent stands for each two-headed arrow."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from((*self.factors, *self.items))
        graph.add_edges_from(self.directed)
        graph.add_edges_from((pair, child) for pair in self.bidirected for child in pair)
        return graph


def mixed_graph(model: FactorModel) -> MixedGraph:
    """The graph of the model's nonzero parameters."""
    items, factors = tuple(model.items), tuple(model.factors)
    _require_distinct_names(model)

    def pairs(covariance: Array, names: tuple[str, ...]) -> list[tuple[str, str]]:
        linked = np.argwhere(np.triu(covariance.astype(bool), 1)) if covariance.ndim == 2 else ()
        return [(names[i], names[j]) for i, j in linked]

    directed = tuple((factors[k], items[j]) for k, j in np.argwhere(model.loadings.T.astype(bool)))
    return MixedGraph(factors, items, directed, (*pairs(model.phi, factors), *pairs(model.psi, items)))


def m_separated(model: FactorModel, first: Names, second: Names, given: Names = ()) -> bool:
    """Whether `given` m-separates two sets of items and factors in the model's graph.

    If so, their partial covariance is zero whatever the values of the nonzero parameters are.
    """
    return mixed_graph(model).separates(first, second, given)


def partial_covariance(model: FactorModel, first: Names, second: Names, given: Names = ()) -> Any:
    """The covariance of items and factors that is left after regression on those in `given`.

    It is a number for two names, and otherwise a matrix. It is computed in exact arithmetic, and then
    rounded if the model is in floats, so a zero is a true zero.
    """
    _require_distinct_names(model)
    known = (*model.factors, *model.items)
    place = {name: index for index, name in enumerate(known)}
    left, right, held = ([place[name] for name in _listed(names, known)] for names in (first, second, given))
    block = _covariance(model, left, right)
    if held := _independent(model, held):
        slopes = solve(_covariance(model, held, held), _covariance(model, held, right))
        block = block - product(_covariance(model, left, held), slopes)
    covariance = block if model.exact else floats(block)
    return covariance.item() if isinstance(first, str) and isinstance(second, str) else covariance


def _covariance(model: FactorModel, rows: list[int], columns: list[int]) -> Array:
    """A block of Cov(ξ, x), whose variables are numbered with the factors first."""
    m = model.m
    on_factors = np.vstack([np.eye(m, dtype=object), model.loadings])
    block = product(*map(as_fractions, (on_factors[rows], model.phi, on_factors[columns].T)))
    for row, column in np.ndindex(block.shape):
        i, j = rows[row] - m, columns[column] - m
        if min(i, j) >= 0 and (i == j or model.psi.ndim == 2):
            block[row, column] += Fraction(model.psi[(i, j)[: model.psi.ndim]])
    return block


def _independent(model: FactorModel, variables: list[int]) -> list[int]:
    """Without the factors that the others fix, as an item with no error does. Σ itself is never singular."""
    kept = sorted({variable for variable in variables if variable >= model.m})
    factors = sorted(set(variables) - set(kept))
    if not factors or rank(_covariance(model, kept + factors, kept + factors)) == len(kept + factors):
        return kept + factors
    for factor in factors:
        if rank(_covariance(model, [*kept, factor], [*kept, factor])) > len(kept):
            kept.append(factor)
    return kept


def _require_distinct_names(model: FactorModel) -> None:
    if shared := set(model.items) & set(model.factors):
        raise InputError(f"{min(shared)!r} names both an item and a factor. Rename one of them.")


def _listed(names: Names, known: tuple[str, ...]) -> list[str]:
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    for name in listed:
        if name not in known:
            hint = did_you_mean(str(name), known) or f" Give names, such as {known[0]!r} or {known[-1]!r}."
            raise InputError(f"The model has no item or factor named {name!r}.{hint}")
    return listed
