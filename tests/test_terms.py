import gc
import pickle
import weakref

import pytest
import sympy

from fisym import InputError
from fisym.authoring import I, Matrix, Named, RandomVector, Scalar, block, cov, dimensions, inv, sqrt, tr

n, k = dimensions("n k")
A, L, c, u = Matrix("A", n, n), Matrix("L", n, k), Scalar("c"), RandomVector("u", n)


@pytest.mark.parametrize(
    ("term", "simplified"),
    [(sqrt(A**2), A), (A @ inv(A), I(n)), (A.T.T, A), (c / c, c**0), (tr(A) - tr(A), 0 * c), (A + A, 2 * A)],
)
def test_terms_do_not_rewrite_themselves(term, simplified):
    assert term != simplified and str(term) != str(simplified)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: L @ L, "multiply n × k by n × k"),
        (lambda: A + L, "n × n and n × k"),
        (lambda: A + 1, "identity"),
        (lambda: inv(L), "not square"),
        (lambda: L >= L, "square"),
        (lambda: block([[A, L.T]]), "one row"),
        (lambda: u.T, "cov"),
        (lambda: 0.5 * A, "exact number"),
        (lambda: 0 < A < I(n), "one relation at a time"),
    ],
)
def test_a_misfit_is_refused_when_it_is_built(build, message):
    with pytest.raises(InputError, match=message):
        build()


def test_terms_are_sympy_nodes():
    term = Named("S", L @ L.T + cov(u)) @ inv(A)
    assert pickle.loads(pickle.dumps(term)) == term
    assert (L.T @ A).xreplace({A: inv(A)}) == L.T @ inv(A)
    assert r"\mathbf{A}^{-1}" in sympy.latex(term)
    assert (L.T @ A).doit() == sympy.MatrixSymbol("L", n, k).T * sympy.MatrixSymbol("A", n, n)


@pytest.mark.parametrize("foreign", [sympy.Matrix([[1, 2], [3, 4]]), sympy.MatrixSymbol("Q", 2, 2)])
def test_a_sympy_matrix_that_is_substituted_is_refused_and_not_dropped(foreign):
    M, N = Matrix("M", 2, 2), Matrix("N", 2, 2)
    for term in (M @ N, N @ M, c * M, -M, M + N, inv(M), M / c, cov(M @ RandomVector("v", 2))):
        with pytest.raises(InputError, match="not a term"):
            term.subs(M, foreign)


def test_a_number_that_is_substituted_stays_in_its_product():
    assert (c * A).subs(c, 2) == 2 * A
    assert (-c * A).subs(c, 2).variables == {A} and str((-c * A).subs(c, 2)) == "−2A"


def test_equal_terms_are_one_object_and_others_differ():
    assert inv(A) @ L is inv(Matrix("A", n, n)) @ L is pickle.loads(pickle.dumps(inv(A) @ L))
    alike = [A, Matrix("A", k, k), Matrix("B", n, n), Scalar("A"), RandomVector("A", n), Named("A", I(n))]
    assert len({*alike, A + I(n), I(n) + A, A @ I(n), A**1, A**2}) == len(alike) + 5


def test_a_term_that_nothing_uses_is_freed():
    named = Named("Forgotten", inv(A))
    assert named.definition.left is named
    gone = weakref.ref(named)
    del named
    gc.collect()
    assert gone() is None


def test_side_conditions_come_innermost_first():
    assert list(map(str, inv(sqrt(inv(A))).side_conditions)) == [
        "A is invertible",
        "A⁻¹ ≥ 0",
        "(A⁻¹)^(1/2) is invertible",
    ]
