"""Bounds from below on symmetric matrices, which are bounds from above on their inverses."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from itertools import combinations

from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms import nodes
from fisym.logic.terms.nodes import Named, Term, Variable
from fisym.logic.terms.notation import Quotient
from fisym.logic.terms.relations import equal
from fisym.logic.terms.vocabulary import I, eigmin, inv
from fisym.suite.limits.expanding import Expander
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.ledger import Ledger
from fisym.suite.limits.magnitudes import Magnitude


class Floors:
    def __init__(
        self,
        ledger: Ledger,
        guesses: Guesses,
        expander: Expander,
        ceiling: Callable[[Term], Magnitude | None],
    ) -> None:
        """`ceiling` bounds a matrix's norm."""
        self._ledger, self._guesses, self._ceiling = ledger, guesses, ceiling
        self._expander = expander
        self._known: dict[Term, Magnitude | None] = {}

    def of(self, matrix: Term) -> Magnitude | None:
        """A positive c for which the ledger has the step that the matrix is at least cI."""
        if matrix not in self._known:
            self._known[matrix] = None
            found = next(filter(None, self._ways(matrix)), None) if not self._ledger.is_spent else None
            self._known[matrix] = found
        return self._known[matrix]

    def as_inverse(self, matrix: Term) -> Term | None:
        """A sum of semidefinite terms whose inverse the matrix seems to be, as V is that of Φ⁻¹ + J."""
        if self._guesses.sign(matrix) <= 0 or not self._guesses.is_regular(matrix):
            return None
        return next((total for total in self.sums(matrix) if self._guesses.agree(inv(matrix), total)), None)

    def sums(self, like: Term) -> Iterator[Term]:
        fitting = [term for term in self._summands if term.shape == like.shape and term != like]
        return (first + second for first, second in combinations(fitting, 2))

    @cached_property
    def _summands(self) -> list[Term]:
        """The written semidefinite matrices, their inverses, and the congruences of variables."""
        guesses = self._guesses
        signed = [atom for atom in guesses.atoms if guesses.sign(atom) > 0 and type(atom) is not Inverse]
        signed += [inv(atom) for atom in signed if guesses.is_regular(atom)]
        middles = [
            term for term in signed if isinstance(term, Variable) or isinstance(term.operands[0], Variable)
        ]
        frames = [atom for atom in guesses.atoms if isinstance(atom, Variable) and atom not in signed]
        congruent = [a.T @ middle @ a for a in frames for middle in middles if middle.size[0] == a.size[0]]
        return [*signed, *(term for term in congruent if not any(guesses.agree(term, t) for t in signed))]

    def _ways(self, matrix: Term) -> Iterator[Magnitude | None]:
        ledger, guesses, motion = self._ledger, self._guesses, self._ledger.limit.motion
        least = eigmin(matrix)
        bound: Magnitude | None
        if type(matrix) is nodes.Identity:
            yield self._by_search(matrix, Magnitude())
        if motion.is_driver(least):
            yield self._by(matrix, guesses.driver, "floor-of-eigenvalue", P=matrix, c=least)
        if motion.is_fixed(matrix):
            if guesses.sign(matrix) > 0 and guesses.is_regular(matrix) and ledger.finds(matrix > 0, True):
                yield self._by(matrix, Magnitude.of(least), "floor-of-eigenvalue", P=matrix, c=least)
            return
        for bound in guesses.stated_bounds(matrix, -1):
            yield self._by(matrix, bound, "floor-of-eigenvalue", P=matrix, c=bound.term)
            yield self._by_search(matrix, bound)
        for other in (*guesses.compared_with(matrix, -1), *self._by_congruent_driver(matrix)):
            if (bound := self.of(other)) and ledger.finds(matrix >= other, is_routine=True):
                yield self._by(matrix, bound, "floor-above-another", P=matrix, Q=other, c=bound.term)
        if type(matrix) is Inverse and (most := self._ceiling(inner := matrix.operands[0])):
            self._invert(inner)
            yield self._by(matrix, most**-1, "floor-of-inverse", P=inner, c=most.term, d=(most**-1).term)
        if type(matrix) in (Named, Quotient):
            yield self._as(matrix, matrix.body if type(matrix) is Named else matrix.meaning)
        if type(matrix) is nodes.Sum:
            yield from self._of_sum(matrix)
        if type(matrix) is nodes.Product:
            yield self._of_product(matrix)
        if (words := self._expander.whole(matrix)) not in (None, matrix) and self.of(words):
            yield self._as(matrix, words) if ledger.finds(equal(matrix, words)) else None
        if isinstance(matrix, Named | Inverse):
            yield from self._by_identity(matrix)

    def _by_congruent_driver(self, matrix: Term) -> Iterator[Term]:
        """If the driver is the least eigenvalue κ of U'PU, then P ≥ κU⁻ᵀU⁻¹."""
        for term in self._guesses.written:
            if (
                type(term) is nodes.Product
                and term.operands[1:-1] == (matrix,)
                and term.shape == matrix.shape
            ):
                frame, driver = term.operands[-1], self._ledger.limit.driver
                if self._guesses.sign(term) > 0 and self._guesses.agree(eigmin(term), driver):
                    self._ledger.teaches("ratio-bound", P=matrix, U=frame)
                    yield nodes.Product(driver, inv(frame).T @ inv(frame))

    def _of_sum(self, total: Term) -> Iterator[Magnitude | None]:
        """From the summand that grows fastest."""
        parts = total.operands
        for place in sorted(range(len(parts)), key=lambda at: -self._guesses.least_order(eigmin(parts[at]))):
            if bound := self.of(part := parts[place]):
                others = [other for at, other in enumerate(parts) if at != place]
                rest = others[0] if len(others) == 1 else nodes.Sum(*others)
                values = {"P": part, "Q": rest, "a": bound.term}
                if self._guesses.sign(rest) > 0:
                    yield self._by(total, bound, "floor-of-sum", **values)
                elif (loss := self._ceiling(rest)) and loss.order < bound.order:
                    left = Magnitude.of(bound.term - loss.term, bound.order)
                    if self._ledger.grants(left.term > 0):
                        floor = self._by(total, left, "floor-of-perturbed", **values, b=loss.term)
                        yield self._halved(total, floor, bound) if floor and not bound.order else None
                        yield floor

    def _halved(self, matrix: Term, floor: Magnitude, limit: Magnitude) -> Magnitude | None:
        """A floor that tends to a constant gives way to half of it, which has a root."""
        half = limit * Magnitude(number=Fraction(1, 2))
        if not self._ledger.grants(floor.term >= half.term):
            return None
        self._ledger.teaches("scale", c=floor.term - half.term, P=I(matrix.size[0]))
        return self._by_search(matrix, half)

    def _of_product(self, product: Term) -> Magnitude | None:
        matrices = [factor for factor in product.operands if factor.shape]
        scalars = [factor for factor in product.operands if not factor.shape]
        rest = matrices[0] if len(matrices) == 1 else nodes.Product(*matrices)
        if scalars and (scale := self._guesses.exactly(nodes.Product(*scalars))) and (inner := self.of(rest)):
            return self._by(product, scale * inner, "floor-of-multiple", P=rest, a=inner.term, c=scale.term)
        if len(matrices) == 3 and not scalars and matrices[0] == matrices[2].T:
            _, middle, frame = matrices
            if (inner := self.of(middle)) and (outer := self.of(frame.T @ frame)):
                values = {"P": middle, "A": frame, "a": inner.term, "b": outer.term}
                return self._by(product, inner * outer, "floor-of-congruence", **values)
        return None

    def _by_identity(self, matrix: Term) -> Iterator[Magnitude | None]:
        """As a sum or a difference of two other matrices."""
        for total in self.sums(matrix):
            first, second = total.operands
            for other in (total, first - second, second - first):
                if self._guesses.agree(matrix, other) and self.of(other):
                    yield self._as(matrix, other) if self._ledger.finds(equal(matrix, other)) else None

    def _invert(self, matrix: Term) -> None:
        """Show that it is definite, and what its inverse is, if that is a sum."""
        total, ledger = self.as_inverse(matrix), self._ledger
        if total is not None and ledger.finds(equal(matrix, inv(total))):
            ledger.follows(matrix > 0, "inverse-of-definite", P=matrix, Q=total)
            ledger.follows(equal(inv(matrix), total), "inverse-of-inverse", P=matrix, Q=total)

    def _as(self, matrix: Term, other: Term) -> Magnitude | None:
        bound = self.of(other)
        return bound and self._by(matrix, bound, "equal-floor", P=matrix, Q=other, c=bound.term)

    def _by(self, matrix: Term, bound: Magnitude, lemma: str, /, **values: Term) -> Magnitude | None:
        return (
            bound if self._ledger.follows(matrix >= bound.times(I(matrix.size[0])), lemma, **values) else None
        )

    def _by_search(self, matrix: Term, bound: Magnitude) -> Magnitude | None:
        return (
            bound if self._ledger.finds(matrix >= bound.times(I(matrix.size[0])), is_routine=True) else None
        )
