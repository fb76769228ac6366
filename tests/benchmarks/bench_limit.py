"""Limits: the time does not grow with p, and item by item it is far below that of inverting Σ."""

from fractions import Fraction
from random import Random

import mpmath

import fisym
from tests.benchmarks.timing import Comparison, best_seconds, python_seconds


def three_factor_model(p):
    random = Random(p)
    loadings = [[Fraction(random.randint(-40, 40), 100) for _ in range(3)] for _ in range(p)]
    return fisym.FactorModel(
        loadings, [[1 if i == k else Fraction(3, 10) for k in range(3)] for i in range(3)]
    )


def by_inverting_sigma(model):
    with mpmath.workdps(50):
        loadings, phi, psi = (
            mpmath.matrix([[mpmath.mpmathify(value) for value in row] for row in part])
            for part in (model.loadings, model.phi, model.psi_matrix)
        )
        cross = loadings * phi
        return phi - cross.T * (cross * loadings.T + psi) ** -1 * cross


def by_sumem(p):
    """With mpmath's own Euler–Maclaurin sum, which gives no error bound."""
    with mpmath.workdps(50):

        def term(j):
            return 1 / (mpmath.log(j + 2) ** 2 - 1)

        return 1 / (1 + mpmath.fsum(map(term, range(1, 100))) + mpmath.sumem(term, [100, p]))


def measure():
    def all_named(p):
        return best_seconds(lambda: [fisym.limit(sequence, p=p) for sequence in fisym.named_sequences()])

    yield Comparison(
        "ten named sequences, p = 10¹²", all_named(10**12), "the same at p = 100", all_named(100), 1.5
    )
    command = ("-m", "fisym", "limit", "two-clusters", "--p")
    yield Comparison(
        "fisym limit, p = 10¹²",
        python_seconds(*command, "1e12"),
        "the same at p = 100",
        python_seconds(*command, 100),
        1.5,
    )
    small, large = three_factor_model(200), three_factor_model(20_000)
    ours = best_seconds(lambda: fisym.precise_posterior(small))
    plain = best_seconds(lambda: by_inverting_sigma(small), repeats=1)
    yield Comparison("V item by item, p = 200, m = 3", ours, "inverting Σ in mpmath", plain, 1 / 1000)
    longer = best_seconds(lambda: fisym.precise_posterior(large), repeats=2)
    yield Comparison("V item by item, p = 20,000", longer, "the same at p = 200", ours, 150)
    formula = best_seconds(lambda: fisym.limit(loading="1/log(j+2)", p=10**12))
    yield Comparison(
        "--loading 1/log(j+2), p = 10¹²", formula, "mpmath.sumem", best_seconds(lambda: by_sumem(10**12)), 0.5
    )
