import pytest

import fisym
from fisym.instances.refuting.counterexamples import Search
from fisym.instances.refuting.mutations import mutations
from fisym.instances.refuting.near_misses import slips, special_cases
from fisym.logic.language import read_claim

LET = {"A": "n x n pd", "B": "n x n", "X": "n x k"}
LET |= {"i": "index n", "j": "index n", "u": "random n", "v": "random n"}


def link(statement, define=None):
    return read_claim(statement, LET, define).links[0]


def test_mutations_are_the_well_formed_single_changes_with_the_likeliest_first():
    expected = [
        "X.T*A.T*B == X.T",
        "X.T*A*B.T == X.T",
        "X.T*B*A == X.T",
        "-(X.T*A*B) == X.T",
        "X.T*A*B == -X.T",
    ]
    found = [m.relation for m in mutations(link("X.T*A*B == X.T")) if m.kind in ("sign", "transpose", "swap")]
    assert found == list(map(link, expected))


@pytest.mark.parametrize(
    ("written", "mutant"),
    [
        ("inv(A) == B", "A**-2 == B"),
        ("A**-2 == B", "inv(A) == B"),
        ("sqrt(A) == B", "A == B"),
        ("kron(A, B) == 0", "kron(B, A) == 0"),
        ("vec(A*B) == 0", "vec(B*A) == 0"),
        ("hadamard(A, B) == A", "hadamard(A, B.T) == A"),
        ("diag(B) == A", "B == A"),
        ("pinv(X) == X.T*A", "X.T == X.T*A"),
        ("eigmin(A) == 1", "eigmax(A) == 1"),
        ("norm(X) == 1", "frobenius(X) == 1"),
        ("rank(B) == 1", "tr(B) == 1"),
        ("log(det(A)) == 1", "det(A) == 1"),
        ("grad(tr(B*B), B) == B.T", "grad(tr(B*B), B) == 2*B.T"),
        ("B[i, j] == 1", "B[j, i] == 1"),
        ("B[i, i] == A[i, j]", "B[i, j] == A[i, j]"),
        ("cov(u, v) == A", "cov(v, u) == A"),
    ],
)
def test_every_operator_has_its_mutants(written, mutant):
    assert link(mutant) in [mutation.relation for mutation in mutations(link(written))]


@pytest.mark.parametrize(
    ("statement", "hint"),
    [
        ("grad(tr(inv(Psi)), Psi) == -inv(Psi)", "with Ψ⁻² for Ψ⁻¹ on the right side"),
        ("grad(tr(Lambda.T*Lambda), Lambda) == Lambda", "with 2Λ for Λ on the right side"),
    ],
)
def test_hints_find_a_wrong_power_or_factor(statement, hint):
    assert hint in fisym.prove(statement).message


@pytest.mark.parametrize(
    "statement",
    ["tr(Phi) >= 1", "tr(Phi) + 1 <= tr(Phi + Phi)", "Phi >= inv(Phi)", "Phi >= Phi + Phi*Phi - 2*I(m)"],
)
def test_no_repair_is_offered_that_merely_loosens_a_bound(statement):
    result = fisym.prove(statement)
    assert result.verdict == "refuted" and "It is true with" not in result.message


def test_a_definition_is_changed_everywhere_and_only_on_request():
    original, changed = (link("K*K == K", {"K": body}) for body in ("A*B", "B*A"))
    assert changed not in [mutation.relation for mutation in mutations(original)]
    found = {m.relation: m.description for m in mutations(original, [original.right])}
    assert found[changed] == "with BA for AB in the definition of K"


@pytest.mark.parametrize(
    ("statement", "meant"),
    [
        ("inv(A*B) == inv(A)*inv(B)", "inv(A*B) == inv(B)*inv(A)"),
        ("(A*X).T == X.T*A + X.T*(B + B)", "(A*X).T == X.T*A + X.T*(B - B)"),
        ("(B*X).T == X.T*B", "(B*X).T == X.T*B.T"),
        ("inv(A) - inv(B) == inv(A)*(A + B)*inv(B)", "inv(A) + inv(B) == inv(A)*(A + B)*inv(B)"),
        ("A + inv(A) > 2*I(n)", "A + inv(A) >= 2*I(n)"),
        ("inv(A + I(n)) >= I(n)", "inv(A + I(n)) < I(n)"),
    ],
)
def test_the_claim_that_was_meant_is_offered_unless_it_merely_cancels(statement, meant):
    claim = read_claim(statement, LET)
    offered = [comparison for _, _, comparison in slips(claim.setting, claim.links[0])]
    assert (link(meant) in offered) == ("B - B" not in meant)


@pytest.mark.parametrize(
    ("statement", "description"),
    [
        ("det(Sigma) == det(Psi)*det(I(m) + Lambda.T*inv(Psi)*Lambda)", "for Φ = I"),
        ("det(Phi) == tr(Phi)", "for m = 1"),
    ],
)
def test_special_cases(statement, description):
    claim = read_claim(statement)
    assert next(special_cases(claim.setting, claim.links[0]))[0] == description


def test_a_slip_under_a_root_must_leave_its_matrix_symmetric():
    # Any order of the factors is true for n = 1, and undefined on most larger matrices.
    claim = read_claim("sqrt(A*C*A) == A*sqrt(C)", dict.fromkeys("AC", "n x n pd"))
    search = Search(claim.setting, claim.links)
    assert search.find("quick")
    failing = search.unshrunk

    def swaps(instances):
        return [text for text, _, _ in slips(claim.setting, claim.links[0], instances) if "for ACA" in text]

    assert swaps([]) and not swaps(failing)
