"""Shares the claims of a run among forked processes."""

import gc
import pickle
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from multiprocessing import Pipe, get_context
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar, cast

T = TypeVar("T")


def in_workers(task: Callable[[int], T], count: int, jobs: int) -> Iterator[tuple[int, T]]:
    """Each place below `count` with the task's value, as it comes. A place whose worker fails is left out."""
    places = _Places(count)
    busy: dict[Connection, int] = {}
    workers = []
    try:
        # The system may refuse another process.
        with suppress(OSError):
            for job in range(jobs):
                ours, theirs = Pipe()
                place = places.take_near(job * (count - 1) // (jobs - 1))
                worker = get_context("fork").Process(target=_work, args=(task, place, theirs, [*busy, ours]))
                worker.start()
                workers.append(worker)
                busy[ours] = place
                theirs.close()
        while busy:
            for pipe in cast(list[Connection], wait(busy)):
                place = busy.pop(pipe)
                try:
                    message = pipe.recv_bytes()
                except (EOFError, OSError):
                    continue
                # The worker gets its next place first, so that it does not wait while the value is read.
                if places.are_left:
                    busy[pipe] = places.take_near(place)
                    pipe.send(busy[pipe])
                yield place, pickle.loads(message)
    finally:
        for worker in workers:
            worker.kill()
        for worker in workers:
            worker.join()


class _Places:
    """Hands out neighbours to one worker, since they cite the same claims and lemmas."""

    def __init__(self, count: int) -> None:
        self._free = dict.fromkeys(range(count))

    @property
    def are_left(self) -> bool:
        return bool(self._free)

    def take_near(self, last: int) -> int:
        """That place or a neighbour or, if they are gone, the middle of the longest stretch that is free."""
        place = next((near for near in (last, last + 1, last - 1) if near in self._free), None)
        if place is None:
            stretches = groupby(enumerate(self._free), key=lambda pair: pair[1] - pair[0])
            longest = max(([free for _, free in stretch] for _, stretch in stretches), key=len)
            place = longest[len(longest) // 2]
        del self._free[place]
        return place


def _work(task: Callable[[int], Any], place: int, pipe: Connection, inherited: Sequence[Connection]) -> None:
    # With these closed, the end of the parent is the end of the pipe.
    for connection in inherited:
        connection.close()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # A collection would copy all the memory that the worker shares with its parent.
    # The parent does a failed task again, and so meets the error itself.
    with suppress(BaseException):
        while True:
            pipe.send(task(place))
            place = pipe.recv()
