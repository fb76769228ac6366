"""The damped Newton loop of Levenberg and Marquardt.

SciPy's `least_squares` needs the whole Jacobian and a fixed aim. One caller has only J'J, and the other moves
its aim on the way and counts its steps.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

Point = TypeVar("Point")


def damped_steps(
    here: Point,
    attempt: Callable[[Point, float], tuple[Point, float]],
    damping: float,
    *,
    ease: int,
    stiffen: int,
) -> Iterator[tuple[Point, float, float]]:
    """After each attempt: the best point, the attempt's error as a share of the one before, and the damping.

    `attempt` takes a point and a damping, and gives the next point and that share. The steps never end.
    """
    while True:
        there, share = attempt(here, damping)
        here, damping = (there, damping / ease) if share < 1 else (here, damping * stiffen)
        yield here, share, damping
