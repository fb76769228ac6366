import tracemalloc
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given

from fisym import FactorModel, InputError, report
from tests.model.drawn import close, models

pytestmark = pytest.mark.filterwarnings("error")

METHODS = ("regression", "bartlett", "anderson_rubin", "ten_berge")
MODEL = FactorModel(
    np.kron(np.eye(2), [[0.8], [0.7], [0.6]]), [[1, 0.5], [0.5, 1]], items="abcdef", factors="FG"
)


def simulate(model, n, seed=0):
    generator = np.random.default_rng(seed)
    factors = generator.multivariate_normal(np.zeros(model.m), model.phi, n)
    return factors, factors @ model.loadings.T + generator.multivariate_normal(
        np.zeros(model.p), model.psi_matrix, n
    )


FACTORS, X = simulate(MODEL, 20_000)
HOLED = np.where(np.random.default_rng(1).random(X.shape) < 0.1, np.nan, X)
HOLED[:, 0] = X[:, 0]


@given(models(general=True))
def test_a_row_is_scored_from_the_items_that_it_has(model):
    model = model.to_float()
    data = simulate(model, 6)[1]
    data[1, 0] = data[2, -1] = data[3, 1:] = data[4] = np.nan
    for method in METHODS:
        try:
            scores = model.scores(data, method)
        except InputError as error:
            assert method != "regression" and "do not exist" in str(error)
            continue
        assert np.isnan(scores[4]).all()
        for row, found in zip(np.delete(data, 4, axis=0), np.delete(scores, 4, axis=0), strict=True):
            has = ~np.isnan(row)
            part = FactorModel(model.loadings[has], model.phi, model.psi_matrix[np.ix_(has, has)])
            try:
                expected = row[has] @ part.weights(method)
            except InputError:
                assert np.isnan(found).any()
            else:
                close(found, expected, 1e-7)


def test_rows_with_holes_under_correlated_errors_need_no_model_of_their_own(monkeypatch):
    psi = 0.5 * np.eye(30) + 0.1 * (np.eye(30, k=12) + np.eye(30, k=-12))
    psi[0, 1] = psi[1, 0] = -0.1
    model = FactorModel(np.kron(np.eye(3), np.linspace(0.4, 0.7, 10)[:, None]), 0.7 * np.eye(3) + 0.3, psi)
    data = simulate(model, 50)[1]
    data[np.random.default_rng(2).random(data.shape) < 0.2] = np.nan
    monkeypatch.delattr("fisym.factor.model.scoring.posterior")
    for row, found in zip(data, model.scores(data), strict=True):
        has = ~np.isnan(row)
        sigma = model.covariance()[np.ix_(has, has)]
        close(found, model.phi @ model.loadings[has].T @ np.linalg.solve(sigma, row[has]), 1e-10)


def test_bartlett_scores_the_factors_that_a_row_still_measures():
    row = [1, 0.5, -1, np.nan, np.nan, np.nan]
    close(
        MODEL.scores(row, "bartlett"), [FactorModel([0.8, 0.7, 0.6]).scores(row[:3], "bartlett")[0], np.nan]
    )


def test_frames_are_matched_by_name_and_keep_their_index():
    frame = (
        pd.DataFrame(HOLED[:50], range(100, 150), list("abcdef")).astype("Float64").assign(person="someone")
    )
    scores = MODEL.scores(frame[frame.columns[::-1]])
    assert list(scores.columns) == ["F", "G"] and scores.index.equals(frame.index)
    close(scores, MODEL.scores(HOLED[:50]))
    close(MODEL.scores(np.ma.masked_invalid(HOLED[:50])), scores)
    close(MODEL.scores(frame.iloc[3]), scores.iloc[3])
    with pytest.raises(InputError, match="no column for c"):
        MODEL.scores(frame.drop(columns="c"))


def test_exact_data_gives_exact_scores():
    assert FactorModel([Fraction(4, 5)] * 3).scores([[1, Fraction(1, 2), 0]]).tolist() == [[Fraction(10, 19)]]


@pytest.mark.parametrize(
    "raw",
    [X + 3, X[:10] + 3, X[0] + 50, HOLED + 0.3, X + np.array([7, -11.4, 0, 0, 0, 0]), np.full((2, 6), 4)],
)
def test_uncentred_data_is_refused(raw):
    for action in (MODEL.scores, MODEL.credible_box, MODEL.credible_ellipsoid, MODEL.rival_scores):
        with pytest.raises(InputError, match="not centred"):
            action(raw)


@pytest.mark.parametrize(
    "raw",
    [15 * X, X / 15, 0.3 * X[:20], 0.8 * X[:150], 0.9 * X, 1.15 * HOLED[:2000], X * [1, 1, 0.85, 1, 1, 1]],
)
def test_data_on_another_scale_is_refused(raw):
    with pytest.raises(InputError, match="not on the model's scale"):
        MODEL.scores(raw)
    close(MODEL.scores(raw, sd=1)[:1], MODEL.scores(raw[:1], mean=0, sd=1))


def test_the_scale_is_checked_for_unstandardized_and_wide_models():
    model = FactorModel(2 * MODEL.loadings, MODEL.phi, 4 * MODEL.psi)
    wide = FactorModel(np.full(1000, 0.3))
    for target, raw in ((model, X), (wide, 0.85 * simulate(wide, 30)[1])):
        with pytest.raises(InputError, match="not on the model's scale"):
            target.scores(raw)


def test_a_slight_difference_of_scale_is_accepted():
    close(MODEL.scores(1.03 * X), 1.03 * MODEL.scores(X))


@pytest.mark.parametrize("gap", [1e-3, 1e-7, 1e-11])
def test_bartlett_weights_do_not_depend_on_phi(gap):
    model = FactorModel(MODEL.loadings, [[1, 1 - gap], [1 - gap, 1]], MODEL.psi)
    close(model.weights("bartlett"), MODEL.weights("bartlett"), 1e-12)
    close(model.scores(HOLED[:50], "bartlett"), MODEL.scores(HOLED[:50], "bartlett"), 1e-12)
    close(
        report(model).models[0].scores["bartlett"].mse, report(MODEL).models[0].scores["bartlett"].mse, 1e-12
    )


@pytest.mark.parametrize("n", [1, 2, 3, 5, 20, 300])
def test_data_from_the_model_is_accepted(n):
    for rows in np.split(X[: 60 * n], 60):
        close(MODEL.scores(rows), rows @ MODEL.weights())


@pytest.mark.parametrize("seed", range(10))
def test_standardized_data_with_heavy_tails_is_accepted(seed):
    generator = np.random.default_rng(seed)
    for raw in (generator.random((2000, 6)) < 0.03, generator.standard_t(3, (2000, 6))):
        standardized = (raw - raw.mean(axis=0)) / raw.std(axis=0)
        close(MODEL.scores(standardized), standardized @ MODEL.weights())


def test_raw_data_can_be_converted():
    raw, expected = 100 + 15 * HOLED, MODEL.scores(HOLED)
    close(MODEL.scores(raw, mean=100, sd=[15] * 6), expected)
    close(FactorModel(MODEL.loadings, MODEL.phi, mean=100, sd=15).scores(raw), expected)
    standardized = (raw - np.nanmean(raw, axis=0)) / np.nanstd(raw, axis=0, ddof=1)
    close(MODEL.scores(raw, mean="sample", sd="sample"), MODEL.scores(standardized))
    close(MODEL.scores(X + 1, mean=0), (X + 1) @ MODEL.weights())


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (X.T, {}, "each of the 6 items"),
        ([["a"] * 6], {}, "real number"),
        ([[0, 0, np.inf, 0, 0, 0]], {}, "infinite value for c"),
        (X, {"method": "bartlet"}, "Did you mean bartlett"),
        (X, {"sd": 0}, "must be positive"),
        (X, {"mean": [0, 0]}, "6 items"),
        (X[0], {"mean": "sample"}, "One observation"),
    ],
)
def test_unusable_data_is_refused(data, options, cause):
    with pytest.raises(InputError, match=cause):
        MODEL.scores(data, **options)


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_memory_mapped_file_is_not_copied(tmp_path, kind):
    data = np.memmap(tmp_path / "data", kind, "w+", shape=(1000, 4000))
    data[:] = np.random.default_rng(0).standard_normal(data.shape)
    data[5, 7] = np.nan
    model = FactorModel(np.full(4000, 0.1))
    tracemalloc.start()
    scores = model.scores(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < data.nbytes / 4
    close(scores[:5], data[:5].astype(float) @ model.weights())


@pytest.mark.parametrize("data", [X, HOLED])
def test_credible_regions_hold_what_they_say(data):
    assert MODEL.credible_ellipsoid(data, 0.9).contains(FACTORS).mean() == pytest.approx(0.9, abs=0.007)
    assert MODEL.credible_box(data, 0.9).contains(FACTORS).mean() == pytest.approx(0.903, abs=0.007)


def test_regions_of_model_a():
    model = FactorModel([0.8] * 3)
    box, ellipsoid = model.credible_box([1, 1, 1], c=4), model.credible_ellipsoid([1, 1, 1])
    close([box.center[0], box.upper[0]], [20 / 19, 20 / 19 + 4 * (3 / 19) ** 0.5])
    assert 1 - box.level == pytest.approx(6.334e-5, rel=1e-3)
    assert ellipsoid.volume == pytest.approx(2 * 1.959964 * (3 / 19) ** 0.5)
    with pytest.raises(InputError, match="between 0 and 1"):
        model.credible_box([1, 1, 1], 95)


def test_an_item_without_error_flattens_the_ellipsoid():
    model = FactorModel([[0.6, 0.8], [0.7, 0], [0, 0.7]])
    factors, data = simulate(model, 20_000)
    region = model.credible_ellipsoid(data, 0.8)
    assert region.volume == 0 and not region.contains(factors + 0.01).any()
    assert region.contains(factors).mean() == pytest.approx(0.8, abs=0.01)


@given(models(general=True))
def test_both_rivals_are_factor_solutions(model):
    """In data whose sample covariance is Σ, the claims `construction` and `guttman-matrix` hold exactly."""
    model = model.to_float()
    white = np.linalg.qr(
        np.column_stack([np.ones(40), np.random.default_rng(0).normal(size=(40, model.p))])
    ).Q
    data = white[:, 1:] * 39**0.5 @ np.linalg.cholesky(model.covariance()).T
    first, second = model.rival_scores(data)
    for factors in (first, second):
        errors = data - factors @ model.loadings.T
        close(factors.T @ factors / 39, model.phi)
        close(errors.T @ errors / 39, model.psi_matrix)
        close(errors.T @ factors, 0 * model.loadings, 1e-6)
    close((first * second).sum(axis=0) / 39 / model.phi.diagonal(), model.determinacy().gamma)


def test_rivals_of_incomplete_and_of_few_rows():
    first, second = MODEL.rival_scores(HOLED, seed=3)
    close(np.cov(first.T), MODEL.phi, 0.03)
    close((first + second) / 2, MODEL.scores(HOLED))
    assert all(MODEL.rival_scores(X[:n]).first.shape == (n, 2) for n in range(1, 11))
