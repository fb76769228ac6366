"""What is connected to what. A graph with listed edges goes to rustworkx, which imports quickly."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

Vertex = TypeVar("Vertex", bound=Hashable)


def components(vertices: Iterable[Vertex], edges: Iterable[Sequence[Vertex]]) -> list[list[Vertex]]:
    """The connected components, in the order of the vertices. Each lists its own breadth first."""
    import rustworkx

    listed = list(vertices)
    graph: rustworkx.PyGraph[Vertex, None] = rustworkx.PyGraph()
    places = dict(zip(listed, graph.add_nodes_from(listed), strict=True))
    graph.add_edges_from_no_data([(places[first], places[second]) for first, second in edges])
    return [
        [listed[place] for layer in rustworkx.bfs_layers(graph, [start]) for place in sorted(layer)]
        for start in sorted(map(min, rustworkx.connected_components(graph)))
    ]


def connected_to(starts: Iterable[Vertex], edges: Sequence[Sequence[Vertex]]) -> set[Vertex]:
    """The starts, and all that a path joins to one of them."""
    found = set(starts)
    groups = components({vertex for edge in edges for vertex in edge}, edges)
    return found.union(*(group for group in groups if not found.isdisjoint(group)))


def reached(starts: Iterable[Vertex], following: Callable[[Vertex], Iterable[Vertex]]) -> Iterator[Vertex]:
    """Each vertex once, depth first, in a graph whose arrows are only known on the way."""
    seen: set[Vertex] = set()
    pending = [*starts][::-1]
    while pending:
        if (vertex := pending.pop()) not in seen:
            seen.add(vertex)
            yield vertex
            pending += [*following(vertex)][::-1]
