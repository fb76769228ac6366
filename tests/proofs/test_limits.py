from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import fisym
from fisym.authoring import (
    Lambda,
    Matrix,
    Phi,
    Psi,
    Scalar,
    calc,
    claim,
    ellipsoid_volume,
    law,
    m,
    mean_square,
    normal_cdf,
    tail,
)
from fisym.logic.kernel.cited import CITED_FACTS
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms.relations import Comparison, Tends
from fisym.numeric.instance import Instance
from fisym.proofs import corollaries, limits, regions
from fisym.proofs.determinacy import t
from fisym.proofs.notation import MODEL, k, xi, xi_hat

CHAPTERS = ("limits", "corollaries", "regions", "samples")
LIMITS = [
    "theorem-1-converse",
    "weak-and-strong-structure",
    "corollary-1-factor-covariance",
    "corollary-1-unique-covariance",
    "corollary-1-precision",
    "corollary-2-statements",
    "corollary-3-concentration",
]
MODEL_A = {Lambda: ["4/5"] * 3, Phi: 1, Psi: np.eye(3, dtype=int) * Fraction(9, 25)}


@pytest.fixture(scope="module")
def results():
    return fisym.verify(*CHAPTERS, symbolic_only=True)


def number(term, values):
    return float(Instance.of(values).value(term)[0, 0])


def sides(claim_, part, values):
    instance = Instance.of(MODEL_A | values)
    return [instance.rows(side)[0][0] for side in claim_.content[part].statement.operands]


@pytest.mark.parametrize("name", LIMITS)
def test_a_limit_has_a_bound_a_scalar_limit_and_its_own_check(results, name):
    (limit,) = fisym.load(name)
    assert {type(relation) for relation in results[name].statement} == {Comparison, Tends}
    assert [check.__name__ for check in limit.checks] == [name.replace("-", "_")]


@pytest.mark.parametrize(
    ("name", "fact"),
    [
        ("corollary-3-concentration", "markov"),
        ("credible-ellipsoid", "chi-square"),
        ("credible-ellipsoid", "volume"),
        ("credible-box", "union-bound"),
        ("credible-box", "normal-tail"),
        ("mutual-information", "gaussian-divergence"),
    ],
)
def test_a_textbook_fact_is_shown_by_the_claim_that_needs_it(results, name, fact):
    assert CITED_FACTS[fact].reason in results[name].cites


@pytest.mark.parametrize(
    "name", ["corollary-3-concentration", "sample-known-parameters", "posterior-collapse"]
)
def test_claims_for_any_distribution_do_not_rest_on_normality(results, name):
    assert not any("Gaussian" in cite or "normal" in cite for cite in results[name].cites)


def test_the_bounds_on_model_a():
    best = {limits.kappa: "16/3", limits.i: 0, limits.j: 1, k: 0}
    assert sides(corollaries.corollary_1_factor_covariance, 0, best) == ["3/19", "3/19"]
    last_step = corollaries.corollary_1_unique_covariance.content[0].steps[-1].relation
    assert [number(side, MODEL_A | best) for side in last_step.operands] == pytest.approx([48 / 475, 3 / 19])
    assert sides(limits.theorem_1_converse, 0, {t: "19/3", limits.c: 1}) == ["16/3", "16/3"]
    assert sides(regions.mutual_information, 0, {}) == ["19/3", "19/3"]
    assert sides(regions.mutual_information, 1, {}) == ["19/3", "19/3"]


def test_the_bound_on_the_precision_is_attained_on_model_a():
    best = {limits.kappa: "16/3", limits.i: 0, limits.j: 1}
    assert sides(corollaries.corollary_1_precision, 0, best) == ["400/513", "400/513"]


def test_the_box_at_four_standard_deviations():
    bound = regions.credible_box.content[1].statement.right
    two_factors = {Phi: [[1, 0], [0, 1]], regions.c: 4}
    assert number(bound, two_factors) == pytest.approx(2 * 6.33e-5, rel=1e-3)


@pytest.mark.parametrize("value", [-3, 0, 1.5])
def test_the_normal_distribution_function(value):
    expected = pytest.approx(stats.norm.cdf(value))
    assert number(normal_cdf(t), {t: value}) == expected
    assert OPERATORS["normal-cdf"].floats(np, np.full((1, 1, 1), value)).item() == expected


@pytest.mark.parametrize(
    ("rows", "bound", "volume"),
    [
        ([[-2]], 9, 3),
        ([[1, 5], [0, 2]], 4, 2 * np.pi),
        (np.eye(3).tolist(), 1, 4 * np.pi / 3),
        ([[1, 0], [0, 1]], -1, 0),
    ],
)
def test_the_volume_of_an_ellipsoid(rows, bound, volume):
    shape = Matrix("A", m, m)
    assert number(ellipsoid_volume(shape, t), {shape: rows, t: bound}) == pytest.approx(volume)
    arrays = np.array([rows], dtype=float), np.full((1, 1, 1), bound)
    assert OPERATORS["ellipsoid-volume"].floats(np, *arrays).item() == pytest.approx(volume)


@pytest.mark.parametrize(
    ("positive", "verdict"), [(True, "proved"), pytest.param(False, "open", marks=pytest.mark.long)]
)
def test_markovs_inequality_needs_a_positive_radius(positive, verdict):
    radius = Scalar("t")

    @claim("tail", given=[MODEL, radius > 0 if positive else radius < 0])
    def bounded():
        markov = law("markov", z=xi - xi_hat, t=radius)
        return calc(tail(xi - xi_hat, radius)).le(mean_square(xi - xi_hat) / radius**2, by=markov)

    assert fisym.verify(bounded, symbolic_only=True)[0].verdict == verdict


@pytest.mark.long
def test_the_credible_box_needs_normality():
    @claim("box", given=[MODEL, regions.c >= 0], using=regions.credible_box.using)
    def without_normality():
        return regions.credible_box.content[1]

    result = fisym.verify(without_normality, symbolic_only=True)[0]
    assert result.verdict == "open" and "Gaussian" in result.message
