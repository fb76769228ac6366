"""What the search may cite: axioms, lemmas and a caller's own theorems, all in one form."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Literal, NamedTuple, TypeAlias

from fisym.errors import InputError
from fisym.logic.kernel.theorems import Law, Theorem
from fisym.logic.kernel.translation import DEFINITE, SEMIDEFINITE
from fisym.logic.operators.inverse import Inverse
from fisym.logic.terms.dimensions import Dim
from fisym.logic.terms.nodes import Operand, Term, Variable
from fisym.logic.terms.operation import Operation
from fisym.logic.terms.relations import Comparison, Relation
from fisym.prover.derivations import Citation, Source
from fisym.prover.patterns import core, operators_in, reading

# A term, or several that must all be present.
Trigger: TypeAlias = Term | tuple[Term, ...]
_SIGNS = (DEFINITE, SEMIDEFINITE)
_COMMON_OPERATORS = {"inverse", "root", "slot"}
Use: TypeAlias = Literal["always", "search", "last", "shortcut", "cited"]


@dataclass(frozen=True, eq=False)
class Lemma(Source):
    """A statement, which the search can match before anything has been proved, and the way to its theorem."""

    name: str
    reason: str
    hypotheses: tuple[Relation, ...]
    conclusion: Relation
    prove: Callable[[], Theorem]
    triggers: Sequence[Trigger] = ()
    """Terms whose presence makes the search derive the conclusion."""
    use: Use = "search"
    """When the matcher tries it: `always`, even at no effort; in a `search` that plain algebra does not end;
    `last`, where its form is too common to try sooner; as a `shortcut`, where algebra would get there the
    long way; or never, so that it has to be `cited`."""
    backwards: bool = True
    """Whether a goal in the form of the conclusion is reduced to the hypotheses."""
    every: Variable | None = None
    """An index for which the hypotheses must hold without anything being known of it."""
    proper: Sequence[Variable | Dim] = ()
    """A match does not count if it makes one of these 1, ±I or a column of ones, which says nothing."""

    @cached_property
    def theorem(self) -> Theorem:
        return self.prove()

    @cached_property
    def variables(self) -> dict[str, Variable]:
        relations = (*self.hypotheses, self.conclusion)
        found = {variable.name: variable for relation in relations for variable in relation.variables}
        return dict(sorted(found.items()))

    @cached_property
    def patterns(self) -> list[tuple[Term, ...]]:
        groups = [trigger if isinstance(trigger, tuple) else (trigger,) for trigger in self.triggers]
        return [tuple(map(core, group)) for group in groups]

    @cached_property
    def trigger_operators(self) -> list[frozenset[str]]:
        return [frozenset().union(*map(operators_in, group)) for group in self.patterns]

    @cached_property
    def inverted(self) -> list[Variable]:
        return _inverted([self.conclusion])

    @cached_property
    def inverted_in_hypotheses(self) -> list[Variable]:
        return [variable for variable in _inverted(self.hypotheses) if variable not in self.inverted]

    @cached_property
    def presupposed(self) -> frozenset[str]:
        """The rarer operators of its hypotheses. If they are absent, trying it only brings them in."""
        return frozenset().union(*map(operators_in, self.hypotheses)) - _COMMON_OPERATORS

    @cached_property
    def operators(self) -> frozenset[str]:
        """A goal without one of these cannot have the form of the conclusion."""
        return operators_in(self.conclusion)

    @cached_property
    def signs_its_trigger(self) -> bool:
        """Whether it has one sign to offer for each value of an operator, and is not matched backwards."""
        has_one_operator = all(
            len(group) == 1 and isinstance(group[0], Operation) and self.is_bound_by(group)
            for group in self.patterns
        )
        return has_one_operator and not self.backwards and reading(self.conclusion)[0] in _SIGNS

    def may_trigger_among(self, kinds: frozenset[str]) -> bool:
        return any(map(kinds.issuperset, self.trigger_operators))

    def is_bound_by(self, group: tuple[Term, ...]) -> bool:
        """Whether a match of these patterns gives every variable a value."""
        return len(frozenset().union(*(pattern.variables for pattern in group))) == len(self.variables)

    @property
    def triggered(self) -> "Lemma":
        """The same lemma, for a step that names it and leaves its values to the matcher."""
        triggers = self.triggers or _sides(self.conclusion)
        return replace(self, prove=lambda: self.theorem, triggers=triggers, use="always", backwards=True)

    def __call__(self, **values: Operand) -> Citation:
        """Cite it with a term put for each variable."""
        if values.keys() != self.variables.keys():
            raise InputError(f"The law {self.name!r} needs values for {', '.join(self.variables)}.")
        return self.at({self.variables[name]: value for name, value in values.items()})


def axiom(law: Law) -> Lemma:
    """An axiom with triggers says what its operator is, so it is always at hand."""
    use: Use = "always" if law.triggers else "cited"
    return Lemma(
        law.name, law.reason, law.hypotheses, law.conclusion, lambda: law, law.triggers, use, False, law.every
    )


def proved(theorem: Theorem) -> Lemma:
    """A caller's theorem."""
    return Lemma("", "", theorem.hypotheses, theorem.conclusion, lambda: theorem, _sides(theorem.conclusion))


def _inverted(relations: Sequence[Relation]) -> list[Variable]:
    inverses = [term for relation in relations for term in relation.walk() if type(term) is Inverse]
    return [term.operands[0] for term in inverses if isinstance(term.operands[0], Variable)]


def _sides(conclusion: Relation) -> list[Term]:
    """Those that can serve as triggers: each has some form, and mentions every variable."""
    sides = conclusion.operands if isinstance(conclusion, Comparison) else ()
    return [
        side for side in sides if side.variables == conclusion.variables and not isinstance(side, Variable)
    ]


class AtHand(NamedTuple):
    """The lemmas, always in use, that could apply where there are letters of some kinds."""

    triggered: list[Lemma]
    for_rewriting: list[Lemma]
    """The triggered ones, without the `bounds`."""
    bounds: list[Lemma]
    """Those that sign their trigger."""
    signs: list[Lemma]
    """Those that give a sign backwards."""


class Library:
    def __init__(self, by_name: Mapping[str, Lemma], matched: Iterable[Lemma]) -> None:
        """Tactics call on any lemma `by_name`, and the matcher tries those that are `matched`, in order."""
        self.by_name = by_name
        self.matched = [lemma for lemma in matched if lemma.use != "cited"]
        self.searched = [lemma for lemma in self.matched if lemma.use in ("always", "search")]
        self.last = [lemma for lemma in self.matched if lemma.use == "last"]
        self.shortcuts = [lemma for lemma in self.matched if lemma.use == "shortcut"]
        self.always = [lemma for lemma in self.matched if lemma.use == "always"]
        self.among = cache(self._among)

    def _among(self, kinds: frozenset[str]) -> AtHand:
        triggered = [lemma for lemma in self.always if lemma.may_trigger_among(kinds)]
        backwards = [lemma for lemma in self.always if lemma.backwards and lemma.operators <= kinds]
        return AtHand(
            triggered,
            [lemma for lemma in triggered if not lemma.signs_its_trigger],
            [lemma for lemma in triggered if lemma.signs_its_trigger],
            [lemma for lemma in backwards if reading(lemma.conclusion)[0] in _SIGNS],
        )

    def extended(self, lemmas: Sequence[Lemma]) -> "Library":
        """With these tried first."""
        return Library(self.by_name, [*lemmas, *self.matched]) if lemmas else self
