"""Each rule of the workspace gives facts that hold on exact matrices, and rejects a wrong use."""

import ast
from collections import Counter
from fractions import Fraction
from itertools import islice, product
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fisym.authoring import (
    Coordinate,
    I,
    Matrix,
    Named,
    RandomVector,
    Scalar,
    cos,
    cov,
    det,
    dimensions,
    equal,
    inv,
    invertible,
    log,
    pi,
    sin,
    sqrt,
    stack,
    symmetric,
    tr,
)
from fisym.errors import InputError
from fisym.logic.kernel import alphabet as alphabet_module
from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.analysis import ANGLES
from fisym.logic.kernel.polynomials import Poly, Rejected, TooLarge
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.workspace import Multiple, Workspace
from fisym.logic.terms.dimensions import OMEGA, ONE
from fisym.prover.algebra import below
from fisym.prover.automatic import find_proof, open_scope
from fisym.prover.textbook import library
from tests import exact
from tests.kernel.meaning import Meaning
from tests.prover.own_judgement import models, value
from tests.prover.test_random_claims import STEPS, well_formed_claims

n, k = dimensions("n k")
A, B, X = Matrix("A", n, n), Matrix("B", n, n), Matrix("X", n, k)
c, t = Scalar("c"), Scalar("t")
x, y = RandomVector("x", n), RandomVector("y", k)
COMMUTE = equal(A @ B, B @ A)


@st.composite
def commuting_values(draw):
    """A and B commute, and c is 0."""
    random, rows, columns = (
        Random(draw(st.integers(0, 10**6))),
        draw(st.integers(1, 3)),
        draw(st.integers(1, 3)),
    )
    a = exact.draw(random, rows, rows)
    values = {
        "A": a,
        "B": exact.add(exact.times(a, a), exact.eye(rows)),
        "X": exact.draw(random, rows, columns),
    }
    values |= {"x": exact.draw(random, rows, 4), "y": exact.draw(random, columns, 4), "Omega": [[4]]}
    return values | {"n": [[rows]], "k": [[columns]], "c": [[0]], "t": exact.draw(random, 1, 1)}


@pytest.fixture
def space():
    return Workspace()


def word(space, term):
    return spelling(space.plain.poly(term))


def at(space, law, *premises, sizes=None, **terms):
    law = library().by_name[law].theorem
    variables = {v.name: v for relation in (*law.hypotheses, law.conclusion) for v in relation.variables}
    values = {variables[name]: space.plain.poly(term) for name, term in terms.items()}
    return space.instantiate(law, values, premises, sizes)


@pytest.mark.long
def test_a_polynomial_has_the_value_of_its_term():
    compared = 0
    for claim, statement, random in islice(well_formed_claims(3), 250):
        space = Workspace(statement.setting.hypotheses)
        left = space.plain.poly(statement.links[0].left)
        for values in islice(models(claim, random), 3):
            meaning = Meaning(space.alphabet, values)
            try:
                expected = value(ast.parse(claim.statement, mode="eval").body.left, values)
                assert exact.compare("==", meaning.poly(left), expected) is not False, claim
                flipped = meaning.poly(space.alphabet.transpose(left))
                assert exact.compare("==", flipped, exact.flip(expected)) is not False, claim
                compared += exact.is_exact(expected)
            except (exact.Undefined, exact.Unclear):
                continue
    assert compared > 400


@pytest.mark.long
def test_every_fact_of_a_certificate_holds():
    checked = Counter()
    for claim, statement, random in islice(well_formed_claims(4), 250):
        if not claim.meant_true:
            continue
        try:
            scope = open_scope(statement.setting.hypotheses, statement.links)
        except InputError:
            continue
        facts = list(below(filter(None, [find_proof(scope, statement.links[0], STEPS)])))
        for values in islice(models(claim, random), 3):
            meaning = Meaning(scope.workspace.alphabet, values)
            try:
                truths = {fact: meaning.holds(fact) for fact in facts}
            except exact.Unclear:
                continue
            if all(truths[fact] for fact in facts if fact.rule == "assume"):
                assert False not in truths.values(), claim
                checked.update(fact.rule for fact in facts if truths[fact])
    assert checked.keys() >= {"assume", "combine", "instantiate", "partition", "congruent", "rewrite"}, (
        checked
    )


@given(commuting_values())
def test_a_covariance_is_a_product_with_a_transpose(values):
    space = Workspace()
    poly = space.plain.poly(cov(stack(A @ x - X @ y, y), t * x))
    top = exact.subtract(exact.times(values["A"], values["x"]), exact.times(values["X"], values["y"]))
    expected = exact.times(top + values["y"], exact.flip(exact.scale(values["t"][0][0], values["x"])))
    assert Meaning(space.alphabet, values).poly(poly) == expected


@given(commuting_values())
def test_assume_define_and_positive(values):
    space = Workspace()
    named = Named("N", X.T @ A @ X)
    facts = [space.assume(COMMUTE, []), space.define(word(space, named)), space.positive(Fraction(1, 3))]
    assert all(map(Meaning(space.alphabet, values).holds, facts))
    assert [fact.hypotheses for fact in facts] == [{COMMUTE}, set(), set()]


@given(commuting_values(), st.lists(st.sampled_from([n, k, ONE, n + 2]), min_size=1, max_size=3))
def test_partition(values, sizes):
    space = Workspace()
    facts = space.partition(sizes)
    assert len(facts) == len(sizes) * (len(sizes) + 1) // 2 + 1
    assert all(map(Meaning(space.alphabet, values).holds, facts))


@given(commuting_values(), *[st.lists(st.sampled_from([n, k, ONE]), max_size=2)] * 3)
def test_refine(values, before, inner, after):
    space, inner = Workspace(), [n, *inner]
    facts = space.refine([*before, sum(inner), *after], len(before), inner)
    assert len(facts) == len(before + inner + after)
    assert all(map(Meaning(space.alphabet, values).holds, facts))


@given(commuting_values())
def test_combine_gives_a_true_equation_or_rejects(values):
    space = Workspace()
    equations = [space.assume(h, []) for h in (COMMUTE, equal(c, 0), equal(c * I(k), 0), equal(c * X, 0))]
    words = ["", *[word(space, term) for term in (A, X, X.T, X.T @ A.T, t)]]
    meaning, accepted = Meaning(space.alphabet, values), 0
    for left, equation, right, shape in product(
        words, equations, words, [(n, n), (n, k), (k, k), (ONE, ONE)]
    ):
        try:
            fact = space.combine([Multiple(Fraction(-2, 3), word(space, t), left, equation, right)], shape)
        except Rejected:
            continue
        assert space.alphabet.check(fact.poly).terms and meaning.holds(fact)
        assert fact.hypotheses == equation.hypotheses
        accepted += 1
    assert accepted > 20


@given(commuting_values())
def test_rewrite_congruent_and_instantiate(values):
    space = Workspace()
    poly, commute = space.plain.poly, space.assume(COMMUTE, [])
    unit = at(space, "weaken", at(space, "identity", sizes={n: n}), P=I(n))
    square = at(space, "congruence", unit, P=I(n), A=A)
    facts = [
        square,
        space.rewrite(square, commute),
        space.congruent(poly(det(A @ B)), poly(det(B @ A)), [commute]),
        space.congruent(poly(sqrt(A @ B)), poly(sqrt(B @ A)), [commute]),
        at(space, "congruence", square, P=A.T @ A, A=x),
        at(space, "sylvester", A=X, D=X.T @ B),
    ]
    assert False not in map(Meaning(space.alphabet, values).holds, facts)
    assert facts[1].poly == poly(A.T @ A + A @ B - B @ A)


@given(
    commuting_values(),
    st.integers(-3, 3),
    st.integers(0, 2),
    st.integers(-12, 12),
    st.sampled_from([sin, cos]),
)
def test_expand_angle(values, first, second, twelfths, function):
    space = Workspace()
    angle = first * t + second * tr(A) * t + Fraction(twelfths, 12) * pi + Fraction(1, 2)
    fact = space.expand_angle(word(space, function(angle)))
    assert abs(Meaning(space.alphabet, values).poly(fact.poly)[0][0]) < 1e-9
    assert fact.cites == {ANGLES}


def test_conclude_compares_with_the_statement(space):
    commute = space.assume(COMMUTE, [])
    a, b = word(space, A), word(space, B)
    goal = equal(A @ A @ B, B @ A @ A)
    right = [Multiple(1, "", a, commute, ""), Multiple(1, "", "", commute, a)]
    theorem = space.conclude(goal, space.combine(right, (n, n)), [])
    assert (theorem.hypotheses, theorem.conclusion) == ((COMMUTE,), goal)
    other = space.assume(equal(A @ B, -B @ A), [])
    for change in (
        {"coefficient": 2},
        {"left": b},
        {"right": a},
        {"equation": other},
        {"scalars": word(space, c)},
    ):
        with pytest.raises(Rejected):
            space.conclude(goal, space.combine([right[0]._replace(**change), right[1]], (n, n)), [])


def test_a_theorem_carries_the_symmetries_that_its_letters_take_for_granted():
    space = Workspace([A > 0, B >= A, equal(B, 0), symmetric(A @ B)])
    theorem = space.conclude(equal(A.T, A), space.combine([], (n, n)), [])
    assert theorem.hypotheses == (symmetric(A),)
    assert space.plain.poly(B.T) != space.plain.poly(B)
    with pytest.raises(Rejected):
        elsewhere = Workspace()
        elsewhere.instantiate(theorem, {}, [elsewhere.combine([], (n, n))])


def test_values_are_put_in_all_at_once(space):
    theorem = space.conclude(COMMUTE, space.assume(COMMUTE, []), [])
    swapped = equal(B @ (A + B), (A + B) @ B)
    fact = space.instantiate(
        theorem, {A: space.plain.poly(B), B: space.plain.poly(A + B)}, [space.assume(swapped, [])]
    )
    assert (fact.predicate, fact.arguments) == space.plain.judgement(swapped)


def test_an_abbreviation_follows_the_values_of_its_variables(space):
    named = Named("N", A @ A)
    theorem = space.conclude(named.definition, space.define(word(space, named)), [])
    assert not space.instantiate(theorem, {A: space.plain.poly(B)}).poly.terms
    assert space.plain.poly(Named("N", B @ B)) != space.plain.poly(named)


def test_a_letter_that_hit_a_limit_does_not_stay_behind_as_symmetric(space, monkeypatch):
    named = Named("N", A @ B)
    space.plain.poly(A @ B)
    with monkeypatch.context() as patch, pytest.raises(TooLarge):
        patch.setattr("fisym.logic.kernel.polynomials.MAX_DEGREE", 1)
        space.plain.poly(named)
    assert space.plain.poly(named.T) != space.plain.poly(named)
    with monkeypatch.context() as patch:
        patch.setattr(alphabet_module, "MAX_LETTERS", len(space.alphabet.letters) + 1)
        inverse = space.plain.poly(inv(A))
        with pytest.raises(TooLarge):
            space.plain.poly(X)
    assert space.alphabet.transpose(inverse) == space.plain.poly(inv(A.T)) != inverse


def test_a_huge_multiple_of_an_angle_is_refused(space):
    with pytest.raises(TooLarge):
        space.expand_angle(word(space, cos(10**9 * t)))


def _commute(s):
    return s.assume(COMMUTE, [])


def _multiple(s, coefficient=1, scalars="", left="", right="", shape=(n, n), relation=COMMUTE):
    return s.combine([Multiple(coefficient, scalars, left, s.assume(relation, []), right)], shape)


e = Coordinate("e", n)
WRONG_USES = {
    "assuming an inverse": lambda s: s.assume(equal(A @ inv(A), I(n)), []),
    "paying with another condition": lambda s: s.assume(inv(A) > 0, [s.assume(invertible(B), [])]),
    "assuming a root": lambda s: s.assume(equal(sqrt(A), B), [s.assume(symmetric(A), [])]),
    "defining a variable": lambda s: s.define(word(s, A)),
    "defining nothing": lambda s: s.define("?"),
    "zero as positive": lambda s: s.positive(0),
    "a float as positive": lambda s: s.positive(0.5),
    "a fraction that overflows as positive": lambda s: s.positive(Fraction(np.int64(2))),
    "a coefficient that overflows": lambda s: _multiple(s, coefficient=Fraction(np.int64(2))),
    "a size that only equals a dimension": lambda s: s.alphabet.root(Poly(s.plain.poly(t).terms, (1, 1))),
    "congruence with a float": lambda s: s.congruent(
        s.plain.poly(sin(t)),
        Poly(dict.fromkeys(s.plain.poly(sin(t)).terms, 1.0), (ONE, ONE)),
        [s.combine([], (ONE, ONE))],
    ),
    "an empty partition": lambda s: s.partition([]),
    "refining a slot into parts of another size": lambda s: s.refine([n, n + k], 0, [n, k]),
    "refining a slot that is not there": lambda s: s.refine([n, n + k], -1, [n, k]),
    "a float coefficient": lambda s: _multiple(s, coefficient=0.5),
    "a word that does not fit": lambda s: _multiple(s, left=word(s, X)),
    "an unknown letter": lambda s: _multiple(s, right="?"),
    "a matrix as a scalar factor": lambda s: _multiple(s, scalars=word(s, A)),
    "a scalar inside a word": lambda s: _multiple(s, left=word(s, c)),
    "a sum of the wrong shape": lambda s: _multiple(s, shape=(k, k)),
    "combining an inequality": lambda s: _multiple(s, relation=A >= 0),
    "rewriting with an inequality": lambda s: s.rewrite(_commute(s), s.assume(A >= 0, [])),
    "rewriting across shapes": lambda s: s.rewrite(_commute(s), s.assume(equal(X, 0), [])),
    "rewriting no argument": lambda s: s.rewrite(_commute(s), _commute(s), 1),
    "congruence without equality": lambda s: s.congruent(
        s.plain.poly(det(A)), s.plain.poly(det(B)), [_commute(s)]
    ),
    "congruence of two functions": lambda s: s.congruent(
        s.plain.poly(sin(t)), s.plain.poly(cos(t)), [s.combine([], (ONE, ONE))]
    ),
    "congruence of a multiple": lambda s: s.congruent(
        s.plain.poly(2 * det(A)), s.plain.poly(det(A)), [s.combine([], (n, n))]
    ),
    "congruence of a sum": lambda s: s.congruent(
        s.plain.poly(1 + det(A)), s.plain.poly(det(A)), [s.combine([], (n, n))]
    ),
    "congruence of variables": lambda s: s.congruent(s.plain.poly(A), s.plain.poly(B), []),
    "congruence of one variable": lambda s: s.congruent(s.plain.poly(A), s.plain.poly(A), []),
    "a look-alike of a theorem": lambda s: s.instantiate(
        SimpleNamespace(hypotheses=(), conclusion=COMMUTE, cites=()), {}
    ),
    "factors that do not fit": lambda s: s.plain.poly(X) @ s.plain.poly(A),
    "scaling by a matrix": lambda s: s.plain.poly(X).scaled(s.plain.poly(A)),
    "expanding a logarithm": lambda s: s.expand_angle(word(s, log(t))),
    "a nested radical": lambda s: s.expand_angle(word(s, cos(pi / 8))),
    "a missing premise": lambda s: at(s, "right-inverse", P=A),
    "a premise about another matrix": lambda s: at(s, "right-inverse", s.assume(invertible(B), []), P=A),
    "a weaker premise": lambda s: at(s, "definite-invertible", s.assume(A >= 0, []), P=A),
    "a square law at an oblong matrix": lambda s: at(
        s, "one-sided", s.assume(equal(X.T @ X, I(k)), []), P=X.T, Q=X
    ),
    "two sizes for one dimension": lambda s: at(s, "det-product", P=A, Q=X.T @ X),
    "a size against a value": lambda s: at(s, "det-transpose", P=A, sizes={n: k}),
    "a variable left at the old size": lambda s: at(s, "det-product", P=X.T @ X),
    "a size for a number": lambda s: at(s, "one-by-one", X=Matrix("Y", 1, 1), sizes={ONE: n}),
    "a 1 × 1 law at any order": lambda s: at(s, "one-by-one", X=A),
    "a matrix for a scalar": lambda s: at(s, "pythagoras", t=Matrix("Y", 1, 1)),
    "a vector for a coordinate": lambda s: at(s, "coordinate", e=Matrix("u", n, 1)),
    "a multiple of a coordinate": lambda s: at(s, "coordinate", e=2 * e),
    "a sum of coordinates": lambda s: at(s, "coordinate", e=e + Coordinate("f", n)),
    "a matrix for a random vector": lambda s: at(s, "markov", s.assume(t > 0, []), z=X, t=t),
    "a size for OMEGA": lambda s: at(s, "identity", sizes={OMEGA: n}),
    "a size for the number 1": lambda s: at(s, "identity", sizes={ONE: n}),
    "a fact as a theorem": lambda s: s.instantiate(_commute(s), {}),
    "a fact from elsewhere": lambda s: s.conclude(equal(A, A), Workspace().combine([], (n, n)), []),
    "concluding without existence": lambda s: s.conclude(equal(inv(A), inv(A)), s.combine([], (n, n)), []),
    "concluding at another shape": lambda s: s.conclude(equal(A, A), s.combine([], (k, k)), []),
    "concluding something stronger": lambda s: s.conclude(A > 0, s.assume(A >= 0, []), []),
    "expanding a determinant": lambda s: s.expand_angle(word(s, det(A))),
    "expanding the cosine of a matrix": lambda s: s.expand_angle(
        spelling(s.alphabet.apply("cos", s.plain.poly(A)))
    ),
    "the root of an oblong matrix": lambda s: s.alphabet.root(s.plain.poly(X)),
    "the trace of an oblong matrix": lambda s: s.alphabet.trace(s.plain.poly(X)),
    "abbreviating a float": lambda s: s.alphabet.named("N", Poly({("", ""): 0.5}, (ONE, ONE))),
    "forging a theorem": lambda s: Theorem(object(), hypotheses=(), conclusion=COMMUTE, cites=frozenset()),
    "forging a fact": lambda s: Fact(None),
    "dropping a hypothesis": lambda s: setattr(_commute(s), "hypotheses", frozenset()),
}


@pytest.mark.parametrize("use", WRONG_USES)
def test_a_wrong_use_is_rejected(space, use):
    with pytest.raises(Rejected):
        WRONG_USES[use](space)
