"""Ranks. The rank of A is the trace of the projector AA⁺, so each fact here is one about traces."""

from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import equal, full_column_rank, invertible, unequal
from fisym.logic.terms.schema import A, B, C, D, P, Q, c, k, n, q, r
from fisym.logic.terms.vocabulary import I, Z, det, inv, pinv, rank, size, sqrt, tr
from fisym.prover.derivations import Grounds, calc, cases, show
from fisym.prover.lemmas.pseudoinverses import pinv_left_inverse, range_order
from fisym.prover.textbook import law, lemma, matched

H, L = Matrix("H", n, r), Matrix("L", q, n)
_BOUNDS = "a rank is at most the number of rows, and of columns"
_PRODUCT = "a product has at most the rank of each factor"
_FULL_FACTOR = "a factor of full rank keeps the rank"
_GRAM = "a Gram matrix has the rank of its factor"
_FULL = "full rank"


def _onto(matrix: Term) -> Term:
    """The projector onto the columns."""
    return matrix @ pinv(matrix)


@lemma("the rank is the trace of an idempotent", equal(A @ D @ A, A), equal(rank(A), tr(A @ D)))
def rank_by_inner_inverse() -> Grounds:
    return calc(rank(A)).eq(tr(A @ D @ A @ pinv(A))).eq(tr(A @ D))


@lemma("the rank of an idempotent is its trace", equal(P @ P, P), equal(rank(P), tr(P)))
def rank_idempotent() -> Grounds:
    return rank_by_inner_inverse(A=P, D=I(n))


matched(__name__, rank_idempotent, on=[pinv(P)], use="shortcut", backwards=False)


@lemma("equal matrices have equal ranks", equal(A, B), equal(rank(A), rank(B)), backwards=False)
def rank_of_equals() -> Grounds:
    return rank_by_inner_inverse(A=A, D=pinv(B))


@lemma(_FULL, full_column_rank(A), equal(rank(A), size(k)), using=[pinv_left_inverse])
def rank_full() -> Grounds:
    return rank_by_inner_inverse(A=A, D=pinv(A))


@lemma("a nonzero multiple has the same rank", invertible(c), equal(rank(c * A), rank(A)))
def rank_multiple() -> Grounds:
    return rank_by_inner_inverse(A=c * A, D=pinv(A) / c)


@lemma(_FULL_FACTOR, full_column_rank(A), equal(rank(A @ C), rank(C)), using=[pinv_left_inverse])
def rank_left_factor() -> Grounds:
    return rank_by_inner_inverse(A=A @ C, D=pinv(C) @ pinv(A))


@lemma(_FULL_FACTOR, full_column_rank(C.T), equal(rank(A @ C), rank(A)))
def rank_right_factor() -> Grounds:
    return rank_left_factor(A=C.T, C=A.T)


@lemma(
    "factors of full rank keep the rank",
    *(full_column_rank(L), full_column_rank(C.T), equal(rank(L @ A @ C), rank(A))),
)
def rank_outer_factors() -> Grounds:
    return [rank_left_factor(A=L, C=A @ C), rank_right_factor(A=A, C=C)]


@lemma("a pseudoinverse has the same rank", equal(rank(pinv(A)), rank(A)))
def rank_pinv() -> Grounds:
    return rank_by_inner_inverse(A=pinv(A), D=A)


@lemma(_GRAM, equal(rank(A.T @ A @ C), rank(A @ C)))
def rank_gram() -> Grounds:
    return rank_by_inner_inverse(A=A.T @ A @ C, D=pinv(A @ C) @ pinv(A).T)


@lemma("a root has the same rank", P >= 0, equal(rank(sqrt(P) @ A), rank(P @ A)))
def rank_root() -> Grounds:
    return [rank_gram(A=sqrt(P), C=A), rank_of_equals(A=sqrt(P) @ sqrt(P) @ A, B=P @ A)]


@lemma(_GRAM, P >= 0, equal(rank(A.T @ P @ A @ C), rank(P @ A @ C)))
def rank_weighted_gram() -> Grounds:
    half = sqrt(P) @ A
    return [
        rank_of_equals(A=A.T @ P @ A @ C, B=half.T @ half @ C),
        rank_gram(A=half, C=C),
        rank_root(P=P, A=A @ C),
    ]


@lemma("rank reduction", equal(D @ A @ D, D), equal(rank(A), tr(A @ D) + rank(A - A @ D @ A)))
def rank_reduction() -> Grounds:
    return rank_by_inner_inverse(A=A - A @ D @ A, D=pinv(A))


@lemma(
    "Guttman's rank formula",
    invertible(P),
    equal(rank(P + A @ D) + size(k), size(n) + rank(I(k) + D @ inv(P) @ A)),
)
def rank_update() -> Grounds:
    small = I(k) + D @ inv(P) @ A
    return rank_by_inner_inverse(A=P + A @ D, D=inv(P) - inv(P) @ A @ pinv(small) @ D @ inv(P))


@lemma("a rank is not negative", rank(A) >= 0)
def rank_sign() -> Grounds:
    return calc(rank(A)).eq(tr(_onto(A).T @ _onto(A))).ge(0, by=law("trace-order", P=_onto(A).T @ _onto(A)))


@lemma("a subspace has at most the dimension", equal(_onto(A) @ H, H), rank(H) <= rank(A))
def rank_of_columns_within() -> Grounds:
    gap = _onto(A) - _onto(H)
    return calc(rank(A) - rank(H)).eq(tr(gap.T @ gap)).ge(0)


@lemma(_PRODUCT, rank(A @ C) <= rank(A))
def rank_below_left_factor() -> Grounds:
    return rank_of_columns_within(A=A, H=A @ C)


@lemma(_PRODUCT, rank(A @ C) <= rank(C))
def rank_below_right_factor() -> Grounds:
    return rank_below_left_factor(A=C.T, C=A.T)


@lemma(_BOUNDS, rank(A) <= size(n))
def rank_below_rows() -> Grounds:
    return rank_of_columns_within(A=I(n), H=A)


@lemma(_BOUNDS, rank(A) <= size(k))
def rank_below_columns() -> Grounds:
    return rank_below_rows(A=A.T)


@lemma("a product has at most the rank of its inner dimension", rank(A @ C) <= size(k))
def rank_below_inner() -> Grounds:
    return (
        calc(rank(A @ C))
        .le(rank(A), by=rank_below_left_factor(A=A, C=C))
        .le(size(k), by=rank_below_columns(A=A))
    )


@lemma(
    "the columns split into a part and the rest",
    equal(rank(A), rank(A @ C) + rank(A - _onto(A @ C) @ A)),
    use="cited",
)
def rank_split() -> Grounds:
    return rank_reduction(A=A, D=C @ pinv(A @ C))


@lemma("rank is subadditive", rank(A + B) <= rank(A) + rank(B))
def rank_sum() -> Grounds:
    whole, across = (A + B).T, I(n) - _onto(A)
    rest = whole - _onto(whole @ across) @ whole
    return [
        rank_split(A=whole, C=across),
        rank_of_equals(A=whole @ across, B=B.T @ across),
        rank_below_left_factor(A=B.T, C=across),
        rank_of_columns_within(A=A, H=rest.T),
    ]


@lemma("Frobenius's rank inequality", rank(L @ A) + rank(A @ C) <= rank(A) + rank(L @ A @ C))
def rank_frobenius() -> Grounds:
    part = _onto(A @ C) @ A
    return [
        rank_split(A=A, C=C),
        rank_sum(A=L @ part, B=L @ (A - part)),
        rank_below_left_factor(A=L @ A @ C, C=pinv(A @ C) @ A),
        rank_below_right_factor(A=L, C=A - part),
    ]


@lemma("Sylvester's rank inequality", rank(A) + rank(C) <= size(k) + rank(A @ C))
def rank_sylvester() -> Grounds:
    return [rank_frobenius(L=A, A=I(k), C=C), rank_full(A=I(k))]


@lemma("rank keeps the order", Q >= 0, P >= Q, rank(Q) <= rank(P))
def rank_order() -> Grounds:
    return [range_order(P=P, Q=Q), rank_of_columns_within(A=P, H=Q)]


@lemma(
    "a subspace of the same dimension is the whole",
    *(equal(_onto(A) @ H, H), rank(H) >= rank(A)),
    equal(_onto(H) @ A, A),
    backwards=False,
)
def equal_ranges() -> Grounds:
    gap = _onto(A) - _onto(H)
    no_gap = calc(tr(gap.T @ gap)).eq(rank(A) - rank(H)).le(0)
    return show(equal(gap, 0), by=[no_gap, law("vanishing", P=I(n), A=gap)])


@lemma(_FULL, rank(A) >= size(k), full_column_rank(A), backwards=False)
def full_by_rank() -> Grounds:
    undone = show(equal(pinv(A) @ A, I(k)), by=equal_ranges(A=I(k), H=A.T))
    return [undone, law("rank-factor", A=pinv(A), C=A)]


@lemma("only zero has rank 0", rank(A) <= 0, equal(A, 0), backwards=False)
def zero_by_rank() -> Grounds:
    return equal_ranges(A=A, H=Z(n, k))


@lemma("only zero has rank 0", unequal(A, 0), rank(A) >= 1)
def rank_nonzero() -> Grounds:
    length = tr(A.T @ A)
    absurd = calc(1).eq(length / length, by=law("nonzero-square", A=A)).eq(0, by=zero_by_rank(A=A))
    return cases(
        rank(A) >= 1,
        on=rank(A) > 0,
        if_true=law("rank-whole", A=Z(n, k), E=A),
        if_false=absurd,
    )


@lemma("a matrix of deficient rank is singular", rank(P) < size(n), equal(det(P), 0))
def singular_by_rank() -> Grounds:
    return cases(
        equal(det(P), 0),
        on=equal(det(P), 0),
        if_true=[],
        if_false=[law("invertible-det", P=P), rank_full(A=P)],
    )


@lemma(
    "the rank of A − AGA",
    equal(rank(A - A @ D @ A) + size(k), rank(A) + rank(I(k) - D @ A)),
)
def rank_of_inner_gap() -> Grounds:
    gap, null = I(k) - D @ A, I(k) - pinv(A) @ A
    rest = (gap.T - _onto(gap.T @ A.T) @ gap.T).T
    null_within = calc(size(k) - rank(A)).eq(tr(null)).eq(rank(null), by=rank_idempotent(P=null))
    kept = [rank_of_equals(A=null, B=rest @ null), rank_below_left_factor(A=rest, C=null)]
    null_within = null_within.le(rank(rest), by=kept)
    excess = rank(A @ gap) + size(k) - rank(A) - rank(gap)
    return [
        show(excess <= 0, by=[null_within, rank_split(A=gap.T, C=A.T)]),
        rank_sylvester(A=A, C=gap),
        law("vanishing", P=excess, A=1),
    ]


@lemma("Cochran's theorem", rank(P) + rank(I(n) - P) <= size(n), equal(P @ P, P), on=[pinv(I(n) - P)])
def idempotent_by_rank() -> Grounds:
    return [rank_of_inner_gap(A=P, D=I(n)), zero_by_rank(A=P - P @ P)]


@lemma("Cauchy–Schwarz", tr(P) ** 2 <= rank(P) * tr(P.T @ P))
def trace_by_rank() -> Grounds:
    return law("cauchy-schwarz", P=I(n), A=_onto(P), B=P)


@lemma("the trace of an idempotent is its rank", equal(P @ P, P), tr(P) >= 0, proper=[n])
def idempotent_trace_sign() -> Grounds:
    return [rank_idempotent(P=P), rank_sign(A=P)]


@lemma("the trace of an idempotent is its rank", equal(P @ P, P), tr(P) <= size(n), proper=[n])
def idempotent_trace_bound() -> Grounds:
    return idempotent_trace_sign(P=I(n) - P)
