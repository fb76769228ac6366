from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from fisym import FactorModel, InputError
from tests.model.drawn import close, inv, matrices, models

MODEL = FactorModel(
    [[0.8, 0], [0.4, 0], [0.2, -0.6], [0, 0.5]], [[1, 0.5], [0.5, 1]], items="abcd", factors="FG"
)


@given(models(general=True), st.data())
def test_a_transformation_keeps_sigma_and_can_be_found_again(model, data):
    A = data.draw(matrices(model.m, model.m))
    assume(abs(np.linalg.det(A.astype(float))) > 0.01)
    other = model.transform(A)
    np.testing.assert_array_equal(other.covariance(), model.covariance())
    expected = inv(A) @ model.determinacy().posterior_covariance @ inv(A).T
    np.testing.assert_array_equal(other.determinacy().posterior_covariance, expected)
    if np.linalg.matrix_rank(model.to_float().loadings) == model.m:
        np.testing.assert_array_equal(model.transformation_to(other), A)
    for start in (model, model.to_float()):
        reached = start.transform(start.transformation_to(other))
        close(reached.loadings, other.loadings, 1e-7)
        close(reached.phi, other.phi, 1e-7)


@given(models())
def test_normalizations(model):
    m = model.m
    kinds = ("unit_variances", "marker", "orthogonal", "triangular", "diagonal_information")
    unit, marker, orthogonal, triangular, principal = solutions = [model.normalize(kind) for kind in kinds]
    for solution in solutions:
        close(solution.covariance(), model.covariance())
    close(unit.phi.diagonal(), np.ones(m))
    assert marker.exact and all(column[column != 0][0] == 1 for column in marker.loadings.T)
    for solution in (orthogonal, triangular, principal):
        close(solution.phi, np.eye(m))
    close(np.triu(triangular.loadings, 1), 0 * model.loadings)
    assert (triangular.loadings.diagonal() > 0).all()
    information = principal.loadings.T @ np.linalg.solve(principal.psi_matrix, principal.loadings)
    close(information, np.diag(np.sort(information.diagonal())[::-1]), 1e-7)


def test_the_tutorials_rescaling_is_exact():
    model = FactorModel([Fraction(1), 2], [[4]], [1, 1]).normalize("unit variances")
    assert model.exact and model.loadings.tolist() == [[2], [4]]


def test_markers_can_be_chosen():
    for markers in (["b", "d"], [1, 3], {"G": "d", "F": "b"}, {"g": "D", "f": "B"}):
        close(MODEL.normalize("marker", markers).loadings[[1, 3]], np.eye(2))
    close(MODEL.normalize("triangular", ["d", "a"]).loadings[3], [0.5, 0])


def test_triangular_passes_over_dependent_items():
    assert MODEL.normalize("triangular").loadings[2, 1] > 0


def test_names_follow_only_factors_that_stay_the_same():
    assert MODEL.transform([[0, 2], [-1, 0]]).factors == ("G", "F")
    assert MODEL.transform([[1, 1], [0, 1]]).factors == ("F1", "F2")


def test_solutions_are_compared_by_item_name_and_within_a_tolerance():
    turned = MODEL.transform([[1, 0.3], [0.1, 1]])
    rounded = FactorModel(turned.loadings[::-1].round(3), turned.phi.round(3), turned.psi[::-1], items="dcba")
    assert MODEL.transformation_to(rounded) is None
    close(MODEL.transformation_to(rounded, tolerance=0.002), [[1, 0.3], [0.1, 1]], 0.003)


def test_one_sigma_need_not_mean_a_transformation():
    first, second = (FactorModel([Fraction(a, 10), Fraction(b, 10)]) for a, b in ((6, 6), (9, 4)))
    np.testing.assert_array_equal(first.covariance(), second.covariance())
    assert first.transformation_to(second) is None
    assert first.to_float().transformation_to(second) is None
    assert MODEL.transformation_to(FactorModel(MODEL.loadings, None, MODEL.psi)) is None
    assert MODEL.transformation_to(FactorModel(MODEL.loadings[:, 0])) is None


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: MODEL.transform([[1, 2], [2, 4]]), "invertible"),
        (lambda: MODEL.transform([[1, np.nan], [0, 1]]), "invertible"),
        (lambda: MODEL.transform(np.eye(3)), "2 x 2"),
        (lambda: MODEL.normalize("triangle"), "Did you mean triangular"),
        (lambda: MODEL.normalize("marker", ["d", "c"]), "d does not load"),
        (lambda: MODEL.normalize("marker", ["a"]), "one marker item for each"),
        (lambda: MODEL.normalize("marker", ["a", "z"]), "no item 'z'"),
        (lambda: MODEL.normalize("triangular", ["a", "b"]), "linearly independent"),
        (lambda: FactorModel([1, 0.5]).normalize("diagonal_information"), "singular"),
    ],
)
def test_refusals(action, cause):
    with pytest.raises(InputError, match=cause):
        action()
