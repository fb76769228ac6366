"""No random claim is both proved and false, or refuted by values that do not refute it.

To run N claims from a seed: python -m tests.prover.test_random_claims N [SEED [STEPS]]
"""

import sys
from collections import Counter
from itertools import count, islice
from random import Random

import pytest

import fisym
from fisym.errors import InputError
from fisym.instances.refuting.counterexamples import find_counterexample
from fisym.logic.language.claims import read_claim
from fisym.logic.operators.table import FUNCTIONS
from fisym.prover.automatic import find_proof, open_scope
from tests.prover.own_judgement import is_counterexample, truths
from tests.prover.random_claims import RIGHT, WRONG, random_claim

STEPS = 4000


def kernel_theorem(statement, steps):
    """Asks the proof search directly, since `prove` would let no claim through that it can refute."""
    try:
        scope = open_scope(statement.setting.hypotheses, statement.links)
        fact = find_proof(scope, statement.links[0], steps)
    except InputError:
        return None
    if fact is None:
        return None
    theorem = scope.conclude(statement.links[0], fact)
    written = (*statement.setting.hypotheses, *statement.links)
    needed = {condition for relation in written for condition in relation.side_conditions}
    conditions = set(theorem.hypotheses) - set(written[:-1]) - scope.workspace.symmetries
    assert conditions <= needed, "the theorem rests on something that nobody assumed"
    return theorem, conditions


def judge(claim, statement, random, steps=STEPS):
    """What became of the claim. Fails an assertion if fisym was wrong about it."""
    proof = kernel_theorem(statement, steps)
    seen = set()
    for truth in truths(claim, random):
        seen.add(truth)
        if truth is False:
            break
    if proof:
        assert False not in seen, "proved and false"
        assert proof[1] or "undefined" not in seen, "proved with no condition, yet undefined on a model"
        return "proved" if seen - {"undefined"} else "proved, no model drawn"
    if found := find_counterexample(statement.setting, statement.links, "quick"):
        assert not claim.meant_true, "refuted, though true by construction"
        assert is_counterexample(claim, found.to_json()), "refuted by values that do not refute it"
        return "false, refuted"
    if False in seen:
        return "false, not refuted quickly"
    return "open, no model drawn" if not seen - {"undefined"} else "open, not seen to fail"


def well_formed_claims(seed):
    """Each with its own stream, so that one claim can be made again from its number."""
    for number in count():
        random = Random(f"{seed} {number}")
        claim = random_claim(random)
        try:
            yield claim, read_claim(claim.statement, claim.let, None, claim.assume), random
        except InputError:
            continue


@pytest.mark.parametrize("claims", [40, pytest.param(300, marks=pytest.mark.long)])
def test_no_random_claim_is_both_proved_and_false(claims):
    counts = Counter()
    for claim, statement, random in islice(well_formed_claims(claims), claims):
        try:
            outcome = judge(claim, statement, random)
        except Exception as error:
            error.add_note(str(claim))
            raise
        assert not (claim.meant_true and outcome.startswith("false")), claim
        counts[outcome] += 1
    assert counts["proved"] > claims / 5 and counts["false, refuted"] > claims / 10, counts


@pytest.mark.long
def test_prove_agrees_with_the_models():
    verdicts = Counter()
    for claim, statement, random in islice(well_formed_claims(1), 60):
        expected = {"proved": "proved", "false, refuted": "refuted"}.get(judge(claim, statement, random))
        if expected:
            assert fisym.prove(claim.statement, claim.let, assume=claim.assume).verdict == expected, claim
            verdicts[expected] += 1
    assert min(verdicts["proved"], verdicts["refuted"]) > 10


@pytest.mark.long
def test_the_judge_would_notice_a_wrong_proof(monkeypatch):
    monkeypatch.setattr(sys.modules[__name__], "kernel_theorem", lambda *_: (None, {"a condition"}))
    noticed = 0
    for claim, statement, random in islice(well_formed_claims(2), 60):
        try:
            judge(claim, statement, random)
        except AssertionError:
            noticed += 1
    assert noticed > 15


def test_the_rules_cover_each_kind_of_term():
    for word in (*[f"{name}(" for name in FUNCTIONS], ".T", "[", ">=", " > ", " != ", " if "):
        assert any(word in rule for rule in RIGHT) and any(word in rule for rule in WRONG), word


def main(claims, seed=0, steps=STEPS):
    """Prints each fault, and each claim that was meant to be true and was not proved. Then the counts."""
    counts = Counter()
    for claim, statement, random in islice(well_formed_claims(seed), claims):
        try:
            outcome = judge(claim, statement, random, steps)
        except Exception as error:
            outcome = f"FAULT {type(error).__name__}: {error}"
        if outcome.startswith("FAULT") or (claim.meant_true and not outcome.startswith("proved")):
            print(f"{outcome}\t{claim}", flush=True)
        counts[outcome] += 1
    for outcome, number in counts.most_common():
        print(f"{number:>8,} {outcome}")
    return any(outcome.startswith("FAULT") for outcome in counts)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
