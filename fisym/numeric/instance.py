"""One choice of dimensions and values, and what holds there."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from numbers import Integral, Rational, Real
from typing import TYPE_CHECKING, Any

from flint import arb, arb_mat, fmpq_mat
from sympy import Symbol

from fisym.errors import InputError
from fisym.logic.terms.dimensions import OMEGA, Dim, describe, dimension, size_at
from fisym.logic.terms.factor_model import Lambda, Phi, Psi
from fisym.logic.terms.nodes import Coordinate, Covariance, Term, Variable
from fisym.logic.terms.relations import Relation
from fisym.numeric import matrices
from fisym.numeric.evaluator import Evaluator
from fisym.numeric.exact import Exact
from fisym.numeric.failures import Undecided, Undefined
from fisym.numeric.matrices import Mat
from fisym.numeric.rationals import least_eigenvalue_sign, rational
from fisym.numeric.tolerant import Tolerant

if TYPE_CHECKING:
    from fisym.factor.model.factor_model import FactorModel

Rows = list[list[str]]


@dataclass(frozen=True, eq=False)
class Instance:
    """Values are python-flint matrices, or exact irrational ones. Scalars are 1 × 1."""

    dimensions: Mapping[Dim, int]
    values: Mapping[Variable, Mat]
    gram: Mat = None
    """For the coefficient matrices u and v of random vectors, Cov(u, v) is u·gram·v'."""

    @classmethod
    def of(
        cls, values: Mapping[Variable, Any], dimensions: Mapping[Any, int] | None = None, gram: Any = None
    ) -> "Instance":
        """An instance from numbers and lists of rows, whose sizes give the dimensions.

        A flat list is a column, and a coordinate is its place, from 0. Without `gram`, a random vector's
        rows are its coefficients on uncorrelated variables of variance 1.
        """
        for variable in values:
            require_variable(variable)
        read = {v: _matrix(value, v.name) for v, value in values.items() if not isinstance(v, Coordinate)}
        sizes = {dimension(name): size for name, size in (dimensions or {}).items()}
        sizes = {name: int(size) if isinstance(size, Integral) else size for name, size in sizes.items()}
        require_whole_dimensions(sizes)
        sizes = _sizes_of(read, sizes)
        for variable, place in values.items():
            if isinstance(variable, Coordinate):
                length = _size(variable.size[0], sizes)
                if not (length and isinstance(place, int) and 0 <= place < length):
                    raise InputError(f"{variable.name} must be a place, from 0, in a known dimension.")
                read[variable] = fmpq_mat(length, 1, [int(row == place) for row in range(length)])
        if OMEGA not in sizes:
            return cls(sizes, read)
        table = matrices.identity(sizes[OMEGA]) if gram is None else _matrix(gram, "gram")
        fits = table.nrows() == sizes[OMEGA] and table == table.transpose()
        if not fits or least_eigenvalue_sign(table) < 0:
            raise InputError(f"gram must be a semidefinite matrix of order {sizes[OMEGA]}.")
        return cls(sizes, read, table)

    @classmethod
    def of_model(cls, model: "FactorModel", others: Mapping[Variable, Any] | None = None) -> "Instance":
        """A factor model's Λ, Φ and Ψ. A float counts as the decimal that it prints as."""
        return cls.of({Lambda: model.loadings, Phi: model.phi, Psi: model.psi_matrix, **(others or {})})

    @property
    def exact(self) -> bool:
        return all(matrices.is_exact(v) for v in (*self.values.values(), self.gram) if v is not None)

    def evaluator(self, algebra: Exact) -> Evaluator:
        known: dict[Term, Mat] = {variable: algebra.held(value) for variable, value in self.values.items()}
        return Evaluator(algebra, known, None if self.gram is None else algebra.held(self.gram))

    @cached_property
    def _evaluator(self) -> Evaluator:
        return self.evaluator(Tolerant(self.dimensions))

    def value(self, term: Term) -> Mat:
        return self._evaluator.value(term)

    def rows(self, term: Term) -> Rows:
        """The term's entries as text: fractions, or decimals that end in … where they are irrational."""
        return as_text(self.value(term))

    def to_json(self) -> dict[str, Any]:
        """Dimensions and values by name. Random vectors are given by their covariances, under "cov(u, v)"."""
        values: dict[str, Any] = {}
        variables = sorted(self.values, key=lambda variable: variable.name)
        for variable in variables:
            if not variable.is_random:
                values[variable.name] = self.rows(variable) if variable.shape else self.rows(variable)[0][0]
        sources = [variable for variable in variables if variable.is_random]
        for place, left in enumerate(sources):
            for right in sources[place:]:
                values[f"cov({left.name}, {right.name})"] = self.rows(Covariance(left, right))
        sizes = {atom.name: size for atom, size in self.dimensions.items() if atom != OMEGA}
        return {"dimensions": dict(sorted(sizes.items())), "values": values}

    def __reduce__(self) -> tuple[Any, ...]:
        """python-flint's matrices do not pickle. An irrational value goes as the balls that hold it."""
        evaluator = self._evaluator
        values = {variable: _packed(evaluator.value(variable)) for variable in self.values}
        return _unpickled, (
            dict(self.dimensions),
            values,
            None if self.gram is None else _packed(evaluator.gram),
        )

    def __repr__(self) -> str:
        parts = self.to_json()
        pairs = [*parts["dimensions"].items(), *parts["values"].items()]
        return "Instance(" + ", ".join(f"{name} = {value}".replace("'", "") for name, value in pairs) + ")"


def require_variable(term: object) -> None:
    if not isinstance(term, Variable):
        raise InputError(f"Only a variable can be given a value, and {term} is not one.")


def require_whole_dimensions(dimensions: Mapping[Dim, object]) -> None:
    for name, size in dimensions.items():
        if not isinstance(name, Symbol):
            raise InputError(f"Only a named dimension can be given a size, and {name} is not one.")
        if type(size) is not int or size < 1:
            raise InputError(f"The dimension {name} must be a whole number of at least 1, not {size}.")


def holds(relation: Relation, instance: Instance) -> bool | None:
    """Whether the relation holds, or None if that is undecided. Raises `Undefined` outside its domain.

    A False is certain. After an irrational root or function, a True may mean agreement to 38 digits, so
    no verdict rests on it.
    """
    try:
        truth: bool | None = instance._evaluator.truth(relation)
        if truth is None and any(
            holds(condition, instance) is False for condition in relation.side_conditions
        ):
            raise Undefined("An inverse or a root does not exist at these values.")
    except Undecided:
        return None
    return truth


def as_text(matrix: Mat, digits: int = 20) -> Rows:
    if matrices.is_exact(matrix):
        return [[str(entry) for entry in row] for row in matrix.tolist()]
    return [[_decimal(ball, digits) for ball in row] for row in matrix.tolist()]


def _decimal(ball: Any, digits: int) -> str:
    if ball.contains(0):
        return "0"
    if ball.is_exact() and ball.bits() < 30:
        return str(matrices.exact_value(ball))
    return f"{ball.str(digits, radius=False)}…"


def _packed(matrix: Mat) -> list[list[Any]]:
    """Rationals, or for each ball its centre and radius as (mantissa, exponent)."""
    if matrices.is_exact(matrix):
        return list(matrix.tolist())
    return [[(ball.mid().man_exp(), ball.rad().man_exp()) for ball in row] for row in matrix.tolist()]


def _unpacked(rows: list[list[Any]]) -> Mat:
    if isinstance(rows[0][0], tuple):
        return arb_mat([[arb(*ball) for ball in row] for row in rows])
    return fmpq_mat(rows)


def _unpickled(dimensions: dict[Dim, int], values: dict[Variable, Any], gram: Any) -> Instance:
    return Instance(dimensions, {v: _unpacked(rows) for v, rows in values.items()}, gram and _unpacked(gram))


def _matrix(value: Any, name: str) -> Mat:
    rows = value.tolist() if hasattr(value, "tolist") else value
    rows = rows if isinstance(rows, list | tuple) else [rows]
    rows = [row if isinstance(row, list | tuple) else [row] for row in rows]
    if not rows or not rows[0] or any(len(row) != len(rows[0]) for row in rows):
        raise InputError(f"The rows of {name} must all have the same length, of at least 1.")
    return fmpq_mat([[rational(_fraction(entry, name)) for entry in row] for row in rows])


def _fraction(entry: Any, name: str) -> Fraction:
    if isinstance(entry, Fraction):
        return entry
    if isinstance(entry, Rational):
        return Fraction(int(entry.numerator), int(entry.denominator))
    try:
        if isinstance(entry, Real) or (isinstance(entry, str) and "e" not in entry.lower()):
            return Fraction(str(entry))
    except (ValueError, ZeroDivisionError):
        pass
    raise InputError(f"{name} has the entry {entry!r}, which is not a finite number.")


def _size(side: Dim, sizes: Mapping[Dim, int]) -> int | None:
    return size_at(side, sizes) if side.free_symbols <= sizes.keys() else None


def _sizes_of(values: Mapping[Variable, Mat], sizes: dict[Dim, int]) -> dict[Dim, int]:
    """The dimensions that give the values their shapes."""
    sides = [
        (variable, side, actual)
        for variable, value in values.items()
        for side, actual in zip(variable.size, (value.nrows(), value.ncols()), strict=True)
    ]
    known = -1
    while known < len(sizes):
        known = len(sizes)
        for _, side, actual in sides:
            unknown = side.free_symbols - sizes.keys()
            if len(unknown) == 1:
                (name,) = unknown
                fitting = (n for n in range(1, actual + 1) if size_at(side, sizes | {name: n}) >= actual)
                sizes[name] = next(fitting, 1)
    for variable, side, actual in sides:
        if _size(side, sizes) != actual:
            value = values[variable]
            raise InputError(
                f"{variable.name} is {describe(variable.shape)}, which the other values and dimensions "
                f"do not make {value.nrows()} × {value.ncols()}."
            )
    return sizes
