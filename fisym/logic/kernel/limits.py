"""What the rule for limits asks for.

A function that lies between two bounds tends to their common limit, and one beyond a bound that diverges
diverges too. The bounds are rational functions of the driver, or of its root, with fixed coefficients, so
their limits are a matter of degrees. Nothing is generic: a coefficient that could vanish gives a condition.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import sympy

from fisym.logic.kernel.polynomials import Poly, Rejected, Terms, TooLarge
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE, Judgement, Translation
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms import nodes
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Term
from fisym.logic.terms.notation import Quotient
from fisym.logic.terms.relations import Comparison, Relation, Tends

LIMITS = "SymPy: limits of rational functions"

MAX_TERMS = 2_000


class Squeeze(NamedTuple):
    """lower ≤ f ≤ upper wherever the provisos hold. An infinite limit has only the bound that diverges."""

    lower: Term | None
    upper: Term | None
    provisos: tuple[Relation, ...] = ()
    """Signs that hold once the driver is far out, such as that it is positive."""


def bounds_needed(translation: Translation, statement: Tends, squeeze: Squeeze) -> list[Judgement]:
    """That the function lies between the bounds. Where it is its own bound there is nothing to show."""
    lower, upper, _ = squeeze
    if (lower is None, upper is None) != (statement.direction < 0, statement.direction > 0):
        raise Rejected("A finite limit needs two bounds, and an infinite one the bound that diverges.")
    function = translation.poly(statement.function)
    gaps = [] if lower is None else [function - translation.poly(lower)]
    if upper is not None:
        gaps.append(translation.poly(upper) - function)
    return [(SEMIDEFINITE, (gap,)) for gap in gaps if gap.terms]


def conditions_needed(translation: Translation, statement: Tends, squeeze: Squeeze) -> list[Judgement]:
    """The signs of fixed coefficients that give the bounds their limit, and make the provisos come true."""
    bounds = [bound for bound in (squeeze.lower, squeeze.upper) if bound is not None]
    provisos = [*statement.provisos, *squeeze.provisos]
    if not all(map(statement.motion.is_proviso, provisos)):
        raise Rejected("Only a sign of a rational function of the driver can come true in the limit.")
    sides = [side for proviso in provisos for side in proviso.operands]
    functions = RationalFunctions(translation, statement, [*bounds, *sides])
    for bound in bounds:
        order = functions.order(gap := functions.gap(bound))
        if statement.direction and order is not None and order > 0:
            functions.require_positive(statement.direction * gap)
        elif statement.direction or (order is not None and order >= 0):
            raise Rejected("That is not the limit.")
    for proviso in provisos:
        left, *right = map(functions.read, proviso.operands)
        difference = left - right[0] if right else left
        if isinstance(proviso, Comparison) and proviso.sign != "!=":
            functions.require_positive(-difference if "<" in proviso.sign else difference)
        else:
            functions.require_nonzero(difference)
    return list(dict.fromkeys(functions.conditions))


@lru_cache(maxsize=16)
def _field(letters: int) -> Any:
    return sympy.field(sympy.symbols(f"x:{letters}"), sympy.ZZ)


class RationalFunctions:
    """Reads terms in SymPy's field of rational functions of the driver's root and of fixed letters."""

    def __init__(self, translation: Translation, statement: Tends, terms: Sequence[Term]) -> None:
        self._translation, self._statement, self._motion = translation, statement, statement.motion
        terms = [*terms] if statement.value is None else [*terms, statement.value]
        if not all(map(self._motion.is_rational, terms)):
            raise Rejected("A bound must be a rational function of the driver, with fixed coefficients.")
        constants = map(translation.poly, self._constants(terms, set()))
        self._letters = sorted({c for poly in constants for _, scalars in poly.terms for c in scalars})
        self._field, self._root, *self._generators = _field(len(self._letters) + 1)
        self._read: dict[Term, Any] = {}
        self.conditions: list[Judgement] = []

    def gap(self, bound: Term) -> Any:
        """The bound, less the value if that is finite."""
        value = self._statement.value
        return self.read(bound) if value is None else self.read(bound) - self.read(value)

    def order(self, function: Any) -> Fraction | None:
        """k, if the function grows at most like the kth power of the driver, or at zero of its reciprocal."""
        if not function:
            return None
        order = Fraction(self._degree(function.numer) - self._degree(function.denom), 2)
        return -order if self._statement.at_zero else order

    def require_nonzero(self, function: Any) -> None:
        # The denominator divides a product of earlier numerators, so its dominant coefficient is not zero.
        self.conditions.append((INJECTIVE, (self._dominant(function.numer),)))

    def require_positive(self, function: Any) -> None:
        self.conditions.append((DEFINITE, (self._dominant(function.numer) @ self._dominant(function.denom),)))

    def read(self, term: Term) -> Any:
        if term not in self._read:
            self._read[term] = self._small(self._expand(term))
        return self._read[term]

    def _expand(self, term: Term) -> Any:
        if self._is_letter(term):
            total = self._field.zero
            for (_, scalars), coefficient in self._translation.poly(term).terms.items():
                factors = [self._generators[self._letters.index(c)] for c in scalars]
                if coefficient != 1:
                    factors.append(self._field(coefficient.numerator) / coefficient.denominator)
                total += self._product(factors)
            return total
        if self._motion.is_driver(term):
            return self._root**2
        if self._motion.is_root_of_driver(term):
            return self._root
        if type(term) is Quotient:
            return self.read(term.meaning)
        operands = [self.read(operand) for operand in term.operands]
        match term:
            case nodes.Named() | nodes.Sum():
                return sum(operands, self._field.zero)
            case nodes.Negative():
                return -operands[0]
            case Inverse():
                self.require_nonzero(operands[0])
                return 1 / operands[0]
        return self._product(operands * term.exponent if type(term) is nodes.Power else operands)

    def _product(self, factors: Sequence[Any]) -> Any:
        # SymPy takes a greatest common divisor after each product, even after one with 1.
        product, *others = [factor for factor in factors if factor != self._field.one] or [self._field.one]
        for factor in others:
            product = self._small(product * factor)
        return product

    def _is_letter(self, term: Term) -> bool:
        """Whether it is a constant that the field does not look into. It must see that c · 1/c is 1."""
        motion = self._motion
        is_arithmetic = type(term) in (
            Quotient,
            Inverse,
            nodes.Sum,
            nodes.Negative,
            nodes.Product,
            nodes.Power,
        )
        return motion.is_fixed(term) and not is_arithmetic

    def _constants(self, terms: Sequence[Term], seen: set[Term]) -> Iterator[Term]:
        motion = self._motion
        for term in terms:
            if self._is_letter(term):
                yield term
            elif not (term in seen or motion.is_driver(term) or motion.is_root_of_driver(term)):
                seen.add(term)
                yield from self._constants([term.meaning] if type(term) is Quotient else term.operands, seen)

    def _degree(self, polynomial: Any) -> int:
        """The power of the driver's root that dominates."""
        degrees = [exponents[0] for exponents in polynomial]
        return int(min(degrees) if self._statement.at_zero else max(degrees))

    def _dominant(self, polynomial: Any) -> Poly:
        if not polynomial:
            raise Rejected("A function that must have a sign is zero.")
        dominant: Terms = {}
        for (degree, *powers), factor in polynomial.items():
            if degree == self._degree(polynomial):
                scalars = "".join(letter * power for letter, power in zip(self._letters, powers, strict=True))
                dominant["", scalars] = Fraction(int(factor.numerator), int(factor.denominator))
        return Poly(dominant, (ONE, ONE))

    @staticmethod
    def _small(function: Any) -> Any:
        if len(function.numer) * len(function.denom) > MAX_TERMS:
            raise TooLarge(f"A bound has more than {MAX_TERMS:,} terms, which is the limit.")
        return function
