"""The whole tree as JSON: every node, with the scores of the questions that it could have asked."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.explanation.provenance import definition, with_sources
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.id3.candidates import NO_CANDIDATES, CandidateTable, candidate_table
from core.model.model import Model
from core.model.ranking import Ranking
from core.support.progress import Progress, portion
from core.tree.conditions import Condition, Interval, describe
from core.tree.rules import rule_numbers
from core.tree.schema import Feature
from core.tree.tree import Tree

_NODES_PER_BATCH = 2000
_CANDIDATES_PER_BATCH = 100_000
_dump = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _lines(model, progress))


def _lines(model: Model, progress: Progress) -> Iterator[str]:
    tree = model.tree
    yield "{"
    yield f'"target": {_dump(tree.schema.target.name)},'
    yield f'"classes": {_dump(tree.schema.classes)},'
    yield f'"method": {_dump(model.description)},'
    yield f'"weight": {_dump(tree.schema.weight)},'
    yield f'"trained_on": {_dump(tree.schema.trained_on or None)},'
    columns = with_sources([*tree.asked, tree.schema.target])
    yield f'"derived": {_dump([_derived(column) for column in columns if column.derivation])},'
    yield f'"orders": {_dump({c.name: c.labels for c in columns if c.is_ordered})},'
    yield f'"focus": {_dump(tree.focus and tree.focus.label)},'
    yield f'"cut_off": {_dump(tree.cut_off)},'
    yield f'"evaluation": {_dump(_evaluation(model))},'
    yield '"nodes": ['
    table = (
        candidate_table(model.sample, portion(progress, 0, 0.5)) if model.source else NO_CANDIDATES
    )
    names = pa.array([_dump(column.name) for column in tree.schema.inputs], pa.string())
    numbers, text = rule_numbers(tree), cache(_dump)
    classes = [_dump(label) for label in tree.schema.classes]
    step = min(_NODES_PER_BATCH, _CANDIDATES_PER_BATCH // (len(names) + 1) + 1)
    for start in range(0, tree.node_count, step):
        progress(0.5 + 0.5 * start / tree.node_count, "Writing the nodes")
        nodes = range(start, min(start + step, tree.node_count))
        for node, candidates in zip(nodes, _candidates(table, names, nodes), strict=True):
            question, condition = tree.question(node), tree.condition(node)
            asked = "null" if question is None else text(question.name)
            rule = numbers[node] if question is None else "null"
            yield (
                f'{{"id": {node}, "parent": {tree.parent[node] if node else "null"}, '
                f'{_branch(condition)}, "rows": {tree.rows[node]}, '
                f"{_statistics(tree, node, classes)}, "
                f'"column": {asked}, "rule": {rule}, "candidates": [{candidates}]}}'
                + ","
                * (node < tree.node_count - 1)
            )
    yield "]\n}"


def _derived(column: Feature) -> dict[str, object]:
    assert column.derivation
    steps = asdict(column.derivation) | {"groups": dict(column.derivation.groups)}
    return {"name": column.name, "definition": definition(column), **steps}


def _evaluation(model: Model) -> dict[str, object] | None:
    if model.estimate is None:
        return None
    scores: dict[str, object] = {"accuracy": model.expected_score, "baseline": model.baseline}
    if model.tree.schema.is_regression:
        scores |= {"accuracy": None, "rmse": model.expected_score}
    estimate = model.estimate
    return scores | {
        "training": model.training_score,
        "method": estimate.method,
        "interval": estimate.interval,
        "scope": estimate.scope,
        "beats_guessing": bool(estimate.beats_guessing),
        "ranking": estimate.ranking and _ranking(estimate.ranking),
    }


def _ranking(ranking: Ranking) -> dict[str, object]:
    return {
        "auc": ranking.auc,
        "brier_skill": ranking.brier_skill,
        "headline": ranking.headline,
        "gains": [band._asdict() for band in ranking.gains_table()],
        "calibration": [asdict(each) for each in ranking.calibration],
    }


def _branch(condition: Condition | None) -> str:
    """The branch into a node, in words and as data."""
    if condition is None:
        return '"condition": null, "test": null'
    if isinstance(condition, Interval):
        above, at_most = (
            "null" if abs(bound) == np.inf else repr(bound)
            for bound in (condition.above, condition.at_most)
        )
        test = f'"above": {above}, "at_most": {at_most}'
    else:
        test = f'"labels": [{", ".join(map(_dump, condition.labels))}]'
    blank = "true" if condition.blank else "false"
    return f'"condition": {_dump(describe(condition))}, "test": {{{test}, "blank": {blank}}}'


def _statistics(tree: Tree, node: int, classes: list[str]) -> str:
    impurity = float(tree.impurity[node]) + 0.0
    if tree.schema.is_regression:
        mean = float(tree.prediction[node])
        return f'"counts": {{}}, "prediction": {mean!r}, "entropy": null, "variance": {impurity!r}'
    counts = ", ".join(map("{}: {}".format, classes, tree.counts[node].tolist()))
    predicted = classes[tree.prediction[node]]
    figures = f'"counts": {{{counts}}}, "prediction": {predicted}, "entropy": {impurity!r}'
    if not tree.shrinkage:  # they are the shares of the counts
        return figures
    chances = ", ".join(map("{}: {}".format, classes, tree.probabilities[node].tolist()))
    return f'{figures}, "probabilities": {{{chances}}}'


def _candidates(table: CandidateTable, names: pa.Array, nodes: range) -> list[str]:
    """Each node's candidates as text. They outnumber the nodes, so Arrow writes them."""
    bounds = table.node.searchsorted(np.arange(nodes.start, nodes.stop + 1))
    part = slice(bounds[0], bounds[-1])
    pieces = ['{"column": ', names.take(table.column[part])]
    for name in ("gain", "gain_ratio", "gini", "threshold"):
        values = getattr(table, name)[part]
        digits = pa.array(values, mask=~np.isfinite(values)).cast(pa.string())
        pieces += [f', "{name}": ', digits.fill_null("null")]
    entries = pc.binary_join_element_wise(*pieces, "}", "")
    by_node = pa.ListArray.from_arrays((bounds - bounds[0]).astype(np.int32), entries)
    return pc.binary_join(by_node, ", ").to_pylist()
