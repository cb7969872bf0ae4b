"""The two ways to a model: training, and opening a project."""

from collections.abc import Hashable
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from core.commands import options as groups
from core.commands.outputs import inputs_to_spare
from core.commands.projects import with_tree
from core.commands.source import ROLE_OPTIONS, age_notices, open_source, source_of
from core.commands.training import trained
from core.project import Project, load_project
from core.support.wording import listed
from core.table.derived_roles import REPLACED_REASONS
from core.table.table import Table
from gainwood.frames import Names, column_names, rows_of_classes, table_of
from gainwood.keywords import Keywords
from gainwood.model import CHOICES, Data, Model, as_path
from gainwood.notices import warn

TRAINING = (
    CHOICES + groups.COLUMNS + groups.LEARNING + groups.FOCUS + groups.ESTIMATING + groups.CUSTOM
)


def fit(data: Data | Model, target: Hashable | None = None, **options: Any) -> Model:
    """Grow a tree, and estimate how well it does on new rows.

    Parameters
    ----------
    data : DataFrame, path or Model
        A frame's dtypes are obeyed: numbers and dates are split at thresholds, and all else is a
        category. A path is a table or a project, read as the window reads it.
        A model's table is trained again, with its settings unless `options` say otherwise.
    target : column label, optional
        What to predict. By default, the likeliest column.
    **options
        The options of ``gainwood train``, with underscores for hyphens. The commonest:

        method : {"auto", "id3", "c4.5", "cart", "custom"}
            A small tree tuned by cross-validation (the default), a book's tree, or one with your
            own `max_depth`, `min_leaf_rows`, `pruning`, `balanced` and so on.
        criterion : {"gain", "gain-ratio", "gini"}
        task : {"auto", "classes", "number"}
            Whether a target of numbers is a set of classes or a quantity.
        max_rules : int
            The best tree with at most this many leaves.
        focus : class or "none"
            The class of interest. By default, the clear minority of two classes.
        miss_cost, false_alarm_cost, act_share : float
            Predict the focus where that costs least, or for this share of the rows.
        ignore, use : column label or list of them
            Leave columns out, or take in those that start ignored, such as ids.
        group, time : column label
            Rows that share the group are held out together; the latest rows are held out.
        row_weight : column label
            Counts, or survey weights.
        where : dict from column label to a value or a list, or text such as "age>=18"
            Train on these rows only.
        order : dict from column label to its values, lowest first
        derive : dict from a new column's name to text such as "ratio(price, area)"
        kind : dict from column label to {"category", "number", "date"}
        folds : int
            Of the cross-validation behind `Model.scores`; 0 skips it. Or else give `hold_out`, a
            share of the rows, or `test_file`, a DataFrame or a path.

    Returns
    -------
    Model

    Raises
    ------
    GainwoodError
        If the data or an option cannot be used.

    Warns
    -----
    GainwoodWarning
        For each thing that was skipped or guessed. `Model.notices` keeps them.

    Examples
    --------
    >>> loans = pd.DataFrame({"income": [20, 30, 60, 80], "repaid": ["no", "no", "yes", "yes"]})
    >>> print(fit(loans, target="repaid", method="id3", folds=0))
    repaid: no (4 rows, 50%)
    |-- income <= 45: no (2 rows, 100%)
    `-- income > 45: yes (2 rows, 100%)
    """
    if not isinstance(target, Hashable):
        raise TypeError('target is the label of a column: fit(X.assign(y=y), target="y").')
    given, test = options | {"target": target}, options.get("test_file")
    if isinstance(test, pd.DataFrame):
        given["test_file"] = ""  # a stand-in that the check for rival keywords can see
    names: Names = {}
    inputs: list[Path] = []
    if isinstance(data, Model | pd.DataFrame):
        if isinstance(data, Model):
            project, names, inputs = data._project, data._names, list(data._inputs)
        else:
            names = column_names(data.columns)
            project = Project(table_of(data, names))
        chosen = Keywords(given, TRAINING, lambda label: names.get(label, str(label)))
        source = source_of(project, chosen)
    else:
        chosen = Keywords(given, TRAINING + groups.READING)
        source = open_source(as_path(data), chosen)
        inputs = inputs_to_spare(as_path(data), source.project)
    if isinstance(test, pd.DataFrame):
        chosen.test_file = table_of(test, column_names(test.columns, names))
    elif chosen.test_file:
        inputs.append(chosen.test_file)

    project, model, notices = trained(source.project, chosen)
    notices = [*source.notices, *_guessed_roles(project.table), *notices]
    warn(notices)
    classes, target_column = None, model.tree.schema.target
    if isinstance(data, pd.DataFrame) and target_column.derivation is None:
        place = [names[label] for label in data.columns].index(target_column.name)
        classes = data.iloc[rows_of_classes(model), place]
    return Model(project, notices, classes, names, [path.absolute() for path in inputs])


def load(path: str | PathLike[str], tree: str | None = None) -> Model:
    """The tree in a project that `Model.save`, the window or the command line wrote.

    With `tree`, it is the one that the project keeps under that name.
    Warns if the project's table or settings were changed after training. Such a tree predicts and
    exports as ever, but has no rows left for `Model.candidates`.
    """
    file = as_path(path)
    project = with_tree(load_project(file), tree, file)
    assert project.model
    warn(age_notices(file, project.outdated_by))
    return Model(project, project.model.notices, inputs=inputs_to_spare(None, project))


def _guessed_roles(table: Table) -> list[str]:
    asked_for = "", *REPLACED_REASONS.values()
    if not (guessed := [each for each in table.columns if each.role_reason not in asked_for]):
        return []
    reasons = listed([f"“{c.name}” ({c.role}: {c.role_reason})" for c in guessed], most=8)
    first = guessed[0]
    use = Keywords.spelled("use", first.name)
    agree = Keywords.spelled(ROLE_OPTIONS[first.role], first.name)
    return [f"Not among the inputs: {reasons}. Overrule that with {use}, or agree with {agree}."]
