"""Imports between the parts of the package run one way."""

import ast
from pathlib import Path

import pytest

import fisym
from tests.source import imported, nodes

PACKAGE = Path(fisym.__file__).parent
PLUMBING = {"errors": set(), "files": {"errors"}, "syntax": {"errors"}}
# From the bottom up, what each part imports besides the plumbing.
BELOW = {
    "example_files": set(),
    "terms": set(),
    "kernel": {"terms"},
    "language": {"terms"},
    "layout": {"terms"},
    "identification": {"layout"},
    "model": {"layout"},
    "reading": {"model"},
    "strategies": {"model"},
    "limits": {"layout", "model"},
    "checks": {"model", "strategies", "limits"},
    "numeric": {"terms", "language", "model"},
    "search": {"terms", "kernel", "model", "numeric"},
    "records": {"terms", "search"},
    "render": {"terms", "layout", "records"},
    "suite": {
        *("terms", "kernel", "language", "strategies", "checks"),
        *("numeric", "search", "records", "render"),
    },
    "authoring": {"terms", "records", "suite"},
    "proofs": set(),
    "documents": {"terms", "kernel", "layout", "render", "suite"},
    "figures": {"layout", "model", "limits", "render", "documents"},
    "reporting": {"layout", "model", "reading", "figures"},
    "cli": {
        *("example_files", "language", "layout", "identification", "limits"),
        *("suite", "render", "documents", "figures", "reporting"),
    },
    "__main__": {"cli"},
}
LAYERS = PLUMBING | {part: below | set(PLUMBING) for part, below in BELOW.items()}
SOURCES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def part_of(path):
    return path.relative_to(PACKAGE).parts[0].removesuffix(".py")


def parts_used(path):
    """A public name, such as fisym.verify, counts as the part that it comes from."""
    names = [name.split(".")[1] for name in imported(path) if name.startswith("fisym.")]
    names += [
        node.attr
        for node in nodes(path)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "fisym"
    ]
    homes = {fisym._HOMES.get(name, f"fisym.{name}").split(".")[1] for name in names}
    return homes - {"__version__", "__file__"}


def test_every_part_has_a_layer():
    assert set(map(part_of, SOURCES)) == set(LAYERS)


def test_the_layers_have_no_cycle():
    order = list(LAYERS)
    for place, part in enumerate(order):
        assert LAYERS[part] <= set(order[:place]), part


@pytest.mark.parametrize("part", LAYERS)
def test_imports_run_one_way(part):
    for path in SOURCES:
        if part_of(path) == part:
            assert parts_used(path) <= LAYERS[part] | {part}, path
