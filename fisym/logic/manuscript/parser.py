"""Gives one side of a relation its structure: sums, products by juxtaposition, and functions."""

from collections import deque
from collections.abc import Collection
from dataclasses import replace
from typing import Literal

from fisym.logic.manuscript.atoms import NO_BASE, Atom
from fisym.logic.manuscript.brackets import OPERANDS, paired, require_one_block
from fisym.logic.manuscript.commands import NO_MEANING
from fisym.logic.manuscript.operands import (
    applied,
    function_named,
    read_name,
    read_number,
    with_scripts,
    with_words,
)
from fisym.logic.manuscript.scope import Scope
from fisym.logic.manuscript.scripts import lowered, named, raised
from fisym.logic.manuscript.tokens import Token
from fisym.logic.manuscript.tree import Tree, call, product
from fisym.logic.terms.base import MAX_DEPTH
from fisym.logic.terms.dimensions import ONE

Reach = Literal["usual", "short", "long", "column"]
"""How far an argument reaches. Usually over a whole product, or over one pair of brackets if it starts with
them. Where that is in doubt, `short` takes one factor. `long` goes on after the brackets.
`column` is as `usual`, but with the diag of a matrix as a column."""

_GROUPING = ("(", "[", "{")
_INFIX = {"⊗": "kron", "⊙": "hadamard"}
# By everyone's convention, tr AB is tr(AB).
_OF_PRODUCTS = ("tr", "rank", "vec", "mean")
# A power after the brackets of these applies to the value, or comes to the same.
_BEFORE_SCRIPTS = ("det", "diag", "blockdiag", "diagvec", "vec", "cov", "corr", "abs")
_TRANSPOSING = ("prime", "transpose", "star")
_INSIDE_OR_OUTSIDE = "This may stand inside or outside the function before it. Use brackets."
_SIGN_ADVICE = {
    "…": NO_MEANING[r"\dots"],
    "given": NO_MEANING[r"\mid"],
    "∂": r"Write a derivative with \frac.",
}

Row = deque[Atom]


class Parser:
    def __init__(self, scope: Scope, reach: Reach = "usual", odd: Collection[Token] = ()) -> None:
        """The operators at `odd` take the reading that `reach` does not give them."""
        self._scope, self._reach, self._odd = scope, reach, odd
        self._depth = 0
        self.doubts: dict[Token, Atom] = {}
        """The operators that have two equally good readings."""
        self.may_be_long = self.has_diagonal = False

    def _chooses(self, reach: Reach, operator: Atom) -> bool:
        self.doubts[operator.token] = operator
        return (self._reach == reach) != (operator.token in self._odd)

    def side(self, atoms: list[Atom], owner: Atom) -> Tree:
        """`atoms` have their brackets paired. `owner` is blamed if there are none."""
        kept: list[Atom] = []
        for before, atom in zip([owner, *atoms], atoms, strict=False):
            if atom.kind not in ("gap", "cell", "row"):
                kept.append(replace(atom, space=r"\quad") if before.kind == "gap" else atom)
        row = deque(with_words(kept, self._scope))
        tree = self._sum(row, owner)
        if row:
            raise _misplaced(row[0])
        return tree

    def inside(self, atoms: list[Atom], owner: Atom) -> Tree:
        return self.side(paired(atoms), owner)

    def arguments(self, bracket: Atom, *separators: str) -> list[Tree]:
        groups: list[list[Atom]] = [[]]
        for atom in bracket.parts[0]:
            if atom.is_sign(",", *separators) and not atom.scripts:
                groups.append([])
            else:
                groups[-1].append(atom)
        return [self.side(group, bracket) for group in groups]

    def _sum(self, row: Row, owner: Atom) -> Tree:
        summands: list[Tree] = []
        while not summands or (row and row[0].is_sign("+", "-")):
            sign = _take(row, "+", "-")
            if sign and sign.text == "+" and row and row[0].is_sign("+"):
                _take(row, "+")  # Repeated after the end of a row.
            inner = _take(row, "-") if sign and sign.text == "+" else None
            summand = self._infix(row, sign or owner)
            is_negative = inner or (sign and sign.text == "-")
            summands.append(Tree("negative", summand.atom, (summand,)) if is_negative else summand)
        return Tree("sum", summands[0].atom, tuple(summands)) if len(summands) > 1 else summands[0]

    def _infix(self, row: Row, owner: Atom) -> Tree:
        left = self._product(row, owner)
        first = None
        while sign := _take(row, *_INFIX):
            first = first or sign
            if sign.text != first.text:
                raise sign.fault("Brackets must say which of ⊗ and ⊙ comes first.")
            right = self._product(row, sign)
            has_product = max(len(_matrices(left)), len(_matrices(right))) > 1
            if sign.text == "⊙" and has_product and self._chooses("short", sign):
                left = [*left[:-1], call("hadamard", sign, left[-1], right[0]), *right[1:]]
            else:
                left = [call(_INFIX[sign.text], sign, product(left), product(right))]
        return product(left)

    def _product(self, row: Row, owner: Atom) -> list[Tree]:
        factors = [self._factor(row, owner)]
        while row:
            if sign := _take(row, "·", "×", "*"):
                if row and row[0].is_sign(sign.text):
                    _take(row, sign.text)  # Repeated after the end of a row.
                minus = _take(row, "-")
                factor = self._factor(row, sign)
                factor = Tree("negative", minus, (factor,)) if minus else factor
                if sign.text == "·" and len(factors) == 1 and _is_column(factors[0]) and _is_column(factor):
                    factor = call("inner", sign, factors.pop(), factor)
                factors += [call("star", sign, factors.pop(), factor)] if sign.text == "*" else [factor]
            elif sign := _take(row, "/"):
                factors = [Tree("quotient", sign, (product(factors), self._factor(row, sign)))]
                if row and _starts_factor(row[0]):
                    raise row[0].fault(r"This may stand above or below the slash. Use brackets or \frac.")
            elif _starts_factor(row[0]):
                _require_product(factors[-1], row[0])
                factors.append(self._factor(row, owner))
            else:
                break
        return factors

    def _factor(self, row: Row, owner: Atom) -> Tree:
        if not row:
            raise owner.fault("Something is missing after this, or inside it.")
        self._depth += 1
        if self._depth > MAX_DEPTH // 2:
            raise row[0].fault(f"A formula may nest {MAX_DEPTH // 2} deep at most.")
        function = self._function(row)
        atom = row.popleft()
        if not function and row and not self._is_exponential(atom) and (name := applied(atom, row[0])):
            if [item.value for item in raised(atom)] == [-1] and self._is_scalar(name):
                raise atom.fault(
                    "This may be the inverse function or the reciprocal. For that, write f(x)^{-1}."
                )
            atom = name
            row.popleft()
        tree = self._call(function, atom, row) if function else self._operand(atom)
        self._depth -= 1
        return tree

    def _operand(self, atom: Atom) -> Tree:
        scope = self._scope
        match atom.kind:
            case "letter" if self._is_exponential(atom):
                return call("exp", atom, self.inside(atom.scripts[0].atoms, atom))
            case "letter" | "word" if "operator" not in atom.font or scope.find(named(atom, scope).symbol):
                return read_name(atom, scope)
            case "word":
                raise atom.fault(f"fisym does not know the function {atom.text}.")
            case "number":
                return read_number(atom, scope)
            case "bracket" if atom.text == "‖":
                return self._norm(atom)
            case "bracket":
                tree = self._bracket(atom)
            case "fraction" if self._is_derivative(atom):
                tree = self._gradient(atom, self.inside(atom.parts[0][1:], atom))
            case "fraction":
                tree = Tree("quotient", atom, tuple(self.inside(part, atom) for part in atom.parts))
            case "root":
                tree = call("sqrt", atom, self.inside(atom.parts[0], atom))
            case "grid":
                cells = [self.side(require_one_block(paired(cell)), atom) for cell in atom.parts]
                tree = Tree("block", atom, tuple(cells), int(atom.text))
            case _:
                raise _misplaced(atom)
        return with_scripts(tree, atom, raised(atom), scope)

    def _is_scalar(self, name: Atom) -> bool:
        term = self._scope.meaning(named(name, self._scope).symbol)
        return term is not None and term.shape is None

    def _is_exponential(self, atom: Atom) -> bool:
        if atom.text != "e" or len(atom.scripts) != 1 or lowered(atom) or atom.accents or "bold" in atom.font:
            return False
        marks = [mark for mark in atom.scripts[0].atoms if mark.is_sign("'", "⊤", "*") or mark.text == "T"]
        is_marked = len(marks) == len(atom.scripts[0].atoms)
        return not is_marked and not self._scope.spelled("e")

    def _bracket(self, atom: Atom) -> Tree:
        if atom.text in "([|":
            require_one_block(atom.parts[0])
        parts = self.arguments(atom, *{"[": (":", "given"), "(": (":",)}.get(atom.text, ()))
        if atom.text == "⟨" and len(parts) == 2:
            return call("inner", atom, *parts)
        if atom.text in "([" and len(parts) > 1:
            return Tree("block", atom, tuple(parts), len(parts))
        if len(parts) > 1 or atom.text == "⟨":
            raise atom.fault("These brackets may be a set, a mean or a list, which fisym cannot state.")
        return (
            Tree("bars", atom, (parts[0],), self._scope.readings.get("bars"))
            if atom.text == "|"
            else parts[0]
        )

    def _norm(self, atom: Atom) -> Tree:
        kind = "".join(part.text for script in lowered(atom) for part in script).lower()
        default = {"frobenius": "frobenius", "spectral": "norm", None: "unmarked norm"}
        norms = {"": default[self._scope.readings.get("norm")], "2": "norm", "op": "norm"}
        norms |= dict.fromkeys(("f", "fro", "frob"), "frobenius")
        if kind not in norms:
            raise atom.fault("Of norms, fisym knows the Euclidean or spectral one, and Frobenius's.")
        tree = call(norms[kind], atom, self.side(atom.parts[0], atom))
        return with_scripts(tree, atom, raised(atom), self._scope, lower=False)

    def _is_derivative(self, atom: Atom) -> bool:
        is_marked = all(part and part[0].text in ("∂", "d") and not part[0].scripts for part in atom.parts)
        if not is_marked or len(atom.parts[1]) < 2:
            return False
        sign = atom.parts[1][0]
        if sign.text == "∂" or "roman" in sign.font or not self._scope.spelled("d"):
            return True
        if atom.parts[1][1].kind == "letter" and not any(part.kind == "sign" for part in atom.parts[0][1:2]):
            raise atom.fault(
                r"This may be a derivative or a quotient, as d is a name. Write \partial or \cdot."
            )
        return False

    def _gradient(self, atom: Atom, function: Tree) -> Tree:
        by = atom.parts[1][1:] if atom.kind == "fraction" else [a for script in lowered(atom) for a in script]
        variable = self.inside(by, atom)
        if variable.form == "transpose":
            return Tree("transpose", atom, (call("grad", atom, function, *variable.parts),), variable.value)
        return call("grad", atom, function, variable)

    def _function(self, row: Row) -> str:
        """The function that the next atom names, if any."""
        atom = row[0]
        if atom.is_sign("∇") or (
            atom.kind == "fraction" and self._is_derivative(atom) and len(atom.parts[0]) == 1
        ):
            return "grad"
        return function_named(atom, row[1] if len(row) > 1 else None, self._scope)

    def _call(self, function: str, atom: Atom, row: Row) -> Tree:
        outer = raised(atom)
        if any(item.kind != "power" or (item.value < 0 and function != "diag") for item in outer):
            raise atom.fault("This superscript may belong to the function or to its value.")
        if outer and function == "grad":
            raise atom.fault("Of derivatives, fisym reads only the first.")
        if not row:
            raise atom.fault("This function lacks its argument.")
        bracket = row[0] if row[0].kind == "bracket" and row[0].text in _GROUPING else None
        if bracket and self._is_whole_argument(function, atom, row):
            if function in ("rank", "det", "diag", "blockdiag", "vec"):
                require_one_block(bracket.parts[0])
            parts = self.arguments(row.popleft())
        else:
            bracket, parts = None, [self._reaching_argument(function, atom, row)]
        if function == "cov" and len(parts) > 1 and atom.text.lower() != "cov":
            raise atom.fault("This may be the covariance of the two, or the variance of both together.")
        if function == "grad" and len(parts) == 1:
            tree = self._gradient(atom, parts[0])
        elif function == "cov" and len(parts) == 2 and parts[1].form == "transpose":
            tree = call(function, atom, parts[0], *parts[1].parts)
        else:
            self.has_diagonal |= function == "diag"
            is_column = function == "diag" and self._reach == "column"
            tree = call("diag as column" if is_column else function, atom, *parts)
        if bracket and bracket.scripts:
            is_clear = function in _BEFORE_SCRIPTS or function == "grad" or parts[0].form in _SIMPLE
            # The variances of least squares are often written diag(X'X)⁻¹.
            is_inverse = [item.value for item in raised(bracket)] == [-1]
            is_of_inverse = function == "diag" and is_inverse and _is_gram(parts[0])
            if not is_clear or is_of_inverse or (function == "mean" and parts[0].form in _SIMPLE):
                raise bracket.fault(
                    f"The script after these brackets may apply inside {atom.text} or to its value. "
                    "Add a pair of brackets."
                )
            tree = with_scripts(tree, bracket, raised(bracket), self._scope)
        return with_scripts(tree, atom, outer, self._scope, lower=False)

    def _is_whole_argument(self, function: str, atom: Atom, row: Row) -> bool:
        """Whether the brackets that start the row are the function's own."""
        bracket, goes_on = row[0], len(row) > 1 and _starts_factor(row[1])
        is_transposed = any(item.kind in _TRANSPOSING for item in raised(bracket))
        if function == "mean":
            is_pair = goes_on and row[1].kind == "bracket" and raised(row[1])
            is_square = [item.value for item in raised(bracket)] == [2] and _is_sum(bracket)
            return not (is_square or (_is_sum(bracket) and (is_pair or (is_transposed and goes_on))))
        # A sum needs its brackets anyway, so they do not show where an argument ends.
        is_factor = bracket.text == "(" and _is_sum(bracket)
        is_ratio = len(row) > 2 and row[1].is_sign("/") and row[2].text == "(" and _is_sum(row[2])
        if function in ("log", "grad") and is_factor and is_ratio:
            raise row[1].fault(_INSIDE_OR_OUTSIDE)
        if function == "grad" and bracket.scripts and not is_transposed:
            return False
        is_log_of_product = function == "log" and is_factor and goes_on and row[1].text == "("
        if not (is_log_of_product or (goes_on and function in ("tr", "det", "rank", "grad"))):
            return True
        self.may_be_long = True
        if is_transposed and function != "grad":
            return False
        if is_factor and not self._function(deque(list(row)[1:3])):
            return not self._chooses("long", atom)
        return self._reach != "long"

    def _reaching_argument(self, function: str, atom: Atom, row: Row) -> Tree:
        """One with no brackets of its own. It ends at the next function."""
        factors = [self._factor(row, atom)]
        while row and _starts_factor(row[0]) and (function == "grad" or not self._function(row)):
            is_form = function == "grad" and factors[0].form == "transpose"
            is_whole = is_form or (function in _OF_PRODUCTS and not row[0].after_space)
            if not is_whole and self._chooses("short", atom):
                break
            factors.append(self._factor(row, atom))
        if row and (
            row[0].is_sign(*_INFIX) or (row[0].is_sign("/") and function not in ("tr", "vec", "mean"))
        ):
            raise row[0].fault(_INSIDE_OR_OUTSIDE)
        return product(factors)


_SIMPLE = ("name", "number", "identity", "entry")


def _take(row: Row, *signs: str) -> Atom | None:
    if row and row[0].is_sign(*signs):
        if row[0].scripts:
            raise row[0].fault("A script on this sign changes its meaning.")
        return row.popleft()
    return None


def _starts_factor(atom: Atom) -> bool:
    return atom.kind in OPERANDS or atom.is_sign("∇")


def _is_column(tree: Tree) -> bool:
    term = tree.value.term if tree.form == "name" else None
    return term is not None and term.size[1] == ONE != term.size[0]


def _is_gram(tree: Tree) -> bool:
    return tree.form == "product" and tree.parts[0].form == "transpose"


def _is_sum(bracket: Atom) -> bool:
    return any(atom.is_sign("+", "-") for atom in bracket.parts[0][1:])


def _matrices(factors: list[Tree]) -> list[Tree]:
    def is_scalar(tree: Tree) -> bool:
        return tree.form == "number" or (tree.form == "quotient" and tree.parts[0].form == "number")

    return [factor for factor in factors if not is_scalar(factor)]


def _require_product(last: Tree, following: Atom) -> None:
    """Digits beside digits are seldom factors."""
    is_numeric = following.kind == "fraction" and all(a.kind == "number" for p in following.parts for a in p)
    is_digits = following.kind == "number" and not following.font and not following.scripts
    if last.form == "number" and (is_numeric or is_digits):
        raise following.fault(r"This may be part of the number before it. For a product write \cdot.")


def _misplaced(atom: Atom) -> Exception:
    if atom.kind == "relation":
        return atom.fault("A relation cannot stand inside a formula.")
    if atom.kind == "empty":
        return atom.fault(NO_BASE)
    if atom.kind == "prose":
        return atom.fault(f"fisym cannot tell what the words {atom.text[:60]!r} add.")
    return atom.fault(_SIGN_ADVICE.get(atom.text, "This cannot stand here."))
