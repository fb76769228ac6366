"""What terms and relations share."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Self

from sympy.core.symbol import Str
from sympy.printing.pretty.stringpict import prettyForm

from fisym.errors import InputError

if TYPE_CHECKING:
    from fisym.logic.terms.nodes import Term, Variable
    from fisym.logic.terms.relations import Relation

    class Basic:
        """SymPy has no types, and mypy would let a subclass of Any pass for an int in `2 * term`."""

        def __new__(cls, *args: Any) -> Self: ...
        def __getattr__(self, name: str) -> Any: ...
else:
    from sympy import Basic

MAX_DEPTH = 120

_shared = lru_cache(maxsize=4096)(Str)


def label(name: "str | Str") -> Any:
    """A name among a node's arguments. Equal ones are shared, as SymPy is slow to hash and compare them."""
    return name if type(name) is Str else _shared(str(name))


class Node(Basic):
    """A SymPy node that never rewrites itself."""

    args: tuple[Any, ...]
    operands: "tuple[Term, ...]"
    depth: int
    is_term = False
    _mhash: int | None

    @classmethod
    def _assemble(cls, *args: Any) -> Self:
        operands: list[Any] = []
        depth = 0
        for arg in args:
            if isinstance(arg, Node):
                operands.append(arg)
                depth = arg.depth if arg.depth > depth else depth
        if depth >= MAX_DEPTH:
            raise InputError(f"Terms may nest {MAX_DEPTH} deep at most, definitions included.")
        node: Self = Basic.__new__(cls, *args)
        node.operands, node.depth = tuple(operands), depth + 1
        return node

    # Both give what SymPy's give, in fewer calls.
    def __eq__(self, other: Any) -> bool:
        return bool(self._args == other._args) if type(self) is type(other) else super().__eq__(other)

    def __hash__(self) -> int:
        if self._mhash is None:
            self._mhash = hash((type(self).__name__, *self._args))
        return self._mhash

    def walk(self) -> "Iterator[Term]":
        """Each distinct term below this node, innermost first, through abbreviations."""
        return iter(terms_in(self.operands))

    @cached_property
    def variables(self) -> "frozenset[Variable]":
        return frozenset().union(*[operand.variables for operand in self.operands])

    @cached_property
    def debts(self) -> "tuple[Relation, ...]":
        """What must hold for every inverse and root in this node to exist, innermost first."""
        return tuple(dict.fromkeys([debt for operand in self.operands for debt in operand.debts]))

    def doit(self, **hints: Any) -> Any:
        """The ordinary SymPy expression. SymPy may rewrite it at once."""
        from fisym.logic.terms.to_sympy import to_sympy

        return to_sympy(self)

    def _sympystr(self, printer: Any) -> str:
        return str(self)

    def __str__(self) -> str:
        from fisym.logic.terms.printing import TEXT

        return TEXT.write(self)

    __repr__ = __str__

    def _pretty(self, printer: Any) -> Any:
        return prettyForm(str(self))

    def _latex(self, printer: Any) -> str:
        from fisym.logic.terms.latex import LATEX

        return LATEX.write(self)


def terms_in(nodes: Iterable[Node]) -> "list[Term]":
    """Each distinct term of the nodes and of their abbreviations, innermost first."""
    seen: dict[Any, None] = {}
    _visit(nodes, seen)
    return [node for node in seen if node.is_term]


def _visit(nodes: Iterable[Node], seen: dict[Node, None]) -> None:
    for node in nodes:
        if node not in seen:
            _visit(node.operands, seen)
            seen[node] = None
