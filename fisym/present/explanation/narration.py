"""Tells each fact of a certificate in the shortest way that the kernel confirms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeGuard

from fisym.errors import InputError
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.nodes import Covariance
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.present.explanation import reasons
from fisym.present.explanation.calculation import OutOfSight
from fisym.present.explanation.chains import TooLong
from fisym.present.explanation.citing import Citer
from fisym.present.explanation.direction import without_loops, without_padding
from fisym.present.explanation.equations import Equations
from fisym.present.explanation.inequalities import Inequalities
from fisym.present.explanation.plans import (
    Link,
    Plan,
    Telling,
    as_parts,
    backwards,
    cases_of,
    in_one_go,
)
from fisym.present.explanation.reasons import is_derived
from fisym.present.explanation.toolkit import Toolkit
from fisym.present.purposes import as_written
from fisym.prover.budget import Budget, Exhausted
from fisym.prover.scope import Scope
from fisym.suite.records.proofs import Part

_SHORT_ENOUGH = 4.5
"""In lines. Once a fact can be told in so few, no other way is tried."""

_WORTH_A_SEARCH = 6
"""In lines. An inequality that takes more is searched for again."""
_FAR_TOO_LONG = 16
_LONGEST_STRETCH = 8
"""In lines. The number of stretches grows with the square of this."""
_STEPS, _SHARE = 1_200_000, 2 / 3
"""For the arithmetic of all the ways to tell a proof, and the part of what is left that one way may take."""
# A certificate may be too large or too deep to tell, or hold a polynomial that no term can express.
_UNTOLD = (TooLong, OutOfSight, RecursionError, Rejected, InputError, Exhausted)


def narrated(
    scope: Scope, proofs: Sequence[tuple[Relation, Fact]], claims: Mapping[Theorem, str]
) -> tuple[Part, ...]:
    with suppress(*_UNTOLD):
        return Narrator(scope, proofs, claims).parts()
    return as_parts([_in_one_line(scope, relation, fact) for relation, fact in proofs])


def _in_one_line(scope: Scope, relation: Relation, fact: Fact) -> Plan:
    return Plan(relation, [Link(relation, in_one_go(scope, fact), [fact])], cases_of(scope, [fact]), fact)


def _is_inequality(relation: Relation, fact: Fact) -> TypeGuard[Comparison]:
    return fact.predicate in (SEMIDEFINITE, DEFINITE) and isinstance(relation, Comparison)


def _beyond_covariances(plan: Plan) -> float:
    """Its cost without the steps that work out a covariance, which no other way would save."""
    steps = [step for step in plan.with_its_steps() if step is not plan]
    return plan.cost - sum(
        step.own_cost for step in steps if type(as_written(step.statement.operands[0])) is Covariance
    )


class Narrator:
    def __init__(
        self, scope: Scope, proofs: Sequence[tuple[Relation, Fact]], claims: Mapping[Theorem, str]
    ) -> None:
        self._kit, self._proofs = Toolkit(scope, proofs), proofs
        self._work = Budget(_STEPS)
        self._citer = Citer(self._kit, claims, self._plan)
        self._equations = Equations(self._kit, self._citer)
        self._inequalities = Inequalities(self._kit, self._citer, self._equations)

    def parts(self) -> tuple[Part, ...]:
        stated, improved = [], set[Plan]()
        for relation, fact in self._proofs:
            plan = self._plan(relation, fact)
            self._improve(plan, improved)
            if step := self._citer.repeated(plan):
                for links in (step.links, backwards(step.links)):
                    ends = links[0].relation.operands[0], links[-1].relation.operands[1]
                    if list(map(str, ends)) == list(map(str, relation.operands)):
                        plan = Plan(relation, links, plan.assuming, fact)
            stated.append(plan)
            self._citer.plans.setdefault(fact, stated[-1])
        return as_parts(stated)

    def _plan(self, relation: Relation, fact: Fact) -> Plan:
        best = self._shortest(relation, fact, self._tellings(relation, fact), _SHORT_ENOUGH)
        if self._citer.open and _is_inequality(relation, fact):
            # Told badly, a step would rule out a proof that is good.
            fractions = self._inequalities.as_fractions(relation, fact)
            best = self._shortest(relation, fact, fractions, _FAR_TOO_LONG, best)
        return best or _in_one_line(self._kit.scope, relation, fact)

    def _improve(self, plan: Plan, seen: set[Plan]) -> None:
        """Puts a plainer proof in the place of each long inequality's, from the claim down to its steps."""
        seen.add(plan)
        relation, fact = plan.statement, plan.fact
        if fact and _is_inequality(relation, fact) and not plan.assuming:
            others = self._inequalities.other_ways(relation, fact)
            plan.links = (self._shortest(relation, fact, others, _WORTH_A_SEARCH, plan) or plan).links
        if fact and not plan.assuming:
            self._tighten(plan, fact)
        for step in plan.steps:
            if step not in seen:
                self._improve(step, seen)

    def _tighten(self, plan: Plan, fact: Fact) -> None:
        """Looks for a shorter way across each stretch of its equations, the longest first."""
        for count in range(min(len(plan.links), _LONGEST_STRETCH), 1, -1):
            start = 0
            while start + count <= len(plan.links) and self._kit.router.work > 0:
                telling = partial(self._equations.bridged, plan.links, start, start + count)
                plan.links = (
                    self._shortest(plan.statement, fact, iter([telling]), _SHORT_ENOUGH, plan) or plan
                ).links
                start += 1

    def _shortest(
        self,
        relation: Relation,
        fact: Fact,
        tellings: Iterator[Telling],
        enough: float,
        known: Plan | None = None,
    ) -> Plan | None:
        """Of the ways whose every line the kernel confirms. None of them may rest on the `known` one."""
        best, assuming = known, cases_of(self._kit.scope, [fact])
        self._citer.open.add(fact)
        with suppress(*_UNTOLD), self._work.metering():
            while not (best and _beyond_covariances(best) <= enough) and (telling := next(tellings, None)):
                plan = Plan(relation, [], assuming, fact, penalty=known.penalty if known else 0)
                attempt = partial(self._if_shorter, plan, telling, best, known)
                best = self._work.within(self._work.share(_SHARE), attempt) or best
        self._citer.open.remove(fact)
        return best

    def _if_shorter(self, plan: Plan, telling: Telling, best: Plan | None, known: Plan | None) -> Plan | None:
        with suppress(*_UNTOLD):
            links = without_loops([*map(self._citer.without_circles, telling() or ())])
            plan.links = links if plan.assuming else without_padding(links)
            is_circular = any(step is known for step in plan.with_its_steps())
            if plan.links and (best is None or plan.cost < best.cost) and not is_circular:
                self._kit.confirmer.confirm(plan)
                return plan
        return None

    def _tellings(self, relation: Relation, fact: Fact) -> Iterator[Telling]:
        if fact.rule == "assume":
            yield lambda: [Link(relation, self._citer.cite(fact), [fact])]
            return
        if fact.predicate == ZERO and isinstance(relation, Comparison | Property):
            yield from self._equations.tellings(relation, fact)
        if _is_inequality(relation, fact):
            tellings: list[Telling] = []
            with suppress(*_UNTOLD):
                tellings += self._inequalities.tellings(relation, fact)
            yield from tellings[:1]
            if len(self._citer.open) == 1:
                yield partial(self._inequalities.proved_again, relation, fact)
            yield from tellings[1:]
        if not self._kit.is_huge and not (is_derived(fact) or reasons.is_built(fact)):
            yield partial(self._equations.by_its_rule, relation, fact)
        if isinstance(relation, Property) and fact.predicate != ZERO and len(relation.operands) == 1:
            yield partial(self._equations.in_a_plain_form, relation, fact)
