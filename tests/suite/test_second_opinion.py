from fractions import Fraction
from pathlib import Path

import pytest

from fisym.logic.language import read_claim, read_suite
from fisym.logic.terms.factor_model import Lambda, Phi, Psi, Sigma, m, p
from fisym.logic.terms.nodes import Coordinate, Matrix, RandomVector, Scalar
from fisym.logic.terms.relations import Tends, diagonal, equal, gaussian, orthogonal, unit_diagonal
from fisym.logic.terms.setting import given
from fisym.logic.terms.vocabulary import I, arccos, corr, cos, cov, det, inv, size, sqrt, tr
from fisym.numeric.instance import holds
from fisym.suite.second_opinion import SecondOpinion

ENTRIES = read_suite(Path(__file__).parents[1] / "cases" / "claims.toml")
EXAMPLES = 30
OPINION = SecondOpinion(EXAMPLES, seed=1)

xi, eps, s = RandomVector("xi", m), RandomVector("epsilon", p), RandomVector("s", m)
R, H, t = Matrix("R", m, m), Matrix("H", m, m), Scalar("t")
j, k = Coordinate("j", m), Coordinate("k", m)
x, W = Lambda @ xi + eps, Phi @ Lambda.T @ inv(Sigma)
V, J = Phi - W @ Lambda @ Phi, Lambda.T @ inv(Psi) @ Lambda
rival = W @ x + R @ H @ s
MODEL = given(Phi > 0, unit_diagonal(Phi), Psi > 0)
RANDOM = given(MODEL, equal(cov(xi), Phi), equal(cov(eps), Psi), equal(cov(xi, eps), 0))
CONSTRUCTION = given(
    *(RANDOM, equal(cov(s), I(m)), equal(cov(s, x), 0), orthogonal(H), equal(R @ R.T, V)),
    example={R: sqrt(V)},
)


@pytest.mark.parametrize("entry", [e for e in ENTRIES if e.expect != "error"], ids=lambda entry: entry.id)
@pytest.mark.long
def test_known_claims(entry):
    claim = entry.read()
    opinion = OPINION.check(claim.setting, claim.links)
    if entry.expect == "proved":
        assert opinion.counterexample is None
        assert opinion.models == EXAMPLES or ("assume" in entry.table and opinion.models > 0)
    elif entry.id not in ("fa-determinacy-margin-1e-30", "left-cancellation", "am-hm-strict"):
        assert holds(claim.links[0], opinion.counterexample.instance) is False


@pytest.mark.parametrize(
    ("setting", "relation"),
    [
        (RANDOM, equal(cov(x), Sigma)),
        (CONSTRUCTION, equal(cov(rival), Phi)),
        (CONSTRUCTION, equal(cos(2 * arccos(corr((W @ x)[k], rival[k]))), (Phi - 2 * V)[k, k])),
        (given(MODEL, t > 0, t * I(m) <= J), I(m) / t >= V),
        (given(MODEL, diagonal(Psi), unit_diagonal(Sigma)), tr(Psi) < size(p)),
        (given(MODEL, equal(Phi, I(m))), equal(V, inv(I(m) + J))),
        (given(MODEL, equal(size(m), 1)), equal(det(V), tr(V))),
    ],
)
def test_every_example_is_made_to_meet_the_hypotheses(setting, relation):
    opinion = OPINION.check(setting, [relation, gaussian(xi)] if setting is RANDOM else [relation])
    assert (opinion.models, opinion.counterexample) == (EXAMPLES, None)


@pytest.mark.parametrize(
    "relation",
    [
        equal(cov(s, xi), 0),
        equal(det(H), 1),
        equal(det(H), -1),
        equal(H, H.T),
        equal(Phi[j, k], 1),
        Phi[j, k] < 1,
        equal(cov(rival), (1 + Fraction(1, 10**30)) * Phi),
    ],
)
def test_examples_are_generic(relation):
    assert OPINION.check(CONSTRUCTION, [equal(cov(rival), Phi), relation]).counterexample.relation == relation


@pytest.mark.parametrize(
    ("statement", "kind"),
    [
        ("A >= I(n)", "pd"),
        ("tr(A*A) >= tr(A)", "symmetric"),
        ("tr(A.T*A) >= tr(A)", ""),
        ("A*A + B*B >= A - B", "pd"),
        ("A*A + B*B >= A + B", "psd"),
    ],
)
def test_a_wrong_sign_does_not_hide_behind_a_large_square(statement, kind):
    claim = read_claim(statement, {"A": f"n x n {kind}", "B": f"n x n {kind}"})
    assert OPINION.check(claim.setting, claim.links).counterexample


def test_float_noise_is_checked_before_it_is_reported():
    claim = read_claim("(1e20*A + B) - 1e20*A == B", {"A": "n x n", "B": "n x n"})
    opinion = OPINION.check(claim.setting, claim.links)
    assert (opinion.models, opinion.counterexample) == (EXAMPLES, None)


def test_nothing_is_counted_that_was_not_evaluated():
    assert OPINION.check(given(), [Tends(t, t, 0, 1)]).models == 0
    assert OPINION.check(given(), [equal(inv(t - t), 1)]).models == 0
    assert SecondOpinion(0).check(given(), [equal(t, t)]).models == 0
    assert SecondOpinion(600).check(given(), [equal(t, t)]).models == 600
