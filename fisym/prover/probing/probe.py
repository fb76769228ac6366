"""Polynomials in floats on a few models. That tells which guesses are worth proving, and proves nothing."""

from collections.abc import Iterator, Sequence
from itertools import islice
from random import Random

import numpy as np

from fisym.errors import InputError
from fisym.instances.models.builder import Builder
from fisym.instances.models.plan import plan_for
from fisym.logic.kernel.alphabet import Alphabet
from fisym.logic.kernel.polynomials import Poly
from fisym.logic.operators.root import Root
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.dimensions import ONE, Dim, Shape, size_at
from fisym.logic.terms.nodes import Coordinate, Variable
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Relation
from fisym.logic.terms.setting import Setting
from fisym.numeric.evaluator import is_decidable
from fisym.numeric.instance import Instance
from fisym.numeric.matrices import Mat
from fisym.numeric.meter import Meter
from fisym.prover.budget import Budget
from fisym.prover.probing.samples import Array, Sample, Stack

_SIZES = 3
_STYLES = ("generic", "fractions") * 5
_MODEL_STEPS = 200_000
_LARGEST_ORDER = 30
_LARGEST_VALUE = 1e30
# An error of rounding in the arguments, the most that it may grow to, and the size of number that has it.
_NUDGE, _LARGEST_ERROR, _SCALE_PER_ERROR = 1e-14, 1e-6, 1e10


class Probe:
    def __init__(
        self, alphabet: Alphabet, budget: Budget, hypotheses: list[Relation], subjects: tuple[Relation, ...]
    ) -> None:
        self.subjects, self._budget = subjects, budget
        meter = Meter(_MODEL_STEPS)
        self._batches = [
            _Batch(alphabet, models) for models in islice(_models(hypotheses, subjects, meter), _SIZES)
        ]
        budget.record(meter.spent)

    def sample(self, poly: Poly) -> Sample:
        self._budget.spend((20 + 6 * len(poly.terms)) * len(self._batches))
        with np.errstate(all="ignore"):
            return Sample([batch.stack(poly) for batch in self._batches], self._budget)


class _Batch:
    """Models of equal sizes. A value that cannot be computed well is NaN."""

    def __init__(self, alphabet: Alphabet, models: list[Instance]) -> None:
        self._alphabet, self._models = alphabet, models
        self._words: dict[str, Stack] = {}

    def stack(self, poly: Poly) -> Stack:
        values, scales = self._filled(poly.shape, 0), np.zeros(len(self._models))
        for (word, scalars), coefficient in poly.terms.items():
            factor = float(coefficient) if _LARGEST_VALUE**-2 < coefficient**2 < _LARGEST_VALUE**2 else np.nan
            matrix, scale = self._word(word) if word else (np.eye(values.shape[1]), 1)
            multiple, more = self._word(scalars) if scalars else (1, 1)
            values, scales = values + factor * multiple * matrix, scales + abs(factor) * scale * more
        is_known = scales < _LARGEST_VALUE
        return Stack(np.where(is_known[:, None, None], values, 0), np.where(is_known, scales, np.nan))

    def _size(self, size: Dim) -> int:
        return size_at(size, dict.fromkeys(size.free_symbols, 1) | dict(self._models[0].dimensions))

    def _filled(self, shape: Shape, value: float) -> Array:
        return np.full([len(self._models), *map(self._size, shape)], value, dtype=float)

    def _word(self, word: str) -> Stack:
        if word not in self._words:
            self._words[word] = self._product(word) if len(word) > 1 else self._letter(word)
        return self._words[word]

    def _product(self, word: str) -> Stack:
        left, right = self._word(word[: len(word) // 2]), self._word(word[len(word) // 2 :])
        return Stack(left.values @ right.values, left.scales * right.scales)

    def _letter(self, character: str) -> Stack:
        letter = self._alphabet.letters[character]
        if letter.kind == "trace":
            cycle = self._word(letter.label)
            return Stack(np.linalg.trace(cycle.values)[:, None, None], cycle.scales)
        arguments = [self.stack(argument) for argument in letter.arguments]
        if letter.kind == "named":
            return arguments[0]
        if letter.kind == "transpose":
            return Stack(arguments[0].values.mT, arguments[0].scales)
        values = self._filled(letter.shape or (ONE, ONE), 0)
        if letter.kind in OPERATORS:
            return _applied(OPERATORS[letter.kind], arguments, values)
        if letter.kind == "variable":
            values += self._variable(letter.label, values.shape[1])
        elif letter.kind == "slot":
            sizes, place = [self._size(size) for size in letter.label[0]], letter.label[1]
            values += np.eye(sum(sizes), sizes[place], -sum(sizes[:place]))
        else:
            values += self._size(letter.label)
        return Stack(values, _largest(values))

    def _variable(self, variable: Variable, rows: int) -> Array | float:
        if variable in self._models[0].values:
            values = _floats([model.values[variable] for model in self._models])
            # In the kernel Cov(u, v) is uv', so the coefficients are put on an orthonormal basis.
            grams = [model.gram for model in self._models if variable.is_random and model.gram is not None]
            return values @ Root.floats(np, _floats(grams)) if grams else values
        if type(variable) is not Coordinate:
            return np.nan
        # An index that a tactic brought in is arbitrary.
        places = Random(variable.name).choices(range(rows), k=len(self._models))
        return np.eye(rows)[places][:, :, None]


def _floats(matrices: Sequence[Mat]) -> Array:
    return np.array([matrix.tolist() for matrix in matrices], dtype=float)


def _largest(values: Array) -> Array:
    return np.asarray(np.abs(values).max(axis=(1, 2)))


def _applied(operator: type[Operation], arguments: list[Stack], zeros: Array) -> Stack:
    """By the operator's own meaning. A nudge to the arguments shows how far it magnifies their errors."""
    if operator.floats is None:
        return Stack(zeros, _largest(zeros) * np.nan)
    values = zeros + operator.floats(np, *[argument.values for argument in arguments])
    nudged = operator.floats(np, *map(_nudged, arguments))
    error = _largest(nudged - values)
    is_sound = error < _LARGEST_ERROR * np.maximum(_largest(values), 1)
    return Stack(values, np.where(is_sound, np.maximum(_largest(values), _SCALE_PER_ERROR * error), np.nan))


def _nudged(argument: Stack) -> Array:
    """A little further into the semidefinite matrices, and NaN where it has no value."""
    rows, columns = argument.values.shape[1:]
    direction = np.eye(rows, columns) + 1 / np.add.outer(np.arange(1, rows + 1), np.arange(columns))
    return np.asarray(argument.values + _NUDGE * argument.scales[:, None, None] * direction)


def _models(
    hypotheses: Sequence[Relation], subjects: Sequence[Relation], meter: Meter
) -> Iterator[list[Instance]]:
    """For each of a few sizes, some models."""
    if not subjects or not all(map(is_decidable, (*hypotheses, *subjects))):
        return
    try:
        plan = plan_for(Setting(tuple(hypotheses)), subjects, coupled=True)
    except InputError:
        return
    if not plan.sizes.smallest:
        return
    random = Random(0)
    builder = Builder(plan, random, meter)
    choices = [*islice(plan.sizes.ascending(least=2), 1), *(plan.sizes.pick(random, 4) for _ in range(12))]
    # Tall matrices leave room for every product and block of them to have full rank.
    widths = {variable.size[1] for variable in plan.shown.variables if variable.size[0] != variable.size[1]}
    tall = tuple(2 if name in widths else 3 + len(widths) for name in plan.sizes.names)
    # Sizes of 1 and equal sizes hide most mistakes, so they come last.
    choices.sort(key=lambda sizes: (sizes.count(1), -len(set(sizes))))
    if plan.sizes.allows(tall):
        choices.insert(0, tall)
    for sizes in choices:
        candidates = [builder.attempt(sizes, style) for style in _STYLES if sum(sizes) <= _LARGEST_ORDER]
        if any(candidates):
            yield [candidate.instance() for candidate in candidates if candidate]
