"""A table with weights, an order and derived columns."""

import numpy as np

from core.table.column import Column, ColumnStyle, Role
from core.table.editing.deriving import Derive
from core.table.table import Table
from core.tree.derivation import Derivation, Operation

DERIVATIONS = [
    Derivation(Operation.RATIO, ("price", "area")),
    Derivation(Operation.WEEKDAY, ("sold",)),
    Derivation(Operation.RANGES, ("area",), cuts=(40, 70), labels=("small", "middling", "large")),
    Derivation(Operation.GROUPS, ("town",), groups=(("Ayr", "west"), ("Oban", "west"))),
]
WEIGHTS = {
    "counts": lambda random, rows: random.integers(0, 6, rows),
    "huge counts": lambda random, rows: random.integers(1, 3, rows) * 10**9,
    "survey": lambda random, rows: random.lognormal(size=rows).round(3),
    "none": None,
}


def houses(random, weights, regression=False, rows=60):
    area, state = random.integers(20, 99, rows), random.integers(3, size=rows)
    signal = area / 30 + state + random.normal(size=rows)
    cells = {
        "area": area,
        "price": random.integers(100, 999, rows),
        "sold": np.datetime64("2024-01-01") + random.integers(300, size=rows),
        "town": random.choice(["Ayr", "Oban", "Perth", ""], rows),
        "state": np.array(["worn", "sound", "mint"])[state],
        "y": signal.round(2) if regression else np.where(signal > 3.4, "quick", "slow"),
    }
    styles = {"state": ColumnStyle(order=("worn", "sound", "mint"))}
    roles = {"y": Role.TARGET, "n": Role.WEIGHT}
    if WEIGHTS[weights]:
        cells["n"] = WEIGHTS[weights](random, rows)
    table = Table(
        tuple(
            Column.from_text(
                name,
                list(map(str, each)),
                styles.get(name, ColumnStyle()),
                roles.get(name, Role.INPUT),
            )
            for name, each in cells.items()
        )
    )
    for derivation in DERIVATIONS:
        table = Derive(derivation.words, derivation).apply(table)[0]
    return table
