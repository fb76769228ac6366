"""Inequalities: write the difference as a sum of terms c·B'PB.

P is a base (see `bases`), and B a frame or a combination of frames. Each tactic takes more of them.
"""

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import product
from fisym.prover.inequalities import bases, monotony
from fisym.prover.inequalities.elimination import coefficient
from fisym.prover.inequalities.frames import frames_for, shares_of_inverses
from fisym.prover.inequalities.squares import Squares
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded
from fisym.prover.words import common_factors, extensions

# The most products B'PC to reduce.
_FIRST_PAIRS = {1: 0, 2: 80}
_SHARES_PRODUCTS = 1000
_MOST_FRAMES = 150


def as_rewritten(prover: Prover, goal: Goal) -> Fact | None:
    """The sign shows once the abbreviations are written out, or in the normal form."""
    forms = [unfolded(prover.algebra, goal.poly)] if prover.unfolding else []
    for form in (*forms, prover.normal(goal.poly)):
        if form != goal.poly and (sign := prover.sign(form, goal.strict, 0)):
            return prover.transport(sign, goal.poly, effort=0)
    return None


def as_sum_of_signs(prover: Prover, goal: Goal) -> Fact | None:
    """Of the signs that are known, and those of the goal's own summands."""
    written = [prover.signs.of(s) for sums in prover.structure.summations(goal.poly) for s in sums]
    goal.signs += [*filter(None, written), *prover.having(SEMIDEFINITE, DEFINITE)]
    one = [prover.algebra.workspace.positive(1)] if goal.poly.is_scalar else []
    fact = Squares(prover, goal).solve([*goal.signs, *one], [], 0)
    if not fact:
        prover.equations.rewriter.advance(500)
    return fact


def without_plain_summands(prover: Prover, goal: Goal) -> Fact | None:
    """The summands that plainly have a sign may only be in the way."""
    summands = prover.structure.summands(goal.poly)
    for summand in summands if len(summands) > 2 else ():
        plain, rest = summand.constant is None and _plain_sign(prover, summand), goal.poly - summand
        if plain and (sign := prover.subgoal(rest, goal.strict and plain.predicate != DEFINITE)):
            prover.learn(sign)
            return prover.algebra.add([plain, sign])
    return None


def _plain_sign(prover: Prover, summand: Poly) -> Fact | None:
    """A greatest eigenvalue is a letter times −1, and multiplying out parts it from that factor."""
    if (sign := prover.signs.of(summand)) or len(summand.terms) != 1:
        return sign
    ((_, scalars),) = summand.terms
    for letter in (c for c in scalars if prover.algebra.letters[c].kind == "eigmin"):
        rest, factor = coefficient(summand, letter), prover.signs.of(-prover.algebra.letter(letter))
        if rest and factor and (sign := prover.signs.of(-rest)):
            return prover.algebra.scale(factor, sign)
    return None


def by_written_order(prover: Prover, goal: Goal) -> Fact | None:
    ordered = monotony.as_written(prover, goal.poly, goal.strict)
    goal.signs += ordered
    return Squares(prover, goal).solve(goal.signs, [], 0) if ordered else None


def by_an_order_in_a_frame(prover: Prover, goal: Goal) -> Fact | None:
    """X'(P⁻¹ − Q⁻¹)X takes its sign from the order of P and Q."""
    algebra = prover.algebra
    for form in dict.fromkeys([goal.poly, prover.written_out(goal.poly)]):
        factors = common_factors(algebra, form) if len(form.terms) == 2 else []
        middle = len(factors) // 2
        if len(factors) > 2 and len(factors[middle].terms) == 2:
            frame = product(factors[middle + 1 :])
            is_framed = product(factors[:middle]) == algebra.transpose(frame)
            for sign in monotony.as_written(prover, factors[middle], goal.strict) if is_framed else ():
                fact = algebra.congruence(
                    sign, frame, prover.ranks.injective(frame, 0) if goal.strict else None
                )
                if fact.predicate == DEFINITE or not goal.strict:
                    return prover.transport(fact, goal.poly, effort=0)
    return None


def with_frames(prover: Prover, goal: Goal) -> Fact | None:
    if goal.effort == 2 and goal.poly.shape == (ONE, ONE):
        return prover.glance(goal.poly, goal.strict)
    signs = [*goal.signs, *bases.stated(prover)]
    return Squares(prover, goal).solve(signs, frames_for(prover, goal.poly), _FIRST_PAIRS[goal.effort])


def by_monotony(prover: Prover, goal: Goal) -> Fact | None:
    ordered = monotony.compare(prover, goal.poly, goal.strict, ("root", "determinant", "trace"))
    goal.signs += ordered
    return (
        Squares(prover, goal).solve([*goal.signs, *bases.stated(prover)], _unit(goal), 0) if ordered else None
    )


def with_derived_signs(prover: Prover, goal: Goal) -> Fact | None:
    goal.signs += bases.stated(prover)
    goal.signs += list(bases.derived(prover, prover.normal(goal.poly), goal.signs))
    fact = None if goal.poly.is_scalar else Squares(prover, goal).solve(goal.signs, _unit(goal), 0)
    return fact or Squares(prover, goal).solve_visible(goal.signs)


def with_pairs(prover: Prover, goal: Goal, letters: int, products: int) -> Fact | None:
    """Frames get up to so many more `letters` on their left, and are combined in pairs."""
    prover.equations.rewriter.advance(3 * products)
    frames = extensions(prover, frames_for(prover, goal.poly, thorough=True), letters, _MOST_FRAMES)
    return Squares(prover, goal).solve(goal.signs, frames, products)


def with_shares_of_inverses(prover: Prover, goal: Goal) -> Fact | None:
    shares = shares_of_inverses(prover, goal.poly)
    if not shares:
        return None
    prover.equations.rewriter.advance(_SHARES_PRODUCTS * 10)
    return Squares(prover, goal).solve(goal.signs, [*_unit(goal), *shares], _SHARES_PRODUCTS)


def by_order_of_inverses(prover: Prover, goal: Goal) -> Fact | None:
    goal.signs += monotony.compare(prover, goal.poly, goal.strict, ("inverse",))
    signs = [*goal.signs, *bases.commuting_products(prover, goal.signs)]
    return Squares(prover, goal).solve(signs, frames_for(prover, goal.poly), 0)


def _unit(goal: Goal) -> list[Poly]:
    return [identity(goal.poly.shape[0])]
