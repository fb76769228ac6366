"""`from_fitted` against the packages themselves. Each test runs where its package is installed."""

import numpy as np
import pandas as pd
import pytest

import fisym
from fisym import FactorModel

pytestmark = pytest.mark.filterwarnings("ignore")

# The weakest cluster comes first, so that sorting the factors moves them.
TRUTH = FactorModel(
    np.kron(np.diag([0.6, 0.85, 0.72]), np.ones((4, 1))), [[1, 0.5, 0.1], [0.5, 1, 0.3], [0.1, 0.3, 1]]
)
SCALE = np.linspace(1, 3, 12)
DATA = pd.DataFrame(
    np.random.default_rng(1).multivariate_normal(np.zeros(12), TRUTH.covariance(), 5000) * SCALE + 50,
    columns=[f"q{j}" for j in range(12)],
)


def assert_recovers_the_truth(model, tolerance=0.03):
    np.testing.assert_allclose(
        np.sort(model.determinacy().rho2), np.sort(TRUTH.determinacy().rho2), atol=tolerance
    )
    np.testing.assert_allclose(np.mean(model.scores(DATA), axis=0), 0, atol=1e-9)


@pytest.mark.parametrize("rotation", [None, "varimax"])
def test_scikit_learn(rotation):
    decomposition = pytest.importorskip("sklearn.decomposition")
    fit = decomposition.FactorAnalysis(3, rotation=rotation).fit(DATA)
    model = FactorModel.from_fitted(fit)
    np.testing.assert_allclose(model.covariance(), fit.get_covariance())
    np.testing.assert_allclose(model.scores(DATA[DATA.columns[::-1]]), fit.transform(DATA), atol=1e-9)
    for unusable in (decomposition.FactorAnalysis(3), decomposition.PCA(3).fit(DATA)):
        with pytest.raises(fisym.InputError):
            FactorModel.from_fitted(unusable)


@pytest.mark.parametrize("method", ["ml", "pa"])
@pytest.mark.parametrize("rotation", [None, "varimax", "oblimin", "promax"])
def test_statsmodels(method, rotation):
    fit = pytest.importorskip("statsmodels.multivariate.factor").Factor(DATA, 3, method=method).fit()
    unrotated = fit.fitted_cov.copy()
    if rotation:
        fit.rotate(rotation)
    model = FactorModel.from_fitted(fit)
    np.testing.assert_allclose(model.covariance(), unrotated, atol=1e-9)
    np.testing.assert_allclose(model.loadings, fit.loadings)
    np.testing.assert_allclose(model.phi.diagonal(), 1)
    assert model.items == tuple(DATA.columns)
    assert bool(model.notes) == (rotation == "promax")
    if rotation == "oblimin":
        assert_recovers_the_truth(model)


def test_statsmodels_without_names_or_data():
    factor = pytest.importorskip("statsmodels.multivariate.factor").Factor
    assert FactorModel.from_fitted(factor(DATA.to_numpy(), 3).fit()).scores(DATA).shape == (5000, 3)
    model = FactorModel.from_fitted(factor(corr=DATA.corr().to_numpy(), n_factor=3).fit())
    assert model.scores(DATA, mean="sample", sd="sample").shape == (5000, 3)


def test_statsmodels_keeps_names_that_look_like_its_own():
    factor = pytest.importorskip("statsmodels.multivariate.factor").Factor
    data = DATA.set_axis([f"var{j:02}" for j in range(12)], axis=1)
    for fit in (factor(data, 3).fit(), factor(corr=data.corr(), n_factor=3, endog_names=data.columns).fit()):
        model, options = FactorModel.from_fitted(fit), {"mean": "sample", "sd": "sample"}
        assert model.items == tuple(data.columns)
        np.testing.assert_allclose(model.scores(data.iloc[:, ::-1], **options), model.scores(data, **options))


def test_factor_analyzers_components_are_refused(factor_analyzer):
    with pytest.raises(fisym.InputError, match="principal components"):
        FactorModel.from_fitted(factor_analyzer.FactorAnalyzer(3, method="principal").fit(DATA))


@pytest.mark.parametrize("rotation", [None, "varimax", "promax", "oblimin", "quartimin", "geomin_obl"])
def test_factor_analyzer(factor_analyzer, rotation):
    unrotated = factor_analyzer.FactorAnalyzer(3, rotation=None).fit(DATA).loadings_
    model = FactorModel.from_fitted(factor_analyzer.FactorAnalyzer(3, rotation=rotation).fit(DATA))
    np.testing.assert_allclose(model.covariance(), FactorModel(unrotated).covariance(), atol=1e-9)
    np.testing.assert_allclose(model.phi.diagonal(), 1)
    if rotation not in (None, "varimax"):
        assert_recovers_the_truth(model)


def test_confirmatory_factor_analyzer(factor_analyzer):
    free = np.kron(np.eye(3), np.ones((4, 1)))
    specification = factor_analyzer.ModelSpecification(free, 3, 12, factor_names=["A", "B", "C"])
    data = DATA.iloc[:1000] / SCALE
    fit = factor_analyzer.ConfirmatoryFactorAnalyzer(specification, disp=False).fit(data)
    model = FactorModel.from_fitted(fit)
    assert model.factors == ("A", "B", "C")
    np.testing.assert_allclose(model.covariance(), fit.get_model_implied_cov())
    np.testing.assert_allclose(model.scores(data, "bartlett"), fit.transform(data), atol=1e-9)


MEASUREMENT = "A =~ q0+q1+q2+q3\nB =~ q4+q5+q6+q7\nC =~ q8+q9+q10+q11\n"


@pytest.mark.parametrize("kind", ["Model", "ModelMeans"])
@pytest.mark.parametrize("structure", ["", "B ~ A\nC ~ A + B\nq0 ~~ q4"])
def test_semopy(kind, structure):
    fit = getattr(pytest.importorskip("semopy"), kind)(MEASUREMENT + structure)
    with pytest.raises(fisym.InputError, match="not a fitted"):
        FactorModel.from_fitted(fit)
    fit.fit(DATA if kind == "Model" else DATA.iloc[:300] - 50)
    model = FactorModel.from_fitted(fit)
    order = [fit.vars["observed"].index(item) for item in model.items]
    np.testing.assert_allclose(model.covariance(), fit.calc_sigma()[0][np.ix_(order, order)])
    if kind == "Model":
        assert_recovers_the_truth(model)
    from_table = fisym.read_model(fit.inspect(std_est=kind == "Model"))
    np.testing.assert_allclose(np.sort(from_table.determinacy().rho2), np.sort(model.determinacy().rho2))


@pytest.mark.parametrize("structure", ["A ~ q11", "q1 ~ q0", "q11 ~ A\nB ~ q11"])
def test_semopy_with_an_observed_predictor(structure):
    fit = pytest.importorskip("semopy").Model("A =~ q0+q1+q2+q3\nB =~ q4+q5+q6+q7\n" + structure)
    fit.fit(DATA)
    model = FactorModel.from_fitted(fit)
    assert model.factors == ("A", "B")
    order = [fit.vars["observed"].index(item) for item in model.items]
    np.testing.assert_allclose(model.covariance(), fit.calc_sigma()[0][np.ix_(order, order)])
    for table in (fit.inspect(), fit.inspect(information=None)):
        if structure == "A ~ q11":
            with pytest.raises(fisym.InputError, match="no variance for q11"):
                fisym.read_model(table)
        else:
            rho2 = fisym.read_model(table).determinacy().rho2
            np.testing.assert_allclose(np.sort(rho2), np.sort(model.determinacy().rho2))


def test_anything_else_is_refused():
    with pytest.raises(fisym.InputError, match="not a fitted factor model"):
        FactorModel.from_fitted(object())
