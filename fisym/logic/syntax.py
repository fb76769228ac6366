"""Reads a typed formula into a syntax tree through an allow-list. Nothing is ever evaluated."""

import ast
import re
import warnings
from collections import deque
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from fisym.errors import InputError

MAX_LENGTH = 20_000
MAX_NESTING = 50
MAX_DIGITS = 400

_ALLOWED = (
    *(ast.Expression, ast.BinOp, ast.UnaryOp, ast.Compare, ast.Call, ast.Name, ast.Constant),
    *(ast.Attribute, ast.List, ast.Load),
    *(ast.Add, ast.Sub, ast.Mult, ast.MatMult, ast.Div, ast.Pow, ast.USub, ast.UAdd),
    *(ast.Eq, ast.GtE, ast.Gt, ast.LtE, ast.Lt),
)
_ALLOWED_IN_CLAIMS = (*_ALLOWED, ast.NotEq, ast.Subscript, ast.Tuple, ast.keyword)
_TYPOGRAPHY = str.maketrans(
    {"−": "-", "–": "-", "·": "*", "⋅": "*", "×": "*", "≥": ">=", "≤": "<=", "⪰": ">=", "⪯": "<="}
    | {"≻": ">", "≺": "<", "≠": "!="}
)
_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789")
_SLIPS = (
    (r"\^", "Write ** for a power, not ^ (and X.T for a transpose, inv(X) for an inverse)."),
    (r"(?<![=<>!])(?<!fixed)(?<!fixed )(?<!at_zero)(?<!at_zero )=(?!=)", "Write == for an equation, not =."),
    (r"['’′ᵀ⊤]", "Write X.T for the transpose, not X'."),
    (r"⁻¹", "Write inv(X) for an inverse."),
    (r"[²³]", "Write ** for a power."),
    (r"(?<![\w\u0300-\u036f])(\d[\w.]*)?[₀-₉]", "Only a name can have a subscript."),
    (r"⊗", "Write kron(A, B) for the Kronecker product."),
    (r"[⊙∘]", "Write hadamard(A, B) for the entrywise product."),
    (r"[|‖]", "Write det(A), abs(c) or norm(A), with no bars."),
    (r"[#\\\"\x00]", "This character has no meaning in a formula."),
)


class Formula(NamedTuple):
    """A formula's text on one line, and its tree."""

    text: str
    tree: ast.expr

    def error(self, node: ast.expr, message: str) -> InputError:
        """An error that points at `node`."""
        start, end = self._span(node)
        return pointing(self.text, start, end, message)

    def error_between(self, left: ast.expr, right: ast.expr, message: str) -> InputError:
        """An error that points at the operator between two operands."""
        start, end = self._span(left)[1], self._span(right)[0]
        between = self.text[start:end]
        start += len(between) - len(between.lstrip(" )"))
        return pointing(self.text, start, start + len(between.strip(" ()")), message)

    def source(self, node: ast.expr) -> str:
        return self.text[slice(*self._span(node))]

    def number(self, node: ast.Constant) -> Fraction:
        """The exact value of a number as it was typed: 0.1 is 1/10."""
        typed = self.source(node)
        if not re.fullmatch(r"\.?\d[\d_.]*([eE][+-]?\d{1,3})?", typed) or len(typed) > MAX_DIGITS:
            raise self.error(node, f"Expected a decimal number of at most {MAX_DIGITS} digits.")
        return Fraction(Decimal(typed))

    def _span(self, node: ast.expr) -> tuple[int, int]:
        encoded = self.text.encode()  # The tree counts bytes.
        return len(encoded[: node.col_offset].decode()), len(encoded[: node.end_col_offset].decode())


def read_formula(typed: str, *, of_claim: bool = False) -> Formula:
    """Parse arithmetic, calls, attributes, lists and comparisons. The caller gives them their meaning.

    A claim may also have `!=`, indices and named arguments.
    """
    if len(typed) > MAX_LENGTH:
        raise InputError(f"The formula has {len(typed):,} characters, and the limit is {MAX_LENGTH:,}.")
    text = " ".join(typed.translate(_TYPOGRAPHY).split())
    if not text:
        raise InputError("The formula is empty.")
    for pattern, advice in _SLIPS:
        if slip := re.search(pattern, text):
            raise pointing(text, *slip.span(), advice)
    text = text.translate(_SUBSCRIPTS)
    _check_nesting(text)
    formula = Formula(text, _parse(text))
    allowed = _ALLOWED_IN_CLAIMS if of_claim else _ALLOWED
    # An operator has no place of its own in the text, so each part comes with the expression around it.
    pending: deque[tuple[ast.AST, ast.expr]] = deque([(formula.tree, formula.tree)])
    while pending:
        part, around = pending.popleft()
        place = part if isinstance(part, ast.expr) else around
        if not isinstance(part, allowed):
            raise formula.error(place, "This is not part of the formula language.")
        pending += [(child, place) for child in ast.iter_child_nodes(part)]
    return formula


def _check_nesting(text: str) -> None:
    depth = 0
    for position, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth > MAX_NESTING:
            raise pointing(text, position, position + 1, f"Brackets may nest {MAX_NESTING} deep at most.")


def _parse(text: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode="eval").body
    except SyntaxError as error:
        start = max((error.offset or len(text)) - 1, 0)
        touching = re.search(r"[\w)\]] +[\w(]|\)[\w(]|\b\d+[^\W\d_eE]", text)
        hint = " Write * between the factors of a product." if touching else ""
        cause = error.msg.partition(". Perhaps")[0]
        raise pointing(text, start, start + 1, f"Cannot read the formula: {cause}.{hint}") from None
    except (RecursionError, MemoryError):
        raise InputError("The formula chains too many operators. Name its parts with define.") from None
    except UnicodeError:
        raise InputError("The formula is not valid text.") from None


def pointing(text: str, start: int, end: int, message: str) -> InputError:
    first = max(0, start - 36)
    shown = text[first : first + 72]
    lead, tail = ("… " if first else ""), (" …" if first + 72 < len(text) else "")
    carets = "^" * max(1, min(end, first + 72) - start)
    return InputError(f"{message}\n    {lead}{shown}{tail}\n    {' ' * (len(lead) + start - first)}{carets}")
