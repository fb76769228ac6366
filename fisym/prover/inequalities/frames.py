"""The matrices B that may stand in a term B'PB."""

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.prover.algebra import monomials, product, scalar
from fisym.prover.prover import Prover
from fisym.prover.unfolding import unfolded
from fisym.prover.words import distinct, words_in


def shares_of_inverses(prover: Prover, goal: Poly) -> list[Poly]:
    """For each X = (U + V)⁻¹, the frames X, UX and VX. A quadratic form is least there, with the value X."""
    algebra, frames = prover.algebra, []
    for letter in dict.fromkeys("".join(word for word, _ in unfolded(algebra, goal).terms)):
        if algebra.letters[letter].kind == "inverse":
            inverse, summands = algebra.letter(letter), monomials(algebra.letters[letter].arguments[0])
            if len(summands) > 1:
                frames += [inverse, *(summand @ inverse for summand in summands)]
    return [frame for frame in frames if frame.shape == goal.shape]


def frames_for(prover: Prover, goal: Poly, thorough: bool = False) -> list[Poly]:
    """The endings of the goal's words, and of the products that the author wrote."""
    normal, terms = prover.normal(goal), prover.structure.terms
    words = words_in(prover, goal, normal)
    endings = dict.fromkeys(word[-size:] for word in words for size in range(1, len(word) + 1))
    frames = [prover.algebra.word(ending) for ending in sorted(endings, key=len)[:80]]
    written = [goal] * thorough + [
        product(matrices[cut:])
        for poly in terms
        for _, matrices in prover.structure.factorings(poly)
        for cut in range(len(matrices) if thorough or len(matrices) > 1 else 0)
    ]
    written += [poly for poly in terms if thorough and len(poly.terms) > 1]
    if not goal.is_scalar:
        frames, written = ([f for f in some if f.shape[1] == goal.shape[1]] for some in (frames, written))
    sizes = dict.fromkeys([goal.shape[1], *(frame.shape[1] for frame in frames)])
    frames = [*map(identity, sizes), *frames, *written[:30]]
    if thorough and (not goal.is_scalar or any(len(s) > 1 for _, s in normal.terms)):
        halves = dict.fromkeys(s[:size] for _, s in normal.terms for size in range(1, (len(s) + 3) // 2))
        halves.update(dict.fromkeys(letter for _, s in normal.terms for letter in s))
        frames += [frame.scaled(scalar(half)) for frame in frames[:6] for half in list(halves)[:8]]
    return distinct(prover, frames)
