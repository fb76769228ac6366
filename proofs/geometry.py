"""The cone of constructions."""

from collections.abc import Iterator

from fisym.authoring import (
    ADDED,
    ADDITION_FORMULAS,
    Derivation,
    Named,
    Phi,
    Scalar,
    Term,
    absolute,
    arccos,
    calc,
    claim,
    corr,
    cos,
    cov,
    diag,
    equal,
    given,
    law,
    mean_square,
    norm,
    paper,
    pi,
    sin,
    sqrt,
)

from .constructions import arbitrary_part, constructed_covariances
from .notation import (
    CONSTRUCTION,
    FULL_RANK,
    H_2,
    R_2,
    SECOND_PART,
    TWO_CONSTRUCTIONS,
    UNIT_VARIANCES,
    Gamma,
    H,
    P,
    R,
    V,
    arbitrary,
    gamma,
    k,
    rho,
    s,
    s_2,
    tau,
    tau_2,
    xi_hat,
    xi_star,
    xi_starstar,
)
from .prediction import scores_vary, statement_3_imperfect_correlation
from .proxies import posterior_covariance, score_covariances

STANDARDIZED = given(CONSTRUCTION, FULL_RANK, UNIT_VARIANCES)


@claim(
    "lengths",
    "The lengths of a constructed factor and its parts",
    source=ADDED,
    given=[CONSTRUCTION, UNIT_VARIANCES],
    using=[scores_vary[0]],
)
def lengths() -> Iterator[Derivation]:
    """A constructed factor has length 1. Its determinate part and its arbitrary part are perpendicular, so
    they are the legs of a right triangle. The second is never zero, nor is the first when Λ has full rank.
    """
    yield calc(norm(xi_star[k])).eq(sqrt(Phi[k, k]), by=constructed_covariances[2]).eq(1, by=UNIT_VARIANCES)
    yield calc(norm(xi_hat[k])).eq(sqrt(P[k, k]), by=score_covariances[1]).eq(rho, by=rho.definition)
    arbitrary = calc(norm(tau[k]) ** 2).eq(mean_square(tau[k])).eq(V[k, k], by=arbitrary_part[0])
    yield arbitrary
    yield (
        calc(rho**2 + norm(tau[k]) ** 2)
        .eq(P[k, k] + V[k, k], by=[rho.definition, arbitrary])
        .eq(1, by=[V.definition, UNIT_VARIANCES])
    )
    yield calc(mean_square(xi_star[k])).eq(Phi[k, k], by=constructed_covariances[2]).gt(0, by=Phi > 0)
    yield (
        calc(mean_square(xi_hat[k]))
        .eq(P[k, k], by=score_covariances[1])
        .gt(0, by=scores_vary[1])
        .assuming(FULL_RANK)
    )
    yield calc(mean_square(tau[k])).eq(V[k, k], by=arbitrary_part[0]).gt(0, by=posterior_covariance[1])
    yield calc(cov(tau[k], xi_hat[k])).eq(0, by=arbitrary_part[2])


@claim(
    "multiple-correlation",
    "The scores correlate equally with every construction",
    source=paper("2.5"),
    given=STANDARDIZED,
    using=[scores_vary[0], lengths[4], lengths[5]],
)
def multiple_correlation() -> Iterator[Derivation]:
    """Whatever R, H and s are, the score ξ̂_k has the same correlation ρ_k with the constructed factor. For
    all factors at once, these correlations are the diagonal of the root of diag(P).
    """
    each = (
        calc(corr(xi_hat[k], xi_star[k]))
        .eq(P[k, k] / (norm(xi_hat[k]) * norm(xi_star[k])), by=constructed_covariances[0])
        .eq(P[k, k] / rho, by=[lengths[0], lengths[1]])
        .eq(rho, by=rho.definition)
    )
    yield each
    column = law("root-commutes", P=diag(P), A=k, S=P[k, k])
    yield (
        calc(corr(xi_hat[k], xi_star[k]))
        .eq(sqrt(P[k, k]), by=[each, rho.definition])
        .eq(sqrt(diag(P))[k, k], by=[law("diag-column", P=P, e=k), column])
    )


@claim(
    "arbitrary-correlation",
    "The arbitrary part correlates with its construction",
    source=ADDED,
    given=[CONSTRUCTION, UNIT_VARIANCES],
    using=[lengths[4], lengths[6]],
)
def arbitrary_correlation() -> Derivation:
    """The correlation of a constructed factor with its arbitrary part is the length of that part."""
    return (
        calc(corr(tau[k], xi_star[k]))
        .eq(V[k, k] / (norm(tau[k]) * norm(xi_star[k])), by=constructed_covariances[1])
        .eq(norm(tau[k]) ** 2 / norm(tau[k]), by=[lengths[0], lengths[2]])
        .eq(norm(tau[k]))
    )


@claim("guttman-matrix", "The covariance of opposite constructions", source=paper("2.5"), given=CONSTRUCTION)
def guttman_matrix() -> Iterator[Derivation]:
    """The covariance Γ of ξ̂ + τ and ξ̂ − τ is P − V: what the items determine minus what they leave open. It
    is the same for every R, H and s.

    Remark. ξ̂ − τ is the construction with −H in place of H.
    """
    difference = (
        calc(Gamma)
        .eq(cov(xi_hat) - cov(xi_hat, tau) + cov(tau, xi_hat) - cov(tau), by=Gamma.definition)
        .eq(P - V, by=[score_covariances[1], arbitrary_part[0], arbitrary_part[2]])
    )
    yield calc(Gamma).eq(P - V, by=difference).eq(2 * P - Phi, by=V.definition)
    yield calc(Gamma).eq(P - V, by=difference).eq(Phi - 2 * V, by=V.definition)


@claim(
    "guttman-minimal",
    "No two constructions covary less than opposite ones",
    source=paper("2.5"),
    given=TWO_CONSTRUCTIONS,
)
def guttman_minimal() -> Derivation:
    """Take any two constructions, with their own R, H and s, and let their s be correlated in any way. The
    symmetric part of their covariance exceeds Γ by half the covariance of the sum of their arbitrary parts.
    That is zero when the parts are opposite, so Γ is the worst case.
    """
    second = {R: R_2, H: H_2, s: s_2}
    same_covariance = calc(cov(tau_2)).eq(V, by=[tau_2.definition, arbitrary_part[0].at(second)])
    uncorrelated = calc(cov(tau_2, xi_hat)).eq(0, by=[tau_2.definition, arbitrary_part[2].at(second)])
    cross = (
        calc(cov(xi_star, xi_starstar))
        .eq(cov(xi_hat + tau, xi_hat + tau_2), by=[xi_star.definition, xi_starstar.definition])
        .eq(P + cov(tau, tau_2), by=[score_covariances[1], arbitrary_part[2], uncorrelated])
    )
    return (
        calc((cov(xi_star, xi_starstar) + cov(xi_starstar, xi_star)) / 2)
        .eq(P + (cov(tau, tau_2) + cov(tau_2, tau)) / 2, by=cross)
        .eq(P - V + cov(tau + tau_2) / 2, by=[arbitrary_part[0], same_covariance])
        .ge(P - V)
        .eq(Gamma, by=[guttman_matrix[0], V.definition])
    )


def _unit_length(variable: Term, variance: Derivation) -> Derivation:
    return calc(norm(variable)).eq(1, by=[variance, law("root-unique", P=norm(variable), Q=1)])


@claim(
    "guttman-criterion",
    "Guttman's criterion",
    source=paper("2.5", status="stated"),
    given=[CONSTRUCTION, UNIT_VARIANCES],
    using=[scores_vary[0]],
)
def guttman_criterion() -> Iterator[Derivation]:
    """Any two constructions of factor k correlate at least γ_k = 2ρ_k² − 1, and opposite ones correlate
    exactly so.

    Remark. At ρ_k = 0.9 that is 0.62, and below ρ_k = 0.707 two versions can be uncorrelated.
    """
    yield (
        calc(gamma)
        .eq(Gamma[k, k], by=gamma.definition)
        .eq(2 * P[k, k] - Phi[k, k], by=guttman_matrix[0])
        .eq(2 * P[k, k] - 1, by=UNIT_VARIANCES)
        .eq(2 * rho**2 - 1, by=rho.definition)
    )
    other = given(SECOND_PART, arbitrary(s_2))
    variances = [
        calc(mean_square(xi_star[k])).eq(1, by=[constructed_covariances[2], UNIT_VARIANCES]),
        calc(mean_square(xi_starstar[k]))
        .eq(
            1,
            by=[
                *(xi_starstar.definition, tau_2.definition, UNIT_VARIANCES),
                constructed_covariances[2].at({R: R_2, H: H_2, s: s_2}),
            ],
        )
        .assuming(other),
    ]
    first = _unit_length(xi_star[k], variances[0])
    cross = (cov(xi_star, xi_starstar) + cov(xi_starstar, xi_star)) / 2
    yield (
        calc(corr(xi_star[k], xi_starstar[k]))
        .eq(
            cov(xi_star[k], xi_starstar[k]),
            by=[first, _unit_length(xi_starstar[k], variances[1]).assuming(other)],
        )
        .eq(cross[k, k])
        .ge(Gamma[k, k], by=[guttman_minimal, law("congruence", P=cross - Gamma, A=k)])
        .eq(gamma, by=gamma.definition)
        .assuming(other)
    )
    opposite = calc(mean_square((xi_hat - tau)[k])).eq(
        1, by=[tau.definition, UNIT_VARIANCES, constructed_covariances[2].at({H: -H})]
    )
    yield (
        calc(corr(xi_star[k], (xi_hat - tau)[k]))
        .eq(cov(xi_star, xi_hat - tau)[k, k], by=[first, _unit_length((xi_hat - tau)[k], opposite)])
        .eq(gamma, by=[xi_star.definition, Gamma.definition, gamma.definition])
    )


a, b, slope = Scalar("a"), Scalar("b"), Scalar("t")
LEGS = given(
    a >= 0,
    b >= 0,
    equal(a**2 + b**2, 1),
    example={a: absolute(1 - slope**2) / (1 + slope**2), b: absolute(2 * slope) / (1 + slope**2)},
)


def _cosine_is_bounded(angle: Term) -> Derivation:
    return calc(cos(angle) ** 2).eq(1 - sin(angle) ** 2, by=law("pythagoras", t=angle)).le(1)


@claim("right-triangle", "The angles of a right triangle", source=ADDED, given=LEGS)
def right_triangle() -> Iterator[Derivation]:
    """In a right triangle whose legs have a² + b² = 1, the two acute angles add up to 90°. Doubling either
    gives an angle whose cosine is ±(2a² − 1).
    """
    bounded = [calc(a**2).eq(1 - b**2, by=LEGS).le(1), calc(b**2).eq(1 - a**2, by=LEGS).le(1)]
    theta, eta = arccos(a), arccos(b)
    acute = [law(name, t=leg) for leg in (a, b) for name in ("arccos-sign", "arccos-acute")]
    cosine = calc(cos(theta)).eq(a, by=[*bounded, law("cosine-of-arccos", t=a)])
    same_square = (
        calc(sin(theta) ** 2).eq(1 - a**2, by=[cosine, law("pythagoras", t=theta)]).eq(b**2, by=LEGS)
    )
    sine = calc(sin(theta)).eq(
        b, by=[same_square, *acute[:2], law("sine-sign", t=theta), law("root-unique", P=sin(theta), Q=b)]
    )
    turned = calc(cos(pi / 2 - theta)).eq(sin(theta), by=ADDITION_FORMULAS).eq(b, by=sine)
    in_range = _cosine_is_bounded(pi / 2 - theta)
    yield (
        calc(theta + eta)
        .eq(theta + arccos(cos(pi / 2 - theta)), by=[turned, in_range])
        .eq(theta + (pi / 2 - theta), by=[*acute[:2], law("arccos-of-cosine", t=pi / 2 - theta)])
        .eq(pi / 2)
    )
    yield calc(cos(2 * theta)).eq(2 * cos(theta) ** 2 - 1, by=ADDITION_FORMULAS).eq(2 * a**2 - 1, by=cosine)
    doubled = (
        calc(cos(2 * eta))
        .eq(2 * cos(eta) ** 2 - 1, by=ADDITION_FORMULAS)
        .eq(2 * b**2 - 1, by=law("cosine-of-arccos", t=b))
        .eq(1 - 2 * a**2, by=LEGS)
    )
    doubled_in_range = _cosine_is_bounded(2 * eta)
    value_in_range = calc((1 - 2 * a**2) ** 2).eq(cos(2 * eta) ** 2, by=doubled).le(1, by=doubled_in_range)
    yield (
        calc(2 * eta)
        .eq(arccos(cos(2 * eta)), by=[doubled_in_range, *acute[2:], law("arccos-of-cosine", t=2 * eta)])
        .eq(arccos(1 - 2 * a**2), by=[doubled, value_in_range])
    )


@claim(
    "statement-5-cone",
    "Statement 5: the cone of constructions is open",
    source=paper("2.5"),
    given=STANDARDIZED,
    using=[scores_vary[0]],
)
def statement_5_cone() -> Iterator[Derivation]:
    """Guttman's criterion lies strictly between −1 and 1.

    Remark. So the cone has not closed onto its axis: the same loadings fit factors that point in different
    directions. Nor has it flattened into a disc.
    """
    criterion = calc(gamma).eq(2 * rho**2 - 1, by=guttman_criterion[0])
    yield criterion.gt(-1, by=statement_3_imperfect_correlation[2])
    yield criterion.lt(1, by=statement_3_imperfect_correlation[3])


@claim(
    "cone-angles",
    "The angles of the cone",
    source=paper("2.5, 2.6"),
    given=STANDARDIZED,
    using=[scores_vary[0], lengths[4], lengths[5], lengths[6]],
)
def cone_angles() -> Iterator[Derivation]:
    """Every construction of factor k lies at the same angle α to the score ξ̂_k, and at the angle β = 90° − α
    to its own arbitrary part τ_k. The cosine of 2α is Guttman's criterion.

    Remark. They all have length 1, so they form a cone around the score. Its opposite sides are 2α apart.
    """
    height, radius = rho, norm(tau[k])
    alpha, beta = Named("alpha", arccos(height)), Named("beta", arccos(radius))
    pythagoras = calc(height**2 + radius**2).eq(1, by=lengths[3])
    bounded = [
        calc(leg**2).eq(1 - other**2, by=pythagoras).le(1)
        for leg, other in ((height, radius), (radius, height))
    ]
    triangle = [right_triangle[part].at({a: height, b: radius}) for part in range(3)]
    yield calc(radius).eq(corr(tau[k], xi_star[k]), by=arbitrary_correlation)
    yield calc(radius).eq(cos(beta), by=[bounded[1], beta.definition, law("cosine-of-arccos", t=radius)])
    yield calc(norm(xi_hat[k])).eq(rho, by=lengths[1])
    yield calc(rho).eq(corr(xi_hat[k], xi_star[k]), by=multiple_correlation[0])
    yield calc(rho).eq(cos(alpha), by=[bounded[0], alpha.definition, law("cosine-of-arccos", t=height)])
    yield (
        calc(alpha + beta)
        .eq(arccos(height) + arccos(radius), by=[alpha.definition, beta.definition])
        .eq(pi / 2, by=[pythagoras, triangle[0]])
    )
    yield (
        calc(gamma)
        .eq(2 * rho**2 - 1, by=guttman_criterion[0])
        .eq(cos(2 * arccos(height)), by=[pythagoras, triangle[1]])
        .eq(cos(2 * alpha), by=alpha.definition)
    )
    opening = calc((1 - 2 * rho**2) ** 2).eq(1 - 4 * rho**2 * radius**2, by=pythagoras).le(1)
    criterion = calc((-gamma) ** 2).eq((1 - 2 * rho**2) ** 2, by=guttman_criterion[0]).le(1, by=opening)
    yield (
        calc(2 * beta)
        .eq(2 * arccos(radius), by=beta.definition)
        .eq(arccos(1 - 2 * rho**2), by=[pythagoras, opening, triangle[2]])
        .eq(arccos(-gamma), by=[criterion, guttman_criterion[0]])
    )
