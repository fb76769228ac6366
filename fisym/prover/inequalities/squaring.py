"""Inequalities that follow from one between squares."""

from functools import partial

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.prover.algebra import monomials, split_by_sign, total
from fisym.prover.inequalities.cauchy_schwarz import by_bounding_a_square
from fisym.prover.inequalities.elimination import coefficient
from fisym.prover.inequalities.monotony import root_order
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

_MOST_TERMS = 40


def by_squaring(prover: Prover, goal: Goal) -> Fact | None:
    """X >= Y because X >= 0 and X² >= Y²."""
    for large in dict.fromkeys(_larger_sides(prover, goal.poly)):
        small = large - goal.poly
        if not (large.terms and small.terms) or len(large.terms) + len(small.terms) > _MOST_TERMS:
            continue
        squares = prover.settled(large @ large - small @ small)
        stated = [prover.normal(sign.poly).terms for sign in prover.having(SEMIDEFINITE, DEFINITE)]
        falling = {monomial for terms in stated for monomial, value in terms.items() if value < 0}
        is_stated = bool(falling & prover.normal(small @ small).terms.keys() - {("", "")})
        is_alone = large.constant is not None and goal.poly.is_scalar and bool(_radicand(prover, small))
        is_simpler = len(_roots(prover, squares)) < len(_roots(prover, goal.poly)) or is_stated or is_alone
        if is_simpler and prover.may_have_sign(squares) and (floor := _floor(prover, large)):
            prover.learn(floor)
            if gap := _as_written(prover, goal, large, small) or prover.subgoal(squares, goal.strict):
                return root_order(prover, large, small, gap)
    return None


def _floor(prover: Prover, large: Poly) -> Fact | None:
    """A multiple of a root has the sign of the multiple, and needs no squaring in its turn."""
    roots = _roots(prover, large) if large.is_scalar and len(large.terms) > 1 else []
    multiple = coefficient(large, roots[0]) if len(roots) == 1 else None
    root = prover.signs.of(prover.algebra.letter(roots[0])) if multiple else None
    if multiple and root and multiple @ root.poly == large and (factor := prover.subgoal(multiple, False)):
        return prover.algebra.scale(factor, root)
    return prover.subgoal(large, False)


def _as_written(prover: Prover, goal: Goal, large: Poly, small: Poly) -> Fact | None:
    """The square under an absolute value may suit Cauchy–Schwarz only before it is multiplied out."""
    square = _radicand(prover, small)
    if not (square and small.is_scalar and large.is_scalar):
        return None
    squares = Goal(goal.predicate, (large @ large - square,), goal.effort)
    sign = prover.budget.within(prover.budget.share(1 / 4), partial(by_bounding_a_square, prover, squares))
    return sign if sign and (sign.predicate == DEFINITE or not goal.strict) else None


def _radicand(prover: Prover, poly: Poly) -> Poly | None:
    letter = prover.algebra.lone_letter(poly)
    return letter.arguments[0] if letter and letter.kind == "root" else None


def _larger_sides(prover: Prover, goal: Poly) -> list[Poly]:
    """What is added, or one side of the goal when the terms with one root, or with any, stand alone."""
    sides = []
    for form in dict.fromkeys((goal, prover.normal(goal))):
        roots = _roots(prover, form)
        for some in [*map(set, roots), set(roots)] if roots else ():
            rooted = total(term for term in monomials(form) if some.intersection(_roots(prover, term)))
            sides.append(rooted if max(rooted.terms.values()) > 0 else goal - rooted)
    return [*sides, split_by_sign(goal)[0]]


def _roots(prover: Prover, poly: Poly) -> list[str]:
    """Its root letters, those inside traces too."""
    letters = prover.algebra.letters
    outer = "".join(word + scalars for word, scalars in poly.terms)
    inner = "".join(letters[c].label for c in outer if letters[c].kind == "trace")
    return [c for c in dict.fromkeys(outer + inner) if letters[c].kind == "root"]
