"""What can be stated about terms."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from sympy import Expr, S

from fisym.errors import InputError
from fisym.logic.terms.base import Node, label
from fisym.logic.terms.dimensions import Dim, ShapeError, describe, differ
from fisym.logic.terms.nodes import Named, Operand, Scalar, Term, Variable, alike, as_scalar, as_term

if TYPE_CHECKING:
    from fisym.logic.terms.motion import Motion

oo: Any = S.Infinity

SIGNS = ("==", "!=", ">=", ">", "<=", "<")

# How each property reads, with #1 for its first argument.
PROPERTIES = {
    "symmetric": "#1 is symmetric",
    "orthogonal": "#1 is orthogonal",
    "invertible": "#1 is invertible",
    "diagonal": "#1 is diagonal",
    "unit-diagonal": "#1 has a unit diagonal",
    "full-column-rank": "#1 has full column rank",
    "gaussian": "#1 is Gaussian",
    "conditionally-normal": "#1 given #2 is normal with mean #3 and covariance #4",
}
_OF_RANDOM_VECTORS = {"gaussian": (True,), "conditionally-normal": (True, True, True, False)}


class Relation(Node):
    def __bool__(self) -> bool:
        raise InputError(f"{self} has no truth value in Python. State one relation at a time.")


class Comparison(Relation):
    """An equation or an inequality. Between matrices, A >= B says that A − B is symmetric semidefinite."""

    sign: str

    def __new__(cls, sign: str, left: Operand, right: Operand) -> Self:
        sign = label(sign).name
        if sign not in SIGNS:
            raise InputError(f"{sign} is not one of {', '.join(SIGNS)}.")
        sides = alike([as_term(left), as_term(right)], "compare")
        if sign not in ("==", "!=") and (differ(*sides[0].size) or sides[0].is_random):
            raise ShapeError(f"Only square matrices are ordered, and this is {describe(sides[0].shape)}.")
        comparison = cls._assemble(label(sign), *sides)
        comparison.sign = sign
        return comparison

    @property
    def left(self) -> Term:
        return self.operands[0]

    @property
    def right(self) -> Term:
        return self.operands[1]


class Property(Relation):
    def __new__(cls, name: str, *arguments: Term) -> Self:
        name = label(name).name
        if name not in PROPERTIES:
            raise InputError(f"{name} is not one of {', '.join(PROPERTIES)}.")
        if tuple(argument.is_random for argument in arguments) != _OF_RANDOM_VECTORS.get(name, (False,)):
            shape = " and ".join(describe(argument.shape) for argument in arguments)
            raise ShapeError(f"'{name}' does not apply to {shape}.")
        if name not in ("full-column-rank", *_OF_RANDOM_VECTORS) and differ(*arguments[0].size):
            raise ShapeError(
                f"Only a square matrix can be {name}, and this is {describe(arguments[0].shape)}."
            )
        return cls._assemble(label(name), *arguments)

    @cached_property
    def name(self) -> str:
        return str(self.args[0].name)


class Tends(Relation):
    """A scalar tends to a value along every sequence of dimensions and values that meet the hypotheses, in
    which the fixed names stay constant and the driver grows without bound, or falls to 0 from above.
    """

    def __new__(
        cls,
        function: Operand,
        driver: Operand,
        point: object,
        value: Any,
        is_listed: Any = False,
        *fixed: Term,
    ) -> Self:
        from fisym.logic.terms.notation import Size

        # Checked here, where SymPy's subs arrives too. The kernel takes the parts of a fixed sum to be fixed,
        # which is right only for dimensions: they then have finitely many values.
        for name in fixed:
            if not isinstance(name, Variable | Named | Size):
                raise InputError(
                    f"Only a variable, a dimension or an abbreviation can be fixed, not {name!r}."
                )
        scalars = [as_scalar(as_term(part)) for part in (function, driver)]
        is_infinite = value is oo or value is -oo
        value = value if is_infinite else as_scalar(as_term(value))
        for part in scalars if is_infinite else (*scalars, value):
            if part.shape:
                raise ShapeError(
                    f"A limit is of scalars, and {part} is {describe(part.shape)}. Take a norm or an entry."
                )
        if point not in (0, oo):
            raise InputError("A limit is taken at 0 or at infinity.")
        is_listed = S(bool(is_listed or fixed))
        limit = cls._assemble(*scalars, S.Zero if point == 0 else oo, value, is_listed, *fixed)
        if limit.motion.is_fixed(limit.driver):
            raise InputError(f"The driver {limit.driver} cannot move, since all that it is made of is fixed.")
        if not (is_infinite or limit.motion.is_fixed(value)):
            raise InputError(
                f"A limit's value must stay constant, and {value} need not. Fix its names, or let the "
                "difference tend to 0."
            )
        return limit

    @property
    def function(self) -> Term:
        return self.operands[0]

    @property
    def driver(self) -> Term:
        return self.operands[1]

    @property
    def at_zero(self) -> bool:
        return self.args[2] is not oo

    @property
    def direction(self) -> int:
        """1 or −1 if the value is ±∞, and otherwise 0."""
        return (self.args[3] is oo) - (self.args[3] is -oo)

    @property
    def value(self) -> Term | None:
        return None if self.direction else self.operands[2]

    @property
    def is_listed(self) -> bool:
        """Whether the fixed names were written out."""
        return bool(self.args[4])

    @property
    def moves_alone(self) -> bool:
        """Whether the driver is a scalar variable, and every other name is fixed for want of a list."""
        return not self.is_listed and type(self.driver) is Scalar

    @cached_property
    def fixed(self) -> tuple[Term, ...]:
        """Variables, abbreviations, and dimensions as scalars."""
        from fisym.logic.terms.motion import names_in

        if self.moves_alone:
            return tuple(name for name in names_in(self.operands) if name != self.driver)
        return self.args[5:]

    @cached_property
    def motion(self) -> "Motion":
        from fisym.logic.terms.motion import Motion

        return Motion(self.driver, self.fixed)

    @cached_property
    def provisos(self) -> tuple[Relation, ...]:
        """The function's side conditions that need to hold only once the driver is far out."""
        own = [
            condition
            for condition in self.function.side_conditions
            if condition not in self.driver.side_conditions
        ]
        return tuple(filter(self.motion.is_proviso, own))

    @cached_property
    def side_conditions(self) -> tuple[Relation, ...]:
        needed = dict.fromkeys(
            condition for operand in self.operands for condition in operand.side_conditions
        )
        return tuple(condition for condition in needed if condition not in self.provisos)


def equal(left: Operand, right: Operand) -> Comparison:
    return Comparison("==", left, right)


def unequal(left: Operand, right: Operand) -> Comparison:
    return Comparison("!=", left, right)


def tends(
    function: Operand,
    driver: "Term | Dim",
    value: "Operand | Any",
    *,
    fixed: "Iterable[Term | Dim] | None" = None,
    at_zero: bool = False,
) -> Tends:
    """The limit as `driver` grows without bound, or as it falls to zero. The value may be `oo`.

    Left out, `fixed` is every other name if the driver is a scalar variable, and otherwise none.
    """
    from fisym.logic.terms.notation import Size

    def scalar(name: Any) -> Any:
        return Size(name) if isinstance(name, Expr) else name

    if isinstance(fixed, Term | Expr | str):
        raise InputError("fixed takes a list of names, such as fixed=[m].")
    names = list(dict.fromkeys(map(scalar, fixed or ())))
    return Tends(function, scalar(driver), 0 if at_zero else oo, value, fixed is not None, *names)


def symmetric(matrix: Term) -> Property:
    return Property("symmetric", matrix)


def orthogonal(matrix: Term) -> Property:
    return Property("orthogonal", matrix)


def invertible(matrix: Term) -> Property:
    return Property("invertible", matrix)


def diagonal(matrix: Term) -> Property:
    return Property("diagonal", matrix)


def unit_diagonal(matrix: Term) -> Property:
    return Property("unit-diagonal", matrix)


def full_column_rank(matrix: Term) -> Property:
    return Property("full-column-rank", matrix)


def gaussian(vector: Term) -> Property:
    return Property("gaussian", vector)


def conditionally_normal(vector: Term, given: Term, mean: Term, covariance: Term) -> Property:
    return Property("conditionally-normal", vector, given, mean, covariance)
