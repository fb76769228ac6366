"""What inverses, powers, congruences and updates of low rank do to the extreme eigenvalues."""

from fisym.logic.operators.eigenvalues import LeastEigenvector
from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import equal, full_column_rank, invertible, orthogonal, symmetric, unequal
from fisym.logic.terms.schema import A, D, P, c, k, n, v
from fisym.logic.terms.vocabulary import I, eigmax, eigmin, inv, pinv, size, sqrt, tr
from fisym.prover.derivations import Derivation, Grounds, calc, cases, show
from fisym.prover.lemmas.eigenvalues import (
    SIGNS,
    antisymmetry,
    eigmax_at_most,
    eigmax_bound,
    eigmin_at_least,
    eigmin_below_eigenvalue,
    eigmin_one_by_one,
    eigmin_scale,
)
from fisym.prover.lemmas.order import inverse_order
from fisym.prover.textbook import law, lemma

_INVERSE, _POWER = "eigenvalues of an inverse", "eigenvalues of a power"
_GRAMS, _CONGRUENCE = "AA' and A'A share their nonzero eigenvalues", "Ostrowski's bounds for a congruence"
U = Matrix("U", n, n)


def _has_eigenvalue(matrix: Term, value: Term, unit: Term) -> Derivation:
    """That the least eigenvalue is at most one whose eigenvector has length 1."""
    nonzero = show(
        unequal(unit, 0),
        by=[
            show(full_column_rank(unit), by=law("rank-factor", A=unit.T, C=unit)),
            law("nonzero-rank", A=unit),
        ],
    )
    moved = show(equal(matrix @ unit, value * unit))
    return show(
        eigmin(matrix) <= value, by=[nonzero, moved, eigmin_below_eigenvalue(P=matrix, A=unit, c=value)]
    )


@lemma(_INVERSE, P > 0, inv(P) <= I(n) / eigmin(P), on=[(eigmin(P), inv(P))], backwards=False, using=SIGNS)
def inverse_below_eigmin() -> Grounds:
    floor = eigmin(P) * I(n)
    return calc(inv(P)).le(inv(floor), by=inverse_order(P=P, Q=floor)).eq(I(n) / eigmin(P))


@lemma(_INVERSE, P > 0, inv(P) >= I(n) / eigmax(P), on=[(eigmax(P), inv(P))], backwards=False, using=SIGNS)
def inverse_above_eigmax() -> Grounds:
    ceiling = eigmax(P) * I(n)
    return calc(inv(P)).ge(inv(ceiling), by=inverse_order(P=ceiling, Q=P)).eq(I(n) / eigmax(P))


@lemma(
    _INVERSE,
    *(P > 0, eigmax(P) * A.T @ inv(P) @ A >= A.T @ A),
    on=[(eigmax(P), A.T @ inv(P) @ A)],
    backwards=False,
    proper=[A],
    using=SIGNS,
)
def inverse_form_above() -> Grounds:
    gap = inv(P) - I(n) / eigmax(P)
    scaled = show(
        eigmax(P) * inv(P) >= I(n), by=[inverse_above_eigmax(P=P), law("scale", c=eigmax(P), P=gap)]
    )
    return [scaled, law("congruence", P=eigmax(P) * inv(P) - I(n), A=A)]


@lemma(_INVERSE, P > 0, equal(eigmax(inv(P)), 1 / eigmin(P)), on=[eigmax(inv(P))], using=SIGNS)
def eigmax_inverse() -> Grounds:
    bound = 1 / eigmin(P)
    return [
        show(eigmax(inv(P)) <= bound, by=[inverse_below_eigmin(P=P), eigmax_at_most(P=inv(P), c=bound)]),
        _has_eigenvalue(-inv(P), -bound, LeastEigenvector(P)),
        antisymmetry(c=bound - eigmax(inv(P))),
    ]


@lemma(_INVERSE, P > 0, equal(eigmin(inv(P)), 1 / eigmax(P)), on=[eigmin(inv(P))], using=SIGNS)
def eigmin_inverse() -> Grounds:
    twice = calc(eigmax(P)).eq(eigmax(inv(inv(P)))).eq(1 / eigmin(inv(P)), by=eigmax_inverse(P=inv(P)))
    return [twice]


@lemma(
    _INVERSE,
    P > 0,
    c >= 0,
    equal(eigmax(c * inv(P)), c / eigmin(P)),
    on=[eigmax(c * inv(P))],
    proper=[c],
    using=SIGNS,
)
def eigmax_scaled_inverse() -> Grounds:
    return [eigmin_scale(P=-inv(P), c=c), eigmax_inverse(P=P)]


@lemma(
    _INVERSE,
    P > 0,
    c >= 0,
    equal(eigmin(c * inv(P)), c / eigmax(P)),
    on=[eigmin(c * inv(P))],
    proper=[c],
    using=SIGNS,
)
def eigmin_scaled_inverse() -> Grounds:
    return [eigmin_scale(P=inv(P), c=c), eigmin_inverse(P=P)]


@lemma(_POWER, P >= 0, equal(eigmin(P @ P), eigmin(P) ** 2), on=[eigmin(P @ P)], proper=[P], using=SIGNS)
def eigmin_square() -> Grounds:
    least, gap = eigmin(P), P - eigmin(P) * I(n)
    above = calc(P @ P).eq(least**2 * I(n) + gap.T @ gap + 2 * least * gap).ge(least**2 * I(n))
    return [
        show(eigmin(P @ P) >= least**2, by=[above, eigmin_at_least(P=P @ P, c=least**2)]),
        _has_eigenvalue(P @ P, least**2, LeastEigenvector(P)),
        antisymmetry(c=eigmin(P @ P) - least**2),
    ]


@lemma(_POWER, P >= 0, equal(eigmax(P @ P), eigmax(P) ** 2), on=[eigmax(P @ P)], proper=[P], using=SIGNS)
def eigmax_square() -> Grounds:
    most, gap = eigmax(P), eigmax(P) * I(n) - P
    product = show(gap @ P >= 0, by=law("commuting", P=gap, Q=P))
    slack: Grounds = [product, law("scale", c=most, P=gap), law("sum", P=gap @ P, Q=most * gap)]
    below = calc(P @ P).eq(most**2 * I(n) - gap @ P - most * gap).le(most**2 * I(n), by=slack)
    return [
        show(eigmax(P @ P) <= most**2, by=[below, eigmax_at_most(P=P @ P, c=most**2)]),
        _has_eigenvalue(-(P @ P), -(most**2), LeastEigenvector(-P)),
        antisymmetry(c=most**2 - eigmax(P @ P)),
    ]


@lemma(_POWER, P >= 0, equal(eigmin(sqrt(P)), sqrt(eigmin(P))), on=[eigmin(sqrt(P))], using=SIGNS)
def eigmin_root() -> Grounds:
    square = (
        calc(eigmin(P)).eq(eigmin(sqrt(P) @ sqrt(P))).eq(eigmin(sqrt(P)) ** 2, by=eigmin_square(P=sqrt(P)))
    )
    return [square, law("root-unique", P=eigmin(sqrt(P)), Q=sqrt(eigmin(P)))]


@lemma(_POWER, P >= 0, equal(eigmax(sqrt(P)), sqrt(eigmax(P))), on=[eigmax(sqrt(P))], using=SIGNS)
def eigmax_root() -> Grounds:
    square = (
        calc(eigmax(P)).eq(eigmax(sqrt(P) @ sqrt(P))).eq(eigmax(sqrt(P)) ** 2, by=eigmax_square(P=sqrt(P)))
    )
    return [square, law("root-unique", P=eigmax(sqrt(P)), Q=sqrt(eigmax(P)))]


@lemma(_GRAMS, eigmax(A @ A.T) <= eigmax(A.T @ A), use="cited", using=SIGNS)
def eigmax_outer_gram() -> Grounds:
    outer, inner, unit = eigmax(A @ A.T), eigmax(A.T @ A), LeastEigenvector(-(A @ A.T))
    form = tr((A.T @ unit).T @ (inner * I(k) - A.T @ A) @ (A.T @ unit))
    signed = show(form >= 0, by=law("congruence", P=inner * I(k) - A.T @ A, A=A.T @ unit))
    return cases(
        outer <= inner,
        on=outer > 0,
        if_true=calc(inner - outer).eq(form / outer).ge(0, by=signed),
        if_false=show(inner >= 0),
    )


@lemma(_GRAMS, equal(eigmax(A @ A.T), eigmax(A.T @ A)), on=[eigmax(A @ A.T)], proper=[A], using=SIGNS)
def eigmax_grams() -> Grounds:
    gap = eigmax(A.T @ A) - eigmax(A @ A.T)
    return [eigmax_outer_gram(A=A), eigmax_outer_gram(A=A.T), antisymmetry(c=gap)]


@lemma(_GRAMS, c >= 0, equal(eigmax(c * v @ v.T), c * tr(v.T @ v)), on=[eigmax(c * v @ v.T)], using=SIGNS)
def eigmax_rank_one() -> Grounds:
    return [eigmin_scale(P=-(v @ v.T), c=c), eigmax_grams(A=v), eigmin_one_by_one(X=-(v.T @ v))]


@lemma(_GRAMS, eigmin(P @ P.T) <= eigmin(P.T @ P), use="cited", using=SIGNS)
def eigmin_outer_gram() -> Grounds:
    outer, inner = P @ P.T, P.T @ P
    definite = calc(outer).ge(eigmin(outer) * I(n)).gt(0)
    rank = show(full_column_rank(P.T), by=[definite, law("rank-factor", A=P, C=P.T)])
    regular = show(full_column_rank(P), by=[rank, law("rank-transpose", P=P.T)])
    inverses = (
        calc(1 / eigmin(outer))
        .eq(eigmax(inv(outer)), by=[definite, regular, eigmax_inverse(P=outer)])
        .eq(eigmax(inv(P).T @ inv(P)), by=regular)
        .eq(eigmax(inv(P) @ inv(P).T), by=eigmax_grams(A=inv(P)))
        .eq(eigmax(inv(inner)))
        .eq(1 / eigmin(inner), by=eigmax_inverse(P=inner))
    )
    return cases(
        eigmin(outer) <= eigmin(inner),
        on=eigmin(outer) > 0,
        if_true=show(equal(eigmin(outer), eigmin(inner)), by=inverses),
        if_false=show(eigmin(inner) >= 0),
    )


@lemma(_GRAMS, equal(eigmin(P @ P.T), eigmin(P.T @ P)), on=[eigmin(P @ P.T)], proper=[P], using=SIGNS)
def eigmin_grams() -> Grounds:
    gap = eigmin(P.T @ P) - eigmin(P @ P.T)
    return [eigmin_outer_gram(P=P), eigmin_outer_gram(P=P.T), antisymmetry(c=gap)]


@lemma(
    "a rotation keeps the eigenvalues",
    *(symmetric(P), orthogonal(U), equal(eigmin(U.T @ P @ U), eigmin(P))),
    on=[eigmin(U.T @ P @ U)],
    proper=[U, P],
    using=SIGNS,
)
def eigmin_rotation() -> Grounds:
    turned, back = U.T @ P @ U, show(equal(U @ U.T, I(n)), by=law("one-sided", P=U.T, Q=U))
    there = show(turned >= eigmin(P) * I(n), by=law("congruence", P=P - eigmin(P) * I(n), A=U))
    here = show(
        eigmin(turned) * I(n) <= P, by=[back, law("congruence", P=turned - eigmin(turned) * I(n), A=U.T)]
    )
    return [
        *(there, here, eigmin_at_least(P=turned, c=eigmin(P)), eigmin_at_least(P=P, c=eigmin(turned))),
        antisymmetry(c=eigmin(turned) - eigmin(P)),
    ]


@lemma(
    _CONGRUENCE,
    P >= 0,
    eigmin(U.T @ P @ U) <= eigmax(U.T @ U) * eigmin(P),
    on=[eigmin(U.T @ P @ U)],
    proper=[U, P],
    using=SIGNS,
)
def eigmin_congruence() -> Grounds:
    half, most = sqrt(P) @ U, eigmax(U.T @ U)
    below = show(
        half @ half.T <= most * P,
        by=[
            eigmax_grams(A=U),
            eigmax_bound(P=U @ U.T),
            law("congruence", P=most * I(n) - U @ U.T, A=sqrt(P)),
        ],
    )
    return (
        calc(eigmin(U.T @ P @ U))
        .eq(eigmin(half.T @ half))
        .eq(eigmin(half @ half.T), by=eigmin_grams(P=half))
        .le(eigmin(most * P), by=[below, law("eigmin-order", P=most * P, Q=half @ half.T)])
        .eq(most * eigmin(P), by=law("eigmin-scale", P=P, c=most))
    )


@lemma(
    "an update of low rank vanishes on some direction",
    *(size(k) < size(n), symmetric(P), symmetric(A @ D), eigmin(P + A @ D) <= eigmax(P)),
    on=[eigmin(P + A @ D)],
    proper=[A, D],
    using=SIGNS,
)
def eigmin_low_rank_update() -> Grounds:
    least, rest = eigmin(P + A @ D), I(n) - pinv(D) @ D
    inner = I(k) - D @ pinv(D)
    projector = calc(tr(inner)).eq(tr(inner.T @ inner)).ge(0)
    room = calc(tr(rest)).eq(size(n) - size(k) + tr(inner)).gt(0, by=projector)
    gaps = (eigmax(P) * I(n) - P) + (P + A @ D - least * I(n))
    signed = show(tr(rest.T @ gaps @ rest) >= 0, by=law("congruence", P=gaps, A=rest))
    return calc(eigmax(P) - least).eq(tr(rest.T @ gaps @ rest) / tr(rest), by=room).ge(0, by=[signed, room])


@lemma(
    "a thin product is singular",
    *(size(k) < size(n), symmetric(A @ D), eigmin(A @ D) <= 0),
    on=[eigmin(A @ D)],
    proper=[A, D],
    using=SIGNS,
)
def eigmin_thin() -> Grounds:
    zero = 0 * I(n)
    return [eigmin_low_rank_update(P=zero, A=A, D=D), eigmax_at_most(P=zero, c=0)]


@lemma(
    "a thin product is singular",
    *(size(k) < size(n), A @ D >= 0, equal(eigmin(A @ D), 0)),
    on=[eigmin(A @ D)],
    proper=[A, D],
    using=SIGNS,
)
def eigmin_thin_semidefinite() -> Grounds:
    return [law("symmetric", P=A @ D), eigmin_thin(A=A, D=D), antisymmetry(c=eigmin(A @ D))]


_COMPRESSED, _ROOTED = A.T @ P @ A, sqrt(P) @ A


@lemma(
    _GRAMS,
    *(P >= 0, equal(eigmax(_COMPRESSED), eigmax(_ROOTED @ _ROOTED.T))),
    on=[(sqrt(P), eigmax(_COMPRESSED))],
    proper=[A],
    backwards=False,
)
def eigmax_weighted_grams() -> Grounds:
    return (
        calc(eigmax(_COMPRESSED))
        .eq(eigmax(_ROOTED.T @ _ROOTED))
        .eq(eigmax(_ROOTED @ _ROOTED.T), by=eigmax_grams(A=_ROOTED))
    )


_RATIO, _PENCIL = "the extremes of a ratio of quadratic forms", U.T @ P @ U


@lemma(
    _RATIO,
    *(symmetric(P), invertible(U), eigmin(_PENCIL) * inv(U).T @ inv(U) <= P),
    on=[eigmin(_PENCIL)],
    proper=[U, P],
    backwards=False,
)
def ratio_bound() -> Grounds:
    return law("congruence", P=_PENCIL - eigmin(_PENCIL) * I(n), A=inv(U))


def _without_roots(larger: Term, smaller: Term, by: Grounds) -> Derivation:
    """An inequality, with √P taken off the left and the right."""
    back = inv(sqrt(P))
    congruence = law("congruence", P=larger - smaller, A=back)
    return show(
        back @ larger @ back >= back @ smaller @ back, by=[show(larger >= smaller, by=by), congruence]
    )


_HALF = sqrt(P) @ U
_UNDONE = show(equal(inv(sqrt(P)) @ inv(sqrt(P)), inv(P)))


@lemma(
    _GRAMS,
    *(P >= 0, equal(eigmin(_PENCIL), eigmin(_HALF @ _HALF.T))),
    on=[(sqrt(P), eigmin(_PENCIL))],
    proper=[U],
    backwards=False,
)
def eigmin_weighted_grams() -> Grounds:
    return (
        calc(eigmin(_PENCIL))
        .eq(eigmin(_HALF.T @ _HALF))
        .eq(eigmin(_HALF @ _HALF.T), by=eigmin_grams(P=_HALF))
    )


@lemma(
    _RATIO, P > 0, eigmin(_PENCIL) * inv(P) <= U @ U.T, on=[eigmin(_PENCIL)], proper=[U, P], backwards=False
)
def inverse_ratio_below() -> Grounds:
    bound: Grounds = [eigmin_weighted_grams(P=P, U=U), law("eigmin-bound", P=_HALF @ _HALF.T)]
    return [_UNDONE, _without_roots(_HALF @ _HALF.T, eigmin(_PENCIL) * I(n), bound)]


@lemma(
    _RATIO,
    P > 0,
    eigmax(_COMPRESSED) * inv(P) >= A @ A.T,
    on=[eigmax(_COMPRESSED)],
    proper=[A, P],
    backwards=False,
)
def inverse_ratio_above() -> Grounds:
    bound: Grounds = [eigmax_weighted_grams(P=P, A=A), eigmax_bound(P=_ROOTED @ _ROOTED.T)]
    return [_UNDONE, _without_roots(eigmax(_COMPRESSED) * I(n), _ROOTED @ _ROOTED.T, bound)]
