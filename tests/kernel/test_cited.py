"""The cited facts about probability have no value on one example, so they meet simulated normal vectors."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from fisym.logic.kernel import cited
from fisym.logic.kernel.cited import CITED_FACTS
from fisym.logic.terms.nodes import Number
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.substitution import substituted
from fisym.numeric.evaluator import is_decidable
from fisym.numeric.instance import Instance, holds
from tests.kernel.test_laws import EVALUABLE

DRAWS = 100_000
SIMULATED = sorted(CITED_FACTS.keys() - EVALUABLE.keys() - {"gaussian-independence"})


def normal_model(order, t):
    """z = u + Le with u = Mw, where w and e are standard normal. So z given w has covariance S = LL'."""
    lower = np.array([[2, 0, 0], [1, 1, 0], [-1, 2, 3]])[:order, :order]
    whitening = np.array([["1/2", "0", "0"], ["-1/2", "1", "0"]])[: max(1, order - 1), :order]
    mixing = np.array([[1, -1], [0, 2], [1, 1]])[:order]
    values = {cited.z: np.hstack([mixing, lower]), cited.u: np.hstack([mixing, 0 * lower])}
    values |= {cited.w: np.eye(2, 2 + order, dtype=int), cited.A: whitening, cited.t: t}
    return Instance.of(values | {cited.S: lower @ lower.T, cited.T: lower.T @ lower + 1})


def floats(instance, term):
    return np.array([[float(entry) for entry in row] for row in instance.value(term).tolist()])


def draws(instance, vector, given=None):
    """Columns of values of the vector. With `given`, all of them share one value of that vector."""
    coefficients = floats(instance, vector)
    noise = np.random.default_rng(0).standard_normal((coefficients.shape[1], DRAWS))
    if given is not None:
        fixed = floats(instance, given)
        noise += np.linalg.pinv(fixed) @ fixed @ (1 - noise)
    return coefficients @ noise


def estimate(instance, call):
    first, *rest = call.operands
    others = [floats(instance, term) for term in rest]
    if call.name == "chi-square-quantile":
        return stats.chi2.isf(others[0].item(), floats(instance, first).item())
    if call.name == "tail":
        return np.mean(np.linalg.norm(draws(instance, first), axis=0) > others[0].item())
    if call.name == "mean-divergence":
        means = draws(instance, first).T
        near, far = (stats.multivariate_normal(np.zeros(len(others[0])), matrix, seed=1) for matrix in others)
        errors = near.rvs(DRAWS).reshape(means.shape)
        return np.mean(near.logpdf(errors) - far.logpdf(means + errors))
    values = draws(instance, first, given=rest[-1])
    if call.name == "ball-mass":
        return np.mean((values**2).sum(axis=0) <= others[0].item())
    outside = abs(values) > others[0].item() * np.sqrt(np.diag(others[1]))[:, None]
    return {"box-tail": outside.any(axis=0).mean(), "largest-marginal-tail": outside.mean(axis=1).max()}[
        call.name
    ]


@pytest.mark.parametrize("name", SIMULATED)
@pytest.mark.parametrize("order", [1, 3])
def test_a_cited_fact_agrees_with_simulation(name, order):
    fact, met = CITED_FACTS[name], 0
    for t in ("1/10", "3/4", "2", "8"):
        instance, conclusion = normal_model(order, t), fact.conclusion
        if not all(holds(hypothesis, instance) for hypothesis in filter(is_decidable, fact.hypotheses)):
            continue
        while call := next(
            (
                c
                for c in conclusion.walk()
                if isinstance(c, Operation) and not c.shape and not is_decidable(c >= 0)
            ),
            None,
        ):
            conclusion = substituted(conclusion, {call: Number(Fraction(float(estimate(instance, call))))})
        left, right = (floats(instance, side).item() for side in conclusion.operands)
        is_beyond = {"<=": left < right, ">=": left > right}.get(conclusion.sign, False)
        assert is_beyond or left == pytest.approx(right, rel=0.02, abs=0.005)
        met += 1
    assert met >= 2


def test_gaussian_independence_agrees_with_simulation():
    fact = CITED_FACTS["gaussian-independence"]
    values = {cited.z: [[1, 0, 0], [1, 1, 0], [0, 2, 3]], cited.C: [[1, 0, 0]], cited.B: [[2], [-1]]}
    instance = Instance.of(values | {cited.A: [[-1, 1, 0], [0, 0, 1]]})
    assert all(holds(hypothesis, instance) for hypothesis in filter(is_decidable, fact.hypotheses))
    vector, condition, mean, covariance = fact.conclusion.operands
    errors = draws(instance, vector - mean, given=condition)
    assert errors.mean(axis=1) == pytest.approx(0, abs=0.05)
    assert np.cov(errors) == pytest.approx(floats(instance, covariance), rel=0.03)
