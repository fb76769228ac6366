import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest
import sympy
from hypothesis import given as for_all
from hypothesis import strategies as st

import fisym
from fisym.instances.refuting import counterexamples
from fisym.instances.refuting.counterexamples import Search, find_counterexample, refutes
from fisym.logic.language import read_claim, read_suite
from fisym.logic.terms.dimensions import dimensions
from fisym.logic.terms.nodes import Coordinate, Matrix, RandomVector
from fisym.logic.terms.relations import equal, symmetric, unequal
from fisym.logic.terms.setting import given
from fisym.logic.terms.vocabulary import I, cov, inv, sqrt
from fisym.numeric.instance import Instance

CASES = Path(__file__).parents[1] / "cases"
ENTRIES = [e for name in ("claims", "corner-claims") for e in read_suite(CASES / f"{name}.toml")]
ENTRIES += read_suite(Path(__file__).with_name("tied-hypotheses.toml"))
BY_ID = {entry.id: entry for entry in ENTRIES}

(n,) = dimensions("n")
A, B = Matrix("A", n, n), Matrix("B", n, n)
u, v, w = (RandomVector(name, n) for name in "uvw")


def thorough(claim):
    return find_counterexample(claim.setting, claim.links, "thorough")


def with_verdict(expect):
    return pytest.mark.parametrize("entry", [e for e in ENTRIES if e.expect == expect], ids=lambda e: e.id)


@with_verdict("refuted")
@pytest.mark.long
def test_false_claims_are_refuted_by_the_printed_values(entry):
    claim = entry.read()
    found = thorough(claim)
    printed = json.loads(json.dumps(found.to_json()))
    values = {variable: printed["values"][variable.name] for variable in found.instance.values}
    assert refutes(claim.setting, found.relation, Instance.of(values, printed["dimensions"]))


@with_verdict("proved")
@pytest.mark.long
def test_true_claims_are_not(entry, monkeypatch):
    monkeypatch.setitem(counterexamples._BUDGETS, "thorough", counterexamples._Budget(20_000, 150, 0, 0))
    monkeypatch.setattr(counterexamples, "_DESCENT_STEPS", 5000)
    monkeypatch.setattr(counterexamples, "SEARCH_STEPS", 40_000)
    assert thorough(entry.read()) is None


@pytest.mark.parametrize("name", ["inverse-order", "trace-word-reversal", "fa-information-order"])
def test_sympy_gets_the_same_sides(name):
    found = thorough(BY_ID[name].read())
    sizes = dict(found.instance.dimensions)
    values = {
        variable.doit().subs(sizes): sympy.ImmutableMatrix(found.instance.rows(variable))
        for variable in found.instance.values
    }
    for side, rows in zip(found.relation.operands, (found.left, found.right), strict=True):
        value = side.doit().subs(sizes).xreplace(values).doit()
        assert (value.as_explicit() if value.is_Matrix else sympy.Matrix([value])) == sympy.Matrix(rows)


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("inverse-order", {"n": 2}),
        ("hall", {"n": 3}),
        ("algebraicity-3", {"n": 4}),
        ("algebraicity-4", {"n": 5}),
        ("left-cancellation", {"n": 1}),
        ("one-sided-inverse-rectangular", {"k": 2, "n": 1}),
        ("fa-shrinkage-order", {"m": 2, "p": 3}),
    ],
)
def test_counterexamples_are_smallest_and_plain(name, sizes):
    found = thorough(BY_ID[name].read())
    assert found.to_json()["dimensions"] == sizes
    assert all(abs(e) <= 3 and e.q <= 2 for value in found.instance.values.values() for e in value.entries())


def test_a_chain_fails_at_its_first_false_link_even_if_that_is_harder_to_break():
    let = dict.fromkeys("ABC", "n x n")
    claim = read_claim("C*K*K == C*K**2 == K**2*C == C", let, {"K": "A*B - B*A"})
    assert find_counterexample(claim.setting, claim.links, "quick").relation == claim.links[1]


def test_a_quick_search_goes_on_where_a_glance_stopped():
    claim = read_claim(
        "C*K**2 == K**2*C", dict.fromkeys("ABC", "n x n"), {"K": "sqrt(A*A.T)*B - B*sqrt(A*A.T)"}
    )
    search = Search(claim.setting, claim.links)
    assert search.find("glance") is None and search.model(claim.setting.hypotheses)
    assert (
        search.find("quick").to_json() == find_counterexample(claim.setting, claim.links, "quick").to_json()
    )


@pytest.mark.parametrize(("kind", "verdict"), [("", "error"), ("symmetric", "refuted")])
@pytest.mark.parametrize(
    "statement", ["sqrt((A + B)**60) == A", "sqrt(A*A.T + sqrt((A + B)**60)) >= 2*B**40"]
)
def test_a_root_needs_symmetry_even_past_the_expansion_limit(statement, kind, verdict):
    result = fisym.prove(statement, dict.fromkeys("AB", f"n x n {kind}"))
    assert (result.verdict, "symmetric" in result.message) == (verdict, verdict == "error")


@pytest.mark.parametrize(
    ("assumption", "statement", "order"),
    [
        ("A**6 == 0", "A**5 == 0", 6),
        ("(A + I(n))**9 == 0", "(A + I(n))**8 == 0", 9),
        ("A**11 == I(n)", "A == I(n)", 11),
    ],
)
@pytest.mark.long
def test_a_claim_about_powers_may_need_a_large_matrix(assumption, statement, order):
    found = thorough(read_claim(statement, {"A": "n x n"}, assume=[assumption]))
    assert found.to_json()["dimensions"]["n"] <= order


def test_the_inverses_of_every_link_exist():
    found = find_counterexample(given(), [equal(A, 2 * A + I(n)), equal(inv(A), inv(A))], "quick")
    assert found.instance.rows(A) == [["1"]]


@pytest.mark.parametrize(
    ("relation", "reason"),
    [
        (equal(A, A.T), "In row 1, column 2, the left side minus the right is 1."),
        (A >= 0, "The difference of the sides is not symmetric, so neither side is above the other."),
        (A + A.T >= 0, "For v = (-1, 1)', v'(left − right)v is -2."),
        (A @ A.T > 0, "For v = (0, 1)', v'(left − right)v is 0."),
        (unequal(A @ A, 0), "The two sides are equal."),
        (symmetric(A), "It is false that A is symmetric."),
    ],
)
def test_reasons(relation, reason):
    assert refutes(given(), relation, Instance.of({A: [[0, 1], [0, 0]]})).reason == reason


@for_all(st.lists(st.lists(st.integers(-2, 2), min_size=4, max_size=4), min_size=4, max_size=4))
def test_an_indefinite_matrix_always_gets_a_vector(rows):
    matrix = A @ A.T - I(n) / 50
    if found := refutes(given(), matrix >= 0, Instance.of({A: rows})):
        vector = sympy.Matrix(found.reason.split("(")[1].split(")")[0].split(", "))
        assert (vector.T * sympy.Matrix(found.left) * vector)[0] < 0


@pytest.mark.parametrize(
    ("setting", "relation"),
    [
        (given(A < 0), equal(A, B)),
        (given(), equal(inv(B), A)),
        (given(inv(B) > 0), equal(A, B)),
        (given(equal(sqrt(A) ** 2, (1 + Fraction(1, 10**400)) * A)), equal(A, B)),
        (given(), equal(sqrt(A) @ sqrt(A), A)),
    ],
)
def test_an_authors_counterexample_must_meet_everything(setting, relation):
    instance = Instance.of({A: [[2]], B: [[0]]})
    assert refutes(setting, relation, instance) is None
    assert refutes(given(A > 0), equal(A, B), instance).right == [["0"]]


def test_an_undeclared_covariance_is_unknown_and_not_zero():
    standard = given(*[equal(cov(source), I(n)) for source in (u, v, w)], equal(cov(w, u + v), 0))
    for claim in (equal(cov(u, v), 0), equal(cov(w, u), 0), equal(cov(u, v), cov(v, u))):
        assert find_counterexample(standard, [claim], "quick")
    assert find_counterexample(standard, [equal(cov(w, u), -cov(w, v))], "quick") is None


def test_coordinates_may_coincide_or_differ():
    i, j = Coordinate("i", n), Coordinate("j", n)
    for value in (0, 1):
        assert find_counterexample(given(), [equal(I(n)[i, j], value)], "thorough")


def test_a_recipe_does_not_hide_other_models():
    setting = given(equal(A @ A, I(n)), example={A: I(n)})
    assert find_counterexample(setting, [equal(A, I(n))], "thorough").left == [["-1"]]


@pytest.mark.long
def test_results_do_not_depend_on_the_hash_seed():
    code = (
        "import sys; from fisym.logic.language import read_suite; "
        "from fisym.instances.refuting.counterexamples import find_counterexample as find; "
        "claims = [e.read() for e in read_suite(sys.argv[1]) if e.expect == 'refuted']; "
        "print([found and found.to_json() for c in claims for found in [find(c.setting, c.links)]])"
    )
    command = [sys.executable, "-c", code, CASES / "corner-claims.toml"]
    first, second = (subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": s}) for s in "12")
    assert first == second


def test_an_inequality_that_fails_only_near_the_edge_of_a_chain():
    claim = read_claim("A**2 <= C**2", dict.fromkeys("ABC", "n x n pd"), assume=["A < B < C < I(n)"])
    assert refutes(claim.setting, claim.links[0], thorough(claim).instance)
