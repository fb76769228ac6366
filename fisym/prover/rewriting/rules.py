"""Equations read from left to right, and an index that finds one that applies to a monomial."""

from collections import defaultdict
from fractions import Fraction
from typing import Any

from fisym.logic.kernel.polynomials import Coefficient, Monomial, Terms
from fisym.logic.terms.dimensions import Shape
from fisym.prover.budget import Budget
from fisym.prover.rewriting.certificates import Equation, Use
from fisym.prover.rewriting.ordering import Order

# Trying up to this many rules one by one is quicker than a walk through the tree of their words.
_FEW_RULES = 24


class Rule(Equation):
    """scalars · word = the sum of the `tail`. That is the equation times its `unit`."""

    __slots__ = ("active", "bits", "drop", "scalars", "tail", "unit", "weight", "word")

    def __init__(self, terms: Terms, shape: Shape, uses: list[Use], order: Order) -> None:
        """The terms come greatest first."""
        super().__init__(terms, shape, uses)
        (first, lead), *rest = terms.items()
        self.word, self.scalars = first
        self.unit = unit = lead if lead in (1, -1) else _plain(1 / Fraction(lead))
        self.tail = [(word, scalars, _plain(-value * unit)) for (word, scalars), value in rest]
        self.bits = max([bits(value) for _, _, value in self.tail]) if rest else 0
        self.weight = order[first][0]
        self.drop = self.weight - order[rest[0][0]][0] if rest else self.weight
        """How much lighter the rule makes a word."""
        self.active = True


# scalars · left · rule · right
Match = tuple[str, str, Rule, str]


class Index:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._active: list[Rule] = []
        self._of_words: list[Rule] = []
        self._of_scalars: dict[str, list[Rule]] = defaultdict(list)
        # Each letter leads to a subtree, and "" to the places of the rules whose word ends there.
        self._tree: dict[str, Any] = {}
        self._in_tree = 0
        self._matches: dict[Monomial, Match] = {}
        self._tried: dict[Monomial, int] = {}

    def add(self, rule: Rule) -> list[Rule]:
        """Gives the rules that this one retires, since it rewrites their left sides."""
        word, scalars = rule.word, rule.scalars
        self._budget.left -= len(self._active) // 32
        retired = [old for old in self._active if word in old.word]
        if scalars:
            retired = [old for old in retired if divide(old.scalars, scalars) is not None]
        for old in retired:
            old.active = False
            self._active.remove(old)
        self._active.append(rule)
        (self._of_words if word or not scalars else self._of_scalars[scalars[0]]).append(rule)
        return retired

    def match(self, monomial: Monomial) -> Match | None:
        """A rule whose left side divides the monomial, and what stands around it."""
        found = self._matches.get(monomial)
        if found and found[2].active:
            return found
        word, scalars = monomial
        rules, tried = self._of_words, self._tried.get(monomial, 0)
        if tried < len(rules):
            for rule in rules[tried:] if len(rules) - tried <= _FEW_RULES else self._within(word):
                if rule.word in word and rule.active:
                    factor = divide(scalars, rule.scalars) if rule.scalars else scalars
                    if factor is not None:
                        left, _, right = word.partition(rule.word) if rule.word else ("", "", word)
                        found = self._matches[monomial] = factor, left, rule, right
                        return found
            self._tried[monomial] = len(rules)
        for letter in dict.fromkeys(scalars) if scalars and self._of_scalars else ():
            rules = self._of_scalars.get(letter, [])
            self._budget.left -= len(rules) * (2 + len(scalars) // 8) // 8
            for rule in rules:
                if rule.active and (factor := divide(scalars, rule.scalars)) is not None:
                    found = self._matches[monomial] = factor, word, rule, ""
                    return found
        return None

    def _within(self, word: str) -> list[Rule]:
        """The rules whose words occur in this one. The oldest, whose proof is shortest, comes first."""
        if self._in_tree < len(self._of_words):
            self._grow_tree()
        tree = self._tree
        found = [*tree.get("", ())]
        for start in range(len(word)):
            node: Any = tree
            for letter in word[start:]:
                if (node := node.get(letter)) is None:
                    break
                if "" in node:
                    found += node[""]
        self._budget.left -= len(word) // 4 + len(found) // 8
        return [self._of_words[place] for place in sorted(found)]

    def _grow_tree(self) -> None:
        for place in range(self._in_tree, len(self._of_words)):
            node = self._tree
            for letter in self._of_words[place].word:
                node = node.setdefault(letter, {})
            node.setdefault("", []).append(place)
        self._in_tree = len(self._of_words)


def divide(scalars: str, divisor: str) -> str | None:
    if divisor in scalars:
        return scalars.replace(divisor, "", 1)
    for letter in divisor:
        if letter not in scalars:
            return None
        scalars = scalars.replace(letter, "", 1)
    return scalars


def bits(value: Coefficient) -> int:
    """The size of a coefficient. Any fraction is slower than an integer of several words."""
    if type(value) is int:
        return value.bit_length()
    return 256 + value.numerator.bit_length() + value.denominator.bit_length()


def _plain(value: Coefficient) -> Coefficient:
    """Integers are many times faster than fractions."""
    return value.numerator if value.denominator == 1 else value
