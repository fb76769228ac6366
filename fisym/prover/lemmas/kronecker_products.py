"""Kronecker products and vec. Nearly all of it follows from the mixed product."""

from fisym.logic.operators.eigenvalues import LeastEigenvector
from fisym.logic.terms.nodes import Matrix
from fisym.logic.terms.relations import diagonal, equal, full_column_rank, invertible
from fisym.logic.terms.schema import A, B, E, F, P, Q, S, k, n, q, r, s, v
from fisym.logic.terms.vocabulary import (
    I,
    Z,
    block,
    det,
    diag,
    eigmax,
    eigmin,
    inv,
    kron,
    log,
    norm,
    pinv,
    rank,
    size,
    sqrt,
    stack,
    tr,
    vec,
)
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.lemmas import eigenvalues
from fisym.prover.lemmas.pseudoinverses import pinv_left_inverse, pinv_unique
from fisym.prover.lemmas.ranks import rank_by_inner_inverse
from fisym.prover.textbook import law, lemma, library

T, y = Matrix("T", k, k), Matrix("y", k, 1)
_MIXED = "the mixed product"
_OF_VECTORS = "a Kronecker product of vectors"
_BLOCKS = "the blocks of a Kronecker product"
_DETERMINANT = "the determinant of a Kronecker product"
_EIGENVALUES = "the eigenvalues of a Kronecker product"
_SIGNS = "a Kronecker product keeps signs"


@lemma(_OF_VECTORS, equal(kron(v, y.T), v @ y.T))
def kron_column_row() -> Grounds:
    return law("kron-product", A=v, E=I(1), C=I(1), F=y.T)


@lemma(_OF_VECTORS, equal(kron(v.T, y), y @ v.T))
def kron_row_column() -> Grounds:
    return law("kron-product", A=I(1), E=y, C=v.T, F=I(1))


@lemma(_MIXED, equal(kron(v, E) @ F, kron(v, E @ F)))
def kron_column_times() -> Grounds:
    return [law("kron-product", A=v, E=E, C=I(1), F=F), law("kron-left-unit", A=F)]


@lemma(_MIXED, equal(kron(E, v) @ F, kron(E @ F, v)))
def kron_times_column() -> Grounds:
    return [law("kron-product", A=E, E=v, C=F, F=I(1)), law("kron-right-unit", A=F)]


@lemma(_BLOCKS, equal(kron(stack(A, Z(r, k)), E), stack(kron(A, E), Z(r * q, k * s))))
def kron_upper() -> Grounds:
    return law("kron-blocks", A=A.T, H=Z(k, r), E=E.T)


@lemma(_BLOCKS, equal(kron(stack(Z(r, k), A), E), stack(Z(r * q, k * s), kron(A, E))))
def kron_lower() -> Grounds:
    return law("kron-blocks", A=Z(k, r), H=A.T, E=E.T)


@lemma("vec of an outer product", equal(vec(v @ y.T), kron(y, v)))
def vec_outer() -> Grounds:
    return [law("vec-product", L=v, A=I(1), C=y.T), law("vec-column", v=I(1))]


@lemma("vec of a row", equal(vec(v.T), v))
def vec_row() -> Grounds:
    return [vec_outer(v=I(1), y=v), law("kron-right-unit", A=v)]


@lemma("vec loses nothing", equal(vec(A), vec(B)), equal(A, B), use="cited")
def vec_injective() -> Grounds:
    gap = A - B
    no_gap = calc(tr(gap.T @ gap)).eq(tr(vec(gap).T @ vec(gap)), by=law("vec-inner", A=gap, B=gap)).eq(0)
    return [no_gap, law("vanishing", P=I(n), A=gap)]


@lemma(
    "the rank of a Kronecker product",
    *(full_column_rank(A), full_column_rank(E)),
    full_column_rank(kron(A, E)),
    use="always",
    using=[pinv_left_inverse],
)
def kron_full_rank() -> Grounds:
    undo = kron(pinv(A), pinv(E))
    return [show(equal(undo @ kron(A, E), I(k * s))), law("rank-factor", A=undo, C=kron(A, E))]


@lemma(
    "the inverse of a Kronecker product",
    *(invertible(P), invertible(S)),
    equal(inv(kron(P, S)), kron(inv(P), inv(S))),
    on=[inv(kron(P, S))],
)
def kron_inverse() -> Grounds:
    whole, parts = kron(P, S), kron(inv(P), inv(S))
    undone = show(equal(whole @ parts, I(n * k)))
    return [undone, calc(inv(whole)).eq(inv(whole) @ whole @ parts, by=undone).eq(parts)]


@lemma(
    "the pseudoinverse of a Kronecker product",
    equal(pinv(kron(A, E)), kron(pinv(A), pinv(E))),
    on=[pinv(kron(A, E))],
)
def kron_pinv() -> Grounds:
    return pinv_unique(A=kron(A, E), D=kron(pinv(A), pinv(E)))


@lemma("the rank of a Kronecker product", equal(rank(kron(A, E)), rank(A) * rank(E)))
def kron_rank() -> Grounds:
    return rank_by_inner_inverse(A=kron(A, E), D=kron(pinv(A), pinv(E)))


@lemma(_SIGNS, P >= 0, S >= 0, kron(P, S) >= 0, use="always")
def kron_sign() -> Grounds:
    half = kron(sqrt(P), sqrt(S))
    return calc(kron(P, S)).eq(half.T @ half).ge(0)


@lemma(_SIGNS, P > 0, S > 0, kron(P, S) > 0, use="always")
def kron_strict() -> Grounds:
    return [kron_sign(P=P, S=S), kron_full_rank(A=P, E=S), law("strict", P=kron(P, S))]


@lemma("a Kronecker product keeps order", Q >= 0, P >= Q, T >= 0, S >= T, kron(P, S) >= kron(Q, T))
def kron_order() -> Grounds:
    return [kron_sign(P=P - Q, S=S - T), kron_sign(P=P - Q, S=T), kron_sign(P=Q, S=S - T)]


@lemma(
    "the root of a Kronecker product",
    *(P >= 0, S >= 0),
    equal(sqrt(kron(P, S)), kron(sqrt(P), sqrt(S))),
    on=[sqrt(kron(P, S))],
)
def kron_root() -> Grounds:
    return law("root-unique", P=sqrt(kron(P, S)), Q=kron(sqrt(P), sqrt(S)))


@lemma("diagonal matrices", diagonal(P), diagonal(S), diagonal(kron(P, S)))
def kron_of_diagonals() -> Grounds:
    own = [law("diag-of-diagonal", P=P), law("diag-of-diagonal", P=S), law("kron-diagonal", P=P, S=S)]
    return [show(equal(kron(P, S), diag(kron(P, S))), by=own), law("diag-diagonal", P=kron(P, S))]


@lemma(_BLOCKS, equal(kron(I(n + r), E), block([[kron(I(n), E), 0], [0, kron(I(r), E)]])), backwards=False)
def kron_block_diagonal() -> Grounds:
    return (
        calc(kron(I(n + r), E))
        .eq(kron(block([[I(n), 0], [0, I(r)]]), E))
        .eq(block([[kron(I(n), E), 0], [0, kron(I(r), E)]]))
    )


@lemma(_DETERMINANT, equal(det(kron(I(n + r), S)), det(kron(I(n), S)) * det(kron(I(r), S))), backwards=False)
def kron_det_of_copies() -> Grounds:
    first, second = kron(I(n), S), kron(I(r), S)
    return (
        calc(det(kron(I(n + r), S)))
        .eq(
            det(block([[first, 0], [0, second]])),
            by=kron_block_diagonal(E=S),
        )
        .eq(det(first) * det(second), by=law("det-triangle", P=first, A=Z(n * k, r * k), S=second))
    )


@lemma(_DETERMINANT, equal(det(kron(P, S)), det(kron(I(k), P)) * det(kron(I(n), S))), backwards=False)
def kron_det() -> Grounds:
    left, right = kron(P, I(k)), kron(I(n), S)
    return (
        calc(det(kron(P, S)))
        .eq(det(left @ right))
        .eq(det(left) * det(right), by=law("det-product", P=left, Q=right))
        .eq(det(kron(I(k), P)) * det(right), by=law("kron-swap", P=P, S=I(k)))
    )


@lemma(
    _DETERMINANT,
    *(P > 0, S > 0),
    equal(log(det(kron(P, S))), size(k) * log(det(P)) + size(n) * log(det(S))),
    on=[log(det(kron(P, S)))],
)
def kron_log_det() -> Grounds:
    first, second = det(kron(I(k), P)), det(kron(I(n), S))
    copies = library().by_name["kron-copies"]
    return (
        calc(log(det(kron(P, S))))
        .eq(log(first * second), by=kron_det(P=P, S=S))
        .eq(log(first) + log(second), by=law("log-product", a=first, b=second))
        .eq(size(k) * log(det(P)) + size(n) * log(det(S)), by=copies)
    )


def _extreme(sign: int, bounds: Grounds) -> Grounds:
    """The product of the factors' least (1) or greatest (−1) eigenvalues bounds the form, and is attained."""
    whole, value = sign * kron(P, S), sign * eigmin(sign * P) * eigmin(sign * S)
    unit = kron(LeastEigenvector(sign * P), LeastEigenvector(sign * S))
    gap = whole - eigmin(whole) * I(n * k)
    attained = (
        calc(value - eigmin(whole)).eq(tr(unit.T @ gap @ unit)).ge(0, by=law("congruence", P=gap, A=unit))
    )
    bound = show(whole >= value * I(n * k), by=bounds)
    reached = show(eigmin(whole) >= value, by=[bound, eigenvalues.eigmin_at_least(P=whole, c=value)])
    return [attained, reached, eigenvalues.antisymmetry(c=value - eigmin(whole))]


@lemma(
    _EIGENVALUES,
    *(P >= 0, S >= 0, equal(eigmin(kron(P, S)), eigmin(P) * eigmin(S))),
    on=[eigmin(kron(P, S))],
    using=eigenvalues.SIGNS,
)
def kron_eigmin() -> Grounds:
    return _extreme(1, kron_order(P=P, Q=eigmin(P) * I(n), S=S, T=eigmin(S) * I(k)))


@lemma(
    _EIGENVALUES,
    *(P >= 0, S >= 0, equal(eigmax(kron(P, S)), eigmax(P) * eigmax(S))),
    on=[eigmax(kron(P, S))],
    using=eigenvalues.SIGNS,
)
def kron_eigmax() -> Grounds:
    return _extreme(-1, kron_order(P=eigmax(P) * I(n), Q=P, S=eigmax(S) * I(k), T=S))


@lemma(
    "the norm of a Kronecker product",
    equal(norm(kron(A, E)), norm(A) * norm(E)),
    on=[norm(kron(A, E))],
    using=eigenvalues.SIGNS,
)
def kron_norm() -> Grounds:
    whole, first, second = kron(A, E), A.T @ A, E.T @ E
    squares = (
        calc(eigmax(whole.T @ whole))
        .eq(eigmax(kron(first, second)))
        .eq(eigmax(first) * eigmax(second), by=kron_eigmax(P=first, S=second))
    )
    return [squares, law("root-unique", P=norm(whole), Q=norm(A) * norm(E))]


@lemma(
    "a contraction has no eigenvalue 1",
    *(norm(P) < 1, norm(S) <= 1, invertible(I(n * k) - kron(P, S))),
    using=eigenvalues.SIGNS,
)
def kron_contraction() -> Grounds:
    bound = law("scale", c=norm(P), P=1 - norm(S))
    small = calc(norm(kron(P, S))).eq(norm(P) * norm(S), by=kron_norm(A=P, E=S)).le(norm(P), by=bound).lt(1)
    return [small, law("contraction", P=kron(P, S))]
