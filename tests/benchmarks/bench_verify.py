"""`fisym verify` and `fisym.prove`, against the time that their libraries take to import."""

from pathlib import Path
from statistics import median

import fisym
from fisym.logic.language import read_suite
from tests.benchmarks.timing import Comparison, best_seconds, in_turn

CASES = Path(__file__).parents[1] / "cases"
YARDSTICK = "import sympy, numpy, hypothesis"


def measure():
    targets = {"verify --symbolic-only": 3, "verify --symbolic-only --jobs 1": float("inf"), "verify": 20}
    commands = [["-m", "fisym", *command.split()] for command in targets]
    imports, *times = in_turn(["-c", YARDSTICK], *commands, rounds=8)
    for (command, allowed), seconds in zip(targets.items(), times, strict=True):
        yield Comparison(f"fisym {command}", seconds, YARDSTICK, imports, allowed)

    def seconds_for(table):
        claim = table["statement"], table.get("let"), table.get("define"), table.get("assume", ())
        return best_seconds(lambda: fisym.prove(*claim), repeats=1)

    medians = {
        "claims.toml": 0.02,
        "samples/alike.toml": 0.02,
        "field-claims.toml": 0.1,
        "cookbook-claims.toml": 0.1,
    }
    for name, allowed in medians.items():
        times = [seconds_for(entry.table) for entry in read_suite(CASES / name)]
        yield Comparison(f"fisym.prove, the median of `{name}`", median(times), YARDSTICK, imports, allowed)
        yield Comparison(f"fisym.prove, the slowest of `{name}`", max(times), YARDSTICK, imports, 10)
