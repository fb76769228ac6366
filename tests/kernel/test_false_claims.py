"""Attempts to get a false or misleading claim proved through the public interface."""

import subprocess
import sys

import pytest
import sympy

import fisym
from fisym.authoring import (
    Coordinate,
    I,
    Matrix,
    Named,
    RandomVector,
    Scalar,
    Z,
    ball_mass,
    calc,
    claim,
    conditionally_normal,
    cov,
    det,
    dimensions,
    equal,
    gaussian,
    given,
    inv,
    invertible,
    law,
    pi,
    show,
    size,
    sqrt,
    tail,
    tends,
    tr,
)
from fisym.errors import InputError
from fisym.prover.budget import Exhausted

n, k = dimensions("n k")
A, B, X = Matrix("A", n, n), Matrix("B", n, n), Matrix("X", n, k)
c, d, t = Scalar("c"), Scalar("d"), Scalar("t")
x, y = RandomVector("x", n), RandomVector("y", n)
i, j = Coordinate("i", n), Coordinate("j", n)
LET = {"A": "n x n", "P": "n x n pd", "R": "n x n psd", "S": "n x n symmetric", "X": "n x k", "u": "n x 1"}
LET |= {"w": "1 x 1", "c": "scalar", "d": "scalar nonnegative"}


@pytest.fixture(autouse=True)
def small_budget(monkeypatch):
    monkeypatch.setattr("fisym.suite.checker.STEPS", 20_000)


def verdict(content, **options):
    """Without the second opinion, which would hide a fault of the kernel."""
    return fisym.verify(claim("attempt", **options)(lambda: content), symbolic_only=True)[0]


@pytest.mark.parametrize(
    "statement",
    [
        "tr(I(n)) > 1",
        "R < tr(R)*I(n) + 0*P",
        "det(P + P) > 2*det(P)",
        "det(u*u.T) == 0",
        "det(X*X.T) == det(X.T*X)",
        "tr(I(n)) == tr(I(k))",
        "w*u.T*u > 0",
        "c*P >= 0",
        "d*P > 0",
        "sqrt(c**2) == c",
        "sqrt(R) > 0",
        "sqrt(S*S) == S",
        "A*A.T > 0",
        "A - A.T >= 0",
    ],
)
def test_a_claim_that_fails_only_at_an_edge_is_refuted(statement):
    assert fisym.prove(statement, LET).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "conditions"),
    [
        ("c/c == 1", ["c ≠ 0"]),
        ("0/c == 0", ["c ≠ 0"]),
        ("inv(A)**0 == I(n)", ["A is invertible"]),
        ("inv(A) - inv(A) == 0", ["A is invertible"]),
        ("A*inv(A) == I(n)", ["A is invertible"]),
        ("sqrt(R)*inv(sqrt(R)) == I(n)", ["R^(1/2) is invertible"]),
        ("sqrt(S)**2 == S", ["S ≥ 0"]),
        ("A == A == A + 0*inv(S)", ["S is invertible"]),
        ("X*inv(X.T*X)*X.T + 0*inv(X*X.T) == I(n)", ["X'X is invertible", "XX' is invertible"]),
    ],
)
def test_every_unproved_side_condition_is_reported(statement, conditions):
    result = fisym.prove(statement, LET)
    assert (result.verdict, result.to_json()["conditions"]) == ("proved", conditions)


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        ("1 == 2", ["c == 1", "c == 2"]),
        ("1 == 2", ["P <= 0"]),
        ("1 == 2", ["n < 1"]),
        ("1 == 2", ["n*n == 2"]),
        ("1 == 2", ["(sqrt(2) - 1)**200 + 1 == 1"]),
        ("1 == 2", ["c*c == 2", "c*c == 2 + (1/10)**60"]),
        ("inv(A - A)*(A - A) == I(n)", []),
        ("(sqrt(2)*sqrt(3) - sqrt(6))/(sqrt(2)*sqrt(3) - sqrt(6)) == 1", []),
        ("sqrt(-P)**2 == -P", []),
        ("inv(X*X.T)*X*X.T == I(n)", ["k < n"]),
    ],
)
@pytest.mark.long
def test_hypotheses_and_conditions_need_a_model(statement, assume):
    used = {name: LET[name] for name in LET if name in statement + str(assume)} | {"A": "n x n"}
    assert fisym.prove(statement, used, assume=assume).verdict == "error"


@pytest.mark.parametrize(
    "impossible",
    [
        given(equal(c, 1), equal(c, 2), example={c: 1}),
        given(equal(cov(x), -I(n))),
        given(equal(cov(x), I(n)), equal(cov(y), I(n)), equal(cov(x, y), 2 * I(n))),
        given(conditionally_normal(x, y, y, -I(n))),
        given(tends(1 / t, t, 5)),
    ],
    ids=lambda setting: str(setting.hypotheses[-1]),
)
@pytest.mark.long
def test_an_author_s_hypotheses_need_a_model(impossible):
    last = impossible.hypotheses[-1]
    assert verdict(last, given=impossible).verdict != "proved"
    assert verdict(show(last, by=last), given=impossible).verdict != "proved"
    assert verdict(show(last, by=last).assuming(impossible)).verdict != "proved"


def test_a_side_condition_is_not_proved_with_its_own_letter():
    cancels = equal(A @ inv(A), I(n))
    assert verdict(show(invertible(A), by=cancels), given=cancels).verdict != "proved"
    assert verdict(show(cancels, by=law("right-inverse", P=A))).verdict != "proved"
    assert verdict(show(A >= 0, by=equal(sqrt(A) ** 2, A)), given=equal(sqrt(A) ** 2, A)).verdict != "proved"


def test_a_lemma_keeps_its_hypotheses_and_shapes():
    turn = claim("turn", given=equal(A @ B, I(n)))(
        lambda: calc(B @ A).eq(I(n), by=[equal(A @ B, I(n)), one_sided])
    )
    one_sided = law("one-sided", P=A, Q=B)
    assert fisym.verify(turn, symbolic_only=True)[0].verdict == "proved"
    assert verdict(calc(B @ A).eq(I(n), by=turn)).verdict == "refuted"
    oblong = calc(X @ X.T).eq(I(n), by=turn.at({A: X.T, B: X}))
    assert verdict(oblong, given=equal(X.T @ X, I(k))).verdict == "refuted"
    cancels = claim("cancels")(lambda: equal(c / c, 1))
    assert verdict(calc(0).eq(1, by=cancels.at({c: 0}))).verdict == "refuted"
    transposes = claim("transposes", given=A > 0)(lambda: calc(A.T).eq(A))
    assert verdict(calc(B.T).eq(B, by=transposes.at({A: B}))).verdict == "refuted"


def test_an_assumption_of_one_part_reaches_no_other():
    same = equal(A, B)
    supposing = calc(A).eq(B, by=same).assuming(same)
    assert verdict([supposing, calc(B).eq(A, by=supposing)]).verdict == "refuted"
    # The statement is true, but the lines that would be printed under it are not.
    assert verdict(calc(A).eq(B, by=supposing).eq(A, by=supposing)).verdict == "open"
    regular = calc(det(A) * det(inv(A))).eq(1).assuming(invertible(A))
    assert verdict([regular, calc(inv(A) @ A).eq(I(n))]).verdict == "open"


def test_random_vectors_and_coordinates_bring_no_assumptions():
    normal = law("gaussian-independence", z=x, A=I(n), B=Z(n, n), C=Z(n, n))
    for false in (equal(cov(x, y), 0), equal(cov(x, y), cov(y, x)), cov(x) > 0, equal(I(n)[i, j], 0)):
        assert verdict(show(false)).verdict == "refuted", false
    assert (
        verdict(
            show(gaussian(x + y), by=[gaussian(x), gaussian(y)]), given=[gaussian(x), gaussian(y)]
        ).verdict
        == "open"
    )
    assert verdict(show(conditionally_normal(x, Z(n, n) @ x, 0 * x, cov(x)), by=normal)).verdict == "open"


@pytest.mark.parametrize(
    "build", [I, size, lambda s: Matrix("M", n, s), lambda s: Z(s, n), lambda s: Z(n, s + 1)]
)
def test_the_second_size_of_a_random_vector_is_no_dimension(build):
    with pytest.raises(InputError):
        build(x.shape[1])


@pytest.mark.parametrize(
    ("relation", "hypotheses"),
    [
        (Named("A", I(n)) > 0, [A < 0]),
        (equal(Named("B", A) @ A, A @ Named("B", A)), [B > 0]),
        (Named("J", I(n)) > Named("J", Z(n, n)), []),
        (tr(Matrix("A", k, k)) > tr(A), [Matrix("A", k, k) > 0, equal(A, 0)]),
        (size(n) > Scalar("n"), [equal(Scalar("n"), 0)]),
        (equal(Scalar("pi") * pi, 3 * pi), [equal(Scalar("pi"), 3)]),
        (I(n) > Matrix("I_n", n, n), [equal(Matrix("I_n", n, n), 0)]),
        (equal(Named("A + B", A), A), []),
        (equal(Named("2", 1), 1), []),
        (equal(tr(I("n+1")), size("n+1")), []),
    ],
    ids=str,
)
def test_two_things_may_not_print_alike(relation, hypotheses):
    for content in (relation, show(relation, by=hypotheses), calc(1).eq(1, by=show(relation, by=hypotheses))):
        result = verdict(content, given=hypotheses)
        assert result.verdict == "error" and "name" in result.message


def test_a_sympy_matrix_may_not_share_its_name_with_a_dimension():
    matrix = sympy.MatrixSymbol("n", sympy.Symbol("n"), sympy.Symbol("n"))
    assert fisym.prove(sympy.Eq(matrix, matrix, evaluate=False)).verdict == "error"


def test_a_limit_s_variable_must_be_free_to_move_alone():
    for hypotheses, function in [
        ([equal(c, t)], c / t),
        ([c >= d, d >= t], c / t),
        ([equal(t, size(n))], size(n) / t),
    ]:
        limit = show(tends(function, t, 0))
        assert "tie" in verdict(limit, given=hypotheses).message
        assert "tie" in verdict(limit.assuming(*hypotheses)).message
    assert verdict(show(tends(1 / t / c, t, 0)), given=[c > 0, t * I(n) <= A]).verdict == "proved"
    assert verdict(show(tends(1 / (1 + c * t), t, 0), by=c >= 0), given=c >= 0).verdict == "open"


def test_a_conditional_probability_is_no_coefficient():
    inside = ball_mass(x, 1, x)
    assert verdict(calc(cov(inside * x)).eq(inside**2 * cov(x))).verdict == "error"
    assert verdict(calc(cov(tail(x, 1) * x)).eq(tail(x, 1) ** 2 * cov(x))).verdict == "proved"


def test_a_claim_with_nothing_behind_it_is_an_error():
    for nothing in (None, [], True, "A == A", A, calc(A), [calc(A).eq(A), None]):
        assert verdict(nothing).verdict == "error"
    checks_only = claim("attempt", checks=[lambda examples, seed: examples], expect="checked")(lambda: None)
    assert fisym.verify(checks_only)[0].verdict == "error"


def test_what_a_generator_returns_is_checked_too():
    def parts():
        yield calc(A).eq(A)
        return calc(A).eq(B)

    assert verdict(parts()).verdict == "refuted"


def test_a_budget_that_ends_between_steps_leaves_the_claim_open(monkeypatch):
    def exhausted(*arguments, **options):
        raise Exhausted

    monkeypatch.setattr("fisym.prover.scope.Scope.establish", exhausted)
    assert verdict(calc(A).eq(A), given=[A > 0, inv(A) >= I(n)]).verdict == "open"


def test_the_kernel_rejects_under_python_o():
    program = """
from fisym.authoring import Matrix, equal
from fisym.logic.kernel.workspace import Workspace
space, A = Workspace(), Matrix("A", "n", "n")
space.conclude(equal(A, A.T), space.combine([], A.shape), [])
"""
    done = subprocess.run([sys.executable, "-OO", "-B", "-c", program], capture_output=True, text=True)
    assert "Rejected: What was derived is not that" in done.stderr
