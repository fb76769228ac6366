"""The limit of many informative items."""

from collections.abc import Iterator
from typing import Any

from fisym import checks
from fisym.authoring import (
    ADDED,
    Coordinate,
    Derivation,
    I,
    Lambda,
    Matrix,
    Named,
    Phi,
    Psi,
    Scalar,
    Sigma,
    absolute,
    block,
    calc,
    claim,
    dimensions,
    eigmax,
    eigmin,
    full_column_rank,
    given,
    inv,
    law,
    m,
    norm,
    oo,
    p,
    paper,
    show,
    sqrt,
    stack,
    tends,
    tr,
    unit_diagonal,
)

from .determinacy import A, B, inverse_reverses_order, posterior_norm, t, theorem_1_determinacy
from .notation import DEFINITE, FULL_RANK, MU, J, K, V
from .proxies import posterior_covariance

c, g, h, mu, kappa = Scalar("c"), Scalar("g"), Scalar("h"), Scalar("mu"), Scalar("kappa")
a, b = Matrix("a", m, 1), Matrix("b", m, 1)
# Any two items, and a second factor. They may coincide.
i, j, ell = Coordinate("i", p), Coordinate("j", p), Coordinate("l", m)

# The information on axes on which the factors are standardized and uncorrelated, and its extreme eigenvalues.
RELATIVE = Named("J_Phi", sqrt(Phi) @ J @ sqrt(Phi))
kappa_min, kappa_max = eigmin(RELATIVE), eigmax(RELATIVE)
# A κ that serves in every bound below, and that is a fixed multiple of μ.
KAPPA = eigmin(Phi) * MU

INFORMATIVE = given(kappa > 0, J >= kappa * inv(Phi), example={kappa: 1 / tr(inv(Phi) @ inv(J))})

_correlations, _pattern = Matrix("C_x", p, p), Matrix("B_x", p, m)
STANDARDIZED_ITEMS = given(
    unit_diagonal(Sigma),
    example={
        Lambda: _pattern / sqrt(1 + tr(_pattern.T @ inv(_correlations) @ _pattern @ Phi)),
        Psi: _correlations - Lambda @ Phi @ Lambda.T,
    },
    drawn_as=(_correlations > 0, unit_diagonal(_correlations), full_column_rank(_pattern)),
)


@claim(
    "theorem-1-converse",
    "Only information determines the factors",
    source=ADDED,
    given=DEFINITE,
    checks=[checks.theorem_1_converse],
)
def theorem_1_converse() -> Iterator[Derivation]:
    """The least eigenvalue μ of J is at least 1/‖V‖₂ − 1/λ_min(Φ). So, with Φ fixed, V → 0 in the spectral
    norm only if μ → ∞.

    Remark. With the paper's Theorem 1, the factors become determinate exactly when μ diverges.
    """
    floor = given(c > 0, Phi >= c * I(m), example={c: 1 / tr(inv(Phi))})
    small = given(floor, t > 0, V <= I(m) / t, example={t: 1 / tr(V)})
    definite = calc(V).gt(0, by=posterior_covariance[1])
    precise = (
        calc(K)
        .eq(inv(V), by=[definite, posterior_covariance[0]])
        .ge(inv(I(m) / t), by=[definite, inverse_reverses_order.at({A: I(m) / t, B: V})])
        .eq(t * I(m))
        .assuming(small)
    )
    prior = (
        calc(inv(Phi))
        .le(inv(c * I(m)), by=inverse_reverses_order.at({A: Phi, B: c * I(m)}))
        .eq(I(m) / c)
        .assuming(small)
    )
    yield (
        calc(J)
        .eq(K - inv(Phi), by=K.definition)
        .ge(t * I(m) - inv(Phi), by=precise)
        .ge((t - 1 / c) * I(m), by=prior)
        .assuming(small)
    )
    yield show(tends(1 / (t - 1 / c), t, 0), by=c > 0).assuming(c > 0)
    positive = (
        calc(norm(V)).eq(1 / eigmin(K), by=posterior_norm[0]).gt(0, by=[K.definition, J.definition, DEFINITE])
    )
    bound = (
        calc(MU)
        .ge(eigmin(K) - 1 / eigmin(Phi), by=posterior_norm[2])
        .eq(1 / norm(V) - 1 / eigmin(Phi), by=[definite, positive, posterior_norm[0]])
    )
    yield show(tends(MU, norm(V), oo, fixed=[Phi], at_zero=True), by=bound)


@claim("mu-and-kappa", "Two measures of information diverge together", source=ADDED, given=DEFINITE)
def mu_and_kappa() -> Iterator[Derivation]:
    """Let μ be the least eigenvalue of J, and κ that of J_Φ, the information about standardized and
    uncorrelated factors. Then λ_min(Φ)μ ≤ κ ≤ λ_max(Φ)μ. So, with Φ fixed, μ → ∞ is the same as κ → ∞. The
    first two parts say the like of any lower bounds μ and κ, and the fifth that λ_min(Φ)μ is a lower bound of
    the kind that the corollaries take.

    Remark. J_Φ has the eigenvalues of ΦJ.
    """
    least = given(mu > 0, J >= mu * I(m), example={mu: 1 / tr(inv(J))})
    spread = calc(inv(Phi)).le(tr(inv(Phi)) * I(m), by=law("trace-bound", P=inv(Phi)))
    yield (
        calc(J)
        .ge(mu * I(m), by=least)
        .eq(mu / tr(inv(Phi)) * (tr(inv(Phi)) * I(m)))
        .ge(
            mu / tr(inv(Phi)) * inv(Phi),
            by=[spread, law("scale", c=mu / tr(inv(Phi)), P=tr(inv(Phi)) * I(m) - inv(Phi))],
        )
    ).assuming(least)
    largest = calc(Phi).le(tr(Phi) * I(m), by=law("trace-bound", P=Phi))
    smallest = (
        calc(inv(Phi))
        .ge(inv(tr(Phi) * I(m)), by=[largest, inverse_reverses_order.at({A: tr(Phi) * I(m), B: Phi})])
        .eq(I(m) / tr(Phi))
    )
    yield (
        calc(J)
        .ge(kappa * inv(Phi), by=INFORMATIVE)
        .ge(kappa / tr(Phi) * I(m), by=[smallest, law("scale", c=kappa, P=inv(Phi) - I(m) / tr(Phi))])
    ).assuming(INFORMATIVE)
    weakest = [law("eigmin-bound", P=J), law("congruence", P=J - MU * I(m), A=sqrt(Phi))]
    floor = (
        calc(RELATIVE)
        .ge(MU * Phi, by=[RELATIVE.definition, *weakest])
        .ge(KAPPA * I(m), by=[law("eigmin-bound", P=Phi), law("scale", c=MU, P=Phi - eigmin(Phi) * I(m))])
    )
    lower = calc(KAPPA).le(kappa_min, by=[floor, law("eigmin-at-least", P=RELATIVE, c=KAPPA)])
    yield lower
    back, ratio = inv(sqrt(Phi)), kappa_min / eigmax(Phi)
    relative = [law("eigmin-bound", P=RELATIVE), law("congruence", P=RELATIVE - kappa_min * I(m), A=back)]
    vaguest = [law("inverse-above-eigmax", P=Phi), law("scale", c=kappa_min, P=inv(Phi) - I(m) / eigmax(Phi))]
    information = (
        calc(J)
        .eq(back @ RELATIVE @ back, by=RELATIVE.definition)
        .ge(kappa_min * back @ back, by=relative)
        .eq(kappa_min * inv(Phi))
        .ge(ratio * I(m), by=vaguest)
    )
    upper = calc(ratio).le(MU, by=[information, law("eigmin-at-least", P=J, c=ratio)])
    yield (
        calc(kappa_min)
        .eq(eigmax(Phi) * ratio)
        .le(eigmax(Phi) * MU, by=[upper, law("scale", c=eigmax(Phi), P=MU - ratio)])
    )
    prior = calc(inv(Phi)).le(I(m) / eigmin(Phi), by=law("inverse-below-eigmin", P=Phi))
    yield (
        calc(J)
        .ge(MU * I(m), by=law("eigmin-bound", P=J))
        .ge(KAPPA * inv(Phi), by=[prior, law("scale", c=KAPPA, P=I(m) / eigmin(Phi) - inv(Phi))])
    )
    yield show(tends(kappa_min, MU, oo, fixed=[Phi]), by=lower)
    yield show(tends(MU, kappa_min, oo, fixed=[Phi]), by=upper)


(q,) = dimensions("q")
new_loadings, new_errors = Matrix("Lambda_2", q, m), Matrix("Psi_2", q, q)


@claim("more-items-help", "More items never hurt", source=ADDED, given=[DEFINITE, new_errors > 0])
def more_items_help() -> Derivation:
    """Add q items with any loadings Λ₂, whose errors are uncorrelated with the old ones. Their information is
    added to J, so the posterior covariance of the longer test is no larger in any direction.

    Remark. It need not fall to 0.
    """
    loadings, errors = stack(Lambda, new_loadings), block([[Psi, 0], [0, new_errors]])
    weights = block([[inv(Psi), 0], [0, inv(new_errors)]])
    implied = Named("Sigma_all", loadings @ Phi @ loadings.T + errors)
    remaining = Named("V_all", Phi - Phi @ loadings.T @ inv(implied) @ loadings @ Phi)
    precision = inv(Phi) + loadings.T @ inv(errors) @ loadings
    inverts = calc(weights @ errors).eq(I(p + q))
    definite = show(errors > 0, by=[Psi > 0, new_errors > 0, inverts])
    inverse = calc(inv(errors)).eq(weights @ errors @ inv(errors), by=inverts).eq(weights)
    gain = (
        calc(precision)
        .eq(inv(Phi) + loadings.T @ weights @ loadings, by=inverse)
        .eq(K + new_loadings.T @ inv(new_errors) @ new_loadings, by=[K.definition, J.definition])
        .ge(K, by=new_errors > 0)
    )
    longer = posterior_covariance[0].at({Lambda: loadings, Psi: errors})
    return (
        calc(remaining)
        .eq(inv(precision), by=[definite, remaining.definition, implied.definition, longer])
        .le(inv(K), by=[gain, inverse_reverses_order.at({A: precision, B: K})])
        .eq(V, by=posterior_covariance[0])
    )


@claim(
    "weak-and-strong-structure",
    "From no information to full information",
    source=paper("2.3"),
    given=[DEFINITE, t > 0],
    checks=[checks.weak_and_strong_structure],
)
def weak_and_strong_structure() -> Iterator[Derivation]:
    """Scale the information J by t. As t falls to 0, the trace of Φ − V_t is at most a multiple of t, and
    so tends to 0. As t grows, that of V_t is at most a multiple of 1/t, and tends to 0, if Λ has full rank.
    However the information fades, with Φ fixed, ‖V − Φ‖₂ tends to 0 as ‖J‖₂ does.

    Remark. Dividing Ψ by t scales J by t.
    """
    precision = inv(Phi) + t * J
    scaled = Named("V_t", inv(precision))
    informed = calc(precision).ge(inv(Phi), by=[J.definition, Psi > 0, t > 0])
    positive = calc(scaled).gt(0, by=[scaled.definition, J.definition, DEFINITE, t > 0])
    below_prior = (
        calc(scaled)
        .eq(inv(precision), by=scaled.definition)
        .le(inv(inv(Phi)), by=[informed, inverse_reverses_order.at({A: precision, B: inv(Phi)})])
        .eq(Phi)
    )
    yield below_prior
    from_left = (
        calc(Phi - scaled)
        .eq(Phi @ (precision - inv(Phi)) @ inv(precision), by=scaled.definition)
        .eq(t * Phi @ J @ scaled, by=scaled.definition)
    )
    from_right = (
        calc(Phi - scaled)
        .eq(inv(precision) @ (precision - inv(Phi)) @ Phi, by=scaled.definition)
        .eq(t * scaled @ J @ Phi, by=scaled.definition)
    )
    weak = (
        calc(Phi - scaled)
        .eq(t * Phi @ J @ scaled, by=from_left)
        .eq(t * Phi @ J @ Phi - t**2 * Phi @ J @ scaled @ J @ Phi, by=from_right)
        .le(t * Phi @ J @ Phi, by=positive)
    )
    yield positive
    yield weak
    traces = law("trace-order", P=t * Phi @ J @ Phi - (Phi - scaled))
    gained = calc(tr(Phi - scaled)).le(t * tr(Phi @ J @ Phi), by=[weak, traces])
    yield gained
    yield show(tends(t * tr(Phi @ J @ Phi), t, 0, at_zero=True))
    full = calc(J).gt(0, by=[J.definition, Psi > 0, FULL_RANK]).assuming(FULL_RANK)
    strong = (
        calc(scaled)
        .eq(inv(precision), by=scaled.definition)
        .le(inv(t * J), by=[full, inverse_reverses_order.at({A: precision, B: t * J})])
        .eq(inv(J) / t)
    ).assuming(FULL_RANK)
    yield strong
    traces = law("trace-order", P=inv(J) / t - scaled)
    left = calc(tr(scaled)).le(tr(inv(J)) / t, by=[strong, traces]).assuming(FULL_RANK)
    yield left
    yield show(tends(tr(inv(J)) / t, t, 0)).assuming(FULL_RANK)

    learned = (
        calc(V - Phi)
        .eq(Phi @ (inv(Phi) - K) @ V, by=posterior_covariance[0])
        .eq(-Phi @ J @ V, by=K.definition)
    )
    spread = (
        calc(norm(V))
        .le(1 / (MU + 1 / eigmax(Phi)), by=theorem_1_determinacy[4])
        .le(1 / (1 / eigmax(Phi)), by=law("inverse-order", P=MU + 1 / eigmax(Phi), Q=1 / eigmax(Phi)))
        .eq(eigmax(Phi))
    )
    product = law("norm-of-product", A=Phi @ J, C=V, a=norm(Phi) * norm(J), b=eigmax(Phi))
    bound = (
        calc(norm(V - Phi))
        .eq(norm(Phi @ J @ V), by=learned)
        .le(norm(Phi) * norm(J) * eigmax(Phi), by=[spread, law("norm-product", A=Phi, C=J), product])
    )
    yield show(tends(norm(V - Phi), norm(J), 0, fixed=[Phi], at_zero=True), by=bound)
    some = calc(tr(Phi - scaled)).ge(0, by=[below_prior, law("trace-order", P=Phi - scaled)])
    yield show(tends(tr(Phi - scaled), t, 0, at_zero=True), by=[some, gained])
    yield show(tends(tr(scaled), t, 0), by=[calc(tr(scaled)).gt(0, by=positive), left]).assuming(FULL_RANK)


@claim(
    "posterior-bound", "The posterior is a fraction of the prior", source=ADDED, given=[DEFINITE, INFORMATIVE]
)
def posterior_bound() -> Iterator[Derivation]:
    """If the items carry κ times the information of the prior in every direction, at most the share 1/(1 + κ)
    of the prior covariance is left.

    Remark. The best κ is the least eigenvalue of ΦJ. Every corollary rests on this bound.
    """
    multiple = (1 + kappa) * inv(Phi)
    precise = calc(K).eq(inv(Phi) + J, by=K.definition).ge(multiple, by=INFORMATIVE)
    bound = (
        calc(V)
        .eq(inv(K), by=posterior_covariance[0])
        .le(inv(multiple), by=[precise, inverse_reverses_order.at({A: K, B: multiple})])
        .eq(Phi / (1 + kappa))
    )
    yield bound
    gap = Phi / (1 + kappa) - V
    yield calc(tr(V)).le(tr(Phi) / (1 + kappa), by=[bound, law("trace-order", P=gap)])
    kept = [law("congruence", P=gap, A=a), law("trace-order", P=a.T @ gap @ a)]
    yield calc(tr(a.T @ V @ a)).le(tr(a.T @ Phi @ a) / (1 + kappa), by=[bound, *kept])


y, y_1, y_2 = Scalar("y"), Scalar("y_1"), Scalar("y_2")


@claim(
    "geometric-mean-bound",
    "A bound by a geometric mean",
    source=ADDED,
    given=given(
        *(c > 0, y_2 >= 0, g >= 0, h >= 0, y**2 <= y_1 * y_2, y_1 <= g / c, y_2 <= h / c),
        example={y_1: g / (c + t**2), y_2: h / (c + t**2), y: sqrt(y_1 * y_2) * (1 - t**2) / (1 + t**2)},
    ),
)
def geometric_mean_bound() -> Derivation:
    """If the square of a number is at most a product, and each term of the product has a bound, then the size
    of the number is at most the geometric mean of the bounds.
    """
    mean = sqrt(g * h) / c
    squares = (
        calc(absolute(y) ** 2)
        .eq(y**2)
        .le(y_1 * y_2, by=y**2 <= y_1 * y_2)
        .le(g / c * y_2, by=[y_1 <= g / c, y_2 >= 0, law("scale", c=y_2, P=g / c - y_1)])
        .le(g / c * (h / c), by=law("scale", c=g / c, P=h / c - y_2))
        .eq(mean**2)
    )
    return calc(absolute(y)).le(mean, by=[squares, law("root-order", P=mean, Q=absolute(y))])


@claim(
    "entry-bound",
    "A bound on every posterior covariance",
    source=ADDED,
    given=given(
        *(DEFINITE, INFORMATIVE, g >= 0, h >= 0, a.T @ Phi @ a <= g, b.T @ Phi @ b <= h),
        example={g: tr(a.T @ Phi @ a) + t**2, h: tr(b.T @ Phi @ b)},
    ),
)
def entry_bound() -> Derivation:
    """Take two combinations a'ξ and b'ξ of the factors, with variances of at most g and h. Their posterior
    covariance is at most √(gh)/(1 + κ) in size.

    Remark. Each entry in the paper's Corollary 1 is such a covariance.
    """
    facts = [calc(tr(b.T @ V @ b)).ge(0, by=posterior_covariance[1])]
    for vector, most in ((a, g), (b, h)):
        variance, prior = tr(vector.T @ V @ vector), vector.T @ Phi @ vector
        facts += [
            calc(variance)
            .le(tr(prior) / (1 + kappa), by=posterior_bound[2].at({a: vector}))
            .le(most / (1 + kappa), by=law("scale", c=1 / (1 + kappa), P=most - prior)),
        ]
    values: dict[Any, Any] = {y: tr(a.T @ V @ b), y_1: tr(a.T @ V @ a), y_2: tr(b.T @ V @ b), c: 1 + kappa}
    product = calc(values[y] ** 2).le(
        values[y_1] * values[y_2], by=[posterior_covariance[1], law("cauchy-schwarz", P=V, A=a, B=b)]
    )
    return calc(absolute(a.T @ V @ b)).le(
        sqrt(g * h) / (1 + kappa), by=[*facts, product, geometric_mean_bound.at(values)]
    )


@claim(
    "unit-entry-bound",
    "Posterior covariances of standardized variables",
    source=ADDED,
    given=given(
        *(DEFINITE, INFORMATIVE, a.T @ Phi @ a <= 1, b.T @ Phi @ b <= 1),
        example={
            vector: free / sqrt(1 + tr(free.T @ Phi @ free))
            for vector, free in ((a, Matrix("a_0", m, 1)), (b, Matrix("b_0", m, 1)))
        },
    ),
)
def unit_entry_bound() -> Derivation:
    """Between any two combinations of the factors whose variances are at most 1, the posterior covariance is
    at most 1/(1 + κ) in size.

    Remark. A standardized factor is such a combination, and so is the common part of a standardized item.
    """
    return (
        calc(absolute(a.T @ V @ b))
        .le(sqrt(1) / (1 + kappa), by=entry_bound.at({g: 1, h: 1}))
        .eq(1 / (1 + kappa))
    )
