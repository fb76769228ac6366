"""Equations between semidefinite roots."""

from collections import Counter
from itertools import combinations, product

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.prover.algebra import monomials, scalar, split_by_sign
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded
from fisym.prover.words import distinct, generators, subwords, words_in


def by_a_commuting_factor(prover: Prover, goal: Goal) -> None:
    """R^(−1/2) times a semidefinite Q that commutes with R may be the other root, or its inverse."""
    algebra, equations = prover.algebra, prover.equations
    squares = [sign.poly for sign in _squares(prover) if not sign.poly.is_scalar]
    if len(squares) != 2 or squares[0].shape != squares[1].shape or not prover.scope.subjects:
        return
    under_inverses = [algebra.letters[letter].arguments[0] for letter in equations.of_kind("inverse")]
    inverted = [square for square in squares if algebra.alphabet.root(square) in under_inverses]
    # Of two that are inverted, the longer is likelier to be the multiple.
    for first in sorted(inverted, key=lambda square: -len(unfolded(algebra, square).terms)):
        second = squares[first == squares[0]]
        signs = [sign for square in (first, second) if (sign := prover.sign(square, True, 0))]
        for factor in _factors_of(prover, first) if len(signs) == 2 else ():
            multiple = factor.poly
            if second in inverted:
                law, gap = "inverse-root-of-multiple", first - multiple @ multiple @ second
            else:
                law, gap = "root-of-quotient", first @ second - multiple @ multiple
            commutes = equations.vanishing(multiple @ first - first @ multiple)
            # The rules about the roots would only distract completion.
            is_likely = commutes and prover.is_new(law, gap) and prover.may_hold((ZERO, (gap,)))
            if commutes and is_likely and (same := prover.afresh().zero(gap, 1)):
                prover.learn(algebra.law(law, *signs, factor, commutes, same, Q=multiple, P=second, R=first))
                return


def _factors_of(prover: Prover, matrix: Poly) -> list[Fact]:
    """The definite names and pieces of its order, and each of those plus I."""
    pieces = [prover.algebra.letter(letter) for letter in prover.equations.of_kind("named")]
    pieces += map(prover.algebra.word, subwords(words_in(prover, unfolded(prover.algebra, matrix)), 3))
    signs = [prover.sign(piece, True, 0) for piece in distinct(prover, pieces) if piece.shape == matrix.shape]
    unit = prover.algebra.of_order("identity", matrix.shape[0])
    return [each for sign in signs if sign for each in (sign, prover.algebra.add([unit, sign]))]


def commute(prover: Prover, goal: Goal) -> None:
    """PA = AS gives √P A = A √S."""
    algebra, equations = prover.algebra, prover.equations
    squares = [sign for sign in _squares(prover) if not sign.poly.is_scalar]
    if not squares:
        return
    sums = [poly for poly in prover.structure.terms if len(poly.terms) > 1 and not poly.is_wordless]
    between = distinct(prover, generators(prover) + _pieces(prover, goal.rest, squares) + sums[:10])
    # The second pass finds the roots that commute with one another.
    for _, (left, right), middle in product(range(2), product(squares, repeat=2), between):
        if middle.shape == (left.poly.shape[0], right.poly.shape[0]):
            roots = algebra.alphabet.root(left.poly) @ middle - middle @ algebra.alphabet.root(right.poly)
            fact = equations.vanishing(left.poly @ middle - middle @ right.poly)
            if fact and equations.normal(roots).terms:
                equations.add(
                    algebra.law("root-commutes", left, right, fact, P=left.poly, S=right.poly, A=middle)
                )


def identify(prover: Prover, goal: Goal) -> None:
    """Semidefinite matrices with equal squares are equal."""
    algebra, equations = prover.algebra, prover.equations
    squares = _squares(prover)
    if not squares and not prover.having("zero"):
        return
    roots = [algebra.alphabet.root(sign.poly) for sign in squares]
    roots += [
        algebra.letter(c) for c in equations.of_kind("inverse") if algebra.letters[c].arguments[0] in roots
    ]
    pieces = _pieces(prover, goal.rest, squares)
    guesses = [
        *roots,
        *split_by_sign(goal.rest),
        *monomials(goal.rest),
        *monomials(-goal.rest),
        *prover.structure.terms,
        *pieces,
    ]
    guesses += [r @ side @ r for r in roots for side in split_by_sign(goal.rest) if r.shape == side.shape]
    signs = [*filter(None, map(prover.signs.of, guesses)), *prover.having(SEMIDEFINITE, DEFINITE)]
    # Bounds on logarithms have no root to find, and equal squares would be a detour to anything else.
    signs = [sign for sign in signs if squares or "log" not in algebra.kinds_in(sign.poly)]
    pool = list({equations.normal(sign.poly): algebra.weak(sign) for sign in reversed(signs)}.values())[-40:]
    for root, other in product(filter(None, map(prover.signs.of, roots)), list(pool)):
        if both := commuting_product(prover, root, other):
            pool.append(both)
    by_square: dict[Poly, Fact] = {}
    for sign in pool:
        twin = by_square.setdefault(prover.normal(sign.poly @ sign.poly), sign)
        is_news = equations.normal(twin.poly - sign.poly).terms
        if is_news and (same := prover.zero(twin.poly @ twin.poly - sign.poly @ sign.poly)):
            equations.add(algebra.law("root-unique", twin, sign, same, P=twin.poly, Q=sign.poly))


def commuting_product(prover: Prover, first: Fact, second: Fact) -> Fact | None:
    algebra = prover.algebra
    if first.poly.is_scalar:
        return algebra.weak(algebra.scale(first, second))
    if first.poly.shape != second.poly.shape:
        return None
    both = first.poly @ second.poly
    symmetric = prover.equations.vanishing(both - algebra.transpose(both))
    weak = algebra.weak
    return symmetric and algebra.law(
        "commuting", weak(first), weak(second), symmetric, P=first.poly, Q=second.poly
    )


def _squares(prover: Prover) -> list[Fact]:
    """That the matrix under each root is semidefinite."""
    under = [prover.algebra.letters[letter].arguments[0] for letter in prover.equations.of_kind("root")]
    return [sign for poly in under if (sign := prover.scope.existence(SEMIDEFINITE, poly))]


def _pieces(prover: Prover, goal: Poly, squares: list[Fact]) -> list[Poly]:
    """Pieces of the goal and of what stands under the roots, and those with their middles cut out."""
    forms = [form for sign in squares for form in (sign.poly, prover.equations.normal(sign.poly))]
    words = words_in(prover, goal, *forms)
    shape = prover.algebra.alphabet.shape
    shortened = [
        word[:start] + word[end:]
        for word in words[:20]
        for start, end in combinations(range(1, min(len(word), 9)), 2)
        if shape(word[:start])[1] == shape(word[end:])[0]
    ]
    return [prover.algebra.word(piece) for piece in dict.fromkeys(shortened[:30] + subwords(words, 7)[:80])]


def equal_scalar_squares(prover: Prover, goal: Goal) -> None:
    """Two products of scalars, without their common factors, are not negative and have equal squares."""
    algebra, rest = prover.algebra, goal.rest
    if not (rest.is_scalar and len(rest.terms) == 2 and "root" in algebra.kinds_in(rest)):
        return
    ((_, ours), size), ((_, theirs), other_size) = rest.terms.items()
    common = Counter(ours) & Counter(theirs)
    first, second = (
        scalar("".join(sorted((Counter(letters) - common).elements())), value if value > 0 else -value)
        for letters, value in ((ours, size), (theirs, other_size))
    )
    signs = prover.signs.of(first), prover.signs.of(second)
    if size * other_size > 0 or not (signs[0] and signs[1] and prover.is_new("squares", first, second)):
        return
    if same := prover.afresh().zero(first @ first - second @ second, 1):
        prover.learn(
            algebra.law(
                "root-unique", algebra.weak(signs[0]), algebra.weak(signs[1]), same, P=first, Q=second
            )
        )
