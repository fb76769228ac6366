"""Inequalities between diagonal matrices or single entries: from whole matrices, or entry by entry."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.dimensions import ONE, Dim
from fisym.prover.algebra import monomials, scalar, total
from fisym.prover.inequalities.preparation import sign_of_trace
from fisym.prover.inequalities.squares import Squares
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.tactics import commutation, indices
from fisym.prover.unfolding import unfolded


def in_normal_form(prover: Prover, goal: Goal) -> Fact | None:
    """What is known of the entries may have made the goal shorter."""
    form = prover.normal(goal.poly)
    sign = prover.sign(form, goal.strict, 0)
    if not sign and goal.effort > 1 and form != goal.poly and len(form.terms) <= len(goal.poly.terms):
        sign = prover.subgoal(form, goal.strict)
    return sign and prover.transport(sign, goal.poly)


def with_plainer_diagonals(prover: Prover, goal: Goal) -> Fact | None:
    """If the hypotheses and the lemmas take a diag out of the goal, start again without it."""

    def count(poly: Poly) -> int:
        return sum(prover.algebra.letters[c].kind == "diagonal" for word, _ in poly.terms for c in word)

    if not count(goal.poly):
        return None
    inner = prover.afresh()
    indices.relate(prover, goal)
    form = prover.normal(goal.poly)
    sign = inner.subgoal(form, goal.strict) if count(form) < count(goal.poly) else None
    return sign and prover.transport(sign, goal.poly)


def by_weighing_a_diagonal(prover: Prover, goal: Goal) -> Fact | None:
    """An assumed bound on diag M bounds tr DM, for a semidefinite diagonal D."""
    algebra, known = prover.algebra, len(goal.signs)
    bounds = [fact for fact in prover.having(SEMIDEFINITE, DEFINITE) if fact.rule == "assume"]
    for bound, scale in product(bounds, prover.having("diagonal")):
        letters = [algebra.letters.get(word) for word, _ in bound.poly.terms]
        matrices = [letter.arguments[0] for letter in letters if letter and letter.kind == "diagonal"]
        sign = prover.signs.of(scale.poly) if matrices and scale.poly.shape == bound.poly.shape else None
        if sign and scale.rule == "assume":
            for matrix in matrices:
                prover.learn(algebra.law("trace-with-diagonal", scale, Q=scale.poly, P=matrix))
            goal.signs.append(
                algebra.law(
                    "trace-of-product", algebra.weak(sign), algebra.weak(bound), P=sign.poly, Q=bound.poly
                )
            )
    if len(goal.signs) == known:
        return None
    traces = (
        sign_of_trace(prover, letter) for _, letter in prover.normal(goal.poly).terms if len(letter) == 1
    )
    goal.signs += filter(None, traces)
    return Squares(prover, goal).solve(goal.signs, [], 0)


def by_order_of_whole_matrices(prover: Prover, goal: Goal) -> Fact | None:
    """diag keeps order, and so does taking one entry of the diagonal."""
    algebra = prover.algebra
    for matrix, index in _whole_matrices(prover, goal.poly):
        sign = prover.subgoal(matrix, goal.strict)
        if sign is None:
            continue
        if index:
            part = algebra.trace(algebra.congruence(sign, index, prover.ranks.injective(index, 0)))
        else:
            part = algebra.law(
                "diag-definite" if sign.predicate == DEFINITE else "diag-semidefinite", sign, P=matrix
            )
        if whole := prover.transport(part, goal.poly):
            return whole
    return None


def _whole_matrices(prover: Prover, goal: Poly) -> Iterator[tuple[Poly, Poly | None]]:
    """Matrices whose diagonal the goal is, or whose entry at an index."""
    algebra = prover.algebra
    prover.equations.notice(goal)
    form = algebra.alphabet.trace(goal) if goal.shape == (ONE, ONE) else goal
    size = form.terms.get(("", ""), 0)
    terms = [term for term in monomials(form) if term.constant is None]
    variables = map(algebra.letter, prover.equations.of_kind("variable"))
    for index in [v for v in variables if algebra.is_coordinate(v)] if form.is_scalar else [None]:
        parts = [_around_entry(prover, term, index) if index else _under_diag(prover, term) for term in terms]
        if parts and all(parts):
            inner = total(filter(None, parts))
            if algebra.transpose(inner) != inner and prover.unfolding:
                inner = unfolded(algebra, inner)
            if algebra.transpose(inner) != inner:
                inner = (inner + algebra.transpose(inner)).scaled(number(Fraction(1, 2)))
            for unit in _units(prover, inner.shape[0]) if size else [inner]:
                if (matrix := inner + unit.scaled(number(size))) != form:
                    yield matrix, index


def _units(prover: Prover, order: Dim) -> list[Poly]:
    """The matrices that are assumed to have ones on their diagonal, and I."""
    letters = prover.algebra.letters
    assumed = [
        fact.poly for fact in prover.having(ZERO) if fact.rule == "assume" and len(fact.poly.terms) == 2
    ]
    words = [word for poly in assumed if ("", "") in poly.terms for word, _ in poly.terms if word in letters]
    found = [letters[word].arguments[0] for word in words if letters[word].kind == "diagonal"]
    found += [fact.poly for fact in prover.having("unit-diagonal")]
    return [matrix for matrix in (*found, identity(order)) if matrix.shape[0] == order]


def _under_diag(prover: Prover, term: Poly) -> Poly | None:
    (((word, scalars), value),) = term.terms.items()
    letter = prover.algebra.letters.get(word)
    if letter and letter.kind == "diagonal":
        return letter.arguments[0].scaled(scalar(scalars, value))
    return term if commutation.diagonal(prover, term) else None


def _around_entry(prover: Prover, term: Poly, index: Poly) -> Poly | None:
    algebra = prover.algebra
    (((_, scalars), value),) = term.terms.items()
    ((column, _),) = index.terms
    row = algebra.alphabet.transpose_word(column)
    for letter in scalars:
        for word in algebra.rotations(letter) if algebra.letters[letter].kind == "trace" else ():
            if word[0] == row and word[-1] == column and word[2:]:
                return algebra.word(word[1:-1]).scaled(scalar(scalars.replace(letter, "", 1), value))
    return None


def by_each_entry(prover: Prover, goal: Goal) -> Fact | None:
    """A diagonal matrix has the sign of its entries."""
    algebra, matrix = prover.algebra, goal.poly
    has_entries = indices.has_indices(matrix.shape[0]) and not matrix.is_wordless
    is_diagonal = commutation.diagonal(prover, matrix) if has_entries else None
    if not is_diagonal:
        return None
    index = algebra.arbitrary_index(matrix.shape[0], [matrix])
    entry = algebra.alphabet.trace(algebra.transpose(index) @ matrix @ index)
    indices.relate(prover, Goal(goal.predicate, (entry,), goal.effort))
    sign = prover.subgoal(prover.normal(entry), goal.strict)
    sign = sign and prover.transport(sign, entry)
    if sign is None:
        return None
    whole = algebra.law("diag-strict" if sign.predicate == DEFINITE else "diag-sign", sign, P=matrix, e=index)
    return algebra.workspace.rewrite(
        whole, algebra.negated(algebra.law("diag-of-diagonal", is_diagonal, P=matrix))
    )
