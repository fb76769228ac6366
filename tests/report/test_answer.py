"""A report begins with its answer, in text, on the screen and on paper."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest

import fisym
from fisym import FactorModel

# Four items each, with ρ = .60, .76, .86 and .94. The worst factor has the least variance.
SIZES, SD = np.array([0.35, 0.5, 0.65, 0.8]), np.array([0.1, 1, 2, 3])
NAMES = ("worst", "weak", "fair", "strong")
MODEL = FactorModel(np.kron(np.diag(SIZES / SD), np.ones((4, 1))), np.diag(SD**2), factors=NAMES)


def test_the_verdicts_come_first():
    report = fisym.report(MODEL)
    (model,) = report.to_json()["models"]
    assert model["verdicts"] == ["very poor", "poor", "adequate", "good"]
    # n items of loading λ give ρ²/(1 − ρ²) = nλ²/(1 − λ²).
    for key, rho in (("items_needed_for_minimum", 0.8), ("items_needed", 0.9)):
        assert model[key] == np.maximum(np.ceil(rho**2 / (1 - rho**2) * (1 / SIZES**2 - 1)) - 4, 0).tolist()
    for page in (str(report), report.to_html()):
        marks = (
            "Poorly determined: worst (ρ = 0.599), weak",
            "For worst, γ is below 0",
            "More for .8",
            "Which score",
        )
        places = [
            page.index(mark) for mark in (*marks, "Bartlett scores", "Posterior SD", "eight statements")
        ]
        assert places == sorted(places)


def test_errors_are_shown_in_standardized_units():
    text, unexplained = str(fisym.report(MODEL)), 1 - MODEL.determinacy().rho2
    for name, share in zip(NAMES, unexplained, strict=True):
        assert re.search(rf"(?m)^{name} .* {share**0.5:.3f} +{share:.3f} +[\d.]+°", text)
        assert re.search(rf"(?m)^{name} +Regression +[\d.]+ +{share:.3f} +{share:.3f}", text)


@pytest.mark.long
def test_the_page_needs_no_backend(cli, tmp_path):
    (tmp_path / "l.csv").write_text(".8\n.7\n.6")
    environment = os.environ | {"MPLBACKEND": "inline-of-some-notebook"}
    assert cli("report", "l.csv", "--html", "page.html", env=environment).returncode == 0
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.long
@pytest.mark.skipif(
    not (shutil.which("chromium") and shutil.which("pdftotext")), reason="needs Chromium and poppler"
)
def test_the_printed_page_loses_nothing(tmp_path):
    loadings = np.kron(np.diag(np.linspace(0.4, 0.8, 9)), np.ones((3, 1))) + 0.01
    factors = [f"Perceived_organizational_support_{k}" for k in range(9)]
    items = [f"I often feel that my colleagues would not notice if I stayed at home, {j}" for j in range(27)]
    report = fisym.report(FactorModel(loadings, 0.7 * np.eye(9) + 0.3, items=items, factors=factors))
    page = report.to_html()
    (tmp_path / "page.html").write_text(
        page.replace("<style>", "<style>@page { size: A4; }"), encoding="utf-8"
    )
    flags = [
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-sync",
    ]
    flags += [
        "--disable-component-update",
        f"--user-data-dir={tmp_path / 'profile'}",
        "--no-pdf-header-footer",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")
    command = ["chromium", *flags, "--print-to-pdf=page.pdf", "page.html"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300)
    printed = subprocess.run(
        ["pdftotext", "-raw", "page.pdf", "-"], cwd=tmp_path, capture_output=True
    ).stdout.decode()
    cells = re.findall(r'<td style="text-align:right">([-\d.e]+°?)</td>', page)
    assert len(cells) > 4 * loadings.size and "Cone angle" in " ".join(printed.split())
    words = printed.split()
    assert [cell for cell in set(cells) if words.count(cell) < cells.count(cell)] == []
