"""Preparing columns, the named methods and the teaching views, in the real window."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

from tests.benchmarks.driver import measured
from tests.benchmarks.features import report_steps


def run(quick):
    from tests.benchmarks.measure import synthetic_frame

    results = {}
    for rows in (20, 10_000) if quick else (20, 10_000, 1_000_000):
        with tempfile.TemporaryDirectory() as home:
            frame = synthetic_frame(rows, "mixed")
            frame.assign(w=frame.index % 5 + 1).to_csv(Path(home, "table.csv"), index=False)
            results[f"{rows:,} rows"] = measured(home, every_step, Path(home, "table.csv"))
    report_steps(results)


def every_step(driver, name):
    from gui.controls import questions

    problems, jobs = [], driver.document.jobs
    questions.show_problem = lambda parent, message: problems.append(message)
    driver.warm()
    driver.window.showNormal()
    driver.window.resize(1366, 740)
    driver.document.set_retrain_on_edit(False)
    steps = _steps(driver.window, Path(name))
    results = {title: driver.timed(act, lambda: not jobs.busy) for title, act in steps}
    assert not problems, problems
    return results


def _steps(window, path):
    from core.model.settings import Method, Requirement, Settings
    from core.table.column import Role
    from core.table.editing.column_edits import SetStyles
    from core.table.editing.deriving import Derive
    from core.table.editing.edits import GiveRole
    from core.tree.derivation import Derivation, Operation

    document, views = window.document, window.workspace
    choose_page = views.evaluation_tab.view_box.textActivated.emit

    def tab(page):
        return views.menu_actions[views.tabs.indexOf(page)].trigger

    def train(*method, **settings):
        document.set_settings(Settings(*method, **settings))
        document.train()

    yield "Open", partial(window.files.open, path)
    for method, title in (Method.C45, "C4.5"), (Method.CART, "CART"), (Method.AUTO, "Automatic"):
        yield f"{title}: train", partial(train, method)
        yield f"{title}: Partition", tab(views.partition_tab)
        yield f"{title}: Evaluation", tab(views.evaluation_tab)
        yield f"{title}: Pruning", partial(choose_page, "Pruning")
        yield f"{title}: pruned branches", views.canvas.commands.pruned.trigger
        yield f"{title}: without them", views.canvas.commands.pruned.trigger
        views.tabs.setCurrentIndex(0)
    yield "Textbook style", views.canvas.commands.textbook.trigger
    yield "Present", window.commands.present.trigger
    yield "Step by step", document.start_steps
    yield "Reveal", document.step
    yield "End the presentation", window.commands.present.trigger

    ratio = Derivation(Operation.RATIO, ("n0", "n2"))
    ranges = Derivation(Operation.RANGES, ("n4",), cuts=(0.0,), labels=("low", "high"))
    order = replace(document.table.column("c1").style, order=tuple("dcba"))
    for title, edit in {
        "Derive a ratio": Derive("ratio", ratio),
        "Derive ranges": Derive("ranges", ranges),
        "Order labels": SetStyles("Order", {"c1": order}),
        "Make the weight": GiveRole("Weigh", "w", Role.WEIGHT),
    }.items():
        yield title, partial(document.edit, edit)
    yield "Train on all that", document.train
    yield "Train on some rows", partial(train, where=(Requirement("c1", ("a", "b")),))
    yield "Sort by gain", views.column_list.sort.click
