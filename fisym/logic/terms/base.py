"""What terms and relations share."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any, Self, cast
from weakref import WeakValueDictionary, ref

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


_NODES: "WeakValueDictionary[tuple[Any, ...], Any]" = WeakValueDictionary()
_ADDING = Lock()


class Node(Basic):
    """A SymPy node that never rewrites itself. Equal nodes are one object, and share what they cache."""

    args: tuple[Any, ...]
    operands: "tuple[Term, ...]"
    depth: int
    is_term = False

    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, object.__hash__

    @classmethod
    def _assemble(cls, *args: Any) -> Self:
        # An operand may cache a node above it, which a strong key would then keep alive for ever.
        key = cls, *[ref(arg) if isinstance(arg, Node) else arg for arg in args]
        if (node := _NODES.get(key)) is None:
            operands: list[Any] = []
            depth = 0
            for arg in args:
                if isinstance(arg, Node):
                    operands.append(arg)
                    depth = arg.depth if arg.depth > depth else depth
            if depth >= MAX_DEPTH:
                raise InputError(f"Terms may nest {MAX_DEPTH} deep at most, definitions included.")
            node = Basic.__new__(cls, *args)
            node.operands, node.depth = tuple(operands), depth + 1
            with _ADDING:
                node = _NODES.setdefault(key, node)
        return cast(Self, node)

    def walk(self) -> "Iterator[Term]":
        """Each distinct term below this node, innermost first, through abbreviations."""
        return iter(terms_in(self.operands))

    @cached_property
    def variables(self) -> "frozenset[Variable]":
        return frozenset().union(*[operand.variables for operand in self.operands])

    @cached_property
    def side_conditions(self) -> "tuple[Relation, ...]":
        """What must hold for every inverse and root in this node to exist, innermost first."""
        return tuple(
            dict.fromkeys([condition for operand in self.operands for condition in operand.side_conditions])
        )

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
