"""Claims about whole matrices of order 2 or 3, by Cayley and Hamilton, and without their entries."""

from collections.abc import Iterator
from itertools import combinations

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square
from fisym.prover.entries import by_cramer
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

# For each order, the end of its lemmas' names, and their variable.
_LEMMAS = {2: ("two", "M"), 3: ("three", "T")}
_MOST_MATRICES = 6


def is_small(prover: Prover, matrix: Poly) -> bool:
    """A block matrix has its entries at hand, and they are the shorter way."""
    is_of_order = is_square(matrix) and matrix.shape[0] in _LEMMAS
    return is_of_order and not matrix.is_wordless and "slot" not in prover.algebra.kinds_in(matrix)


def has_small_matrices(prover: Prover, goal: Goal) -> bool:
    shapes = (letter.shape for letter in prover.algebra.letters.values())
    return prover.is_outermost and any(shape and shape[0] in _LEMMAS for shape in shapes)


def in_traces(prover: Prover, matrix: Poly) -> Fact:
    return _instance(prover, "det-in-traces", matrix)


def by_cayley_hamilton(prover: Prover, goal: Goal) -> Fact | None:
    """Brings in one kind of lemma after another, so that a proof rests on no more than it needs."""
    inner = Prover(prover.scope, prover.facts, prover.unfolding, (*prover.heavy, "inverse"))
    inner.library = prover.library
    inner.equations.notice(goal.poly)
    for lemmas in (_inverses, _determinants, _powers, _anticommutators):
        facts = list(lemmas(inner))
        for fact in facts:
            inner.learn(fact)
        if facts and (whole := inner.zero(goal.poly)):
            return whole
    return None


def by_traces(prover: Prover, goal: Goal) -> Fact | None:
    """An inequality, with traces in the place of its determinants."""
    facts = list(_determinants(prover))
    for fact in facts:
        prover.learn(fact)
    form = prover.normal(goal.poly)
    sign = prover.subgoal(form, goal.strict) if facts and form != goal.poly else None
    return sign and prover.transport(sign, goal.poly)


def _instance(prover: Prover, family: str, matrix: Poly, *premises: Fact) -> Fact:
    ending, variable = _LEMMAS[int(matrix.shape[0])]
    return prover.algebra.law(f"{family}-{ending}", *premises, sizes=None, **{variable: matrix})


def _under(prover: Prover, kind: str) -> list[Poly]:
    matrices = (prover.algebra.letters[letter].arguments[0] for letter in prover.equations.of_kind(kind))
    return [matrix for matrix in matrices if is_small(prover, matrix)][:_MOST_MATRICES]


def _generators(prover: Prover) -> list[Poly]:
    letters = [*prover.equations.of_kind("variable"), *prover.equations.of_kind("root")]
    return [matrix for matrix in map(prover.algebra.letter, letters) if is_small(prover, matrix)]


def _inverses(prover: Prover) -> Iterator[Fact]:
    for letter in prover.equations.of_kind("inverse"):
        (matrix,) = prover.algebra.letters[letter].arguments
        sizes = prover.algebra.partition_of(prover.equations.normal(matrix))
        if len(sizes) in _LEMMAS and set(sizes) == {ONE}:
            yield from filter(None, [by_cramer(prover.afresh(), matrix)])
    for matrix in _under(prover, "inverse"):
        if rank := prover.scope.existence(INJECTIVE, matrix):
            nonzero = prover.algebra.law("det-invertible", rank, P=matrix)
            prover.equations.invert(nonzero)
            yield _instance(prover, "inverse", matrix, rank, nonzero)


def _determinants(prover: Prover) -> Iterator[Fact]:
    return (in_traces(prover, matrix) for matrix in _under(prover, "determinant"))


def _powers(prover: Prover) -> Iterator[Fact]:
    for matrix in list(dict.fromkeys([*_under(prover, "determinant"), *_generators(prover)]))[
        :_MOST_MATRICES
    ]:
        yield _instance(prover, "cayley-hamilton", matrix)
        yield in_traces(prover, matrix)


def _anticommutators(prover: Prover) -> Iterator[Fact]:
    matrices = [matrix for matrix in _generators(prover) if matrix.shape[0] == 2][:_MOST_MATRICES]
    for first, second in combinations(matrices, 2):
        yield prover.algebra.law("cayley-hamilton-polarized", M=first, N=second)
