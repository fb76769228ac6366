"""The relations that differ from a given one by a single slip, such as a sign, an order or a power."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, repeat
from typing import Any, Literal, NamedTuple, TypeVar

from fisym.errors import InputError
from fisym.instances.refuting import variants
from fisym.logic.terms.base import Node
from fisym.logic.terms.nodes import Coordinate, Named, Term
from fisym.logic.terms.notation import Component, Entry
from fisym.logic.terms.relations import Comparison, Relation
from fisym.logic.terms.substitution import substituted

Kind = Literal["transpose", "swap", "sign", "power", "factor", "operator"]
_Node = TypeVar("_Node", bound=Node)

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
_SIDES = ("on the left side", "on the right side")


class Mutation(NamedTuple):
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


class _Site(NamedTuple):
    """One occurrence of a term."""

    term: Term
    parent: Node
    position: int
    """Among the parent's `args`."""
    above: "_Site | None"


def mutations(
    relation: Relation,
    names: Sequence[Named] = (),
    matters: Callable[[Term, Term], bool] = lambda old, new: True,
) -> Iterator[Mutation]:
    """Each distinct mutant, the likeliest first. A change is built into the relation only if it `matters`.

    The definitions of the `names` are changed too, wherever they are used.
    """
    words = _SIDES if isinstance(relation, Comparison) else repeat("in the statement")
    sides = list(zip(words, _sites_by_operand(relation), strict=False))
    bodies = {name: _sites_by_operand(name)[0] for name in names}

    def of_kind(kind: Kind) -> Iterator[Mutation]:
        # The left side is the question and the right side the answer, so a wrong factor is on the right.
        for place, sites in reversed(sides) if kind == "factor" else sides:
            for old, new, mutant in _changes(kind, sites, matters):
                yield Mutation(kind, old, new, mutant, place)
        if kind == "swap":
            yield from _other_indices(relation)
        for name, sites in bodies.items():
            for old, new, renamed in _changes(kind, sites, matters):
                if renamed.shape == name.shape:
                    mutant = substituted(relation, {name: renamed})
                    yield Mutation(kind, old, new, mutant, f"in the definition of {name.name}")

    seen = {relation}
    for mutation in chain.from_iterable(map(of_kind, _VARIANTS)):
        if mutation.relation not in seen:
            seen.add(mutation.relation)
            yield mutation


def _other_indices(relation: Relation) -> Iterator[Mutation]:
    indices = [term for term in relation.walk() if type(term) is Coordinate]
    for entry in [term for term in relation.walk() if type(term) in (Entry, Component)]:
        for place, old in enumerate(entry.operands[1:], 1):
            for index in [index for index in indices if index.size == old.size]:
                new = entry.func(*entry.operands[:place], index, *entry.operands[place + 1 :])
                yield Mutation("swap", entry, new, substituted(relation, {entry: new}), "in the statement")


def _sites_by_operand(parent: Node, above: _Site | None = None) -> list[list[_Site]]:
    """Each operand, followed by the terms in it. Those inside an abbreviation are left out."""
    found = []
    for position, operand in enumerate(parent.args):
        if isinstance(operand, Term):
            site = _Site(operand, parent, position, above)
            inner = [] if isinstance(operand, Named) else _sites_by_operand(operand, site)
            found.append([site, *chain.from_iterable(inner)])
    return found


def _changes(
    kind: Kind, sites: list[_Site], matters: Callable[[Term, Term], bool]
) -> Iterator[tuple[Term, Term, Any]]:
    """The old term, the new one, and the outermost node with that change, where it is well-formed."""
    for site in sites:
        old = site.term
        for new in map(_well_formed, _VARIANTS[kind](old, site.parent)):
            if new is None or new == old or (kind not in _RESHAPING and new.size != old.size):
                continue
            if matters(old, new) and (whole := _well_formed(partial(_put, new, site))) is not None:
                yield old, new, whole


def _put(node: Node, site: _Site | None) -> Node:
    while site:
        arguments = list(site.parent.args)
        arguments[site.position] = node
        node, site = site.parent.func(*arguments), site.above
    return node


def _well_formed(build: Callable[[], _Node]) -> _Node | None:
    try:
        return build()
    except InputError:
        return None
