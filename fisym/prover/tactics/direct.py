"""The engine's own means, as tactics."""

from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE, NONZERO
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal


def complete(prover: Prover, goal: Goal, steps: int, in_cycles: bool = True) -> None:
    """Rewrite an equation by a longer completion, and then by the traces of its rules."""
    goal.remainder = prover.settle(goal.rest, goal.uses, steps)
    if goal.rest.terms and in_cycles and prover.traces.cyclic_overlaps(goal.rest):
        goal.remainder = prover.settle(goal.rest, goal.uses, steps)


def by_rank(prover: Prover, goal: Goal) -> Fact | None:
    if goal.predicate == INJECTIVE:
        return prover.ranks.injective(goal.poly, goal.effort)
    return prover.ranks.nonzero(goal.poly, goal.effort) if goal.predicate == NONZERO else None


def by_an_equal_fact(prover: Prover, goal: Goal, plainly: bool = False) -> Fact | None:
    """The same property is known of something equal, which it may have to be `plainly`."""
    for fact in () if goal.predicate in (INJECTIVE, NONZERO) else prover.having(goal.predicate):
        pairs = zip(fact.arguments, goal.arguments, strict=True)
        is_given = goal.effort or fact.rule == "assume" or goal.predicate != "diagonal"
        is_searched = goal.effort and not plainly
        is_worth_trying = is_searched or (is_given and all(prover.ratio(*pair) == 1 for pair in pairs))
        if is_worth_trying and (moved := prover.transport(fact, *goal.arguments, effort=goal.effort)):
            return moved
    return None
