import pytest

from fisym.logic.language.claims import read_claim
from fisym.logic.terms.schema import A, B, D, P, Q, S, c, n
from fisym.logic.terms.vocabulary import I, diag, hadamard, inv, tr
from fisym.prover.algebra import below
from fisym.prover.automatic import find_proof, open_scope, theorems_used
from fisym.prover.patterns import Binding

LET = {"L": "p x m", "F": "m x m pd", "U": "p x p diagonal pd", "X": "p x p", "Y": "p x p", "t": "scalar"}
DEFINE = {"M": "L*F*L.T + U"}


def opened(statement, let=LET, define=DEFINE, assume=(), using=()):
    claim = read_claim(statement, let, define, assume)
    return open_scope(claim.setting.hypotheses, claim.links, using=using), claim.links[0]


def matches(pattern, text, *expected):
    """Whether some match gives the pattern's variables, in the order of their names, these values."""
    scope, link = opened(" == ".join([text, text]))
    poly = scope.workspace.plain.poly
    wanted = [poly(read_claim(f"{value} == {value}", LET, DEFINE, ()).links[0].left) for value in expected]
    found = scope.prover.matcher.patterns.match(pattern, poly(link.left), Binding())
    values = ([binding.values[v] for v in sorted(binding.values, key=str)] for binding in found)
    return wanted in values if expected else any(values)


@pytest.mark.parametrize(
    ("pattern", "text", "expected"),
    [
        (inv(P + A @ S @ D), "inv(M)", ["L", "L.T", "U", "F"]),
        (inv(P + A @ S @ D), "inv(U + L*L.T)", ["L", "L.T", "U", "I(m)"]),
        (A.T @ P @ A, "L.T*X*L + L.T*Y*L", ["L", "X + Y"]),
        (tr(A.T @ P @ A), "tr(X*L*L.T)", ["L", "X"]),
        (P + c * I(n), "X - t*I(p)", ["X", "-t"]),
        (diag(P), "diag(X) - 2*diag(Y)", ["X - 2*Y"]),
        (hadamard(A, B), "hadamard(X, U) + hadamard(U, Y)", ["U", "X + Y"]),
    ],
)
def test_a_pattern_matches_modulo_the_polynomial_form(pattern, text, expected):
    assert matches(pattern, text, *expected)


@pytest.mark.parametrize(
    ("pattern", "text"),
    [(P + c * I(n), "X - Y*Y"), (inv(P + Q), "inv(U)"), (inv(P), "X"), (P @ inv(P), "X*inv(U)")],
)
def test_a_pattern_matches_nothing_else(pattern, text):
    assert not matches(pattern, text)


def laws_used(statement, **options):
    scope, link = opened(statement, **options)
    fact = find_proof(scope, link, 300_000)
    return {used.detail[0].name for used in below([fact]) if used.rule == "instantiate"}


def test_a_goal_in_the_form_of_a_lemma_is_proved_by_it():
    assert "inverse-order" in laws_used("inv(M) <= inv(U)")


def test_woodbury_shortens_the_bound_on_the_posterior():
    assert "inverse-order-strict" in laws_used("V < inv(J)", let=None, define=None)


@pytest.mark.parametrize(
    "statement", ["inv(I(m) + J*Phi)*J == J*inv(I(m) + Phi*J)", "inv(W*Lambda)*W*Lambda == I(m)"]
)
def test_a_side_condition_that_the_hypotheses_imply_is_proved(statement):
    scope, link = opened(statement, let=None, define=None)
    assert not set(link.side_conditions) & scope.assumed.keys()


def test_a_callers_theorem_is_matched_in_other_letters_and_only_where_its_hypotheses_hold():
    scope, link = opened("tr(A*B) >= 0", {"A": "n x n psd", "B": "n x n psd"}, None)
    theorem = scope.conclude(link, find_proof(scope, link, 300_000))
    scope, link = opened("tr(M*U) >= 0", using=[theorem])
    assert theorems_used(scope, [find_proof(scope, link, 300_000)]) == [theorem]
    scope, link = opened("tr(X*U) >= 0", using=[theorem])
    assert find_proof(scope, link, 20_000) is None


def test_a_product_of_thousands_of_factors_is_passed_over():
    assert not matches(c * P, "(t**1000)*t**900*X")
