"""The rule for limits: what it accepts, and each way in which it could be misused."""

import pickle
from fractions import Fraction

import pytest
import sympy
from hypothesis import example, given
from hypothesis import strategies as st

from fisym.authoring import (
    Coordinate,
    I,
    Matrix,
    Named,
    Scalar,
    dimensions,
    eigmin,
    grad,
    inv,
    ones,
    oo,
    sin,
    size,
    sqrt,
    tends,
    tr,
    unequal,
)
from fisym.errors import InputError
from fisym.logic.kernel.laws import LAWS
from fisym.logic.kernel.limits import LIMITS, Squeeze, conditions_needed
from fisym.logic.kernel.polynomials import Rejected, number
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.latex import LATEX
from fisym.logic.terms.nodes import as_term
from fisym.logic.terms.schema import A as FRAME
from fisym.logic.terms.schema import P, Q
from tests.kernel.meaning import Meaning

n, k = dimensions("n k")
A, B, C = Matrix("A", n, n), Matrix("B", n, n), Matrix("C", n + k, n + k)
S = Named("S", A + B)
t, c, x = Scalar("t"), Scalar("c"), Scalar("x")
i = Coordinate("i", n)
ZERO = as_term(0)


@pytest.fixture
def space():
    return Workspace()


def assumed(space, relation):
    return space.assume(relation, [assumed(space, condition) for condition in relation.side_conditions])


def itself(limit):
    return Squeeze(*(limit.function if side * limit.direction >= 0 else None for side in (1, -1)))


def test_a_rational_limit_agrees_with_sympy_wherever_its_conditions_hold():
    s, compared = sympy.Symbol("s"), []

    @example([1, 2, 1, 1, 1, 0, 1], False)
    @example([1, 2, -1, 1, 1, 0, 1], False)
    @given(st.lists(st.integers(-2, 2), min_size=7, max_size=7), st.booleans())
    def run(numbers, at_zero):
        a0, a1, a2, b0, b1, b2, constant = numbers

        def function(t, c):
            return (
                (a0 + a1 * c * t + a2 * t**2) / (b0 + b1 * t + (b2 + c) * t**2 * int(a1 != 2)) / (1 + c * c)
            )

        finite = (0, 1, a2 / (b2 + c), Fraction(a0, b0 or 1), a1 * c / (b1 or 1))
        for guess in (*(value / (1 + c * c) for value in finite), oo, -oo):
            space = Workspace()
            limit = tends(function(t, c), t, guess, at_zero=at_zero)
            try:
                conditions = conditions_needed(space.plain, limit, itself(limit))
            except Rejected:
                continue
            meaning = Meaning(space.alphabet, {"c": [[constant]]})
            values = [
                (predicate, meaning.poly(poly)[0][0])
                for predicate, (poly,) in (*conditions, *map(space.plain.judgement, limit.side_conditions))
            ]
            if all(value > 0 if predicate == "definite" else value != 0 for predicate, value in values):
                actual = sympy.limit(function(s, sympy.Integer(constant)), s, 0 if at_zero else sympy.oo)
                stated = guess if limit.direction else meaning.poly(space.plain.poly(limit.value))[0][0]
                assert stated == actual
                compared.append(actual)

    run()
    assert len(set(compared)) > 4 and {oo, -oo} <= set(compared)


def test_a_limit_needs_its_dominant_coefficient(space):
    limit = tends(1 / (1 + c * t), t, 0)
    fact = space.squeeze(limit, itself(limit), [], [assumed(space, unequal(c, 0))])
    theorem = space.conclude(limit, fact, [])
    assert (theorem.hypotheses, theorem.cites) == ((unequal(c, 0),), {LIMITS})
    for premises in ([], [assumed(space, c >= 0)], [assumed(space, unequal(1 + c, 0))]):
        with pytest.raises(Rejected):
            space.squeeze(limit, itself(limit), [], premises)


def test_a_limit_is_never_instantiated_or_assumed(space):
    limit = tends(c * t, t, oo)
    theorem = space.conclude(limit, space.squeeze(limit, itself(limit), [], [assumed(space, c > 0)]), [])
    with pytest.raises(Rejected, match="cannot be instantiated"):
        space.instantiate(theorem, {c: space.plain.poly(1 / t)}, [assumed(space, 1 / t > 0)])
    with pytest.raises(Rejected, match="cannot be instantiated"):
        space.instantiate(theorem, {}, [assumed(space, c > 0)], {n: k})
    with pytest.raises(Rejected, match="cannot be a hypothesis"):
        space.assume(limit, [])
    same = space.instantiate(theorem, {}, [assumed(space, c > 0)])
    with pytest.raises(Rejected):
        space.conclude(tends(c * t, t, oo, fixed=[]), same, [])
    with pytest.raises(Rejected):
        space.rewrite(same, space.combine([], number(1).shape))


@pytest.mark.parametrize(
    "limit",
    [
        tends(t / (1 + t), t, 0),
        tends(t / (1 + t), t, 1, at_zero=True),
        tends(t * c, t, 0),
        tends(1 / (t - t), t, 0),
        tends(0 / (t - t), t, 0),
        tends(sqrt(t) / (1 + sqrt(t)), t, 0),
        tends(tr(inv(t * A)), t, 0),
        tends(sin(t) / t, t, 0),
        tends(t / (1 + t), t, oo),
        tends(t, t, oo, at_zero=True),
        tends(t - t, t, oo),
        tends(c / t, t, 0, fixed=[]),
        tends(tr(A) / size(n), n, 0),
    ],
    ids=str,
)
def test_a_function_that_is_not_its_own_bound_is_rejected(space, limit):
    with pytest.raises(Rejected):
        conditions_needed(space.plain, limit, itself(limit))


@pytest.mark.parametrize(
    ("coefficient", "fixed", "is_constant"),
    [
        (tr(A), [A], True),
        (size(n), [A], True),
        (size(n), [i], True),
        (tr(S @ S), [S], True),
        (tr(S), [A, B], True),
        (size(n + k), [C], True),
        (size(n + k), [n, k], True),
        (tr(ones(n).T @ A @ ones(n)), [A], True),
        (tr(A), [n], False),
        (tr(A), [S], False),
        (A[i, i], [A], False),
        (size(n), [C], False),
        (size(n + k), [n], False),
        (tr(I(k)), [A], False),
        (tr(ones(k).T @ ones(k)), [A], False),
        (tr(grad(tr(Named("T", A @ B)), A)), [Named("T", A @ B), A], False),
    ],
    ids=str,
)
def test_a_coefficient_must_be_made_of_fixed_names(space, coefficient, fixed, is_constant):
    limit, bound = tends(x, t, 0, fixed=fixed), coefficient / t
    bounds = [assumed(space, x >= 0), assumed(space, x <= bound)]
    premises = [space.assume(unequal(1, 0), [])]
    if is_constant:
        assert space.squeeze(limit, Squeeze(ZERO, bound), bounds, premises).predicate == limit
    else:
        with pytest.raises(Rejected, match="fixed coefficients"):
            space.squeeze(limit, Squeeze(ZERO, bound), bounds, premises)


@pytest.mark.parametrize("compound", [c + x, c * x, -x, x**2, 1 / x, inv(x)], ids=str)
def test_a_substitution_cannot_fix_what_is_not_a_name(space, compound):
    limit = tends(c + 1 / t, t, 2, fixed=[c])
    with pytest.raises(InputError, match="can be fixed"):
        limit.xreplace({c: compound})
    named = limit.xreplace({c: Named("d", compound)})
    with pytest.raises(Rejected, match="not the limit"):
        conditions_needed(space.plain, named, itself(named))


def test_a_limit_prints_the_names_that_it_was_given_as_fixed():
    limit = tends(size(k) / size(n), n, 0, fixed=[k])
    assert str(limit.func(*limit.args[:4], False, *limit.fixed)) == "k/n → 0 as n → ∞, with k fixed"


def test_both_bounds_are_needed_and_compared_with_what_was_derived(space):
    limit = tends(x, t, 0, fixed=[], at_zero=True)
    below, above = assumed(space, x >= 0), assumed(space, x <= t)
    assert space.squeeze(limit, Squeeze(ZERO, t), [below, above], []).hypotheses == {x >= 0, x <= t}
    for squeeze, bounds in [
        (Squeeze(None, t), [above]),
        (Squeeze(ZERO, t), [above]),
        (Squeeze(ZERO, t), [above, below]),
        (Squeeze(ZERO, t**2), [below, above]),
        (Squeeze(ZERO, 1 + t), [below, assumed(space, x <= 1 + t)]),
    ]:
        with pytest.raises(Rejected):
            space.squeeze(limit, squeeze, bounds, [])


def test_an_infinite_limit_needs_the_sign_of_its_bound(space):
    limit, bound = tends(x, t, oo, fixed=[c]), [assumed(space, x >= c * t)]
    assert space.squeeze(limit, Squeeze(c * t, None), bound, [assumed(space, c > 0)])
    for sign in (unequal(c, 0), c >= 0, c < 0):
        with pytest.raises(Rejected):
            space.squeeze(limit, Squeeze(c * t, None), bound, [assumed(space, sign)])


def test_only_a_proviso_that_comes_true_is_discharged(space):
    limit, one = tends(x, t, oo, fixed=[c]), space.positive(1)

    def resting_on(proviso, fact):
        """The same fact, with the proviso among its hypotheses."""
        assumption = assumed(space, proviso)
        return space.instantiate(LAWS["sum"], {P: fact.poly, Q: number(0)}, [fact, nothing(assumption)])

    def nothing(sign):
        weak = space.instantiate(LAWS["weaken"], {P: sign.poly}, [sign])
        return space.instantiate(LAWS["congruence"], {P: sign.poly, FRAME: number(0)}, [weak])

    def with_proviso(proviso, *signs):
        bound = resting_on(proviso, assumed(space, x >= t))
        assert proviso in bound.hypotheses
        return space.squeeze(limit, Squeeze(t, None, (proviso,)), [bound], [one, *signs])

    assert with_proviso(t > c).hypotheses == {x >= t}
    assert with_proviso(c * t > 1, assumed(space, c > 0)).hypotheses == {x >= t, c > 0}
    for proviso in (t < c, c * t > 1, x > 0, c > 0, t > x):
        with pytest.raises(Rejected):
            with_proviso(proviso)
    # The sign that makes a proviso come true keeps that proviso, if it rests on it.
    sign = assumed(space, c > 0)
    values = {P: sign.poly, Q: number(0)}
    circular = space.instantiate(LAWS["sum-strict"], values, [sign, nothing(assumed(space, c * t > 1))])
    assert (c * t > 1) in with_proviso(c * t > 1, circular).hypotheses


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: tends(A, t, 0), "norm or an entry"),
        (lambda: tends(x, t, x, fixed=[]), "must stay constant"),
        (lambda: tends(x, t, t), "must stay constant"),
        (lambda: tends(x, n, 0, fixed=[A]), "cannot move"),
        (lambda: tends(x, eigmin(S), 0, fixed=[A, B]), "cannot move"),
        (lambda: tends(x, 3, 0), "cannot move"),
        (lambda: tends(x, t, 0, fixed=[tr(A)]), "can be fixed"),
        (lambda: tends(x, t, 0, fixed=c), "list of names"),
    ],
)
def test_an_ill_formed_limit_is_refused(build, cause):
    with pytest.raises(InputError, match=cause):
        build()


def test_a_limit_says_what_is_fixed_and_survives_pickling():
    written = {
        tends(c / t, t, 0): "c/t → 0 as t → ∞",
        tends(c / t, t, 0, fixed=[]): "c/t → 0 as t → ∞, with nothing fixed",
        tends(-x, n, -oo, fixed=[c, k, x]): "−x → −∞ as n → ∞, with c, k and x fixed",
        tends(x, tr(S), oo, fixed=[c], at_zero=True): "x → ∞ as tr(S) → 0⁺, with c fixed",
    }
    for limit, text in written.items():
        assert str(limit) == text and "∞" not in LATEX.write(limit)
        assert pickle.loads(pickle.dumps(limit)) == limit == limit.func(*limit.args)
    assert tends(tr(A) * c / t, t, 0).fixed == (A, c, size(n))
