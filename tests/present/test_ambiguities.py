"""No printed formula reads in two ways, and the plain ones stay plain."""

import pytest

from fisym.logic.language.claims import read_claim
from fisym.logic.terms.latex import LATEX

LET = {
    "A": "n x n",
    "B": "n x k",
    "C": "k x k",
    "v": "n x 1",
    "e": "n x 1",
    "u": "random n",
    "A_11": "k x k",
    **dict.fromkeys(("i", "j", "r", "row", "col"), "index n"),
    **dict.fromkeys(("A_ij", "A_i_j", "A_row_col", "A_max", "v_i", "v_r", "v_0", "t", "t_i"), "scalar"),
    "u_i": "random",
    "B_i": "1 x k",
    "M": "2 x 2",
    "M_12": "scalar",
}


def relation(statement, define=None):
    return read_claim(statement, LET, define).links[0]


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("A_ij == A[i, j]", "`A_ij` = A_ij"),
        ("A_i_j == A[i, j]", "`A_i_j` = A_ij"),
        ("A_row_col == A[row, col]", "`A_row_col` = A_(row,col)"),
        ("A_ij == tr(A)", "`A_ij` = tr(A)"),
        ("v_i == v[i]", "`v_i` = v_i"),
        ("v_r == v[i] + A[r, r]", "`v_r` = v_i + A_rr"),
        ("u_i == u[i]", "`u_i` = u_i"),
        ("B_i == B[i]", "`B_i` = B_(i,·)"),
        ("M_12 == block([[1, 0]])*M*block([[0], [1]])", "`M_12` = M_(1,2)"),
        ("e[i] == v[i]", "(e)_i = v_i"),
        ("A_ij > t_i + t", "A_ij > t_i + t"),
        ("A_max >= A[i, j]", "A_max ≥ A_ij"),
        ("v_0 + v_r == v[i]", "v₀ + v_r = v_i"),
        ("tr(A_11) == A[i, i]", "tr(A₁₁) = A_ii"),
    ],
)
def test_a_name_does_not_pass_for_an_entry(statement, text):
    assert str(relation(statement)) == text


def test_a_name_for_that_very_entry_stays_plain():
    assert str(relation("A_ji > tr(A)", {"A_ji": "A[j, i]"})) == "A_ji > tr(A)"
    assert str(relation("A_ji > tr(A)", {"A_ji": "A[i, j]"})) == "`A_ji` > tr(A)"


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("grad(t**2, t) == grad(t, t)**2", "∇_t(t²) = (∇_t(t))²"),
        ("grad(tr(A), A).T == inv(grad(tr(A), A))", "(∇_A(tr(A)))' = (∇_A(tr(A)))⁻¹"),
        ("grad(tr(A), A)[i, j] == grad(A[i, j], t)", "(∇_A(tr(A)))_ij = ∇_t(A_ij)"),
        ("grad(t, t_i) == 1/grad(t, t)", "∇_(t_i)(t) = 1/∇_t(t)"),
    ],
)
def test_what_is_done_to_a_gradient_stands_outside_brackets(statement, text):
    assert str(relation(statement)) == text


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("block([[A, Z(n, k)]]) == 0", "[A, 0_(n×k)] = 0"),
        ("block([[A, 0], [0, Z(k, k)]]) >= 0", "[[A, 0_(n×k)], [0_(k×n), 0_(k×k)]] ≥ 0"),
        ("rank(Z(n + k, n)) == 0", "rank(0_((k+n)×n)) = 0"),
        ("A*Z(n, k) == 0", "A·0_(n×k) = 0"),
        ("kron(Z(k, k), A) == 0", "0_(k×k) ⊗ A = 0"),
        ("invertible(Z(n, n))", "0_(n×n) is invertible"),
        (
            "block([[Z(n, k), A, Z(n, n)]]) == block([[B, A, A]])",
            "[0_(n×k), A, 0_(n×n)] = [B, A, A]",
        ),
        ("block([[A, 0], [0, C]]) >= 0", "[[A, 0], [0, C]] ≥ 0"),
        ("block([[A, B], [B.T, Z(k, k)]]) >= 0", "[[A, B], [B', 0]] ≥ 0"),
        ("block([[A, B]])*block([[I(n)], [Z(k, n)]]) == A", "[A, B][[I_n], [0]] = A"),
        ("block([[A, Z(n, k), Z(n, n)]]) == block([[A, B, A]])", "[A, 0, 0] = [A, B, A]"),
        ("A*Z(n, k) == B", "A·0 = B"),
        ("tr(B*Z(k, n)) == 0", "tr(B·0) = 0"),
        ("hadamard(A, Z(n, n)) + 0 == 0", "A ⊙ 0 + 0 = 0"),
        ("cov(u) == 0", "Cov(u) = 0"),
    ],
)
def test_a_zero_shows_its_size_only_if_nothing_else_does(statement, text):
    assert str(relation(statement)) == text


def test_a_definition_shows_the_size_that_its_name_gets():
    name = relation("D == 0", {"D": "block([[A, Z(n, k)]])"}).left
    assert str(name.definition) == "D = [A, 0_(n×k)]" and str(name.body) == "[A, 0_(n×k)]"


@pytest.mark.parametrize(
    ("statement", "latex"),
    [
        ("A_ij == A[i, j]", r"{A \_ i j} = \mathbf{A}_{i j}"),
        ("grad(t**2, t) == grad(t, t)**2", r"\nabla_{t}(t^{2}) = (\nabla_{t}(t))^{2}"),
        ("rank(Z(n + k, n)) == 0", r"\mathrm{rank}(\mathbf{0}_{(k + n) \times n}) = 0"),
    ],
)
def test_latex_tells_them_apart_too(statement, latex):
    assert LATEX.write(relation(statement)) == latex
