"""The tree as GraphML, which Gephi, yEd, Cytoscape and igraph read."""

from pathlib import Path

import networkx as nx

from core.export.options import ExportOptions
from core.export.readable import notes, one_line
from core.model.model import Model
from core.support.progress import Progress, portion
from core.tree.graph import to_networkx


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    graph = to_networkx(model.tree, options.nodes, portion(progress, 0, 0.5))
    if remarks := notes(model.tree):
        graph.graph["notes"] = " ".join(remarks)
    classes = model.tree.schema.classes
    for data in graph.nodes.values():  # GraphML has no None and no nested values
        counts = data.pop("counts", {})
        data.update({f"count({one_line(label)})": counts[label] for label in classes})
        if data["question"] is None:
            del data["question"]
    for data in (graph.graph, *graph.nodes.values(), *graph.edges.values()):
        # XML cannot hold control characters.
        data.update({key: one_line(text) for key, text in data.items() if isinstance(text, str)})
    progress(0.5, "Writing the graph")
    nx.write_graphml(graph, path)
