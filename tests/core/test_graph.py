import networkx as nx
import pytest

from core.export import graphml
from core.export.options import ExportOptions
from core.model.settings import Method, Settings, Validation
from core.model.training import train
from core.support.progress import silent
from core.table.table import Table
from core.tree.graph import to_networkx


def trained(names, rows):
    table = Table.from_rows(names, rows).with_target(names[-1])
    return train(table, Settings(method=Method.ID3, validation=Validation.NONE))


@pytest.fixture
def walks():
    rows = [["sun", "calm", "go"], ["sun", "gale", "go"], ["rain", "calm", "go"]]
    return trained(["sky", "wind", "walk"], [*rows, ["rain", "gale", "stay"]] * 2)


def read_back(model, folder):
    graphml.write(model, folder / "tree.graphml", ExportOptions(), silent)
    return nx.read_graphml(folder / "tree.graphml", node_type=int)


def test_each_node_has_its_statistics_and_each_edge_its_condition(walks):
    graph = to_networkx(walks.tree)
    assert nx.is_arborescence(graph) and len(graph) == 5 and graph.graph == {"target": "walk"}
    assert graph.nodes[0] == {
        "question": "sky",
        "prediction": "go",
        "rows": 8,
        "counts": {"go": 6, "stay": 2},
        "entropy": pytest.approx(0.811278),
        "gain": pytest.approx(0.311278),
    }
    assert list(graph[0].values()) == [
        {"condition": "sky = sun", "answer": "sun"},
        {"condition": "sky = rain", "answer": "rain"},
    ]
    assert graph.nodes[1]["question"] is None and graph.nodes[1]["counts"]["stay"] == 0


def test_a_part_of_the_tree_keeps_its_ids_and_the_order_of_its_branches(walks):
    assert list(to_networkx(walks.tree, [4, 2, 3]).edges) == [(2, 3), (2, 4)]


def test_graphml_reads_back_as_the_graph(walks, tmp_path):
    graph, back = to_networkx(walks.tree), read_back(walks, tmp_path)
    assert dict(back.edges) == dict(graph.edges) and back.graph["target"] == "walk"
    for node, data in graph.nodes.items():
        counts = data.pop("counts")
        data |= {"count(go)": counts["go"], "count(stay)": counts["stay"]}
        assert {"question": None} | back.nodes[node] == data


def test_graphml_of_a_regression_tree_with_awkward_labels(tmp_path):
    rows = [
        [town, f"{base + step}.5"]
        for town, base in (("<a&b>", 0), ("bell\a", 100))
        for step in range(21)
    ]
    back = read_back(trained(["town", "price"], rows), tmp_path)
    assert [edge["answer"] for edge in back[0].values()] == ["<a&b>", "bell␇"]
    assert back.nodes[2] == pytest.approx(
        {"prediction": 110.5, "rows": 21, "gain": 0, "variance": 440 / 12}
    )
