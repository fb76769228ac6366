"""Inequalities between products of determinants: find X ≥ Y ≥ 0 for which det X / det Y is their ratio."""

from collections.abc import Iterator
from functools import partial, reduce
from itertools import islice

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.prover.algebra import is_square, product, scalar, scalar_product, split_by_sign
from fisym.prover.determinants.products import equate, square_runs
from fisym.prover.probing.guesses import MOST_MATRICES, Guess, semidefinite_guesses
from fisym.prover.prover import Prover
from fisym.prover.rewriting.rules import divide
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded

_MOST_PAIRS = 4


def by_ratio(prover: Prover, goal: Goal) -> Fact | None:
    letters = prover.algebra.letters
    if not any(
        letters[c].kind == "determinant"
        for _, s in prover.normal(goal.poly).terms
        for c in s + _inside(prover, s)
    ):
        return None
    if whole := _by_factors(prover, goal.poly, goal.strict):
        return whole
    pairs = list(islice(_pairs(prover, goal.poly, goal.strict), _MOST_PAIRS))
    if not pairs:
        _symmetrize(prover)
    for upper, lower in pairs or islice(_pairs(prover, goal.poly, goal.strict), _MOST_PAIRS):
        attempt = partial(_proved, prover.afresh(), goal.poly, goal.strict, upper.factors, lower.factors)
        if fact := prover.budget.within(prover.budget.left // 2, attempt):
            return fact
    return None


def _by_factors(prover: Prover, goal: Poly, strict: bool) -> Fact | None:
    """The determinant of a product of semidefinite matrices."""
    algebra, letter = prover.algebra, prover.algebra.lone_letter(goal)
    if letter is None or letter.kind != "determinant" or letter.arguments[0].shape == goal.shape:
        return None
    runs = square_runs(prover.structure.factoring(unfolded(algebra, letter.arguments[0])))
    signs = [prover.signs.of(algebra.alphabet.determinant(run)) for run in runs]
    if not all(sign and (sign.predicate == DEFINITE or not strict) for sign in signs):
        return None
    equate(prover, [letter.arguments[0]], runs)
    return prover.transport(reduce(algebra.scale, filter(None, signs)), goal)


def _symmetrize(prover: Prover) -> None:
    """det(A + PQ) = det A · det(I + √P Q A⁻¹ √P), which serves where P has no inverse."""
    algebra = prover.algebra
    for letter in prover.equations.of_kind("determinant")[:6]:
        matrix = algebra.letters[letter].arguments[0]
        for summand in prover.structure.summands(matrix):
            scalars, factors = prover.structure.factoring(summand)
            sign = factors and summand != matrix and not summand.is_wordless and prover.signs.of(factors[0])
            if sign and (inverse := prover.ranks.inverse(matrix - summand)):
                root = prover.signs.root(sign)
                right = product([root, *factors[1:]]).scaled(scalar_product(scalars))
                prover.equations.add(algebra.law("sylvester", A=inverse @ root, D=right))
                equate(
                    prover, [matrix], [matrix - summand, identity(matrix.shape[0]) + inverse @ root @ right]
                )
    prover.equations.notice()


def _inside(prover: Prover, scalars: str) -> str:
    """The scalar letters that these invert."""
    inverses = [letter for c in scalars if (letter := prover.algebra.letters[c]).kind == "inverse"]
    return "".join(s for letter in inverses for _, s in letter.arguments[0].terms)


def _pairs(prover: Prover, goal: Poly, strict: bool) -> Iterator[tuple[Guess, Guess]]:
    """With nothing taken away, the goal need only be a ratio of positive determinants."""
    from fisym.prover.probing.samples import matching_ratios

    large, small = split_by_sign(goal)
    top, bottom = map(prover.scope.probe.sample, (large, small if small.terms else scalar("")))
    if not (top.is_known and bottom.is_known):
        return
    under = [prover.algebra.letters[c].arguments[0] for c in prover.equations.of_kind("determinant")]
    pool = semidefinite_guesses(prover, under)
    pool += [
        Guess([m], s)
        for m in under[MOST_MATRICES:]
        if (s := prover.scope.probe.sample(m)).may_be_semidefinite
    ]
    prover.budget.spend(40 * len(pool) + len(pool) ** 2 // 10)
    pairs = [(pool[i], pool[j]) for i, j in matching_ratios([guess.sample for guess in pool], top, bottom)]
    seen = set()
    for upper, lower in sorted(pairs, key=lambda pair: pair[0].cost + pair[1].cost):
        if upper.factors[0].shape[0] == lower.factors[0].shape[0]:
            prover.budget.spend(100)
            gap = upper.sample - lower.sample
            if not small.terms or (gap.looks_definite if strict else gap.may_be_semidefinite):
                forms = tuple(prover.equations.normal(product(guess.factors)) for guess in (upper, lower))
                if forms not in seen:
                    seen.add(forms)
                    yield upper, lower


def _proved(prover: Prover, goal: Poly, strict: bool, upper: list[Poly], lower: list[Poly]) -> Fact | None:
    algebra, determinant = prover.algebra, prover.algebra.alphabet.determinant
    above, below = product(upper), product(lower)
    large, small = split_by_sign(goal)
    if not small.terms:
        parts = [
            _sign(prover, above, strict) and prover.signs.of(determinant(above)),
            _reciprocal(prover, below),
        ]
    elif (gap := _sign(prover, above - below, strict)) and (floor := _sign(prover, below, False)):
        parts = [algebra.determinants(floor, gap)]
        prover.learn(algebra.add([floor, gap]))
        if cofactor := _cofactor(prover, large, determinant(above)):
            parts.append(prover.subgoal(cofactor, strict))
        else:
            parts += [_reciprocal(prover, above), prover.subgoal(large, strict)]
    else:
        return None
    whole, *others = parts
    for part in others:
        whole = whole and part and algebra.scale(part, whole)
    if whole is None or (strict and whole.predicate != DEFINITE):
        return None
    for factors in (upper, lower):
        if len(factors) > 1 and all(map(is_square, factors)):
            equate(prover, [product(factors)], factors)
    return prover.transport(whole, goal, effort=2)


def _sign(prover: Prover, poly: Poly, strict: bool) -> Fact | None:
    if sign := prover.subgoal(poly, strict):
        prover.learn(sign)
    return sign


def _cofactor(prover: Prover, multiple: Poly, value: Poly) -> Poly | None:
    """The monomial that the multiple is, without a factor that has this value."""
    for (_, scalars), size in multiple.terms.items() if len(multiple.terms) == 1 else ():
        for factor in (*scalars, scalars):
            if prover.scope.probe.sample(scalar(factor) - value).may_vanish:
                return scalar(divide(scalars, factor) or "", size)
    return None


def _reciprocal(prover: Prover, matrix: Poly) -> Fact | None:
    """That 1 / det is positive."""
    value = prover.algebra.alphabet.determinant(matrix)
    inverse = _sign(prover, matrix, True) and prover.ranks.inverse(value)
    return prover.signs.of(inverse) if inverse else None
