"""Two values of one operator are equal if their arguments are."""

from itertools import combinations

from fisym.logic.kernel.theorems import Fact
from fisym.logic.operators.table import OPERATORS
from fisym.prover.algebra import split_by_sign
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

# Products and completion say more of these two than their arguments do.
_KINDS = OPERATORS.keys() - {"inverse", "determinant"}


def by_equal_arguments(prover: Prover, goal: Goal) -> Fact | None:
    if sorted(goal.poly.terms.values()) != [-1, 1]:
        return None
    first, second = split_by_sign(goal.poly)
    one, other = prover.algebra.lone_letter(first), prover.algebra.lone_letter(second)
    if not (one and other and one.kind == other.kind and one.kind in _KINDS):
        return None
    equations = []
    for mine, theirs in zip(one.arguments, other.arguments, strict=True):
        equation = prover.zero(mine - theirs, 1) if mine.shape == theirs.shape else None
        if equation is None:
            return None
        equations.append(equation)
    return prover.algebra.workspace.congruent(first, second, equations)


def learn_equal_determinants(prover: Prover, goal: Goal) -> None:
    """Those of the goal whose matrices plainly are equal."""
    algebra = prover.algebra
    scalars = dict.fromkeys("".join([scalars for _, scalars in goal.rest.terms]))
    determinants = [c for c in scalars if algebra.letters[c].kind == "determinant"]
    for first, second in combinations(determinants, 2):
        (one,), (other,) = algebra.letters[first].arguments, algebra.letters[second].arguments
        if one.shape == other.shape and (same := prover.equations.vanishing(one - other)):
            prover.learn(algebra.workspace.congruent(algebra.letter(first), algebra.letter(second), [same]))
