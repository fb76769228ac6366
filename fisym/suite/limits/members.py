"""A family's nth member: a claim's terms with the family's values put in, and their closed forms in n."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TypeVar, cast

from flint import fmpq_poly

from fisym.errors import InputError
from fisym.instances.families import as_formula
from fisym.logic.operators.gradient import Gradient
from fisym.logic.operators.ones import Ones
from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import ONE, Dim, describe, dimension
from fisym.logic.terms.motion import names_in
from fisym.logic.terms.nodes import Term, Variable, Zero, alike, as_term
from fisym.logic.terms.notation import Component, Entry, Size
from fisym.logic.terms.relations import Relation, equal
from fisym.logic.terms.vocabulary import I, block, ones, size, stack
from fisym.numeric.evaluator import ByChainRule
from fisym.numeric.exchangeable import Split
from fisym.numeric.families import Eventually, Members
from fisym.numeric.germs import Germ, Ratio
from fisym.numeric.instance import Instance, holds
from fisym.suite.records.families import Family

_Node = TypeVar("_Node", Term, Relation)
_LATEST_START = 8


class Member:
    def __init__(self, family: Family, relations: Sequence[Relation]) -> None:
        """The family must give a value to every name of the relations."""
        self.parameter = n = dimension(family.along)
        given = {dimension(name): dimension(value) for name, value in family.dimensions.items()}
        if not n.is_Symbol or given.pop(n, n) != n or any(s.free_symbols - {n} for s in given.values()):
            raise InputError(f"A family's dimensions must be numbers, or be written in {n} alone.")
        self.sizes: dict[Dim, Dim] = given
        self._algebra = Eventually(n, given)
        self.values: dict[Variable, Term] = {}
        self._known: dict[Node, Node] = {}
        for variable, value in family.values.items():
            if not isinstance(variable, Variable) or variable.is_random:
                raise InputError(
                    f"A family gives values to matrices, scalars and indices, not to {variable}."
                )
            self.values[variable] = self._fitted(variable, self.at(as_term(value)))
        for name in names_in([*relations, *self.values.values()]):
            if not (name.args[0] in (n, *given) if type(name) is Size else name in self.values):
                raise InputError(f"The family gives no value to {name}.")
        self._evaluator = ByChainRule(self._algebra, {})
        self.members = Members(n, given, {v: self._evaluator.value(term) for v, term in self.values.items()})

    def at(self, node: _Node) -> _Node:
        """With the values and dimensions put in."""
        return cast(_Node, self._at(node))

    def start(self, relations: Sequence[Relation]) -> int:
        """A guess at the first n from which they hold. One such as p > m fails for the first members."""
        written = list(map(self.at, relations))
        for n in range(_LATEST_START, 0, -1):
            try:
                if any(holds(relation, Instance({self.parameter: n}, {})) is False for relation in written):
                    return n + 1
            except InputError:
                return n + 1
        return 1

    def germ(self, scalar: Term) -> Germ:
        return cast(Germ, self._algebra.only_entry(self._evaluator.value(scalar)))

    def closed_form(self, term: Term) -> Term:
        """Of a term of the member, as all that follow are."""
        if term.shape is None:
            return as_formula(self.germ(term), size(self.parameter))
        value = self._evaluator.value(term)
        cells = [[self._cell(value, i, j) for j in range(len(value.columns))] for i in range(len(value.rows))]
        return cells[0][0] if len(cells) == len(cells[0]) == 1 else block(cells)

    def eigenvector(self, matrix: Term, value: Term) -> Term | None:
        """The ones, those of one group, or a difference of two groups, if any has this eigenvalue."""
        groups = self._indicators(matrix)
        contrasts = (one - other for one, other in pairwise(groups))
        candidates = (self.at(_ones(matrix.size[0])), *groups, *contrasts)
        return next((v for v in candidates if self._evaluator.truth(equal(matrix @ v, value * v))), None)

    def projections(self, matrix: Term) -> list[tuple[Term, Term]]:
        """Eigenvalues and their projectors, of a diagonal matrix or of one group's xI + y11'."""
        value, n = self._evaluator.value(matrix), self.parameter
        if value.rows == (True,):
            mean = ones(n) @ ones(n).T / size(n)
            parts = [(value.means.get((0, 0)), mean), (value.contrasts.get((0, 0)), I(n) - mean)]
            if self._algebra.constants(value) == {}:
                parts = [(parts[0][0], I(n))]
        elif any(value.rows) or any(i != j for i, j in value.means):
            return []
        else:
            units = [v @ v.T for v in self._indicators(matrix)] or [I(1)]
            parts = [(value.means.get((i, i)), unit) for i, unit in enumerate(units)]
        return [(as_formula(weight, size(n)), projector) for weight, projector in parts if weight is not None]

    def expansions(self, scalar: Term, start: int) -> tuple[list[Fraction], list[Fraction]] | None:
        """The coefficients of its numerator and denominator in powers of n − start, if none is negative."""
        value = self.germ(scalar)
        if not isinstance(value, Ratio):
            return None
        top, bottom = (
            [Fraction(int(c.p), int(c.q)) for c in part(fmpq_poly([start, 1])).coeffs()]
            for part in (value.top, value.bottom)
        )
        return (top, bottom) if top and min(top + bottom) >= 0 else None

    def _at(self, node: Node) -> Node:
        if node not in self._known:
            self._known[node] = self._rebuilt(node)
        return self._known[node]

    def _rebuilt(self, node: Node) -> Node:
        if isinstance(node, Variable):
            if node not in self.values:
                raise InputError(f"The family gives no value to {node} before it is used.")
            return self.values[node]
        if isinstance(node, Entry | Component | Gradient):  # These can be written only with variables.
            return self._at(node.meaning)
        if type(node) is Ones and len(places := self._algebra.layout(node.size[0])) > 1:
            # The kernel does not split the ones to fit the blocks beside them.
            return stack(*[ones(self.parameter) if is_group else 1 for is_group in places])
        return type(node)(
            *[self._at(a) if isinstance(a, Node) else a.xreplace(self.sizes) for a in node.args]
        )

    def _fitted(self, variable: Variable, value: Term) -> Term:
        shape = variable.shape and tuple(dimension(side.xreplace(self.sizes)) for side in variable.shape)
        if shape == (ONE, ONE) and value.shape is None:
            return I(1) if value == as_term(1) else value * I(1)
        if shape and value.shape not in (shape, None):
            raise InputError(
                f"{variable} is {describe(shape)} here, and its value is {describe(value.shape)}."
            )
        return alike([Zero(*shape) if shape else as_term(1), value], "equate")[1]

    def _indicators(self, matrix: Term) -> list[Term]:
        sizes = [self.parameter if is_group else ONE for is_group in self._evaluator.value(matrix).rows]
        return [
            stack(*[_ones(length) if at == place else Zero(length, 1) for at, length in enumerate(sizes)])
            for place in range(len(sizes) if len(sizes) > 1 else 0)
        ]

    def _cell(self, value: Split, i: int, j: int) -> Term:
        rows, columns = (
            self.parameter if is_group else ONE for is_group in (value.rows[i], value.columns[j])
        )
        flat = (
            _ones(rows)
            if columns == ONE
            else ones(columns).T
            if rows == ONE
            else ones(rows) @ ones(columns).T
        )
        scaled = [(value.contrasts.get((i, j)), I(rows)), (self._algebra.constants(value).get((i, j)), flat)]
        terms = [as_formula(x, size(self.parameter)) * pattern for x, pattern in scaled if x is not None]
        return sum(terms[1:], terms[0]) if terms else Zero(rows, columns)


def _ones(length: Dim) -> Term:
    return I(1) if length == ONE else ones(length)
