"""Bounds as products of powers, each with its order in the driver."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, reduce
from operator import mul

from fisym.logic.terms.nodes import Term, as_term
from fisym.logic.terms.vocabulary import sqrt


@dataclass(frozen=True)
class Magnitude:
    """number · Π factorᵉ, where no factor is negative."""

    factors: Mapping[Term, Fraction] = field(default_factory=dict)
    number: Fraction = Fraction(1)
    order: Fraction = Fraction(0)
    """Below 0 if it vanishes in the limit, and above 0 if it diverges."""

    @classmethod
    def of(cls, factor: Term, order: Fraction | int = 0) -> "Magnitude":
        return cls({factor: Fraction(1)}, order=Fraction(order))

    def __mul__(self, other: "Magnitude") -> "Magnitude":
        powers = {
            f: self.factors.get(f, 0) + other.factors.get(f, 0) for f in (*self.factors, *other.factors)
        }
        factors = {factor: Fraction(power) for factor, power in powers.items() if power}
        return Magnitude(factors, self.number * other.number, self.order + other.order)

    def __pow__(self, exponent: Fraction | int) -> "Magnitude":
        """A power that is not whole needs the number to be 1."""
        factors = {factor: power * exponent for factor, power in self.factors.items() if exponent}
        number = self.number if self.number == 1 else self.number ** int(exponent)
        return Magnitude(factors, number, self.order * exponent)

    def __add__(self, other: "Magnitude") -> "Magnitude":
        if self.factors == other.factors:
            return Magnitude(self.factors, self.number + other.number, self.order)
        return Magnitude.of(self.term + other.term, max(self.order, other.order))

    def times(self, matrix: Term) -> Term:
        return self.term * matrix if self.factors or self.number != 1 else matrix

    @cached_property
    def term(self) -> Term:
        top, bottom = (
            ([] if whole == 1 else [as_term(whole)])
            + [_power(f, sign * e) for f, e in self.factors.items() if sign * e > 0]
            for sign, whole in ((1, self.number.numerator), (-1, self.number.denominator))
        )
        numerator = reduce(mul, top) if top else as_term(1)
        return numerator / reduce(mul, bottom) if bottom else numerator


def _power(base: Term, exponent: Fraction) -> Term:
    base, whole = (base, int(exponent)) if exponent.denominator == 1 else (sqrt(base), int(2 * exponent))
    return base if whole == 1 else base**whole
