"""Equations that hold on the probe's models, and that completion has not found."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from fisym.kernel.polynomials import Poly, identity, number
from fisym.search import cancellation
from fisym.search.algebra import product, scalar_product
from fisym.search.guesses import Guess, semidefinite_guesses
from fisym.search.words import extensions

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
        sample, form = probe.sample(root), prover.equations.normal(root)
        alike = [guess for guess in guesses if guess.factors[0].shape[0] == root.shape[0] and sample.is_known]
        prover.budget.spend(10 * len(alike))
        equal = (product(guess.factors) for guess in alike if (guess.sample - sample).may_vanish)
        for twin in islice((twin for twin in equal if prover.equations.normal(twin) != form), 2):
            same = prover.zero(twin @ twin - root @ root) or prover.afresh().zero(
                twin @ twin - root @ root, 1
            )
            ours, theirs = (same and prover.lemma(side, False) for side in (root, twin))
            if same and ours and theirs:
                weak = map(algebra.weak, (theirs, ours))
                prover.equations.add(algebra.law("root-unique", *weak, same, P=twin, Q=root))
                break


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
