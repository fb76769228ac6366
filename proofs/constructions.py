"""Constructed factors."""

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
    block,
    calc,
    claim,
    cov,
    equal,
    given,
    inv,
    law,
    m,
    mean_square,
    orthogonal,
    paper,
    show,
    sqrt,
    stack,
    tr,
)

from .model import implied_covariance
from .notation import (
    ARBITRARY,
    CONSTRUCTION,
    DEFINITE,
    H_2,
    JOINT_COVARIANCE,
    MODEL,
    POSTULATES,
    ROOT,
    ROTATION,
    H,
    P,
    R,
    V,
    W,
    epsilon,
    epsilon_hat,
    epsilon_star,
    root_of_v,
    s,
    s_2,
    tau,
    white,
    x,
    xi,
    xi_hat,
    xi_star,
)
from .proxies import posterior, posterior_covariance, residual_covariances, score_covariances


def covariance_of_part(part: Named, root: Matrix, turn: Matrix, source: RandomVector) -> Derivation:
    """Cov(RHs) = V, whatever s has to do with the items."""
    return (
        calc(cov(part))
        .eq(root @ turn @ cov(source) @ turn.T @ root.T, by=part.definition)
        .eq(root @ root.T, by=[white(source), orthogonal(turn)])
        .eq(V, by=root_of_v(root))
    )


@claim(
    "arbitrary-part",
    "The arbitrary part has the missing covariance",
    source=ADDED,
    given=[DEFINITE, ROOT, ROTATION, ARBITRARY],
)
def arbitrary_part() -> Iterator[Derivation]:
    """The vector τ = RHs has just the covariance V that the scores lack. It is uncorrelated with the items,
    and so with the scores and the residuals, which are made from them.
    """
    yield covariance_of_part(tau, R, H, s)
    with_items = calc(cov(tau, x)).eq(R @ H @ cov(s, x), by=tau.definition).eq(0, by=ARBITRARY)
    yield with_items
    with_scores = calc(cov(tau, xi_hat)).eq(cov(tau, x) @ W.T, by=xi_hat.definition).eq(0, by=with_items)
    yield with_scores
    yield (
        calc(cov(tau, epsilon_hat))
        .eq(cov(tau, x) - cov(tau, xi_hat) @ Lambda.T, by=epsilon_hat.definition)
        .eq(0, by=[with_items, with_scores])
    )


@claim("constructed-covariances", "The covariances of a constructed factor", source=ADDED, given=CONSTRUCTION)
def constructed_covariances() -> Iterator[Derivation]:
    """A constructed factor ξ* = ξ̂ + τ is the sum of two uncorrelated parts. Their covariances P and V add up
    to Φ.
    """
    with_scores = (
        calc(cov(xi_hat, xi_star))
        .eq(cov(xi_hat) + cov(xi_hat, tau), by=xi_star.definition)
        .eq(P, by=[score_covariances[1], arbitrary_part[2]])
    )
    yield with_scores
    with_rest = (
        calc(cov(tau, xi_star))
        .eq(cov(tau, xi_hat) + cov(tau), by=xi_star.definition)
        .eq(V, by=[arbitrary_part[0], arbitrary_part[2]])
    )
    yield with_rest
    yield (
        calc(cov(xi_star))
        .eq(cov(xi_hat, xi_star) + cov(tau, xi_star), by=xi_star.definition)
        .eq(P + V, by=[with_scores, with_rest])
        .eq(Phi, by=V.definition)
    )


@claim(
    "construction",
    "Guttman's construction is a factor solution",
    source=paper("2.4"),
    given=CONSTRUCTION,
    using=[posterior_covariance[1]],
)
def construction() -> Iterator[Derivation]:
    """Add to the scores any noise τ that has covariance V and is uncorrelated with the items, and take Λτ
    from the residuals. The new pair gives back x and has the whole joint covariance of the model. The
    symmetric root of V is one choice of R. Nothing is assumed about how s relates to ξ.

    Remark. So nothing in the model tells the new pair from ξ and ε.
    """
    pair = [xi_star.definition, epsilon_star.definition]
    yield (
        calc(Lambda @ xi_star + epsilon_star)
        .eq(Lambda @ xi_hat + Lambda @ tau + epsilon_hat - Lambda @ tau, by=pair)
        .eq(x, by=epsilon_hat.definition)
    )
    factors_with_items = (
        calc(cov(xi_star, x))
        .eq(cov(xi_hat, x) + cov(tau, x), by=xi_star.definition)
        .eq(Phi @ Lambda.T, by=[score_covariances[0], arbitrary_part[1]])
    )
    errors_with_items = (
        calc(cov(epsilon_star, x))
        .eq(cov(epsilon_hat, x) - Lambda @ cov(tau, x), by=epsilon_star.definition)
        .eq(Psi, by=[residual_covariances[0], arbitrary_part[1]])
    )
    uncorrelated = (
        calc(cov(xi_star, epsilon_star))
        .eq(cov(xi_hat, epsilon_hat) - cov(tau) @ Lambda.T, by=[*pair, arbitrary_part[2], arbitrary_part[3]])
        .eq(V @ Lambda.T - V @ Lambda.T, by=[residual_covariances[1], arbitrary_part[0]])
        .eq(0)
    )
    errors = (
        calc(cov(epsilon_star))
        .eq(cov(epsilon_hat) + Lambda @ cov(tau) @ Lambda.T, by=[epsilon_star.definition, arbitrary_part[3]])
        .eq(Psi, by=[residual_covariances[2], arbitrary_part[0]])
    )
    vectors = (x, xi_star, epsilon_star)
    blocks = [factors_with_items, errors_with_items, uncorrelated, errors]
    yield (
        calc(cov(stack(*vectors)))
        .eq(block([[cov(u, v) for v in vectors] for u in vectors]))
        .eq(JOINT_COVARIANCE, by=[*blocks, implied_covariance[0], constructed_covariances[2]])
    )
    yield calc(sqrt(V) @ sqrt(V).T).eq(V)


@claim(
    "true-factor-is-construction",
    "The true factor is one of the constructions",
    source=ADDED,
    given=MODEL,
    using=[posterior_covariance[1]],
)
def true_factor_is_construction() -> Iterator[Derivation]:
    """Standardize what the regression leaves of ξ, and the result is an admissible s. With the symmetric root
    for R and with H = I, it yields ξ and ε themselves. So the true factors stand among the constructions.
    """
    whitening = inv(sqrt(V))
    true_s = Named("s_0", whitening @ (xi - xi_hat))
    yield (
        calc(cov(true_s))
        .eq(whitening @ cov(xi - xi_hat) @ whitening, by=true_s.definition)
        .eq(whitening @ V @ whitening, by=posterior[1])
        .eq(I(m))
    )
    yield (
        calc(cov(true_s, x)).eq(whitening @ cov(xi - xi_hat, x), by=true_s.definition).eq(0, by=posterior[0])
    )
    factors = calc(xi_hat + sqrt(V) @ true_s).eq(xi_hat + (xi - xi_hat), by=true_s.definition).eq(xi)
    yield factors
    yield (
        calc(epsilon_hat - Lambda @ sqrt(V) @ true_s)
        .eq(x - Lambda @ (xi_hat + sqrt(V) @ true_s), by=epsilon_hat.definition)
        .eq(x - Lambda @ xi, by=factors)
        .eq(epsilon, by=x.definition)
    )


H_1 = Matrix("H_1", m, m)


@claim(
    "statement-4-non-uniqueness",
    "Statement 4: different orthogonal matrices give different factors",
    source=paper("2.4"),
    given=[DEFINITE, ROOT, white(s), orthogonal(H_1), orthogonal(H_2)],
)
def statement_4_non_uniqueness() -> Iterator[Derivation]:
    """Two constructions from the same s agree only if their orthogonal matrices do. The choice of s is free
    as well. If s and s₂ are admissible and uncorrelated, so is a·s + b·s₂ whenever a² + b² = 1. The
    constructions from two such points of the unit circle lie apart by tr V times their squared distance, and
    tr V is positive.

    Remark. So there is a continuum of constructions, even with one factor. One s gives two factor
    solutions for one factor, and infinitely many for more.
    """
    first, second = Named("xi_1", xi_hat + R @ H_1 @ s), Named("xi_2", xi_hat + R @ H_2 @ s)
    gap = H_1 - H_2
    spread = (
        calc(cov(first - second))
        .eq(cov(R @ gap @ s), by=[first.definition, second.definition])
        .eq(R @ gap @ gap.T @ R.T, by=white(s))
    )
    yield spread
    agree = given(equal(cov(first - second), 0), example={H_2: H_1})
    vanishes = calc(R @ gap @ gap.T @ R.T).eq(cov(first - second), by=spread).eq(0, by=agree).assuming(agree)
    squares = law("vanishing", P=I(m), A=(R @ gap).T)
    no_gap = show(equal(R @ gap, 0), by=[vanishes, squares]).assuming(agree)
    full = calc(R @ R.T).eq(V, by=ROOT).gt(0, by=posterior_covariance[1])
    yield show(equal(H_1, H_2), by=[no_gap, full, law("cancel", A=R, C=gap)]).assuming(agree)

    a, b, c, d = map(Scalar, "abcd")
    two = given(
        *(white(s_2), equal(cov(s, x), 0), equal(cov(s_2, x), 0), equal(cov(s, s_2), 0)),
        drawn_as=POSTULATES.hypotheses,
    )
    slope = Scalar("t")
    circle = given(
        equal(a**2 + b**2, 1), example={a: (1 - slope**2) / (1 + slope**2), b: 2 * slope / (1 + slope**2)}
    )
    mixed = a * s + b * s_2
    yield (
        calc(cov(mixed))
        .eq((a**2 + b**2) * I(m), by=[white(s), two])
        .eq(I(m), by=circle)
        .assuming(two, circle)
    )
    yield calc(cov(mixed, x)).eq(a * cov(s, x) + b * cov(s_2, x)).eq(0, by=two).assuming(two, circle)
    distance = (a - c) ** 2 + (b - d) ** 2
    yield (
        calc(mean_square((xi_hat + R @ H_1 @ mixed) - (xi_hat + R @ H_1 @ (c * s + d * s_2))))
        .eq(distance * tr(R @ H_1 @ H_1.T @ R.T), by=[white(s), two])
        .eq(distance * tr(V), by=[orthogonal(H_1), ROOT])
        .assuming(two, circle)
    )
    yield calc(tr(V)).gt(0, by=posterior_covariance[1])
