"""Noncommutative polynomials. A scalar is a 1 × 1 polynomial in which every word is empty."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from fisym.errors import InputError
from fisym.logic.kernel.meter import charge
from fisym.logic.terms.dimensions import ONE, Dim, Shape, differ

Coefficient: TypeAlias = int | Fraction
# A word of matrix letters, where the empty word is the identity, and a sorted string of scalar letters.
Monomial: TypeAlias = tuple[str, str]
Terms: TypeAlias = dict[Monomial, Coefficient]

MAX_TERMS = 20_000
MAX_DEGREE = 2_000
MAX_BITS = 100_000
_SHORT = 2**64
_UNIT: Terms = {("", ""): 1}


class Rejected(Exception):
    """A rule was used where it does not apply."""


class TooLarge(InputError):
    """Multiplying out would pass a limit."""


class Poly:
    """Its coefficients are exact and not zero. Facts share its `terms`, so nothing may change them."""

    __slots__ = ("_hash", "shape", "terms")

    def __init__(self, terms: Terms, shape: Shape) -> None:
        self.terms = terms
        self.shape = shape
        self._hash = 0

    def __eq__(self, other: object) -> bool:
        return type(other) is Poly and self.terms == other.terms and self.shape == other.shape

    def __hash__(self) -> int:
        self._hash = self._hash or hash(frozenset(self.terms))
        return self._hash

    def __add__(self, other: "Poly") -> "Poly":
        if self.shape != other.shape:
            raise Rejected("The summands differ in shape.")
        charge(1 + len(self.terms) // 64 + len(other.terms) // 4)
        return Poly(collect(other.terms.items(), dict(self.terms)), self.shape)

    def __neg__(self) -> "Poly":
        return Poly({monomial: -value for monomial, value in self.terms.items()}, self.shape)

    def __sub__(self, other: "Poly") -> "Poly":
        return self + -other if other.terms or self.shape != other.shape else self

    def __matmul__(self, other: "Poly") -> "Poly":
        if differ(self.shape[1], other.shape[0]):
            raise Rejected("The factors do not fit.")
        if self.terms == _UNIT:
            return other
        return Poly(_multiply(self.terms, other.terms), (self.shape[0], other.shape[1]))

    def scaled(self, scalar: "Poly") -> "Poly":
        if not scalar.is_scalar:
            raise Rejected("Only a scalar can scale.")
        return self if scalar.terms == _UNIT else Poly(_multiply(scalar.terms, self.terms), self.shape)

    @property
    def is_scalar(self) -> bool:
        return self.shape[0] is ONE and self.shape[1] is ONE and self.is_wordless

    @property
    def is_wordless(self) -> bool:
        return not any(word for word, _ in self.terms)

    @property
    def constant(self) -> Coefficient | None:
        """c, if this is the number c or c times an identity."""
        return self.terms.get(("", ""), 0) if self.terms.keys() <= {("", "")} else None


def identity(order: Dim) -> Poly:
    return Poly({("", ""): 1}, (order, order))


def number(value: Coefficient) -> Poly:
    return Poly({("", ""): value.numerator if value.denominator == 1 else value} if value else {}, (ONE, ONE))


def is_exact(value: object) -> bool:
    """A fraction may hold NumPy's integers, which overflow."""
    parts = (value.numerator, value.denominator) if type(value) is Fraction else (value,)
    return all(type(part) is int for part in parts)


def merge(scalars: str, more: str) -> str:
    return "".join(sorted(scalars + more)) if scalars and more else scalars + more


def collect(summands: Iterable[tuple[Monomial, Coefficient]], total: Terms) -> Terms:
    """Add the summands into `total`, dropping what cancels."""
    for monomial, value in summands:
        if value := total.get(monomial, 0) + value:
            total[monomial] = value
        else:
            total.pop(monomial, None)
    return total


def require_few(terms: int) -> None:
    if terms > MAX_TERMS:
        raise TooLarge(f"Multiplying out gives more than {MAX_TERMS:,} terms, which is the limit.")


def _multiply(left: Terms, right: Terms) -> Terms:
    require_few(count := len(left) * len(right))
    products: Terms = {}
    letters = 0
    for (u, s), a in left.items():
        for (v, t), b in right.items():
            word, scalars, value = u + v, merge(s, t) if s else t, a * b
            if len(word) + len(scalars) > MAX_DEGREE:
                raise TooLarge(
                    f"Multiplying out gives a product of more than {MAX_DEGREE:,} factors, the limit."
                )
            if type(value) is not int or not -_SHORT < value < _SHORT:
                _require_small(value)
            letters += len(scalars)
            monomial = word, scalars
            if monomial in products and not (value := value + products[monomial]):
                del products[monomial]
            else:
                products[monomial] = value
    charge(1 + count // 2 + letters // 32)
    return products


def _require_small(value: Coefficient) -> None:
    bits = value.numerator.bit_length() + value.denominator.bit_length()
    if bits > MAX_BITS:
        raise TooLarge(f"Multiplying out gives a number of more than {MAX_BITS:,} bits, the limit.")
    # Cancelling a fraction takes quadratic time.
    charge(bits // 1024 if type(value) is int else 2 + bits // 256 + (bits // 512) ** 2 // 2)
