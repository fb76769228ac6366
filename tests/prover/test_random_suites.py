"""Random claims of every kind that a Python suite can state get no wrong verdict from `verify`.

To run them for a time, from a seed: python -m tests.prover.test_random_suites SECONDS [SEED]
"""

import itertools
import math
import pickle
import sys
import time
from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import fisym
from fisym import authoring as a
from fisym.errors import InputError
from fisym.instances.refuting import counterexamples
from fisym.logic.language.claims import read_claim
from fisym.logic.terms.nodes import Coordinate
from fisym.logic.terms.relations import Comparison
from tests.prover.own_judgement import is_counterexample, models, truth, truths
from tests.prover.random_claims import random_claim, with_a_contradiction

SHORT_BUDGETS = {
    "fisym.instances.models.finding.MODEL_STEPS": 6000,
    "fisym.instances.refuting.counterexamples.SEARCH_STEPS": 3000,
    "fisym.suite.vacuity._STEPS_FOR_A_CAUSE": 0,
    "fisym.suite.decide.PROOF_STEPS": 12_000,
    "fisym.suite.decide._OPENING_STEPS": 10_000,
    "fisym.suite.decide.hints": lambda *_: [],
    "fisym.suite.checker.STEPS": 10_000,
    "fisym.suite.limits.search._STEPS": 20_000,
}
TINY = (Fraction(1, 10**45), Fraction(1, 10**200), Fraction(1, 10**3000))


def shorten_budgets(monkeypatch):
    for name, value in SHORT_BUDGETS.items():
        monkeypatch.setattr(name, value)
    for depth in ("brief", "thorough"):
        monkeypatch.setitem(counterexamples._BUDGETS, depth, counterexamples._Budget(2000, 20, 2000, 4))


def verified(content, given=()):
    result = fisym.verify(a.claim("random", given=given)(lambda: content), examples=0)[0]
    assert "fault in fisym" not in result.message, result.message
    if result.verdict == "refuted":
        assert pickle.loads(pickle.dumps(result)).to_json() == result.to_json()
    return result


def read(write, random):
    while True:
        claim = write(random)
        try:
            statement = read_claim(claim.statement, claim.let, None, claim.assume)
        except InputError:
            continue
        return claim, statement.setting, statement.links[0]


def in_any_form(random, setting, link):
    """Searched for, derived in a step, or derived under hypotheses of its own. Some bring a wrong recipe."""
    drawn = sorted((v for v in link.variables if not (v.is_random or type(v) is Coordinate)), key=str)
    if drawn and random.random() < 0.2:
        variable = random.choice(drawn)
        setting = a.given(
            setting, example={variable: a.sqrt(2) * (a.Z(*variable.size) if variable.shape else 1)}
        )
    form = random.randrange(4)
    if form < 2:
        return verified(link, setting)
    step = a.show(link, by=list(setting.hypotheses))
    return verified(step, setting) if form == 2 else verified(step.assuming(setting))


def stated(random):
    claim, setting, link = read(random_claim, random)
    result = in_any_form(random, setting, link)
    if result.verdict == "proved":
        assert False not in set(truths(claim, random)), f"proved and false: {claim}"
    if result.verdict == "refuted":
        assert not claim.meant_true, f"refuted, though true by construction: {claim}"
        found = result.counterexample
        assert not found.instance.exact or is_counterexample(claim, found.to_json()), (
            f"wrongly refuted: {claim}"
        )
    return result


def contradictory(random):
    claim, setting, link = read(with_a_contradiction, random)
    result = in_any_form(random, setting, random.choice([link, setting.hypotheses[-1]]))
    assert result.verdict in ("error", "open"), f"{result.verdict} without a model: {claim}"
    return result


def witnessed(random):
    """A witness refutes just when the tests' own evaluator says so, and never when it is ill-formed."""
    values = None
    while not values:
        claim, setting, link = read(random_claim, random)
        values = next(models(claim, random), None)
    variables = sorted(link.variables.union(*[h.variables for h in setting.hypotheses]), key=str)
    offered = {v: values[v.name].index([1]) if type(v) is Coordinate else values[v.name] for v in variables}
    sizes = {name: values[name][0][0] for name in "nk"}
    flaw = random.randrange(8)
    if flaw == 0:
        sizes[random.choice("nk")] = random.choice([0, -1, Fraction(1, 2)])
    if flaw == 1:
        offered[a.Named("side", link.operands[0])] = 1
    result, expected = verified(a.Witness(link, offered, dimensions=sizes), setting), truth(claim, values)
    if flaw < 2:
        assert result.verdict == "error", f"an ill-formed witness is taken: {claim}"
    elif expected in (True, "undefined"):
        assert result.verdict != "refuted", f"wrongly refuted: {claim} at {values}"
    elif expected is False and "not shown" not in result.message and "no meaning" not in result.message:
        assert result.verdict in ("refuted", "error"), f"a witness is turned down: {claim} at {values}"
    return result


def transcendental(random):
    """A hypothesis about a rising function of t, a hair to one side of a point, settles that side of t."""
    t, point = a.Scalar("t"), Fraction(random.randint(1, 9), 10)
    rising = random.choice(
        [a.normal_cdf, a.exp, a.log, a.sqrt, a.sin, lambda x: -a.cos(x), lambda x: -a.arccos(x)]
    )
    sign, shift = random.choice(["<", "<=", ">", ">="]), random.choice([-1, 0, 1]) * random.choice(TINY)
    hypotheses = [t > 0, t < 1, Comparison(sign, rising(t), rising(point + shift))]
    is_true = shift == 0 or math.copysign(1, shift.numerator) == (1 if ">" in sign else -1)
    result = verified(Comparison(sign, t, point), hypotheses)
    assert result.verdict != ("refuted" if is_true else "proved"), hypotheses
    return result


def limit(random):
    """A ratio of polynomials tends to that of its leading terms, if the hypotheses let the driver grow."""
    t, (n,) = a.Scalar("t"), a.dimensions("n")
    unit = a.Matrix("R", n, n)
    top, bottom = random.randint(0, 3), random.randint(1, 3)
    offset = random.choice([0, 0, 1, *TINY[:2]])
    tie, can_grow = random.choice(
        [
            ([], True),
            ([t > 10**50], True),
            ([a.unit_diagonal(unit), a.equal(t, a.tr(unit))], True),
            ([t < 10**100], False),
            ([a.equal(t, a.size(n)), a.size(n) <= 1000], False),
            ([a.log(t) < 1000], False),
        ]
    )
    function = (top * t**2 + random.randint(-2, 2) * t) / (bottom * t**2 + 1)
    statement = a.tends(function, t, Fraction(top, bottom) + offset, fixed=[])
    result = verified(random.choice([statement, a.show(statement)]), [t > 0, *tie])
    allowed = "open" if not can_grow else "refuted" if offset else "proved"
    assert result.verdict in (allowed, "open", "error"), (statement, tie)
    return result


KINDS = [stated] * 7 + [contradictory] * 5 + [witnessed] * 6 + [transcendental, limit]


def outcome(seed, number):
    kind = KINDS[number % len(KINDS)]
    return kind.__name__, kind(Random(f"{seed} {number}")).verdict


@pytest.mark.parametrize("count", [60, pytest.param(400, marks=pytest.mark.long)])
def test_no_random_suite_gets_a_wrong_verdict(count, monkeypatch):
    shorten_budgets(monkeypatch)
    seen = {outcome(count, number) for number in range(count)}
    assert seen >= {
        ("stated", "proved"),
        ("stated", "refuted"),
        ("contradictory", "error"),
        ("witnessed", "refuted"),
    }


@pytest.mark.long
def test_a_judge_that_rounds_would_be_noticed(monkeypatch):
    shorten_budgets(monkeypatch)
    monkeypatch.setattr("fisym.numeric.exact.Exact._too_close_to_tell", lambda *_: True)
    with pytest.raises(AssertionError, match="without a model"):
        for number in range(200):
            contradictory(Random(number))


def main(seconds, seed=0):
    """Prints each fault, and then the counts."""
    shorten_budgets(pytest.MonkeyPatch())
    counts, end = Counter(), time.monotonic() + seconds
    for number in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count()):
        try:
            counts[outcome(seed, number)] += 1
        except Exception as error:
            print(f"FAULT {number} {type(error).__name__}: {error}", flush=True)
            counts["fault", ""] += 1
    for (kind, verdict), number in sorted(counts.items()):
        print(f"{number:>8,} {kind} {verdict}")
    return counts["fault", ""] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
