"""Precision and conditional independence."""

from collections.abc import Iterator

from fisym.authoring import (
    ADDED,
    Derivation,
    I,
    Lambda,
    Named,
    Phi,
    Psi,
    Sigma,
    block,
    calc,
    claim,
    cov,
    inv,
    law,
    m,
    p,
    paper,
    rank,
    size,
    stack,
)

from .model import implied_covariance, item_covariances
from .notation import DEFINITE, FULL_RANK, MODEL, POSTULATES, J, K, V, W, epsilon, x, xi
from .proxies import posterior_covariance, thomson_weights

Pi = Named("Pi", cov(x, xi) @ inv(Phi))


@claim("precision-blocks", "The joint precision of items and factors", source=paper("2.7"), given=MODEL)
def precision_blocks() -> Iterator[Derivation]:
    """The regression of the items on the factors has the loadings as its weights. In the joint precision, the
    block of the items is Ψ⁻¹.

    Remark. So, given the factors, two items are related only through correlated errors.
    """
    yield (
        calc(Pi)
        .eq(cov(x, xi) @ inv(Phi), by=Pi.definition)
        .eq(Lambda @ Phi @ inv(Phi), by=item_covariances[0])
        .eq(Lambda)
    )
    joint = cov(stack(x, xi))
    precision = block([[inv(Psi), -inv(Psi) @ Lambda], [-Lambda.T @ inv(Psi), inv(Phi) + J]])
    unique = Sigma - Lambda @ Phi @ Lambda.T
    inverts = (
        calc(precision @ joint)
        .eq(
            precision @ block([[Sigma, Lambda @ Phi], [Phi @ Lambda.T, Phi]]),
            by=[implied_covariance[0], item_covariances[0], POSTULATES],
        )
        .eq(block([[inv(Psi) @ unique, 0], [Lambda.T - Lambda.T @ inv(Psi) @ unique, I(m)]]), by=J.definition)
        .eq(I(p + m), by=Sigma.definition)
    )
    yield calc(inv(joint)).eq(precision @ joint @ inv(joint), by=inverts).eq(precision)


@claim("precision-gap", "The precision of the items", source=ADDED, given=DEFINITE)
def precision_gap() -> Iterator[Derivation]:
    """The precision of the items falls short of Ψ⁻¹ by a matrix that is made from V. Its rank is m if Λ has
    full rank.
    """
    weights = (
        calc(W)
        .eq(inv(K) @ Lambda.T @ inv(Psi), by=[thomson_weights, K.definition])
        .eq(V @ Lambda.T @ inv(Psi), by=posterior_covariance[0])
    )
    gap = (
        calc(inv(Psi) - inv(Sigma))
        .eq(inv(Psi) @ (Sigma - Psi) @ inv(Sigma))
        .eq(inv(Psi) @ Lambda @ Phi @ Lambda.T @ inv(Sigma), by=Sigma.definition)
        .eq(inv(Psi) @ Lambda @ W, by=W.definition)
        .eq(inv(Psi) @ Lambda @ V @ Lambda.T @ inv(Psi), by=weights)
    )
    yield gap
    weighted = inv(Psi) @ Lambda
    yield (
        calc(rank(inv(Psi) - inv(Sigma)))
        .eq(
            rank(weighted @ V @ weighted.T),
            by=[gap, law("rank-of-equals", A=inv(Psi) - inv(Sigma), B=weighted @ V @ weighted.T)],
        )
        .eq(rank(V @ weighted.T), by=law("rank-left-factor", A=weighted, C=V @ weighted.T))
        .eq(rank(V), by=law("rank-right-factor", A=V, C=weighted.T))
        .eq(size(m), by=[posterior_covariance[1], law("rank-full", A=V)])
        .assuming(FULL_RANK)
    )


@claim(
    "statement-7-precision",
    "Statement 7: the items alone do not give the conditional precision",
    source=paper("2.7"),
    given=[MODEL, FULL_RANK],
)
def statement_7_precision() -> Iterator[Derivation]:
    """The residual x − Πξ is uncorrelated with the factors and has covariance Ψ. That is the covariance of
    the items with the factors partialled out. The precision Σ⁻¹ differs from Ψ⁻¹ by a term in V, which is
    semidefinite and not zero.

    Remark. Under normality Ψ is the covariance given the factors. With uncorrelated errors, all the partial
    correlations that the Kaiser–Meyer–Olkin index sums come from the term in V.
    """
    residual = calc(x - Pi @ xi).eq(x - Lambda @ xi, by=precision_blocks[0]).eq(epsilon, by=x.definition)
    yield calc(cov(x - Pi @ xi)).eq(cov(epsilon), by=residual).eq(Psi, by=POSTULATES)
    gap = calc(inv(Psi) - inv(Sigma)).eq(inv(Psi) @ Lambda @ V @ Lambda.T @ inv(Psi), by=precision_gap[0])
    yield gap
    yield gap.ge(0, by=posterior_covariance[1])
    yield gap.ne(0, by=[posterior_covariance[1], FULL_RANK])
    yield calc(cov(x - Pi @ xi, xi)).eq(cov(epsilon, xi), by=residual).eq(0, by=POSTULATES)
