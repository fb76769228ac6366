"""The names and hypotheses of a manuscript so far, and the comments that change them."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from fisym.errors import InputError
from fisym.logic.language.claims import abbreviation, size_named
from fisym.logic.language.declarations import read_declaration
from fisym.logic.language.expressions import Translator, names_in
from fisym.logic.language.names import canonical, new_name, parse
from fisym.logic.language.options import split_defines
from fisym.logic.language.relevance import Mentions, bearing_on, mentions, sizes_in
from fisym.logic.manuscript.commands import VARIANTS
from fisym.logic.manuscript.records import Place
from fisym.logic.manuscript.scope import READINGS, Scope
from fisym.logic.manuscript.symbols import key_of
from fisym.logic.syntax import Formula
from fisym.logic.terms.nodes import Named, Term
from fisym.logic.terms.notation import Size
from fisym.logic.terms.relations import Relation

MAX_NAMES = 1_000
MAX_HYPOTHESES = 1_000


class Hypothesis(NamedTuple):
    relation: Relation | None
    """None if it could not be read."""
    place: Place
    mentions: Mentions


class PastLimit(InputError):
    """It ends the reading, where other faults belong to one display."""


class Setting:
    def __init__(self) -> None:
        self.scope = Scope()
        self._hypotheses: list[Hypothesis] = []
        self._lengths: dict[Term, int] = {}

    def declare(self, name: str, text: str, place: Place) -> None:
        if text.strip().lower() == "dimension":
            self._require_size(name)
            return
        try:
            declaration = read_declaration(text)
            variable, properties = declaration.of(name)
            for size in declaration.sizes:
                self._require_size(size, name)
        except InputError:
            self.lose(name, place)
            raise
        self._bind(name, variable, place)
        self.assume(properties, place)

    def _require_size(self, size: str, declared: str = "") -> None:
        known = self.scope.spelled(size)
        if size == declared or (known and self.scope.terms.get(known) != size_named(size)):
            raise InputError(f"{size} names both a dimension and something else. Rename one of them.")
        if not known:
            self.scope.bind(size, size_named(size))

    def define(self, name: str, body: Term, place: Place) -> Named:
        term = abbreviation(name, body, self._lengths)
        old = self.scope.terms.get(self.scope.spelled(name) or "")
        if old in list(term.definition.walk()):
            raise InputError(f"{name} cannot be defined by means of itself.")
        self._bind(name, term, place)
        return term

    def lose(self, name: str, place: Place) -> None:
        """Whatever uses the name from here on is an error, and no new definition."""
        if not isinstance(self.scope.terms.get(name), Size):
            self._bind(name, place, place)

    def _bind(self, name: str, meaning: Term | Place, place: Place) -> None:
        """A new meaning ends the hypotheses on the old one, and the definitions that rest on it."""
        scope = self.scope
        old = scope.terms.get(scope.spelled(name) or "")
        if isinstance(old, Size) and name in sizes_in(
            term for term in scope.terms.values() if term is not old
        ):
            raise InputError(f"{name} is a dimension, so it cannot name anything else.")
        if old is not None:
            self._hypotheses = [
                h for h in self._hypotheses if h.relation is None or old not in h.relation.walk()
            ]
            for other, term in list(scope.terms.items()):
                if old != meaning and isinstance(term, Named) and old in term.walk():
                    scope.forget(other)
        if len(scope.terms) + len(scope.lost) >= MAX_NAMES:
            raise PastLimit(f"{place}: A manuscript may have {MAX_NAMES:,} names at most.")
        scope.bind(name, meaning)

    def assume(self, relations: Iterable[Relation], place: Place) -> None:
        self._add([Hypothesis(relation, place, mentions([relation])) for relation in relations], place)

    def lose_hypothesis(self, stems: set[str], place: Place) -> None:
        """One that could not be read may bear on any name that it has a letter of."""
        stems = {VARIANTS.get(stem, stem) for stem in stems}
        terms = [
            t for name, t in self.scope.terms.items() if VARIANTS.get(s := key_of(name).stem, s) in stems
        ]
        variables = frozenset(stems).union(variable.name for term in terms for variable in term.variables)
        lost = [Mentions(variables, frozenset())]
        if terms and all(isinstance(term, Size) for term in terms):
            lost.append(Mentions(frozenset(), sizes_in(terms)))
        self._add([Hypothesis(None, place, found) for found in lost], place)

    def _add(self, hypotheses: list[Hypothesis], place: Place) -> None:
        self._hypotheses += hypotheses
        if len(self._hypotheses) > MAX_HYPOTHESES:
            raise PastLimit(f"{place}: A manuscript may have {MAX_HYPOTHESES:,} hypotheses at most.")

    @property
    def hypotheses(self) -> list[Relation]:
        return [hypothesis.relation for hypothesis in self._hypotheses if hypothesis.relation is not None]

    def assumes(self, relations: Iterable[Relation]) -> bool:
        return set(self.hypotheses).issuperset(relations)

    def bearing_on(self, relations: Sequence[Relation]) -> Callable[[bool], list[Relation]]:
        """Gives those of the hypotheses so far that are tied to the relations, widely or not."""
        hypotheses = tuple(self._hypotheses)

        def tied(widely: bool) -> list[Relation]:
            found = []
            for place in bearing_on(mentions(relations), [h.mentions for h in hypotheses], widely):
                relation, written, _ = hypotheses[place]
                if relation is None:
                    raise InputError(
                        f"This may rest on the hypothesis at {written}, which could not be read."
                    )
                found.append(relation)
            return found

        return tied

    def define_in_text(self, text: str, place: Place) -> Named:
        ((typed, body),) = split_defines([text]).items()
        name = new_name(typed)
        try:
            translator, formula = self._translator(body)
            return self.define(name, translator.term(formula.tree), place)
        except InputError:
            self.lose(name, place)
            raise

    def assume_in_text(self, text: str, place: Place) -> tuple[Relation, ...]:
        try:
            relations = self._translator(text)[0].hypotheses()
        except InputError:
            self.lose_hypothesis({key_of(canonical(word)).stem for word in re.findall(r"\w+", text)}, place)
            raise
        self.assume(relations, place)
        return relations

    def _translator(self, text: str) -> tuple[Translator, Formula]:
        formula = parse(text)
        for size in names_in([formula])[1]:
            self._require_size(size)
        advice = {
            name: f" What {place} says of it could not be read." for name, place in self.scope.lost.items()
        }
        return Translator(formula, self.scope.terms, advice), formula

    def settle(self, text: str) -> None:
        """As in "prime as name"."""
        choices = {
            f"{sign} as {meaning}".lower(): (sign, meaning) for sign in READINGS for meaning in READINGS[sign]
        }
        if (choice := choices.get(" ".join(text.lower().split()))) is None:
            known = ", ".join(f"{sign} as {' or '.join(meanings)}" for sign, meanings in READINGS.items())
            raise InputError(f"fisym can be told to read {known}.")
        self.scope.readings[choice[0]] = choice[1]
