"""A derivation before its steps are numbered, while there may still be several to choose from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from fisym.logic.kernel.theorems import Fact
from fisym.logic.terms.nodes import Identity, Number, as_scalar
from fisym.logic.terms.relations import Comparison, Relation
from fisym.present.explanation.building import is_zero, length, summands
from fisym.present.explanation.reasons import INVERSES, MERGED, ROOTS, pruned, reasons
from fisym.present.explanation.statements import is_equation
from fisym.prover.scope import Scope
from fisym.suite.records.proofs import Line, Part, Reason

Citation: TypeAlias = "Reason | Plan"

_SYMBOLS_PER_LINE = 30
_LEAP = 4
"""In lines, what it costs a reader that a step is the search's own."""
_PADDING = 2
_GROWTH = 2
"""In symbols. A line that grows by no more is easy to read in both directions."""
_MERGING = 60
"""In lines, what it costs a reader that several steps stand on one."""


class Link(NamedTuple):
    """A line. The kernel must be able to get it from `facts`, and the plans that it cites."""

    relation: Relation
    citations: Sequence[Citation]
    facts: Sequence[Fact]
    is_natural: bool = True
    """False for a step of the search's own, which is harder to follow than a substitution."""


Telling: TypeAlias = Callable[[], Sequence[Link] | None]
"""One way to tell a fact, which may turn out not to work."""


@dataclass(eq=False)
class Plan:
    statement: Relation
    links: Sequence[Link]
    assuming: tuple[Relation, ...] = ()
    fact: Fact | None = None
    keeps_its_direction: bool = False
    penalty: float = 0
    """In lines, for a step that no reader would think of."""

    def with_its_steps(self, seen: "set[Plan] | None" = None) -> "Iterator[Plan]":
        """Each plan once, after those that it cites."""
        seen = set() if seen is None else seen
        if self not in seen:
            seen.add(self)
            for step in self.steps:
                yield from step.with_its_steps(seen)
            yield self

    @property
    def steps(self) -> "list[Plan]":
        return [cited for link in self.links for cited in link.citations if isinstance(cited, Plan)]

    @property
    def cited(self) -> list[Citation]:
        """Itself, unless it only repeats a hypothesis or another step."""
        (link, *others), said = self.links, list(dict.fromkeys(self.links[0].citations))
        if others or len(said) != 1:
            return [self]
        repeated = said[0].statement if isinstance(said[0], Plan) else said[0].relation
        return [*said] if repeated is not None and str(repeated) == str(link.relation) else [self]

    @property
    def cost(self) -> float:
        """About how many lines it prints as, with its steps, and more for what is hard to follow."""
        return sum(plan.own_cost for plan in self.with_its_steps())

    @property
    def own_cost(self) -> float:
        lines = (
            1
            + width_cost(length(link.relation.operands[-1]))
            + _MERGING * (MERGED in link.citations)
            + _LEAP * (not link.is_natural)
            + _PADDING * (pads(link) or _carries_summands(link))
            for link in self.links
        )
        opening = self.links[0].relation.operands[0]
        is_a_side = any(opening == as_scalar(side) for side in self.statement.operands)
        return sum(lines) + self.penalty + (0 if is_a_side else width_cost(length(opening)) / 2)


def width_cost(symbols: float) -> float:
    """In lines. One that wraps is twice as hard to read."""
    width = symbols / _SYMBOLS_PER_LINE
    return width + max(width - 1, 0)


def as_parts(stated: Sequence[Plan]) -> tuple[Part, ...]:
    _put_steps_in_place(stated)
    places: dict[Plan, int] = {}
    by_statement: dict[tuple[Relation, tuple[Relation, ...]], int] = {}
    parts: list[Part] = []

    def numbered(citations: Iterable[Citation]) -> tuple[Reason, ...]:
        return pruned(
            Reason("part", relation=cited.statement, part=place(cited)) if isinstance(cited, Plan) else cited
            for cited in citations
        )

    def place(plan: Plan) -> int:
        key = plan.statement, plan.assuming
        if plan not in places and (plan in stated or key not in by_statement):
            lines = tuple(Line(link.relation, numbered(link.citations)) for link in plan.links)
            places[plan] = by_statement[key] = len(parts)
            parts.append(Part(plan.statement, lines, plan.assuming, stated=plan in stated))
        return places.get(plan, by_statement[key])

    for plan in stated:
        place(plan)
    return tuple(parts)


def _put_steps_in_place(stated: Sequence[Plan]) -> None:
    """A step that only one line cites, and that this line only repeats, goes in that line's place."""
    seen: set[Plan] = set()
    plans = [step for plan in stated for step in plan.with_its_steps(seen)]
    citations = (cited for plan in plans for link in plan.links for cited in link.citations)
    uses = Counter(cited for cited in (*stated, *citations) if isinstance(cited, Plan))

    def in_place_of(link: Link, plan: Plan) -> Sequence[Link]:
        beside_names = [c for c in link.citations if isinstance(c, Plan) or c.kind != "definition"]
        step = beside_names[0] if len(beside_names) == 1 else None
        if isinstance(step, Plan) and uses[step] == 1 and step.assuming == plan.assuming:
            first, last = step.links[0].relation, step.links[-1].relation
            ends = [str(first.operands[0]), str(last.operands[-1])]
            if all(is_equation(line.relation) for line in (link, *step.links)):
                sides = list(map(str, link.relation.operands))
                if ends == sides or (ends == sides[::-1] and not step.keeps_its_direction):
                    return step.links if ends == sides else backwards(step.links)
        return [link]

    for plan in plans:
        plan.links = [line for link in plan.links for line in in_place_of(link, plan)]


def in_one_go(scope: Scope, fact: Fact) -> list[Citation]:
    return [*reasons(scope, fact, {}), MERGED]


def cases_of(scope: Scope, facts: Sequence[Fact]) -> tuple[Relation, ...]:
    """What the facts suppose, beyond the claim's hypotheses."""
    return tuple(sorted({h for fact in facts for h in fact.hypotheses} - scope.assumed.keys(), key=str))


def backwards(links: Sequence[Link]) -> list[Link]:
    return [link._replace(relation=_reversed(link.relation)) for link in reversed(links)]


def _reversed(relation: Relation) -> Relation:
    assert isinstance(relation, Comparison)
    return Comparison(relation.sign.replace(">", "<"), relation.right, relation.left)


def pads(link: Link) -> bool:
    """Whether it adds a zero or multiplies by a one."""
    if not is_equation(link.relation):
        return False
    left, right = link.relation.operands
    if is_zero(left) or (set(summands(left)) < set(summands(right)) and link.citations):
        return True
    is_padding = all(map(_cancels, link.citations)) or any(map(_vanishes, link.citations))
    return length(right) > length(left) + _GROWTH and bool(link.citations) and is_padding


def _vanishes(citation: Citation) -> bool:
    relation = citation.statement if isinstance(citation, Plan) else citation.relation
    return relation is not None and is_equation(relation) and any(map(is_zero, relation.operands))


def _cancels(citation: Citation) -> bool:
    if not isinstance(citation, Plan) and (citation in (INVERSES, ROOTS) or citation.kind == "inverse"):
        return True
    relation = citation.statement if isinstance(citation, Plan) else citation.relation
    if relation is None or not is_equation(relation):
        return False
    return any(is_zero(side) or type(side) in (Identity, Number) for side in relation.operands)


def _carries_summands(link: Link) -> bool:
    """Whether it is an inequality with several terms that are only copied from one side to the other."""
    if not isinstance(link.relation, Comparison) or is_equation(link.relation):
        return False
    left, right = (set(summands(side)) for side in link.relation.operands)
    return len(left & right) > 1
