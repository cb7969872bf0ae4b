"""Tables with a weight `w`, each with rows drawn afresh from the population that it stands for."""

import numpy as np
import pandas as pd

from core.files.frames import table_from_frame
from core.table.column import Role

_NEW_ROWS = 20_000


def weighted(frame):
    """`y` is the target, any `w` the Weight, and all else an input."""
    table = table_from_frame(frame)
    for name in frame:
        table = table.with_role(name, {"y": Role.TARGET, "w": Role.WEIGHT}.get(name, Role.INPUT))
    return table


def repeated(frame):
    return weighted(frame.loc[frame.index.repeat(frame.w)].drop(columns="w"))


def population(random, rows, strength, has_numbers, regression=False):
    frame = pd.DataFrame({name: random.choice(list("abc"), rows) for name in ("p", "q", "r")})
    signal = (frame.p == "a") * 1.5 - 0.5
    if has_numbers:
        frame["x"], frame["noise"] = random.normal(size=(2, rows)).round(3)
        signal += frame.x
    outcome = strength * signal + random.normal(size=rows)
    return frame.assign(y=outcome.round(1) if regression else np.where(outcome > 0.3, "yes", "no"))


def counts(seed, strength, regression=False):
    """A sample of people, tabulated."""
    random = np.random.default_rng([5, seed])
    rows = int(random.choice([150, 600, 3000, 30_000]))
    people = population(random, rows + _NEW_ROWS, strength, False, regression)
    return people[:rows].value_counts(sort=False).reset_index(name="w"), people[rows:]


def survey(seed, strength, regression=False, scale=1.0, is_whole=False, has_numbers=True):
    """A sample that favours some people, and high outcomes. A weight undoes that."""
    random = np.random.default_rng([6, seed])
    rows = int(random.choice([150, 500, 2000]))
    people = population(random, 20 * rows + _NEW_ROWS, strength, has_numbers, regression)
    frame, new = people[_NEW_ROWS:], people[:_NEW_ROWS]
    is_high = frame.y > 0.3 if regression else frame.y == "yes"
    chances = (1 + 2 * is_high) * (1 + (frame.q == "a")) * random.lognormal(0, 0.5, len(frame))
    chances *= rows / chances.sum()
    weights = scale / chances / 20
    frame = frame.assign(w=weights.round().clip(1).astype(int) if is_whole else weights)
    return frame[random.random(len(frame)) < chances], new
