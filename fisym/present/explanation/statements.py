"""What a fact says, in the form of its hypothesis, its definition or its law where it has one."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from fisym.errors import InputError
from fisym.logic.kernel.polynomials import Poly, Rejected
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, NONZERO, SEMIDEFINITE, ZERO
from fisym.logic.operators.diagonal import Diagonal
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.logic.terms.nodes import Term
from fisym.logic.terms.notation import OnlyEntry, Size
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.present.explanation.building import length, product, with_operands
from fisym.present.explanation.reasons import BUILDING, RESTATING
from fisym.present.explanation.sight import Sight
from fisym.present.explanation.spelling import Speller
from fisym.prover.algebra import is_square, law_of, monomials, split_by_sign
from fisym.prover.scope import Scope

_SIGNS: dict[object, str] = {ZERO: "==", NONZERO: "!=", SEMIDEFINITE: ">=", DEFINITE: ">"}


class Statements:
    def __init__(self, scope: Scope, sight: Sight, speller: Speller, facts: Iterable[Fact]) -> None:
        self._scope, self._sight, self._speller = scope, sight, speller
        self._known: dict[Fact, Relation] = {}
        self._readers: dict[Fact, tuple[Fact, int]] = {}
        for fact in facts:
            if fact.rule == "instantiate" and law_of(fact) not in BUILDING | RESTATING:
                self._readers |= {premise: (fact, place) for place, premise in enumerate(fact.premises)}

    def of(self, fact: Fact) -> Relation:
        if fact not in self._known:
            ways = (self._given, self._by_law, self._spelled)
            self._known[fact] = next(found for way in ways if (found := way(fact)) is not None)
        return self._known[fact]

    def _given(self, fact: Fact) -> Relation | None:
        if fact.rule == "define":
            named = self._speller.term(self._scope.algebra.letter(fact.detail))
            return next((t.definition for t in (named, *named.operands) if type(t) is nodes.Named), None)
        return fact.detail if fact.rule == "assume" else None

    def _by_law(self, fact: Fact) -> Relation | None:
        """Keeps det(PQ) from being multiplied out."""
        if fact.rule == "instantiate" and law_of(fact) not in BUILDING | RESTATING:
            instance, pattern = fact, fact.detail[0].conclusion
        elif fact in self._readers:
            instance, place = self._readers[fact]
            pattern = instance.detail[0].hypotheses[place]
        else:
            return None
        # A size that no value fixes, or a scalar in the place of a matrix, may keep the form from fitting.
        with suppress(InputError, Rejected):
            relation = self._filled(pattern, instance.detail[1])
            predicate, arguments = self._scope.judgement(relation)
            if predicate == fact.predicate and all(map(self._is_same, arguments, fact.arguments)):
                self._speller.remember(relation)
                return relation
        return None

    def _is_same(self, one: Poly, other: Poly) -> bool:
        return one.shape == other.shape and not self._sight.fingerprint(self._sight.tidy(one - other))

    def _filled(self, pattern: Relation, values: dict[nodes.Variable, Poly]) -> Relation:
        if any(OMEGA in value.shape for value in values.values()):
            raise Rejected("A random vector has no transpose to write.")
        sizes = {
            name: size for v, poly in values.items() for name, size in zip(v.size, poly.shape, strict=True)
        }

        def filled(term: Term) -> Any:
            if isinstance(term, nodes.Variable):
                value = self._speller.term(values[term]) if term in values else term
                return value.operands[0] if term.shape and type(value) is OnlyEntry else value
            if isinstance(term, nodes.Named):
                return filled(term.body)
            if isinstance(term, nodes.Identity | nodes.Zero | Size):
                resized = term.func(*[size.xreplace(sizes) for size in term.args])
                return (
                    nodes.Number(int(type(term) is nodes.Identity))
                    if resized.shape == (ONE, ONE)
                    else resized
                )
            operands = [filled(operand) for operand in term.operands]
            if isinstance(term, nodes.Trace) and operands[0].size == (ONE, ONE):
                form = nodes.as_scalar(operands[0])
                return min(form, self._speller.term(self._speller.poly(form)), key=length)
            if isinstance(term, Diagonal) and operands[0].size == (ONE, ONE):
                return operands[0]
            if isinstance(term, nodes.Transpose):
                return self._speller.transposed(operands[0])
            return product(operands) if isinstance(term, nodes.Product) else with_operands(term, operands)

        relation: Relation = pattern.func(
            *[filled(arg) if isinstance(arg, Term) else arg for arg in pattern.args]
        )
        return relation

    def _spelled(self, fact: Fact) -> Relation:
        term = self._speller.term
        if fact.predicate == INJECTIVE:
            return Property("invertible" if is_square(fact.poly) else "full-column-rank", term(fact.poly))
        if isinstance(fact.predicate, Relation):
            return fact.predicate
        if fact.predicate not in _SIGNS:
            return Property(str(fact.predicate), *map(term, fact.arguments))
        poly = self._sight.tidy(fact.poly)
        if fact.rule == "congruent":
            first = Poly(dict([next(iter(fact.poly.terms.items()))]), poly.shape) if fact.poly.terms else poly
            return Comparison("==", term(first), term(first - fact.poly))
        for monomial in monomials(poly) if fact.predicate == ZERO else ():
            for name, rest in ((monomial, monomial - poly), (-monomial, poly - monomial)):
                if self._is_the_newest_name(name, poly):
                    return Comparison("==", term(name), term(rest))
        left, right = split_by_sign(poly)
        if not left.terms:
            return Comparison(_SIGNS[fact.predicate].replace(">", "<"), term(right), term(left))
        return Comparison(_SIGNS[fact.predicate], term(left), term(right))

    def _is_the_newest_name(self, term: Poly, equation: Poly) -> bool:
        """An equation says what such a name comes to: C = T − diag(T) does, C + diag(T) = T does not."""
        letters = self._scope.algebra.letters
        names = sorted(c for c in self._sight.letters_in(equation) if letters[c].kind == "named")
        if not names or term != self._scope.algebra.letter(names[-1]):
            return False
        return sum(names[-1] in self._sight.letters_in(other) for other in monomials(equation)) == 1


def sides_of(equation: Relation) -> Sequence[Term]:
    if not isinstance(equation, Property):
        return equation.operands
    (matrix,) = equation.operands
    if equation.name == "symmetric":
        return matrix, matrix.T
    return matrix.T @ matrix, nodes.Identity(matrix.size[0])


def is_equation(relation: Relation) -> bool:
    return isinstance(relation, Comparison) and relation.sign == "=="
