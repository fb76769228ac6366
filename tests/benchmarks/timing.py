"""What the benchmarks share. Each `bench_*.py` has a `measure()` that yields comparisons."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    task: str
    seconds: float
    peer: str
    peer_seconds: float
    allowed: float
    """The largest ratio of our time to the peer's that meets the target: 0.5 is twice as fast."""


def best_seconds(action, repeats=5):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def in_turn(*commands, rounds):
    """The best time of each list of Python's arguments. They take turns, as a machine's speed drifts."""
    times = [[python_seconds(*command, repeats=0) for command in commands] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def python_seconds(*arguments, repeats=5):
    """The best wall time of a fresh interpreter, with bytecode compiled."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command = [sys.executable, *map(str, arguments)]
    return best_seconds(
        lambda: subprocess.run(command, env=environment, check=True, capture_output=True), repeats + 1
    )
