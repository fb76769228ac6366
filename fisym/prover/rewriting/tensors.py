"""Equations for Kronecker products and vec, made as their letters turn up.

Products are gathered, as in (A ⊗ B)(C ⊗ D) = AC ⊗ BD and (C' ⊗ A) vec X = vec AXC, and then the known
equations rewrite the words inside.
"""

from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly, identity
from fisym.logic.kernel.theorems import Fact
from fisym.logic.kernel.translation import INJECTIVE
from fisym.logic.terms.dimensions import ONE, Dim
from fisym.prover.algebra import is_square
from fisym.prover.deferred import Deferred, deferred
from fisym.prover.rewriting.adjoints import ADJOINTS, adjoint_in_trace, adjoint_of_form
from fisym.prover.rewriting.certificates import Use
from fisym.prover.rewriting.rules import Rule

if TYPE_CHECKING:
    from fisym.prover.prover import Prover

KINDS = frozenset({"kronecker", "vec", *ADJOINTS})
# Completion may run on for ever, and bring new products with each rule.
_MOST_RULES = 300
_MOST_COPIES = 12
_FACTORWISE = ("inverse", "pseudoinverse", "root", "determinant")


class Tensors:
    def __init__(self, prover: "Prover") -> None:
        self._prover, self._algebra = prover, prover.algebra
        self._seen: set[str] = set()
        self._joined: set[str] = set()
        self._states: dict[str, int] = {}
        self._rewritten: set[tuple[str, Poly]] = set()
        self._rules_read = 0

    def rewrite(self, poly: Poly) -> bool:
        """Add the equations for the polynomial's letters and their neighbours. True if any is new."""
        if KINDS.isdisjoint(self._algebra.kinds):
            return False
        before = len(self._prover.equations.given)
        for word, scalars in poly.terms:
            self._read(word)
            for character in dict.fromkeys(scalars):
                self._read_scalar(character)
        return len(self._prover.equations.given) > before

    def rewrite_everywhere(self, rules: Sequence[Rule]) -> bool:
        """The same for new rules. A product in a rule may also meet a vec that no word has next to it."""
        if KINDS.isdisjoint(self._algebra.kinds) or self._rules_read > _MOST_RULES:
            return False
        equations = self._prover.equations
        before = len(equations.given)
        self._rules_read += len(rules)
        for rule in rules:
            if rule.active:
                self.rewrite(Poly(rule.terms, rule.shape))
        written = {
            character for poly in self._prover.structure.terms for word, _ in poly.terms for character in word
        }
        for column in equations.of_kind("vec"):
            for product in equations.of_kind("kronecker") if column in written else ():
                if product in written:
                    self._join(product, column)
        return len(equations.given) > before

    def _read(self, word: str) -> None:
        self._prover.budget.spend(1 + len(word) // 4)
        for character in word:
            self._read_letter(character)
        for first, second in pairwise(word):
            self._join(first, second)

    def _read_letter(self, character: str) -> None:
        letter = self._algebra.letters[character]
        if letter.kind == "transpose":
            character = self._algebra.alphabet.transpose_word(character)
            letter = self._algebra.letters[character]
        if letter.kind in KINDS:
            if character not in self._seen:
                self._seen.add(character)
                if letter.kind == "kronecker":
                    self._simplify_product(*letter.arguments)
                elif letter.kind == "vec":
                    self._simplify_vec(*letter.arguments)
                else:
                    self._promise(adjoint_of_form(self._prover, character))
            self._rewrite_inside(character)
        elif letter.kind in _FACTORWISE and "kronecker" in self._algebra.kinds:
            self._factorwise(character)

    def _factorwise(self, character: str) -> None:
        """An inverse, root or determinant of something that rewrites to one Kronecker product."""
        prover, algebra = self._prover, self._algebra
        letter = algebra.letters[character]
        if character in self._seen or not self._has_changed(character):
            return
        prover.normal(letter.arguments[0])
        uses: list[Use] = []
        form = prover.equations.normal(letter.arguments[0], uses)
        product = algebra.lone_letter(form)
        if product is None or product.kind != "kronecker":
            return
        self._seen.add(character)
        old, new = algebra.letter(character), algebra.alphabet.apply(letter.kind, form)
        prover.equations.promise(old - new, partial(self._congruent, character, new, [uses]))
        left, right = product.arguments
        if letter.kind == "pseudoinverse":
            self._add("kron-pinv", A=left, E=right)
        elif not is_square(left):
            return
        elif letter.kind == "determinant":
            self._determinant(left, right)
        elif letter.kind == "inverse":
            ranks = [prover.ranks.injective(part, 0) for part in (left, right)]
            if all(ranks):
                prover.scope.established.update({(INJECTIVE, rank.arguments): rank for rank in ranks if rank})
                self._add("kron-inverse", *filter(None, ranks), P=left, S=right)
        elif all(signs := [prover.signs.of(part) for part in (left, right)]):
            self._add("kron-root", *[algebra.weak(sign) for sign in signs if sign], P=left, S=right)

    def _determinant(self, left: Poly, right: Poly) -> None:
        """A power with a named exponent cannot be written, so det(I ⊗ S) is split only at a given order."""
        copies = left.shape[0]
        if not left.is_wordless:
            self._add("kron-det", P=left, S=right)
        elif copies.is_Integer and 1 < copies <= _MOST_COPIES:
            self._add("kron-det-of-copies", sizes={"n": ONE, "r": copies - 1}, S=right)

    def _has_changed(self, character: str) -> bool:
        """Whether there are new equations since this was last asked about the letter."""
        equations = self._prover.equations
        state = len(equations.given) + len(equations.rewriter.rules)
        has_changed = self._states.get(character) != state
        self._states[character] = state
        return has_changed

    def _read_scalar(self, character: str) -> None:
        algebra = self._algebra
        letter = algebra.letters[character]
        if letter.kind != "trace":
            self._read_letter(character)
            return
        word = letter.label
        self._read(word + word[0] if word[1:] else word)
        if character in self._seen:
            return
        self._seen.add(character)
        self._promise(adjoint_in_trace(self._prover, character))
        first = algebra.letters[word[0]]
        if len(word) == 1 and first.kind == "kronecker":
            left, right = first.arguments
            if left.shape[0] == left.shape[1]:
                self._add("kron-trace", P=left, S=right)

    def _simplify_product(self, left: Poly, right: Poly) -> None:
        algebra = self._algebra
        inner = algebra.lone_letter(left)
        if left.is_scalar:
            self._add("kron-left-unit", A=right)
        elif right.is_scalar:
            self._add("kron-right-unit", A=left)
        elif left.is_wordless and right.is_wordless:
            self._add("kron-identity", sizes={"n": left.shape[0], "k": right.shape[0]})
        elif inner and inner.kind == "kronecker":
            self._add("kron-associative", A=inner.arguments[0], E=inner.arguments[1], G=right)
        elif left.shape[1] is ONE and right.shape[0] is ONE:
            self._add("kron-column-row", v=left, y=algebra.transpose(right))
        elif left.shape[0] is ONE and right.shape[1] is ONE:
            self._add("kron-row-column", v=algebra.transpose(left), y=right)
        elif (
            inner and inner.kind == "ones" and (other := algebra.lone_letter(right)) and other.kind == "ones"
        ):
            self._add("kron-ones", sizes={"n": left.shape[0], "k": right.shape[0]})
        elif left.is_wordless and (sizes := self._partition(left.shape[0])):
            self._add("kron-block-diagonal", sizes={"n": sizes[0], "r": sizes[1]}, E=right)
        elif not self._take_out_slot(left, right):
            self._take_out_slot(algebra.transpose(left), algebra.transpose(right))
            self._regroup_identities(left, right)

    def _partition(self, order: Dim) -> tuple[Dim, Dim] | None:
        """The two parts of an order, if the claim cuts some multiple of it in their proportion."""
        for sizes in self._prover.equations.partitions:
            first = order * sizes[0] / sum(sizes)
            if len(sizes) == 2 and order.is_Integer and first.is_Integer:
                return first, order - first
        return None

    def _regroup_identities(self, left: Poly, right: Poly) -> None:
        """I ⊗ (I ⊗ A) is I ⊗ A with a larger identity."""
        inner = self._algebra.lone_letter(right)
        if left.is_wordless and inner and inner.kind == "kronecker" and inner.arguments[0].is_wordless:
            self._add("kron-associative", A=left, E=inner.arguments[0], G=inner.arguments[1])
            self._add("kron-identity", sizes={"n": left.shape[0], "k": inner.arguments[0].shape[0]})

    def _take_out_slot(self, left: Poly, right: Poly) -> bool:
        """The upper or lower part of A gives that part of A ⊗ B."""
        ((word, _),) = left.terms
        letter = self._algebra.letters[word[0]] if word else None
        if not (letter and letter.kind == "slot" and len(letter.label[0]) == 2):
            return False
        sizes, place = letter.label
        rest = Poly({(word[1:], ""): 1}, (sizes[place], left.shape[1]))
        self._add(("kron-upper", "kron-lower")[place], sizes={"r": sizes[1 - place]}, A=rest, E=right)
        return True

    def _simplify_vec(self, matrix: Poly) -> None:
        algebra = self._algebra
        ((word, _),) = matrix.terms
        if (
            (inner := algebra.lone_letter(matrix))
            and inner.kind == "unvec"
            and inner.arguments[1].is_wordless
        ):
            self._add("unvec", sizes={"n": matrix.shape[0], "k": matrix.shape[1]}, z=inner.arguments[0])
        elif matrix.shape[1] is ONE:
            self._add("vec-column", v=matrix)
        elif matrix.shape[0] is ONE:
            self._add("vec-row", v=algebra.transpose(matrix))
        elif cuts := algebra.unit_cuts(word):
            column, row = algebra.word(word[: cuts[0]]), algebra.word(word[cuts[0] :])
            self._add("vec-outer", v=column, y=algebra.transpose(row))
        elif inner and inner.kind == "hadamard":
            # As a fact, it lets the lemmas on entrywise products see the product of the two columns.
            self._prover.learn(algebra.law("vec-hadamard", A=inner.arguments[0], B=inner.arguments[1]))
        elif word and algebra.letters[algebra.alphabet.transpose_word(word[-1])].kind == "slot":
            last = algebra.word(word[-1])
            rest = Poly({(word[:-1], ""): 1}, (matrix.shape[0], last.shape[0]))
            self._add("vec-product", L=identity(matrix.shape[0]), A=rest, C=last)

    def _join(self, first: str, second: str) -> None:
        """Two neighbours become one letter, if their factors fit."""
        if first + second in self._joined:
            return
        alphabet = self._algebra.alphabet
        flipped = alphabet.transpose_word(first + second)
        self._joined.update((first + second, flipped))
        if alphabet.shape(first)[1] == alphabet.shape(second)[0] and not self._gather(first, second):
            self._gather(flipped[0], flipped[1])

    def _gather(self, first: str, second: str) -> bool:
        algebra = self._algebra
        one, other = algebra.letters[first], algebra.letters[second]
        row = algebra.letters[algebra.alphabet.transpose_word(first)]
        if row.kind == other.kind == "vec" and row.arguments[0].shape == other.arguments[0].shape:
            self._add("vec-inner", A=row.arguments[0], B=other.arguments[0])
            return True
        if one.kind != "kronecker":
            return False
        left, right = one.arguments
        inner = left.shape[1], right.shape[1]
        if other.kind == "vec" and other.arguments[0].shape == inner[::-1]:
            self._add("vec-product", L=right, A=other.arguments[0], C=algebra.transpose(left))
        elif other.kind == "kronecker" and inner == tuple(part.shape[0] for part in other.arguments):
            self._add("kron-product", A=left, E=right, C=other.arguments[0], F=other.arguments[1])
        elif inner[0] is ONE and inner[1] is not ONE:
            self._add("kron-column-times", v=left, E=right, F=algebra.word(second))
        elif inner[1] is ONE and inner[0] is not ONE:
            self._add("kron-times-column", v=right, E=left, F=algebra.word(second))
        else:
            return False
        return True

    def _rewrite_inside(self, character: str) -> None:
        prover, algebra = self._prover, self._algebra
        equations, letter = prover.equations, algebra.letters[character]
        if not self._has_changed(character):
            return
        for argument in letter.arguments:
            prover.normal(argument)
        records: list[list[Use]] = [[] for _ in letter.arguments]
        forms = [equations.normal(old, uses) for old, uses in zip(letter.arguments, records, strict=True)]
        old, new = algebra.letter(character), algebra.alphabet.apply(letter.kind, *forms)
        if old != new and (character, new) not in self._rewritten:
            self._rewritten.add((character, new))
            equations.promise(old - new, partial(self._congruent, character, new, records))

    def _congruent(self, character: str, new: Poly, records: list[list[Use]]) -> Fact:
        algebra, certify = self._algebra, self._prover.equations.certify
        arguments = algebra.letters[character].arguments
        same = [certify(uses, argument) for uses, argument in zip(records, arguments, strict=True)]
        return algebra.workspace.congruent(algebra.letter(character), new, same)

    def _add(self, name: str, *premises: Fact, sizes: dict[str, Dim] | None = None, **values: Poly) -> None:
        self._promise(deferred(self._prover, name, *premises, sizes=sizes, **values))

    def _promise(self, instance: Deferred | None) -> None:
        if instance:
            self._prover.equations.promise(instance.poly, instance.derive)
