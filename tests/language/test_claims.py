from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fisym.errors import InputError
from fisym.logic.language import read_claim, split_defines, split_lets
from fisym.logic.terms.dimensions import dimensions
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, Sigma, m, p
from fisym.logic.terms.nodes import Matrix, Named, Scalar
from fisym.logic.terms.relations import diagonal, equal, full_column_rank
from fisym.logic.terms.vocabulary import I, Z, block, det, inv, size, sqrt, tr

n, k = dimensions("n k")
A, B, X, u, c = Matrix("A", n, n), Matrix("B", n, n), Matrix("X", n, k), Matrix("u", n, 1), Scalar("c")
LET = {"A": "n x n", "B": "n x n", "X": "n x k", "u": "n x 1", "c": "scalar"}
MODEL = (full_column_rank(Lambda), size(m) < size(p), Phi > 0, Psi > 0)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("A*B @ X - c*X", A @ B @ X - c * X),
        ("A - (B - A)", A - (B - A)),
        ("A**-1", inv(A)),
        ("A**(1/2)", sqrt(A)),
        ("A**-0.5", inv(sqrt(A))),
        ("A**(-3/2)", inv(sqrt(A)) ** 3),
        ("A**-(1/2)", inv(sqrt(A))),
        ("0.1*A/c", Fraction(1, 10) * A / c),
        ("1/2*A", Fraction(1, 2) * A),
        ("(u.T*u)*A", (u.T @ u) * A),
        ("u*u.T/(1 + u.T*u)", u @ u.T / (1 + u.T @ u)),
        ("tr(A)/n + det(I(2*n + k))", tr(A) / size(n) + det(I(2 * n + k))),
        ("block([[A, X], [0, Z(k, k)]])", block([[A, X], [Z(k, n), Z(k, k)]])),
        ("A·B − B×A", A @ B - B @ A),
    ],
)
def test_terms_keep_their_written_form(text, term):
    assert read_claim(f"{text} == 0", LET).links == (equal(term, 0),)


def test_a_chain_has_a_link_for_each_sign():
    claim = read_claim("A == B ≥ 0", LET, assume=["0 < c < 1"])
    assert claim.links == (equal(A, B), B >= 0)
    assert [hypothesis.sign for hypothesis in claim.setting.hypotheses] == ["<", "<"]


@pytest.mark.parametrize(
    ("declaration", "shape"),
    [
        *[(text, (n, k)) for text in ("n x k", "n×k", " n  ×  k ", "nxk", "n X k")],
        ("3x2", (3, 2)),
        ("n + k x 2*n", (n + k, 2 * n)),
        ("(n+k) x 1", (n + k, 1)),
        ("Scalar", None),
    ],
)
def test_shapes(declaration, shape):
    assert read_claim("M == M", {"M": declaration}).links[0].left.shape == shape


def test_properties_are_hypotheses():
    let = {"A": "n x n PD, diagonal", "B": "n x n positive semidefinite", "X": "n x k full column rank"}
    claim = read_claim("A == B", let | {"c": "positive scalar"})
    assert claim.setting.hypotheses == (A > 0, diagonal(A), B >= 0, full_column_rank(X), c > 0)


def test_the_factor_model_applies_when_it_is_used():
    claim = read_claim("Σ >= Λ*Φ*Lambda.T")
    assert (claim.setting.hypotheses, claim.links) == (MODEL, (Sigma >= Lambda @ Phi @ Lambda.T,))
    assert read_claim("m < p").setting.hypotheses == MODEL
    assert read_claim("W == W", {"W": "p x m"}, assume=["W == Lambda"]).setting.hypotheses[:4] == MODEL
    assert read_claim("W == W", {"W": "p x m"}).setting.hypotheses == ()
    assert read_claim("Phi == Phi", {"Φ": "m x m"}).setting.hypotheses == ()


def test_greek_letters_and_their_spellings_are_one_name():
    (link,) = read_claim("λ*Θ₁ == lambda*Theta1", {"lambda": "scalar", "Θ1": "n x n"}).links
    assert link.left == link.right


def test_definitions_come_in_any_order_and_may_share_a_functions_name():
    (link,) = read_claim("Z == Z(n, n)", LET, {"Z": "K.T", "K": "A*B"}).links
    assert link == equal(Named("Z", Named("K", A @ B).T), Z(n, n))


@pytest.mark.parametrize(
    ("statement", "message", "place"),
    [
        ("X*X == A", "Cannot multiply n × k by n × k. Is a transpose missing?", "*"),
        ("(A) - (X) == A", "Cannot subtract n × n and n × k.", "-"),
        ("A + 1 == A", "Multiply the scalar by an identity matrix.", "+"),
        ("A == A >= X", "Cannot compare n × n and n × k.", ">="),
        ("A/B == A", "Multiply by its inverse.", "/"),
        ("A/0 == A", "Cannot divide by zero.", "/"),
        ("det(X) == 1", "which is not square", "det(X)"),
        ("A^2 == A", "Write **", "^"),
        ("10₂*A == A", "Only a name", "10₂"),
        ("1e₂*A == A", "Only a name", "1e₂"),
        ("A**₂ == A", "Only a name", "₂"),
        ("A = B", "Write ==", "="),
        ("A' == A", "Write X.T", "'"),
        ("A**T == A", "Write X.T", "T"),
        ("A**n == A", "An exponent must be a number", "n"),
        ("A**(1/3) == A", "a half", "**"),
        ("A**1000000000 == A", "at most 1000", "**"),
        ("a == A", "Did you mean A?", "a"),
        ("AB == A", "For a product write A*B.", "AB"),
        ("A(A + B) == A", "Write * between", "A"),
        ("I - A == A", "Write I(n).", "I"),
        ("trace(A) == 1", "Write tr(X).", "trace"),
        ("A.inv() == A", "Only .T", "A.inv()"),
        ("I(n - 1) == A", "cannot be a difference", "n - 1"),
        ("I(0) == A", "whole number from 1", "0"),
        ("block([A, B]) == A", "Write this as block([[A, B], [C, D]]).", "block([A, B])"),
        ("A*B", "This states nothing", "A*B"),
        ("(A == B) == A", "cannot be part of a term", "A == B"),
        ("c == True", "Expected a decimal number", "True"),
        ("__import__(A) == A", "Unknown function", "__import__"),
    ],
)
def test_mistakes_are_shown_at_their_place(statement, message, place):
    with pytest.raises(InputError) as caught:
        read_claim(statement, LET)
    said, line, carets = str(caught.value).split("\n")
    assert message in said
    assert line[carets.index("^") : len(carets)] == place


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"let": {"A": "n by n"}}, "In the declaration of A: Cannot read"),
        ({"let": {"A": "n x n symetric"}}, "Did you mean symmetric"),
        ({"let": {"A": "n x k pd"}}, "Only square"),
        ({"let": {"A": "scalar pd"}}, "not a property of a scalar"),
        ({"let": {"A": "101 x 101"}}, "100 at most"),
        ({"let": {"A": 3}}, "in quotes"),
        ({"let": {"A B": "n x n"}}, "is not a name"),
        ({"let": {"in": "n x n"}}, "reserved"),
        ({"let": {"Λ": "n x n", "Lambda": "n x n"}}, "twice"),
        ({"let": {"A": "n x n", "n": "scalar"}}, "both a dimension"),
        ({"let": LET, "define": {"A": "B"}}, "both declared"),
        ({"let": {"Phi": "m x m"}, "define": {"A": "Sigma"}}, "replaces the whole factor model"),
        ({"define": {"A": "Sigma", "Phi": "I(m)"}}, "belongs to the factor model"),
        ({"define": {"A": "B", "B": "C", "C": "A"}}, "A uses B uses C uses A"),
        ({"let": LET, "assume": ["A == Y"]}, "In an assumption: Unknown name Y"),
        ({"let": LET, "assume": [1]}, "list of relations"),
        ({"let": LET, "assume": ["A == A"] * 201}, "at most 200"),
        ({"let": LET, "define": {f"D{j}": f"inv(D{j + 1})" for j in range(150)} | {"D150": "A"}}, "120 deep"),
    ],
)
def test_mistakes_outside_the_statement(parts, message):
    with pytest.raises(InputError, match=message):
        read_claim("A == A", **parts)


@pytest.mark.parametrize("operator", "+*")
def test_long_chains_of_operators_are_flat(operator):
    (link,) = read_claim(operator.join("A" * 2000) + " == A", LET).links
    assert (len(link.left.operands), link.depth) == (2000, 3)


@pytest.mark.parametrize(
    "side",
    ["(" * 9000 + "A" + ")" * 9000, "-" * 2000 + "A", "A" + ".T" * 2000, "A" + "/2" * 2000, "A+" * 10**5],
)
def test_depth_and_length_are_limited(side):
    with pytest.raises(InputError, match=r"at most|limit"):
        read_claim(side + " == A", LET)


def test_command_line_forms():
    assert split_lets(["A, B: n x n pd", "c:scalar"]) == {"A": "n x n pd", "B": "n x n pd", "c": "scalar"}
    assert split_defines(["J = A*B", "K := J.T"]) == {"J": "A*B", "K": "J.T"}
    for split, options in [
        (split_lets, ["A n x n"]),
        (split_lets, ["A, A: scalar"]),
        (split_defines, ["J == A"]),
    ]:
        with pytest.raises(InputError):
            split(options)


TOKENS = (
    "A B X u c n k Λ Σ λ I Z inv sqrt tr det block ( ) [ ] , + - * / ** @ .T . == >= < 0 1 2 1e999 1j x ² ½"
)
soup = st.lists(st.sampled_from(TOKENS.split()), max_size=12).map(" ".join)
FORMS = (
    "({}+{}) {}-{} {}*{} {}/{} {}**{} -{} {}.T inv({}) sqrt({}) tr({}) I({}) Z({},{}) block([[{},{}]]) [{}]"
)
formulas = st.recursive(
    st.sampled_from(["A", "X", "u", "c", "n", "0", "2", "0.5", "Sigma", "K", "[]", "[[]]"]),
    lambda inner: st.builds(str.format, st.sampled_from(FORMS.split()), inner, inner),
    max_leaves=6,
)
texts = formulas | soup | st.text(max_size=12)


@settings(max_examples=300)
@given(formulas, texts, st.just("A") | texts, st.just("n x n") | st.builds("{} x {}".format, texts, texts))
def test_any_text_is_read_or_refused(left, right, definition, declaration):
    with suppress(InputError):
        assert read_claim(f"{left} == {right}", LET | {"B": declaration}, {"K": definition}).links


@pytest.mark.parametrize(("base", "step"), [("A", "#*#"), ("2", "#*#"), ("A", "#**2 + A"), ("A", "#*#.T")])
def test_a_tower_of_definitions_is_refused_where_it_grows_too_long(base, step):
    def tower(height):
        return {"D0": base} | {f"D{j + 1}": step.replace("#", f"D{j}") for j in range(height)}

    assert read_claim("D10 == D0", {"A": "n x n"}, tower(10)).links
    with pytest.raises(InputError, match=r"definition of D11: .* 2,000 factors"):
        read_claim("D30 == D0", {"A": "n x n"}, tower(30))


def test_a_name_with_an_accent_takes_a_subscript():
    (link,) = read_claim("ξ̂₁ == ξ̂1", {"ξ̂1": "scalar"}).links
    assert link.left is link.right
