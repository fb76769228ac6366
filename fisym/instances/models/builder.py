"""One attempt at an instance: each variable in turn gets a value that meets the conditions it completes.

Where that fails, the variables are solved for all at once.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import permutations
from random import Random
from typing import TYPE_CHECKING, Any

from flint import fmpq

from fisym.errors import InputError
from fisym.instances.models.contents import as_comparisons, is_equation, is_zero
from fisym.instances.models.curves import solve_on_a_curve
from fisym.instances.models.draw_families import draw_shift, draw_structured
from fisym.instances.models.draws import GENERIC_STYLES, STYLES, SYMMETRIC_TRAITS, draw_matrix, is_special
from fisym.instances.models.equations import is_affine, solve_affine
from fisym.instances.models.pacing import Pacing
from fisym.instances.models.plan import Plan, Step
from fisym.instances.models.sizes import Sizes
from fisym.logic.terms.nodes import Variable
from fisym.logic.terms.relations import Comparison, Relation
from fisym.numeric.algebraic import Algebraic
from fisym.numeric.evaluator import ByChainRule, Evaluator
from fisym.numeric.exact import SMALL_ORDER, Exact
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.instance import Instance
from fisym.numeric.judge import ALGEBRAIC_STEPS, Judge
from fisym.numeric.matrices import Mat, is_exact, is_index
from fisym.numeric.meter import Meter
from fisym.numeric.tolerant import Tolerant

if TYPE_CHECKING:
    from fisym.instances.models.joint import JointSolver

PLAIN_STYLES = tuple(STYLES)
ALL_STYLES = (*PLAIN_STYLES, "structured", "structured", "structured", "scaled", "scaled", "faint")
_CHANCE_OF_A_CURVE = 0.15
_UNSCALABLE = frozenset(["coordinate", "orthogonal", "unit-diagonal"])
_DIVISORS = (2, 5, 10, 20, 100)
_ROOM_FAILURES = 3
_RESCALINGS = (fmpq(1, 3), fmpq(1, 10), fmpq(10), fmpq(1, 100), fmpq(1000), fmpq(1, 10**4))


@dataclass(frozen=True)
class Candidate:
    """Values that meet all of a plan's conditions."""

    plan: Plan
    sizes: Sizes
    evaluator: Evaluator

    @cached_property
    def drawn(self) -> dict[Variable, Mat]:
        return {variable: self.evaluator.known[variable] for variable in self.plan.traits}

    @property
    def is_exact(self) -> bool:
        known, gram = self.evaluator.known, self.evaluator.gram
        return all(is_exact(known[v]) for v in self.plan.shown.variables) and (gram is None or is_exact(gram))

    @property
    def is_degenerate(self) -> bool:
        return any(map(is_special, self.drawn.values()))

    @property
    def is_rounded(self) -> bool:
        """Whether some condition was taken to hold as its sides agreed to many digits."""
        return getattr(self.evaluator.algebra, "rounded", False)

    def instance(self) -> Instance:
        values = {variable: self.evaluator.known[variable] for variable in self.plan.shown.variables}
        return Instance(self.plan.dimensions(self.sizes), values, self.evaluator.gram)

    @contextmanager
    def judged(self, meter: Meter) -> Iterator[Judge | None]:
        """Its judge, whose work goes on the meter, or None if its values cannot be made exact."""
        judge, own = None, Meter(ALGEBRAIC_STEPS)
        with suppress(InputError):
            judge = Judge(self._without_balls(own).instance())
        yield judge
        meter.left -= own.spent + (judge.steps if judge else 0)

    def _without_balls(self, meter: Meter) -> "Candidate":
        if self.is_exact or isinstance(self.evaluator.algebra, Algebraic):
            return self
        evaluator = ByChainRule(Algebraic(self.plan.dimensions(self.sizes), meter), dict(self.drawn.items()))
        for step in self.plan.steps.values():
            step.run(evaluator)
        return Candidate(self.plan, self.sizes, evaluator)


@dataclass
class _Stage:
    """What becomes computable when one more variable has its value."""

    variable: Variable | None
    steps: list[Step] = field(default_factory=list)
    conditions: list[Relation] = field(default_factory=list)
    affine: list[Comparison] | None = None
    curved: list[Comparison] = field(default_factory=list)
    """The equations that are not affine in the variable."""

    @cached_property
    def is_bounded(self) -> bool:
        """Whether it has inequalities between two sides that are not zero, and no equations."""
        comparisons = [c for c in self.conditions if isinstance(c, Comparison)]
        two_sided = any(not any(map(is_zero, c.operands)) for c in comparisons)
        return two_sided and all(c.sign != "==" for c in comparisons)


class Builder:
    def __init__(self, plan: Plan, random: Random, meter: Meter) -> None:
        self.plan = plan
        self._random = random
        self._meter = meter
        self._order = tuple(plan.traits)
        self._indices = [variable for variable in self._order if "coordinate" in plan.traits[variable]]
        self._stages: dict[tuple[Variable, ...], list[_Stage]] = {}
        self._has_solved = self._has_strayed = False
        self._stuck: tuple[Variable | None, dict[Variable, Mat]] = None, {}
        """The variable that the last attempt could not give a value, and the values before it."""
        self._room_failures = 0
        self._pacing = Pacing(random)
        self.allows_irrationals = False

    def attempt(
        self, sizes: Sizes, style: str, tries: int = 4, fixed: Mapping[Variable, Mat] | None = None
    ) -> Candidate | None:
        """A candidate in ALL_STYLES, "mixed" or "shift", with `tries` for each variable not `fixed`."""
        if not self.plan.sizes.allows(sizes):  # This settles the conditions without variables.
            return None
        fixed = fixed or {}
        if not tries or style == "shift" or self.plan.sources.noises:
            return self._in_turn(sizes, style, tries, fixed)
        pacing, is_generic = self._pacing, style in GENERIC_STYLES
        solves_first = is_generic and pacing.solves_first(sizes)
        if solves_first and (solved := self._jointly(sizes, style, fixed)):
            return solved
        before, drawn = self._meter.spent, self._in_turn(sizes, style, tries, fixed)
        if not drawn and not fixed:
            drawn = self._with_more_room(sizes, style)
        # A variable that did not keep its first draw is apt to end at zero, or the like.
        if drawn and not (is_generic and self._has_strayed and drawn.is_degenerate):
            pacing.note_hit(is_generic)
            return drawn
        pacing.note_miss(self._meter.spent - before, is_generic)
        if solves_first or not pacing.solves_after_a_miss(sizes, is_generic):
            return drawn
        if drawn and all(map(is_exact, drawn.drawn.values())):
            self._joint.remember(sizes, drawn.drawn)
        return self._jointly(sizes, style, fixed) or drawn

    def _with_more_room(self, sizes: Sizes, style: str) -> Candidate | None:
        """A definite matrix that makes up a shortfall, as a standardized model's Ψ, needs the rest small."""
        stuck, earlier = self._stuck
        traits = self.plan.traits
        scalable = [v for v in earlier if traits[v].isdisjoint(_UNSCALABLE) and is_exact(earlier[v])]
        if not (
            scalable and stuck and traits[stuck] & {"pd", "psd"} and self._room_failures < _ROOM_FAILURES
        ):
            return None
        self._room_failures += 1
        scalable = [v for v in scalable if "pd" not in traits[v]] or scalable
        for divisor in _DIVISORS:
            smaller = earlier | {variable: earlier[variable] / divisor for variable in scalable}
            if found := self._in_turn(sizes, style, 1, smaller):
                self._room_failures = -_ROOM_FAILURES
                return found
        return None

    @property
    def has_solved_jointly(self) -> bool:
        return self._pacing.has_solved

    @cached_property
    def _joint(self) -> "JointSolver":
        from fisym.instances.models.joint import JointSolver  # It loads NumPy, which most claims never need.

        return JointSolver(self.plan, self._random, self._meter)

    def _jointly(self, sizes: Sizes, style: str, fixed: Mapping[Variable, Mat]) -> Candidate | None:
        before, found = self._meter.spent, None
        checked = partial(self._in_turn, sizes, style, 0)
        with suppress(Undecided):
            if values := self._joint.solve(sizes, style, fixed, checked):
                found = checked(values)
        self._pacing.note_solving(
            sizes, self._meter.spent - before, bool(found), bool(found and found.is_degenerate)
        )
        return found

    def _in_turn(
        self, sizes: Sizes, style: str, tries: int, fixed: Mapping[Variable, Mat]
    ) -> Candidate | None:
        self._has_strayed, self._stuck = False, (None, {})
        if not all(is_index(fixed[index]) for index in self._indices if index in fixed):
            return None
        order = self._order
        if self._has_solved and tries and self._random.random() < 0.5:
            # The last variable of an equation is solved for, and the right one to solve for is not known.
            order = tuple(self._random.sample(order, len(order)))
            if self._random.random() < 0.5:
                order = tuple(sorted(order, key=self._solvable.__contains__))
        if 0 < len(fixed) < len(order):
            order = tuple(sorted(order, key=lambda variable: variable not in fixed))
        evaluator: Evaluator | None = ByChainRule(self._algebra(sizes), {})
        try:
            self._meter.spend(5)
            for stage in self._stages_in(order):
                if evaluator is None:
                    break
                if stage.variable is None or (fixed and stage.variable in fixed):
                    evaluator = self._checked(evaluator, stage, fixed.get(stage.variable))  # type: ignore[arg-type]
                else:
                    known, evaluator = (
                        evaluator.known,
                        self._fill(evaluator, stage, stage.variable, style, tries),
                    )
                    if evaluator is None:
                        self._stuck = stage.variable, {v: known[v] for v in order if v in known}
        except Undecided:
            return None
        return None if evaluator is None else Candidate(self.plan, sizes, evaluator)

    def varying(self, candidate: Candidate, variable: Variable) -> Callable[[Mat], Candidate | None]:
        """Gives the candidate with other values of one variable, and recomputes only what rests on it."""
        sizes, plan = candidate.sizes, self.plan
        if plan.steps:
            return lambda value: self.attempt(sizes, "small", 0, candidate.drawn | {variable: value})
        kept = {term: v for term, v in candidate.evaluator.known.items() if variable not in term.variables}
        stage = _Stage(variable, conditions=[c for c in plan.conditions if variable in c.variables])

        def with_value(value: Mat) -> Candidate | None:
            with suppress(Undecided):
                if evaluator := self._checked(ByChainRule(self._algebra(sizes), kept), stage, value):
                    return Candidate(plan, sizes, evaluator)
            return None

        return with_value

    def _algebra(self, sizes: Sizes) -> Exact:
        return (Algebraic if self.allows_irrationals else Tolerant)(self.plan.dimensions(sizes), self._meter)

    @cached_property
    def _solvable(self) -> set[Variable]:
        """The variables in which every equation that they are part of is affine."""
        plan = self.plan
        equations = list(filter(is_equation, plan.conditions))
        return {
            variable
            for variable in self._order
            if all(is_affine(e, variable, plan) for e in equations if variable in plan.needs(e))
        }

    def _stages_in(self, order: tuple[Variable, ...]) -> list[_Stage]:
        stages = self._stages.get(order)
        if stages is None:
            stages = self._stages[order] = [_Stage(None), *map(_Stage, order)]
            places = {variable: place for place, variable in enumerate(order, 1)}
            for step in self.plan.steps.values():
                stages[max(map(places.__getitem__, step.needs), default=0)].steps.append(step)
            for condition in self.plan.conditions:
                if condition.variables:
                    needs = self.plan.needs(condition)
                    stages[max(map(places.__getitem__, needs), default=0)].conditions.append(condition)
            if not (stages[0].steps or stages[0].conditions):
                del stages[0]
            self._meter.spend(len(self.plan.conditions))
        return stages

    def _fill(
        self, base: Evaluator, stage: _Stage, variable: Variable, style: str, tries: int
    ) -> Evaluator | None:
        for attempt in range(tries):
            # A generic instance stays generic for as long as there is hope.
            varied = style == "mixed" or attempt > (style == "generic")
            value = self._draw(base, variable, self._random.choice(ALL_STYLES) if varied else style)
            if value.nrows() > SMALL_ORDER:
                base.algebra.bounded(value)
            if filled := self._checked(base, stage, value):
                return filled
            self._has_strayed = True
            solution = self._solved(base, stage, variable, value, style)
            if solution is not None and (filled := self._checked(base, stage, solution)):
                return filled
            for factor in (
                _RESCALINGS if attempt == 0 and stage.is_bounded and variable not in self._indices else ()
            ):
                if filled := self._checked(base, stage, value * factor):
                    return filled
        return None

    def _draw(self, base: Evaluator, variable: Variable, style: str) -> Mat:
        random, traits = self._random, self.plan.traits[variable]
        algebra: Any = base.algebra
        rows, columns = algebra.shape(*variable.size)
        inverts = style == "structured" or "orthogonal" in traits
        self._meter.spend(
            4 + rows * columns // 2 + (inverts and rows * columns + max(rows, columns) ** 3 // 10)
        )
        if self.plan.shown.has_roots and random.random() < 0.5:
            traits |= {"square-of-rational"}
        if style == "structured" and "coordinate" not in traits:
            terms = self._order if random.random() < 0.7 else base.known
            others = [value for value in map(base.known.get, terms) if is_exact(value)]
            return draw_structured(random, rows, columns, others)
        if style == "shift":
            return draw_matrix(random, rows, columns, traits) if traits else draw_shift(random, rows, columns)
        if style in STYLES:
            return draw_matrix(random, rows, columns, traits, style)
        matrix = draw_matrix(random, rows, columns, traits, random.choice(PLAIN_STYLES[:2]))
        if traits & _UNSCALABLE:
            return matrix
        if style == "faint":  # Small beside the definite matrices, which can then make up any shortfall.
            return matrix if "pd" in traits else matrix / 100
        return matrix * self._scale()

    def _scale(self) -> Any:
        """A power of ten, at times beyond the longest number of the claim."""
        digits = self.plan.shown.digits
        exponent = self._random.choice((0, 0, 1, 1, 2, 3, 6, digits + 2, 2 * digits + 4))
        return fmpq(10) ** (exponent * self._random.choice((1, -1)))

    def _assigned(self, base: Evaluator, stage: _Stage, value: Mat) -> Evaluator:
        evaluator = ByChainRule(base.algebra, dict(base.known), base.gram)
        if stage.variable is not None:
            evaluator.known[stage.variable] = value
        for step in stage.steps:
            step.run(evaluator)
        return evaluator

    def _checked(self, base: Evaluator, stage: _Stage, value: Mat) -> Evaluator | None:
        self._meter.spend(2 + len(stage.conditions))
        try:
            evaluator = self._assigned(base, stage, value)
            return evaluator if all(map(evaluator.truth, stage.conditions)) else None
        except (Undefined, Undecided):
            return None

    def _solved(self, base: Evaluator, stage: _Stage, variable: Variable, start: Mat, style: str) -> Mat:
        """A value near `start` that meets more of the conditions, or None."""
        traits = self.plan.traits[variable]
        if stage.affine is None:
            comparisons = [c for condition in stage.conditions for c in as_comparisons(condition)]
            stage.affine = [c for c in comparisons if is_affine(c, variable, self.plan)]
            stage.curved = [
                c for c in comparisons if c.sign == "==" and c not in stage.affine and not c.left.is_random
            ]
        self._has_solved |= any(len(condition.variables) > 1 for condition in stage.conditions)
        if "coordinate" in traits or (traits & SYMMETRIC_TRAITS and start != start.transpose()):
            return None
        try:
            first = self._assigned(base, stage, start)
            for side, other in (
                sides for c in stage.affine if c.sign == "==" for sides in permutations(c.operands)
            ):
                if side == variable and variable not in self.plan.needs(other):
                    value = first.value(other)
                    return value if is_exact(value) or self.allows_irrationals else None
            if stage.curved and style != "shift" and self._random.random() < _CHANCE_OF_A_CURVE:
                self._meter.spend(400)
                zeros = {c: self._slack(first, c, style) for c in stage.curved}
                curve = partial(self._residual, base, stage, zeros)
                return solve_on_a_curve(curve, start, traits, self._random, base.algebra)
            unmet = [comparison for comparison in stage.affine if not first.truth(comparison)]
            if not unmet:
                return None
            moving = {variable, *(step.variable for step in stage.steps)}
            base.known.update({t: v for t, v in first.known.items() if moving.isdisjoint(t.variables)})
            # All the equations are solved, and at most one inequality.
            targets = {c: self._slack(first, c, style) for c in stage.affine if c.sign == "=="}
            violated = [comparison for comparison in unmet if comparison.sign != "=="]
            if violated and (len(violated) == len(unmet) or self._random.random() < 0.3):
                chosen = self._random.choice(violated)
                targets[chosen] = self._slack(first, chosen, style)
            residual = partial(self._residual, base, stage, targets)
            return solve_affine(residual, start, traits, nearest=self._random.random() < 0.5)
        except (Undefined, Undecided):
            return None

    def _residual(
        self, base: Evaluator, stage: _Stage, targets: dict[Comparison, Mat], value: Mat
    ) -> list[Any]:
        """By how much each comparison's left side less its right misses its target."""
        at = self._assigned(base, stage, value)
        entries = []
        for comparison, target in targets.items():
            gap = at.algebra.subtract(at.value(comparison.left), at.value(comparison.right))
            if not is_exact(gap):
                raise Undecided("The equations have irrational coefficients.")
            entries += (gap - target).entries()
        self._meter.spend(6 + len(entries) * (20 + value.nrows() * value.ncols()) // 40)
        return entries

    def _slack(self, evaluator: Evaluator, comparison: Comparison, style: str) -> Mat:
        """A value for the left side less the right."""
        if comparison.sign == "==":
            return evaluator.algebra.zero(*comparison.left.size)
        random, order = self._random, evaluator.value(comparison.left).nrows()
        traits = frozenset(["pd" if len(comparison.sign) == 1 else "psd"])
        slack = draw_matrix(
            random, order, order, traits, style if style in STYLES else random.choice(PLAIN_STYLES)
        )
        return slack / random.choice((1, 1, 2, 10, 100, 1000)) * (1 if comparison.sign[0] == ">" else -1)
