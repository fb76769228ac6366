import gc
import os
import subprocess
import sys
import tempfile

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.configuration import set_hypothesis_home_dir

set_hypothesis_home_dir(tempfile.gettempdir() + "/fisym-tests-hypothesis")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# With thousands of tests in memory, the default collections take a tenth of the time.
gc.set_threshold(50_000, 10, 10)
# Each command that a test starts would otherwise compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture
def cli(tmp_path):
    """Runs the `fisym` command in an empty folder."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "fisym", *map(str, arguments)]
        options.setdefault("env", os.environ | {"COLUMNS": "100"})
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300, **options)

    return run


@pytest.fixture
def factor_analyzer(monkeypatch):
    package = pytest.importorskip("factor_analyzer")
    check_array = pytest.importorskip("sklearn.utils").check_array

    def checked(X, force_all_finite, **options):
        """factor_analyzer 0.5.1 passes a keyword that scikit-learn has since renamed."""
        return check_array(X, **options)

    for module in (package.factor_analyzer, package.confirmatory_factor_analyzer):
        monkeypatch.setattr(module, "check_array", checked)
    return package
