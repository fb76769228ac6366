"""Rewriting inside traces, where a word is a cycle, and reading 1 × 1 words as scalars."""

from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from fisym.logic.kernel.polynomials import Poly
from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.dimensions import ONE
from fisym.prover.rewriting.certificates import Use
from fisym.prover.rewriting.tensors import Tensors

if TYPE_CHECKING:
    from fisym.prover.prover import Prover


class Traces:
    def __init__(self, prover: "Prover") -> None:
        self._prover = prover
        self._algebra = prover.algebra
        self.tracked: dict[str, None] = {}
        self.keeps_forms = False
        """Whether x'Ay stays a form, and is not turned into tr(Ayx') to rewrite yx'."""
        self._rewritten: set[tuple[str, str]] = set()
        self._scanned: set[str] = set()
        self._scanned_rules = 0
        self._irreducible: dict[str, int] = {}
        self._tensors = Tensors(prover)

    def rewrite(self, poly: Poly) -> bool:
        """Find one way to rewrite each trace and each 1 × 1 word of the polynomial. True if any is new.

        Kronecker products and vec hide words as traces do, so they are rewritten here too.
        """
        new = self._tensors.rewrite(poly)
        rules = len(self._prover.equations.rewriter.rules)
        for word, scalars in poly.terms:
            new |= self._close(word)
            for letter in scalars:
                if self._track(letter) and self._irreducible.get(letter) != rules:
                    if any(self._rewrite(rotation, "") for rotation in self._algebra.rotations(letter)):
                        new = True
                    else:
                        self._irreducible[letter] = rules
        return new

    def rewrite_everywhere(self, goal: Poly) -> bool:
        """Find every way to rewrite each trace met so far. Two ways give an equation between scalars."""
        equations = self._prover.equations
        rules = equations.rewriter.rules
        fresh, self._scanned_rules = rules[self._scanned_rules :], len(rules)
        new = self._tensors.rewrite_everywhere(fresh)
        for rule in fresh:
            for word, scalars in rule.terms if rule.active else ():
                new |= self._close(word)
                for letter in scalars:
                    self._track(letter)
        closing = self.tracked and (not goal.is_scalar or self._has_rank_one_inverse())
        for letter in list(self.tracked):
            self._prover.budget.spend(2)
            for rotation in self._algebra.rotations(letter):
                new |= self._rewrite(rotation, "")
                if closing:
                    new |= self._close(rotation)
        for _, scalars in goal.terms:
            for letter in scalars if len(scalars) > 1 else ():
                for rotation in self._algebra.rotations(letter) if letter in self.tracked else ():
                    new |= self._rewrite(rotation, scalars.replace(letter, "", 1))
        return new

    def cyclic_overlaps(self, goal: Poly) -> bool:
        """Take the trace of each rule times a letter. Such a cycle may be longer than any in the goal."""
        if not any(self._algebra.letters[c].kind in ("trace", "dimension") for _, s in goal.terms for c in s):
            return False
        equations, alphabet = self._prover.equations, self._algebra.alphabet
        closers = [letter for letter in equations.noticed if alphabet.letters[letter].shape]
        new = False
        for rule in [rule for rule in equations.rewriter.rules if rule.active and rule.word][:60]:
            rows, columns = alphabet.shape(rule.word)
            endings = [c for c in closers if alphabet.shape(c) == (columns, rows)]
            if rows == columns:
                endings.append("")
            for ending in endings:
                new |= self._rewrite(rule.word + ending, rule.scalars)
        return new

    def _has_rank_one_inverse(self) -> bool:
        """Only then do the 1 × 1 words of a scalar goal overlap with the rules in a useful way."""
        shape, equations = self._algebra.alphabet.shape, self._prover.equations
        inverted = [self._algebra.letters[letter].arguments[0] for letter in equations.of_kind("inverse")]
        return any(shape(c)[1] is ONE for poly in inverted for word, _ in poly.terms for c in word[:-1])

    def _track(self, letter: str) -> bool:
        if letter not in self.tracked and self._algebra.letters[letter].kind == "trace":
            self.tracked[letter] = None
        return letter in self.tracked

    def _rewrite(self, word: str, scalars: str) -> bool:
        equations = self._prover.equations
        if (word, scalars) in self._rewritten or (self.keeps_forms and self._is_turned_form(word)):
            return False
        if word not in self._scanned and self._close(word, proper=True):
            equations.notice()
        if not equations.rewriter.match((word, scalars)):
            return False
        self._rewritten.add((word, scalars))
        self._prover.budget.spend(10 + len(word))
        start = Poly({(word, scalars): 1}, self._algebra.alphabet.shape(word))
        uses: list[Use] = []
        difference = start - equations.normal(start, uses)
        traced = self._algebra.alphabet.trace(difference)
        for _, letters in traced.terms:
            for letter in letters:
                self._track(letter)
        equations.promise(traced, partial(self._derive, uses, difference), False)
        return bool(traced.terms)

    def _is_turned_form(self, word: str) -> bool:
        cuts = self._algebra.unit_cuts(word)
        return bool(cuts) and cuts[0] > 0

    def _derive(self, uses: list[Use], difference: Poly) -> Fact:
        return self._algebra.law("trace", self._prover.equations.certify(uses, difference), P=difference)

    def _close(self, word: str, proper: bool = False) -> bool:
        """Turn each shortest 1 × 1 piece of the word into a scalar."""
        if word in self._scanned or not word:
            return False
        cuts = self._algebra.unit_cuts(word)
        if proper and cuts == [0, len(word)]:
            return False
        self._scanned.add(word)
        new = False
        for start, end in pairwise(cuts):
            if self._prover.is_new("one-by-one", piece := word[start:end]):
                poly = self._algebra.word(piece)
                equation = poly - self._algebra.alphabet.trace(poly)
                self._prover.equations.promise(
                    equation, partial(self._algebra.law, "one-by-one", X=poly), False
                )
                new = True
        return new
