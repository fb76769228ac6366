"""Parts a display into its relations: at commas, at words such as "and", at gaps and at the ends of rows."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.brackets import OPERANDS, are_spaced
from fisym.logic.manuscript.commands import FUNCTIONS
from fisym.logic.manuscript.remarks import QUALIFYING, is_reason
from fisym.logic.manuscript.tokens import Unreadable

Role = Literal["claim", "where", "if", "as"]

_CONNECTIVES: dict[Role | Literal["and"], re.Pattern[str]] = {
    "and": re.compile(r"and|as well as|while|but"),
    "claim": re.compile(r"(and )?(so|hence|thus|therefore|then)( that)?|i\.e|that is|since|because"),
    "where": re.compile(r"where|with"),
    "if": re.compile(r"if|when(ever)?|provided( that)?|(for ?)?(all|any|every|each)|for"),
    "as": re.compile(r"as"),
}
_PROPERTY = re.compile(
    r"(?:is |are |has (?:a )?)?((?:(?:symmetric|diagonal|invertible|non-?singular|orthogonal|unit diagonal|"
    r"full column rank|positive[ -](?:semi[ -]?)?definite)(?:,? and |, | |$))+)"
)
_RANGE = re.compile(r"(?:^|(?<=[,_])|(?=f))(?:f_*)*(L(?:,L)*)=1(?:,2(?:,3)?)?,?…,?([LN23])(?=[,_]|$)")
_SKELETON = {"letter": "L", "number": "N", "gap": "_", "cell": "_", "row": "_", "word": "f", "prose": "f"}
_BINARY = ("+", "-", "·", "×", "*", "/", "⊗", "⊙")
_CONTINUES_OR_STARTS = (
    "This may continue the formula before it, or start another. "
    r"End that one with a comma, or join the two with + or \times."
)
_CONDITION_OR_CLAIM = (
    r"This may be a further condition or another claim. Join conditions by \text{ and } with no \quad, "
    "and give each claim its own row."
)


@dataclass(eq=False)
class Chain:
    """Sides with a sign between each two. A property has its words for a sign, and an empty last side."""

    first: Atom
    role: Role
    is_indented: bool
    is_listed: bool
    """Whether a comma alone parts it from the chain before."""
    follows_word: bool
    is_universal: bool
    """Whether it stands after "for all" or the like."""
    sides: list[list[Atom]] = field(default_factory=lambda: [[]])
    signs: list[Atom] = field(default_factory=list)
    fault: Unreadable | None = None
    last_row: int = 0
    follows_if: bool = False
    column: int | None = None
    """Where it starts, if another chain stands before it in its row."""

    @property
    def is_complete(self) -> bool:
        if self.signs and self.signs[-1].kind == "prose":
            return True
        return bool(self.signs and self.sides[-1] and not self.sides[-1][-1].is_sign(*_BINARY))


class Range(NamedTuple):
    """As in i, j = 1, ..., p."""

    letters: list[Atom]
    end: Atom


class Chains:
    def __init__(self, atoms: list[Atom], environment: str) -> None:
        self.chains: list[Chain] = []
        self.remarks: list[Atom] = []
        self.ranges: list[Range] = []
        self._is_one_formula = environment in ("multline", "dmath")
        self._atoms = self._without_ranges(atoms)
        self._has_sign = _signs_ahead(self._atoms)
        self._is_for_all = False
        self._role: Role = "claim"
        self._column = 0
        self._breaks: list[str] = ["row"]
        """Those since the last atom: gap, cell, row, stop for punctuation or a word, and a word's role."""
        for place, atom in enumerate(self._atoms):
            self._take(atom, place)
        for chain in self.chains:
            if not chain.is_complete and not chain.fault:
                faults = [atom for side in chain.sides for atom in side if atom.kind == "fault"]
                message = "A side of this relation is missing." if chain.signs else "This states no relation."
                chain.fault = (faults or chain.signs[-1:] or [chain.first])[0].fault(message)

    def _without_ranges(self, atoms: list[Atom]) -> list[Atom]:
        last = max((place for place, atom in enumerate(atoms) if atom.kind in OPERANDS), default=0)
        if atoms and atoms[last].kind == "bracket" and last and atoms[last - 1].kind in ("gap", "cell"):
            inner = atoms[last].parts[0]
            if _RANGE.fullmatch("".join(map(_skeleton, inner))):
                atoms = [*atoms[:last], *inner, *atoms[last + 1 :]]
        kept = list(atoms)
        for found in reversed(list(_RANGE.finditer("".join(map(_skeleton, atoms))))):
            self.ranges.append(Range(atoms[found.start(1) : found.end(1) : 2], atoms[found.start(2)]))
            del kept[found.start() : found.end()]
        return kept

    def _take(self, atom: Atom, place: int) -> None:
        chain = self.chains[-1] if self.chains else None
        if atom.kind in ("gap", "cell", "row"):
            if atom.kind == "row" and "word" not in self._breaks:
                self._role = "claim"
            self._breaks.append(atom.kind)
            self._column = 0 if atom.kind == "row" else self._column + (atom.kind == "cell")
        elif atom.is_sign(",", ";", ".") and not atom.scripts:
            self._breaks += ["stop"] if atom.text == "," else ["stop", "gap"]
        elif role := _connective(atom):
            if role != "and" or "row" in self._breaks:
                self._role = role if role != "and" else chain.role if chain else "claim"
            if role == "if":
                self._is_for_all = not atom.text.lower().startswith(("if", "when", "provided"))
            self._breaks += ["stop", "word", role]
            if atom.text.lower() in ("while", "but"):
                self._breaks.append("gap")
        elif chain and not chain.signs and (words := _property(atom)):
            self._add(chain, Atom("prose", words, atom.token, row=atom.row), is_sign=True)
        elif chain and chain.is_complete and self._is_remark(atom, place):
            self._remark(chain, atom, place)
        elif chain and "text" in atom.font and atom.kind == "word" and QUALIFYING.fullmatch(atom.text):
            chain.fault = chain.fault or atom.fault(f'fisym cannot state "{atom.text}".')
        else:
            if chain and chain.is_complete and atom.is_far_apart and self._has_sign[place]:
                self._breaks.append("gap")
            if not chain or (self._breaks and self._starts_chain(chain, atom, place)):
                chain = self._start(atom)
            elif self._may_leave(chain, atom, place):
                chain.fault = chain.fault or atom.fault(_CONTINUES_OR_STARTS)
            elif self._may_join_another(chain):
                chain.fault = chain.fault or atom.fault(
                    "This may continue either of two relations side by side. Give each its own rows."
                )
            self._add(chain, atom, is_sign=atom.kind == "relation")

    def _start(self, atom: Atom) -> Chain:
        breaks = self._breaks
        is_universal = self._role == "if" and self._is_for_all
        is_listed = breaks == ["stop"]
        chain = Chain(atom, self._role, self._is_indented, is_listed, "word" in breaks, is_universal)
        if "row" not in breaks and self.chains:
            chain.column, before = self._column, self.chains[-1]
            is_further = before.role == chain.role == "if" and before.signs
            if is_further and "if" in breaks and not before.follows_if and not is_universal:
                before.fault = before.fault or before.first.fault(_CONDITION_OR_CLAIM)
            elif is_further and "if" not in breaks and {"gap", "cell"} & set(breaks):
                chain.fault = atom.fault(_CONDITION_OR_CLAIM)
        chain.follows_if = "if" in breaks
        self.chains.append(chain)
        return chain

    def _may_leave(self, chain: Chain, atom: Atom, place: int) -> bool:
        """As in a = b\\; c = d, where the space may be that of a product."""
        is_between = chain.is_complete and chain.sides[-1] and are_spaced(chain.sides[-1][-1], atom)
        return bool(is_between) and not self._breaks and self._has_sign[place]

    def _may_join_another(self, chain: Chain) -> bool:
        """Whether the next atom stands below another chain than this, the last one."""
        if self._is_one_formula:
            return False
        if "row" in self._breaks:
            return chain.column is not None and self._column <= chain.column
        has_columns = self._breaks.count("cell") > 1 and chain.is_complete
        return has_columns and any(other.column for other in self.chains[:-1])

    def _remark(self, chain: Chain, atom: Atom, place: int) -> None:
        words = _wording(atom)
        is_begun = place > 0 and _is_words(self._atoms[place - 1])  # As after "by" in: by (3) and Woodbury.
        if QUALIFYING.search(words) or not (is_begun or is_reason(words)):
            chain.fault = chain.fault or atom.fault(
                r"These words may restrict the formula. Write a condition as \text{if } and a relation, "
                r"and a reason as \text{(by ...)}."
            )
        self.remarks.append(Atom("prose", words, atom.token, row=chain.last_row))

    def _add(self, chain: Chain, atom: Atom, *, is_sign: bool) -> None:
        if is_sign:
            if not chain.sides[-1]:
                chain.fault = chain.fault or atom.fault("Nothing stands on the left of this sign.")
            chain.signs.append(atom)
            chain.sides.append([])
        else:
            if "gap" in self._breaks:
                atom.space += r"\,"
            chain.sides[-1].append(atom)
        chain.last_row, self._breaks = atom.row, []

    @property
    def _is_indented(self) -> bool:
        """Whether the next atom is the first of its row, and stands right of the place of alignment."""
        return "row" in self._breaks and self._column > 0

    def _is_remark(self, atom: Atom, place: int) -> bool:
        """Words at the end of a row, apart from the formula."""
        is_apart = bool(self._breaks) or atom.is_apart or atom.kind in ("prose", "reference")
        if not (is_apart and _is_words(atom)):
            return False
        return all(_is_words(other) or _is_filler(other) for other in self._rest_of_row(place + 1))

    def _rest_of_row(self, start: int) -> list[Atom]:
        end = start
        while end < len(self._atoms) and self._atoms[end].kind != "row" and end - start < 2000:
            end += 1
        return self._atoms[start:end]

    def _starts_chain(self, chain: Chain, atom: Atom, place: int) -> bool:
        breaks = self._breaks
        if atom.kind == "relation" or (atom.is_sign(*_BINARY) and atom.text != "-"):
            return "word" in breaks
        if "stop" in breaks:
            return True
        if not chain.is_complete:
            is_left_side = not chain.signs and not chain.sides[-1][-1].is_sign(*_BINARY)
            goes_on = atom.is_sign("-") or self._is_indented or self._is_one_formula
            return is_left_side and not goes_on and breaks != ["cell"]
        rest = self._rest_of_row(place)
        has_sign = self._has_sign[place]
        following = [a for a in self._atoms[place + len(rest) :][:8] if a.kind not in ("gap", "cell", "row")]
        leads_to_sign = bool(following) and following[0].kind == "relation"
        is_minus = atom.is_sign("-")
        if "row" not in breaks:
            is_doubtful = is_minus and has_sign and "gap" in breaks
            starts = has_sign or not is_minus
        elif self._is_one_formula:
            is_doubtful, starts = has_sign and not is_minus, False
        elif not self._is_indented:
            is_doubtful, starts = False, has_sign or leads_to_sign or not is_minus
        elif chain.is_indented and "gap" not in breaks[breaks.index("row") :]:
            # Every row starts at the place of alignment, so that tells nothing.
            is_doubtful, starts = has_sign if is_minus else leads_to_sign and not has_sign, has_sign
        else:
            is_doubtful, starts = has_sign and not is_minus, False
        if is_doubtful:
            chain.fault = chain.fault or atom.fault(_CONTINUES_OR_STARTS)
        return starts and not is_doubtful


def _signs_ahead(atoms: list[Atom]) -> list[bool]:
    """For each atom, whether a relation follows in its row before the next gap or comma."""
    ahead = [False]
    for atom in reversed(atoms):
        ends = atom.kind in ("gap", "row") or atom.is_sign(",", ";")
        ahead.append(not ends and (ahead[-1] or atom.kind == "relation" or bool(_property(atom))))
    return ahead[::-1]


def _skeleton(atom: Atom) -> str:
    if atom.kind in ("word", "prose") and _connective(atom) != "if":
        return "?"
    if atom.kind == "number" and atom.text in ("1", "2", "3"):
        return atom.text
    signs = {"==": "=", ",": ",", ";": ",", ".": ",", "…": "…", "∀": "f"}
    return _SKELETON.get(atom.kind) or signs.get(atom.text, "?")


def _connective(atom: Atom) -> Role | Literal["and"] | None:
    if atom.is_sign("∀"):
        return "if"
    if atom.kind in ("word", "prose") and not atom.scripts:
        return next(
            (role for role, words in _CONNECTIVES.items() if words.fullmatch(atom.text.lower())), None
        )
    return None


def _property(atom: Atom) -> str:
    found = _PROPERTY.fullmatch(atom.text.lower()) if atom.kind in ("word", "prose") else None
    return found[1].replace(" and ", " ") if found else ""


def _is_words(atom: Atom) -> bool:
    if atom.kind == "bracket" and atom.text in "([" and not atom.scripts:
        inner = atom.parts[0]
        return any(map(_is_words, inner)) and all(_is_words(part) or _is_filler(part) for part in inner)
    is_word = atom.kind == "word" and "text" in atom.font and atom.text.lower() not in FUNCTIONS
    return atom.kind in ("prose", "reference") or (is_word and not atom.scripts and not atom.text.isupper())


def _wording(atom: Atom) -> str:
    if atom.kind == "bracket":
        return f"({' '.join(map(_wording, atom.parts[0]))})"
    return rf"\ref{{{atom.text}}}" if atom.kind == "reference" else atom.text


def _is_filler(atom: Atom) -> bool:
    return atom.kind in ("gap", "cell") or atom.is_sign(",", ";", ".")
