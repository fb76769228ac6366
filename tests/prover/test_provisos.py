"""A result is under a condition only if its hypotheses do not imply it."""

import pytest

import fisym

RANDOM = dict.fromkeys(["z", "t", "e"], "random 1") | {"a": "scalar"}
PATHS = {"B": "n x n", "S": "n x n pd", "T": "n x n psd", "y": "random n", "u": "random n"}
SCORES = {"w": "p x 1 full-column-rank", "S": "p x p pd", "x": "random p", "v": "p x 1"}


@pytest.mark.parametrize(
    ("statement", "let", "needed", "others"),
    [
        ("cov(z, t)/cov(z, t + e) == 1", RANDOM, "cov(z, t) != 0", ["cov(z, e) == 0"]),
        ("cov(t)/cov(t, a*t + e) == 1/a", RANDOM, "cov(t) > 0", ["cov(t, e) == 0", "a != 0"]),
        ("corr(w.T*inv(S)*x, 2*w.T*inv(S)*x) == 1", SCORES, "cov(x) == S", []),
        ("y == inv(I(n) - B)*u", PATHS, "cov(u) == S + T", ["y == B*y + u"]),
        ("y == -inv(B - I(n))*u", PATHS, "cov(u) == S", ["y == B*y + u"]),
        ("inv(cov(y))*cov(y) == I(n)", PATHS, "cov(u) == S", ["B*y == u"]),
    ],
)
def test_a_proviso_stands_only_where_it_is_not_implied(statement, let, needed, others):
    implied, assumed = (fisym.prove(statement, let, assume=own + others) for own in ([needed], []))
    assert (implied.verdict, implied.conditions) == ("proved", ())
    assert assumed.verdict == "proved" and assumed.conditions
