"""A proof that the search found reads as a derivation, and each of its lines is true."""

import re
from functools import cache
from itertools import pairwise
from pathlib import Path

import pytest

import fisym
from fisym.authoring import (
    Coordinate,
    I,
    Lambda,
    Matrix,
    Phi,
    Psi,
    RandomVector,
    Sigma,
    claim,
    cov,
    equal,
    full_column_rank,
    given,
    inv,
    invertible,
    m,
    mean_square,
    orthogonal,
    p,
    symmetric,
    unequal,
    unit_diagonal,
)
from fisym.logic.terms.nodes import Number, Scalar
from fisym.logic.terms.relations import Comparison
from fisym.present.explanation import building, explain, routes, spelling, summands, toolkit
from fisym.present.explanation.reasons import MERGED
from fisym.present.purposes import as_written
from fisym.prover.automatic import find_proof, open_scope
from fisym.prover.textbook import library
from fisym.suite.second_opinion import SecondOpinion
from tests.benchmarks import proof_lengths

CASES = Path(__file__).parents[1] / "cases"
FILES = ["field-claims", "cookbook-claims", "claims", "corner-claims", "entry-claims", "rank-claims"]
FILES += ["spectral-claims", "limit-claims", "indirect-claims", "small-orders"]
SUITES = {name: [c for c in fisym.load(CASES / f"{name}.toml") if c.expect == "proved"] for name in FILES}
TRUE = {claim.id: claim for name in reversed(FILES) for claim in SUITES[name]}
SAMPLES = {
    f"{file.stem}::{claim.id}": claim
    for file in sorted((CASES / "samples").glob("*.toml"))
    if file.stem.startswith(("field", "cookbook"))
    for claim in fisym.load(file)
    if claim.expect == "proved"
}
WITH_A_MERGED_STEP = {
    "field-j::partial-correlation-from-precision",
    "field-s::outside-variable-unrelated-to-items",
}
OPINION = SecondOpinion(examples=4)
SQUARE = {"A": "n x n", "B": "n x n"}


@cache
def proved(name):
    return fisym.verify((TRUE | SAMPLES)[name], symbolic_only=True)[0]


def lines_of(result):
    return [line for part in result.parts for line in part.lines]


def shown(result):
    return [str(line.relation) for line in lines_of(result)]


def require_sound(result):
    assert result.verdict == "proved"
    assert tuple(part.statement for part in result.parts if part.stated) == result.statement
    cited = set()
    for place, part in enumerate(result.parts):
        for line in () if part.stated else part.lines:
            assert len({*map(str, line.relation.operands)}) == len(line.relation.operands), "an idle line"
        for line, following in pairwise(part.lines):
            assert as_written(line.relation.right) == as_written(following.relation.left)
        for reason in (reason for line in part.lines for reason in line.reasons):
            if reason.kind == "part":
                assert reason.part < place and reason.relation == result.parts[reason.part].statement
                cited.add(reason.part)
            if reason.kind == "hypothesis":
                assert reason.relation in (*result.hypotheses, *result.conditions, *part.assuming)
            if reason.law:
                assert reason.law in library().by_name
    assert all(part.stated or place in cited for place, part in enumerate(result.parts))
    parts = [part for part in result.parts if not part.assuming]
    relations = [
        relation for part in parts for relation in (part.statement, *(n.relation for n in part.lines))
    ]
    opinion = OPINION.check(given(*result.hypotheses, *result.conditions), relations)
    assert opinion.counterexample is None
    return opinion.models


def require_told(name):
    result = proved(name)
    if result.verdict == "open":
        pytest.skip("The search finds no proof to explain.")
    claimed = OPINION.check(given(*result.hypotheses, *result.conditions), result.statement)
    assert require_sound(result) > 0 or claimed.models == 0
    for part in result.parts:
        if isinstance(part.statement, Comparison) and part.statement.sign == "==":
            ends = part.lines[0].relation.left, part.lines[-1].relation.right
            assert sorted(map(str, ends)) == sorted(map(str, part.statement.operands))
    assert not re.search(r"λ_min\(−|\u2060|[−+] 0\b", str(result).partition("Proof")[2])


@pytest.mark.long
@pytest.mark.parametrize("name", TRUE)
def test_every_line_holds_in_numbers(name):
    require_told(name)


@pytest.mark.long
@pytest.mark.parametrize("name", [*SAMPLES, *(claim.id for claim in SUITES["small-orders"])])
def test_no_proof_of_a_sample_is_too_long(name):
    require_told(name)
    if name.startswith("field"):
        merges = any(MERGED in line.reasons for line in lines_of(proved(name)))
        assert merges == (name in WITH_A_MERGED_STEP)
    assert max(proof_lengths.lengths([proved(name)]).values()) <= proof_lengths.TARGETS["longest"][1]


@pytest.mark.long
def test_the_fields_proofs_are_short_and_merge_no_steps():
    results = [result for c in SUITES["field-claims"] if (result := proved(c.id)).verdict == "proved"]
    assert not [r.id for r in results if any(MERGED in line.reasons for line in lines_of(r))]
    figures = proof_lengths.figures(proof_lengths.lengths(results).values())
    assert all(figures[name] <= most for name, (_, most) in proof_lengths.TARGETS.items()), figures


@pytest.mark.parametrize(
    ("name", "wanted"),
    [
        ("local-sam", "= MΛΦΛ'M' [definition of Σ]"),
        ("spearman-determinacy", "the push-through identity]"),
        ("regression-beats-bartlett", "< J⁻¹ [Φ > 0; J > 0; the inverse reverses the order]"),
        ("independent-constructions", "= Σ [definition of Σ]"),
        ("ml-gradient-loadings", "∇_Λ(F) = (Σ⁻¹ − Σ⁻¹SΣ⁻¹)ΛΦ + (Σ⁻¹ − Σ⁻¹SΣ⁻¹)ΛΦ [by the chain rule]"),
        ("first-root-sandwich", "≤ λ_max(ΛΛ') + λ_max(Ψ) [definition of Σ; Weyl's inequality]"),
        ("rank-reduction", "= rank(I_p − W(W'RW)⁻¹W'R)"),
        ("block-determinant", "Schur's formula for a determinant]"),
        ("det-identity-plus-3", "[a 3 × 3 determinant in traces]"),
        ("cube-trace-2", "[the Cayley–Hamilton theorem]"),
        ("cookbook-sample::block-inverse", "the inverse of a block matrix]"),
        ("field-c::equal-loadings-determinacy", "= (1 + (p − 1)a²)1_p [1'1 counts the entries]"),
        ("field-a::ppca-stationary-point", "C⁻¹U = UK⁻¹ [step 1; C is invertible]"),
        ("field-b::takeuchi-equals-anderson-rubin", "the root of a product of commuting matrices]"),
        ("field-b::preserving-scores-cost-at-most-double", "= 2I_m − 2P^(1/2) [definition of P]"),
        ("field-b::parallel-forms-correlation", "/(1_p'Ψ1_p + 1_p'T1_p) [Ψ = Σ − T; definition of v]"),
        ("field-sample::spearman-brown", "= Cov(t)/(Cov(t) + Cov(d))"),
        ("field-sample::determinacy-from-smallest-root", "λ_min(I_m + J) [eigenvalues of an inverse]"),
        ("field-d::mutual-information", "Schur's formula for a determinant]"),
        ("field-d::equicorrelation-smc", "[every entry of 1 is 1]"),
        ("field-d::difference-score-reliability", "= Cov(t, u) [steps 1, 2;"),
        ("field-e::two-item-determinacy", "[definition of R; Cramer's rule]"),
        ("cookbook-b::normal-commutes-with-pinv", "= (A'A)⁺A'A [AA' = A'A]"),
        ("field-sample::constructed-errors-have-covariance-psi", "= 0 [Cov(s, x) = 0]"),
        ("field-h::mahalanobis-decomposition", "the inverse of a block matrix]"),
        ("field-h::kalman-gain-optimal", "'(R + CPC')("),
        ("field-h::reml-projector-trace", "[definition of P] = n − p [inverses cancel]"),
        ("field-h::leverage-between-zero-and-one", "e_i'(I_n − X(X'X)⁻¹X')(I_n − X(X'X)⁻¹X')e_i"),
        ("field-h::generalized-variance-above-uniqueness", "the determinant keeps order]"),
        ("field-i::mimic-reduced-rank", "≤ m [a product has at most the rank of its inner dimension]"),
        ("field-k::random-coefficient-gls-weight", "= X'V⁻¹ [step 1; V is invertible]"),
        ("field-j::cook-distance-two-forms", "the Sherman–Morrison formula]"),
        ("field-j::steady-state-closed-loop-lyapunov", "[P = APA' − KHPA' + Q]"),
        ("field-m::angoff-feldt-exact-for-classical-congeneric-halves", "4a(1 − a)t/(t + e −"),
        ("field-m::smaller-uniquenesses-raise-determinacy", "the inverse reverses the order;"),
        ("field-j::same-common-part-means-rotation", "with orthonormal rows has orthonormal columns]"),
        ("field-j::ma1-autocorrelation-at-most-half", "= (1 − θ)²(θ + 1)²/(4(θ² + 1)²) [algebra]"),
        ("field-b::bartlett-minimizes-weighted-residual", "= (Jf − Λ'Ψ⁻¹y)'J⁻¹(Jf − Λ'Ψ⁻¹y)"),
        ("field-e::symmetric-blocks-determinant", "det([[I_n, −I_n], [0, I_n]]) det([[A, B], [B, A]])"),
        ("field-o::one-more-item-determinacy-gain", "= g'U⁻¹g/(1 + g'U⁻¹g) [the push-through identity]"),
        ("field-p::one-more-item-error-update", "= (Φ⁻¹ + L'U⁻¹L)⁻¹ [Woodbury's identity]"),
        ("field-p::bartlett-residual-degrees-of-freedom", "Guttman's rank formula]"),
        ("one-factor-scores-agree", "= 1 [definition of corr]"),
        ("rank-joint-covariance", "= p + m [rank reduction]"),
        ("many-good-items", "‖V‖₂ ≤ b/(c p) [steps"),
        ("posterior-vanishes", "at the rate 1/λ_min(J)]"),
    ],
)
@pytest.mark.long
def test_a_proof_takes_the_textbooks_way(name, wanted):
    require_told(name)
    assert wanted in " ".join(str(proved(name)).split())


@pytest.mark.long
@pytest.mark.parametrize(
    "name",
    [
        "spearman-determinacy",
        "field-b::heywood-case-is-determinate",
        "field-j::cluster-mean-shrinkage",
        "field-n::determinacy-loss-from-dropping-an-item",
    ],
)
def test_a_claim_without_traces_takes_no_detour_through_them(name):
    assert "tr(" not in str(proved(name))


@pytest.mark.long
def test_a_calculation_that_grows_for_ever_is_given_up(monkeypatch):
    monkeypatch.setattr("fisym.present.explanation.routes._LARGEST_FORM", float("inf"))
    require_sound(fisym.verify(SAMPLES["field-j::steady-state-closed-loop-lyapunov"], symbolic_only=True)[0])


def test_a_name_is_not_written_out_where_the_equation_holds_for_any_value():
    statement = "vec(S - Sigma).T*kron(M, M)*vec(S - Sigma) == tr(((S - Sigma)*M)**2)"
    result = fisym.prove(statement, {"S": "p x p pd", "M": "p x p pd"})
    require_sound(result)
    assert "Λ" not in " ".join(shown(result))


def test_a_line_cites_no_hypothesis_that_it_does_not_use():
    lines = lines_of(proved("cookbook-b::penrose-uniqueness"))
    cited = {str(line.relation): {str(reason.relation) for reason in line.reasons} for line in lines}
    assert cited["(HAGA)' = GAHA"] == {"(GA)' = GA", "(HA)' = HA"}


def test_a_reason_names_its_law():
    laws = {reason.law for line in lines_of(proved("regression-beats-bartlett")) for reason in line.reasons}
    assert "inverse-order-strict" in laws


def test_an_inverse_is_shown_by_multiplying():
    result = fisym.prove("inv(A) == A - I(n)", SQUARE, assume=["A*A == A + I(n)"])
    require_sound(result)
    assert [str(part.statement) for part in result.parts] == ["A² − A = I_n", "A⁻¹ = A − I_n"]


@pytest.mark.parametrize("form", ["X.T*inv({})*X", "tr(X.T*inv({})*X)", "X.T*inv(X*X.T + {})*X"])
def test_the_order_of_inverses_is_cited_inside_a_frame(form):
    let = {"A": "n x n pd", "B": "n x n pd", "X": "n x k"}
    result = fisym.prove(f"{form.format('A')} >= {form.format('B')}", let, assume=["A <= B"])
    require_sound(result)
    assert "inverse-order" in {reason.law for line in lines_of(result) for reason in line.reasons}


def test_a_hypothesis_that_ties_scalars_eliminates_one_of_them():
    let = dict.fromkeys("abst", "scalar positive")
    statement = "a**2*s + b**2*t == s*t/(s + t) + (s + t)*(a - t/(s + t))**2"
    result = fisym.prove(statement, let, assume=["a + b == 1"])
    require_sound(result)
    assert len(result.parts) == 1 and "(1 − a)²t" in shown(result)[0]


def test_a_sign_is_not_its_own_reason():
    result = fisym.prove("ones(p).T*Sigma*ones(p) > 0")
    given_reasons = [reason.relation for line in lines_of(result) for reason in line.reasons]
    assert "Σ > 0" in map(str, given_reasons) and str(result.statement[0]) not in map(str, given_reasons)


def test_each_case_of_a_split_says_what_it_supposes():
    c = Scalar("c")
    scope = open_scope([], [statement := c**2 - c + 1 > 0])
    branches = []
    for case in (c >= 1, c < 1):
        sign = scope.algebra.scale(
            scope.workspace.assume(case, []), find_proof(scope, Number(0) >= 0, 10_000)
        )
        branches.append(scope.algebra.add([find_proof(scope, statement, 100_000), sign]))
    *cases, last = explain(scope, [(statement, scope.workspace.cases(c >= 1, *branches))])
    assert {part.assuming for part in cases} >= {(c >= 1,), (c < 1,)} and not last.assuming
    assert "one of the two cases holds" in [reason.name for reason in last.lines[0].reasons]


def test_an_earlier_claim_is_cited_by_its_id(tmp_path):
    (path := tmp_path / "two.toml").write_text(
        """
        [[claim]]
        id = "sum"
        statement = "inv(Lambda.T*inv(Sigma)*Lambda) == Phi + inv(J)"
        [[claim]]
        id = "trace"
        using = ["sum"]
        statement = "tr(inv(Lambda.T*inv(Sigma)*Lambda)) > tr(Phi)"
        """
    )
    first, _ = lines_of(fisym.verify(path, symbolic_only=True)["trace"])
    assert [(reason.kind, reason.name) for reason in first.reasons] == [("claim", "sum")]


def test_an_inequality_ends_in_a_form_that_shows_its_sign():
    result = fisym.prove("A.T*A + B.T*B >= A.T*B + B.T*A", SQUARE)
    assert shown(result)[-1] in ("(A − B)'(A − B) ≥ 0", "(B − A)'(B − A) ≥ 0")
    assert "a Gram matrix is semidefinite" in str(result)


def test_blocks_and_names_are_written_as_the_author_wrote_them():
    text = " ".join(shown(proved("block-inverse-both-schur")))
    assert "[[A, B], [C, D]]⁻¹" in text and "S⁻¹" in text


xi, epsilon, k = RandomVector("xi", m), RandomVector("epsilon", p), Coordinate("k", m)
A, Q = Matrix("A", m, m), Matrix("Q", m, m)
W = Phi @ Lambda.T @ inv(Sigma)
ERROR = xi - W @ (Lambda @ xi + epsilon)
MODEL = given(Phi > 0, Psi > 0, equal(cov(xi), Phi), equal(cov(epsilon), Psi), equal(cov(xi, epsilon), 0))


@pytest.mark.parametrize(
    ("hypotheses", "relations"),
    [
        (MODEL, [equal(cov(ERROR), Phi - W @ Lambda @ Phi), cov(ERROR) >= 0]),
        (MODEL, [mean_square(xi) > 0, equal(cov(ERROR, Lambda @ xi + epsilon), 0)]),
        (given(MODEL, unit_diagonal(Phi)), [equal(mean_square(xi[k]), 1), (Phi + Phi)[k, k] > 1]),
        (orthogonal(Q), [orthogonal(Q @ Q), equal(Q.T @ Q @ xi, xi), invertible(Q)]),
        (given(symmetric(A), invertible(A)), [symmetric(inv(A)), A @ A > 0, unequal(A, 0)]),
        (given(Psi > 0, full_column_rank(Lambda)), [invertible(Lambda.T @ Psi @ Lambda + I(m))]),
    ],
)
def test_properties_entries_and_random_vectors(hypotheses, relations):
    result = fisym.verify(claim("own", given=hypotheses)(lambda: relations), symbolic_only=True)[0]
    assert require_sound(result) > 0
    assert not any(MERGED in line.reasons for line in lines_of(result))


def test_a_long_proof_is_cut_short_and_says_so():
    result = fisym.prove("A**12 * B**12 == B**12 * A**12", SQUARE, assume=["A*B == B*A"])
    require_sound(result)
    assert len(lines_of(result)) <= 50 and "merged" in str(result)


def test_a_huge_certificate_with_no_route_is_one_merged_step(monkeypatch):
    monkeypatch.setattr(toolkit, "_MOST_FACTS", 1)
    monkeypatch.setattr(routes.Router, "route", lambda *arguments: None)
    (line,) = lines_of(result := fisym.prove("A**2 * B == B * A**2", SQUARE, assume=["A*B == B*A"]))
    assert line.relation == result.statement[0] and MERGED in line.reasons


@pytest.mark.parametrize("statement", ["A**2 * B == B * A**2", "A.T*A + B.T*B >= A.T*B + B.T*A"])
def test_the_kernel_stops_a_line_that_is_written_wrongly(monkeypatch, statement):
    honest = fisym.prove(statement, SQUARE, assume=["A*B == B*A"])
    assert len(lines_of(honest)) > 1
    for module in (spelling, summands):
        monkeypatch.setattr(module, "product", lambda factors: 2 * building.product(factors))
    result = fisym.prove(statement, SQUARE, assume=["A*B == B*A"])
    assert [line.relation for line in lines_of(result)] == [*result.statement]
    assert MERGED in lines_of(result)[0].reasons


def test_a_covariance_builds_on_those_of_inner_names_and_is_not_repeated():
    result = fisym.prove(
        "cov(eta) == Phi",
        {"s": "random m"},
        {"eta": "W*x + sqrt(V)*s"},
        ["cov(s) == I(m)", "cov(s, x) == 0"],
    )
    assert [str(part.statement) for part in result.parts] == ["Cov(x) = Σ", "Cov(η) = Φ"]


def test_an_inverse_is_checked_by_a_product_that_is_shown():
    result = fisym.prove("inv(I(n) + A*B) == I(n) - A*inv(I(n) + B*A)*B", SQUARE)
    assert str(result.parts[0].statement) == "(I_n − A(I_n + BA)⁻¹B)(I_n + AB) = I_n"


def test_a_sum_of_squares_that_vanishes_is_said_to_be_zero():
    result = fisym.prove("A*B == 0", SQUARE, assume=["A.T*A*B == 0"])
    assert [line.relation.sign for line in result.parts[0].lines] == ["=="]
