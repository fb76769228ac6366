"""The field's functions, the ready names, and what a suite shares among its claims."""

import pytest

import fisym
from fisym.authoring import Coordinate, Matrix, RandomVector, cov, equal, symmetric, unequal, unit_diagonal
from fisym.errors import InputError
from fisym.logic.language import read_claim
from fisym.logic.operators.table import FUNCTIONS
from fisym.logic.terms import vocabulary

LET = {
    "A": "n x n",
    "X": "n x k",
    "v": "n x 1",
    "c": "scalar",
    "i": "index n",
    "j": "index k",
    "u": "random n",
}
A, X, u = Matrix("A", "n", "n"), Matrix("X", "n", "k"), RandomVector("u", "n")
i, j = Coordinate("i", "n"), Coordinate("j", "k")


@pytest.mark.parametrize(
    ("text", "relation"),
    [
        ("X[i, j] ≠ A[i, i]", unequal(X[i, j], A[i, i])),
        ("cov(u[i], A*u) == 0", equal(cov(u[i], A @ u), 0)),
        ("vec(X) == ones(n*k)", equal(vocabulary.vec(X), vocabulary.ones(X.size[0] * X.size[1]))),
        ("symmetric(X*X.T)", symmetric(X @ X.T)),
        ("unit_diagonal(A)", unit_diagonal(A)),
    ],
)
def test_text_gives_the_terms_of_python(text, relation):
    assert read_claim(text, LET).links == (relation,)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_with_too_many_arguments_shows_its_use(name):
    with pytest.raises(InputError, match=f"Write this as {name}"):
        read_claim(f"{name}(A, A, A) == 0", LET)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("X[j, i] == 0", "j runs to k, which does not fit the rows of n × k"),
        ("A[1, 1] == 0", "An index is a name"),
        ("A[i, i, i] == 0", "one index or two"),
        ("A[i:i] == 0", "not part of the formula language"),
        ("diag(X) == 0", "square matrix or a column"),
        ("cov(A) == 0", "two random vectors"),
        ("log(A) == 0", "logarithm of n × n"),
        ("grad(c, A*A) == 0", "declared matrix or scalar"),
        ("symmetric(A) == 0", "whole statement"),
        ("c < oo", "value of a limit"),
        ("tends(c, c)", "Write this as tends"),
        ("tends(c, c, 0, at_zero=1)", "Write this as tends"),
        ("inv(A, fixed=[c]) == 0", r"Write this as inv\(X\)"),
        ("var(u) == 0", r"Write cov\(u\)"),
    ],
)
def test_a_misuse_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_claim(text, LET)


def test_properties_can_be_assumed_and_limits_cannot():
    claim = read_claim("A == A.T", {"A": "n x n unit diagonal"}, assume=["symmetric(A)"])
    assert claim.setting.hypotheses == (unit_diagonal(A), symmetric(A))
    with pytest.raises(InputError, match="not assumed"):
        read_claim("c > 0", LET, assume=["tends(1/c, c, 0)"])


def test_a_dimension_may_be_a_product():
    claim = read_claim("K == kron(A, X.T*X + I(k))*I(k*n)", LET | {"K": "n*k x k*n"})
    assert str(claim.links[0].left.size) == "(k*n, k*n)"
    with pytest.raises(InputError, match="at most"):
        read_claim("I(((n + k)**16)**16) == 0", LET)


@pytest.mark.parametrize(
    ("statement", "hypotheses"),
    [("V == inv(inv(Phi) + J)", 4), ("Gamma == Phi - 2*V", 4), ("cov(xi - xi_hat) == V", 7)],
)
def test_the_ready_names_bring_the_postulates_only_when_needed(statement, hypotheses):
    result = fisym.prove(statement)
    assert (result.verdict, len(result.hypotheses)) == ("proved", hypotheses)


def test_a_claims_own_name_wins_and_leaves_the_others_their_meaning():
    own = {"W": "Lambda.T"}
    assert fisym.prove("P == Phi*W*inv(Sigma)*Lambda*Phi", define=own).verdict == "proved"
    assert fisym.prove("P == W*Lambda*Phi", define=own).verdict == "refuted"
    assert fisym.prove("tr(Phi)*I(J) > 0").verdict == "proved"
    assert fisym.prove("rank*oo == oo*rank", {"rank": "scalar", "oo": "scalar"}).verdict == "proved"
    assert "hides the function" in fisym.prove("rank(Phi) == m", {"rank": "scalar"}).message


def test_the_ready_names_do_not_stand_in_for_a_forgotten_declaration():
    assert "Unknown name x" in fisym.prove("c*x == x*c", {"c": "scalar"}).message
    assert "Unknown name J" in fisym.prove("J > 0", {"Phi": "m x m pd"}).message
    assert fisym.prove("J + c*I(m) > 0", {"c": "scalar positive"}).verdict == "proved"


SUITE = """
let = { A = "n x n", B = "n x n", C = "k x k", c = "scalar" }
define = { G = "A.T*A", H = "G + B" }
assume = ["A*B == B*A", "symmetric(B)", "c > 1", "c < 0", "k < n"]

[[claim]]
id = "commutes"
source = "Folklore & lore"
meaning = "So does the transpose."
statement = "A.T*B == B*A.T"

[[claim]]
id = "gram"
using = ["commutes"]
statement = "G*B == B*G"

[[claim]]
id = "own"
let = { A = "r x r" }
define = { B = "I(r)" }
statement = "H > 0"

[[claim]]
id = "sizes"
statement = "k < n + 1"

[[claim]]
id = "too-early"
using = ["later"]
statement = "1 == 1"
"""


@pytest.fixture
def suite(tmp_path):
    (tmp_path / "mine.toml").write_text(SUITE)
    return tmp_path / "mine.toml"


def test_a_claim_takes_what_bears_on_its_names(suite):
    results = fisym.verify(suite, symbolic_only=True)
    assert [result.verdict for result in results] == ["proved"] * 4 + ["error"]
    assert [str(h) for h in results["gram"].hypotheses] == ["AB = BA", "B is symmetric", "k < n"]
    assert [str(h) for h in results["own"].hypotheses] == ["AB = BA", "B is symmetric"]
    assert "not an earlier claim" in results["too-early"].message
    assert (str(results[0].source), results[0].meaning) == ("Folklore & lore", "So does the transpose.")


def test_one_claim_of_a_file(suite):
    (claim,) = fisym.load(f"{suite}::gram")
    assert (claim.id, [lemma.id for lemma in claim.using]) == ("gram", ["commutes"])
    with pytest.raises(InputError, match="Did you mean gram"):
        fisym.load(f"{suite}::gramm")


@pytest.mark.parametrize(
    ("preamble", "statement"),
    [
        ('assume = ["Phi == I(m)"]', "cov(xi) == I(m)"),
        ('assume = ["diagonal(Psi)"]', "diagonal(cov(epsilon))"),
        ('let = { Q = "n x k" }\nassume = ["Q.T*Q == I(k)"]', "k <= n"),
        ('let = { L = "r x s full-column-rank", M = "s x t full-column-rank" }', "t <= r"),
        ('let = { L = "n x 2 full-column-rank", u = "n x 1" }', "det(u*u.T) == 0"),
        ('let = { L = "n x k + 1 full-column-rank", u = "n x 1" }', "det(u*u.T) == 0"),
        ('let = { Q = "n x 2", u = "n x 1" }\nassume = ["Q.T*Q == I(2)"]', "det(u*u.T) == 0"),
        ('let = { L = "3 x s full-column-rank" }', "tr(I(s)) <= 3"),
        ('let = { J = "k x k", A = "k x k" }\nassume = ["J*J == -I(k)"]', "det(-A) == det(A)"),
        (
            'let = { x = "n x 1", y = "n x 1", w = "n x 1" }\n'
            'assume = ["x.T*x == 1", "y.T*y == 1", "x.T*y == 0"]',
            "det(w*w.T) == 0",
        ),
    ],
)
def test_no_assumption_that_a_claim_needs_is_dropped(tmp_path, preamble, statement):
    (tmp_path / "mine.toml").write_text(f'{preamble}\n[[claim]]\nid = "a"\nstatement = "{statement}"')
    assert fisym.verify(tmp_path / "mine.toml", symbolic_only=True)[0].verdict in ("proved", "open")


@pytest.mark.parametrize(("assumption", "order"), [("J*J == I(k)", 1), ("J*J == -I(k)", 2)])
def test_a_counterexample_has_sizes_that_the_suite_allows(tmp_path, assumption, order):
    preamble = f'let = {{ J = "k x k", A = "k x k" }}\nassume = ["{assumption}"]'
    (tmp_path / "mine.toml").write_text(f'{preamble}\n[[claim]]\nid = "a"\nstatement = "A*A == A"')
    (result,) = fisym.verify(tmp_path / "mine.toml", symbolic_only=True)
    assert result.counterexample.to_json()["dimensions"] == {"k": order}


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("grad(tr(cov(x)), Phi) == 0", "error"),
        ("grad(tr(cov(x)), Phi) == Lambda.T*Lambda", "error"),
        ("grad(tr(cov(epsilon)), Psi) == I(p)", "error"),
        ("grad(tr(Sigma), Phi) == Lambda.T*Lambda", "proved"),
        ("grad(tr(cov(x)), Lambda) == 2*Lambda*Phi", "proved"),
        ("grad(tr(cov(epsilon)), Phi) == 0", "proved"),
    ],
)
def test_a_gradient_does_not_hold_the_models_covariances_fixed_unasked(statement, verdict):
    assert fisym.prove(statement).verdict == verdict


def test_a_claims_own_factors_are_not_the_models():
    assert "Unknown name x" in fisym.prove("cov(x, xi) == Lambda*Phi", {"xi": "random m"}).message
    assert fisym.prove("cov(xi, epsilon)*Psi == 0", {"xi": "random m"}).verdict == "refuted"


def test_three_dots_are_no_number():
    with pytest.raises(InputError, match="decimal number"):
        read_claim("c == ...", LET)
