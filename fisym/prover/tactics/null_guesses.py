"""Products that the probe finds to be zero under the assumptions, and that completion has not found."""

from collections.abc import Iterator
from itertools import islice

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import product, scalar_product
from fisym.prover.probing.guesses import Guess
from fisym.prover.prover import Prover
from fisym.prover.structure import Factoring
from fisym.prover.tactic import Goal
from fisym.prover.tactics import cancellation
from fisym.prover.words import extensions

_MOST_WORDS = 120
_MOST_EQUATIONS = 25


def equal_words(prover: Prover, goal: Goal) -> None:
    """Short words with equal values, where a rank or a vanishing sum of squares explains that."""
    if not cancellation.has_assumptions(prover) or not prover.scope.probe.sample(goal.rest).is_known:
        return
    for difference in islice(_differences(prover), _MOST_EQUATIONS):
        if prover.is_new("conjecture", difference, len(prover.equations.given)):
            for side in (difference, prover.algebra.transpose(difference)):
                cancellation.vanish(prover, prover.algebra.of_order("identity", side.shape[0]), side, False)
            if prover.equations.normal(difference).terms:
                cancellation.cancel(prover, Goal(ZERO, (difference,), goal.effort))


def _differences(prover: Prover) -> Iterator[Poly]:
    letters = [prover.algebra.letters[c].shape for c in prover.equations.noticed]
    units = [identity(size) for size in dict.fromkeys(size for shape in letters for size in shape or ())]
    earlier: list[Guess] = []
    for word in extensions(prover, units, 4, _MOST_WORDS):
        sample = prover.scope.probe.sample(word)
        alike = [guess for guess in earlier if guess.factors[0].shape == word.shape]
        prover.budget.spend(10 * len(alike))
        twin = next((guess for guess in alike if (guess.sample - sample).may_vanish), None)
        if not (twin or sample.may_vanish):
            earlier.append(Guess([word], sample))
        elif sample.is_known:
            difference = word - twin.factors[0] if twin else word
            if prover.equations.normal(difference).terms:
                yield difference


def null_vectors(prover: Prover, goal: Goal) -> None:
    """PF = 0 for a semidefinite P, because the hypotheses make tr F'PF at most 0."""
    if not cancellation.has_assumptions(prover):
        return
    algebra, sample = prover.algebra, prover.scope.probe.sample
    written = [poly for poly in prover.structure.terms if poly.shape != (ONE, ONE)][:_MOST_EQUATIONS]
    stated = [sign.poly for sign in prover.having(SEMIDEFINITE, DEFINITE)]
    signs = list(filter(None, map(prover.signs.of, dict.fromkeys([*stated, *written]))))
    for frame in dict.fromkeys([goal.rest, algebra.transpose(goal.rest), *_annihilated(prover), *written]):
        for sign in signs:
            image = sign.poly.shape[1] == frame.shape[0] and prover.equations.normal(sign.poly @ frame)
            if image and image.terms and sample(image).may_vanish and prover.is_new("null", image):
                square = algebra.alphabet.trace(algebra.transpose(frame) @ sign.poly @ frame)
                bound = _outweighed(prover, square, frame) or prover.glance(-square, False)
                if bound:
                    weak = map(algebra.weak, (sign, bound))
                    prover.equations.add(algebra.law("vanishing", *weak, P=sign.poly, A=frame))
                    cancellation.vanishing_squares(prover, Goal(ZERO, (image,), goal.effort))


def _outweighed(prover: Prover, square: Poly, frame: Poly) -> Fact | None:
    """−tr F'PF as the same for another semidefinite matrix, such as the rest of a sum."""
    algebra = prover.algebra
    stated = [sign.poly for sign in prover.having(SEMIDEFINITE, DEFINITE)]
    for other in dict.fromkeys([*stated, *prover.structure.terms]):
        if other.shape[0] == frame.shape[0] and (sign := prover.signs.of(other)):
            rest = algebra.trace(algebra.congruence(sign, frame))
            if moved := prover.transport(rest, -square, effort=0):
                return moved
    return None


def _annihilated(prover: Prover) -> Iterator[Poly]:
    """Each F for which an equation was written as UF = 0."""
    for sides in prover.structure.sides:
        left, right = (prover.structure.factoring(side) for side in sides)
        if left.matrices and right.matrices:
            yield from _without_first(left, right)
            yield from _without_first(*(_transposed(prover, side) for side in (left, right)))


def _transposed(prover: Prover, side: Factoring) -> Factoring:
    return Factoring(side.scalars, prover.algebra.transposes(side.matrices))


def _without_first(left: Factoring, right: Factoring) -> Iterator[Poly]:
    if (first := left.matrices[0]) == right.matrices[0]:
        ours, theirs = (
            product([identity(first.shape[1]), *matrices[1:]]).scaled(scalar_product(scalars))
            for scalars, matrices in (left, right)
        )
        yield ours - theirs
