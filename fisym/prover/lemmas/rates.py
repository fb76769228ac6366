"""Bounds from below, and by way of a Gram matrix or a nearby matrix. The search for limits cites these."""

from fractions import Fraction

from fisym.logic.terms.relations import equal, invertible, symmetric
from fisym.logic.terms.schema import A, P, Q, S, X, a, b, c, d, e, k, n, v
from fisym.logic.terms.vocabulary import I, absolute, det, eigmax, eigmin, exp, inv, log, norm, size, sqrt, tr
from fisym.prover.derivations import Grounds, calc, show
from fisym.prover.lemmas import eigenvalues
from fisym.prover.textbook import law, lemma

_SIGNS = [eigenvalues.eigmax_nonnegative]
_GRAM, _RAYLEIGH = "the norm of a Gram matrix", "Rayleigh's bound"
_PRODUCT_OF_EIGENVALUES = "a determinant is the product of the eigenvalues"


@lemma("a product of bounds", a >= 0, b >= 0, c >= a, d >= b, c * d >= a * b, use="cited")
def floor_of_product() -> Grounds:
    return law("product-of-bounds", c=a, d=b, a=c, b=d)


@lemma("the reciprocal reverses the order", a > 0, equal(a * b, 1), c >= a, absolute(1 / c) <= b, use="cited")
def reciprocal_bound() -> Grounds:
    positive = calc(c).ge(a).gt(0)
    small = calc(1 / c).le(1 / a, by=[positive, law("inverse-order", P=c, Q=a)]).eq(b)
    return [positive, small, law("absolute-of-nonnegative", c=1 / c, a=b)]


@lemma(
    "the reciprocal reverses the order",
    c > 0,
    a > 0,
    equal(a * b, 1),
    absolute(c) <= a,
    1 / c >= b,
    use="cited",
)
def floor_of_reciprocal() -> Grounds:
    return calc(1 / c).ge(1 / a, by=[law("within-bound", c=c, a=a), law("inverse-order", P=a, Q=c)]).eq(b)


@lemma("the root keeps order", c >= 0, c >= b**2, sqrt(c) >= b, use="cited")
def floor_of_root() -> Grounds:
    return law("root-order", P=sqrt(c), Q=b)


@lemma("the trace keeps order", c * I(n) <= P, tr(P) >= size(n) * c, use="cited")
def floor_of_trace() -> Grounds:
    return law("trace-order", P=P - c * I(n))


@lemma(_RAYLEIGH, c * I(n) <= P, tr(A.T @ P @ A) >= c * tr(A.T @ A), use="cited")
def floor_of_form() -> Grounds:
    return [law("congruence", P=P - c * I(n), A=A), law("trace-order", P=A.T @ (P - c * I(n)) @ A)]


@lemma(_RAYLEIGH, c * I(n) <= P, P[e, e] >= c, use="cited")
def floor_of_entry() -> Grounds:
    return floor_of_form(P=P, A=e, c=c)


@lemma(_RAYLEIGH, symmetric(P), c * I(n) <= P, eigmax(P) >= c, use="cited")
def floor_of_eigmax() -> Grounds:
    return [law("eigmin-at-least", P=P, c=c), law("eigmin-below-eigmax", P=P)]


@lemma(
    "AA' and A'A have the same greatest eigenvalue",
    *(symmetric(P), a >= 0, a * I(k) <= S, b * I(k) <= A.T @ A, P >= A @ S @ A.T, eigmax(P) >= a * b),
    use="cited",
)
def floor_of_greatest_eigenvalue() -> Grounds:
    outer = A @ A.T
    larger = calc(P).ge(A @ S @ A.T).ge(a * outer, by=law("congruence", P=S - a * I(k), A=A.T))
    return (
        calc(eigmax(P))
        .ge(eigmax(a * outer), by=[larger, law("eigmax-order", P=P, Q=a * outer)])
        .eq(a * eigmax(outer), by=law("eigmin-scale", P=-outer, c=a))
        .eq(a * eigmax(A.T @ A), by=law("eigmax-grams", A=A))
        .ge(a * b, by=[floor_of_eigmax(P=A.T @ A, c=b), law("scale", c=a, P=eigmax(A.T @ A) - b)])
    )


@lemma("equal terms", equal(c, d), d >= a, c >= a, use="cited")
def equal_scalar_floor() -> Grounds:
    return []


@lemma(_PRODUCT_OF_EIGENVALUES, P > 0, c >= 1, c * I(n) <= P, det(P) >= c, use="cited")
def floor_of_determinant() -> Grounds:
    positive = calc(c).ge(1).gt(0)
    larger = calc(log(eigmin(P))).ge(
        log(c), by=[positive, law("eigmin-at-least", P=P, c=c), law("log-order", a=eigmin(P), b=c)]
    )
    sign = show(log(c) >= 0, by=[positive, law("log-order", a=c, b=1), law("log-one")])
    logarithms = (
        calc(log(det(P)))
        .ge(size(n) * log(eigmin(P)), by=law("log-det-eigmin", P=P))
        .ge(size(n) * log(c), by=[larger, law("scale", c=size(n), P=log(eigmin(P)) - log(c))])
        .ge(log(c), by=[sign, law("scale", c=size(n) - 1, P=log(c))])
    )
    return [positive, logarithms, law("from-logarithms", a=det(P), b=c)]


@lemma(
    _GRAM,
    *(a > 0, a * I(n) <= P, norm(A.T @ P @ A) <= b, c >= 0, b <= a * c**2, norm(A) <= c),
    use="cited",
    using=_SIGNS,
)
def norm_by_gram() -> Grounds:
    gram = A.T @ P @ A
    weighted = (
        calc(a * A.T @ A)
        .le(gram, by=law("congruence", P=P - a * I(n), A=A))
        .le(norm(gram) * I(k), by=[law("symmetric", P=P - a * I(n)), law("norm-above", P=gram)])
        .le(a * c**2 * I(k), by=law("scale", c=a * c**2 - norm(gram), P=I(k)))
    )
    plain = calc(A.T @ A).le(
        c**2 * I(k), by=[weighted, law("scale", c=1 / a, P=a * c**2 * I(k) - a * A.T @ A)]
    )
    return [plain, law("norm-at-most", A=A, c=c)]


@lemma(
    "Neumann's bound",
    *(
        invertible(P),
        invertible(Q),
        norm(inv(Q)) <= a,
        norm(P - Q) <= b,
        2 * a * b <= 1,
        norm(inv(P)) <= 2 * a,
    ),
    use="cited",
    using=_SIGNS,
)
def nearby_inverse_bound() -> Grounds:
    step, own = inv(Q) @ (P - Q), norm(inv(P))
    small = calc(norm(step)).le(a * b, by=law("norm-of-product", A=inv(Q), C=P - Q, a=a, b=b))
    change = calc(norm(step @ inv(P))).le(
        own / 2, by=[small, law("norm-of-product", A=step, C=inv(P), a=Fraction(1, 2), b=own)]
    )
    whole = inv(Q) - step @ inv(P)
    return calc(own).le(
        a + own / 2,
        by=[
            change,
            law("norm-of-sum", A=inv(Q), B=-step @ inv(P), a=a, b=own / 2),
            law("equal-norm-bound", A=inv(P), B=whole, c=a + own / 2),
        ],
    )


@lemma(
    "log det lies below its tangents",
    *(P > 0, Q > 0, absolute(tr(inv(Q) @ (P - Q))) <= a, absolute(tr(inv(P) @ (P - Q))) <= a, 2 * a <= 1),
    absolute(det(P) / det(Q) - 1) <= 2 * a,
    use="cited",
)
def determinant_change() -> Grounds:
    x, y = det(P), det(Q)
    signs = [law("det-positive", P=P), law("det-positive", P=Q)]
    first, second = tr(inv(Q) @ (P - Q)), tr(inv(P) @ (P - Q))
    some = calc(a).ge(absolute(first)).ge(0)
    up = (
        calc(1 - y / x)
        .le(log(x) - log(y), by=[*signs, law("log-tangent", a=y, b=x)])
        .le(first, by=law("log-det-tangent", P=P, Q=Q))
        .le(a, by=law("within-bound", c=first, a=a))
    )
    down = (
        calc(1 - x / y)
        .le(log(y) - log(x), by=[*signs, law("log-tangent", a=x, b=y)])
        .le(-second, by=law("log-det-tangent", P=Q, Q=P))
        .le(a, by=law("within-bound", c=-second, a=a))
    )
    rise = calc(x / y - 1).le(a * x / y, by=[*signs, up, law("scale", c=x / y, P=a - 1 + y / x)])
    double = calc(x / y).le(2, by=[*signs, rise, law("scale", c=x / y, P=1 - 2 * a)])
    above = (
        calc(x / y - 1).le(a * x / y, by=rise).le(2 * a, by=[some, double, law("scale", c=a, P=2 - x / y)])
    )
    below = calc(1 - x / y).le(a, by=down).le(2 * a, by=some)
    return [above, below, law("absolute-between", c=x / y - 1, a=2 * a)]


@lemma("exp a ≥ 1 + a", a > 0, equal(a * b, 1), -c >= a, absolute(exp(c)) <= b, use="cited")
def exponential_bound() -> Grounds:
    large = calc(exp(-c)).ge(1 - c, by=law("exp-above", a=-c)).ge(a)
    return [
        large,
        show(equal(exp(c), 1 / exp(-c))),
        reciprocal_bound(c=exp(-c), a=a, b=b),
        law("equal-absolute-bound", c=exp(c), d=1 / exp(-c), a=b),
    ]


@lemma("log a ≤ a − 1", c > 0, c >= 1, absolute(sqrt(c)) <= a, absolute(log(c)) <= 2 * a, use="cited")
def logarithm_bound() -> Grounds:
    below = (
        calc(log(c))
        .eq(2 * log(sqrt(c)), by=law("log-root", a=c))
        .le(2 * a, by=[law("log-bound", a=sqrt(c)), law("within-bound", c=sqrt(c), a=a)])
    )
    sign = show(log(c) >= 0, by=[law("log-order", a=c, b=1), law("log-one")])
    return [below, sign, law("absolute-of-nonnegative", c=log(c), a=2 * a)]


@lemma("a 1 × 1 matrix is its entry", absolute(tr(X)) <= c, norm(X) <= c, use="cited")
def norm_of_entry() -> Grounds:
    return show(equal(norm(X), absolute(tr(X))), by=law("one-by-one", X=X))


@lemma(
    "the root keeps order",
    *(P >= 0, Q >= 0, a * I(n) <= sqrt(Q), d >= 0, d <= a, equal(a * d, b), norm(P - Q) <= b),
    norm(sqrt(P) - sqrt(Q)) <= d,
    use="cited",
    using=_SIGNS,
)
def matrix_root_change() -> Grounds:
    root, gap, unit = sqrt(Q), sqrt(P) - sqrt(Q), I(n)
    near = calc(norm(P - Q)).le(b).eq(a * d)
    slack = [law("scale", c=a * d - norm(P - Q), P=unit), law("scale", c=d, P=root - a * unit)]
    up = (
        calc(P)
        .le(Q + a * d * unit, by=[near, law("norm-above", P=P - Q), slack[0]])
        .le(Q + d * root, by=slack[1])
        .le(Q + 2 * d * root + d**2 * unit, by=[law("scale", c=d, P=root), law("scale", c=d**2, P=unit)])
        .eq((root + d * unit) ** 2)
    )
    down = (
        calc((root - d * unit) ** 2)
        .eq(Q - 2 * d * root + d**2 * unit)
        .le(Q - 2 * a * d * unit + d**2 * unit, by=slack[1])
        .le(Q - a * d * unit, by=law("scale", c=d * (a - d), P=unit))
        .le(P, by=[near, law("norm-below", P=P - Q), slack[0]])
    )
    above = show(gap <= d * unit, by=[up, law("root-order", P=root + d * unit, Q=sqrt(P))])
    below = show(gap >= -d * unit, by=[down, law("root-order", P=sqrt(P), Q=root - d * unit)])
    square = show(
        gap.T @ gap <= d**2 * unit, by=[above, below, law("commuting", P=d * unit - gap, Q=d * unit + gap)]
    )
    return [square, law("norm-at-most", A=gap, c=d)]


@lemma(
    "the inverse has the reciprocal eigenvalues",
    Q > 0,
    equal(P, inv(Q)),
    equal(norm(P), 1 / eigmin(Q)),
    use="cited",
    using=[*_SIGNS, eigenvalues.eigmin_positive],
)
def norm_of_inverse() -> Grounds:
    return (
        calc(norm(P))
        .eq(norm(inv(Q)))
        .eq(eigmax(inv(Q)), by=law("norm-semidefinite", P=inv(Q)))
        .eq(1 / eigmin(Q), by=law("eigmax-inverse", P=Q))
    )


@lemma("the trace keeps order", c * I(n) <= P, Q >= 0, tr(P @ Q) >= c * tr(Q), use="cited")
def floor_of_trace_product() -> Grounds:
    return floor_of_form(P=P, A=sqrt(Q), c=c)


@lemma(
    "the trace keeps order",
    *(Q >= 0, norm(P) <= a, absolute(tr(Q)) <= b, absolute(tr(P @ Q)) <= a * b),
    use="cited",
    using=_SIGNS,
)
def trace_product_bound() -> Grounds:
    sides = [
        calc(tr(side @ Q))
        .le(
            norm(P) * tr(Q),
            by=[
                law("symmetric-part-bound", P=side),
                floor_of_trace_product(P=-side - side.T, Q=Q, c=-2 * norm(P)),
            ],
        )
        .le(
            a * b,
            by=[law("within-bound", c=tr(Q), a=b), law("product-of-bounds", c=norm(P), d=tr(Q), a=a, b=b)],
        )
        for side in (P, -P)
    ]
    return [*sides, law("absolute-between", c=tr(P @ Q), a=a * b)]


@lemma("a coordinate has length 1", norm(e) <= 1, use="cited")
def norm_of_coordinate() -> Grounds:
    return law("root-unique", P=norm(e), Q=1)


@lemma("the order is transitive", P >= Q, c * I(n) <= Q, c * I(n) <= P, use="cited")
def floor_above_another() -> Grounds:
    return []


# The lemmas about norms spell each by an eigenvalue, and that of a row or a column is written as a length.
_LENGTH, _COLUMN, _ROW = "a vector's norm is its length", sqrt(eigmax(v.T @ v)), sqrt(eigmax(v @ v.T))


@lemma(_LENGTH, norm(v) <= c, _COLUMN <= c, use="cited", using=_SIGNS)
def column_from_length() -> Grounds:
    return law("column-length", v=v)


@lemma(_LENGTH, norm(v) <= c, _ROW <= c, use="cited", using=_SIGNS)
def row_from_length() -> Grounds:
    return law("row-length", v=v)


@lemma(_LENGTH, _COLUMN <= c, norm(v) <= c, use="cited", using=_SIGNS)
def length_from_column() -> Grounds:
    return law("column-length", v=v)


@lemma(_LENGTH, _ROW <= c, norm(v) <= c, use="cited", using=_SIGNS)
def length_from_row() -> Grounds:
    return law("row-length", v=v)


@lemma(
    "the trace keeps order", P > 0, Q >= 0, Q <= c * P, absolute(tr(inv(P) @ Q)) <= size(n) * c, use="cited"
)
def trace_of_ratio_bound() -> Grounds:
    half, ratio = inv(sqrt(P)), tr(inv(P) @ Q)
    above = (
        calc(ratio)
        .eq(tr(half @ Q @ half))
        .le(
            tr(half @ (c * P) @ half),
            by=[law("congruence", P=c * P - Q, A=half), law("trace-order", P=half @ (c * P - Q) @ half)],
        )
        .eq(size(n) * c)
    )
    sign = calc(ratio).eq(tr(half @ Q @ half)).ge(0)
    return [above, sign, law("absolute-of-nonnegative", c=ratio, a=size(n) * c)]
