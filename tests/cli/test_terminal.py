import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from fisym.present.layout.console import aligned
from fisym.present.layout.json_text import pieces

EXAMPLES = Path(__file__).parents[2] / "docs" / "examples"
HEAVY = {
    "numpy",
    "scipy",
    "sympy",
    "mpmath",
    "flint",
    "matplotlib",
    "networkx",
    "jinja2",
    "hypothesis",
    "rich.console",
}
COMMANDS = [
    ["report", EXAMPLES / "estimates.csv"],
    ["limit", "harmonic", "--digits", 8],
    ["limit"],
    ["identify", EXAMPLES / "three-factors.lav"],
]


def terminal(encoding, width):
    return {"env": os.environ | {"PYTHONIOENCODING": encoding, "COLUMNS": str(width)}, "encoding": encoding}


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "fisym", *arguments]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    return set(re.findall(r"(?m)^import time:.*\| +([\w.]+)", run.stderr))


@pytest.mark.parametrize("arguments", [["--help"], ["--version"], ["verify", "--help"], ["report", "--help"]])
def test_help_and_version_import_nothing_heavy(arguments):
    modules = imported(*arguments)
    assert "click" in modules and not modules & HEAVY


def test_a_report_imports_only_what_it_uses():
    modules = imported("report", EXAMPLES / "loadings.csv", "--phi", EXAMPLES / "phi.csv")
    assert modules & HEAVY == {"numpy"}
    assert not modules & {"numpy.random", "statistics", "json", "html", "fisym.present.verdicts"}
    assert not modules & {
        "fractions",
        "difflib",
        "fisym.factor.model.scoring",
        "fisym.factor.model.orientation",
    }


def test_a_file_that_a_suite_leaves_open_is_written_out(cli, tmp_path):
    log, suite = tmp_path / "log.txt", tmp_path / "mine.py"
    suite.write_text(
        "import sys\nfrom fisym.authoring import *\n"
        f"sys.log = open({str(log)!r}, 'w')\nsys.log.write('kept')\n"
        "@claim('same')\ndef same():\n    return calc(Phi).eq(Phi)\n"
    )
    assert cli("verify", suite, "--symbolic-only").returncode == 0
    assert log.read_text() == "kept"


def test_json_in_pieces_is_what_the_library_writes():
    document = {"a": [1, [], {}, (2.5, None)], "ξ\n": {"b": {"c": [[True, '"']]}}, "": []}
    assert "".join(pieces(document)) == json.dumps(document, indent=2)
    assert "".join(pieces([iter([[1, 2], "x"]), iter([])])) == '[\n  [\n    [1, 2],\n    "x"\n  ],\n  []\n]'
    with pytest.raises(ValueError, match="JSON"):
        list(pieces(iter([[float("nan")]])))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "ascii"])
def test_tables_line_up_in_any_encoding(cli, encoding):
    lines = cli(*COMMANDS[0], **terminal(encoding, 100)).stdout.splitlines()
    start = next(place for place, line in enumerate(lines) if line.startswith("Factor "))
    table, legend = lines[start : start + 4], lines[start + 5 : lines.index("", start + 5)]
    assert len(set(map(len, table))) == 1
    assert len({re.match(r"  (\S+ ?\S+|\S)? +", line).end() for line in legend}) == 1

    lines = cli(*COMMANDS[1], **terminal(encoding, 100)).stdout.splitlines()
    start = lines.index("The least determinate factor") + 1
    starts = {tuple(gap.end() for gap in re.finditer("  +", line)) for line in lines[start : start + 4]}
    assert len(starts) == 1 and len(starts.pop()) == 4


@pytest.mark.parametrize("command", COMMANDS)
def test_output_fits_a_narrow_terminal_without_greek(cli, command):
    run = cli(*command, **terminal("ascii", 50))
    assert run.returncode == 0 and max(map(len, run.stdout.splitlines())) <= 50 and "\\u" not in run.stdout


def test_a_wide_table_continues_below_with_its_names():
    rows = [("name", "a", "long", "c"), ("x", "10", "2", "3")]
    assert aligned(rows, 14, numbers=True) == ["name   a  long", "x     10     2", "", "name  c", "x     3"]
    assert aligned(rows) == ["name  a   long  c", "x     10  2     3"]
    assert aligned([]) == []


def test_cells_stay_as_typed_and_wide_characters_line_up():
    rows = [("名前", "007", "None"), ("ξ̂", "1e5", "<b>"), ("[red]", "", "nan")]
    assert aligned(rows, numbers=True) == ["名前   007  None", "ξ̂      1e5   <b>", "[red]        nan"]
