"""Which of the hypotheses of a suite or a manuscript bear on one claim."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import OMEGA
from fisym.logic.terms.nodes import Term, Variable, Zero, is_literal_zero
from fisym.logic.terms.notation import Size
from fisym.logic.terms.relations import Comparison, Property


class Mentions(NamedTuple):
    """The names that a formula rests on, through its definitions."""

    variables: frozenset[str]
    sizes: frozenset[str]
    counts: frozenset[str] = frozenset()
    """The dimensions that it uses as numbers."""
    holds_at_any_size: bool = False
    """For a hypothesis, that it is a plain property such as pd, which says nothing of dimensions."""


def bearing_on(claim: Mentions, hypotheses: Sequence[Mentions], widely: bool = False) -> list[int]:
    """The places of those that are tied to the claim, directly or through each other.

    `widely`, one shared dimension is a tie. That seldom matters, but J² = −I makes the order of J even.
    """
    variables, sizes = set(claim.variables), set(claim.sizes)

    def is_tied(hypothesis: Mentions) -> bool:
        if not hypothesis.variables:
            return not hypothesis.sizes or not sizes.isdisjoint(hypothesis.sizes)
        if not variables.isdisjoint(hypothesis.variables):
            return True
        # One on other matrices may restrict the claim's dimensions, as Q'Q = I orders two of them.
        shared = hypothesis.sizes & sizes
        restricts = len(shared) >= (1 if widely else 2) or not shared.isdisjoint(claim.counts)
        return restricts and not hypothesis.holds_at_any_size

    taken: set[int] = set()
    while more := [place for place, h in enumerate(hypotheses) if place not in taken and is_tied(h)]:
        taken.update(more)
        variables.update(*(hypotheses[place].variables for place in more))
        sizes.update(*(hypotheses[place].sizes for place in more))
    return sorted(taken)


def mentions(nodes: Sequence[Node]) -> Mentions:
    terms = {term for node in nodes for term in node.walk()}
    variables = frozenset(variable.name for node in nodes for variable in node.variables)
    counts = sizes_in(term for term in terms if isinstance(term, Size))
    return Mentions(variables, sizes_in(terms), counts, all(map(_is_plain_property, nodes)))


def _is_plain_property(node: Node) -> bool:
    match node:
        case Property(operands=[Variable()]):
            return node.name != "full-column-rank"
        case Comparison(operands=[Variable(), other]):
            return type(other) is Zero or is_literal_zero(other)
    return False


def sizes_in(terms: Iterable[Term]) -> frozenset[str]:
    sides = {side for term in terms for side in (term.args[:1] if isinstance(term, Size) else term.size)}
    return frozenset(symbol.name for side in sides for symbol in side.free_symbols if symbol != OMEGA)
