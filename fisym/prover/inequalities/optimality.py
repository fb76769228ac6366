"""An inequality that is quadratic in a free matrix or scalar: complete the square, and sign the rest."""

from fractions import Fraction

from fisym.logic.kernel.polynomials import Poly, Terms, collect, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal

_HALF = number(Fraction(1, 2))


def by_completing_the_square(prover: Prover, goal: Goal) -> Fact | None:
    """W'QW + B'W + W'B + C = (W + Q⁻¹B)'Q(W + Q⁻¹B) + C − B'Q⁻¹B, or the trace of that."""
    algebra, flip, form = prover.algebra, prover.algebra.transpose, prover.normal(goal.poly)
    variables = prover.equations.of_kind("variable")
    for letter in dict.fromkeys([*variables, *map(algebra.alphabet.transpose_word, variables)]):
        variable = algebra.letter(letter)
        if variable.is_scalar:
            variable, parts = identity(goal.poly.shape[0]).scaled(variable), _in_scalar(form, letter)
        else:
            parts = _in_matrix(prover, form, letter) if flip(variable) != variable else None
        sign = parts and prover.subgoal(parts[0], True)
        if not (parts and sign):
            continue
        prover.learn(sign)
        inverse = prover.ranks.inverse(sign.poly)
        square = inverse and algebra.congruence(sign, variable + inverse @ flip(parts[1]))
        square = square and (algebra.trace(square) if form.is_scalar else square)
        if not square:
            continue
        if not goal.strict and (whole := prover.transport(square, goal.poly)):
            return whole
        if rest := prover.subgoal(prover.normal(form - square.poly), goal.strict):
            whole = algebra.add([square, rest])
            return (
                prover.transport(whole, goal.poly) if whole.predicate == DEFINITE or not goal.strict else None
            )
    return None


def _in_scalar(form: Poly, letter: str) -> tuple[Poly, Poly] | None:
    """Q and B', for a matrix t²Q + t(B + B') + C."""
    powers: list[Terms] = [{}, {}, {}]
    for (word, scalars), value in form.terms.items():
        if scalars.count(letter) > 2:
            return None
        powers[scalars.count(letter)][word, scalars.replace(letter, "")] = value
    _, cross, square = (Poly(terms, form.shape) for terms in powers)
    return (square, cross.scaled(_HALF)) if square.terms and cross.terms and not form.is_scalar else None


def _in_matrix(prover: Prover, form: Poly, letter: str) -> tuple[Poly, Poly] | None:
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
            endings = [
                rotation for rotation in prover.algebra.rotations(holders[0]) if rotation[-1] == letter
            ]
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
    matrix = (matrix + algebra.transpose(matrix)).scaled(_HALF)
    return (matrix, Poly(cross, (columns, rows))) if matrix.terms and cross else None
