"""A trained tree, whose answers are pandas objects."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from core.commands import options as groups
from core.commands.console import aligned
from core.commands.outputs import check_export, check_kept_trees, inputs_to_spare, write_export
from core.commands.projects import differences, reloaded
from core.commands.source import read_options, reading_choices
from core.commands.summary import summary
from core.commands.training import refocused
from core.files.reading import read_table
from core.model.datasets import loose_name, with_choices
from core.model.prediction import route_rows
from core.project import SUFFIX, Project, is_project, keeping
from core.support.errors import GainwoodError
from core.table.table import Table
from core.tree.rules import rule_numbers
from core.tree.schema import given_features
from gainwood import display, tables
from gainwood.frames import Names, classes_from_text, column_names, table_of
from gainwood.images import render_image
from gainwood.keywords import Keywords
from gainwood.notices import warn
from gainwood.reports import Report

if TYPE_CHECKING:
    import networkx as nx

Data = pd.DataFrame | str | PathLike[str]

CHOICES = (*groups.AMBIGUITIES, groups.PERCENT)
_MOST_NODES_PRINTED = 200


class Model:
    """A decision tree, as `gainwood.fit` and `gainwood.load` return it.

    `print` shows the tree as indented text, and a notebook as a picture. Its repr is a summary.

    Attributes
    ----------
    target : str
        The name of the column that it predicts.
    classes : Index
        The target's values, sorted. Empty if the target is a quantity.
    estimate : Estimate or None
        The expected score, with the `method` that found it and whether it `beats_guessing`. Its
        `ranking` has the focus class's `label`, `auc` and `headline`.
    notices : list of str
        What training skipped or guessed.

    Examples
    --------
    >>> import gainwood
    >>> days = pd.DataFrame({"sky": ["sun"] * 3 + ["rain"] * 2, "play": [1, 1, 0, 0, 0]})
    >>> model = gainwood.fit(days, target="play")
    >>> model.predict(days).tolist()
    [1, 1, 1, 0, 0]
    >>> model.rules()[["conditions", "prediction", "rows"]]  # doctest: +NORMALIZE_WHITESPACE
          conditions  prediction  rows
    rule
    1      sky = sun           1     3
    2     sky = rain           0     2
    >>> model.candidates().loc["sky", "gain"].round(3).item()
    0.42
    """

    def __init__(
        self,
        project: Project,
        notices: Sequence[str] = (),
        classes: pd.Series | None = None,
        names: Names | None = None,
        inputs: Sequence[Path] = (),
    ) -> None:
        assert project.model
        self._project, self._model, self._tree = project, project.model, project.model.tree
        self._names = names or {}
        self._inputs = inputs  # the files that training read, which no export may replace
        if classes is None:
            classes = classes_from_text(self._tree.schema, project.table)
        self._classes = classes.reset_index(drop=True)  # in the tree's order
        self._sorted = np.argsort(pd.factorize(classes, sort=True)[0])
        self.target = self._tree.schema.target.name
        self.classes = pd.Index(self._classes.take(self._sorted).tolist(), tupleize_cols=False)
        self.estimate = self._model.estimate
        self.notices = list(notices)

    # New rows

    def predict(self, data: Data, **options: Any) -> pd.Series:
        """Each row's class, in the target's own dtype, or the mean of a quantity.

        Columns are matched by name. A row whose value has no branch, being new or blank, takes
        the prediction at that question, and is counted in a warning.

        Parameters
        ----------
        data : DataFrame or path
        **options
            Those of ``gainwood predict`` on reading, such as `sheet` and `date_order`.
        """
        nodes, index = self._route(data, options)
        return self._predictions(nodes).set_axis(index)

    def predict_proba(self, data: Data, **options: Any) -> pd.DataFrame:
        """Each class's probability, with a column per class.

        It is the class's share of the training rows where a row ends, which the automatic method
        shrinks toward the share above it.
        """
        self._check_classes()
        nodes, index = self._route(data, options)
        return pd.DataFrame(self._tree.probabilities[:, self._sorted][nodes], index, self.classes)

    def apply(self, data: Data, **options: Any) -> pd.Series:
        """The number of each row's rule, as in ``rules(fallbacks=True)``."""
        nodes, index = self._route(data, options)
        return pd.Series(rule_numbers(self._tree)[nodes], index, name="rule")

    # The tree

    def rules(self, fallbacks: bool = False) -> pd.DataFrame:
        """A row per leaf, by rule number: its conditions, prediction, statistics and node.

        With a focus class, they are ranked by its `rate`.
        With `fallbacks`, the rules for new and blank values follow, so that any row has one rule.
        """
        table = tables.rules(self._tree, fallbacks)
        table.insert(
            1, "prediction", self._predictions(table["node"].to_numpy()).set_axis(table.index)
        )
        return table

    def candidates(self, node: int = 0) -> pd.DataFrame:
        """The best question on each column that could split a node, best first.

        Node 0 is the root. `rules` and `to_networkx` give the numbers of the others.
        """
        if node not in range(self._tree.node_count):
            raise GainwoodError(f"The tree's nodes are 0 to {self._tree.node_count - 1}.")
        return tables.candidates(self._model, int(node))

    def columns(self) -> pd.DataFrame:
        """Each column's kind and role, the reason for a guessed role, and its share of the gain."""
        return tables.columns(self._model)

    def to_networkx(self) -> nx.DiGraph[int]:
        """The tree as a graph, with a node for each of its nodes. The root is 0.

        A node has `question`, `prediction`, `rows` and `gain`, and `counts` and `entropy` or, for
        a quantity, `variance`. An edge has `condition` and `answer`.
        """
        from core.tree.graph import to_networkx  # networkx is slow to import

        graph = to_networkx(self._tree)
        value = dict(zip(self._tree.schema.classes, self._classes.tolist(), strict=True))
        for _, node in graph.nodes(data=True) if value else ():
            node["prediction"] = value[node["prediction"]]
            node["counts"] = Counter({value[name]: n for name, n in node["counts"].items()})
        return graph

    def to_text(self, max_nodes: int | None = None) -> str:
        """The tree as indented text. With `max_nodes`, only the nodes with the most rows."""
        return "\n".join(display.indented_lines(self._tree, max_nodes))

    # How good it is

    def scores(self) -> pd.Series:
        """The accuracy, or the RMSE of a quantity.

        `expected` is on held-out rows, with a 95% interval from `low` to `high`. `training` is on
        the rows that it learnt from, and `baseline` when always guessing the same. `auc`, or `mae`
        and `r2`, are on held-out rows too. What was not estimated is NaN.
        """
        return tables.scores(self._model)

    def confusion_matrix(self) -> pd.DataFrame:
        """How many held-out rows of each true class (down) got each prediction (across)."""
        self._check_classes()
        return tables.confusion_matrix(self._model, self.classes, self._sorted)

    def gains(self) -> pd.DataFrame:
        """The held-out rows in tenths, the likeliest to have the focus class first.

        `rate` and `lift` are each tenth's own. `capture` is the share of the class in the top
        `share` of the rows, and `cumulative_lift` the ratio of the two.
        """
        return pd.DataFrame(tables.ranking(self._model).gains_table()).set_index("share")

    def calibration(self) -> pd.DataFrame:
        """Held-out rows of similar probability of the focus: `predicted` against `observed`."""
        return pd.DataFrame(tables.ranking(self._model).calibration)

    def refocus(self, **options: Any) -> Model:
        """The same tree with another `focus`, `miss_cost`, `false_alarm_cost` or `act_share`."""
        return self._with(refocused(self._project, Keywords(options, groups.FOCUS)))

    # Kept trees, and new data

    @property
    def kept(self) -> list[str]:
        """The names of the trees that are kept beside this one."""
        return self._project.kept_names

    def keep(self, name: str) -> Model:
        """The same model, with its tree also kept under a name.

        Kept trees are saved, and ``gainwood.fit(model, ...)`` hands them on.
        """
        return self._with(keeping.keep(self._project, name))

    def discard(self, name: str) -> Model:
        """The same model without one of its kept trees."""
        return self._with(keeping.delete_kept(self._project, name))

    def switch_to(self, name: str) -> Model:
        """A kept tree as a model, with the settings and roles that made it."""
        return self._with(keeping.switch_to(self._project, name))

    def compare(self) -> Report:
        """This tree and the kept ones: their sizes, and their scores on the same held-out rows."""
        return Report.of(keeping.compare_kept(self._project))

    def differences(self, name: str) -> list[str]:
        """A sentence for each place where a kept tree (“one”) first differs from this one."""
        return differences(self._project, name)

    def reload(self, data: Data | None = None, force: bool = False) -> tuple[Model, Report]:
        """The same tree beside a newer table, and how it does on the new rows, rule by rule.

        The columns keep their roles, kinds, orders and derivations. To train on the new table,
        give the returned model to `gainwood.fit`.

        Parameters
        ----------
        data : DataFrame or path, optional
            By default, the file that the table was read from.
        force : bool
            Go ahead even if that drops edits which were made to cells in the window.
        """
        if isinstance(data, pd.DataFrame):
            source: Path | Table | None = table_of(data, column_names(data.columns, self._names))
        else:
            source = None if data is None else as_path(data)
        found = reloaded(self._project, source, Keywords({"force": force}, [groups.FORCE]))
        return self._with(found.project), Report.of(found.check, found.changes)

    # Files

    def export(self, path: str | PathLike[str], **options: Any) -> None:
        """Write the tree in the format that the extension names, such as .sql, .py or .png.

        Parameters
        ----------
        path : path
        **options
            Those of ``gainwood train`` on exports and images, such as `dialect`, `merge_rules` and
            `image_depth`. A workbook with other sheets or formulas needs ``force=True``.
        """
        chosen = Keywords(options, groups.EXPORTING + groups.IMAGES)
        check_export(as_path(path), self._inputs, chosen)
        check_kept_trees(as_path(path), self.kept, chosen)
        write_export(self._project, as_path(path), chosen, render_image)

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        """Write a .gainwood project, which holds the whole training table beside the trees.

        A project that keeps a tree which this model does not is replaced only with `force`.
        """
        if not is_project(as_path(path)):
            raise GainwoodError(f"A project's name ends with {SUFFIX}.")
        self.export(path, force=force)

    def __str__(self) -> str:
        return self.to_text(_MOST_NODES_PRINTED)

    def __repr__(self) -> str:
        return aligned(summary(self._model))

    def _repr_svg_(self) -> str | None:
        try:
            return display.notebook_picture(self._model, self._project.colours)
        except ImportError:  # a server without Qt's system libraries shows the summary
            return None

    def _with(self, project: Project) -> Model:
        assert project.model
        schema, own = project.model.tree.schema, self._tree.schema
        is_alike = (schema.target.name, schema.classes) == (own.target.name, own.classes)
        notices = self.notices if project.model is self._model else project.model.notices
        inputs = [*self._inputs, *inputs_to_spare(None, project)]
        return Model(project, notices, self._classes if is_alike else None, self._names, inputs)

    def _check_classes(self) -> None:
        if self._tree.schema.is_regression:
            raise GainwoodError(
                f'“{self.target}” was taken for a quantity. For classes, fit with task="classes".'
            )

    def _predictions(self, nodes: np.ndarray) -> pd.Series:
        predicted = self._tree.prediction[nodes]
        if self._tree.schema.is_regression:
            return pd.Series(predicted, name=self.target)
        return self._classes.take(predicted).rename(self.target)

    def _route(self, data: Data, options: dict[str, Any]) -> tuple[np.ndarray, pd.Index]:
        """The node where each row ends, and the rows' index."""
        needed, notices = tuple(feature.name for feature in given_features(self._tree.asked)), []
        if isinstance(data, pd.DataFrame):
            chosen, asked = Keywords(options, CHOICES), set(map(loose_name, needed))
            names = column_names(data.columns, self._names).items()
            table = table_of(data, {label: n for label, n in names if loose_name(n) in asked})
            index = data.index
        else:
            chosen = Keywords(options, groups.READING + CHOICES)
            reading = read_table(
                as_path(data), replace(read_options(chosen), needed_columns=needed)
            )
            table, index = reading.table, pd.RangeIndex(reading.table.row_count)
            notices = [notice.text for notice in reading.notices if notice.column is None]
        if not needed:
            return np.zeros(len(index), np.intp), index
        table = with_choices(table, self._tree.asked, reading_choices(chosen))
        routes = route_rows(self._tree, table)
        warn([*notices, *routes.notices], depth=2)
        return routes.nodes, index


def as_path(path: object) -> Path:
    if not isinstance(path, str | PathLike):
        raise TypeError(f"Expected a pandas DataFrame or a path, not {type(path).__name__}.")
    return Path(path).expanduser()
