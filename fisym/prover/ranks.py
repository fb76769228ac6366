"""Full column rank, which for a square matrix is invertibility, and not being zero."""

from itertools import pairwise
from typing import TYPE_CHECKING

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE, INJECTIVE, NONZERO, SEMIDEFINITE, ZERO
from fisym.logic.operators.kronecker import Kronecker
from fisym.logic.terms.dimensions import ONE, Dim, differ
from fisym.logic.terms.nodes import Coordinate
from fisym.prover.algebra import is_square, product, scalar_product
from fisym.prover.deferred import deferred
from fisym.prover.linear import solve
from fisym.prover.words import extensions

if TYPE_CHECKING:
    from fisym.prover.prover import Prover

_LEFT_INVERSE_WORDS = (40, 150, 600)


class Ranks:
    def __init__(self, prover: "Prover") -> None:
        self._prover = prover
        self._algebra = prover.algebra
        self._found: dict[Poly, Fact] = {}
        self._open: set[Poly] = set()

    def known(self, poly: Poly) -> Fact | None:
        judgement = INJECTIVE, (poly,)
        return (
            self._found.get(poly)
            or self._prover.known.get(judgement)
            or self._prover.scope.established.get(judgement)
        )

    def injective(self, poly: Poly, effort: int) -> Fact | None:
        if (rank := self.known(poly)) or not poly.terms:
            return rank
        if poly not in self._open:
            self._open.add(poly)
            self._prover.budget.spend(5 + len(poly.terms))
            try:
                ways = (
                    self._constant,
                    self._letter,
                    self._transposed_name,
                    self._factored,
                    self._definite,
                    self._stated,
                    self._isometry,
                    self._by_its_rank,
                    self._kronecker,
                    self._pieces,
                    self._transposed,
                )
                rank = next(filter(None, (way(poly) for way in ways)), None)
            finally:
                self._open.remove(poly)
        if not rank and effort:
            rank = self._equal_to_known(poly) or self.left_inverse(poly, effort) or self._signed(poly, effort)
        if rank:
            self._found[poly] = rank
        return rank

    def product(self, factors: list[Poly]) -> Fact | None:
        """That a product has full column rank, because each run of its factors has."""
        if whole := self.known(product(factors)):
            return whole
        for cut in range(len(factors) - 1, -1, -1):
            last = (
                self.known(product(factors[cut:]))
                if cut < len(factors) - 1
                else self.injective(factors[-1], 0)
            )
            if last:
                first = self.product(factors[:cut]) if cut else None
                if first:
                    return self._algebra.law("rank-product", first, last, A=first.poly, C=last.poly)
                return None if cut else last
        return None

    def nonzero(self, poly: Poly, effort: int) -> Fact | None:
        prover, algebra = self._prover, self._algebra
        if poly.shape == (ONE, ONE):
            return self.injective(poly, effort)
        if fact := self._visibly_nonzero(poly):
            return fact
        for known in prover.having(NONZERO, INJECTIVE, DEFINITE) if effort else ():
            ratio = prover.ratio(poly, known.poly)
            if ratio and (fact := self._visibly_nonzero(known.poly)):
                rank = self._multiple(number(ratio), poly.shape[0])
                scaled = rank and algebra.law("nonzero-product", rank, fact, A=rank.poly, C=known.poly)
                return scaled and prover.transport(scaled, poly)
        rank = self.injective(poly, effort) if effort else None
        return rank and algebra.law("nonzero-rank", rank, A=poly)

    def left_inverse(self, poly: Poly, effort: int) -> Fact | None:
        found = self.joint_left_inverse([poly], effort)
        return found and self.right_factor(found[0], found[1][0], poly)

    def joint_left_inverse(self, polys: list[Poly], effort: int) -> tuple[Fact, list[Poly]] | None:
        """Combinations X_j of short words for which Σ X_j · polys[j] is known to have full rank."""
        prover, order = self._prover, polys[0].shape[1]
        prover.equations.notice(*polys)
        ranks = [
            self.unit(order),
            *(known for known in self.all_known() if known.poly.shape == (order, order)),
        ]
        for limit in _LEFT_INVERSE_WORDS[: effort**2]:
            prover.equations.rewriter.advance(20 * limit)
            candidates = [
                (place, word)
                for place, poly in enumerate(polys)
                for word in extensions(prover, [identity(poly.shape[0])], 4, limit)
                if word.shape[0] == order
            ]
            images = [prover.normal(word @ polys[place]).terms for place, word in candidates]
            for rank in ranks:
                if weights := solve(images, prover.normal(rank.poly).terms, prover.budget):
                    lefts = [Poly({}, poly.shape[::-1]) for poly in polys]
                    for at, weight in weights.items():
                        lefts[candidates[at][0]] += candidates[at][1].scaled(number(weight))
                    return rank, lefts
        return None

    def inverse(self, matrix: Poly) -> Poly | None:
        """Bring in the inverse of a matrix that plainly has one."""
        letter = self._algebra.lone_letter(matrix)
        if letter and letter.kind == "named":
            inner = self._algebra.lone_letter(letter.arguments[0])
            letter = inner if inner and self._prover.unfolding else letter
        if letter and letter.kind == "inverse":
            return letter.arguments[0]
        scalars, matrices = self._prover.structure.factoring(matrix)
        is_multiple = scalars and len(matrices) == 1 and matrix not in (matrices[0], scalar_product(scalars))
        if is_multiple and (INJECTIVE, (matrix,)) not in self._prover.scope.established:
            factor, rest = self.inverse(scalar_product(scalars)), self.inverse(matrices[0])
            if factor and rest:
                return rest.scaled(factor)
        equal = (known for known in self.all_known() if self._prover.ratio(matrix, known.poly) == 1)
        rank = self.injective(matrix, 0) or next(equal, None)
        return self._prover.equations.invert(rank) if rank else None

    def all_known(self) -> list[Fact]:
        prover = self._prover
        stated = [self.injective(fact.poly, 0) for fact in prover.having(INJECTIVE, DEFINITE)]
        return [rank for rank in stated if rank]

    def _visibly_nonzero(self, poly: Poly, under_way: tuple[Poly, ...] = ()) -> Fact | None:
        """A factor or a transpose may lead back to a polynomial that is `under_way`."""
        if poly in under_way:
            return None
        algebra, under_way = self._algebra, (*under_way, poly)
        if known := self._prover.known.get((NONZERO, (poly,))):
            return known
        if rank := self.injective(poly, 0):
            return algebra.law("nonzero-rank", rank, A=poly)
        self._prover.budget.spend(5)
        for scalars, matrices in self._prover.structure.factorings(poly):
            scale = [identity(poly.shape[0]).scaled(scalar_product(scalars))] if scalars else []
            factors = scale + matrices
            for cut in range(len(factors) - 1, 0, -1):
                left = self.product(factors[:cut])
                if left and (rest := self._visibly_nonzero(right := product(factors[cut:]), under_way)):
                    return algebra.law("nonzero-product", left, rest, A=left.poly, C=right)
        flipped = algebra.transpose(poly)
        if fact := self._visibly_nonzero(flipped, under_way):
            return algebra.law("nonzero-transpose", fact, A=flipped)
        return None

    def unit(self, order: Dim) -> Fact:
        if (unit := identity(order)) not in self._found:
            definite = self._algebra.of_order("identity", order)
            self._found[unit] = self._algebra.law("definite-invertible", definite, P=unit)
        return self._found[unit]

    def _multiple(self, factor: Poly, order: Dim) -> Fact | None:
        """That factor · I is invertible."""
        rank = self.injective(factor, 0)
        return rank and self._algebra.law("rank-scalar", rank, sizes={"n": order}, c=factor)

    def right_factor(self, rank: Fact, left: Poly, poly: Poly) -> Fact | None:
        """From the rank of something equal to left · poly."""
        moved = self._prover.transport(rank, left @ poly)
        return moved and self._algebra.law("rank-factor", moved, A=left, C=poly)

    def _constant(self, poly: Poly) -> Fact | None:
        constant = poly.constant
        if constant is None or constant == 1:
            return self.unit(poly.shape[0]) if constant else None
        square = self._algebra.scale(constant**2, self._algebra.of_order("identity", poly.shape[0]))
        return self.right_factor(self._algebra.law("definite-invertible", square, P=square.poly), poly, poly)

    def _letter(self, poly: Poly) -> Fact | None:
        algebra, workspace = self._algebra, self._algebra.workspace
        letter = algebra.lone_letter(poly)
        if letter is None or letter.kind not in ("inverse", "root", "determinant", "named"):
            return None
        definition = self._prover.signs.definition(spelling(poly)) if letter.kind == "named" else None
        if letter.kind == "named" and not definition:
            return None
        inner = self.injective(argument := letter.arguments[0], 0)
        if inner is None or definition:
            return inner and definition and workspace.rewrite(inner, definition)
        if letter.kind == "determinant":
            return algebra.law("det-invertible", inner, P=argument)
        if letter.kind == "inverse":
            unit = workspace.rewrite(
                self.unit(poly.shape[0]), algebra.law("right-inverse", inner, P=argument)
            )
            return algebra.law("rank-factor", unit, A=argument, C=poly)
        sign = self._prover.scope.existence(SEMIDEFINITE, argument)
        square = sign and workspace.rewrite(inner, algebra.law("root-square", sign, P=argument))
        return square and algebra.law("rank-factor", square, A=poly, C=poly)

    def _transposed_name(self, poly: Poly) -> Fact | None:
        algebra, flip = self._algebra, self._algebra.transpose
        letter = algebra.lone_letter(poly)
        name = algebra.lone_letter(letter.arguments[0]) if letter and letter.kind == "transpose" else None
        if not (
            name
            and name.kind == "named"
            and (definition := self._prover.signs.definition(spelling(flip(poly))))
        ):
            return None
        inner = self.injective(flip(name.arguments[0]), 0)
        return inner and algebra.workspace.rewrite(
            inner, algebra.law("transpose", definition, A=definition.poly)
        )

    def _factored(self, poly: Poly) -> Fact | None:
        for scalars, matrices in self._prover.structure.factorings(poly):
            if len(scalars) + len(matrices) < 2:
                continue
            rank = self.product(matrices or scalars)
            if rank and matrices and scalars:
                multiple = self._multiple(scalar_product(scalars), poly.shape[0])
                rank = multiple and self._algebra.law(
                    "rank-product", multiple, rank, A=multiple.poly, C=rank.poly
                )
            if rank:
                return rank
        return None

    def _transposed(self, poly: Poly) -> Fact | None:
        flipped = self._algebra.transpose(poly)
        rank = self.injective(flipped, 0) if is_square(poly) and flipped != poly else None
        return rank and self._algebra.law("rank-transpose", rank, P=flipped)

    def _definite(self, poly: Poly) -> Fact | None:
        sign = self._prover.signs.of(poly)
        if sign and sign.predicate == DEFINITE:
            return self._algebra.law("definite-invertible", sign, P=poly)
        if max(poly.terms.values()) < 0 and is_square(poly) and (rank := self._definite(-poly)):
            return self.right_factor(rank, -identity(poly.shape[0]), poly)
        return None

    def _stated(self, poly: Poly) -> Fact | None:
        """A column that is not zero, or the last factor of a product that has full rank or equals I."""
        prover, algebra = self._prover, self._algebra
        if poly.shape[1] == ONE and (nonzero := prover.known.get((NONZERO, (poly,)))):
            length = algebra.law("nonzero-square", nonzero, A=poly)
            return self.right_factor(
                algebra.law("definite-invertible", length, P=length.poly), algebra.transpose(poly), poly
            )
        unit, ending = identity(poly.shape[1]), max([word for word, _ in poly.terms], key=len)
        for fact in prover.having(INJECTIVE, DEFINITE, ZERO):
            if fact.rule == "define" or not _has_ending(fact.poly, ending):
                continue
            if differ(fact.poly.shape[1], poly.shape[1]) or fact.poly == poly:
                continue
            if fact.predicate == ZERO and (fact.poly.shape != unit.shape or ("", "") not in fact.poly.terms):
                continue
            for scalars, matrices in prover.structure.factorings(
                fact.poly + unit if fact.predicate == ZERO else fact.poly
            ):
                for cut in range(1, len(matrices)):
                    if product(matrices[cut:]) == poly:
                        whole = (
                            self.unit(poly.shape[1])
                            if fact.predicate == ZERO
                            else self.injective(fact.poly, 0)
                        )
                        left = product(matrices[:cut]).scaled(scalar_product(scalars))
                        return whole and self.right_factor(whole, left, poly)
        return None

    def _isometry(self, poly: Poly) -> Fact | None:
        """Coordinates and slots."""
        letter = self._algebra.lone_letter(poly)
        if letter is None or (letter.kind != "slot" and type(letter.label) is not Coordinate):
            return None
        return self.right_factor(self.unit(poly.shape[1]), self._algebra.transpose(poly), poly)

    def _by_its_rank(self, poly: Poly) -> Fact | None:
        """A hypothesis says that its rank is the number of its columns."""
        prover, algebra = self._prover, self._algebra
        written = prover.structure.terms if "pseudoinverse" in algebra.kinds else ()
        if poly not in written and (not written or algebra.transpose(poly) not in written):
            return None
        trace = algebra.alphabet.trace
        gap = trace(poly @ algebra.alphabet.apply("pseudoinverse", poly)) - trace(identity(poly.shape[1]))
        bound = prover.known.get((SEMIDEFINITE, (gap,)))
        if equation := prover.known.get((ZERO, (gap,))):
            nothing = prover.signs.of(Poly({}, gap.shape))
            bound = nothing and algebra.workspace.rewrite(nothing, equation)
        instance = deferred(prover, "full-by-rank", bound, A=poly) if bound else None
        return instance.derive() if instance else None

    def _kronecker(self, poly: Poly) -> Fact | None:
        """Something that rewrites to a Kronecker product of two matrices of full rank."""
        prover, algebra = self._prover, self._algebra
        if "kronecker" not in algebra.kinds or poly.is_scalar:
            return None
        letter = algebra.lone_letter(prover.normal(poly))
        written = prover.structure.operands(poly, Kronecker)
        parts = written or (letter.arguments if letter and letter.kind == "kronecker" else ())
        ranks = [rank for part in parts if (rank := self.injective(part, 0))]
        instance = len(ranks) == 2 and deferred(prover, "kron-full-rank", *ranks, A=parts[0], E=parts[1])
        return prover.transport(instance.derive(), poly, effort=0) if instance else None

    def _pieces(self, poly: Poly) -> Fact | None:
        """The trace of a product of 1 × 1 matrices."""
        algebra = self._algebra
        letter = algebra.lone_letter(poly)
        if letter is None or letter.kind != "trace" or len(cuts := algebra.unit_cuts(letter.label)) < 2:
            return None
        word = letter.label[cuts[0] :] + letter.label[: cuts[0]]
        pieces = [algebra.word(word[start:end]) for start, end in pairwise(algebra.unit_cuts(word))]
        rank = self.product([algebra.alphabet.trace(piece) for piece in pieces]) if pieces[1:] else None
        return rank and self._prover.transport(rank, poly, effort=0)

    def _equal_to_known(self, poly: Poly) -> Fact | None:
        for rank in self.all_known():
            if ratio := self._prover.ratio(rank.poly, poly):
                return self.right_factor(rank, identity(poly.shape[0]).scaled(number(ratio)), poly)
        return None

    def _signed(self, poly: Poly, effort: int) -> Fact | None:
        """A definite matrix, the negative of one, or a matrix A for which A'A is definite."""
        flipped = self._algebra.transpose(poly)
        candidates = [(flipped, flipped @ poly)] if flipped != poly else []
        if flipped == poly:
            candidates += [(identity(poly.shape[0]), poly), (-identity(poly.shape[0]), -poly)]
        for left, image in candidates:
            sign = self._prover.sign(image, True, 1)
            if not sign and effort > 1 and flipped == poly and self._prover.scope.subjects:
                sign = self._prover.subgoal(image, True)
            if sign:
                return self.right_factor(self._algebra.law("definite-invertible", sign, P=image), left, poly)
        return None


def _has_ending(poly: Poly, ending: str) -> bool:
    return any(word.endswith(ending) for word, _ in poly.terms)
