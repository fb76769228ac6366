"""Finds what a scalar is near, from what its matrices and operands are near."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.logarithm import Logarithm
from fisym.logic.operators.norms import Frobenius, Norm
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.nodes import Named, Term, Variable, as_term, is_literal_zero
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.relations import equal
from fisym.logic.terms.vocabulary import I, det, inv, tr
from fisym.suite.limits.expanding import Near
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.ledger import Ledger
from fisym.suite.limits.magnitudes import Magnitude
from fisym.suite.limits.parts import gap, is_within, linear_part, spectral_part

if TYPE_CHECKING:
    from fisym.suite.limits.bounding import Bounds

# The expansion leaves these whole.
_OPAQUE = (LeastEigenvalue, GreatestEigenvalue, Norm, Frobenius, Root, Logarithm)
_ZERO, _TWO = as_term(0), Magnitude(number=Fraction(2))


class Targets:
    def __init__(self, ledger: Ledger, guesses: Guesses, bounds: "Bounds") -> None:
        self._ledger, self._guesses, self._bounds, self._motion = ledger, guesses, bounds, ledger.limit.motion
        self._targeted: dict[Term, Term | None] = {}

    def target(self, scalar: Term) -> Term | None:
        """A term from which the scalar's distance vanishes. `of` then has a bound on their `gap`."""
        if scalar not in self._targeted:
            self._targeted[scalar] = None
            self._targeted[scalar] = self._target(scalar)
        return self._targeted[scalar]

    def _target(self, scalar: Term) -> Term | None:
        if self._motion.is_fixed(scalar):
            return scalar
        if self._guesses.vanishes(scalar) and (bound := self._bounds.of(scalar)) and bound.order < 0:
            return _ZERO
        for target, bound in self._targets(scalar):
            if bound and bound.order < 0:
                self._bounds.known[gap(scalar, target)] = bound
                number = None if type(target) is nodes.Number else self._guesses.number(target)
                if number is not None and self._ledger.finds(equal(target, number), is_routine=True):
                    self._bounds.known[gap(scalar, number)] = self._bounds.through(
                        gap(scalar, number), gap(scalar, target)
                    )
                    return number
                return target
        return None

    def _targets(self, scalar: Term) -> Iterator[tuple[Term, Magnitude | None]]:
        parts = None if type(scalar) in _OPAQUE else self._bounds.expander.split(scalar)
        if parts and self._motion.is_fixed(parts[0]) and not is_literal_zero(parts[1]):
            yield parts[0], self._bounds.words.by_expansion(gap(scalar, parts[0]))
        if type(scalar) is Determinant:
            return
        if linear := linear_part(scalar) or spectral_part(scalar):
            matrix, rebuilt = linear
            for other in self._matrix_targets(matrix):
                if bound := self._bounds.of(matrix - other):
                    yield rebuilt(other), self._of_change(scalar, rebuilt(other), matrix, other, bound)
        elif isinstance(scalar, Named | Notation):
            inner = scalar.body if isinstance(scalar, Named) else scalar.meaning
            if (target := self.target(inner)) is not None:
                yield target, self._bounds.through(gap(scalar, target), gap(inner, target))
        elif not any(part.shape for part in scalar.operands) and scalar.operands:
            yield from self._targets_of_arithmetic(scalar)
        if self._motion.is_rational(scalar):
            constants = (t for t in self._guesses.written if not t.shape and self._motion.is_fixed(t))
            for constant in (as_term(1), *constants):
                if self._guesses.vanishes(gap(scalar, constant)):
                    yield constant, self._bounds.of(gap(scalar, constant))

    def _of_change(
        self, scalar: Term, target: Term, matrix: Term, other: Term, bound: Magnitude
    ) -> Magnitude | None:
        change = gap(scalar, target)
        if type(scalar) is Norm:
            return self._bounds.by(change, bound, "norm-change", A=matrix, B=other, c=bound.term)
        if type(scalar) in (LeastEigenvalue, GreatestEigenvalue):
            first, second = (matrix, other) if type(scalar) is LeastEigenvalue else (-other, -matrix)
            return self._bounds.by(change, bound, "eigenvalue-change", P=first, Q=second, c=bound.term)
        return (
            None
            if type(scalar) is Frobenius
            else self._bounds.of_functional(change, scalar, matrix - other, bound)
        )

    def _matrix_targets(self, matrix: Term) -> Iterator[Term]:
        if (parts := self._bounds.expander.split(matrix)) and self._motion.is_fixed(parts[0]):
            yield from [parts[0]] if type(parts[0]) is not nodes.Zero and parts[0] != matrix else []
        fixed = [t for t in self._guesses.written if isinstance(t, Variable) or self._motion.is_fixed(t)]
        candidates = [I(matrix.size[0]), *fixed, *filter(self._motion.is_fixed, self._bounds.letters)]
        for other in dict.fromkeys(
            t for t in candidates if t.shape == matrix.shape and t != matrix and type(t) is not nodes.Zero
        ):
            yield from (signed for signed in (other, -other) if self._guesses.vanishes(matrix - signed))

    def _targets_of_arithmetic(self, scalar: Term) -> Iterator[tuple[Term, Magnitude | None]]:
        parts = scalar.operands
        if type(scalar) is nodes.Power:
            parts = parts * scalar.exponent
        if len(parts) > 2 and type(scalar) is not nodes.Sum:
            parts = nodes.Product(*parts[:-1]), parts[-1]
        # A part that has no limit of its own, such as 1/m, stands for itself.
        targets = [part if (found := self.target(part)) is None else found for part in parts]
        gaps = [gap(part, target) for part, target in zip(parts, targets, strict=True) if part != target]
        if not gaps:
            return
        if type(scalar) in (nodes.Sum, nodes.Negative):
            target, change = type(scalar)(*targets), type(scalar)(*gaps) if len(gaps) > 1 else gaps[0]
            yield (
                target,
                self._bounds.through(
                    gap(scalar, target), -change if type(scalar) is nodes.Negative else change
                ),
            )
        elif type(scalar) in (nodes.Product, nodes.Power) and len(parts) == 2:
            (x, y), (u, v) = parts, targets
            changes = [] if x == u else [nodes.Product(gap(x, u), y)]
            if y != v:
                changes.append(nodes.Product(u, gap(y, v)))
            yield (
                u * v,
                self._bounds.through(gap(scalar, u * v), nodes.Sum(*changes) if changes[1:] else changes[0]),
            )
        elif type(scalar) in (Inverse, Root, Logarithm) and (bound := self._bounds.of(gaps[0])):
            yield type(scalar)(*targets), self._of_smooth(scalar, targets[0], bound)

    def _of_smooth(self, scalar: Term, point: Term, bound: Magnitude) -> Magnitude | None:
        """A reciprocal, root or logarithm, whose argument is within the bound of a positive point."""
        target, values = type(scalar)(point), {"c": scalar.operands[0], "b": point, "a": bound.term}
        if type(scalar) is Root:
            return self._bounds.by(
                gap(scalar, target), bound * Magnitude.of(target) ** -1, "root-change", **values
            )
        name, power = ("reciprocal-change", -2) if type(scalar) is Inverse else ("logarithm-change", -1)
        if not self._ledger.grants(2 * bound.term <= point):
            return None
        return self._bounds.by(
            gap(scalar, target), _TWO * bound * Magnitude.of(point) ** power, name, **values
        )

    def nearby(self, term: Term) -> Near | None:
        if term.shape or type(term) is Determinant:
            return self._nearby_root(term) if term.shape else self._nearby_determinant(term.operands[0])
        spectral = spectral_part(term)
        if spectral and self._guesses.order(spectral[0]):
            target = self._by_dominant_part(term, *spectral)
        else:
            target = self.target(term)
        if (
            target is None
            or target in (term, _ZERO)
            or not (bound := self._bounds.known.get(gap(term, target)))
        ):
            return None
        return Near(target, gap(term, target), bound.order)

    def _by_dominant_part(self, scalar: Term, matrix: Term, rebuilt: Callable[[Term], Term]) -> Term | None:
        top = self._bounds.expander.dominant(matrix)
        if top is None or not (bound := self._bounds.of(matrix - top)):
            return None
        near = rebuilt(top)
        self._bounds.known[gap(scalar, near)] = self._of_change(scalar, near, matrix, top, bound)
        order = self._guesses.order(top)
        if order is None or order % 1:
            return near
        scale = self._guesses.driver ** (int(order) * self._guesses.driver.order)
        unscaled = self._bounds.expander.whole((scale**-1).times(top))
        if unscaled is None or not self._motion.is_fixed(unscaled):
            return near
        for signed in (unscaled, -unscaled) if type(scalar) is not Norm else ():
            self._ledger.teaches("eigmin-scale", P=signed, c=scale.term)
        if not self._ledger.finds(equal(near, target := scale.term * rebuilt(unscaled))):
            return near
        self._bounds.known[gap(scalar, target)] = self._bounds.through(gap(scalar, target), gap(scalar, near))
        return target

    def _nearby_root(self, root: Term) -> Near | None:
        matrix = root.operands[0]
        other, _ = self._bounds.expander.split(matrix) or (matrix, None)
        if not (self._motion.is_fixed(other) and (floor := self._bounds.floors.of(near := Root(other)))):
            return None
        if not (bound := self._bounds.of(matrix - other)) or not self._ledger.grants(
            (change := bound * floor**-1).term <= floor.term
        ):
            return None
        values = {"P": matrix, "Q": other, "a": floor.term, "b": bound.term, "d": change.term}
        self._ledger.finds(equal(floor.term * change.term, bound.term))
        self._bounds.known[root - near] = bound = self._bounds.by(
            root - near, change, "matrix-root-change", **values
        )
        return Near(near, root - near, bound.order) if bound else None

    def _nearby_determinant(self, matrix: Term) -> Near | None:
        """Its relative change is about tr(Q⁻¹(P − Q)), where Q is the dominant part."""
        top = self._bounds.expander.dominant(matrix)
        if top is None or not self._guesses.is_regular(top) or self._guesses.sign(matrix) <= 0:
            return None
        traces = [tr(nodes.Product(inv(one), matrix - top)) for one in (top, matrix)]
        if not all(map(self._ledger.finds, (top > 0, matrix > 0))):
            return None
        bounds = []
        for trace in traces:
            bound = self._bounds.by_structure(word := trace.operands[0], self._bounds.of) or self._bounds.of(
                word
            )
            bounds.append(bound and self._bounds.of_functional(trace, trace, word, bound))
        if not (bounds[0] and bounds[1]) or (both := bounds[0] + bounds[1]).order >= 0:
            return None
        steps = [is_within(trace, both) for trace in traces]
        if not (self._ledger.grants(2 * both.term <= 1) and all(map(self._ledger.finds, steps))):
            return None
        change = det(matrix) / det(top) - 1
        self._bounds.known[change] = bound = self._bounds.by(
            change, _TWO * both, "determinant-change", P=matrix, Q=top, a=both.term
        )
        return Near(det(top), change, bound.order, det(top)) if bound else None
