import json
import os

import pytest

import fisym
from fisym import InputError
from fisym.present.layout.console import columns


def test_with_no_argument_the_ten_sequences_are_listed(cli):
    names = [entry["name"] for entry in json.loads(cli("limit", "--json").stdout)["sequences"]]
    listing = cli("limit").stdout
    assert len(names) == 10 and all(name in listing for name in names)


@pytest.mark.long
def test_json_has_the_rows_as_decimal_strings_and_a_plot_is_written(cli, tmp_path):
    done = cli(
        "limit", "equal-loadings", "--p", "16", "--p", "1e12", "--digits", 8, "--plot", "v.png", "--json"
    )
    document = json.loads(done.stdout)
    assert (document["sequence"], document["determinate"]) == ("equal-loadings", True)
    rows = [(row["p"], row["posterior_norm"]) for row in document["rows"]]
    assert rows == [("16", "0.10000000"), ("1000000000000", "1.7777778e-12")]
    assert [path.read_bytes()[:4] for path in tmp_path.iterdir()] == [b"\x89PNG"]


def test_an_indeterminate_sequence_is_a_result_and_no_failure(cli):
    done = cli("limit", "--loading", "1/(j+1)", env=os.environ | {"COLUMNS": "80"})
    assert done.returncode == 0 and done.stdout.endswith("Verdict: not determinate.\n")
    assert max(map(columns, done.stdout.splitlines())) <= 80


def test_bad_input_gets_one_message(cli):
    done = cli("limit", "--loading", "j/10")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.startswith("fisym: The loading at j = 10 is 1.") and done.stderr.count("\n") == 1


@pytest.mark.parametrize(
    "p", [10**6, 1e6, "1e6", "1E+6", " 1,000,000 ", "1_000_000", "10^6", "10**6", "0.1e7"]
)
def test_ways_to_write_p(p):
    assert fisym.limit("Equal_Loadings", p=p).rows[0].p == 10**6


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        *(({"p": p}, "whole number from 1") for p in (0, -3, 2.5, "inf", float("nan"), "1e999999", True)),
        ({"p": 10**5000}, "whole number from 1"),
        ({"p": "10,100"}, "one number or several"),
        ({"sequence": "1/sqrt(j+1)"}, "given as the loading"),
        ({"p": "1.000"}, "could mean 1 or 1000"),
        ({"p": []}, "at least one"),
        ({"p": range(1, 10**9)}, "at most 1,000"),
        ({"digits": 0}, "digits must be"),
        ({"digits": 10**6}, "digits must be"),
        ({"loading": "0.5"}, "either"),
        ({"sequence": "harmonics"}, "Did you mean harmonic"),
        ({"sequence": [0.5]}, "not list"),
        ({"sequence": "small-blocks", "p": 10}, "multiple of 4, and 10 is not. Try 12"),
        ({"sequence": "starved-factor", "p": 3}, "at least 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments_name_their_cause(arguments, message):
    with pytest.raises(InputError, match=message):
        fisym.limit(**{"sequence": "harmonic"} | arguments)


def test_a_notebook_gets_tables():
    html = fisym.limit("starved-factor", p=100)._repr_html_()
    assert html.count("<table>") == 5 and "48/145" in html
