"""Chooses dimensions that the hypotheses and side conditions allow."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, combinations_with_replacement, islice
from random import Random
from typing import NamedTuple, TypeAlias

from fisym.instances.models.contents import Contents
from fisym.instances.models.sources import unnamed
from fisym.logic.terms.dimensions import Dim, differ
from fisym.logic.terms.nodes import Identity, Product, Term, Zero
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.exact import Exact
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.meter import Meter
from fisym.numeric.tolerant import Tolerant

Sizes: TypeAlias = tuple[int, ...]
"""A value for each of the named dimensions, in their order."""

_RANGE = range(1, 102)
_MOST_TRIED = 2000


class _Demand(NamedTuple):
    """A relation without variables, or a pair of dimensions of which the first may not be the larger."""

    statement: Relation | tuple[Dim, Dim]
    names: list[Dim]

    @property
    def is_arithmetic(self) -> bool:
        """Whether it is free of matrices, and so cheap to try at every size."""
        return not (
            isinstance(self.statement, Relation) and any(term.shape for term in self.statement.walk())
        )

    def is_met(self, algebra: Exact) -> bool:
        if not isinstance(self.statement, Relation):
            return algebra.size(self.statement[0]) <= algebra.size(self.statement[1])
        try:
            return bool(Evaluator(algebra, {}).truth(self.statement))
        except (Undefined, Undecided):
            return False


@lru_cache(maxsize=256)
def _allowed_alone(name: Dim, *statements: Relation | tuple[Dim, Dim]) -> Sequence[int]:
    demands = [_Demand(statement, [name]) for statement in statements]
    return [size for size in _RANGE if not _first_unmet(demands, {name: size})] if demands else _RANGE


def size_choices(names: Sequence[Dim], conditions: Sequence[Relation]) -> "SizeChoices":
    """A claim and its near misses mostly make the same demands, and so share what is found about them."""
    bounds = dict.fromkeys(pair for c in conditions for pair in _rank_bounds(c) if differ(*pair))
    return _shared_choices(tuple(names), tuple(bounds), tuple([c for c in conditions if not c.variables]))


class SizeChoices:
    def __init__(
        self, names: Sequence[Dim], bounds: Sequence[tuple[Dim, Dim]], constant: Sequence[Relation]
    ) -> None:
        self.names = tuple(names)
        self._demands = [
            *(
                _Demand(pair, [n for n in names if n in (pair[0].free_symbols | pair[1].free_symbols)])
                for pair in bounds
            ),
            *(_Demand(c, Contents([c]).dimensions) for c in constant),
        ]
        self._unmet: dict[Sizes, _Demand | None] = {}
        self._named: dict[Sizes, dict[Dim, int]] = {}

    def named(self, sizes: Sizes) -> dict[Dim, int]:
        """Shared between callers, so never change it in place."""
        if sizes not in self._named:
            self._named[sizes] = dict(zip(self.names, sizes, strict=True))
        return self._named[sizes]

    def allows(self, sizes: Sizes) -> bool:
        return self._first_unmet(sizes) is None

    def _first_unmet(self, sizes: Sizes) -> _Demand | None:
        if sizes not in self._unmet:
            self._unmet[sizes] = _first_unmet(self._demands, self.named(sizes))
        return self._unmet[sizes]

    @cached_property
    def _ranges(self) -> list[Sequence[int]]:
        """For each dimension, the sizes that the demands on it alone allow."""
        cheap = [demand for demand in self._demands if demand.is_arithmetic]
        alone = {name: [demand for demand in cheap if demand.names == [name]] for name in self.names}
        return [_allowed_alone(name, *[d.statement for d in demands]) for name, demands in alone.items()]

    def ascending(self, least: int = 1) -> Iterator[Sizes]:
        """The allowed sizes, the smaller first. Each is at least `least` if it can be."""
        ranges = [sizes[min(bisect_left(sizes, least), len(sizes) - 1) :] for sizes in self._ranges]
        return filter(self.allows, islice(_by_sum(ranges), _MOST_TRIED if least == 1 else 60))

    @cached_property
    def smallest(self) -> list[Sizes]:
        """The smallest allowed sizes, or nothing if none were found."""
        if not all(self._ranges):
            return []
        return list(islice(chain(self.ascending(), self._by_repair()), 1))

    def _by_repair(self) -> Iterator[Sizes]:
        """For sizes too far out to reach in order: draws a dimension of an unmet demand again and again."""
        random, sizes = Random(0), [options[0] for options in self._ranges]
        for _ in range(_MOST_TRIED):
            if not (unmet := self._first_unmet(tuple(sizes))):
                yield tuple(sizes)
            if not (unmet and unmet.names):
                return
            index = self.names.index(random.choice(unmet.names))
            sizes[index] = random.choice(self._ranges[index][: random.choice((3, 3, 12, None))])

    def pick(self, random: Random, top: int) -> Sizes:
        """Allowed sizes up to about `top`, or a little above the smallest ones if those are larger."""
        (base,) = self.smallest
        places = [sizes.index(size) for sizes, size in zip(self._ranges, base, strict=True)]
        options = [
            s[max(0, k - 2) : max(top, k + top - 1)] for s, k in zip(self._ranges, places, strict=True)
        ]
        picks = (tuple(map(random.choice, options)) for _ in range(30))
        return next(filter(self.allows, picks), base)


_shared_choices = lru_cache(maxsize=32)(SizeChoices)


def _first_unmet(demands: list[_Demand], sizes: dict[Dim, int]) -> _Demand | None:
    algebra = Tolerant(sizes, Meter(50_000))
    return next((demand for demand in demands if not demand.is_met(algebra)), None)


def _by_sum(ranges: Sequence[Sequence[int]]) -> Iterator[Sizes]:
    """One size from each range, by the sum of their places in the ranges."""
    growing = [index for index, sizes in enumerate(ranges) if len(sizes) > 1]
    for total in range(sum(len(sizes) - 1 for sizes in ranges) + 1):
        for raised in combinations_with_replacement(growing, total):
            places = [raised.count(index) for index in range(len(ranges))]
            yield tuple([s[min(place, len(s) - 1)] for s, place in zip(ranges, places, strict=True)])


def _rank_bounds(condition: Relation) -> Iterator[tuple[Dim, Dim]]:
    """Pairs low <= high: a matrix of full column rank cannot pass through fewer dimensions."""
    full: list[Term] = []
    if isinstance(condition, Property) and condition.name in ("invertible", "full-column-rank", "orthogonal"):
        full = [condition.operands[0]]
    elif isinstance(condition, Comparison) and condition.sign in ("==", "<", ">"):
        kind = Identity if condition.sign == "==" else Zero
        full = [side for side, other in (condition.operands, condition.operands[::-1]) if type(other) is kind]
    for matrix in map(unnamed, full):
        for factor in matrix.operands if type(matrix) is Product else [matrix]:
            if matrix.shape and factor.shape:
                yield matrix.shape[1], factor.shape[0]
