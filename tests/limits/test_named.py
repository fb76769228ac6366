"""The named sequences against the plain p × p formulas, and against published digits."""

from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import sympy
from sympy import Rational

import fisym

NAMES = [sequence.name for sequence in fisym.named_sequences()]
LIMITS = {
    "fading-loadings": Rational(4, 7),
    "starved-factor": Rational(48, 145),
    "collinear-items": Rational(16, 43),
    "growing-blocks": Rational(2, 11),
}


@pytest.fixture(autouse=True)
def eighty_digits():
    with mpmath.workdps(80):
        yield


def largest_entry(matrix):
    return max(map(abs, matrix))


def plain(loadings, phi, psi):
    """Every measure from its definition, with the p × p inverse."""
    sigma_inverse = (loadings * phi * loadings.T + psi) ** -1
    explained = phi * loadings.T * sigma_inverse * loadings * phi
    posterior, weights, m = phi - explained, psi**-1 * loadings, phi.rows
    information, root = loadings.T * weights, mpmath.cholesky(phi)
    mu, kappa = (min(mpmath.eigsy(x)[0]) for x in (information, root.T * information * root))
    rho2 = min(explained[k, k] for k in range(m))
    return {
        "posterior_norm": max(mpmath.eigsy(posterior)[0]),
        "posterior_norm_bound": 1 / mu,
        "mse": sum(posterior[k, k] for k in range(m)),
        "mse_bound": m / (1 + kappa),
        "rho2": rho2,
        "rho2_bound": kappa / (1 + kappa),
        "gamma": 2 * rho2 - 1,
        "gamma_bound": (kappa - 1) / (kappa + 1),
        "factor_covariance_error": largest_entry(posterior),
        "factor_covariance_error_bound": 1 / (1 + kappa),
        "unique_covariance_error": largest_entry(psi - psi * sigma_inverse * psi),
        "unique_covariance_error_bound": 1 / (1 + kappa),
        "precision_error": largest_entry(psi**-1 - sigma_inverse),
        "precision_error_bound": largest_entry(weights * phi * weights.T) / (1 + kappa),
        "mu": mu,
        "kappa": kappa,
    }, psi**-1 - sigma_inverse


def assert_row_is(row, expected):
    for name, value in expected.items():
        assert abs(mpmath.mpf(str(getattr(row, name))) - value) <= 5e-50 * abs(value) + 1e-70, name


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("p", [1, 8, 12])
def test_every_closed_form_agrees_with_the_full_matrices(name, p):
    sequence = fisym.named_sequence(name)
    p = sequence.size_from(p)
    expected, gap = plain(*(mpmath.matrix(matrix.evalf(80)) for matrix in sequence.matrices(p)))
    assert_row_is(fisym.limit(name, p=p).rows[0], expected)
    formulas = [
        (sequence.posterior_norm, expected["posterior_norm"]),
        (sequence.precision_norm, max(mpmath.eigsy(gap)[0])),
        (sequence.precision_entry, largest_entry(gap)),
    ]
    for formula, value in formulas if p >= 8 else ():
        assert sympy.lambdify(sequence.p, formula, [{"harmonic": harmonic}, "mpmath"])(mpmath.mpf(p)) == (
            pytest.approx(value, rel=1e-12)
        )


def harmonic(x, order=1):
    return mpmath.harmonic(x) if order == 1 else mpmath.zeta(order) - mpmath.zeta(order, x + 1)


@pytest.mark.parametrize("name", NAMES)
def test_the_finite_model_is_standardized_and_exact_where_it_is_rational(name):
    model = fisym.named_sequence(name).model(8)
    assert model.exact == (name != "harmonic")
    assert model.covariance().diagonal().tolist() == pytest.approx([1] * 8)
    assert float(model.determinacy().mse) == pytest.approx(float(fisym.limit(name, p=8).rows[0].mse))


@pytest.mark.parametrize(
    ("name", "norm", "rate"),
    [
        ("equal-loadings", "1.7777777777746172839506229026063e-12", "-1"),
        ("two-clusters", "3.5555555555471275720164808827923e-12", "-1"),
        ("harmonic", "0.034236917740145883063818572647059", "-0.0338"),
        ("ar1-errors", "5.3333333332942222222225090370370e-12", "-1"),
        ("small-blocks", "4.4444444444246913580247791495199e-12", "-1"),
    ],
)
def test_reference_digits_at_a_million_million_items(name, norm, rate):
    (row,) = fisym.limit(name, p="1e12", digits=32).rows
    assert row.posterior_norm.as_tuple() == Decimal(norm).as_tuple()
    assert row.rate == Decimal(rate)


@pytest.mark.parametrize("name", NAMES)
def test_verdicts_and_bounds(name):
    table = fisym.limit(name)
    assert fisym.named_sequence(name).posterior_limit == LIMITS.get(name, 0)
    assert table.determinate is (name not in LIMITS)
    assert table.rows[-1].p == 10**12
    for row in table.rows:
        assert row.rho2 >= row.rho2_bound and row.gamma >= row.gamma_bound
        for error in ("posterior_norm", "mse", "unique_covariance_error", "precision_error"):
            assert getattr(row, error) <= getattr(row, f"{error}_bound")


def test_the_precision_matrix_need_not_converge():
    equal, vanishing = map(fisym.named_sequence, ("equal-loadings", "vanishing-noise"))
    assert equal.at_infinity(equal.precision_entry) == 0
    assert equal.at_infinity(equal.precision_norm) == Rational(25, 16)
    assert vanishing.at_infinity(vanishing.precision_entry) == 1


@pytest.mark.parametrize("digits", [1, 2, 1000, 5000])
def test_digits_are_those_of_the_exact_fraction(digits):
    norm = Fraction(16, 16 + 9 * 10**12)
    value = fisym.limit("equal-loadings", p=10**12, digits=digits).rows[0].posterior_norm
    assert len(value.as_tuple().digits) == digits
    assert abs(Fraction(value) - norm) <= Fraction(10) ** (value.adjusted() - digits + 1) / 2


def test_a_value_on_a_tie_or_on_zero_is_still_right():
    assert fisym.limit("equal-loadings", p=1, digits=3).rows[0].precision_error == Decimal("0.5625")
    assert fisym.limit("harmonic", p=1).rows[0].gamma == 0


def test_a_repeated_model_agrees_with_its_full_matrices():
    block = fisym.strategies.draw(fisym.strategies.factor_models(factors=3, correlated_errors=True), 1)[0]
    loadings, phi, psi = (sympy.Matrix(part) for part in (block.loadings, block.phi, block.psi_matrix))
    matrices = (loadings.col_join(loadings), phi, sympy.diag(psi, psi))
    table = fisym.limit(block, p=2 * block.p)
    assert table.determinate
    assert_row_is(table.rows[0], plain(*(mpmath.matrix(matrix.evalf(80)) for matrix in matrices))[0])


def test_a_model_is_standardized_before_it_is_repeated():
    raw = fisym.FactorModel([Fraction(4), 4, 4], [[Fraction(1, 4)]], [Fraction(9, 4)] * 3)
    model_a = fisym.FactorModel([Fraction(4, 5)] * 3)
    assert fisym.limit(raw).rows == fisym.limit(model_a).rows


def test_repeated_eigenvalues_and_a_missing_rank():
    pure = [[Fraction(4, 5) * (j % 3 == k) for k in range(3)] for j in range(9)]
    assert fisym.limit(fisym.FactorModel(pure), p=9, digits=8).rows[0].posterior_norm == Decimal("0.15789474")
    table = fisym.limit(fisym.FactorModel([[Fraction(1, 3)] * 2] * 5))
    assert table.determinate is False
    assert (table.rows[-1].posterior_norm, table.rows[-1].posterior_norm_bound) == (1, None)


@pytest.mark.parametrize("m", range(2, 9))
def test_exchangeable_factors_whose_eigenvalues_repeat(m):
    half, third = Fraction(1, 2), Fraction(1, 3)
    phi = [[1 if i == k else third for k in range(m)] for i in range(m)]
    model = fisym.FactorModel(np.eye(m, dtype=int) * half, phi)
    for row in fisym.limit(model, digits=30).rows:
        information = row.p // m * third
        expected = 1 / (1 / (1 + (m - 1) * third) + information)
        assert abs(Fraction(row.posterior_norm) / expected - 1) < 1e-29
        assert abs(Fraction(row.kappa) / (information * (1 - third)) - 1) < 1e-29
