"""Reads a whole manuscript: each display becomes definitions, hypotheses or claims."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from fisym.errors import InputError, did_you_mean
from fisym.logic.language.claims import Statement
from fisym.logic.language.limits import holding_fixed
from fisym.logic.language.names import new_name as checked_name
from fisym.logic.manuscript.atoms import Layout
from fisym.logic.manuscript.brackets import paired
from fisym.logic.manuscript.commands import LETTERS
from fisym.logic.manuscript.contents import Contents
from fisym.logic.manuscript.declaring import lines_to_paste, shapes_of
from fisym.logic.manuscript.displays import Display, Scanner
from fisym.logic.manuscript.habits import habits_of
from fisym.logic.manuscript.operands import lone_name
from fisym.logic.manuscript.records import Manuscript, Note, Place
from fisym.logic.manuscript.scripts import named
from fisym.logic.manuscript.setting import PastLimit, Setting
from fisym.logic.manuscript.statements import Link, Outcome, Undeclared, is_trivial
from fisym.logic.manuscript.symbols import key_of
from fisym.logic.manuscript.tokens import Token, Unreadable, stream_of, texts, tokens_of
from fisym.logic.manuscript.tree import Tree
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.nodes import Term, Variable
from fisym.logic.terms.relations import Comparison, Relation
from fisym.logic.terms.setting import given

MAX_CLAIMS = 2_000
MAX_LEMMAS = 6
"""Earlier claims that the search for one proof may cite."""

_MODES = ("assume", "skip", "define")
_WORDS = ("let", "read", *_MODES)
_ORDER_SIGNS = (">", "<", r"\ge", r"\geq", r"\le", r"\leq", r"\geqslant", r"\leqslant")
_POSTULATE = 'If it is a postulate of the model, put "% fisym: assume" before it.'


@dataclass(eq=False)
class Entry:
    """One claim of a manuscript, or one thing in it that could not be read."""

    id: str
    place: Place
    is_labelled: bool = False
    statement: Statement | None = None
    fault: str = ""
    link_places: tuple[Place, ...] = ()
    remarks: tuple[str, ...] = ()
    advice: str = ""
    """What to add if it is refuted."""
    using: "tuple[Entry, ...]" = ()
    undeclared: list[Undeclared] = field(default_factory=list)
    terms: frozenset[Term] = frozenset()

    def read(self) -> Statement:
        if self.statement is None:
            raise InputError(f"Line {(*self.link_places, self.place)[0].line}: {self.fault}")
        return self.statement


def read_manuscript(path: str | os.PathLike[str]) -> tuple[Manuscript, list[Entry]]:
    reader = _Reader(path)
    reader.read()
    if not reader.entries:
        raise InputError(
            f"{path} has no claims: no display in it states more than a definition or a hypothesis."
        )
    reader.manuscript.claims = len(reader.entries)
    return reader.manuscript, list(reader.entries.values())


class _Reader:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.manuscript = Manuscript(os.fspath(path))
        self.entries: dict[str, Entry] = {}
        self._scanner, self._setting = Scanner(path), Setting()
        self._mode: Token | None = None
        """The comment that says what the next display is."""
        self._trees: list[Tree] = []
        self._defined_at: dict[str, Place] = {}

    def read(self) -> None:
        for item in self._scanner:
            if isinstance(item, Token):
                self._comment(item)
                continue
            mode, self._mode = self._mode and _word(self._mode)[0], None
            place = item.opening.place if isinstance(item, Display) else item.place
            if mode == "skip":
                self._note("skipped", place)
            elif isinstance(item, Display):
                self._display(item, mode or "")
            else:
                self._add("", place, fault=str(item))
        self._require_no_mode()
        self._explain_undeclared()
        habits = habits_of(self._trees, self._setting.scope, self._scanner.macros)
        habits.has_plain_order_signs = self.manuscript.habits.has_plain_order_signs
        habits.has_bars_for_determinants = self.manuscript.habits.has_bars_for_determinants
        self.manuscript.habits = habits

    def _require_no_mode(self) -> None:
        if self._mode:
            self._add(
                "", self._mode.place, fault=str(Unreadable("No display follows this comment.", self._mode))
            )

    def _note(self, kind: str, place: Place, *relations: Relation, label: str = "") -> None:
        for relation in relations or ((None,) if kind == "skipped" else ()):
            self.manuscript.notes.append(Note(kind, place, len(self.entries), relation, label))  # type: ignore[arg-type]

    def _add(self, label: str, place: Place, **details: object) -> Entry:
        name = first = label or f"line-{place.line}"
        copies = 1
        while name in self.entries:
            copies += 1
            name = f"{first}-{copies}"
        if len(self.entries) >= MAX_CLAIMS:
            raise PastLimit(f"{place}: A manuscript may have {MAX_CLAIMS:,} claims at most.")
        self.entries[name] = Entry(name, place, name == label, **details)  # type: ignore[arg-type]
        return self.entries[name]

    def _comment(self, comment: Token) -> None:
        (word, rest), place = _word(comment), comment.place
        try:
            if word in _MODES and not rest:
                self._require_no_mode()
                self._mode = comment
            elif word == "let":
                for part in filter(None, map(str.strip, rest.split(";"))) if rest else [""]:
                    self._let(part.removeprefix("let "), place)
            elif word == "define":
                term = self._setting.define_in_text(rest, place)
                self._note("defined", place, term.definition)
            elif word == "assume":
                self._note("assumed", place, *self._setting.assume_in_text(rest, place))
            elif word == "read":
                self._setting.settle(rest)
            elif word == "skip":
                raise InputError("skip stands alone. A reason may follow a second %.")
            else:
                advice = did_you_mean(word, _WORDS) or f" It starts with one of {', '.join(_WORDS)}."
                raise InputError(f"fisym cannot read this comment.{advice}")
        except PastLimit:
            raise
        except InputError as error:
            self._add("", place, fault=str(error if "\n" in str(error) else Unreadable(str(error), comment)))

    def _let(self, text: str, place: Place) -> None:
        names, colon, declaration = text.rpartition(":")
        if not colon or not names.strip():
            raise InputError('Write a declaration as "% fisym: let A, B: n x n pd".')
        faults = []
        for typed in re.split(r",(?![^{(]*[})])", names):
            try:
                self._declare(typed.strip(), declaration, place)
            except PastLimit:
                raise
            except InputError as error:
                faults.append(error)
        if faults:
            raise faults[0]

    def _declare(self, typed: str, declaration: str, place: Place) -> None:
        """A name as the claim language spells it, or as the manuscript does."""
        scope = self._setting.scope
        if re.search(r"[\\{(^']", typed) is None:
            name = checked_name(typed)
            if name in scope.pinned and not key_of(name).font:
                name += "_plain"
            self._setting.declare(name, declaration, place)
            return
        atom = lone_name(paired(Layout(self._scanner.macros.expanded(tokens_of(typed, place))).atoms), scope)
        if atom is None or named(atom, scope, defining=True).rest:
            raise InputError(f"{typed} is not one name.")
        symbol, own, _ = named(atom, scope, defining=True)
        name = checked_name(scope.name_for(symbol))
        self._setting.declare(name, declaration, place)
        scope.note_use(name, symbol, own)
        if symbol.font != ("plain",):
            scope.pinned.add(name)

    def _display(self, display: Display, mode: str) -> None:
        contents = Contents(display, self._setting, mode)
        for outcome in contents.outcomes:
            self._trees += [tree for side in outcome.trees for tree in side.walk() if tree.form != "name"]
            self._note_habits(outcome)
            if outcome.definition:
                place, label = contents.place_of(outcome.first_row), contents.label_of(outcome)
                self._defined_at.setdefault(outcome.definition.name, place)
                self._note("defined", place, outcome.definition.definition, label=label)
            elif isinstance(outcome.fault, Undeclared) and outcome.fault.defined:
                self._defined_at.setdefault(outcome.fault.defined, outcome.fault.place)
        claims: dict[int, list[tuple[Outcome, Link | None]]] = defaultdict(list)
        for outcome in contents.outcomes:
            if mode == "assume" and outcome.fault:
                stems = _stems(display.tokens, self._setting.scope.words)
                self._setting.lose_hypothesis(stems, outcome.fault.place)
            elif mode == "assume":
                relations = [link.relation for link in outcome.links if not is_trivial(link)]
                place = contents.place_of(outcome.first_row)
                self._setting.assume(relations, place)
                self._note("assumed", place, *relations, label=contents.label_of(outcome))
                continue
            for row, link in contents.rows_of(outcome):
                claims[row].append((outcome, link))
        for row, parts in sorted(claims.items()):
            self._claim(
                contents.labels.get(row, ""), contents.place_of(min(o.start(row) for o, _ in parts)), parts
            )

    def _note_habits(self, outcome: Outcome) -> None:
        habits = self.manuscript.habits
        for link in outcome.links:
            if isinstance(link.relation, Comparison) and link.relation.left.size != (ONE, ONE):
                habits.has_plain_order_signs |= link.sign.token.text in _ORDER_SIGNS
        names = (tree.parts[0] for side in outcome.trees for tree in side.walk() if tree.form == "bars")
        habits.has_bars_for_determinants |= any(
            t.form == "name" and t.value.term.size[0] != ONE for t in names
        )

    def _claim(self, label: str, place: Place, parts: list[tuple[Outcome, Link | None]]) -> None:
        outcomes = list(dict.fromkeys(outcome for outcome, _ in parts))
        if faults := [outcome.fault for outcome in outcomes if outcome.fault]:
            undeclared = [fault for fault in faults if isinstance(fault, Undeclared)]
            others = [fault for fault in faults if not isinstance(fault, Undeclared)]
            entry = self._add(label, place, fault=str(others[0]) if others else "", undeclared=undeclared)
            entry.link_places = ((others or faults)[0].place,)
            return
        links = [link for _, link in parts if link]
        relations = [link.relation for link in links]
        conditions = [relation for outcome in outcomes for relation in outcome.conditions]
        try:
            if conditions and len(outcomes) > 1:
                raise InputError("A condition needs exactly one claim beside it, under a label of its own.")
            tied = self._setting.bearing_on([*relations, *conditions])
            hypotheses = [*tied(False), *conditions]
            relations = [holding_fixed(relation, hypotheses) for relation in relations]
        except InputError as error:
            self._add(label, place, fault=str(error))
            return
        statement = Statement(given(*hypotheses), tuple(relations), widened=lambda: tied(True))
        first = relations[0]
        is_postulate = (
            isinstance(first, Comparison) and isinstance(first.left, Variable) and len(relations) == 1
        )
        terms = frozenset(term for relation in relations for term in relation.walk())
        self._add(
            label,
            place,
            statement=statement,
            link_places=tuple(link.sign.token.place for link in links),
            remarks=tuple(dict.fromkeys(remark for outcome in outcomes for remark in outcome.remarks)),
            advice=_POSTULATE if is_postulate else "",
            using=tuple(self._lemmas(statement, terms)),
            terms=terms,
        )

    def _lemmas(self, statement: Statement, terms: frozenset[Term]) -> list[Entry]:
        """The earlier claims that hold under these hypotheses and share most of their terms with this one."""
        hypotheses, variables = (
            set(statement.setting.hypotheses),
            {t for t in terms if isinstance(t, Variable)},
        )
        shares: dict[Entry, float] = {}
        for entry in reversed(self.entries.values()):
            if entry.statement and entry.terms and len(shares) < 100:
                own = entry.statement.links[0].variables
                if own and own <= variables and hypotheses.issuperset(entry.statement.setting.hypotheses):
                    shares[entry] = len(entry.terms & terms) / len(entry.terms)
        best = set(sorted(shares, key=shares.__getitem__, reverse=True)[:MAX_LEMMAS])
        return [entry for entry in reversed(shares) if entry in best]

    def _explain_undeclared(self) -> None:
        faults = list(dict.fromkeys(fault for entry in self.entries.values() for fault in entry.undeclared))
        shapes = shapes_of(faults, self._setting.scope)
        lost = {name: place for fault in faults for name, place in fault.lost.items()}
        shapes = {name: shape for name, shape in shapes.items() if name not in lost | self._defined_at}
        self.manuscript.declarations = lines_to_paste(shapes)
        for entry in self.entries.values():
            if entry.undeclared and not entry.fault:
                entry.fault = "\n".join(self._sentences(entry.undeclared, shapes))

    def _sentences(self, faults: list[Undeclared], shapes: dict[str, str]) -> Iterator[str]:
        names = {tree.value.text: tree.value.symbol for fault in faults for tree in fault.names}
        lost = {name: place for fault in faults for name, place in fault.lost.items()}
        missing = {name: shapes[name] for name in names if name in shapes}
        for name in names:
            if name in lost:
                # With names to declare, those are the likely cause of this too.
                sentence = f"{name} has no meaning, as what {lost[name]} says of it could not be read."
                yield from [] if missing else [sentence]
            elif name in self._defined_at:
                yield (
                    f"{name} has no meaning here. {self._defined_at[name]} defines it: "
                    f'for this place, write "% fisym: define {name} = ..." before the display.'
                )
            elif name not in missing:
                yield f"{name} is not declared."
        yield from dict.fromkeys(hint for fault in faults for hint in fault.hints)
        if missing:
            yield f"Not declared: {', '.join(missing)}. The formulas imply these shapes."
            yield from (f"    {line}" for line in lines_to_paste(missing))


def _word(comment: Token) -> tuple[str, str]:
    word, _, rest = " ".join(comment.text[1:].partition("%")[0].split()).partition(" ")
    return word.lower().rstrip(":."), rest


def _stems(tokens: list[Token], words: set[str]) -> set[str]:
    """The letters of a display, but not those of its prose, and those of these words that it spells."""
    text = "".join(texts(tokens))
    stream, letters = stream_of(tokens), set()
    while token := stream.next():
        if token.text in (r"\text", r"\mbox", r"\operatorname"):
            inner = stream.argument()
            stream.push(*(inner if len(inner) == 1 or "$" in texts(inner) else ()))
        elif token.text in LETTERS or token.text.isalpha():
            letters.add(LETTERS.get(token.text, token.text))
    return letters | {word for word in words if word in text}
