"""A tree as a networkx graph: what the layout, the canvas, DOT and GraphML start from."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from core.support.progress import Progress, paced, silent
from core.support.wording import percent
from core.tree.conditions import branch_label, describe
from core.tree.tree import Tree

if TYPE_CHECKING:
    import networkx as nx

NodeData = dict[str, Any]


def to_networkx(
    tree: Tree, nodes: Iterable[int] | None = None, progress: Progress = silent
) -> nx.DiGraph[int]:
    """The tree, or the given nodes of it, with an edge from each parent to each of its children.

    Nodes keep their ids (the root is 0) and have the attributes of `node_data`. An edge has the
    whole `condition` ("Age ≤ 40") and the `answer` alone ("≤ 40"). The graph has the `target`.
    """
    import networkx as nx  # here, or a window that opens with a file would wait for it

    ids = range(tree.node_count) if nodes is None else sorted(map(int, nodes))
    graph: nx.DiGraph[int] = nx.DiGraph(target=tree.schema.target.name)
    for node in paced(ids, len(ids), progress, "Listing the nodes"):
        graph.add_node(node, **node_data(tree, node))
        parent = tree.parent.item(node)
        if parent in graph and (test := tree.condition(node)) is not None:
            graph.add_edge(parent, node, condition=describe(test), answer=branch_label(test))
    return graph


def node_data(tree: Tree, node: int) -> NodeData:
    """A node's statistics.

    Every node has `question` (a column's name; None on a leaf), `prediction`, `rows` and `gain`.
    It also has `counts` by class and their `entropy` in bits or, in regression, `variance`.
    """
    question, schema = tree.question(node), tree.schema
    prediction, impurity = tree.prediction.item(node), abs(tree.impurity.item(node))
    data: NodeData = {
        "question": None if question is None else question.name,
        "prediction": prediction if schema.is_regression else schema.classes[prediction],
        "rows": tree.rows.item(node),
        "gain": tree.gain.item(node),
    }
    if schema.is_regression:
        return data | {"variance": impurity}
    # Absent classes are left out, or many classes would multiply the graph's size.
    counts = zip(schema.classes, tree.counts[node].tolist(), strict=True)
    return data | {"counts": Counter({label: n for label, n in counts if n}), "entropy": impurity}


def outcome_in_figures(tree: Tree, node: int) -> str:
    """ "23% bad": the observed share of the focus, or else of the predicted class. Or the mean."""
    if tree.schema.is_regression:
        return f"mean {tree.outcome(node)}"
    index = tree.focus.index if tree.focus else tree.prediction[node]
    return f"{percent(tree.shares_at(node)[index])} {tree.schema.classes[index]}"
