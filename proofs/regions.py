"""Posterior regions, information and collapse."""

from collections.abc import Iterator
from typing import Any

from fisym.authoring import (
    Derivation,
    I,
    Lambda,
    Matrix,
    Phi,
    Psi,
    Scalar,
    Sigma,
    Z,
    ball_mass,
    box_tail,
    calc,
    chi_square_quantile,
    claim,
    conditionally_normal,
    cov,
    det,
    ellipsoid_volume,
    equal,
    gaussian,
    given,
    inv,
    largest_marginal_tail,
    law,
    log,
    m,
    mean_divergence,
    mean_square,
    normal_cdf,
    p,
    paper,
    show,
    size,
    sqrt,
    stack,
    tr,
)

from .determinacy import statement_8_posterior
from .geometry import guttman_matrix
from .notation import (
    ARBITRARY,
    DEFINITE,
    MODEL,
    POSTULATES,
    ROOT,
    ROTATION,
    UNIT_VARIANCES,
    J,
    K,
    P,
    V,
    W,
    epsilon,
    gamma,
    k,
    x,
    xi,
    xi_hat,
)
from .prediction import scores_vary
from .proxies import posterior, posterior_covariance

NORMAL = gaussian(stack(xi, epsilon))
alpha, c, t = Scalar("alpha"), Scalar("c"), Scalar("t")


@claim(
    "credible-ellipsoid",
    "The credible ellipsoid",
    source=paper("3.1"),
    given=MODEL,
    using=[posterior_covariance[1]],
)
def credible_ellipsoid() -> Iterator[Derivation]:
    """Multiplying by V^(−1/2) whitens the error of the scores. Under normality the squared length of the
    result, the squared Mahalanobis distance, is therefore χ² with m degrees of freedom. It stays below the
    upper-α quantile χ²(m, α) with posterior probability 1 − α. For any bound t on it, the ellipsoid has √det
    V times the volume of the ball.
    """
    root = sqrt(V)
    whitening = inv(root)
    white = calc(whitening @ V @ whitening).eq(I(m))
    yield (
        calc(cov(whitening @ (xi - xi_hat))).eq(whitening @ V @ whitening, by=posterior[1]).eq(I(m), by=white)
    )
    squared = calc(det(root) ** 2).eq(det(root @ root), by=law("det-product", P=root, Q=root)).eq(det(V))
    yield squared
    level = given(NORMAL, alpha > 0, alpha < 1, example={alpha: 1 / (2 + t**2)})
    chi_square = law("chi-square", z=xi, w=x, u=xi_hat, S=V, A=whitening, t=alpha)
    yield (
        calc(ball_mass(whitening @ (xi - xi_hat), chi_square_quantile(size(m), alpha), x))
        .eq(1 - alpha, by=[posterior[2], white, chi_square])
        .assuming(level)
    )
    definite = calc(root).gt(0, by=posterior_covariance[1])
    scale = calc(det(root)).eq(
        sqrt(det(V)), by=[definite, squared, law("root-unique", P=det(root), Q=sqrt(det(V)))]
    )
    yield (
        calc(ellipsoid_volume(whitening, t))
        .eq(det(root) * ellipsoid_volume(I(m), t), by=[definite, law("volume", S=root, t=t)])
        .eq(sqrt(det(V)) * ellipsoid_volume(I(m), t), by=scale)
    )


@claim(
    "credible-box",
    "The credible box",
    source=paper("3.1"),
    given=[MODEL, NORMAL, c >= 0],
    using=[posterior_covariance[1]],
)
def credible_box() -> Iterator[Derivation]:
    """Under normality, and however the m factors correlate, the posterior mass outside the box ξ̂_k ± c√V_kk
    is at most 2m(1 − N(c)), where N is the normal distribution function.

    Remark. Each factor by itself leaves its interval with probability 2(1 − N(c)), which at c = 4 is about
    0.0000633.
    """
    error, values = xi - xi_hat, {"z": xi, "w": x, "u": xi_hat, "S": V, "t": c}
    yield calc(mean_square(error[k])).eq(V[k, k], by=posterior[1])
    known = [posterior[2], posterior_covariance[1]]
    yield (
        calc(box_tail(error, c, V, x))
        .le(size(m) * largest_marginal_tail(error, c, V, x), by=[*known, law("union-bound", **values)])
        .eq(2 * size(m) * (1 - normal_cdf(c)), by=[*known, law("normal-tail", **values)])
    )


@claim(
    "mutual-information",
    "The information that the items give about the factors",
    source=paper("1.3", status="added"),
    given=MODEL,
    using=[posterior_covariance[1]],
)
def mutual_information() -> Iterator[Derivation]:
    """The items shrink the generalized variance of the factors by the same ratio as the factors shrink that
    of the items. Under normality the posterior is N(ξ̂, V). Half the logarithm of the ratio is then its mean
    Kullback–Leibler divergence from the prior N(0, Φ).

    Remark. That is the mutual information of ξ and x.
    """
    gain = I(m) + Phi @ J
    restored = calc(gain @ V).eq(Phi @ K @ V, by=K.definition).eq(Phi, by=posterior_covariance[0])
    of_factors = (
        calc(det(Phi) / det(V))
        .eq(det(gain @ V) / det(V), by=restored)
        .eq(det(gain), by=law("det-product", P=gain, Q=V))
    )
    yield of_factors
    weighted, structure = inv(Psi) @ Lambda, Phi @ Lambda.T
    relative = I(p) + weighted @ structure
    yield (
        calc(det(Sigma) / det(Psi))
        .eq(det(Psi @ relative) / det(Psi), by=Sigma.definition)
        .eq(det(relative), by=law("det-product", P=Psi, Q=relative))
        .eq(det(I(m) + structure @ weighted), by=law("sylvester", A=weighted, D=structure))
        .eq(det(gain), by=J.definition)
    )
    yield show(conditionally_normal(xi, x, xi_hat, V), by=posterior[2]).assuming(NORMAL)
    ratio = log(det(Phi) / det(V))
    yield (
        calc(mean_divergence(xi_hat, V, Phi))
        .eq(
            (tr(inv(Phi) @ (V + cov(xi_hat))) - size(m) + ratio) / 2,
            by=[posterior_covariance[1], law("gaussian-divergence", u=xi_hat, S=V, T=Phi)],
        )
        .eq((tr(inv(Phi) @ Phi) - size(m) + ratio) / 2, by=statement_8_posterior[0])
        .eq(ratio / 2)
    ).assuming(NORMAL)


u = Matrix("u", m, 1)


@claim(
    "posterior-collapse",
    "Posterior collapse",
    source=paper("1.3"),
    given=DEFINITE,
    using=[scores_vary[0]],
)
def posterior_collapse() -> Iterator[Derivation]:
    """Λ may have any rank here. The items teach nothing about a combination u'ξ exactly when ΛΦu = 0. The
    posterior collapses to the prior in every direction exactly when Λ = 0, and then a standardized factor
    has γ_k = −1. The paper makes this link in words, and the criterion is ours.

    Remark. ΛΦu holds the covariances of the items with u'ξ. At γ_k = −1 a factor and its negative fit equally
    well, which is the far end of indeterminacy.
    """
    structure = Lambda @ Phi @ u
    learned = calc(Phi - V).eq(
        Phi @ Lambda.T @ inv(Sigma) @ Lambda @ Phi, by=[V.definition, P.definition, W.definition]
    )
    free = Matrix("B_0", p, m)
    blind: dict[Any, Any] = {Lambda: free - free @ Phi @ u @ u.T / tr(u.T @ Phi @ u)}
    unrelated = given(equal(structure, 0), example=blind)
    yield (
        calc(u.T @ V @ u)
        .eq(u.T @ Phi @ u - structure.T @ inv(Sigma) @ structure, by=learned)
        .eq(u.T @ Phi @ u, by=unrelated)
    ).assuming(unrelated)

    unchanged = given(equal(u.T @ V @ u, u.T @ Phi @ u), example=blind)
    nothing = (
        calc(structure.T @ inv(Sigma) @ structure).eq(u.T @ (Phi - V) @ u, by=learned).eq(0, by=unchanged)
    ).assuming(unchanged)
    weighted = show(
        equal(inv(Sigma) @ structure, 0), by=[nothing, law("vanishing", P=inv(Sigma), A=structure)]
    ).assuming(unchanged)
    yield calc(structure).eq(Sigma @ inv(Sigma) @ structure).eq(0, by=weighted).assuming(unchanged)

    no_loadings = given(equal(Lambda, 0), example={Lambda: Z(p, m)})
    yield calc(V).eq(Phi, by=[learned, no_loadings]).assuming(no_loadings)
    collapsed = given(equal(V, Phi), example={Lambda: Z(p, m)})
    no_weights = show(
        equal(inv(Sigma) @ Lambda @ Phi, 0),
        by=[learned, collapsed, law("vanishing", P=inv(Sigma), A=Lambda @ Phi)],
    ).assuming(collapsed)
    yield (
        calc(Lambda).eq(Sigma @ inv(Sigma) @ Lambda @ Phi @ inv(Phi)).eq(0, by=no_weights).assuming(collapsed)
    )
    yield (
        calc(gamma)
        .eq(Phi[k, k] - 2 * V[k, k], by=[gamma.definition, guttman_matrix[1]])
        .eq(-Phi[k, k], by=collapsed)
        .eq(-1, by=UNIT_VARIANCES)
    ).assuming(collapsed, POSTULATES, ROOT, ROTATION, ARBITRARY, UNIT_VARIANCES)
