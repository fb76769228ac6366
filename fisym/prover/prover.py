"""The engine: proves judgements from a list of facts, by taking the turns of its scope's schedule."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, NONZERO, SEMIDEFINITE, ZERO, Judgement
from fisym.prover.algebra import is_square
from fisym.prover.matcher import Matcher
from fisym.prover.ranks import Ranks
from fisym.prover.rewriting.certificates import Use
from fisym.prover.rewriting.equations import Equations
from fisym.prover.rewriting.traces import Traces
from fisym.prover.signs import Signs
from fisym.prover.tactic import Goal, Turn
from fisym.prover.unfolding import unfolded

if TYPE_CHECKING:
    from fisym.prover.scope import Scope

_SETTLING_STEPS = 1500
_GLANCE_STEPS = 15_000
_DEEPEST_SUBGOAL = 6
# A subgoal that failed is tried again only with so many times the steps.
_RETRY_FACTOR = 2
# A prover of its own is not worth setting up for less.
_LEAST_STEPS_APART = 5000


class Prover:
    def __init__(
        self, scope: "Scope", facts: Iterable[Fact], unfolding: bool = False, heavy: tuple[str, ...] = ()
    ) -> None:
        """With `unfolding` it may use every definition. Letters of the `heavy` kinds are rewritten away."""
        self.scope, self.unfolding, self.heavy = scope, unfolding, heavy
        self.algebra, self.structure, self.budget = scope.algebra, scope.structure, scope.budget
        self.library = scope.library
        self.facts: list[Fact] = []
        self.known: dict[Judgement, Fact] = {}
        self.signs, self.ranks, self.traces = Signs(self), Ranks(self), Traces(self)
        self.matcher = Matcher(self)
        self.tried: set[Hashable] = set()
        self._unread: list[Fact] = []
        self._served: tuple[Poly, ...] = ()
        self._waiting: tuple[Judgement, ...] = ()
        self._subgoals: dict[tuple[Poly, bool], Fact] = {}
        self._failed_with: dict[tuple[Poly, bool], int] = {}
        for fact in facts:
            self.learn(fact)

    def afresh(self) -> "Prover":
        """A prover with the same facts, and none of the rules that this one has piled up."""
        fresh = Prover(self.scope, self.facts, self.unfolding, self.heavy)
        fresh._served, fresh._waiting, fresh._subgoals = self._served, self._waiting, self._subgoals
        fresh.library, fresh._failed_with = self.library, self._failed_with
        fresh.matcher.follow(self.matcher)
        return fresh

    @property
    def is_outermost(self) -> bool:
        return not self._served

    def learn(self, fact: Fact) -> None:
        if self.known.setdefault((fact.predicate, fact.arguments), fact) is fact:
            self.facts.append(fact)
            self._unread.append(fact)
            self.signs.forget_failures()

    def having(self, *predicates: Hashable) -> list[Fact]:
        return [fact for fact in self.facts if fact.predicate in predicates]

    def is_new(self, *attempt: Hashable) -> bool:
        """True the first time that it is asked about an attempt."""
        new = attempt not in self.tried
        self.tried.add(attempt)
        return new

    @cached_property
    def _equations(self) -> Equations:
        return Equations(self.scope, self.unfolding, self.heavy)

    @property
    def equations(self) -> Equations:
        while self._unread:
            self._equations.read(self._unread.pop(0))
        return self._equations

    def prove(self, judgement: Judgement, effort: int = 2) -> Fact | None:
        if judgement in self.known:
            return self.known[judgement]
        predicate, arguments = judgement
        if predicate == ZERO:
            return self.zero(arguments[0], effort)
        if predicate in (SEMIDEFINITE, DEFINITE):
            sign = self.sign(arguments[0], predicate == DEFINITE, effort)
            return self.algebra.weak(sign) if sign and predicate == SEMIDEFINITE else sign
        if predicate == INJECTIVE and (rank := self.ranks.injective(arguments[0], 0)):
            return rank
        self.matcher.notice(*arguments, with_bounds=effort > 0)
        goal = Goal(predicate, arguments, effort)
        return self.known.get(judgement) or next(self._proofs(self.scope.schedule.others[effort], goal), None)

    def sign(self, poly: Poly, strict: bool, effort: int) -> Fact | None:
        """That the polynomial is definite, or if not `strict` at least semidefinite."""
        if (sign := self._plain_sign(poly, strict)) or not effort or not is_square(poly):
            return sign
        return next(self._searched_signs(poly, strict, effort), None)

    def every_sign(self, poly: Poly, strict: bool) -> Iterator[Fact]:
        """The proof of each turn that finds one. Nothing is gained by going on after a plain one."""
        plain = self._plain_sign(poly, strict)
        yield from [plain] if plain else self._searched_signs(poly, strict, 2)

    def _searched_signs(self, poly: Poly, strict: bool, effort: int) -> Iterator[Fact]:
        known = len(self.facts)
        self.matcher.notice(poly, with_bounds=True)
        if len(self.facts) > known and (sign := self._plain_sign(poly, strict)):
            return iter([sign])
        goal = Goal(DEFINITE if strict else SEMIDEFINITE, (poly,), effort)
        return self._proofs(self.scope.schedule.inequalities[effort], goal)

    def _plain_sign(self, poly: Poly, strict: bool) -> Fact | None:
        sign = self.signs.of(poly)
        if not sign or sign.predicate == DEFINITE or not strict:
            return sign
        rank = self.ranks.injective(poly, 0)
        return rank and self.algebra.law("strict", sign, rank, P=poly)

    def subgoal(self, poly: Poly, strict: bool) -> Fact | None:
        """A sign that serves another. It gets a prover of its own and a share of the budget."""
        if sign := self.sign(poly, strict, 0) or self._subgoals.get((poly, strict)):
            return sign
        steps = self.budget.share(2 / 3)
        is_open = poly not in self._served and len(self._served) < _DEEPEST_SUBGOAL
        is_fresh = steps > _RETRY_FACTOR * self._failed_with.get((poly, strict), 0)
        if is_open and is_fresh and self.may_have_sign(poly, strict):
            inner = self.afresh()
            inner._served = (*self._served, poly)
            self._failed_with[poly, strict] = steps
            if sign := self.budget.within(steps, partial(inner.sign, poly, strict, 2)):
                self._subgoals[poly, strict] = sign
        return sign

    def glance(self, poly: Poly, strict: bool) -> Fact | None:
        """A sign that takes little finding. A search that is cut short may tear its prover's tables."""
        if not self.is_new("glance", poly, strict, len(self.facts)):
            return self._subgoals.get((poly, strict))
        sign = self.budget.within(_GLANCE_STEPS, partial(self.afresh().sign, poly, strict, 1))
        if sign:
            self._subgoals[poly, strict] = sign
        return sign

    def briefly(self, judgement: Judgement) -> Fact | None:
        """As `glance`, for any judgement."""
        if judgement in self._waiting or len(self._waiting) >= _DEEPEST_SUBGOAL:
            return None
        inner = self.afresh()
        inner._waiting = (*self._waiting, judgement)
        return self.budget.within(_GLANCE_STEPS, partial(inner.prove, judgement, 1))

    def may_have_sign(self, poly: Poly, strict: bool = False) -> bool:
        sample = self.scope.probe.sample(poly)
        return sample.looks_definite if strict else sample.may_be_semidefinite

    def may_hold(self, judgement: Judgement, is_worth_a_probe: bool = True) -> bool:
        """Whether a search for it has a chance. Building the probe may cost more than a brief search."""
        predicate, (poly, *_) = judgement
        if predicate not in (ZERO, SEMIDEFINITE, DEFINITE):
            return predicate in (INJECTIVE, NONZERO)
        if predicate != ZERO and self.equations.normal(poly - self.algebra.transpose(poly)).terms:
            return False
        if not (self.scope.subjects and (is_worth_a_probe or self.scope.has_probe)):
            return True
        sample = self.scope.probe.sample(poly)
        return sample.may_vanish if predicate == ZERO else self.may_have_sign(poly, predicate == DEFINITE)

    def zero(self, poly: Poly, effort: int = 0) -> Fact | None:
        if not poly.terms:
            return self.scope.workspace.combine([], poly.shape)
        self.matcher.notice(poly)
        goal = Goal(ZERO, (poly,), effort)
        goal.remainder = self.equations.normal(poly, goal.uses)
        for turn in self.scope.schedule.equations[effort]:
            if not goal.remainder.terms:
                break
            before = len(self.equations.given)
            if fact := self._take(turn, goal):
                return fact
            if turn.settles and len(self.equations.given) > before:
                goal.remainder = self.settle(goal.remainder, goal.uses, _SETTLING_STEPS)
        return None if goal.remainder.terms else self.equations.certify(goal.uses, poly)

    def _proofs(self, turns: Sequence[Turn["Prover"]], goal: Goal) -> Iterator[Fact]:
        for turn in turns:
            fact = self._take(turn, goal)
            if fact and (fact.predicate == DEFINITE or not goal.strict):
                yield fact

    def _take(self, turn: Turn["Prover"], goal: Goal) -> Fact | None:
        if turn.when and not turn.when(self, goal):
            return None
        prover, left = self, self.budget.left
        if turn.apart:
            if left <= _LEAST_STEPS_APART or not self.is_new(turn.tactic, goal.predicate, goal.arguments):
                return None
            prover = self.afresh()
            prover.equations.notice(*goal.arguments)
        if turn.share == 1 and turn.steps is None:
            return turn.tactic(prover, goal)
        steps = min(self.budget.share(turn.share), turn.steps or left)
        return self.budget.within(steps, partial(turn.tactic, prover, goal))

    def written_out(self, poly: Poly) -> Poly:
        """Without its abbreviations, unless this prover keeps them."""
        return unfolded(self.algebra, poly) if self.unfolding else poly

    def normal(self, poly: Poly) -> Poly:
        """The normal form under the rules found so far, inside traces too."""
        rest = self.equations.normal(poly)
        while self.traces.rewrite(rest):
            rest = self.equations.normal(rest)
        return rest

    def slots_of(self, matrix: Poly) -> list[Poly]:
        """One for each row of blocks, and none for a matrix without blocks."""
        sizes = self.algebra.partition_of(self.equations.normal(matrix))
        return self.algebra.alphabet.slots(sizes) if sizes else []

    def settled(self, poly: Poly) -> Poly:
        """The normal form after a little more completion."""
        return self.settle(poly, [], _SETTLING_STEPS)

    def transport(self, fact: Fact, *targets: Poly, effort: int = 1) -> Fact | None:
        """The same predicate of equal arguments."""
        for place, target in enumerate(targets):
            if target != fact.arguments[place]:
                if target.shape != fact.arguments[place].shape:
                    return None
                equation = self.zero(target - fact.arguments[place], effort)
                if equation is None:
                    return None
                fact = self.scope.workspace.rewrite(fact, equation, place)
        return fact

    def ratio(self, poly: Poly, other: Poly) -> Fraction | None:
        """The number r, not zero, for which poly = r · other under the rules found so far."""
        if poly.shape != other.shape:
            return None
        mine, theirs = self.normal(poly).terms, self.normal(other).terms
        if mine.keys() != theirs.keys():
            return None
        ratios = {Fraction(value) / theirs[monomial] for monomial, value in mine.items()}
        return ratios.pop() if len(ratios) == 1 else None

    def settle(self, rest: Poly, uses: list[Use], steps: int) -> Poly:
        """The normal form after about so many steps of completion, which stops once that is zero."""
        stop = self.budget.left - steps
        equations, traces = self.equations, self.traces
        while (rest := equations.normal(rest, uses)).terms:
            if traces.rewrite(rest):
                continue
            if self.budget.left < stop:
                break
            rules = len(equations.rewriter.rules)
            if traces.rewrite_everywhere(rest):
                continue
            stride = self.budget.left - stop
            if traces.tracked:
                stride = min(stride, 200 + 10 * rules)
            if not equations.rewriter.advance(stride, rest.terms) and rules == len(equations.rewriter.rules):
                break
        return rest
