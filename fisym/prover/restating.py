"""A hypothesis that says what a variable is, as Σ = ΛΦΛ' + Ψ does, is a definition in all but name.

Lemmas see through definitions and not through equations. So the search can be given the claim with such
variables as abbreviations, and the kernel then derives the claim as written from what was proved.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from graphlib import TopologicalSorter

from fisym.errors import InputError
from fisym.instances.models.contents import is_equation
from fisym.instances.models.definitions import behind
from fisym.logic.kernel.polynomials import TooLarge
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.operators.gradient import Gradient
from fisym.logic.terms.base import terms_in
from fisym.logic.terms.nodes import Coordinate, Named, Term, Variable
from fisym.logic.terms.relations import Comparison, Relation
from fisym.logic.terms.substitution import substituted
from fisym.prover.algebra import Algebra
from fisym.prover.budget import Budget, Exhausted
from fisym.prover.scope import Scope
from fisym.prover.writing_out import WritingOut

_STEPS = 100_000
"""For the way back from one link."""

Definitions = dict[Variable, tuple[Term, Relation]]
"""For each variable, its body and the hypothesis that gives it."""


def restatements(hypotheses: Sequence[Relation], links: Sequence[Relation]) -> list["Restatement"]:
    """With definitions, if the hypotheses hold any, and as written."""
    found = _definitions(hypotheses)
    # A gradient goes through a definition, and not through a hypothesis.
    if found and not any(type(term) is Gradient for term in terms_in([*hypotheses, *links])):
        with suppress(InputError):  # The definitions may nest too deep.
            return [Restatement(hypotheses, links, found), Restatement(hypotheses, links, {})]
    return [Restatement(hypotheses, links, {})]


def _definitions(hypotheses: Sequence[Relation]) -> Definitions:
    """The first equation for each variable that does not go in a circle."""
    found: Definitions = {}
    equations = list(filter(is_equation, hypotheses))
    # What is defined mostly stands on the left.
    readings = [(e.left, e.right, e) for e in equations]
    readings += [(e.right, e.left, e) for e in equations if not _gives_a_covariance(e)]
    for side, body, equation in readings:
        if not isinstance(side, Variable) or isinstance(side, Coordinate):
            continue
        bodies = {variable: known for variable, (known, _) in found.items()}
        if side.shape == body.shape and side not in found and side not in behind(body, bodies):
            found[side] = body, equation
    return found


def _gives_a_covariance(equation: Comparison) -> bool:
    """Cov(x) = C tells of x, and does not define C."""
    return not equation.left.is_random and any(variable.is_random for variable in equation.left.variables)


class Restatement:
    def __init__(self, hypotheses: Sequence[Relation], links: Sequence[Relation], found: Definitions) -> None:
        self.written_hypotheses, self._written_links = hypotheses, links
        self.names: dict[Variable, Named] = {}
        uses = {variable: [v for v in found if v in body.variables] for variable, (body, _) in found.items()}
        for variable in TopologicalSorter(uses).static_order():
            self.names[variable] = Named(variable.name, substituted(found[variable][0], self.names))
        self.defining = {self.names[variable]: hypothesis for variable, (_, hypothesis) in found.items()}
        """The hypothesis behind each abbreviation."""
        self.hypotheses = [self.restated(h) for h in hypotheses if h not in self.defining.values()]
        self.links = list(map(self.restated, links))

    def restated(self, relation: Relation) -> Relation:
        return substituted(relation, self.names) if self.names else relation

    def as_written(self, relation: Relation) -> Relation:
        return substituted(relation, {name: variable for variable, name in self.names.items()})

    def theorem(self, scope: Scope, place: int, fact: Fact) -> Theorem:
        """A link as written, from the fact that proves it as restated."""
        link = self._written_links[place]
        if not self.names:
            return scope.conclude(link, fact)
        with suppress(Exhausted), Budget(_STEPS).metering():
            return _WayBack(self, scope, {link: fact}).theorem(link)
        raise TooLarge("Written out, the variables that the hypotheses define pass the limit on expansion.")


class _WayBack:
    """Derives the relations of the claim as written, each when it is first needed."""

    def __init__(self, restatement: Restatement, scope: Scope, proved: Mapping[Relation, Fact]) -> None:
        self._restatement, self._scope, self._proved = restatement, scope, proved
        self._workspace = Workspace(restatement.written_hypotheses)
        algebra = Algebra(self._workspace, scope.library.by_name)
        self._writing_out = WritingOut(algebra, restatement.names, self._definition)
        self._facts: dict[Relation, Fact] = {}

    def theorem(self, link: Relation) -> Theorem:
        return self._workspace.conclude(link, self._fact(link), self._existence(link))

    def _definition(self, variable: Variable) -> Fact:
        return self._fact(self._restatement.defining[self._restatement.names[variable]])

    def _existence(self, relation: Relation) -> list[Fact]:
        return list(map(self._fact, relation.side_conditions))

    def _fact(self, relation: Relation) -> Fact:
        if relation not in self._facts:
            restated = self._restatement.restated(relation)
            is_given = relation in self._restatement.written_hypotheses or restated in self._scope.assumed
            if is_given or relation in self._workspace.symmetries:
                self._facts[relation] = self._workspace.assume(relation, self._existence(relation))
            else:
                self._facts[relation] = self._carried_over(relation, restated)
        return self._facts[relation]

    def _carried_over(self, relation: Relation, restated: Relation) -> Fact:
        scope, judgement = self._scope, self._workspace.plain.judgement
        theorem = scope.conclude(
            restated, self._proved.get(relation) or scope.established[scope.judgement(restated)]
        )
        premises = [
            self._writing_out.moved(self._fact(self._restatement.as_written(h)), judgement(h))
            for h in theorem.hypotheses
        ]
        return self._writing_out.moved(
            self._workspace.instantiate(theorem, {}, premises), judgement(relation)
        )
