"""Variational autoencoders."""

from collections.abc import Iterator
from fractions import Fraction

from fisym.authoring import (
    ADDED,
    Derivation,
    I,
    Named,
    Relation,
    Scalar,
    calc,
    claim,
    diag,
    equal,
    given,
    inv,
    law,
    log,
    stack,
)

from .notation import DEFINITE, V, k
from .proxies import posterior_covariance

e, s, beta, w, a, d, t = map(Scalar, ("e", "s", "beta", "w", "a", "d", "t"))
LOSS = Named("L", (e * (1 - w * a) ** 2 + w**2 * d) / s**2 + beta * (a**2 * e + d - log(d) - 1))


@claim(
    "collapse-threshold",
    "When a linear β-VAE collapses",
    source=ADDED,
    given=[e > 0, s > 0, beta > 0, d > 0],
)
def collapse_threshold() -> Iterator[Derivation]:
    """Take one direction in which the data have variance e, a decoder with weight w and variance s², and an
    encoder with weight a and variance d. The collapsed solution w = a = 0, d = 1 has the loss e/s². If e ≤
    βs², nothing has less. If e > βs², the solution in the third part has less. Three loadings of 4/5 have
    the variance e = 57/25 along their sum and s² = 9/25, so they collapse from β = 19/3.

    Remark. L is twice the negative evidence lower bound, with β on its Kullback–Leibler term and constants
    left out.
    """
    collapsed = given(equal(w, 0), equal(a, 0), equal(d, 1))
    yield (
        calc(LOSS)
        .eq(e / s**2 - beta * log(1), by=[LOSS.definition, collapsed])
        .eq(e / s**2)
        .assuming(collapsed)
    )

    threshold = beta * s**2
    total = Named("q", w**2 + threshold)
    ratio = total / threshold
    positive = calc(total).eq(w**2 + threshold, by=total.definition).gt(0, by=[beta > 0, s > 0])
    signs: list[Derivation | Relation] = [positive, e > 0, s > 0, beta > 0, d > 0]
    logarithm = (
        calc(log(d))
        .le(
            d * ratio - 1 - log(ratio),
            by=[*signs, law("log-product", a=d, b=ratio), law("log-bound", a=d * ratio)],
        )
        .le(d * ratio - 2 + 1 / ratio, by=[*signs, law("log-above", a=ratio)])
    )
    excess = (threshold - e) * w**2 / (total * s**2)
    slack = d * ratio - 2 + 1 / ratio - log(d)
    least = (
        calc(LOSS)
        .eq(
            e / s**2 + excess + e * (total * a - w) ** 2 / (total * s**2) + beta * slack,
            by=[LOSS.definition, total.definition],
        )
        .ge(e / s**2 + excess + beta * slack, by=signs)
        .ge(e / s**2 + excess, by=[logarithm, law("scale", c=beta, P=slack)])
    )
    weak = given(e <= threshold, example={e: threshold / (1 + t**2)})
    yield calc(LOSS).ge(e / s**2 + excess, by=least).ge(e / s**2, by=[weak, *signs]).assuming(weak)

    strong = given(
        *(e > threshold, equal(w**2, e - threshold), equal(a, w / e), equal(d, threshold / e)),
        example={e: threshold + w**2, a: w / e, d: threshold / e},
    )
    below_one = (
        calc(d).eq(1 - (e - threshold) / e, by=strong).lt(1, by=[e > threshold, e > 0]).assuming(strong)
    )
    tangent = calc(log(d)).gt(1 - 1 / d, by=[below_one, law("log-above-strict", a=d)]).assuming(strong)
    yield (
        calc(LOSS)
        .eq(beta * (1 - log(d)), by=[LOSS.definition, strong])
        .lt(beta / d, by=[tangent, law("scale-strict", c=beta, P=log(d) - 1 + 1 / d)])
        .eq(e / s**2, by=strong)
        .assuming(strong)
    )

    loadings, sums = stack(*[Fraction(4, 5)] * 3), stack(1, 1, 1)
    yield calc((loadings @ loadings.T + Fraction(9, 25) * I(3)) @ sums).eq(Fraction(57, 25) * sums)
    model_a = given(equal(e, Fraction(57, 25)), equal(s, Fraction(3, 5)))
    yield calc(threshold - e).eq(Fraction(9, 25) * (beta - Fraction(19, 3)), by=model_a).assuming(model_a)


@claim(
    "mean-field-understates",
    "Mean-field variances are at most the posterior variances",
    source=ADDED,
    given=DEFINITE,
)
def mean_field_understates() -> Iterator[Derivation]:
    """Call the reciprocals of the diagonal of the posterior precision V⁻¹ the mean-field variances. Each is
    at most the posterior variance of its factor.

    Remark. They are the variances of the best approximation with independent factors, so a diagonal encoder
    reports no more indeterminacy than there is.
    """
    definite = calc(V).gt(0, by=posterior_covariance[1])
    entry = calc(inv(V)[k, k]).ge(1 / V[k, k], by=[definite, law("entry-of-inverse", P=V, e=k)])
    yield calc(inv(diag(inv(V)))).le(diag(V), by=[definite, law("inverse-of-diag-of-inverse", P=V)])
    yield entry
