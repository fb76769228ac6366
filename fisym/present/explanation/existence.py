"""That the inverses and roots exist which a calculation passes through, and the claim does not mention."""

from collections.abc import Sequence
from functools import partial

from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import Judgement
from fisym.prover.prover import Prover
from fisym.prover.scope import Scope

CARRYING_STEPS = 40_000


def establish(scope: Scope, judgement: Judgement, facts: Sequence[Fact] = ()) -> bool:
    """Mostly it is another form of one that is established, or a product of such."""
    predicate, (poly,) = judgement
    prover = Prover(scope, [*scope.prover.facts, *scope.established.values(), *facts], unfolding=True)
    for factor in dict.fromkeys(scope.structure.factoring(poly).scalars or [poly]):
        part = predicate, (factor,)
        if known := prover.prove(part, effort=0) or _by_an_equal_matrix(prover, part):
            prover.learn(known)
    if fact := prover.prove(judgement, effort=1):
        scope.established[judgement] = fact
    return fact is not None


def _by_an_equal_matrix(prover: Prover, judgement: Judgement) -> Fact | None:
    predicate, (poly,) = judgement
    for known in list(prover.scope.established.values()):
        is_alike = known.predicate == predicate and known.poly.shape == poly.shape
        if is_alike and (gap := prover.scope.probe.sample(poly - known.poly)).is_known and gap.may_vanish:
            moved = partial(prover.afresh().transport, known, poly, effort=2)
            return prover.budget.within(CARRYING_STEPS, moved)
    return None
