"""Bounds a term by way of its parts, as one would on a blackboard: each step is one inequality about norms.

A hypothesis may bound it, a floor its inverse, or the bounds on its words its expansion. What is left is
bounded as it is written, and at last by a guess that the search must prove.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, cached_property

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.logarithm import Exponential, Logarithm
from fisym.logic.operators.norms import Frobenius, Norm
from fisym.logic.operators.ones import Ones
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Coordinate, Named, Term, Variable, as_scalar, as_term
from fisym.logic.terms.notation import Entry, Notation, OnlyEntry
from fisym.logic.terms.relations import Relation, equal
from fisym.logic.terms.vocabulary import I, absolute, inv, norm, size
from fisym.suite.limits.expanding import Expander
from fisym.suite.limits.floors import Floors
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.ledger import Ledger
from fisym.suite.limits.magnitudes import Magnitude
from fisym.suite.limits.parts import as_column, gap, is_within, linear_part
from fisym.suite.limits.scalar_floors import ScalarFloors
from fisym.suite.limits.targets import Targets
from fisym.suite.limits.word_bounds import WordBounds

# How many guesses are worth a search.
_BOUNDS = 2
_ABOUT_LENGTHS = ("norm-of-entry", "norm-of-coordinate")
_TWO = Magnitude(number=Fraction(2))


class Bounds:
    def __init__(self, ledger: Ledger, guesses: Guesses) -> None:
        self._ledger, self._guesses = ledger, guesses
        self._motion, self._follows = ledger.limit.motion, ledger.follows
        self.known: dict[Term, Magnitude | None] = {}
        self.words, self.targets = WordBounds(ledger, guesses, self), Targets(ledger, guesses, self)
        self.expander = Expander(ledger.limit, guesses, cache(self.targets.nearby))
        self.floors = Floors(ledger, guesses, self.expander, self.of)
        self.scalar_floors = ScalarFloors(ledger, guesses, self.expander, self.floors, self.of)

    def of(self, term: Term) -> Magnitude | None:
        """On a scalar's absolute value, or on a matrix's norm. The ledger has the step that says so."""
        if term not in self.known:
            best = self.known[term] = None
            for bound in filter(None, self._of_matrix(term) if term.shape else self._of_scalar(term)):
                best = bound if best is None or bound.order < best.order else best
                if best.order < 0 or not self._guesses.vanishes(term):
                    break
            self.known[term] = best
        return self.known[term]

    def holds(self, comparison: Relation) -> bool:
        """Of two bounds, at least once the driver is far out."""
        if self._guesses.agree(*comparison.operands):
            self._ledger.finds(equal(*comparison.operands))
            return self._ledger.finds(comparison, is_routine=True)
        return self._ledger.finds(comparison, is_routine=True) or self._ledger.grants(comparison)

    def root(self, bound: Magnitude) -> Magnitude | None:
        if bound.order.denominator > 1:
            return None
        # Since x ≤ (1 + x)², a coefficient that is not fixed needs no root of its own.
        power = self._guesses.driver ** (bound.order * self._guesses.driver.order)
        return self._guesses.root(bound) or (Magnitude() + bound * power**-1) * power ** Fraction(1, 2)

    def _of_inverse(self, inverse: Term) -> Magnitude | None:
        """From the inverse of its matrix's dominant part."""
        matrix = inverse.operands[0]
        top = self.expander.dominant(matrix)
        if top is None or not self._guesses.is_regular(top):
            return None
        if not ((a := self.of(inv(top))) and (b := self.of(matrix - top))) or (a * b).order >= 0:
            return None
        if not self._ledger.grants(2 * a.term * b.term <= 1):
            return None
        return self.by(inverse, _TWO * a, "nearby-inverse-bound", P=matrix, Q=top, a=a.term, b=b.term)

    def _of_matrix(self, matrix: Term) -> Iterator[Magnitude | None]:
        bound: Magnitude | None
        if type(matrix) is nodes.Identity:
            yield self.by(matrix, Magnitude(), "semidefinite-norm-bound", P=matrix, c=as_term(1))
        if type(matrix) is Coordinate:
            yield self.by(matrix, Magnitude(), "norm-of-coordinate", e=matrix)
        if self._motion.is_fixed(matrix):
            yield Magnitude.of(norm(matrix))
        if type(matrix) is Ones and (length := self._guesses.exactly(size(matrix.size[0]))):
            yield self.by_search(matrix, length ** Fraction(1, 2))
        if self._motion.is_driver(norm(matrix)):
            yield self._guesses.driver
        if self._ledger.is_spent:
            return
        if type(matrix) in (nodes.Negative, nodes.Transpose):
            yield self.by_structure(matrix)
            return
        is_semidefinite = self._guesses.sign(matrix) > 0
        for bound in self._guesses.stated_bounds(matrix, 1):
            if is_semidefinite:
                if type(self._ledger.limit.driver) is nodes.Trace and self._ledger.finds(matrix >= 0):
                    self._ledger.teaches("eigmax-below-trace", P=matrix)
                yield self.by(matrix, bound, "ceiling-of-eigenvalue", P=matrix, c=bound.term)
                yield self._as_semidefinite(matrix, bound, is_routine=True)
            yield self.by_search(matrix, bound)
        for other in self._guesses.compared_with(matrix, 1) if is_semidefinite else ():
            if (bound := self.of(other)) and all(map(self._ledger.finds, (matrix >= 0, matrix <= other))):
                yield self.by(matrix, bound, "norm-below-another", P=matrix, Q=other, c=bound.term)
        if type(matrix) is Inverse and (floor := self.floors.of(inner := matrix.operands[0])):
            yield self.by(matrix, floor**-1, "inverse-norm-bound", P=inner, c=floor.term, d=(floor**-1).term)
        elif (total := self.floors.as_inverse(matrix if is_semidefinite else -matrix)) is not None:
            yield self.through_equal(matrix, inv(total) if is_semidefinite else -inv(total))
        if matrix.size == (ONE, ONE):
            bound = self.of(as_scalar(matrix))
            yield bound and self.by(matrix, bound, "norm-of-entry", X=matrix, c=bound.term)
            yield self.by_structure(matrix)
            return
        if not isinstance(matrix, Variable):
            yield self.words.by_expansion(matrix)
        if type(matrix) is Inverse:
            yield self._of_inverse(matrix)
        elif type(matrix) is Root or (isinstance(matrix, Variable) and not is_semidefinite):
            yield self.words.by_gram(matrix)
        if matrix in self.words.leaves:
            yield self.by_structure(matrix)
            return
        yield from self._below_another(matrix) if is_semidefinite and self._guesses.vanishes(matrix) else ()
        yield self.by_structure(matrix)
        for bound in self._guesses.upper_bounds(matrix)[:_BOUNDS] if self._guesses.sign(matrix) else ():
            if bound.order <= 0:
                yield self._as_semidefinite(matrix, bound, is_routine=not bound.order)

    def _as_semidefinite(self, matrix: Term, bound: Magnitude, is_routine: bool = False) -> Magnitude | None:
        positive = matrix if self._guesses.sign(matrix) > 0 else -matrix
        steps = (positive >= 0, positive <= bound.times(I(matrix.size[0])))
        if not all(self._ledger.finds(step, is_routine) for step in steps):
            return None
        return self.by(matrix, bound, "semidefinite-norm-bound", P=positive, c=bound.term)

    def _below_another(self, matrix: Term) -> Iterator[Magnitude | None]:
        """A semidefinite matrix that a vanishing one exceeds."""
        guesses, ledger = self._guesses, self._ledger
        for other in (*self.letters, *map(inv, self.floors.sums(matrix))):
            if other.shape == matrix.shape and guesses.sign(other - matrix) > 0 and guesses.vanishes(other):
                bound = None if guesses.agree(other, matrix) else self.of(other)
                if bound and ledger.finds(matrix >= 0) and ledger.finds(matrix <= other):
                    yield self.by(matrix, bound, "norm-below-another", P=matrix, Q=other, c=bound.term)

    def through_equal(self, matrix: Term, other: Term) -> Magnitude | None:
        """By way of a matrix that the search must show to be equal."""
        return (
            self.through(matrix, other)
            if self.of(other) and self._ledger.finds(equal(matrix, other))
            else None
        )

    def _of_word(self, product: Term) -> Magnitude | None:
        if type(product) is nodes.Product and not self.known.get(product):
            self.known[product] = self.by_structure(product)
        return self.of(product)

    @cached_property
    def letters(self) -> list[Term]:
        """The written matrices that are fixed or seem to have a bound, and the inverses of fixed ones."""
        guesses = self._guesses
        fixed = list(filter(self._motion.is_fixed, guesses.atoms))
        signed = [letter for letter in fixed if guesses.sign(letter)]
        moving = [atom for atom in guesses.atoms if atom not in fixed and guesses.upper_bounds(atom)]
        letters = [*fixed, *moving, *(letter.T for letter in fixed if letter not in signed)]
        letters += [inv(t) for t in signed if type(t) is not Inverse and guesses.is_regular(t)]
        return list(dict.fromkeys(letters))

    def by_structure(
        self, term: Term, of: Callable[[Term], Magnitude | None] | None = None
    ) -> Magnitude | None:
        """`of` bounds the parts, if not the whole search."""
        kind, is_plain, of = "norm" if term.shape else "absolute", of is not None, of or self.of
        if type(term) is nodes.Negative:  # A norm does not see the sign, even as the kernel spells it.
            return of(term.operands[0])
        if type(term) is nodes.Transpose and (bound := self.of(inner := term.operands[0])):
            return (
                self.by(term, bound, "transposed-norm-bound", A=inner, c=bound.term) if term.shape else bound
            )
        if isinstance(term, Named | Notation):
            inner = term.body if isinstance(term, Named) else term.meaning
            if is_plain and not of(inner):
                return None
            if term.shape and type(inner) is not Inverse and inner not in self.known:
                self.known[inner] = self.by_structure(inner)  # All else has been tried under its name.
            return self.through(term, inner)
        if type(term) is nodes.Power and term.exponent > 1:
            base = term.operands[0]
            product = nodes.Product(base, base ** (term.exponent - 1) if term.exponent > 2 else base)
            return self.through(term, product) if of(product) else None
        if type(term) not in (nodes.Sum, nodes.Product) or len(term.operands) < 2:
            return None
        *others, last = sorted(term.operands, key=lambda part: bool(term.shape and not part.shape))
        first = others[0] if len(others) == 1 else type(term)(*others)
        if type(first) is nodes.Product and not is_plain:
            self._of_word(first)
        if not ((left := of(first)) and (right := of(last))):
            return None
        values = {"a": left.term, "b": right.term}
        if type(term) is nodes.Sum:
            names = {"A": first, "B": last} if term.shape else {"c": first, "d": last}
            return self.by(term, left + right, f"{kind}-of-sum", **values, **names)
        if term.shape and not last.shape:
            return self.by(term, left * right, "norm-of-multiple", **values, A=first, c=last)
        names = {"A": first, "C": last} if term.shape else {"c": first, "d": last}
        return self.by(term, left * right, f"{kind}-of-product", **values, **names)

    def _of_scalar(self, scalar: Term) -> Iterator[Magnitude | None]:
        bound: Magnitude | None
        if exact := self._guesses.exactly(scalar):
            yield self.by_search(scalar, exact)
        if self._motion.is_fixed(scalar):
            yield Magnitude.of(absolute(scalar))
        if self._ledger.is_spent:
            return
        for bound in self._guesses.stated_bounds(scalar, 1):
            if self._guesses.sign(scalar) > 0 and all(
                map(self._ledger.finds, (scalar >= 0, scalar <= bound.term))
            ):
                yield self.by_search(scalar, bound)
            yield bound if self._ledger.finds(is_within(scalar, bound), is_routine=True) else None
        if type(scalar) in (Inverse, Exponential, Logarithm, Root):
            yield self._of_function(scalar, scalar.operands[0])
        if type(scalar) is not Norm:
            yield self.words.by_expansion(scalar)
        if scalar in self.words.leaves and type(scalar) in (nodes.Trace, OnlyEntry, Entry):
            yield self.words.of_form(scalar)
        if (linear := linear_part(scalar)) and (bound := self.of(linear[0])):
            yield self.of_functional(scalar, scalar, linear[0], bound)
        if type(scalar) in (LeastEigenvalue, GreatestEigenvalue) and (bound := self.of(scalar.operands[0])):
            matrix = scalar.operands[0] if type(scalar) is LeastEigenvalue else -scalar.operands[0]
            yield self.by(scalar, bound, "eigenvalue-below-norm", P=matrix, c=bound.term)
        if type(scalar) is Determinant and (bound := self.of(matrix := scalar.operands[0])):
            is_small = bound.order < 0 and self._ledger.grants(bound.term <= 1)
            yield (
                self.by(scalar, bound, "determinant-below-norm", P=matrix, c=bound.term) if is_small else None
            )
        if type(scalar) not in (Entry, OnlyEntry):
            yield self.by_structure(scalar)
        target = None if self._guesses.vanishes(scalar) else self.targets.target(scalar)
        if target is not None and target != scalar:
            yield self.through(scalar, nodes.Sum(target, gap(scalar, target)))
        for bound in self._guesses.upper_bounds(scalar)[:_BOUNDS]:
            positive = scalar if self._guesses.sign(scalar) > 0 else -scalar
            steps = (positive >= 0, positive <= bound.term)
            if bound.order <= 0 and self._guesses.sign(scalar) and all(map(self._ledger.finds, steps)):
                yield self.by(scalar, bound, "absolute-of-nonnegative", c=positive, a=bound.term)

    def _of_function(self, scalar: Term, inner: Term) -> Magnitude | None:
        """A root from a bound on its argument, and the others from a floor."""
        if type(scalar) is Root:
            most = self.of(inner)
            if most and (root := self.root(most)) and self.holds(most.term <= root.term**2):
                return self.by(scalar, root, "root-bound", c=inner, a=most.term, b=root.term)
        elif floor := self.scalar_floors.of(-inner if type(scalar) is Exponential else inner):
            if type(scalar) is not Logarithm:
                lemma = "reciprocal-bound" if type(scalar) is Inverse else "exponential-bound"
                return self.by(scalar, floor**-1, lemma, c=inner, a=floor.term, b=(floor**-1).term)
            if floor.order > 0 and self._ledger.grants(floor.term >= 1) and (root := self.of(Root(inner))):
                return self.by(scalar, _TWO * root, "logarithm-bound", c=inner, a=root.term)
        return None

    def of_functional(
        self, bounded: Term, functional: Term, matrix: Term, bound: Magnitude
    ) -> Magnitude | None:
        """`bounded` is what the functional makes of a matrix with this bound."""
        if type(functional) is Entry:
            _, row, column = functional.operands
            return self.by(bounded, bound, "entry-below-norm", A=matrix, e=row, w=column, c=bound.term)
        if type(functional) is Norm:
            return self.by(bounded, bound, "absolute-of-nonnegative", c=norm(matrix), a=bound.term)
        order = matrix.size[1]
        whole = bound * (
            self._guesses.exactly(as_term(int(order)) if order.is_Integer else size(order)) or Magnitude()
        )
        if type(functional) is Frobenius:
            return self.by(bounded, whole, "frobenius-below-norm", A=matrix, c=bound.term)
        return self.by(bounded, whole, "trace-below-bound", P=matrix, c=bound.term)

    def through(self, term: Term, other: Term) -> Magnitude | None:
        """By way of a term that plain algebra shows to be equal."""
        if not (bound := self.of(other)):
            return None
        if term.shape:
            return self.by(term, bound, "equal-norm-bound", A=term, B=other, c=bound.term)
        return self.by(term, bound, "equal-absolute-bound", c=term, d=other, a=bound.term)

    def by(self, term: Term, bound: Magnitude, lemma: str, /, **values: Term) -> Magnitude | None:
        for value in values.values():
            if (vector := as_column(value)) and (length := self.known.get(value)):
                self._ledger.teaches(f"{vector[0]}-from-length", v=vector[1], c=length.term)
        if (vector := as_column(term)) and lemma not in _ABOUT_LENGTHS:
            self._follows(Root(GreatestEigenvalue(term.T @ term)) <= bound.term, lemma, **values)
            lemma, values = f"length-from-{vector[0]}", {"v": vector[1], "c": bound.term}
        return bound if self._follows(is_within(term, bound), lemma, **values) else None

    def by_search(self, term: Term, bound: Magnitude) -> Magnitude | None:
        if term.shape is None:
            return self.by(term, bound, "absolute-of-nonnegative", c=term, a=bound.term)
        return bound if self._ledger.finds(is_within(term, bound), is_routine=True) else None
