"""How often a table that does not say what it is gets misread. `pytest -s` prints the counts.

The rules in likeness.py were developed on other data sets, and on another design of simulation.
"""

from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fisym

pytestmark = [pytest.mark.long, pytest.mark.filterwarnings("ignore")]

OUTCOMES = ("right", "in range", "refused", "misread")
CUTS = (0.2, 0.3, 0.4)


def simulated(generator):
    """The correlations of five-point items with minor factors. A quarter have uncorrelated major ones."""
    m = int(generator.integers(2, 8))
    own = np.repeat(np.eye(m), generator.integers(3, 11, m), axis=0)
    general = generator.uniform(0.3, 0.8, m) * (generator.random() > 0.25)
    phi = np.where(np.eye(m), 1, np.outer(general, general))
    cross = generator.laplace(0.01, generator.uniform(0.02, 0.08), own.shape)
    loadings = np.where(own, generator.uniform(0.4, 0.85, own.shape), cross)
    common = np.hstack([loadings @ np.linalg.cholesky(phi), generator.normal(0, 0.04, (len(own), 20))])
    common /= np.maximum(np.linalg.norm(common, axis=1, keepdims=True) / 0.92, 1)
    sigma = np.where(np.eye(len(own)), 1, common @ common.T)
    responses = generator.multivariate_normal(np.zeros(len(own)), sigma, int(generator.integers(200, 1500)))
    return np.corrcoef(np.digitize(responses, [-1.3, -0.5, 0.3, 1.1]).T), m


def hiding(table, cut):
    return pd.DataFrame(table).round(2).where(np.abs(table) >= cut)


def tables(package, correlations, m, method):
    """The kind of each table, the true model or None for components, and the arguments of `report`."""
    fitted = package.FactorAnalyzer(m, rotation=None, method=method, is_corr_matrix=True).fit(correlations)
    unrotated, psi = fitted.loadings_, fitted.get_uniquenesses()
    if psi.min() < 0.02:
        return  # a Heywood case
    values, vectors = np.linalg.eigh(correlations)
    components = vectors[:, : -m - 1 : -1] * np.sqrt(values[: -m - 1 : -1])
    for rotation in (None, "varimax", "quartimax", "oblimin", "promax", "geomin_obl"):
        turn = package.Rotator(rotation).fit_transform if rotation else np.copy
        pattern = turn(unrotated)
        step = np.linalg.lstsq(pattern, unrotated)[0]
        truth, name = fisym.FactorModel(pattern, step @ step.T), rotation or "unrotated"
        oblique = rotation in ("oblimin", "promax", "geomin_obl")
        for digits in (2, 12):
            table, sums = pd.DataFrame(pattern).round(digits), (1 - (pattern**2).sum(axis=1)).round(digits)
            yield f"{'oblique' if oblique else name}, Ψ, no Φ, {digits} decimals", truth, table, {"psi": sums}
            if not oblique:
                yield f"{name}, --orthogonal", truth, table, {"orthogonal": True}
            if rotation in (None, "varimax"):
                table = pd.DataFrame(turn(components)).round(digits)
                yield f"components, {name}", None, table, {"orthogonal": True}
        for cut in (0, *CUTS) if oblique else ():
            for kind, table in (("pattern", pattern), ("structure", pattern @ truth.phi)):
                yield f"{kind}, cut {cut}", truth, hiding(table, cut), {"phi": truth.phi.round(2)}


def outcome(truth, table, options):
    try:
        (found,) = fisym.report(table, **options).models
    except fisym.InputError:
        return "refused"
    if truth is None:
        return "misread"
    rho = truth.determinacy().rho
    near = np.abs(found.determinacy.rho - rho) <= 0.02
    if near.all():
        return "right"
    low, high = (rho + 1, rho) if found.rho_range is None else found.rho_range.T
    return "in range" if (near | ((low <= rho) & (rho <= high))).all() else "misread"


def test_rates(factor_analyzer, run_r):
    folder = run_r(Path(__file__).with_name("correlations.R"), "psych", "psychTools")
    generator = np.random.default_rng(3)
    problems = [(np.loadtxt(path), int(path.stem[-1])) for path in sorted(folder.iterdir())]
    problems += [simulated(generator) for _ in range(100)]
    counts = defaultdict(Counter)
    for number, (correlations, m) in enumerate(problems):
        for kind, *case in tables(factor_analyzer, correlations, m, "ml" if number % 3 == 0 else "minres"):
            counts[kind][outcome(*case)] += 1
    print(pd.DataFrame(counts).T.reindex(columns=OUTCOMES).fillna(0).astype(int).sort_index())

    def share(kind, wanted):
        assert counts[kind].total() > 100
        return counts[kind][wanted] / counts[kind].total()

    assert share("components, unrotated", "misread") < 0.1
    assert share("varimax, --orthogonal", "refused") < 0.05
    assert share("varimax, Ψ, no Φ, 12 decimals", "refused") < 0.2
    for digits in (2, 12):
        assert share(f"oblique, Ψ, no Φ, {digits} decimals", "misread") < 0.05
    for cut in (0, *CUTS):
        assert share(f"structure, cut {cut}", "misread") < 0.15
        assert share(f"pattern, cut {cut}", "refused") < 0.1
