"""Splits a term into its leading part and a rest that vanishes. The search then proves that they add up.

An inverse is expanded around the part of its matrix that dominates: (M + R)⁻¹ = M⁻¹ − M⁻¹R(M + R)⁻¹. Where
that part has low rank, as ΛΦΛ' has in Σ, Woodbury's identity first trades it for a smaller inverse.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, reduce
from math import inf
from typing import NamedTuple

from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.diagonal import Diagonal
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.norms import MeanSquare, Norm
from fisym.logic.operators.ones import Ones
from fisym.logic.operators.root import Root
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE, Dim, summands
from fisym.logic.terms.nodes import Coordinate, Named, Term, as_scalar, as_term
from fisym.logic.terms.notation import Entry, OnlyEntry, Quotient, Size
from fisym.logic.terms.relations import Tends
from fisym.logic.terms.vocabulary import I
from fisym.suite.limits.guessing import Guesses
from fisym.suite.limits.magnitudes import Magnitude
from fisym.suite.limits.words import Monomial, TooLong, Word, Words, total

# How often a word is expanded before it counts as leading. A derivative takes two rounds.
_ROUNDS = 5
# Rewriting goes deeper than this only in a circle.
_DEEPEST = 16
_SCALAR = (ONE, ONE)
_ONE = Words(_SCALAR, [(Monomial(), Fraction(1))])


class Near(NamedTuple):
    """A term that is no polynomial, such as an eigenvalue, as leading + scale · gap."""

    leading: Term
    gap: Term
    order: Fraction
    """Of the gap's bound."""
    scale: Term = as_term(1)


class Expander:
    def __init__(self, limit: Tends, guesses: Guesses, nearby: Callable[[Term], Near | None]) -> None:
        self._limit, self._motion, self._guesses, self._nearby = limit, limit.motion, guesses, nearby
        self._expanded: dict[Term, Words] = {}
        self._inverses: dict[object, Words] = {}
        self._inverted: dict[Term, Words] = {}
        """What each inverse that stays whole inverts."""
        self._pivots: dict[Term, Words] = {}
        """A summand M of that, which next to the inverse is rewritten: (M + R)⁻¹M = I − (M + R)⁻¹R."""
        self._serial: dict[Term, Words | None] = {}
        self._depth = 0
        self.rotations: dict[Term, Term] = {}
        """The words under traces that became simpler when turned round, with what they became."""
        self._written: dict[object, Term] = {}
        self._names: dict[Word, Term] = {}
        self._gaps: dict[Term, Fraction] = {}

    def whole(self, term: Term) -> Term | None:
        """The term multiplied out."""
        with suppress(TooLong):
            return self._term(self._of(term), term, self._folds)
        return None

    def split(self, term: Term, order: Fraction | float | None = None) -> tuple[Term, Term] | None:
        """The leading part, and the rest, which vanishes or has at most this order."""

        def is_small(words: Words) -> bool:
            return self._orders(words)[1] < 0 if order is None else self._orders(words)[1] <= order

        with suppress(TooLong):
            folds, words = self._folds, self._of(term)
            for _ in range(_ROUNDS):
                words = total(words.size, [w if is_small(w) else self._opened(w) for w in words])
            rest = total(words.size, filter(is_small, words))
            kept = total(words.size, [w for w in rest if not self._guesses.is_zero(self._term(w))])
            return self._term(words - rest, term, folds), self._term(kept, term, folds)
        return None

    def dominant(self, term: Term) -> Term | None:
        """The summands of the highest order, if there are others."""
        with suppress(TooLong):
            top, rest = self._settled(self._of(term))
            if rest.terms:
                return self._term(top, term, self._folds)
        return None

    def congruences(self, matrix: Term) -> Iterator[tuple[Term, Term]]:
        """U and C, for each summand of the form UCD."""
        with suppress(TooLong):
            for frame, middle, _ in filter(None, map(_through_another_dimension, self._of(matrix))):
                yield self._term(frame), self._term(middle, matrix, self._folds)

    def _orders(self, words: Words) -> tuple[Fraction | float, Fraction | float]:
        """The least and the greatest that a monomial has on the families."""
        ((monomial, _),) = words.terms.items()
        moving = [(f, power) for f, power in monomial.powers if not self._motion.is_fixed(f)]
        is_plain = all(self._motion.is_driver(f) for f, _ in moving)
        if is_plain and all(map(self._motion.is_fixed, monomial.word)):
            order = sum(power for _, power in moving) * self._guesses.driver.order
            return order, order
        orders = self._guesses.orders(self._term(Words(words.size, [(monomial, Fraction(1))])))
        gaps = {(f, power) for f, power in monomial.powers if f in self._gaps}
        if gaps and not orders:  # A logarithm has no exact value on a family.
            others = Words(words.size, [(Monomial(monomial.powers - gaps, monomial.word), Fraction(1))])
            return -inf, self._orders(others)[1] + sum(self._gaps[f] * power for f, power in gaps)
        return min(orders, default=-inf), max(orders, default=inf)

    def _dominant(self, words: Words) -> Words:
        least = [self._orders(part)[0] for part in words]
        return total(words.size, [w for w, order in zip(words, least, strict=True) if order == max(least)])

    def _opened(self, words: Words) -> Words:
        """With one inverse, eigenvalue or the like replaced by its leading part and the rest."""
        (((powers, word), number),) = words.terms.items()
        for at, letter in enumerate(word):
            if (series := self._near(letter) if type(letter) is Root else self._series(letter)) is not None:
                before = Words((words.size[0], letter.size[0]), [(Monomial(powers, word[:at]), number)])
                return self._product(before, series, _word(word[at + 1 :], letter.size[1]))
        for factor, power in sorted(powers, key=lambda pair: str(pair[0])):
            if (series := self._series_of_power(factor, power)) is not None:
                others = Monomial(powers, word).times(Monomial(frozenset([(factor, -1 if power > 0 else 1)])))
                return self._scaled(series, Words(words.size, [(others, number)]))
        return words

    def _settled(self, words: Words) -> tuple[Words, Words]:
        """The dominant part, once nothing in it can be opened, and the rest."""
        for _ in range(_ROUNDS):
            top = self._dominant(words)
            words = total(words.size, [words - top, *map(self._opened, top)])
        top = self._dominant(words)
        return top, words - top

    def _series(self, inverse: Term) -> Words | None:
        if inverse not in self._serial and inverse in self._inverted:
            self._serial[inverse] = None
            top, rest = self._settled(self._inverted[inverse])
            if rest.terms and self._guesses.is_regular(self._term(top)):
                first = self._inverse(top)
                if self._guesses.vanishes(self._term(ratio := self._product(first, rest))):
                    self._serial[inverse] = first - self._product(ratio, _atom(inverse))
        return self._serial.get(inverse)

    def _series_of_root(self, root: Term) -> Words | None:
        """√x = √y + (x − y)/(√x + √y)."""
        top, rest = self._settled(self._of(root.operands[0]))
        if not rest.terms or self._guesses.sign(self._term(top)) <= 0:
            return None
        first = self._root(top)
        inverse = Inverse(nodes.Sum(root, self._term(first)))
        return first + self._product(rest, _atom(inverse))

    def _root(self, words: Words) -> Words:
        """Of a positive scalar, with the driver and any squares taken out."""
        shared = frozenset.intersection(*[monomial.powers for monomial in words.terms])
        outside = _ONE
        for factor, power in shared:
            if self._guesses.sign(factor) > 0 and (self._motion.is_driver(factor) or not power % 2):
                base, half = (Root(factor), power) if power % 2 else (factor, power // 2)
                outside = self._scaled(outside, _power(base, half))
                words = self._scaled(words, _power(factor, -power))
        return outside if words.key == _ONE.key else self._scaled(outside, _atom(Root(self._term(words))))

    def _series_of_power(self, factor: Term, power: int) -> Words | None:
        """Of the factor, or for a negative power of its reciprocal."""
        if (self._motion.is_rational(factor) and type(factor) is not Inverse) or factor in self._gaps:
            return None
        series = self._series_of_factor(factor)
        if series is None or power > 0:
            return series
        top = self._dominant(series)
        first = self._inverse(top)
        reciprocal = _power(factor, -1)
        return first - self._product(first, series - top, reciprocal) if (series - top).terms else None

    def _series_of_factor(self, factor: Term) -> Words | None:
        if type(factor) is Inverse:
            return self._series(factor)
        if type(factor) is Root:
            return self._series_of_root(factor)
        if type(factor) in (nodes.Trace, OnlyEntry, Entry):
            inner = self._of(factor.operands[0]) if type(factor) is not OnlyEntry else None
            if inner is None:
                letters = tuple(self._letters(factor.operands[0]))
                inner = Words(_SCALAR, [(Monomial(word=letters), Fraction(1))])
            if not inner.only or (opened := self._opened(inner)).key == inner.key:
                return None
            if type(factor) is Entry:
                return self._product(self._of(factor.operands[1].T), opened, self._of(factor.operands[2]))
            return self._trace(opened)
        return self._near(factor)

    def _near(self, term: Term) -> Words | None:
        if self._motion.is_fixed(term) or (near := self._nearby(term)) is None:
            return None
        self._expanded[near.gap], self._gaps[near.gap] = _atom(near.gap), near.order
        return self._of(near.leading) + self._scaled(self._of(near.scale), _atom(near.gap))

    def _letters(self, product: Term) -> Iterator[Term]:
        yield from product.operands if type(product) is nodes.Product else [product]

    def _of(self, term: Term) -> Words:
        if term not in self._expanded:
            self._expanded[term] = self._multiplied_out(term)
        return self._expanded[term]

    def _multiplied_out(self, term: Term) -> Words:
        kind, parts = type(term), term.operands
        if kind is nodes.Number:
            return Words(_SCALAR, [(Monomial(), term.value)])
        if kind in (nodes.Identity, nodes.Zero):
            return Words(term.size, [(Monomial(), Fraction(kind is nodes.Identity))])
        is_fixed = self._motion.is_fixed(term)
        if term in self._limit.fixed or self._motion.is_driver(term) or any(p.is_random for p in parts):
            return _atom(self._limit.driver if self._motion.is_driver(term) else term)
        if kind is Size:
            sizes = summands(term.args[0])
            return total(_SCALAR, [self._scaled(self._of(as_term(k)), _size(atom)) for k, atom in sizes])
        if kind is Named:
            return self._of(parts[0])
        if kind in (Quotient, Entry, OnlyEntry, MeanSquare):
            return self._of(term.meaning)
        if kind is nodes.Negative:
            return -self._of(parts[0])
        if kind is nodes.Sum and (term.shape or not is_fixed):
            return total(term.size, map(self._of, parts))
        if kind is nodes.Power:
            return self._product(_word((), term.size[0]), *[self._of(parts[0])] * term.exponent)
        if kind is nodes.Product:
            matrix = self._product(_word((), term.size[0]), *[self._of(p) for p in parts if p.shape])
            return self._scaled(self._product(_ONE, *[self._of(p) for p in parts if not p.shape]), matrix)
        if kind is nodes.Transpose:
            return self._transposed(self._of(parts[0]))
        if kind is nodes.Trace:
            return self._trace(self._of(parts[0]))
        if kind is Inverse:
            # The written matrix is known to have an inverse.
            self._written.setdefault(self._of(parts[0]).key, as_scalar(parts[0]))
            return self._inverse(self._of(parts[0]))
        if kind is Determinant and not is_fixed:
            self._written.setdefault(self._of(parts[0]).key, parts[0])
            return self._determinant(self._of(parts[0]))
        if kind in (Norm, GreatestEigenvalue):
            inverse = self._term(self._of(parts[0]))
            if inverse in self._inverted and self._guesses.sign(inverse) > 0:
                return self._inverse(self._of(LeastEigenvalue(inverse.operands[0])))
        if kind is LeastEigenvalue and type(parts[0]) is Inverse and self._guesses.sign(parts[0]) > 0:
            return self._inverse(self._of(GreatestEigenvalue(parts[0].operands[0])))
        if kind is Root and term.size == _SCALAR:
            return _atom(Root(as_scalar(parts[0])))
        return _atom(term) if term.shape else self._factor(term)

    def _scaled(self, scalar: Words, matrix: Words) -> Words:
        pairs = [(one, other) for one in scalar.terms.items() for other in matrix.terms.items()]
        return Words(matrix.size, [(x.times(y), a * b) for (x, a), (y, b) in pairs])

    def _product(self, *factors: Words) -> Words:
        def times(left: Words, right: Words) -> Words:
            size = left.size[0], right.size[1]
            return total(size, map(self._reduced, Words(size, self._scaled(left, right).terms.items())))

        return reduce(times, factors)

    def _reduced(self, words: Words) -> Words:
        (((powers, word), number),) = words.terms.items()
        if self._depth > _DEEPEST:
            raise TooLong
        self._depth += 1
        try:
            for start, end, value in self._redexes(word):
                before = Words((words.size[0], value.size[0]), [(Monomial(powers, word[:start]), number)])
                return self._product(before, value, _word(word[end:], value.size[1]))
        finally:
            self._depth -= 1
        return words

    def _redexes(self, word: Word) -> Iterator[tuple[int, int, Words]]:
        """The places of a subword that has a simpler value, with that value."""
        for at, letter in enumerate(word):
            if type(letter) is Root and word[at + 1 : at + 2] == (letter,):
                yield at, at + 2, self._of(letter.operands[0])
            if letter in self._pivots:
                inverse, rest = _atom(letter), self._inverted[letter] - self._pivots[letter]
                (((powers, pivot), number),) = self._pivots[letter].terms.items()
                scale = self._inverse(Words(_SCALAR, [(Monomial(powers), number)]))
                unit, length = _word((), letter.size[0]), len(pivot)
                if word[at + 1 : at + 1 + length] == pivot:
                    yield at, at + 1 + length, self._scaled(scale, unit - self._product(inverse, rest))
                if at >= length and word[at - length : at] == pivot:
                    yield at - length, at + 1, self._scaled(scale, unit - self._product(rest, inverse))
        for start in (at for at, letter in enumerate(word) if letter.size[0] == ONE):
            for end in (at + 1 for at in range(start, len(word)) if word[at].size[1] == ONE):
                yield start, end, self._inner_product(word[start:end])

    def _inner_product(self, word: Word) -> Words:
        word = min(word, self._reversed(word), key=str)
        first, last = word[0].operands[0] if type(word[0]) is nodes.Transpose else None, word[-1]
        kinds = {type(first), type(last)}
        if len(word) == 2 and kinds <= {Ones, Coordinate} and (first == last or len(kinds) == 2):
            return self._of(Size(last.size[0])) if kinds == {Ones} else _ONE
        if isinstance(first, Coordinate) and isinstance(last, Coordinate):
            return self._factor(Entry(_joined(word[1:-1], last.size[0]), first, last))
        return self._factor(OnlyEntry(_joined(word, ONE)))

    def _factor(self, scalar: Term) -> Words:
        """Spelled as the driver or a hypothesis spells it."""
        spoken = (as_scalar(t) for t in reversed(self._guesses.spoken_of) if t.variables == scalar.variables)
        return _atom(next((term for term in spoken if self._guesses.agree(term, scalar)), scalar))

    def _reversed(self, word: Word) -> Word:
        def flipped(letter: Term) -> Term:
            if type(letter) is nodes.Transpose:
                return letter.operands[0]
            return letter if self._guesses.agree(letter, letter.T) else letter.T

        return tuple(map(flipped, reversed(word)))

    def _transposed(self, words: Words) -> Words:
        terms = [(Monomial(powers, self._reversed(word)), k) for (powers, word), k in words.terms.items()]
        return Words((words.size[1], words.size[0]), terms)

    def _trace(self, words: Words) -> Words:
        return total(
            _SCALAR,
            [
                self._scaled(Words(_SCALAR, [(Monomial(powers), k)]), self._cycle(word, words.size[0]))
                for (powers, word), k in words.terms.items()
            ],
        )

    def _cycle(self, word: Word, order: Dim) -> Words:
        """Begun at a fixed dimension if it has one, since a trace is at most its order times the norm."""
        if not word:
            return self._of(Size(order))
        whole = nodes.Trace(_joined(word, order))
        for at in (at for at, letter in enumerate(word) if type(letter) is Diagonal):
            full = nodes.Trace(_joined((*word[:at], *word[at].operands, *word[at + 1 :]), order))
            if self._guesses.agree(whole, full):
                return self._of(full)
        turns = [word[at:] + word[:at] for at in range(len(word))]
        for turn in turns:
            if next(self._redexes(turn), None):
                reduced = self._reduced(_word(turn, turn[0].size[0]))
                self.rotations[_joined(turn, order)] = self._term(reduced, turn[0])
                return self._trace(reduced)
        best = min(
            turns,
            key=lambda turn: (
                not self._motion.is_fixed(Size(turn[0].size[0])),
                len(self._folded(turn, self._names)),
                str(turn),
            ),
        )
        return self._factor(nodes.Trace(_joined(best, order)))

    def _inverse(self, words: Words) -> Words:
        key = words.size, words.key
        if key not in self._inverses:
            self._inverses[key] = self._inverse_of_monomial(words) or self._inverse_of_sum(words)
        return self._inverses[key]

    def _inverse_of_monomial(self, words: Words) -> Words | None:
        if not words.only:
            return None
        (powers, word), number = words.only
        scale = Words(_SCALAR, [(Monomial(), 1 / number)])
        for factor, power in powers:
            inverted = self._inverted.get(factor)
            own = _power(factor, -power)
            scale = self._product(scale, *([inverted] * power if inverted and power > 0 else [own]))
        if any(letter.size != words.size for letter in word):
            return self._scaled(scale, self._whole_inverse(_word(word, words.size[0])))
        letters = [
            self._inverted[letter] if letter in self._inverted else self._whole_inverse(_atom(letter))
            for letter in reversed(word)
        ]
        return self._scaled(scale, self._product(_word((), words.size[0]), *letters))

    def _inverse_of_sum(self, words: Words) -> Words:
        if not words.terms:
            raise TooLong
        if (update := self._low_rank_update(words)) is None:
            return self._whole_inverse(words)
        base, left, middle, right = update
        outer = self._inverse(base)
        inner = self._whole_inverse(self._inverse(middle) + self._product(right, outer, left))
        return outer - self._product(outer, left, inner, right, outer)

    def _whole_inverse(self, words: Words) -> Words:
        inverse = Inverse(self._as_written(words))
        self._inverted[inverse] = words
        longest = max(words, key=lambda part: len(next(iter(part.terms)).word))
        top = self._dominant(words)
        is_outgrown = all(self._orders(longest)[1] < self._orders(part)[0] for part in top)
        if (only := (top if is_outgrown else longest).only) and only[0].word:
            self._pivots[inverse] = Words(words.size, [only])
        self._expanded[inverse] = _atom(inverse)
        return _atom(inverse)

    def _low_rank_update(self, words: Words) -> tuple[Words, Words, Words, Words] | None:
        """P, U, C and D with the sum P + UCD, if UCD is singular and P need not outgrow it."""
        is_regular = self._guesses.is_regular
        for part in words if not self._motion.is_fixed(self._term(words)) else ():
            factors, base = _through_another_dimension(part), words - part
            if factors and not is_regular(self._term(part)) and base.terms:
                is_small = all(self._orders(part)[1] < self._orders(other)[0] for other in base)
                if not is_small and is_regular(self._term(base)) and is_regular(self._term(factors[1])):
                    left, middle, right = factors
                    inner = self._inverse(middle) + self._product(right, self._inverse(base), left)
                    # Otherwise the smaller inverse would be no better than this one.
                    if inner.size == _SCALAR or is_regular(self._term(self._dominant(inner))):
                        return base, left, middle, right
        return None

    def _determinant(self, words: Words) -> Words:
        if words.size == _SCALAR:
            return words
        if (update := self._low_rank_update(words)) is not None:
            base, left, middle, right = update
            inner = self._inverse(middle) + self._product(right, self._inverse(base), left)
            return self._product(*map(self._determinant, (base, middle, inner)))
        if words.only and not words.only[0].powers and words.only[1] == 1:
            word = words.only[0].word
            if len(word) != 1 and all(letter.size == words.size for letter in word):
                return self._product(_ONE, *[self._determinant(_atom(letter)) for letter in word])
            if word[0] in self._inverted and len(word) == 1:
                return self._inverse(self._determinant(self._inverted[word[0]]))
        return _atom(Determinant(self._as_written(words)))

    def _as_written(self, words: Words) -> Term:
        written = self._written.get(words.key)
        return (
            written
            if written is not None and written.size == words.size
            else self._term(words, None, self._names)
        )

    @cached_property
    def _folds(self) -> dict[Word, Term]:
        """The words that the driver and the hypotheses speak of, under their written forms."""
        for term in self._guesses.spoken_of:
            with suppress(TooLong):
                if term.shape and not term.is_random and (only := self._of(term).only) and only[1] == 1:
                    is_long = len(only[0].word) > 1 or term in self._limit.driver.operands
                    if not only[0].powers and is_long:
                        self._names.setdefault(self._reversed(only[0].word), term.T)
                        self._names[only[0].word] = term
        return self._names

    def _folded(self, word: Word, names: dict[Word, Term]) -> Word:
        for length in range(len(word), 0, -1):
            for at in range(len(word) - length + 1):
                if (name := names.get(word[at : at + length])) is not None:
                    return *self._folded(word[:at], names), name, *self._folded(word[at + length :], names)
        return word

    def _term(self, words: Words, like: Term | None = None, names: dict[Word, Term] | None = None) -> Term:
        is_scalar = words.size == _SCALAR
        summands = []
        for (powers, word), number in words.terms.items():
            ordered = sorted(powers, key=lambda pair: str(pair[0]))
            scale = Magnitude({self._named(f, names): Fraction(k) for f, k in ordered}, abs(number))
            matrix = None if is_scalar else _joined(self._folded(word, names or {}), words.size[0])
            if matrix is not None and scale.term != as_term(1):
                matrix = nodes.Product(scale.term, matrix)
            summand = scale.term if matrix is None else matrix
            summands.append(summand if number > 0 else -summand)
        if not summands:
            summands = [as_term(0) if is_scalar else nodes.Zero(*words.size)]
        term = nodes.Sum(*summands) if summands[1:] else summands[0]
        return term * I(1) if like is not None and like.shape and is_scalar else term

    def _named(self, factor: Term, names: dict[Word, Term] | None) -> Term:
        """A trace or entry with its word folded."""
        if not names or type(factor) not in (nodes.Trace, OnlyEntry, Entry) or factor in self._gaps:
            return factor
        inner, *indices = factor.operands
        if self._motion.is_driver(factor) or type(inner) is not nodes.Product:
            return factor
        return type(factor)(_joined(self._folded(inner.operands, names), inner.size[0]), *indices)


def _through_another_dimension(part: Words) -> tuple[Words, Words, Words] | None:
    """A monomial as UCD, where C has its scalars."""
    (((powers, word), number),) = part.terms.items()
    cuts = [at for at in range(1, len(word)) if word[at].size[0] != part.size[0]]
    if not cuts:
        return None
    order = word[cuts[0]].size[0]
    start, end = cuts[0], max(at for at in cuts if word[at].size[0] == order)
    middle = Words((order, order), [(Monomial(powers, word[start:end]), number)])
    return _word(word[:start], order), middle, _word(word[end:], order)


def _atom(term: Term) -> Words:
    if term.size == _SCALAR:
        return Words(_SCALAR, [(Monomial(frozenset([(as_scalar(term), 1)])), Fraction(1))])
    return Words(term.size, [(Monomial(word=(term,)), Fraction(1))])


def _power(factor: Term, power: int) -> Words:
    return Words(_SCALAR, [(Monomial(frozenset([(factor, power)])), Fraction(1))])


def _size(atom: Dim) -> Words:
    return _ONE if atom == ONE else _atom(Size(atom))


def _word(word: Word, order: Dim) -> Words:
    """`order` is that of the identity, if the word is empty."""
    size = (word[0].size[0], word[-1].size[1]) if word else (order, order)
    return Words(size, [(Monomial(word=word), Fraction(1))])


def _joined(word: Word, order: Dim) -> Term:
    return nodes.Product(*word) if word[1:] else word[0] if word else I(order)
