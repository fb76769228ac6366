"""Short words, from which the tactics build their guesses."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import takewhile
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly
from fisym.prover.algebra import Algebra

if TYPE_CHECKING:
    from fisym.prover.prover import Prover


def direction(poly: Poly) -> Poly:
    """The same for all nonzero multiples of a polynomial."""
    size = poly.terms[max(poly.terms)] if poly.terms else 1
    if size in (1, -1):
        return poly if size == 1 else -poly
    return Poly({monomial: Fraction(value) / size for monomial, value in poly.terms.items()}, poly.shape)


def distinct(prover: "Prover", polys: Iterable[Poly]) -> list[Poly]:
    """The first polynomial of each direction among their normal forms, without those that are zero."""
    first: dict[Poly, Poly] = {}
    for poly in polys:
        first.setdefault(direction(prover.equations.normal(poly)), poly)
    return [poly for form, poly in first.items() if form.terms]


def generators(prover: "Prover") -> list[Poly]:
    """The matrix letters met so far and their transposes."""
    algebra = prover.algebra
    letters = [letter for letter in prover.equations.noticed if algebra.letters[letter].shape]
    both = dict.fromkeys(
        form for letter in letters for form in (letter, algebra.alphabet.transpose_word(letter))
    )
    return distinct(prover, [algebra.word(letter) for letter in both])


def extensions(prover: "Prover", seeds: list[Poly], depth: int, limit: int) -> list[Poly]:
    """The seeds and their products with up to `depth` letters on the left, shortest first."""
    letters = generators(prover)
    found = {direction(prover.equations.normal(seed)): seed for seed in seeds}
    newest = list(found.values())
    for _ in range(depth):
        longer = [letter @ word for word in newest for letter in letters if letter.shape[1] == word.shape[0]]
        newest = []
        for word in longer:
            if len(found) >= limit:
                return list(found.values())
            prover.budget.spend(4)
            form = direction(prover.equations.normal(word))
            if form.terms and found.setdefault(form, word) is word:
                newest.append(word)
    return list(found.values())


def stems(algebra: Algebra, poly: Poly, most: int = 3) -> Iterator[Poly]:
    """The polynomial without the first letter that all its words share, without the first two, and so on."""
    for _ in range(most):
        firsts = {word[:1] for word, _ in poly.terms}
        if len(firsts) != 1 or "" in firsts:
            return
        terms = {(word[1:], scalars): value for (word, scalars), value in poly.terms.items()}
        yield (poly := Poly(terms, (algebra.alphabet.shape(firsts.pop())[1], poly.shape[1])))


def common_factors(algebra: Algebra, poly: Poly) -> list[Poly]:
    """The letters that begin or end every word, around what is left."""
    words, shape = [word for word, _ in poly.terms], algebra.alphabet.shape
    start = _common_start(words)
    end = _common_start([word[len(start) :][::-1] for word in words])[::-1]
    inner = shape(start)[1] if start else poly.shape[0], shape(end)[0] if end else poly.shape[1]
    terms = {(w[len(start) : len(w) - len(end)], s): value for (w, s), value in poly.terms.items()}
    return [*map(algebra.word, start), Poly(terms, inner), *map(algebra.word, end)]


def _common_start(words: list[str]) -> str:
    places = takewhile(lambda letters: len(set(letters)) == 1, zip(*words, strict=False))
    return "".join(letters[0] for letters in places)


def subwords(words: Iterable[str], longest: int) -> list[str]:
    pieces = (
        w[i : i + size] for w in words for size in range(1, longest + 1) for i in range(len(w) - size + 1)
    )
    return sorted(dict.fromkeys(pieces), key=len)


def words_in(prover: "Prover", *polys: Poly) -> list[str]:
    """The words of the polynomials, with every rotation of those inside traces."""
    words: dict[str, None] = {}
    for word, scalars in (monomial for poly in polys for monomial in poly.terms):
        words[word] = None
        for letter in scalars:
            if prover.algebra.letters[letter].kind == "trace":
                words.update(dict.fromkeys(prover.algebra.rotations(letter)))
    return [word for word in words if word]
