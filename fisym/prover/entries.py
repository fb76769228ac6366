"""Matrices of a small given size, as the sums of their entries in their places."""

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Matrix, Term
from fisym.logic.terms.relations import Relation
from fisym.prover.algebra import total
from fisym.prover.prover import Prover

if TYPE_CHECKING:
    from fisym.prover.scope import Scope

HEAVY = ("variable", "inverse")
_LARGEST_SIZE = 4
# For each order: the lemma, its name for the matrix, and the law that expands the determinant.
_CRAMER = {2: ("cramer-two", "M", "det-two-by-two"), 3: ("cramer-three", "T", "det-three-by-three")}


def has_entries(relation: Relation) -> bool:
    return any(_is_small(term) for term in relation.walk() if type(term) in (Matrix, Inverse))


def entrywise(scope: "Scope", relation: Relation) -> list[Fact]:
    """Equations for the relation's small variables and inverses, the innermost first."""
    facts: list[Fact] = []
    terms = [
        term for term in dict.fromkeys(relation.walk()) if type(term) in (Matrix, Inverse) and _is_small(term)
    ]
    for term in sorted(terms, key=lambda term: (term.depth, str(term))):
        if type(term) is Matrix:
            facts += _of_variable(scope, scope.workspace.plain.poly(term))
        elif term.size[0] in _CRAMER:
            prover = Prover(scope, [*scope.prover.facts, *facts], unfolding=True, heavy=HEAVY)
            facts += filter(None, [by_cramer(prover, scope.workspace.plain.poly(term.operands[0]))])
    return facts


def _is_small(term: Term) -> bool:
    return bool(term.shape) and all(size.is_Integer and size <= _LARGEST_SIZE for size in term.size)


def _of_variable(scope: "Scope", matrix: Poly) -> Iterator[Fact]:
    algebra = scope.algebra
    columns = algebra.alphabet.slots((ONE,) * int(matrix.shape[1]))
    yield algebra.in_entries(matrix)
    if len(columns) > 1 and (diagonal := scope.prover.known.get(("diagonal", (matrix,)))):
        yield from (algebra.law("diagonal-column", diagonal, P=matrix, e=column) for column in columns)


def by_cramer(prover: Prover, matrix: Poly) -> Fact | None:
    """The inverse of a matrix of order 2 or 3, in the entries that the prover finds it to have."""
    algebra, flip = prover.algebra, prover.algebra.transpose
    slots = algebra.alphabet.slots((ONE,) * int(matrix.shape[0]))
    places = list(product(slots, repeat=2))
    cells = [prover.settled(algebra.alphabet.trace(flip(row) @ matrix @ column)) for row, column in places]
    grid = total((row @ flip(column)).scaled(cell) for (row, column), cell in zip(places, cells, strict=True))
    rank, same = prover.scope.existence(INJECTIVE, matrix), prover.zero(matrix - grid, 1)
    if not (rank and same):
        return None
    lemma, variable, expansion = _CRAMER[len(slots)]
    values = dict(zip("abcdfghij", cells, strict=False))
    determinants = algebra.alphabet.determinant(matrix), algebra.alphabet.determinant(grid)
    value = algebra.summed(
        [algebra.workspace.congruent(*determinants, [same]), algebra.law(expansion, sizes=None, **values)]
    )
    nonzero = algebra.workspace.rewrite(algebra.law("det-invertible", rank, P=matrix), algebra.negated(value))
    nonzero = prover.ranks.injective(nonzero.poly, 0) or nonzero
    if not nonzero.poly.terms:
        return None
    prover.equations.invert(nonzero)
    return algebra.law(lemma, same, rank, nonzero, sizes=None, **values, **{variable: matrix})
