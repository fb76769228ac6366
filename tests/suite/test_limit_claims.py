"""Limits from end to end: their search, their families, the need to move, and the second opinion."""

import json
import pickle
from pathlib import Path

import pytest

import fisym
from fisym.authoring import (
    Coordinate,
    Family,
    I,
    Matrix,
    Scalar,
    Sigma,
    Z,
    absolute,
    calc,
    claim,
    dimensions,
    eigmin,
    equal,
    grad,
    inv,
    law,
    log,
    m,
    norm,
    ones,
    p,
    show,
    size,
    stack,
    tends,
    tr,
    unit_diagonal,
)
from fisym.checks import CheckFailed
from fisym.factor.limits.balls import to_mpmath
from fisym.factor.limits.named import named_sequence, named_sequences
from fisym.logic.kernel.limits import Squeeze
from fisym.logic.terms.dimensions import dimension
from fisym.logic.terms.nodes import as_term
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.far_out import BITS
from fisym.numeric.precision import precision
from fisym.proofs.notation import DEFINITE, MU, J, V
from fisym.suite.limits import second_opinion
from fisym.suite.limits.growth import ProvedLimit
from fisym.suite.limits.named_models import NAMES, REPEATED, grouped
from fisym.suite.runner import Runner

CASES = Path(__file__).parents[1] / "cases"
SAMPLES = {case.id: case for case in fisym.load(CASES / "limit-claims.toml")}
FURTHER = {case.id: case for case in fisym.load(CASES / "limits.toml")}
(n,) = dimensions("n")
A, t, c = Matrix("A", n, n), Scalar("t"), Scalar("c")


def verdict(content, given=(), **options):
    return fisym.verify(claim("limit", given=given)(lambda: content), **options)[0]


@pytest.mark.parametrize("name", SAMPLES)
def test_each_sample_has_its_verdict(name):
    result = fisym.verify(SAMPLES[name])[0]
    assert result.as_expected, result.message
    assert result.models >= 6 or result.verdict != "proved"


@pytest.mark.long
@pytest.mark.parametrize("name", FURTHER)
def test_each_further_limit_has_its_verdict(name):
    result = fisym.verify(FURTHER[name], examples=50)[0]
    assert result.as_expected, result.message


def test_a_proof_shows_its_bound_and_its_rate():
    text = " ".join(str(fisym.verify(SAMPLES["many-good-items"], symbolic_only=True)[0]).split())
    assert "‖V‖₂ ≤ b/(c p)" in text and "at the rate 1/p" in text


def test_a_refutation_shows_its_family_and_is_a_plain_value():
    result = pickle.loads(pickle.dumps(fisym.verify(SAMPLES["mse-with-more-factors"])[0]))
    (family,) = json.loads(json.dumps(result.to_json()))["families"]
    assert family["dimensions"] == {"m": "n", "p": "n"} and family["function"] == "n/(n + 1)"
    assert "n/(n + 1) → 1 as n → ∞" in str(result)


@pytest.mark.parametrize(
    "hypotheses",
    [[unit_diagonal(A), equal(t, size(n))], [tr(A) >= t], [t < 10**100], [t * I(n) <= A]],
    ids=["t = n", "trace", "number", "matrix"],
)
def test_a_derivation_whose_driver_is_tied_down_is_an_error(hypotheses):
    limit = show(tends(tr(A) / t, t, 0))
    for result in (verdict(limit, hypotheses), verdict(limit.assuming(*hypotheses))):
        assert result.verdict == "error" and "grows without bound" in result.message


@pytest.mark.parametrize("tie", [t < c, t * I(n) <= A], ids=["scalar", "matrix"])
@pytest.mark.parametrize(("fixed", "expected"), [(None, "error"), ([], "proved")])
def test_a_name_that_only_the_hypotheses_mention_may_move_in_a_derivation(tie, fixed, expected):
    limit = tends(1 / t, t, 0, fixed=fixed)
    results = [verdict(show(limit), [tie]), verdict(show(limit).assuming(tie)), verdict(limit, [tie])]
    assert [result.verdict for result in results] == ["proved", "proved", expected]


def test_a_limit_is_no_hypothesis():
    result = verdict(show(equal(c, c)), [tends(1 / t, t, 0)])
    assert result.verdict == "error" and "cannot be a hypothesis" in result.message


def test_a_derivation_must_cite_bounds_with_fixed_coefficients():
    least, total = eigmin(A), tr(inv(A))
    floor = law("floor-of-eigenvalue", P=A, c=least)
    small = calc(norm(inv(A))).le(1 / least, by=[floor, law("inverse-norm-bound", P=A, c=least, d=1 / least)])
    bound = calc(total).le(
        size(n) / least,
        by=[small, law("trace-below-bound", P=inv(A), c=1 / least), law("absolute-above", c=total)],
    )
    assert verdict(show(tends(total, least, 0, fixed=[n]), by=[bound, A > 0]), A > 0).verdict == "proved"
    unfixed = verdict(show(tends(total, least, 0), by=[bound, A > 0]), A > 0)
    assert unfixed.verdict == "open" and "fixed coefficients" in unfixed.message


@pytest.mark.parametrize(
    ("values", "sizes", "cause"),
    [
        ({}, {}, "no value to A"),
        ({A: I(2)}, {}, "n × n here"),
        ({A: c * I(n)}, {}, "no value to c"),
        ({A: I(n)}, {n: 2}, "written in n alone"),
    ],
)
def test_an_ill_formed_family_is_an_error(values, sizes, cause):
    result = verdict(Family(tends(tr(A), n, 0), n, values, sizes))
    assert result.verdict == "error" and cause in result.message


def test_limits_of_the_catalogue_are_followed_along_every_named_sequence(monkeypatch):
    followed, check = {}, second_opinion._check_along

    def recorded(name, members, proved):
        count = check(name, members, proved)
        followed.setdefault(str(proved.limit.function), {})[name] = count
        return count

    monkeypatch.setattr(second_opinion, "_check_along", recorded)
    runner = Runner(100, 0)
    for own in fisym.load("theorem-1-determinacy", "corollary-1-unique-covariance", "anti-image-limit"):
        for limit in runner.outcome(own).limits:
            limit.check(100, 0)
    named = {sequence.name for sequence in named_sequences()}
    moving = {*REPEATED, "ar1-errors", "vanishing-noise"}
    for function in ("‖V‖₂", "(Ψ − Cov(ε̂))_ij"):
        assert {name: followed[function][name] for name in named} == {
            n: 3 if n in moving else 1 for n in named
        }
    # The hypothesis of uncorrelated errors rules out the two sequences with blocks.
    assert named - followed["tr(Ψ diag(Σ⁻¹))/p"].keys() == {"small-blocks", "growing-blocks"}


@pytest.mark.parametrize("n", [10, 10**12])
@pytest.mark.parametrize("name", NAMES)
def test_a_named_model_in_groups_is_standardized_and_has_the_information_of_its_closed_form(name, n):
    with precision(BITS):
        factors = dimension(len(grouped(name, n).phi))
        algebra, known = second_opinion._named_member(name, n, frozenset([(m, factors)]))
        member = Evaluator(algebra, dict(known))
        items = int(algebra.only_entry(member.value(size(p))))
        closed = to_mpmath(named_sequence(name).snapshot(items).information)
        assert items >= n and member.truth(unit_diagonal(Sigma))
        found = member.value(J).means
        assert all(
            abs(found.get((i, j), 0) - closed[i, j]) < 1e-100
            for i in range(closed.rows)
            for j in range(closed.cols)
        )


def test_the_second_opinion_checks_a_bound_where_the_driver_stays():
    """On `collinear-items` ‖V‖₂ is 16/43 at every p, and μ stays at 27/16."""
    squeeze = Squeeze(as_term(0), 1 / (3 * MU), (MU > 0,))
    wrong = ProvedLimit(DEFINITE, tends(norm(V), MU, 0), squeeze, 1 / MU)
    with precision(BITS):
        followed = dict(second_opinion._followed(DEFINITE, tends(0, MU, 0), (), 0, 0))
        with pytest.raises(CheckFailed, match="collinear-items at n = 1000000000000"):
            second_opinion._check_along("collinear-items", followed["collinear-items"], wrong)


@pytest.mark.parametrize(
    ("upper", "rate", "cause"),
    [(1 / (2 * MU), 1 / MU, "beyond its bound"), (1 / MU, 1 / MU**2, "its rate")],
)
def test_the_second_opinion_catches_a_wrong_bound_and_a_wrong_rate(upper, rate, cause):
    def checked(upper, rate):
        squeeze = Squeeze(as_term(0), upper, (MU > 0,))
        return ProvedLimit(DEFINITE, tends(norm(V), MU, 0), squeeze, rate).check(100, 0)

    assert checked(1 / MU, 1 / MU) >= 12
    with pytest.raises(CheckFailed, match=cause):
        checked(upper, rate)


@pytest.mark.parametrize(("value", "expected"), [(0, "refuted"), (1, "open")])
def test_the_ones_are_split_to_fit_a_familys_blocks(value, expected):
    """The function is (n + 1)/(n + 2), so the family refutes no limit of 1."""
    first, total = Coordinate("i", p), ones(p) @ ones(p).T + I(p)
    limit = tends(inv(total)[first, first], p, value)
    result = verdict(Family(limit, n, {first: stack(I(1), Z(n, 1))}, {p: n + 1}))
    assert result.verdict == expected


def test_a_family_outside_the_domain_of_a_gradient_refutes_nothing():
    slope = grad(log(c), c)
    family = Family(tends(absolute(slope) - slope + 1 / t, t, 0), n, {t: size(n), c: -1})
    assert verdict(family).verdict == "open"
