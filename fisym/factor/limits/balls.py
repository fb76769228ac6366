"""Ball arithmetic: numbers that carry a proven error bound, and their correctly rounded decimals."""

from collections.abc import Iterator
from contextlib import contextmanager
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import reduce
from typing import Any, TypeAlias

import mpmath
from flint import acb_mat, arb, ctx, fmpq

from fisym.numeric.precision import precision

Ball: TypeAlias = Any
BallMatrix: TypeAlias = Any

_NUDGE_BITS = 30


@contextmanager
def working(**settings: int) -> Iterator[None]:
    """Sets FLINT's `prec` (in bits) or `cap` (the terms of a power series) for a while."""
    with precision(settings.get("prec", ctx.prec)):
        before, ctx.cap = ctx.cap, settings.get("cap", ctx.cap)
        try:
            yield
        finally:
            ctx.cap = before


def ball(number: Any) -> Ball:
    """A ball around an integer, a fraction or a float."""
    return arb(fmpq(*number.as_integer_ratio()))


def largest(values: Any) -> Ball:
    return reduce(arb.max, values)


def to_mpmath(matrix: BallMatrix) -> Any:
    return mpmath.matrix([[mpmath.mpf(entry.mid()) for entry in row] for row in matrix.tolist()])


def extreme_eigenvalues(matrix: BallMatrix, metric: BallMatrix | None = None) -> tuple[Ball, Ball]:
    """The least and largest eigenvalue of a symmetric matrix, or of a definite `metric` times it."""
    product = matrix if metric is None else metric * matrix
    size = range(product.nrows())
    if len(size) == 1:
        return product[0, 0], product[0, 0]
    # Approximate eigenvectors make the matrix all but diagonal, and Gershgorin's discs bound what is left.
    # Arb's eigenvectors for a repeated eigenvalue may be dependent, so a nudge just above rounding parts it.
    nudged, step = acb_mat(product.mid()), product.trace().mid() * arb(2) ** (_NUDGE_BITS - ctx.prec)
    for k in size:
        nudged[k, k] += step * arb(k + 2).sqrt()
    vectors = nudged.eig(right=True, algorithm="approx")[1]
    # A conjugate pair of vectors has one real part.
    axes = (vectors.real + vectors.imag).mid()
    diagonal = axes.solve(product * axes, nonstop=True)
    slack = arb(0, 1) * sum(abs(diagonal[i, k]) for i in size for k in size if i != k)
    values = [diagonal[k, k] + slack for k in size]
    return reduce(arb.min, values), largest(values)


def to_digits(value: Ball, digits: int) -> Decimal | None:
    """The value rounded to significant digits, or None if the ball is too wide to tell them."""
    if value.is_zero():
        return Decimal(0)
    ends = _ends(value, digits)
    if ends is None:
        return None
    context = _context(digits)
    low, high = map(context.plus, ends)
    if low != high:
        return None
    return context.quantize(low, Decimal((0, (1,), low.adjusted() - digits + 1)))


def to_places(value: Ball, places: int) -> Decimal | None:
    """A value below 10²⁰ rounded to decimal places, or None if the ball is too wide to tell them."""
    unit = Decimal((0, (1,), -places))
    if abs(value) * 10**places < 0.5:
        return unit * 0
    ends = _ends(value, places + 20)
    if ends is None or not abs(value) < 10**20:
        return None
    low, high = (_context(places + 21).quantize(end, unit) for end in ends)
    return low if low == high else None


def _ends(value: Ball, digits: int) -> list[Decimal] | None:
    if not value.is_finite():
        return None
    middle, radius, exponent = map(int, value.mid_rad_10exp(max(digits + 10, ctx.dps)))
    if abs(exponent) > MAX_EMAX // 2:
        return None
    return [Decimal((*Decimal(end).as_tuple()[:2], exponent)) for end in (middle - radius, middle + radius)]


def _context(digits: int) -> Context:
    return Context(prec=digits, Emax=MAX_EMAX, Emin=MIN_EMIN)
