"""A conditional probability varies with its condition, so nothing may treat it as a constant."""

import pytest

import fisym
from fisym.authoring import RandomVector, ball_mass, claim, cov, dimensions, equal, mean_square, show, tail

(n,) = dimensions("n")
u, w = RandomVector("u", n), RandomVector("w", n)
q = 1 + ball_mass(u, 1, w) ** 2


@pytest.mark.parametrize(
    "relation",
    [
        equal(cov(q * u, w), q * cov(u, w)),
        equal(cov(u / q, w), cov(u, w) / q),
        tail(u, q) <= mean_square(u) / q**2,
        equal(ball_mass(u, q, w), ball_mass(u, q, w)),
    ],
    ids=str,
)
def test_a_conditional_probability_is_no_constant(relation):
    (result,) = fisym.verify(claim("a")(lambda: show(relation)), symbolic_only=True)
    assert result.verdict == "error" and "may be random itself" in result.message


def test_it_may_scale_what_is_not_random():
    (result,) = fisym.verify(
        claim("a")(lambda: show(equal(q * cov(u, w), cov(u, w) * q))), symbolic_only=True
    )
    assert result.verdict == "proved"
