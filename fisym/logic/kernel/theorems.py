"""What the kernel makes. Code outside this package may read these objects, and cannot build them."""

from collections.abc import Hashable
from typing import Any

from fisym.logic.kernel.polynomials import Poly, Rejected
from fisym.logic.terms.nodes import Coordinate, Term
from fisym.logic.terms.relations import Relation

SEAL = object()


class Sealed:
    def __init__(self, seal: object, **fields: object) -> None:
        if seal is not SEAL:
            raise Rejected("Only the kernel makes facts and theorems.")
        self.__dict__.update(fields)

    def __setattr__(self, name: str, value: object) -> None:
        raise Rejected("Facts and theorems cannot be changed.")


class Theorem(Sealed):
    """For all dimensions and values, the hypotheses imply the conclusion, given the facts in `cites`.

    Those of a proved theorem also imply that every inverse and root in the conclusion exists.
    """

    hypotheses: tuple[Relation, ...]
    conclusion: Relation
    cites: frozenset[str]


class Law(Theorem):
    """A named theorem: an axiom, which is taken without proof, or a lemma."""

    name: str
    reason: str
    triggers: tuple[Term, ...] = ()
    """For the search. No rule reads them."""
    every: Coordinate | None = None
    """An index at all of whose values the hypotheses must hold."""


class Fact(Sealed):
    """A predicate of polynomials that holds wherever its hypotheses do. Its premises are its certificate."""

    workspace: object
    predicate: Hashable
    arguments: tuple[Poly, ...]
    hypotheses: frozenset[Relation]
    cites: frozenset[str]
    rule: str
    premises: "tuple[Fact, ...]"
    detail: Any

    @property
    def poly(self) -> Poly:
        return self.arguments[0]
