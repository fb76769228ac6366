"""The probe only guides the search, but a wrong value would cost proofs."""

from fractions import Fraction

import pytest

from fisym.logic.language.claims import read_claim
from fisym.prover.automatic import find_proof, open_scope
from fisym.prover.budget import Budget
from fisym.prover.inequalities.gram import suggestions
from fisym.prover.probing import probe
from fisym.prover.unfolding import unfolded

LET = {"A": "n x n pd", "B": "n x n pd", "X": "n x k", "x": "n x 1", "c": "scalar positive"}
DEFINE = {"M": "A + X*X.T", "N": "A*B", "h": "x.T*inv(M)*x"}


def gap(statement):
    claim = read_claim(statement, LET, DEFINE, ())
    scope = open_scope(claim.setting.hypotheses, claim.links)
    scope.budget.allow(10**6)
    return scope, scope.judgement(claim.links[0])[1][0]


@pytest.mark.parametrize(
    ("statement", "vanishes"),
    [
        ("sqrt(M)**2*inv(M) == I(n)", True),
        ("det(N.T) == det(A)*det(B)", True),
        ("tr(inv(A)*A) == n", True),
        ("det(block([[A, X], [X.T, -I(k)]])) == det(M)*det(-I(k))", True),
        ("inv(c*A) == inv(A)/c", True),
        ("N == N.T", False),
        ("sqrt(M)*A == A*sqrt(M)", False),
        ("tr(inv(A)*A) == k", False),
    ],
)
def test_the_probe_tells_true_equations_from_false_ones(statement, vanishes):
    scope, poly = gap(statement)
    sample = scope.probe.sample(poly)
    assert sample.is_known and sample.may_vanish == vanishes


@pytest.mark.parametrize(
    ("statement", "weakly", "strictly"),
    [("M + B >= A", True, True), ("M >= A", True, False), ("A >= M", False, False), ("N >= 0", False, False)],
)
def test_the_probe_tells_signs(statement, weakly, strictly):
    scope, poly = gap(statement)
    assert (scope.prover.may_have_sign(poly), scope.prover.may_have_sign(poly, True)) == (weakly, strictly)


def test_a_value_beyond_floats_rules_nothing_out():
    scope, poly = gap("10**400*A**900 <= 0")
    assert not scope.probe.sample(poly).is_known and scope.prover.may_have_sign(poly, True)


@pytest.mark.parametrize(
    "statement", ["det(A + B) < det(A)", "h*(x.T*M*x) <= (x.T*x)**2", "inv(M) >= inv(A)"]
)
def test_a_probe_that_approves_of_everything_proves_nothing_false(statement, monkeypatch):
    for verdict in ("may_vanish", "may_be_semidefinite", "looks_definite"):
        monkeypatch.setattr(probe.Sample, verdict, True)
    claim = read_claim(statement, LET, DEFINE, ())
    scope = open_scope(claim.setting.hypotheses, claim.links)
    assert find_proof(scope, claim.links[0], 300_000) is None


@pytest.mark.parametrize("statement", ["h**2*N.T == M*x*x.T*x*x.T", "tr(N*x*x.T*M*x*x.T) == h"])
def test_unfolding_keeps_the_value_and_drops_the_names(statement):
    scope, poly = gap(statement)
    plain = unfolded(scope.algebra, poly)
    kinds = {scope.algebra.letters[letter].kind for word, scalars in plain.terms for letter in word + scalars}
    assert "named" not in kinds and scope.probe.sample(plain - poly).may_vanish


def test_a_square_of_three_frames_is_suggested_exactly():
    products = [{"aa": 1}, {"ab": 2}, {"bb": 1}, {"ac": 2}, {"bc": 2}, {"cc": 1}]
    square = {"aa": 9, "ab": -12, "bb": 4, "ac": 6, "bc": -4, "cc": 1}
    first = next(suggestions([products], square, Budget()))
    assert first == [[(1, Fraction(-2, 3), Fraction(1, 3))]]


def test_nothing_is_suggested_for_what_is_no_sum_of_squares():
    assert not list(suggestions([[{"aa": 1}, {"ab": 2}, {"bb": 1}]], {"aa": 1, "ab": 3, "bb": 1}, Budget()))
