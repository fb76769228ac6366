"""Tables that do not say what they are: structure matrices, components, and factor_analyzer's exports."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fisym
from tests.report.layouts import OBLIQUE, UNROTATED, lines

FITS = Path(__file__).parent / "cases" / "fits"
STRUCTURE = OBLIQUE.loadings @ OBLIQUE.phi


def fit(name, *parts):
    return (pd.read_csv(FITS / name / f"{part}.csv", index_col=0) for part in parts)


def rho(report):
    return report.models[0].determinacy.rho


def reading(report):
    return report.to_json()["models"][0]["reading"]


@pytest.mark.parametrize("name", ["bfi_oblimin", "thurstone_promax"])
@pytest.mark.parametrize("digits", [2, 12])
def test_an_untitled_structure_matrix(name, digits):
    pattern, phi, psi = fit(name, "loadings", "phi", "psi")
    structure, expected = (pattern @ phi).round(digits), rho(fisym.report(pattern, phi, psi))
    phi, psi = phi.round(digits), psi.round(digits)
    for shown in (structure, structure.where(structure.abs() > 0.1)):
        with pytest.raises(fisym.InputError, match="suggest a structure matrix"):
            fisym.report(shown, phi)
    for report in (fisym.report(structure, phi, psi), fisym.report(structure.assign(h2=1 - psi), phi)):
        np.testing.assert_allclose(rho(report), expected, atol=0.005)
        assert "fit it only as one" in str(report) and "a pattern matrix" not in reading(report)
    np.testing.assert_allclose(rho(fisym.report(pattern.round(digits), phi)), expected, atol=0.005)


def test_a_title_or_the_uniquenesses_settle_a_pattern_that_looks_like_a_structure(report_on):
    model = fisym.FactorModel(0.9 * STRUCTURE, OBLIQUE.phi)
    rows = lines("{},{},{}", model.loadings)
    for text in (
        "Pattern matrix\nitem,A,B\n" + rows,
        "item,A pattern,B pattern\n" + rows,
        "item,A,B,u2\n" + lines("{},{},{},{}", model.loadings, model.psi),
    ):
        np.testing.assert_allclose(rho(report_on(text, phi=".4")), model.determinacy().rho, atol=0.003)


def test_a_title_counts_above_rs_printout(report_on):
    printout = "\nLoadings:\n       MR1   MR2\n" + lines("{:6} {} {}", STRUCTURE) + "\nSS loadings 1.7 1.5\n"
    with pytest.raises(fisym.InputError, match="suggest a structure matrix"):
        report_on(printout, phi=".4")
    report = report_on("Structure matrix\n" + printout, phi=".4")
    np.testing.assert_allclose(rho(report), OBLIQUE.determinacy().rho, atol=0.003)


def test_the_report_opens_with_what_it_assumed(report_on):
    rows = lines("{},{},{}", OBLIQUE.loadings)
    bare = reading(report_on("item,A,B\n" + rows, phi=".4"))
    assert "not principal components" in bare and "not a structure matrix" in bare
    assert "structure" not in reading(report_on("item,A,B\n" + rows, orthogonal=True))
    assert "components" not in reading(report_on("item,MR1,MR2\n" + rows, phi=".4"))
    assert "Assumed" not in reading(report_on("Principal axis pattern\nitem,A,B\n" + rows, phi=".4"))


@pytest.mark.parametrize(
    "heading",
    [
        "Principal component 1,Principal component 2",
        "pca0,pca1",
        "Prin1,Prin2",
        "Component I,Component II",
        "PC1 (41%),PC2 (20%)",
        "PC1 loading,PC2 loading",
        "Komponente 1,Komponente 2",
    ],
)
def test_components_are_known_by_their_headings(report_on, heading):
    with pytest.raises(fisym.InputError, match="principal components"):
        report_on(f"item,{heading}\n" + lines("{},{},{}", UNROTATED.loadings), orthogonal=True)


def test_components_are_known_by_the_names_in_phi(report_on):
    with pytest.raises(fisym.InputError, match="principal components"):
        report_on(lines("{},{},{}", OBLIQUE.loadings), phi=",TC1,TC2\nTC1,1,.4\nTC2,.4,1")


@pytest.mark.parametrize("digits", [3, 12])
def test_components_are_known_by_their_numbers(digits):
    values, vectors = np.linalg.eigh(OBLIQUE.covariance())
    for table in (vectors[:, -1:], vectors[:, -2:], vectors, vectors * np.sqrt(values)):
        with pytest.raises(fisym.InputError, match="look like principal components"):
            fisym.report(pd.DataFrame(table).round(digits), orthogonal=True)


@pytest.mark.parametrize("table", [np.kron(np.eye(2), [[0.5]] * 4), [[0.7], [0.5], [0.4], [0.32]]])
def test_typed_loadings_may_have_length_one(table):
    expected = fisym.FactorModel(table).determinacy().rho
    np.testing.assert_allclose(rho(fisym.report(pd.DataFrame(table), orthogonal=True)), expected)


def test_factor_analyzers_oblique_communalities():
    pattern, phi, psi = fit("factor_analyzer_bfi_oblimin_trap", "loadings", "phi", "psi")
    with_h2 = pattern.assign(communality=1 - psi)
    for arguments in ((pattern, None, psi), (pattern, phi, 1 - psi), (with_h2,), (with_h2, phi)):
        with pytest.raises(fisym.InputError, match=r"factor_analyzer.*from_fitted"):
            fisym.report(*arguments)
    with pytest.raises(fisym.InputError, match="factor_analyzer"):
        fisym.report(pattern.to_numpy(), psi=psi.to_numpy())


@pytest.mark.parametrize("digits", [2, 3, 12])
def test_its_varimax_communalities_show_orthogonality(digits):
    loadings, psi = fit("factor_analyzer_bfi_varimax", "loadings", "psi")
    expected = fisym.FactorModel(loadings).determinacy().rho
    np.testing.assert_allclose(rho(fisym.report(loadings.round(digits), psi=psi)), expected, atol=0.005)


def principal_axes(covariance, m):
    values, vectors = np.linalg.eigh(covariance)
    return vectors[:, : -m - 1 : -1] * np.sqrt(values[: -m - 1 : -1])


def bfi():
    return fisym.FactorModel(*fit("bfi_oblimin", "loadings", "phi"))


@pytest.mark.parametrize("digits", [2, 3, 12])
@pytest.mark.parametrize("m", [2, 5])
def test_components_scaled_to_their_eigenvalues(digits, m):
    table = principal_axes(bfi().covariance(), m).round(digits)
    for source in (table, pd.DataFrame(table), pd.DataFrame(table).assign(h2=(table**2).sum(axis=1))):
        with pytest.raises(fisym.InputError, match=r"principal components.*'Common factors'"):
            fisym.report(source, orthogonal=True)


def test_unrotated_factors_are_named_or_too_weak_for_components(report_on):
    strong = principal_axes(bfi().covariance() - np.diag(bfi().psi), 2)
    rows = lines("{},{},{}", strong, names=bfi().items)
    for report in (
        report_on("Common factors\nitem,A,B\n" + rows, orthogonal=True),
        report_on("item,MR1,MR2\n" + rows, orthogonal=True),
        fisym.report(pd.DataFrame(strong), psi=1 - (strong**2).sum(axis=1), orthogonal=True),
    ):
        np.testing.assert_allclose(rho(report), fisym.FactorModel(strong).determinacy().rho, atol=0.002)
    weak = strong * [1, 0.5]
    expected = fisym.FactorModel(weak).determinacy().rho
    np.testing.assert_allclose(rho(fisym.report(pd.DataFrame(weak), orthogonal=True)), expected)


def test_partial_least_squares_names_no_extraction_of_factors(report_on):
    table = "item,F1,F2\n" + lines("{},{},{}", principal_axes(bfi().covariance(), 2), names=bfi().items)
    assert len(rho(report_on("Unweighted least squares\n" + table, orthogonal=True))) == 2
    with pytest.raises(fisym.InputError, match="principal components"):
        report_on("Partial least squares\n" + table, orthogonal=True)


@pytest.mark.parametrize("cut", [0.2, 0.3])
@pytest.mark.parametrize("with_communalities", [False, True])
def test_a_structure_matrix_with_blanks(cut, with_communalities):
    pattern, phi, psi = fit("bfi_oblimin", "loadings", "phi", "psi")

    def printed(table):
        shown = table.where(table.abs() >= cut)
        return (shown.assign(h2=1 - psi) if with_communalities else shown).round(2)

    with pytest.raises(fisym.InputError, match="suggest a structure matrix"):
        fisym.report(printed(pattern @ phi), phi)
    read = fisym.read_model(printed(pattern), phi)
    np.testing.assert_allclose(
        read.loadings, printed(pattern).loc[list(read.items), pattern.columns].fillna(0)
    )


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("digits", [2, 3, 12])
@pytest.mark.parametrize("rotation", ["oblimin", "promax", "geomin_obl"])
@pytest.mark.parametrize("cut", [0, 0.1])
def test_its_oblique_rotations_without_phi(factor_analyzer, rotation, digits, cut):
    fitted = factor_analyzer.FactorAnalyzer(5, rotation=rotation, is_corr_matrix=True).fit(bfi().covariance())
    table = pd.DataFrame(fitted.loadings_).round(digits)
    with pytest.raises(fisym.InputError, match=r"--phi.*--orthogonal"):
        fisym.report(table.where(table.abs() >= cut), psi=fitted.get_uniquenesses().round(digits))
