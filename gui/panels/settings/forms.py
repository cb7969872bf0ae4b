"""The settings' names, choices and help, in their groups."""

from PySide6.QtWidgets import QWidget

from core.model.settings import (
    BRANCHING_TITLES,
    CRITERION_TITLES,
    METHOD_TITLES,
    Pruning,
    Requirement,
    Task,
    Weighting,
)
from core.model.training_filter import described
from core.support.wording import shortened
from core.table.column import Role
from core.table.table import Table
from gui.panels.settings.fields import (
    Choice,
    Count,
    Decimal,
    Form,
    RowList,
    Share,
    Switch,
    TieOrder,
)

_LONGEST_CHOICE = 28  # letters


def general_form(table: Table, where: tuple[Requirement, ...], method_note: QWidget) -> Form:
    form = Form("METHOD")
    form.add(
        "method",
        "Method",
        Choice(METHOD_TITLES),
        "Who makes the choices about growth and pruning: the data, a book or you.",
    )
    form.add_note(method_note)
    form.add(
        "criterion",
        "Criterion",
        Choice(CRITERION_TITLES),
        "The score that picks each question. A quantity is always split by variance reduction.",
    )
    form.add(
        "task",
        "A number target is",
        Choice(
            {
                Task.AUTO: "Judged by its values",
                Task.CLASSES: "Classes",
                Task.NUMBER: "A quantity",
            }
        ),
        "Codes such as 0 and 1, or numbers under a name such as “class”, are classes. Other "
        "numbers are a quantity to estimate.",
    )
    form.add(
        "tie_order",
        "A tie goes to",
        TieOrder([column.name for column in table.columns if column.role is Role.INPUT]),
        "Which column is asked about when several score the same. To follow a book, pick its "
        "columns one after another.",
    )
    words = described(where, table)
    form.add(
        "where",
        "Train on",
        Choice({(): "All rows"} | ({where: shortened(words, _LONGEST_CHOICE)} if where else {})),
        f"Only the rows where {words}, or all of them.",
    )
    form.add("seed", "Seed", Count(0), "The same seed deals the rows into the same folds.")
    return form


def growth_form() -> Form:
    form = Form("GROWTH")
    form.add(
        "branching",
        "Categories",
        Choice(BRANCHING_TITLES),
        "How a question about a category column branches.",
    )
    form.add(
        "max_depth",
        "Maximum depth",
        Count(0, none="No limit"),
        "The most questions between the root and a leaf.",
    )
    form.add(
        "min_leaf_rows",
        "Minimum rows per leaf",
        Count(1),
        "A split is allowed only if each branch with rows gets at least this many.",
    )
    form.add(
        "min_gain",
        "Minimum gain",
        Decimal(step=0.01, decimals=4),
        "A node stays a leaf if its best split gains less: in bits, or in variance for a quantity.",
    )
    form.add(
        "charge",
        "",
        Switch("Charge for cuts tried"),
        "Takes off a column's gain what it could reach by luck, which holds back columns with "
        "many values.",
    )
    return form


def pruning_form(row_count: int) -> Form:
    form = Form("PRUNING")
    form.add(
        "pruning",
        "Pruning",
        Choice(
            {
                Pruning.NONE: "None",
                Pruning.ERRORS: "Cost-complexity, on errors",
                Pruning.ENTROPY: "Cost-complexity, on entropy",
                Pruning.GINI: "Cost-complexity, on Gini",
                Pruning.PESSIMISTIC: "Pessimistic",
                Pruning.REDUCED_ERROR: "Reduced-error",
                Pruning.EARLY: "Pre-pruning",
            }
        ),
        "Cost-complexity keeps a split if it saves more than its leaves cost. Pessimistic keeps it "
        "if it lowers a cautious estimate of the errors. Reduced-error keeps it if it helps on "
        "rows held out from growth. Pre-pruning asks that before it makes the split.",
    )
    form.add(
        "alpha",
        "Cost of a leaf",
        Decimal(step=1, decimals=2, none="By cross-validation"),
        "The loss, added up over the rows, that each leaf must save to be kept.",
    )
    form.add(
        "confidence",
        "Confidence",
        Share(most_percent=50),
        "How likely a leaf's true error rate is to lie above its estimate. The lower it is, the "
        "smaller the tree. C4.5 uses 25%.",
    )
    form.add(
        "pruning_share",
        "Rows held out",
        Share(most_percent=90),
        "The share of the rows that is kept from growth, to prune on.",
    )
    form.add(
        "pruning_rows",
        "Or exactly these",
        RowList(row_count),
        "Row numbers to prune on in place of a random share, as in a book's example.",
    )
    form.add(
        "prune_on_ties",
        "",
        Switch("Also prune on a tie"),
        "Also removes a split without which the held-out rows fare just as well.",
    )
    return form


def weighting_form() -> Form:
    form = Form("CLASS WEIGHTS")
    form.add(
        "weighting",
        "Weights",
        Choice(
            {
                Weighting.NONE: "Equal rows",
                Weighting.BALANCED: "Balanced",
                Weighting.BY_HAND: "By hand",
            }
        ),
        "Balanced makes every class count the same in all, so that a rare one is not neglected.",
    )
    return form
