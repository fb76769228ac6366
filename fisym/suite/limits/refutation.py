"""Refutes a limit by a family. Exact computation says what holds there, and the kernel proves it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from fisym.errors import InputError
from fisym.instances.families import as_formula
from fisym.logic.kernel.limits import LIMITS
from fisym.logic.kernel.polynomials import Rejected
from fisym.logic.terms.nodes import Term, as_term
from fisym.logic.terms.relations import Relation, Tends, equal, oo, tends, unequal
from fisym.logic.terms.setting import Setting
from fisym.logic.terms.vocabulary import size
from fisym.numeric import germs
from fisym.prover.budget import Exhausted
from fisym.suite.claims import Claim
from fisym.suite.limits.computation import Computation
from fisym.suite.limits.growth import held
from fisym.suite.limits.members import Member
from fisym.suite.records.families import Family, Refutation
from fisym.suite.results import Result


class NoRefutation(Exception):
    """Says what is wrong with a family."""


def judge_families(claim: Claim) -> Result:
    """`refuted` if every family of a false reading refutes it, and otherwise `open`."""
    if not all(isinstance(item, Family) and isinstance(item.reading, Tends) for item in claim.content):
        raise InputError("A Family refutes a limit, and can stand only beside other families.")
    result = claim.result("open", statement=tuple(dict.fromkeys(f.reading for f in claim.content)))
    try:
        return as_refuted(result, [refutation(claim.setting, family) for family in claim.content])
    except NoRefutation as flaw:
        return claim.result("open", statement=result.statement, message=str(flaw))


def as_refuted(result: Result, refutations: Sequence[Refutation]) -> Result:
    return replace(result, verdict="refuted", families=tuple(refutations), cites=(LIMITS,))


def refutation(setting: Setting, family: Family) -> Refutation:
    """Raises `NoRefutation` unless the judge of families and the kernel agree that this is one."""
    limit, hypotheses = family.reading, setting.hypotheses
    member = Member(family, [*hypotheses, limit])
    fixed = held(limit, hypotheses)
    if not member.members.is_sequence(hypotheses, limit, fixed):
        raise NoRefutation(
            "The family is not shown to meet the hypotheses, to keep the fixed names constant and to move "
            f"{limit.driver}."
        )
    if not member.members.refutes(hypotheses, limit, fixed):
        raise NoRefutation(f"The family does not keep {limit.function} away from the limit.")
    with suppress(InputError, Rejected, Exhausted):
        start = member.start([*hypotheses, *limit.function.side_conditions, *limit.driver.side_conditions])
        if found := _proved_from(start, member, hypotheses, limit):
            return found
    values = ", ".join(f"{name} = {value}" for name, value in (*member.sizes.items(), *member.values.items()))
    raise NoRefutation(
        f"Exact computation has {limit.function} stay away from the limit as {family.along} grows, with "
        f"{values}. The kernel found no proof of that."
    )


def _proved_from(
    start: int, member: Member, hypotheses: Sequence[Relation], limit: Tends
) -> Refutation | None:
    n = member.parameter
    function, driver = member.at(limit.function), member.at(limit.driver)
    forms = [member.closed_form(term) for term in (driver, function)]
    actual = _limit_of(member.germ(function), size(n))
    goals = [*map(member.at, hypotheses), equal(driver, forms[0]), equal(function, forms[1])]
    if limit.at_zero:
        goals.append(forms[0] > 0)
    if isinstance(actual, Term) and limit.value is not None:
        goals.append(unequal(actual, member.at(limit.value)))
    elif not isinstance(actual, Term) and actual == limit.direction * oo:
        return None
    instead = tends(forms[1], n, actual)
    goals += [tends(forms[0], n, 0 if limit.at_zero else oo), instead]
    computation = Computation(member, start)
    if not all(map(computation.is_theorem, goals)):
        return None
    return Refutation(
        limit,
        n,
        start,
        tuple(member.sizes.items()),
        tuple(member.values.items()),
        forms[0],
        forms[1],
        instead,
    )


def _limit_of(value: germs.Germ, n: Term) -> Term | object:
    if value.order != 0:
        return value.sign * oo if value.order > 0 else as_term(0)
    if isinstance(value, germs.Ratio):
        leading = value.top.leading_coefficient()
        return as_term(Fraction(int(leading.p), int(leading.q)))
    return as_formula(value, n)
