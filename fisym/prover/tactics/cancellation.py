"""Equations that follow from rank and from the order of the real numbers."""

from itertools import product

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.prover.algebra import is_square
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.words import distinct, stems, subwords, words_in

_MOST_WEIGHTS = 3


def cancel(prover: Prover, goal: Goal) -> None:
    """AG = 0 gives G = 0 for an A of full column rank."""
    algebra = prover.algebra
    for rank in prover.ranks.all_known() if has_assumptions(prover) else ():
        for side in dict.fromkeys((goal.rest, algebra.transpose(goal.rest))):
            factor: Fact | None = rank
            if rank.poly.is_scalar:
                factor = algebra.law("rank-scalar", rank, sizes={"n": side.shape[0]}, c=rank.poly)
            if factor and factor.poly.shape[1] == side.shape[0] and (zero := prover.zero(factor.poly @ side)):
                prover.equations.add(algebra.law("cancel", factor, zero, A=factor.poly, C=side))
                return


def vanishing_squares(prover: Prover, goal: Goal) -> None:
    """tr B'PB <= 0 gives PB = 0 for a semidefinite P."""
    if not has_assumptions(prover):
        return
    algebra = prover.algebra
    signs = [sign for sign in prover.having(SEMIDEFINITE, DEFINITE) if not sign.poly.is_wordless]
    signs += filter(None, (prover.signs.of(algebra.letter(c)) for c in prover.equations.of_kind("inverse")))
    stated = [fact.poly for fact in prover.having(ZERO)]
    pieces = [algebra.word(piece) for piece in subwords(words_in(prover, goal.rest, *stated), 4)]
    if goal.rest.shape[0] == goal.rest.shape[1] and any(fact.poly.is_scalar for fact in prover.having(ZERO)):
        pieces[:0] = [algebra.alphabet.root(sign.poly) for sign in prover.having(SEMIDEFINITE)]
    whole = [goal.rest, algebra.transpose(goal.rest)]
    pieces[:0] = [side for core in _cores(prover, goal.rest) for side in (core, algebra.transpose(core))]
    for frame in distinct(prover, whole + pieces[:30] + [identity(goal.rest.shape[0])]):
        for sign in [algebra.of_order("identity", frame.shape[0]), *signs]:
            if sign.poly.shape[1] == frame.shape[0]:
                vanish(prover, sign, frame, by_order=frame in whole or frame.constant == 1)
    if is_square(goal.rest) and (own := prover.sign(goal.rest, False, 1)):
        vanish(prover, own, identity(goal.rest.shape[0]), by_order=True)


def vanishing_weighted_squares(prover: Prover, goal: Goal) -> Fact | None:
    """tr G'PGS <= 0 gives G = 0 for definite P and S."""
    algebra, gap = prover.algebra, goal.poly
    stated = [
        fact.poly
        for fact in prover.having(ZERO, SEMIDEFINITE)
        if fact.rule == "assume" and fact.poly.is_scalar
    ]
    letters = dict.fromkeys("".join(words_in(prover, *stated)))
    signs = [sign for letter in letters if (sign := prover.sign(algebra.word(letter), True, 0))]
    for middle, weight in product(signs[:_MOST_WEIGHTS], repeat=2):
        if (middle.poly.shape[0], weight.poly.shape[0]) == gap.shape:
            square = algebra.alphabet.trace(algebra.transpose(gap) @ middle.poly @ gap @ weight.poly)
            if bound := prover.glance(-square, False):
                weak = algebra.weak(bound)
                return algebra.law(
                    "weighted-vanishing", middle, weight, weak, P=middle.poly, S=weight.poly, A=gap
                )
    return None


def empty_corners(prover: Prover, goal: Goal) -> None:
    """Where a semidefinite block matrix has a zero on its diagonal, that whole column is zero."""
    for sign in prover.having(SEMIDEFINITE):
        for slot in prover.slots_of(sign.poly):
            vanish(prover, sign, slot, by_order=False)


def _cores(prover: Prover, poly: Poly) -> list[Poly]:
    """The polynomial without some of the letters that begin or end all its words."""
    algebra = prover.algebra
    return [
        algebra.transpose(core)
        for stem in (poly, *stems(algebra, poly))
        for core in (algebra.transpose(stem), *stems(algebra, algebra.transpose(stem)))
    ][1:]


def vanish(prover: Prover, sign: Fact, frame: Poly, by_order: bool) -> None:
    algebra = prover.algebra
    if not prover.equations.normal(sign.poly @ frame).terms:
        return
    square = algebra.transpose(frame) @ sign.poly @ frame
    negated = -algebra.alphabet.trace(square)
    if not prover.equations.normal(square).terms or not prover.normal(negated).terms:
        nothing = prover.signs.of(Poly({}, negated.shape))
        bound = nothing and prover.transport(nothing, negated, effort=0)
    else:
        bound = prover.sign(negated, False, 1) if by_order else None
    if bound:
        prover.equations.add(
            algebra.law("vanishing", algebra.weak(sign), algebra.weak(bound), P=sign.poly, A=frame)
        )


def bring_inverses(prover: Prover, goal: Goal) -> None:
    """Let completion divide by what is known to be invertible."""
    roots = [prover.ranks.injective(prover.algebra.letter(c), 0) for c in prover.equations.of_kind("root")]
    for rank in filter(None, (*prover.ranks.all_known(), *roots)):
        letters = {letter for word, scalars in rank.poly.terms for letter in word + scalars}
        if is_square(rank.poly) and letters <= prover.equations.noticed.keys():
            prover.equations.invert(rank)


def find_inverses(prover: Prover, goal: Goal) -> None:
    """An assumed equation may give a square matrix a left inverse, and so an inverse."""
    for letter in prover.equations.of_kind("variable")[:6] if has_assumptions(prover) else ():
        matrix = prover.algebra.letter(letter)
        is_matrix = is_square(matrix) and not matrix.is_scalar
        if is_matrix and (rank := prover.ranks.injective(matrix, 0) or prover.ranks.left_inverse(matrix, 2)):
            prover.equations.invert(rank)


def has_assumptions(prover: Prover) -> bool:
    """Without an assumed equation or a two-sided bound there is nothing to cancel from."""
    bounds = [fact for fact in prover.having(SEMIDEFINITE) if min(fact.poly.terms.values(), default=0) < 0]
    return bool(bounds) or any(fact.rule != "define" for fact in prover.having(ZERO))
