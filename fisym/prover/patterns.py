"""Finds values for a pattern's variables at which it is a given polynomial.

A pattern is a term. It is compared with the polynomial as its author grouped it, and as it multiplies out. So
A + U·C·V matches ΛΦΛ' + Ψ, and ΛΛ' + Ψ with C = I. A match proves nothing, since the kernel checks each use.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import accumulate, chain, combinations
from operator import matmul

from fisym.logic.kernel.alphabet import spelling
from fisym.logic.kernel.polynomials import Poly, Rejected, identity, number
from fisym.logic.kernel.translation import INJECTIVE, PREDICATES, Translation
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms import nodes
from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import ONE, Dim, Shape, differ
from fisym.logic.terms.nodes import Coordinate, Term, Variable
from fisym.logic.terms.notation import Notation
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Relation
from fisym.prover.algebra import monomials, product, scalar, scalar_product, total
from fisym.prover.budget import Budget
from fisym.prover.structure import Factoring, Structure
from fisym.prover.unfolding import unfolded
from fisym.prover.words import common_factors

# Past this many summands or scalar factors, a pattern's part takes only one of them at a time.
_MOST_GROUPED = 5
# No lemma is about a longer product, and the ways to split one grow fast.
_MOST_FACTORS = 32
_STEPS_PER_TRY = 3
_ONE = number(1)


@dataclass(slots=True)
class Binding:
    values: dict[Variable, Poly] = field(default_factory=dict)
    sizes: dict[Dim, Dim] = field(default_factory=dict)
    letters: tuple[tuple[Term, Poly], ...] = ()
    """The letter that each operation matched, innermost first. Its arguments may be spelled otherwise."""

    def with_value(self, variable: Variable, value: Poly) -> "Binding":
        return Binding(self.values | {variable: value}, self.sizes, self.letters)

    def covers(self, pattern: Node) -> bool:
        return pattern.variables <= self.values.keys() and dimensions_in(pattern) <= self.sizes.keys()


class Patterns:
    def __init__(self, structure: Structure, budget: Budget, unfolding: bool) -> None:
        """With `unfolding`, a pattern may look inside abbreviations."""
        self._structure, self._budget, self._unfolding = structure, budget, unfolding
        self._algebra = structure.algebra

    def match(self, pattern: Term, poly: Poly, binding: Binding) -> Iterator[Binding]:
        self._budget.spend(_STEPS_PER_TRY)
        if (needed := _kinds_needed(pattern)) and any(map(self._algebra.kinds_in(poly).isdisjoint, needed)):
            return
        fitted = _fitted(pattern.size, poly.shape, binding)
        if fitted is None or (pattern.shape is None and not poly.is_scalar):
            return
        if isinstance(pattern, Variable) and pattern not in fitted.values:
            if type(pattern) is not Coordinate or self._algebra.is_coordinate(poly):
                yield fitted.with_value(pattern, poly)
        elif fitted.covers(pattern) and self._is_same(self._value(pattern, fitted), poly):
            yield fitted
        elif not isinstance(pattern, Variable):
            yield from self._by_form(pattern, poly, fitted)
            letter = self._algebra.lone_letter(poly) if self._unfolding else None
            if letter and letter.kind == "named":
                yield from self.match(pattern, letter.arguments[0], fitted)

    def match_all(
        self, patterns: Sequence[Term], polys: Sequence[Poly], binding: Binding
    ) -> Iterator[Binding]:
        if not patterns:
            yield binding
            return
        for bound in self.match(patterns[0], polys[0], binding):
            yield from self.match_all(patterns[1:], polys[1:], bound)

    def translation(self, binding: Binding) -> Translation:
        if not (binding.values or binding.sizes):
            return self._algebra.workspace.plain
        return Translation(self._algebra.alphabet, binding.values, binding.sizes)

    def _value(self, pattern: Term, binding: Binding) -> Poly | None:
        if isinstance(pattern, Variable):
            return binding.values[pattern]
        self._budget.spend(10 * _STEPS_PER_TRY)
        try:
            return self.translation(binding).poly(pattern)
        except Rejected:
            return None

    def _is_same(self, value: Poly | None, poly: Poly) -> bool:
        if value is None or value == poly or not self._unfolding:
            return value == poly
        return unfolded(self._algebra, value) == unfolded(self._algebra, poly)

    def _by_form(self, pattern: Term, poly: Poly, binding: Binding) -> Iterator[Binding]:
        match pattern:
            case Notation():
                yield from self.match(pattern.meaning, poly, binding)
            case nodes.Named():
                yield from self.match(pattern.body, poly, binding)
            case nodes.Negative():
                yield from self.match(pattern.operands[0], -poly, binding)
            case nodes.Transpose():
                yield from self.match(pattern.operands[0], self._algebra.transpose(poly), binding)
            case nodes.Sum():
                yield from self.match_sum(pattern.operands, poly, binding)
            case nodes.Product() | nodes.Power():
                for factoring in self._factorings(poly):
                    yield from self._product(_factors_of(pattern), factoring, poly.shape, binding)
            case nodes.Trace():
                for matrix in self._under_trace(poly):
                    yield from self.match(pattern.operands[0], matrix, binding)
            case Operation() | nodes.Block():
                yield from self._operation(pattern, poly, binding)

    def _operation(self, pattern: Term, poly: Poly, binding: Binding) -> Iterator[Binding]:
        letter = self._algebra.lone_letter(poly)
        is_letter = isinstance(pattern, Operation) and letter is not None and letter.kind == pattern.name
        if letter and is_letter:
            choices: list[Sequence[Poly]] = [letter.arguments]
        else:
            # A block matrix or a linear operator is multiplied out, and has to be put together again.
            written = self._structure.operands(poly, type(pattern)) or self._cells(pattern, poly)
            choices = [written, *self._gathered(pattern, poly)]
        for operands in choices:
            for arguments in (
                self._equivalent(pattern, operands) if len(operands) == len(pattern.operands) else ()
            ):
                for bound in self.match_all(pattern.operands, arguments, binding):
                    yield replace(bound, letters=(*bound.letters, (pattern, poly))) if is_letter else bound

    def _cells(self, pattern: Term, poly: Poly) -> list[Poly]:
        """Those of a product that multiplies out to a block matrix, as [X, Y]'[X, Y] does."""
        if type(pattern) is not nodes.Block:
            return []
        algebra, flip = self._algebra, self._algebra.transpose
        heights, widths = algebra.partition_of(poly), algebra.partition_of(flip(poly))
        if (len(heights), len(widths)) != (len(pattern.heights), len(pattern.widths)):
            return []
        cells = []
        for row in algebra.alphabet.slots(heights):
            for column in algebra.alphabet.slots(widths):
                ends = spelling(row), spelling(flip(column))
                terms = {(w[1:-1], s): c for (w, s), c in poly.terms.items() if (w[:1], w[-1:]) == ends}
                cells.append(Poly(terms, (row.shape[1], column.shape[1])))
        return cells if sum(len(cell.terms) for cell in cells) == len(poly.terms) else []

    def _equivalent(self, pattern: Term, arguments: Sequence[Poly]) -> list[Sequence[Poly]]:
        """Arguments at which the operator has the same value."""
        forms = [tuple(arguments)]
        if isinstance(pattern, Operation) and pattern.ignores_transpose:
            forms.append(tuple(map(self._algebra.transpose, arguments)))
        if isinstance(pattern, Operation) and pattern.is_commutative:
            forms.append(tuple(reversed(arguments)))
        return list(dict.fromkeys(forms))

    def _gathered(self, pattern: Term, poly: Poly) -> Iterator[list[Poly]]:
        """The arguments of a linear operator, if the polynomial's terms differ in only one of them."""
        if not (isinstance(pattern, Operation) and pattern.is_linear and poly.terms):
            return
        letters = [self._algebra.letters.get(word) for word, _ in poly.terms]
        options = [self._equivalent(pattern, c.arguments) for c in letters if c and c.kind == pattern.name]
        if len(options) < len(letters):
            return
        factors = [scalar(scalars, value) for (_, scalars), value in poly.terms.items()]
        for first in options[0][: len(pattern.operands)]:
            for place in range(len(first)):
                fixed = [*first[:place], *first[place + 1 :]]
                found = [
                    next((f[place] for f in forms if [*f[:place], *f[place + 1 :]] == fixed), None)
                    for forms in options
                ]
                if all(found):
                    whole = total(
                        part.scaled(factor) for part, factor in zip(found, factors, strict=True) if part
                    )
                    yield [*first[:place], whole, *first[place + 1 :]]

    def match_sum(self, patterns: Sequence[Term], poly: Poly, binding: Binding) -> Iterator[Binding]:
        """The summands take disjoint groups of the polynomial's terms. One that is known is subtracted."""
        if len(patterns) == 1:
            yield from self.match(patterns[0], poly, binding)
            return
        first, *others = sorted(patterns, key=lambda p: (not binding.covers(p), -p.depth))
        fitted = _fitted(first.size, poly.shape, binding)
        if fitted and fitted.covers(first):
            value = self._value(first, fitted)
            if value and value.shape == poly.shape and value.terms.keys() <= poly.terms.keys():
                yield from self.match_sum(others, poly - value, fitted)
                return
        if len(poly.terms) > 2 * _MOST_FACTORS:
            return
        splits = dict.fromkeys(map(tuple, (self._structure.summands(poly), monomials(poly))))
        groups = (total(group) for summands in splits for group, rest in _groups(summands) if group and rest)
        for part in dict.fromkeys(groups) if fitted else ():
            for bound in self.match(first, part, binding):
                yield from self.match_sum(others, poly - part, bound)

    def _factorings(self, poly: Poly) -> list[Factoring]:
        found = list(self._structure.factorings(poly))
        if not found and -poly in self._structure.terms:
            found = [self._structure.factoring(poly)]
        if len(poly.terms) > 1:
            found.append(
                Factoring([poly], [])
                if poly.is_scalar
                else Factoring([], common_factors(self._algebra, poly))
            )
        return [factoring for place, factoring in enumerate(found) if factoring not in found[:place]]

    def _product(
        self, patterns: Sequence[Term], factoring: Factoring, shape: Shape, binding: Binding
    ) -> Iterator[Binding]:
        matrices = [pattern for pattern in patterns if pattern.shape]
        scalars = [pattern for pattern in patterns if not pattern.shape]
        if max(len(factoring.scalars), len(patterns)) > _MOST_FACTORS:
            return
        # A square needs a factor that stands twice.
        if _repeats(scalars) and not _repeats(factoring.scalars):
            return
        if len(set(matrices)) == 1 < len(matrices) and not _repeats(factoring.matrices):
            return
        for bound, left_over in self._scalars(scalars, factoring.scalars, bool(matrices), binding):
            if matrices:
                yield from self._runs(
                    matrices, factoring.matrices, scalar_product(left_over), shape[0], bound
                )
            elif not factoring.matrices:
                yield bound

    def _scalars(
        self, patterns: Sequence[Term], factors: Sequence[Poly], may_leave: bool, binding: Binding
    ) -> Iterator[tuple[Binding, Sequence[Poly]]]:
        """Each scalar of the pattern takes some of the factors. Gives the factors that are left, too."""
        if not patterns:
            if may_leave or scalar_product(factors).constant == 1:
                yield binding, factors
            return
        first, *others = sorted(patterns, key=lambda p: (type(p) is not nodes.Number, -p.depth))
        if isinstance(first, nodes.Number) and first.value:
            size = scalar_product(f for f in factors if f.constant is not None).scaled(
                number(1 / first.value)
            )
            rest = [f for f in (size, *(f for f in factors if f.constant is None)) if f.constant != 1]
            yield from self._scalars(others, rest, may_leave, binding)
            return
        for group, rest in reversed(list(_groups(factors))):
            if len(group) != 1 and not isinstance(first, Variable):
                continue
            for bound in self.match(first, scalar_product(group), binding):
                yield from self._scalars(others, rest, may_leave, bound)

    def _runs(
        self, patterns: Sequence[Term], factors: Sequence[Poly], scale: Poly, rows: Dim, binding: Binding
    ) -> Iterator[Binding]:
        """Each matrix of the pattern takes a run of the factors, perhaps none. One takes the `scale` too."""
        first, *others = patterns
        if not others:
            yield from self.match(first, product([identity(rows), *factors]).scaled(scale), binding)
            return
        shares = [(_ONE, scale)] if scale == _ONE else [(_ONE, scale), (scale, _ONE)]
        for length, run in chain(enumerate(accumulate(factors, matmul), 1), [(0, identity(rows))]):
            for mine, theirs in shares:
                for bound in self.match(first, run.scaled(mine), binding):
                    yield from self._runs(others, factors[length:], theirs, run.shape[1], bound)

    def _under_trace(self, poly: Poly) -> list[Poly]:
        """The matrices of which the scalar is the trace."""
        algebra = self._algebra
        found = [written] if (written := self._structure.traced(poly)) else []
        for (_, scalars), value in poly.terms.items() if len(poly.terms) == 1 else ():
            for character in dict.fromkeys(scalars):
                letter, rest = algebra.letters[character], scalar(scalars.replace(character, "", 1), value)
                if letter.kind == "trace":
                    found += [algebra.word(word).scaled(rest) for word in algebra.rotations(character)]
                elif letter.kind == "dimension":
                    found.append(identity(letter.label).scaled(rest))
        return list(dict.fromkeys(found))


@lru_cache(maxsize=4096)
def reading(relation: Relation) -> tuple[Hashable, Sequence[Term], Sequence[Term]]:
    """Its predicate and its operands, the larger side first. For a comparison, the terms of the gap too."""
    if not isinstance(relation, Comparison):
        name = getattr(relation, "name", relation)
        return INJECTIVE if name in ("invertible", "full-column-rank") else name, relation.operands, ()
    large, small = relation.operands[::-1] if "<" in relation.sign else relation.operands
    summands = [*_summands_of(large), *(_negated(summand) for summand in _summands_of(small))]
    is_unit = relation.sign == "!=" and large.size == (ONE, ONE)
    return INJECTIVE if is_unit else PREDICATES[relation.sign], (large, small), summands


def _summands_of(side: Term) -> Sequence[Term]:
    if type(side) is nodes.Zero or nodes.is_literal_zero(side):
        return ()
    return side.operands if type(side) is nodes.Sum else [side]


def _negated(term: Term) -> Term:
    return term.operands[0] if type(term) is nodes.Negative else -term


def core(pattern: Term) -> Term:
    """What a trigger is without its notation, its sign and a number as a factor."""
    if isinstance(pattern, Notation):
        return core(pattern.meaning)
    if (
        type(pattern) is nodes.Product
        and len(kept := [f for f in pattern.operands if f.variables or f.shape]) == 1
    ):
        return core(kept[0])
    return core(pattern.operands[0]) if isinstance(pattern, nodes.Negative | nodes.Named) else pattern


@lru_cache(maxsize=4096)
def operators_in(pattern: Node) -> frozenset[str]:
    if isinstance(pattern, Inverse) and type(pattern.operands[0]) is nodes.Number:
        return frozenset()
    own = (
        [pattern.name] if isinstance(pattern, Operation) else ["slot"] if type(pattern) is nodes.Block else []
    )
    return frozenset(own).union(*map(operators_in, _parts(pattern)))


@lru_cache(maxsize=4096)
def _kinds_needed(pattern: Node) -> frozenset[tuple[str, ...]]:
    """What matches it has a letter of some kind from each of these groups."""
    needed: set[tuple[str, ...]] = {(kind,) for kind in operators_in(pattern)}
    if type(pattern) is Coordinate:
        needed.add(("index", "slot"))
    return frozenset(needed).union(*map(_kinds_needed, _parts(pattern)))


@lru_cache(maxsize=4096)
def dimensions_in(pattern: Node) -> frozenset[Dim]:
    own = [name for size in pattern.size for name in size.free_symbols] if isinstance(pattern, Term) else []
    return frozenset(own).union(*map(dimensions_in, _parts(pattern)))


def _parts(pattern: Node) -> Sequence[Term]:
    return [pattern.meaning] if isinstance(pattern, Notation) else pattern.operands


@lru_cache(maxsize=4096)
def _factors_of(pattern: Term) -> list[Term]:
    if isinstance(pattern, nodes.Power):
        return _factors_of(pattern.operands[0]) * pattern.exponent
    if isinstance(pattern, nodes.Product):
        return [factor for operand in pattern.operands for factor in _factors_of(operand)]
    if isinstance(pattern, Inverse) and isinstance(divisor := pattern.operands[0], nodes.Number):
        return [nodes.Number(1 / divisor.value)]
    if isinstance(pattern, Notation) and isinstance(pattern.meaning, nodes.Product):
        return _factors_of(pattern.meaning)
    return [pattern]


def _repeats(factors: Sequence[Hashable]) -> bool:
    return len(set(factors)) < len(factors)


def _groups(items: Sequence[Poly]) -> Iterator[tuple[list[Poly], list[Poly]]]:
    """Ways to choose some of the items, fewest first, each with the others."""
    count = len(items)
    for size in range(count + 1) if count <= _MOST_GROUPED else (0, 1, count - 1, count):
        for chosen in combinations(range(count), size):
            yield [items[i] for i in chosen], [item for i, item in enumerate(items) if i not in chosen]


def _fitted(names: Shape, shape: Shape, binding: Binding) -> Binding | None:
    """With the sizes that this shape gives. The kernel checks sums and products of dimensions."""
    for name, size in zip(names, shape, strict=True):
        if name.is_Symbol and name not in binding.sizes:
            binding = Binding(binding.values, binding.sizes | {name: size}, binding.letters)
        elif name.is_Atom and differ(binding.sizes.get(name, name), size):
            return None
    return binding
