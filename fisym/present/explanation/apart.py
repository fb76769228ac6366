"""Takes the determinant or the logarithm of a product apart, in one step as a reader does."""

from fractions import Fraction
from itertools import pairwise

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, SEMIDEFINITE
from fisym.logic.operators.determinant import Determinant
from fisym.logic.operators.logarithm import Logarithm
from fisym.present.explanation.moves import Ground
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import Algebra, scalar, scalar_product, total


def taken_apart(algebra: Algebra, sight: Sight, character: str) -> Ground | None:
    """The equation between this letter and its pieces, if it has any."""
    letter, pieces = algebra.letters[character], _Pieces(algebra, sight)
    if letter.kind not in (Determinant.name, Logarithm.name):
        return None
    (argument,) = letter.arguments
    name = algebra.lone_letter(argument)
    is_named = name is not None and name.kind == "named"
    definitions = [algebra.define(spelling(argument))] if is_named else []
    argument = sight.tidy(name.arguments[0]) if name and is_named else argument
    if list(argument.terms.values()) != [1]:
        return None
    ((word, scalars),) = argument.terms
    if letter.kind == Determinant.name and word and not scalars:
        value = pieces.determinant(word)
    elif letter.kind == Logarithm.name and scalars and all(map(pieces.is_positive, scalars)):
        value = pieces.logarithm(scalars)
    else:
        return None
    gap = sight.tidy(algebra.letter(character) - value)
    return (
        Ground(gap, (*pieces.facts, *definitions), takes_apart=True) if pieces.facts and gap.terms else None
    )


class _Pieces:
    def __init__(self, algebra: Algebra, sight: Sight) -> None:
        self._algebra, self._sight = algebra, sight
        self.facts: list[Fact] = []
        """The instances of laws that were used."""

    def is_positive(self, character: str) -> bool:
        return bool(self._sight.plainly(scalar(character), DEFINITE))

    def determinant(self, word: str) -> Poly:
        algebra, shape = self._algebra, self._algebra.alphabet.shape
        ends = [end for end, character in enumerate(word, 1) if shape(character)[1] == shape(word)[0]]
        runs = [word[start:end] for start, end in pairwise([0, *ends])]
        for start, end in pairwise(ends):
            self._use("det-product", P=algebra.word(word[:start]), Q=algebra.word(word[start:end]))
        return scalar_product(map(self._of_a_run, runs))

    def _of_a_run(self, run: str) -> Poly:
        """A square factor, which has no square factors itself."""
        alphabet, letter = self._algebra.alphabet, self._algebra.letters.get(run)
        if letter and letter.kind == "transpose":
            self._use("det-transpose", P=letter.arguments[0])
            return self._of_a_run(spelling(letter.arguments[0]))
        if (
            letter
            and letter.kind == "inverse"
            and (rank := self._sight.plainly(*letter.arguments, INJECTIVE))
        ):
            self._use("det-inverse", rank, P=rank.poly)
            return alphabet.inverse(self._of_an_argument(rank.poly))
        if (
            letter
            and letter.kind == "root"
            and (sign := self._sight.plainly(*letter.arguments, SEMIDEFINITE))
        ):
            self._use("det-root", self._algebra.weak(sign), P=sign.poly)
            return alphabet.root(self._of_an_argument(sign.poly))
        return alphabet.determinant(self._algebra.word(run))

    def _of_an_argument(self, matrix: Poly) -> Poly:
        if self._algebra.lone_letter(matrix):
            return self._of_a_run(spelling(matrix))
        return self._algebra.alphabet.determinant(matrix)

    def logarithm(self, scalars: str) -> Poly:
        for cut in range(1, len(scalars)):
            self._use_if_positive("log-product", a=scalar(scalars[:cut]), b=scalar(scalars[cut]))
        return total(map(self._of_a_factor, scalars))

    def _of_a_factor(self, character: str) -> Poly:
        letter, alphabet = self._algebra.letters[character], self._algebra.alphabet
        if letter.kind in ("inverse", "root") and self._sight.plainly(*letter.arguments, DEFINITE):
            (inner,) = letter.arguments
            is_inverse = letter.kind == "inverse"
            self._use_if_positive("log-reciprocal" if is_inverse else "log-root", a=inner)
            value = alphabet.apply(Logarithm.name, inner)
            return -value if is_inverse else value.scaled(scalar("", Fraction(1, 2)))
        return alphabet.apply(Logarithm.name, scalar(character))

    def _use_if_positive(self, law: str, **values: Poly) -> None:
        signs = [self._sight.plainly(value, DEFINITE) for value in values.values()]
        self._use(law, *filter(None, signs), **values)

    def _use(self, law: str, *premises: Fact, **values: Poly) -> None:
        self.facts.append(self._algebra.law(law, *premises, sizes=None, **values))
