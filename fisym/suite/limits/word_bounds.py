"""Bounds a term by way of its expansion: word by word, and each word from its letters or its Gram matrix."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from math import inf
from typing import TYPE_CHECKING

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.eigenvalues import LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Coordinate, Term, Variable, as_term, is_literal_zero
from fisym.logic.terms.notation import Entry, OnlyEntry, Quotient
from fisym.logic.terms.relations import equal
from fisym.logic.terms.vocabulary import I, eigmin, inv, size, tr
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.ledger import Ledger
from fisym.suite.limits.magnitudes import Magnitude
from fisym.suite.limits.parts import joined, spectral_part

if TYPE_CHECKING:
    from fisym.suite.limits.bounding import Bounds

# How many guesses at a ratio are worth a search.
_GUESSES = 3
_ZERO = as_term(0)


class WordBounds:
    def __init__(self, ledger: Ledger, guesses: Guesses, bounds: "Bounds") -> None:
        self._ledger, self._guesses, self._bounds, self._motion = ledger, guesses, bounds, ledger.limit.motion
        self._expanded: set[Term] = set()
        self._is_in_gram = False
        self.leaves: set[Term] = set()
        """The letters and factors of the words, which are not expanded again."""

    def by_expansion(self, term: Term) -> Magnitude | None:
        """By way of a sum of words. Where their leading parts cancel, they are left out."""
        if term in self._expanded:
            return None
        self._expanded.add(term)
        leading, other = _ZERO, None
        # The term's own order gives the true rate, but the families may promise too much.
        for order in (self._guesses.order(term), None) if self._guesses.vanishes(term) else (None,):
            parts = self._bounds.expander.split(term, order)
            if parts and self._guesses.is_zero(parts[0], beside=term):
                leading, other = parts
                break
        other = self._bounds.expander.whole(term) if other is None else other
        if other is None:
            return None
        if not (bound := self._of_words(other)):
            return self._without_losses(term, other) if term.shape and self._guesses.sign(term) > 0 else None
        self._bounds.known[other] = bound
        if other != term and not (self._equates(term, other, leading) and self._bounds.through(term, other)):
            return None
        self._bounds.known[term] = bound
        return bound

    def _equates(self, term: Term, words: Term, leading: Term) -> bool:
        """Part by part, if the search does not see it at once. It never looks inside an eigenvalue."""
        ledger, whole = self._ledger, self._bounds.expander.whole
        parts = [*term.walk(), term]
        for scalar in (part for part in parts if spectral_part(part) and whole(part) != part):
            if type(matrix := scalar.operands[0]) is Inverse and type(scalar) is LeastEigenvalue:
                ledger.teaches("eigmin-inverse", P=matrix.operands[0])
            elif (simpler := whole(matrix)) is not None:
                ledger.finds(equal(matrix, simpler))
                if type(simpler) is Inverse and simpler.shape and type(scalar) is not Determinant:
                    ledger.teaches("norm-of-inverse", P=matrix, Q=simpler.operands[0])
                    ledger.teaches("eigmax-inverse", P=simpler.operands[0])
                self._is_multiplied_out(scalar)
        if ledger.finds(equal(term, words)):
            return True
        steps = [self._is_multiplied_out(part) for part in parts if type(part) is Inverse and part.shape]
        traced = {part.operands[0]: whole(part.operands[0]) for part in parts if type(part) is nodes.Trace}
        for matrix, simpler in (traced | self._bounds.expander.rotations).items():
            if simpler is not None and simpler != matrix and ledger.finds(equal(matrix, simpler)):
                steps.append(ledger.teaches("trace", P=matrix - simpler) is not None)
        steps += [
            self._is_multiplied_out(part) for part in parts if type(part) in (nodes.Trace, OnlyEntry, Entry)
        ]
        if not is_literal_zero(leading) and self._guesses.is_zero(leading, beside=term):
            steps.append(ledger.finds(equal(leading, 0)))
        return any(steps) and ledger.finds(equal(term, words), again=True)

    def _is_multiplied_out(self, term: Term) -> bool:
        words = self._bounds.expander.whole(term)
        return words is not None and words != term and self._ledger.finds(equal(term, words))

    def _of_words(self, term: Term) -> Magnitude | None:
        """From its letters and factors, with no search for a bound on a part of a sum or product."""
        is_plain = type(term) in (nodes.Sum, nodes.Negative, nodes.Product, nodes.Power, Quotient)
        if (
            self._bounds.known.get(term)
            or (term.shape and term in self._guesses.spoken_of)
            or not is_plain
            or self._motion.is_fixed(term)
            or self._guesses.exactly(term)
        ):
            self._expanded.add(term)
            self.leaves.add(term)
            return self._bounds.of(term)
        if type(term) is nodes.Product and all(letter.shape for letter in term.operands):
            bound = self._of_letters(term)
        else:
            bound = self._bounds.by_structure(term, self._of_words)
        if bound:
            self._bounds.known[term] = bound
        return bound

    def _of_letters(self, word: Term) -> Magnitude | None:
        """Letter by letter, or else by the Gram matrix of the word, or of each side of a bounded letter."""
        runs = groupby(word.operands, self._motion.is_fixed)
        letters = [x for is_fixed, run in runs for x in ([joined(*run)] if is_fixed else run)]
        bounds = [self._of_words(letter) for letter in letters]
        order = sum(bound.order for bound in filter(None, bounds)) if all(bounds) else inf
        if order >= 0 and order > (self._guesses.order(word) or 0):
            if (bound := self.by_gram(word)) and bound.order < order:
                return bound
            for at in (at for at in range(1, len(letters) - 1) if bounds[at] and not all(bounds)):
                sides = joined(*letters[:at]), joined(*letters[at + 1 :])
                if not self._is_in_gram and all(map(self._of_words, sides)):
                    return self._bounds.by_structure(
                        nodes.Product(sides[0], letters[at], sides[1]), self._of_chain
                    )
        if letters[3:] and word.size[0] == ONE:  # Each row costs steps, as its norm is spelled otherwise.
            letters = [letters[0], joined(*letters[1:-1]), letters[-1]]
        return self._of_chain(joined(*letters)) if all(bounds) else None

    def _of_chain(self, product: Term) -> Magnitude | None:
        """Of factors that have their bounds."""
        if not self._bounds.known.get(product) and (
            bound := self._bounds.by_structure(product, self._of_chain)
        ):
            self._bounds.known[product] = bound
        return self._bounds.known.get(product)

    def by_gram(self, matrix: Term) -> Magnitude | None:
        """‖A‖² is at most ‖A'PA‖/a if P ≥ aI, and A'PA may be simpler than A."""
        if self._is_in_gram or matrix.size == (ONE, ONE):
            return None
        for frame, metric, words in sorted(self._grams(matrix), key=self._is_unlikely):
            if bound := self._of_frame(frame, metric, words):
                if frame == matrix:
                    return bound
                return self._bounds.by(matrix, bound, "transposed-norm-bound", A=frame, c=bound.term)
        return None

    def _grams(self, matrix: Term) -> Iterator[tuple[Term, Term, Term]]:
        """A, P and A'PA multiplied out, where A is the matrix or its transpose and no order is lost."""
        guesses = self._guesses
        order = guesses.order(matrix)
        for frame in (matrix, matrix.T) if order is not None else ():
            for metric in (I(frame.size[0]), *(x for x in self._metrics if x.size[0] == frame.size[0])):
                gram = _gram(frame, metric)
                words, own = self._bounds.expander.whole(gram), guesses.order(gram)
                if words is None or own is None or order is None:
                    continue
                if own - guesses.least_order(eigmin(metric)) <= 2 * order:
                    yield frame, metric, words

    def _is_unlikely(self, gram: tuple[Term, Term, Term]) -> tuple[bool, bool]:
        """A hypothesis bounds what it speaks of, and a matrix of the model cancels against the word."""
        _, metric, words = gram
        is_spoken_of = any(term in self._guesses.spoken_of for term in (words, *words.operands[:1]))
        return not is_spoken_of, type(metric) is nodes.Identity

    def _of_frame(self, frame: Term, metric: Term, words: Term) -> Magnitude | None:
        bounds, gram = self._bounds, _gram(frame, metric)
        self._is_in_gram = True
        most = self._without_losses(gram, words) or (
            self._of_words(words) and bounds.through_equal(gram, words)
        )
        self._is_in_gram = False
        if not (most and (floor := bounds.floors.of(metric)) and (root := bounds.root(most * floor**-1))):
            return None
        if not bounds.holds(most.term <= floor.term * root.term**2):
            return None
        values = {"A": frame, "P": metric, "a": floor.term, "b": most.term, "c": root.term}
        return bounds.by(frame, root, "norm-by-gram", **values)

    def _without_losses(self, matrix: Term, words: Term) -> Magnitude | None:
        """A semidefinite matrix, which equals a sum of words, is at most those that are not negative."""
        parts = words.operands if type(words) is nodes.Sum and words.size[0] != ONE else ()
        gains = [part for part in parts if self._guesses.sign(part) >= 0]
        if not gains or len(gains) == len(parts):
            return None
        other, ledger = nodes.Sum(*gains) if gains[1:] else gains[0], self._ledger
        if self._guesses.order(other) != self._guesses.order(matrix) or not (bound := self._of_words(other)):
            return None
        if all(map(ledger.finds, (matrix >= 0, equal(matrix, words), words <= other))):
            return self._bounds.by(matrix, bound, "norm-below-another", P=matrix, Q=other, c=bound.term)
        return None

    @cached_property
    def _metrics(self) -> list[Term]:
        guesses = self._guesses
        signed = [a for a in guesses.atoms if isinstance(a, Variable) and guesses.sign(a) > 0]
        return [metric for a in signed if guesses.is_regular(a) for metric in (a, inv(a))]

    def of_form(self, scalar: Term) -> Magnitude | None:
        """A trace or an entry of a word."""
        word, *indices = scalar.operands
        bound = self._of_words(word)
        whole = bound and self._bounds.of_functional(scalar, scalar, word, bound)
        if (
            whole
            and self._motion.is_rational(whole.term)
            and whole.order <= (self._guesses.order(scalar) or 0)
        ):
            return whole
        letters = word.operands if type(word) is nodes.Product else (word,)
        if indices and indices[0] == indices[1] and (bound := self._of_diagonal_entry(scalar)):
            return bound
        if indices:
            framed = nodes.Product(indices[0].T, *letters, indices[1])
            if bound := self._of_letters(framed):
                return self._bounds.by(scalar, bound, "trace-below-bound", P=framed, c=bound.term)
        for at, letter in enumerate(letters if type(scalar) is nodes.Trace and letters[1:] else ()):
            rest = joined(*letters[at + 1 :], *letters[:at])
            if type(letter) is Inverse and (bound := self._of_ratio(scalar, letter.operands[0], rest)):
                return bound
            a = self._bounds.of(letter) if self._guesses.sign(rest) > 0 else None
            if a and (b := self._bounds.of(tr(rest))) and self._ledger.finds(rest >= 0):
                values = {"P": letter, "Q": rest, "a": a.term, "b": b.term}
                return self._bounds.by(scalar, a * b, "trace-product-bound", **values)
        return None

    def _of_diagonal_entry(self, entry: Term) -> Magnitude | None:
        """Below that of a larger matrix, as a communality is below a variance of 1."""
        word, index, _ = entry.operands
        assert isinstance(index, Coordinate)
        guesses, ledger = self._guesses, self._ledger
        for other in guesses.atoms if guesses.sign(word) > 0 else ():
            if other.shape != word.shape or guesses.sign(other - word) <= 0:
                continue
            larger = Entry(other, index, index)
            number = guesses.number(larger)
            for bound in (*guesses.stated_bounds(larger, 1), *([guesses.exactly(number)] if number else [])):
                if bound and ledger.finds(word <= other):
                    ledger.teaches("congruence", P=other - word, A=index)
                    ledger.teaches("unit-entry", P=other, e=index)
                    if all(map(ledger.finds, (entry >= 0, entry <= larger, entry <= bound.term))):
                        return self._bounds.by_search(entry, bound)
        return None

    def _of_ratio(self, trace: Term, bottom: Term, top: Term) -> Magnitude | None:
        """tr(P⁻¹Q) is at most nc if Q ≤ cP, even where neither matrix has a bound."""
        guesses, order = self._guesses, self._guesses.exactly(size(top.size[0]))
        if order is None or guesses.sign(top) <= 0:
            return None
        for bound in guesses.upper_bounds(trace)[:_GUESSES]:
            for each in (bound * order**-1, bound):
                steps = (bottom > 0, top >= 0, top <= each.times(bottom))
                if guesses.sign(each.times(bottom) - top) > 0 and all(map(self._ledger.finds, steps)):
                    return self._bounds.by(
                        trace, order * each, "trace-of-ratio-bound", P=bottom, Q=top, c=each.term
                    )
        return None


def _gram(frame: Term, metric: Term) -> Term:
    across = frame.operands[0] if type(frame) is nodes.Transpose else frame.T
    return across @ frame if type(metric) is nodes.Identity else across @ metric @ frame
