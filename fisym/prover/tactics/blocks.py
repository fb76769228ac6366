"""What a hypothesis on the rank or sign of a block matrix says about its blocks."""

from collections.abc import Iterator
from itertools import permutations

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE
from fisym.prover.deferred import deferred
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

# Each pair of blocks takes a calculation.
_MOST_BLOCKS = 4


def has_blocks(prover: Prover, goal: Goal) -> bool:
    return "slot" in prover.algebra.kinds


def by_assumed_blocks(prover: Prover, goal: Goal) -> Fact | None:
    known = len(prover.facts)
    learn_blocks(prover, goal)
    return prover.prove((goal.predicate, goal.arguments), 0) if len(prover.facts) > known else None


def learn_blocks(prover: Prover, goal: Goal) -> None:
    for whole in prover.scope.assumed.values() if has_blocks(prover, goal) else ():
        if whole.predicate in (INJECTIVE, DEFINITE) and prover.is_new("blocks", whole.poly):
            prover.equations.notice(*goal.arguments)
            slots = prover.slots_of(prover.algebra.transpose(whole.poly))
            parts = _of_definite if whole.predicate == DEFINITE else _of_independent
            for fact in (whole, *parts(prover, whole, slots)) if slots else ():
                prover.learn(_worked_out(prover, fact))


def _of_independent(prover: Prover, whole: Fact, slots: list[Poly]) -> Iterator[Fact]:
    """Each block of the columns has full rank. Their Gram matrix is definite, with any definite weight."""
    algebra, matrix = prover.algebra, whole.poly
    for frame in filter(None, [prover.ranks.injective(slot, 0) for slot in slots]):
        yield algebra.law("rank-product", whole, frame, A=matrix, C=frame.poly)
    letters = map(
        algebra.letter, [*prover.equations.of_kind("variable"), *prover.equations.of_kind("inverse")]
    )
    weights = [prover.sign(letter, True, 0) for letter in letters if letter.shape == (matrix.shape[0],) * 2]
    for weight in (algebra.of_order("identity", matrix.shape[0]), *filter(None, weights)):
        yield (gram := algebra.congruence(weight, matrix, whole))
        yield from _of_definite(prover, gram, slots)


def _of_definite(prover: Prover, whole: Fact, slots: list[Poly]) -> Iterator[Fact]:
    """The blocks on the diagonal are definite, and so are their Schur complements in one another."""
    algebra = prover.algebra
    frames = filter(None, [prover.ranks.injective(slot, 0) for slot in slots])
    corners = {
        frame.poly: _worked_out(prover, algebra.congruence(whole, frame.poly, frame)) for frame in frames
    }
    yield from corners.values()
    for first, last in permutations(corners, 2) if len(corners) <= _MOST_BLOCKS else ():
        pivot = corners[first]
        is_number = pivot.poly.is_scalar and pivot.poly.constant is not None
        if is_number or (INJECTIVE, pivot.arguments) in prover.scope.established:
            yield from filter(None, [_complement(prover, whole, pivot, first, last)])


def _complement(prover: Prover, whole: Fact, pivot: Fact, first: Poly, last: Poly) -> Fact | None:
    """Of the pivot, which is the block of the `first` slot, in the block of the `last`."""
    algebra, flip = prover.algebra, prover.algebra.transpose
    cross, corner = (prover.normal(flip(slot) @ whole.poly @ last) for slot in (first, last))
    top, bottom = algebra.alphabet.slots((first.shape[1], last.shape[1]))
    frame = first @ flip(top) + last @ flip(bottom)
    rank = prover.ranks.right_factor(prover.ranks.unit(frame.shape[1]), flip(frame), frame)
    blocks = top @ (pivot.poly @ flip(top) + cross @ flip(bottom))
    blocks += bottom @ (flip(cross) @ flip(top) + corner @ flip(bottom))
    sign = rank and prover.transport(algebra.congruence(whole, frame, rank), blocks, effort=0)
    lemma = sign and deferred(
        prover, "complement-of-first-strict", sign, pivot, P=pivot.poly, A=cross, S=corner
    )
    return lemma.derive() if lemma else None


def _worked_out(prover: Prover, fact: Fact) -> Fact:
    """In its normal form, in which a 1 × 1 matrix is a scalar."""
    return prover.transport(fact, prover.normal(fact.poly), effort=0) or fact
