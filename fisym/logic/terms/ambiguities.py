"""What a printed formula must spell out, because its reader could not tell otherwise."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from fisym.logic.operators.hadamard import Hadamard
from fisym.logic.terms import nodes, notation
from fisym.logic.terms.base import Node
from fisym.logic.terms.dimensions import ONE
from fisym.logic.terms.names import read_name
from fisym.logic.terms.nodes import Block, Coordinate, Named, Term, Variable, Zero
from fisym.logic.terms.relations import Comparison

Known = tuple[bool, bool]
"""Whether the reader can tell the number of rows, and that of columns."""

_NEITHER, _BOTH = (False, False), (True, True)
_OF_ONE_SHAPE = (nodes.Sum, nodes.Negative, Hadamard)
# These read as indices even where none is declared.
_USUAL_INDICES = frozenset("ij")


def names_like_entries(terms: Sequence[Term]) -> set[str]:
    """The names, such as A_ij, that would pass for an entry of a matrix among the terms."""
    symbols = {read_name(term.name): term for term in terms if isinstance(term, Variable | Named)}
    found = set()
    for name, symbol in symbols.items():
        matrix = symbols.get(name._replace(subscripts=())) if name.subscripts else None
        script = "".join(name.subscripts)
        if matrix is None or not matrix.shape or _abbreviates_an_entry(symbol, matrix, script):
            continue
        indices = _USUAL_INDICES | {_spelled(term) for term in terms if type(term) is Coordinate}
        could_be_one = _axes(symbol) == 0 and len(script) == _axes(matrix) and indices.issuperset(script)
        if could_be_one or (matrix, script) in map(_picked, terms):
            found.add(symbol.name)
    return found


def _abbreviates_an_entry(symbol: Term, matrix: Term, script: str) -> bool:
    return type(symbol) is Named and _picked(symbol.body) == (matrix, script)


def _axes(term: Term) -> int:
    """How many indices an entry takes."""
    return sum(length != ONE for length in term.size[: 1 if term.is_random else 2])


def _picked(term: Term) -> tuple[Term, str] | None:
    """The matrix and the subscript, if the term prints as an entry."""
    if type(term) is notation.OnlyEntry and type(term.operands[0]) is notation.Component:
        return _picked(term.operands[0])
    if isinstance(term, notation.Entry | notation.Component):
        return term.operands[0], "".join(map(_spelled, term.operands[1:]))
    numbered = numbered_entry(term)
    return (numbered[0], f"{numbered[1]}{numbered[2]}") if numbered else None


def _spelled(index: Term) -> str:
    name = read_name(index.name)
    return "".join((name.stem, *name.subscripts))


def numbered_entry(term: Term) -> tuple[Term, int, int] | None:
    """A, i and j, if the term is the scalar e_i'Ae_j with both unit vectors written out."""
    if not (type(term) is notation.OnlyEntry and type(product := term.operands[0]) is nodes.Product):
        return None
    if len(product.operands) != 3 or not product.operands[1].shape:
        return None
    row, matrix, column = product.operands
    i, j = _place_of_one(row), _place_of_one(column)
    return (matrix, i, j) if i and j else None


def _place_of_one(vector: Term) -> int | None:
    """Counted from 1, in a row or column of blocks that are the numbers 0 and one 1."""
    if type(vector) is not Block or not all(type(cell) is nodes.Number for cell in vector.operands):
        return None
    values = [cell.value for cell in vector.operands]
    return values.index(1) + 1 if [value for value in values if value] == [1] else None


def zeros_of_hidden_size(formula: Node) -> frozenset[Term]:
    """The zero matrices whose size does not follow from their neighbours in the formula."""
    if not _has_a_zero(formula):
        return frozenset()
    if isinstance(formula, Term):
        # Alone, a term is mostly a link of a chain, which has one shape. A block's parts may differ.
        return frozenset(_hidden(formula, _NEITHER if type(formula) is Block else _BOTH))
    if not isinstance(formula, Comparison):
        return frozenset(zero for operand in formula.operands for zero in _hidden(operand, _NEITHER))
    left, right = formula.operands
    if type(left) is Named and left.body is right:  # The name has its size from here.
        return frozenset(_hidden(right, _NEITHER))
    return frozenset(_hidden_among(formula.operands, _NEITHER))


def _has_a_zero(node: Node) -> bool:
    return type(node) is Zero or (type(node) is not Named and any(map(_has_a_zero, node.operands)))


def _hidden(term: Term, known: Known) -> Iterator[Term]:
    """`known` is what the surroundings tell of the term's size."""
    if type(term) is Zero:
        if not (known[0] and (known[1] or term.is_random)):
            yield term
    elif not _has_a_zero(term):
        return
    elif isinstance(term, _OF_ONE_SHAPE):
        yield from _hidden_among(term.operands, known)
    elif type(term) is nodes.Transpose:
        yield from _hidden(term.operands[0], (known[1], known[0]))
    elif type(term) is nodes.Product:
        yield from _hidden_in_product(term.operands, known)
    elif type(term) is Block:
        heights, widths = (_known_lines(term, axis, known[axis]) for axis in (0, 1))
        for row, height in zip(term.rows, heights, strict=True):
            for cell, width in zip(row, widths, strict=True):
                yield from _hidden(cell, (height, width))
    else:
        for operand in term.operands:
            # What has a trace is square, so one side tells the other.
            is_told = type(term) is nodes.Trace and (_shows(operand, 0) or _shows(operand, 1))
            yield from _hidden(operand, _BOTH if is_told or type(term) is notation.OnlyEntry else _NEITHER)


def _hidden_among(alike: Sequence[Term], known: Known) -> Iterator[Term]:
    """In terms of one shape. A bare zero needs no size beside another term, which will show it."""
    rows, columns = (known[axis] or any(_shows(term, axis) for term in alike) for axis in (0, 1))
    for term in [term for term in alike if type(term) is not Zero] or alike:
        yield from _hidden(term, (rows, columns))


def _hidden_in_product(factors: Sequence[Term], known: Known) -> Iterator[Term]:
    matrices = [factor for factor in factors if factor.shape]
    inner = [_shows(left, 1) or _shows(right, 0) for left, right in pairwise(matrices)]
    sides = pairwise([known[0], *inner, known[1]])
    for factor in factors:
        yield from _hidden(factor, next(sides) if factor.shape else _BOTH)


def _known_lines(block: Block, axis: int, is_total_known: bool) -> list[bool]:
    """For each row or column of blocks, whether a cell of it tells its size, or else the total does."""
    lines = list(zip(*block.rows, strict=True)) if axis else block.rows
    shown = [any(_shows(cell, axis) for cell in line) for line in lines]
    hidden = [place for place, is_shown in enumerate(shown) if not is_shown]
    if not (is_total_known and hidden):
        return shown
    # Where neighbouring zeros part makes no difference.
    are_one = all(type(cell) is Zero for line in lines[hidden[0] : hidden[-1] + 1] for cell in line)
    return [True] * len(shown) if len(hidden) == 1 or are_one else shown


def _shows(term: Term, axis: int) -> bool:
    """Whether the term tells its number of rows or columns, with no size on a zero that it merely holds."""
    if isinstance(term, _OF_ONE_SHAPE):
        return any(_shows(operand, axis) for operand in term.operands)
    if type(term) is nodes.Transpose:
        return _shows(term.operands[0], 1 - axis)
    if type(term) is nodes.Product and term.shape:
        return _shows([factor for factor in term.operands if factor.shape][-1 if axis else 0], axis)
    if type(term) is Block:
        return all(_known_lines(term, axis, False))
    return type(term) is not Zero
