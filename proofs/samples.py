"""Samples of several observations."""

from collections.abc import Iterator

from fisym import checks
from fisym.authoring import (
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
    dimensions,
    eigmax,
    eigmin,
    equal,
    given,
    inv,
    kron,
    law,
    m,
    mean_square,
    norm,
    p,
    paper,
    pinv,
    size,
    stack,
    tr,
    unit_diagonal,
)

from .notation import MODEL, POSTULATES, V, W, epsilon, x, xi, xi_hat
from .proxies import posterior

(n,) = dimensions("n")


@claim("sample-known-parameters", "The total error of a sample's scores", source=paper("1.4"), given=MODEL)
def sample_known_parameters() -> Iterator[Derivation]:
    """One observation's scores have the mean squared error tr V. In the last part, the factors and errors of
    n observations are stacked, and the observations may correlate: their factors by R_ξ, and their errors by
    R_ε. The total squared error of all n scores has the mean n tr V, whatever the distribution is.

    The middle parts are algebra. If the rows of Ξ and E hold the factors and errors of n observations, the
    total squared error tr(D'D) is a linear function of their sums of squares and products S. At M, which is n
    times their covariance, that function is n tr V.

    Remark. M is the mean of S under any dependence between the observations, so the result holds then too.
    """
    factors, errors = Matrix("Xi", n, m), Matrix("E", n, p)
    items = Named("X", factors @ Lambda.T + errors)
    missed = Named("D", factors - items @ W.T)
    sources, rows = stack(xi, epsilon), block([[factors, errors]])
    products, expected = Named("S", rows.T @ rows), Named("M", size(n) * cov(sources))
    weights = Named("C", block([[I(m) - W @ Lambda, -W]]))
    yield calc(mean_square(xi - xi_hat)).eq(tr(V), by=posterior[1])
    of_all = (
        calc(missed)
        .eq(factors - (factors @ Lambda.T + errors) @ W.T, by=[missed.definition, items.definition])
        .eq(rows @ weights.T, by=weights.definition)
    )
    yield (
        calc(tr(missed.T @ missed))
        .eq(tr(weights @ rows.T @ rows @ weights.T), by=of_all)
        .eq(tr(weights @ products @ weights.T), by=products.definition)
    )
    of_one = (
        calc(weights @ sources)
        .eq(xi - W @ (Lambda @ xi + epsilon), by=weights.definition)
        .eq(xi - xi_hat, by=[x.definition, xi_hat.definition])
    )
    yield (
        calc(tr(weights @ expected @ weights.T))
        .eq(size(n) * tr(cov(weights @ sources)), by=expected.definition)
        .eq(size(n) * tr(cov(xi - xi_hat)), by=of_one)
        .eq(size(n) * tr(V), by=posterior[1])
    )

    all_factors, all_errors = RandomVector("xi_all", n * m), RandomVector("epsilon_all", n * p)
    among_factors, among_errors = Matrix("R_xi", n, n), Matrix("R_epsilon", n, n)
    sample = given(
        *(unit_diagonal(among_factors), unit_diagonal(among_errors)),
        *(equal(cov(all_factors), kron(among_factors, Phi)), equal(cov(all_errors), kron(among_errors, Psi))),
        equal(cov(all_factors, all_errors), 0),
        drawn_as=(among_factors > 0, among_errors > 0),
    )
    all_items = Named("x_all", kron(I(n), Lambda) @ all_factors + all_errors)
    bias = Named("B", I(m) - W @ Lambda)
    from_factors, from_errors = bias @ Phi @ bias.T, W @ Psi @ W.T
    one = (
        calc(tr(from_factors) + tr(from_errors))
        .eq(mean_square(xi - xi_hat), by=[bias.definition, xi_hat.definition, x.definition, POSTULATES])
        .eq(tr(V), by=posterior[1])
    )
    apart = (kron(I(n), bias) @ all_factors, kron(I(n), W) @ all_errors)
    totals = [
        calc(mean_square(part))
        .eq(tr(kron(I(n), mixing) @ kron(among, own) @ kron(I(n), mixing).T), by=sample)
        .eq(tr(kron(among, mixing @ own @ mixing.T)))
        .eq(size(n) * tr(mixing @ own @ mixing.T), by=unit_diagonal(among))
        .assuming(sample)
        for part, mixing, among, own in zip(
            apart, (bias, W), (among_factors, among_errors), (Phi, Psi), strict=True
        )
    ]
    yield (
        calc(mean_square(all_factors - kron(I(n), W) @ all_items))
        .eq(mean_square(apart[0] - apart[1]), by=[all_items.definition, bias.definition])
        .eq(mean_square(apart[0]) + mean_square(apart[1]), by=equal(cov(all_factors, all_errors), 0))
        .eq(size(n) * (tr(from_factors) + tr(from_errors)), by=totals)
        .eq(size(n) * tr(V), by=one)
        .assuming(sample)
    )


(r,) = dimensions("r")
F, Q, Delta, c = Matrix("F", n, m), Matrix("Q", m, m), Matrix("Delta", n, n), Scalar("c")
U, D = Matrix("U", n, r), Matrix("D", r, r)
G = Named("G", F @ Q @ F.T + c * I(n) + Delta)
_gap, _rest = Matrix("D_0", r, r), Matrix("G_0", n, n)


@claim(
    "sample-recovery-bound",
    "How far the leading eigenvectors lie from the span of the factors",
    source=paper("1.4", status="added"),
    given=given(
        *(equal(U.T @ U, I(r)), D > c * I(r), equal(G @ U, U @ D)),
        example={
            D: c * I(r) + _gap,
            Delta: U @ D @ U.T + _rest @ (I(n) - U @ U.T) - F @ Q @ F.T - c * I(n),
        },
        drawn_as=(_gap > 0,),
    ),
)
def sample_recovery_bound() -> Derivation:
    """Let U have orthonormal columns, and let GU = UD for a symmetric D whose eigenvalues exceed c. The part
    of U that lies outside the span of F is at most ‖Δ‖₂ over the gap between those eigenvalues and c. G
    itself need not be symmetric.

    Remark. This is the algebra under sample-recovery. There G is the Gram matrix of the data over p, F holds
    the factors, c is the mean uniqueness, and Δ is a sampling error of the order 1/√p.
    """
    outside, gap = Named("N", I(n) - F @ pinv(F)), D - c * I(r)
    moved = (
        calc(outside @ U @ gap)
        .eq(outside @ (G - c * I(n)) @ U, by=equal(G @ U, U @ D))
        .eq(outside @ Delta @ U, by=[G.definition, outside.definition])
    )
    projects = (
        calc(outside.T @ outside).eq(I(n) - (F @ pinv(F)).T @ (F @ pinv(F)), by=outside.definition).le(I(n))
    )
    short = [
        calc(norm(outside)).le(1, by=[projects, law("norm-at-most", A=outside, c=1)]),
        calc(norm(U)).le(1, by=[equal(U.T @ U, I(r)), law("norm-at-most", A=U, c=1)]),
    ]
    left = calc(norm(outside @ Delta)).le(
        norm(Delta), by=[short[0], law("norm-of-product", A=outside, C=Delta, a=1, b=norm(Delta))]
    )
    middle = calc(norm(outside @ Delta @ U)).le(
        norm(Delta), by=[left, short[1], law("norm-of-product", A=outside @ Delta, C=U, a=norm(Delta), b=1)]
    )
    right = (
        calc(norm(inv(gap)))
        .eq(eigmax(inv(gap)), by=law("norm-semidefinite", P=inv(gap)))
        .eq(1 / eigmin(gap), by=law("eigmax-inverse", P=gap))
    )
    product = law("norm-of-product", A=outside @ Delta @ U, C=inv(gap), a=norm(Delta), b=norm(inv(gap)))
    solved = calc(outside @ U).eq(outside @ U @ gap @ inv(gap)).eq(outside @ Delta @ U @ inv(gap), by=moved)
    return (
        calc(norm(outside @ U))
        .eq(norm(outside @ Delta @ U @ inv(gap)), by=solved)
        .le(norm(Delta) * norm(inv(gap)), by=[middle, product])
        .eq(norm(Delta) / eigmin(gap), by=right)
    )


@claim(
    "sample-recovery",
    "Many items recover the span of the factors in a small sample",
    source=paper("1.4"),
    expect="checked",
    checks=[checks.sample_recovery],
)
def sample_recovery() -> None:
    """Take n > m + 1 independent and identically distributed observations, whose errors are independent
    across items and have bounded fourth moments, and let Λ'Λ/p tend to a positive definite matrix. At fixed
    n, the top m left singular vectors of the centred data approach the span of the centred factors. The sine
    of the largest angle between the two falls like 1/√p, for factors and errors that are not normal too. The
    paper announces such a result, and these hypotheses are ours.

    This is checked by seeded simulation, with Gaussian, skewed, heavy-tailed and discrete data. For scale, at
    n = 10 and m = 2 the sine is near 0.3 at p = 100 and near 0.03 at p = 10,000.
    """
