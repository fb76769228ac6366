"""Sorts a setting's variables into those that are drawn and those that are computed from them."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from fisym.errors import InputError
from fisym.instances.models.contents import Contents, is_equation, is_zero
from fisym.instances.models.definitions import add_definitions, behind
from fisym.instances.models.draws import Traits
from fisym.instances.models.sizes import Sizes, size_choices
from fisym.instances.models.sources import Sources, plan_sources
from fisym.logic.operators.diagonal import Diagonal, DiagonalAsColumn
from fisym.logic.operators.ones import Ones
from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import OMEGA, Dim, size_at
from fisym.logic.terms.nodes import Coordinate, Identity, Scalar, Term, Variable
from fisym.logic.terms.relations import Comparison, Property, Relation
from fisym.logic.terms.setting import Setting
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.exact import Exact
from fisym.numeric.gaussians import in_covariances

_SHALLOW = 6
"""Past so many steps in a row, each of which may square the numbers, their length is checked."""


class Step(NamedTuple):
    """Computes one variable. A noise also adds its block to the Gram matrix."""

    variable: Variable
    recipe: Term
    gram: Term | None
    needs: frozenset[Variable]
    """The drawn variables that it rests on."""
    depth: int = 1
    """The longest chain of steps that ends in it."""

    def run(self, evaluator: Evaluator) -> None:
        value = evaluator.known[self.variable] = evaluator.value(self.recipe)
        if self.depth > _SHALLOW:
            evaluator.algebra.bounded(value)
        if self.gram is not None:
            block = evaluator.value(self.gram)
            evaluator.gram = block if evaluator.gram is None else evaluator.algebra.add(evaluator.gram, block)


class Plan:
    """How to make instances of a setting on which `subjects` are defined."""

    def __init__(self, setting: Setting, subjects: Sequence[Relation], coupled: bool) -> None:
        self.shown = Contents([*setting.hypotheses, *subjects])
        offered = dict(setting.recipes)
        needed = set().union(*[behind(variable, offered) for variable in self.shown.variables])
        recipes = {variable: recipe for variable, recipe in offered.items() if variable in needed}
        variables = {*self.shown.variables}.union(*[recipe.variables for recipe in recipes.values()])
        further = [
            relation
            for relation in setting.drawn_as
            if relation.variables & variables or not relation.variables
        ]
        wanted = [part for relation in (*setting.hypotheses, *further) for part in in_covariances(relation)]
        add_definitions(recipes, wanted, {trait[0] for trait in map(_trait, wanted) if trait})
        parts: list[Node] = [*setting.hypotheses, *further, *subjects, *recipes.values()]
        contents = Contents(parts) if recipes or further else self.shown
        order = _in_order({variable: recipe.variables for variable, recipe in recipes.items()})

        self.sources = Sources()
        if unmade := [v for v in contents.variables if v.is_random and v not in recipes]:
            self.sources = plan_sources(unmade, wanted, recipes, coupled)
            recipes |= self.sources.recipes
            wanted += self.sources.conditions
            made = recipes | self.sources.noises
            contents = Contents([*parts, *made.values()])
            order = _in_order({variable: term.variables for variable, term in made.items()})
        self.recipes = recipes
        self.steps: dict[Variable, Step] = {}
        for variable in order:
            self.steps[variable] = self._step(variable)

        owed = [
            condition
            for relation in (*setting.hypotheses, *subjects)
            for condition in relation.side_conditions
        ]
        self.conditions = list(dict.fromkeys([*wanted, *owed]))
        self.traits = _traits([v for v in contents.variables if v not in self.steps], wanted)
        self.sizes = size_choices(contents.dimensions, self.conditions)

    def needs(self, node: Node) -> frozenset[Variable]:
        """The drawn variables that the node's value rests on."""
        if not self.steps:
            return node.variables
        return frozenset().union(*[self.steps[v].needs if v in self.steps else [v] for v in node.variables])

    def dimensions(self, sizes: Sizes) -> dict[Dim, int]:
        named = self.sizes.named(sizes)
        if self.sources.noises:
            omega = size_at(self.sources.length, dict.fromkeys(self.sources.length.free_symbols, 1) | named)
            return named | {OMEGA: omega}
        return named

    def shape(self, term: Term, sizes: Sizes) -> tuple[int, int]:
        return Exact(self.dimensions(sizes)).shape(*term.size)

    def steps_from(self, drawn: Collection[Variable]) -> list[Step]:
        """The steps that need no other variables than these."""
        return [step for step in self.steps.values() if step.needs.issubset(drawn)]

    def _step(self, variable: Variable) -> Step:
        if variable in self.recipes:
            recipe = self.recipes[variable]
            depth = max([self.steps[v].depth for v in recipe.variables if v in self.steps], default=0)
            return Step(variable, recipe, None, self.needs(recipe), depth + 1)
        selector, covariance = self.sources.selector(variable), self.sources.noises[variable]
        return Step(variable, selector, selector.T @ covariance @ selector, self.needs(covariance))


def plan_for(setting: Setting, relations: Sequence[Relation], coupled: bool) -> Plan:
    """The plan for instances on which the relations are defined."""
    plain = _cached_plan(setting, tuple(relations), False)
    return (
        _cached_plan(setting, tuple(relations), True) if coupled and len(plain.sources.noises) > 1 else plain
    )


_cached_plan = lru_cache(maxsize=8)(Plan)


def _in_order(uses: dict[Variable, frozenset[Variable]]) -> list[Variable]:
    if not uses:
        return []
    graph = {variable: [other for other in uses if other in used] for variable, used in uses.items()}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        names = ", ".join(variable.name for variable in error.args[1][1:])
        raise InputError(
            f"The examples or covariances of {names} are given in terms of each other."
        ) from None


def _trait(hypothesis: Relation) -> tuple[Variable, str] | None:
    """The variable and its property, if that is all that the hypothesis says."""
    subject = hypothesis.operands[0]
    if isinstance(hypothesis, Property):
        return (subject, hypothesis.name) if isinstance(subject, Variable) else None
    for side, other in (hypothesis.operands, hypothesis.operands[::-1]) if is_equation(hypothesis) else ():
        if type(side) in (Diagonal, DiagonalAsColumn) and isinstance(matrix := side.operands[0], Variable):
            if type(other) in (Identity, Ones):
                return matrix, "unit-diagonal"
            if other == matrix:
                return matrix, "diagonal"
    if isinstance(hypothesis, Comparison) and hypothesis.sign[0] in "<>":
        larger, smaller = hypothesis.operands[:: 1 if hypothesis.sign[0] == ">" else -1]
        if isinstance(larger, Variable) and is_zero(smaller):
            return larger, "pd" if len(hypothesis.sign) == 1 else "psd"
    return None


def _traits(variables: list[Variable], hypotheses: list[Relation]) -> dict[Variable, Traits]:
    traits = {
        v: {"coordinate"} if type(v) is Coordinate else {"scalar"} if type(v) is Scalar else set()
        for v in variables
    }
    for trait in map(_trait, hypotheses):
        if trait and trait[0] in traits:
            traits[trait[0]].add(trait[1])
    return {variable: frozenset(names) for variable, names in traits.items()}
