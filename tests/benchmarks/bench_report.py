"""FactorModel and `fisym report` beside psych, scikit-learn and bare NumPy."""

import math
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import fisym
from tests.benchmarks.timing import Comparison, best_seconds, python_seconds

PSYCH_IN_MEMORY = """
suppressMessages(library(psych))
L <- as.matrix(read.csv("{loadings}", header = FALSE)); Phi <- diag(0.7, ncol(L)) + 0.3
Sigma <- L %*% Phi %*% t(L); diag(Sigma) <- 1
cat(min(replicate(2, system.time(factor.scores(Sigma, L, Phi, method = "Thurstone"))[["elapsed"]])))
"""
PSYCH_FROM_FILES = """
L <- as.matrix(read.csv("{0}/loadings.csv", row.names = 1))
Phi <- as.matrix(read.csv("{0}/phi.csv", row.names = 1))
Sigma <- L %*% Phi %*% t(L); diag(Sigma) <- 1
print(psych::factor.scores(Sigma, L, Phi, method = "Thurstone")$R2)
"""


def rscript(code):
    return subprocess.run(["Rscript", "-e", code], check=True, capture_output=True, text=True).stdout


def parameters(p, m=10):
    loadings, phi = np.random.default_rng(p).uniform(-0.1, 0.2, (p, m)), 0.7 * np.eye(m) + 0.3
    loadings /= np.maximum(1, 1.1 * np.sqrt((loadings @ phi * loadings).sum(axis=1, keepdims=True)))
    return loadings, phi, 1 - (loadings @ phi * loadings).sum(axis=1)


def determinacy_seconds(given, repeats):
    return best_seconds(lambda: fisym.FactorModel(*given).determinacy().rho2, repeats)


def report_on_factors(m):
    model = np.kron(np.eye(m), [[0.4], [0.5], [0.6], [0.7]]), 0.8 * np.eye(m) + 0.2
    return lambda: str(fisym.report(*model))


def measure():
    given = parameters(4000)
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(f"{folder}/loadings.csv", given[0], delimiter=",")
        peer = float(rscript(PSYCH_IN_MEMORY.format(loadings=f"{folder}/loadings.csv")))
    yield Comparison(
        "Model and determinacy, p = 4000, m = 10",
        determinacy_seconds(given, 50),
        "psych `factor.scores`",
        peer,
        1 / 2000,
    )

    loadings, _, psi = given = parameters(10**6)
    peer = best_seconds(lambda: loadings.T @ (loadings / psi[:, None]))
    yield Comparison(
        "Model and determinacy, p = 10⁶", determinacy_seconds(given, 5), "Λ'Ψ⁻¹Λ in NumPy", peer, 3
    )

    yield scoring()

    few, many = (best_seconds(report_on_factors(m), 2) for m in (200, 500))
    yield Comparison("Report on 500 factors", many, "The same on 200, at a cost of m³", few, 2.5**3)

    case = Path(__file__).parents[1] / "report" / "cases" / "fits" / "bfi_oblimin"
    ours = python_seconds("-m", "fisym", "report", case / "loadings.csv", "--phi", case / "phi.csv")
    peer = best_seconds(lambda: rscript(PSYCH_FROM_FILES.format(case)))
    yield Comparison("`fisym report`, 25 items, whole command", ours, "Rscript with psych", peer, math.inf)
    # With OpenBLAS's threads as quiet as the command keeps them, or this would be no floor.
    floor = python_seconds("-c", "import os; os.environ['OPENBLAS_THREAD_TIMEOUT'] = '4'; import numpy")
    yield Comparison("Its floor: Python that only imports NumPy", floor, "Rscript with psych", peer, math.inf)


def scoring():
    from sklearn.decomposition import FactorAnalysis

    loadings, _, psi = parameters(20_000)
    generator = np.random.default_rng(0)
    data = generator.standard_normal((1000, 10)) @ loadings.T
    data += generator.standard_normal(data.shape) * np.sqrt(psi) + 3
    fit = FactorAnalysis(10)
    fit.components_, fit.noise_variance_, fit.mean_ = loadings.T.copy(), psi, data.mean(axis=0)
    ours = best_seconds(lambda: fisym.FactorModel.from_fitted(fit).scores(data), 15)
    peer = best_seconds(lambda: fit.transform(data), 15)
    return Comparison("Model and scores of 1000 × 20000 data", ours, "scikit-learn `transform`", peer, 0.5)
