"""A suite's assumptions, where a claim's own names would take their meaning away."""

import pytest

import fisym

OWN_SIGMA = 'let = { Sigma = "p x p pd" }'
WITH_LOADINGS = 'let = { Sigma = "p x p pd", L = "p x m" }'


@pytest.fixture
def decided(tmp_path):
    def decide(shared, own, statement):
        path = tmp_path / "mine.toml"
        path.write_text(f'{shared}\n[[claim]]\nid = "a"\n{own}\nstatement = "{statement}"')
        return fisym.verify(path, symbolic_only=True)[0]

    return decide


@pytest.mark.parametrize(
    "shared",
    [
        'assume = ["diagonal(Psi)"]',
        'assume = ["J > I(m)", "Phi == I(m)"]',
        'assume = ["Gamma > 0"]',
        'define = { R = "inv(Psi)" }\nassume = ["diagonal(R)"]',
        'assume = ["cov(x) >= I(p)"]',
    ],
)
@pytest.mark.parametrize("own", [OWN_SIGMA, WITH_LOADINGS])
def test_a_claim_with_its_own_sigma_is_decided(decided, shared, own):
    term = "Sigma + L*L.T" if "L =" in own else "Sigma"
    assert decided(shared, own, f"{term} > 0").verdict == "proved"
    refuted = decided(shared, own, f"{term} >= I(p)")
    assert refuted.verdict == "refuted" and refuted.counterexample.to_json()["dimensions"]["p"] >= 2


@pytest.mark.parametrize(
    ("shared", "own", "statement"),
    [
        ('assume = ["diagonal(Psi)"]', 'let = { Phi = "m x m pd" }', "Phi >= I(m)"),
        ('assume = ["diagonal(Psi)"]', 'let = { Lambda = "p x m" }', "Lambda.T*Lambda > 0"),
        ('assume = ["diagonal(Psi)"]', 'let = { A = "p x p" }\ndefine = { Phi = "A*A.T" }', "Phi > 0"),
        ('assume = ["diagonal(Psi)"]', 'let = { A = "p x p pd", m = "scalar" }', "m*A > 0"),
        ('assume = ["J > I(m)"]', 'let = { A = "m x m" }', "A == A.T"),
        ('assume = ["J > I(m)"]', 'let = { A = "m x m" }', "A == 0"),
        ('assume = ["diagonal(Psi)"]', 'let = { A = "p x p pd" }', "tr(A) > m"),
        ('let = { Q = "n x k" }\nassume = ["Q.T*Q == I(k)"]', 'let = { n = "scalar" }', "n*I(k) > 0"),
        ('let = { Q = "n x k full-column-rank" }', 'let = { n = "scalar" }', "n*I(k) > 0"),
    ],
)
def test_a_false_claim_is_refuted_whichever_name_it_takes(decided, shared, own, statement):
    assert decided(shared, own, statement).verdict == "refuted"


@pytest.mark.parametrize(
    ("shared", "own", "statement"),
    [
        ('assume = ["diagonal(Psi)"]', 'let = { Sigma = "p x 1" }', "det(Sigma*Sigma.T) == 0"),
        ('assume = ["Psi == I(p)", "tr(Psi) == 4"]', OWN_SIGMA, "det(-Sigma) > 0"),
        (
            'assume = ["Psi == I(p)", "tr(Psi) == 4"]',
            'let = { A = "p x p", m = "scalar" }',
            "det(m*A) == det(-m*A)",
        ),
        ('let = { A = "p x p" }\nassume = ["A == Psi"]', OWN_SIGMA, "A + Sigma > 0"),
        (
            'let = { Q = "3 x k full-column-rank", B = "n x k" }',
            'let = { n = "scalar" }',
            "n*n*tr(I(k)) <= 3*n*n",
        ),
        (
            'let = { Q = "k x n + 1" }\nassume = ["Q.T*Q == I(n + 1)"]',
            'let = { n = "k x 1" }',
            "det(n*n.T) == 0",
        ),
    ],
)
def test_those_assumptions_still_rule_out_sizes_and_values(decided, shared, own, statement):
    assert decided(shared, own, statement).verdict in ("proved", "open")


def test_the_models_matrices_are_not_the_claims(decided):
    result = decided('assume = ["diagonal(Psi)"]', 'let = { Lambda = "p x m" }', "Lambda.T*Lambda > 0")
    assert not any("rank" in str(hypothesis) for hypothesis in result.hypotheses)


@pytest.mark.parametrize(
    ("shared", "own", "statement", "name"),
    [
        ('assume = ["Sigma > Psi"]', OWN_SIGMA, "Sigma >= I(p)", "Psi"),
        (
            'assume = ["J > I(m)"]',
            'let = { Lambda = "p x m", Psi = "p x p pd" }',
            "Lambda.T*Psi*Lambda > 0",
            "J",
        ),
        ('define = { R = "inv(Psi)" }', OWN_SIGMA, "Sigma >= R", "Psi"),
    ],
)
def test_what_mixes_the_two_models_is_an_error(decided, shared, own, statement, name):
    result = decided(shared, own, statement)
    assert result.verdict == "error" and f"Unknown name {name}" in result.message
