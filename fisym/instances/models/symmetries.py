"""Changes of basis that may keep quadratic equations true, and so lead from a plain solution to others."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, combinations, islice, pairwise
from random import Random
from typing import NamedTuple, TypeAlias

from flint import fmpq_mat

from fisym.instances.models.draws import entries_from
from fisym.logic.terms.nodes import Block, Variable
from fisym.logic.terms.relations import Relation
from fisym.numeric.matrices import Mat, identity, joined

_Side: TypeAlias = tuple[Variable, int]
"""A variable's rows (0), its columns (1), or all its entries as one column (2)."""
_ENTRIES = 2
_MOST_PAIRS = 6

_short = entries_from((1, 1, -1, -1, 2, -2, 3))
_CHANCE_OF_A_NUDGE = 0.3
"""Two reflections in nearly the same plane make a small turn, which keeps narrow inequalities."""


class Move(NamedTuple):
    """One change of basis that acts on each of several stacks of sides. Unless oblique, it is orthogonal."""

    stacks: tuple[tuple[_Side, ...], ...]
    is_oblique: bool = False

    def applied(self, values: Mapping[Variable, Mat], random: Random) -> dict[Variable, Mat]:
        moved = dict(values)
        order = sum(_turned(values[variable], side).nrows() for variable, side in self.stacks[0])
        u, v = _short(random, order, 1), _short(random, order, 1)
        reflection = _reflection(u, v if self.is_oblique else u)
        if len(self.stacks[0]) > 1:  # One reflection passes only one direction from a part to the others.
            for w in [_short(random, order, 1) for _ in range(order // 2 - 1)]:
                reflection *= _reflection(w, w)
        elif not self.is_oblique and random.random() < _CHANCE_OF_A_NUDGE:
            reflection *= _reflection(4 * u + v, 4 * u + v)
        for stack in self.stacks:
            parts = [_turned(moved[variable], side) for variable, side in stack]
            rows = (
                _turned(reflection, stack[0][1] * self.is_oblique) * joined([[part] for part in parts])
            ).tolist()
            spans = pairwise(accumulate([part.nrows() for part in parts], initial=0))
            for (variable, side), (start, end) in zip(stack, spans, strict=True):
                part, old = fmpq_mat(rows[start:end]), moved[variable]
                moved[variable] = (
                    fmpq_mat(old.nrows(), old.ncols(), part.entries())
                    if side == _ENTRIES
                    else _turned(part, side)
                )
        return moved


def _reflection(u: Mat, v: Mat) -> Mat:
    """It sends u to −u and keeps what is orthogonal to v, so it is its own inverse."""
    inner = (u.transpose() * v)[0, 0]
    return identity(u.nrows()) - u * v.transpose() * (2 / inner if inner else 0)


def _turned(matrix: Mat, side: int) -> Mat:
    if side == _ENTRIES:
        return fmpq_mat([matrix.entries()]).transpose()
    return matrix.transpose() if side else matrix


def likely_moves(variables: Sequence[Variable], equations: Sequence[Relation]) -> list[Move]:
    """The caller must check which of them keep the equations."""
    moves = [move for variable in variables for move in _alike([variable])]
    moves += _alike(variables)
    for side in (0, 1):  # As in C'C + S'S == I.
        for width in dict.fromkeys(variable.size[1 - side] for variable in variables):
            stack = tuple((v, side) for v in variables if v.size[1 - side] == width)
            moves += [Move((part,)) for part in (stack, *islice(combinations(stack, 2), _MOST_PAIRS))]
    for block in dict.fromkeys(t for equation in equations for t in equation.walk() if type(t) is Block):
        cells = {cell: cell for cell in block.operands if isinstance(cell, Variable) and cell in variables}
        if len(cells) == len(block.operands):
            for side, lines in enumerate((zip(*block.rows, strict=True), block.rows)):
                moves.append(Move(tuple(tuple((cells[cell], side) for cell in line) for line in lines)))
    return list(dict.fromkeys(moves))


def _alike(variables: Sequence[Variable]) -> Iterator[Move]:
    """Moves that do the same to each of the variables."""
    for length in dict.fromkeys(length for variable in variables for length in variable.size):
        for sides in ((0,), (1,), (0, 1)):
            stacks = tuple(((v, side),) for v in variables for side in sides if v.size[side] == length)
            if stacks and length != 1:
                yield Move(stacks)
                if len(stacks) > 1 and len(sides) > 1:
                    yield Move(stacks, is_oblique=True)
    for size in dict.fromkeys(variable.size for variable in variables):
        if 1 not in size:
            yield Move(tuple(((v, _ENTRIES),) for v in variables if v.size == size))
