"""Inequalities: write the difference as a sum of terms c·B'PB.

P is a base (see `bases`), and B a frame or a combination of two frames. Each stage takes more of them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from fisym.kernel.polynomials import Poly, identity
from fisym.kernel.theorems import Fact
from fisym.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.search import bases, commutation, conjectures, determinants, factors, monotony, roots, scalars
from fisym.search.algebra import is_square, product, scalar
from fisym.search.clearing import by_clearing_matrices, by_clearing_scalars
from fisym.search.determinant_order import by_ratio
from fisym.search.lifts import by_lifting
from fisym.search.middle_terms import by_a_middle_term
from fisym.search.optimality import by_completing_the_square
from fisym.search.scalar_bounds import by_division
from fisym.search.schur import by_schur_complement, by_the_other_complement
from fisym.search.squares import Squares
from fisym.search.squaring import by_squaring, by_squaring_in_a_trace
from fisym.search.words import distinct, extensions, words_in
from fisym.terms.dimensions import ONE

if TYPE_CHECKING:
    from fisym.search.prover import Prover

# For each stage with pairs of frames: letters added to a frame's left, and the most products B'PC to reduce.
_EARLY_PAIRS = (150, 800)
_LATE_PAIRS = ((0, 800), (1, 2500), (2, 7000), (3, 16_000))
_MOST_FRAMES = 150
_LEAST_STEPS = 5000

# Each proves the goal from other inequalities: plainly simpler ones, or ones that may be simpler.
_Reduction = Callable[["Prover", Poly, bool], Fact | None]
_FOR_MATRICES: tuple[_Reduction, ...] = (by_squaring, by_completing_the_square)
_FOR_SCALARS: tuple[_Reduction, ...] = (
    by_ratio,
    by_clearing_scalars,
    scalars.by_signing_factors,
    by_squaring,
    by_squaring_in_a_trace,
    by_division,
    by_lifting,
    by_completing_the_square,
)
_REFORMULATIONS: tuple[_Reduction, ...] = (
    by_schur_complement,
    by_a_middle_term,
    by_clearing_matrices,
    by_the_other_complement,
    by_clearing_scalars,
    by_division,
)


def search(prover: "Prover", goal: Poly, strict: bool, effort: int) -> Fact | None:
    return next(filter(None, _stages(prover, goal, strict, effort)), None) if is_square(goal) else None


def _stages(prover: "Prover", goal: Poly, strict: bool, effort: int) -> Iterator[Fact | None]:
    squares = Squares(prover, goal, strict, effort)
    written = filter(None, [prover.signs.of(s) for sums in prover.structure.summations(goal) for s in sums])
    plain = [*written, *prover.having(SEMIDEFINITE, DEFINITE)]
    yield squares.solve(plain, [], 0)
    prover.equations.rewriter.advance(500)
    if effort == 2 and (ordered := monotony.as_written(prover, goal, strict)):
        plain += ordered
        yield squares.solve(plain, [], 0)
    if effort == 2 and goal.shape == (ONE, ONE):
        yield prover.glance(goal, strict)
    else:
        yield squares.solve([*plain, *bases.stated(prover)], _frames(prover, goal), 0)
    if effort < 2:
        return
    yield scalars.by_factoring(prover, goal, strict)
    _prepare(prover, goal)
    yield from _reduced(prover, goal, strict, _FOR_SCALARS if goal.shape == (ONE, ONE) else _FOR_MATRICES)
    if ordered := monotony.compare(prover, goal, strict, ("root", "determinant", "trace")):
        plain += ordered
        yield squares.solve([*plain, *bases.stated(prover)], [identity(goal.shape[0])], 0)
    signs = [*plain, *bases.stated(prover)]
    signs += bases.derived(prover, prover.normal(goal), signs)
    if not goal.is_scalar:
        yield squares.solve(signs, [identity(goal.shape[0])], 0)
    yield squares.solve_visible(signs)

    def in_pairs(depth: int, products: int) -> Fact | None:
        prover.equations.rewriter.advance(3 * products)
        frames = extensions(prover, _frames(prover, goal, thorough=True), depth, _MOST_FRAMES)
        return squares.solve(signs, frames, products)

    for products in _EARLY_PAIRS:
        yield prover.budget.within(prover.budget.left // 5, partial(in_pairs, 0, products))
    if not prover.may_have_sign(goal):
        return
    yield from _reduced(prover, goal, strict, _REFORMULATIONS)
    signs += monotony.compare(prover, goal, strict, ("inverse",))
    yield squares.solve([*signs, *bases.commuting_products(prover, signs)], _frames(prover, goal), 0)
    yield from starmap(in_pairs, _LATE_PAIRS)


def _reduced(
    prover: "Prover", goal: Poly, strict: bool, reductions: Sequence[_Reduction]
) -> Iterator[Fact | None]:
    for reduction in reductions:
        if prover.budget.left > _LEAST_STEPS and prover.is_new(reduction, goal, strict):
            # The letters that a reduction brings in would only burden the later stages.
            own = prover if reduction is by_ratio else prover.afresh()
            own.equations.notice(goal)
            yield prover.budget.within(prover.budget.left * 3 // 4, partial(reduction, own, goal, strict))


def _prepare(prover: "Prover", goal: Poly) -> None:
    """Bring in what the goal does not mention, though its certificate may."""
    for tactic in (
        commutation.diagonals,
        roots.equal_arguments,
        roots.commute,
        determinants.relate,
        factors.learn_factors,
    ):
        tactic(prover, goal)
    if prover.is_outermost:
        conjectures.equal_roots(prover, goal)
    for letter in prover.equations.of_kind("inverse") if prover.is_outermost else ():
        _learn_sign(prover, prover.algebra.letters[letter].arguments[0])
    for letter in prover.equations.of_kind("root"):
        prover.ranks.inverse(prover.algebra.letter(letter))
    for letter in prover.equations.of_kind("named"):
        sign = prover.signs.of(poly := prover.algebra.letter(letter))
        if sign and len(prover.normal(poly).terms) > 1 and (rank := prover.ranks.injective(poly, 0)):
            prover.equations.invert(rank)


def _learn_sign(prover: "Prover", matrix: Poly) -> None:
    sample = not prover.signs.of(matrix) and matrix.shape != (ONE, ONE) and prover.scope.probe.sample(matrix)
    if sample and sample.is_known:
        sign = prover.budget.within(prover.budget.left // 8, partial(prover.lemma, matrix, False))
        if sign:
            prover.learn(sign)


def _frames(prover: "Prover", goal: Poly, thorough: bool = False) -> list[Poly]:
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
