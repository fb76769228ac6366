import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

import fisym


@pytest.fixture
def report_on(tmp_path):
    """The report on a text. A text for `phi` or `psi` becomes a file too."""

    def run(text, **options):
        for name, content in {"table": text, **options}.items():
            if name in ("table", "phi", "psi") and isinstance(content, str):
                options[name] = tmp_path / f"{name}.txt"
                options[name].write_text(content, encoding="utf-8")
        return fisym.report(options.pop("table"), **options)

    return run


@pytest.fixture(scope="session")
def run_r(tmp_path_factory):
    """Runs an R script in an empty folder, which it returns. Skips where R or a package is missing."""

    def run(script, *packages):
        loading = "; ".join(f"library({package})" for package in packages)
        if (
            not shutil.which("Rscript")
            or subprocess.run(["Rscript", "-e", loading], capture_output=True).returncode
        ):
            pytest.skip(f"needs Rscript with {', '.join(packages)}")
        folder = tmp_path_factory.mktemp("r")
        done = subprocess.run(["Rscript", script], cwd=folder, capture_output=True, text=True, timeout=900)
        assert done.returncode == 0, done.stderr
        return folder

    return run


@pytest.fixture(scope="session")
def real_solutions(run_r):
    """Pairs of a pattern and its Φ."""
    folder = run_r(Path(__file__).with_name("solutions.R"), "psych", "psychTools", "GPArotation")
    lines = [line.split() for line in (folder / "solutions.txt").read_text().splitlines()]
    numbers = [(int(words[2]), np.array(words[3:], dtype=float)) for words in lines]
    return [(values[: -m * m].reshape(-1, m), values[-m * m :].reshape(m, m)) for m, values in numbers]
