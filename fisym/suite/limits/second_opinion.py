"""Evaluates a proved limit's own function, driver and bounds in mpmath, along sequences of its models.

A sequence starts from a small model. Where a dimension grows, the model's places are repeated n times, and
each variable is scaled by a power of n. Both are copied from a family along which the driver moves. A
claim about Λ, Φ and Ψ is also followed along the named sequences.
"""

from collections.abc import Iterator, Mapping, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice, product
from random import Random
from typing import Any

import mpmath

from fisym.checks import CheckFailed
from fisym.errors import InputError
from fisym.instances.families import Found
from fisym.instances.models.builder import Builder
from fisym.instances.models.plan import Plan
from fisym.logic.terms.dimensions import Dim, dimension
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, m, p
from fisym.logic.terms.nodes import Coordinate, Scalar, Term, Variable
from fisym.logic.terms.relations import Tends, tends
from fisym.logic.terms.setting import Setting
from fisym.numeric.evaluator import ByChainRule, Evaluator
from fisym.numeric.exchangeable import Sparse, Split
from fisym.numeric.families import meets
from fisym.numeric.far_out import BITS, FarOut
from fisym.numeric.meter import Meter
from fisym.numeric.precision import precision
from fisym.suite.limits.growth import ProvedLimit, confirmed_sequence
from fisym.suite.limits.named_models import NAMES, grouped

# The last two are far enough out for a rate to have settled.
_MEMBERS = (10, 10**9, 10**12)
_MODEL = frozenset([Lambda, Phi, Psi])
_EXAMPLES_PER_SEQUENCE = 50
_DRAWING_STEPS = 300_000
_SEARCH_ATTEMPTS = 300
_RATE_TOLERANCE = 1.02
_SLACK = mpmath.mpf(2) ** -150
# A fixed bound that suits the small model may be too tight for the long one.
_LOOSENINGS = (Fraction(1), Fraction(1000), Fraction(1, 1000))
_MOST_LOOSENINGS = 9
_N = dimension("n*")

Rows = list[list[Fraction]]


@dataclass(frozen=True)
class _Sequence:
    name: str
    plan: Plan
    sizes: Mapping[Dim, int]
    values: Mapping[Variable, Rows]
    growing: frozenset[Dim]
    powers: Mapping[Variable, Fraction] = field(default_factory=dict)

    is_named: bool = False

    def member(self, n: int) -> Evaluator:
        """With n copies of the model. Where an index needs a single place, the first copy stands apart."""
        apart = any(type(v) is Coordinate and v.size[0] in self.growing for v in self.values)
        copies = _N + 1 if apart else _N
        sizes = {name: dimension(k * copies if name in self.growing else k) for name, k in self.sizes.items()}
        if self.is_named:
            algebra, shared = _named_member(self.name, n, frozenset(sizes.items()))
            evaluator = ByChainRule(algebra, _Sharing(shared))
        else:
            evaluator = ByChainRule(algebra := FarOut(_N, sizes, n - apart), {})
        for variable, rows in self.values.items():
            scale = mpmath.mpf(n) ** algebra.constant(self.powers.get(variable, Fraction(0)))
            evaluator.known[variable] = _repeated(algebra, variable, rows, scale)
        for step in self.plan.steps.values():
            if step.variable not in evaluator.known:
                step.run(evaluator)
        return evaluator


class _Sharing(dict[Term, Any]):
    """Keeps the terms in Λ, Φ and Ψ alone for the next limit that is followed along the same sequence."""

    def __init__(self, shared: MutableMapping[Term, Any]) -> None:
        super().__init__(shared)
        self._shared = shared

    def __setitem__(self, term: Term, value: Any) -> None:
        super().__setitem__(term, value)
        if term.variables <= _MODEL:
            self._shared[term] = value


@lru_cache(maxsize=256)
def _named_member(name: str, n: int, sizes: frozenset[tuple[Dim, Dim]]) -> tuple[FarOut, dict[Term, Any]]:
    model = grouped(name, n)
    items = dimension(model.singles + (len(model.loadings) - model.singles) * _N)
    algebra = FarOut(_N, dict(sizes) | {p: items}, n)
    rows, columns = algebra.layout(p), algebra.layout(m)

    def entries(matrix: Any) -> Sparse:
        return {(i, j): x for i, row in enumerate(matrix) for j, x in enumerate(row)}

    known: dict[Term, Any] = {
        Lambda: algebra.from_blocks(rows, columns, {}, entries(model.loadings)),
        Phi: algebra.from_blocks(columns, columns, {}, entries(model.phi)),
        Psi: algebra.from_blocks(rows, rows, model.units, model.constants),
    }
    return algebra, known


def check_limit(proved: ProvedLimit, examples: int, seed: int) -> int:
    """The number of members on which the bounds were evaluated. Raises `CheckFailed` where one fails."""
    limit = proved.limit
    motion = tends(0, limit.driver, 0, fixed=limit.fixed, at_zero=limit.at_zero)
    variables = tuple(sorted(limit.variables, key=lambda variable: variable.name))
    with precision(BITS):
        followed = _followed(proved.setting, motion, _unmentioned(variables, proved.setting), examples, seed)
        return sum(_check_along(name, members, proved) for name, members in followed)


def _unmentioned(variables: Sequence[Variable], setting: Setting) -> tuple[Variable, ...]:
    return tuple(v for v in variables if not any(v in h.variables for h in setting.hypotheses))


def _check_along(name: str, members: Mapping[int, Evaluator], proved: ProvedLimit) -> int:
    _, limit, squeeze, rate = proved
    gaps: list[tuple[Any, Any]] = []
    for n, member in members.items():
        with suppress(InputError):  # A term does not exist yet, or is a probability, which has no value.
            if not all(meets(member, proviso) for proviso in (*limit.provisos, *squeeze.provisos)):
                continue
            bounds = [
                (side, _number(member, b))
                for side, b in ((1, squeeze.lower), (-1, squeeze.upper))
                if b is not None
            ]
            value = 0 if limit.value is None else _number(member, limit.value)
            gaps.append((max(abs(bound - value) for _, bound in bounds), rate and _number(member, rate)))
            function = _number(member, limit.function)
            for side, bound in bounds:
                if side * (bound - function) > _SLACK * (1 + abs(bound)):
                    raise CheckFailed(
                        f"On {name} at n = {n}, {limit.function} is {mpmath.nstr(function, 20)}, "
                        f"beyond its bound {mpmath.nstr(bound, 20)}."
                    )
    if rate is not None and len(gaps) > 1 and gaps[-2][0] > _SLACK:
        change, stated = (last / before for before, last in zip(*gaps[-2:], strict=True))
        if (stated / change if limit.direction else change / stated) > _RATE_TOLERANCE:
            raise CheckFailed(
                f"On {name}, the bound on {limit.function} changes by the factor {mpmath.nstr(change)}, "
                f"and its rate {rate} by {mpmath.nstr(stated)}."
            )
    return len(gaps)


@lru_cache(maxsize=8)
def _followed(
    setting: Setting, motion: Tends, others: tuple[Variable, ...], examples: int, seed: int
) -> list[tuple[str, dict[int, Evaluator]]]:
    """The members of each sequence that meets the hypotheses and moves the driver."""
    followed = []
    if found := confirmed_sequence(setting, motion, _SEARCH_ATTEMPTS, others):
        with suppress(InputError):
            followed.append(("a simple family", {n: _of_recipe(found, n) for n in _MEMBERS}))
        for sequence in _sequences(found, examples, seed):
            for loosened in _loosened(sequence, motion):
                with suppress(InputError):
                    members = _members(loosened, setting, motion)
                    if members:
                        followed.append((sequence.name, members))
                        break
    return followed


def _members(sequence: _Sequence, setting: Setting, motion: Tends) -> dict[int, Evaluator]:
    """Empty unless they meet the hypotheses. A named sequence on which the driver stays gives its last."""

    def is_model(evaluator: Evaluator) -> bool:
        # Truths are kept as values are, so that those about a named model alone are shared.
        known: Any = evaluator.known
        for hypothesis in setting.hypotheses:
            if hypothesis not in known:
                known[hypothesis] = meets(evaluator, hypothesis)
            if not known[hypothesis]:
                return False
        return True

    def member(n: int) -> Evaluator | None:
        found = sequence.member(n)
        return found if is_model(found) else None

    first, second, last = _MEMBERS
    if not (far := member(last)):
        return {}
    near = sequence.member(second)
    growth = _number(far, motion.driver) / (_number(near, motion.driver) or mpmath.nan)
    moves = 0 < growth < 1 / 2 if motion.at_zero else growth > 2
    stay = all(
        name.is_random or far.algebra.equal(near.value(name), far.value(name)) for name in motion.fixed
    )
    if moves and stay and is_model(near) and (early := member(first)):
        return {first: early, second: near, last: far}
    return {last: far} if sequence.is_named else {}


def _of_recipe(found: Found, n: int) -> Evaluator:
    recipe = found.recipe
    evaluator = ByChainRule(FarOut(recipe.parameter, recipe.sizes, n), {})
    for variable in found.plan.traits:
        evaluator.known[variable] = evaluator.value(recipe.values[variable])
    for step in found.plan.steps.values():
        step.run(evaluator)
    return evaluator


def _sequences(found: Found, examples: int, seed: int) -> Iterator[_Sequence]:
    plan, random = found.plan, Random(seed)
    builder = Builder(plan, random, Meter(_DRAWING_STEPS))

    def drawn(sizes: Mapping[Dim, int]) -> dict[Variable, Rows] | None:
        candidate = builder.attempt(tuple(sizes[name] for name in plan.sizes.names), "generic")
        if candidate is None:
            return None
        return {variable: _rows(candidate.drawn[variable].tolist()) for variable in plan.traits}

    growing = frozenset(name for name, size in found.recipe.sizes.items() if not size.is_Integer)
    powers = {variable: found.members.order_of_entries(variable) for variable in plan.traits}
    for number in range(-(-examples // _EXAMPLES_PER_SEQUENCE) if plan.sizes.smallest else 0):
        with suppress(InputError):
            sizes = plan.sizes.named(plan.sizes.pick(random, 3))
            if values := drawn(sizes):
                yield _Sequence(
                    f"drawn sequence {number + 1} of seed {seed}", plan, sizes, values, growing, powers
                )
    small = cache(lambda *sizes: drawn(dict(sizes)))
    for name in NAMES if set(found.recipe.values) >= _MODEL and plan.sizes.smallest else ():
        model = grouped(name, _MEMBERS[0])
        sizes = plan.sizes.named(plan.sizes.smallest[0]) | {p: model.singles, m: len(model.phi)}
        with suppress(InputError):
            if (values := small(*sizes.items())) is not None:
                others = {variable: rows for variable, rows in values.items() if variable not in _MODEL}
                yield _Sequence(name, plan, sizes, others, frozenset(), is_named=True)


def _loosened(sequence: _Sequence, motion: Tends) -> Iterator[_Sequence]:
    bounds: list[Variable] = [
        name for name in motion.fixed if type(name) is Scalar and name in sequence.values
    ]
    for factors in islice(product(_LOOSENINGS, repeat=len(bounds)), _MOST_LOOSENINGS):
        scaled = {name: [[sequence.values[name][0][0] * k]] for name, k in zip(bounds, factors, strict=True)}
        yield replace(sequence, values={**sequence.values, **scaled})


def _repeated(algebra: FarOut, variable: Variable, rows: Rows, scale: Any) -> Split:
    """Between two growing dimensions the copies stand on the diagonal, and otherwise side by side."""
    layouts = [algebra.layout(side) for side in variable.size]
    units, constants = {}, {}
    is_diagonal = all(map(any, layouts))
    for (i, row_is_group), (j, column_is_group) in product(*map(enumerate, layouts)):
        entry = algebra.constant(rows[i % len(rows)][j % len(rows[0])]) * scale
        if is_diagonal and row_is_group and column_is_group:
            units[i, j] = entry
        elif not (row_is_group or column_is_group) or not (is_diagonal or type(variable) is Coordinate):
            constants[i, j] = entry
    return algebra.from_blocks(layouts[0], layouts[1], units, constants)


def _number(evaluator: Evaluator, scalar: Term) -> Any:
    return evaluator.value(scalar).means.get((0, 0), mpmath.mpf(0))


def _rows(entries: Any) -> Rows:
    try:
        return [[Fraction(str(entry)) for entry in row] for row in entries]
    except ValueError:
        raise InputError("The model is not rational.") from None
