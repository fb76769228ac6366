"""The determinant of an inverse and of a root, and its order in the form in which a reader knows it."""

from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.relations import equal, invertible
from fisym.logic.terms.schema import P, Q, n
from fisym.logic.terms.vocabulary import I, det, inv, sqrt
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.scripts import Script
from fisym.prover.textbook import basic, law, lemma

_PRODUCT, _ORDER = "determinant of a product", "the determinant keeps order"


@lemma(_PRODUCT, invertible(P), equal(det(inv(P)), 1 / det(P)), use="cited")
def det_inverse() -> Grounds:
    undone = calc(det(P) * det(inv(P))).eq(det(P @ inv(P))).eq(det(I(n))).eq(1)
    return calc(det(inv(P))).eq(det(P) * det(inv(P)) / det(P)).eq(1 / det(P), by=undone)


@lemma(_PRODUCT, P >= 0, equal(det(sqrt(P)), sqrt(det(P))), use="cited")
def det_root() -> Grounds:
    square = calc(det(sqrt(P)) ** 2).eq(det(sqrt(P) @ sqrt(P))).eq(det(P))
    return [square, show(det(sqrt(P)) >= 0), law("root-unique", P=det(sqrt(P)), Q=sqrt(det(P)))]


def _by_the_gap(proof: Script, gap: Fact) -> Fact:
    """det P is at least det Q plus the determinant of their gap, whose sign is given."""
    floor, order = proof.given
    return proof.algebra.add([proof.law("det-order", floor, proof.algebra.weak(order), P=Q, Q=P - Q), gap])


@basic(_ORDER, Q >= 0, P >= Q, det(P) >= det(Q))
def det_monotone(proof: Script) -> Fact:
    return _by_the_gap(proof, proof.law("det-sign", proof.given[1], P=P - Q))


@basic(_ORDER, Q >= 0, P > Q, det(P) > det(Q))
def det_monotone_strict(proof: Script) -> Fact:
    sign = proof.law("det-sign", proof.algebra.weak(proof.given[1]), P=P - Q)
    rank = proof.law("det-invertible", proof.law("definite-invertible", proof.given[1], P=P - Q), P=P - Q)
    return _by_the_gap(proof, proof.law("strict", sign, rank, P=det(P - Q)))
