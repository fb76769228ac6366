"""Reads the chains of one display, its definitions first, and says under which label each link falls."""

from collections.abc import Iterator

from fisym.logic.language.names import new_name as checked_name
from fisym.logic.manuscript.atoms import Atom, Layout
from fisym.logic.manuscript.brackets import paired
from fisym.logic.manuscript.building import at
from fisym.logic.manuscript.chains import Chain, Chains
from fisym.logic.manuscript.conditions import as_hypotheses, bound_names, with_conditions
from fisym.logic.manuscript.displays import Display
from fisym.logic.manuscript.limits import is_limit, read_limit
from fisym.logic.manuscript.records import Place
from fisym.logic.manuscript.setting import Setting
from fisym.logic.manuscript.statements import (
    Link,
    NewName,
    Outcome,
    PrimeInDoubt,
    Reading,
    Undeclared,
    new_name,
    read_chain,
    read_distribution,
    with_subject,
)
from fisym.logic.manuscript.symbols import key_of
from fisym.logic.manuscript.tokens import Unreadable

MAX_RELATIONS = 200


class Contents:
    def __init__(self, display: Display, setting: Setting, mode: str) -> None:
        self._setting, self._scope, self._mode = setting, setting.scope, mode
        self._places = {0: display.opening.place}
        self.labels: dict[int, str] = {}
        try:
            if display.fault:
                raise display.fault
            layout = Layout(display.tokens, display.environment)
            self.labels = layout.labels
            for atom in layout.atoms:
                if atom.kind != "row":
                    self._places.setdefault(atom.row, atom.token.place)
            self.outcomes = self._read(Chains(paired(layout.atoms), display.environment), display)
        except Unreadable as fault:
            found = [t.text[len(r"\label{") : -1] for t in display.tokens if t.text.startswith(r"\label{")]
            self.labels = self.labels or dict(enumerate(found))
            self.outcomes = [Outcome(0, max(self.labels, default=0), fault)]

    def place_of(self, row: int) -> Place:
        return self._places.get(row, self._places[0])

    def _labelled_rows(self, outcome: Outcome) -> list[int]:
        return [row for row in sorted(self.labels) if outcome.first_row <= row <= outcome.last_row]

    def label_of(self, outcome: Outcome) -> str:
        return next((self.labels[row] for row in self._labelled_rows(outcome)), "")

    def rows_of(self, outcome: Outcome) -> Iterator[tuple[int, Link | None]]:
        """A label takes the links up to its row, and the last label the rest too. A fault is under each."""
        rows = self._labelled_rows(outcome) or [outcome.first_row]
        if outcome.fault:
            yield from ((row, None) for row in rows)
        for link in outcome.links:
            row = next((row for row in rows if row >= link.sign.row), rows[-1])
            outcome.starts.setdefault(row, link.sign.row if outcome.starts else outcome.first_row)
            yield row, link

    def _read(self, parted: Chains, display: Display) -> list[Outcome]:
        if not parted.chains:
            raise Unreadable("This display states nothing.", display.opening)
        if sum(len(chain.sides) for chain in parted.chains) > 2 * MAX_RELATIONS:
            raise Unreadable(f"A display may have {MAX_RELATIONS} relations at most.", display.opening)
        listed = _with_subjects(parted.chains)
        bound = bound_names(parted.ranges, listed, self._scope)
        chains = [chain for chain in listed if not _is_quantifier(chain)]
        outcomes = {chain: Outcome(chain.first.row, chain.last_row, chain.fault) for chain in chains}
        self._define(outcomes)
        for chain, following in zip(chains, [*chains[1:], None], strict=True):
            outcome = outcomes[chain]
            if not (outcome.fault or outcome.definition or chain.role == "as"):
                approach = following if following and following.role == "as" else None
                try:
                    self._state(chain, approach, outcome)
                except Unreadable as fault:
                    self._fail(outcome, fault)
        for remark in parted.remarks:
            for outcome in outcomes.values():
                if outcome.first_row <= remark.row <= outcome.last_row:
                    outcome.remarks.append(f"The remark {remark.text[:60]!r} is not read.")
        if self._mode == "assume":
            as_hypotheses(outcomes, bound)
            main = list(outcomes.values())
        else:
            main = with_conditions(outcomes, bound, self._setting)
        if not main:
            raise Unreadable("This display states nothing.", display.opening)
        return main

    def _define(self, outcomes: dict[Chain, Outcome]) -> None:
        """In any order: one waits for another whose name it uses."""
        waiting: dict[str, tuple[Chain, NewName]] = {}
        for chain, outcome in outcomes.items():
            try:
                is_free = chain.role in ("claim", "where") and all(chain.sides[:1]) and not is_limit(chain)
                new = new_name(chain, self._scope, redefining=self._mode == "define") if is_free else None
            except Unreadable as fault:
                outcome.fault = outcome.fault or fault
                continue
            if new and outcome.fault:
                self._setting.lose(new.name, outcome.fault.place)
            elif new and key_of(new.name) not in map(key_of, waiting):
                waiting[new.name] = chain, new
        under_way: set[str] = set()
        while waiting:
            name, (chain, new) = next(iter(waiting.items()))
            try:
                self._define_one(chain, new, outcomes[chain])
            except Unreadable as fault:
                needed = {tree.value.text for tree in fault.names} if isinstance(fault, Undeclared) else set()
                if name in needed:
                    del waiting[name]  # It is no definition, but a relation with an undeclared name.
                    continue
                if (first := needed & waiting.keys() - under_way) and name not in under_way:
                    under_way.add(name)
                    waiting = {other: waiting[other] for other in sorted(first)} | waiting
                    continue
                self._fail(outcomes[chain], fault)
                if isinstance(fault, Undeclared):
                    fault.defined = name
                self._setting.lose(name, fault.place)
            del waiting[name]

    def _define_one(self, chain: Chain, new: NewName, outcome: Outcome) -> None:
        at(new.atom, checked_name, new.name)
        reading, links = read_chain(chain, self._scope, new)
        body = reading.terms[max(new.side - 1, 0)]
        outcome.definition = at(new.atom, self._setting.define, new.name, body, new.atom.token.place)
        self._scope.note_use(new.name, new.symbol, new.atom)
        _keep(outcome, reading, links)

    def _state(self, chain: Chain, approach: Chain | None, outcome: Outcome) -> None:
        if self._mode == "define" and chain.role != "if":
            raise chain.first.fault("A definition has one name on its left.")
        if is_limit(chain):
            if self._mode == "assume" or chain.role != "claim":
                raise chain.first.fault("A limit can be claimed, but not assumed.")
            if approach and approach.fault:
                raise approach.fault
            _keep(outcome, *read_limit(chain, approach, self._scope))
        elif approach:
            raise approach.first.fault('Only a limit can stand before "as".')
        elif chain.signs[0].text == "∼":
            if self._mode != "assume":
                raise chain.signs[0].fault(
                    'A distribution can only be assumed. Put "% fisym: assume" before it.'
                )
            _keep(outcome, *read_distribution(chain, self._scope))
        else:
            _keep(outcome, *read_chain(chain, self._scope, None))
            if self._mode != "assume" and (signs := [s for s in chain.signs if s.text in (":=", "=:")]):
                raise signs[0].fault(
                    'This defines no new name. To redefine a name, put "% fisym: define" before it.'
                )
            if chain.role == "where" and self._mode != "assume" and outcome.links:
                outcome.links = []
                raise chain.first.fault(
                    r"This defines no new name, so it may be a condition or a claim. "
                    r"Write \text{if} or \text{and}."
                )
            if not outcome.links and chain.role == "claim" and self._mode != "assume":
                raise chain.first.fault('This states only a shape. Put "% fisym: assume" before it.')

    def _fail(self, outcome: Outcome, fault: Unreadable) -> None:
        outcome.fail(fault)
        if isinstance(fault, PrimeInDoubt):
            self._setting.lose(fault.name, fault.place)


def _keep(outcome: Outcome, reading: Reading, links: list[Link]) -> None:
    outcome.trees, outcome.links, outcome.remarks = reading.trees, links, list(reading.remarks)


def _is_name(side: list[Atom]) -> bool:
    return len(side) == 1 and side[0].kind == "letter"


def _is_quantifier(chain: Chain) -> bool:
    """As "for all x", which every claim says anyway."""
    return chain.is_universal and not chain.signs and _is_name(chain.sides[0])


def _are_bounds(first: Chain, second: Chain) -> bool:
    """As in 0 < a, c < 1."""
    signs = {sign.text[0] for sign in (*first.signs, *second.signs)}
    is_bound = len(first.signs) == 1 and [atom.kind for atom in first.sides[0]] == ["number"]
    return is_bound and _is_name(first.sides[1]) and signs in ({"<"}, {">"})


def _with_subjects(chains: list[Chain]) -> list[Chain]:
    """In "A, B > 0" the relation holds of both."""
    result: list[Chain] = []
    for chain in reversed(chains):
        last = result[-1] if result else None
        is_listed = last and last.is_listed and len(last.signs) == 1 and _is_name(last.sides[0])
        if last and is_listed and not chain.signs and _is_name(chain.sides[0]):
            chain = with_subject(chain, last)
        elif last and is_listed and _are_bounds(chain, last):
            last.fault = last.first.fault(r"Both bounds may hold of both names. Part the relations by \quad.")
        result.append(chain)
    return result[::-1]
