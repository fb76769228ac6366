"""Tells each fact of a certificate in the shortest way that the kernel confirms."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from fisym.errors import InputError
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.present.explanation import reasons
from fisym.present.explanation.calculation import OutOfSight
from fisym.present.explanation.chains import TooLong
from fisym.present.explanation.citing import Citer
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
from fisym.prover.budget import Exhausted
from fisym.prover.scope import Scope
from fisym.suite.records.proofs import Part

_SHORT_ENOUGH = 4.5
"""In lines. Once a fact can be told in so few, no other way is tried."""

_WORTH_A_SEARCH = 14
"""In lines. An inequality that takes more is searched for again."""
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


class Narrator:
    def __init__(
        self, scope: Scope, proofs: Sequence[tuple[Relation, Fact]], claims: Mapping[Theorem, str]
    ) -> None:
        self._kit, self._proofs = Toolkit(scope, proofs), proofs
        self._citer = Citer(self._kit, claims, self._plan)
        self._equations = Equations(self._kit, self._citer)
        self._inequalities = Inequalities(self._kit, self._citer, self._equations)

    def parts(self) -> tuple[Part, ...]:
        stated = []
        for relation, fact in self._proofs:
            plan = self._plan(relation, fact)
            if step := self._citer.repeated(plan):
                for links in (step.links, backwards(step.links)):
                    ends = links[0].relation.operands[0], links[-1].relation.operands[1]
                    if list(map(str, ends)) == list(map(str, relation.operands)):
                        plan = Plan(relation, links, plan.assuming, fact)
            stated.append(plan)
            self._citer.plans.setdefault(fact, stated[-1])
        return as_parts(stated)

    def _plan(self, relation: Relation, fact: Fact) -> Plan:
        """The shortest way found to tell the fact, of those whose every line the kernel confirms."""
        assuming = cases_of(self._kit.scope, [fact])
        best = None
        self._citer.open.add(fact)
        for telling, enough in self._attempts(relation, fact):
            if best and best.cost <= enough:
                break
            with suppress(*_UNTOLD):
                plan = Plan(relation, [*map(self._citer.without_circles, telling() or ())], assuming, fact)
                if plan.links and (best is None or plan.cost < best.cost):
                    self._kit.confirmer.confirm(plan)
                    best = plan
        self._citer.open.remove(fact)
        return best or _in_one_line(self._kit.scope, relation, fact)

    def _attempts(self, relation: Relation, fact: Fact) -> Iterator[tuple[Telling, float]]:
        """Each way to tell the fact, with the length at which it is not worth trying."""
        yield from ((telling, _SHORT_ENOUGH) for telling in self._tellings(relation, fact))
        is_sign = fact.predicate in (SEMIDEFINITE, DEFINITE)
        if is_sign and isinstance(relation, Comparison) and len(self._citer.open) == 1:
            yield partial(self._inequalities.simplified_first, relation, fact), _WORTH_A_SEARCH

    def _tellings(self, relation: Relation, fact: Fact) -> Iterator[Telling]:
        if fact.rule == "assume":
            yield lambda: [Link(relation, self._citer.cite(fact), [fact])]
            return
        if fact.predicate == ZERO and isinstance(relation, Comparison | Property):
            yield from self._equations.tellings(relation, fact)
        if fact.predicate in (SEMIDEFINITE, DEFINITE) and isinstance(relation, Comparison):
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
