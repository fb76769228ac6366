"""Judges a whole family of instances, one for each n, as `judge` does a single one. This is trusted code.

The entries are germs, so what is found true holds for every member from some n on.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations_with_replacement
from math import inf

from fisym.logic.operators.logarithm import Exponential, Logarithm
from fisym.logic.terms.dimensions import OMEGA, Dim
from fisym.logic.terms.nodes import Coordinate, Covariance, Named, Term, Variable
from fisym.logic.terms.relations import Property, Relation, Tends
from fisym.numeric import germs
from fisym.numeric.evaluator import ByChainRule, Evaluator
from fisym.numeric.exchangeable import Exchangeable, Places, Sparse, Split, groups
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.germs import Germ


class Eventually(Exchangeable):
    """Exact arithmetic for all large n. Eigenvalues and roots are known where they need only quadratics."""

    n = germs.N

    def constant(self, value: Fraction) -> Germ:
        return germs.germ(value)

    def sign(self, number: Germ) -> int:
        return number.sign

    def square_root(self, number: Germ) -> Germ:
        return germs.square_root(number)

    def function(self, name: str, number: Germ) -> Germ:
        argument, value = {"log": (1, 0), "exp": (0, 1), "sin": (0, 0), "cos": (0, 1)}.get(name, (None, 0))
        if argument is None or (number - argument).sign:
            raise Undecided(f"This value of {name} is not algebraic.")
        return germs.germ(value)

    def eigenvalues(self, symmetric: Sparse, places: Places) -> list[Germ]:
        found = []
        for i, j in _pairs(symmetric, places):
            a, b, d = (symmetric.get(place, germs.germ(0)) for place in ((i, i), (i, j), (j, j)))
            gap = germs.square_root((a - d) * (a - d) + b * b * 4) if i != j else germs.germ(0)
            found += [(a + d - gap) / 2, (a + d + gap) / 2] if i != j else [a]
        return found

    def matrix_root(self, semidefinite: Sparse, places: Places) -> Sparse:
        root: Sparse = {}
        for i, j in _pairs(semidefinite, places):
            a, b, d = (semidefinite.get(place, germs.germ(0)) for place in ((i, i), (i, j), (j, j)))
            if i == j:
                root[i, i] = germs.square_root(a)
            else:
                # By Cayley and Hamilton, the root R of A has R·tr R = A + det R.
                determinant = germs.square_root(a * d - b * b)
                trace = germs.square_root(a + d + determinant * 2)
                root[i, i], root[j, j] = (a + determinant) / trace, (d + determinant) / trace
                root[i, j] = root[j, i] = b / trace
        return root


def _pairs(symmetric: Sparse, places: Places) -> Iterator[tuple[int, int]]:
    """The diagonal blocks of order 2, and as (i, i) those of order 1."""
    for place in places:
        others = [j for i, j in symmetric if i == place != j]
        if len(others) > 1:
            raise Undecided("An eigenvalue is the root of more than a quadratic.")
        if not others or others[0] > place:
            yield place, others[0] if others else place


class Members:
    """All members of a family. Each answer is False where it is not certain."""

    def __init__(
        self,
        parameter: Dim,
        sizes: Mapping[Dim, Dim],
        values: Mapping[Variable, Split],
        gram: Split | None = None,
    ) -> None:
        self._algebra = algebra = Eventually(parameter, sizes)
        self._evaluator = ByChainRule(algebra, dict(values.items()), gram)
        self._is_well_formed = all(self._is_of_its_kind(*pair, gram) for pair in values.items()) and (
            gram is None or algebra.exceeds(gram, Split(gram.rows, gram.columns, {}, {}), strictly=False)
        )

    def number(self, scalar: Term) -> Germ:
        return self._algebra.only_entry(self._evaluator.value(scalar))  # type: ignore[no-any-return]

    def order_of_entries(self, term: Term) -> Fraction:
        """The power of n like which the largest entry grows, or 0 if all are zero."""
        value = self._evaluator.value(term)
        entries = (*value.contrasts.values(), *self._algebra.constants(value).values())
        return Fraction(max((entry.order for entry in entries), default=0))

    def order_of_norm(self, term: Term) -> Fraction | float:
        """The same of the spectral norm, which within a factor is the largest entry of either half."""
        halves = self._evaluator.value(term).halves
        return max((entry.order for half, _ in halves for entry in half.values()), default=-inf)

    def is_sequence(self, hypotheses: Sequence[Relation], limit: Tends, fixed: Collection[Term]) -> bool:
        """Whether they meet the hypotheses, keep the fixed names constant, and move the driver as it must."""
        # The chain rule does not evaluate what is under a gradient, so each domain is checked here.
        conditions = [
            condition for node in (*hypotheses, *limit.operands) for condition in node.side_conditions
        ]
        try:
            return (
                self._is_well_formed
                and all(meets(self._evaluator, condition) for condition in conditions)
                and all(meets(self._evaluator, hypothesis) for hypothesis in hypotheses)
                and stay(self._evaluator, fixed)
                and moves(self._evaluator, limit)
            )
        except (Undefined, Undecided):
            return False

    def refutes(self, hypotheses: Sequence[Relation], limit: Tends, fixed: Collection[Term]) -> bool:
        """Whether they are such a sequence, along which the function stays away from the value."""
        try:
            return self.is_sequence(hypotheses, limit, fixed) and stays_away(self._evaluator, limit)
        except (Undefined, Undecided):
            return False

    def _is_of_its_kind(self, variable: Variable, value: Split, gram: Split | None) -> bool:
        rows, columns = variable.size
        width = (gram and gram.rows) if columns == OMEGA else self._algebra.layout(columns)
        if not isinstance(variable, Variable) or (value.rows, value.columns) != (
            self._algebra.layout(rows),
            width,
        ):
            return False
        if type(variable) is not Coordinate:
            return True
        entries = [(value.rows[row], (entry - 1).sign) for (row, _), entry in value.means.items()]
        return entries == [(False, 0)]


def meets(evaluator: Evaluator, hypothesis: Relation) -> bool:
    # The members fix only covariances, so their sources may be taken to be jointly Gaussian.
    is_gaussian = isinstance(hypothesis, Property) and hypothesis.name == "gaussian"
    return is_gaussian or evaluator.truth(hypothesis) is True


def stay(evaluator: Evaluator, fixed: Collection[Term]) -> bool:
    sources = [name for name in fixed if name.is_random]
    covariances = [Covariance(*pair) for pair in combinations_with_replacement(sources, 2)]
    values = map(evaluator.value, [*(name for name in fixed if not name.is_random), *covariances])
    return all(
        not groups(value.rows + value.columns) and all(entry.is_constant for entry in value.means.values())
        for value in values
    )


def moves(evaluator: Evaluator, limit: Tends) -> bool:
    driver = limit.driver
    while type(driver) is Named or (type(driver) in (Logarithm, Exponential) and not limit.at_zero):
        driver = driver.operands[0]
    value: Germ = evaluator.value(driver).means.get((0, 0), germs.germ(0))
    return value.sign > 0 and (value.order < 0 if limit.at_zero else value.order > 0)


def stays_away(evaluator: Evaluator, limit: Tends) -> bool:
    gap = limit.function if limit.value is None else limit.function - limit.value
    value: Germ = evaluator.value(gap).means.get((0, 0), germs.germ(0))
    return not (value.order > 0 and value.sign == limit.direction) if limit.direction else value.order >= 0
