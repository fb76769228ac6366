"""The relations that differ from a given one by a single slip, such as a sign, an order or a power."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain
from operator import is_
from typing import Any, Literal, NamedTuple, TypeVar

from fisym.errors import InputError
from fisym.instances.refuting import variants
from fisym.logic.terms.base import Node
from fisym.logic.terms.nodes import Coordinate, Named, Term
from fisym.logic.terms.notation import Component, Entry
from fisym.logic.terms.relations import Comparison, Relation

Kind = Literal["transpose", "swap", "sign", "power", "factor", "operator"]
_Node = TypeVar("_Node", bound=Node)
_Replacements = Callable[[Term, Node], Iterator[Term]]

# The likeliest slips come first.
_VARIANTS: dict[Kind, Callable[[Term, Node], variants.Variants]] = {
    "transpose": variants.other_transposes,
    "swap": variants.other_orders,
    "sign": variants.other_signs,
    "power": variants.other_powers,
    "factor": variants.other_factors,
    "operator": variants.other_operators,
}
_RESHAPING = ("transpose", "swap")


@dataclass(frozen=True)
class Mutation:
    """`relation` has `new` where the original has `old`. It is well-formed, and may well still be true."""

    kind: Kind
    old: Term
    new: Term
    relation: Relation
    place: str
    """Where the change is, as in "on the left side" or "in the definition of J"."""

    @property
    def description(self) -> str:
        return f"with {self.new} for {self.old} {self.place}"


class _Change(NamedTuple):
    old: Term
    new: Term
    whole: Any
    """The node that was searched, with the change made."""


def mutations(
    relation: Relation,
    in_definitions: bool = False,
    matters: Callable[[Term, Term], bool] = lambda old, new: True,
) -> Iterator[Mutation]:
    """Each distinct mutant, the likeliest first. A change is built into the relation only if it `matters`.

    With `in_definitions`, abbreviations are changed too, wherever they are used.
    """

    def replacements(kind: Kind, term: Term, parent: Node) -> Iterator[Term]:
        for new in map(_well_formed, _VARIANTS[kind](term, parent)):
            if new is None or new == term or (kind not in _RESHAPING and new.size != term.size):
                continue
            if matters(term, new):
                yield new

    seen = {relation}
    names = [term for term in relation.walk() if in_definitions and isinstance(term, Named)]
    for kind in _VARIANTS:
        for mutation in _of_kind(kind, relation, names, partial(replacements, kind)):
            if mutation.relation not in seen:
                seen.add(mutation.relation)
                yield mutation


def substituted(node: _Node, replacements: Mapping[Any, Any]) -> _Node:
    """The node with terms or dimensions replaced. Unlike `xreplace`, it visits a shared part only once."""
    done = dict(replacements)
    resizes = not all(isinstance(old, Node) for old in replacements)

    def visit(part: Any) -> Any:
        if not (resizes or isinstance(part, Node)):
            return part
        new = done.get(part)
        if new is None:
            arguments = tuple(map(visit, part.args))
            new = done[part] = part if all(map(is_, arguments, part.args)) else part.func(*arguments)
        return new

    return visit(node)  # type: ignore[no-any-return]


def _of_kind(
    kind: Kind, relation: Relation, names: list[Named], replacements: _Replacements
) -> Iterator[Mutation]:
    places = dict.fromkeys(range(len(relation.operands)), "in the statement")
    if isinstance(relation, Comparison):
        places = {0: "on the left side", 1: "on the right side"}
    # The left side is the question and the right side the answer, so a wrong factor is on the right.
    for index in reversed(places) if kind == "factor" else places:
        for change in _in_operand(relation, index, replacements):
            yield Mutation(kind, *change, places[index])
    if kind == "swap":
        yield from _other_indices(relation)
    for name in names:
        for old, new, whole in _in_operand(name, 0, replacements):
            if whole.shape == name.shape:
                mutant = substituted(relation, {name: whole})
                yield Mutation(kind, old, new, mutant, f"in the definition of {name.name}")


def _other_indices(relation: Relation) -> Iterator[Mutation]:
    indices = [term for term in relation.walk() if type(term) is Coordinate]
    for entry in [term for term in relation.walk() if type(term) in (Entry, Component)]:
        for place, old in enumerate(entry.operands[1:], 1):
            for index in [index for index in indices if index.size == old.size]:
                new = entry.func(*entry.operands[:place], index, *entry.operands[place + 1 :])
                yield Mutation("swap", entry, new, substituted(relation, {entry: new}), "in the statement")


def _in_operand(parent: Node, index: int, replacements: _Replacements) -> Iterator[_Change]:
    """The changes to one operand that leave its parent well-formed."""
    operand = parent.operands[index]
    at_top = (_Change(operand, new, new) for new in replacements(operand, parent))
    inner = () if isinstance(operand, Named) else range(len(operand.operands))
    for old, new, part in chain(at_top, *[_in_operand(operand, at, replacements) for at in inner]):
        position = [place for place, arg in enumerate(parent.args) if isinstance(arg, Node)][index]
        arguments = (*parent.args[:position], part, *parent.args[position + 1 :])
        if (whole := _well_formed(partial(parent.func, *arguments))) is not None:
            yield _Change(old, new, whole)


def _well_formed(build: Callable[[], _Node]) -> _Node | None:
    try:
        return build()
    except InputError:
        return None
