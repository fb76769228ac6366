"""Derivations as an author writes them: a relation and its reasons on each line."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

from fisym.errors import InputError
from fisym.logic.kernel.workspace import opposite
from fisym.logic.terms.nodes import Operand, Term, Variable, as_term
from fisym.logic.terms.relations import Comparison, Relation
from fisym.logic.terms.setting import Setting, given


class Source:
    """What a step can cite: a law, a lemma or a claim."""

    def at(self, values: Mapping[Variable, Operand]) -> "Citation":
        """Cite it with terms put for some of its variables."""
        return Citation(self, None, values)


@dataclass(frozen=True, eq=False)
class Citation(Source):
    """A claim or a law, with terms put for some of its variables."""

    source: Source
    part: int | None = None
    values: Mapping[Variable, Operand] = field(default_factory=dict)

    def at(self, values: Mapping[Variable, Operand]) -> "Citation":
        return replace(self, values={**self.values, **values})


class AdditionFormulas:
    """Lets a step expand its sines and cosines, which SymPy does."""


ADDITION_FORMULAS = AdditionFormulas()


@dataclass(frozen=True, eq=False)
class Cases:
    """Two derivations of one relation, of which the second assumes the opposite of the first's condition."""

    condition: Comparison
    if_true: "Derivation"
    if_false: "Derivation"


Ground: TypeAlias = "Relation | Setting | Source | Derivation | Cases | AdditionFormulas"
Grounds: TypeAlias = "Ground | Sequence[Ground]"


@dataclass(frozen=True)
class Step:
    relation: Relation
    by: "tuple[Ground, ...]"
    place: str
    """The file and line at which it was written."""


@dataclass(frozen=True, eq=False)
class Derivation:
    """A chain of steps. It states the relation between its two ends."""

    start: Term | None
    steps: tuple[Step, ...] = ()
    assumptions: Setting = field(default_factory=Setting)

    def eq(self, term: Operand, by: Grounds = ()) -> "Derivation":
        return self._then("==", term, by)

    def ne(self, term: Operand, by: Grounds = ()) -> "Derivation":
        return self._then("!=", term, by)

    def ge(self, term: Operand, by: Grounds = ()) -> "Derivation":
        return self._then(">=", term, by)

    def gt(self, term: Operand, by: Grounds = ()) -> "Derivation":
        return self._then(">", term, by)

    def le(self, term: Operand, by: Grounds = ()) -> "Derivation":
        return self._then("<=", term, by)

    def lt(self, term: Operand, by: Grounds = ()) -> "Derivation":
        return self._then("<", term, by)

    def assuming(self, *hypotheses: Relation | Setting) -> "Derivation":
        """Hypotheses of this derivation alone, which makes it an implication."""
        return replace(self, assumptions=given(self.assumptions, *hypotheses))

    @cached_property
    def statement(self) -> Relation:
        if not self.steps:
            raise InputError("A derivation needs at least one step.")
        if len(self.steps) == 1:
            return self.steps[0].relation
        links = [step.relation for step in self.steps if isinstance(step.relation, Comparison)]
        signs = [link.sign for link in links if link.sign != "=="]
        if len({sign[0] for sign in signs}) > 1 or signs.count("!=") > 1:
            raise InputError(f"A chain of {' and '.join(signs)} says nothing about its ends.")
        return Comparison(min(signs, key=len, default="=="), links[0].left, links[-1].right)

    def _then(self, sign: str, term: Operand, by: Grounds) -> "Derivation":
        if self.start is None:
            raise InputError("Only a derivation that starts with calc can go on.")
        last = self.steps[-1].relation.operands[1] if self.steps else self.start
        return replace(self, steps=(*self.steps, _step(Comparison(sign, last, term), by, depth=3)))


def calc(start: Operand) -> Derivation:
    """Start a chain: `calc(a).eq(b, by=...).ge(c, by=...)` states a >= c."""
    return Derivation(as_term(start))


def show(relation: Relation, by: Grounds = ()) -> Derivation:
    """A derivation in one step, of any relation."""
    if not isinstance(relation, Relation):
        raise InputError(f"{relation!r} is not a relation. For an equation write equal(a, b), not a == b.")
    return Derivation(None, (_step(relation, by, depth=2),))


def cases(relation: Relation, on: Comparison, if_true: Grounds, if_false: Grounds) -> Derivation:
    """By cases `on` an equation or an inequality of scalars. The reasons of each case assume it."""
    branches = [
        Derivation(None, (_step(relation, [*_grounds(by), case], depth=2),), given(case))
        for case, by in ((on, if_true), (opposite(on), if_false))
    ]
    return Derivation(None, (_step(relation, Cases(on, *branches), depth=2),))


def _grounds(by: Grounds) -> "tuple[Ground, ...]":
    return tuple(by) if isinstance(by, Sequence) and not isinstance(by, str) else (by,)


def _step(relation: Relation, by: Grounds, depth: int) -> Step:
    caller = sys._getframe(depth)
    return Step(relation, _grounds(by), f"{caller.f_code.co_filename}:{caller.f_lineno}")
