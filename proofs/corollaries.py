"""What determinacy brings with it."""

from collections.abc import Iterator

from fisym import checks
from fisym.authoring import (
    ADDED,
    Coordinate,
    Derivation,
    Lambda,
    Named,
    Phi,
    Psi,
    Scalar,
    Sigma,
    absolute,
    calc,
    claim,
    cov,
    given,
    inv,
    law,
    m,
    mean_square,
    p,
    paper,
    show,
    size,
    sqrt,
    tail,
    tends,
    tr,
)

from .constructions import covariance_of_part
from .determinacy import t
from .geometry import guttman_criterion
from .limits import (
    INFORMATIVE,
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
    posterior_bound,
    unit_entry_bound,
)
from .notation import (
    CONSTRUCTION,
    DEFINITE,
    H_2,
    MODEL,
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


@claim(
    "corollary-1-factor-covariance",
    "Corollary 1: the scores gain the covariance of the factors",
    source=paper("3.2"),
    given=DEFINITE,
    checks=[checks.corollary_1_factor_covariance],
)
def corollary_1_factor_covariance() -> Iterator[Derivation]:
    """The covariance P of the scores falls short of Φ by at most Φ/(1 + κ). The shortfall is definite, so its
    trace bounds its spectral norm. With m and Φ fixed, P → Φ when κ → ∞, which is when the least eigenvalue μ
    of J diverges.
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


@claim(
    "communality-bound",
    "A communality is at most 1",
    source=ADDED,
    given=given(Psi > 0, STANDARDIZED_ITEMS, drawn_as=(Phi > 0,)),
)
def communality_bound() -> Derivation:
    """The common part of a standardized item has less variance than the item, whether or not errors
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
    given=[MODEL, STANDARDIZED_ITEMS, INFORMATIVE],
    checks=[checks.corollary_1_unique_covariance],
)
def corollary_1_unique_covariance() -> Iterator[Derivation]:
    """For standardized items and any Ψ, every entry of Cov(ε̂) is within 1/(1 + κ) of that of Ψ. The bound is
    the same for all entries and all p, so the largest difference tends to 0 when κ → ∞. The spectral norm of
    the difference need not tend to 0.
    """
    common = unit_entry_bound.at({a: Lambda.T @ i, b: Lambda.T @ j})
    yield (
        calc(absolute((Psi - cov(epsilon_hat))[i, j]))
        .eq(absolute((Lambda @ V @ Lambda.T)[i, j]), by=residual_covariances[2])
        .le(1 / (1 + kappa), by=[_communality(i), _communality(j), common])
    )
    yield show(tends(1 / (1 + kappa), kappa, 0))


@claim(
    "corollary-1-precision",
    "Corollary 1: the precision of the items nears that of the errors",
    source=paper("3.2"),
    given=[DEFINITE, INFORMATIVE],
    checks=[checks.corollary_1_precision],
)
def corollary_1_precision() -> Iterator[Derivation]:
    """Entry (i, j) of Σ⁻¹ differs from that of Ψ⁻¹ by at most √(G_ii G_jj)/(1 + κ). So the largest difference
    tends to 0 when κ → ∞, if the diagonal of G stays below some g. With uncorrelated
    errors and standardized items, it does as long as the uniquenesses keep away from 0.
    """
    weights = Lambda.T @ inv(Psi)
    both = entry_bound.at({a: weights @ i, b: weights @ j, g: G[i, i], h: G[j, j]})
    signs = [calc(G[item, item]).ge(0, by=[G.definition, Phi > 0]) for item in (i, j)]
    yield (
        calc(absolute((inv(Psi) - inv(Sigma))[i, j]))
        .eq(absolute((weights.T @ V @ weights)[i, j]), by=precision_gap)
        .le(sqrt(G[i, i] * G[j, j]) / (1 + kappa), by=[*signs, both])
    )
    sign = calc(g).ge(G[i, i], by=G[i, i] <= g).ge(0, by=signs[0]).assuming(BOUNDED_WEIGHTS)
    yield (
        calc(absolute((inv(Psi) - inv(Sigma))[i, j]))
        .eq(absolute((weights.T @ V @ weights)[i, j]), by=precision_gap)
        .le(sqrt(g * g) / (1 + kappa), by=[sign, entry_bound.at({a: weights @ i, b: weights @ j, h: g})])
        .eq(g / (1 + kappa), by=[sign, law("root-unique", P=sqrt(g * g), Q=g)])
        .assuming(BOUNDED_WEIGHTS)
    )
    yield show(tends(g / (1 + kappa), kappa, 0))


@claim(
    "construction-distance",
    "How far apart two constructions can be",
    source=ADDED,
    given=[DEFINITE, ROOT, ROTATION, white(s), SECOND_PART],
)
def construction_distance() -> Derivation:
    """Two constructions differ only in their arbitrary parts, each of mean square tr V. They are farthest
    apart when those parts are opposite.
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
    given=[CONSTRUCTION, SECOND_PART, UNIT_VARIANCES, STANDARDIZED_ITEMS, INFORMATIVE],
    using=[scores_vary[0]],
    checks=[checks.corollary_2_statements],
)
def corollary_2_statements() -> Iterator[Derivation]:
    """Fix m and Φ, add items, and let μ → ∞, so that κ → ∞. Each statement has a bound at finite p. All but
    the first have the form c/(1 + κ), which tends to 0 by the last part.

    Statement 1: the sources outnumber the items by the ratio (p + m)/p, which tends to 1 as the number n = p
    of items grows. Statement 2: the three blocks in which the covariance of the proxies differs from the
    model's vanish, entry by entry. Statement 3: ρ_k² → 1. Statement 4: any two constructions agree in mean
    square, since tr V → 0. Statement 5: γ_k → 1, so the cone closes. Statement 6: the mean squared error tr V
    tends to 0. Statement 7: Σ⁻¹ → Ψ⁻¹ entry by entry, if one number g bounds the diagonal of G for all p.
    """
    share, n = 1 / (1 + kappa), Scalar("n")
    yield calc(size(p + m) / size(p)).eq(1 + size(m) / size(p))
    yield show(tends(1 + size(m) / n, n, 1))

    unit, other = (calc(Phi[factor, factor]).eq(1, by=UNIT_VARIANCES) for factor in (k, ell))
    yield (
        calc(absolute((Phi - cov(xi_hat))[k, ell]))
        .eq(absolute(V[k, ell]), by=[score_covariances[1], V.definition])
        .le(share, by=[unit, other, unit_entry_bound.at({a: k, b: ell})])
    )
    yield (
        calc(absolute(cov(xi_hat, epsilon_hat)[k, j]))
        .eq(absolute((V @ Lambda.T)[k, j]), by=residual_covariances[1])
        .le(share, by=[unit, _communality(j), unit_entry_bound.at({a: k, b: Lambda.T @ j})])
    )
    yield calc(absolute((Psi - cov(epsilon_hat))[i, j])).le(share, by=corollary_1_unique_covariance[0])

    missed = calc(1 - rho**2).eq(Phi[k, k] - P[k, k], by=[rho.definition, unit]).eq(V[k, k], by=V.definition)
    variance = calc(1 - rho**2).eq(V[k, k], by=missed)
    imperfect = variance.gt(0, by=posterior_covariance[1])
    nearly_perfect = variance.le(Phi[k, k] / (1 + kappa), by=posterior_bound[2].at({a: k})).eq(share, by=unit)
    yield imperfect
    yield nearly_perfect

    yield calc(mean_square(xi_star - xi_starstar)).le(4 * tr(V), by=construction_distance)

    opening = calc(1 - gamma).eq(2 * (1 - rho**2), by=guttman_criterion)
    yield opening.gt(0, by=imperfect)
    yield opening.le(2 / (1 + kappa), by=nearly_perfect)

    yield (
        calc(tr(V))
        .le(tr(Phi) / (1 + kappa), by=posterior_bound[1])
        .eq(size(m) / (1 + kappa), by=UNIT_VARIANCES)
    )

    yield (
        calc(absolute((inv(Psi) - inv(Sigma))[i, j]))
        .le(g / (1 + kappa), by=corollary_1_precision[1])
        .assuming(BOUNDED_WEIGHTS)
    )
    yield show(tends(c / (1 + kappa), kappa, 0))


@claim(
    "corollary-3-concentration",
    "Corollary 3: the factors concentrate at their scores",
    source=paper("3.2"),
    given=[MODEL, t > 0],
    checks=[checks.corollary_3_concentration],
)
def corollary_3_concentration() -> Iterator[Derivation]:
    """Whatever the distribution is, the factors are unlikely to lie far from their scores, in Euclidean
    length. With m and Φ fixed and μ → ∞, so that κ → ∞, the probability tends to 0 for every t > 0.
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


@claim(
    "proxies-stay-collinear",
    "The proxies stay collinear at every length",
    source=ADDED,
    given=MODEL,
    checks=[checks.proxies_stay_collinear],
)
def proxies_stay_collinear() -> Iterator[Derivation]:
    """However many items there are, the scores are a linear function of the residuals, while ξ and ε are
    uncorrelated. So Cov(ε̂) → Ψ and Σ⁻¹ → Ψ⁻¹ hold entry by entry, and need not hold in the spectral norm.
    The m combinations Λ'Ψ⁻¹ε have covariance J, which must diverge for determinacy, while the same
    combinations of ε̂ never vary more than Φ⁻¹.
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
