"""Terms print in the notation of a journal."""

from fractions import Fraction

import pytest
import sympy

from fisym.logic.language.claims import read_claim
from fisym.logic.operators.table import OPERATORS
from fisym.logic.operators.trigonometry import Pi
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, Sigma, m, p
from fisym.logic.terms.latex import LATEX
from fisym.logic.terms.nodes import Coordinate, Matrix, Named, RandomVector, Scalar
from fisym.logic.terms.printing import TEXT
from fisym.logic.terms.relations import Tends, equal, invertible
from fisym.logic.terms.vocabulary import (
    I,
    Z,
    block,
    corr,
    cov,
    det,
    diag,
    diagvec,
    eigmax,
    eigmin,
    exp,
    frobenius,
    grad,
    hadamard,
    inv,
    kron,
    log,
    norm,
    ones,
    pinv,
    rank,
    size,
    sqrt,
    stack,
    tr,
    vec,
)

A, B, WT, W, T = (Matrix(name, m, m) for name in ("A", "B", "WT", "W", "T"))
r, t, k = Scalar("r"), Scalar("t"), Coordinate("k", m)
u, v = Matrix("u", m, 1), Matrix("v", m, 1)
x, xi = RandomVector("x", p), RandomVector("xi", m)
weights = Named("W", Phi @ Lambda.T @ inv(Sigma))
P = Named("P", weights @ Lambda @ Phi)
V = Named("V", Phi - P)
xi_hat = Named("xi_hat", weights @ x)


@pytest.mark.parametrize(
    ("node", "text"),
    [
        (Lambda.T @ inv(Psi) @ Lambda >= 0, "Λ'Ψ⁻¹Λ ≥ 0"),
        (inv(sqrt(V)) @ (xi - xi_hat), "V^(−1/2)(ξ − ξ̂)"),
        (equal(cov(x, xi), Lambda @ Phi), "Cov(x, ξ) = ΛΦ"),
        (cov(x), "Cov(x)"),
        (2 * P[k, k] - 1, "2P_kk − 1"),
        (P[k, k] ** 2 + (P**2)[k, k], "(P_kk)² + (P²)_kk"),
        ((A @ B)[k, k], "(AB)_kk"),
        (corr(xi_hat[k], RandomVector("xi_star", m)[k]), "corr(ξ̂_k, ξ*_k)"),
        (Matrix("H_1", m, m) - Matrix("H_2", m, m).T, "H₁ − H₂'"),
        (Scalar("rho_k") ** 2 * Scalar("rho_k") * r, "ρ_k²ρ_k r"),
        (B + A, "B + A"),
        (A - (B - A), "A − (B − A)"),
        (A - B @ A, "A − BA"),
        (-A @ sqrt(B), "−AB^(1/2)"),
        (A * -B, "A(−B)"),
        (A * 2 * 3, "A·2·3"),
        (Fraction(1, 2) * A, "(1/2)A"),
        ((size(m) - tr(A)) / 2, "(m − tr(A))/2"),
        (r / (2 * t), "r/(2t)"),
        (inv(A).T + inv(A.T) + A**-2, "A⁻ᵀ + (A')⁻¹ + A⁻²"),
        (sqrt(r) * t + sqrt(r * t), "√r·t + √(r t)"),
        (t * r * (A + B), "t r(A + B)"),
        ((u.T @ v) * A, "(u'v)A"),
        (block([[Sigma, Lambda], [0, I(m)]]), "[[Σ, Λ], [0, I_m]]"),
        (block([[Lambda, I(p)]]) @ stack(Z(m, m), Lambda), "[Λ, I_p][[0], [Λ]]"),
        (I(2 * p + 1), "I_(2p+1)"),
        (invertible(1 + t), "1 + t ≠ 0"),
        (invertible(A + B), "A + B is invertible"),
        (Tends(1 / (1 + t), t, sympy.oo, 0), "1/(1 + t) → 0 as t → ∞"),
        (rank(A) + eigmin(A) * eigmax(A + B), "rank(A) + λ_min(A) λ_max(A + B)"),
        (norm(A) ** 2 + norm(u) * frobenius(A @ B), "‖A‖₂² + ‖u‖ ‖AB‖_F"),
        (tr(A @ B) ** 2 + tr(A) ** 2 + det(A @ B) ** 2, "(tr(AB))² + tr(A)² + det(AB)²"),
        (log(r + t) ** 2 / exp(r * t), "(log(r + t))²/exp(r t)"),
        (diag(u) @ diagvec(A) + 2 * ones(m), "diag(u) diagvec(A) + 2·1_m"),
        (ones(m).T @ A @ ones(m), "1_m'A1_m"),
        (pinv(A @ B).T + pinv(A) @ A, "((AB)⁺)' + A⁺A"),
        (hadamard(A @ B, A + B) @ A - hadamard(A, B.T), "((AB) ⊙ (A + B))A − A ⊙ B'"),
        (kron(B.T, A) @ vec(W), "(B' ⊗ A) vec(W)"),
        (grad(tr(A @ B), A), "∇_A(tr(AB))"),
        (u[k] * inv(A)[k, Coordinate("j", m)], "u_k (A⁻¹)_kj"),
        (equal(WT, W @ T), "WT = W·T"),
        (Matrix("K1", m, m) * 2 + 2 * Matrix("K", m, m), "K₁·2 + 2K"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_text(node, text):
    assert TEXT.write(node) == str(node) == text


@pytest.mark.parametrize(
    ("node", "latex"),
    [
        (Lambda.T @ inv(Psi), r"\boldsymbol{\Lambda}^{\top} \boldsymbol{\Psi}^{-1}"),
        (xi_hat[k], r"\hat{\boldsymbol{\xi}}_{k}"),
        (V <= Phi, r"\boldsymbol{\Sigma}_{\xi|x} \preceq \boldsymbol{\Phi}"),  # noqa: SIM300
        (V[k, k] > 0, r"(\boldsymbol{\Sigma}_{\xi|x})_{k k} > 0"),
        (Named("V", A + B), r"\mathbf{V}"),
        (Matrix("Phi_star", m, m).T, r"(\boldsymbol{\Phi}^{\ast})^{\top}"),
        (2 * (r / t), r"2 \cdot \frac{r}{t}"),
        (eigmax(A), r"\lambda_{\max}(\mathbf{A})"),
        (norm(A), r"\lVert \mathbf{A}\rVert _{2}"),
        (pinv(A), r"\mathbf{A}^{+}"),
        (grad(tr(A), A), r"\nabla_{\mathbf{A}}(\mathrm{tr}(\mathbf{A}))"),
        (Matrix("L2", m, m), r"\mathbf{L}_{2}"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_latex(node, latex):
    assert LATEX.write(node) == sympy.latex(node) == latex


@pytest.mark.parametrize("writer", [TEXT, LATEX])
def test_different_names_never_look_alike(writer):
    names = [
        "K1",
        "K_1",
        "K_hat_1",
        "K_1_hat",
        "I_m",
        "K__1",
        "_K",
        "K_",
        "é",
        "è",
        "因",
        "子",
        "K_star_star",
    ]
    terms = [*(Matrix(name, m, m) for name in names), I(m), Scalar("pi"), Pi()]
    together = writer.within(terms)
    looks = [together.write(term) for term in terms]
    assert len(set(looks)) == len(looks)


def test_the_searchs_own_indices_get_letters_that_are_free():
    row, column = (Coordinate("i\N{WORD JOINER}", length) for length in (p, m))
    assert TEXT.write(Lambda[row, column] * Scalar("i")) == "Λ_jk i"


def test_a_long_name_on_one_line_puts_dots_on_the_others():
    assert TEXT.within([WT, W @ T]).write(W @ T) == "W·T"


@pytest.mark.parametrize("name", sorted(OPERATORS.keys() - {"ones"}))
def test_every_function_prints_all_its_arguments(name):
    kinds = OPERATORS[name].kinds
    makers = {"s": Scalar, "m": lambda n: Matrix(n, m, m), "r": lambda n: RandomVector(n, m)}
    call = OPERATORS[name](*(makers[kind](f"Q_{place + 1}") for place, kind in enumerate(kinds)))
    assert TEXT.write(call).count("Q") >= len(kinds) and "#" not in TEXT.write(call) + LATEX.write(call)


def test_an_entry_between_unit_vectors_is_written_by_its_numbers():
    def written(row, column):
        return str(
            read_claim(f"block({row})*A*block({column}) + c == 0", {"A": "2 x 2", "c": "scalar"}).links[0]
        )

    assert written([[1, 0]], [[0], [1]]) == "A_(1,2) + c = 0"
    assert written([[1, 1]], [[0], [1]]) == "[1, 1]A[[0], [1]] + c = 0"
