"""Other scores, and other models."""

from collections.abc import Iterator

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
    RandomVector,
    Sigma,
    calc,
    claim,
    corr,
    cov,
    equal,
    given,
    inv,
    m,
    mean_square,
    p,
    sqrt,
    symmetric,
    tr,
)

from .model import implied_covariance, item_covariances
from .notation import (
    DEFINITE,
    FULL_RANK,
    POSTULATES,
    J,
    K,
    P,
    V,
    W,
    epsilon,
    k,
    x,
    xi,
    xi_hat,
)
from .proxies import posterior_covariance

BARTLETT = Named("B_B", inv(J) @ Lambda.T @ inv(Psi))
M = Named("M", Lambda.T @ inv(Psi) @ Sigma @ inv(Psi) @ Lambda)
ANDERSON_RUBIN = Named("B_AR", inv(sqrt(M)) @ Lambda.T @ inv(Psi))
L = Named("L", Lambda @ sqrt(Phi))
N = Named("N", L.T @ inv(Sigma) @ L)
TEN_BERGE = Named("B_tB", sqrt(Phi) @ inv(sqrt(N)) @ L.T @ inv(Sigma))

B = Matrix("B", m, p)
UNBIASED = equal(B @ Lambda, I(m))
NOISE = given(equal(cov(epsilon), Psi), drawn_as=(Psi >= 0,))


@claim(
    "unbiased-error",
    "The error of an unbiased score",
    source=ADDED,
    given=given(
        NOISE,
        UNBIASED,
        example={B: inv(Lambda.T @ Lambda) @ Lambda.T},
    ),
)
def unbiased_error() -> Derivation:
    """Weights with BΛ = I pass the factors through unchanged, so that Bx is ξ plus Bε. The error of such a
    score is all noise from the unique factors.
    """
    return (
        calc(cov(B @ x - xi))
        .eq(cov((B @ Lambda - I(m)) @ xi + B @ epsilon), by=x.definition)
        .eq(cov(B @ epsilon), by=UNBIASED)
        .eq(B @ Psi @ B.T, by=NOISE)
    )


@claim(
    "bartlett-scores",
    "Bartlett's scores are the best unbiased ones",
    source=ADDED,
    given=[DEFINITE, NOISE, FULL_RANK],
)
def bartlett_scores() -> Iterator[Derivation]:
    """Bartlett's weights are unbiased, and no unbiased weights have a smaller error covariance. The price is
    that their error J⁻¹ exceeds V, that of the regression scores, in every direction.

    Remark. They treat ξ as fixed, and estimate it by generalized least squares.
    """
    unbiased = (
        calc(BARTLETT @ Lambda)
        .eq(inv(J) @ Lambda.T @ inv(Psi) @ Lambda, by=BARTLETT.definition)
        .eq(I(m), by=J.definition)
    )
    yield unbiased
    noise = calc(Psi @ BARTLETT.T).eq(Lambda @ inv(J), by=BARTLETT.definition)
    yield (
        calc(cov(BARTLETT @ x - xi))
        .eq(BARTLETT @ Psi @ BARTLETT.T, by=[unbiased, unbiased_error.at({B: BARTLETT})])
        .eq(BARTLETT @ Lambda @ inv(J), by=noise)
        .eq(inv(J), by=unbiased)
    )
    gap = inv(J) - inv(K)
    informative = calc(J).eq(Lambda.T @ inv(Psi) @ Lambda, by=J.definition).ge(0, by=Psi > 0)
    yield (
        calc(inv(J))
        .eq(inv(K) + gap.T @ J @ gap + inv(K) @ (K - J) @ inv(K))
        .ge(inv(K) + inv(K) @ (K - J) @ inv(K), by=informative)
        .eq(inv(K) + inv(K) @ inv(Phi) @ inv(K), by=K.definition)
        .gt(inv(K), by=Phi > 0)
        .eq(V, by=posterior_covariance[0])
    )
    free = Matrix("C", m, p)
    any_unbiased = given(UNBIASED, example={B: BARTLETT + free @ (I(p) - Lambda @ BARTLETT)})
    excess = (B - BARTLETT) @ Psi @ (B - BARTLETT).T
    yield (
        calc(cov(B @ x - xi))
        .eq(B @ Psi @ B.T, by=unbiased_error)
        .eq(inv(J) + excess, by=[noise, unbiased, UNBIASED])
        .ge(inv(J), by=Psi > 0)
        .assuming(any_unbiased)
    )


@claim(
    "anderson-rubin-scores",
    "Anderson–Rubin scores are uncorrelated and standardized",
    source=ADDED,
    given=[DEFINITE, FULL_RANK],
)
def anderson_rubin_scores() -> Derivation:
    """These weights take the combinations Λ'Ψ⁻¹x, whose covariance is M, and whiten them. The scores have the
    covariance I whatever Φ is.

    Remark. So they suit uncorrelated factors, and misrepresent correlated ones.
    """
    whitening = inv(sqrt(M))
    return (
        calc(ANDERSON_RUBIN @ Sigma @ ANDERSON_RUBIN.T)
        .eq(whitening @ M.body @ whitening, by=ANDERSON_RUBIN.definition)
        .eq(whitening @ M @ whitening, by=M.definition)
        .eq(whitening @ sqrt(M) @ sqrt(M) @ whitening)
        .eq(I(m))
    )


# The examples lose a factor or a uniqueness when a toss of two indices comes out equal.
_item, _factor = Coordinate("i", p), Coordinate("j", m)
_loadings, _unique = Matrix("Lambda_0", p, m), Matrix("Psi_0", p, p)
_tosses = [tr(Coordinate(f"a_{toss}", 2).T @ Coordinate(f"b_{toss}", 2)) for toss in (1, 2)]
_others = I(p) - _tosses[0] * _item @ _item.T
ANY_UNIQUENESSES = given(
    Phi > 0, symmetric(Psi), Sigma > 0, example={Psi: _others @ _unique @ _others}, drawn_as=(_unique > 0,)
)
ANY_MODEL = given(
    ANY_UNIQUENESSES, POSTULATES, example={Lambda: _loadings @ (I(m) - _tosses[1] * _factor @ _factor.T)}
)


@claim(
    "ten-berge-scores",
    "Ten Berge's scores keep the factor correlations",
    source=ADDED,
    given=[ANY_UNIQUENESSES, FULL_RANK],
)
def ten_berge_scores() -> Derivation:
    """These weights give scores with the covariance Φ. They need no inverse of Ψ, so a uniqueness may be
    zero.

    Remark. They whiten the regression scores of the orthogonal factors Φ^(−1/2)ξ, and then correlate them.
    Scores that correlate as the factors do are still not the factors: they are functions of x.
    """
    whitening = inv(sqrt(N))
    return (
        calc(TEN_BERGE @ Sigma @ TEN_BERGE.T)
        .eq(sqrt(Phi) @ whitening @ N.body @ whitening @ sqrt(Phi), by=TEN_BERGE.definition)
        .eq(sqrt(Phi) @ whitening @ N @ whitening @ sqrt(Phi), by=N.definition)
        .eq(sqrt(Phi) @ sqrt(Phi))
        .eq(Phi)
    )


@claim("general-determinacy", "Determinacy in any model", source=ADDED, given=ANY_MODEL)
def general_determinacy() -> Iterator[Derivation]:
    """The regression of ξ on x needs only that Σ be invertible. The loadings may have any rank, the factors
    any variances, and a uniqueness may be zero. Opposite constructions ξ̂ ± u still have Guttman's covariance
    2P − Φ.

    Remark. This covers unstandardized and second-order models. What is lost is that V is definite: an item
    without error can determine a factor exactly.
    """
    with_factors = (
        calc(cov(xi_hat, xi))
        .eq(W @ cov(x, xi), by=xi_hat.definition)
        .eq(P, by=[item_covariances[0], P.definition])
    )
    own = (
        calc(cov(xi_hat))
        .eq(W @ Sigma @ W.T, by=[xi_hat.definition, implied_covariance[0]])
        .eq(W @ Lambda @ Phi, by=W.definition)
        .eq(P, by=P.definition)
    )
    error = (
        calc(cov(xi - xi_hat))
        .eq(cov(xi) - cov(xi, xi_hat) - cov(xi_hat, xi) + cov(xi_hat))
        .eq(Phi - P - P + P, by=[POSTULATES, with_factors, own])
        .eq(V, by=V.definition)
    )
    yield error
    yield calc(V).eq(cov(xi - xi_hat), by=error).ge(0)
    informed = P[k, k] > 0
    vary = [
        calc(mean_square(xi_hat[k])).eq(P[k, k], by=own).gt(0, by=informed).assuming(informed),
        calc(mean_square(xi[k])).eq(Phi[k, k], by=POSTULATES).gt(0, by=Phi > 0),
    ]
    yield (
        calc(corr(xi_hat[k], xi[k]) ** 2)
        .eq(cov(xi_hat[k], xi[k]) ** 2 / (mean_square(xi_hat[k]) * mean_square(xi[k])), by=vary)
        .eq(P[k, k] ** 2 / (P[k, k] * Phi[k, k]), by=[with_factors, own, POSTULATES])
        .eq(P[k, k] / Phi[k, k])
        .assuming(informed)
    )
    u = RandomVector("u", m)
    arbitrary = given(equal(cov(u), V), equal(cov(u, x), 0), example={u: xi - xi_hat})
    yield (
        calc(cov(xi_hat + u, xi_hat - u))
        .eq(cov(xi_hat) - cov(u), by=[xi_hat.definition, equal(cov(u, x), 0)])
        .eq(P - V, by=[own, equal(cov(u), V)])
        .eq(2 * P - Phi, by=V.definition)
        .assuming(arbitrary)
    )
