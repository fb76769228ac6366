"""Components and reachability, against NetworkX."""

import networkx
from hypothesis import given
from hypothesis import strategies as st

from fisym.graphs import components, connected_to, reached

vertices = st.integers(0, 11)
edge_lists = st.lists(st.tuples(vertices, vertices), max_size=14)


def graph_of(kind, edges):
    graph = networkx.empty_graph(12, kind)
    graph.add_edges_from(edges)
    return graph


@given(edge_lists)
def test_components_come_in_order_and_breadth_first(edges):
    graph, found = graph_of(networkx.Graph, edges), components(range(12), edges)
    assert list(map(set, found)) == sorted(networkx.connected_components(graph), key=min)
    for group in found:
        distances = networkx.shortest_path_length(graph, min(group))
        assert group == sorted(group, key=lambda vertex: (distances[vertex], vertex))


@given(st.sets(vertices), edge_lists)
def test_what_is_connected_to_the_starts(starts, edges):
    graph = graph_of(networkx.Graph, edges)
    assert connected_to(starts, edges) == starts.union(*(networkx.descendants(graph, s) for s in starts))


@given(vertices, edge_lists)
def test_arrows_are_followed_depth_first(start, edges):
    graph = graph_of(networkx.DiGraph, edges)
    assert list(reached([start], graph.successors)) == list(networkx.dfs_preorder_nodes(graph, start))
