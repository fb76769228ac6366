"""One linear program: is the goal a nonnegative combination of these terms B'PB?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import chain, combinations, groupby
from operator import itemgetter
from typing import NamedTuple

from fisym.logic.kernel.polynomials import Coefficient, Monomial, Poly, Terms, collect, identity, number
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import DEFINITE
from fisym.logic.terms.dimensions import Dim
from fisym.prover.algebra import total
from fisym.prover.inequalities import bases
from fisym.prover.inequalities.strictness import jointly_definite
from fisym.prover.linear import Solution, solve_nonnegative
from fisym.prover.prover import Prover
from fisym.prover.tactic import Goal
from fisym.prover.unfolding import unfolded
from fisym.prover.words import direction, words_in

_RATIOS = (1, -1, 2, -2, Fraction(1, 2), Fraction(-1, 2))
_SUGGESTING_PRODUCTS = 800
_LONGEST_COMBINATION = 20
_RANK_TRIES = 3
# The row that counts definite terms. No letter is a space.
_STRICT: Monomial = (" ", " ")

# (family, frame, frame) ↦ the normal form of B'PB, or of B'PC + C'PB.
_Entries = dict[tuple[int, int, int], Terms]


class _Family(NamedTuple):
    """The terms B'PB for one P. For a scalar goal they are tr B'PBQ, with Q the `weight` or I."""

    base: Fact
    weight: Fact | None
    frames: list[Poly]


class _Column(NamedTuple):
    terms: Terms
    family: _Family
    first: Poly
    second: Poly
    ratio: Coefficient

    @property
    def frame(self) -> Poly:
        return self.first + self.second.scaled(number(self.ratio))


class Squares:
    def __init__(self, prover: Prover, goal: Goal) -> None:
        self.prover, self.algebra, self.goal = prover, prover.algebra, goal.poly
        self.strict, self.effort, self._search = goal.strict, goal.effort, goal

    def solve(self, signs: list[Fact], frames: list[Poly], products: int) -> Fact | None:
        """Frames are also combined in pairs, as far as `products` allows."""
        families = self._families(signs, frames, weighted=bool(products))
        return self._solved(families, self._paired(families, products), products >= _SUGGESTING_PRODUCTS)

    def solve_visible(self, signs: list[Fact]) -> Fact | None:
        """Only the frames B for which a word B'PB stands in the goal, but all their combinations."""
        algebra = self.algebra
        groups: dict[tuple[Fact, Dim], dict[Poly, None]] = defaultdict(dict)
        signed = {sign.poly: sign for sign in signs}
        form = unfolded(algebra, self.goal) if self.prover.unfolding else self.goal
        for word in words_in(self.prover, form, self.prover.normal(self.goal)):
            middle, ending = word[len(word) // 2 : (len(word) + 1) // 2], word[(len(word) + 1) // 2 :]
            if algebra.alphabet.transpose_word(word) == word:
                frame = algebra.word(ending) if ending else identity(algebra.word(word).shape[0])
                base = (
                    signed.get(algebra.word(middle))
                    if middle
                    else algebra.of_order("identity", frame.shape[0])
                )
                if base:
                    groups[base, frame.shape[1]][frame] = None
        families = [_Family(base, None, list(frames)) for (base, _), frames in groups.items()]
        return self._solved(families, _LONGEST_COMBINATION, True)

    def _solved(self, families: list[_Family], paired: int, suggesting: bool) -> Fact | None:
        entries = self._entries(families, paired)
        target = self.prover.normal(self.goal).terms
        entries = _prune(entries, target)
        longer = self._suggested(families, entries, target) if suggesting else ()
        for columns in chain([self._columns(families, entries)], longer):
            weights = solve_nonnegative([column.terms for column in columns], target, self.prover.budget)
            if weights is not None and not self.strict:
                return self._total(columns, weights)
            if weights is not None:
                return self._strictly(columns, target) or self._by_rank(columns, weights, target)
        return None

    def _suggested(
        self, families: list[_Family], entries: _Entries, target: Terms
    ) -> Iterator[list[_Column]]:
        """Columns whose frames are longer combinations."""
        from fisym.prover.inequalities.gram import suggestions

        squares = [(place, i) for place, i, j in entries if i == j]
        groups = []
        for place, members in groupby(squares, key=itemgetter(0)):
            first, *others = [i for _, i in members]
            paired = [first, *[j for j in others if (place, first, j) in entries][:_LONGEST_COMBINATION]]
            groups += [(place, paired), *((place, [j]) for j in others if j not in paired)]
        if all(len(members) == 1 for _, members in groups):
            return
        triangles = [[entries[f, i, j] for j in group for i in group if i <= j] for f, group in groups]
        for suggested in suggestions(triangles, target, self.prover.budget):
            yield [
                _combined(families[place], group, triangle, weights)
                for (place, group), triangle, several in zip(groups, triangles, suggested, strict=True)
                for weights in several
            ]

    def _families(self, signs: list[Fact], frames: list[Poly], weighted: bool) -> list[_Family]:
        algebra, prover = self.algebra, self.prover
        sizes = dict.fromkeys(frame.shape[0] for frame in frames)
        pool = self._distinct([*(algebra.of_order("identity", size) for size in sizes), *signs])
        matrices = [sign for sign in pool if not sign.poly.is_scalar or sign.poly.constant]
        factors = bases.multipliers(prover, prover.normal(self.goal), signs)[:16] if frames else []
        scaled = [algebra.scale(factor, sign) for factor in factors for sign in matrices]
        if self.goal.is_scalar:
            scaled += [
                algebra.scale(*pair)
                for pair in (*combinations(factors, 2), *zip(factors, factors, strict=True))
            ]
        families = []
        for base in self._distinct([*pool, *scaled]) if scaled else pool:
            unit = identity(base.poly.shape[0])
            fitting = [frame for frame in frames if frame.shape[0] == unit.shape[0]]
            if not self.goal.is_scalar:
                families.append(
                    _Family(base, None, fitting or ([unit] if unit.shape == self.goal.shape else []))
                )
                continue
            fitting = [unit, *(frame for frame in fitting if frame != unit)]
            for size in dict.fromkeys(frame.shape[1] for frame in fitting):
                group = [frame for frame in fitting if frame.shape[1] == size]
                weights = [s for s in matrices if s.poly.shape[0] == size and s.poly.constant is None]
                families += [
                    _Family(base, weight, group) for weight in [None, *(weights if weighted else [])]
                ]
        return [family for family in families if family.frames]

    def _distinct(self, signs: list[Fact]) -> list[Fact]:
        """The strongest sign of each positive multiple of a normal form."""
        best: dict[tuple[Poly, bool], Fact] = {}
        for sign in signs:
            if (normal := self.prover.equations.normal(sign.poly)).terms:
                form = direction(normal), normal.terms[max(normal.terms)] > 0
                if form not in best or best[form].predicate != DEFINITE == sign.predicate:
                    best[form] = sign
        return list(best.values())

    def _paired(self, families: list[_Family], products: int) -> int:
        """How many frames of each family can be combined in pairs."""
        count, longest = 0, max((len(family.frames) for family in families), default=0)
        while count < longest:
            products -= (
                count * sum(len(family.frames) > count for family in families) * (1 + self.goal.is_scalar)
            )
            if products <= 0:
                break
            count += 1
        return count

    def _entries(self, families: list[_Family], paired: int) -> _Entries:
        prover = self.prover
        raw = {
            (place, i, j): self._entry(family, left, right)
            for place, family in enumerate(families)
            for j, right in enumerate(family.frames[: 4 * paired + 12] if paired else family.frames)
            for i, left in enumerate(family.frames[: j + 1])
            if i == j or j < paired
        }
        if any(scalars for _, scalars in self.goal.terms):
            # Equations between traces turn up as they are rewritten, so settle them all first.
            for poly in (self.goal, *raw.values()):
                prover.normal(poly)
            for _ in range(3):
                if prover.traces.rewrite_everywhere(self.goal):
                    prover.equations.notice()
        return {key: prover.normal(poly).terms for key, poly in raw.items()}

    def _entry(self, family: _Family, left: Poly, right: Poly) -> Poly:
        matrix = self.algebra.transpose(left) @ family.base.poly @ right
        if left is not right:
            matrix += self.algebra.transpose(right) @ family.base.poly @ left
        self.prover.budget.spend(12 + 2 * len(matrix.terms))
        if not self.goal.is_scalar:
            return matrix
        return self.algebra.alphabet.trace(matrix @ family.weight.poly if family.weight else matrix)

    def _columns(self, families: list[_Family], entries: _Entries) -> list[_Column]:
        columns = []
        for (place, i, j), terms in sorted(entries.items(), key=lambda item: item[0][1] != item[0][2]):
            family = families[place]
            if i == j:
                columns.append(_Column(terms, family, family.frames[i], family.frames[j], 0))
            for ratio in _RATIOS[: 6 if len(entries) < 1500 else 2] if i != j else ():
                square = collect([(m, ratio * v) for m, v in terms.items()], dict(entries[place, i, i]))
                collect([(m, ratio * ratio * v) for m, v in entries[place, j, j].items()], square)
                columns.append(_Column(square, family, family.frames[i], family.frames[j], ratio))
        self.prover.budget.spend(3 * len(columns))
        return [column for column in columns if column.terms]

    def _strictly(self, columns: list[_Column], target: Terms) -> Fact | None:
        """Scale the goal freely, and ask the definite terms for a total weight of 1."""
        vectors: list[Terms] = []
        for column in columns:
            definite = all(s.predicate == DEFINITE for s in (column.family.base, column.family.weight) if s)
            strict = definite and not column.ratio and self._rank(column.first)
            vectors.append(column.terms | ({_STRICT: 1} if strict else {}))
        vectors.append({monomial: -value for monomial, value in target.items()})
        weights = solve_nonnegative(vectors, {_STRICT: 1}, self.prover.budget)
        scale = weights and weights.pop(len(columns), None)
        whole = weights and scale and self._total(columns, {place: w / scale for place, w in weights.items()})
        return whole if whole and whole.predicate == DEFINITE else None

    def _rank(self, frame: Poly) -> Fact | None:
        """In a trace, a frame need only be nonzero."""
        ranks = self.prover.ranks
        return ranks.injective(frame, 0) or (ranks.nonzero(frame, 0) if self.goal.is_scalar else None)

    def _by_rank(self, columns: list[_Column], weights: Solution, target: Terms) -> Fact | None:
        """The goal is semidefinite, so it remains to show that it is invertible."""
        algebra, prover = self.algebra, self.prover
        may_try = any(prover.is_new("by rank", self._search, turn) for turn in range(_RANK_TRIES))
        if not (may_try and weights):
            return None
        definite = [column for column in columns if column.family.base.predicate == DEFINITE]
        better = solve_nonnegative([column.terms for column in definite], target, prover.budget)
        chosen = (
            [(definite[at], w) for at, w in better.items()]
            if better
            else [(columns[at], w) for at, w in weights.items()]
        )
        terms = [(algebra.scale(weight, column.family.base), column.frame) for column, weight in chosen]
        if not self.goal.is_scalar and (whole := jointly_definite(prover, terms, self.effort)):
            return prover.transport(whole, self.goal)
        rank = prover.ranks.left_inverse(self.goal, self.effort)
        weak = rank and self._total(columns, weights)
        return rank and weak and algebra.law("strict", algebra.weak(weak), rank, P=self.goal)

    def _total(self, columns: list[_Column], weights: Solution) -> Fact | None:
        signs = [self.algebra.scale(weight, self._sign(columns[place])) for place, weight in weights.items()]
        whole = self.algebra.add(signs) if signs else self.prover.signs.of(Poly({}, self.goal.shape))
        return whole and self.prover.transport(whole, self.goal)

    def _sign(self, column: _Column) -> Fact:
        algebra, prover = self.algebra, self.prover
        base, weight, frame = column.family.base, column.family.weight, column.frame
        if weight:
            frame @= prover.signs.root(weight)
        rank = self._rank(frame) if self.strict and base.predicate == DEFINITE else None
        if rank and rank.predicate == "nonzero":
            return self._nonzero_trace(base, rank) or algebra.trace(algebra.congruence(base, frame))
        sign = algebra.congruence(base, frame, rank)
        return algebra.trace(sign) if self.goal.is_scalar else sign

    def _nonzero_trace(self, base: Fact, nonzero: Fact) -> Fact | None:
        """tr B'PB is the sum of squares of √P B."""
        algebra, prover = self.algebra, self.prover
        prover.learn(base)
        root = algebra.alphabet.root(base.poly)
        rank = prover.ranks.injective(root, 0)
        product = rank and algebra.law("nonzero-product", rank, nonzero, A=root, C=nonzero.poly)
        return product and algebra.law("nonzero-square", product, A=product.poly)


def _combined(
    family: _Family, group: list[int], triangle: list[Terms], weights: Sequence[Fraction]
) -> _Column:
    pairs = [a * b for j, b in enumerate(weights) for a in weights[: j + 1]]
    summands = [
        (m, size * v) for size, terms in zip(pairs, triangle, strict=True) if size for m, v in terms.items()
    ]
    frame = total(family.frames[i].scaled(number(weight)) for i, weight in zip(group, weights, strict=True))
    return _Column(collect(summands, {}), family, frame, frame, 0)


def _prune(entries: _Entries, target: Terms) -> _Entries:
    """Drop each frame whose square has a monomial that neither the goal nor any other term could absorb."""
    while True:
        absorbed: dict[Monomial, set[bool]] = defaultdict(set)
        for monomial, value in target.items():
            absorbed[monomial].add(value > 0)
        for (_, i, j), terms in entries.items():
            for monomial, value in terms.items():
                absorbed[monomial].update((value < 0,) if i == j else (True, False))
        dead = {
            (place, i)
            for (place, i, j), terms in entries.items()
            if i == j and any((value > 0) not in absorbed[monomial] for monomial, value in terms.items())
        }
        if not dead:
            return entries
        entries = {(f, i, j): terms for (f, i, j), terms in entries.items() if not {(f, i), (f, j)} & dead}
