"""The adjugate, which gradients of determinants bring in."""

from fisym.logic.operators.adjugate import adj
from fisym.logic.terms.relations import equal, invertible
from fisym.logic.terms.schema import P, Q, n
from fisym.logic.terms.vocabulary import I, det, inv
from fisym.prover.derivations import Grounds, calc
from fisym.prover.textbook import law, lemma, matched

_CRAMER = "Cramer's rule"


@lemma(_CRAMER, invertible(P), equal(adj(P), det(P) * inv(P)), on=[adj(P)], use="always")
def adjugate_inverse() -> Grounds:
    return calc(adj(P)).eq(inv(P) @ P @ adj(P)).eq(det(P) * inv(P))


@lemma(_CRAMER, equal(adj(P) @ P, det(P) * I(n)), on=[adj(P)])
def adjugate_left() -> Grounds:
    return [law("adjugate-right", P=P.T), law("det-transpose", P=P)]


matched(__name__, "adjugate-product", on=[adj(P @ Q)], proper=[P, Q])
