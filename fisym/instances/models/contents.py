"""What a claim mentions, as far as the search for its models needs to know."""

from collections.abc import Iterable, Iterator
from typing import TypeGuard

from fisym.logic.operators.diagonal import Diagonal
from fisym.logic.operators.root import Root
from fisym.logic.terms.base import Node, terms_in
from fisym.logic.terms.dimensions import OMEGA, Dim
from fisym.logic.terms.nodes import Block, Identity, Number, Term, Variable, Zero, is_literal_zero
from fisym.logic.terms.notation import Size
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Property, Relation, equal


class Contents:
    """Variables are in the order of their first appearance, and dimensions in that of their names."""

    def __init__(self, nodes: Iterable[Node]) -> None:
        variables: list[Variable] = []
        sides: list[Dim] = []
        self.has_roots = False
        self.digits = 0
        """The length of the longest number."""
        for term in terms_in(nodes):
            if isinstance(term, Variable):
                variables.append(term)
            elif isinstance(term, Number):
                self.digits = max(self.digits, max(term.value.as_integer_ratio()).bit_length() * 3 // 10)
            self.has_roots |= type(term) is Root
            if not term.operands or isinstance(term, Block | Operation):
                sides += term.args if type(term) is Size else term.size
        self.variables = variables
        self.sides = list(dict.fromkeys(sides))
        """Every size that a term has in rows or columns."""
        atoms = {name for side in self.sides for name in side.free_symbols} - {OMEGA}
        self.dimensions = sorted(atoms, key=lambda atom: atom.name)


def is_zero(term: Term) -> bool:
    return type(term) is Zero or is_literal_zero(term)


def is_equation(relation: Relation) -> TypeGuard[Comparison]:
    return isinstance(relation, Comparison) and relation.sign == "=="


def as_comparisons(condition: Relation) -> Iterator[Comparison]:
    """What a solver can use of a condition."""
    subject = condition.operands[0]
    if isinstance(condition, Comparison) and condition.sign != "!=":
        yield condition
    elif isinstance(condition, Property) and condition.name == "symmetric":
        yield equal(subject, subject.T)
    elif isinstance(condition, Property) and not isinstance(subject, Variable):  # A variable is drawn so.
        if condition.name == "diagonal":
            yield equal(subject, Diagonal(subject))
        elif condition.name == "unit-diagonal":
            yield equal(Diagonal(subject), Identity(subject.size[0]))
        elif condition.name == "orthogonal":
            yield equal(subject.T @ subject, Identity(subject.size[0]))
