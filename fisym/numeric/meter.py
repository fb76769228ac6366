"""Counts work in steps, not seconds, so that a search ends at the same place on every run."""

from sys import maxsize

from fisym.numeric.failures import Undecided

_REFUSAL = 5000


class Meter:
    """A step is about one operation on small matrices, or the rewriting of one short word."""

    def __init__(self, steps: int = maxsize) -> None:
        self.limit = self.left = steps

    @property
    def spent(self) -> int:
        return self.limit - self.left

    def allow(self, steps: int) -> None:
        """From now on, this many more."""
        self.limit += steps - self.left
        self.left = steps

    def spend(self, steps: int) -> None:
        """Call it before the work."""
        if steps > self.left:
            self._refuse(steps)
        self.left -= steps

    def _refuse(self, steps: int) -> None:
        """Refused work costs little, so that a search can go on to other things."""
        self.left -= min(steps, _REFUSAL)
        raise Undecided("The budget of steps is spent.")
