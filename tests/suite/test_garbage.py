import gc
import weakref

from fisym.suite.garbage import Sweeper


class Table:
    def __init__(self, rows):
        self.owner, self.rows = self, [[] for _ in range(rows)]


def test_cyclic_garbage_is_freed_once_there_is_much():
    sweeper = Sweeper()
    gc.disable()
    try:
        sweeper.sweep()
        small = weakref.ref(Table(10))
        sweeper.sweep()
        assert small()
        large = weakref.ref(Table(700_000))
        sweeper.sweep()
        assert not small() and not large()
    finally:
        gc.unfreeze()
        gc.enable()
