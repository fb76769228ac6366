"""Dimensions: SymPy symbols, whole numbers, and their sums and products. Each is at least 1."""

from collections.abc import Mapping
from functools import lru_cache
from math import prod
from typing import Any, TypeAlias

from sympy import Add, Dummy, Expr, Integer, Mul, S, Symbol

from fisym.errors import InputError

Dim: TypeAlias = Any
Shape: TypeAlias = tuple[Dim, Dim]

ONE: Dim = S.One
# Finitely many random variables span a finite-dimensional inner product space. In an orthonormal basis of
# it, a random d-vector is a d × OMEGA matrix and Cov(u, v) is uv'.
OMEGA: Dim = Dummy("Omega", dummy_index=1, integer=True, positive=True)

MAX_POWER = 16


class ShapeError(InputError):
    """An operation on terms whose shapes do not fit."""


def differ(first: Dim, second: Dim) -> bool:
    """As !=, which is slow in SymPy even between an object and itself."""
    return first is not second and not first == second  # noqa: SIM201


def is_omega(size: Dim) -> bool:
    return type(size) is Dummy and size == OMEGA


def is_dimension(size: object) -> bool:
    """The int 1 equals ONE, and is none."""
    return isinstance(size, Expr) and bool(summands(size))


def dimension(value: str | int | Expr) -> Dim:
    """The dimension with this name, this size, or this sum or product of dimensions."""
    if isinstance(value, str):
        return _named(value)
    if isinstance(value, int) and not isinstance(value, bool):
        value = Integer(value)
    if not isinstance(value, Expr):
        raise ShapeError(f"{value!r} is not a dimension.")
    return _multiplied_out(value)


@lru_cache(maxsize=4096, typed=True)
def _multiplied_out(size: Dim) -> Dim:
    size = size.expand()
    summands(size)
    return size


def times(first: Dim, second: Dim) -> Dim:
    return _multiplied_out(first * second)


@lru_cache(maxsize=4096)
def _named(name: str) -> Dim:
    return Symbol(name, integer=True, positive=True)


def dimensions(names: str) -> tuple[Dim, ...]:
    """Symbolic dimensions, as in `p, m = dimensions("p m")`."""
    return tuple(dimension(name) for name in names.split())


@lru_cache(maxsize=4096, typed=True)
def summands(size: Dim) -> tuple[tuple[int, Dim], ...]:
    """A dimension as (multiple, product of symbols) pairs. The empty product is ONE."""
    pairs = [part.as_coeff_Mul() for part in Add.make_args(size)]
    for count, atom in pairs:
        named = all(name == OMEGA or (name.is_Symbol and name == _named(name.name)) for name in factors(atom))
        if not (count.is_Integer and count > 0 and named):
            raise ShapeError(
                f"{size} is not a dimension. Use names, whole numbers from 1, and their sums and products."
            )
    return tuple((int(count), atom) for count, atom in pairs)


@lru_cache(maxsize=4096, typed=True)
def factors(product: Dim) -> tuple[Dim, ...]:
    """The symbols of a product, each as often as it occurs."""
    found: list[Dim] = []
    for factor in Mul.make_args(product) if product is not ONE else ():
        base, exponent = factor.as_base_exp()
        found += [base] * int(exponent) if exponent.is_Integer and 0 < exponent <= MAX_POWER else [factor]
    return tuple(found)


def size_at(size: Dim, values: Mapping[Dim, int]) -> int:
    """The number that a dimension is. Raises KeyError for a name without a value."""
    return sum([count * prod([values[name] for name in factors(atom)]) for count, atom in summands(size)])


@lru_cache(maxsize=256)
def describe(shape: Shape | None) -> str:
    if shape is None:
        return "a scalar"
    rows, columns = (f"({size})" if size.is_Add else str(size) for size in shape)
    return f"a random {rows}-vector" if shape[1] == OMEGA else f"{rows} × {columns}"
