"""The extreme eigenvalues of symmetric matrices."""

from fisym.logic.operators.eigenvalues import LeastEigenvector
from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import equal, full_column_rank, symmetric, unequal
from fisym.logic.terms.schema import A, P, Q, X, a, c, n
from fisym.logic.terms.vocabulary import I, det, eigmax, eigmin, size, sqrt, tr
from fisym.prover.derivations import Derivation, Grounds, calc, show
from fisym.prover.textbook import law, lemma

_RAYLEIGH, _WEYL = "Rayleigh's bound", "Weyl's inequality"
_SIGN = "eigenvalues have their matrix's sign"
U = Matrix("U", n, n)


@lemma("at least and at most zero", c >= 0, c <= 0, equal(c, 0), use="cited")
def antisymmetry() -> Grounds:
    return law("vanishing", P=c, A=1)


@lemma("a multiple of I has its factor's sign", c * I(n) >= 0, c >= 0, use="cited")
def factor_sign() -> Grounds:
    return calc(c).eq(tr(c * I(n)) / size(n)).ge(0, by=law("trace-order", P=c * I(n)))


@lemma(_RAYLEIGH, symmetric(P), eigmax(P) * I(n) >= P, use="cited")
def eigmax_bound() -> Grounds:
    return law("eigmin-bound", P=-P)


def _attained(matrix: Term, weight: Term | int = 1) -> tuple[Derivation, Term]:
    """The least eigenvalue as a value of the quadratic form, and the unit vector at which it is."""
    unit = LeastEigenvector(matrix)
    return calc(weight * eigmin(matrix)).eq(tr(unit.T @ (weight * matrix) @ unit)), unit


@lemma(_RAYLEIGH, symmetric(P), a * P >= c * I(n), a * eigmin(P) >= c, use="cited")
def eigmin_weighted() -> Grounds:
    start, unit = _attained(P, a)
    return start.ge(c, by=law("congruence", P=a * P - c * I(n), A=unit))


@lemma(_RAYLEIGH, symmetric(P), a * P > c * I(n), a * eigmin(P) > c, use="cited")
def eigmin_weighted_strict() -> Grounds:
    start, unit = _attained(P, a)
    rank = show(full_column_rank(unit), by=law("rank-factor", A=unit.T, C=unit))
    return start.gt(c, by=[rank, law("congruence-strict", P=a * P - c * I(n), A=unit)])


@lemma(_RAYLEIGH, symmetric(P), c * I(n) <= P, eigmin(P) >= c, use="cited")
def eigmin_at_least() -> Grounds:
    return eigmin_weighted(P=P, a=1, c=c)


@lemma(_RAYLEIGH, symmetric(P), c * I(n) >= P, eigmax(P) <= c, use="cited")
def eigmax_at_most() -> Grounds:
    return eigmin_weighted(P=-P, a=1, c=-c)


@lemma(_SIGN, P > 0, eigmin(P) > 0, on=[eigmin(P)], use="always", backwards=False)
def eigmin_positive() -> Grounds:
    return eigmin_weighted_strict(P=P, a=1, c=0)


@lemma(_SIGN, P >= 0, eigmin(P) >= 0, on=[eigmin(P)], use="always", backwards=False)
def eigmin_nonnegative() -> Grounds:
    return eigmin_weighted(P=P, a=1, c=0)


@lemma(_RAYLEIGH, symmetric(P), eigmin(P) <= eigmax(P), on=[(eigmin(P), eigmax(P))])
def eigmin_below_eigmax() -> Grounds:
    start, unit = _attained(P)
    return start.le(eigmax(P), by=law("congruence", P=eigmax(P) * I(n) - P, A=unit))


@lemma(_SIGN, P > 0, eigmax(P) > 0, on=[eigmax(P)], use="always", backwards=False)
def eigmax_positive() -> Grounds:
    return calc(eigmax(P)).ge(eigmin(P), by=eigmin_below_eigmax(P=P)).gt(0)


@lemma(_SIGN, P >= 0, eigmax(P) >= 0, on=[eigmax(P)], use="always", backwards=False)
def eigmax_nonnegative() -> Grounds:
    return calc(eigmax(P)).ge(eigmin(P), by=eigmin_below_eigmax(P=P)).ge(0)


@lemma("eigenvalues keep order", symmetric(P), symmetric(Q), P >= Q, eigmin(P) >= eigmin(Q))
def eigmin_order() -> Grounds:
    return [calc(P).ge(Q).ge(eigmin(Q) * I(n)), eigmin_at_least(P=P, c=eigmin(Q))]


@lemma("eigenvalues keep order", symmetric(P), symmetric(Q), P >= Q, eigmax(P) >= eigmax(Q), use="cited")
def eigmax_order() -> Grounds:
    return eigmin_order(P=-Q, Q=-P)


@lemma(_WEYL, symmetric(P), symmetric(Q), eigmin(P + Q) >= eigmin(P) + eigmin(Q))
def weyl_lower() -> Grounds:
    bounds = [law("eigmin-bound", P=P), law("eigmin-bound", P=Q)]
    return [*bounds, eigmin_at_least(P=P + Q, c=eigmin(P) + eigmin(Q))]


@lemma(_WEYL, symmetric(P), symmetric(Q), eigmin(P + Q) <= eigmin(P) + eigmax(Q))
def weyl_upper() -> Grounds:
    return weyl_lower(P=P + Q, Q=-Q)


@lemma("a multiple of I has one eigenvalue", equal(eigmin(c * I(n)), c), on=[eigmin(c * I(n))])
def eigmin_identity() -> Grounds:
    return _attained(c * I(n))[0].eq(c)


@lemma("a 1 × 1 matrix is a scalar", equal(eigmin(X), tr(X)), on=[eigmin(X)])
def eigmin_one_by_one() -> Grounds:
    return calc(eigmin(X)).eq(eigmin(tr(X) * I(1))).eq(tr(X), by=eigmin_identity)


@lemma(
    "a shift moves every eigenvalue",
    *(symmetric(P), equal(eigmin(P + c * I(n)), eigmin(P) + c)),
    on=[eigmin(P + c * I(n))],
    proper=[P],
)
def eigmin_shift() -> Grounds:
    shifted = P + c * I(n)
    return [
        show(
            eigmin(shifted) >= eigmin(P) + c,
            by=[law("eigmin-bound", P=P), eigmin_at_least(P=shifted, c=eigmin(P) + c)],
        ),
        show(
            eigmin(P) >= eigmin(shifted) - c,
            by=[law("eigmin-bound", P=shifted), eigmin_at_least(P=P, c=eigmin(shifted) - c)],
        ),
        antisymmetry(c=eigmin(shifted) - eigmin(P) - c),
    ]


@lemma(
    "eigenvalues scale with their matrix",
    *(symmetric(P), c >= 0, equal(eigmin(c * P), c * eigmin(P))),
    on=[eigmin(c * P)],
    proper=[c, P],
)
def eigmin_scale() -> Grounds:
    bound = [law("eigmin-bound", P=P), law("scale", c=c, P=P - eigmin(P) * I(n))]
    return [
        show(eigmin(c * P) >= c * eigmin(P), by=[*bound, eigmin_at_least(P=c * P, c=c * eigmin(P))]),
        show(
            c * eigmin(P) >= eigmin(c * P),
            by=[law("eigmin-bound", P=c * P), eigmin_weighted(P=P, a=c, c=eigmin(c * P))],
        ),
        antisymmetry(c=eigmin(c * P) - c * eigmin(P)),
    ]


@lemma(
    _RAYLEIGH,
    symmetric(P),
    equal(P @ A, c * A),
    unequal(A, 0),
    eigmin(P) <= c,
    on=[eigmin(P)],
    backwards=False,
)
def eigmin_below_eigenvalue() -> Grounds:
    gap, length = P - eigmin(P) * I(n), tr(A.T @ A)
    positive = show(length > 0, by=law("nonzero-square", A=A))
    form = show(tr(A.T @ gap @ A) >= 0, by=law("congruence", P=gap, A=A))
    return calc(c - eigmin(P)).eq(tr(A.T @ gap @ A) / length, by=positive).ge(0, by=[form, positive])


@lemma(_RAYLEIGH, symmetric(P), Q >= 0, eigmin(P) * tr(Q) <= tr(P @ Q), use="cited")
def eigmin_below_weighted_mean() -> Grounds:
    return law("trace-of-product", P=P - eigmin(P) * I(n), Q=Q)


@lemma(
    "eigenvalues scale and shift with their matrix",
    *(symmetric(P), a >= 0, equal(eigmin(a * P + c * I(n)), a * eigmin(P) + c)),
    use="cited",
)
def eigmin_affine() -> Grounds:
    return [eigmin_shift(P=a * P, c=c), eigmin_scale(P=P, c=a)]


@lemma(
    "an eigenvalue is a root of the characteristic polynomial",
    *(symmetric(P), equal(det(P - eigmin(P) * I(n)), 0)),
    on=[(eigmin(P), det(P - eigmin(P) * I(n)))],
)
def eigmin_characteristic() -> Grounds:
    unit = LeastEigenvector(P)
    rank = show(full_column_rank(unit), by=law("rank-factor", A=unit.T, C=unit))
    return [rank, law("nonzero-rank", A=unit), law("det-singular", P=P - eigmin(P) * I(n), A=unit)]


@lemma(
    "an eigenvalue is a root of the characteristic polynomial",
    *(symmetric(P), equal(det(P - eigmax(P) * I(n)), 0)),
    on=[(eigmax(P), det(P - eigmax(P) * I(n)))],
)
def eigmax_characteristic() -> Grounds:
    unit = LeastEigenvector(-P)
    rank = show(full_column_rank(unit), by=law("rank-factor", A=unit.T, C=unit))
    return [rank, law("nonzero-rank", A=unit), law("det-singular", P=P - eigmax(P) * I(n), A=unit)]


_TWO = Matrix("P", 2, 2)


_SPREAD = tr(_TWO) ** 2 - 4 * det(_TWO)
_TWO_BY_TWO = "the eigenvalues of a 2 × 2 matrix"


@lemma(
    _TWO_BY_TWO,
    symmetric(_TWO),
    equal(eigmin(_TWO) * (tr(_TWO) - eigmin(_TWO)), det(_TWO)),
    on=[eigmin(_TWO)],
)
def eigenvalue_product_of_two() -> Grounds:
    gap = _TWO - eigmin(_TWO) * I(2)
    return (
        calc(eigmin(_TWO) * (tr(_TWO) - eigmin(_TWO)))
        .eq(det(_TWO) - det(gap))
        .eq(det(_TWO), by=eigmin_characteristic(P=_TWO))
    )


@lemma(_TWO_BY_TWO, symmetric(_TWO), equal(eigmin(_TWO) + eigmax(_TWO), tr(_TWO)), on=[eigmin(_TWO)])
def eigenvalue_sum_of_two() -> Grounds:
    """Their distances from the mean have equal squares."""
    below, above = tr(_TWO) - 2 * eigmin(_TWO), 2 * eigmax(_TWO) - tr(_TWO)
    squares = show(
        equal(below**2, above**2), by=[eigenvalue_product_of_two(P=_TWO), eigenvalue_product_of_two(P=-_TWO)]
    )
    signs = [
        law("trace-order", P=_TWO - eigmin(_TWO) * I(2)),
        law("trace-order", P=eigmax(_TWO) * I(2) - _TWO),
    ]
    return [squares, *signs, law("root-unique", P=below, Q=above)]


@lemma(
    _TWO_BY_TWO,
    *(symmetric(_TWO), equal(sqrt(_SPREAD), tr(_TWO) - 2 * eigmin(_TWO))),
    on=[(eigmin(_TWO), sqrt(_SPREAD))],
)
def eigenvalue_formula() -> Grounds:
    below = tr(_TWO) - 2 * eigmin(_TWO)
    same = show(equal(_SPREAD, below**2), by=eigenvalue_product_of_two(P=_TWO))
    square = calc(_SPREAD).eq(below**2, by=same).ge(0)
    return [
        same,
        square,
        law("trace-order", P=_TWO - eigmin(_TWO) * I(2)),
        law("root-unique", P=below, Q=sqrt(_SPREAD)),
    ]


# What a proof needs in order to divide by an eigenvalue, or to take its root.
SIGNS = [eigmin_positive, eigmin_nonnegative, eigmax_positive, eigmax_nonnegative]
