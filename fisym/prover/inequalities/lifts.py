"""An inequality between traces, as tr ST >= 0 for two semidefinite matrices."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from itertools import product as tuples

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square, monomials, product, scalar_product, total
from fisym.prover.inequalities.elimination import cycles_of
from fisym.prover.prover import Prover
from fisym.prover.structure import Factoring
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded

_MOST_CYCLES = 12
_MOST_CHOICES = 40
_MOST_LIFTS = 3
# In a product of traces, any one may be lifted.
_MOST_READINGS = 4


def by_lifting(prover: Prover, goal: Goal) -> Fact | None:
    if goal.poly.shape != (ONE, ONE) or not prover.scope.probe.sample(goal.poly).is_known:
        return None
    for weight, matrix in islice(_lifts(prover, goal.poly, goal.strict), _MOST_LIFTS):
        if sign := prover.subgoal(matrix, goal.strict):
            fact = _weighted(prover, weight, sign)
            if fact and (fact.predicate == DEFINITE or not goal.strict):
                return prover.transport(fact, goal.poly)
    return None


def by_lifting_weakly(prover: Prover, goal: Goal) -> Fact | None:
    """For a definite S, it is enough that T is semidefinite and has a positive trace."""
    algebra = prover.algebra
    for weight, matrix in islice(_lifts(prover, goal.poly, False), _MOST_LIFTS):
        definite = prover.sign(weight[0], True, 0) if len(weight) == 1 and not weight[0].is_wordless else None
        sign = definite and prover.subgoal(matrix, False)
        if definite and sign and (size := prover.subgoal(algebra.alphabet.trace(matrix), True)):
            fact = algebra.law(
                "trace-of-product-strict", definite, algebra.weak(sign), size, P=weight[0], Q=matrix
            )
            return prover.transport(fact, goal.poly)
    return None


def _weighted(prover: Prover, weight: list[Poly], sign: Fact) -> Fact | None:
    algebra = prover.algebra
    if len(weight) == 2:
        return algebra.trace(algebra.congruence(sign, weight[0], prover.ranks.injective(weight[0], 0)))
    other = prover.signs.of(weight[0])
    return other and algebra.trace_of_product(other, sign)


def _lifts(prover: Prover, goal: Poly, strict: bool) -> Iterator[tuple[list[Poly], Poly]]:
    """The factors of S, and a T that the probe finds semidefinite."""
    seen = set()
    for cycles in _forms(prover, goal):
        for weight in _weights(prover, cycles):
            options = [_quotients(prover, cycle, weight) for cycle in cycles]
            for matrix in map(total, islice(tuples(*options), _MOST_CHOICES)):
                if (
                    prover.may_have_sign(matrix, strict)
                    and (form := prover.equations.normal(matrix)) not in seen
                ):
                    seen.add(form)
                    yield weight, matrix


def _forms(prover: Prover, goal: Poly) -> Iterator[list[Factoring]]:
    """The goal as written, multiplied out, and with a dimension written as tr AA⁻¹."""
    algebra, normal = prover.algebra, prover.normal(goal)
    forms = [prover.structure.summands(goal), monomials(unfolded(algebra, goal)), monomials(normal)]
    for letter in prover.equations.of_kind("inverse"):
        inverse = algebra.letter(letter)
        order = algebra.alphabet.trace(identity(inverse.shape[0]))
        count = normal.terms.get(next(iter(order.terms)))
        if count and order.constant is None:
            unit = algebra.alphabet.trace(
                inverse @ prover.equations.normal(algebra.letters[letter].arguments[0])
            )
            forms.append(monomials(normal + (unit - order).scaled(number(count))))
    for summands in forms:
        if 0 < len(summands) <= _MOST_CYCLES:
            readings = tuples(*(cycles_of(prover, summand) for summand in summands))
            yield from map(list, islice(readings, _MOST_READINGS))


def _rotations(prover: Prover, factors: list[Poly]) -> list[list[Poly]]:
    flipped = prover.algebra.transposes(factors)
    return [form[cut:] + form[:cut] for form in (factors, flipped) for cut in range(len(form))]


def _weights(prover: Prover, cycles: list[Factoring]) -> list[list[Poly]]:
    """Identities, products xx', and semidefinite factors with their inverses."""
    rotations = [rotation for cycle in cycles for rotation in _rotations(prover, cycle.matrices)]
    firsts = list(dict.fromkeys(rotation[0] for rotation in rotations))
    signed = [first for first in firsts if is_square(first) and prover.signs.of(first)]
    singles = [*(identity(first.shape[0]) for first in firsts), *signed]
    singles += filter(None, [prover.ranks.inverse(first) for first in signed if not first.is_wordless])
    pairs = [(r[0], r[1]) for r in rotations if len(r) > 1 and r[1] == prover.algebra.transpose(r[0])]
    weights = dict.fromkeys([*pairs, *((single,) for single in singles if single.shape != (ONE, ONE))])
    return [list(weight) for weight in weights]


def _quotients(prover: Prover, cycle: Factoring, weight: list[Poly]) -> list[Poly]:
    """Symmetric matrices T for which the cycle is tr ST. Those that need no averaging come first."""
    unit = identity(weight[0].shape[0])
    rotations = [
        rotation for rotation in _rotations(prover, cycle.matrices) if rotation[0].shape[0] == unit.shape[0]
    ]
    found = [product([unit, *r[len(weight) :]]) for r in rotations if r[: len(weight)] == weight]
    if len(weight) == 1 and (inverse := prover.ranks.inverse(weight[0])):
        found += [inverse @ product(rotation) for rotation in rotations]
    found = list({prover.equations.normal(matrix): matrix for matrix in reversed(found)}.values())[::-1]
    symmetric = [matrix for matrix in found if prover.scope.probe.sample(matrix).may_be_symmetric]
    averaged = [(m + prover.algebra.transpose(m)).scaled(number(Fraction(1, 2))) for m in found]
    return [matrix.scaled(scalar_product(cycle.scalars)) for matrix in symmetric or dict.fromkeys(averaged)]
