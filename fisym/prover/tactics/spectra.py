"""Bounds on an extreme eigenvalue, which are inequalities between matrices."""

from typing import TYPE_CHECKING

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.nodes import Power, Product
from fisym.prover.algebra import is_square
from fisym.prover.inequalities.elimination import coefficient
from fisym.prover.inequalities.squares import Squares
from fisym.prover.inequalities.woodbury import compound_inverses
from fisym.prover.linear import solve
from fisym.prover.patterns import reading
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded

if TYPE_CHECKING:
    from fisym.prover.prover import Prover

# Those that only inequalities pin down.
ORDERED_KINDS = frozenset(["eigmin", "log", "exp"])
_COMPLETION_STEPS = 3000


def by_rayleigh(prover: "Prover", goal: Goal) -> Fact | None:
    """A scalar inequality with eigenvalues, from inequalities between matrices."""
    if "eigmin" not in prover.algebra.kinds or not (form := prover.normal(goal.poly)).is_scalar:
        return None
    for bound in _bounds(prover):
        # What bounds a block matrix bounds the blocks on its diagonal.
        for slot in prover.slots_of(bound.poly):
            prover.learn(prover.algebra.congruence(bound, slot))
    for version, reciprocals in _versions(prover, form):
        for way in (_from_quadratic_forms, _from_multiple_of_identity, _from_the_matrix):
            if sign := way(prover, goal, version):
                for reciprocal in reciprocals:
                    sign = prover.algebra.scale(reciprocal, sign)
                return prover.transport(sign, goal.poly)
    return None


def _versions(prover: "Prover", form: Poly) -> list[tuple[Poly, list[Fact]]]:
    """The goal with its positive divisors cleared, and as it is, each with the signs that undo that."""
    algebra, cleared, reciprocals = prover.algebra, form, []
    for letter in dict.fromkeys(c for _, scalars in form.terms for c in scalars):
        reciprocal, part = algebra.letter(letter), coefficient(cleared, letter)
        if algebra.letters[letter].kind == "inverse" and part and (sign := prover.sign(reciprocal, True, 0)):
            cleared = part + (cleared - part @ reciprocal) @ algebra.letters[letter].arguments[0]
            reciprocals.append(sign)
    return [(prover.normal(cleared), reciprocals), (form, [])] if reciprocals else [(form, [])]


def _from_quadratic_forms(prover: "Prover", goal: Goal, form: Poly) -> Fact | None:
    """tr B'PB ≥ λ_min(P) tr B'B, for each B that ends a symmetric word under a trace."""
    algebra = prover.algebra
    polys = (form, algebra.alphabet.trace(goal.poly))
    traces = [c for poly in polys for _, s in poly.terms for c in s if algebra.letters[c].kind == "trace"]
    words = [word for trace in dict.fromkeys(traces) for word in algebra.rotations(trace)]
    endings = [
        word[-length:]
        for word in words
        for length in range(1, len(word) // 2 + 1)
        if algebra.alphabet.transpose_word(word[-length:]) == word[:length]
    ]
    frames = [algebra.word(ending) for ending in dict.fromkeys(endings)]
    forms = [
        algebra.trace(algebra.congruence(bound, frame))
        for bound in _bounds(prover)
        for frame in frames
        if frame.shape[0] == bound.poly.shape[0]
    ]
    if not forms:
        return None
    prover.equations.notice(*[sign.poly for sign in forms])
    prover.equations.rewriter.advance(_COMPLETION_STEPS)
    return Squares(prover, Goal(goal.predicate, (form,), 1)).solve([*forms, *goal.signs], [], 0)


def _from_multiple_of_identity(prover: "Prover", goal: Goal, form: Poly) -> Fact | None:
    """Bounds on matrices may add up to the goal times I, as in λ_min(P)·I ≤ P ≤ ‖P‖·I."""
    algebra = prover.algebra
    for order in dict.fromkeys(bound.poly.shape[0] for bound in _bounds(prover)) if not goal.strict else ():
        lifted = Goal(SEMIDEFINITE, (identity(order).scaled(form),), 1)
        if sign := Squares(prover, lifted).solve(prover.having(SEMIDEFINITE, DEFINITE), [], 0):
            return algebra.law("factor-sign", algebra.weak(sign), sizes={"n": order}, c=form)
    return None


def _from_the_matrix(prover: "Prover", goal: Goal, form: Poly) -> Fact | None:
    """a·λ_min(P) ≥ c says that aP ≥ cI. The greatest eigenvalue of P is −λ_min(−P), so this bounds it too."""
    algebra = prover.algebra
    reductions = []
    for letter in prover.equations.of_kind("eigmin"):
        # The goal may name this eigenvalue by another matrix that has it too.
        twin = prover.normal(algebra.letter(letter))
        weight = coefficient(form, spelling(twin)) if algebra.lone_letter(twin) else None
        if weight and weight.terms and prover.may_have_sign(weight):
            (matrix,) = algebra.letters[letter].arguments
            bound = weight @ twin - form
            reductions.append(
                (matrix, weight, bound, matrix.scaled(weight) - identity(matrix.shape[0]).scaled(bound))
            )
    for search in (prover.glance, prover.subgoal):
        for matrix, weight, bound, gap in reductions:
            sign = search(gap, goal.strict)
            if sign and (symmetric := prover.zero(matrix - algebra.transpose(matrix), 1)):
                law = "eigmin-weighted-strict" if sign.predicate == DEFINITE else "eigmin-weighted"
                return algebra.law(law, symmetric, sign, P=matrix, a=weight, c=bound)
    return None


def _bounds(prover: "Prover") -> list[Fact]:
    """The signs of matrices that hold an eigenvalue or a norm."""
    letters = prover.algebra.letters
    return [
        sign
        for sign in prover.having(SEMIDEFINITE, DEFINITE)
        if not sign.poly.is_wordless
        and any(letters[c].kind in ("eigmin", "root") for _, scalars in sign.poly.terms for c in scalars)
    ]


def norms_as_eigenvalues(prover: "Prover", goal: Goal) -> None:
    """A semidefinite matrix's norm is its greatest eigenvalue. An inverse's eigenvalues are reciprocals."""
    if "eigmin" not in prover.algebra.kinds:
        return
    known = len(prover.facts)
    prover.equations.notice(goal.poly)
    for letter in prover.equations.of_kind("eigmin"):
        if prover.is_new(_norm_as_eigenvalue, letter):
            _norm_as_eigenvalue(prover, letter)
    for letter in dict.fromkeys(c for _, scalars in prover.normal(goal.poly).terms for c in scalars):
        if prover.algebra.letters[letter].kind == "eigmin" and prover.is_new(_matrix_as_inverse, letter):
            _matrix_as_inverse(prover, letter)
    if len(prover.facts) > known:
        lemmas = [lemma for lemma in prover.library.searched if "eigmin" in lemma.operators]
        prover.matcher.forwards([lemma for lemma in lemmas if reading(lemma.conclusion)[0] == ZERO], 0)


def _norm_as_eigenvalue(prover: "Prover", letter: str) -> None:
    algebra = prover.algebra
    for matrix in _gram_factors(prover, -algebra.letters[letter].arguments[0]):
        for side in (matrix, -matrix) if prover.zero(matrix - algebra.transpose(matrix)) else ():
            if sign := prover.subgoal(side, False):
                prover.learn(sign)
                prover.learn(algebra.law("norm-semidefinite", algebra.weak(sign), P=side))
                return


def _matrix_as_inverse(prover: "Prover", letter: str) -> None:
    """By Woodbury's identity, which may make the matrix aX⁻¹ + cI for two numbers."""
    algebra, scout = prover.algebra, prover.afresh()
    (matrix,) = algebra.letters[letter].arguments
    spelled, unit = unfolded(algebra, matrix), identity(matrix.shape[0])
    if "inverse" not in algebra.kinds_in(matrix) or all(len(word) <= 1 for word, _ in spelled.terms):
        return
    for lemma in (prover.library.by_name[name] for name in ("woodbury-inner", "woodbury-plain-inner")):
        for outer in compound_inverses(prover, spelled):
            for instance in scout.matcher.instances_at(lemma, lemma.patterns[0][0], algebra.letter(outer)):
                scout.learn(instance)
    form = scout.normal(matrix)
    for inverse in map(algebra.letter, scout.equations.of_kind("inverse")):
        is_worth_it = inverse.shape == matrix.shape and scout.signs.of(inverse)
        weights = is_worth_it and solve([scout.normal(inverse).terms, unit.terms], form.terms, prover.budget)
        if weights and weights.get(0):
            base, size = inverse if weights[0] > 0 else -inverse, number(abs(weights[0]))
            shift = number(weights.get(1, 0))
            affine = base.scaled(size) + unit.scaled(shift)
            symmetric, sign = scout.zero(base - algebra.transpose(base)), scout.signs.of(size)
            if affine != matrix and symmetric and sign and (same := scout.zero(matrix - affine)):
                twin = algebra.alphabet.apply("eigmin", affine)
                prover.learn(algebra.workspace.congruent(algebra.letter(letter), twin, [same]))
                if affine != base:
                    prover.learn(
                        algebra.law("eigmin-affine", symmetric, algebra.weak(sign), P=base, a=size, c=shift)
                    )
                return


def has_ordered_functions(prover: "Prover", goal: Goal) -> bool:
    return not ORDERED_KINDS.isdisjoint(prover.algebra.kinds)


def by_both_signs(prover: "Prover", goal: Goal) -> Fact | None:
    """|c| ≤ a, since c ≤ a and −c ≤ a."""
    algebra = prover.algebra
    if goal.strict or not goal.poly.is_scalar:
        return None
    for (_, letter), value in goal.poly.terms.items():
        if value == -1 and len(letter) == 1 and algebra.letters[letter].kind == "root":
            bound = goal.poly + algebra.letter(letter)
            for inner in _gram_factors(prover, algebra.letters[letter].arguments[0]):
                above = prover.subgoal(bound - inner, False)
                below = above and prover.subgoal(bound + inner, False)
                if above and below:
                    signs = algebra.weak(above), algebra.weak(below)
                    return algebra.law("absolute-between", *signs, c=inner, a=bound)
    return None


def _gram_factors(prover: "Prover", gram: Poly) -> list[Poly]:
    """The square A, if the polynomial was written as A'A or as the square of a scalar."""
    term = prover.structure.terms.get(gram)
    if not isinstance(term, Product | Power):
        return []
    rest = term.operands[1:] if isinstance(term, Product) else term.operands
    factor = prover.algebra.workspace.plain.poly(Product(*rest))
    is_gram = (
        is_square(factor) and factor.shape == gram.shape and prover.algebra.transpose(factor) @ factor == gram
    )
    return [factor] if is_gram else []


def by_two_inequalities(prover: "Prover", goal: Goal) -> Fact | None:
    """A scalar that is at least and at most zero."""
    algebra, rest = prover.algebra, goal.rest
    if not (rest.is_scalar and any(map(prover.equations.of_kind, ORDERED_KINDS & algebra.kinds))):
        return None
    if not prover.scope.probe.sample(rest).may_vanish:
        return None
    above = prover.subgoal(rest, False)
    below = above and prover.subgoal(-rest, False)
    if above and below:
        prover.learn(algebra.law("antisymmetry", algebra.weak(above), algebra.weak(below), c=rest))
    return None
