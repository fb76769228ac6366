"""What determinacy brings with it."""

from collections.abc import Iterator
from typing import Any

from fisym import checks
from fisym.authoring import (
    ADDED,
    Coordinate,
    Derivation,
    I,
    Lambda,
    Named,
    Phi,
    Psi,
    Scalar,
    Sigma,
    Term,
    absolute,
    calc,
    claim,
    cov,
    eigmax,
    eigmin,
    given,
    inv,
    law,
    m,
    mean_square,
    norm,
    p,
    paper,
    rank,
    show,
    size,
    sqrt,
    stack,
    tail,
    tends,
    tr,
)

from .constructions import covariance_of_part
from .determinacy import t, theorem_1_determinacy
from .geometry import guttman_criterion
from .limits import (
    INFORMATIVE,
    KAPPA,
    RELATIVE,
    STANDARDIZED_ITEMS,
    a,
    b,
    c,
    ell,
    entry_bound,
    g,
    h,
    i,
    j,
    kappa,
    kappa_max,
    kappa_min,
    mu_and_kappa,
    posterior_bound,
    unit_entry_bound,
)
from .mean_squared_error import mse_trace
from .model import statement_1_span
from .notation import (
    CONSTRUCTION,
    DEFINITE,
    H_2,
    MODEL,
    MU,
    POSTULATES,
    R_2,
    ROOT,
    ROTATION,
    SECOND_PART,
    UNIT_VARIANCES,
    H,
    J,
    P,
    R,
    V,
    W,
    epsilon,
    epsilon_hat,
    gamma,
    k,
    rho,
    s,
    s_2,
    tau,
    tau_2,
    white,
    x,
    xi,
    xi_hat,
    xi_star,
    xi_starstar,
)
from .precision import precision_gap
from .prediction import scores_vary
from .proxies import (
    posterior,
    posterior_covariance,
    residual_covariances,
    score_covariances,
    unique_factor_proxy,
)

G = Named("G", inv(Psi) @ Lambda @ Phi @ Lambda.T @ inv(Psi))
BOUNDED_WEIGHTS = given(G[i, i] <= g, G[j, j] <= g, example={g: tr(G)})
# What is left of each prior variance, at most, once μ is positive.
SHARE = 1 / (1 + KAPPA)


def _as_information_grows(quantity: Term, value: int, bounds: Any, *fixed: Term) -> Derivation:
    return show(tends(quantity, MU, value, fixed=[Phi, *fixed]), by=bounds)


def _standard_entry(
    entry: Term, posterior_entry: Term, why: list[Any], left: Term, right: Term, variances: list[Derivation]
) -> Derivation:
    """An entry that is the posterior covariance of left'ξ and right'ξ, whose variances are at most 1."""
    bound = unit_entry_bound.at({a: left, b: right, kappa: KAPPA})
    return (
        calc(absolute(entry))
        .eq(absolute(posterior_entry), by=why)
        .le(SHARE, by=[*variances, mu_and_kappa[4], bound])
        .assuming(MU > 0)
    )


@claim(
    "corollary-1-factor-covariance",
    "Corollary 1: the scores gain the covariance of the factors",
    source=paper("3.2"),
    given=DEFINITE,
    checks=[checks.corollary_1_factor_covariance],
)
def corollary_1_factor_covariance() -> Iterator[Derivation]:
    """The covariance P of the scores falls short of Φ by at most Φ/(1 + κ), for any κ with J ≥ κΦ⁻¹. With Φ
    fixed, P tends to Φ in the spectral norm when the least eigenvalue μ of J diverges.
    """
    shortfall = calc(Phi - P).eq(V, by=V.definition)
    yield shortfall.le(Phi / (1 + kappa), by=posterior_bound[0]).assuming(INFORMATIVE)
    yield shortfall.gt(0, by=posterior_covariance[1])
    yield (
        calc(tr(Phi - P))
        .eq(tr(V), by=V.definition)
        .le(tr(Phi) / (1 + kappa), by=posterior_bound[1])
        .assuming(INFORMATIVE)
    )
    yield show(tends(tr(Phi) / (1 + kappa), kappa, 0))
    bound = calc(norm(Phi - P)).eq(norm(V), by=V.definition).le(1 / MU, by=theorem_1_determinacy[5])
    yield _as_information_grows(norm(Phi - P), 0, bound.assuming(MU > 0))


@claim(
    "communality-bound",
    "A communality is at most 1",
    source=ADDED,
    given=given(Psi > 0, STANDARDIZED_ITEMS, drawn_as=(Phi > 0,)),
)
def communality_bound() -> Derivation:
    """The common part of a standardized item has no more variance than the item, whether or not errors
    correlate.
    """
    return (
        calc((Lambda @ Phi @ Lambda.T)[i, i])
        .eq(Sigma[i, i] - Psi[i, i], by=Sigma.definition)
        .eq(1 - Psi[i, i], by=STANDARDIZED_ITEMS)
        .le(1, by=Psi > 0)
    )


def _communality(item: Coordinate) -> Derivation:
    return calc((Lambda @ Phi @ Lambda.T)[item, item]).le(1, by=communality_bound.at({i: item}))


@claim(
    "corollary-1-unique-covariance",
    "Corollary 1: the residuals gain the covariance of the errors",
    source=paper("3.2"),
    given=[MODEL, STANDARDIZED_ITEMS],
    checks=[checks.corollary_1_unique_covariance],
)
def corollary_1_unique_covariance() -> Iterator[Derivation]:
    """For standardized items and any Ψ, every entry of Cov(ε̂) is within 1/(1 + κ) of that of Ψ. With Φ
    fixed, the difference tends to 0 when μ → ∞. The items i and j may change as p grows, so this holds for
    the largest entry too.

    Remark. The spectral norm of the difference need not tend to 0.
    """
    communalities = [_communality(i), _communality(j)]
    common = unit_entry_bound.at({a: Lambda.T @ i, b: Lambda.T @ j})
    yield (
        calc(absolute((Psi - cov(epsilon_hat))[i, j]))
        .eq(absolute((Lambda @ V @ Lambda.T)[i, j]), by=residual_covariances[2])
        .le(1 / (1 + kappa), by=[*communalities, common])
        .assuming(INFORMATIVE)
    )
    yield show(tends(1 / (1 + kappa), kappa, 0))
    entry, posterior_entry = (Psi - cov(epsilon_hat))[i, j], (Lambda @ V @ Lambda.T)[i, j]
    bound = _standard_entry(
        entry, posterior_entry, [residual_covariances[2]], Lambda.T @ i, Lambda.T @ j, communalities
    )
    yield _as_information_grows(entry, 0, bound)


@claim(
    "corollary-1-precision",
    "Corollary 1: the precision of the items nears that of the errors",
    source=paper("3.2"),
    given=DEFINITE,
    checks=[checks.corollary_1_precision],
)
def corollary_1_precision() -> Iterator[Derivation]:
    """Entry (i, j) of Σ⁻¹ differs from that of Ψ⁻¹ by at most √(G_ii G_jj)/(1 + κ). With Φ fixed, the
    difference tends to 0 when μ → ∞, if G_ii and G_jj stay below a fixed g. The items i and j may change as p
    grows.

    Remark. With uncorrelated errors and standardized items, there is such a g as long as the uniquenesses
    keep away from 0.
    """
    weights = Lambda.T @ inv(Psi)
    both = entry_bound.at({a: weights @ i, b: weights @ j, g: G[i, i], h: G[j, j]})
    signs = [calc(G[item, item]).ge(0, by=[G.definition, Phi > 0]) for item in (i, j)]
    yield (
        calc(absolute((inv(Psi) - inv(Sigma))[i, j]))
        .eq(absolute((weights.T @ V @ weights)[i, j]), by=precision_gap[0])
        .le(sqrt(G[i, i] * G[j, j]) / (1 + kappa), by=[*signs, both])
        .assuming(INFORMATIVE)
    )
    sign = calc(g).ge(G[i, i], by=G[i, i] <= g).ge(0, by=signs[0]).assuming(BOUNDED_WEIGHTS)
    entry = (inv(Psi) - inv(Sigma))[i, j]

    def uniform(ratio: Term, *informative: Any) -> Derivation:
        bound = entry_bound.at({a: weights @ i, b: weights @ j, h: g, kappa: ratio})
        return (
            calc(absolute(entry))
            .eq(absolute((weights.T @ V @ weights)[i, j]), by=precision_gap[0])
            .le(sqrt(g * g) / (1 + ratio), by=[sign, *informative, bound])
            .eq(g / (1 + ratio), by=[sign, law("root-unique", P=sqrt(g * g), Q=g)])
        )

    yield uniform(kappa).assuming(INFORMATIVE, BOUNDED_WEIGHTS)
    yield show(tends(g / (1 + kappa), kappa, 0))
    bound = uniform(KAPPA, mu_and_kappa[4]).assuming(BOUNDED_WEIGHTS, MU > 0)
    yield _as_information_grows(entry, 0, bound, g).assuming(BOUNDED_WEIGHTS)


@claim(
    "construction-distance",
    "How far apart two constructions can be",
    source=ADDED,
    given=[DEFINITE, ROOT, ROTATION, white(s), SECOND_PART],
)
def construction_distance() -> Derivation:
    """Two constructions differ only in their arbitrary parts, each of mean square tr V. So their mean squared
    distance is at most 4 tr V.

    Remark. Opposite constructions attain that.
    """
    parts = [covariance_of_part(tau, R, H, s), covariance_of_part(tau_2, R_2, H_2, s_2)]
    return (
        calc(mean_square(xi_star - xi_starstar))
        .eq(mean_square(tau - tau_2), by=[xi_star.definition, xi_starstar.definition])
        .eq(2 * tr(cov(tau)) + 2 * tr(cov(tau_2)) - mean_square(tau + tau_2))
        .le(2 * tr(cov(tau)) + 2 * tr(cov(tau_2)))
        .eq(4 * tr(V), by=parts)
    )


@claim(
    "corollary-2-statements",
    "Corollary 2: each of the seven statements fades in the limit",
    source=paper("3.2"),
    given=[CONSTRUCTION, SECOND_PART, UNIT_VARIANCES],
    using=[scores_vary[0]],
    checks=[checks.corollary_2_statements],
)
def corollary_2_statements() -> Iterator[Derivation]:
    """The first parts bound each statement at finite p, for any κ with J ≥ κΦ⁻¹. The last nine are the
    limits. The first of them is taken as p → ∞ with m fixed, and the others as μ → ∞ with Φ fixed.

    Statement 1: the rank of the sources over that of the items tends to 1. Statement 2: the three blocks in
    which the covariance of the proxies differs from the model's vanish, entry by entry. Statement 3: ρ_k² →
    1. Statement 4: any two constructions come to agree in mean square. Statement 5: γ_k → 1. Statement 6: the
    mean squared error tends to 0. Statement 7: an entry of Σ⁻¹ tends to that of Ψ⁻¹, if a fixed g bounds the
    diagonal of G there.
    """
    share, n = 1 / (1 + kappa), Scalar("n")
    yield calc(size(p + m) / size(p)).eq(1 + size(m) / size(p))
    yield show(tends(1 + size(m) / n, n, 1))

    unit, other = (calc(Phi[factor, factor]).eq(1, by=UNIT_VARIANCES) for factor in (k, ell))
    communality = _communality(j).assuming(STANDARDIZED_ITEMS)
    yield (
        calc(absolute((Phi - cov(xi_hat))[k, ell]))
        .eq(absolute(V[k, ell]), by=[score_covariances[1], V.definition])
        .le(share, by=[unit, other, unit_entry_bound.at({a: k, b: ell})])
        .assuming(INFORMATIVE)
    )
    yield (
        calc(absolute(cov(xi_hat, epsilon_hat)[k, j]))
        .eq(absolute((V @ Lambda.T)[k, j]), by=residual_covariances[1])
        .le(share, by=[unit, communality, unit_entry_bound.at({a: k, b: Lambda.T @ j})])
        .assuming(INFORMATIVE, STANDARDIZED_ITEMS)
    )
    yield (
        calc(absolute((Psi - cov(epsilon_hat))[i, j]))
        .le(share, by=corollary_1_unique_covariance[0])
        .assuming(INFORMATIVE, STANDARDIZED_ITEMS)
    )

    missed = calc(1 - rho**2).eq(Phi[k, k] - P[k, k], by=[rho.definition, unit]).eq(V[k, k], by=V.definition)
    variance = calc(1 - rho**2).eq(V[k, k], by=missed)
    imperfect = variance.gt(0, by=posterior_covariance[1])
    nearly_perfect = (
        variance.le(Phi[k, k] / (1 + kappa), by=posterior_bound[2].at({a: k}))
        .eq(share, by=unit)
        .assuming(INFORMATIVE)
    )
    yield imperfect
    yield nearly_perfect

    distance = calc(mean_square(xi_star - xi_starstar)).le(4 * tr(V), by=construction_distance)
    yield distance

    opening = calc(1 - gamma).eq(2 * (1 - rho**2), by=guttman_criterion[0])
    is_open = opening.gt(0, by=imperfect)
    yield is_open
    yield opening.le(2 / (1 + kappa), by=nearly_perfect).assuming(INFORMATIVE)

    yield (
        calc(tr(V))
        .le(tr(Phi) / (1 + kappa), by=posterior_bound[1])
        .eq(size(m) / (1 + kappa), by=UNIT_VARIANCES)
        .assuming(INFORMATIVE)
    )

    yield (
        calc(absolute((inv(Psi) - inv(Sigma))[i, j]))
        .le(g / (1 + kappa), by=corollary_1_precision[1])
        .assuming(INFORMATIVE, BOUNDED_WEIGHTS)
    )
    yield show(tends(c / (1 + kappa), kappa, 0))

    sources, items = rank(cov(stack(xi, epsilon))), rank(cov(x))
    counted = calc(items).eq(size(p), by=statement_1_span[5]).gt(0)
    excess = sources / items
    ratio = (
        calc(excess)
        .eq(size(m + p) / items, by=[counted, statement_1_span[4]])
        .eq(1 + size(m) / size(p), by=statement_1_span[5])
    )
    yield show(tends(excess, p, 1, fixed=[m]), by=ratio)

    entry = (Phi - cov(xi_hat))[k, ell]
    bound = _standard_entry(entry, V[k, ell], [score_covariances[1], V.definition], k, ell, [unit, other])
    yield _as_information_grows(entry, 0, bound)
    entry, variances = cov(xi_hat, epsilon_hat)[k, j], [unit, communality]
    bound = _standard_entry(
        entry, (V @ Lambda.T)[k, j], [residual_covariances[1]], k, Lambda.T @ j, variances
    )
    yield _as_information_grows(entry, 0, bound.assuming(STANDARDIZED_ITEMS)).assuming(STANDARDIZED_ITEMS)
    yield _as_information_grows((Psi - cov(epsilon_hat))[i, j], 0, corollary_1_unique_covariance[2]).assuming(
        STANDARDIZED_ITEMS
    )

    near = (
        variance.le(
            Phi[k, k] / (1 + KAPPA), by=[mu_and_kappa[4], posterior_bound[2].at({a: k, kappa: KAPPA})]
        )
        .eq(SHARE, by=unit)
        .assuming(MU > 0)
    )
    yield _as_information_grows(rho**2, 1, [imperfect, near])
    total = (
        calc(tr(V))
        .le(tr(Phi) / (1 + KAPPA), by=[mu_and_kappa[4], posterior_bound[1].at({kappa: KAPPA})])
        .assuming(MU > 0)
    )
    apart = (
        calc(mean_square(xi_star - xi_starstar))
        .le(4 * tr(V), by=distance)
        .le(4 * tr(Phi) / (1 + KAPPA), by=total)
    )
    yield _as_information_grows(mean_square(xi_star - xi_starstar), 0, apart.assuming(MU > 0))
    yield _as_information_grows(gamma, 1, [is_open, opening.le(2 / (1 + KAPPA), by=near).assuming(MU > 0)])
    error = calc(mean_square(xi_star - xi_hat)).eq(tr(V), by=mse_trace[0]).le(tr(Phi) / (1 + KAPPA), by=total)
    yield _as_information_grows(mean_square(xi_star - xi_hat), 0, error.assuming(MU > 0))
    entry = (inv(Psi) - inv(Sigma))[i, j]
    yield _as_information_grows(entry, 0, corollary_1_precision[3], g).assuming(BOUNDED_WEIGHTS)


@claim(
    "corollary-3-concentration",
    "Corollary 3: the factors concentrate at their scores",
    source=paper("3.2"),
    given=[MODEL, t > 0],
    checks=[checks.corollary_3_concentration],
)
def corollary_3_concentration() -> Iterator[Derivation]:
    """Whatever the distribution is, the factors lie farther than t from their scores, in Euclidean length,
    with a probability of at most tr V/t². With Φ and t > 0 fixed, it tends to 0 when μ → ∞.
    """
    chance = (
        calc(tail(xi - xi_hat, t))
        .le(mean_square(xi - xi_hat) / t**2, by=law("markov", z=xi - xi_hat, t=t))
        .eq(tr(V) / t**2, by=posterior[1])
    )
    yield chance
    bound = tr(Phi) / (t**2 * (1 + kappa))
    scaled = law("scale", c=1 / t**2, P=tr(Phi) / (1 + kappa) - tr(V))
    yield (
        calc(tail(xi - xi_hat, t))
        .le(tr(V) / t**2, by=chance)
        .le(tr(Phi) / (1 + kappa) / t**2, by=[posterior_bound[1], scaled])
        .eq(bound)
        .assuming(INFORMATIVE)
    )
    yield show(tends(bound, kappa, 0), by=t > 0)
    total = [mu_and_kappa[4], posterior_bound[1].at({kappa: KAPPA})]
    small = (
        calc(tail(xi - xi_hat, t))
        .le(tr(V) / t**2, by=chance)
        .le(
            tr(Phi) / (1 + KAPPA) / t**2,
            by=[*total, law("scale", c=1 / t**2, P=tr(Phi) / (1 + KAPPA) - tr(V))],
        )
        .assuming(MU > 0)
    )
    yield _as_information_grows(tail(xi - xi_hat, t), 0, [small, law("probability", z=xi - xi_hat, t=t)], t)


@claim(
    "proxies-stay-collinear",
    "The proxies stay collinear at every length",
    source=ADDED,
    given=MODEL,
    checks=[checks.proxies_stay_collinear],
)
def proxies_stay_collinear() -> Iterator[Derivation]:
    """However many items there are, the scores are a linear function of the residuals. The m combinations
    Λ'Ψ⁻¹ε have covariance J, while the same combinations of ε̂ never vary more than Φ⁻¹. Relative to Ψ⁻¹, the
    spectral norm of Ψ⁻¹ − Σ⁻¹ is κ/(1 + κ), where κ is now the greatest eigenvalue of J_Φ. With Φ fixed it
    tends to 1, not to 0, when μ → ∞.

    Remark. So the limits of Corollary 1 hold entry by entry, and not in the spectral norm.
    """
    weights = Lambda.T @ inv(Psi)
    collinear = (
        calc(xi_hat)
        .eq(Phi @ Lambda.T @ inv(Sigma) @ x, by=[xi_hat.definition, W.definition])
        .eq(Phi @ weights @ Psi @ inv(Sigma) @ x)
        .eq(Phi @ weights @ epsilon_hat, by=unique_factor_proxy[0])
    )
    yield collinear
    yield calc(cov(weights @ epsilon)).eq(weights @ Lambda, by=POSTULATES).eq(J, by=J.definition)
    yield (
        calc(cov(weights @ epsilon_hat))
        .eq(cov(inv(Phi) @ xi_hat), by=collinear)
        .eq(inv(Phi) - inv(Phi) @ V @ inv(Phi), by=[score_covariances[1], V.definition])
        .le(inv(Phi), by=posterior_covariance[1])
    )

    whitened = Named("B", inv(sqrt(Psi)) @ Lambda @ sqrt(Phi))
    outer = whitened @ whitened.T
    relative = sqrt(Psi) @ (inv(Psi) - inv(Sigma)) @ sqrt(Psi)
    scaled = calc(I(p) + outer).eq(
        inv(sqrt(Psi)) @ Sigma @ inv(sqrt(Psi)), by=[whitened.definition, Sigma.definition]
    )
    rest = inv(I(p) + outer)
    written = calc(relative).eq(I(p) - sqrt(Psi) @ inv(Sigma) @ sqrt(Psi)).eq(I(p) - rest, by=scaled)
    signed = calc(relative).eq(I(p) - rest, by=written).ge(0, by=law("inverse-order", P=I(p) + outer, Q=I(p)))
    largest = (
        calc(eigmax(I(p) + outer))
        .eq(1 + eigmax(outer), by=law("eigmin-shift", P=-outer, c=-1))
        .eq(1 + eigmax(whitened.T @ whitened), by=law("eigmax-grams", A=whitened))
        .eq(1 + kappa_max, by=[whitened.definition, RELATIVE.definition, J.definition])
    )
    size_of_gap = (
        calc(norm(relative))
        .eq(eigmax(relative), by=[signed, law("norm-semidefinite", P=relative)])
        .eq(eigmax(I(p) - rest), by=written)
        .eq(1 - eigmin(rest), by=law("eigmin-shift", P=rest, c=-1))
        .eq(1 - 1 / eigmax(I(p) + outer), by=law("eigmin-inverse", P=I(p) + outer))
        .eq(kappa_max / (1 + kappa_max), by=largest)
    )
    yield size_of_gap
    large = (
        calc(kappa_max).ge(kappa_min, by=law("eigmin-below-eigmax", P=RELATIVE)).ge(KAPPA, by=mu_and_kappa[2])
    )
    weak = calc(KAPPA).ge(0, by=[Phi > 0, Psi > 0, J.definition])
    positive = calc(1 + kappa_max).ge(1 + KAPPA, by=large).gt(0, by=weak)
    shortfall = calc(1 - norm(relative)).eq(1 / (1 + kappa_max), by=size_of_gap)
    bounds = [
        shortfall.gt(0, by=positive),
        shortfall.le(SHARE, by=[large, law("inverse-order", P=1 + kappa_max, Q=1 + KAPPA)]),
    ]
    yield _as_information_grows(norm(relative), 1, bounds)
