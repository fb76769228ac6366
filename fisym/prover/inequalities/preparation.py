"""Brings in what an inequality does not mention, though its certificate may."""

from collections.abc import Iterator
from functools import partial
from itertools import chain

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal


def sign_divisors(prover: Prover, goal: Goal) -> Fact | None:
    """Once each scalar that the goal divides by has a sign, the goal's own may show."""
    algebra, known = prover.algebra, len(prover.facts)
    for character in dict.fromkeys("".join(scalars for _, scalars in goal.poly.terms)):
        letter = algebra.letters[character]
        is_open = letter.kind == "inverse" and not prover.signs.of(letter.arguments[0])
        if (
            is_open
            and prover.is_new("divisor", character)
            and (sign := prover.glance(letter.arguments[0], True))
        ):
            prover.learn(sign)
    return prover.sign(goal.poly, goal.strict, 0) if len(prover.facts) > known else None


def sign_coefficients(prover: Prover, goal: Goal) -> Fact | None:
    """Likewise for a sum by which a matrix is scaled, as in (1 − a²)I."""
    known = len(prover.facts)
    for factor in dict.fromkeys(_coefficients(prover, goal.poly)):
        is_open = len(factor.terms) > 1 and not prover.signs.of(factor)
        if is_open and (sign := prover.glance(factor, goal.strict)):
            prover.learn(sign)
    return prover.sign(goal.poly, goal.strict, 0) if len(prover.facts) > known else None


def _coefficients(prover: Prover, poly: Poly) -> Iterator[Poly]:
    """The scalars by which the written terms of a matrix, or of one in a quadratic form, are scaled."""
    structure, algebra = prover.structure, prover.algebra
    letter = algebra.lone_letter(poly)
    if letter and letter.kind in ("named", "trace"):
        inner = letter.arguments or map(algebra.word, dict.fromkeys(letter.label))
        yield from (factor for matrix in inner for factor in _coefficients(prover, matrix))
        return
    for summand in structure.summands(poly) if not (poly.is_scalar or letter) else ():
        scalars, matrices = structure.factoring(summand)
        for factor in scalars:
            divisor = algebra.lone_letter(factor)
            yield divisor.arguments[0] if divisor and divisor.kind == "inverse" else factor
        for matrix in matrices if scalars or len(matrices) > 1 else ():
            yield from _coefficients(prover, matrix) if matrix != poly else ()


def sign_traces(prover: Prover, goal: Goal) -> None:
    """Those that are factors, or stand under an operator."""
    algebra = prover.algebra
    prover.equations.notice(goal.poly)
    arguments = [poly for c in prover.equations.noticed for poly in algebra.letters[c].arguments]
    products = [scalars for _, scalars in goal.poly.terms if len(scalars) > 1 or len(goal.poly.terms) == 1]
    for letter in dict.fromkeys("".join([*products, *(s for poly in arguments for _, s in poly.terms)])):
        if prover.is_new(sign_traces, letter) and (sign := sign_of_trace(prover, letter)):
            prover.learn(sign)


def sign_of_trace(prover: Prover, letter: str) -> Fact | None:
    """Of a product of two signed matrices, if it has no sign as it stands."""
    algebra = prover.algebra
    is_open = algebra.letters[letter].kind == "trace" and not prover.signs.of(algebra.letter(letter))
    for word in algebra.rotations(letter) if is_open else ():
        first = prover.signs.of(algebra.word(word[0])) if word[1:] else None
        if first and (second := prover.signs.of(algebra.word(word[1:]))):
            return algebra.trace_of_product(first, second)
    return None


def sign_under_determinants(prover: Prover, goal: Goal) -> None:
    """The lemmas on log det are about definite matrices."""
    prover.equations.notice(goal.poly)
    for letter in prover.equations.of_kind("determinant"):
        matrix = prover.algebra.letters[letter].arguments[0]
        if not prover.sign(matrix, True, 0) and (sign := prover.subgoal(matrix, True)):
            prover.learn(sign)


def sign_inverted_matrices(prover: Prover, goal: Goal) -> None:
    for letter in prover.equations.of_kind("inverse"):
        matrix = prover.algebra.letters[letter].arguments[0]
        is_open = not prover.signs.of(matrix) and matrix.shape != (ONE, ONE)
        if is_open and prover.scope.probe.sample(matrix).is_known:
            sign = prover.budget.within(prover.budget.left // 8, partial(prover.subgoal, matrix, False))
            if sign:
                prover.learn(sign)


def invert_letters(prover: Prover, goal: Goal) -> None:
    # An inverse of a sum may be a sum of words in the inverses of the variables, as in Woodbury's identity.
    kinds = ("root",) if prover.is_outermost or "inverse" not in prover.heavy else ("root", "variable")
    for letter in chain(*map(prover.equations.of_kind, kinds)):
        if is_square(prover.algebra.letter(letter)):
            prover.ranks.inverse(prover.algebra.letter(letter))
    for letter in prover.equations.of_kind("named"):
        sign = prover.signs.of(poly := prover.algebra.letter(letter))
        if sign and len(prover.normal(poly).terms) > 1 and (rank := prover.ranks.injective(poly, 0)):
            prover.equations.invert(rank)
