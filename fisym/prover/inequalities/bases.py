"""The semidefinite matrices and nonnegative scalars from which an inequality may be built."""

from collections.abc import Iterator
from itertools import combinations

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.prover.algebra import scalar
from fisym.prover.inequalities import cauchy_schwarz
from fisym.prover.prover import Prover
from fisym.prover.tactics.roots import commuting_product


def stated(prover: Prover) -> list[Fact]:
    """The signs that were given, and those of the letters that they and the goal contain."""
    algebra, equations = prover.algebra, prover.equations
    given = prover.having(SEMIDEFINITE, DEFINITE)
    equations.notice(*[sign.poly for sign in given])
    letters = filter(None, [prover.signs.of(algebra.letter(letter)) for letter in list(equations.noticed)])
    return [*given, *letters, *dimensions(prover)]


def dimensions(prover: Prover) -> list[Fact]:
    """That each dimension met so far is at least 1."""
    algebra, letters = prover.algebra, prover.equations.of_kind("dimension")
    return [algebra.of_order("dimension", algebra.letters[letter].label) for letter in letters]


def derived(prover: Prover, goal: Poly, signs: list[Fact]) -> Iterator[Fact]:
    """Signs that no sum of squares would give."""
    algebra, equations = prover.algebra, prover.equations
    for letter in equations.of_kind("inverse") + equations.of_kind("root"):
        if sign := prover.signs.of(algebra.letters[letter].arguments[0]):
            yield sign
    bounds = [sign for sign in prover.having(SEMIDEFINITE, DEFINITE) if len(sign.poly.terms) > 1]
    if prover.having(ZERO, "diagonal") or any(word for sign in bounds for word, _ in sign.poly.terms):
        yield from commuting_products(prover, signs)
    for letter in [letter for letter in equations.noticed if not algebra.letters[letter].shape][:12]:
        yield from filter(None, [prover.signs.of(scalar(letter * 2))] if goal.is_scalar else [])
    for letter in equations.of_kind("inverse") if goal.is_scalar else ():
        matrix, inverse = algebra.letters[letter].arguments[0], algebra.letter(letter)
        if not inverse.is_scalar and (sign := prover.signs.of(matrix)):
            yield algebra.law(
                "cauchy-schwarz", algebra.weak(sign), P=matrix, A=identity(matrix.shape[0]), B=inverse
            )
    if any(len(scalars) > 1 for _, scalars in goal.terms):
        yield from cauchy_schwarz.of_written_traces(prover)
    for _, scalars in goal.terms:
        for letter in dict.fromkeys(scalars):
            if algebra.letters[letter].kind == "trace" and (len(scalars) > 1 or not goal.is_scalar):
                yield from _trace_bounds(prover, letter)
    given = [s for sign in prover.having(SEMIDEFINITE, DEFINITE) for _, s in prover.normal(sign.poly).terms]
    for letter in dict.fromkeys("".join(given)) if not goal.is_scalar else ():
        yield from _trace_bounds(prover, letter) if algebra.letters[letter].kind == "trace" else ()


def commuting_products(prover: Prover, signs: list[Fact]) -> Iterator[Fact]:
    matrices = list({sign.poly: sign for sign in signs if not sign.poly.is_wordless}.values())[:10]
    pairs = list(filter(None, (commuting_product(prover, *pair) for pair in combinations(matrices, 2))))
    yield from pairs
    bounds = [pair for pair in pairs if len(pair.poly.terms) > 2][:3]
    letters = [sign for sign in matrices if len(sign.poly.terms) == 1]
    yield from filter(None, (commuting_product(prover, pair, sign) for pair in bounds for sign in letters))


def multipliers(prover: Prover, goal: Poly, signs: list[Fact]) -> list[Fact]:
    """The nonnegative scalars that divide a monomial of the goal, and those that were given."""
    divisors = {
        "".join(part)
        for _, scalars in goal.terms
        for size in range(1, min(len(scalars) - goal.is_scalar, 4) + 1)
        for part in combinations(scalars[:8], size)
    }
    found = filter(
        None,
        [
            prover.signs.of(scalar(d)) or _of_negative(prover, d)
            for d in sorted(divisors, key=lambda d: (len(d), d))[:30]
        ],
    )
    letters = prover.algebra.letters
    if goal.is_scalar:
        nonlinear = any(len(s) > 1 or (s and letters[s].kind in ("inverse", "root")) for _, s in goal.terms)
        related = [sign for sign in signs if sign.poly.is_scalar and nonlinear]
    else:
        sizes = set(prover.equations.of_kind("dimension")).difference(*[s for _, s in goal.terms])
        scalars = [sign for sign in signs if sign.poly.is_scalar]
        related = [sign for sign in scalars if not any(sizes.intersection(s) for _, s in sign.poly.terms)]
    return list({sign.poly: sign for sign in (*found, *related) if sign.poly.constant is None}.values())


def _of_negative(prover: Prover, letters: str) -> Fact | None:
    """The greatest eigenvalue is the negative of a letter."""
    has_eigenvalue = any(prover.algebra.letters[letter].kind == "eigmin" for letter in letters)
    return prover.signs.of(-scalar(letters)) if has_eigenvalue else None


def _trace_bounds(prover: Prover, letter: str) -> Iterator[Fact]:
    """W <= tr(W) I for a semidefinite W, and W <= tr(XW) X⁻¹ for a definite X."""
    algebra = prover.algebra
    for rotation in prover.algebra.rotations(letter):
        if sign := prover.signs.of(algebra.word(rotation)):
            yield algebra.law("trace-bound", algebra.weak(sign), P=sign.poly)
        elif rotation[1:] and (sign := prover.signs.of(algebra.word(rotation[1:]))):
            weight = prover.sign(algebra.word(rotation[0]), True, 0)
            inverse = weight and prover.ranks.inverse(root := prover.signs.root(weight))
            if inverse:
                inner = algebra.congruence(sign, root)
                yield algebra.congruence(algebra.law("trace-bound", inner, P=inner.poly), inverse)
