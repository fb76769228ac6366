"""The order of symmetric matrices: inverses, Schur complements, and the inequalities of least squares."""

from fisym.logic.terms.relations import equal, full_column_rank, invertible, symmetric
from fisym.logic.terms.schema import A, B, D, P, Q, S, a, b, c, k, n
from fisym.logic.terms.vocabulary import I, Z, block, inv, ones, size, sqrt, tr
from fisym.prover.derivations import Grounds, calc, cases, show
from fisym.prover.textbook import law, lemma, matched

_REVERSES, _SCHUR = "the inverse reverses the order", "Schur complements"


_GAP = inv(Q) - inv(P)
_GAP_AS_SQUARES = _GAP.T @ Q @ _GAP + inv(P).T @ (P - Q) @ inv(P)


@lemma(_REVERSES, Q > 0, P >= Q, inv(P) <= inv(Q))
def inverse_order() -> Grounds:
    return calc(_GAP).eq(_GAP_AS_SQUARES, by=show(P > 0)).ge(0)


@lemma(_REVERSES, Q > 0, P > Q, inv(P) < inv(Q))
def inverse_order_strict() -> Grounds:
    return calc(_GAP).eq(_GAP_AS_SQUARES, by=show(P > 0)).gt(0)


@lemma(_REVERSES, P > 0, Q > 0, inv(Q) >= P, inv(P) >= Q)
def inverse_above() -> Grounds:
    return calc(inv(P)).ge(inv(inv(Q)), by=inverse_order(P=inv(Q), Q=P)).eq(Q)


@lemma(_REVERSES, P > 0, Q > 0, inv(Q) <= P, inv(P) <= Q)
def inverse_below() -> Grounds:
    return calc(inv(P)).le(inv(inv(Q)), by=inverse_order(P=P, Q=inv(Q))).eq(Q)


@lemma(_REVERSES, c > 0, P > 0, Q > 0, c * inv(Q) < P, c * inv(P) < Q, use="shortcut")
def inverse_below_strict() -> Grounds:
    order = inverse_order_strict(P=P, Q=c * inv(Q))
    scaled = law("scale-strict", c=c, P=inv(c * inv(Q)) - inv(P))
    return calc(c * inv(P)).lt(c * inv(c * inv(Q)), by=[order, scaled]).eq(Q)


@lemma(_REVERSES, c > 0, P > 0, Q > 0, c * inv(Q) > P, c * inv(P) > Q, use="shortcut")
def inverse_above_strict() -> Grounds:
    order = inverse_order_strict(P=c * inv(Q), Q=P)
    scaled = law("scale-strict", c=c, P=inv(P) - inv(c * inv(Q)))
    return calc(c * inv(P)).gt(c * inv(c * inv(Q)), by=[order, scaled]).eq(Q)


@lemma(_REVERSES, c > 0, Q > 0, c * P >= Q, inv(P) <= c * inv(Q), proper=[c])
def inverse_order_scaled() -> Grounds:
    definite = calc(P).ge(Q / c, by=law("scale", c=1 / c, P=c * P - Q)).gt(0)
    order = inverse_order(P=P, Q=Q / c)
    return [
        definite,
        calc(inv(P)).le(inv(Q / c), by=[definite, order, law("scale", c=1 / c, P=c * P - Q)]).eq(c * inv(Q)),
    ]


_PENCIL, _HALF = a * P + b * I(n), inv(sqrt(P))


@lemma(_REVERSES, P > 0, _PENCIL >= 0, a * I(n) + b * inv(P) >= 0, use="cited")
def inverse_pencil() -> Grounds:
    return (
        calc(a * I(n) + b * inv(P))
        .eq(_HALF @ _PENCIL @ _HALF)
        .ge(0, by=law("congruence", P=_PENCIL, A=_HALF))
    )


@lemma(_REVERSES, P > 0, _PENCIL > 0, a * I(n) + b * inv(P) > 0, use="cited")
def inverse_pencil_strict() -> Grounds:
    return (
        calc(a * I(n) + b * inv(P))
        .eq(_HALF @ _PENCIL @ _HALF)
        .gt(0, by=law("congruence-strict", P=_PENCIL, A=_HALF))
    )


_BLOCKS, _COMPLEMENT = block([[P, A], [A.T, S]]), S - A.T @ inv(P) @ A
_TOP, _BOTTOM = block([[I(n), inv(P) @ A]]), block([[Z(k, n), I(k)]])


@lemma(_SCHUR, P > 0, _COMPLEMENT >= 0, _BLOCKS >= 0, use="cited")
def schur_complement() -> Grounds:
    return calc(_BLOCKS).eq(_TOP.T @ P @ _TOP + _BOTTOM.T @ _COMPLEMENT @ _BOTTOM).ge(0)


@lemma(_SCHUR, P > 0, _COMPLEMENT > 0, _BLOCKS > 0, use="cited")
def schur_complement_strict() -> Grounds:
    column = block([[-inv(P) @ A], [I(k)]])
    inverse = block([[inv(P), Z(n, k)], [Z(k, n), Z(k, k)]]) + column @ inv(_COMPLEMENT) @ column.T
    undone = show(
        full_column_rank(inverse @ _BLOCKS), by=[show(I(n + k) > 0), show(equal(inverse @ _BLOCKS, I(n + k)))]
    )
    return [
        undone,
        law("rank-factor", A=inverse, C=_BLOCKS),
        schur_complement(P=P, A=A, S=S),
        law("strict", P=_BLOCKS),
    ]


_OTHER = P - A @ inv(S) @ A.T
_SHIFT, _REST = inv(P) @ A, inv(S) @ _COMPLEMENT


@lemma(_SCHUR, P > 0, S > 0, _OTHER >= 0, _COMPLEMENT >= 0, use="cited")
def other_complement() -> Grounds:
    return calc(_COMPLEMENT).eq(_REST.T @ S @ _REST + _SHIFT.T @ _OTHER @ _SHIFT).ge(0)


@lemma(_SCHUR, P > 0, S > 0, _OTHER > 0, _COMPLEMENT > 0, use="cited")
def other_complement_strict() -> Grounds:
    inner = inv(S) + inv(S) @ A.T @ inv(_OTHER) @ A @ inv(S)
    return calc(_COMPLEMENT).eq(inv(inner)).gt(0)


@lemma("Bessel's inequality", P > 0, equal(A @ A.T, P), A.T @ inv(P) @ A <= I(k), use="cited")
def bessel() -> Grounds:
    residual = I(k) - A.T @ inv(P) @ A
    return calc(residual).eq(residual.T @ residual).ge(0)


_INFORMATION = A.T @ inv(P) @ A


@lemma(
    "the Gauss–Markov theorem",
    *(P > 0, full_column_rank(A), equal(D @ A, I(k)), inv(_INFORMATION) <= D @ P @ D.T),
)
def gauss_markov() -> Grounds:
    excess = D - inv(_INFORMATION) @ A.T @ inv(P)
    return calc(D @ P @ D.T - inv(_INFORMATION)).eq(excess @ P @ excess.T).ge(0)


@lemma("Cauchy–Schwarz", P > 0, tr(A.T @ B) ** 2 <= tr(A.T @ P @ A) * tr(B.T @ inv(P) @ B))
def cauchy_schwarz_dual() -> Grounds:
    return law("cauchy-schwarz", P=P, A=A, B=inv(P) @ B)


matched(__name__, "cauchy-schwarz")


@lemma("Bessel's inequality", P > 0, S > 0, equal(A.T @ P @ A, S), A @ inv(S) @ A.T <= inv(P), use="cited")
def inverse_of_compression() -> Grounds:
    residual = inv(P) - A @ inv(S) @ A.T
    return calc(residual).eq(residual.T @ P @ residual).ge(0)


_DIAGONAL_BLOCKS = block([[P, Z(n, k)], [Z(k, n), S]])


@lemma("blocks on the diagonal", P > 0, S > 0, _DIAGONAL_BLOCKS > 0, use="always")
def block_diagonal_strict() -> Grounds:
    return schur_complement_strict(P=P, A=Z(n, k), S=S)


_COMPRESSED = A.T @ P @ A


@lemma(
    "Bessel's inequality",
    *(P > 0, _COMPRESSED > 0, A @ inv(_COMPRESSED) @ A.T <= inv(P)),
    on=[(inv(_COMPRESSED), inv(P))],
    proper=[A],
)
def inverse_of_congruence() -> Grounds:
    return inverse_of_compression(P=P, A=A, S=_COMPRESSED)


_FIRST, _LAST = block([[I(n)], [Z(k, n)]]), _BOTTOM.T
_CORNER = "a corner of the inverse is at least the inverse of the corner"


@lemma(_CORNER, _BLOCKS > 0, P > 0, _FIRST.T @ inv(_BLOCKS) @ _FIRST >= inv(P), on=[(inv(_BLOCKS), inv(P))])
def first_corner_above() -> Grounds:
    whole = inverse_of_compression(P=_BLOCKS, A=_FIRST, S=P)
    return [whole, law("congruence", P=inv(_BLOCKS) - _FIRST @ inv(P) @ _FIRST.T, A=_FIRST)]


@lemma(_CORNER, _BLOCKS > 0, S > 0, _LAST.T @ inv(_BLOCKS) @ _LAST >= inv(S), on=[(inv(_BLOCKS), inv(S))])
def last_corner_above() -> Grounds:
    whole = inverse_of_compression(P=_BLOCKS, A=_LAST, S=S)
    return [whole, law("congruence", P=inv(_BLOCKS) - _LAST @ inv(S) @ _LAST.T, A=_LAST)]


@lemma("independent columns are no more than the rows", full_column_rank(A), size(k) <= size(n))
def columns_within_rows() -> Grounds:
    residual = I(n) - A @ inv(A.T @ A) @ A.T
    return calc(size(n) - size(k)).eq(tr(residual.T @ residual)).ge(0)


_EXCHANGEABLE, _ALONG = a * I(n) + b * ones(n) @ ones(n).T, a + b * size(n)
_TWO_EIGENVALUES = "aI + b11' has the eigenvalues a and a + nb"
_MEAN = ones(n) @ ones(n).T / size(n)


@lemma(_TWO_EIGENVALUES, a >= 0, _ALONG >= 0, _EXCHANGEABLE >= 0)
def exchangeable_sign() -> Grounds:
    centring = I(n) - _MEAN
    return calc(_EXCHANGEABLE).eq(a * centring.T @ centring + _ALONG * _MEAN.T @ _MEAN).ge(0)


@lemma(_TWO_EIGENVALUES, a > 0, _ALONG > 0, _EXCHANGEABLE > 0)
def exchangeable_strict() -> Grounds:
    inverse = (I(n) - _MEAN) / a + _MEAN / _ALONG
    undone = [show(I(n) > 0), show(equal(inverse @ _EXCHANGEABLE, I(n)))]
    return [
        exchangeable_sign(a=a, b=b),
        show(invertible(inverse @ _EXCHANGEABLE), by=undone),
        law("rank-factor", A=inverse, C=_EXCHANGEABLE),
        law("strict", P=_EXCHANGEABLE),
    ]


@lemma(
    "a weighted mean of definite matrices",
    *(P > 0, Q > 0, a >= 0, b >= 0, a + b > 0, a * P + b * Q > 0),
    use="last",
    proper=[a, b],
)
def weighted_mean_strict() -> Grounds:
    other = calc(b).ge(a + b).gt(0)
    return cases(a * P + b * Q > 0, on=a > 0, if_true=[], if_false=other)


@lemma("a projector is semidefinite", symmetric(P), equal(P @ P, P), P >= 0, on=[P @ P], backwards=False)
def idempotent_sign() -> Grounds:
    return calc(P).eq(P.T @ P).ge(0, by=law("congruence", P=I(n), A=P))


@lemma("a projector is at most I", symmetric(P), equal(P @ P, P), P <= I(n), on=[P @ P], backwards=False)
def idempotent_bound() -> Grounds:
    return idempotent_sign(P=I(n) - P)
