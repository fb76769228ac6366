import tracemalloc
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given

import fisym
from fisym.strategies import factor_models


def assert_right_to(digits, model):
    found = fisym.precise_posterior(model, digits)
    exact = model.determinacy().posterior_covariance
    with mpmath.workdps(digits + 30):
        for i, k in np.ndindex(exact.shape):
            error = mpmath.mpf(found[i, k]) - mpmath.mpmathify(exact[i, k])
            assert error**2 * 100**digits <= mpmath.mpmathify(exact[i, i] * exact[k, k])


@given(factor_models())
def test_agrees_with_exact_arithmetic(model):
    assert_right_to(60, model)


def test_a_full_error_covariance():
    assert_right_to(50, fisym.named_sequence("ar1-errors").model(12))


def test_errors_that_are_linked_across_many_items():
    p = 150
    psi = np.diag([Fraction(1)] * p)
    for i, j in [(0, 70), (0, 149), *((i, i + 1) for i in range(50, 80))]:
        psi[i, j] = psi[j, i] = Fraction(1, 5)
    loadings = [[Fraction(j % 7, 10), Fraction(j % 3, 5)] for j in range(p)]
    assert_right_to(40, fisym.FactorModel(loadings, psi=psi))


@pytest.mark.long
def test_the_memory_does_not_grow_with_the_items():
    def peak(p):
        model = fisym.FactorModel([0.6] * p)
        tracemalloc.start()
        fisym.precise_posterior(model)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(5000) < 1.5 * peak(500)


def test_a_tiny_uniqueness_raises_the_working_precision():
    half = Fraction(1, 2)
    loadings = [[half, Fraction(1, 3)], [half, 0], [0, half], [half, -half]]
    assert_right_to(20, fisym.FactorModel(loadings, psi=[Fraction(1, 7 * 10**60), half, half, half]))


def test_floats_count_at_their_binary_value():
    posterior = fisym.precise_posterior(fisym.FactorModel([0.5] * 3, psi=[0.75] * 3), 30)
    assert abs(posterior[0, 0] - 0.5) < 1e-30


def test_an_item_without_error_is_refused():
    with pytest.raises(fisym.InputError, match="item 2 has no error"):
        fisym.precise_posterior(fisym.FactorModel([0.5, 1.0, 0.5]))
