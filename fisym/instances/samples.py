"""The drawn instances of the second opinion: exact values, in groups of equal size, with float copies."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from random import Random

from fisym.instances.models.builder import Builder, Candidate
from fisym.instances.models.draws import Traits, draw_matrix
from fisym.instances.models.plan import Plan
from fisym.instances.models.sizes import Sizes
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, Sigma, m, p
from fisym.logic.terms.nodes import Variable
from fisym.logic.terms.relations import equal, unit_diagonal
from fisym.logic.terms.vocabulary import I, diag
from fisym.numeric.exact import Exact
from fisym.numeric.floats import Array, Batch, stacked
from fisym.numeric.instance import Instance
from fisym.numeric.matrices import Mat, diagonal_matrix, diagonal_of
from fisym.numeric.meter import Meter

_COVARIANCE_TRAITS = frozenset(["pd", "psd", "symmetric", "invertible", "full-column-rank", "diagonal"])
_MODEL_TRAITS: dict[Variable, Traits] = {
    Lambda: frozenset(["full-column-rank"]),
    Phi: _COVARIANCE_TRAITS | {"unit-diagonal"},
    Psi: _COVARIANCE_TRAITS,
}
"""The properties that a drawn model's parameters have, or can be given by dropping correlations."""
_ALTERING_TRAITS = frozenset(["diagonal", "unit-diagonal"])
_STANDARDIZED = frozenset([unit_diagonal(Sigma), equal(diag(Sigma), I(p))])
_LARGEST_SIZE = 5
_WIDEST = 81
_SIZE_GROUPS = 12
_RESCALED = 4
"""The models are standardized, which few claims assume, so one example in this many is not."""
_SHRINKINGS = ((1,), (1,), (1,), (1, 16, 64), (16, 64))
"""What an example may divide each free variable by. Beside the square of a large matrix, a wrong sign hides.

They are squares, which keeps a root rational, and their number has no factor in common with `_SIZE_GROUPS`.
"""
_SIZED_TRAITS = frozenset(["orthogonal", "unit-diagonal", "coordinate"])
_REPAIR_STEPS = 10_000
"""For each example that does not meet the hypotheses as it was first drawn."""
_FEWEST_SHARES = 100


@dataclass(frozen=True)
class Group:
    sizes: Sizes
    numbers: tuple[int, ...]
    """Which examples it holds."""
    from_models: bool


@dataclass(frozen=True)
class Column:
    """One variable's values in every example, group after group."""

    exact: list[Mat]
    floats: Batch

    @classmethod
    def of(cls, exact: list[Mat], groups: Sequence[Group]) -> "Column":
        rest = iter(exact)
        return cls(exact, [stacked(list(islice(rest, len(group.numbers)))) for group in groups])


@dataclass(frozen=True)
class Sample:
    groups: tuple[Group, ...]
    columns: dict[Variable, Column]

    @cached_property
    def sizes(self) -> list[Sizes]:
        """The sizes of each example."""
        return [group.sizes for group in self.groups for _ in group.numbers]

    def candidate(self, builder: Builder, place: int) -> Candidate | None:
        """One example in precise arithmetic, if it meets the hypotheses and the side conditions."""
        values = {variable: column.exact[place] for variable, column in self.columns.items()}
        return builder.attempt(self.sizes[place], "generic", 0, values)


class Sampler:
    """Gives a variable the same values in every setting where it has the same size and properties."""

    def __init__(self, examples: int, seed: int) -> None:
        self._examples = examples
        self._seed = seed
        self._columns: dict[Hashable, Column] = {}

    @cached_property
    def _models(self) -> list[Instance]:
        from fisym.strategies import draw, factor_models

        return [Instance.of_model(model) for model in draw(factor_models(), self._examples, self._seed)]

    def sample(self, plan: Plan, numbers: range) -> Sample:
        """These examples, with each variable's own properties built in. Other hypotheses may fail."""
        groups = tuple(self._groups(plan, numbers))
        measures = [Exact(plan.dimensions(group.sizes)).size for group in groups]
        standardized = set() if _STANDARDIZED.isdisjoint(plan.conditions) else {"unit-diagonal"}
        columns = {}
        for variable, traits in plan.traits.items():
            shapes = tuple([(size(variable.size[0]), size(variable.size[1])) for size in measures])
            is_parameter = _fits_model(variable, traits)
            if is_parameter and all(group.from_models for group in groups):
                traits &= _ALTERING_TRAITS  # The others change nothing, so settings can share the column.
                traits |= standardized
            members = tuple([(group.numbers, group.from_models) for group in groups])
            key = variable, traits, is_parameter, shapes, members
            if key not in self._columns:
                values = self._values(variable, traits, is_parameter, zip(groups, shapes, strict=True))
                self._columns[key] = Column.of(list(values), groups)
            columns[variable] = self._columns[key]
        return Sample(groups, columns)

    def _groups(self, plan: Plan, numbers: range) -> Iterator[Group]:
        uses_models = not _MODEL_TRAITS.keys().isdisjoint(plan.traits)
        members = defaultdict(list)
        for number in numbers:
            named = self._models[number].dimensions if uses_models else None
            members[(named[m], named[p]) if named else (number % _SIZE_GROUPS, 0)].append(number)
        for shape, group in sorted(members.items()):
            sizes = self._sizes_beside(plan, shape) if uses_models else None
            sizes = sizes if sizes is not None and is_narrow(plan, sizes) else None
            free = sizes or _narrow_sizes(plan, Random(f"{self._seed} {shape}"), _LARGEST_SIZE)
            yield Group(free, tuple(group), from_models=sizes is not None)

    def _sizes_beside(self, plan: Plan, shape: tuple[int, int]) -> Sizes | None:
        """Allowed sizes that keep a model's m and p."""
        fixed = dict(zip((m, p), shape, strict=True))
        if plan.sizes.names == (m, p):
            return shape if plan.sizes.allows(shape) else None
        random = Random(f"{self._seed} {shape}")
        for attempt in range(40):
            others = range(1, _LARGEST_SIZE + 1) if attempt < 10 else (1, 2, *shape, sum(shape))
            sizes = tuple([fixed.get(name) or random.choice(others) for name in plan.sizes.names])
            if plan.sizes.allows(sizes):
                return sizes
        return None

    def _values(
        self, variable: Variable, traits: Traits, is_parameter: bool, shaped: Iterable[tuple[Group, Sizes]]
    ) -> Iterator[Mat]:
        for group, (rows, columns) in shaped:
            random = Random(f"{self._seed} {variable.name} {group.numbers}")
            for number in group.numbers:
                if group.from_models and is_parameter:
                    yield self._parameter(variable, traits, number)
                else:
                    yield _scaled(draw_matrix(random, rows, columns, traits), traits, number, random)

    def _parameter(self, variable: Variable, traits: Traits, number: int) -> Mat:
        value = self._models[number].values[variable]
        if variable != Lambda and "unit-diagonal" not in traits and number % _RESCALED == _RESCALED - 1:
            value = value * 2
        return diagonal_matrix(diagonal_of(value)) if "diagonal" in traits else value

    def repaired(self, plan: Plan, sample: Sample, valid: Array) -> tuple[Sample, Array]:
        """The sample with its invalid examples drawn again by the solver, and which are valid now."""
        random, meter = Random(self._seed), Meter()
        builder = Builder(plan, random, meter)
        values = {variable: list(column.exact) for variable, column in sample.columns.items()}
        valid, groups, start = valid.copy(), [], 0
        last_step = _REPAIR_STEPS * max(len(valid), _FEWEST_SHARES)
        for group in sample.groups:
            places = range(start, start := start + len(group.numbers))
            for _ in range(4):
                for place in (place for place in places if not valid[place] and meter.spent < last_step):
                    meter.allow(min(_REPAIR_STEPS * (1 + sum(group.sizes) // 6), last_step - meter.spent))
                    kept = {v: values[v][place] for v in _MODEL_TRAITS if group.from_models and v in values}
                    if candidate := _solve(builder, group.sizes, kept):
                        valid[place] = True
                        for variable, value in candidate.drawn.items():
                            values[variable][place] = value
                    elif not valid[places.start : places.stop].any():
                        break
                if valid[places.start : places.stop].any():
                    break
                # Perhaps the hypotheses cannot hold at these sizes.
                group = replace(
                    group, sizes=_narrow_sizes(plan, random, _LARGEST_SIZE - 1), from_models=False
                )
                size = Exact(plan.dimensions(group.sizes)).size
                for variable, traits in plan.traits.items():
                    filler = draw_matrix(random, size(variable.size[0]), size(variable.size[1]), traits)
                    values[variable][places.start : places.stop] = [filler] * len(places)
            groups.append(group)
        changed = {
            v: Column.of(exact, groups) for v, exact in values.items() if exact != sample.columns[v].exact
        }
        return Sample(tuple(groups), sample.columns | changed), valid


def is_narrow(plan: Plan, sizes: Sizes) -> bool:
    """Whether a batch of the widest matrices fits in memory, which a product of dimensions soon prevents."""
    size = Exact(plan.dimensions(sizes)).size
    return max(map(size, plan.shown.sides), default=1) <= _WIDEST


def _narrow_sizes(plan: Plan, random: Random, top: int) -> Sizes:
    picks = (plan.sizes.pick(random, largest) for largest in range(top, 1, -1) for _ in range(2))
    return next((sizes for sizes in picks if is_narrow(plan, sizes)), plan.sizes.smallest[0])


def _fits_model(variable: Variable, traits: Traits) -> bool:
    """Whether a model's value serves. A covariance would hide a stray transpose of any other Φ or Ψ."""
    if variable in (Phi, Psi) and traits.isdisjoint(["pd", "psd"]):
        return False
    return variable in _MODEL_TRAITS and traits <= _MODEL_TRAITS[variable]


def _scaled(value: Mat, traits: Traits, number: int, random: Random) -> Mat:
    divisors = _SHRINKINGS[number % len(_SHRINKINGS)]
    return value if divisors == (1,) or traits & _SIZED_TRAITS else value / random.choice(divisors)


def _solve(builder: Builder, sizes: Sizes, kept: dict[Variable, Mat]) -> Candidate | None:
    """An instance that is as generic as the hypotheses allow, and keeps as much of the model as it can."""
    parts = [dict(islice(kept.items(), count)) for count in range(len(kept), -1, -1)]
    attempts = [
        *[("generic", part) for part in parts],
        *[("mixed", part) for part in parts * (16 // len(parts))],
    ]
    return next(filter(None, (builder.attempt(sizes, style, 6, part) for style, part in attempts)), None)
