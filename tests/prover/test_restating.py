"""A claim has the same fate whether its abbreviations are defined or assumed."""

from pathlib import Path

import pytest

import fisym
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.language import read_suite
from fisym.logic.language.claims import read_claim
from fisym.logic.terms.base import terms_in
from fisym.logic.terms.nodes import Named
from fisym.prover.restating import Restatement, restatements
from fisym.suite.grounds import conditions_of
from fisym.suite.proving import Proving

LET = {"L": "p x m", "Psi": "p x p diagonal pd", "A": "p x p", "B": "p x p", "C": "p x p", "S": "p x p pd"}
LET |= {"x": "random p", "f": "random m", "e": "random p", "a": "scalar", "b": "scalar", "j": "index p"}
FIELD_CLAIMS = Path(__file__).parents[1] / "cases" / "field-claims.toml"


def ways_to_write(statement, assume):
    claim = read_claim(statement, LET, None, assume)
    return claim, restatements(claim.setting.hypotheses, claim.links)


@pytest.mark.parametrize(
    ("statement", "assume"),
    [
        # Only the body is symmetric as written, only the variable is, both are, and neither is.
        ("inv(A).T == inv(A)", ["A == L*L.T + Psi"]),
        ("inv(S)*B.T*C.T == I(p)", ["S == C*B"]),
        ("Psi[j, j]*inv(S)[j, j] <= 1", ["S == L*L.T + Psi"]),
        ("det(A.T) == det(B)*det(C)", ["A == B*C"]),
        ("det(A) == det(B)*det(C)", ["B*C == A"]),
        ("kron(A, C) == kron(B, C) + kron(C, C)", ["A == B + C"]),
        ("diag(A*C) == diag(B*C) + diag(C*C)", ["A == B + C"]),
        ("eigmin(Psi) <= eigmin(A) <= eigmax(A)", ["A == L*L.T + Psi"]),
        ("sqrt(A)*B*sqrt(A) == I(p)", ["B == inv(A)", "A == L*L.T + Psi"]),
        ("log(b) >= 0", ["b == 1 + a", "a == tr(L*L.T)"]),
        ("cov(x, f) == L", ["x == L*f + e", "cov(f) == I(m)", "cov(e, f) == 0"]),
        ("rank(block([[A, B]])) == rank(B)", ["A == B*C"]),
        ("B*(A + C) == I(p)", ["B == inv(A + C)"]),
    ],
)
def test_the_kernel_derives_the_claim_as_written_from_its_restatement(statement, assume):
    claim, (restated, _) = ways_to_write(statement, assume)
    proving = Proving(restated, {}, 100_000)
    assert all(proving.prove_next(300_000) for _ in claim.links)
    conditions = conditions_of(claim.setting.hypotheses, claim.links, proving.theorems)
    assert list(map(str, conditions)) == ["A + C is invertible"] * ("inv(A + C)" in assume[0])
    lines = [line for part in proving.parts() for line in part.lines]
    reasons = [reason.relation for line in lines for reason in line.reasons if reason.relation is not None]
    assert Named not in map(type, terms_in([*(line.relation for line in lines), *reasons]))


@pytest.mark.parametrize(
    ("assume", "names"),
    [
        (["A == B*A*B.T + C"], []),
        (["A == B + C", "B == A*C"], ["A"]),
        (["A == B*B", "A == C*C"], ["A"]),
        (["cov(x) == A", "cov(x[j]) == a"], []),
        (["C*A*C.T == B", "A == B + Psi"], ["A"]),
        (["A == B"], ["A"]),
    ],
)
def test_only_an_equation_that_gives_a_new_variable_defines_it(assume, names):
    _, ways = ways_to_write("A == A", assume)
    assert [variable.name for variable in ways[0].names] == names


def test_a_restatement_that_its_hypothesis_does_not_warrant_is_rejected():
    claim = read_claim("det(A) == det(B)", LET, None, ["A == C"])
    (equation,) = (h for h in claim.setting.hypotheses if len(h.variables) == 2)
    (other,) = claim.links[0].right.variables
    wrong = Restatement(claim.setting.hypotheses, claim.links, {equation.left: (other, equation)})
    with pytest.raises(Rejected):
        Proving(wrong, {}, 100_000).prove_next(300_000)


def test_a_gradient_does_not_go_through_a_hypothesis():
    assert fisym.prove("grad(tr(A), B) == 0", LET, assume=["A == B*B"]).verdict == "proved"


def test_a_proof_cites_the_hypothesis_that_it_took_for_a_definition():
    result = fisym.prove("det(A) == det(Psi)*det(I(m) + L.T*inv(Psi)*L)", LET, assume=["A == L*L.T + Psi"])
    assert "A = LL' + Ψ;" in str(result).partition("Proof")[2]


def top_of_a_tower(body, height):
    let = dict.fromkeys(["B", *(f"X{level}" for level in range(height + 1))], "n x n")
    assume = [f"X{level + 1} == {body.format(f'X{level}')}" for level in range(height)]
    return fisym.prove(assume[-1], let, assume=assume)


@pytest.mark.long
@pytest.mark.parametrize(("body", "height"), [("{0}*{0} + B", 14), ("{0}*B + B*{0}.T", 30)])
def test_a_tower_of_definitions_too_large_to_write_out_is_still_proved(body, height):
    assert top_of_a_tower(body, height).verdict == "proved"


@pytest.mark.long
def test_the_search_for_a_model_gives_up_on_numbers_that_are_squared_again_and_again():
    result = top_of_a_tower("{0}*{0} + B", 30)
    assert result.verdict == "proved" or "Found no values" in result.message


def with_definitions_assumed(entry):
    table, claim = entry.table, entry.read()
    named = [term for term in terms_in([*claim.links, *claim.setting.hypotheses]) if type(term) is Named]
    let, assume = dict(table["let"]), list(table.get("assume", ()))
    for term in named:
        shape = " x ".join(map(str, term.size)) if term.shape else "scalar"
        let[term.name] = f"random {term.size[0]}" if term.is_random else shape
        assume.append(f"{term.name} == {table['define'][term.name]}")
    return table["statement"], let, None, assume


DEFINING = {
    entry.table["id"]: entry
    for entry in read_suite(FIELD_CLAIMS)
    if {"let", "define"} <= entry.table.keys() and "grad" not in entry.table["statement"]
}


@pytest.mark.long
@pytest.mark.parametrize("name", DEFINING)
def test_the_fields_claims_keep_their_verdicts_and_conditions(name):
    table = DEFINING[name].table
    defined = fisym.prove(table["statement"], table["let"], table["define"], table.get("assume", ()))
    assumed = fisym.prove(*with_definitions_assumed(DEFINING[name]))
    assert (assumed.verdict, len(assumed.conditions)) == (defined.verdict, len(defined.conditions))
