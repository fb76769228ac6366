"""Writes polynomials as terms: in the author's own where there is one, and otherwise as a journal would.

A term that is made here equals its polynomial at sight, which is not always letter for letter.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby

from fisym.logic.kernel.polynomials import Coefficient, Poly, Terms
from fisym.logic.operators.diagonal import Diagonal, DiagonalAsColumn, DiagonalFromColumn
from fisym.logic.operators.eigenvalues import GreatestEigenvalue, LeastEigenvalue
from fisym.logic.operators.gradient import Gradient
from fisym.logic.operators.inverse import Inverse
from fisym.logic.operators.norms import Absolute, Frobenius, Norm
from fisym.logic.operators.ones import Ones
from fisym.logic.operators.pseudoinverse import Pseudoinverse
from fisym.logic.operators.rank import Rank
from fisym.logic.operators.table import OPERATORS
from fisym.logic.terms import nodes
from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import OMEGA, ONE, Dim
from fisym.logic.terms.nodes import Coordinate, Negative, Term
from fisym.logic.terms.notation import Component, Entry, Size
from fisym.logic.terms.vocabulary import block
from fisym.present.explanation.building import length, negated, product, total
from fisym.present.explanation.factoring import common_factors
from fisym.present.explanation.lowest_terms import in_factors
from fisym.present.explanation.sight import Sight
from fisym.prover.algebra import scalar
from fisym.prover.scope import Scope


class Speller:
    def __init__(self, scope: Scope, sight: Sight, formulas: Iterable[Node]) -> None:
        self._algebra, self._sight = scope.algebra, sight
        self._letters = scope.algebra.letters
        self.poly = scope.workspace.plain.poly
        self._written: dict[Poly, Term] = {}
        self._compact: dict[Poly, Term] = {}
        self._letter_terms: dict[str, Term] = {}
        for formula in formulas:
            self.remember(formula)

    def remember(self, formula: Node) -> None:
        for term in formula.walk():
            if not any(type(part) is Gradient for part in (term, *term.walk())):
                shown = nodes.as_scalar(term)
                known = self._written.setdefault(self.tidy(term), shown)
                if length(shown) < length(known):
                    self._written[self.tidy(term)] = shown

    def tidy(self, term: Term) -> Poly:
        return self._sight.tidy(self.poly(term))

    def fingerprint(self, term: Term) -> Hashable:
        return self._sight.fingerprint(self.tidy(term))

    def term(self, poly: Poly) -> Term:
        """The shortest way found to write it. What is 1 × 1 comes as a scalar."""
        poly = self._sight.tidy(poly)
        if poly not in self._compact:
            options = [self._written.get(poly), self._with_ranks(poly)]
            if len(poly.terms) > 1 and -poly in self._written:
                options.append(negated(self._written[-poly]))
            options = [*filter(None, options)] or [self.factored(poly), self._in_lowest_terms(poly)]
            self._compact[poly] = min(filter(None, [*options, self.expanded(poly)]), key=length)
        return self._compact[poly]

    def expanded(self, poly: Poly) -> Term:
        """A tidy polynomial as a sum of products."""
        if not poly.terms:
            return nodes.Number(0) if poly.is_scalar else nodes.Zero(*poly.shape)
        flip = self._algebra.alphabet.transpose_word
        grids: dict[tuple[tuple[Dim, ...], tuple[Dim, ...]], dict[tuple[int, int], Terms]] = {}
        others = []
        for (word, scalars), value in poly.terms.items():
            first, last = self._slot(word), self._slot(flip(word))
            if first or last:
                (heights, row), (widths, column) = first or (poly.shape[:1], 0), last or (poly.shape[1:], 0)
                inner = word[bool(first) : len(word) - bool(last)]
                grids.setdefault((heights, widths), {}).setdefault((row, column), {})[inner, scalars] = value
            else:
                others.append(self._monomial(word, scalars, value, poly))
        return total([*(self._block(*sizes, cells) for sizes, cells in grids.items()), *others])

    def transposed(self, term: Term) -> Term:
        if not term.shape:
            return term
        if type(term) is nodes.Zero and not term.is_random:
            return nodes.Zero(*term.shape[::-1])
        if isinstance(term, nodes.Product):
            return product([self.transposed(factor) for factor in reversed(term.operands)])
        flipped = self._algebra.transpose(self.poly(term))
        if flipped == self.poly(term):
            return term
        if type(term) is nodes.Covariance:
            return nodes.Covariance(*term.operands[::-1])
        if isinstance(term, nodes.Transpose):
            return term.operands[0]
        return self.term(flipped) if self._algebra.lone_letter(flipped) and ONE not in term.size else term.T

    def factored(self, poly: Poly) -> Term | None:
        def is_written(inner: Poly) -> bool:
            return inner in self._written or -inner in self._written

        found = common_factors(self._algebra.alphabet, poly, is_written)
        if found is None:
            return None
        left, inner, right, rest = found
        if inner not in self._written and (-inner in self._written or max(inner.terms.values()) < 0):
            left, inner = -left, -inner
        if inner.is_wordless:
            grouped = product([self.term(Poly(inner.terms, (ONE, ONE))), self.term(left @ right)])
        elif inner.shape[0] == OMEGA or (right.shape[0] == OMEGA and not right.is_wordless):
            before, after = left @ inner, right
            before, after = (left, inner @ right) if inner.shape[0] == OMEGA else (before, after)
            grouped = nodes.Covariance(self.term(before), self.term(self._algebra.transpose(after)))
        else:
            ends = [
                self.term(Poly(end.terms, (ONE, ONE)) if end.is_wordless else end) for end in (left, right)
            ]
            grouped = product([ends[0], self.term(inner), ends[1]])
        return total([grouped, self.term(rest)]) if rest.terms else grouped

    def _in_lowest_terms(self, poly: Poly) -> Term | None:
        has_divisors = any(self._letters[c].kind == "inverse" for _, scalars in poly.terms for c in scalars)
        found = in_factors(self._algebra, poly) if has_divisors and len(poly.terms) > 1 else None
        if found is None:
            return None
        factors: list[Term] = [nodes.Number(found.coefficient)]
        for factor, power in found.powers:
            term = self.term(factor)
            if found.coefficient < 0 and power == 1 and min(factor.terms.values()) < 0 and len(factors) == 1:
                factors, term = [nodes.Number(-found.coefficient)], self.term(-factor)
            if type(term) is Negative:
                factors[0], term = product([factors[0], nodes.Number((-1) ** abs(power))]), negated(term)
            factors += [term] * power if power > 0 else [Inverse(term)] * -power
        return product(factors)

    def _with_ranks(self, poly: Poly) -> Term | None:
        """With rank(X) for tr(XX⁺), which is a sum of traces if X is a sum."""
        for character in sorted(self._sight.letters_in(poly)) if poly.is_scalar else ():
            if self._letters[character].kind == Pseudoinverse.name:
                matrix = self._letters[character].arguments[0]
                trace = self._sight.tidy(self._algebra.alphabet.trace(matrix @ self._algebra.word(character)))
                if len(trace.terms) > 1 and trace.terms.keys() <= poly.terms.keys():
                    ratios = {
                        Fraction(poly.terms[monomial]) / value for monomial, value in trace.terms.items()
                    }
                    if len(ratios) == 1:
                        multiple = product([nodes.Number(*ratios), self._rank(matrix)])
                        return total([multiple, self.term(poly - self.tidy(multiple))])
        return None

    def _rank(self, matrix: Poly) -> Term:
        flipped = self._algebra.transpose(matrix)
        return Rank(
            self.term(flipped if flipped in self._written and matrix not in self._written else matrix)
        )

    def _slot(self, word: str) -> tuple[tuple[Dim, ...], int] | None:
        return self._letters[word[0]].label if word and self._letters[word[0]].kind == "slot" else None

    def _block(
        self, heights: Sequence[Dim], widths: Sequence[Dim], cells: dict[tuple[int, int], Terms]
    ) -> Term:
        return block(
            [
                [self.term(Poly(cells.get((i, j), {}), (height, width))) for j, width in enumerate(widths)]
                for i, height in enumerate(heights)
            ]
        )

    def _monomial(self, word: str, scalars: str, value: Coefficient, whole: Poly) -> Term:
        factors = [nodes.Number(value), *map(self._letter, scalars), *self._factors(word)]
        if whole.shape == (ONE, OMEGA) and (index := _transposed_index(factors[len(scalars) + 1])):
            factors[len(scalars) + 1 :] = [Component(product(factors[len(scalars) + 2 :]), index)]
        if not word and not whole.is_scalar:
            factors.append(nodes.Identity(whole.shape[0]))
        return product(factors)

    def _factors(self, word: str) -> list[Term]:
        factors: list[Term] = []
        for character, run in groupby(word):
            count, shape = len(list(run)), self._algebra.alphabet.shape(character)
            if shape[0] == OMEGA and factors:
                partner = self._letter(self._algebra.alphabet.transpose_word(character))
                factors.append(nodes.Covariance(factors.pop(), partner))
                continue
            factor = self._letter(character)
            if type(factor) is Ones and factors and type(factors[-1]) in (Diagonal, DiagonalFromColumn):
                factor = _as_column(factors.pop())
            factors.append(factor**count if count > 1 else factor)
        return factors

    def _letter(self, character: str) -> Term:
        if character not in self._letter_terms:
            poly = self._algebra.letter(character)
            written, own = self._written.get(poly), self._new_letter(character)
            is_better = written and written.shape == own.shape and length(written) <= length(own)
            self._letter_terms[character] = written if written and is_better else own
        return self._letter_terms[character]

    def _new_letter(self, character: str) -> Term:
        letter, poly = self._letters[character], self._algebra.letter(character)
        flipped = self._algebra.transpose(poly)
        if letter.kind == "slot" or (letter.kind == "transpose" and self._slot(next(iter(flipped.terms))[0])):
            return self.expanded(poly)
        match letter.kind:
            case "transpose":
                return self._letter(self._algebra.alphabet.transpose_word(character)).T
            case "inverse" | Pseudoinverse.name if flipped != poly and self._is_transposed(
                letter.arguments[0]
            ):
                return self._letter(self._algebra.alphabet.transpose_word(character)).T
            case "trace":
                return self._trace(letter.label)
            case "variable":
                return letter.label  # type: ignore[no-any-return]
            case "dimension":
                return Size(letter.label)
            case "named":
                return self._named(letter.label, letter.arguments[0])
            case Ones.name:
                return Ones(nodes.Identity(poly.shape[0]))
            case LeastEigenvalue.name if self._is_negated(letter.arguments[0]):
                return Negative(GreatestEigenvalue(self.term(-letter.arguments[0])))
            case Diagonal.name:
                return self._diagonal(letter.arguments[0])
            case "root" if not letter.shape and (size := next(self._lengths(character), None)):
                return size
        arguments = [self.term(argument) for argument in letter.arguments]
        if letter.kind == "inverse" and type(arguments[0]) is Negative:
            return Negative(Inverse(negated(arguments[0])))
        return OPERATORS[letter.kind](*arguments)

    def _named(self, name: str, body: Poly) -> Term:
        poly = self._algebra.alphabet.named(name, body)
        written = (part for term in self._written.values() for part in (term, *term.operands))
        found = (term for term in written if type(term) is nodes.Named and self.poly(term) == poly)
        return next(found, None) or nodes.Named(name, self.term(body))

    def _is_transposed(self, matrix: Poly) -> bool:
        """Whether only its transpose was written, or it is the transpose of a letter."""
        flipped, letter = self._algebra.transpose(matrix), self._algebra.lone_letter(matrix)
        if letter:
            return letter.kind == "transpose"
        return flipped in self._written and matrix not in self._written

    def _is_negated(self, matrix: Poly) -> bool:
        if (matrix in self._written) != (-matrix in self._written):
            return -matrix in self._written or max(matrix.terms.values(), default=1) < 0
        return sum(1 if value > 0 else -1 for value in matrix.terms.values()) < 0

    def _diagonal(self, matrix: Poly) -> Term:
        """diag(v) for diag(v1'). Of a matrix and its transpose, the one with fewer transposes."""
        ((word, _),) = matrix.terms
        forms = (word, self._algebra.alphabet.transpose_word(word))
        for form in forms if len(word) > 1 else ():
            if self._letters[self._algebra.alphabet.transpose_word(form[-1])].kind == Ones.name:
                return DiagonalFromColumn(product(self._factors(form[:-1])))
        return Diagonal(
            product(self._factors(min(forms, key=self._transposes))) if word else self.term(matrix)
        )

    def _lengths(self, root: str) -> Iterator[Term]:
        """The absolute values and norms that are this root."""
        alphabet, inside = self._algebra.alphabet, self._sight.inside(root)
        operands = [poly for poly in self._written if poly.terms and self._sight.letters_in(poly) <= inside]
        for character in sorted(inside):
            operands += [self._algebra.letter(character)] if not self._letters[character].shape else []
            for argument in self._sight.arguments(character):
                for word in (word for word, _ in argument.terms if len(word) % 2 == 0 and word):
                    half = self._algebra.word(word[len(word) // 2 :])
                    operands += [half, alphabet.transpose(half)]
        operands = [poly for poly in operands if poly.shape[0] != OMEGA]
        for operand in sorted(
            map(self.term, dict.fromkeys(operands)), key=lambda t: type(t) is nodes.Transpose
        ):
            kinds = (Norm,) if operand.is_random else (Norm, Frobenius) if operand.shape else (Absolute,)
            yield from (kind(operand) for kind in kinds if self.tidy(kind(operand)) == scalar(root))

    def _trace(self, word: str) -> Term:
        """Cut open where it is 1 × 1 if that can be, and with the fewest transposes."""
        alphabet = self._algebra.alphabet

        def awkwardness(cycle: str) -> tuple[bool, bool, bool, int]:
            rows = alphabet.shape(cycle)[0]
            return (
                rows == OMEGA,
                rows != ONE,
                self._algebra.word(cycle) not in self._written,
                self._transposes(cycle),
            )

        forms = (word, alphabet.transpose_word(word))
        cycles = [form[cut:] + form[:cut] for form in forms for cut in range(len(word))]
        for cycle in cycles:
            last = self._letters[cycle[-1]]
            if last.kind == Pseudoinverse.name and last.arguments[0].terms == {(cycle[:-1], ""): 1}:
                return self._rank(last.arguments[0])
        factors = self._factors(cycle := min(cycles, key=awkwardness))
        return _entry(factors) if alphabet.shape(cycle) == (ONE, ONE) else nodes.Trace(product(factors))

    def _transposes(self, word: str) -> int:
        fixed = [character for character in word if OMEGA not in self._algebra.alphabet.shape(character)]
        return sum(self._letters[character].kind == "transpose" for character in fixed)


def _transposed_index(term: Term) -> Coordinate | None:
    index = term.operands[0] if type(term) is nodes.Transpose else None
    return index if type(index) is Coordinate else None


def _as_column(diagonal: Term) -> Term:
    return (
        diagonal.operands[0] if type(diagonal) is DiagonalFromColumn else DiagonalAsColumn(*diagonal.operands)
    )


def _entry(factors: list[Term]) -> Term:
    """A 1 × 1 product as a scalar, with A_ij for e_i'Ae_j and v_i for e_i'v."""
    first, last = factors[0], factors[-1]
    row = first.operands[0] if type(first) is nodes.Transpose else None
    if type(row) is Coordinate and type(last) is Coordinate and len(factors) > 2:
        return Entry(product(factors[1:-1]), row, last)
    if type(row) is Coordinate and type(last) is not Coordinate:
        return nodes.as_scalar(Component(product(factors[1:]), row))
    if type(last) is Coordinate and len(factors) == 2 and type(row) is not Coordinate and row is not None:
        return nodes.as_scalar(Component(row, last))
    return nodes.as_scalar(product(factors))
