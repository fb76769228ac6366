"""diag, diagvec, the column of ones, and single entries."""

from fisym.logic.terms.nodes import Matrix
from fisym.logic.terms.relations import (
    diagonal,
    equal,
    full_column_rank,
    invertible,
    symmetric,
)
from fisym.logic.terms.schema import P, Q, e, n, u, v
from fisym.logic.terms.vocabulary import I, det, diag, inv, ones, size, sqrt, tr
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.lemmas.diagonal_matrices import diag_of_diagonal
from fisym.prover.textbook import law, lemma, matched

y, _ONES = Matrix("y", n, 1), ones(n)
_KEEPS_ORDER, _ENTRIES = "diag keeps order", "entry by entry"


@lemma("1 is not zero", full_column_rank(_ONES), on=[_ONES], use="always")
def ones_rank() -> Grounds:
    return [show(_ONES.T @ _ONES > 0), law("rank-factor", A=_ONES.T, C=_ONES)]


@lemma(_KEEPS_ORDER, P > 0, diag(P) > 0, on=[diag(P)], use="always")
def diag_definite() -> Grounds:
    return law("diag-strict", P=P, e=e)


@lemma(_KEEPS_ORDER, P >= 0, diag(P) >= 0, on=[diag(P)], use="always")
def diag_semidefinite() -> Grounds:
    return law("diag-sign", P=P, e=e)


matched(__name__, "unit-diag", on=[_ONES, diag(Q), det(P)], backwards=False)


matched(__name__, diag_of_diagonal, on=[diag(P)], backwards=False)


@lemma(_ENTRIES, equal(diag(_ONES), I(n)), on=[diag(_ONES)])
def diag_of_ones() -> Grounds:
    return []


@lemma("diag(v)1 = v", equal(diag(v) @ _ONES, v), on=[diag(v)])
def diag_times_ones() -> Grounds:
    return []


@lemma(
    "a diagonal factor comes out of diag",
    diagonal(Q),
    equal(diag(Q @ P), Q @ diag(P)),
    on=[diag(Q @ P)],
    proper=[P, Q],
)
def diag_of_scaled() -> Grounds:
    return []


@lemma(
    "a diagonal factor comes out of diag",
    *(diagonal(Q), equal(diag(Q @ P @ Q), Q @ Q @ diag(P))),
    on=[diag(Q @ P @ Q)],
    use="shortcut",
    proper=[P, Q],
)
def diag_of_rescaled() -> Grounds:
    return []


@lemma(
    "a diagonal factor comes out of diag",
    *(diagonal(Q), invertible(Q), invertible(P), equal(diag(inv(Q @ P @ Q)), inv(Q) @ diag(inv(P)) @ inv(Q))),
    on=[diag(inv(Q @ P @ Q))],
    proper=[P, Q],
)
def diag_of_rescaled_inverse() -> Grounds:
    apart = inv(Q) @ inv(P) @ inv(Q)
    return (
        calc(diag(inv(Q @ P @ Q)))
        .eq(diag(apart), by=show(equal(inv(Q @ P @ Q), apart)))
        .eq(inv(Q) @ diag(inv(P)) @ inv(Q))
    )


@lemma(
    "the diagonal of an outer product",
    equal(diag(v @ y.T), diag(v) @ diag(y)),
    on=[diag(v @ y.T)],
    proper=[v, y],
)
def diag_of_outer_product() -> Grounds:
    return []


@lemma(_ENTRIES, equal(diag(e), e @ e.T), on=[diag(e)])
def diag_of_coordinate() -> Grounds:
    return []


@lemma(_ENTRIES, equal(diag(v) @ y, diag(y) @ v), on=[diag(v) @ y], backwards=False, proper=[v, y])
def diag_swap() -> Grounds:
    return []


@lemma(
    "a diagonal factor in a trace picks the diagonal",
    *(diagonal(Q), equal(tr(Q @ diag(P)), tr(Q @ P))),
    on=[tr(Q @ diag(P)), (inv(diag(P)), tr(Q @ P))],
    proper=[Q],
)
def trace_with_diagonal() -> Grounds:
    return (
        calc(tr(Q @ diag(P)))
        .eq(tr(diag(Q @ P)), by=diag_of_scaled(P=P, Q=Q))
        .eq(tr(Q @ P), by=law("diag-trace", P=Q @ P))
    )


@lemma(
    "a diagonal factor in a trace picks the diagonal",
    equal(tr(diag(P) @ Q), tr(diag(P) @ diag(Q))),
    on=[(tr(diag(P) @ Q), diag(Q))],
    backwards=False,
    proper=[Q],
)
def trace_with_diag() -> Grounds:
    return trace_with_diagonal(P=Q, Q=diag(P))


@lemma(
    "a diagonal factor in a trace picks the diagonal",
    *(diagonal(Q), equal(diag(P), 0), equal(tr(Q @ P), 0)),
    on=[(diag(P), tr(Q @ P))],
    backwards=False,
    proper=[Q],
)
def trace_with_hollow() -> Grounds:
    return trace_with_diagonal(P=P, Q=Q)


@lemma(
    "the entries of a diagonal matrix sum to its trace",
    *(diagonal(Q), equal(tr(_ONES.T @ Q @ _ONES), tr(Q))),
    on=[tr(_ONES.T @ Q @ _ONES), _ONES.T @ Q @ _ONES],
    proper=[Q],
)
def total_of_diagonal() -> Grounds:
    return [trace_with_diagonal(P=_ONES @ _ONES.T, Q=Q), diag_of_ones.at({})]


@lemma(
    "the trace sums the diagonal",
    equal(tr(_ONES.T @ diag(P) @ _ONES), tr(P)),
    on=[tr(_ONES.T @ diag(P) @ _ONES)],
    use="shortcut",
)
def total_of_its_diagonal() -> Grounds:
    return total_of_diagonal(Q=diag(P))


@lemma("Cauchy–Schwarz", P >= 0, tr(_ONES.T @ P @ _ONES) <= size(n) * tr(P), on=[tr(_ONES.T @ P @ _ONES)])
def total_below_trace() -> Grounds:
    return show(_ONES.T @ (tr(P) * I(n) - P) @ _ONES >= 0, by=law("trace-bound", P=P))


@lemma("Cauchy–Schwarz", size(n) * I(n) >= _ONES @ _ONES.T, on=[_ONES @ _ONES.T])
def ones_below_identity() -> Grounds:
    return law("trace-bound", P=_ONES @ _ONES.T)


@lemma("the trace sums the diagonal", P >= 0, P[e, e] <= tr(P), on=[P[e, e]])
def entry_below_trace() -> Grounds:
    return show(e.T @ (tr(P) * I(n) - P) @ e >= 0, by=law("trace-bound", P=P))


@lemma(
    "the inverse reverses the order", P >= 0, Q > 0, inv(P + Q)[e, e] <= inv(Q)[e, e], on=[inv(P + Q)[e, e]]
)
def entry_of_inverse_sum() -> Grounds:
    return show(e.T @ (inv(Q) - inv(P + Q)) @ e >= 0, by=law("inverse-order", P=P + Q, Q=Q))


@lemma(
    "Guttman's bound",
    *(P >= 0, Q > 0, diagonal(Q), 1 / inv(P + Q)[e, e] >= Q[e, e]),
    on=[1 / inv(P + Q)[e, e]],
)
def reciprocal_of_inverse_entry() -> Grounds:
    bound = calc(inv(P + Q)[e, e]).le(inv(Q)[e, e], by=entry_of_inverse_sum(P=P, Q=Q, e=e)).eq(1 / Q[e, e])
    return [bound, law("inverse-above", P=inv(P + Q)[e, e], Q=Q[e, e])]


@lemma("Guttman's bound", Q > 0, diagonal(Q), P >= Q, 1 / inv(P)[e, e] >= Q[e, e], on=[1 / inv(P)[e, e]])
def reciprocal_above_diagonal() -> Grounds:
    return [show(P > 0), show(inv(P)[e, e] > 0), reciprocal_of_inverse_entry(P=P - Q, Q=Q, e=e)]


@lemma("Cauchy–Schwarz", P > 0, inv(P)[e, e] >= 1 / P[e, e], on=[(inv(P)[e, e], P[e, e])])
def entry_of_inverse() -> Grounds:
    gap = inv(P) @ e - e / P[e, e]
    return calc(inv(P)[e, e] - 1 / P[e, e]).eq(tr(gap.T @ P @ gap)).ge(0)


@lemma("Cauchy–Schwarz", P > 0, inv(diag(P)) <= diag(inv(P)), on=[(diag(inv(P)), diag(P))])
def diag_of_inverse() -> Grounds:
    gap = inv(P) - inv(diag(P))
    return calc(diag(inv(P)) - inv(diag(P))).eq(diag(gap.T @ P @ gap)).ge(0)


@lemma("Cauchy–Schwarz", P > 0, inv(diag(inv(P))) <= diag(P), on=[inv(diag(inv(P)))])
def inverse_of_diag_of_inverse() -> Grounds:
    return [diag_of_inverse(P=P), law("inverse-below", P=diag(inv(P)), Q=diag(P))]


_HOLLOW = P - diag(P)
_OFF_DIAGONAL = [(diag(P), tr(P @ P))]


@lemma(
    "Cauchy–Schwarz",
    *(symmetric(P), tr(_ONES.T @ _HOLLOW @ _ONES) ** 2 <= size(n) * (size(n) - 1) * tr(_HOLLOW @ _HOLLOW)),
    on=_OFF_DIAGONAL,
)
def total_off_diagonal() -> Grounds:
    pattern = _ONES @ _ONES.T - I(n)
    return (
        calc(tr(_ONES.T @ _HOLLOW @ _ONES) ** 2)
        .eq(tr(pattern.T @ _HOLLOW) ** 2)
        .le(
            tr(pattern.T @ pattern) * tr(_HOLLOW.T @ _HOLLOW),
            by=law("cauchy-schwarz", P=I(n), A=pattern, B=_HOLLOW),
        )
        .eq(size(n) * (size(n) - 1) * tr(_HOLLOW @ _HOLLOW))
    )


@lemma(
    "Cauchy–Schwarz", P >= 0, size(n) * tr(_HOLLOW @ _HOLLOW) <= (size(n) - 1) * tr(P) ** 2, on=_OFF_DIAGONAL
)
def squares_off_diagonal() -> Grounds:
    whole = show(tr(sqrt(P) @ (tr(P) * I(n) - P) @ sqrt(P)) >= 0, by=law("trace-bound", P=P))
    own = law("cauchy-schwarz", P=I(n), A=I(n), B=diag(P))
    return (
        calc((size(n) - 1) * tr(P) ** 2 - size(n) * tr(_HOLLOW @ _HOLLOW))
        .eq(size(n) * whole.statement.operands[0] + (size(n) * tr(diag(P) @ diag(P)) - tr(diag(P)) ** 2))
        .ge(0, by=[whole, own])
    )


@lemma(
    "Guttman's bound",
    *(P >= 0, Q > 0, diagonal(Q), inv(diag(inv(P + Q))) >= Q),
    on=[inv(diag(inv(P + Q)))],
)
def guttman_bound() -> Grounds:
    whole = law("inverse-order", P=P + Q, Q=Q)
    below = (
        calc(inv(Q) - diag(inv(P + Q)))
        .eq(diag(inv(Q) - inv(P + Q)), by=diag_of_diagonal(P=inv(Q)))
        .ge(0, by=[whole, diag_semidefinite(P=inv(Q) - inv(P + Q))])
    )
    return [below, law("inverse-above", P=diag(inv(P + Q)), Q=Q)]


@lemma(
    "a regression on all other variables explains at least as much as one on any of them",
    *(P > 0, equal(I(n)[e, u], 0), P[e, e] - 1 / inv(P)[e, e] >= P[e, u] ** 2 / P[u, u]),
    on=[(inv(P)[e, e], P[e, u])],
    backwards=False,
)
def explained_by_one() -> Grounds:
    gap = e - P[e, u] / P[u, u] * u - inv(P) @ e / inv(P)[e, e]
    return calc(P[e, e] - 1 / inv(P)[e, e] - P[e, u] ** 2 / P[u, u]).eq(tr(gap.T @ P @ gap)).ge(0)
