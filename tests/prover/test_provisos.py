"""A result is under a condition only if its hypotheses do not imply it."""

from pathlib import Path

import pytest

import fisym

SAMPLES = Path(__file__).parents[1] / "cases" / "samples"
IMPLIED = {f"{f.stem}::{c.id}": c for f in sorted(SAMPLES.glob("implied-*.toml")) for c in fisym.load(f)}
RANDOM = dict.fromkeys(["z", "t", "e"], "random 1") | {"a": "scalar"}
PATHS = {"B": "n x n", "S": "n x n pd", "T": "n x n psd", "y": "random n", "u": "random n"}
SCORES = {"w": "p x 1 full-column-rank", "S": "p x p pd", "x": "random p", "v": "p x 1"}


@pytest.mark.parametrize(
    ("statement", "let", "needed", "others"),
    [
        ("cov(z, t)/cov(z, t + e) == 1", RANDOM, "cov(z, t) != 0", ["cov(z, e) == 0"]),
        ("cov(t)/cov(t, a*t + e) == 1/a", RANDOM, "cov(t) > 0", ["cov(t, e) == 0", "a != 0"]),
        ("corr(w.T*inv(S)*x, 2*w.T*inv(S)*x) == 1", SCORES, "cov(x) == S", []),
        ("y == inv(I(n) - B)*u", PATHS, "cov(u) == S + T", ["y == B*y + u"]),
        ("y == -inv(B - I(n))*u", PATHS, "cov(u) == S", ["y == B*y + u"]),
        ("inv(cov(y))*cov(y) == I(n)", PATHS, "cov(u) == S", ["B*y == u"]),
    ],
)
def test_a_proviso_stands_only_where_it_is_not_implied(statement, let, needed, others):
    implied, assumed = (fisym.prove(statement, let, assume=own + others) for own in ([needed], []))
    assert (implied.verdict, implied.conditions) == ("proved", ())
    assert assumed.verdict == "proved" and assumed.conditions


MATRICES = {"A": "p x p", "B": "p x q", "C": "q x p", "D": "q x q", "N": "p x p", "u": "p x 1", "v": "p x 1"}
MATRICES |= {"r": "scalar", "G": "p x p pd", "H": "p x p pd"}
MATRICES |= {"E": "p x p symmetric", "F": "q x q symmetric", "X": "n x p", "Y": "n x q", "U": "n x p"}
BLOCKS, SYMMETRIC = "block([[A, B], [C, D]])", "block([[E, B], [B.T, F]])"


@pytest.mark.parametrize(
    ("matrix", "needed", "others"),
    [
        ("I(p) - N", "det(I(p) - N) == 1", []),
        ("A", "det(A*N) != 0", []),
        ("I(p) - N", "N**3 == 0", []),
        ("I(p) + N", "N*N == N", []),
        ("A", "A*N == I(p)", []),
        ("I(p) + N", "N.T == -N", []),
        ("A", "A + A.T > 0", []),
        ("I(p) - A", "A.T*A < I(p)", []),
        ("inv(A) + inv(N)", "invertible(A + N)", ["invertible(A)", "invertible(N)"]),
        ("F - B.T*inv(E)*B", f"{SYMMETRIC} > 0", ["E > 0"]),
        ("E - B*inv(F)*B.T", f"{SYMMETRIC} > 0", ["F > 0"]),
        ("D - C*inv(A)*B", f"invertible({BLOCKS})", ["invertible(A)"]),
        ("A - B*inv(D)*C", f"invertible({BLOCKS})", ["invertible(D)"]),
        (BLOCKS, "invertible(D - C*inv(A)*B)", ["invertible(A)"]),
        (BLOCKS, "invertible(A - B*inv(D)*C)", ["invertible(D)"]),
        ("block([[A, B], [0, D]])", "invertible(D)", ["invertible(A)"]),
        ("A - B*inv(D)*C", "invertible(D - C*inv(A)*B)", ["invertible(A)", "invertible(D)"]),
        ("A + B*D*C", "invertible(inv(D) + C*inv(A)*B)", ["invertible(A)", "invertible(D)"]),
        ("A + B*C", "invertible(I(q) + C*inv(A)*B)", ["invertible(A)"]),
        ("A + u*v.T", "1 + v.T*inv(A)*u != 0", ["invertible(A)"]),
        ("1 + v.T*inv(A)*u", "invertible(A + u*v.T)", ["invertible(A)"]),
        ("X.T*X", "full_column_rank(block([[X, Y]]))", []),
        ("Y.T*(I(n) - X*inv(X.T*X)*X.T)*Y", "full_column_rank(block([[X, Y]]))", ["full_column_rank(X)"]),
        ("U.T*U", "invertible(U.T*X)", []),
        ("X.T*Y*inv(Y.T*Y)*Y.T*X", "full_column_rank(Y.T*X)", ["full_column_rank(Y)"]),
        ("block([[X.T*X, C.T], [C, 0]])", "full_column_rank(C.T)", ["full_column_rank(X)"]),
        ("(1 - r)*I(p) + r*ones(p)*ones(p).T", "r < 1", ["0 <= r"]),
        ("1 - r**2", "block([[1, r], [r, 1]]) > 0", []),
        ("I(p) - r*N", "r < 1", ["N*N == N"]),
        ("I(p) - inv(G)*H", "G > H", []),
        ("E - r*I(p)", "r > eigmax(E)", []),
        ("A", "A*A.T == G", []),
        ("A", "X*A*A.T*X.T == X*G*X.T", ["full_column_rank(X)"]),
        ("I(p) - A", "invertible(I(p) - A*A)", []),
        ("I(p*p) - kron(A, A)", "norm(A) < 1", []),
    ],
)
def test_an_inverse_that_the_hypotheses_imply_needs_no_proviso(matrix, needed, others):
    statement = f"inv({matrix})*({matrix}) == ({matrix})*inv({matrix})"
    implied, assumed = (fisym.prove(statement, MATRICES, assume=own + others) for own in ([needed], []))
    assert (implied.verdict, implied.conditions) == ("proved", ())
    assert assumed.verdict == "proved" and assumed.conditions


@pytest.mark.parametrize(("grade", "verdict"), [("pd", "proved"), ("psd", "refuted")])
def test_a_stated_inverse_may_follow_from_a_sign_that_takes_a_search(grade, verdict):
    let = {"A": "n x n pd", "B": f"n x n {grade}"}
    assert fisym.prove("invertible(sqrt(A + B) - sqrt(A))", let).verdict == verdict


FULL = dict.fromkeys("ab", "p x 1") | {"X": "n x p", "Y": "n x q", "x": "p x 1"}


@pytest.mark.parametrize(
    ("divisor", "needed"),
    [
        ("sqrt((a.T*a)*(b.T*b))", "ab"),
        ("sqrt(tr(X*X.T*X*X.T)*tr(Y*Y.T*Y*Y.T))", "XY"),
        ("1 - x.T*inv(X.T*X + x*x.T)*x", "X"),
    ],
)
def test_a_divisor_that_full_rank_makes_positive_needs_no_proviso(divisor, needed):
    hypotheses = [f"full_column_rank({name})" for name in needed]
    implied, assumed = (fisym.prove("d/d == 1", FULL, {"d": divisor}, own) for own in (hypotheses, []))
    assert (implied.verdict, implied.conditions) == ("proved", ())
    assert assumed.verdict == "proved" and assumed.conditions


@pytest.mark.long
@pytest.mark.parametrize("name", IMPLIED)
def test_the_literatures_implied_inverses_need_no_proviso(name):
    (result,) = fisym.verify(IMPLIED[name], symbolic_only=True)
    assert (result.verdict, result.conditions) == ("proved", ())
