"""The record of an operator. Each file of `logic/operators` fills one in, and all other code reads it."""

from collections.abc import Callable
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self

from fisym.logic.terms.dimensions import ONE, Shape, ShapeError, describe, differ
from fisym.logic.terms.nodes import Coordinate, Operand, Term, as_scalar, as_term
from fisym.logic.terms.relations import Relation


class Printing(NamedTuple):
    """How an operator prints. In the templates of a call, #1 is the first argument."""

    text: str
    latex: str
    form: Literal["call", "infix", "raised"] = "call"


class Transposition(Enum):
    OPAQUE = auto()
    """Nothing is known of f(A)'."""
    SYMMETRIC = auto()
    """f(A)' = f(A)"""
    PASSES_INSIDE = auto()
    """f(A, B)' = f(A', B')"""


class Axiom(NamedTuple):
    """The statement of a law, which the kernel takes without proof."""

    name: str
    reason: str
    hypotheses: tuple[Relation, ...]
    conclusion: Relation
    triggers: tuple[Term, ...]
    """The search tries the law wherever it meets a term of one of these forms."""
    every: Coordinate | None
    """An index at all of whose values the hypotheses must hold. The conclusion is free of it."""


def axiom(
    name: str, reason: str, *relations: Relation, on: tuple[Term, ...] = (), every: Coordinate | None = None
) -> Axiom:
    """The last relation follows from those before it."""
    return Axiom(name, reason, relations[:-1], relations[-1], on, every)


class Function(NamedTuple):
    """A name of the claim language, such as pinv, with what it builds and how to write it."""

    name: str
    build: Callable[..., Term]
    usage: str


class Operation(Term):
    """An operator applied to terms. The kernel makes a letter of it, and knows only its laws.

    Outside its domain its value counts as zero, so its linearity and transposition must hold everywhere.
    """

    name: ClassVar[str]
    noun: ClassVar[str]
    """What an error message calls it."""
    kinds: ClassVar[str] = "m"
    """A letter for each argument: s for a scalar, m for a matrix or scalar, r for a random vector."""
    printing: ClassVar[Printing]

    is_linear: ClassVar[bool] = False
    """In each argument apart."""
    transposition: ClassVar[Transposition] = Transposition.OPAQUE
    ignores_transpose: ClassVar[bool] = False
    """f(A') = f(A)"""
    is_commutative: ClassVar[bool] = False

    exact: Any = None
    """A function from python-flint matrices in the domain to rationals, or to balls that hold the value."""
    floats: Any = None
    """One from the module numpy and arrays (models, rows, columns) to such an array, with NaN for doubt."""
    notices_its_domain: ClassVar[bool] = False
    """Whether `exact` and `floats` fail by themselves outside the domain, which saves a test."""

    def __new__(cls, *arguments: Operand) -> Self:
        terms = [as_term(argument) for argument in arguments]
        fits = len(terms) == len(cls.kinds)
        if fits:
            terms = [as_scalar(t) if kind == "s" else t for kind, t in zip(cls.kinds, terms, strict=True)]
        if not (fits and all(map(_is_of_kind, cls.kinds, terms))):
            raise ShapeError(f"Cannot take {cls.noun} of {' and '.join(describe(t.shape) for t in terms)}.")
        return cls._build(cls.shape_of(*[term.shape for term in terms]), *terms)

    @classmethod
    def shape_of(cls, *shapes: Shape | None) -> Shape | None:
        """The shape of the value, with None for a scalar. Raises `ShapeError` where it has none."""
        return None

    @classmethod
    def square(cls, shape: Shape | None) -> Shape | None:
        if shape and differ(*shape):
            raise ShapeError(f"Cannot take {cls.noun} of {describe(shape)}, which is not square.")
        return shape

    @staticmethod
    def steps(order: int) -> int:
        """The work of `exact` on a matrix with this many rows, beyond that of a few products."""
        return 0

    def domain(self) -> tuple[Relation, ...]:
        return ()

    @cached_property
    def conditions(self) -> tuple[Relation, ...]:
        return self.domain()

    @cached_property
    def side_conditions(self) -> tuple[Relation, ...]:
        inner = [
            condition for node in (*self.operands, *self.conditions) for condition in node.side_conditions
        ]
        return tuple(dict.fromkeys([*inner, *self.conditions]))

    def pullback(self, weight: Term, place: int) -> Term | None:
        """The gradient of tr(weight' · self) by one operand, or None if the language cannot write it.

        Its own side conditions must imply that the operator is smooth there.
        """
        return None

    def in_sympy(self, *arguments: Any) -> Any:
        """The ordinary SymPy expression, or None if there is none."""
        return None


def size_of(shape: Shape | None) -> Shape:
    return shape or (ONE, ONE)


def _is_of_kind(kind: str, term: Term) -> bool:
    return term.shape is None if kind == "s" else term.is_random == (kind == "r")
