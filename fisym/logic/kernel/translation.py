"""From terms to polynomials, and from relations to predicates of polynomials."""

from collections.abc import Hashable, Mapping
from functools import reduce
from typing import TypeAlias

from fisym.logic.kernel.alphabet import Alphabet, spelling
from fisym.logic.kernel.polynomials import Poly, Rejected, Terms, collect, identity, number
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE, Dim, dimension, is_omega
from fisym.logic.terms.nodes import Term, Variable
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Property, Relation, Tends

# A predicate and its arguments. SEMIDEFINITE and DEFINITE include symmetry. INJECTIVE is full column rank,
# so for a square matrix it is "invertible", and for a scalar "not zero". A property is its own predicate.
Judgement: TypeAlias = tuple[Hashable, tuple[Poly, ...]]
ZERO, NONZERO, SEMIDEFINITE, DEFINITE, INJECTIVE = "zero", "nonzero", "semidefinite", "definite", "injective"

PREDICATES = {
    "==": ZERO,
    "!=": NONZERO,
    ">=": SEMIDEFINITE,
    "<=": SEMIDEFINITE,
    ">": DEFINITE,
    "<": DEFINITE,
}


class Translation:
    """Reads terms, putting `values` for variables and `sizes` for dimensions, all at once.

    A value also gives the dimensions of its variable. Every variable that is read, with a value or without,
    must fit the dimensions, so a dimension that two variables share cannot get two sizes.
    """

    def __init__(
        self, alphabet: Alphabet, values: Mapping[Variable, Poly], sizes: Mapping[Dim, Dim] | None = None
    ) -> None:
        self.alphabet = alphabet
        self.values = dict(values)
        self._sizes = {name: dimension(size) for name, size in (sizes or {}).items()}
        self._polys: dict[Term, Poly] = {}
        self._judgements: dict[Relation, Judgement] = {}
        for variable, value in self.values.items():
            for name, size in zip(variable.size, alphabet.check(value).shape, strict=True):
                if name.is_Symbol:
                    self._sizes.setdefault(name, size)
        for name, size in self._sizes.items():
            if not name.is_Symbol or (is_omega(name) and not is_omega(size)):
                raise Rejected("Only a named dimension can be replaced.")

    def judgement(self, relation: Relation) -> Judgement:
        known = self._judgements.get(relation)
        if known is None:
            known = self._judgements[relation] = self._judge(relation)
        return known

    def _judge(self, relation: Relation) -> Judgement:
        if isinstance(relation, Tends):
            if self.values or self._sizes:
                raise Rejected("A limit cannot be instantiated.")
            return relation, ()
        polys = tuple(map(self.poly, relation.operands))
        if type(relation) is Comparison:
            difference = polys[1] - polys[0] if "<" in relation.sign else polys[0] - polys[1]
            if relation.sign == "!=" and difference.shape == (ONE, ONE):
                return INJECTIVE, (difference,)
            return PREDICATES[relation.sign], (difference,)
        if type(relation) is not Property:
            raise Rejected("Unknown relation.")
        if relation.name == "symmetric":
            return ZERO, (polys[0] - self.alphabet.transpose(polys[0]),)
        if relation.name == "orthogonal":
            return ZERO, (self.alphabet.transpose(polys[0]) @ polys[0] - identity(polys[0].shape[0]),)
        if relation.name in ("invertible", "full-column-rank"):
            return INJECTIVE, polys
        return relation.name, polys

    def poly(self, term: Term) -> Poly:
        known = self._polys.get(term)
        if known is None:
            known = self._polys[term] = self._expand(term)
        return known

    def _size(self, size: Dim) -> Dim:
        if not self._sizes:
            return size
        return self._sizes.get(size, size) if size.is_Atom else dimension(size.xreplace(self._sizes))

    def _expand(self, term: Term) -> Poly:
        match term:
            case Variable():
                return self._variable(term)
            case nodes.Zero():
                return Poly({}, (self._size(term.size[0]), self._size(term.size[1])))
            case nodes.Identity():
                return identity(self._size(term.size[0]))
            case Notation():
                return self.poly(term.meaning)
        alphabet = self.alphabet
        polys = list(map(self.poly, term.operands))
        match term:
            case nodes.Product():
                return self._product(term, polys)
            case Operation():
                return alphabet.apply(term.name, *polys)
            case nodes.Transpose():
                return alphabet.transpose(polys[0])
            case nodes.Sum():
                summands = [item for poly in polys for item in poly.terms.items()]
                return Poly(collect(summands, {}), polys[0].shape)
            case nodes.Number():
                return number(term.value)
            case nodes.Negative():
                return -polys[0]
            case nodes.Named():
                # An abbreviation keeps its name only while it keeps its meaning.
                if term.variables & self.values.keys():
                    return polys[0]
                return alphabet.named(term.name, polys[0])
            case nodes.Covariance():
                return polys[0] @ alphabet.transpose(polys[1])
            case nodes.Trace():
                return alphabet.trace(polys[0])
            case nodes.Power():
                power = identity(polys[0].shape[0])
                for _ in range(term.exponent):
                    power @= polys[0]
                return power
            case nodes.Block():
                return self._block(term, polys)
        raise Rejected("Unknown term.")

    def _variable(self, variable: Variable) -> Poly:
        value = self.values.get(variable) or self.alphabet.variable(variable)
        if value.shape != (self._size(variable.size[0]), self._size(variable.size[1])):
            raise Rejected(f"The value of {variable} has the wrong shape.")
        if variable.shape is None and not value.is_scalar:
            raise Rejected(f"The value of {variable} is not a scalar.")
        if type(variable) is nodes.Coordinate and not self._is_coordinate(value):
            raise Rejected(f"The value of {variable} is not a coordinate.")
        return value

    def _is_coordinate(self, column: Poly) -> bool:
        """Slots and indices pick columns of an identity, and so does any product of them."""
        if list(column.terms.values()) != [1]:
            return False
        letters = [self.alphabet.letters[character] for character in spelling(column)]
        return all(letter.kind == "slot" or type(letter.label) is nodes.Coordinate for letter in letters)

    def _product(self, term: Term, polys: list[Poly]) -> Poly:
        matrices: list[Poly] = []
        scalars: list[Poly] = []
        for factor, poly in zip(term.operands, polys, strict=True):
            (matrices if factor.shape else scalars).append(poly)
        return reduce(Poly.scaled, scalars, reduce(Poly.__matmul__, matrices) if matrices else number(1))

    def _block(self, term: nodes.Block, cells: list[Poly]) -> Poly:
        """The sum of E_i X_ij F_j', where E and F are the slots of the rows and the columns."""
        rows = self.alphabet.slots(tuple(map(self._size, term.heights)))
        columns = self.alphabet.slots(tuple(map(self._size, term.widths)))
        columns = [self.alphabet.transpose(slot) for slot in columns]
        total: Terms = {}
        for place, cell in enumerate(cells):
            collect((rows[place // len(columns)] @ cell @ columns[place % len(columns)]).terms.items(), total)
        return Poly(total, (rows[0].shape[0], columns[0].shape[1]))
