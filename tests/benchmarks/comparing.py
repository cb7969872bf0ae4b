"""How often Compare calls two trees different: when they are equally good, and when not."""

from collections import Counter
from itertools import product

import numpy as np

from core.model.comparison import compare
from core.model.settings import Method, Settings
from core.model.training import train
from core.table.column import Role
from tests.benchmarks.measure import report
from tests.core.learning_tables import table_of

CASES = [(Method.AUTO, 60), (Method.AUTO, 1000), (Method.ID3, 20), (Method.ID3, 1000)]


def verdicts(method, rows, regression, weaker, repeats):
    """Each tree sees one half of the columns. The second half matters `weaker` times as much."""
    found = Counter()
    for seed in range(repeats):
        random = np.random.default_rng(seed)
        x = random.normal(size=(4, rows)).round(1)
        signal = x[0] + x[1] + weaker * (x[2] + x[3]) + random.normal(size=rows) / 2
        y = signal.round(2) if regression else np.where(signal > 0.8, "yes", "no")
        table = table_of(a=x[0], b=x[1], c=x[2], d=x[3], y=y)
        models = {
            hidden: train(
                table.with_role(hidden[0], Role.IGNORED).with_role(hidden[1], Role.IGNORED),
                Settings(method),
            )
            for hidden in ("cd", "ab")
        }
        row = compare(models, table).frame().iloc[1]
        for heading in ("verdict", "skill verdict"):
            found[heading] += row.get(heading) in ("better", "worse")
    return {heading: count / repeats for heading, count in found.items()}


def run(quick):
    lines = []
    for weaker, regression, (method, rows) in product((1, 0.7), (False, True), CASES):
        repeats = (200 if weaker == 1 else 50) // (10 if quick else 1)
        shares = verdicts(method, rows, regression, weaker, repeats).values()
        kind = "Quantity" if regression else "Classes"
        lines.append(["Equal" if weaker == 1 else "Unequal", kind, method, rows, *shares])
    report("Share called different", ["Trees", "Target", "Method", "Rows", "Score", "Skill"], lines)
