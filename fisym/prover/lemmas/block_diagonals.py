"""A matrix with two square blocks on its diagonal, and zeros beside them."""

from fisym.logic.terms.relations import equal, invertible
from fisym.logic.terms.schema import P, S, k, n
from fisym.logic.terms.vocabulary import I, Z, block, inv
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.textbook import lemma

_WHOLE = block([[P, Z(n, k)], [Z(k, n), S]])
_INVERSE = block([[inv(P), Z(n, k)], [Z(k, n), inv(S)]])


@lemma(
    "blocks on the diagonal",
    *(invertible(P), invertible(S), equal(inv(_WHOLE), _INVERSE)),
    on=[inv(_WHOLE)],
    use="shortcut",
)
def block_diagonal_inverse() -> Grounds:
    undone = show(equal(_INVERSE @ _WHOLE, I(n + k)))
    exists = show(invertible(_WHOLE), by=undone)
    return [
        exists,
        calc(inv(_WHOLE)).eq(_INVERSE @ _WHOLE @ inv(_WHOLE), by=[exists, undone]).eq(_INVERSE, by=exists),
    ]
