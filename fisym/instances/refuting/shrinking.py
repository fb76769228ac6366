"""Makes a counterexample as small and as plain as its budget allows."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import cycle, islice, product, takewhile
from math import gcd
from typing import Any

from flint import fmpq, fmpq_mat

from fisym.instances.models.builder import Builder, Candidate
from fisym.instances.models.contents import is_equation
from fisym.instances.models.draws import leading_diagonal
from fisym.instances.models.equations import free_cells, unit_change
from fisym.logic.terms.nodes import Coordinate, Variable
from fisym.numeric.exact import Exact
from fisym.numeric.matrices import Mat
from fisym.numeric.meter import Meter

_STYLES = ("small", "generic", "signs", "structured", "scaled", "sparse", "mixed", "diagonal")
_ATTEMPTS_FOR_AN_IDENTITY = 2
_PLAIN_NUMBERS = (fmpq(0), fmpq(1), fmpq(-1), fmpq(2), fmpq(-2), fmpq(3), fmpq(1, 2))


class Shrinker:
    def __init__(
        self, builder: Builder, meter: Meter, best: Candidate, fails: Callable[[Candidate], bool]
    ) -> None:
        self._builder = builder
        self._meter = meter
        self._fails = fails
        self._best, self._least = best, _complexity(best)

    def shrunk(self, steps: int, attempts: int, is_identity: bool) -> Candidate:
        """Fewer dimensions first, with `attempts` at each size, and then plainer entries.

        An identity between free values fails almost everywhere at a size, or nowhere, so it needs few.
        """
        self._meter.allow(steps)
        while self._in_budget() and any(map(self._improves, self._cuts())):
            pass
        self._redraw_smaller(_ATTEMPTS_FOR_AN_IDENTITY if is_identity else attempts)
        self._redraw_plainer(attempts)
        self._meter.allow(steps)
        # All values of a coordinate are equally plain.
        variables, unchanged = [v for v in self._best.drawn if not isinstance(v, Coordinate)], 0
        for variable in cycle(variables):
            if unchanged == len(variables) or not self._in_budget():
                break
            before = self._best
            self._simplify(variable)
            unchanged = unchanged + 1 if before is self._best else 0
        self._redraw_around_plain_values(variables, attempts)
        return self._best

    def _in_budget(self) -> bool:
        return self._meter.left > 0

    def _improves(self, candidate: Candidate | None) -> bool:
        return candidate is not None and _complexity(candidate) < self._least and self._adopts(candidate)

    def _adopts(self, plainer: Candidate | None) -> bool:
        if plainer and self._fails(plainer):
            self._best, self._least = plainer, _complexity(plainer)
            return True
        return False

    def _cuts(self) -> Iterator[Candidate | None]:
        """The same values without the last rows and columns of one dimension."""
        best = self._best
        for place, size in enumerate(best.sizes):
            sizes = (*best.sizes[:place], size - 1, *best.sizes[place + 1 :])
            if size > 1 and best.plan.sizes.allows(sizes):
                size_of = Exact(best.plan.dimensions(sizes)).size
                values = {v: _corner(value, *map(size_of, v.size)) for v, value in best.drawn.items()}
                yield self._builder.attempt(sizes, "small", 0, values)

    def _redraw_smaller(self, attempts: int) -> None:
        choices = self._best.plan.sizes
        smaller = list(takewhile(lambda sizes: sum(sizes) < sum(self._best.sizes), choices.ascending()))
        for style, sizes in product(islice(cycle(_STYLES), attempts), smaller):
            if sum(sizes) < sum(self._best.sizes) and self._in_budget():
                self._improves(self._builder.attempt(sizes, style))

    def _redraw_plainer(self, attempts: int) -> None:
        for style in islice(cycle(("signs", "small", "sparse")), attempts):
            if self._in_budget() and not self._is_plain():
                self._improves(self._builder.attempt(self._best.sizes, style))

    def _redraw_around_plain_values(self, variables: list[Variable], attempts: int) -> None:
        """Variables that an equation ties together cannot become plainer one at a time."""
        if len(variables) < 2 or not any(map(is_equation, self._best.plan.conditions)):
            return
        for _, entry, variable in product(range(attempts // 4), (1, 2), variables):
            if not self._in_budget() or self._is_plain():
                return
            value = self._best.drawn[variable]
            plain = leading_diagonal([entry] * value.nrows(), value.nrows(), value.ncols())
            self._improves(self._builder.attempt(self._best.sizes, "mixed", 4, {variable: plain}))

    def _is_plain(self) -> bool:
        return self._least[1] <= 3 * sum(value.nrows() * value.ncols() for value in self._best.drawn.values())

    def _simplify(self, variable: Variable) -> None:
        value, traits = self._best.drawn[variable], self._best.plan.traits[variable]
        rows, columns, cost = value.nrows(), value.ncols(), _cost(value)
        with_value = self._builder.varying(self._best, variable)

        def accepts(plainer: Mat) -> bool:
            self._meter.left -= rows * columns // 4
            return self._in_budget() and self._adopts(with_value(plainer))

        wholes = (fmpq_mat(rows, columns), leading_diagonal([1] * rows, rows, columns), _primitive(value))
        if any(_cost(whole) < cost and accepts(whole) for whole in wholes):
            return
        for cell in free_cells(value, traits):
            if not self._in_budget():
                return
            for number in _plainer(int(value[cell].p), int(value[cell].q)):
                if accepts(plainer := value + unit_change(value, traits, cell) * (number - value[cell])):
                    value = plainer
                    break


def _corner(matrix: Mat, rows: int, columns: int) -> Mat:
    return fmpq_mat([row[:columns] for row in matrix.tolist()[:rows]])


def _primitive(matrix: Mat) -> Mat:
    """The multiple whose entries are whole and have no common factor."""
    whole = matrix.numer_denom()[0]
    return fmpq_mat(whole) / (gcd(*map(int, whole.entries())) or 1)


@lru_cache(maxsize=1024)
def _plainer(numerator: int, denominator: int) -> list[Any]:
    """Plainer numbers, the plainest first. A large or tiny one is also tried with fewer digits."""
    number = fmpq(numerator, denominator)  # As a key it would be slow to hash.
    cost = _entry_cost(number)
    if not cost:
        return []
    exponent = len(str(abs(number.p))) - len(str(number.q))
    powers = [fmpq(10) ** (exponent * part // 8) for part in (1, 2, 4, 6, 7, 8)] if exponent else []
    if abs(exponent) > 1:
        powers.append(fmpq(10) ** (exponent + (1 if exponent < 0 else -1)))
    options = [
        *_PLAIN_NUMBERS,
        *(power * (1 if number > 0 else -1) for power in powers),
        fmpq(number.round()),
    ]
    return [option for option in dict.fromkeys(options) if _entry_cost(option) < cost]


def _entry_cost(number: Any) -> int:
    top = int(number.p)
    return 2 * (top.bit_length() + 2 * (int(number.q) - 1).bit_length()) + (top < 0)


def _cost(matrix: Mat) -> int:
    return sum(map(_entry_cost, filter(None, matrix.entries())))


def _complexity(candidate: Candidate) -> tuple[int, int]:
    return sum(candidate.sizes), sum(map(_cost, candidate.drawn.values()))
