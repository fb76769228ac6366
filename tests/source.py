"""Reading the project's own source."""

import ast


def nodes(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def imported(path, for_types=True):
    """The dotted name of all that a file imports, in functions too, and if asked `for_types` alone."""
    everything = list(nodes(path))
    guards = [n for n in everything if isinstance(n, ast.If) and ast.unparse(n.test) == "TYPE_CHECKING"]
    skipped = set() if for_types else {node for guard in guards for node in guard.body}
    for node in (node for node in everything if node not in skipped):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
