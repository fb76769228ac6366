"""Exact solutions of sparse linear systems, with and without signs."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq
from sympy.polys.matrices.sdm import sdm_irref

from fisym.logic.kernel.polynomials import Coefficient
from fisym.prover.budget import Budget

Vector = Mapping[Any, Coefficient]
Solution = dict[int, Fraction]
# A vector of python-flint's rationals, which are several times faster than fractions.
Row = dict[Any, Any]

# Above this many columns, a floating-point solver first picks the few that matter.
_EXACT_COLUMNS = 60


def solve(columns: Sequence[Vector], target: Vector, budget: Budget) -> Solution | None:
    """Weights with which the columns sum to the target. Earlier columns are preferred."""
    last = len(columns)
    budget.spend(2 + last + sum(map(len, columns)) + len(target))
    rows: dict[Hashable, Row] = defaultdict(dict)
    for index, column in enumerate([*columns, target]):
        for row, value in column.items():
            rows[row][index] = _Charged(_fast(value), budget)
    echelon, pivots, _ = sdm_irref(rows)
    if last in pivots:
        return None
    return {pivots[place]: _fraction(row[last].value) for place, row in echelon.items() if last in row}


class _Charged:
    """A rational whose products charge the budget, which can so stop SymPy's elimination midway."""

    __slots__ = ("budget", "value")

    def __init__(self, value: Any, budget: Budget) -> None:
        self.value, self.budget = value, budget

    def __mul__(self, other: "_Charged") -> "_Charged":
        self.budget.spend(_steps(1, self.value.height_bits() + other.value.height_bits()))
        return _Charged(self.value * other.value, self.budget)

    def __sub__(self, other: "_Charged") -> "_Charged":
        return _Charged(self.value - other.value, self.budget)

    def __neg__(self) -> "_Charged":
        return _Charged(-self.value, self.budget)

    def __pow__(self, exponent: int) -> "_Charged":
        return _Charged(self.value**exponent, self.budget)

    def __bool__(self) -> bool:
        return bool(self.value)


def solve_nonnegative(columns: Sequence[Vector], target: Vector, budget: Budget) -> Solution | None:
    """Weights >= 0 with which the columns sum to the target. Earlier columns are preferred."""
    usable = _usable(columns, target, budget)
    if len(usable) > _EXACT_COLUMNS:
        usable = [usable[place] for place in _support([columns[index] for index in usable], target, budget)]
    weights = _simplex([columns[index] for index in usable], target, budget)
    return None if weights is None else {usable[place]: weight for place, weight in weights.items()}


def _usable(columns: Sequence[Vector], target: Vector, budget: Budget) -> list[int]:
    """The columns that remain after dropping each one with an entry that nothing could cancel."""
    budget.spend(sum(map(len, columns)) // 2)
    holders: dict[tuple[Hashable, bool], set[int]] = defaultdict(set)
    for index, column in enumerate([*columns, {row: -value for row, value in target.items()}]):
        for row, value in column.items():
            holders[row, value > 0].add(index)
    alive = set(range(len(columns)))
    doomed = [i for (row, up), held in holders.items() if (row, not up) not in holders for i in held]
    while doomed:
        index = doomed.pop()
        if index == len(columns):
            return []
        if index in alive:
            alive.remove(index)
            for row, value in columns[index].items():
                holders[row, value > 0].remove(index)
                if not holders[row, value > 0]:
                    doomed += holders[row, value < 0]
    return sorted(alive)


def _support(columns: Sequence[Vector], target: Vector, budget: Budget) -> list[int]:
    from scipy.optimize import linprog
    from scipy.sparse import csc_array

    rows: dict[Hashable, int] = {row: place for place, row in enumerate(target)}
    cells = [(v, rows.setdefault(row, len(rows)), j) for j, c in enumerate(columns) for row, v in c.items()]
    budget.spend(4000 + 2 * len(cells))
    values, row_places, column_places = zip(*cells, strict=True)
    if any(not -(10**12) < value < 10**12 for value in (*values, *target.values())):
        return []
    matrix: Any = csc_array(
        ([float(v) for v in values], (row_places, column_places)), (len(rows), len(columns))
    )
    costs = [1 + place / len(columns) for place in range(len(columns))]
    wanted = [float(target.get(row, 0)) for row in rows]
    found = linprog(costs, A_eq=matrix, b_eq=wanted, method="highs-ds", options={"maxiter": 3000})
    return [] if found.x is None else [place for place, weight in enumerate(found.x) if weight > 1e-10]


def _simplex(columns: Sequence[Vector], target: Vector, budget: Budget) -> Solution | None:
    """The first phase of the simplex method with Bland's rule. Key -1 holds the right-hand side."""
    table: dict[Hashable, Row] = defaultdict(dict)
    for index, column in ((-1, target), *enumerate(columns)):
        budget.spend(1 + len(column))
        for row, value in column.items():
            table[row][index] = _fast(-value if target.get(row, 0) < 0 else value)
    rows = list(table.values())
    basis = [len(columns) + place for place in range(len(rows))]
    shortfall: Row = {}
    for row in rows:
        _subtract(shortfall, -1, row)
    while -1 in shortfall:
        entering = min((index for index, gain in shortfall.items() if index >= 0 and gain > 0), default=None)
        if entering is None:
            return None
        _, _, place = min(
            (row.get(-1, 0) / row[entering], basis[place], place)
            for place, row in enumerate(rows)
            if row.get(entering, 0) > 0
        )
        size = rows[place][entering]
        pivot = rows[place] = {i: v / size for i, v in rows[place].items()}
        basis[place], height = entering, _height(pivot)
        budget.spend(_steps(len(pivot) + len(rows) + len(shortfall), height))
        for row in (*rows, shortfall):
            if row is not pivot and entering in row:
                budget.spend(_steps(len(pivot), height + row[entering].height_bits()))
                _subtract(row, row[entering], pivot)
    return {i: _fraction(row[-1]) for i, row in zip(basis, rows, strict=True) if -1 in row}


def _subtract(vector: Row, factor: Any, other: Row) -> None:
    for key, value in other.items():
        if difference := vector.get(key, 0) - factor * value:
            vector[key] = difference
        else:
            del vector[key]


def _fast(value: Coefficient) -> Any:
    return fmpq(value.numerator, value.denominator)


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def _height(vector: Row) -> int:
    return max(map(fmpq.height_bits, vector.values()), default=0)


def _steps(entries: int, bits: int) -> int:
    """The work of an operation on a row. Cancelling a fraction takes quadratic time."""
    size = bits // 128
    return 1 + entries * (1 + size + size * size // 32) // 2
