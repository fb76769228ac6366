"""The one way to change the working precision of python-flint and mpmath, which all threads share."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import RLock
from typing import Any, TypeVar

import mpmath
from flint import ctx

_TURN = RLock()
"""Threads take turns, or one would restore the precision that another had set."""
_Result = TypeVar("_Result")


@contextmanager
def precision(bits: int) -> Iterator[None]:
    with _TURN, mpmath.workprec(bits):
        before, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = before


def in_flint(bits: int, function: Callable[..., _Result], *arguments: Any) -> _Result:
    """One call with python-flint's precision alone. Setting mpmath's costs more than a small inverse."""
    with _TURN:
        before, ctx.prec = ctx.prec, bits
        try:
            return function(*arguments)
        finally:
            ctx.prec = before
