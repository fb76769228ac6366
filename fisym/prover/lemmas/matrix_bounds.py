"""Named bounds on determinants and traces."""

from fisym.logic.operators.eigenvalues import Eigenbasis
from fisym.logic.terms.nodes import Matrix
from fisym.logic.terms.relations import diagonal, equal, symmetric
from fisym.logic.terms.schema import A, C, P, Q, S, c, e, k, n
from fisym.logic.terms.vocabulary import (
    I,
    Z,
    block,
    det,
    diag,
    eigmax,
    eigmin,
    frobenius,
    inv,
    log,
    pinv,
    size,
    sqrt,
    stack,
    tr,
)
from fisym.prover.derivations import Grounds, calc, cases, show
from fisym.prover.lemmas import eigenvalues, logarithms
from fisym.prover.lemmas.diagonals import diag_definite, diag_semidefinite, trace_with_diagonal
from fisym.prover.lemmas.eigenvalues import SIGNS
from fisym.prover.lemmas.logarithms import from_logarithms, log_det_below, log_det_identity, log_det_tangent
from fisym.prover.textbook import law, lemma

_HADAMARD, _PROCRUSTES = "Hadamard's inequality", "the bound behind Procrustes rotation"
_MEAN = "the trace sums the eigenvalues"
_DIAGONAL, _BETWEEN = "the diagonal lies between the extreme eigenvalues", "the determinant keeps order"


@lemma("a definite matrix has a positive determinant", P > 0, det(P) > 0)
def det_positive() -> Grounds:
    return []


@lemma(_MEAN, symmetric(P), eigmin(P) <= tr(P) / size(n), on=[(eigmin(P), tr(P))], proper=[P])
def eigmin_below_mean() -> Grounds:
    gap = P - eigmin(P) * I(n)
    return calc(tr(P) / size(n) - eigmin(P)).eq(tr(gap) / size(n)).ge(0, by=law("trace-order", P=gap))


@lemma(_MEAN, symmetric(P), eigmax(P) >= tr(P) / size(n), on=[(eigmax(P), tr(P))], proper=[P])
def eigmax_above_mean() -> Grounds:
    return eigmin_below_mean(P=-P)


@lemma("the trace bounds every eigenvalue", P >= 0, eigmax(P) <= tr(P), on=[eigmax(P)], proper=[P])
def eigmax_below_trace() -> Grounds:
    return [law("trace-bound", P=P), eigenvalues.eigmax_at_most(P=P, c=tr(P))]


@lemma(_HADAMARD, P > 0, det(P) <= det(diag(P)), use="cited", using=[logarithms.log_one])
def hadamard_definite() -> Grounds:
    definite = show(diag(P) > 0, by=diag_definite(P=P))
    weights = show(diagonal(inv(diag(P))), by=[definite, law("diagonal-inverse", P=diag(P))])
    trace = (
        calc(tr(inv(diag(P)) @ P))
        .eq(tr(inv(diag(P)) @ diag(P)), by=[weights, trace_with_diagonal(P=P, Q=inv(diag(P)))])
        .eq(size(n), by=law("trace", P=inv(diag(P)) @ diag(P) - I(n)))
    )
    logs = show(log(det(diag(P))) >= log(det(P)), by=[definite, trace, log_det_tangent(P=P, Q=diag(P))])
    return [definite, logs, from_logarithms(a=det(diag(P)), b=det(P))]


@lemma(_HADAMARD, P >= 0, det(P) <= det(diag(P)), on=[(det(P), diag(P)), det(diag(P))])
def hadamard_inequality() -> Grounds:
    regular = show(P > 0, by=law("invertible-det", P=P))
    return cases(
        det(P) <= det(diag(P)),
        on=det(P) > 0,
        if_true=[regular, hadamard_definite(P=P)],
        if_false=show(det(diag(P)) >= 0, by=diag_semidefinite(P=P)),
    )


@lemma(_HADAMARD, P > 0, det(inv(P)) >= det(inv(diag(P))), using=[diag_definite])
def hadamard_inverted() -> Grounds:
    whole, entries = det(P), det(diag(P))
    return (
        calc(det(inv(diag(P))))
        .eq(1 / entries)
        .le(1 / whole, by=[hadamard_definite(P=P), law("inverse-order", P=entries, Q=whole)])
        .eq(det(inv(P)))
    )


@lemma(_HADAMARD, P > 0, det(P) >= det(inv(diag(inv(P)))), on=[det(inv(diag(inv(P))))], using=[diag_definite])
def hadamard_for_inverse() -> Grounds:
    return calc(det(P)).eq(det(inv(inv(P)))).ge(det(inv(diag(inv(P)))), by=hadamard_inverted(P=inv(P)))


@lemma(_DIAGONAL, symmetric(P), eigmin(P) <= eigmin(diag(P)), on=[(diag(P), eigmin(P))])
def eigmin_diagonal() -> Grounds:
    unit = show(
        equal(diag(I(n)), I(n)),
        by=[
            show(equal((diag(I(n)) - I(n)) @ e, 0), by=law("diag-column", P=I(n), e=e)),
            law("columns", A=diag(I(n)) - I(n), w=e),
        ],
    )
    above = show(
        diag(P) >= eigmin(P) * I(n),
        by=[unit, law("eigmin-bound", P=P), diag_semidefinite(P=P - eigmin(P) * I(n))],
    )
    return [above, eigenvalues.eigmin_at_least(P=diag(P), c=eigmin(P))]


@lemma(
    _BETWEEN,
    P > 0,
    log(det(P)) >= size(n) * log(eigmin(P)),
    on=[(log(det(P)), eigmin(P))],
    using=SIGNS,
)
def log_det_eigmin() -> Grounds:
    floor = eigmin(P) * I(n)
    order = show(det(P) >= det(floor), by=law("det-order", P=floor, Q=P - floor))
    return [order, law("log-order", a=det(P), b=det(floor)), log_det_identity.at({c: eigmin(P)})]


@lemma(
    _BETWEEN,
    P > 0,
    log(det(P)) <= size(n) * log(eigmax(P)),
    on=[(log(det(P)), eigmax(P))],
    using=SIGNS,
)
def log_det_eigmax() -> Grounds:
    ceiling = eigmax(P) * I(n)
    order = show(det(ceiling) >= det(P), by=law("det-order", P=P, Q=ceiling - P))
    return [
        order,
        law("log-order", a=det(ceiling), b=det(P)),
        log_det_identity.at({c: eigmax(P)}),
    ]


@lemma(
    "log det A ≤ tr A − n",
    P > 0,
    Q > 0,
    log(det(P @ Q)) <= tr(P @ Q) - size(n),
    on=[log(det(P @ Q))],
    proper=[P, Q],
)
def log_det_of_product() -> Grounds:
    similar = sqrt(P) @ Q @ sqrt(P)
    same = show(equal(det(P @ Q), det(similar)))
    return (
        calc(log(det(P @ Q)))
        .eq(log(det(similar)), by=same)
        .le(tr(P @ Q) - size(n), by=log_det_below(P=similar))
    )


@lemma(
    "Sylvester's determinant identity",
    *(P >= 0, Q >= 0, det(I(n) + P @ Q) >= 1),
    on=[det(I(n) + P @ Q)],
    proper=[P, Q],
    backwards=False,
)
def det_of_shifted_product() -> Grounds:
    similar = sqrt(P) @ Q @ sqrt(P)
    return (
        calc(det(I(n) + P @ Q))
        .eq(det(I(n) + similar), by=law("sylvester", A=sqrt(P), D=sqrt(P) @ Q))
        .ge(1, by=[law("det-order", P=I(n), Q=similar), law("det-identity")])
    )


@lemma("Sylvester's determinant identity", P > 0, Q > 0, det(I(n) + P @ Q) > 1)
def det_of_shifted_product_strict() -> Grounds:
    similar = sqrt(P) @ Q @ sqrt(P)
    return (
        calc(det(I(n) + P @ Q))
        .eq(det(I(n) + similar), by=law("sylvester", A=sqrt(P), D=sqrt(P) @ Q))
        .ge(1 + det(similar), by=[law("det-order", P=I(n), Q=similar), law("det-identity")])
        .gt(1)
    )


@lemma(
    "log det A ≤ tr A − n",
    P > 0,
    Q >= 0,
    log(det(I(n) + P @ Q)) <= tr(P @ Q),
    on=[log(det(I(n) + P @ Q))],
    proper=[P, Q],
    using=[det_of_shifted_product],
)
def log_det_of_shifted_product() -> Grounds:
    same = show(equal(det(I(n) + P @ Q), det(P @ (inv(P) + Q))))
    return (
        calc(log(det(I(n) + P @ Q)))
        .eq(log(det(P @ (inv(P) + Q))), by=same)
        .le(tr(P @ Q), by=log_det_of_product(P=P, Q=inv(P) + Q))
    )


@lemma(_PROCRUSTES, Q >= 0, P.T @ P <= Q, tr(P) <= tr(sqrt(Q)), use="cited")
def procrustes() -> Grounds:
    root, gap = sqrt(Q), Q - P.T @ P
    inverse, rest = pinv(root), I(n) - pinv(root) @ root
    silent = show(tr((P @ rest).T @ (P @ rest)) <= 0, by=law("congruence", P=gap, A=rest))
    inside = show(equal(P @ inverse @ root, P), by=[silent, law("vanishing", P=I(n), A=P @ rest)])
    weight = inverse @ root @ inverse.T
    error = (P - root) @ inverse
    squares = tr(error @ root @ error.T) + tr(sqrt(weight) @ gap @ sqrt(weight))
    return calc(2 * (tr(root) - tr(P))).eq(squares, by=inside).ge(0)


_BLOCKS = block([[P, A], [A.T, S]])


@lemma("Fischer's inequality", _BLOCKS > 0, det(_BLOCKS) <= det(P) * det(S), on=[det(_BLOCKS)])
def fischer_inequality() -> Grounds:
    top, bottom = stack(I(n), Z(k, n)), stack(Z(n, k), I(k))
    first, second = (
        show(corner > 0, by=law("congruence-strict", P=_BLOCKS, A=slot))
        for corner, slot in ((P, top), (S, bottom))
    )
    apart = block([[P, 0], [0, S]])
    definite = show(apart > 0, by=[first, second])
    inverse = show(equal(inv(apart), block([[inv(P), 0], [0, inv(S)]])), by=[first, second, definite])
    logs = show(
        log(det(apart)) >= log(det(_BLOCKS)), by=[definite, inverse, log_det_tangent(P=_BLOCKS, Q=apart)]
    )
    return (
        calc(det(_BLOCKS))
        .le(det(apart), by=[definite, logs, from_logarithms(a=det(apart), b=det(_BLOCKS))])
        .eq(det(P) * det(S), by=law("det-triangle", P=P, A=Z(n, k), S=S))
    )


_TARGET = Matrix("B", n, C.size[1])
_RESIDUAL, _LEAST_RESIDUAL = A @ C - _TARGET, A @ pinv(A) @ _TARGET - _TARGET


@lemma("least squares", tr(_RESIDUAL.T @ _RESIDUAL) >= tr(_LEAST_RESIDUAL.T @ _LEAST_RESIDUAL), use="cited")
def least_squares() -> Grounds:
    fitted = _RESIDUAL - _LEAST_RESIDUAL
    least = tr(_LEAST_RESIDUAL.T @ _LEAST_RESIDUAL)
    orthogonal = show(equal(A.T @ _LEAST_RESIDUAL, 0))
    return calc(tr(_RESIDUAL.T @ _RESIDUAL)).eq(least + tr(fitted.T @ fitted), by=orthogonal).ge(least)


@lemma(
    "least squares", frobenius(_RESIDUAL) >= frobenius(_LEAST_RESIDUAL), on=[(frobenius(_RESIDUAL), pinv(A))]
)
def least_residual() -> Grounds:
    squares = least_squares(A=A, B=_TARGET, C=C)
    return [squares, law("root-order", P=frobenius(_RESIDUAL), Q=frobenius(_LEAST_RESIDUAL))]


@lemma(
    "the product of the 1 + λ is at least 1 plus their sum",
    diagonal(P),
    P >= 0,
    det(I(n) + P) >= 1 + tr(P),
    use="cited",
)
def det_of_shifted_diagonal() -> Grounds:
    """The logarithm lies above its chord from 1 to 1 + tr P, and each entry lies between these."""
    shifted, whole, entry = I(n) + P, 1 + tr(P), P[e, e]
    chord = -log(whole) / tr(P) * P
    signs = [show(entry >= 0), show(entry <= tr(P), by=law("entry-below-trace", P=P, e=e))]
    tangents = (
        show(
            gap * weight >= 0,
            by=[*signs, law("log-tangent", a=end, b=1 + entry), law("scale", c=weight, P=gap)],
        )
        for end, weight in ((whole, entry), (1, tr(P) - entry))
        for gap in [end / (1 + entry) - 1 - log(end) + log(1 + entry)]
    )
    concave = show(tr(P) * log(1 + entry) >= entry * log(whole), by=[*tangents, law("log-one")])
    weights = show(diagonal(inv(shifted)))
    each = (
        calc(log(inv(shifted)[e, e]))
        .eq(log(1 / (1 + entry)), by=show(equal(inv(shifted)[e, e], 1 / (1 + entry))))
        .eq(-log(1 + entry), by=law("log-reciprocal", a=1 + entry))
        .le(
            chord[e, e],
            by=[concave, law("scale", c=1 / tr(P), P=tr(P) * log(1 + entry) - entry * log(whole))],
        )
    )
    logs = (
        calc(-log(det(shifted)))
        .eq(log(1 / det(shifted)), by=law("log-reciprocal", a=det(shifted)))
        .eq(log(det(inv(shifted))), by=show(equal(det(inv(shifted)), 1 / det(shifted))))
        .le(-log(whole), by=[weights, each, law("log-det-diagonal", P=inv(shifted), Q=chord, e=e)])
    )
    return cases(
        det(shifted) >= whole,
        on=tr(P) > 0,
        if_true=[logs, from_logarithms(a=det(shifted), b=whole)],
        if_false=[law("det-order", P=I(n), Q=P), law("det-identity"), law("det-sign", P=P)],
    )


@lemma(
    "the product of the 1 + λ is at least 1 plus their sum", P >= 0, det(I(n) + P) >= 1 + tr(P), use="cited"
)
def det_above_trace() -> Grounds:
    basis = Eigenbasis(P)
    spectrum = basis.T @ P @ basis
    back = show(equal(basis @ basis.T, I(n)), by=law("one-sided", P=basis.T, Q=basis))
    return (
        calc(det(I(n) + P))
        .eq(det(I(n) + P @ basis @ basis.T), by=back)
        .eq(det(I(n) + spectrum), by=law("sylvester", A=P @ basis, D=basis.T))
        .ge(1 + tr(spectrum), by=det_of_shifted_diagonal(P=spectrum))
        .eq(1 + tr(P), by=back)
    )


@lemma(
    "the determinant grows at least as its tangent",
    *(P > 0, Q >= P, det(Q) >= det(P) * (1 + tr(inv(P) @ (Q - P)))),
    use="cited",
)
def det_above_tangent() -> Grounds:
    half = inv(sqrt(P))
    growth = half @ (Q - P) @ half
    gap = det(I(n) + growth) - 1 - tr(growth)
    sign = show(growth >= 0, by=law("congruence", P=Q - P, A=half))
    return (
        calc(det(Q))
        .eq(det(P) * det(I(n) + growth))
        .ge(det(P) * (1 + tr(growth)), by=[sign, det_above_trace(P=growth), law("scale", c=det(P), P=gap)])
        .eq(det(P) * (1 + tr(inv(P) @ (Q - P))))
    )
