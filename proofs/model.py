"""The model and its span."""

from collections.abc import Iterator

from fisym.authoring import (
    ADDED,
    Derivation,
    I,
    Lambda,
    Phi,
    Psi,
    RandomVector,
    Sigma,
    Z,
    block,
    calc,
    claim,
    cov,
    det,
    full_column_rank,
    inv,
    law,
    m,
    p,
    paper,
    rank,
    show,
    size,
    stack,
    tr,
)

from .notation import DEFINITE, JOINT_COVARIANCE, POSTULATES, epsilon, x, xi


@claim("implied-covariance", "The model implies a definite covariance", source=paper("1.1", 2))
def implied_covariance() -> Iterator[Derivation]:
    """The covariance of the items is a common part, ΛΦΛ', plus a unique part, Ψ. The unique part alone makes
    it positive definite, so Σ⁻¹ exists whatever the loadings are.
    """
    yield (
        calc(cov(x))
        .eq(cov(Lambda @ xi + epsilon), by=x.definition)
        .eq(
            Lambda @ cov(xi) @ Lambda.T
            + Lambda @ cov(xi, epsilon)
            + cov(epsilon, xi) @ Lambda.T
            + cov(epsilon)
        )
        .eq(Lambda @ Phi @ Lambda.T + Psi, by=POSTULATES)
        .eq(Sigma, by=Sigma.definition)
        .assuming(POSTULATES)
    )
    yield (
        calc(Sigma)
        .eq(Lambda @ Phi @ Lambda.T + Psi, by=Sigma.definition)
        .ge(Psi, by=Phi > 0)
        .gt(0, by=Psi > 0)
        .assuming(DEFINITE)
    )


@claim(
    "item-covariances",
    "How the items covary with their sources",
    source=ADDED,
    given=POSTULATES,
)
def item_covariances() -> Iterator[Derivation]:
    """Since ξ and ε are uncorrelated, each meets the items only through its own term of x = Λξ + ε. The
    matrix ΛΦ is called the factor structure.
    """
    yield (
        calc(cov(x, xi))
        .eq(Lambda @ cov(xi) + cov(epsilon, xi), by=x.definition)
        .eq(Lambda @ Phi, by=POSTULATES)
    )
    yield (
        calc(cov(x, epsilon))
        .eq(Lambda @ cov(xi, epsilon) + cov(epsilon), by=x.definition)
        .eq(Psi, by=POSTULATES)
    )


@claim(
    "statement-1-span",
    "Statement 1: the model spans more than the items",
    source=paper("2.1"),
    given=DEFINITE,
)
def statement_1_span() -> Iterator[Derivation]:
    """The p items are made from m + p sources, whose covariance is definite. It has rank m + p, while that of
    the items has rank p. So x cannot fix the sources: add any vector d to the common factors, take Λd from
    the unique ones, and x stays the same.
    """
    sources = block([[Phi, 0], [0, Psi]])
    mixing = block([[Lambda, I(p)]])
    d = RandomVector("d", m)
    yield (
        calc(Sigma)
        .eq(Lambda @ Phi @ Lambda.T + Psi, by=Sigma.definition)
        .eq(block([[Lambda @ Phi, Psi]]) @ mixing.T)
        .eq(mixing @ sources @ mixing.T)
    )
    projector = block([[inv(Phi), 0], [0, inv(Psi)]]) @ sources
    definite = show(sources > 0, by=DEFINITE)
    yield definite
    yield calc(tr(projector)).eq(tr(I(m + p))).eq(size(m + p)).gt(size(p))
    yield calc(Lambda @ (xi + d) + (epsilon - Lambda @ d)).eq(Lambda @ xi + epsilon).eq(x, by=x.definition)
    yield (
        calc(rank(cov(stack(xi, epsilon))))
        .eq(rank(sources), by=[POSTULATES, law("rank-of-equals", A=cov(stack(xi, epsilon)), B=sources)])
        .eq(size(m + p), by=[definite, law("rank-full", A=sources)])
        .assuming(POSTULATES)
    )
    yield (
        calc(rank(cov(x)))
        .eq(rank(Sigma), by=[implied_covariance[0], law("rank-of-equals", A=cov(x), B=Sigma)])
        .eq(size(p), by=[implied_covariance[1], law("rank-full", A=Sigma)])
        .assuming(POSTULATES)
    )


@claim(
    "joint-covariance",
    "The joint covariance of items and factors",
    source=paper("2.2", 4),
    given=POSTULATES,
)
def joint_covariance() -> Iterator[Derivation]:
    """The lower right corner holds the postulates, and the first row and column hold what they imply. This is
    equation (4) of the paper. A pair that gives back x and has this covariance is called a factor solution.
    The matrix is singular, because x − Λξ − ε is zero. With definite Φ and Ψ its rank is p + m.
    """
    vectors = (x, xi, epsilon)
    yield (
        calc(cov(stack(*vectors)))
        .eq(block([[cov(u, v) if u != v else cov(u) for v in vectors] for u in vectors]))
        .eq(JOINT_COVARIANCE, by=[implied_covariance[0], item_covariances, POSTULATES])
    )
    contrast = block([[I(p), -Lambda, -I(p)]])
    annihilated = (
        calc(contrast @ JOINT_COVARIANCE)
        .eq(block([[Sigma - Lambda @ Phi @ Lambda.T - Psi, Lambda @ Phi - Lambda @ Phi, Psi - Psi]]))
        .eq(0, by=Sigma.definition)
    )
    yield annihilated
    not_zero = calc(block([[I(p), Z(p, m), Z(p, p)]]) @ contrast.T).eq(I(p))
    singular = law("det-singular", P=JOINT_COVARIANCE, A=contrast.T)
    yield calc(det(JOINT_COVARIANCE)).eq(0, by=[annihilated, not_zero, singular])
    sources, mixing = block([[Phi, 0], [0, Psi]]), block([[Lambda, I(p)], [I(m), 0], [0, I(p)]])
    factored = mixing @ sources @ mixing.T
    product = calc(JOINT_COVARIANCE).eq(factored, by=Sigma.definition)
    picked = calc(block([[Z(m, p), I(m), Z(m, p)], [Z(p, p), Z(p, m), I(p)]]) @ mixing).eq(I(m + p))
    independent = show(full_column_rank(mixing), by=picked)
    definite = show(sources > 0, by=DEFINITE).assuming(DEFINITE)
    yield (
        calc(rank(JOINT_COVARIANCE))
        .eq(rank(factored), by=[product, law("rank-of-equals", A=JOINT_COVARIANCE, B=factored)])
        .eq(
            rank(sources @ mixing.T),
            by=[independent, law("rank-left-factor", A=mixing, C=sources @ mixing.T)],
        )
        .eq(rank(sources), by=[independent, law("rank-right-factor", A=sources, C=mixing.T)])
        .eq(size(p + m), by=[definite, law("rank-full", A=sources)])
        .assuming(DEFINITE)
    )
