"""The Moore–Penrose inverse: it is unique, so a candidate that meets Penrose's equations is the one."""

from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import diagonal, equal, full_column_rank, invertible, symmetric
from fisym.logic.terms.schema import A, B, C, D, E, P, Q, c, e, k, n, q, r
from fisym.logic.terms.vocabulary import I, block, diag, frobenius, inv, pinv, sqrt, stack, tr
from fisym.prover.derivations import Citation, Grounds, calc, cases, show
from fisym.prover.textbook import law, lemma

H, L = Matrix("H", n, r), Matrix("L", q, n)
_FULL_RANK = "the pseudoinverse at full rank"
_GRAM = "the pseudoinverse of a Gram matrix"
_SAME_RANGE = "a factor of full rank keeps the projector"
_BESIDE, _RESIDUALS = block([[A, H]]), H - A @ pinv(A) @ H
_ORTHOGONAL_PARTS = "the pseudoinverse of orthogonal parts"
_PRODUCT = "the pseudoinverse of a product"


@lemma(
    "Penrose's equations have one solution",
    *(equal(A @ D @ A, A), equal(D @ A @ D, D), symmetric(A @ D), symmetric(D @ A)),
    equal(pinv(A), D),
    use="cited",
)
def pinv_unique() -> Grounds:
    return calc(pinv(A)).eq(pinv(A) @ A @ D).eq(D)


def _by_penrose(matrix: Term, candidate: Term) -> Citation:
    return pinv_unique(A=matrix, D=candidate)


@lemma(_FULL_RANK, invertible(P), equal(pinv(P), inv(P)), on=[pinv(P)])
def pinv_invertible() -> Grounds:
    return []


@lemma(_FULL_RANK, full_column_rank(A), equal(pinv(A) @ A, I(k)), on=[pinv(A)], use="always")
def pinv_left_inverse() -> Grounds:
    return law("cancel", A=A, C=pinv(A) @ A - I(k))


@lemma(_FULL_RANK, full_column_rank(A.T), equal(A @ pinv(A), I(n)), on=[pinv(A)], use="always")
def pinv_right_inverse() -> Grounds:
    return pinv_left_inverse(A=A.T)


@lemma(_FULL_RANK, full_column_rank(A), equal(pinv(A), inv(A.T @ A) @ A.T), on=[pinv(A)])
def pinv_full_columns() -> Grounds:
    return _by_penrose(A, inv(A.T @ A) @ A.T)


@lemma(_FULL_RANK, full_column_rank(A.T), equal(pinv(A), A.T @ inv(A @ A.T)), on=[pinv(A)])
def pinv_full_rows() -> Grounds:
    return _by_penrose(A, A.T @ inv(A @ A.T))


@lemma("the pseudoinverse undoes itself", equal(pinv(pinv(A)), A), on=[pinv(pinv(A))])
def pinv_twice() -> Grounds:
    return _by_penrose(pinv(A), A)


@lemma("a projector is its own pseudoinverse", symmetric(P), equal(P @ P, P), equal(pinv(P), P), on=[pinv(P)])
def pinv_projector() -> Grounds:
    return _by_penrose(P, P)


@lemma("the pseudoinverse of a multiple", invertible(c), equal(pinv(c * A), pinv(A) / c), on=[pinv(c * A)])
def pinv_multiple() -> Grounds:
    return _by_penrose(c * A, pinv(A) / c)


@lemma(_GRAM, equal(pinv(A.T @ A), pinv(A) @ pinv(A).T), on=[pinv(A.T @ A)])
def pinv_gram() -> Grounds:
    return _by_penrose(A.T @ A, pinv(A) @ pinv(A).T)


@lemma(
    "AA' has the columns of A",
    equal(A @ pinv(A), A @ A.T @ pinv(A @ A.T)),
    on=[(A @ pinv(A), A @ A.T)],
    use="shortcut",
)
def projector_of_gram() -> Grounds:
    return pinv_gram(A=A.T)


@lemma(
    _PRODUCT,
    *(full_column_rank(A), full_column_rank(C.T)),
    equal(pinv(A @ C), pinv(C) @ pinv(A)),
    on=[pinv(A @ C)],
)
def pinv_full_rank_factors() -> Grounds:
    return _by_penrose(A @ C, pinv(C) @ pinv(A))


@lemma(_PRODUCT, equal(A.T @ A, I(k)), equal(pinv(A @ C), pinv(C) @ A.T), on=[pinv(A @ C)])
def pinv_orthonormal_columns() -> Grounds:
    return _by_penrose(A @ C, pinv(C) @ A.T)


@lemma(_PRODUCT, equal(A @ A.T, I(n)), equal(pinv(L @ A), A.T @ pinv(L)), on=[pinv(L @ A)])
def pinv_orthonormal_rows() -> Grounds:
    return _by_penrose(L @ A, A.T @ pinv(L))


_DIAGONAL = block([[A, 0], [0, E]])


@lemma(
    "the pseudoinverse of a block diagonal",
    equal(pinv(_DIAGONAL), block([[pinv(A), 0], [0, pinv(E)]])),
    on=[pinv(_DIAGONAL)],
)
def pinv_block_diagonal() -> Grounds:
    return _by_penrose(_DIAGONAL, block([[pinv(A), 0], [0, pinv(E)]]))


@lemma("the pseudoinverse keeps signs", P >= 0, pinv(P) >= 0, on=[pinv(P)], use="always")
def pinv_sign() -> Grounds:
    return calc(pinv(P)).eq(pinv(P).T @ P @ pinv(P)).ge(0)


@lemma("a projector is semidefinite", A @ pinv(A) >= 0, use="always")
def projector_sign() -> Grounds:
    projector = A @ pinv(A)
    return calc(projector).eq(projector.T @ projector).ge(0, by=law("congruence", P=I(n), A=projector))


@lemma("a projector is at most I", A @ pinv(A) <= I(n), on=[pinv(A)])
def projector_bound() -> Grounds:
    rest = I(n) - A @ pinv(A)
    return calc(rest).eq(rest.T @ rest).ge(0)


@lemma("the pseudoinverse of a root", P >= 0, equal(pinv(sqrt(P)), sqrt(pinv(P))), on=[pinv(sqrt(P))])
def pinv_root() -> Grounds:
    half = sqrt(P)
    square = calc(pinv(P)).eq(pinv(half @ half)).eq(pinv(half) @ pinv(half), by=pinv_gram(A=half))
    return [square, law("root-unique", P=pinv(half), Q=sqrt(pinv(P)))]


@lemma(
    "a larger semidefinite matrix has a larger range",
    *(Q >= 0, P >= Q, equal(P @ pinv(P) @ Q, Q)),
    on=[pinv(P)],
)
def range_order() -> Grounds:
    across = I(n) - P @ pinv(P)
    form = calc(tr(across.T @ Q @ across)).eq(-tr(across.T @ (P - Q) @ across))
    return [form.le(0, by=law("congruence", P=P - Q, A=across)), law("vanishing", P=Q, A=across)]


@lemma(
    "a larger semidefinite matrix has a larger range",
    *(P >= 0, Q >= 0, equal((P + Q) @ pinv(P + Q) @ P, P)),
    on=[pinv(P + Q)],
)
def range_of_sum() -> Grounds:
    return range_order(P=P + Q, Q=P)


@lemma(_SAME_RANGE, full_column_rank(C.T), equal(A @ C @ pinv(A @ C), A @ pinv(A)), on=[pinv(A @ C)])
def same_columns() -> Grounds:
    onto = A @ C @ pinv(A @ C)
    return calc(onto @ A).eq(onto @ A @ C @ pinv(C), by=pinv_right_inverse(A=C)).eq(A)


@lemma(_SAME_RANGE, full_column_rank(A), equal(pinv(A @ C) @ A @ C, pinv(C) @ C), on=[pinv(A @ C)])
def same_rows() -> Grounds:
    return same_columns(A=C.T, C=A.T)


@lemma("A⁺H is the shortest solution", equal(A @ C, H), frobenius(pinv(A) @ H) <= frobenius(C))
def shortest_solution() -> Grounds:
    shortest = pinv(A) @ H
    squares = calc(tr(C.T @ C) - tr(shortest.T @ shortest)).eq(tr((C - shortest).T @ (C - shortest))).ge(0)
    return [squares, law("root-order", P=frobenius(C), Q=frobenius(shortest))]


@lemma("diagonal matrices", diagonal(P), diagonal(pinv(P)), on=[pinv(P)])
def pinv_diagonal() -> Grounds:
    inverse, entry = pinv(P), P[e, e]
    column = show(equal(P @ e, entry * e), by=law("diagonal-column", P=P, e=e))
    nothing = calc(inverse @ e).eq(inverse @ inverse @ P @ e).eq(0, by=column)
    reciprocal = calc(inverse @ e).eq(inverse @ P @ P @ e / entry**2, by=column).eq(e / entry, by=column)
    along = cases(
        equal(inverse @ e, inverse[e, e] * e), on=equal(entry, 0), if_true=nothing, if_false=reciprocal
    )
    same = show(equal((inverse - diag(inverse)) @ e, 0), by=[along, law("diag-column", P=inverse, e=e)])
    whole = show(equal(inverse, diag(inverse)), by=[same, law("columns", A=inverse - diag(inverse), w=e)])
    return [whole, law("diag-diagonal", P=inverse)]


@lemma("Cline's formula", equal(pinv(A @ C), pinv(pinv(A) @ A @ C) @ pinv(A @ C @ pinv(C))))
def pinv_product() -> Grounds:
    return []


@lemma(
    _ORTHOGONAL_PARTS,
    *(equal(A.T @ B, 0), equal(A @ B.T, 0), equal(pinv(A + B), pinv(A) + pinv(B))),
    on=[pinv(A + B)],
)
def pinv_orthogonal_sum() -> Grounds:
    return []


@lemma(
    _ORTHOGONAL_PARTS, equal(A.T @ H, 0), equal(pinv(_BESIDE), stack(pinv(A), pinv(H))), on=[pinv(_BESIDE)]
)
def pinv_orthogonal_blocks() -> Grounds:
    return []


@lemma(
    "further columns add the projector onto their residuals",
    equal(_BESIDE @ pinv(_BESIDE), A @ pinv(A) + _RESIDUALS @ pinv(_RESIDUALS)),
    on=[pinv(_BESIDE)],
)
def projector_of_blocks() -> Grounds:
    return []
