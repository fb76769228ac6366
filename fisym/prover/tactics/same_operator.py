"""Two values of one operator are equal if their arguments are."""

from itertools import combinations

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import ZERO
from fisym.logic.operators.table import OPERATORS
from fisym.prover.algebra import split_by_sign
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

# These are mostly equal for other reasons than that their arguments are.
_KINDS = OPERATORS.keys() - {"inverse", "determinant", "diagonal"}
# A linear operator takes its argument's normal form instead.
_NOT_LINEAR = [name for name, operator in OPERATORS.items() if name != "inverse" and not operator.is_linear]


def by_equal_arguments(prover: Prover, goal: Goal) -> Fact | None:
    """The two sides are such values."""
    if sorted(goal.poly.terms.values()) != [-1, 1]:
        return None
    first, second = split_by_sign(goal.poly)
    letter = prover.algebra.lone_letter(first)
    return _same_value(prover, first, second, effort=1) if letter and letter.kind in _KINDS else None


def learn_equal_values(prover: Prover, goal: Goal) -> None:
    """Any two that have been met, if their arguments plainly are equal."""
    for kind in _NOT_LINEAR:
        for pair in combinations(map(prover.algebra.letter, prover.equations.of_kind(kind)), 2):
            if (same := _same_value(prover, *pair, effort=0)) and prover.is_new("congruent", *pair):
                prover.equations.add(same)


def _same_value(prover: Prover, first: Poly, second: Poly, effort: int) -> Fact | None:
    one, other = map(prover.algebra.lone_letter, (first, second))
    if not (one and other and one.kind == other.kind):
        return None
    equations = []
    for mine, theirs in zip(one.arguments, other.arguments, strict=True):
        may_be_equal = mine.shape == theirs.shape and prover.may_hold((ZERO, (mine - theirs,)), False)
        if not (equation := may_be_equal and prover.zero(mine - theirs, effort)):
            return None
        equations.append(equation)
    return prover.algebra.workspace.congruent(first, second, equations)
