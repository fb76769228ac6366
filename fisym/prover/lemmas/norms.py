"""The spectral and Frobenius norms. On a column both are its length, and on a scalar its absolute value."""

from fisym.logic.operators.eigenvalues import LeastEigenvector
from fisym.logic.terms.nodes import Matrix
from fisym.logic.terms.relations import equal, invertible, symmetric
from fisym.logic.terms.schema import A, B, C, P, c, e, k, n, v, w
from fisym.logic.terms.vocabulary import I, absolute, eigmax, eigmin, frobenius, inv, norm, size, sqrt, tr
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.lemmas import eigenvalues
from fisym.prover.lemmas.eigenvalues import eigmax_at_most, eigmax_bound, eigmin_scale
from fisym.prover.lemmas.spectral_maps import eigmax_grams, eigmax_inverse, eigmax_square
from fisym.prover.textbook import law, lemma

_DEFINITION, _TRIANGLE = "the spectral norm", "the triangle inequality"
_PRODUCT, _HOMOGENEOUS = "the norm of a product", "a norm scales with its matrix"
_SIGNS = [eigenvalues.eigmax_nonnegative]
y = Matrix("y", k, 1)


@lemma(_DEFINITION, norm(A) ** 2 * I(k) >= A.T @ A, use="cited", using=_SIGNS)
def norm_bound() -> Grounds:
    return eigmax_bound(P=A.T @ A)


@lemma(_DEFINITION, c >= 0, c**2 * I(k) >= A.T @ A, norm(A) <= c, use="cited", using=_SIGNS)
def norm_at_most() -> Grounds:
    return [eigmax_at_most(P=A.T @ A, c=c**2), law("root-order", P=c, Q=norm(A))]


@lemma("a transpose has the same norm", equal(norm(A.T), norm(A)), on=[(norm(A), norm(A.T))], using=_SIGNS)
def norm_transpose() -> Grounds:
    return [eigmax_grams(A=A), law("root-unique", P=norm(A), Q=norm(A.T))]


@lemma(_DEFINITION, P >= 0, equal(norm(P), eigmax(P)), on=[norm(P)], using=_SIGNS)
def norm_semidefinite() -> Grounds:
    return [eigmax_square(P=P), law("root-unique", P=norm(P), Q=eigmax(P))]


@lemma(_DEFINITION, P <= 0, equal(norm(P), eigmax(-P)), on=[norm(P)], using=_SIGNS)
def norm_negative() -> Grounds:
    return norm_semidefinite(P=-P)


@lemma("the norm bounds every eigenvalue", symmetric(P), norm(P) * I(n) >= P, on=[norm(P)], using=_SIGNS)
def norm_above() -> Grounds:
    return [norm_bound(A=P), law("root-order", P=norm(P) * I(n), Q=P)]


@lemma("the norm bounds every eigenvalue", symmetric(P), -norm(P) * I(n) <= P, on=[norm(P)], using=_SIGNS)
def norm_below() -> Grounds:
    return norm_above(P=-P)


@lemma(_HOMOGENEOUS, equal(norm(c * A), absolute(c) * norm(A)), on=[norm(c * A)], proper=[c], using=_SIGNS)
def norm_scale() -> Grounds:
    return [eigmin_scale(P=-(A.T @ A), c=c**2), law("root-unique", P=norm(c * A), Q=absolute(c) * norm(A))]


@lemma(_PRODUCT, frobenius(A @ C) <= norm(A) * frobenius(C), using=_SIGNS)
def frobenius_image() -> Grounds:
    gap = norm(A) ** 2 * I(k) - A.T @ A
    squares = show(tr(C.T @ gap @ C) >= 0, by=[norm_bound(A=A), law("congruence", P=gap, A=C)])
    return [squares, law("root-order", P=norm(A) * frobenius(C), Q=frobenius(A @ C))]


@lemma(
    _PRODUCT,
    norm(A @ C) <= norm(A) * norm(C),
    on=[(norm(A @ C), norm(A)), (norm(A @ C), norm(C))],
    proper=[A, C],
    using=_SIGNS,
)
def norm_product() -> Grounds:
    unit = I(C.size[1])
    squares = (
        calc((A @ C).T @ (A @ C))
        .le(
            norm(A) ** 2 * C.T @ C,
            by=[norm_bound(A=A), law("congruence", P=norm(A) ** 2 * I(k) - A.T @ A, A=C)],
        )
        .le(
            (norm(A) * norm(C)) ** 2 * unit,
            by=[norm_bound(A=C), law("scale", c=norm(A) ** 2, P=norm(C) ** 2 * unit - C.T @ C)],
        )
    )
    return [squares, norm_at_most(A=A @ C, c=norm(A) * norm(C))]


@lemma(_PRODUCT, frobenius(A @ C) <= frobenius(A) * norm(C), using=_SIGNS)
def frobenius_preimage() -> Grounds:
    return [frobenius_image(A=C.T, C=A.T), norm_transpose(A=C)]


@lemma(_PRODUCT, frobenius(A @ C) <= frobenius(A) * frobenius(C), using=_SIGNS)
def frobenius_product() -> Grounds:
    gap = frobenius(A) ** 2 * I(k) - A.T @ A
    squares = show(tr(C.T @ gap @ C) >= 0, by=[law("trace-bound", P=A.T @ A), law("congruence", P=gap, A=C)])
    return [squares, law("root-order", P=frobenius(A) * frobenius(C), Q=frobenius(A @ C))]


@lemma("Cauchy–Schwarz", tr(A.T @ B) <= frobenius(A) * frobenius(B), use="cited")
def inner_product_bound() -> Grounds:
    squares = law("cauchy-schwarz", P=I(n), A=A, B=B)
    return [squares, law("root-order", P=frobenius(A) * frobenius(B), Q=tr(A.T @ B))]


@lemma(_TRIANGLE, frobenius(A + B) <= frobenius(A) + frobenius(B), on=[(frobenius(A + B), frobenius(A))])
def frobenius_triangle() -> Grounds:
    squares = show(
        frobenius(A + B) ** 2 <= (frobenius(A) + frobenius(B)) ** 2, by=inner_product_bound(A=A, B=B)
    )
    return [squares, law("root-order", P=frobenius(A) + frobenius(B), Q=frobenius(A + B))]


@lemma(_TRIANGLE, norm(A + B) <= norm(A) + norm(B), on=[(norm(A + B), norm(A))], using=_SIGNS)
def norm_triangle() -> Grounds:
    unit = LeastEigenvector(-((A + B).T @ (A + B)))
    length = show(equal(frobenius(unit), 1), by=law("root-unique", P=frobenius(unit), Q=1))
    return (
        calc(norm(A + B))
        .eq(frobenius((A + B) @ unit), by=law("root-unique", P=norm(A + B), Q=frobenius((A + B) @ unit)))
        .le(frobenius(A @ unit) + frobenius(B @ unit), by=frobenius_triangle(A=A @ unit, B=B @ unit))
        .le(norm(A) + norm(B), by=[length, frobenius_image(A=A, C=unit), frobenius_image(A=B, C=unit)])
    )


@lemma(_TRIANGLE, norm(A) <= norm(B) + norm(A - B), on=[(norm(A), norm(B), norm(A - B))], using=_SIGNS)
def norm_difference() -> Grounds:
    return norm_triangle(A=B, B=A - B)


@lemma(
    "the norm bounds a bilinear form",
    tr(v.T @ A @ y) <= frobenius(v) * norm(A) * frobenius(y),
    using=_SIGNS,
)
def bilinear_bound() -> Grounds:
    gap = norm(A) * frobenius(y) - frobenius(A @ y)
    return (
        calc(tr(v.T @ A @ y))
        .le(frobenius(v) * frobenius(A @ y), by=inner_product_bound(A=v, B=A @ y))
        .le(
            frobenius(v) * norm(A) * frobenius(y),
            by=[frobenius_image(A=A, C=y), law("scale", c=frobenius(v), P=gap)],
        )
    )


@lemma("the norm bounds every entry", absolute(A[e, w]) <= norm(A), on=[(A[e, w], norm(A))], using=_SIGNS)
def entry_bound() -> Grounds:
    column = A @ w
    squares = (
        calc(A[e, w] ** 2)
        .le(tr(column.T @ column), by=law("cauchy-schwarz", P=I(n), A=e, B=column))
        .le(norm(A) ** 2, by=[norm_bound(A=A), law("congruence", P=norm(A) ** 2 * I(k) - A.T @ A, A=w)])
    )
    return [squares, law("root-order", P=norm(A), Q=absolute(A[e, w]))]


@lemma("the norm bounds the trace", absolute(tr(P)) <= size(n) * norm(P), on=[(tr(P), norm(P))], using=_SIGNS)
def trace_below_norm() -> Grounds:
    gap = norm(P) ** 2 * I(n) - P.T @ P
    traced = show(tr(gap) >= 0, by=[norm_bound(A=P), law("trace-order", P=gap)])
    squares = (
        calc(tr(P) ** 2)
        .le(size(n) * tr(P.T @ P), by=law("cauchy-schwarz", P=I(n), A=I(n), B=P))
        .le((size(n) * norm(P)) ** 2, by=[traced, law("scale", c=size(n), P=tr(gap))])
    )
    return [squares, law("root-order", P=size(n) * norm(P), Q=absolute(tr(P)))]


@lemma(
    "the trace bounds every eigenvalue", norm(A) <= frobenius(A), on=[(norm(A), frobenius(A))], using=_SIGNS
)
def norm_below_frobenius() -> Grounds:
    return [law("trace-bound", P=A.T @ A), norm_at_most(A=A, c=frobenius(A))]


@lemma("the norm bounds a quadratic form", 2 * norm(P) * I(n) >= P + P.T, use="cited", using=_SIGNS)
def symmetric_part_bound() -> Grounds:
    bound = show(norm(P + P.T) <= 2 * norm(P), by=[norm_triangle(A=P, B=P.T), norm_transpose(A=P)])
    scaled = law("scale", c=2 * norm(P) - norm(P + P.T), P=I(n))
    return (
        calc(P + P.T)
        .le(norm(P + P.T) * I(n), by=norm_above(P=P + P.T))
        .le(2 * norm(P) * I(n), by=[bound, scaled])
    )


@lemma("a contraction has no eigenvalue 1", norm(P) < 1, invertible(I(n) - P), using=_SIGNS)
def contraction() -> Grounds:
    rest = I(n) - P
    gram = (
        calc(rest.T @ rest)
        .eq(
            (1 - norm(P)) ** 2 * I(n)
            + (1 - norm(P)) * (2 * norm(P) * I(n) - P - P.T)
            + (norm(P) * I(n) - P).T @ (norm(P) * I(n) - P)
        )
        .gt(0, by=symmetric_part_bound(P=P))
    )
    return [gram, law("rank-factor", A=rest.T, C=rest)]


@lemma(
    "the Neumann series",
    *(norm(P) < 1, norm(inv(I(n) - P)) <= 1 / (1 - norm(P))),
    on=[(norm(P), norm(inv(I(n) - P)))],
    using=_SIGNS,
)
def neumann_bound() -> Grounds:
    inverse, room = inv(I(n) - P), 1 - norm(P)
    bound = (
        calc(norm(inverse))
        .eq(norm(I(n) + P @ inverse), by=contraction(P=P))
        .le(norm(I(n)) + norm(P @ inverse), by=norm_triangle(A=I(n), B=P @ inverse))
        .le(1 + norm(P) * norm(inverse), by=[norm_at_most(A=I(n), c=1), norm_product(A=P, C=inverse)])
    )
    return [contraction(P=P), bound, law("scale", c=1 / room, P=1 - room * norm(inverse))]


@lemma(_PRODUCT, invertible(P), norm(P) * norm(inv(P)) >= 1, on=[(norm(P), norm(inv(P)))], using=_SIGNS)
def condition_number() -> Grounds:
    unit = show(equal(eigmax((P @ inv(P)).T @ (P @ inv(P))), 1), by=eigenvalues.eigmin_identity.at({c: -1}))
    length = show(equal(norm(P @ inv(P)), 1), by=[unit, law("root-unique", P=norm(P @ inv(P)), Q=1)])
    return [length, norm_product(A=P, C=inv(P))]


@lemma(
    "eigenvalues of an inverse",
    *(invertible(P), equal(norm(inv(P)), 1 / sqrt(eigmin(P.T @ P)))),
    on=[(norm(inv(P)), eigmin(P.T @ P))],
    using=[eigenvalues.eigmin_positive, *_SIGNS],
)
def norm_inverse() -> Grounds:
    square = (
        calc(eigmax(inv(P).T @ inv(P)))
        .eq(eigmax(inv(P) @ inv(P).T), by=eigmax_grams(A=inv(P)))
        .eq(eigmax(inv(P.T @ P)))
        .eq(1 / eigmin(P.T @ P), by=eigmax_inverse(P=P.T @ P))
    )
    return [square, law("root-unique", P=norm(inv(P)), Q=1 / sqrt(eigmin(P.T @ P)))]


_SIZE = "the absolute value"


@lemma(_SIZE, c <= absolute(c), on=[absolute(c)])
def absolute_above() -> Grounds:
    return law("root-order", P=absolute(c), Q=c)


@lemma(_SIZE, -c <= absolute(c), on=[absolute(c)])
def absolute_below() -> Grounds:
    return absolute_above(c=-c)
