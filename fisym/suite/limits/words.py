"""Sums of words: terms multiplied out, so that their orders in a limit can be told apart.

Nothing is proved here. A letter is any matrix that is not taken apart, and a factor any such scalar.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from fisym.logic.terms.dimensions import Dim
from fisym.logic.terms.nodes import Term

Word: TypeAlias = tuple[Term, ...]

# A longer sum would take more steps to bound than a search has.
_MOST_TERMS = 200


class TooLong(Exception):
    """An expansion has grown beyond use."""


class Monomial(NamedTuple):
    powers: frozenset[tuple[Term, int]] = frozenset()
    word: Word = ()
    """The empty word is the identity."""

    def times(self, other: "Monomial") -> "Monomial":
        powers = dict(self.powers)
        for factor, power in other.powers:
            powers[factor] = powers.get(factor, 0) + power
        return Monomial(frozenset(pair for pair in powers.items() if pair[1]), self.word + other.word)


class Words:
    """A scalar has the size 1 × 1, and only empty words."""

    def __init__(self, size: tuple[Dim, Dim], terms: Iterable[tuple[Monomial, Fraction]] = ()) -> None:
        total: dict[Monomial, Fraction] = {}
        for monomial, number in terms:
            total[monomial] = total.get(monomial, 0) + Fraction(number)
        self.size, self.terms = size, {monomial: number for monomial, number in total.items() if number}
        if len(self.terms) > _MOST_TERMS:
            raise TooLong

    @property
    def key(self) -> frozenset[tuple[Monomial, Fraction]]:
        return frozenset(self.terms.items())

    @property
    def only(self) -> tuple[Monomial, Fraction] | None:
        return next(iter(self.terms.items())) if len(self.terms) == 1 else None

    def __iter__(self) -> Iterator["Words"]:
        return (Words(self.size, [term]) for term in self.terms.items())

    def __add__(self, other: "Words") -> "Words":
        return Words(self.size, [*self.terms.items(), *other.terms.items()])

    def __neg__(self) -> "Words":
        return Words(self.size, [(monomial, -number) for monomial, number in self.terms.items()])

    def __sub__(self, other: "Words") -> "Words":
        return self + -other


def total(size: tuple[Dim, Dim], parts: Iterable[Words]) -> Words:
    return Words(size, [term for part in parts for term in part.terms.items()])
