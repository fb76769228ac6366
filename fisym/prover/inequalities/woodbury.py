"""A goal with (P + ASA')⁻¹ or (cP)⁻¹ in it, as one with a smaller or plainer inverse."""

from collections.abc import Iterator

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import ZERO
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import product, scalar, total
from fisym.prover.inequalities.clearing import by_clearing_scalars, reciprocals
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded

_OF_THE_INVERSE = ("sherman-morrison", "inverse-of-multiple")
_OF_A_WORD = ("woodbury-compressed", "woodbury-inner", "woodbury-plain-inner")
_MOST_TERMS = 40


def by_a_smaller_inverse(prover: Prover, goal: Goal) -> Fact | None:
    """Of the identities that rid the goal of an inverse, it takes the one that leaves the fewest terms."""
    algebra = prover.algebra
    form = unfolded(algebra, goal.poly)
    for letter in compound_inverses(prover, form):
        found = [
            (smaller, instance)
            for instance, word, value in _identities(prover, letter)
            if letter not in compound_inverses(prover, smaller := _substituted(prover, form, word, value))
        ]
        if found:
            smaller, instance = min(found, key=lambda pair: len(pair[0].terms))
            if len(smaller.terms) > _MOST_TERMS:
                return None
            if goal.predicate == ZERO:
                return _from_the_smaller_equation(prover, goal, smaller, instance)
            # Divisors that the identity brought in, or that weigh matrices, would only be in the way.
            if set(reciprocals(prover, smaller)) - set(reciprocals(prover, form) if form.is_scalar else ()):
                sign = by_clearing_scalars(prover, Goal(goal.predicate, (smaller,), goal.effort))
            else:
                sign = prover.subgoal(smaller, goal.strict)
            prover.learn(instance)
            return sign and prover.transport(sign, goal.poly)
    return None


def _from_the_smaller_equation(prover: Prover, goal: Goal, smaller: Poly, instance: Fact) -> Fact | None:
    rest = prover.afresh().zero(smaller, 1)
    if rest is None:
        return None
    prover.learn(instance)
    same = prover.zero(goal.poly - smaller, 1)
    return same and prover.algebra.summed([same, rest])


def compound_inverses(prover: Prover, form: Poly) -> list[str]:
    """The letters that invert a sum or a multiple, those inside traces too."""
    letters = prover.algebra.letters
    outer = "".join(word + scalars for word, scalars in form.terms)
    inner = "".join(letters[c].label for c in outer if letters[c].kind == "trace")
    return [
        c
        for c in dict.fromkeys(outer + inner)
        if letters[c].kind == "inverse"
        and letters[c].shape
        and _is_compound(unfolded(prover.algebra, letters[c].arguments[0]))
    ]


def _is_compound(matrix: Poly) -> bool:
    return len(matrix.terms) > 1 or any(scalars for _, scalars in matrix.terms)


def _identities(prover: Prover, letter: str) -> Iterator[tuple[Fact, str, Poly]]:
    """Each says that this inverse, or a smaller symmetric word around it, has a value without it."""
    algebra, inverse = prover.algebra, prover.algebra.letter(letter)
    inverted = unfolded(algebra, algebra.letters[letter].arguments[0])
    for lemma in (prover.library.by_name[name] for name in (*_OF_THE_INVERSE, *_OF_A_WORD)):
        for instance in prover.matcher.instances_at(lemma, lemma.patterns[0][0], inverse):
            for word in [word for word, _ in instance.poly.terms if word]:
                # The instance may spell out the abbreviation under the inverse.
                twin = word[len(word) // 2]
                is_smaller = instance.poly.shape not in (inverse.shape, (ONE, ONE))
                is_symmetric = algebra.alphabet.transpose_word(word) == word
                is_usable = word == twin if lemma.name in _OF_THE_INVERSE else is_smaller and is_symmetric
                arguments = [unfolded(algebra, matrix) for matrix in algebra.letters[twin].arguments]
                if is_usable and arguments == [inverted]:
                    yield instance, word.replace(twin, letter), algebra.word(word) - instance.poly


def _substituted(prover: Prover, form: Poly, word: str, value: Poly) -> Poly:
    algebra = prover.algebra

    def in_word(text: str, rows: Poly) -> Poly:
        pieces = [[algebra.word(piece)] if piece else [] for piece in text.split(word)]
        return product([rows, *pieces[0], *(factor for piece in pieces[1:] for factor in (value, *piece))])

    def in_scalar(letter: str) -> Poly:
        rotations = algebra.rotations(letter) if algebra.letters[letter].kind == "trace" else []
        best = max(rotations, key=lambda rotation: rotation.count(word), default="")
        if word not in best:
            return scalar(letter)
        return algebra.alphabet.trace(in_word(best, identity(algebra.alphabet.shape(best)[0])))

    terms = []
    for (text, scalars), size in form.terms.items():
        factor = product([scalar("", size), *map(in_scalar, scalars)])
        terms.append(in_word(text, identity(form.shape[0])).scaled(factor))
    return unfolded(algebra, total(terms))
