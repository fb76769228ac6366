"""The steps that a search for a proof may take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from fisym.logic.kernel.meter import METER
from fisym.numeric.meter import Meter

Found = TypeVar("Found")

# With the shorter passes before it, about five times the time that the libraries take to import.
STEPS = 1_000_000
_OVERDRAFT = 20_000
_LEAST_SHARE = 12_000


class Exhausted(Exception):
    """The budget is spent."""


class Budget(Meter):
    """A meter that its attempts share, and that ends an attempt when its share is spent."""

    def __init__(self, steps: int = STEPS) -> None:
        super().__init__(steps)

    def _refuse(self, steps: int) -> None:
        self.left -= steps
        raise Exhausted

    @contextmanager
    def metering(self) -> Iterator[None]:
        """The kernel's own arithmetic is paid for too."""
        token = METER.set(self)
        try:
            yield
        finally:
            METER.reset(token)

    def charge(self, steps: int) -> None:
        """For the kernel's arithmetic, which may overdraw a little to check a proof just found."""
        self.left -= steps
        if self.left < -_OVERDRAFT:
            raise Exhausted

    def record(self, steps: int) -> None:
        """Work that serves all attempts counts as spent, and takes nothing from the present one."""
        self.limit += steps

    def share(self, part: float) -> int:
        """A part of what is left. Nested parts would starve even an easy goal, so it has a floor."""
        return int(max(self.left * part, min(self.left * 0.9, _LEAST_SHARE)))

    def within(self, steps: int, attempt: Callable[[], Found | None]) -> Found | None:
        """Give an attempt a part of the budget. It finds nothing if that runs out."""
        reserve = max(self.left - steps, 0)
        self.allow(self.left - reserve)
        try:
            return attempt()
        except Exhausted:
            if not reserve:
                raise
            return None
        finally:
            self.allow(self.left + reserve)
