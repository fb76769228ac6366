import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fisym
from fisym.logic.kernel.laws import LAWS
from fisym.logic.kernel.lemmas import as_law
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.terms.relations import symmetric
from fisym.logic.terms.schema import P, Q, c
from fisym.logic.terms.setting import Setting
from fisym.logic.terms.vocabulary import absolute
from fisym.prover.checking import Checker, StepFailed
from fisym.prover.derivations import cases, show
from fisym.prover.schedule import SCHEDULE
from fisym.prover.textbook import AXIOMS, BrokenLemma, law, lemma, library, theories
from tests.source import imported

PROVER = Path(fisym.__file__).parent / "prover"

LEMMAS = [lemma for theory in theories().values() for lemma in theory]


@pytest.mark.parametrize("lemma", LEMMAS, ids=lambda lemma: lemma.name)
def test_the_kernel_proves_what_the_lemma_states(lemma):
    theorem = lemma.theorem
    assert (theorem.hypotheses, theorem.conclusion) == (lemma.hypotheses, lemma.conclusion)
    assert not theorem.cites


def test_no_two_have_one_name():
    assert len(library().by_name) == len(AXIOMS) + len(LEMMAS)


def test_no_two_have_one_statement():
    laws = [law for law in library().by_name.values() if not law.every]
    assert len({(law.hypotheses, law.conclusion) for law in laws}) == len(laws)


def test_a_proof_may_not_rest_on_more_than_the_hypotheses():
    theorem = (
        Checker(Setting((P >= 0, Q >= 0)), library(), SCHEDULE, 10_000, False)
        .derive(show(P + Q >= 0))
        .theorem
    )
    assert as_law(theorem, "sum", "", [Q >= 0, P >= 0, P > Q]).hypotheses == (Q >= 0, P >= 0, P > Q)
    for too_few in ([P >= 0], [P >= 0, symmetric(Q)]):
        with pytest.raises(Rejected):
            as_law(theorem, "sum", "", too_few)


def test_a_law_about_every_index_cannot_lose_that_proviso():
    with pytest.raises(Rejected):
        as_law(LAWS["columns"], "columns", "", LAWS["columns"].hypotheses)


def test_a_false_lemma_is_never_a_theorem(monkeypatch):
    monkeypatch.setattr("fisym.prover.textbook._THEORIES", {})
    monkeypatch.setattr("fisym.prover.textbook._STEPS", 20_000)

    @lemma("wishful", P >= 0, Q >= 0, P >= Q)
    def wishful():
        return law("sum", P=P, Q=Q)

    with pytest.raises(BrokenLemma, match="wishful"):
        _ = wishful.theorem


def test_each_case_must_reach_the_conclusion():
    def derived(if_false):
        checker = Checker(Setting(), library(), SCHEDULE, 20_000, False)
        return checker.derive(
            cases(c <= absolute(c), c >= 0, law("root-unique", P=c, Q=absolute(c)), if_false)
        )

    assert derived([]).theorem.hypotheses == ()
    with pytest.raises(StepFailed):
        Checker(Setting(), library(), SCHEDULE, 20_000, False).derive(cases(c >= 0, c >= 0, [], []))


@pytest.mark.long
def test_a_proof_costs_the_same_whether_or_not_its_lemmas_were_proved_before():
    code = """
from fisym.logic.language.claims import read_claim
from fisym.prover.automatic import find_proof, open_scope
claim = read_claim("inv(diag(A + B)) <= diag(inv(A + B))", {"A": "n x n pd", "B": "n x n psd"}, None, ())
for _ in range(2):
    scope = open_scope(claim.setting.hypotheses, claim.links)
    print(bool(find_proof(scope, claim.links[0], 500_000)), scope.budget.spent)
"""
    first, second = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert first == second and first.startswith("True")


def imports_of(module, for_types=True):
    path = PROVER.joinpath(*module.split(".")).with_suffix(".py")
    own = (name for name in imported(path, for_types) if name.startswith("fisym.prover."))
    names = [name.removeprefix("fisym.prover.") for name in own]
    found = (candidate for name in names for candidate in (name, name.rpartition(".")[0]))
    return {name for name in found if name and PROVER.joinpath(*name.split(".")).with_suffix(".py").exists()}


def test_the_engine_imports_no_tactic_and_no_lemma():
    engine, pending = set(), ["prover"]
    while pending:
        engine.add(module := pending.pop())
        pending += imports_of(module) - engine
    above = ("tactics", "inequalities", "determinants", "lemmas", "schedule", "textbook")
    assert "matcher" in engine and not [module for module in engine if module.startswith(above)]


def test_no_import_goes_in_a_circle_at_run_time():
    modules = [".".join(path.relative_to(PROVER).with_suffix("").parts) for path in PROVER.rglob("*.py")]
    graph = {module: imports_of(module, for_types=False) for module in modules}
    order = list(TopologicalSorter(graph).static_order())
    assert order.index("matcher") < order.index("prover") < order.index("schedule")
