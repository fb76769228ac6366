"""Matrices that have an inverse because others have, so that a claim needs no proviso for them."""

from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import equal, full_column_rank, invertible
from fisym.logic.terms.schema import A, D, P, Q, S, a, b, k, n, v
from fisym.logic.terms.vocabulary import I, Z, block, inv, tr
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.textbook import law, lemma

_WOODBURY, _SCHUR = "Woodbury's identity", "a Schur complement"
_BLOCKS, _OF_FIRST, _OF_LAST = block([[P, A], [D, S]]), S - D @ inv(P) @ A, P - A @ inv(S) @ D
_FIRST, _LAST = block([[I(n)], [Z(k, n)]]), block([[Z(n, k)], [I(k)]])


def _undone_by(left: Term, matrix: Term) -> Grounds:
    unit = I(matrix.size[1])
    whole = show(full_column_rank(left @ matrix), by=[show(unit > 0), show(equal(left @ matrix, unit))])
    return [whole, law("rank-factor", A=left, C=matrix)]


_INNER, _PLAIN_INNER = inv(S) + D @ inv(P) @ A, I(k) + D @ inv(P) @ A


@lemma(_WOODBURY, invertible(P), invertible(S), invertible(_INNER), invertible(P + A @ S @ D), use="last")
def update_invertible() -> Grounds:
    return _undone_by(inv(P) - inv(P) @ A @ inv(_INNER) @ D @ inv(P), P + A @ S @ D)


@lemma(_WOODBURY, invertible(P), invertible(_PLAIN_INNER), invertible(P + A @ D), use="last")
def plain_update_invertible() -> Grounds:
    return _undone_by(inv(P) - inv(P) @ A @ inv(_PLAIN_INNER) @ D @ inv(P), P + A @ D)


@lemma(
    "a sum of inverses",
    invertible(P),
    invertible(Q),
    invertible(P + Q),
    invertible(inv(P) + inv(Q)),
    use="last",
)
def sum_of_inverses_invertible() -> Grounds:
    return _undone_by(Q @ inv(P + Q) @ P, inv(P) + inv(Q))


_RANK_ONE, _ROW = "the Sherman–Morrison formula", Matrix("y", 1, n)
_DIVISOR = 1 + tr(_ROW @ inv(P) @ v)


@lemma(_RANK_ONE, invertible(P), invertible(_DIVISOR), invertible(P + v @ _ROW), use="last")
def rank_one_update_invertible() -> Grounds:
    return _undone_by(inv(P) - inv(P) @ v @ _ROW @ inv(P) / _DIVISOR, P + v @ _ROW)


@lemma(_RANK_ONE, invertible(P), invertible(P + v @ _ROW), invertible(_DIVISOR), use="last")
def rank_one_divisor() -> Grounds:
    undoing = 1 - tr(_ROW @ inv(P + v @ _ROW) @ v)
    return [
        show(equal(undoing * _DIVISOR, 1)),
        show(invertible(undoing * _DIVISOR)),
        law("rank-factor", A=undoing, C=_DIVISOR),
    ]


@lemma(
    _RANK_ONE,
    *(invertible(P), invertible(P + v @ _ROW), equal(inv(P + v @ _ROW) @ v, inv(P) @ v / _DIVISOR)),
    on=[inv(P + v @ _ROW)],
    use="shortcut",
)
def rank_one_update_of_its_column() -> Grounds:
    return rank_one_divisor.at({P: P, v: v, _ROW: _ROW})


@lemma(_SCHUR, invertible(P), invertible(S), invertible(_OF_FIRST), invertible(_OF_LAST), use="last")
def other_complement_invertible() -> Grounds:
    return _undone_by(inv(P) + inv(P) @ A @ inv(_OF_FIRST) @ D @ inv(P), _OF_LAST)


@lemma(_SCHUR, invertible(P), invertible(_OF_FIRST), invertible(_BLOCKS), use="last")
def invertible_by_first_block() -> Grounds:
    column, row = _LAST - _FIRST @ inv(P) @ A, _LAST.T - D @ inv(P) @ _FIRST.T
    return _undone_by(_FIRST @ inv(P) @ _FIRST.T + column @ inv(_OF_FIRST) @ row, _BLOCKS)


@lemma(_SCHUR, invertible(S), invertible(_OF_LAST), invertible(_BLOCKS), use="last")
def invertible_by_last_block() -> Grounds:
    column, row = _FIRST - _LAST @ inv(S) @ D, _FIRST.T - A @ inv(S) @ _LAST.T
    return _undone_by(_LAST @ inv(S) @ _LAST.T + column @ inv(_OF_LAST) @ row, _BLOCKS)


@lemma(_SCHUR, invertible(P), invertible(_BLOCKS), invertible(_OF_FIRST), use="last")
def complement_of_first_invertible() -> Grounds:
    return _undone_by(_LAST.T @ inv(_BLOCKS) @ _LAST, _OF_FIRST)


@lemma(_SCHUR, invertible(S), invertible(_BLOCKS), invertible(_OF_LAST), use="last")
def complement_of_last_invertible() -> Grounds:
    return _undone_by(_FIRST.T @ inv(_BLOCKS) @ _FIRST, _OF_LAST)


_SYMMETRIC = block([[P, A], [A.T, S]])


def _between(frame: Term, left: Term, complement: Term) -> Grounds:
    """The complement is the whole matrix between a frame, which `left` undoes."""
    rank = show(full_column_rank(frame), by=_undone_by(left, frame))
    sign = law("congruence-strict", P=_SYMMETRIC, A=frame)
    return calc(complement).eq(frame.T @ _SYMMETRIC @ frame).gt(0, by=[rank, sign])


@lemma(_SCHUR, _SYMMETRIC > 0, P > 0, S - A.T @ inv(P) @ A > 0, use="last")
def complement_of_first_strict() -> Grounds:
    return _between(_LAST - _FIRST @ inv(P) @ A, _LAST.T, S - A.T @ inv(P) @ A)


@lemma(_SCHUR, _SYMMETRIC > 0, S > 0, P - A @ inv(S) @ A.T > 0, use="last")
def complement_of_last_strict() -> Grounds:
    return _between(_FIRST - _LAST @ inv(S) @ A.T, _FIRST.T, P - A @ inv(S) @ A.T)


@lemma("a definite symmetric part", P + P.T > 0, invertible(P), use="last")
def definite_symmetric_part() -> Grounds:
    weight, skew = inv(P + P.T), P - P.T
    gram = calc(P.T @ weight @ P).eq((P + P.T + skew.T @ weight @ skew) / 4).gt(0)
    return [gram, law("rank-factor", A=P.T @ weight, C=P)]


@lemma("a contraction has no eigenvalue 1", P.T @ P < I(n), invertible(I(n) - P), use="last")
def shrinking_invertible() -> Grounds:
    rest = I(n) - P
    return [calc(rest + rest.T).eq(I(n) - P.T @ P + rest.T @ rest).gt(0), definite_symmetric_part(P=rest)]


@lemma(
    "an idempotent matrix has only the eigenvalues 0 and 1",
    *(equal(P @ P, P), invertible(a), invertible(a + b), invertible(a * I(n) + b * P)),
    use="last",
)
def idempotent_update_invertible() -> Grounds:
    return _undone_by((I(n) - P) / a + P / (a + b), a * I(n) + b * P)


_BORDERED, _AUGMENTED = block([[P, A], [D, Z(k, k)]]), P + A @ D


@lemma(
    "a bordered matrix",
    *(invertible(_AUGMENTED), invertible(D @ inv(_AUGMENTED) @ A), invertible(_BORDERED)),
    use="last",
)
def bordered_invertible() -> Grounds:
    whole = invertible_by_first_block(P=_AUGMENTED, A=A, D=D, S=Z(k, k))
    shear = block([[I(n), A], [Z(k, n), I(k)]])
    return [show(invertible(shear @ _BORDERED), by=whole), law("rank-factor", A=shear, C=_BORDERED)]
