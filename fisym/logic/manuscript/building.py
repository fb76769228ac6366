"""Makes terms of the trees, and refuses a tree that its shapes leave with two readings."""

from collections.abc import Callable
from functools import reduce
from typing import Any, TypeVar

from fisym.errors import InputError
from fisym.logic.language.expressions import divide, multiply_or_advise, power, takes
from fisym.logic.language.sizes import MAX_SIZE
from fisym.logic.manuscript.atoms import Atom
from fisym.logic.manuscript.shapes import Sizes
from fisym.logic.manuscript.tokens import Unreadable
from fisym.logic.manuscript.tree import Tree
from fisym.logic.operators.table import FUNCTIONS
from fisym.logic.terms import nodes
from fisym.logic.terms import vocabulary as words
from fisym.logic.terms.base import MAX_DEPTH
from fisym.logic.terms.dimensions import ONE, ShapeError, describe, differ
from fisym.logic.terms.nodes import Term

_Built = TypeVar("_Built")

_FUNCTIONS: dict[str, Callable[..., Term]] = {
    name: function.build for name, function in FUNCTIONS.items()
} | {
    "tr": words.tr,
    "plus": words.pinv,
    "sin": words.sin,
    "cos": words.cos,
    "arccos": words.arccos,
    "logdet": lambda matrix: words.log(words.det(matrix)),
    "inner": lambda left, right: words.tr(left.T @ right) if left.size[1] != ONE else left.T @ right,
    "unmarked norm": words.norm,
    "diag as column": lambda term: (words.diag if differ(*term.size) else words.diagvec)(term),
}
_OF_RANDOM_VECTORS = ("cov", "corr", "mean")
_NORMS = ("norm", "unmarked norm")
_OF_MATRICES = (
    "det",
    "logdet",
    "tr",
    "rank",
    "diag",
    "diag as column",
    "eigmin",
    "eigmax",
    "frobenius",
    *_NORMS,
)
_UNSIZED = ("identity", "zero", "ones")
_ADVICE = {"identity": "I_n", "zero": r"0_{n \times k}", "ones": r"\mathbf{1}_n"}


def at(atom: Atom, build: Callable[..., _Built], *arguments: Any) -> _Built:
    """Blame this atom if it cannot be built."""
    try:
        return build(*arguments)
    except Unreadable:
        raise
    except InputError as error:
        raise atom.fault(str(error)) from None


class Builder:
    """For the sides of one chain, all of whose names have a meaning."""

    def __init__(self, sides: list[Tree], *, are_alike: bool = True) -> None:
        self._sizes = Sizes()
        self.remarks: list[str] = []
        for side in sides:
            _require_shallow(side)
        trees = [tree for side in sides for tree in side.walk()]
        if any(tree.form in _UNSIZED and len(tree.value) < 1 + (tree.form == "zero") for tree in trees):
            for group in [sides] if are_alike else [[side] for side in sides]:
                self._sizes.relate(group)
            self._sizes.finish()

    def term(self, tree: Tree) -> Term:
        return at(tree.atom, self._term, tree)

    def _term(self, tree: Tree) -> Term:
        if tree.form == "call" and tree.value == "mean" and len(tree.parts) == 1:
            if not _is_random(tree.parts[0]):
                raise InputError('Nothing in this mean is random. Declare a vector as in "let u: random n".')
            return self._mean(tree.parts[0])
        parts = [self.term(part) for part in tree.parts]
        match tree.form:
            case "name" | "constant":
                term: Term = tree.value.term if tree.form == "name" else tree.value
                return term
            case "number":
                return nodes.Number(tree.value)
            case "identity" | "zero" | "ones":
                return self._unsized(tree)
            case "sum":
                return self._sum(tree, parts)
            case "negative":
                return -parts[0]
            case "product":
                return _product(list(tree.parts), parts)
            case "quotient":
                return divide(*parts)
            case "power":
                return power(parts[0], tree.value)
            case "transpose":
                return _transposed(parts[0], tree.value)
            case "bars":
                return _bars(tree, parts[0])
            case "entry":
                return _entry(parts[0], *tree.value)
            case "block":
                return words.block([parts[at : at + tree.value] for at in range(0, len(parts), tree.value)])
        return self._call(tree, parts)

    def _unsized(self, tree: Tree) -> Term:
        written = tree.value
        if len(written) == 2 or (written and tree.form != "zero"):
            shape = (
                written[0],
                written[1] if len(written) == 2 else ONE if tree.form == "ones" else written[0],
            )
        elif settled := self._sizes.settled(tree):
            shape = settled
        else:
            raise InputError(f"Nothing settles the size of this. Write it as in {_ADVICE[tree.form]}.")
        if tree.form == "zero":
            return nodes.Zero(*shape)
        if tree.form == "ones":
            column = words.ones(shape[0])
            return column if shape[1] == ONE else column @ words.ones(shape[1]).T
        if differ(*shape):
            raise ShapeError(f"An identity is square, and not {describe(shape)}.")
        return nodes.Identity(shape[0])

    def _sum(self, tree: Tree, summands: list[Term]) -> Term:
        shaped = summands[0]
        for part, summand in zip(tree.parts[1:], summands[1:], strict=True):
            at(part.atom, nodes.alike, [shaped, summand], "subtract" if part.form == "negative" else "add")
            shaped = summand if nodes.is_literal_zero(shaped) else shaped
        return nodes.Sum(*summands)

    def _call(self, tree: Tree, parts: list[Term]) -> Term:
        function = tree.value
        if function == "star":
            if all(part.size != (ONE, ONE) for part in parts):
                raise InputError(
                    r"A star between matrices may be any of several products. Write AB or A \odot B."
                )
            return nodes.multiply(*parts)
        if (
            function in _OF_MATRICES
            and [part.form for part in tree.parts] == ["entry"]
            and parts[0].size == (ONE, ONE)
        ):
            raise InputError("This entry may stand for its whole matrix. Write the matrix without indices.")
        if function == "blockdiag" or (function == "diag" and len(parts) > 1):
            if len(parts) > MAX_SIZE:
                raise InputError(f"A diagonal may have {MAX_SIZE} blocks at most.")
            return words.block(
                [
                    [part if i == j else _zero(part.size[0], other.size[1]) for j, other in enumerate(parts)]
                    for i, part in enumerate(parts)
                ]
            )
        if function == "plus" and parts[0].size == (ONE, ONE):
            raise InputError(
                r"This may be the positive part or the pseudoinverse. For that, write ^{\dagger}."
            )
        if function not in _FUNCTIONS or not takes(_FUNCTIONS[function], len(parts)):
            raise InputError(f"This function cannot take {len(parts)} arguments.")
        if function in _NORMS and parts[0].is_random:
            raise InputError(
                r"The length of a random vector is random. Its mean square is \mathrm{E}\|u\|^2."
            )
        if function == "unmarked norm" and ONE not in parts[0].size:
            self.remarks.append(
                r'\|A\| is read as the spectral norm. For the other, write "% fisym: read norm as frobenius".'
            )
        return _FUNCTIONS[function](*parts)

    def _mean(self, tree: Tree) -> Term:
        """Random vectors have mean zero, so the mean of a product of two is their covariance."""
        if not _is_random(tree):
            return self.term(tree)
        match tree.form, tree.parts:
            case "sum", parts:
                return self._sum(tree, [self._mean(part) for part in parts])
            case "negative", [part]:
                return -self._mean(part)
            case "quotient", [top, bottom]:
                return divide(self._mean(top), self.term(bottom))
            case "transpose", [part]:
                return self._mean(part).T
            case "call", [part] if tree.value == "tr":
                return words.tr(self._mean(part))
            case "power", [Tree(form="call", parts=[vector]) as base] if (
                tree.value == 2 and base.value in _NORMS
            ):
                return words.mean_square(self.term(vector))
            case "power", [base] if tree.value == 2:
                return self._second_moment([base], [base])
            case "product", parts:
                return self._mean_of_product(list(parts))
        return _zero(self.term(tree).size[0], ONE)

    def _mean_of_product(self, factors: list[Tree]) -> Term:
        match [place for place, factor in enumerate(factors) if _is_random(factor)]:
            case [only]:
                terms = [self._mean(f) if place == only else self.term(f) for place, f in enumerate(factors)]
                return _product(factors, terms)
            case [first, second]:
                cut = second if factors[first].form == "transpose" else first + 1
                return self._second_moment(factors[:cut], factors[cut:])
        raise InputError("Of random vectors, fisym knows only the first two moments.")

    def _second_moment(self, left: list[Tree], right: list[Tree]) -> Term:
        (u, is_row), (v, ends_in_row) = self._vector(left), self._vector(right)
        covariance = words.cov(u, v)
        if is_row and not ends_in_row:
            return words.tr(covariance)
        if (ends_in_row and not is_row) or covariance.size == (ONE, ONE):
            return covariance
        raise ShapeError("Cannot multiply these random vectors. Is a transpose missing?")

    def _vector(self, factors: list[Tree]) -> tuple[Term, bool]:
        """A product with one random factor as a random vector, and whether it was written as a row."""
        if not any(_is_random(factor) and factor.form == "transpose" for factor in factors):
            return _product(factors, [self.term(factor) for factor in factors]), False
        trees = factors[::-1]
        terms = [self.term(t.parts[0] if t.form == "transpose" else t) for t in trees]
        turned = [u.T if u.shape and t.form != "transpose" else u for t, u in zip(trees, terms, strict=True)]
        return _product(trees, turned), True


def _require_shallow(side: Tree) -> None:
    level = [side]
    for _ in range(MAX_DEPTH):
        level = [part for tree in level for part in tree.parts]
        if not level:
            return
    raise side.atom.fault(f"Terms may nest {MAX_DEPTH} deep at most.")


def _is_random(tree: Tree) -> bool:
    if tree.form == "name":
        return bool(tree.value.term.is_random)
    return not (tree.form == "call" and tree.value in _OF_RANDOM_VECTORS) and any(map(_is_random, tree.parts))


def _zero(rows: Any, columns: Any) -> Term:
    return nodes.Number(0) if rows == columns == ONE else nodes.Zero(rows, columns)


def _product(trees: list[Tree], factors: list[Term]) -> Term:
    """From left to right. As in Au'v, a run of factors that comes to 1 × 1 may stand anywhere."""
    if any(factor.size != (ONE, ONE) for factor in factors):
        factors = [nodes.as_scalar(factor) for factor in factors]
    runs = [factors[0]]
    for tree, factor in zip(trees[1:], factors[1:], strict=True):
        if factor.size[0] == ONE != factor.size[1] and runs[-1].size[1] != ONE and not factor.is_random:
            runs.append(factor)
            culprit = tree
            continue
        runs[-1] = at(tree.atom, multiply_or_advise, runs[-1], factor)
        if len(runs) > 1 and runs[-1].size == (ONE, ONE):
            runs[-2:] = [nodes.multiply(runs[-2], runs[-1])]
    return at(culprit.atom, reduce, multiply_or_advise, runs) if len(runs) > 1 else runs[0]


def _transposed(term: Term, mark: Atom) -> Term:
    if term.shape is None and not mark.is_sign("⊤"):
        raise mark.fault(
            "A scalar needs no transpose, so this may be a derivative, a power or part of a name. "
            "To make a prime part of a name, declare the name as in c_prime."
        )
    return term.T


def _bars(tree: Tree, term: Term) -> Term:
    if term.is_random:
        raise InputError("fisym cannot state the absolute value of a random quantity.")
    if term.size == (ONE, ONE):
        inner = tree.parts[0]
        is_number = term.shape is None or all(
            part.form == "entry" or part.value in ("cov", "mean", "inner")
            for part in (inner.parts if inner.form == "sum" else [inner])
            for part in (part.parts if part.form == "negative" else [part])
        )
        if tree.value is None and not is_number:
            raise InputError(
                "Bars around a 1 × 1 matrix may be its determinant or its absolute value. Say which with "
                '"% fisym: read bars as abs" or "% fisym: read bars as determinant".'
            )
        return words.det(term) if tree.value == "determinant" and not is_number else words.absolute(term)
    if term.size[1] == ONE:
        raise InputError(
            r"Bars around a column may be its length or its entries' sizes. For a length write \|v\|."
        )
    return words.det(term)


def _entry(whole: Term, *places: Any) -> Term:
    match places:
        case [index]:
            if whole.size[1] != ONE and not whole.is_random:
                raise InputError(r"One index may pick a row or a column. Write A_{i\cdot} or A_{\cdot j}.")
            return whole[index]
        case [row, None]:
            return whole[row]
        case [None, column]:
            return whole.T[column].T
    return whole[places[0], places[1]]
