"""Sums of logarithms are logarithms of products, and a comparison of exponentials is one of exponents."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Monomial, Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, ZERO
from fisym.prover.algebra import scalar, split_by_sign
from fisym.prover.tactic import Goal

if TYPE_CHECKING:
    from fisym.prover.prover import Prover

# A sum with larger multiples would be the logarithm of a product that is too long to expand.
_MOST_FACTORS = 12


def split_products(prover: "Prover", goal: Goal) -> None:
    """The logarithm of a product of positive letters is the sum of theirs."""
    algebra = prover.algebra
    for letter in prover.equations.of_kind("log") if "log" in algebra.kinds else ():
        (argument,) = algebra.letters[letter].arguments
        if len(argument.terms) == 1 and prover.is_new(split_products, letter):
            (((_, scalars), value),) = argument.terms.items()
            factors = [number(value), *map(scalar, scalars)] if value != 1 else [*map(scalar, scalars)]
            if 1 < len(factors) <= _MOST_FACTORS:
                _product(prover, factors)


def split_exponentials(prover: "Prover", goal: Goal) -> None:
    """Each exponential is a product of powers of a few, one for each monomial of the exponents."""
    algebra = prover.algebra
    letters = prover.equations.of_kind("exp")
    exponents = [algebra.letters[letter].arguments[0] for letter in letters]
    if not (letters and prover.is_new(split_exponentials, *letters)):
        return
    units: dict[Monomial, Fraction] = {}
    for monomial, value in (term for exponent in exponents for term in exponent.terms.items()):
        unit, size = units.get(monomial, Fraction(0)), Fraction(value)
        units[monomial] = Fraction(
            gcd(unit.numerator, size.numerator), lcm(unit.denominator, size.denominator)
        )
    for exponent in exponents if len(letters) > 1 else ():
        counts = {monomial: int(value / units[monomial]) for monomial, value in exponent.terms.items()}
        if sum(map(abs, counts.values())) > _MOST_FACTORS:
            continue
        for monomial, count in counts.items():
            step = scalar(monomial[1], units[monomial] if count > 0 else -units[monomial])
            if count < 0:
                prover.learn(algebra.law("exp-sum", a=step, b=-step))
                prover.learn(algebra.law("exp-zero"))
            for _ in range(abs(count)):
                exponent -= step
                if exponent.terms:
                    prover.learn(algebra.law("exp-sum", a=exponent, b=step))
    prover.tried.add((split_exponentials, *prover.equations.of_kind("exp")))


def by_one_logarithm(prover: "Prover", goal: Goal) -> Fact | None:
    """A goal that only adds and subtracts logarithms compares two products."""
    algebra = prover.algebra
    if "log" not in algebra.kinds or not (form := prover.normal(goal.rest)).is_scalar or not form.terms:
        return None
    multiple = lcm(*[value.denominator for value in form.terms.values()])
    if multiple * sum(max(value, -value) for value in form.terms.values()) > _MOST_FACTORS:
        return None
    has_one = any(algebra.letters[letter].kind == "log" for _, scalars in form.terms for letter in scalars)
    if not (has_one and all(_is_a_logarithm(prover, scalars) for _, scalars in form.terms)):
        return None
    sides = [
        [_antilogarithm(prover, s) for (_, s), v in side.terms.items() for _ in range(int(v * multiple))]
        for side in split_by_sign(form)
    ]
    larger, smaller = (_product(prover, factors) for factors in sides)
    if not (larger and smaller):
        return None
    if goal.predicate == ZERO:
        if same := prover.afresh().zero(larger.poly - smaller.poly, 2):
            logs = [algebra.alphabet.apply("log", side.poly) for side in (larger, smaller)]
            prover.learn(algebra.workspace.congruent(logs[0], logs[1], [same]))
        return None
    gap = prover.subgoal(larger.poly - smaller.poly, goal.strict)
    if gap is None:
        return None
    law = "log-strict" if gap.predicate == DEFINITE else "log-order"
    ordered = algebra.law(law, smaller, gap, a=larger.poly, b=smaller.poly)
    return prover.transport(algebra.scale(Fraction(1, multiple), ordered), goal.poly)


def _is_a_logarithm(prover: "Prover", scalars: str) -> bool:
    """log c is one, and so is n log c. Among exponentials, so is anything else."""
    kinds = sorted(prover.algebra.letters[letter].kind for letter in scalars)
    if kinds == ["dimension", "log"]:
        return prover.library.by_name["log-det-scale"] in prover.library.matched
    return kinds == ["log"] or ("log" not in kinds and bool(prover.equations.of_kind("exp")))


def _antilogarithm(prover: "Prover", scalars: str) -> Poly:
    algebra = prover.algebra
    letters = {algebra.letters[letter].kind: algebra.letters[letter] for letter in scalars}
    if "log" not in letters:
        prover.matcher.notice(
            algebra.alphabet.apply("log", value := algebra.alphabet.apply("exp", scalar(scalars)))
        )
        return value
    (value,) = letters["log"].arguments
    if "dimension" not in letters:
        return value
    order = letters["dimension"].label
    if sign := prover.sign(value, True, 0):
        prover.learn(algebra.scale(sign, algebra.of_order("identity", order)))
        prover.learn(algebra.law("log-det-identity", sign, sizes={"n": order}, c=value))
    return algebra.alphabet.determinant(identity(order).scaled(value))


def by_taking_logarithms(prover: "Prover", goal: Goal, of: str = "exp") -> Fact | None:
    """For two positive products with a factor `of` this kind, or whose logarithms a hypothesis mentions."""
    algebra = prover.algebra
    assumed = _under_assumed_logarithms(prover) if prover.is_outermost and "log" in algebra.kinds else set()
    if not (assumed or of in algebra.kinds) or not (form := prover.normal(goal.rest)).is_scalar:
        return None
    large, small = split_by_sign(form)
    products = [scalars for side in (large, small) if len(side.terms) == 1 for _, scalars in side.terms]
    has_kind = any(algebra.letters[letter].kind == of for letter in "".join(products))
    if not (has_kind or {large, small} <= assumed):
        return None
    above, below = (prover.subgoal(side, True) for side in (large, small))
    if not (above and below):
        return None
    prover.learn(above)
    prover.learn(below)
    gap = algebra.alphabet.apply("log", large) - algebra.alphabet.apply("log", small)
    if goal.predicate == ZERO:
        if same := prover.afresh().zero(gap, 1):
            prover.learn(algebra.law("from-equal-logarithms", above, below, same, a=large, b=small))
        return None
    sign = prover.subgoal(gap, goal.strict)
    if sign is None:
        return None
    law = "from-logarithms-strict" if sign.predicate == DEFINITE else "from-logarithms"
    return prover.transport(algebra.law(law, above, below, sign, a=large, b=small), goal.poly)


def _under_assumed_logarithms(prover: "Prover") -> set[Poly]:
    stated = (fact.poly for fact in prover.scope.assumed.values())
    letters = (prover.algebra.letters[c] for poly in stated for _, scalars in poly.terms for c in scalars)
    return {letter.arguments[0] for letter in letters if letter.kind == "log"}


def _product(prover: "Prover", factors: Sequence[Poly]) -> Fact | None:
    """That the product is positive, if its factors are. The prover learns its logarithm."""
    algebra = prover.algebra
    signs = [sign for factor in factors if (sign := prover.sign(factor, True, 0))]
    if len(signs) < len(factors):
        return None
    whole = signs[0] if signs else algebra.workspace.positive(1)
    for sign in signs[1:]:
        prover.learn(algebra.law("log-product", whole, sign, a=whole.poly, b=sign.poly))
        whole = algebra.scale(whole, sign)
    prover.learn(whole)
    prover.matcher.notice(algebra.alphabet.apply("log", whole.poly))
    return whole
