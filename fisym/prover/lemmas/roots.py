"""Roots of matrices that commute, and of a matrix between 0 and I."""

from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import equal
from fisym.logic.terms.schema import A, P, Q, S, c, n
from fisym.logic.terms.vocabulary import I, inv, sqrt
from fisym.prover.derivations import Derivation, Grounds, calc, show
from fisym.prover.textbook import law, lemma

R = Matrix("R", n, n)
_COMMUTING = "the root of a product of commuting matrices"
_GIVEN = R > 0, P > 0, Q > 0, equal(Q @ R, R @ Q)
_QUOTIENT = inv(sqrt(R)) @ Q


def _by_its_square(root: Term) -> Derivation:
    """Both sides are semidefinite, and their squares are equal."""
    commutes = show(equal(inv(sqrt(R)) @ Q, Q @ inv(sqrt(R))), by=law("root-commutes", P=R, S=R, A=Q))
    sign = show(_QUOTIENT >= 0, by=[commutes, law("commuting", P=inv(sqrt(R)), Q=Q)])
    squares = calc(_QUOTIENT**2).eq(inv(R) @ Q**2, by=commutes).eq(root**2)
    return show(equal(_QUOTIENT, root), by=[sign, squares, law("root-unique", P=_QUOTIENT, Q=root)])


@lemma(_COMMUTING, *_GIVEN, equal(R @ P, Q**2), equal(_QUOTIENT, sqrt(P)), use="cited")
def root_of_quotient() -> Grounds:
    return _by_its_square(sqrt(P))


@lemma(_COMMUTING, *_GIVEN, equal(R, Q**2 @ P), equal(_QUOTIENT, inv(sqrt(P))), use="cited")
def inverse_root_of_multiple() -> Grounds:
    return _by_its_square(inv(sqrt(P)))


# With a factor, since a goal must have the very form of a conclusion.
@lemma("a root of what is at most I is larger", c >= 0, P >= 0, P <= I(n), c * sqrt(P) >= c * P)
def root_above() -> Grounds:
    squares = calc(sqrt(P) ** 2 - P**2).eq(sqrt(P) @ (I(n) - P) @ sqrt(P)).ge(0)
    order = show(sqrt(P) >= P, by=[squares, law("root-order", P=sqrt(P), Q=P)])
    return [order, law("scale", c=c, P=sqrt(P) - P)]


@lemma(
    "a semidefinite matrix commutes with whatever its square does",
    *(P >= 0, S >= 0, equal(P @ P @ A, A @ S @ S), equal(P @ A, A @ S)),
    proper=[P, S],
)
def commutes_with_square() -> Grounds:
    roots = [show(equal(sqrt(M @ M), M), by=law("root-unique", P=sqrt(M @ M), Q=M)) for M in (P, S)]
    return [*roots, law("root-commutes", P=P @ P, S=S @ S, A=A)]
