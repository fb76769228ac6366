"""Hypotheses that can be solved for one variable once and for all, so that it is computed and not drawn."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import reduce
from operator import add

from fisym.graphs import reached
from fisym.instances.models.contents import Contents, is_equation
from fisym.logic.operators.pseudoinverse import Pseudoinverse
from fisym.logic.terms import nodes
from fisym.logic.terms.nodes import Coordinate, Identity, RandomVector, Term, Variable, Zero
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.relations import Comparison, Relation, equal, symmetric

Recipes = dict[Variable, Term]


def add_definitions(recipes: Recipes, hypotheses: Sequence[Relation], restricted: set[Variable]) -> None:
    """A variable that is `restricted` by properties, or by an equation to itself, is better drawn."""
    equations = list(filter(is_equation, hypotheses))
    restricted = restricted.union(*[e.variables for e in equations if len(e.variables) == 1])
    for equation in equations:
        sources = _sources(equation, hypotheses, recipes) if equation.left.is_random else []
        for variable, term in _solutions(equation, hypotheses):
            if sources and _mentions(variable, hypotheses) > _mentions(sources[0], hypotheses):
                continue
            if isinstance(variable, Coordinate) or variable in recipes:
                continue
            reached = behind(term, recipes)
            if not variable.is_random and any(other.is_random for other in reached):
                continue  # A declared covariance, from which the source is drawn.
            if variable not in reached and not (variable in restricted and reached):
                recipes[variable] = term
                break
        else:
            recipes |= _solved_for_a_source(equation, sources, recipes)


def behind(term: Term, recipes: Mapping[Variable, Term]) -> set[Variable]:
    """The term's variables, and those of their recipes."""
    return set(reached(term.variables, lambda known: recipes[known].variables if known in recipes else ()))


def _solutions(equation: Comparison, hypotheses: Collection[Relation]) -> Iterator[tuple[Variable, Term]]:
    for side, other in (equation.operands, equation.operands[::-1]):
        if isinstance(side, Variable):
            yield side, other
        for factor in other.operands if type(other) is nodes.Product and side.shape else ():
            fits = isinstance(factor, Variable) and factor.size == side.size[::-1]
            if fits and other == side @ factor @ side and _are_penrose_equations(side, factor, hypotheses):
                yield factor, Pseudoinverse(side)  # type: ignore[misc]


def _are_penrose_equations(matrix: Term, inverse: Term, hypotheses: Collection[Relation]) -> bool:
    """Whether the last three are among the hypotheses."""

    def has(left: Term, right: Term) -> bool:
        return equal(left, right) in hypotheses or equal(right, left) in hypotheses

    return has(inverse @ matrix @ inverse, inverse) and all(
        has((a @ b).T, a @ b) or has(b.T @ a.T, a @ b) or symmetric(a @ b) in hypotheses
        for a, b in ((matrix, inverse), (inverse, matrix))
    )


def _sources(equation: Comparison, hypotheses: Sequence[Relation], recipes: Recipes) -> list[Variable]:
    """The random vectors that it could be solved for. The best is the one of which least else is assumed."""
    reached = behind(equation.left - equation.right, recipes)
    written = Contents([equation, *[recipes[v] for v in recipes if v in reached]]).variables
    sources = [variable for variable in written if variable.is_random and variable not in recipes]
    return sorted(sources, key=lambda source: _mentions(source, hypotheses))


def _mentions(variable: Variable, hypotheses: Sequence[Relation]) -> int:
    return sum(variable in h.variables for h in hypotheses if not h.operands[0].is_random)


def _solved_for_a_source(equation: Comparison, sources: Sequence[Variable], recipes: Recipes) -> Recipes:
    """Cu + rest = 0, as in η = Bη + ζ, has the solutions u = −C⁺·rest + (I − C⁺C)·anything, if it has any."""
    for source in sources:
        coefficient, rest = _split(equation.left - equation.right, source, recipes, {})
        free = RandomVector(f"{source.name} free", source.size[0])
        solution = free - Pseudoinverse(coefficient) @ (coefficient @ free + rest)
        if source not in behind(solution, recipes):
            return {source: solution}
    return {}


def _split(
    vector: Term, source: Variable, recipes: Recipes, known: dict[Term, tuple[Term, Term]]
) -> tuple[Term, Term]:
    """A random vector as C·source + rest."""
    if vector == source:
        return Identity(source.size[0]), Zero(*source.size)
    if source not in behind(vector, recipes):
        return Zero(vector.size[0], source.size[0]), vector
    if isinstance(vector, Variable | Notation):
        return _split(
            recipes[vector] if isinstance(vector, Variable) else vector.meaning, source, recipes, known
        )
    if vector not in known:
        parts = [_split(o, source, recipes, known) if o.is_random else (o, o) for o in vector.operands]
        coefficient, rest = (_rebuilt(vector, operands) for operands in zip(*parts, strict=True))
        known[vector] = coefficient, rest
    return known[vector]


def _rebuilt(vector: Term, operands: Sequence[Term]) -> Term:
    match vector:
        case nodes.Block():
            return nodes.Block(1, *operands)
        case nodes.Negative() | nodes.Product():
            return type(vector)(*operands)
    return reduce(add, operands)
