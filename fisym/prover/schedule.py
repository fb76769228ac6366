"""The one list of the tactics: which is tried for which goal, in what order, and with how many steps."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Block
from fisym.prover.algebra import monomials
from fisym.prover.determinants import order, small_orders, splitting, tangents
from fisym.prover.inequalities import (
    cauchy_schwarz,
    clearing,
    cone,
    diagonals,
    forms,
    lifts,
    middle_terms,
    optimality,
    preparation,
    projections,
    rayleigh,
    scalar_bounds,
    scalars,
    schur,
    squaring,
    woodbury,
)
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal, Schedule, Turn
from fisym.prover.tactics import (
    arguments,
    blocks,
    cancellation,
    citing,
    columns_stacked,
    commutation,
    direct,
    factors,
    indices,
    invertibility,
    logarithms,
    many_equations,
    nesting,
    null_guesses,
    penrose,
    procrustes,
    rank_calculus,
    root_guesses,
    roots,
    same_operator,
    spectra,
    updates,
)

Tactic = Callable[[Prover, Goal], Fact | None]
Condition = Callable[[Prover, Goal], bool]
Turns = list[Turn[Prover]]

_ROUND_STEPS = 60_000
_SHORTCUT_STEPS = 20_000


def _is_outermost(prover: Prover, goal: Goal) -> bool:
    return prover.is_outermost


def _is_scalar(prover: Prover, goal: Goal) -> bool:
    return goal.poly.shape == (ONE, ONE)


def _is_matrix_with_operators(prover: Prover, goal: Goal) -> bool:
    return not (indices.OPERATORS.isdisjoint(prover.algebra.kinds_in(goal.poly)) or _is_scalar(prover, goal))


def _is_matrix_with_inverses(prover: Prover, goal: Goal) -> bool:
    return _has_inverses(prover, goal) and not _is_scalar(prover, goal)


def _is_scalar_with_operators(prover: Prover, goal: Goal) -> bool:
    return indices.has_operators(prover, goal) and _is_scalar(prover, goal)


def _has_inverses(prover: Prover, goal: Goal) -> bool:
    return "inverse" in prover.algebra.kinds_in(goal.poly)


def _is_probed(prover: Prover, goal: Goal) -> bool:
    """A lemma's proof has no probe, so these turns may rest on any lemma."""
    return bool(prover.scope.subjects)


def _probed_scalar(*kinds: str, without: str = "") -> Condition:
    """With a letter of each of these kinds."""

    def when(prover: Prover, goal: Goal) -> bool:
        if not (_is_probed(prover, goal) and _is_scalar(prover, goal)):
            return False
        present = prover.algebra.kinds_in(goal.poly)
        return present.issuperset(kinds) and without not in present

    return when


def _is_probed_with_inverses(prover: Prover, goal: Goal) -> bool:
    return _is_probed(prover, goal) and _has_inverses(prover, goal)


def _compares_roots(prover: Prover, goal: Goal) -> bool:
    """Two products of scalars, each with a root among its factors, as two correlations are."""
    terms = monomials(prover.normal(goal.poly)) if _probed_scalar("root")(prover, goal) else []
    return len(terms) == 2 and all("root" in prover.algebra.kinds_in(term) for term in terms)


def _bounds_an_absolute_value(prover: Prover, goal: Goal) -> bool:
    """By a number, or in the same way a length."""
    terms = monomials(goal.poly) if _probed_scalar("root", without="eigmin")(prover, goal) else []
    letters = [prover.algebra.lone_letter(-term) for term in terms if term.constant is None]
    return len(letters) == 1 and letters[0] is not None and letters[0].kind == "root"


def _is_matrix_with_eigenvalues(prover: Prover, goal: Goal) -> bool:
    has_one = _is_probed(prover, goal) and "eigmin" in prover.algebra.kinds_in(goal.poly)
    return has_one and _is_matrix_with_inverses(prover, goal)


def _has_no_ordered_scalar(prover: Prover, goal: Goal) -> bool:
    return not (goal.rest.is_scalar and prover.algebra.kinds_in(goal.rest) & spectra.ORDERED_KINDS)


def _suits_a_last_lemma(prover: Prover, goal: Goal) -> bool:
    is_outer_matrix = prover.is_outermost and not _is_scalar(prover, goal)
    return goal.strict and (is_outer_matrix or blocks.has_blocks(prover, goal))


def _is_strict_block(prover: Prover, goal: Goal) -> bool:
    letter = prover.algebra.lone_letter(goal.poly)
    matrix = letter.arguments[0] if letter and letter.kind == "named" else goal.poly
    return goal.strict and _is_probed(prover, goal) and bool(prover.structure.operands(matrix, Block))


def _is_strict_scalar(prover: Prover, goal: Goal) -> bool:
    return goal.strict and _is_probed(prover, goal) and _is_scalar(prover, goal)


def _is_rank_under_equations(prover: Prover, goal: Goal) -> bool:
    return invertibility.is_rank(prover, goal) and many_equations.assumes_an_equation(prover, goal)


def _is_about_a_distribution(prover: Prover, goal: Goal) -> bool:
    return goal.predicate in ("gaussian", "conditionally-normal")


def _is_unit_diagonal(prover: Prover, goal: Goal) -> bool:
    return goal.predicate == "unit-diagonal"


def _if_plausible(turn: Turn[Prover]) -> Turn[Prover]:
    def when(prover: Prover, goal: Goal) -> bool:
        return (not turn.when or turn.when(prover, goal)) and prover.may_have_sign(goal.poly)

    return replace(turn, when=when)


def _completion(steps: int, in_cycles: bool = True) -> Turn[Prover]:
    return Turn(partial(direct.complete, steps=steps, in_cycles=in_cycles), settles=False)


def _round(number: int) -> Turns:
    """Each adds equations that completion cannot reach. A later round has more steps."""
    tactics: list[Tactic] = [
        commutation.diagonals,
        arguments.normalize_arguments,
        logarithms.split_products,
        logarithms.split_exponentials,
        commutation.one_sided_inverses,
        same_operator.learn_equal_values,
        splitting.relate,
        roots.by_a_commuting_factor,
        roots.commute,
        roots.equal_scalar_squares,
        roots.identify,
        nesting.flatten,
        factors.learn_factors,
        columns_stacked.by_vec,
        cancellation.empty_corners,
        cancellation.cancel,
        cancellation.bring_inverses,
    ]
    steps = number * _ROUND_STEPS
    return [
        Turn(partial(indices.relate, thoroughly=True), indices.has_entries, steps=steps),
        Turn(indices.equal_entries, indices.has_operators, steps=steps, apart=True),
        Turn(citing.by_a_lemma, share=1 / 4, steps=steps // 3),
        Turn(partial(citing.with_triggered_lemmas, plainly=number == 1), share=1 / 4, steps=steps // 2),
        *(Turn(tactic, steps=steps) for tactic in tactics),
        Turn(cancellation.vanishing_squares, _has_no_ordered_scalar if number == 1 else None, steps=steps),
        Turn(cancellation.find_inverses, steps=steps),
    ]


def _reduction(tactic: Tactic, when: Condition | None = None) -> Turn[Prover]:
    """It proves an inequality from others."""
    return Turn(tactic, when, share=3 / 4, apart=True)


def _pairs(letters: int, products: int, share: float = 1) -> Turn[Prover]:
    return Turn(partial(cone.with_pairs, letters=letters, products=products), share=share)


# These ask the probe, so they wait until the others have failed once.
_GUESSES: Turns = [
    Turn(root_guesses.equal_sides, _is_outermost, share=1 / 3),
    Turn(root_guesses.equal_roots, _is_outermost, share=1 / 3),
    Turn(null_guesses.equal_words, _is_outermost, share=1 / 3),
    Turn(null_guesses.null_vectors, _is_outermost, share=1 / 3),
]
# Completion knows nothing of entries, so where there are any these come soon.
_ENTRIES: Turns = [
    replace(_completion(300, in_cycles=False), when=indices.has_entries),
    Turn(
        partial(indices.equal_entries, effort=0), indices.has_operators, steps=_ROUND_STEPS // 4, apart=True
    ),
    Turn(indices.relate, indices.has_entries, steps=_ROUND_STEPS),
]
_SAME_OPERATOR = Turn(same_operator.by_equal_arguments, steps=_ROUND_STEPS // 4)
_RANKS: Turns = [
    Turn(rank_calculus.by_ranks, rank_calculus.mentions_a_rank, share=1 / 2, steps=2 * _ROUND_STEPS),
    Turn(rank_calculus.learn_from_ranks, rank_calculus.mentions_a_rank, share=1 / 3, steps=_ROUND_STEPS),
]
# Completion would find these too, by a longer way.
_PSEUDOINVERSES: Turns = [
    Turn(citing.by_a_lemma, penrose.has_pseudoinverses, steps=_ROUND_STEPS // 4),
    Turn(updates.by_meyer, penrose.has_pseudoinverses, share=1 / 3, steps=_ROUND_STEPS),
    Turn(penrose.by_uniqueness, penrose.has_pseudoinverses, share=1 / 2),
]
_EQUATIONS: list[Turns] = [
    [_completion(400, in_cycles=False)],
    [_SAME_OPERATOR, *_ENTRIES, _completion(1500, in_cycles=False), *_round(1), _completion(1500)],
    [
        _SAME_OPERATOR,
        *_RANKS,
        *_PSEUDOINVERSES,
        *_ENTRIES,
        Turn(
            small_orders.by_cayley_hamilton, small_orders.has_small_matrices, share=1 / 2, steps=_ROUND_STEPS
        ),
        Turn(spectra.norms_as_eigenvalues, _is_outermost, share=1 / 3),
        Turn(same_operator.learn_equal_values, _is_scalar, steps=_ROUND_STEPS // 8),
        _completion(6000, in_cycles=False),
        Turn(logarithms.by_one_logarithm, _probed_scalar("determinant"), share=1 / 2, steps=_ROUND_STEPS),
        Turn(many_equations.by_folding, many_equations.has_many_equations, share=1 / 2, steps=150_000),
        Turn(commutation.by_rotating_a_product, many_equations.assumes_an_equation, steps=_ROUND_STEPS // 4),
        *_round(1),
        Turn(
            woodbury.by_a_smaller_inverse,
            _is_probed_with_inverses,
            share=1 / 3,
            steps=_ROUND_STEPS,
            apart=True,
        ),
        _completion(12_000),
        Turn(logarithms.by_one_logarithm, share=1 / 2),
        Turn(logarithms.by_taking_logarithms, share=1 / 2),
        Turn(spectra.norms_as_eigenvalues, _is_outermost, share=1 / 3),
        Turn(cancellation.vanishing_weighted_squares, _is_probed, share=1 / 3),
        Turn(spectra.by_two_inequalities, _is_outermost, share=2 / 3),
        *_GUESSES,
        *_round(2),
        _completion(60_000),
        Turn(many_equations.by_folding, many_equations.assumes_an_equation, share=1 / 2),
        *_round(3),
        _completion(400_000),
    ],
]

_ORDERED_FUNCTIONS: Turns = [
    Turn(spectra.by_both_signs, spectra.has_ordered_functions, share=1 / 2),
    Turn(rayleigh.by_a_value_of_the_form, _probed_scalar("eigmin"), share=1 / 3, apart=True),
    Turn(spectra.by_rayleigh, share=1 / 2),
    Turn(lifts.by_lifting, _probed_scalar("eigmin", "trace"), share=1 / 3, apart=True),
    Turn(woodbury.by_a_smaller_inverse, _probed_scalar("eigmin", "inverse"), share=1 / 2, apart=True),
    Turn(logarithms.split_products),
    Turn(logarithms.split_exponentials),
    Turn(logarithms.by_one_logarithm, share=1 / 2),
    Turn(logarithms.by_taking_logarithms, share=1 / 2),
    Turn(procrustes.by_procrustes, _is_scalar, share=1 / 2),
]
_PREPARATION: Turns = [
    Turn(commutation.diagonals),
    Turn(arguments.normalize_arguments),
    Turn(same_operator.learn_equal_values),
    Turn(roots.commute),
    Turn(factors.learn_factors),
    Turn(splitting.relate),
    Turn(root_guesses.equal_roots, _is_outermost, share=1 / 3),
    Turn(cancellation.empty_corners, _is_outermost),
    Turn(preparation.sign_inverted_matrices, _is_outermost),
    Turn(preparation.invert_letters),
]
# To inequalities that are plainly simpler.
_SIMPLIFICATIONS: Turns = [
    Turn(order.by_ratio, _is_scalar, share=3 / 4),
    Turn(
        partial(logarithms.by_taking_logarithms, of="determinant"),
        _probed_scalar("determinant"),
        share=1 / 3,
        steps=_SHORTCUT_STEPS,
        apart=True,
    ),
    Turn(tangents.by_a_tangent, _probed_scalar("determinant"), share=1 / 3),
    _reduction(clearing.by_clearing_scalars, _is_scalar),
    _reduction(squaring.by_squaring),
    _reduction(scalar_bounds.by_division, _is_scalar),
    _reduction(lifts.by_lifting, _is_scalar),
    _reduction(lifts.by_lifting_weakly, _is_strict_scalar),
    _reduction(spectra.by_both_signs, _probed_scalar("root")),
    _reduction(optimality.by_completing_the_square),
]
# These are too costly for a goal that the probe speaks against.
_LAST_RESORTS: Turns = [
    Turn(cone.with_shares_of_inverses, share=1 / 4),
    _reduction(schur.by_schur_complement),
    Turn(woodbury.by_a_smaller_inverse, _is_probed_with_inverses, share=1 / 2, apart=True),
    _reduction(partial(citing.by_a_shortcut, effort=2), _is_matrix_with_inverses),
    Turn(citing.by_a_lemma, _is_outermost, share=1 / 4),
    _reduction(middle_terms.by_a_middle_term),
    _reduction(clearing.by_clearing_matrices),
    _reduction(schur.by_the_other_complement),
    _reduction(clearing.by_clearing_scalars),
    _reduction(scalar_bounds.by_division),
    Turn(cone.by_order_of_inverses),
    _pairs(0, 800),
    _pairs(1, 2500),
    _pairs(2, 7000),
    _pairs(3, 16_000),
]
_INEQUALITIES: list[Turns] = [
    [],
    [
        Turn(blocks.by_assumed_blocks, blocks.has_blocks),
        Turn(cone.as_rewritten),
        Turn(clearing.learn_cleared_hypotheses),
        Turn(cone.as_sum_of_signs),
        Turn(citing.by_a_lemma),
        Turn(citing.by_a_shortcut, _is_matrix_with_inverses, steps=_SHORTCUT_STEPS // 4, apart=True),
        Turn(clearing.by_clearing_one_inverse, _is_probed_with_inverses),
        Turn(indices.relate, indices.has_entries),
        Turn(diagonals.in_normal_form, indices.has_entries),
        Turn(citing.with_triggered_lemmas),
        Turn(cone.by_an_order_in_a_frame, _is_probed_with_inverses, steps=_SHORTCUT_STEPS // 2),
        Turn(cone.with_frames),
    ],
    [
        *_RANKS,
        Turn(blocks.by_assumed_blocks, blocks.has_blocks),
        Turn(cone.as_rewritten),
        Turn(clearing.learn_cleared_hypotheses),
        Turn(cone.as_sum_of_signs),
        Turn(preparation.sign_traces, _is_outermost),
        Turn(preparation.sign_divisors),
        Turn(preparation.sign_coefficients, _is_outermost),
        Turn(diagonals.by_order_of_whole_matrices, indices.has_entries, share=1 / 3),
        Turn(partial(citing.by_a_lemma, plainly=True), _is_matrix_with_operators, steps=_SHORTCUT_STEPS // 2),
        # The lemmas about diag bring many letters, and often any symmetric matrix would do in its place.
        Turn(cone.with_frames, _is_matrix_with_operators, steps=_SHORTCUT_STEPS // 2),
        Turn(diagonals.with_plainer_diagonals, _is_matrix_with_operators, share=2 / 3, apart=True),
        Turn(citing.by_a_shortcut, _is_matrix_with_inverses, steps=_SHORTCUT_STEPS, apart=True),
        Turn(citing.by_a_lemma, share=1 / 3, steps=2 * _SHORTCUT_STEPS),
        Turn(clearing.by_clearing_one_inverse, _is_probed_with_inverses, share=1 / 2),
        Turn(clearing.by_clearing_roots, _is_probed, share=1 / 2),
        Turn(clearing.by_cross_multiplying, _compares_roots, share=3 / 4, apart=True),
        Turn(squaring.by_squaring, _compares_roots, share=3 / 4, apart=True),
        Turn(squaring.by_squaring, _bounds_an_absolute_value, share=1 / 2, apart=True),
        Turn(woodbury.by_a_smaller_inverse, _is_matrix_with_eigenvalues, share=2 / 3, apart=True),
        Turn(scalars.by_signing_factors, _probed_scalar(), share=2 / 3, apart=True),
        Turn(cone.by_written_order),
        Turn(cone.by_an_order_in_a_frame, _is_probed_with_inverses, steps=_SHORTCUT_STEPS),
        Turn(small_orders.by_traces, small_orders.has_small_matrices, share=1 / 2, apart=True),
        Turn(cone.without_plain_summands, _is_matrix_with_inverses, share=1 / 4, steps=_SHORTCUT_STEPS),
        Turn(diagonals.by_weighing_a_diagonal, _probed_scalar("trace"), share=1 / 4),
        Turn(citing.by_a_last_lemma, _suits_a_last_lemma, share=1 / 4),
        Turn(schur.by_schur_complement, _is_strict_block, share=1 / 3, apart=True),
        Turn(projections.learn_residuals),
        Turn(schur.by_a_plain_complement, _has_inverses, steps=_SHORTCUT_STEPS // 4, apart=True),
        Turn(schur.by_a_cancelling_complement, _is_matrix_with_inverses, share=1 / 2, apart=True),
        Turn(cauchy_schwarz.by_bounding_a_square, _is_scalar, share=1 / 3, apart=True),
        Turn(
            woodbury.by_a_smaller_inverse,
            _probed_scalar("inverse", without="eigmin"),
            share=1 / 2,
            apart=True,
        ),
        Turn(forms.by_bounding_a_form, _probed_scalar("inverse", without="eigmin"), share=1 / 3, apart=True),
        _reduction(clearing.by_clearing_scalars, _is_scalar_with_operators),
        Turn(diagonals.by_each_entry, indices.has_operators, share=1 / 2, apart=True),
        Turn(indices.relate, indices.has_entries, share=1 / 4),
        Turn(diagonals.in_normal_form, indices.has_entries, share=1 / 2),
        Turn(lifts.by_lifting, _is_scalar_with_operators, share=1 / 2, apart=True),
        Turn(spectra.norms_as_eigenvalues, _is_outermost, share=1 / 3),
        Turn(preparation.sign_under_determinants, _probed_scalar("log"), share=1 / 4),
        Turn(citing.with_triggered_lemmas, share=1 / 4),
        Turn(tangents.by_jensen, _probed_scalar("log", "determinant"), share=1 / 3, apart=True),
        *_ORDERED_FUNCTIONS,
        Turn(cone.with_frames),
        Turn(projections.by_pythagoras, _compares_roots, share=1 / 2, apart=True),
        Turn(projections.by_pythagoras, _probed_scalar(), share=1 / 3, steps=_SHORTCUT_STEPS, apart=True),
        Turn(scalars.by_factoring),
        *_PREPARATION,
        *_SIMPLIFICATIONS,
        Turn(cone.by_monotony),
        Turn(cone.with_derived_signs),
        _pairs(0, 150, share=1 / 5),
        _pairs(0, 800, share=1 / 5),
        *map(_if_plausible, _LAST_RESORTS),
    ],
]

_OTHERS: Turns = [
    Turn(invertibility.plainly, invertibility.is_rank),
    Turn(blocks.by_assumed_blocks, blocks.has_blocks),
    Turn(invertibility.as_a_factor, invertibility.is_rank),
    Turn(invertibility.by_a_structural_equation, invertibility.is_rank, share=1 / 2),
    Turn(invertibility.by_its_normal_form, invertibility.is_rank, share=1 / 2),
    Turn(commutation.by_diagonal_factors),
    Turn(partial(direct.by_an_equal_fact, plainly=True)),
    Turn(direct.by_an_equal_fact, _is_about_a_distribution),
    Turn(indices.by_its_own_diagonal, _is_unit_diagonal, share=1 / 3),
    *_RANKS,
    Turn(citing.by_a_lemma, share=1 / 3),
    Turn(invertibility.by_factors, invertibility.is_rank, share=1 / 2),
    Turn(invertibility.by_swapping, invertibility.is_rank, share=1 / 2),
    Turn(invertibility.by_its_sign, invertibility.is_rank, share=1 / 2),
    Turn(citing.with_triggered_lemmas, share=1 / 2),
    Turn(partial(indices.relate, thoroughly=True), indices.has_entries, share=1 / 2),
    Turn(factors.learn_factors, invertibility.is_rank, share=1 / 2),
    Turn(invertibility.plainly, invertibility.is_rank),
    Turn(invertibility.as_a_factor, invertibility.is_rank),
    Turn(citing.by_a_last_lemma, invertibility.is_rank, share=1 / 2),
    Turn(invertibility.by_clearing_an_inverse, invertibility.is_rank, share=1 / 2),
    Turn(direct.by_rank),
    Turn(invertibility.by_other_inverses, invertibility.is_rank, apart=True),
    Turn(invertibility.by_solving_the_hypotheses, _is_rank_under_equations, apart=True),
    Turn(direct.by_an_equal_fact),
    Turn(indices.by_its_own_diagonal),
]
_PLAIN_OTHERS: Turns = [
    Turn(direct.by_rank),
    Turn(commutation.by_diagonal_factors),
    Turn(citing.by_a_lemma),
    Turn(direct.by_an_equal_fact),
]

SCHEDULE = Schedule(_EQUATIONS, _INEQUALITIES, [_PLAIN_OTHERS, _OTHERS, _OTHERS])
