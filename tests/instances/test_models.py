from fractions import Fraction
from pathlib import Path
from random import Random

import pytest
from hypothesis import given as for_all
from hypothesis import strategies as st

from fisym.errors import InputError
from fisym.instances.models.builder import Builder
from fisym.instances.models.draws import GENERIC_STYLES, STYLES, draw_matrix
from fisym.instances.models.finding import find_model
from fisym.instances.models.plan import plan_for
from fisym.instances.refuting.counterexamples import Search
from fisym.logic.language import read_claim, read_suite
from fisym.logic.terms.dimensions import dimensions
from fisym.logic.terms.nodes import Matrix, RandomVector, Scalar
from fisym.logic.terms.relations import Property, equal, gaussian, orthogonal
from fisym.logic.terms.setting import given
from fisym.logic.terms.vocabulary import I, block, cov, sqrt, stack
from fisym.numeric.instance import Instance, holds
from fisym.numeric.meter import Meter

CASES = Path(__file__).parents[1] / "cases"
ENTRIES = [e for name in ("claims", "corner-claims") for e in read_suite(CASES / f"{name}.toml")]
FIELD = read_suite(Path(__file__).with_name("field-hypotheses.toml"))
# Data matrices with given cross products have models, but seldom rational ones.
REFUTABLE = [entry for entry in FIELD if not entry.id.startswith("irrational")]
TIED = read_suite(Path(__file__).with_name("tied-hypotheses.toml"))

n, k = dimensions("n k")
A, R, H, X, c = Matrix("A", n, n), Matrix("R", n, n), Matrix("H", n, n), Matrix("X", n, k), Scalar("c")
u, v, w = RandomVector("u", n), RandomVector("v", k), RandomVector("w", n)


def assert_is_model(setting, relations, found):
    instance = getattr(found, "instance", found)
    needed = [
        condition for relation in (*setting.hypotheses, *relations) for condition in relation.side_conditions
    ]
    assert [r for r in (*setting.hypotheses, *needed) if holds(r, instance) is not True] == []


@pytest.mark.parametrize(
    "entry", [e for e in (*ENTRIES, *TIED, *FIELD) if e.expect != "error"], ids=lambda entry: entry.id
)
@pytest.mark.long
def test_every_well_formed_claim_has_a_model(entry):
    claim = entry.read()
    assert_is_model(claim.setting, claim.links, find_model(claim.setting, claim.links))


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        ("A == A", ["A > 0", "tr(A) <= 0"]),
        ("A == A", ["A*X == X", "X.T*X > 0", "A**2 == 0"]),
        ("A == A", ["X.T*X == I(k)", "k > n"]),
        ("A == A", ["A**2 == 2*I(n)", "A**2 >= (2 + 1e-200)*I(n)"]),
        ("A == A", ["block([[A, X], [X.T, I(k)]]) > 0", "A <= X*X.T"]),
        ("A == A", ["A**2 == A", "tr(A) == 1/2"]),
        ("A == A", ["A > 0", "tr(A**100) == 0"]),
        ("A == A", ["1 == 2"]),
        ("inv(A - A) == A", []),
        ("inv(X*X.T) == A", ["k < n"]),
    ],
)
def test_contradictions_have_none(statement, assume, monkeypatch):
    monkeypatch.setattr("fisym.instances.models.finding.MODEL_STEPS", 60_000)
    claim = read_claim(statement, {"A": "n x n", "X": "n x k"}, {}, assume)
    assert find_model(claim.setting, claim.links) is None


@pytest.mark.long
@pytest.mark.parametrize("entry", REFUTABLE, ids=lambda entry: entry.id)
def test_the_hypotheses_of_the_field_have_models_that_tell(entry):
    claim = entry.read()
    found = Search(claim.setting, claim.links).find("thorough")
    assert_is_model(claim.setting, claim.links, found)
    assert found.instance.exact and holds(found.relation, found.instance) is False


@pytest.mark.long
def test_rounding_does_not_make_a_model():
    # Where A is huge, the two sides agree within the rounding of the root.
    claim = read_claim("A == A", {"A": "2 x 2 pd"}, {}, ["sqrt(A)**2 == A + 1e-100*I(2)"])
    assert find_model(claim.setting, claim.links) is None
    search = Search(claim.setting, claim.links)
    search.find("thorough")
    assert search.instances and not search.model(claim.setting.hypotheses)


@pytest.mark.parametrize("entry", TIED, ids=lambda entry: entry.id)
@pytest.mark.long
def test_most_generic_attempts_give_new_instances_that_are_not_degenerate(entry):
    claim = entry.read()
    plan = plan_for(claim.setting, claim.links, coupled=True)
    sizes = tuple(3 if name == n else 2 for name in plan.sizes.names)
    builder = Builder(plan, Random(0), Meter())
    candidates = [builder.attempt(sizes, style) for style in GENERIC_STYLES * 12]
    instances = [
        candidate.instance() for candidate in candidates if candidate and not candidate.is_degenerate
    ]
    assert len(set(map(repr, instances))) > len(candidates) / 2
    for instance in instances:
        assert_is_model(claim.setting, claim.links, instance)


def test_many_dimensions_with_their_own_demands():
    let = {f"X{j}": f"n{j} x k{j}" for j in range(12)}
    claim = read_claim("X0 == X0", let, {}, [f"n{j} > k{j} + 1" for j in range(12)])
    assert_is_model(claim.setting, claim.links, find_model(claim.setting, claim.links))


@pytest.mark.parametrize(
    "names",
    [
        *("pd", "psd", "symmetric", "orthogonal", "invertible", "diagonal", "unit-diagonal"),
        *("pd diagonal", "pd unit-diagonal", "psd unit-diagonal", "psd invertible", "symmetric invertible"),
        *("orthogonal symmetric", "orthogonal diagonal", "orthogonal pd", "diagonal invertible"),
    ],
)
@for_all(st.integers(1, 5), st.sampled_from(list(STYLES)), st.integers(0, 10**6))
def test_properties_are_built_in(names, order, style, seed):
    instance = Instance(
        {n: order}, {A: draw_matrix(Random(seed), order, order, frozenset(names.split()), style)}
    )
    for name in names.split():
        assert holds({"pd": A > 0, "psd": A >= 0}[name] if "p" in name else Property(name, A), instance)


def test_a_recipe_may_use_further_variables_and_roots():
    setting = given(A > 0, equal(R @ R.T, 2 * A), example={R: sqrt(2 * A) @ H}, drawn_as=(orthogonal(H),))
    instance = find_model(setting, []).instance
    assert_is_model(setting, [], instance)
    assert set(instance.values) == {A, R}


def test_a_wrong_recipe_gives_no_model(monkeypatch):
    monkeypatch.setattr("fisym.instances.models.finding.MODEL_STEPS", 20_000)
    assert find_model(given(A > 0, equal(R @ R.T, A), example={R: 0 * A}), []) is None


def test_circular_recipes_are_refused():
    with pytest.raises(InputError, match="in terms of each other"):
        find_model(given(equal(A, R), example={A: R, R: A}), [])


@pytest.mark.parametrize(
    "hypotheses",
    [
        [equal(cov(u), A), A > 0, equal(cov(v), I(k)), equal(cov(u, v), 0)],
        [equal(cov(u), I(n)), equal(cov(v), I(k)), equal(cov(v, u), X.T), X.T @ X > 0],
        [equal(cov(stack(u, v)), block([[A, X], [X.T, I(k)]])), X.T @ X > 0],
        [equal(cov(w, u + X @ v), 0), equal(cov(w), I(n)), equal(cov(u), A), equal(cov(v), I(k)), A > 0],
        [equal(w, c * u), equal(cov(u), I(n)), c > Fraction(1, 2)],
    ],
)
def test_sources_get_their_declared_covariances(hypotheses):
    setting = given(*hypotheses)
    assert_is_model(setting, [], find_model(setting, []))


def test_sources_may_be_gaussian_but_no_correlation_exceeds_one(monkeypatch):
    monkeypatch.setattr("fisym.instances.models.finding.MODEL_STEPS", 20_000)
    standard = given(equal(cov(u), I(n)), equal(cov(w), I(n)), gaussian(stack(u, w)))
    assert find_model(given(standard, equal(cov(u, w), I(n))), [])
    assert find_model(given(standard, equal(cov(u, w), 2 * I(n))), []) is None
