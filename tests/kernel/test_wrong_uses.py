"""Slips that a caller of the kernel could make. None may lose a hypothesis or give a false theorem."""

import pytest

from fisym.authoring import Coordinate, Matrix, Scalar, dimensions, equal, symmetric, tends, tr
from fisym.logic.kernel.laws import LAWS
from fisym.logic.kernel.lemmas import as_law
from fisym.logic.kernel.limits import Squeeze
from fisym.logic.kernel.polynomials import Rejected, number
from fisym.logic.kernel.workspace import Multiple, Workspace
from fisym.logic.terms import schema
from fisym.logic.terms.nodes import as_term

n, k = dimensions("n k")
A, B, C = (Matrix(name, n, n) for name in "ABC")
a, t, i = Scalar("a"), Scalar("t"), Coordinate("i", n)
SCALAR = number(0).shape


@pytest.fixture
def space():
    return Workspace()


def test_multiples_from_an_iterator_keep_their_hypotheses(space):
    absurd = equal(1, 0)
    fact = space.combine(iter([Multiple(1, "", "", space.assume(absurd, []), "")]), SCALAR)
    assert space.conclude(absurd, fact, []).hypotheses == (absurd,)


def test_bounds_from_an_iterator_keep_their_hypotheses(space):
    bounds = [space.assume(sign, []) for sign in (a >= 0, a <= 0)]
    fact = space.squeeze(tends(a, t, 0), Squeeze(as_term(0), as_term(0)), iter(bounds), [])
    assert fact.hypotheses == {a >= 0, a <= 0}


def test_signs_of_coefficients_from_an_iterator_keep_their_hypotheses(space):
    function, (nonzero,) = 1 / (a * t), (1 / a).side_conditions
    signs = iter([space.assume(nonzero, [])])
    fact = space.squeeze(tends(function, t, 0), Squeeze(function, function), [], signs)
    assert fact.hypotheses == {nonzero}


def test_side_conditions_from_an_iterator_stay_in_the_theorem(space):
    statement = equal(1 / a, 1 / a)
    existence = (space.assume(condition, []) for condition in statement.side_conditions)
    assert (
        space.conclude(statement, space.combine([], SCALAR), existence).hypotheses
        == statement.side_conditions
    )


def test_a_polynomial_of_another_workspace_has_no_trace(space):
    other = Workspace()
    other.plain.poly(a)  # Its later letters are then the ones that `space` will give to A, B and C.
    for product in (A @ B @ C, C @ B @ A):
        with pytest.raises(Rejected):
            space.alphabet.trace(other.plain.poly(product))
    assert space.plain.poly(tr(A @ B @ C)) != space.plain.poly(tr(C @ B @ A))


def test_a_lemma_keeps_the_symmetry_that_its_proof_took_for_granted():
    space = Workspace([symmetric(A)])
    theorem = space.conclude(equal(A, A.T), space.combine([], (n, n)), [])
    with pytest.raises(Rejected):
        as_law(theorem, "self-transpose", "symmetry", [])
    assert as_law(theorem, "self-transpose", "symmetry", [A >= 0]).hypotheses == (A >= 0,)


def test_a_rule_for_every_index_cannot_be_renamed_into_one_for_a_single_index():
    law = LAWS["diag-sign"]
    with pytest.raises(Rejected):
        as_law(law, "one-entry", "one entry", law.hypotheses)


def test_an_index_stays_tied_when_its_hypothesis_comes_from_one_of_two_cases(space):
    entry = space.assume(A[i, i] >= 0, [])
    joined = space.cases(a > 0, entry, entry)
    values = {schema.P: space.plain.poly(A), schema.e: space.plain.poly(i)}
    with pytest.raises(Rejected, match="not arbitrary"):
        space.instantiate(LAWS["diag-sign"], values, [joined])


def test_a_size_cannot_contradict_the_shape_of_a_value(space):
    with pytest.raises(Rejected, match="wrong shape"):
        space.instantiate(LAWS["det-transpose"], {schema.P: space.plain.poly(A)}, sizes={n: k})
