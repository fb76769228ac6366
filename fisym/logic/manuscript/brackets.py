"""Pairs the brackets and bars in a row of atoms."""

from dataclasses import replace
from itertools import pairwise

from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.commands import FUNCTIONS
from fisym.logic.syntax import MAX_NESTING

OPERANDS = ("letter", "number", "word", "bracket", "fraction", "root", "grid")

_BREAKS = ("gap", "cell", "row")
_LONE_BAR = "This bar has no partner. fisym cannot state a conditional, or the value at a point."


def paired(atoms: list[Atom]) -> list[Atom]:
    """Each pair becomes one atom, with the scripts of its closing half. A half on its own is a fault."""
    levels: list[list[Atom]] = [[]]
    for atom in atoms:
        opening = levels[-1][0] if len(levels) > 1 else None
        closes_bar = opening and opening.kind == atom.kind == "bar" and opening.text == atom.text
        if (atom.kind, atom.text) == ("close", ".") and not atom.scripts:
            # An empty closing half ends a brace that lists relations. Other brackets go on.
            if opening and opening.text == "{" and any(part.kind == "relation" for part in levels[-1]):
                inner = levels.pop()[1:]
                before = [part for part in levels[-1] if part.kind not in _BREAKS]
                if before and before[-1].kind == "relation":
                    raise opening.fault(
                        "fisym cannot state a value by cases. Give each case its own display."
                    )
                levels[-1] += inner
        elif atom.kind == "close" or (closes_bar and _ends_in_operand(levels[-1][1:])):
            while len(levels) > 1 and levels[-1][0].kind == "bar" and levels[-1][0].text != atom.text:
                _abandon(levels)
            if len(levels) > 1 and levels[-1][0].text == atom.text:
                first, *inner = levels.pop()
                levels[-1].append(_bracket(first, inner, atom, levels[-1]))
            else:
                levels[-1].append(replace(atom, kind="fault", text="This bracket closes none of its kind."))
        elif atom.kind in ("open", "bar"):
            if len(levels) > MAX_NESTING:
                raise atom.fault(f"Brackets may nest {MAX_NESTING} deep at most.")
            levels.append([atom])
        else:
            while atom.kind == "relation" and len(levels) > 1 and levels[-1][0].kind == "bar":
                _abandon(levels)
            levels[-1].append(atom)
    while len(levels) > 1:
        _abandon(levels)
    return levels[0]


def are_spaced(first: Atom, second: Atom) -> bool:
    """Whether two operands have more space between them than factors have. A function may have any."""
    is_function = first.kind == "word" and first.text.lower() in FUNCTIONS
    return first.kind in OPERANDS and second.kind in OPERANDS and second.is_apart and not is_function


def require_one_block(atoms: list[Atom]) -> list[Atom]:
    """Blocks are often parted by space alone, as in [A \\quad -B]."""
    places = [place for place, atom in enumerate(atoms) if atom.kind not in _BREAKS]
    for before, place in pairwise(places):
        first, second, breaks = atoms[before], atoms[place], {a.kind for a in atoms[before + 1 : place]}
        if second.is_sign("-") and "row" not in breaks and place + 1 < len(atoms):
            # The sign of a difference has as much space after it as before.
            is_even = atoms[place + 1].kind == "gap" or atoms[place + 1].is_apart
            second = second if is_even else replace(second, kind="number")
        if are_spaced(first, replace(second, space=r"\quad") if breaks else second):
            raise second.fault(
                r"This may start another block in a row of blocks. Put a comma, &, or \cdot before it."
            )
    return atoms


def _ends_in_operand(atoms: list[Atom]) -> bool:
    last = next((atom for atom in reversed(atoms) if atom.kind not in _BREAKS), None)
    return last is not None and last.kind in (*OPERANDS, "fault") and "operator" not in last.font


def _abandon(levels: list[list[Atom]]) -> None:
    opening, *inner = levels.pop()
    message = _LONE_BAR if opening.kind == "bar" else "This bracket is never closed."
    levels[-1] += [replace(opening, kind="fault", text=message), *inner]


def _bracket(opening: Atom, inner: list[Atom], closing: Atom, before: list[Atom]) -> Atom:
    if opening.scripts:
        return replace(opening, kind="fault", text="An opening bar has a script.")
    if opening.kind == "bar" and inner and inner[0].is_sign("+", "-") and before:
        previous = before[-1]
        if previous.kind == "letter" and len(before) > 1 and before[-2].text == "|":
            return replace(opening, kind="fault", text=r"These bars pair in two ways. Use \lvert and \rvert.")
    only = inner[0] if len(inner) == 1 else None
    if opening.text == "|" and only and only.kind == "bracket" and only.text == "|" and not only.scripts:
        return replace(only, text="‖", token=opening.token, scripts=closing.scripts)
    return replace(opening, kind="bracket", parts=[inner], scripts=closing.scripts)
