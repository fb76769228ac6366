"""Has the kernel prove a relation of a family's members, by following the exact computation of its terms."""

from contextlib import suppress
from fractions import Fraction

from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.operators.eigenvalues import LeastEigenvalue
from fisym.logic.operators.ones import Ones
from fisym.logic.operators.root import Root
from fisym.logic.terms.base import Node
from fisym.logic.terms.nodes import Named, Sum, Term, as_scalar
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Property, Relation, Tends, equal, unequal
from fisym.logic.terms.vocabulary import I, pinv, size
from fisym.prover.automatic import find_proof, open_scope
from fisym.prover.budget import Exhausted
from fisym.prover.prover import Prover
from fisym.prover.rewriting.certificates import Use
from fisym.prover.squeezing import as_both_bounds, squeezed
from fisym.suite.limits.ledger import taught
from fisym.suite.limits.members import Member

# For one relation, and for all of a family.
_STEPS, _ALL_STEPS = 40_000, 250_000


class Computation:
    def __init__(self, member: Member, start: int) -> None:
        """For the members from `start` on."""
        self._member, self._start = member, start
        self._large = size(member.parameter) >= start
        self._scope = open_scope([self._large], [], effort=0)
        self._facts: dict[Relation, Fact | None] = {}
        self._computed: set[Node] = set()

    def is_theorem(self, relation: Relation) -> bool:
        if not isinstance(relation, Tends):
            self._compute(relation)
        fact = self._learned(relation)
        return fact is not None and set(self._scope.conclude(relation, fact).hypotheses) <= {self._large}

    def _compute(self, node: Node) -> None:
        """Equate the abbreviations and the values of operators with their closed forms, innermost first."""
        if node not in self._computed:
            self._computed.add(node)
            for part in [node.meaning] if isinstance(node, Notation) else node.operands:
                self._compute(part)
            if (
                isinstance(node, Named | Operation)
                and type(node) is not Ones
                and any(t.shape for t in node.walk())
            ):
                self._learned(equal(node, self._member.closed_form(node)))

    def _learned(self, relation: Relation) -> Fact | None:
        if relation not in self._facts:
            self._facts[relation] = None
            with suppress(Exhausted):
                if self._scope.budget.spent < _ALL_STEPS and (fact := self._proof(relation)):
                    self._scope.prover.learn(fact)
                    self._facts[relation] = fact
        return self._facts[relation]

    def _all(self, *relations: Relation) -> bool:
        found = all(map(self._learned, relations))
        self._scope.budget.allow(_STEPS)
        return found

    def _proof(self, relation: Relation) -> Fact | None:
        scope = self._scope
        scope.structure.study(relation)
        for condition in relation.side_conditions:
            scope.budget.allow(_STEPS)
            if not (
                scope.establish(condition, effort=0)
                or (self._all(condition) and scope.establish(condition, effort=0))
            ):
                return None
        scope.budget.allow(_STEPS)
        if isinstance(relation, Tends):
            return squeezed(Prover(scope, []), relation, *as_both_bounds(relation, relation.function))
        if fact := scope.prover.prove(scope.judgement(relation), 0):
            return fact
        if isinstance(relation, Comparison) and relation.sign == "==":
            self._prepare_equation(*relation.operands)
            if fact := self._completed(relation):
                return fact
        elif isinstance(relation, Comparison) and relation.sign != "!=":
            larger, smaller = relation.operands[:: 1 if ">" in relation.sign else -1]
            if (sign := self._sign(larger - smaller)) and (
                sign.predicate == DEFINITE or "=" in relation.sign
            ):
                return scope.algebra.weak(sign) if "=" in relation.sign else sign
        elif isinstance(relation, Property) and relation.name in ("full-column-rank", "invertible"):
            self._prepare_rank(relation.operands[0])
        return find_proof(scope, relation, _STEPS)

    def _completed(self, equation: Relation) -> Fact | None:
        """Closed forms mostly differ by the arithmetic of fractions, which needs no tactic."""
        prover, (_, (gap,)) = self._scope.prover, self._scope.judgement(equation)
        uses: list[Use] = []
        self._scope.budget.allow(_STEPS)
        return None if prover.settle(gap, uses, _STEPS // 8).terms else prover.equations.certify(uses, gap)

    def _prepare_equation(self, term: Term, value: Term) -> None:
        """A root is known by its square, and a least eigenvalue by a bound and an eigenvector."""
        if type(term) is Root and self._all(value >= 0, equal(value**2, term.operands[0])):
            taught(self._scope, "root-unique", P=term, Q=value)
        elif type(term) is LeastEigenvalue and (matrix := term.operands[0]).shape:
            vector = self._member.eigenvector(matrix, value)
            if vector is not None and self._all(
                matrix >= value * I(matrix.size[0]),
                equal(matrix @ vector, value * vector),
                unequal(vector, 0),
            ):
                taught(self._scope, "least-eigenvalue-attained", P=matrix, A=vector, c=value)

    def _sign(self, term: Term) -> Fact | None:
        """That it is definite or semidefinite, by way of an equal term whose sign can be read off."""
        algebra = self._scope.algebra
        if term.shape is None:
            if (expansions := self._member.expansions(term, self._start)) is None:
                return None
            (top, upper), (bottom, lower) = map(self._polynomial, expansions)
            self._scope.prover.learn(lower)
            form, reciprocal = top / bottom, self._learned(1 / bottom > 0)
            sign = reciprocal and algebra.scale(reciprocal, upper)
        else:
            parts = self._member.projections(term)
            signs = [(self._sign(weight), self._projector_sign(projector)) for weight, projector in parts]
            if not parts or not all(map(all, signs)):
                return None
            form = Sum(*[weight * projector for weight, projector in parts])
            sign = algebra.add(
                [algebra.scale(weight, projector) for weight, projector in signs if weight and projector]
            )
        equation = sign and self._learned(equal(term, form))
        return self._scope.workspace.rewrite(sign, equation) if sign and equation else None

    def _polynomial(self, coefficients: list[Fraction]) -> tuple[Term, Fact]:
        """In n − start, with its sign."""
        algebra, base = self._scope.algebra, size(self._member.parameter) - self._start
        terms, signs, power = [], [], self._scope.workspace.positive(1)
        for degree, coefficient in enumerate(coefficients):
            if coefficient:
                terms.append(coefficient * base**degree)
                signs.append(algebra.scale(coefficient, power))
            power = algebra.scale(self._scope.assumed[self._large], power)
        return Sum(*terms), algebra.add(signs)

    def _projector_sign(self, projector: Term) -> Fact | None:
        scope = self._scope
        scope.structure.study(projector)
        poly = scope.workspace.plain.poly(projector)
        if sign := scope.prover.sign(poly, False, 0):
            return sign
        idempotent = self._learned(equal(projector, projector.T @ projector))
        gram = scope.algebra.congruence(scope.algebra.of_order("identity", poly.shape[0]), poly)
        return scope.workspace.rewrite(gram, idempotent) if idempotent else None

    def _prepare_rank(self, term: Term) -> None:
        if as_scalar(term).shape is None:
            self._all(term > 0 if self._member.germ(as_scalar(term)).sign > 0 else term < 0)
        else:
            left = self._member.closed_form(pinv(term))
            if self._all(equal(left @ term, I(term.size[1]))):
                taught(self._scope, "rank-factor", A=left, C=term)
