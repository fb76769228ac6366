"""Imports between the parts of the package run one way."""

import ast
from pathlib import Path

import pytest

import fisym
from tests.source import imported, nodes

PACKAGE = Path(fisym.__file__).parent
# From the bottom up. A module belongs to the longest of these names that its own starts with.
LAYERS = """
    errors files graphs example_files logic.syntax numeric.rationals numeric.failures numeric.precision
    numeric.meter numeric.damping numeric.stacks numeric.matrices
    numeric.roots numeric.spectra logic.terms logic.kernel logic
    present.layout factor.identification factor.model factor.reading strategies factor.limits checks
    numeric instances.models prover instances suite.records present present.explanation suite authoring proofs
    present.documents factor.figures figures factor cli __main__
""".split()  # noqa: SIM905
SOURCES = sorted(set(PACKAGE.rglob("*.py")) - {PACKAGE / "__init__.py"})


def layer_of(module):
    # A quotient is written with an inverse, and an inverse is a term, so these two make one layer.
    module = module.replace("logic.operators", "logic.terms")
    return max((layer for layer in LAYERS if f"{module}.".startswith(f"{layer}.")), key=len)


def layers_used(path):
    """A public name, such as fisym.verify, counts as the part that it comes from."""
    names = [name.removeprefix("fisym.") for name in imported(path) if name.startswith("fisym.")]
    names += [
        node.attr
        for node in nodes(path)
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == "fisym"
    ]
    homes = {fisym._HOMES.get(name, name).removeprefix("fisym.") for name in names}
    return set(map(layer_of, homes - {"__version__", "__file__"}))


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    below = set(LAYERS[: LAYERS.index(layer) + 1])
    for path in SOURCES:
        if layer_of(".".join(path.relative_to(PACKAGE).with_suffix("").parts)) == layer:
            assert layers_used(path) <= below, path
