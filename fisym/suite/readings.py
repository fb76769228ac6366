"""False readings that bring their own counterexample. Whether it is one is computed here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from fisym.errors import InputError
from fisym.logic.terms.nodes import Term, Variable, as_term
from fisym.logic.terms.relations import Relation, equal
from fisym.logic.terms.setting import Setting
from fisym.logic.terms.vocabulary import block
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.instance import Instance
from fisym.numeric.judge import Counterexample, Judge
from fisym.numeric.matrices import is_exact
from fisym.suite.claims import Claim
from fisym.suite.grounds import as_refuted
from fisym.suite.records.verdicts import Finding
from fisym.suite.results import Result


@dataclass(frozen=True, eq=False)
class Witness:
    """Values that should meet the claim's hypotheses, and on which `reading` should be false.

    The values, `dimensions` and `gram` are read by `Instance.of`. The result shows what each term in
    `showing` comes to there.
    """

    reading: Relation
    values: Mapping[Variable, Any]
    showing: Sequence[Term] = ()
    dimensions: Mapping[Any, int] = field(default_factory=dict)
    gram: Any = None


@dataclass(frozen=True, eq=False)
class Observation:
    """A fact about a limit or a graph that a witness rests on. `holds` is the outcome of computing it."""

    holds: bool
    words: str
    formula: Any = None


def judge_reading(claim: Claim) -> Result:
    """`refuted` if every witness is a counterexample and every observation holds, and otherwise `open`."""
    witnesses = [item for item in claim.content if isinstance(item, Witness)]
    if not witnesses or not all(isinstance(item, Witness | Observation) for item in claim.content):
        raise InputError("A false reading needs a Witness, and beside it can have only Observations.")
    statement = tuple(dict.fromkeys(witness.reading for witness in witnesses))
    found: list[Counterexample] = []
    findings: list[Finding] = []
    for item in claim.content:
        if isinstance(item, Observation):
            if not item.holds:
                message = f"The counterexample needs what is not so: {item.words}"
                return claim.result("open", statement=statement, message=message)
            findings.append(Finding(item.words, item.formula))
            continue
        judge = Judge(Instance.of(item.values, item.dimensions, item.gram))
        counterexample = judge.counterexample(claim.setting.hypotheses, item.reading)
        if counterexample is None:
            message = f"{judge.instance} is no counterexample: {_flaw(claim.setting, item.reading, judge)}."
            return claim.result("open", statement=statement, message=message)
        found.append(counterexample)
        findings += [_shown(term, judge) for term in item.showing]
    return as_refuted(claim.result("open", statement=statement, findings=tuple(findings)), found[0])


def _flaw(setting: Setting, reading: Relation, judge: Judge) -> str:
    for condition in (*setting.hypotheses, *reading.side_conditions):
        try:
            if not judge.truth(condition):
                return f"it is not shown to meet the hypothesis {condition}"
        except Undefined:
            return f"the hypothesis {condition} has no meaning there"
    if judge.truth(reading) is None:
        return f"it is not shown to break {reading}"
    return f"it does not break {reading}"


def _shown(term: Term, judge: Judge) -> Finding:
    try:
        value = judge.value(term)
    except (Undefined, Undecided) as error:
        raise InputError(f"Cannot show {term}. {error}") from None
    if term.is_random or not is_exact(value):
        raise InputError(f"Cannot show {term}, which is not a rational number or matrix here.")
    rows = [[Fraction(int(entry.p), int(entry.q)) for entry in row] for row in value.tolist()]
    if term.shape is None:
        return Finding("Here", equal(term, rows[0][0]))
    return Finding(f"Here {term} is", as_term(rows[0][0]) if len(rows) == len(rows[0]) == 1 else block(rows))
