"""Proofs written rule by rule, for the lemmas on which the search itself is built."""

from functools import partial

from fisym.logic.kernel.polynomials import Poly, Rejected, identity
from fisym.logic.kernel.theorems import Fact, Theorem
from fisym.logic.kernel.workspace import Workspace
from fisym.logic.terms.nodes import Operand, Term, as_term
from fisym.prover.algebra import Algebra
from fisym.prover.budget import Budget
from fisym.prover.library import Lemma, Library
from fisym.prover.rewriting.certificates import Use
from fisym.prover.rewriting.completion import Rewriter

_COMPLETION_STEPS = 2000


class Script:
    def __init__(self, lemma: Lemma, library: Library) -> None:
        # A proof of symmetry may not take it for granted.
        is_about_symmetry = lemma.conclusion in Workspace(lemma.hypotheses).symmetries
        self._workspace = Workspace(() if is_about_symmetry else lemma.hypotheses)
        self._lemma, self.algebra = lemma, Algebra(self._workspace, library.by_name)
        self.given = [self._workspace.assume(hypothesis, []) for hypothesis in lemma.hypotheses]

    def poly(self, term: "Operand | Poly") -> Poly:
        return term if isinstance(term, Poly) else self._workspace.plain.poly(as_term(term))

    def law(self, name: str, *premises: Fact, **values: "Operand | Poly") -> Fact:
        return self.algebra.law(
            name, *premises, sizes=None, **{key: self.poly(value) for key, value in values.items()}
        )

    def zero(self, term: Term | Poly, *equations: Fact) -> Fact:
        """That it is zero by these equations."""
        poly, rewriter = self.poly(term), Rewriter(self._workspace, Budget())
        for equation in equations:
            rewriter.add(equation.poly, partial(_itself, equation))
        rewriter.advance(_COMPLETION_STEPS)
        uses: list[Use] = []
        if rewriter.reduce(poly.terms, uses):
            raise Rejected(f"An equation in the proof of {self._lemma.name} does not follow.")
        return rewriter.certify_reduction(uses, poly.shape)

    def moved(self, fact: Fact, term: Term | Poly, *equations: Fact) -> Fact:
        """The same predicate of something that is equal by these equations."""
        return self._workspace.rewrite(fact, self.zero(self.poly(term) - fact.poly, *equations))

    def transposed(self, equation: Fact) -> Fact:
        return self.law("transpose", equation, A=equation.poly)

    def traced(self, equation: Fact) -> Fact:
        return self.law("trace", equation, P=equation.poly)

    def equal_determinants(self, first: Term, second: Term, *equations: Fact) -> Fact:
        values = [self.algebra.alphabet.determinant(self.poly(matrix)) for matrix in (first, second)]
        return self._workspace.congruent(values[0], values[1], [self.zero(first - second, *equations)])

    def by_left_inverse(self, left: Term, matrix: Term, *equations: Fact) -> Fact:
        """That the matrix has full column rank, since these equations make left · matrix an identity."""
        definite = self.algebra.of_order("identity", matrix.size[1])
        unit = self.law("definite-invertible", definite, P=identity(matrix.size[1]))
        return self.law("rank-factor", self.moved(unit, left @ matrix, *equations), A=left, C=matrix)

    def conclude(self, fact: Fact) -> Theorem:
        stated = dict(zip(self._lemma.hypotheses, self.given, strict=True))
        conclusion = self._lemma.conclusion
        return self._workspace.conclude(
            conclusion, fact, [stated[condition] for condition in conclusion.side_conditions]
        )


def _itself(fact: Fact) -> Fact:
    return fact
