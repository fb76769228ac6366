"""Definiteness that can be read off the way a term is written."""

from collections import Counter
from typing import TYPE_CHECKING

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE, ZERO
from fisym.logic.terms.dimensions import ONE
from fisym.prover.algebra import is_square, product, scalar_product
from fisym.prover.structure import Factoring

if TYPE_CHECKING:
    from fisym.prover.prover import Prover


class Signs:
    def __init__(self, prover: "Prover") -> None:
        self._prover = prover
        self._algebra = prover.algebra
        self._found: dict[Poly, Fact] = {}
        self._settled: set[Poly] = set()

    def forget_failures(self) -> None:
        self._settled = set()

    def of(self, poly: Poly) -> Fact | None:
        """That the polynomial is definite, or failing that semidefinite."""
        best = self._found.get(poly)
        if poly in self._settled or (best and best.predicate == DEFINITE) or not is_square(poly):
            return best
        self._settled.add(poly)
        self._prover.budget.spend(5 + len(poly.terms))
        for way in (
            self._known,
            self._letter,
            self._product,
            self._sum,
            self._trace,
            self._one_by_one,
            self._by_lemma,
        ):
            if sign := way(poly):
                best = self._found[poly] = sign
                if sign.predicate == DEFINITE:
                    return sign
        if best and (rank := self._prover.ranks.known(poly)):
            best = self._found[poly] = self._algebra.law("strict", best, rank, P=poly)
        return best

    def root(self, sign: Fact) -> Poly:
        """Bring in the root of a matrix that is known to have one."""
        self._prover.scope.established.setdefault((SEMIDEFINITE, sign.arguments), self._algebra.weak(sign))
        self._prover.learn(sign)
        return self._algebra.alphabet.root(sign.poly)

    def definition(self, character: str) -> Fact | None:
        """The definition of an abbreviation, if the prover may use it."""
        definition = self._algebra.define(character)
        return self._prover.known.get(
            (ZERO, definition.arguments), definition if self._prover.unfolding else None
        )

    def _known(self, poly: Poly) -> Fact | None:
        algebra, known = self._algebra, self._prover.known
        constant = poly.constant
        if constant is not None and constant > 0:
            if poly.is_scalar:
                return algebra.positive(constant)
            return algebra.scale(constant, algebra.of_order("identity", poly.shape[0]))
        if constant == 0:
            return algebra.congruence(algebra.of_order("identity", poly.shape[0]), poly)
        return (
            known.get((DEFINITE, (poly,)))
            or known.get((SEMIDEFINITE, (poly,)))
            or self._prover.scope.established.get((SEMIDEFINITE, (poly,)))
        )

    def _by_lemma(self, poly: Poly) -> Fact | None:
        matcher, at_hand = self._prover.matcher, self._prover.library.among(self._algebra.kinds)
        bound = matcher.bound(at_hand.bounds, poly)
        if bound and bound.predicate == DEFINITE:
            return bound
        definite = matcher.backwards(at_hand.signs, (DEFINITE, (poly,)), 0)
        if definite or poly in self._found:
            return definite
        return bound or matcher.backwards(at_hand.signs, (SEMIDEFINITE, (poly,)), 0)

    def _letter(self, poly: Poly) -> Fact | None:
        algebra, letter = self._algebra, self._algebra.lone_letter(poly)
        if letter is None:
            return None
        character = spelling(poly)
        if letter.kind == "dimension":
            return algebra.add([algebra.positive(1), algebra.of_order("dimension", letter.label)])
        if letter.kind == "trace":
            return self._cycle(character)
        definition = self.definition(character) if letter.kind == "named" else None
        if not definition and letter.kind not in ("inverse", "root", "determinant", "transpose"):
            return None
        inner = self.of(argument := letter.arguments[0])
        if inner is None:
            return None
        if definition:
            return algebra.workspace.rewrite(inner, definition)
        if letter.kind == "transpose":
            return self._prover.transport(inner, poly, effort=0)
        sign: Fact | None
        if letter.kind != "inverse":
            law = "root-sign" if letter.kind == "root" else "det-sign"
            sign = algebra.law(law, algebra.weak(inner), P=argument)
        else:
            sign = self._inverse(inner, poly)
        rank = sign and self._prover.ranks.injective(poly, 0)
        return algebra.law("strict", sign, rank, P=poly) if sign and rank else sign

    def _inverse(self, inner: Fact, inverse: Poly) -> Fact | None:
        algebra = self._algebra
        rank = self._prover.ranks.injective(inner.poly, 0)
        if rank is None:
            return None
        sandwich = algebra.congruence(inner, inverse)
        if algebra.transpose(inverse) != inverse:
            return self._prover.transport(sandwich, inverse)
        cancelled = algebra.times(-inverse, algebra.law("right-inverse", rank, P=inner.poly))
        return algebra.workspace.rewrite(sandwich, cancelled)

    def _cycle(self, character: str) -> Fact | None:
        """One rotation may be definite where another is not, as A'A is beside AA'."""
        weak = None
        for rotation in self._algebra.rotations(character):
            sign = self.of(self._algebra.word(rotation))
            if sign and sign.predicate == DEFINITE:
                return self._algebra.trace(sign)
            weak = weak or sign
        pieces = self._pieces(character)
        return self._algebra.trace(weak) if weak and not (pieces and pieces.predicate == DEFINITE) else pieces

    def _pieces(self, character: str) -> Fact | None:
        """The trace of a product of 1 × 1 matrices."""
        algebra, value = self._algebra, self._algebra.letter(character)
        cuts = algebra.unit_cuts(word := algebra.letters[character].label)
        starts = [cut for cut in cuts if cut < len(word)]
        if len(starts) < 2:
            return None
        row, cut = word[starts[0] :] + word[: starts[0]], starts[1] - starts[0]
        first, second = (
            self.of(algebra.alphabet.trace(algebra.word(part))) for part in (row[:cut], row[cut:])
        )
        return first and second and self._prover.transport(algebra.scale(first, second), value)

    def _trace(self, poly: Poly) -> Fact | None:
        matrix = self._prover.structure.traced(poly) if poly.is_scalar else None
        sign = matrix and self.of(matrix)
        return self._algebra.trace(sign) if sign else None

    def _one_by_one(self, poly: Poly) -> Fact | None:
        """A product of 1 × 1 matrices has the sign of the product of their entries."""
        algebra = self._algebra
        if (
            poly.shape != (ONE, ONE)
            or len(poly.terms) != 1
            or len(algebra.unit_cuts(next(iter(poly.terms))[0])) < 3
        ):
            return None
        sign = self.of(algebra.alphabet.trace(poly))
        return sign and algebra.workspace.rewrite(sign, algebra.law("one-by-one", X=poly))

    def _sum(self, poly: Poly) -> Fact | None:
        for summands in self._prover.structure.summations(poly):
            if all(self.of(summand) for summand in summands):
                return self._algebra.add([self._found[summand] for summand in summands])
        return None

    def _product(self, poly: Poly) -> Fact | None:
        for factoring in self._prover.structure.factorings(poly):
            if len(factoring.scalars) + len(factoring.matrices) > 1 and (sign := self._factored(factoring)):
                return sign
        return None

    def _factored(self, factoring: Factoring) -> Fact | None:
        """Repeated scalars are squares, and a matrix between a factor and its transpose keeps its sign."""
        algebra = self._algebra
        constants = [factor for factor in factoring.scalars if factor.constant is not None]
        counts = Counter(factor for factor in factoring.scalars if factor.constant is None)
        single = [scalar_product(constants)] + [factor for factor, count in counts.items() if count % 2]
        squared = scalar_product(factor for factor, count in counts.items() for _ in range(count // 2))
        if not all(self.of(factor) for factor in single):
            return None
        sign = self._palindrome(factoring.matrices or [number(1)])
        if sign is None:
            return None
        if squared.constant != 1:
            rank = self._prover.ranks.injective(squared, 0)
            sign = algebra.scale(algebra.congruence(algebra.of_order("identity", ONE), squared, rank), sign)
        for factor in single:
            sign = sign if factor.constant == 1 else algebra.scale(self._found[factor], sign)
        return sign

    def _palindrome(self, factors: list[Poly]) -> Fact | None:
        algebra, weak = self._algebra, None
        for depth in range(len(factors) // 2 + 1):
            if depth and factors[depth - 1] != algebra.transpose(factors[-depth]):
                break
            middle = factors[depth : len(factors) - depth]
            if not middle:
                sign: Fact | None = algebra.of_order("identity", factors[depth].shape[0])
            else:
                sign = self.of(middle[0]) if len(middle) == 1 else self._known(product(middle))
            if sign and depth:
                frame = factors[-depth:]
                rank = self._prover.ranks.product(frame) if sign.predicate == DEFINITE else None
                sign = algebra.congruence(sign, product(frame), rank)
            if sign and sign.predicate == DEFINITE:
                return sign
            weak = weak or sign
        return weak
