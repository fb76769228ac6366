"""`fisym verify` and `fisym.prove`, against the time that their libraries take to import."""

import json
import subprocess
import sys
from pathlib import Path
from statistics import median

import fisym
from fisym.logic.language import read_suite
from tests.benchmarks.timing import Comparison, best_seconds, in_turn, python_seconds

CASES = Path(__file__).parents[1] / "cases"
YARDSTICK = "import sympy, numpy, hypothesis"
COMMANDS = {"verify --symbolic-only": 3, "verify --symbolic-only --jobs 1": float("inf"), "verify": 20}
MEDIANS = {
    "claims.toml": 0.02,
    "samples/alike.toml": 0.02,
    "field-claims.toml": 0.1,
    "cookbook-claims.toml": 0.1,
}
ROUNDS = 4


def measure():
    commands = [["-m", "fisym", *command.split()] for command in COMMANDS]
    imports, *times = in_turn(["-c", YARDSTICK], *commands, rounds=2 * ROUNDS)
    for (command, allowed), seconds in zip(COMMANDS.items(), times, strict=True):
        yield Comparison(f"fisym {command}", seconds, YARDSTICK, imports, allowed)

    # As for the commands, both sides take turns in fresh processes, and the best round of each counts.
    rounds = [(python_seconds("-c", YARDSTICK, repeats=1), in_a_fresh_process()) for _ in range(ROUNDS)]
    imports = min(seconds for seconds, _ in rounds)
    for name, allowed in MEDIANS.items():
        for word, figure, most in (("median", median, allowed), ("slowest", max, 10)):
            seconds = min(figure(times[name]) for _, times in rounds)
            yield Comparison(f"fisym.prove, the {word} of `{name}`", seconds, YARDSTICK, imports, most)


def in_a_fresh_process():
    """So that each round pays for the lemmas that it is the first to use."""
    return json.loads(
        subprocess.run([sys.executable, "-m", __name__], check=True, capture_output=True).stdout
    )


def seconds_for(table):
    claim = table["statement"], table.get("let"), table.get("define"), table.get("assume", ())
    return best_seconds(lambda: fisym.prove(*claim), repeats=1)


if __name__ == "__main__":
    print(json.dumps({name: [seconds_for(e.table) for e in read_suite(CASES / name)] for name in MEDIANS}))
