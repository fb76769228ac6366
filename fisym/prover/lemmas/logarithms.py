"""Logarithms and exponentials of scalars, and the logarithm of a determinant."""

from fisym.logic.operators.eigenvalues import Eigenbasis
from fisym.logic.terms.relations import equal, invertible, unequal
from fisym.logic.terms.schema import P, Q, a, b, c, e, n
from fisym.logic.terms.vocabulary import I, det, exp, inv, log, size, sqrt, tr
from fisym.prover.derivations import Grounds, calc, cases, show
from fisym.prover.lemmas.eigenvalues import antisymmetry
from fisym.prover.textbook import law, lemma, matched

_RULES, _ORDER = "rules of logarithms", "the logarithm keeps order"
_TANGENT, _EXPONENTS = "log a ≤ a − 1", "rules of exponents"


@lemma(_RULES, equal(log(1), 0), on=[log(1)], use="always")
def log_one() -> Grounds:
    return law("log-product", a=1, b=1)


@lemma(_RULES, a > 0, equal(log(inv(a)), -log(a)), on=[log(inv(a))])
def log_reciprocal() -> Grounds:
    return [law("log-product", a=a, b=inv(a)), show(equal(log(a * inv(a)), log(1)))]


@lemma(_RULES, a > 0, equal(log(sqrt(a)), log(a) / 2), on=[log(sqrt(a))])
def log_root() -> Grounds:
    return [law("log-product", a=sqrt(a), b=sqrt(a)), show(equal(log(sqrt(a) * sqrt(a)), log(a)))]


@lemma(_RULES, a > 0, b > 0, equal(log(a / b), log(a) - log(b)), use="cited")
def log_quotient() -> Grounds:
    return [law("log-product", a=a, b=inv(b)), log_reciprocal(a=b)]


@lemma(_TANGENT, a > 0, b > 0, log(a) - log(b) <= a / b - 1, on=[(log(a), log(b))])
def log_tangent() -> Grounds:
    return [log_quotient(a=a, b=b), law("log-bound", a=a / b)]


matched(__name__, "log-bound", on=[log(a)], backwards=False)


@lemma(_TANGENT, a > 0, log(a) >= 1 - 1 / a, on=[log(a)], backwards=False)
def log_above() -> Grounds:
    return log_tangent(a=1, b=a)


@lemma(_TANGENT, a > 0, unequal(a, 1), log(a) < a - 1, on=[log(a)], backwards=False)
def log_below_strict() -> Grounds:
    gap = sqrt(a) - 1
    apart = show(
        invertible(gap), by=[show(invertible((sqrt(a) + 1) * gap)), law("rank-factor", A=sqrt(a) + 1, C=gap)]
    )
    return (
        calc(log(a))
        .le(2 * gap, by=[log_root(a=a), law("log-bound", a=sqrt(a))])
        .lt(2 * gap + gap**2, by=apart)
        .eq(a - 1)
    )


@lemma(_TANGENT, a > 0, unequal(a, 1), log(a) > 1 - 1 / a, on=[log(a)], backwards=False)
def log_above_strict() -> Grounds:
    apart = show(unequal(inv(a), 1), by=law("rank-product", A=a - 1, C=-inv(a)))
    return [apart, log_reciprocal(a=a), log_below_strict(a=inv(a))]


@lemma(_ORDER, b > 0, a >= b, log(a) >= log(b), use="cited")
def log_order() -> Grounds:
    positive = show(a > 0)
    return calc(log(a) - log(b)).ge((a - b) / a, by=[positive, log_tangent(a=b, b=a)]).ge(0, by=positive)


@lemma(_ORDER, b > 0, a > b, log(a) > log(b), use="cited")
def log_strict() -> Grounds:
    positive = show(a > 0)
    return calc(log(a) - log(b)).ge((a - b) / a, by=[positive, log_tangent(a=b, b=a)]).gt(0, by=positive)


@lemma(_ORDER, a > 0, b > 0, log(a) >= log(b), a >= b, use="cited")
def from_logarithms() -> Grounds:
    gap = show(a / b - 1 >= 0, by=log_tangent(a=a, b=b))
    return calc(a - b).eq(b * (a / b - 1)).ge(0, by=gap)


@lemma(_ORDER, a > 0, b > 0, log(a) > log(b), a > b, use="cited")
def from_logarithms_strict() -> Grounds:
    gap = show(a / b - 1 > 0, by=log_tangent(a=a, b=b))
    return calc(a - b).eq(b * (a / b - 1)).gt(0, by=gap)


@lemma(_ORDER, a > 0, b > 0, equal(log(a), log(b)), equal(a, b), use="cited")
def from_equal_logarithms() -> Grounds:
    return [from_logarithms(a=a, b=b), from_logarithms(a=b, b=a), antisymmetry(c=a - b)]


matched(__name__, "log-exp", on=[log(exp(a))], use="always")


@lemma("exp a ≥ 1 + a", exp(a) >= 1 + a, on=[exp(a)])
def exp_above() -> Grounds:
    return law("log-bound", a=exp(a))


@lemma("exp a ≥ 1 + a", exp(a) >= exp(b) * (1 + a - b), on=[(exp(a), exp(b))])
def exp_tangent() -> Grounds:
    gap = show(exp(a) / exp(b) - 1 - a + b >= 0, by=log_tangent(a=exp(a), b=exp(b)))
    return calc(exp(a) - exp(b) * (1 + a - b)).eq(exp(b) * (exp(a) / exp(b) - 1 - a + b)).ge(0, by=gap)


@lemma(_EXPONENTS, equal(exp(a + b), exp(a) * exp(b)), use="cited")
def exp_sum() -> Grounds:
    return [law("log-product", a=exp(a), b=exp(b)), from_equal_logarithms(a=exp(a + b), b=exp(a) * exp(b))]


@lemma(_EXPONENTS, equal(exp(0), 1), on=[exp(0)])
def exp_zero() -> Grounds:
    return from_equal_logarithms(a=exp(0), b=1)


@lemma("exp undoes log", a > 0, equal(exp(log(a)), a), on=[exp(log(a))])
def exp_of_log() -> Grounds:
    return from_equal_logarithms(a=exp(log(a)), b=a)


_LOG_DET = "log det A ≤ tr A − n"


@lemma(_LOG_DET, P > 0, c > 0, log(det(P)) <= tr(P) / c + size(n) * (log(c) - 1), use="cited")
def log_det_scaled_bound() -> Grounds:
    basis = Eigenbasis(P)
    spectrum = basis.T @ P @ basis
    tangent = spectrum / c + (log(c) - 1) * I(n)
    back = show(equal(basis @ basis.T, I(n)), by=law("one-sided", P=basis.T, Q=basis))
    definite = show(spectrum > 0, by=show(invertible(basis), by=law("rank-factor", A=basis.T, C=basis)))
    entry = show(spectrum[e, e] > 0, by=[definite, law("congruence-strict", P=spectrum, A=e)])
    each = show(log(spectrum[e, e]) <= tangent[e, e], by=[entry, log_tangent(a=spectrum[e, e], b=c)])
    return (
        calc(log(det(P)))
        .eq(log(det(spectrum)), by=[definite, show(equal(det(spectrum), det(P)), by=back)])
        .le(tr(tangent), by=[definite, each, law("log-det-diagonal", P=spectrum, Q=tangent, e=e)])
        .eq(tr(P) / c + size(n) * (log(c) - 1), by=back)
    )


@lemma(_LOG_DET, P > 0, log(det(P)) <= tr(P) - size(n), on=[log(det(P))])
def log_det_below() -> Grounds:
    return log_det_scaled_bound(P=P, c=1)


@lemma(
    _LOG_DET,
    *(P > 0, Q > 0, log(det(P)) - log(det(Q)) <= tr(inv(Q) @ P) - size(n)),
    on=[(log(det(P)), log(det(Q)))],
)
def log_det_tangent() -> Grounds:
    ratio = inv(sqrt(Q)) @ P @ inv(sqrt(Q))
    product = show(equal(det(ratio) * det(Q), det(P)))
    return (
        calc(log(det(P)) - log(det(Q)))
        .eq(log(det(ratio)), by=[product, law("log-product", a=det(ratio), b=det(Q))])
        .le(tr(ratio) - size(n), by=log_det_below(P=ratio))
        .eq(tr(inv(Q) @ P) - size(n))
    )


@lemma(_LOG_DET, P > 0, log(det(P)) >= size(n) - tr(inv(P)), on=[log(det(P))])
def log_det_above() -> Grounds:
    return [show(equal(log(det(I(n))), log(1))), log_det_tangent(P=I(n), Q=P)]


@lemma(_RULES, c > 0, equal(log(det(c * I(n))), size(n) * log(c)), use="cited")
def log_det_identity() -> Grounds:
    above, below = c * I(n), inv(c) * I(n)
    product = show(equal(det(above) * det(below), 1), by=law("det-product", P=above, Q=below))
    opposite = show(
        equal(log(det(above)), -log(det(below))), by=[product, law("log-product", a=det(above), b=det(below))]
    )
    return [
        *(
            opposite,
            log_reciprocal(a=c),
            log_det_scaled_bound(P=above, c=c),
            log_det_scaled_bound(P=below, c=inv(c)),
        ),
        antisymmetry(c=size(n) * log(c) - log(det(above))),
    ]


@lemma(
    _RULES,
    c > 0,
    P > 0,
    equal(log(det(c * P)), size(n) * log(c) + log(det(P))),
    on=[log(det(c * P))],
    proper=[c],
)
def log_det_scale() -> Grounds:
    return (
        calc(log(det(c * P)))
        .eq(log(det(c * I(n)) * det(P)), by=law("det-product", P=c * I(n), Q=P))
        .eq(
            size(n) * log(c) + log(det(P)),
            by=[law("log-product", a=det(c * I(n)), b=det(P)), log_det_identity.at({c: c})],
        )
    )


@lemma(
    "the geometric mean is at most the arithmetic mean",
    *(equal(size(n) * c, tr(P)), P > 0, c > 0, log(det(P)) <= size(n) * log(c)),
    on=[(log(det(P)), log(c))],
    backwards=False,
)
def log_det_below_mean() -> Grounds:
    return log_det_scaled_bound(P=P, c=c)


_MIXTURE = a * P + b * Q


@lemma(
    "log det is concave",
    *(P > 0, Q > 0, a > 0, b >= 0, equal(a + b, 1), log(det(_MIXTURE)) >= a * log(det(P)) + b * log(det(Q))),
    on=[(log(det(P)), log(det(Q)), log(det(_MIXTURE)))],
    backwards=False,
)
def log_det_concave() -> Grounds:
    gaps = [tr(inv(_MIXTURE) @ end) - size(n) - log(det(end)) + log(det(_MIXTURE)) for end in (P, Q)]
    tangents = [log_det_tangent(P=end, Q=_MIXTURE) for end in (P, Q)]
    unit = law("trace", P=inv(_MIXTURE) @ _MIXTURE - I(n))
    return (
        calc(log(det(_MIXTURE)) - a * log(det(P)) - b * log(det(Q)))
        .eq(a * gaps[0] + b * gaps[1], by=unit)
        .ge(0, by=[*tangents, law("scale", c=a, P=gaps[0]), law("scale", c=b, P=gaps[1])])
    )


_ONLY_AT_EQUALITY = "log det A = tr A − n only at A = I"
_DISCREPANCY = tr(inv(Q) @ P) - size(n) - log(det(P)) + log(det(Q))


@lemma(_ONLY_AT_EQUALITY, P > 0, log(det(P)) >= tr(P) - size(n), equal(P, I(n)), use="cited")
def identity_by_log_det() -> Grounds:
    """The bound for the root leaves a square to spare."""
    gap, half = sqrt(P) - I(n), det(sqrt(P))
    halved = calc(log(det(P))).eq(log(half * half)).eq(2 * log(half), by=law("log-product", a=half, b=half))
    no_gap = show(tr(gap.T @ gap) <= 0, by=[halved, log_det_below(P=sqrt(P))])
    return [no_gap, law("vanishing", P=I(n), A=gap)]


@lemma(
    _ONLY_AT_EQUALITY,
    *(P > 0, Q > 0, _DISCREPANCY <= 0, equal(P, Q)),
)
def equal_by_discrepancy() -> Grounds:
    ratio = inv(sqrt(Q)) @ P @ inv(sqrt(Q))
    product = show(equal(det(ratio) * det(Q), det(P)))
    logs = show(
        equal(log(det(ratio)), log(det(P)) - log(det(Q))),
        by=[product, law("log-product", a=det(ratio), b=det(Q))],
    )
    traces = show(equal(tr(ratio), tr(inv(Q) @ P)))
    unit = show(equal(ratio, I(n)), by=[logs, traces, identity_by_log_det(P=ratio)])
    return calc(P).eq(sqrt(Q) @ ratio @ sqrt(Q)).eq(Q, by=unit)


@lemma(
    _ONLY_AT_EQUALITY,
    *(P > 0, Q > 0, unequal(P, Q), _DISCREPANCY > 0),
    on=[(log(det(P)), log(det(Q)))],
    backwards=False,
)
def log_det_tangent_strict() -> Grounds:
    length = tr((P - Q).T @ (P - Q))
    apart = show(length > 0, by=law("nonzero-square", A=P - Q))
    absurd = calc(1).eq(length / length, by=apart).eq(0, by=equal_by_discrepancy(P=P, Q=Q))
    return cases(
        _DISCREPANCY > 0, on=_DISCREPANCY > 0, if_true=[], if_false=calc(_DISCREPANCY).eq(1, by=absurd).gt(0)
    )
