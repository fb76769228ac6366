"""What a line says when it uses a fact, and which facts get a step of their own."""

from collections.abc import Callable, Mapping

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, ZERO
from fisym.logic.terms.dimensions import OMEGA
from fisym.logic.terms.nodes import Negative
from fisym.logic.terms.relations import Comparison, Property, Relation, equal, invertible, unequal
from fisym.present.explanation import reasons
from fisym.present.explanation.building import is_zero, length
from fisym.present.explanation.moves import Ground
from fisym.present.explanation.plans import (
    Citation,
    Link,
    Plan,
    in_one_go,
)
from fisym.present.explanation.reasons import RESTATING, is_derived, own_reason
from fisym.present.explanation.statements import is_equation
from fisym.present.explanation.summands import Summand
from fisym.present.explanation.toolkit import Toolkit
from fisym.prover.algebra import below, is_square, law_of
from fisym.suite.records.proofs import Reason

_MOST_STEPS = 80
_MOST_TERMS_OF_A_SIDE = 2
_DETOUR = 3
"""In lines, what it costs a reader that a step comes out of the blue."""
_LONGEST_STATEMENT, _LARGEST_POLYNOMIAL = 200, 2000
"""In symbols."""


class Citer:
    def __init__(
        self, kit: Toolkit, claims: Mapping[Theorem, str], plan: Callable[[Relation, Fact], Plan]
    ) -> None:
        self._kit, self._claims, self._plan = kit, claims, plan
        self.plans: dict[Fact | Ground, Plan] = {}
        self.open: set[Fact] = set()
        """The facts that are being told, which no line may cite."""

    def cite(self, fact: Fact) -> list[Citation]:
        """What a line says when it uses the fact: a hypothesis, a law with what that needs, or a step."""
        if fact in self.plans:
            return self.plans[fact].cited
        if step := self._with_the_same_sign(fact):
            return step.cited
        if law_of(fact) in RESTATING or (is_derived(fact) and len(set(fact.premises)) == 1):
            return self.cite(fact.premises[0])
        if fact.rule != "assume" and fact.predicate != ZERO and self._kit.evidence.is_evident(fact):
            return self._evidently(fact)
        if self._kit.evidence.inherited_sign(fact):
            return self.by_its_rule(fact)
        if fact.rule == "rewrite" and self._is_about_a_names_body(fact):
            return [citation for premise in fact.premises for citation in self.cite(premise)]
        if (
            fact.rule == "instantiate"
            and not reasons.is_built(fact)
            and law_of(fact) not in reasons.CONCLUDING
        ):
            return self.by_its_rule(fact)
        if self._kit.evidence.is_evident(fact):
            return [*filter(None, [own_reason(self._kit.scope, fact)])]
        return self._step(fact)

    def _is_about_a_names_body(self, rewritten: Fact) -> bool:
        """Whether it only says of a name's body what a hypothesis says of the name."""
        given, equation = rewritten.premises
        is_a_definition = [used.rule for used in below([equation]) if not is_derived(used)] == ["define"]
        return (
            given.rule == "assume"
            and is_a_definition
            and bool(self._kit.scope.algebra.lone_letter(given.poly))
        )

    def _with_the_same_sign(self, fact: Fact) -> Plan | None:
        """An earlier step that shows as much, though by another proof."""
        if fact.predicate not in (SEMIDEFINITE, DEFINITE) or self._kit.evidence.is_evident(fact):
            return None
        for told, plan in self.plans.items():
            is_as_strong = isinstance(told, Fact) and told.predicate in (DEFINITE, fact.predicate)
            if is_as_strong and plan.fact and not plan.assuming and self._is_same_sign(plan.fact, fact):
                return plan
        return None

    def _step(self, fact: Fact) -> list[Citation]:
        if fact not in self.plans:
            if self._is_too_long(fact) or len(self.plans) + len(self.open) > _MOST_STEPS or fact in self.open:
                return in_one_go(self._kit.scope, fact)
            if fact.arguments and fact.poly.shape == (OMEGA, OMEGA):
                # It has no statement of its own, but its law and what that needs can be named.
                return self.by_its_rule(fact) if law_of(fact) else in_one_go(self._kit.scope, fact)
            if fact.arguments and fact.poly.shape[0] == OMEGA:
                return self._step(self._kit.scope.algebra.law("transpose", fact, A=fact.poly))
            relation, told = self._as_told(fact)
            if is_equation(relation) and len(set(map(str, relation.operands))) == 1:
                return []  # Its sides differ only in how an identity is cut into blocks.
            plan = self._plan(relation, told)
            plan.penalty = _DETOUR if self._is_contrived(plan.statement, fact) else 0
            self.plans[fact] = self.repeated(plan) or plan
        return self.plans[fact].cited

    def _is_too_long(self, fact: Fact) -> bool:
        """A statement such as corr(u, v)² ≤ 1 is short, however many terms it multiplies out to."""
        size = max(map(self._kit.sight.size, fact.arguments), default=0)
        if size <= _LONGEST_STATEMENT or size > _LARGEST_POLYNOMIAL or fact.poly.shape[0] == OMEGA:
            return size > _LONGEST_STATEMENT
        return sum(map(length, self._kit.statements.of(fact).operands)) > _LONGEST_STATEMENT / 2

    def _is_contrived(self, statement: Relation, fact: Fact) -> bool:
        """Whether it looks like what the search's rewriting left: a long sum, or an equation about a sum."""
        if not isinstance(statement, Comparison):
            return False
        counts = [len(self._kit.speller.tidy(side).terms) for side in statement.operands]
        return max(counts) > _MOST_TERMS_OF_A_SIDE or (is_derived(fact) and counts[0] > 1)

    def _as_told(self, fact: Fact) -> tuple[Relation, Fact]:
        """A term that is semidefinite only because it is zero is shown to be zero."""
        relation = self._kit.statements.of(fact)
        if fact.predicate != SEMIDEFINITE or fact.rule != "rewrite" or fact.premises[0].poly.terms:
            return relation, fact
        assert isinstance(relation, Comparison)
        (left, right), equation = relation.operands, fact.premises[1]
        is_turned = "<" in relation.sign
        if type(left) is Negative and is_zero(right):
            left, is_turned = left.operands[0], not is_turned
        return equal(left, right), self._kit.scope.algebra.negated(equation) if is_turned else equation

    def repeated(self, plan: Plan) -> Plan | None:
        """The step or definition that an equation only says again: turned, transposed or multiplied out."""
        link, *others = plan.links
        step = link.citations[0] if len(set(link.citations)) == 1 and not others else None
        if isinstance(step, Reason) and step.kind == "definition" and step.relation is not None:
            step = Plan(step.relation, [link._replace(relation=step.relation)], plan.assuming, plan.fact)
        if not (isinstance(step, Plan) and is_equation(plan.statement) and is_equation(step.statement)):
            return None
        mine, theirs = (
            self._kit.sight.tidy(*self._kit.scope.judgement(p.statement)[1]) for p in (plan, step)
        )
        flipped = self._kit.scope.algebra.transpose(theirs)
        return step if mine in (theirs, -theirs, flipped, -flipped) else None

    def _is_same_sign(self, one: Fact, other: Fact) -> bool:
        predicates = {one.predicate, other.predicate}
        is_alike = len(predicates) == 1 or predicates == {SEMIDEFINITE, DEFINITE}
        return is_alike and self._kit.sight.tidy(one.poly) == self._kit.sight.tidy(other.poly)

    def _evidently(self, fact: Fact) -> list[Citation]:
        if fact.poly.constant is not None:
            return []
        if any(self._is_same_sign(fact, goal) for goal in self.open):
            return self._one_level_down(fact)
        if fact.predicate not in (SEMIDEFINITE, DEFINITE):
            relation = self._kit.statements.of(fact)
            if fact.predicate == INJECTIVE and is_square(fact.poly):
                relation = self._as_invertible(fact.poly)
            is_inverse = isinstance(relation, Property) and relation.name == "invertible"
            return [Reason("inverse" if is_inverse else "evident", relation=relation)]
        inner = self._kit.evidence.inherited_sign(fact)
        if inner:
            return self.cite(inner)
        sign = ">" if fact.predicate == DEFINITE else ">="
        return [Reason("evident", relation=Comparison(sign, self._kit.splitter.form(fact), 0))]

    def _one_level_down(self, sign: Fact) -> list[Citation]:
        """Why a sign is evident, for where it is the very thing to be shown."""
        if sign.rule not in ("instantiate", "rewrite"):
            return [*reasons.reasons(self._kit.scope, sign, {})]
        if self._kit.evidence.inherited_sign(sign):
            return self.by_its_rule(sign)
        is_plainly_strict = law_of(sign) == "strict" and self._kit.evidence.is_evident(sign.premises[1])
        premises = sign.premises[:1] if is_plainly_strict else sign.premises
        own = None if is_plainly_strict else own_reason(self._kit.scope, sign)
        citations: list[Citation] = [*filter(None, [own])]
        for premise in premises:
            is_same = premise.predicate in (SEMIDEFINITE, DEFINITE) and self._is_same_sign(premise, sign)
            citations += self._one_level_down(premise) if is_same else self.cite(premise)
        return citations

    def _as_invertible(self, matrix: Poly) -> Relation:
        """An inverse has one for the same reason as its matrix."""
        letter = self._kit.scope.algebra.lone_letter(matrix)
        term = self._kit.speller.term(letter.arguments[0] if letter and letter.kind == "inverse" else matrix)
        return invertible(term) if term.shape else unequal(term, 0)

    def by_its_rule(self, fact: Fact) -> list[Citation]:
        """The fact's last rule, and what that needs, but for side conditions that go without saying."""
        citations: list[Citation] = [*filter(None, [own_reason(self._kit.scope, fact)])]
        if inner := self._kit.evidence.inherited_sign(fact):
            return [*self.cite(inner), *citations]
        if fact.rule == "instantiate" and fact.detail[0] in self._claims:
            citations = [Reason("claim", self._claims[fact.detail[0]], fact.detail[0].conclusion)]
        if reasons.is_inverse_law(fact):
            return [reasons.has_inverse(self._kit.speller.term(fact.premises[0].poly))]
        if fact.predicate == INJECTIVE:
            return self._for_rank(fact)
        for premise in fact.premises:
            if citations and self._kit.evidence.goes_without_saying(premise, fact):
                continue
            while law_of(premise) in RESTATING or (
                _is_about_every_index(fact) and _is_about_every_index(premise)
            ):
                premise = premise.premises[0]
            is_hidden = premise.rule == "instantiate" and not self._kit.evidence.is_evident(premise)
            citations += self._step(premise) if is_hidden or fact.rule == "cases" else self.cite(premise)
        return citations

    def _for_rank(self, fact: Fact) -> list[Citation]:
        """The laws of rank are routine, so only what they are applied to is told."""

        def is_routine(used: Fact) -> bool:
            return used is fact or (used.predicate == INJECTIVE and not self._kit.evidence.is_evident(used))

        citations: list[Citation] = []
        for used in below([fact], is_routine):
            if law_of(used) == "rank-factor" and is_routine(used):
                citations.append(reasons.LEFT_INVERSE)
            citations += (
                filter(None, [own_reason(self._kit.scope, used)]) if is_routine(used) else self.cite(used)
            )
        return citations

    def without_circles(self, link: Link) -> Link:
        """A sign that is plain from its terms is not its own reason."""
        said = [
            cited.relation
            for cited in link.citations
            if isinstance(cited, Reason) and cited.kind == "evident" and cited.relation is not None
        ]
        if _descending(link.relation) not in map(_descending, said):
            return link
        return link._replace(citations=self._one_level_down(link.facts[0]))

    def reasons_for(self, part: Summand) -> list[Citation]:
        return [
            *(citation for cited in part.cited for citation in self.cite(cited)),
            *filter(None, part.laws),
        ]


def _is_about_every_index(fact: Fact) -> bool:
    return bool(law_of(fact)) and fact.detail[0].every is not None


def _descending(relation: Relation) -> str:
    if isinstance(relation, Comparison) and "<" in relation.sign:
        relation = Comparison(relation.sign.replace("<", ">"), relation.right, relation.left)
    return str(relation)
