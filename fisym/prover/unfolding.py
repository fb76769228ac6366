"""A polynomial without abbreviations and 1 × 1 words. Unlike a normal form, it stays close to the claim."""

from itertools import pairwise

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.prover.algebra import Algebra, product, scalar, total


def unfolded(algebra: Algebra, poly: Poly) -> Poly:
    """Nothing changes under an inverse, a root or a determinant."""
    if poly not in algebra.unfoldings:
        algebra.unfoldings[poly] = _unfolded(algebra, poly)
    return algebra.unfoldings[poly]


def _unfolded(algebra: Algebra, poly: Poly) -> Poly:
    kinds = algebra.kinds_in(poly)
    if "named" not in kinds and "trace" not in kinds:
        return _closed(algebra, poly)
    terms = [Poly({}, poly.shape)]
    for (word, scalars), value in poly.terms.items():
        term = product([identity(poly.shape[0]), *(_letter(algebra, letter) for letter in word)])
        for factor in (scalar("", value), *(_letter(algebra, letter) for letter in scalars)):
            term = term.scaled(factor)
        terms.append(term)
    return _closed(algebra, total(terms))


def _letter(algebra: Algebra, character: str) -> Poly:
    letter = algebra.letters[character]
    if letter.kind == "named":
        return unfolded(algebra, letter.arguments[0])
    if letter.kind == "transpose":
        return algebra.transpose(unfolded(algebra, letter.arguments[0]))
    if letter.kind == "trace":
        cuts = algebra.unit_cuts(letter.label)
        word = letter.label[cuts[0] :] + letter.label[: cuts[0]] if cuts else letter.label
        return algebra.alphabet.trace(unfolded(algebra, algebra.word(word)))
    return algebra.letter(character)


def _closed(algebra: Algebra, poly: Poly) -> Poly:
    terms = [Poly({}, poly.shape)]
    for (word, scalars), value in poly.terms.items():
        cuts = algebra.unit_cuts(word)
        term = Poly({(word[: cuts[0]] + word[cuts[-1] :] if cuts else word, scalars): value}, poly.shape)
        for start, end in pairwise(cuts):
            term = term.scaled(algebra.alphabet.trace(algebra.word(word[start:end])))
        terms.append(term)
    return total(terms)
