"""An inequality that is quadratic in a free matrix W: complete the square, and sign what is left."""

from fractions import Fraction
from typing import TYPE_CHECKING

from fisym.kernel.polynomials import Poly, Terms, collect, number
from fisym.kernel.theorems import Fact
from fisym.kernel.translation import DEFINITE

if TYPE_CHECKING:
    from fisym.search.prover import Prover


def by_completing_the_square(prover: "Prover", goal: Poly, strict: bool) -> Fact | None:
    """W'QW + B'W + W'B + C = (W + Q⁻¹B)'Q(W + Q⁻¹B) + C − B'Q⁻¹B, or the trace of that."""
    algebra, flip, form = prover.algebra, prover.algebra.transpose, prover.normal(goal)
    variables = prover.equations.of_kind("variable")
    for letter in [*variables, *map(algebra.alphabet.transpose_word, variables)]:
        is_free = algebra.letters[letter].shape and algebra.alphabet.transpose_word(letter) != letter
        parts = is_free and _quadratic(prover, form, letter)
        sign = parts and prover.lemma(parts[0], True)
        if not (parts and sign):
            continue
        prover.learn(sign)
        inverse = prover.ranks.inverse(sign.poly)
        square = inverse and algebra.congruence(sign, algebra.word(letter) + inverse @ flip(parts[1]))
        square = square and (algebra.trace(square) if form.is_scalar else square)
        if not square:
            continue
        if not strict and (whole := prover.transport(square, goal)):
            return whole
        if rest := prover.lemma(prover.normal(form - square.poly), strict):
            whole = algebra.add([square, rest])
            return prover.transport(whole, goal) if whole.predicate == DEFINITE or not strict else None
    return None


def _quadratic(prover: "Prover", form: Poly, letter: str) -> tuple[Poly, Poly] | None:
    """Q and B', if the letter and its transpose stand only at the ends of the words."""
    algebra = prover.algebra
    partner, (rows, columns) = algebra.alphabet.transpose_word(letter), algebra.word(letter).shape
    square: Terms = {}
    cross: Terms = {}
    for (word, scalars), value in form.terms.items():
        traces = [c for c in scalars if algebra.letters[c].kind == "trace"]
        holders = [c for c in traces if {letter, partner} & set(algebra.letters[c].label)]
        if len(holders) > form.is_scalar:
            return None
        if holders:
            endings = [rotation for rotation in prover.traces.rotations(holders[0]) if rotation[-1] == letter]
            word = next((ending for ending in endings if ending[0] == partner), endings[0])
            scalars = scalars.replace(holders[0], "", 1)
        middle = word.removeprefix(partner).removesuffix(letter)
        if letter in middle or partner in middle:
            return None
        if word.startswith(partner) and word.endswith(letter):
            collect([((middle, scalars), value)], square)
        elif word.endswith(letter):
            collect([((middle, scalars), Fraction(value, 2) if holders else value)], cross)
    matrix = Poly(square, (rows, rows))
    matrix = (matrix + algebra.transpose(matrix)).scaled(number(Fraction(1, 2)))
    return (matrix, Poly(cross, (columns, rows))) if matrix.terms and cross else None
