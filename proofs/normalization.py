"""Normalizing is not identifying."""

from collections.abc import Iterator
from typing import Any

from fisym.authoring import (
    ADDED,
    Coordinate,
    Derivation,
    Lambda,
    Matrix,
    Named,
    Phi,
    Psi,
    Scalar,
    Setting,
    Sigma,
    Witness,
    calc,
    claim,
    diagonal,
    diagvec,
    equal,
    given,
    inv,
    m,
    p,
    size,
    tr,
    tutorial,
    unequal,
    unit_diagonal,
)

from .notation import DEFINITE, FULL_RANK, UNIT_VARIANCES

Lambda_2, Phi_2 = Matrix("Lambda_2", p, m), Matrix("Phi_2", m, m)


@claim(
    "unit-variances-identify",
    "Unit factor variances identify the loadings",
    source=tutorial("pitfall"),
    given=[
        DEFINITE,
        FULL_RANK,
        UNIT_VARIANCES,
        Phi_2 > 0,
        unit_diagonal(Phi_2),
        equal(Lambda_2 @ Phi_2 @ Lambda_2.T + Psi, Sigma),
    ],
    expect="refuted",
    instead="rotation-invariance",
)
def unit_variances_identify() -> Iterator[Witness]:
    """The tutorial warns against this reading. Unit variances choose the factors' units, not their axes. A
    rotation gives other loadings for the same Σ, and even keeps Φ = I. It changes the sizes of the loadings,
    so this is no matter of sign and order.

    Remark. If the factors may correlate, oblique transformations give yet others.
    """
    values: dict[Any, Any] = {
        Lambda: [["4/5", 0], ["4/5", 0], ["1/2", "1/2"], [0, "4/5"], [0, "4/5"]],
        Phi: [[1, 0], [0, 1]],
        Psi: [[("1/2" if i == 2 else "9/25") if i == j else 0 for j in range(5)] for i in range(5)],
        Lambda_2: [*[["12/25", "-16/25"]] * 2, ["7/10", "-1/10"], *[["16/25", "12/25"]] * 2],
        Phi_2: [[1, 0], [0, 1]],
    }
    yield Witness(equal(Lambda_2, Lambda), values)


anchor = Coordinate("i", p)
loadings = [Matrix(f"lambda_{version}", p, 1) for version in (1, 2)]
uniquenesses = [Matrix(f"Psi_{version}", p, p) for version in (1, 2)]
implied = [column @ column.T + unique for column, unique in zip(loadings, uniquenesses, strict=True)]


@claim(
    "orientation-identifies",
    "Fixing scale and orientation identifies the model",
    source=tutorial("conventions"),
    given=[
        *[anchor.T @ column > 0 for column in loadings],
        *[condition for unique in uniquenesses for condition in (unique > 0, diagonal(unique))],
        equal(*implied),
    ],
    expect="refuted",
    instead="three-items-identify",
)
def orientation_identifies() -> Iterator[Witness]:
    """The tutorial warns against this reading too. Take one factor of variance 1, with a positive loading on
    item i. Here two such models have the same Σ, and do not even agree on the determinacy ρ² = λ'Σ⁻¹λ.

    Remark. No transformation is left, so they are not two descriptions of one factor. Two items give three
    moments for four parameters, and Σ fixes only the product of the loadings.
    """
    values = {
        anchor: 0,
        loadings[0]: [["3/5"], ["3/5"]],
        uniquenesses[0]: [["16/25", 0], [0, "16/25"]],
        loadings[1]: [["9/10"], ["2/5"]],
        uniquenesses[1]: [["19/100", 0], [0, "21/25"]],
    }
    determinacies = [
        tr(column.T @ inv(covariance) @ column) for column, covariance in zip(loadings, implied, strict=True)
    ]
    yield Witness(equal(*loadings), values, showing=determinacies)


a, b, c = (Scalar(f"lambda_{item}") for item in "ijh")


second_item, third_item = Coordinate("j", p), Coordinate("h", p)
_gram = Matrix("C", p, p)
_items = (anchor, second_item, third_item)


@claim("three-items-identify", "Three items identify a loading and a uniqueness", source=ADDED)
def three_items_identify() -> Iterator[Derivation]:
    """Take one factor of variance 1 and uncorrelated errors, and three different items i, j and h, of which j
    and h have loadings that are not zero. Their covariances give the square of item i's loading. So two such
    models with the same Σ agree on it, up to the sign. They also agree on item i's uniqueness, and on the
    product of the loadings of i and j.

    Remark. So if three items load on the factor, Σ fixes Ψ, and the loadings up to one common sign.
    """
    first, second, others = Named("sigma_i_j", a * b), Named("sigma_i_h", a * c), Named("sigma_j_h", b * c)
    yield (
        calc(first * second / others)
        .eq(a**2 * (b * c) / others, by=[first.definition, second.definition])
        .eq(a**2, by=others.definition)
        .assuming(unequal(b * c, 0))
    )
    i, j, h = _items
    pairs = ((i, j), (i, h), (j, h))
    covariances = [Named(f"Sigma_{version + 1}", implied[version]) for version in (0, 1)]
    entries = [[tr(item.T @ column) for item in _items] for column in loadings]
    loaded = unequal(entries[0][1] * entries[0][2], 0)
    model = given(
        *(equal(one.T @ other, 0) for one, other in pairs),
        *(diagonal(uniquenesses[0]), loaded),
        example={loadings[0]: diagvec(_gram)},
        drawn_as=(size(p) >= 3, _gram > 0),
    )
    same = given(
        model,
        *(diagonal(uniquenesses[1]), equal(*covariances)),
        example={loadings[1]: -loadings[0], uniquenesses[1]: uniquenesses[0]},
    )

    def products(version: int, setting: Setting) -> list[Derivation]:
        """The covariance of two items is the product of their loadings."""
        column, covariance = loadings[version], covariances[version]
        return [
            calc(covariance[one, other])
            .eq(
                tr(one.T @ column) * tr(other.T @ column),
                by=[covariance.definition, diagonal(uniquenesses[version]), equal(one.T @ other, 0)],
            )
            .assuming(setting)
            for one, other in pairs
        ]

    known, covariance = products(0, model), covariances[0]
    triad = covariance[i, j] * covariance[i, h] / covariance[j, h]
    own, rival = entries
    linked = calc(covariance[j, h]).eq(own[1] * own[2], by=known[2]).ne(0, by=loaded).assuming(model)
    square = calc(own[0] ** 2).eq(triad, by=[*known, linked]).assuming(model)
    yield square
    shared = [
        calc(covariance[one, other])
        .eq(product.statement.operands[1], by=[equal(*covariances), product])
        .assuming(same)
        for (one, other), product in zip(pairs, products(1, same), strict=True)
    ]
    agree = calc(own[0] ** 2).eq(triad, by=square).eq(rival[0] ** 2, by=shared).assuming(same)
    yield agree
    yield (
        calc(uniquenesses[0][i, i])
        .eq(covariance[i, i] - own[0] ** 2, by=covariance.definition)
        .eq(covariances[1][i, i] - rival[0] ** 2, by=[equal(*covariances), agree])
        .eq(uniquenesses[1][i, i], by=covariances[1].definition)
        .assuming(same)
    )
    yield (
        calc(own[0] * own[1])
        .eq(covariance[i, j], by=known[0])
        .eq(rival[0] * rival[1], by=shared[0])
        .assuming(same)
    )
