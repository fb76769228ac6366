"""The posterior, and determinacy."""

from collections.abc import Iterator

from fisym import checks
from fisym.authoring import (
    ADDED,
    Derivation,
    I,
    Lambda,
    Matrix,
    Phi,
    Psi,
    Scalar,
    calc,
    claim,
    conditionally_normal,
    cov,
    dimensions,
    eigmax,
    eigmin,
    gaussian,
    given,
    inv,
    law,
    m,
    norm,
    p,
    paper,
    show,
    size,
    stack,
    tends,
    tr,
)

from .notation import DEFINITE, FULL_RANK, MODEL, MU, J, K, P, V, epsilon, x, xi, xi_hat
from .proxies import posterior, posterior_covariance, score_covariances


@claim(
    "statement-8-posterior", "Statement 8: the posterior is never a point", source=paper("3.1"), given=MODEL
)
def statement_8_posterior() -> Iterator[Derivation]:
    """The prior covariance Φ splits into the covariance of the scores and V, which is positive definite.
    Under normality the scores are the mean of the posterior, and V is its covariance.

    Remark. So a Bayesian treatment measures the indeterminacy, and does not remove it.
    """
    yield calc(cov(xi_hat) + V).eq(P + V, by=score_covariances[1]).eq(Phi, by=V.definition)
    yield calc(V).gt(0, by=posterior_covariance[1])
    yield show(conditionally_normal(xi, x, xi_hat, V), by=posterior[2]).assuming(gaussian(stack(xi, epsilon)))


(n,) = dimensions("n")
A, B, root = Matrix("A", n, n), Matrix("B", n, n), Matrix("C", n, n)


@claim(
    "inverse-reverses-order",
    "The inverse reverses the order",
    source=ADDED,
    given=given(B > 0, A >= B, example={A: B + root @ root.T}),
)
def inverse_reverses_order() -> Derivation:
    """As with positive numbers, the larger of two definite matrices has the smaller inverse. Matrices do not
    commute, so this needs a proof: the difference of the inverses is a sum of two semidefinite terms.
    """
    gap = inv(B) - inv(A)
    larger = calc(A).ge(B, by=A >= B).gt(0, by=B > 0)
    return (
        calc(inv(B))
        .eq(inv(A) + gap.T @ B @ gap + inv(A).T @ (A - B) @ inv(A), by=larger)
        .ge(inv(A) + inv(A).T @ (A - B) @ inv(A), by=law("congruence", P=B, A=gap))
        .ge(inv(A), by=law("congruence", P=A - B, A=inv(A)))
    )


@claim("posterior-norm", "The norm of the posterior covariance", source=ADDED, given=DEFINITE)
def posterior_norm() -> Iterator[Derivation]:
    """The spectral norm of V is the reciprocal of the least eigenvalue of the posterior precision K. That
    exceeds μ, the least eigenvalue of J, by an amount between the extreme eigenvalues of Φ⁻¹.
    """
    definite = calc(K).gt(0, by=[K.definition, J.definition, DEFINITE])
    yield (
        calc(norm(V))
        .eq(eigmax(V), by=[posterior_covariance[1], law("norm-semidefinite", P=V)])
        .eq(eigmax(inv(K)), by=posterior_covariance[0])
        .eq(1 / eigmin(K), by=[definite, law("eigmax-inverse", P=K)])
    )
    total = calc(eigmin(K)).eq(eigmin(J + inv(Phi)), by=K.definition)
    yield (
        total.ge(MU + eigmin(inv(Phi)), by=law("weyl-lower", P=J, Q=inv(Phi))).eq(
            MU + 1 / eigmax(Phi), by=law("eigmin-inverse", P=Phi)
        )
    )
    yield (
        total.le(MU + eigmax(inv(Phi)), by=law("weyl-upper", P=J, Q=inv(Phi))).eq(
            MU + 1 / eigmin(Phi), by=law("eigmax-inverse", P=Phi)
        )
    )


t = Scalar("t")
INFORMED = given(t > 0, J >= t * I(m), example={t: 1 / tr(inv(J))})


@claim(
    "theorem-1-determinacy",
    "The paper's Theorem 1: enough information determines the factors",
    source=paper("3.2"),
    given=DEFINITE,
    checks=[checks.theorem_1_equal_loadings, checks.theorem_1_determinacy],
)
def theorem_1_determinacy() -> Iterator[Derivation]:
    """Let μ be the least eigenvalue of J. The spectral norm ‖V‖₂ lies between 1/(μ + 1/λ_min(Φ)) and 1/(μ +
    1/λ_max(Φ)). So it is at most 1/μ if μ > 0, and tends to 0 when μ → ∞, whatever p, m and Φ do. The
    hypothesis on μ is ours.

    Remark. What counts is the information in the weakest direction, not the number of items.
    """
    informative = (
        calc(K).eq(inv(Phi) + J, by=K.definition).ge(J, by=Phi > 0).ge(t * I(m), by=J >= t * I(m))
    ).assuming(INFORMED)
    yield (
        calc(V)
        .eq(inv(K), by=posterior_covariance[0])
        .le(inv(t * I(m)), by=[informative, inverse_reverses_order.at({A: K, B: t * I(m)})])
        .eq(I(m) / t)
        .assuming(INFORMED)
    )
    yield calc(V).gt(0, by=posterior_covariance[1])
    yield show(tends(1 / t, t, 0))

    reciprocal = calc(norm(V)).eq(1 / eigmin(K), by=posterior_norm[0])
    most, least = MU + 1 / eigmin(Phi), MU + 1 / eigmax(Phi)
    yield reciprocal.ge(1 / most, by=[posterior_norm[2], law("inverse-order", P=most, Q=eigmin(K))])
    upper = reciprocal.le(1 / least, by=[posterior_norm[1], law("inverse-order", P=eigmin(K), Q=least)])
    yield upper
    bound = (
        calc(norm(V))
        .le(1 / least, by=upper)
        .le(1 / MU, by=law("inverse-order", P=least, Q=MU))
        .assuming(MU > 0)
    )
    yield bound
    yield show(tends(norm(V), MU, 0), by=bound)


b, c = Scalar("b"), Scalar("c")


@claim(
    "theorem-1-many-items",
    "Theorem 1 as the number of items grows",
    source=paper("3.2"),
    given=[DEFINITE, FULL_RANK],
)
def theorem_1_many_items() -> Iterator[Derivation]:
    """If the least eigenvalue of Λ'Λ grows in proportion to p, and the eigenvalues of Ψ stay bounded, then
    ‖V‖₂ tends to 0 as p → ∞. This is the paper's sentence, with the hypothesis that it needs.
    """
    gram = Lambda.T @ Lambda
    strength, noise = eigmin(gram), eigmax(Psi)
    weights = calc(inv(Psi)).ge(
        I(p) / noise, by=[law("eigmin-bound", P=inv(Psi)), law("eigmin-inverse", P=Psi)]
    )
    informative = (
        calc(J)
        .eq(Lambda.T @ inv(Psi) @ Lambda, by=J.definition)
        .ge(Lambda.T @ Lambda / noise, by=[weights, law("congruence", P=inv(Psi) - I(p) / noise, A=Lambda)])
        .ge(
            strength / noise * I(m),
            by=[law("eigmin-bound", P=gram), law("scale", c=1 / noise, P=gram - strength * I(m))],
        )
    )
    small = (
        calc(V)
        .le(I(m) / (strength / noise), by=[informative, theorem_1_determinacy[0].at({t: strength / noise})])
        .eq(noise / strength * I(m))
    )
    bound = calc(norm(V)).le(
        noise / strength,
        by=[small, posterior_covariance[1], law("semidefinite-norm-bound", P=V, c=noise / strength)],
    )
    yield bound
    good = given(
        c > 0,
        strength >= c * size(p),
        Psi <= b * I(p),
        example={c: 1 / (size(p) * tr(inv(Lambda.T @ Lambda))), b: tr(Psi)},
    )
    factors = [law("eigmax-at-most", P=Psi, c=b), law("inverse-order", P=strength, Q=c * size(p))]
    product = law("product-of-bounds", c=noise, d=1 / strength, a=b, b=1 / (c * size(p)))
    rate = (
        calc(norm(V))
        .le(noise / strength, by=bound)
        .le(b / (c * size(p)), by=[*factors, product])
        .assuming(good)
    )
    yield show(tends(norm(V), p, 0, fixed=[b, c]), by=rate).assuming(good)
