"""Frees what a finished search leaves behind. Its tables are cyclic, and the command seldom collects."""

import gc
import sys

_SPARE_BLOCKS = 600_000


class Sweeper:
    """Collects between claims, when nothing of a search is alive, and only once there may be much to free."""

    def __init__(self) -> None:
        gc.freeze()  # Hypothesis makes a full collection, which need not look at SymPy.
        self._kept = 0

    def sweep(self) -> None:
        if self._kept:
            if sys.getallocatedblocks() < self._kept + _SPARE_BLOCKS:
                return
            gc.collect()
        gc.freeze()  # What is left, at first the imports, need not be looked at again.
        self._kept = sys.getallocatedblocks()
