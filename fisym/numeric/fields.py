"""Irrational numbers held exactly, as polynomials in *generators*: the irrationals that were met so far.

A generator is known by a ball that holds it and, if it is algebraic, by a polynomial in it and the earlier
ones that vanishes. That polynomial need not be irreducible, so a number may be zero though its polynomial
is not.

>>> field = Field()
>>> two, three, six = (field.root(field.number(n)) for n in (2, 3, 6))
>>> field.sign(field.times(two, three) - six), field.sign(two - three)
(0, -1)
"""

from collections.abc import Hashable, Iterator, Sequence
from math import prod
from typing import Any, TypeAlias

from flint import arb, fmpq_mpoly_ctx

from fisym.numeric.failures import Undecided
from fisym.numeric.meter import Meter
from fisym.numeric.precision import precision

Real: TypeAlias = Any
Grid: TypeAlias = list[list[Real]]

BITS = 2048
_MOST_GENERATORS = 24
# Generators are taken from the end, so a later one leads in this order, and `%` removes its high powers.
_RING = fmpq_mpoly_ctx.get(("x", _MOST_GENERATORS), "lex")
_GENERATORS = _RING.gens()


class Field:
    def __init__(self) -> None:
        self.meter = Meter()
        self._known: dict[Hashable, Real] = {}
        self._balls: dict[int, Any] = {}
        self._vanishing: dict[int, Real] = {}

    def number(self, value: Any) -> Real:
        return _RING.constant(value)

    def adjoin(self, name: Hashable, ball: Any, coefficients: Sequence[Real] = ()) -> Real:
        """The number of this name, which is in the ball, and a root of xⁿ + c₁xⁿ⁻¹ + … if c are given."""
        if name not in self._known:
            place = _MOST_GENERATORS - 1 - len(self._balls)
            if place < 0 or not ball.is_finite():
                raise Undecided("These irrational numbers are out of reach.")
            generator = _GENERATORS[place]
            if coefficients:
                self._vanishing[place] = self._horner(coefficients, generator)
            self._known[name], self._balls[place] = generator, ball
        return self._known[name]

    def times(self, left: Real, right: Real) -> Real:
        self.meter.spend(2 + len(self._vanishing) + _length(left) * _length(right) // 2)
        product = left * right
        for polynomial in reversed(self._vanishing.values()):
            product %= polynomial
        return product

    def product(self, left: Grid, right: Grid) -> Grid:
        columns = list(zip(*right, strict=True))
        return [[sum(map(self.times, row, column)) for column in columns] for row in left]

    def ball(self, value: Real) -> Any:
        self.meter.left -= 10 + 8 * _length(value)  # A value can be shown even when the budget is spent.
        with precision(BITS):
            terms = (
                coefficient
                * prod([self._balls[at] ** int(power) for at, power in enumerate(powers) if power])
                for powers, coefficient in value.terms()
            )
            return sum(terms, arb(0))

    def is_zero(self, value: Real) -> bool:
        if value.is_constant():
            return bool(value.is_zero())
        if not self.ball(value).contains(0):
            return False
        if _last_generator(value) not in self._vanishing:
            if all(map(self.is_zero, _split(value, _last_generator(value), value.total_degree() + 1))):
                return True
        else:
            coefficients, may_be_zero = self._equation(value)
            if not may_be_zero or not self.ball(self._horner(coefficients, value)).contains(0):
                return may_be_zero
        raise Undecided("Two numbers are too close to tell apart.")

    def sign(self, value: Real) -> int:
        if self.is_zero(value):
            return 0
        ball = self.ball(value)
        if ball.contains(0):
            raise Undecided("Two numbers are too close to tell which is the larger.")
        return 1 if ball > 0 else -1

    def inverse(self, value: Real) -> Real:
        """Of a number that is not zero."""
        if value.is_constant():
            return self.number(1 / value.leading_coefficient())
        if _last_generator(value) not in self._vanishing:
            with precision(BITS):
                return self.adjoin(("inverse", str(value)), 1 / self.ball(value))
        *leading, last = self._equation(value)[0]
        return -self.times(self._horner(leading, value), self.inverse(last))

    def root(self, value: Real) -> Real:
        """Of a number that is not negative."""
        if self.is_zero(value):
            return self.number(0)
        if value.is_constant() and ((square := value.leading_coefficient()).p * square.q).is_square():
            return value.sqrt()
        with precision(BITS):
            ball = self.ball(value).nonnegative_part().sqrt()
        return self.adjoin(("root", str(value)), ball, [self.number(0), -value])

    def real_roots(self, polynomial: Any) -> list[Real]:
        """Of a rational polynomial."""
        with precision(BITS):
            balls = [root.real for root, _ in polynomial.complex_roots() if root.imag.is_zero()]
        leading, *others = reversed(polynomial.coeffs())
        coefficients = [self.number(other / leading) for other in others]
        return [self.adjoin((str(polynomial), at), ball, coefficients) for at, ball in enumerate(balls)]

    def characteristic(self, matrix: Grid) -> Iterator[tuple[Real, Grid]]:
        """Faddeev–LeVerrier: each cₖ of det(xI − A) = xⁿ + c₁xⁿ⁻¹ + …, with Aᵏ⁻¹ + c₁Aᵏ⁻² + … + cₖ₋₁I."""
        places = range(len(matrix))
        partial = [[self.number(int(i == j)) for j in places] for i in places]
        for count in range(1, len(matrix) + 1):
            following = self.product(matrix, partial)
            coefficient = -sum(following[i][i] for i in places) / count
            yield coefficient, partial
            partial = [[following[i][j] + coefficient * int(i == j) for j in places] for i in places]

    def _equation(self, value: Real) -> tuple[list[Real], bool]:
        """Coefficients c in earlier generators, the last not zero, and whether the value may be zero.

        The value is zero or a root of xᵏ + c₁xᵏ⁻¹ + … + cₖ, by Cayley–Hamilton for multiplication by it.
        """
        place = _last_generator(value)
        degree = int(self._vanishing[place].degrees()[place])
        multiples = [self.times(value, _GENERATORS[place] ** power) for power in range(degree)]
        coefficients = [c for c, _ in self.characteristic([_split(m, place, degree) for m in multiples])]
        while coefficients and self.is_zero(coefficients[-1]):
            coefficients.pop()
        return coefficients, len(coefficients) < degree

    def _horner(self, coefficients: Sequence[Real], value: Real) -> Real:
        total = self.number(1)
        for coefficient in coefficients:
            total = self.times(total, value) + coefficient
        return total


def _last_generator(value: Real) -> int:
    return next(place for place, degree in enumerate(value.degrees()) if degree > 0)


def _split(value: Real, place: int, count: int) -> list[Real]:
    """The coefficients of the first powers of one generator."""
    parts = []
    for _ in range(count):
        value, part = divmod(value, _GENERATORS[place])
        parts.append(part)
    return parts


def _length(value: Real) -> int:
    """About the room that it takes, in short terms."""
    return sum([1 + coefficient.height_bits() // 400 for coefficient in value.coeffs()])
