"""The least eigenvalue is at most every value of the form: λ_min(P) tr Q ≤ tr PQ for a semidefinite Q."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square, product
from fisym.prover.inequalities.elimination import Bound, coefficient, with_bounds
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.tactics.indices import has_indices

_MOST_LETTERS = 8


def by_a_value_of_the_form(prover: Prover, goal: Goal) -> Fact | None:
    return with_bounds(prover, goal, _bounds(prover, goal.poly))


def _bounds(prover: Prover, goal: Poly) -> Iterator[Bound]:
    algebra, trace = prover.algebra, prover.algebra.alphabet.trace
    form = trace(prover.written_out(goal))
    letters = dict.fromkeys(c for _, s in form.terms for c in s if algebra.letters[c].kind == "eigmin")
    for letter in letters:
        weight = coefficient(form, letter)
        if weight and prover.may_have_sign(-weight):
            (matrix,) = algebra.letters[letter].arguments
            for sign in _weights(prover, matrix):
                gap = trace(matrix @ sign.poly) - algebra.letter(letter) @ trace(sign.poly)
                # Two eigenvalues are better compared through their matrices.
                derive = partial(_derived, prover, matrix, sign)
                yield Bound(-weight, trace(sign.poly), gap, derive, may_leave_a_rest=len(letters) == 1)


def _derived(prover: Prover, matrix: Poly, weight: Fact) -> Fact | None:
    algebra = prover.algebra
    symmetric = prover.zero(matrix - algebra.transpose(matrix), 1)
    return symmetric and algebra.law(
        "eigmin-below-weighted-mean", symmetric, algebra.weak(weight), P=matrix, Q=weight.poly
    )


def _weights(prover: Prover, matrix: Poly) -> Iterator[Fact]:
    """I, xx' for the claim's columns, its semidefinite matrices, and the inverse of the matrix itself."""
    algebra, order = prover.algebra, matrix.shape[0]
    prover.equations.notice(matrix)
    letters = [algebra.letter(c) for c in prover.equations.noticed if algebra.letters[c].shape]
    columns = [letter for letter in letters if letter.shape == (order, ONE)][:_MOST_LETTERS]
    indices = list(filter(algebra.is_coordinate, columns))
    columns += [column for one, other in combinations(indices, 2) for column in (one + other, one - other)]
    if has_indices(order) and "diagonal" in algebra.kinds:
        columns.append(algebra.arbitrary_index(order, [matrix]))
    yield algebra.of_order("identity", order)
    yield from (algebra.congruence(algebra.of_order("identity", ONE), algebra.transpose(x)) for x in columns)
    squares = [letter for letter in letters if letter.shape == matrix.shape][:_MOST_LETTERS]
    yield from filter(None, map(prover.signs.of, [*_inverse(prover, matrix), *squares]))


def _inverse(prover: Prover, matrix: Poly) -> list[Poly]:
    """Of a product, up to its sign."""
    spelled = prover.written_out(matrix)
    _, factors = prover.structure.factoring(spelled if len(spelled.terms) == 1 else matrix)
    inverses = [prover.ranks.inverse(factor) for factor in reversed(factors) if is_square(factor)]
    is_whole = len(inverses) == len(factors) > 1 and all(inverses)
    return [product(filter(None, inverses))] if is_whole else []
