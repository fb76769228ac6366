"""What the source of the trusted code may not contain."""

import ast
from pathlib import Path

import pytest

import fisym
from tests.source import imported, nodes

PACKAGE = Path(fisym.__file__).parent
KERNEL = sorted((PACKAGE / "logic" / "kernel").glob("*.py"))


@pytest.mark.parametrize("path", KERNEL, ids=lambda path: path.name)
def test_the_kernel_stands_on_terms_alone(path):
    own = ("fisym.logic.kernel.", "fisym.logic.terms.", "fisym.logic.operators.", "fisym.errors.")
    libraries = {name.split(".")[0] for name in imported(path) if not name.startswith(own)}
    standard = {
        "collections",
        "contextvars",
        "dataclasses",
        "fractions",
        "functools",
        "itertools",
        "math",
        "typing",
    }
    assert libraries <= standard | ({"sympy"} if path.name in ("analysis.py", "limits.py") else set())


@pytest.mark.parametrize("path", KERNEL, ids=lambda path: path.name)
def test_the_kernel_has_no_float_and_no_assert(path):
    for node in nodes(path):
        assert not isinstance(node, ast.Assert)
        assert not (isinstance(node, ast.Constant) and isinstance(node.value, float | complex))
        assert getattr(node, "id", getattr(node, "attr", "")) not in ("float", "Float", "evalf", "__debug__")


def test_only_the_kernel_holds_the_seal():
    sources = [*PACKAGE.rglob("*.py"), *(PACKAGE.parent / "proofs").glob("*.py")]
    holders = {path for path in sources if "SEAL" in path.read_text(encoding="utf-8")}
    assert holders and holders <= set(KERNEL)
