"""How the author grouped each polynomial. Multiplying out loses that, and it is the best hint there is."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.translation import Translation
from fisym.logic.terms import nodes
from fisym.logic.terms.base import Node
from fisym.logic.terms.nodes import Term
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.relations import Comparison
from fisym.prover.algebra import Algebra, monomials, product, scalar

_END_FACTORS = 16
_PRODUCTS = (nodes.Product, nodes.Covariance, nodes.Power, nodes.Negative, nodes.Transpose)


class Factoring(NamedTuple):
    """The lists are shared between callers, so never change them in place."""

    scalars: list[Poly]
    matrices: list[Poly]
    """Empty for a scalar."""


def _shortened(factoring: Factoring) -> Factoring:
    """Tactics cut a product at every place, so the middle of a long one stays whole."""
    scalars, matrices = factoring
    if len(matrices) <= 2 * _END_FACTORS + 1:
        return factoring
    middle = product(matrices[_END_FACTORS:-_END_FACTORS])
    return Factoring(scalars, [*matrices[:_END_FACTORS], middle, *matrices[-_END_FACTORS:]])


@lru_cache(maxsize=4096)
def _compounds(node: Node) -> tuple[Term, ...]:
    """The sums, products and values of operators in it, innermost first."""
    parts = [node.meaning] if isinstance(node, Notation) else node.operands
    found = [term for part in parts for term in _compounds(part)]
    if node.operands and isinstance(node, Term) and not isinstance(node, (Notation, nodes.Named)):
        found.append(node)
    return tuple(dict.fromkeys(found))


class Structure:
    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self._poly = algebra.workspace.plain.poly
        self._unread: list[Node] = []
        self._read: set[Node] = set()
        self._terms: dict[Poly, Term] = {}
        self._gaps: dict[Poly, tuple[Term, Term]] = {}
        self._instances: dict[Poly, tuple[Term, Translation]] = {}
        self._written: dict[Poly, Factoring] = {}
        self._spelled: dict[Poly, Factoring] = {}

    def study(self, node: Node) -> None:
        self._unread.append(node)

    def study_instance(self, node: Node, translation: Translation) -> None:
        """How a lemma groups the polynomials of an instance. They are no part of the claim's `terms`."""
        for term in _compounds(node):
            poly = translation.poly(term)
            # With I put for a factor, a product would count as one of its own factors.
            if poly not in self._instances and poly not in map(translation.poly, term.operands):
                self._instances[poly] = term, translation

    def operands(self, poly: Poly, form: type[Term]) -> list[Poly]:
        """Those of a term of this form, as which the claim or a lemma wrote the polynomial."""
        if type(term := self.terms.get(poly)) is form:
            return [self._poly(operand) for operand in term.operands]
        term, translation = self._instances.get(poly) or (None, None)
        return (
            [translation.poly(part) for part in term.operands] if translation and type(term) is form else []
        )

    def sides_of(self, gap: Poly) -> list[Poly]:
        """The larger and the smaller side, if a comparison with this gap was written."""
        return [self._poly(side) for side in self._gaps.get(gap, ())] if self.terms else []

    @property
    def terms(self) -> dict[Poly, Term]:
        """The first term that was written for each polynomial."""
        while self._unread:
            node = self._unread.pop()
            if node not in self._read:
                self._read.add(node)
                self._unread += [node.meaning] if isinstance(node, Notation) else node.operands
                hides_scalar = isinstance(node, nodes.Trace) and node.operands[0].shape is None
                if isinstance(node, Term) and not (isinstance(node, Notation) or hides_scalar):
                    self._terms.setdefault(self._poly(node), node)
                elif isinstance(node, Comparison):
                    large, small = (node.right, node.left) if "<" in node.sign else (node.left, node.right)
                    self._gaps.setdefault(self._poly(large) - self._poly(small), (large, small))
        return self._terms

    @property
    def sides(self) -> list[tuple[Poly, Poly]]:
        """The two sides of each comparison."""
        return [(self._poly(a), self._poly(b)) for a, b in self._gaps.values()] if self.terms else []

    def factorings(self, poly: Poly) -> Iterator[Factoring]:
        term = self.terms.get(poly)
        if isinstance(term, _PRODUCTS):
            if poly not in self._written:
                self._written[poly] = _shortened(self._factors(term))
            yield self._written[poly]
        elif len(poly.terms) > 1 and (factors := self.operands(poly, nodes.Product)):
            yield Factoring([f for f in factors if f.is_scalar], [f for f in factors if not f.is_scalar])
        if len(poly.terms) == 1:
            if poly not in self._spelled:
                self._spelled[poly] = _shortened(self._letters(poly))
            yield self._spelled[poly]

    def _letters(self, monomial: Poly) -> Factoring:
        (((word, scalars), value),) = monomial.terms.items()
        matrices = [self.algebra.word(letter) for letter in word]
        factors = [scalar(letter) for letter in scalars] + ([] if value == 1 else [number(value)])
        return Factoring(factors, matrices or ([] if monomial.is_scalar else [identity(monomial.shape[0])]))

    def factoring(self, poly: Poly) -> Factoring:
        """The likeliest factors. A term that is subtracted was written without its sign."""
        if poly not in self.terms and -poly in self.terms:
            scalars, matrices = self.factoring(-poly)
            return Factoring([number(-1), *scalars], matrices)
        whole = Factoring([poly], []) if poly.is_scalar else Factoring([], [poly])
        return whole if self.traced(poly) else next(self.factorings(poly), whole)

    def cycle(self, poly: Poly) -> Factoring | None:
        """The factors of a matrix, or of the matrix whose trace a scalar is."""
        scalars, matrices = self.factoring(poly)
        traces = [factor for factor in scalars if self._under_trace(factor)]
        if matrices or len(traces) != 1:
            return Factoring(scalars, matrices) if matrices else None
        inner, matrices = self.factoring(self._under_trace(traces[0]) or poly)
        others = [factor for factor in scalars if factor != traces[0]]
        return Factoring([*others, *inner], matrices) if matrices else None

    def _under_trace(self, value: Poly) -> Poly | None:
        if (written := self.traced(value)) or not (letter := self.algebra.lone_letter(value)):
            return written
        if letter.kind in ("trace", "dimension"):
            return self.algebra.word(letter.label) if letter.kind == "trace" else identity(letter.label)
        return None

    def summations(self, poly: Poly) -> Iterator[list[Poly]]:
        if summands := self.operands(poly, nodes.Sum):
            yield summands
        if len(poly.terms) > 1:
            yield monomials(poly)

    def summands(self, poly: Poly) -> list[Poly]:
        """The signed terms of a written sum or gap between two sides, or else the monomials."""
        if term := self.terms.get(poly):
            return self._summands(term, 1)
        if poly in self._gaps:
            large, small = self._gaps[poly]
            return [*self._summands(large, 1), *self._summands(small, -1)]
        return monomials(poly)

    def _summands(self, term: Term, sign: int) -> list[Poly]:
        if isinstance(term, Notation):
            return self._summands(term.meaning, sign)
        if isinstance(term, nodes.Sum):
            return [summand for operand in term.operands for summand in self._summands(operand, sign)]
        if isinstance(term, nodes.Negative):
            return self._summands(term.operands[0], -sign)
        poly = self._poly(term).scaled(number(sign))
        return [poly] if poly.terms else []

    def traced(self, poly: Poly) -> Poly | None:
        """The matrix of which this scalar was written as the trace."""
        return next(iter(self.operands(poly, nodes.Trace)), None)

    def _factors(self, term: Term) -> Factoring:
        if isinstance(term, Notation):
            return self._factors(term.meaning)
        if isinstance(term, nodes.Product):
            parts = [self._factors(factor) for factor in term.operands]
        elif isinstance(term, nodes.Power) and term.exponent:
            parts = [self._factors(term.operands[0])] * term.exponent
        elif isinstance(term, nodes.Negative):
            parts = [Factoring([number(-1)], []), self._factors(term.operands[0])]
        elif isinstance(term, nodes.Transpose):
            parts = [self._transposed(term.operands[0])]
        elif isinstance(term, nodes.Covariance):
            parts = [self._factors(term.operands[0]), self._transposed(term.operands[1])]
        else:
            return Factoring([], [self._poly(term)]) if term.shape else Factoring([self._poly(term)], [])
        return Factoring(
            [s for part in parts for s in part.scalars], [m for part in parts for m in part.matrices]
        )

    def _transposed(self, term: Term) -> Factoring:
        scalars, matrices = self._factors(term)
        return Factoring(scalars, self.algebra.transposes(matrices))
