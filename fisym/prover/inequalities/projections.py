"""What is left after a least-squares fit is semidefinite."""

from fisym.logic.kernel.polynomials import Poly, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import SEMIDEFINITE
from fisym.logic.terms.dimensions import is_omega
from fisym.prover.algebra import product
from fisym.prover.inequalities.monotony import root_order
from fisym.prover.inequalities.squares import Squares
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal


def learn_residuals(prover: Prover, goal: Goal) -> Fact | None:
    """For each inverted covariance of a random vector, and each inverted corner of an inverted matrix."""
    algebra, equations = prover.algebra, prover.equations
    equations.notice(goal.poly)
    known = len(prover.facts)
    inverted = [algebra.letters[letter].arguments[0] for letter in equations.of_kind("inverse")]
    letters = [algebra.letter(c) for c in (*equations.of_kind("variable"), *equations.of_kind("named"))]
    vectors = [letter for letter in letters if is_omega(letter.shape[1])]
    # A variance of 1 needs no inverse.
    for matrix in [*inverted, number(1)] if len(vectors) > 2 else inverted:
        for vector in vectors:
            if vector.shape[0] == matrix.shape[0] and prover.is_new("residual", matrix, vector):
                _of_regression(prover, matrix, vector, vectors)
        for slot in prover.slots_of(matrix):
            for corner in inverted:
                if slot.shape[1] == corner.shape[0] and prover.is_new("residual", matrix, slot, corner):
                    _of_corner(prover, matrix, slot, corner)
    goal.signs += (new := [fact for fact in prover.facts[known:] if fact.predicate == SEMIDEFINITE])
    return Squares(prover, goal).solve(goal.signs, [], 0) if new else None


def by_pythagoras(prover: Prover, goal: Goal) -> Fact | None:
    """‖X‖² − ‖Y‖² = ‖X − Y‖² + 2⟨Y, X − Y⟩, and the last term is zero for a fit Y, or at least has a sign."""
    algebra, sides = prover.algebra, prover.structure.sides_of(goal.poly)
    roots = [letter for side in sides if (letter := algebra.lone_letter(side)) and letter.kind == "root"]
    squares = [root.arguments[0] for root in roots] if len(roots) == 2 else sides
    matrices = [matrix for square in squares if (matrix := _under_the_square(prover, square))]
    if len(matrices) != 2 or matrices[0].shape != matrices[1].shape or goal.strict:
        return None
    long, short = matrices
    gap = algebra.trace(algebra.congruence(algebra.of_order("identity", long.shape[0]), long - short))
    across = algebra.alphabet.trace(squares[0] - squares[1]) - gap.poly
    if prover.scope.probe.sample(across).may_vanish:
        orthogonal = prover.zero(across, 1)
        whole = orthogonal and algebra.workspace.rewrite(gap, orthogonal)
    else:
        acute = prover.subgoal(across, False)
        whole = acute and algebra.add([gap, acute])
    if whole and len(roots) == 2 and (floor := prover.signs.of(sides[0])):
        prover.learn(floor)
        return root_order(prover, sides[0], sides[1], whole)
    return whole and prover.transport(whole, goal.poly)


def _under_the_square(prover: Prover, square: Poly) -> Poly | None:
    """X, if the polynomial was written as X'X or as its trace."""
    gram, flip = prover.structure.traced(square) or square, prover.algebra.transpose
    _, factors = prover.structure.factoring(gram)
    half = product(factors[len(factors) // 2 :]) if len(factors) > 1 else None
    return half if half and flip(half) @ half == gram else None


def _of_regression(prover: Prover, matrix: Poly, vector: Poly, others: list[Poly]) -> None:
    same = prover.zero(vector @ prover.algebra.transpose(vector) - matrix)
    if same and (sign := prover.sign(matrix, True, 0)):
        prover.learn(residual := prover.algebra.law("bessel", sign, same, P=matrix, A=vector))
        for other in others:
            if other != vector:
                prover.learn(prover.algebra.congruence(residual, prover.algebra.transpose(other)))


def _of_corner(prover: Prover, matrix: Poly, slot: Poly, corner: Poly) -> None:
    same = prover.zero(prover.algebra.transpose(slot) @ matrix @ slot - corner)
    whole, part = (same and prover.sign(block, True, 0) for block in (matrix, corner))
    if same and whole and part:
        prover.learn(
            prover.algebra.law("inverse-of-compression", whole, part, same, P=matrix, S=corner, A=slot)
        )
