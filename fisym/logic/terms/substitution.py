"""Puts terms or dimensions in place of others. The kernel does not use it."""

from collections.abc import Mapping
from operator import is_
from typing import Any, TypeVar

from fisym.logic.terms.base import Node

_Node = TypeVar("_Node", bound=Node)


def substituted(node: _Node, replacements: Mapping[Any, Any]) -> _Node:
    """The node with terms or dimensions replaced. Unlike `xreplace`, it visits a shared part only once."""
    done = dict(replacements)
    resizes = not all(isinstance(old, Node) for old in replacements)

    def visit(part: Any) -> Any:
        if not (resizes or isinstance(part, Node)):
            return part
        new = done.get(part)
        if new is None:
            arguments = tuple(map(visit, part.args))
            new = done[part] = part if all(map(is_, arguments, part.args)) else part.func(*arguments)
        return new

    return visit(node)  # type: ignore[no-any-return]
