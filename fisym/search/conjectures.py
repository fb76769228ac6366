"""Equations that hold on the probe's models, and that completion has not found."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from fisym.kernel.polynomials import Poly, identity, number
from fisym.kernel.theorems import Fact
from fisym.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.search import cancellation
from fisym.search.algebra import is_square, product, scalar_product
from fisym.search.guesses import Guess, semidefinite_guesses
from fisym.search.structure import Factoring
from fisym.search.words import extensions
from fisym.terms.dimensions import ONE

if TYPE_CHECKING:
    from fisym.search.prover import Prover

_MOST_WORDS = 120
_MOST_EQUATIONS = 25


def equal_words(prover: "Prover", goal: Poly) -> None:
    """Each that a rank or a vanishing sum of squares explains."""
    if not cancellation.has_assumptions(prover) or not prover.scope.probe.sample(goal).is_known:
        return
    for difference in islice(_differences(prover), _MOST_EQUATIONS):
        if prover.is_new("conjecture", difference, len(prover.equations.given)):
            for side in (difference, prover.algebra.transpose(difference)):
                cancellation.vanish(prover, prover.algebra.of_order("identity", side.shape[0]), side, False)
            if prover.equations.normal(difference).terms:
                cancellation.cancel(prover, difference)


def _differences(prover: "Prover") -> Iterator[Poly]:
    letters = [prover.algebra.letters[c].shape for c in prover.equations.noticed]
    units = [identity(size) for size in dict.fromkeys(size for shape in letters for size in shape or ())]
    earlier: list[Guess] = []
    for word in extensions(prover, units, 4, _MOST_WORDS):
        sample = prover.scope.probe.sample(word)
        alike = [guess for guess in earlier if guess.factors[0].shape == word.shape]
        prover.budget.spend(10 * len(alike))
        twin = next((guess for guess in alike if (guess.sample - sample).may_vanish), None)
        if sample.is_known and not (twin or sample.may_vanish):
            earlier.append(Guess([word], sample))
        elif (
            sample.is_known
            and prover.equations.normal(difference := word - twin.factors[0] if twin else word).terms
        ):
            yield difference


def equal_roots(prover: "Prover", goal: Poly) -> None:
    """A root, or its inverse, equals a semidefinite matrix with the same square."""
    algebra, probe = prover.algebra, prover.scope.probe
    roots = [algebra.letter(letter) for letter in prover.equations.of_kind("root")]
    if not (roots and probe.sample(goal).is_known and prover.is_new("roots", *roots)):
        return
    guesses = semidefinite_guesses(
        prover, [*roots, *(f for root in roots for f in _scalars_out(prover, root))]
    )
    for root in [*roots, *filter(None, map(prover.ranks.inverse, roots))]:
        sample = probe.sample(root)
        alike = [guess for guess in guesses if guess.factors[0].shape[0] == root.shape[0] and sample.is_known]
        prover.budget.spend(10 * len(alike))
        equal = (product(guess.factors) for guess in alike if (guess.sample - sample).may_vanish)
        for twin in islice(
            (twin for twin in islice(equal, 8) if prover.afresh().settled(twin - root).terms), 2
        ):
            if _have_equal_squares(prover, twin, root):
                break


def equal_sides(prover: "Prover", goal: Poly) -> None:
    """Both sides of an equation with a root in it may be semidefinite."""
    for sides in prover.structure.sides if prover.equations.of_kind("root") else ():
        is_goal = is_square(goal) and prover.ratio(sides[0] - sides[1], goal)
        if is_goal and all(map(prover.may_have_sign, sides)) and prover.is_new("sides", *sides):
            _have_equal_squares(prover, *sides)


def _have_equal_squares(prover: "Prover", first: Poly, second: Poly) -> bool:
    difference = first @ first - second @ second
    same = prover.zero(difference) or prover.afresh().zero(difference, 1)
    ours, theirs = (same and prover.lemma(side, False) for side in (first, second))
    if same and ours and theirs:
        weak = map(prover.algebra.weak, (ours, theirs))
        prover.equations.add(prover.algebra.law("root-unique", *weak, same, P=first, Q=second))
    return bool(same and ours and theirs)


def null_vectors(prover: "Prover", goal: Poly) -> None:
    """PF = 0 for a semidefinite P, because the hypotheses make tr F'PF at most 0."""
    if not cancellation.has_assumptions(prover):
        return
    algebra, sample = prover.algebra, prover.scope.probe.sample
    written = [poly for poly in prover.structure.terms if poly.shape != (ONE, ONE)][:_MOST_EQUATIONS]
    stated = [sign.poly for sign in prover.having(SEMIDEFINITE, DEFINITE)]
    signs = list(filter(None, map(prover.signs.of, dict.fromkeys([*stated, *written]))))
    for frame in dict.fromkeys([goal, algebra.transpose(goal), *_annihilated(prover), *written]):
        for sign in signs:
            image = sign.poly.shape[1] == frame.shape[0] and prover.equations.normal(sign.poly @ frame)
            if image and image.terms and sample(image).may_vanish and prover.is_new("null", image):
                square = algebra.alphabet.trace(algebra.transpose(frame) @ sign.poly @ frame)
                bound = _outweighed(prover, square, frame) or prover.glance(-square, False)
                if bound:
                    weak = map(algebra.weak, (sign, bound))
                    prover.equations.add(algebra.law("vanishing", *weak, P=sign.poly, A=frame))
                    cancellation.vanishing_squares(prover, image)


def _outweighed(prover: "Prover", square: Poly, frame: Poly) -> Fact | None:
    """−tr F'PF as the same for another semidefinite matrix, such as the rest of a sum."""
    algebra = prover.algebra
    stated = [sign.poly for sign in prover.having(SEMIDEFINITE, DEFINITE)]
    for other in dict.fromkeys([*stated, *prover.structure.terms]):
        if other.shape[0] == frame.shape[0] and (sign := prover.signs.of(other)):
            rest = algebra.trace(algebra.congruence(sign, frame))
            if moved := prover.transport(rest, -square, effort=0):
                return moved
    return None


def _annihilated(prover: "Prover") -> Iterator[Poly]:
    """Slots, and each F for which an assumed equation was written as UF = 0."""
    algebra = prover.algebra
    for sign in prover.having(SEMIDEFINITE):
        sizes = algebra.partition_of(prover.equations.normal(sign.poly))
        yield from algebra.alphabet.slots(sizes) if sizes else ()
    for sides in prover.structure.sides:
        left, right = (prover.structure.factoring(side) for side in sides)
        if left.matrices and right.matrices:
            yield from _without_first(left, right)
            yield from _without_first(*(_transposed(prover, side) for side in (left, right)))


def _transposed(prover: "Prover", side: Factoring) -> Factoring:
    return Factoring(side.scalars, [prover.algebra.transpose(matrix) for matrix in reversed(side.matrices)])


def _without_first(left: Factoring, right: Factoring) -> Iterator[Poly]:
    if (first := left.matrices[0]) == right.matrices[0]:
        ours, theirs = (
            product([identity(first.shape[1]), *matrices[1:]]).scaled(scalar_product(scalars))
            for scalars, matrices in (left, right)
        )
        yield ours - theirs


def _scalars_out(prover: "Prover", root: Poly) -> Iterator[Poly]:
    """√(c²dA) as c√d√A."""
    algebra = prover.algebra
    scalars, matrices = prover.structure.factoring(algebra.alphabet.sole_letter(root).arguments[0])
    inner = scalars and matrices and prover.signs.of(product(matrices))
    if inner:
        counts = Counter(scalars)
        outer = [factor for factor, count in counts.items() for _ in range(count // 2)]
        signs = [prover.signs.of(factor) for factor, count in counts.items() if count % 2]
        outer += [prover.signs.root(sign) if sign else number(0) for sign in signs]
        yield prover.signs.root(inner).scaled(scalar_product(outer))
