"""Inequalities with a division in them: multiply by the divisor."""

from collections import Counter

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import monomials, scalar, scalar_product, total
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded

_MOST_TERMS = 400


def by_clearing_scalars(prover: Prover, goal: Goal) -> Fact | None:
    algebra = prover.algebra
    form = unfolded(algebra, goal.poly)
    if not (prover.unfolding and reciprocals(prover, form)):
        form = prover.normal(goal.poly)
    factors: list[tuple[Poly, Fact, Fact]] = []
    # A divisor may hold older inverses, so the newest goes first.
    while letter := max(reciprocals(prover, form), key=lambda c: _inverse(prover, c), default=""):
        cleared = _cleared(prover, form, letter) if len(form.terms) <= _MOST_TERMS else None
        if cleared is None:
            return None
        numerator, factor, equation = cleared
        form = prover.written_out(numerator)
        factors.append((numerator, factor, equation))
    sign = prover.subgoal(form, goal.strict) if factors else None
    for numerator, factor, equation in reversed(factors):
        sign = sign and prover.transport(sign, numerator)
        sign = sign and algebra.workspace.rewrite(algebra.scale(factor, sign), equation)
    return (
        prover.transport(sign, goal.poly)
        if sign and (sign.predicate == DEFINITE or not goal.strict)
        else None
    )


def learn_cleared_hypotheses(prover: Prover, goal: Goal) -> None:
    """A bound such as ρ > −1/(n − 1) is mostly used times its divisor."""
    for bound in prover.scope.assumed.values():
        is_scalar_bound = bound.predicate in (SEMIDEFINITE, DEFINITE) and bound.poly.is_scalar
        letters = set(reciprocals(prover, bound.poly)) if is_scalar_bound else ()
        for letter in letters if len(letters) == 1 and len(bound.poly.terms) > 1 else ():
            divisor = prover.algebra.letters[letter].arguments
            if divisor and (sign := prover.sign(divisor[0], True, 0)):
                prover.learn(prover.algebra.scale(sign, bound))


def by_cross_multiplying(prover: Prover, goal: Goal) -> Fact | None:
    """Two products lose the positive factors that they share, and trade their positive divisors."""
    algebra, form = prover.algebra, prover.normal(goal.poly)
    if len(form.terms) != 2 or not form.is_scalar:
        return None
    products = [Counter(scalars) for _, scalars in form.terms]
    taken: list[Fact] = []
    for letter in dict.fromkeys([*products[0], *products[1]]):
        is_divisor = algebra.letters[letter].kind == "inverse"
        counts = [letters.pop(letter, 0) for letters in products]
        sign = prover.sign(scalar(letter), True, 0)
        power = 0 if not sign else max(counts) if is_divisor else min(counts)
        taken += [sign] * power if sign else []
        for letters, count in zip(products, counts, strict=True):
            letters[letter] = count - power
    cleared = total(
        scalar_product([number(value), *(_power(prover, letter, count) for letter, count in letters.items())])
        for letters, value in zip(products, form.terms.values(), strict=True)
    )
    whole = prover.subgoal(cleared, goal.strict) if taken else None
    for factor in taken:
        whole = whole and algebra.scale(factor, whole)
    return whole and prover.transport(whole, goal.poly)


def _power(prover: Prover, letter: str, exponent: int) -> Poly:
    """Only an inverse has a negative one."""
    base = scalar(letter) if exponent >= 0 else prover.algebra.letters[letter].arguments[0]
    return scalar_product([base] * abs(exponent))


def _inverse(prover: Prover, character: str) -> str:
    """The inverse letter that a scalar letter is, or is the only entry of."""
    letters = prover.algebra.letters
    inner = letters[character].label if letters[character].kind == "trace" else character
    is_inverse = inner in letters and letters[inner].kind == "inverse"
    return inner if is_inverse and letters[inner].arguments[0].shape == (ONE, ONE) else ""


def reciprocals(prover: Prover, form: Poly) -> list[str]:
    return [letter for _, scalars in form.terms for letter in scalars if _inverse(prover, letter)]


def _cleared(prover: Prover, form: Poly, letter: str) -> tuple[Poly, Fact, Fact] | None:
    """N without the inverse, a positive c, and that form − cN is zero."""
    algebra, inverse = prover.algebra, scalar(letter)
    written = algebra.letters[_inverse(prover, letter)].arguments[0]
    divisor, exists = algebra.alphabet.trace(written), prover.scope.existence(INJECTIVE, written)
    rank = exists and prover.transport(exists, divisor)
    if exists is None or rank is None:
        return None
    unit: Fact | None = algebra.law("right-inverse", exists, P=written)
    if divisor != written:
        unit = prover.zero(divisor @ inverse - number(1), 1)
    power = max(scalars.count(letter) for _, scalars in form.terms)
    sign = power % 2 and (prover.subgoal(divisor, False) or prover.subgoal(-divisor, False))
    power += power % 2 and not sign
    if sign:
        turn = number(1 if sign.poly == divisor else -1)
        signed_rank = prover.ranks.right_factor(rank, turn, sign.poly)
        positive = signed_rank and algebra.law("strict", algebra.weak(sign), signed_rank, P=sign.poly)
    else:
        turn, positive = number(1), algebra.workspace.positive(1)
    # For an odd power, c is the divisor times an even power of its inverse.
    frame = scalar(letter * ((power + 1) // 2))
    factor = positive and algebra.congruence(positive, frame, prover.ranks.injective(frame, 1))
    if factor is None or unit is None:
        return None
    cleared, multiple = Poly({}, form.shape), Poly({}, form.shape)
    for term in monomials(form):
        (((word, scalars), value),) = term.terms.items()
        missing = power - scalars.count(letter)
        bare = Poly({(word, scalars.replace(letter, "")): value}, form.shape)
        cleared += bare.scaled(scalar_product([turn, *[divisor] * missing]))
        # 1 − (du)^k = −(1 + du + …)(du − 1)
        powers = [scalar_product([divisor @ inverse] * k) for k in range(missing + bool(sign))]
        multiple -= term.scaled(total([number(0), *powers]))
    return cleared, factor, algebra.multiple_of(unit, multiple)


def by_clearing_matrices(prover: Prover, goal: Goal) -> Fact | None:
    """X'GX for an inverse X, where G has fewer inverses than the goal."""
    algebra, form = prover.algebra, prover.normal(goal.poly)

    def inverses(poly: Poly) -> int:
        return sum(algebra.letters[letter].kind == "inverse" for word, _ in poly.terms for letter in word)

    inner = {}
    for letter in dict.fromkeys(word[-1] for word, _ in form.terms if word):
        if algebra.letters[letter].kind == "inverse":
            matrix = algebra.letters[letter].arguments[0]
            cleared = prover.settled(algebra.transpose(matrix) @ goal.poly @ matrix)
            if not any(letter in word for word, _ in cleared.terms) and inverses(cleared) < inverses(form):
                inner[algebra.letter(letter)] = cleared
    inverse = min(
        inner, key=lambda inverse: (inverses(inner[inverse]), len(inner[inverse].terms)), default=None
    )
    sign = inverse and prover.subgoal(inner[inverse], goal.strict)
    if not (sign and inverse):
        return None
    return prover.transport(algebra.congruence(sign, inverse, prover.ranks.injective(inverse, 0)), goal.poly)


def by_clearing_one_inverse(prover: Prover, goal: Goal) -> Fact | None:
    """aI + bP⁻¹ has the sign of aP + bI, for a definite P and any two scalars."""
    algebra, form = prover.algebra, goal.poly
    words = {word for word, _ in form.terms}
    letter = algebra.letters.get(max(words)) if len(words) == 2 and "" in words else None
    if not (letter and letter.kind == "inverse" and (definite := prover.sign(letter.arguments[0], True, 0))):
        return None
    first, second = (
        Poly({("", scalars): value for (w, scalars), value in form.terms.items() if w == word}, (ONE, ONE))
        for word in sorted(words)
    )
    cleared = definite.poly.scaled(first) + identity(form.shape[0]).scaled(second)
    sign = (prover.subgoal if goal.effort > 1 else prover.glance)(cleared, goal.strict)
    if sign is None:
        return None
    law = "inverse-pencil-strict" if sign.predicate == DEFINITE else "inverse-pencil"
    return algebra.law(law, definite, sign, P=definite.poly, a=first, b=second)


def by_clearing_roots(prover: Prover, goal: Goal) -> Fact | None:
    """cI + X'GX has the sign of cX⁻² + G, for an X that is a root or the inverse of one."""
    algebra, form = prover.algebra, goal.poly
    ends = {(word[0], word[-1], len(word) > 2) for word, _ in form.terms if word}
    first, last, is_long = next(iter(ends), ("", "", False))
    if len(ends) != 1 or first != last or not is_long:
        return None
    frame, letter = algebra.word(last), algebra.letters[last]
    root = algebra.lone_letter(letter.arguments[0]) if letter.kind == "inverse" else letter
    rank = root and root.kind == "root" and prover.ranks.injective(frame, 0)
    square = (
        root and rank and (prover.ranks.inverse(root.arguments[0]) if root is letter else root.arguments[0])
    )
    if not (rank and square):
        return None
    inner = total(
        (algebra.word(word[1:-1]) if word else square).scaled(scalar(scalars, value))
        for (word, scalars), value in form.terms.items()
    )
    sign = prover.subgoal(inner, goal.strict)
    return sign and prover.transport(algebra.congruence(sign, frame, rank), form)
