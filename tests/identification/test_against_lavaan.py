"""The count, the fixed values, the rank and the undetermined parameters are lavaan's, under the same call."""

import pytest

from fisym import InputError
from fisym.factor.identification.jacobian import by_elimination, by_transformations
from fisym.factor.identification.linear import CONSTANT
from fisym.factor.identification.modular import Point
from tests.identification.peers import DRAWN, WRITTEN, recorded_cases

CASES = recorded_cases(WRITTEN) + recorded_cases(DRAWN)


@pytest.mark.parametrize(
    ("model", "expected"),
    [
        pytest.param(*case, id=str(number), marks=[pytest.mark.long] if number % 10 else [])
        for number, case in enumerate(CASES, 1)
    ],
)
def test_agrees_with_lavaan(model, expected):
    if expected["singular"]:
        with pytest.raises(InputError, match="No admissible values"):
            model.identify()
        return
    found = model.identify().to_json()
    for key in ("free_parameters", "moments", "rank", "unidentified"):
        assert found[key] == expected[key]
    assert found["locally_identified"] == (expected["rank"] == expected["free_parameters"])
    values = {entry.name: entry.value for entry in model.structure().entries}
    for name, value in expected["fixed"].items():
        assert values[name] == {CONSTANT: pytest.approx(value)}


@pytest.mark.long
def test_the_route_for_large_models_agrees_with_elimination():
    nullities = {False: [], True: []}
    for model, _ in CASES:
        point = Point(model.structure(), seed=5)
        if short := by_transformations(point):
            long = by_elimination(point)
            assert (short.nullity, short.undetermined.tolist()) == (long.nullity, long.undetermined.tolist())
            nullities[point.structure.variables.means].append(short.nullity)
    for found in nullities.values():
        assert found.count(0) > 50
        assert len(found) - found.count(0) > 20
