import subprocess
import sys
from fractions import Fraction
from random import Random

import mpmath
import numpy as np
import pytest
from flint import arb, ctx
from hypothesis import given
from hypothesis import strategies as st

import fisym
from fisym.errors import InputError
from fisym.instances.models.draws import draw_matrix
from fisym.logic.language import read_claim
from fisym.logic.terms.dimensions import dimensions
from fisym.logic.terms.factor_model import Lambda, Phi, Sigma
from fisym.logic.terms.nodes import Coordinate, Matrix, RandomVector, Scalar
from fisym.logic.terms.relations import (
    Tends,
    diagonal,
    equal,
    full_column_rank,
    gaussian,
    invertible,
    orthogonal,
    symmetric,
    unequal,
    unit_diagonal,
)
from fisym.logic.terms.vocabulary import (
    I,
    absolute,
    arccos,
    block,
    corr,
    cos,
    cov,
    det,
    inv,
    log,
    pi,
    sin,
    size,
    sqrt,
    tr,
)
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.failures import Undefined
from fisym.numeric.floats import Floats, stacked
from fisym.numeric.instance import Instance, holds

n, k = dimensions("n k")
A, B, X, c = Matrix("A", n, n), Matrix("B", n, n), Matrix("X", n, k), Scalar("c")
u, v, i = RandomVector("u", 1), RandomVector("v", 1), Coordinate("i", n)
TINY = Fraction(1, 10**30)
POINT = Instance.of({A: [[2, 1], [1, 2]], B: [[0, 1], [0, 0]], X: [1, 2], c: Fraction(1, 2), i: 1})


@pytest.mark.parametrize(
    ("term", "rows"),
    [
        (A @ B - B.T, [["0", "2"], ["-1", "1"]]),
        (inv(A), [["2/3", "-1/3"], ["-1/3", "2/3"]]),
        (A**5 / c, [["244", "242"], ["242", "244"]]),
        (B**0, [["1", "0"], ["0", "1"]]),
        (det(A) * tr(A) + size(n + k), [["15"]]),
        (block([[A, X], [0, c * I(k)]]), [["2", "1", "1"], ["1", "2", "2"], ["0", "0", "1/2"]]),
        ((i.T @ X @ X.T @ i) * B, [["0", "4"], ["0", "0"]]),
        (sqrt(A @ A), [["2", "1"], ["1", "2"]]),
        (sqrt(5 * X @ X.T / 9), [["1/3", "2/3"], ["2/3", "4/3"]]),
        (absolute(c - 2), [["3/2"]]),
        ((X @ X.T)[i, i], [["4"]]),
        (sqrt(c), [["0.70710678118654752440…"]]),
    ],
)
def test_values(term, rows):
    assert POINT.rows(term) == rows


@pytest.mark.parametrize(
    ("relation", "truth"),
    [
        (A > 0, True),
        (I(n) <= A, True),
        (I(n) < A, False),
        (A + B >= 0, False),
        (unequal(A, B), True),
        (unequal(A, A.T), False),
        (symmetric(B), False),
        (orthogonal(B + B.T), True),
        (orthogonal(A), False),
        (invertible(B), False),
        (diagonal(B @ B.T), True),
        (diagonal(A), False),
        (unit_diagonal(c * A), True),
        (full_column_rank(X), True),
        (full_column_rank(X.T), False),
        (equal(sqrt(A) ** 2, A), True),
        (equal(sqrt(A) ** 2, (1 + TINY) * A), False),
        (equal(sqrt(X @ X.T) ** 2, (1 + TINY) * X @ X.T), False),
        (sqrt(A) >= I(n), True),
        (sqrt(A) >= (1 + TINY) * I(n), False),
        (sqrt(A) > I(n), None),
        (unequal(sqrt(A) ** 2, A), None),
        (invertible(sqrt(X @ X.T)), None),
        (equal(arccos(c), pi / 3), True),
        (equal(arccos(-(sqrt(c) ** 2) / c), pi), True),
        (equal(cos(c) ** 2 + sin(c) ** 2, 1 + TINY), False),
        (log(c) < 0, True),
        (Tends(1 / c, c, 0, 0), None),
    ],
)
def test_truth(relation, truth):
    assert holds(relation, POINT) is truth


@pytest.mark.parametrize(
    "term", [inv(B), inv(B) ** 0, 0 * sqrt(-A), sqrt(A + B), 1 / (2 * c - 1), log(-c), arccos(3 * c)]
)
def test_a_failed_side_condition_leaves_a_relation_undefined(term):
    with pytest.raises(Undefined):
        holds(equal(term, term), POINT)


def test_rounding_noise_is_never_a_false():
    scaled = Instance.of({A: [[10**90, 1], [1, Fraction(2, 10**90)]]})
    assert holds(equal(inv(sqrt(A)) @ A @ inv(sqrt(A)), I(n)), scaled) is not False


def test_numbers_that_outgrow_the_limit_are_undecided():
    assert holds(equal((A**1000) ** 1000, A), POINT) is None


@given(st.integers(2, 4), st.sampled_from(["generic", "low-rank", "graded"]), st.integers(0, 10**6))
def test_the_balls_of_a_root_hold_its_true_value(order, style, seed):
    matrix = draw_matrix(Random(seed), order, order, frozenset(["psd"]), style)
    root = Instance({n: order}, {A: matrix}).value(sqrt(A))
    with mpmath.workprec(3000), ctx.workprec(3000):
        rows = [[mpmath.mpf(int(entry.p)) / int(entry.q) for entry in row] for row in matrix.tolist()]
        values, vectors = mpmath.eigsy(mpmath.matrix(rows))
        true = vectors * mpmath.diag([mpmath.sqrt(abs(value)) for value in values]) * vectors.T
        for ball, entry in zip(root.entries(), true, strict=True):
            assert arb(ball).overlaps(arb(entry) + arb(0, 1e-300))
            assert arb(ball).rad() < 1e-60


def test_covariances_come_from_the_gram_matrix():
    instance = Instance.of({u: [[1, 0]], v: [[0, 1]]}, gram=[[1, 2], [2, 4]])
    assert instance.rows(cov(u, u + v)) == [["3"]]
    assert instance.rows(corr(u, v)) == [["1"]]
    assert holds(equal(v, 2 * u), instance) is True
    assert holds(equal(v, u), instance) is False
    assert holds(gaussian(u), instance) is None
    assert instance.to_json()["values"] == {"cov(u, u)": [["1"]], "cov(u, v)": [["2"]], "cov(v, v)": [["4"]]}


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({A: [[1, 2]]}, "A is n × n"),
        ({A: [[1]], X: [1, 2]}, "X is n × k"),
        ({A: [[1, 2], [3]]}, "same length"),
        ({c: float("nan")}, "not a finite number"),
        ({A: [[1]], i: 1}, "must be a place"),
    ],
)
def test_values_must_fit(values, cause):
    with pytest.raises(InputError, match=cause):
        Instance.of(values)


def test_gram_must_be_semidefinite():
    with pytest.raises(InputError, match="semidefinite"):
        Instance.of({u: [[1, 0]]}, gram=[[1, 2], [2, 1]])


def batch(instances):
    floats = Floats([(1, instance.dimensions) for instance in instances])
    return Evaluator(floats, {x: [stacked([i.values[x]]) for i in instances] for x in instances[0].values})


def test_floats_agree_with_precise_values():
    other = Instance.of({A: [[3]], B: [[-1]], X: [[1, 2]], c: Fraction(-1, 3), i: 0})
    terms = [sqrt(A) @ inv(A + B) ** 3, det(block([[A, X], [X.T, c * I(k)]])), arccos(c) * log(tr(A)) * pi]
    terms += [(B**0 - sin(c) * B.T)[i, i] / cos(c)]
    for term in terms:
        for array, instance in zip(batch([POINT, other]).value(term), (POINT, other), strict=True):
            expected = [[float(arb(entry)) for entry in row] for row in instance.value(term).tolist()]
            np.testing.assert_allclose(array[0], expected, rtol=1e-12)


@pytest.mark.parametrize(
    "relation",
    [invertible(B), equal(inv(B), inv(B)), sqrt(B) >= 0, B > 0, I(n) < A, diagonal(A), unequal(B @ B, 0)],
)
def test_floats_doubt_only_the_instance_that_fails(relation):
    good = Instance.of({A: [[3]], B: [[2]]})
    bad = Instance.of({A: [[2, 1], [1, 2]], B: [[0, 1], [0, 0]]})
    with np.errstate(all="ignore"):
        assert batch([good, bad, good]).truth(relation).tolist() == [True, False, True]


def test_evaluate_on_a_model():
    model = fisym.FactorModel([[Fraction(4, 5)]] * 3)
    posterior = Phi - Phi @ Lambda.T @ inv(Sigma) @ Lambda @ Phi
    assert fisym.evaluate(posterior, model).tolist() == [[Fraction(3, 19)]]
    assert fisym.evaluate("tr(Λ.T*inv(Ψ)*Λ) + p", model) == Fraction(25, 3)
    assert fisym.evaluate(sqrt(tr(posterior)), model) == pytest.approx((3 / 19) ** 0.5, rel=1e-15)
    assert fisym.evaluate("Sigma >= Psi > 0", model) is True
    assert fisym.evaluate("Sigma > Psi > 0", model) is False
    assert fisym.evaluate(c * tr(Phi), model, {c: 3}) == 3
    with pytest.raises(InputError, match="c has no value"):
        fisym.evaluate(c * Phi, model)


def test_a_float_model_loses_no_digits_to_cancellation():
    model = fisym.FactorModel([[1.0], [1.0]], psi=[1e-9, 1e-9])
    value = fisym.evaluate("tr(Phi - Phi*Lambda.T*inv(Sigma)*Lambda*Phi)", model)
    assert value == pytest.approx(1 / (1 + 2e9), rel=1e-15, abs=0)


def test_the_exact_path_does_not_import_numpy():
    code = (
        "import sys; from fisym.logic.language import read_claim; "
        "from fisym.instances.refuting.counterexamples import find_counterexample; "
        "claim = read_claim('sqrt(Sigma) == Psi'); "
        "print(bool(find_counterexample(claim.setting, claim.links)), 'numpy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["True", "False"]


def test_a_large_model_in_floats_is_evaluated_to_full_precision():
    model = fisym.FactorModel([[0.3 + item / 300] for item in range(130)])
    value = fisym.evaluate("tr(Phi - Phi*Lambda.T*inv(Sigma)*Lambda*Phi)", model)
    assert value == pytest.approx(model.determinacy().mse, rel=1e-13)
    with pytest.raises(fisym.InputError, match="does not exist"):
        fisym.evaluate("inv(Lambda*Lambda.T)", model)


@pytest.mark.parametrize("exact", [True, False])
def test_evaluate_takes_the_whole_language(exact):
    rows = [[8, 0], [7, 1], [6, 2], [0, 7], [1, 6], [2, 5]]
    tenth = Fraction(1, 10) if exact else 0.1
    model = fisym.FactorModel([[x * tenth for x in row] for row in rows], [[1, 3 * tenth], [3 * tenth, 1]])
    loadings, phi = np.array(rows) / 10, np.array([[1, 0.3], [0.3, 1]])
    common = loadings @ phi @ loadings.T
    sigma = common + np.diag(1 - np.diag(common))
    explained = phi @ loadings.T @ np.linalg.solve(sigma, loadings @ phi)
    expected = {
        "diagvec(P)": np.diag(explained)[:, None],
        "cov(xi_hat, xi)": explained,
        "cov(x)": sigma,
        "corr(ones(p).T*x, ones(m).T*xi)": (loadings @ phi).sum() / np.sqrt(sigma.sum() * phi.sum()),
        "eigmin(Sigma)": np.linalg.eigvalsh(sigma)[0],
        "norm(Lambda)": np.linalg.norm(loadings, 2),
        "frobenius(V)": np.linalg.norm(phi - explained),
        "tr(sqrt(Sigma))": np.sqrt(np.linalg.eigvalsh(sigma)).sum(),
        "rank(Sigma - Psi)": 2,
        "pinv(Lambda)": np.linalg.pinv(loadings),
        "kron(Phi, Lambda)*vec(hadamard(Phi, Phi))": np.kron(phi, loadings) @ (phi * phi).reshape(-1, 1),
        "grad(log(det(Sigma)), Lambda)": 2 * np.linalg.solve(sigma, loadings @ phi),
    }
    for text, value in expected.items():
        assert np.array(fisym.evaluate(text, model), dtype=float) == pytest.approx(value), text
    assert fisym.evaluate("cov(xi - xi_hat) == V", model) is fisym.evaluate("norm(V) < 1", model) is True
    with pytest.raises(fisym.InputError, match="covariance"):
        fisym.evaluate("xi_hat", model)


@pytest.mark.parametrize(
    "function",
    [
        "log(det(I(n) + X*X.T))*tr(inv(2*I(n) + X*X.T)**3)",
        "exp(tr(X.T*X)/100)/norm(X*ones(k))",
        "norm(vec(hadamard(X, X)) - ones(n*k))**2 + tr(diag(X*X.T)**2)",
        "det(block([[I(n), X], [X.T, -I(k)]]))",
        "tr(grad(tr((X.T*X)**2), X).T*grad(frobenius(X), X))",
        "norm(X*ones(k) - X*ones(k))**2",
        "det(X*X.T + ones(n)*ones(n).T) + det(X*X.T)",
        "tr(kron(X, X.T)*kron(X.T, X))",
    ],
)
def test_dual_numbers_agree_with_the_chain_rule_and_never_use_it(function, monkeypatch):
    gradient = read_claim(f"grad({function}, X) == X", {"X": "n x k"}).links[0].left
    (variable,) = gradient.variables
    values = [[[1, 2], [-1, 3], [0, 1]], [[2], [1]]]
    instances = [Instance.of({variable: value}) for value in values]
    expected = [
        np.array([[float(x) for x in row] for row in i.value(gradient.meaning).tolist()]) for i in instances
    ]
    monkeypatch.setattr(gradient, "meaning", None)
    floats = Floats([(1, instance.dimensions) for instance in instances])
    batch = Evaluator(floats, {variable: [np.array([value], dtype=float) for value in values]}).value(
        gradient
    )
    for instance, (in_floats,), wanted in zip(instances, batch, expected, strict=True):
        assert in_floats == pytest.approx(wanted)
        assert list(map(float, instance.value(gradient).entries())) == pytest.approx(wanted.ravel())
