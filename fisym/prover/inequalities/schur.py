"""A block matrix with a definite block on its diagonal has the sign of that block's Schur complement."""

from collections.abc import Iterator
from functools import partial

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import monomials, product, scalar_product
from fisym.prover.inequalities import cone
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded


def by_schur_complement(prover: Prover, goal: Goal) -> Fact | None:
    algebra, flip = prover.algebra, prover.algebra.transpose
    written = [poly for poly in prover.structure.terms if poly.shape == goal.poly.shape]
    sizes = next(filter(None, map(algebra.partition_of, [goal.poly, prover.normal(goal.poly), *written])), ())
    for place in range(len(sizes)):
        sides = algebra.one_and_the_rest(sizes, place)
        (a, b), (_, d) = (
            [prover.normal(flip(left) @ goal.poly @ right) for right in sides] for left in sides
        )
        pivot = prover.subgoal(a, True)
        if pivot is None:
            continue
        prover.learn(pivot)
        inverse = prover.equations.invert(algebra.law("definite-invertible", pivot, P=a))
        sign = prover.subgoal(d - flip(b) @ inverse @ b, goal.strict)
        complement = sign and prover.transport(sign, d - flip(b) @ algebra.alphabet.inverse(a) @ b)
        if complement is None:
            continue
        law = "schur-complement-strict" if complement.predicate == DEFINITE else "schur-complement"
        whole = algebra.law(law, pivot, complement, P=a, A=b, S=d)
        if place or len(sizes) > 2:
            first, second = algebra.alphabet.slots((a.shape[0], d.shape[0]))
            shuffle = first @ flip(sides[0]) + second @ flip(sides[1])
            rank = prover.ranks.right_factor(prover.ranks.unit(shuffle.shape[1]), flip(shuffle), shuffle)
            whole = algebra.congruence(whole, shuffle, rank)
        return prover.transport(whole, goal.poly, effort=2)
    return None


def by_a_plain_complement(prover: Prover, goal: Goal) -> Fact | None:
    """D − B'P⁻¹B as written, where the signs of D and of the other complement take no search."""
    flip = prover.algebra.transpose
    for middle, frame in _subtracted_squares(prover, goal.poly, plainly=True):
        square = flip(frame) @ middle @ frame
        if square.shape != goal.poly.shape:
            continue
        rest = goal.poly + (prover.algebra.alphabet.trace(square) if goal.poly.is_scalar else square)
        sign = prover.sign(rest, True, 0)
        outer, inverse = (sign and prover.ranks.inverse(matrix) for matrix in (middle, rest))
        if sign and outer and inverse:
            other = cone.as_rewritten(
                prover, Goal(goal.predicate, (outer - frame @ inverse @ flip(frame),), 1)
            )
            if other and (whole := _from_the_other(prover, sign, middle, frame, other)):
                return prover.transport(whole, goal.poly)
    return None


def by_a_cancelling_complement(prover: Prover, goal: Goal) -> Fact | None:
    """D − DB'(R + BDB')⁻¹BD has the sign of R, where that of R has to be searched for."""
    algebra, flip = prover.algebra, prover.algebra.transpose
    form = prover.written_out(goal.poly)
    for (word, scalars), value in form.terms.items() if len(form.terms) == 2 else ():
        half = len(word) // 2
        if value != -1 or scalars or not half or algebra.letters[word[half]].kind != "inverse":
            continue
        frame, (outer,) = algebra.word(word[-half:]), algebra.letters[word[half]].arguments
        is_square = algebra.word(word[:half]) == flip(frame) and len(word) % 2
        sign = prover.sign(form + algebra.word(word), True, 0) if is_square else None
        inverse = prover.ranks.inverse(sign.poly) if sign and not prover.signs.of(outer) else None
        weight = inverse and prover.signs.of(inverse)
        if not (sign and weight):
            continue
        square = algebra.congruence(weight, flip(frame))
        rest = prover.normal(outer - square.poly)
        other = len(rest.terms) < len(prover.normal(outer).terms) and prover.subgoal(rest, True)
        if other and (definite := prover.transport(algebra.add([other, square]), outer)):
            prover.learn(definite)
            whole = _from_the_other(prover, sign, algebra.word(word[half]), frame, other)
            return whole and prover.transport(whole, goal.poly)
    return None


def _from_the_other(prover: Prover, rest: Fact, middle: Poly, frame: Poly, other: Fact) -> Fact | None:
    algebra, outer = prover.algebra, prover.ranks.inverse(middle)
    sign = outer and prover.sign(outer, True, 0)
    if not (outer and sign):
        return None
    for definite in (rest, sign):
        prover.equations.invert(algebra.law("definite-invertible", definite, P=definite.poly))
        prover.equations.notice(algebra.alphabet.inverse(definite.poly))
    moved = prover.transport(
        other, outer - frame @ algebra.alphabet.inverse(rest.poly) @ algebra.transpose(frame)
    )
    law = "other-complement-strict" if other.predicate == DEFINITE else "other-complement"
    return moved and algebra.law(law, sign, rest, moved, P=outer, S=rest.poly, A=frame)


def by_the_other_complement(prover: Prover, goal: Goal) -> Fact | None:
    """D − B'XB has the sign of X⁻¹ − BD⁻¹B', for definite D and X."""
    flip = prover.algebra.transpose
    for middle, frame in _subtracted_squares(prover, goal.poly):
        rest = goal.poly + flip(frame) @ middle @ frame
        rest = min(
            unfolded(prover.algebra, rest), rest, prover.normal(rest), key=lambda poly: len(poly.terms)
        )
        is_simple = len(rest.terms) == 1 or rest in prover.structure.terms or ONE in frame.shape
        if not (rest.terms and is_simple and prover.is_new("complement", rest, middle)):
            continue
        sign = prover.budget.within(prover.budget.left // 12, partial(prover.subgoal, rest, True))
        if not sign:
            continue
        prover.learn(sign)
        outer, inverse = prover.ranks.inverse(middle), prover.ranks.inverse(rest)
        other = outer and inverse and prover.subgoal(outer - frame @ inverse @ flip(frame), goal.strict)
        if other and (whole := _from_the_other(prover, sign, middle, frame, other)):
            return prover.transport(whole, goal.poly, effort=2)
    return None


def _subtracted_squares(prover: Prover, goal: Poly, plainly: bool = False) -> Iterator[tuple[Poly, Poly]]:
    """X > 0 and B, for each term −B'XB. The smaller side as a whole is an X too."""
    written, expanded = prover.structure.summands(goal), monomials(prover.normal(goal))
    is_shorter = len(expanded) <= len(written) and goal.shape != (ONE, ONE)
    for summand in dict.fromkeys([*expanded, *written] if is_shorter else [*written, *expanded[:8]]):
        scalars, matrices = prover.structure.cycle(-summand) or ([], [])
        starts = [place for place, factor in enumerate(matrices) if factor.shape[0] == goal.shape[0]]
        matrices = matrices[starts[0] :] + matrices[: starts[0]] if starts else []
        for depth in range(len(matrices) // 2, -1, -1):
            frame = product([identity(matrices[-depth].shape[0]), *matrices[-depth:]]) if depth else None
            if frame and product(matrices[:depth]) != prover.algebra.transpose(frame):
                continue
            frame = frame or identity(goal.shape[0])
            middle = product([identity(frame.shape[0]), *matrices[depth : len(matrices) - depth]])
            middle = middle.scaled(scalar_product(scalars))
            if matrices and prover.sign(middle, True, 0):
                yield middle, frame
                break
    for large, small in () if plainly else prover.structure.sides:
        is_sum = large - small == goal and len(small.terms) > 1 and len(large.terms) == 1
        if is_sum and (
            sign := prover.budget.within(prover.budget.left // 8, partial(prover.subgoal, small, True))
        ):
            prover.learn(sign)
            yield small, identity(goal.shape[0])
