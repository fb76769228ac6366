"""Equations between determinants: split each into smaller ones, then look for equal products."""

from collections.abc import Iterator

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, NONZERO
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square, monomials, product, scalar, scalar_product, total
from fisym.prover.determinants.blocks import Blocks
from fisym.prover.determinants.products import equal_products, equate, square_runs
from fisym.prover.determinants.small_orders import in_traces
from fisym.prover.prover import Prover
from fisym.prover.structure import Factoring
from fisym.prover.tactic import Goal
from fisym.prover.words import stems

_MAX_MATRICES = 40
_LARGEST_POWER = 12
_MOST_TERMS_BY_TRACES = 3


def relate(prover: Prover, goal: Goal) -> None:
    equations, letters = prover.equations, prover.algebra.letters
    for _ in range(_MAX_MATRICES):
        matrices = [letters[letter].arguments[0] for letter in equations.of_kind("determinant")]
        matrix = next((matrix for matrix in matrices if prover.is_new("determinant", matrix)), None)
        if matrix is None:
            break
        _Determinant(prover, matrix).split()
        if not prover.normal(goal.rest).terms:
            return
    if matrices:
        equations.rewriter.advance(3000)
        for shape in dict.fromkeys(matrix.shape for matrix in matrices):
            equal_products(prover, [matrix for matrix in matrices if matrix.shape == shape])


class _Determinant:
    def __init__(self, prover: Prover, matrix: Poly) -> None:
        self.prover, self.algebra, self.matrix = prover, prover.algebra, matrix
        self.order = matrix.shape[0]
        self.unit = identity(self.order)
        self.add = prover.equations.add

    def split(self) -> None:
        prover, matrix = self.prover, self.matrix
        if self.order == ONE:
            self.add(self.algebra.law("det-one-by-one", X=matrix))
            return
        normal = prover.equations.normal(matrix)
        equate(prover, [matrix], [normal])
        if normal.constant == 1:
            return
        if normal.is_wordless and self.order.is_Integer and self.order <= _LARGEST_POWER:
            multiples = [Poly(normal.terms, (size, size)) for size in (ONE, self.order - 1)]
            corner = Poly({}, (ONE, self.order - 1))
            equate(
                prover,
                [matrix],
                [Blocks(prover, matrix).triangle((ONE, self.order - 1), multiples[0], corner, multiples[1])],
            )
            return
        self._singular()
        is_plain = len(normal.terms) <= _MOST_TERMS_BY_TRACES and not self.algebra.partition_of(normal)
        if self.order == 2 and is_plain:
            self.add(in_traces(prover, matrix))
        if not (self._factors() or Blocks(prover, matrix).split()):
            self._letter()
            self._sylvester()

    def _singular(self) -> None:
        prover, matrix = self.prover, self.matrix
        for vector in [self.unit, *(fact.poly for fact in prover.having(NONZERO, INJECTIVE, DEFINITE))]:
            if vector.shape[0] == self.order and vector.shape != (ONE, ONE):
                null = prover.zero(matrix @ vector)
                if null and (nonzero := prover.ranks.nonzero(vector, 0)):
                    self.add(self.algebra.law("det-singular", null, nonzero, P=matrix, A=vector))

    def _factors(self) -> bool:
        for scalars, matrices in self.prover.structure.factorings(self.matrix):
            runs = square_runs(Factoring(scalars, matrices))
            for end, factor in enumerate(matrices, 1):
                if factor.shape[1] != self.order and not scalars:
                    self._thin(product(matrices[:end]), product(matrices[end:]))
            for stem in (
                stems(self.algebra, self.prover.equations.normal(matrices[-1])) if matrices[1:] else ()
            ):
                self._through(matrices, stem)
            if len(runs) > 1:
                equate(self.prover, [self.matrix], runs)
                return True
        return False

    def _through(self, matrices: list[Poly], stem: Poly) -> None:
        """The last factor is a word times the stem, which may be thinner than any factor as written."""
        last = self.prover.equations.normal(matrices[-1])
        word, shorter = next(iter(last.terms))[0], next(iter(stem.terms))[0]
        left = product([*matrices[:-1], self.algebra.word(word[: len(word) - len(shorter)])])
        if not is_square(stem) and self._thin(left, stem):
            equate(self.prover, [product(matrices)], [left @ stem])

    def _thin(self, left: Poly, right: Poly) -> bool:
        trace = self.algebra.alphabet.trace
        gap = trace(self.unit) - trace(identity(left.shape[1]))
        if narrow := self.prover.sign(gap, True, 0):
            self.add(self.algebra.law("det-thin", narrow, A=left, D=right))
        return bool(narrow)

    def _letter(self) -> None:
        ((word, scalars), *others) = self.matrix.terms or [("", "")]
        letter = self.algebra.letters.get(word)
        if letter and not scalars and not others:
            if letter.kind == "inverse":
                equate(self.prover, [self.matrix, letter.arguments[0]], [self.unit])
            elif letter.kind == "root":
                equate(self.prover, [self.matrix, self.matrix], [letter.arguments[0]])
            elif letter.kind == "named":
                equate(self.prover, [self.matrix], [letter.arguments[0]])
            elif letter.kind == "transpose":
                self.add(self.algebra.law("det-transpose", P=letter.arguments[0]))

    def _sylvester(self) -> None:
        """det(A + UV) = det(A) det(I + V A⁻¹ U)"""
        for base, left, right in self._updates():
            inverse = self.prover.ranks.inverse(base)
            if not inverse and base.is_wordless and is_square(left):
                factor = Poly(base.terms, (ONE, ONE))
                self.add(self.algebra.law("det-swap", c=factor, P=left, Q=right))
            if inverse is None:
                continue
            both = (inverse @ left @ right, right @ inverse @ left)
            if self.prover.is_new("sylvester", frozenset(map(self.prover.equations.normal, both))):
                self.add(self.algebra.law("sylvester", A=inverse @ left, D=right))
                self.prover.is_new("determinant", self.unit + inverse @ left @ right)
                equate(self.prover, [self.matrix], [base, self.unit + inverse @ left @ right])

    def _updates(self) -> Iterator[tuple[Poly, Poly, Poly]]:
        matrix, word_poly = self.matrix, self.algebra.word
        for summands in self.prover.structure.summations(matrix):
            for summand in summands:
                for scalars, factors in self.prover.structure.factorings(summand):
                    for cut in range(1, len(factors)):
                        left = product(factors[:cut]).scaled(scalar_product(scalars))
                        if not is_square(left) or cut in (1, len(factors) - 1):
                            yield matrix - summand, left, product(factors[cut:])
        yield from self._joint_update()
        for first in dict.fromkeys(word[0] for word, _ in matrix.terms if len(word) > 1):
            group = [term for term in monomials(matrix) if next(iter(term.terms))[0].startswith(first)]
            if len(group) > 1 and not is_square(left := word_poly(first)):
                stems = {(w[1:], s): value for term in group for (w, s), value in term.terms.items()}
                right = Poly(stems, left.shape[::-1])
                yield matrix - left @ right, left, right

    def _joint_update(self) -> Iterator[tuple[Poly, Poly, Poly]]:
        """Several terms that pass through another dimension are one: UV + WX = [U W][V; X]."""
        pairs = [pair for term in monomials(self.matrix) if (pair := self._thin_factors(term))]
        if len(pairs) in (2, 3):
            slots = self.algebra.alphabet.slots(tuple(left.shape[1] for left, _ in pairs))
            left = total(u @ self.algebra.transpose(slot) for (u, _), slot in zip(pairs, slots, strict=True))
            right = total(slot @ v for (_, v), slot in zip(pairs, slots, strict=True))
            yield self.matrix - total(u @ v for u, v in pairs), left, right

    def _thin_factors(self, term: Poly) -> tuple[Poly, Poly] | None:
        (((word, scalars), value),) = term.terms.items()
        for cut in range(1, len(word)):
            right = self.algebra.word(word[cut:])
            if not is_square(right) and not self.algebra.partition_of(self.algebra.word(word)):
                return self.algebra.word(word[:cut]).scaled(scalar(scalars, value)), right
        return None
