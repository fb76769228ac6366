"""Validity, images and reliability."""

from collections.abc import Iterator

from fisym.authoring import (
    ADDED,
    Derivation,
    I,
    Lambda,
    Matrix,
    Named,
    Phi,
    Psi,
    RandomVector,
    Scalar,
    Sigma,
    absolute,
    calc,
    claim,
    cov,
    diag,
    diagonal,
    equal,
    given,
    inv,
    law,
    m,
    ones,
    p,
    show,
    size,
    sqrt,
    tends,
    tr,
    unequal,
)

from .constructions import arbitrary_part
from .geometry import guttman_matrix
from .limits import j
from .model import implied_covariance
from .notation import (
    CONSTRUCTION,
    DEFINITE,
    FULL_RANK,
    MODEL,
    ROOT,
    Gamma,
    J,
    K,
    P,
    R,
    V,
    W,
    epsilon_hat,
    k,
    tau,
    white,
    x,
    xi,
    xi_hat,
)
from .proxies import posterior, posterior_covariance, residual_covariances

UNCORRELATED_ERRORS = diagonal(Psi)

y, noise, sigma = RandomVector("y", 1), RandomVector("s_0", m), Scalar("sigma")
STANDARD = equal(cov(y), I(1))


@claim(
    "external-correlation-range",
    "What indeterminacy costs a validity study",
    source=ADDED,
    given=[MODEL, STANDARD],
    using=[posterior_covariance[1], implied_covariance[1]],
)
def external_correlation_range() -> Iterator[Derivation]:
    """Let y be any variable of variance 1, and r_y its squared multiple correlation on the items. The
    covariance of y with factor k lies within √(V_kk(1 − r_y)) of its covariance with the score. If r_y < 1,
    constructions attain both ends of that range. From any noise s₀ that is uncorrelated with x and y, and for
    either sign σ, the last three parts make an admissible s whose construction ξ̂ + Rs lies at that end.

    Remark. So no data on the items and y can narrow the range.
    """
    weights = cov(y, x) @ inv(Sigma)
    explained, rest = Named("r_y", tr(weights @ cov(x, y))), Named("u", y - weights @ x)
    error = (xi - xi_hat)[k]
    with_items = calc(cov(rest, x)).eq(0, by=[rest.definition, implied_covariance[0]])
    with_y = calc(cov(rest, y)).eq(1 - explained, by=[rest.definition, explained.definition, STANDARD])
    variance = calc(cov(rest)).eq(cov(rest, y), by=[rest.definition, with_items]).eq(1 - explained, by=with_y)
    yield (
        calc((cov(xi[k], y) - cov(xi_hat[k], y)) ** 2)
        .eq(cov(error, rest) ** 2, by=[rest.definition, posterior[0]])
        .le(tr(cov(error)) * tr(cov(rest)), by=law("cauchy-schwarz", P=I(1), A=error, B=rest))
        .eq(V[k, k] * (1 - explained), by=[posterior[1], variance])
    )

    slope = Scalar("t")
    attainable = given(
        *(
            explained < 1,
            ROOT,
            white(noise),
            equal(cov(noise, x), 0),
            equal(cov(noise, y), 0),
            equal(sigma**2, 1),
        ),
        example={sigma: slope / absolute(slope)},
    )
    spread, room = sqrt(V[k, k]), sqrt(1 - explained)
    axis = Named("v", R.T @ k / spread)
    source = Named("s", (I(m) - axis @ axis.T) @ noise + sigma / room * axis @ rest)
    unit = (
        calc(axis.T @ axis)
        .eq(k.T @ V @ k / V[k, k], by=[axis.definition, ROOT])
        .eq(I(1))
        .assuming(attainable)
    )
    apart = calc(cov(noise, rest)).eq(0, by=[rest.definition, attainable]).assuming(attainable)
    yield (
        calc(cov(source))
        .eq(
            I(m) - axis @ axis.T + sigma**2 / (1 - explained) * axis @ cov(rest) @ axis.T,
            by=[source.definition, white(noise), unit, apart],
        )
        .eq(I(m), by=[variance, equal(sigma**2, 1)])
        .assuming(attainable)
    )
    yield calc(cov(source, x)).eq(0, by=[source.definition, attainable, with_items]).assuming(attainable)
    yield (
        calc(cov((xi_hat + R @ source)[k], y) - cov(xi_hat[k], y))
        .eq(sigma / room * k.T @ R @ axis @ cov(rest, y), by=[source.definition, attainable])
        .eq(sigma / room * (V[k, k] / spread) * (1 - explained), by=[axis.definition, ROOT, with_y])
        .eq(sigma * spread * room)
        .assuming(attainable)
    )


@claim(
    "smc-bound",
    "A squared multiple correlation is at most the communality",
    source=ADDED,
    given=[DEFINITE, UNCORRELATED_ERRORS],
    using=[implied_covariance[1]],
)
def smc_bound() -> Iterator[Derivation]:
    """With uncorrelated errors, 1/(Σ⁻¹)_jj is at least the uniqueness of item j. So Σ_jj − 1/(Σ⁻¹)_jj is at
    most the common part of its variance. Nor do any weights b on the other items explain more of it than
    that.

    Remark. That difference is what the best weights explain. For a standardized item it is the squared
    multiple correlation.
    """
    larger = calc(Sigma).eq(Lambda @ Phi @ Lambda.T + Psi, by=Sigma.definition).ge(Psi, by=Phi > 0)
    precision = calc(inv(Sigma)).le(inv(Psi), by=[larger, law("inverse-order", P=Sigma, Q=Psi)])
    diagonals = (
        calc(diag(inv(Sigma)))
        .le(diag(inv(Psi)), by=[precision, law("diag-semidefinite", P=inv(Psi) - inv(Sigma))])
        .eq(inv(Psi), by=UNCORRELATED_ERRORS)
    )
    bound = (
        calc(inv(diag(inv(Sigma))))
        .ge(inv(inv(Psi)), by=[diagonals, law("inverse-order", P=inv(Psi), Q=diag(inv(Sigma)))])
        .eq(Psi)
    )
    yield bound
    yield (
        calc(Sigma[j, j] - 1 / inv(Sigma)[j, j])
        .eq(Sigma[j, j] - inv(diag(inv(Sigma)))[j, j])
        .le(Sigma[j, j] - Psi[j, j], by=bound)
        .eq((Lambda @ Phi @ Lambda.T)[j, j], by=Sigma.definition)
    )
    b, free = Matrix("b", p, 1), Matrix("b_0", p, 1)
    others = given(equal(j.T @ b, 0), example={b: free - j @ j.T @ free})
    miss = j - b
    yield (
        calc(Sigma[j, j] - miss.T @ Sigma @ miss)
        .le(Sigma[j, j] - miss.T @ Psi @ miss, by=[larger, law("congruence", P=Sigma - Psi, A=miss)])
        .eq(Sigma[j, j] - Psi[j, j] - b.T @ Psi @ b, by=[others, law("diagonal-column", P=Psi, e=j)])
        .le(Sigma[j, j] - Psi[j, j], by=law("congruence", P=Psi, A=b))
        .eq((Lambda @ Phi @ Lambda.T)[j, j], by=Sigma.definition)
        .assuming(others)
    )


@claim(
    "anti-image-limit",
    "On average, the anti-image variances approach the uniquenesses",
    source=ADDED,
    given=[DEFINITE, UNCORRELATED_ERRORS],
    using=[implied_covariance[1]],
)
def anti_image_limit() -> Iterator[Derivation]:
    """Summed over all p items, the ratios ψ_j(Σ⁻¹)_jj fall short of p by less than m, and by more than 0
    if some loading is not 0, as when Λ has full rank. So their mean tends to 1 as p → ∞ with m fixed,
    whatever the loadings are.
    """
    ratios = Psi @ diag(inv(Sigma))
    shortfall = (
        calc(tr(I(p) - ratios))
        .eq(tr(I(p) - Psi @ inv(Sigma)), by=law("trace-with-diagonal", Q=Psi, P=inv(Sigma)))
        .eq(tr(Lambda @ Phi @ Lambda.T @ inv(Sigma)), by=Sigma.definition)
    )
    common = calc(tr(I(p) - ratios)).eq(tr(Lambda @ Phi @ Lambda.T @ inv(Sigma)), by=shortfall)
    whitened = inv(sqrt(Sigma)) @ Lambda @ sqrt(Phi)
    squares = common.eq(tr(whitened.T @ whitened))
    above = squares.ge(0)
    loaded = unequal(Lambda, 0)
    some = law("nonzero-square", A=whitened)
    yield squares.gt(0, by=[loaded, some]).assuming(loaded)
    half = inv(sqrt(Phi))
    left = calc(tr(inv(Phi) @ V)).eq(tr(half @ V @ half)).gt(0, by=[Phi > 0, posterior_covariance[1]])
    below = common.eq(size(m) - tr(inv(Phi) @ V), by=[V.definition, P.definition, W.definition]).lt(
        size(m), by=left
    )
    yield below
    mean = calc(tr(ratios) / size(p)).eq(1 - tr(I(p) - ratios) / size(p))
    bounds = [
        mean.le(1, by=above),
        mean.ge(
            1 - size(m) / size(p), by=[below, law("scale", c=1 / size(p), P=size(m) - tr(I(p) - ratios))]
        ),
    ]
    yield show(tends(tr(ratios) / size(p), p, 1, fixed=[m]), by=bounds)
    yield squares.gt(0, by=[law("nonzero-rank", A=Lambda), some]).assuming(FULL_RANK)


@claim(
    "average-minimum-correlation",
    "Guttman's criterion, averaged over all factors, depends only on p and m",
    source=ADDED,
    given=[CONSTRUCTION, equal(Phi, I(m)), UNCORRELATED_ERRORS],
)
def average_minimum_correlation() -> Derivation:
    """The unique factors of opposite constructions have the covariance Γ_ε, so Guttman's criterion for unique
    factor j is its diagonal entry over ψ_j. With uncorrelated factors and errors, the mean criterion of all m
    + p common and unique factors is (p − m)/(p + m), whatever the loadings are.
    """
    unique = Named("Gamma_epsilon", cov(epsilon_hat - Lambda @ tau, epsilon_hat + Lambda @ tau))
    opposite = (
        calc(unique)
        .eq(cov(epsilon_hat) - Lambda @ cov(tau) @ Lambda.T, by=[unique.definition, arbitrary_part[3]])
        .eq(Psi - 2 * Lambda @ V @ Lambda.T, by=[residual_covariances[2], arbitrary_part[0]])
    )
    of_errors = (
        calc(tr(inv(Psi) @ diag(unique)))
        .eq(tr(inv(Psi) @ unique), by=law("trace-with-diagonal", Q=inv(Psi), P=unique))
        .eq(size(p) - 2 * tr(V @ J), by=[opposite, J.definition])
    )
    return (
        calc((tr(Gamma) + tr(inv(Psi) @ diag(unique))) / size(p + m))
        .eq((tr(Phi - 2 * V) + size(p) - 2 * tr(V @ J)) / size(p + m), by=[guttman_matrix[1], of_errors])
        .eq((size(m) + size(p) - 2 * tr(V @ K)) / size(p + m), by=[K.definition, equal(Phi, I(m))])
        .eq((size(p) - size(m)) / size(p + m), by=posterior_covariance[0])
    )


loadings, sums = Matrix("lambda", p, 1), ones(p)


@claim(
    "determinacy-and-reliability",
    "Cronbach's α, ω and the determinacy",
    source=ADDED,
    given=[Psi > 0, UNCORRELATED_ERRORS, size(p) >= 2],
)
def determinacy_and_reliability() -> Iterator[Derivation]:
    """Take one factor of variance 1 with the loadings λ, and uncorrelated errors. Cronbach's α is at most ω,
    the share of the sum score's variance that is common. That is at most ρ², which is J/(1 + J).

    Remark. The last is known as the coefficient H, or maximal reliability.
    """
    implied = Named("Sigma_1", loadings @ loadings.T + Psi)
    information = Named("J_1", tr(loadings.T @ inv(Psi) @ loadings))
    total, common = Named("v", tr(sums.T @ implied @ sums)), tr(sums.T @ loadings) ** 2
    alpha = Named("alpha", size(p) / (size(p) - 1) * (1 - tr(implied) / total))
    omega, determinacy = Named("omega", common / total), tr(loadings.T @ inv(implied) @ loadings)
    rho_1 = Named("rho", sqrt(determinacy))
    definite = calc(implied).ge(Psi, by=implied.definition).gt(0, by=Psi > 0)
    positive = calc(total).gt(0, by=[total.definition, definite])
    covariances = calc(total - tr(implied)).eq(
        common - tr(loadings.T @ loadings),
        by=[total.definition, implied.definition, law("total-of-diagonal", Q=Psi)],
    )
    spread = size(p) * tr(loadings.T @ loadings) - common
    several = calc(size(p) - 1).gt(0, by=size(p) >= 2)
    unequal_loadings = calc(spread).ge(0, by=law("cauchy-schwarz", P=I(p), A=sums, B=loadings))
    yield (
        calc(alpha)
        .eq(size(p) / (size(p) - 1) * (total - tr(implied)) / total, by=[alpha.definition, positive])
        .eq(omega - spread / ((size(p) - 1) * total), by=[covariances, omega.definition])
        .le(omega, by=[unequal_loadings, positive, several])
    )
    dual = law("cauchy-schwarz-dual", P=implied, A=sums, B=loadings)
    product = calc(common).le(total * determinacy, by=[definite, total.definition, dual])
    yield (
        calc(omega)
        .eq(determinacy - (total * determinacy - common) / total, by=omega.definition)
        .le(determinacy, by=[product, positive])
        .eq(rho_1**2, by=rho_1.definition)
    )
    pushed = calc(implied @ inv(Psi) @ loadings).eq(
        (1 + information) * loadings, by=[implied.definition, information.definition]
    )
    yield (
        calc(rho_1**2)
        .eq(
            tr(loadings.T @ inv(implied) @ implied @ inv(Psi) @ loadings) / (1 + information),
            by=[rho_1.definition, pushed],
        )
        .eq(information / (1 + information), by=information.definition)
    )
