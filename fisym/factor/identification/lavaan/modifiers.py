"""Reads what stands before the * of a term: values, labels, starting values and bounds."""

import math
import re
from fractions import Fraction
from typing import NamedTuple

from fisym.errors import InputError
from fisym.factor.identification.linear import CONSTANT, NAME, NUMBER, Linear, constant, read_linear

QUOTED = r""""[^"]*"|'[^']*'"""

_KINDS = {"equal": "label"} | {kind: kind for kind in ("label", "fixed", "start", "lower", "upper")}
_MOST_VALUES = 1000
_DEEPEST = 20

Element = Fraction | str | None
"""A number, a label or NA."""


class Modifier(NamedTuple):
    kind: str
    values: tuple[Element, ...]
    """One for all groups, or one for each."""


def split(text: str, separators: str) -> list[str]:
    """Split outside brackets, quotes and numbers."""
    parts, depth, start = [], 0, 0
    for token in re.finditer(rf"{QUOTED}|{NUMBER}|{NAME}|\S", text):
        depth += (token[0] == "(") - (token[0] == ")")
        if depth == 0 and token[0] in separators:
            parts.append(text[start : token.start()])
            start = token.end()
    return [*parts, text[start:]]


def read_modifier(text: str) -> Modifier:
    if len(split(text, ",")) > 1:
        raise InputError("Write + between variables, and a point for decimals.")
    function, inside = _call(text)
    kind = _KINDS.get(function)
    values = tuple(_vector(f"c({inside})" if kind else text, _DEEPEST))
    has_label = any(isinstance(value, str) for value in values)
    if kind and has_label != (kind == "label"):
        raise InputError(f"{function}() takes {'a label in quotes' if kind == 'label' else 'numbers'}.")
    return Modifier(kind or ("label" if has_label else "fixed"), values)


def _call(text: str) -> tuple[str, str]:
    """The function and its arguments, if the text is one call."""
    call = re.fullmatch(rf"({NAME}) ?\((.*)\)", text.strip())
    return (call[1], call[2]) if call and len(split(text, "+-*/^")) == 1 else ("", "")


def _vector(text: str, depth: int) -> list[Element]:
    if not depth:
        raise InputError(f"A modifier may nest {_DEEPEST} deep at most.")
    function, inside = _call(text)
    parts = split(inside, ",")
    if function == "c":
        values = [value for part in parts for value in _vector(part, depth - 1)]
    elif (
        function == "rep" and len(parts) == 2 and (times := re.fullmatch(r" ?([1-9][0-9]{0,3}) ?", parts[1]))
    ):
        values = _vector(parts[0], depth - 1) * int(times[1])
    elif function in ("prior", "rv", "efa", "rep"):
        raise InputError(
            f"The modifier {function}() is not supported{' in this form' if function == 'rep' else ''}."
        )
    else:
        values = [_element(text.strip())]
    if len(values) > _MOST_VALUES:
        raise InputError(f"A modifier may have {_MOST_VALUES:,} values at most.")
    return values


def _element(text: str) -> Element:
    bare = text[1:-1].strip() if text.startswith("(") and text.endswith(")") else text
    if bare in ("NA", "Inf", "-Inf", "+Inf"):
        return None
    if re.fullmatch(QUOTED, bare):
        # lavaan keeps spaces only between double quotes.
        return bare[1:-1] if bare[0] == '"' else bare[1:-1].replace(" ", "")
    if re.fullmatch(NAME, bare) and bare != "pi" and not re.fullmatch(NUMBER, bare):
        return bare
    return read_linear(text, _named_number).get(CONSTANT, Fraction(0))


def _named_number(name: str) -> Linear:
    if name == "pi":
        return constant(Fraction(repr(math.pi)))
    raise InputError(f"Expected a number or one label before the variable, not arithmetic on {name}.")
