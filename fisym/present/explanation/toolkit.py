"""The helpers that all the ways of telling one proof share."""

from collections.abc import Sequence
from itertools import islice

from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.relations import Relation
from fisym.present.explanation.calculation import Calculator
from fisym.present.explanation.chains import Chains
from fisym.present.explanation.confirming import Confirmer
from fisym.present.explanation.evidence import Evidence
from fisym.present.explanation.grounds import Grounds
from fisym.present.explanation.moves import Mover
from fisym.present.explanation.preparation import Preparation
from fisym.present.explanation.routes import Router
from fisym.present.explanation.sight import Sight
from fisym.present.explanation.spelling import Speller
from fisym.present.explanation.statements import Statements
from fisym.present.explanation.summands import Splitter
from fisym.prover.algebra import below
from fisym.prover.scope import Scope

_MOST_FACTS = 3_000
_PROOF_WORK = 40_000
"""In moves tried, over all the routes of a proof."""


class Toolkit:
    def __init__(self, scope: Scope, proofs: Sequence[tuple[Relation, Fact]]) -> None:
        facts = list(islice(below(fact for _, fact in proofs), _MOST_FACTS + 1))
        self.is_huge = len(facts) > _MOST_FACTS
        """Whether the certificate is too large to follow, so that only a route can tell it."""
        self.scope = scope
        self.sight = sight = Sight(scope, [fact for _, fact in proofs])
        self.speller = speller = Speller(
            scope, sight, [*(relation for relation, _ in proofs), *scope.assumed]
        )
        self.evidence = evidence = Evidence(scope, sight)
        self.statements = statements = Statements(scope, sight, speller, facts)
        self.mover = mover = Mover(scope.algebra, sight)
        self.router = Router(scope.algebra, sight, mover, _PROOF_WORK)
        self.grounds = Grounds(scope, sight, mover, self.router, speller, statements, evidence)
        self.preparation = Preparation(scope.algebra, sight, mover, self.router)
        self.calculator = Calculator(sight, speller, mover)
        self.splitter = Splitter(scope, speller, statements, evidence)
        self.chains = Chains(scope.workspace, sight, facts)
        self.confirmer = Confirmer(scope, sight, facts)
