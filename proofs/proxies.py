"""Regression scores are not a factor solution."""

from collections.abc import Iterator

from fisym.authoring import (
    ADDED,
    Derivation,
    I,
    Lambda,
    Phi,
    Psi,
    Sigma,
    block,
    calc,
    claim,
    conditionally_normal,
    cov,
    gaussian,
    inv,
    law,
    m,
    p,
    paper,
    show,
    stack,
)

from .model import implied_covariance, item_covariances
from .notation import (
    DEFINITE,
    FULL_RANK,
    MODEL,
    POSTULATES,
    J,
    K,
    P,
    V,
    W,
    epsilon,
    epsilon_hat,
    x,
    xi,
    xi_hat,
)


@claim(
    "thomson-weights",
    "The regression weights from an m × m inverse",
    source=paper("2.2", status="stated"),
    given=DEFINITE,
)
def thomson_weights() -> Derivation:
    """The regression weights W, also called Thomson's, seem to need the inverse of the p × p matrix Σ. They
    need only that of Ψ and those of two m × m matrices. This is the paper's Lemma 1.

    Remark. That saves work when Ψ is diagonal.
    """
    pushed_through = (
        calc(K @ Phi @ Lambda.T)
        .eq(Lambda.T + Lambda.T @ inv(Psi) @ Lambda @ Phi @ Lambda.T, by=[K.definition, J.definition])
        .eq(Lambda.T @ inv(Psi) @ (Psi + Lambda @ Phi @ Lambda.T))
        .eq(Lambda.T @ inv(Psi) @ Sigma, by=Sigma.definition)
    )
    return (
        calc(W)
        .eq(Phi @ Lambda.T @ inv(Sigma), by=W.definition)
        .eq(inv(K) @ K @ Phi @ Lambda.T @ inv(Sigma))
        .eq(inv(K) @ Lambda.T @ inv(Psi) @ Sigma @ inv(Sigma), by=pushed_through)
        .eq(inv(K) @ Lambda.T @ inv(Psi))
        .eq(inv(inv(Phi) + J) @ Lambda.T @ inv(Psi), by=K.definition)
    )


@claim("score-covariances", "The covariances of the regression scores", source=ADDED, given=MODEL)
def score_covariances() -> Iterator[Derivation]:
    """The scores ξ̂ = Wx covary with the items just as the factors do. Their own covariance is P, and so is
    their covariance with the factors.
    """
    with_items = (
        calc(cov(xi_hat, x))
        .eq(W @ cov(x), by=xi_hat.definition)
        .eq(Phi @ Lambda.T @ inv(Sigma) @ Sigma, by=[W.definition, implied_covariance[0]])
        .eq(Phi @ Lambda.T)
    )
    yield with_items
    yield (
        calc(cov(xi_hat))
        .eq(W @ cov(x, xi_hat), by=xi_hat.definition)
        .eq(W @ Lambda @ Phi, by=with_items)
        .eq(P, by=P.definition)
    )
    yield (
        calc(cov(xi_hat, xi))
        .eq(W @ cov(x, xi), by=xi_hat.definition)
        .eq(W @ Lambda @ Phi, by=item_covariances[0])
        .eq(P, by=P.definition)
    )


@claim("posterior", "The factors given the items", source=paper("2.2", 5), given=MODEL)
def posterior() -> Iterator[Derivation]:
    """What the regression leaves of ξ is uncorrelated with every item, and has covariance V. That needs no
    normality. With normality it is also independent of x, so ξ̂ and V are the mean and the covariance of
    the posterior.
    """
    uncorrelated = (
        calc(cov(xi - xi_hat, x))
        .eq(cov(xi, x) - cov(xi_hat, x))
        .eq(Phi @ Lambda.T - Phi @ Lambda.T, by=[item_covariances[0], score_covariances[0]])
        .eq(0)
    )
    yield uncorrelated
    residual_covariance = (
        calc(cov(xi - xi_hat))
        .eq(cov(xi) - cov(xi, xi_hat) - cov(xi_hat, xi) + cov(xi_hat))
        .eq(Phi - P - P + P, by=[POSTULATES, score_covariances[1], score_covariances[2]])
        .eq(V, by=V.definition)
    )
    yield residual_covariance
    sources = stack(xi, epsilon)
    to_items, to_residual = block([[Lambda, I(p)]]), block([[I(m) - W @ Lambda, -W]])
    independence = law("gaussian-independence", z=sources, A=to_residual, B=W, C=to_items)
    yield show(
        conditionally_normal(xi, x, xi_hat, V),
        by=[uncorrelated, residual_covariance, x.definition, xi_hat.definition, independence],
    ).assuming(gaussian(sources))


@claim("unique-factor-proxy", "The residuals are the regression of ε on x", source=paper("2.2"), given=MODEL)
def unique_factor_proxy() -> Iterator[Derivation]:
    """The part of x that the scores do not reproduce is itself a regression score: that of the unique
    factors. So ξ̂ and ε̂ are both linear functions of the same p items.
    """
    from_items = (
        calc(epsilon_hat)
        .eq(x - Lambda @ W @ x, by=[epsilon_hat.definition, xi_hat.definition])
        .eq((Sigma - Lambda @ Phi @ Lambda.T) @ inv(Sigma) @ x, by=W.definition)
        .eq(Psi @ inv(Sigma) @ x, by=Sigma.definition)
    )
    yield from_items
    yield (
        calc(epsilon_hat)
        .eq(Psi @ inv(Sigma) @ x, by=from_items)
        .eq(cov(epsilon, x) @ inv(cov(x)) @ x, by=[item_covariances[1], implied_covariance])
    )


@claim("posterior-covariance", "The posterior covariance is an inverse", source=ADDED, given=DEFINITE)
def posterior_covariance() -> Iterator[Derivation]:
    """The posterior precision K = Φ⁻¹ + J is the prior precision plus the information in the items. Its
    inverse is V, which is therefore positive definite.
    """
    inverse = (
        calc(V)
        .eq(Phi - W @ Lambda @ Phi, by=[V.definition, P.definition])
        .eq(Phi - inv(K) @ J @ Phi, by=[thomson_weights, K.definition, J.definition])
        .eq(inv(K) @ (K - J) @ Phi)
        .eq(inv(K), by=K.definition)
    )
    yield inverse
    definite = (
        calc(K)
        .eq(inv(Phi) + Lambda.T @ inv(Psi) @ Lambda, by=[K.definition, J.definition])
        .gt(0, by=DEFINITE)
    )
    yield calc(V).eq(inv(K), by=inverse).gt(0, by=definite)


@claim("residual-covariances", "The covariances of the residuals", source=ADDED, given=MODEL)
def residual_covariances() -> Iterator[Derivation]:
    """The residuals ε̂ covary with the items as ε does. But the scores have the covariance VΛ' with them,
    while ξ is uncorrelated with ε, and their own covariance falls short of Ψ by ΛVΛ'.
    """
    with_items = (
        calc(cov(x, epsilon_hat))
        .eq(cov(x) - cov(x, xi_hat) @ Lambda.T, by=epsilon_hat.definition)
        .eq(Sigma - Lambda @ Phi @ Lambda.T, by=[implied_covariance[0], score_covariances[0]])
        .eq(Psi, by=Sigma.definition)
    )
    yield with_items
    with_scores = (
        calc(cov(xi_hat, epsilon_hat))
        .eq(cov(xi_hat, x) - cov(xi_hat) @ Lambda.T, by=epsilon_hat.definition)
        .eq(Phi @ Lambda.T - P @ Lambda.T, by=[score_covariances[0], score_covariances[1]])
        .eq(V @ Lambda.T, by=V.definition)
    )
    yield with_scores
    yield (
        calc(cov(epsilon_hat))
        .eq(cov(x, epsilon_hat) - Lambda @ cov(xi_hat, epsilon_hat), by=epsilon_hat.definition)
        .eq(Psi - Lambda @ V @ Lambda.T, by=[with_items, with_scores])
    )


@claim("proxy-covariance", "The joint covariance of items and proxies", source=paper("2.2"), given=MODEL)
def proxy_covariance() -> Derivation:
    """Put ξ̂ and ε̂ in place of ξ and ε, and the first row and column of the joint covariance survive: the
    proxies relate to the items exactly as the factors do. Every other block is off by a term in V.
    """
    vectors = (x, xi_hat, epsilon_hat)
    value = block(
        [
            [Sigma, Lambda @ Phi, Psi],
            [Phi @ Lambda.T, P, V @ Lambda.T],
            [Psi, Lambda @ V, Psi - Lambda @ V @ Lambda.T],
        ]
    )
    return (
        calc(cov(stack(*vectors)))
        .eq(block([[cov(u, v) for v in vectors] for u in vectors]))
        .eq(value, by=[implied_covariance[0], score_covariances, residual_covariances])
    )


@claim(
    "statement-2-no-solution",
    "Statement 2: the proxies are no factor solution",
    source=paper("2.2"),
    given=[MODEL, FULL_RANK],
)
def statement_2_no_solution() -> Iterator[Derivation]:
    """The proxies break all three postulates. The scores do not have the covariance of the factors, the
    residuals do not have that of the unique factors, and the two are correlated.
    """
    v_is_definite = posterior_covariance[1]
    yield (
        calc(cov(xi_hat))
        .eq(P, by=score_covariances[1])
        .eq(Phi - V, by=V.definition)
        .ne(Phi, by=v_is_definite)
    )
    yield (
        calc(cov(epsilon_hat))
        .eq(Psi - Lambda @ V @ Lambda.T, by=residual_covariances[2])
        .ne(Psi, by=[v_is_definite, FULL_RANK])
    )
    yield (
        calc(cov(xi_hat, epsilon_hat))
        .eq(V @ Lambda.T, by=residual_covariances[1])
        .ne(0, by=[v_is_definite, FULL_RANK])
    )
