"""The one walk over written terms. It shares no translation with the kernel."""

from collections.abc import Callable, MutableMapping
from functools import lru_cache, reduce
from typing import Any, cast

from fisym.errors import InputError
from fisym.logic.operators.diagonal import Diagonal
from fisym.logic.operators.gradient import Gradient
from fisym.logic.operators.norms import Length
from fisym.logic.terms import nodes
from fisym.logic.terms.nodes import Term
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.numeric.algebra import Algebra, Truth, Value
from fisym.numeric.duals import Dual, Duals

_UNCHECKED_FACTORS = 8


class Evaluator:
    """`known` starts with the values of the variables, and gains those of the terms that are met.

    A random vector's value is a matrix u of coefficients, and Cov(u, v) is u·gram·v'.
    """

    def __init__(self, algebra: Algebra, known: MutableMapping[Term, Value], gram: Value = None) -> None:
        self.algebra = algebra
        self.known = known
        self.gram = gram

    def value(self, term: Term) -> Value:
        value = self.known.get(term)
        if value is None:
            value = self.known[term] = _RULES.get(type(term), Evaluator._other)(self, term)
        return value

    def truth(self, relation: Relation) -> Truth:
        """Whether the relation holds. Limits and statements about distributions are left undecided."""
        if isinstance(relation, Comparison):
            return self._comparison(relation)
        if isinstance(relation, Property) and not relation.operands[0].is_random:
            return self._property(relation.name, relation.operands[0])
        return self.algebra.undecided

    def _comparison(self, comparison: Comparison) -> Truth:
        algebra, sign = self.algebra, comparison.sign
        left, right = map(self.value, comparison.operands)
        if sign in ("==", "!="):
            if comparison.left.is_random:  # u − v has variance zero just when (u − v)·gram is zero.
                left, right = algebra.multiply(left, self.gram), algebra.multiply(right, self.gram)
            return algebra.equal(left, right) if sign == "==" else algebra.unequal(left, right)
        larger, smaller = (left, right) if sign[0] == ">" else (right, left)
        return algebra.exceeds(larger, smaller, len(sign) == 1)

    def _property(self, name: str, matrix: Term) -> Truth:
        algebra, value = self.algebra, self.value(matrix)
        match name:
            case "invertible" | "full-column-rank":
                return algebra.has_full_column_rank(value)
            case "symmetric":
                return algebra.equal(value, algebra.transpose(value))
            case "diagonal":
                return algebra.equal(value, self.value(Diagonal(matrix)))
            case "unit-diagonal":
                return algebra.equal(self.value(Diagonal(matrix)), algebra.identity(matrix.size[0]))
            case "orthogonal":
                square = algebra.multiply(algebra.transpose(value), value)
                return algebra.equal(square, algebra.identity(matrix.size[0]))
        return algebra.undecided

    def _operand(self, term: Term) -> Value:
        return self.value(term.operands[0])

    def _sum(self, term: Term) -> Value:
        total = self._operand(term)
        for summand in term.operands[1:]:
            if type(summand) is nodes.Negative:
                total = self.algebra.subtract(total, self._operand(summand))
            else:
                total = self.algebra.add(total, self.value(summand))
        return total

    def _product(self, term: Term) -> Value:
        step = self.algebra.multiply if len(term.operands) <= _UNCHECKED_FACTORS else self._bounded_product
        matrix = scalar = None
        for factor in term.operands:
            value = self.value(factor)
            if factor.shape:
                matrix = value if matrix is None else step(matrix, value)
            else:
                scalar = value if scalar is None else step(scalar, value)
        if matrix is None or scalar is None:
            return scalar if matrix is None else matrix
        return self.algebra.scale(matrix, scalar)

    def _bounded_product(self, left: Value, right: Value) -> Value:
        return self.algebra.bounded(self.algebra.multiply(left, right))

    def _covariance(self, left: Term, right: Term) -> Value:
        algebra, u, v = self.algebra, self.value(left), self.value(right)
        return algebra.multiply(algebra.multiply(u, self.gram), algebra.transpose(v))

    def _operation(self, term: Operation) -> Value:
        values = [self._covariance(a, a) if a.is_random else self.value(a) for a in term.operands]
        domain = [] if term.notices_its_domain else [self.truth(condition) for condition in term.conditions]
        return self.algebra.apply(term, values, domain)

    def _gradient(self, term: Gradient) -> Value:
        """Each partial derivative in turn, by dual numbers."""
        algebra, (function, variable) = self.algebra, term.operands
        point = self.value(variable)
        parts = [algebra.subtract(point, point)]
        for unit in algebra.units(point):
            if (slope := _Along(self, variable, unit).value(function).slope) is not None:
                parts.append(algebra.scale(unit, slope))
        return reduce(algebra.add, parts)

    def _other(self, term: Term) -> Value:
        if isinstance(term, Operation):
            return self._operation(term)
        if isinstance(term, Notation):
            return self.value(term.meaning)
        raise InputError(f"{term} has no value here.")


class ByChainRule(Evaluator):
    """Takes a gradient as the kernel does, in one pass. That is quicker, and is no second opinion."""

    def _gradient(self, term: Gradient) -> Value:
        return self.value(term.meaning)


class _Along(Evaluator):
    """Values with their derivatives, as one variable moves in one direction."""

    def __init__(self, outer: Evaluator, variable: Term, direction: Value) -> None:
        duals = cast(Algebra, Duals(outer.algebra, outer.value))
        super().__init__(duals, {variable: Dual(outer.value(variable), direction)}, Dual(outer.gram))
        self._outer, self._variable = outer, variable

    def value(self, term: Term) -> Value:
        if self._variable not in term.variables:
            return Dual(self._outer.value(term))
        if type(term) is nodes.Power and term.exponent % 2 == 0:
            base = term.operands[0]
            while type(base) is nodes.Named:
                base = base.body
            if isinstance(base, Length):  # Its square is smooth even where it is zero.
                return self.algebra.power(self.value(base.squared), term.exponent // 2)
        return super().value(term)

    def truth(self, relation: Relation) -> Truth:
        return self._outer.truth(relation)


def is_decidable(relation: Relation) -> bool:
    """Whether the relation has a truth value on a single instance."""
    if not isinstance(relation, Comparison | Property):
        return False
    about_distributions = isinstance(relation, Property) and relation.operands[0].is_random
    return not about_distributions and all(map(_is_computable, relation.operands))


@lru_cache(maxsize=4096)
def _is_computable(term: Term) -> bool:
    return not (isinstance(term, Operation) and term.exact is None) and all(
        map(_is_computable, term.operands)
    )


_RULES: dict[type, Callable[[Evaluator, Any], Value]] = {
    Gradient: lambda e, term: e._gradient(term),
    nodes.Sum: Evaluator._sum,
    nodes.Product: Evaluator._product,
    nodes.Number: lambda e, term: e.algebra.number(term.value),
    nodes.Identity: lambda e, term: e.algebra.identity(term.shape[0]),
    nodes.Zero: lambda e, term: e.algebra.zero(*term.shape),
    nodes.Named: lambda e, term: e.algebra.bounded(e._operand(term)),
    nodes.Negative: lambda e, term: e.algebra.negate(e._operand(term)),
    nodes.Power: lambda e, term: e.algebra.power(e._operand(term), term.exponent),
    nodes.Transpose: lambda e, term: e.algebra.transpose(e._operand(term)),
    nodes.Trace: lambda e, term: e.algebra.trace(e._operand(term)),
    nodes.Covariance: lambda e, term: e._covariance(*term.operands),
    nodes.Block: lambda e, term: e.algebra.block([[e.value(cell) for cell in row] for row in term.rows]),
}
