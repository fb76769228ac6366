import os
from pathlib import Path
from random import Random

import pytest
from flint import fmpq_mat

import fisym
from fisym import authoring
from fisym.authoring import I, Matrix, diag, inv, show
from fisym.logic.kernel.polynomials import identity
from fisym.logic.language.claims import read_claim
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.exact import Exact
from fisym.numeric.failures import Undecided
from fisym.numeric.meter import Meter
from fisym.prover.automatic import find_proof, open_scope
from fisym.prover.prover import Prover

CASES = Path(__file__).parents[1] / "cases"
SQUARE = {"A": "n x n", "B": "n x n"}
# The limits and the ranks have tests of their own.
ELSEWHERE = ("limit-claims", "limits", "rank-claims")
QUICK = ("claims", "fresh-claims", "cookbook-claims")
CLAIMS = {
    f"{file.stem}::{claim.id}": claim
    for file in sorted(CASES.rglob("*.toml"))
    if file.stem not in ELSEWHERE
    for claim in fisym.load(file)
}
OPEN = [line for line in (CASES / "open.txt").read_text().splitlines() if line and not line.startswith("#")]


def marked(name):
    is_quick = name.partition("::")[0] in QUICK and name not in OPEN
    return pytest.param(name, marks=() if is_quick else pytest.mark.long)


@pytest.mark.parametrize("name", list(map(marked, CLAIMS)))
def test_each_case_gets_its_verdict_and_survives_the_numbers(name):
    claim = CLAIMS[name]
    (result,) = fisym.verify(claim, examples=5)
    assert result.verdict == ("open" if name in OPEN else claim.expect), result.message
    assert bool(result.counterexample or result.families) == (result.verdict == "refuted")


def test_each_case_that_is_listed_as_open_exists():
    assert set(OPEN) <= CLAIMS.keys()


def test_an_inverse_that_may_not_exist_is_a_condition():
    result = fisym.prove("inv(A + B)*(A + B) == I(n)", SQUARE)
    assert (result.verdict, list(map(str, result.conditions))) == ("proved", ["A + B is invertible"])


def test_an_inverse_that_must_exist_is_no_condition():
    result = fisym.prove("inv(A + B)*(A + B) == I(n)", dict.fromkeys("AB", "n x n pd"))
    assert (result.verdict, result.conditions) == ("proved", ())


def test_a_divisor_and_a_root_are_conditions():
    result = fisym.prove("c*sqrt(A)**2/c == A", {"A": "n x n symmetric", "c": "scalar"})
    assert (result.verdict, sorted(map(str, result.conditions))) == ("proved", ["A ≥ 0", "c ≠ 0"])


def test_contradictory_hypotheses_prove_nothing():
    result = fisym.prove("A == B", SQUARE, assume=["A*B - B*A == I(n)"])
    assert result.verdict == "error" and "contradict" in result.message


@pytest.mark.parametrize(
    ("chain", "link"),
    [
        ("(A + B)**2 == (A + B)*(A + B) == A**2 + 2*A*B + B**2 == A", 2),
        # The first link fails only from n = 3, and the second for any n.
        ("(A*B - B*A)**2*A == A*(A*B - B*A)**2 == B", 1),
    ],
)
def test_a_chain_names_its_first_false_link(chain, link):
    result = fisym.prove(chain, SQUARE)
    assert result.verdict == "refuted" and result.message.startswith(f"Link {link} of the chain fails")


@pytest.mark.parametrize(
    ("statement", "hint"),
    [
        ("inv(inv(Phi) + J) == Phi + Phi*Lambda.T*inv(Sigma)*Lambda*Phi", "Φ − ΦΛ'Σ⁻¹ΛΦ"),
        ("Phi*J == J*Phi", "for Φ = I"),
        ("inv(Sigma) < inv(Psi)", "Σ⁻¹ ≤ Ψ⁻¹"),
    ],
)
def test_a_true_near_miss_is_offered(statement, hint):
    result = fisym.prove(statement, define={"J": "Lambda.T*inv(Psi)*Lambda"})
    assert result.verdict == "refuted" and hint in result.message


def test_an_expansion_past_the_limit_is_open_and_says_so():
    result = fisym.prove("(A + B)**60 == (B + A)**60", SQUARE)
    assert result.verdict == "open" and "limit" in result.message


def test_completion_keeps_an_equation_whose_rule_it_replaces():
    claim = next(claim for claim in CLAIMS.values() if claim.id == "block-inverse-both-schur").content[0]
    scope = open_scope(claim.setting.hypotheses, claim.links)
    (goal,) = scope.judgement(claim.links[0])[1]
    equations = Prover(scope, scope.prover.facts, unfolding=True).equations
    equations.notice(goal)
    equations.rewriter.advance(100_000)
    assert equations.vanishing(goal)


@pytest.mark.long
def test_verdicts_and_derivations_repeat_across_processes(cli):
    arguments = ("prove", "inv(A) + inv(B) >= 4*inv(A + B)", "--let", "A, B: n x n pd")
    outputs = {cli(*arguments, env=os.environ | {"PYTHONHASHSEED": seed}).stdout for seed in "123"}
    assert len(outputs) == 1 and "proved" in outputs.pop()


@pytest.mark.parametrize("written", ["2*I(1)", "1*A", "c*I(1)"])
def test_a_multiple_that_equals_one_of_its_factors_is_inverted(written):
    claim = read_claim(f"{written} > 0", {"A": "n x n pd", "c": "scalar positive"}, None, ())
    scope = open_scope(claim.setting.hypotheses, claim.links)
    (matrix,) = scope.judgement(claim.links[0])[1]
    unit = identity(matrix.shape[0])
    assert scope.prover.zero(matrix @ scope.prover.ranks.inverse(matrix) - unit)


def test_a_search_for_whether_zero_is_positive_finds_nothing():
    claim = read_claim("c - c > 0", {"c": "scalar"}, None, ())
    assert find_proof(open_scope(claim.setting.hypotheses, claim.links), claim.links[0], 50_000) is None


def test_a_side_condition_that_is_its_own_factor_ends_the_search():
    nothing = 0 * I(2)
    (result,) = fisym.verify(authoring.claim("zero")(lambda: show((nothing + inv(nothing)) ** 2 >= I(2))))
    assert result.verdict == "open" and "is invertible" in result.message


def test_nested_inverses_pay_for_their_long_numbers():
    term = A = Matrix("A", 5, 5)
    for _ in range(15):
        term = diag(inv(A + term))
    values = fmpq_mat(5, 5, Random(0).choices(range(1, 99), k=25))
    with pytest.raises(Undecided):
        Evaluator(Exact({}, Meter(100_000)), {A: values}).value(term)


@pytest.mark.parametrize(
    "name",
    [
        "field-claims::coefficient-h",
        "transfer-claims::weighted-slope-through-origin",
        "transfer-claims::pooled-loading-from-its-squares",
        "transfer-claims::minimum-variance-weights-sum-to-one",
        "transfer-claims::unbiased-weights-from-the-residual-part",
        "transfer-claims::simultaneous-equations",
        "transfer-claims::spatial-autoregression",
        "transfer-claims::reticular-action-model",
    ],
)
def test_an_inverse_that_the_hypotheses_give_is_no_condition(name):
    (result,) = fisym.verify(CLAIMS[name], symbolic_only=True)
    assert (result.verdict, result.conditions) == ("proved", ())


def test_a_weighted_sum_of_products_of_entries_stays_a_condition():
    let = {"a": "p x 1 full-column-rank", "b": "p x 1 full-column-rank", "D": "p x p diagonal pd"}
    result = fisym.prove("s/s == 1", let, {"s": "ones(p).T*inv(D)*hadamard(a, b)"})
    assert (result.verdict, list(map(str, result.conditions))) == ("proved", ["s ≠ 0"])


def test_a_coefficient_whose_sign_follows_leaves_no_condition():
    define = {"S": "a**2*ones(p)*ones(p).T + (1 - a**2)*I(p)"}
    result = fisym.prove("S*inv(S) == I(p)", {"a": "scalar positive"}, define, ["a < 1"])
    assert (result.verdict, result.conditions) == ("proved", ())


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("ones(1) == I(1)", "proved"),
        ("ones(2)*ones(2).T == I(2)", "refuted"),
        ("ones(p)*ones(p).T == I(p)", "refuted"),
    ],
)
def test_ones_are_the_identity_only_at_length_one(claim, verdict):
    assert fisym.prove(claim, {"x": "p x 1"}).verdict == verdict
