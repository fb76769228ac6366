"""Diagonal matrices, from what they do to a column of the identity. The search is built on these too."""

from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.nodes import Term, as_term
from fisym.logic.terms.relations import diagonal, equal, invertible, symmetric, unequal, unit_diagonal
from fisym.logic.terms.schema import P, Q, c, e, n, u
from fisym.logic.terms.vocabulary import I, diag, inv, size, sqrt, tr
from fisym.prover.scripts import Script
from fisym.prover.textbook import basic, matched

_DIAGONAL = "diagonal matrices"


def _columns(proof: Script, *diagonals: Fact) -> list[Fact]:
    return [proof.law("diagonal-column", fact, P=fact.poly, e=e) for fact in diagonals]


def _own_diagonal(proof: Script, matrix: Term, entry: Term, *equations: Fact) -> Fact:
    """That diag M = M, since by these equations M only scales each column of the identity, by `entry`."""
    scaled = proof.zero(matrix @ e - entry * e, *equations)
    traces = map(proof.traced, (proof.algebra.times(proof.poly(e.T), scaled), proof.law("coordinate", e=e)))
    gap = diag(matrix) - matrix
    column = proof.zero(gap @ e, scaled, proof.law("diag-column", P=matrix, e=e), *traces)
    return proof.law("columns", column, A=gap, w=e)


def _is_diagonal(proof: Script, matrix: Term, entry: Term, *equations: Fact) -> Fact:
    return proof.moved(
        proof.law("diag-diagonal", P=matrix), matrix, _own_diagonal(proof, matrix, entry, *equations)
    )


@basic("a diagonal matrix is its own diagonal", diagonal(P), equal(diag(P), P))
def diag_of_diagonal(proof: Script) -> Fact:
    return _own_diagonal(proof, P, P[e, e], *_columns(proof, *proof.given))


@basic(_DIAGONAL, diagonal(P), symmetric(P))
def diagonal_symmetric(proof: Script) -> Fact:
    same = proof.law("diag-of-diagonal", *proof.given, P=P)
    return proof.zero(P - P.T, same, proof.transposed(same))


@basic(_DIAGONAL, diagonal(I(n)))
def diagonal_identity(proof: Script) -> Fact:
    return _is_diagonal(proof, I(n), as_term(1))


@basic(_DIAGONAL, diagonal(P), diagonal(Q), diagonal(P + c * Q))
def diagonal_sum(proof: Script) -> Fact:
    same = [proof.law("diag-of-diagonal", fact, P=fact.poly) for fact in proof.given]
    return proof.moved(proof.law("diag-diagonal", P=P + c * Q), P + c * Q, *same)


@basic(_DIAGONAL, diagonal(P), diagonal(Q), diagonal(P @ Q))
def diagonal_product(proof: Script) -> Fact:
    return _is_diagonal(proof, P @ Q, P[e, e] * Q[e, e], *_columns(proof, *proof.given))


@basic("diagonal matrices commute", diagonal(P), diagonal(Q), equal(P @ Q, Q @ P))
def diagonal_commute(proof: Script) -> Fact:
    return proof.law("diagonal-symmetric", proof.law("diagonal-product", *proof.given, P=P, Q=Q), P=P @ Q)


def _column_of_inverse(proof: Script) -> list[Fact]:
    """e = P_ee P⁻¹e, so P_ee and the entry of P⁻¹ are reciprocals."""
    undone = proof.law("left-inverse", proof.given[1], P=P)
    column = proof.zero(P[e, e] * inv(P) @ e - e, undone, *_columns(proof, proof.given[0]))
    traces = map(proof.traced, (proof.algebra.times(proof.poly(e.T), column), proof.law("coordinate", e=e)))
    return [column, *traces]


@basic(_DIAGONAL, diagonal(P), invertible(P), diagonal(inv(P)))
def diagonal_inverse(proof: Script) -> Fact:
    return _is_diagonal(proof, inv(P), inv(P)[e, e], *_column_of_inverse(proof))


@basic("unit diagonal", unit_diagonal(P), equal(P[e, e], 1))
def unit_entry(proof: Script) -> Fact:
    column = proof.zero(
        P[e, e] * e - e, proof.law("unit-diag", *proof.given, P=P), proof.law("diag-column", P=P, e=e)
    )
    return proof.zero(P[e, e] - 1, column, proof.law("coordinate", e=e))


@basic("the trace sums the diagonal", unit_diagonal(P), equal(tr(P), size(n)))
def unit_trace(proof: Script) -> Fact:
    traces = proof.traced(proof.law("unit-diag", *proof.given, P=P))
    return proof.zero(tr(P) - size(n), traces, proof.law("diag-trace", P=P))


@basic(_DIAGONAL, diagonal(P), invertible(P), invertible(P[e, e]))
def entry_invertible(proof: Script) -> Fact:
    return proof.by_left_inverse(inv(P)[e, e], P[e, e], *_column_of_inverse(proof))


@basic(_DIAGONAL, diagonal(P), invertible(P), invertible(P[e, e]), equal(inv(P) @ e, e / P[e, e]))
def inverse_column(proof: Script) -> Fact:
    reciprocal = proof.law("right-inverse", proof.given[2], P=P[e, e])
    return proof.zero(inv(P) @ e - e / P[e, e], reciprocal, _column_of_inverse(proof)[0])


@basic(_DIAGONAL, diagonal(P), P >= 0, equal(sqrt(P)[e, e] ** 2, P[e, e]))
def root_entry(proof: Script) -> Fact:
    gap, square = sqrt(P)[e, e] ** 2 - P[e, e], proof.law("root-square", proof.given[1], P=P)
    columns = _columns(proof, proof.given[0], proof.law("diagonal-root", *proof.given, P=P))
    column = proof.zero(gap * e, square, *columns)
    return proof.zero(gap, proof.algebra.times(proof.poly(e.T), column), proof.law("coordinate", e=e))


@basic("two different indices pick orthogonal columns", unequal(e, u), equal(e.T @ u, 0))
def distinct_indices(proof: Script) -> Fact:
    length = proof.law("nonzero-square", *proof.given, A=e - u)
    undone = proof.law(
        "right-inverse", proof.law("definite-invertible", length, P=length.poly), P=length.poly
    )
    weighted = proof.traced(proof.algebra.times(proof.poly((e - u).T), proof.law("coincide", e=e, u=u)))
    return proof.zero(e.T @ u, weighted, undone, proof.law("one-by-one", X=e.T @ u))


@basic("a diagonal matrix has zeros off its diagonal", diagonal(P), equal(I(n)[e, u], 0), equal(P[e, u], 0))
def off_diagonal(proof: Script) -> Fact:
    column = proof.law("diagonal-column", proof.given[0], P=P, e=u)
    return proof.zero(P[e, u], proof.traced(proof.algebra.times(proof.poly(e.T), column)), proof.given[1])


@basic(off_diagonal.reason, diagonal(P), unequal(e, u), equal(P[e, u], 0))
def at_distinct_indices(proof: Script) -> Fact:
    apart = proof.traced(proof.law("distinct-indices", proof.given[1], e=e, u=u))
    return proof.law("off-diagonal", proof.given[0], apart, P=P, e=e, u=u)


matched(__name__, at_distinct_indices, on=[P[e, u]], use="shortcut", backwards=False)
matched(__name__, off_diagonal, on=[P[e, u]], use="shortcut", backwards=False)
