"""Traces of products."""

from fisym.logic.terms.relations import equal
from fisym.logic.terms.schema import A, B, P, Q, S, n
from fisym.logic.terms.vocabulary import I, eigmin, inv, pinv, sqrt, tr
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.lemmas import eigenvalues
from fisym.prover.textbook import law, lemma

_PRODUCT = "the trace of a product of semidefinite matrices"


@lemma(_PRODUCT, P >= 0, Q >= 0, tr(P @ Q) >= 0, use="cited")
def trace_of_product() -> Grounds:
    inner = sqrt(P) @ Q @ sqrt(P)
    return calc(tr(P @ Q)).eq(tr(inner)).ge(0)


@lemma(_PRODUCT, P > 0, Q > 0, tr(P @ Q) > 0, use="cited")
def trace_of_definite_product() -> Grounds:
    inner = sqrt(P) @ Q @ sqrt(P)
    return calc(tr(P @ Q)).eq(tr(inner)).gt(0)


@lemma(_PRODUCT, P > 0, Q >= 0, tr(Q) > 0, tr(P @ Q) > 0, use="cited", using=eigenvalues.SIGNS)
def trace_of_product_strict() -> Grounds:
    least = eigmin(P)
    return calc(tr(P @ Q)).ge(least * tr(Q), by=trace_of_product(P=P - least * I(n), Q=Q)).gt(0)


@lemma(
    "a sum of squares is zero only if each is",
    *(P > 0, S > 0, tr(A.T @ P @ A @ S) <= 0, equal(A, 0)),
    use="cited",
)
def weighted_vanishing() -> Grounds:
    frame = A @ sqrt(S)
    null = show(equal(P @ frame, 0), by=[show(tr(frame.T @ P @ frame) <= 0), law("vanishing", P=P, A=frame)])
    return calc(A).eq(inv(P) @ P @ frame @ inv(sqrt(S))).eq(0, by=null)


@lemma(
    "Cauchy–Schwarz",
    *(P > 0, S > 0, tr(A.T @ B) ** 2 <= tr(A.T @ P @ A @ S) * tr(B.T @ inv(P) @ B @ inv(S))),
)
def cauchy_schwarz_two_sided() -> Grounds:
    left, right = A @ sqrt(S), B @ inv(sqrt(S))
    return (
        calc(tr(A.T @ B) ** 2)
        .eq(tr(left.T @ right) ** 2)
        .le(
            tr(left.T @ P @ left) * tr(right.T @ inv(P) @ right),
            by=law("cauchy-schwarz-dual", P=P, A=left, B=right),
        )
        .eq(tr(A.T @ P @ A @ S) * tr(B.T @ inv(P) @ B @ inv(S)), by=show(equal(inv(sqrt(S)) ** 2, inv(S))))
    )


@lemma("Schur's inequality", P > 0, tr(Q.T @ P @ Q @ inv(P)) >= tr(Q @ Q), use="cited")
def schur_inequality() -> Grounds:
    similar = sqrt(P) @ Q @ inv(sqrt(P))
    skew = similar - similar.T
    undone = show(equal(inv(sqrt(P)) ** 2, inv(P)))
    return calc(tr(Q.T @ P @ Q @ inv(P)) - tr(Q @ Q)).eq(tr(skew.T @ skew) / 2, by=undone).ge(0)


@lemma("a nilpotent matrix has trace 0", equal(P @ P, 0), equal(tr(P), 0))
def nilpotent_trace() -> Grounds:
    return calc(tr(P)).eq(tr(P @ pinv(P) @ P)).eq(0)
