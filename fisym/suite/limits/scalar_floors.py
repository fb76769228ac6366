"""Bounds from below on scalars. They show that one diverges, and bound its reciprocal."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from operator import mul

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.norms import Frobenius, Norm
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.nodes import Named, Term, as_scalar
from fisym.logic.terms.notation import Entry, OnlyEntry, Quotient
from fisym.logic.terms.relations import equal
from fisym.logic.terms.vocabulary import eigmax, size, tr
from fisym.suite.limits.expanding import Expander
from fisym.suite.limits.floors import Floors
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.ledger import Ledger
from fisym.suite.limits.magnitudes import Magnitude


class ScalarFloors:
    def __init__(
        self,
        ledger: Ledger,
        guesses: Guesses,
        expander: Expander,
        floors: Floors,
        ceiling: Callable[[Term], Magnitude | None],
    ) -> None:
        """`ceiling` bounds an absolute value."""
        self._ledger, self._guesses, self._expander = ledger, guesses, expander
        self._floors, self._ceiling = floors, ceiling
        self._known: dict[Term, Magnitude | None] = {}

    def of(self, scalar: Term) -> Magnitude | None:
        """A positive c for which the ledger has the step that the scalar is at least c."""
        if scalar not in self._known:
            best = self._known[scalar] = None
            for bound in filter(None, () if self._ledger.is_spent else self._ways(scalar)):
                best = bound if best is None or bound.order > best.order else best
                if best.order > 0 or best.order >= self._guesses.least_order(scalar):
                    break
            self._known[scalar] = best
        return self._known[scalar]

    def _ways(self, scalar: Term) -> Iterator[Magnitude | None]:
        guesses, kind, parts = self._guesses, type(scalar), scalar.operands
        if exact := guesses.exactly(scalar):
            yield self._by_search(scalar, exact) if self._ledger.finds(scalar > 0, is_routine=True) else None
            return
        for bound in guesses.stated_bounds(scalar, -1):
            yield self._by_search(scalar, bound)
        if kind in (Named, Quotient):
            yield self._as(scalar, parts[0] if kind is Named else scalar.meaning)
        elif kind in (nodes.Product, nodes.Power) and (factors := _factors(scalar))[1:]:
            first, last = reduce(mul, factors[:-1]), factors[-1]
            if (a := self.of(first)) and (b := self.of(last)):
                yield self._by(scalar, a * b, "floor-of-product", a=a.term, b=b.term, c=first, d=last)
        elif kind is Inverse and (most := self._ceiling(parts[0])) and self._ledger.finds(parts[0] > 0):
            yield self._by(
                scalar, most**-1, "floor-of-reciprocal", c=parts[0], a=most.term, b=(most**-1).term
            )
        elif kind is nodes.Sum:
            yield from self._of_sum(scalar)
        elif kind is Root and (inner := self.of(parts[0])) and (root := guesses.root(inner)):
            yield self._by(scalar, root, "floor-of-root", c=parts[0], b=root.term)
        elif parts and parts[0].shape and not parts[0].is_random:
            yield from self._of_matrix(scalar, parts[0])
        if (other := self._expander.whole(scalar)) not in (None, scalar):
            yield self._as(scalar, other)

    def _of_sum(self, total: Term) -> Iterator[Magnitude | None]:
        """From the summand that grows fastest."""
        parts = total.operands
        for place in sorted(range(len(parts)), key=lambda at: -self._guesses.least_order(parts[at])):
            if self._guesses.sign(parts[place]) > 0 and (bound := self.of(parts[place])):
                others = [other for at, other in enumerate(parts) if at != place]
                rest = others[0] if len(others) == 1 else nodes.Sum(*others)
                if self._guesses.sign(rest) > 0 and self._ledger.finds(rest >= 0):
                    yield self._by_search(total, bound)
                elif (loss := self._ceiling(rest)) and loss.order < bound.order:
                    left = bound * Magnitude(number=Fraction(1, 2))
                    if self._ledger.grants(loss.term <= left.term):
                        self._ledger.teaches("within-bound", c=-rest, a=loss.term)
                        yield self._by_search(total, left)

    def _of_matrix(self, scalar: Term, matrix: Term) -> Iterator[Magnitude | None]:
        kind, ledger = type(scalar), self._ledger
        if kind in (nodes.Trace, OnlyEntry) and type(matrix) is nodes.Product:
            yield self._of_form(scalar, matrix.operands)
            yield from self._of_trace_product(scalar, matrix.operands)
        if kind in (Norm, Frobenius):
            yield self._of_norm(scalar, matrix)
        if matrix.size[0] != matrix.size[1] or not self._guesses.agree(matrix, matrix.T):
            return
        if kind in _BY_FLOOR and (floor := self._floors.of(matrix)):
            values = {"P": matrix, "c": floor.term}
            if kind is nodes.Trace:
                order = self._guesses.exactly(size(matrix.size[0]))
                if order and ledger.limit.motion.is_rational(order.term):
                    yield self._by(scalar, order * floor, _BY_FLOOR[kind], **values)
            elif kind is Entry:
                yield self._by(scalar, floor, _BY_FLOOR[kind], **values, e=scalar.operands[1])
            elif kind is not Determinant or (floor.order > 0 and ledger.grants(floor.term >= 1)):
                yield self._by(scalar, floor, _BY_FLOOR[kind], **values)
        if kind is GreatestEigenvalue:
            for frame, middle in self._expander.congruences(matrix):
                if (a := self._floors.of(middle)) and (b := self._floors.of(frame.T @ frame)):
                    values = {"P": matrix, "S": middle, "A": frame, "a": a.term, "b": b.term}
                    if ledger.finds(matrix >= frame @ middle @ frame.T):
                        yield self._by(scalar, a * b, "floor-of-greatest-eigenvalue", **values)
        if kind is nodes.Trace and (floor := self.of(eigmax(matrix))) and ledger.finds(matrix >= 0):
            ledger.teaches("eigmax-below-trace", P=matrix)
            yield self._by_search(scalar, floor)

    def _of_form(self, scalar: Term, word: tuple[Term, ...]) -> Magnitude | None:
        """tr(A'PA), from P and tr(A'A)."""
        frame = word[-1]
        if len(word) < 3 or word[0] != frame.T or not all(letter.shape for letter in word):
            return None
        middle, square = reduce(mul, word[1:-1]), type(scalar)(frame.T @ frame)
        if not ((a := self._floors.of(middle)) and (b := self.of(square))):
            return None
        self._ledger.teaches("floor-of-form", P=middle, A=frame, c=a.term)
        self._ledger.teaches("scale", c=a.term, P=square - b.term)
        return self._by_search(scalar, a * b)

    def _of_trace_product(self, scalar: Term, word: tuple[Term, ...]) -> Iterator[Magnitude | None]:
        """tr(PQ), from P and tr Q."""
        for at, letter in enumerate(word if all(letter.shape for letter in word) else ()):
            rest = reduce(mul, word[at + 1 :] + word[:at])
            if self._guesses.sign(rest) > 0 and (a := self._floors.of(letter)) and (b := self.of(tr(rest))):
                self._ledger.finds(rest >= 0)
                self._ledger.teaches("floor-of-trace-product", P=letter, Q=rest, c=a.term)
                self._ledger.teaches("scale", c=a.term, P=tr(rest) - b.term)
                yield self._by_search(scalar, a * b)

    def _of_norm(self, scalar: Term, matrix: Term) -> Magnitude | None:
        if type(scalar) is Norm and self._guesses.sign(matrix) > 0 and self._ledger.finds(matrix >= 0):
            self._ledger.teaches("norm-semidefinite", P=matrix)
            return self._as(scalar, eigmax(matrix))
        return self._as(scalar, scalar.meaning)

    def _as(self, scalar: Term, other: Term) -> Magnitude | None:
        bound = self.of(other := as_scalar(other))
        if bound and self._ledger.finds(equal(scalar, other)):
            return self._by(scalar, bound, "equal-scalar-floor", c=scalar, d=other, a=bound.term)
        return None

    def _by(self, scalar: Term, bound: Magnitude, lemma: str, /, **values: Term) -> Magnitude | None:
        return bound if self._ledger.follows(scalar >= bound.term, lemma, **values) else None

    def _by_search(self, scalar: Term, bound: Magnitude) -> Magnitude | None:
        return bound if self._ledger.finds(scalar >= bound.term, is_routine=True) else None


_BY_FLOOR = {
    LeastEigenvalue: "eigmin-at-least",
    GreatestEigenvalue: "floor-of-eigmax",
    nodes.Trace: "floor-of-trace",
    Entry: "floor-of-entry",
    Determinant: "floor-of-determinant",
}


def _factors(product: Term) -> tuple[Term, ...]:
    return product.operands * product.exponent if type(product) is nodes.Power else product.operands
