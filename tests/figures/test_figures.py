import subprocess
import sys

import numpy as np
import pytest
from matplotlib.patches import FancyArrowPatch
from matplotlib.text import Text

import fisym
from fisym import FactorModel, InputError, figures

MODEL_A = FactorModel([0.8] * 3)
OF_A_MODEL = [figures.path_diagram, figures.rival_scores, figures.loadings_under_rotation, figures.cone]


@pytest.fixture
def model():
    """With names that Matplotlib would refuse as mathematics."""
    loadings = np.kron(np.eye(2), [[0.7], [0.6], [0.5]])
    loadings[5, 0] = -0.2
    psi = np.eye(6) / 2
    psi[0, 3] = psi[3, 0] = 0.1
    items = [rf"$\bad{j}$" for j in range(6)]
    return FactorModel(loadings, [[2, 0.4], [0.4, 1]], psi, items=items, factors=[r"$\oops$", "_g$^$"])


def texts(figure):
    return [text.get_text() for text in figure.findobj(Text)]


@pytest.mark.parametrize("draw", OF_A_MODEL)
def test_names_stay_text(draw, model, tmp_path):
    figure = draw(model)
    figures.save(figure, tmp_path / "figure.svg")
    assert any(r"$\oops$" in text for text in texts(figure))


@pytest.mark.long
@pytest.mark.parametrize("draw", OF_A_MODEL[:3])
@pytest.mark.parametrize("loadings", [[1, 0.5, 0.5], [[0.5, 0], [0.5, 0], [0, 0]]])
@pytest.mark.filterwarnings("error")
def test_models_at_the_edge_show_in_a_notebook(draw, loadings):
    assert draw(FactorModel(loadings))._repr_png_().startswith(b"\x89PNG")


@pytest.mark.long
def test_pyplot_is_never_imported():
    code = (
        "import sys, fisym; fisym.figures.convergence('harmonic'); print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


def test_the_diagram_has_each_edge_twice_and_each_error_once(model):
    graph = fisym.mixed_graph(model)
    arrows = 2 * (len(graph.directed) + len(graph.bidirected)) + model.p
    assert len(figures.path_diagram(model).findobj(FancyArrowPatch)) == arrows
    assert len(figures.path_diagram(model, cutoff=0.3).findobj(FancyArrowPatch)) == arrows - 1
    assert {"0.70", "−0.20", "0.40", "0.10", "var 0.50", "var 2.00"} <= set(
        texts(figures.path_diagram(model))
    )


def test_rivals_correlate_gamma_and_the_posterior_has_variance_v():
    person, sample = figures.rival_scores(MODEL_A, score=1).axes
    assert np.corrcoef(sample.collections[0].get_offsets().T)[0, 1] == pytest.approx(13 / 19)
    values, density = next(line for line in person.lines if line.get_label() == "posterior").get_data()
    assert np.trapezoid((values - 1) ** 2 * density, values) == pytest.approx(3 / 19, rel=0.01)


def test_the_rotated_curves_are_those_of_the_transformed_model(model):
    _, curves, determinacy = figures.loadings_under_rotation(model).axes
    unit = model.normalize("unit_variances")
    root, turn = np.linalg.cholesky(unit.phi), np.radians(30)
    turned = unit.transform(
        root @ [[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]] @ np.linalg.inv(root)
    )
    assert [np.interp(30, *curve.T) for curve in curves.collections[0].get_segments()] == pytest.approx(
        turned.loadings[:, 0]
    )
    assert [np.interp(30, *line.get_data()) for line in determinacy.lines[:2]] == pytest.approx(
        turned.determinacy().rho2
    )


def test_convergence_is_on_log_axes():
    figure = figures.convergence(MODEL_A)
    assert figure.get_suptitle() == "The model with ever more copies of its items: determinate"
    axes = figure.axes[0]
    p, norm = map(np.array, next(line for line in axes.lines if line.get_label() == "value").get_data())
    assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    assert norm == pytest.approx(1 / (1 + 16 * p / 9), rel=1e-6, abs=0)


def test_no_curve_of_convergence_can_hide_another():
    """With one factor, ‖V‖₂, the MSE and the bound on the MSE are one and the same curve."""
    *plots, _ = figures.convergence(MODEL_A).axes
    assert [axes.get_title() for axes in plots[:2]] == ["‖V‖₂", "MSE"]
    for axes in plots:
        bound, value = axes.lines
        assert bound.get_linewidth() > 2 * max(value.get_linewidth(), value.get_markersize())
        assert all(np.array(value.get_ydata()) <= np.array(bound.get_ydata()) * (1 + 1e-6))


@pytest.mark.parametrize("draw", [*OF_A_MODEL[:3], figures.convergence])
def test_a_stacked_figure_is_narrower_and_has_the_same_panels(draw):
    model = FactorModel([[0.8, 0], [0.7, 0], [0, 0.6], [0, 0.5]])
    wide, stacked = draw(model), draw(model, stacked=True)
    assert stacked.get_figwidth() < 0.7 * wide.get_figwidth()
    assert [axes.get_title() for axes in stacked.axes] == [axes.get_title() for axes in wide.axes]


def test_a_factor_is_named_as_loosely_as_in_the_model():
    def titles(factors, choice):
        model = FactorModel([[0.5, 0.1], [0.1, 0.6], [0.4, 0.4]], factors=factors)
        return {text.get_text() for text in figures.cone(model, choice).axes[0].texts} & set(factors)

    assert titles(["Speed", "Verbal IQ"], "verbal_iq") == {"Verbal IQ"}
    assert [titles(["g_1", "G1"], choice) for choice in ("g_1", "G1", np.int64(1))] == [
        {"g_1"},
        {"G1"},
        {"G1"},
    ]
    with pytest.raises(InputError, match="no factor 'g1'"):
        titles(["g_1", "G1"], "g1")


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda model: figures.path_diagram(FactorModel([0.5] * 301)), "at most 300 items"),
        (lambda model: figures.path_diagram(model, cutoff=-1), "cutoff"),
        (lambda model: figures.rival_scores(model, "h"), "no factor 'h'"),
        (lambda model: figures.rival_scores(model, score=float("nan")), "score"),
        (lambda model: figures.loadings_under_rotation(model, (1, 1)), "two different"),
        (lambda model: figures.save(figures.cone(model), "figure.docx"), "End its name in"),
    ],
)
def test_bad_requests_name_their_cause(draw, message, model):
    with pytest.raises(InputError, match=message):
        draw(model)
