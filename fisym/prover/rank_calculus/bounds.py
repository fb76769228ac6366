"""Inequalities between ranks."""

from collections.abc import Iterator
from functools import partial
from itertools import product as pairs

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE, ZERO
from fisym.prover.algebra import product, scalar_product, total
from fisym.prover.rank_calculus.forms import MOST_FACTORS, SEARCH_STEPS, Forms, Step


def bounds(forms: Forms, matrix: Poly) -> Iterator[Step]:
    yield Step([forms.cite(n, A=matrix) for n in ("rank-sign", "rank-below-rows", "rank-below-columns")])
    nonzero = forms.prover.ranks.nonzero(matrix, 0)
    if nonzero and nonzero.predicate != INJECTIVE and matrix not in forms.settled:
        yield Step([forms.cite("rank-nonzero", nonzero, A=matrix)])
    scalars, factors = forms.factoring(matrix)
    if matrix in forms.settled:
        return
    if scalars and factors:
        multiple, rest = identity(matrix.shape[0]).scaled(scalar_product(scalars)), forms.whole(factors)
        yield Step([forms.cite("rank-below-right-factor", A=multiple, C=rest)], [rest])
    elif 1 < len(factors) <= MOST_FACTORS:
        yield from _product_bounds(forms, factors)
    elif forms.has_blocks(matrix):
        yield from _block_bounds(forms, matrix)
    elif len(factors) == 1:
        yield from _sum_bounds(forms, matrix)


def from_hypotheses(forms: Forms) -> Iterator[Step]:
    """The two sides of an assumed equation have one rank."""
    for fact in forms.prover.having(ZERO):
        sides = forms.prover.structure.sides_of(fact.poly)
        if sides and not fact.poly.is_scalar:
            yield Step([forms.cite("rank-of-equals", fact, A=sides[0], B=sides[1])], sides)


def comparisons(forms: Forms, small: Poly, large: Poly) -> Iterator[Step]:
    """What ties two ranks together though neither matrix is written in terms of the other."""
    yield ordered(forms, small, large, effort=1)
    for part, whole in dict.fromkeys(pairs((small, forms.flip(small)), (large, forms.flip(large)))):
        if within := columns_within(forms, part, whole):
            yield Step([forms.cite("rank-of-columns-within", within, A=whole, H=part)])
            break
    if small.shape == large.shape:
        yield Step([forms.cite("rank-sum", A=small, B=large)], [small + large])
    if small.shape[1] == large.shape[0]:
        yield Step([forms.cite("rank-sylvester", A=small, C=large)], [forms.whole([small, large])])


def ordered(forms: Forms, small: Poly, large: Poly, effort: int) -> Step:
    prover, weak = forms.prover, forms.algebra.weak
    sign = prover.signs.of(small) if small.shape == large.shape else None
    gap = sign and (prover.glance(large - small, False) if effort else prover.signs.of(large - small))
    return Step([forms.cite("rank-order", weak(sign), weak(gap), P=large, Q=small)] if sign and gap else [])


def columns_within(forms: Forms, part: Poly, whole: Poly) -> Fact | None:
    if part.shape[0] != whole.shape[0]:
        return None
    judgement = ZERO, (whole @ forms.pinv(whole) @ part - part,)
    search = partial(forms.prover.afresh().prove, judgement, 1)
    return forms.prover.budget.within(SEARCH_STEPS, search)


def _product_bounds(forms: Forms, factors: list[Poly]) -> Iterator[Step]:
    names = ("rank-below-inner", "rank-below-left-factor", "rank-below-right-factor", "rank-sylvester")
    for cut in range(1, len(factors)):
        left, right = forms.whole(factors[:cut]), forms.whole(factors[cut:])
        yield Step([forms.cite(name, A=left, C=right) for name in names], [left, right])
        for end in range(cut + 1, len(factors)):
            middle, last = product(factors[cut:end]), product(factors[end:])
            yield Step([forms.cite("rank-frobenius", L=left, A=middle, C=last)])


def _sum_bounds(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """Of a sum and its two parts, each has at most the rank of the other two together."""
    minus = number(-1)
    for first, rest in forms.splits(matrix):
        nonzero = forms.prover.ranks.injective(minus, 0)
        sums = [(first, rest), (matrix, -first), (matrix, -rest)]
        instances = [forms.cite("rank-sum", A=one, B=other) for one, other in sums]
        instances += [forms.cite("rank-multiple", nonzero, c=minus, A=a) for a in (first, rest) if nonzero]
        yield Step(instances, [first, rest])


def _block_bounds(forms: Forms, matrix: Poly) -> Iterator[Step]:
    """A matrix has at least the rank of each row or column of blocks, and of their sum."""
    for row, column in pairs(forms.slots(matrix), forms.slots(forms.flip(matrix))):
        cell = forms.flip(row) @ matrix @ column
        if not forms.prover.normal(cell).terms:
            # Its row and its column of blocks meet in zero, so their ranks add up.
            frobenius = forms.cite("rank-frobenius", L=forms.flip(row), A=matrix, C=column)
            yield Step([frobenius, forms.same(cell, Poly({}, cell.shape))])
    for side in (matrix, forms.flip(matrix)):
        slots = forms.slots(forms.flip(side))
        if len(slots) > 1 and len({slot.shape for slot in slots}) == 1:
            slots.append(total(slots))
        for slot in slots if len(slots) > 1 else ():
            part = forms.in_blocks(side @ slot)
            bound = forms.cite("rank-below-left-factor", A=side, C=slot)
            yield Step([bound, forms.same(side @ slot, part)], [part])
