"""Looks for families of instances, one for each n, along which a limit is taken.

Each dimension is a small number or grows with n, and each variable is a simple pattern times a function of n.
The simplest are tried first. Nothing here is trusted: `numeric/families.py` judges what is found.
"""

import heapq
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count, islice, product
from typing import Any, NamedTuple

from sympy import Integer

from fisym.errors import InputError
from fisym.instances.models.contents import Contents
from fisym.instances.models.plan import Plan, plan_for
from fisym.logic.terms.dimensions import ONE, Dim, dimension
from fisym.logic.terms.nodes import Coordinate, Named, Number, Scalar, Term, Variable, as_term
from fisym.logic.terms.relations import Comparison, Property, Relation, Tends, equal
from fisym.logic.terms.setting import Setting
from fisym.logic.terms.vocabulary import I, Z, block, ones, size, sqrt, stack, tr
from fisym.numeric import germs
from fisym.numeric.evaluator import ByChainRule, Evaluator
from fisym.numeric.exchangeable import MAX_PLACES
from fisym.numeric.families import Eventually, Members, meets, moves, stay
from fisym.numeric.germs import Germ, Ratio, Surd

# Of the ways to size the dimensions, only so many of the simplest are tried.
_SIZINGS = 200
# The attempts that one search makes before the next has its turn.
_TURN = 50
_HALF = Fraction(1, 2)


class Recipe(NamedTuple):
    """How to make the nth member. A value may use the variables before it."""

    parameter: Dim
    sizes: dict[Dim, Dim]
    values: dict[Variable, Term]


class Found(NamedTuple):
    recipe: Recipe
    members: Members
    plan: Plan


class _Test(NamedTuple):
    needs: frozenset[Variable]
    passes: Callable[[Evaluator], bool]
    hypothesis: Relation | None = None


class _Partial(NamedTuple):
    """Sizes, and values for the first variables. The last of them is not evaluated yet."""

    sizes: dict[Dim, Dim]
    values: tuple[Term, ...]
    evaluator: Evaluator
    pattern: Term | None = None
    """Of the last value, if it may be rescaled to meet a hypothesis."""


def likely_sequences(
    setting: Setting, limit: Tends, fixed: Collection[Term], attempts: int, others: Sequence[Variable] = ()
) -> Iterator[Found]:
    """Families for the judge to confirm. The `others` get values too."""
    # Recipes may reach only some of the models, and one for a fixed name seldom keeps it constant.
    dropped = (fixed, {*fixed, *limit.driver.variables}, dict(setting.recipes))
    sources = (
        replace(setting, recipes=tuple(r for r in setting.recipes if r[0] not in own)) for own in dropped
    )
    waiting, searches = list(dict.fromkeys(sources)), []
    for _ in range(0, attempts, _TURN):
        if waiting:
            searches.append(FamilySearch(waiting.pop(0), limit, fixed, others))
        for search in searches:
            yield from search.within(_TURN)


class FamilySearch:
    """Yields families that meet the hypotheses, keep `fixed` constant and move the limit's driver."""

    def __init__(
        self, setting: Setting, limit: Tends, fixed: Collection[Term], others: Sequence[Variable] = ()
    ) -> None:
        self._fixed = fixed
        self._plan = plan = plan_for(setting, [limit, *(equal(v, v) for v in others)], coupled=False)
        self._variables = _in_order(plan, limit, setting.hypotheses)
        contents = Contents([*setting.hypotheses, limit, *others, *plan.recipes.values(), *self._variables])
        self._dimensions = contents.dimensions
        self._indexed = {v.size[0] for v in self._variables if type(v) is Coordinate}
        self._parameter = _parameter(limit, self._dimensions, self._indexed, contents.variables)
        self._numbers = _numbers(setting.hypotheses)
        tests = [_Test(plan.needs(h), partial(meets, hypothesis=h), h) for h in setting.hypotheses]
        tests += [_Test(plan.needs(name), partial(stay, fixed=[name]), _pinned(name)) for name in fixed]
        tests.append(_Test(plan.needs(limit.driver), partial(moves, limit=limit)))
        places = {variable: place + 1 for place, variable in enumerate(self._variables)}
        self._tests: list[list[_Test]] = [[] for _ in range(len(places) + 1)]
        self._steps: list[list[Any]] = [[] for _ in self._tests]
        for test in tests:
            self._tests[max(map(places.__getitem__, test.needs), default=0)].append(test)
        for step in plan.steps.values():
            self._steps[max(map(places.__getitem__, step.needs), default=0)].append(step)
        self._settled = {
            place
            for variable, place in places.items()
            if variable not in plan.needs(limit)
            and not any(variable in test.needs for tests in self._tests[place + 1 :] for test in tests)
        }
        """The places of the variables on which nothing later depends, so that one good value is enough."""
        self._order = count()
        self._queue: list[tuple[int, int, int, Iterator[tuple[int, _Partial]], _Partial]] = []
        self._offer(self._sizings())

    def within(self, attempts: int) -> Iterator[Found]:
        """It goes on from where it last stopped."""
        for _ in range(attempts):
            if not self._queue:
                return
            cost, _, _, later, state = heapq.heappop(self._queue)
            evaluator = None
            with suppress(InputError):
                evaluator = self._evaluated(cost, state)
            if evaluator is None or len(state.values) not in self._settled:
                self._offer(later)
            if evaluator and len(state.values) < len(self._variables):
                self._offer(self._extensions(cost, state._replace(evaluator=evaluator)))
            elif evaluator:
                with suppress(InputError):
                    yield self._found(state, evaluator)

    def _offer(self, choices: Iterator[tuple[int, _Partial]]) -> None:
        """Queue the first of some choices, whose costs rise. The rest wait until it has been tried."""
        for cost, state in islice(choices, 1):
            heapq.heappush(self._queue, (cost, -len(state.values), next(self._order), choices, state))

    def _sizings(self) -> Iterator[tuple[int, _Partial]]:
        options = [self._sizes_of(name) for name in self._dimensions]
        ranked: list[tuple[int, tuple[Dim, ...]]] = [(0, ())]
        for choices in options:
            longer = [(cost + more, (*sizes, one)) for (cost, sizes), (more, one) in product(ranked, choices)]
            ranked = sorted(longer, key=lambda pair: pair[0])[:_SIZINGS]
        for cost, chosen in ranked:
            sizes = dict(zip(self._dimensions, chosen, strict=True))
            yield cost, _Partial(sizes, (), ByChainRule(Eventually(self._parameter, sizes), {}))

    def _sizes_of(self, name: Dim) -> list[tuple[int, Dim]]:
        n = self._parameter
        if name == n:
            return [(0, n)]
        # An index must be a single place, and two that differ need two.
        growing = [(1, n + 1), (3, n + 2)] if name in self._indexed else [(1, n), (3, 2 * n), (3, n + 1)]
        written = [int(x) + more for x in self._numbers if x.denominator == 1 for more in (0, 1)]
        larger = [(3, Integer(k)) for k in dict.fromkeys([3, *written]) if 3 <= k <= MAX_PLACES]
        return [(0, ONE), (2, Integer(2)), *larger, *([] if size(name) in self._fixed else growing)]

    def _extensions(self, cost: int, state: _Partial) -> Iterator[tuple[int, _Partial]]:
        variable = self._variables[len(state.values)]
        rows, columns = (dimension(side.xreplace(state.sizes)) for side in variable.size)
        choices = _choices(variable, rows, columns, self._parameter, variable in self._fixed)
        for more, value, pattern in choices:
            yield cost + more, _Partial(state.sizes, (*state.values, value), state.evaluator, pattern)

    def _evaluated(self, cost: int, state: _Partial) -> Evaluator | None:
        evaluator = self._with_last_value(state)
        for test in self._tests[len(state.values)]:
            if not test.passes(evaluator):
                if test.hypothesis is not None and state.pattern is not None:
                    self._offer(
                        (cost, other) for other in self._rescaled(state, state.pattern, test.hypothesis)
                    )
                return None
        return evaluator

    def _with_last_value(self, state: _Partial) -> Evaluator:
        before = state.evaluator
        evaluator = ByChainRule(before.algebra, dict(before.known), before.gram)
        if state.values:
            evaluator.known[self._variables[len(state.values) - 1]] = evaluator.value(state.values[-1])
        for step in self._steps[len(state.values)]:
            step.run(evaluator)
        return evaluator

    def _rescaled(self, state: _Partial, pattern: Term, hypothesis: Relation) -> list[_Partial]:
        """At and beside the scales that balance the hypothesis, if it is linear in them or their squares."""

        def scaled(scale: Term) -> _Partial:
            return state._replace(values=(*state.values[:-1], _times(scale, pattern)), pattern=None)

        if (gap := _imbalance(hypothesis)) is None:
            return []
        first, second = (
            self._with_last_value(scaled(as_term(k))).value(gap).means.get((0, 0), germs.germ(0))
            for k in (1, 2)
        )
        if not (second - first).sign:
            return []
        step = first / (first - second)
        balanced = [step + 1, *([germs.square_root(step * 3 + 1)] if (step * 3 + 1).sign > 0 else [])]
        scales = balanced
        if isinstance(hypothesis, Comparison) and hypothesis.sign != "==":
            scales = [near for x in balanced for near in (x, x * 2, x / 2, x + 1, x - 1)]
        return [scaled(as_formula(scale, size(self._parameter))) for scale in scales]

    def _found(self, state: _Partial, evaluator: Evaluator) -> Found:
        terms = dict(zip(self._variables, state.values, strict=True))
        terms |= {variable: step.recipe for variable, step in self._plan.steps.items()}
        values = {variable: evaluator.known[variable] for variable in terms}
        members = Members(self._parameter, state.sizes, values, evaluator.gram)
        return Found(Recipe(self._parameter, state.sizes, terms), members, self._plan)


def _in_order(plan: Plan, limit: Tends, hypotheses: Sequence[Relation]) -> list[Variable]:
    """The drawn variables, so that a choice meets the hypotheses that it may break as early as it can."""
    order: dict[Variable, None] = {}
    open_needs = [plan.needs(hypothesis) for hypothesis in hypotheses]
    chosen = plan.needs(limit.driver).union(name for name in limit.fixed if name.shape)
    while len(order) < len(plan.traits):
        order |= dict.fromkeys(
            sorted(filter(chosen.__contains__, plan.traits), key=lambda v: v not in limit.fixed)
        )
        open_needs = [needs for needs in open_needs if not needs <= order.keys()]
        # A fixed name cannot adapt to the others, so its hypotheses are the likeliest to fail.
        chosen = max(
            open_needs,
            key=lambda needs: (
                len(needs.intersection(limit.fixed).difference(order)),
                len(needs & order.keys()),
            ),
            default=frozenset(plan.traits),
        )
    return list(order)


def _parameter(limit: Tends, sizes: list[Dim], indexed: set[Dim], variables: list[Variable]) -> Dim:
    """The driver if that is a dimension, and otherwise a letter that the claim does not use."""
    for name in sizes:
        if limit.motion.is_driver(size(name)) and name not in indexed:
            return name
    taken = {name.name for name in (*sizes, *variables)} | {
        getattr(term, "name", "") for term in limit.walk()
    }
    return dimension(
        next(name for name in ("n", "N", *(f"n_{k}" for k in range(len(taken)))) if name not in taken)
    )


def _numbers(hypotheses: Sequence[Relation]) -> list[Fraction]:
    """Those with which dimensions are compared."""
    about_sizes = [hypothesis for hypothesis in hypotheses if not hypothesis.variables]
    return [term.value for hypothesis in about_sizes for term in hypothesis.walk() if type(term) is Number]


def _pinned(name: Term) -> Relation | None:
    """An equation that a fixed abbreviation may meet by rescaling the last of its variables."""
    is_square = type(name) is Named and name.size[0] == name.size[1] and not name.is_random
    return equal(tr(name), 2) if is_square else None


def _imbalance(hypothesis: Relation) -> Term | None:
    if isinstance(hypothesis, Comparison) and hypothesis.sign != "!=" and not hypothesis.left.is_random:
        gap = hypothesis.left - hypothesis.right
        return tr(gap) if gap.size[0] == gap.size[1] else None
    if isinstance(hypothesis, Property) and hypothesis.name == "unit-diagonal":
        return tr(hypothesis.operands[0]) - size(hypothesis.operands[0].size[0])
    return None


@lru_cache(maxsize=256)
def _choices(
    variable: Variable, rows: Dim, columns: Dim, parameter: Dim, is_fixed: bool
) -> list[tuple[int, Term, Term | None]]:
    """Each with its cost, and with its pattern if that is not scaled."""
    if type(variable) is Coordinate:
        singles = int(rows.as_coeff_Add()[0])
        return [(place, _unit(rows, place), None) for place in range(min(singles, 3))]
    n = size(parameter)
    scales: list[tuple[int, Any]] = [(0, 1), (2, _HALF), (2, 2), (3, -1), (3, 0), (4, Fraction(1, 10))]
    if not is_fixed:
        scales += [(1, n), (1, 1 / n), (2, sqrt(n)), (2, 1 / sqrt(n)), (3, n**2), (3, 1 / n**2)]
        scales += [(3, n / (n + 1)), (3, 1 / (2 * sqrt(n))), (4, -n)]
    patterns = [(0, as_term(1))] if type(variable) is Scalar else list(_patterns(rows, columns, parameter))
    choices = [
        (cost + more, _times(as_term(scale), pattern), pattern if scale == 1 else None)
        for (cost, pattern), (more, scale) in product(patterns, scales)
    ]
    return sorted(choices, key=lambda choice: choice[0])


def _patterns(rows: Dim, columns: Dim, n: Dim) -> Iterator[tuple[int, Term]]:
    if rows == columns:
        yield 0, I(rows)
        if rows != ONE:
            yield 2, (I(rows) + ones(rows) @ ones(rows).T) / 2
            yield 3, ones(rows) @ ones(rows).T
        if rows == 2:
            yield 1, block([[1, 0], [0, size(n)]])
            yield 1, block([[1, 0], [0, 1 / size(n)]])
    elif (columns - rows).subs(n, MAX_PLACES + 1) > 0:
        yield from ((cost, pattern.T) for cost, pattern in _patterns(columns, rows, n))
    elif columns == ONE:
        yield 0, ones(rows)
        if rows.as_coeff_Add()[0]:
            yield 2, _unit(rows, 0)
    else:
        if rows == columns * n:
            places = range(int(columns))
            yield 0, block([[ones(n) if i == j else Z(n, 1) for j in places] for i in places])
        if rows == 2 * columns:
            yield 0, stack(I(columns), I(columns))
        with suppress(InputError):
            spare = Z(rows - columns, columns)
            yield 1, stack(I(columns), spare) if columns.is_Integer else stack(spare, I(columns))
        yield 3, ones(rows) @ ones(columns).T


def _unit(length: Dim, place: int) -> Term:
    """That column of the identity."""
    if length == ONE:
        return I(1)
    before, after = ([Z(rest, 1)] if rest != 0 else [] for rest in (place, length - place - 1))
    return stack(*before, I(1), *after)


def _times(scale: Term, pattern: Term) -> Term:
    if scale == as_term(1):
        return pattern
    return scale if pattern == as_term(1) else scale * pattern


def as_formula(value: Germ, n: Term) -> Term:
    """The germ as a term in n."""
    if isinstance(value, Surd):
        root = _times(as_formula(value.b, n), sqrt(as_formula(value.c, n)))
        return as_formula(value.a, n) + root if value.a.sign else root
    assert isinstance(value, Ratio)
    if value.is_constant:
        return _polynomial(value.top, n)
    whole = value.top.denom().lcm(value.bottom.denom())
    top, bottom = (_polynomial(part * whole, n) for part in (value.top, value.bottom))
    return top if bottom == as_term(1) else top / bottom


def _polynomial(polynomial: Any, n: Term) -> Term:
    total: Term | None = None
    for degree, coefficient in reversed(list(enumerate(polynomial.coeffs()))):
        if coefficient:
            factor = as_term(abs(Fraction(int(coefficient.p), int(coefficient.q))))
            term = _times(factor, n if degree == 1 else n**degree) if degree else factor
            if total is None:
                total = term if coefficient > 0 else -term
            else:
                total = total + term if coefficient > 0 else total - term
    return as_term(0) if total is None else total
