"""Whatever the searches return, no verdict is wrong. And results are plain values."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

import flint
import mpmath
import pytest
from flint import fmpq_mat

import fisym
from fisym.authoring import (
    Coordinate,
    I,
    Matrix,
    RandomVector,
    Scalar,
    Witness,
    chi_square_quantile,
    claim,
    cov,
    equal,
    exp,
    given,
    log,
    show,
    sqrt,
    symmetric,
    tail,
)
from fisym.instances.models.builder import Candidate
from fisym.instances.refuting.counterexamples import Search
from fisym.logic.terms.dimensions import OMEGA
from fisym.numeric.instance import Instance
from fisym.numeric.judge import Judge
from fisym.numeric.tolerant import Tolerant
from fisym.prover.scope import Scope
from fisym.suite import proving, runner, vacuity

HERE = Path(__file__).parent
SCALAR = {"a": "scalar"}
a, t = Scalar("a"), Scalar("t")


@pytest.fixture(autouse=True)
def short_searches(monkeypatch):
    monkeypatch.setattr("fisym.instances.models.finding.MODEL_STEPS", 20_000)
    monkeypatch.setattr("fisym.suite.vacuity._STEPS_FOR_A_CAUSE", 2000)
    monkeypatch.setattr("fisym.instances.refuting.counterexamples.SEARCH_STEPS", 40_000)
    monkeypatch.setattr("fisym.suite.decide.PROOF_STEPS", 100_000)


def verdict_of(statement, *hypotheses):
    return fisym.verify(claim("it", given=hypotheses)(lambda: statement), examples=0)[0]


@pytest.mark.long
@pytest.mark.parametrize(
    "case", fisym.load(HERE / "wrong_verdicts.py", HERE / "wrong-verdicts.toml"), ids=lambda case: case.id
)
def test_tempting_claims(case, monkeypatch):
    monkeypatch.setattr("fisym.instances.models.finding.MODEL_STEPS", 200_000)
    verdict = fisym.verify(case, examples=10)[0].verdict
    is_an_error = case.id.startswith("proved") or case.id in ("refuted-definition", "refuted-dimension-zero")
    assert verdict == "error" if is_an_error else verdict in ("proved", "open")


@pytest.mark.parametrize("size", [0, -1, Fraction(1, 2), 1.5, "2"])
def test_a_witness_needs_whole_dimensions(size):
    assert verdict_of(Witness(a > 0, {a: -1}, dimensions={"n": size})).verdict == "error"


@pytest.mark.parametrize(
    "hypothesis", ["a**2 == 2", "a**3 == 2", "a == log(2)", "sqrt(a)**2 == 2", "a == sqrt(2)"]
)
def test_a_model_may_be_irrational(hypothesis, monkeypatch):
    monkeypatch.setattr("fisym.instances.models.finding.MODEL_STEPS", 200_000)
    assert fisym.prove("a*a >= 0", SCALAR, assume=[hypothesis]).verdict == "proved"


def test_a_hypothesis_that_cannot_be_decided_is_neither_met_nor_a_contradiction():
    z = RandomVector("z", 2)
    for hypothesis in (equal(exp(log(2)), 2), chi_square_quantile(2, Fraction(1, 2)) > 0, tail(z, 1) < 1):
        result = verdict_of(t**2 >= 0, hypothesis, equal(cov(z), I(2)))
        assert result.verdict == "open" and "cannot decide" in result.message
    assert verdict_of(t**2 >= 0, tail(z, 1) < 1, t > 0, t < 0).verdict == "error"


def test_a_tie_of_irrationals_refutes_a_strict_inequality():
    assert fisym.prove("sqrt(2*a) < sqrt(2)*sqrt(a)", {"a": "scalar positive"}).verdict == "refuted"


@pytest.mark.parametrize(
    ("statement", "let", "only_at"),
    [
        ("u.T*inv(u*u.T)*u == 1", {"u": "n x 1"}, "n = 1"),
        ("inv(X.T*X)*X.T*X == I(k)", {"X": "n x k"}, "k ≤ n"),
        ("inv(X.T*X)*X.T*inv(X*X.T)*X*X.T*X == I(k)", {"X": "n x k"}, "k = n"),
        ("inv(A - A.T).T == -inv(A - A.T)", {"A": "n x n"}, "n = 2"),
        ("inv(A*B) == inv(B)*inv(A)", {"A": "n x n", "B": "n x n"}, ""),
        ("inv(cov(x, y))*cov(x, y) == I(n)", {"x": "random n", "y": "random n"}, ""),
    ],
)
def test_a_verdict_says_what_was_proved(statement, let, only_at):
    result = fisym.prove(statement, let)
    assert (result.verdict, result.models_only_at) == ("proved", only_at)
    line = " ".join(str(result).split("\n\n")[0].split())
    assert "condition" in line and only_at in line and "for all dimensions" not in line


def test_an_open_result_mentions_effort():
    assert "--effort" in fisym.prove("exp(log(a)) > a", {"a": "scalar positive"}, assume=["a > 1"]).message


@pytest.mark.parametrize("effort", [0, -1, 1.5, "2", True, 10**6])
def test_effort_is_a_whole_number(effort):
    with pytest.raises(fisym.InputError, match="effort"):
        fisym.prove("1 == 1", effort=effort)


@pytest.fixture
def no_counterexamples(monkeypatch):
    monkeypatch.setattr(Search, "find", lambda *_: None)


@pytest.mark.parametrize("where", ["as a hypothesis", "as a condition"])
def test_a_search_that_assumes_its_goal_proves_nothing(where, monkeypatch, no_counterexamples):
    honest = proving.open_scope
    if where == "as a hypothesis":
        monkeypatch.setattr(proving, "open_scope", lambda given, links, **_: honest([*given, *links], links))
    else:
        monkeypatch.setattr(proving, "find_proof", lambda scope, relation, steps: scope.assume(relation))
    result = fisym.prove("a > 0", SCALAR)
    assert result.verdict == "open" and "does not assume" in result.message


def test_a_search_that_assumes_a_symmetry_proves_nothing(monkeypatch, no_counterexamples):
    honest, A = proving.open_scope, Matrix("A", 2, 2)
    monkeypatch.setattr(proving, "open_scope", lambda given, links, **_: honest([symmetric(A)], links))
    assert verdict_of(equal(A, A.T)).verdict == "open"


def test_a_search_that_proves_something_else_proves_nothing(monkeypatch, no_counterexamples):
    other = fisym.verify(claim("it")(lambda: a**2 >= 0), examples=0)[0].statement[0]
    scope = proving.open_scope([], [other])
    theorem = scope.conclude(other, proving.find_proof(scope, other, 10_000))
    monkeypatch.setattr(proving, "find_proof", lambda scope, relation, steps: scope.workspace.positive(1))
    assert fisym.prove("a > 0", SCALAR).verdict == "open"
    monkeypatch.setattr(Scope, "conclude", lambda *_: theorem)
    assert fisym.prove("a > 0", SCALAR).verdict == "open"


@pytest.mark.parametrize(
    "offer", [True, Instance.of({a: 1}), Judge(Instance.of({a: 1})).model([a > 0])], ids=type
)
def test_a_finder_that_offers_no_real_model_gets_nothing_proved(offer, monkeypatch):
    monkeypatch.setattr(vacuity.ModelSearch, "find", lambda *_: offer)
    monkeypatch.setattr(runner, "require_model", lambda *_: offer)
    assert verdict_of(a > 0, a > 0, a < 0).verdict == "open"
    assert verdict_of(show(a > 0, by=a > 0), a > 0, a < 0).verdict == "open"


def test_a_counterexample_to_another_claim_refutes_nothing(monkeypatch):
    at = Judge(Instance.of({a: -1}))
    for found in (at.counterexample([], a >= 0), at.counterexample([], a > 1)):
        monkeypatch.setattr(Search, "find", lambda *_, found=found: found)
        assert verdict_of(a >= 0, a > 1).verdict != "refuted"


def test_a_counterexample_must_give_every_link_of_a_chain_a_meaning(monkeypatch):
    found = Judge(Instance.of({a: -1})).counterexample([], a >= 0)
    monkeypatch.setattr(Search, "find", lambda *_: found)
    assert verdict_of([equal(sqrt(a) ** 2, a), a >= 0]).verdict != "refuted"


def test_the_json_states_a_part_with_its_own_hypotheses():
    result = verdict_of(show(a >= 0, by=a > 1).assuming(a > 1))
    assert (result.verdict, result.to_json()["statement"]) == ("proved", ["if a > 1 then a ≥ 0"])


@pytest.mark.parametrize("answer", [True, False])
def test_a_finder_whose_arithmetic_lies_gets_no_wrong_verdict(answer, monkeypatch):
    """It believes every hypothesis, and either every statement or none."""
    for method in ("equal", "exceeds", "unequal", "has_full_column_rank"):
        monkeypatch.setattr(Tolerant, method, lambda *_, **__: True)
    monkeypatch.setattr(Search, "_truth", lambda *_: answer)
    assert verdict_of(a >= 0, a > 1).verdict == "proved"
    assert verdict_of(equal(a, 5), a > 1, a < 0).verdict not in ("proved", "refuted")


def test_a_finder_that_bends_an_index_or_a_variance_gets_no_wrong_verdict(monkeypatch):
    i, u = Coordinate("i", 1), RandomVector("u", 1)
    bent = Instance({OMEGA: 1}, {i: fmpq_mat([[2]]), u: fmpq_mat([[1]])}, fmpq_mat([[-1]]))
    monkeypatch.setattr(Candidate, "instance", lambda _: bent)
    monkeypatch.setattr(Search, "_truth", lambda *_: False)
    for statement in (equal(I(1)[i, i], 1), cov(u) >= 0):
        assert verdict_of(statement).verdict != "refuted"


def test_results_pickle():
    root = Scalar("r")
    irrational = given(a > 1, equal(root**2, 2), example={root: sqrt(2)})
    results = [
        fisym.prove("V == inv(inv(Phi) + J)"),
        fisym.prove("cov(xi_hat) == Phi"),
        fisym.prove("A[i, j] > 0", {"A": "n x n pd", "i": "index n", "j": "index n"}),
        fisym.prove("1 =="),
        verdict_of(root > a, irrational),
        *fisym.verify("theorem-1-determinacy", "any-square-root", "many-items-suffice", examples=0),
    ]
    assert {result.verdict for result in results} == {"proved", "refuted", "error"}
    for result in results:
        copy = pickle.loads(pickle.dumps(result))
        assert (str(copy), copy.to_json()) == (str(result), result.to_json())
    run = fisym.verify("posterior-covariance", examples=0)
    assert pickle.loads(pickle.dumps(run)).to_json() == run.to_json()


def test_threads_leave_the_precision_alone():
    def work(count):
        return fisym.prove(f"sqrt(A + {count}*I(n)) <= A", {"A": "n x n pd"}).verdict

    before, interval = (flint.ctx.prec, mpmath.mp.prec), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert set(pool.map(work, range(1, 9))) == {"refuted"}
    finally:
        sys.setswitchinterval(interval)
    assert (flint.ctx.prec, mpmath.mp.prec) == before
