"""Where two products of square matrices are equal, so are the products of their determinants."""

from itertools import pairwise
from itertools import product as tuples

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import product, scalar_product
from fisym.prover.prover import Prover
from fisym.prover.structure import Factoring

# For each length of a product, how many matrices may be its factors. Those of the claim come first.
_MOST_FACTORS = {1: 600, 2: 24, 3: 8}


def square_runs(factoring: Factoring) -> list[Poly]:
    """A square product, cut into as many square factors of its order as it has."""
    scalars, matrices = factoring
    unit = identity(matrices[0].shape[0])
    ends = [end for end, factor in enumerate(matrices, 1) if factor.shape[1] == unit.shape[0]]
    runs = [
        product(matrices[start:end]) for start, end in pairwise([0, *ends]) if matrices[start:end] != [unit]
    ]
    return ([unit.scaled(scalar_product(scalars))] if scalars else []) + runs or [unit]


def equate(prover: Prover, left: list[Poly], right: list[Poly]) -> None:
    algebra, equations = prover.algebra, prover.equations
    same = prover.zero(product(left) - product(right))
    if same is None:
        return
    determinant = algebra.alphabet.determinant
    # Only the net equation is kept, so that the partial products do not become atoms to split.
    parts = [algebra.workspace.congruent(determinant(product(left)), determinant(product(right)), [same])]
    for sign, factors in ((-1, left), (1, right)):
        for cut in range(1, len(factors)):
            step = algebra.law("det-product", P=product(factors[:cut]), Q=factors[cut])
            parts.append(
                algebra.times(scalar_product([number(sign), *map(determinant, factors[cut + 1 :])]), step)
            )
    equations.add(algebra.summed(parts))
    for matrix in (*left, *right):
        if matrix.constant == 1 and prover.is_new("det-identity", matrix):
            equations.add(algebra.of_order("det-identity", matrix.shape[0]))
        flipped = algebra.transpose(matrix)
        both = any(algebra.letters[c].arguments[0] == flipped for c in equations.of_kind("determinant"))
        if both and flipped != matrix and prover.is_new("det-transpose", matrix):
            equations.add(algebra.law("det-transpose", P=matrix))


def equal_products(prover: Prover, matrices: list[Poly]) -> None:
    if matrices[0].shape == (ONE, ONE):
        return
    flipped = [prover.algebra.transpose(matrix) for matrix in matrices]
    pool = [matrix for matrix in dict.fromkeys(matrices + flipped) if matrix.constant != 1]
    first: dict[Poly, list[Poly]] = {identity(matrices[0].shape[0]): [identity(matrices[0].shape[0])]}
    for length, most in _MOST_FACTORS.items():
        if len(pool) > most and prover.algebra.partition_of(pool[0]):
            return  # Products of block matrices are long.
        for factors in map(list, tuples(pool[:most], repeat=length)):
            twin = first.setdefault(prover.equations.normal(product(factors)), factors)
            ours, theirs = (
                scalar_product(map(prover.algebra.alphabet.determinant, f)) for f in (factors, twin)
            )
            if prover.equations.normal(ours - theirs).terms:
                equate(prover, factors, twin)
