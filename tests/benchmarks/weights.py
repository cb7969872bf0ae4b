"""Whether the figure "on new rows" comes true for counts, and for survey weights of any scale."""

from functools import partial

import numpy as np

from core.model.training import train
from tests.benchmarks.measure import report
from tests.core.trap_tables import true_score
from tests.core.weighted_tables import counts, survey, weighted

FIRST_SEED = 3000  # the method was developed on lower seeds
STRENGTHS = 0, 0.7, 1.5
KINDS = {
    "Counts": counts,
    "Survey, weights near 1": survey,
    "Survey, weights near 0.001": partial(survey, scale=0.001),
    "Survey, whole weights near 5": partial(survey, scale=5, is_whole=True),
    "Near 5, categories only": partial(survey, scale=5, is_whole=True, has_numbers=False),
    "Survey, whole weights near 1,000": partial(survey, scale=1000, is_whole=True),
    "Near 1,000, categories only": partial(survey, scale=1000, is_whole=True, has_numbers=False),
}


def run(quick):
    rows = []
    for name, kind in KINDS.items():
        for regression in False, True:
            within, errors, widths, rules = [], [], [], []
            for seed in range(FIRST_SEED, FIRST_SEED + (15 if quick else 60)):
                known, new = kind(seed, STRENGTHS[seed % len(STRENGTHS)], regression)
                model = train(weighted(known))
                (low, high), truth = model.estimate.interval, true_score(model, new)
                within.append(low <= truth <= high)
                errors.append(model.estimate.score - truth)
                widths.append(high - low)
                rules.append(model.tree.leaf_count)
            figures = np.mean(errors), np.median(widths), np.median(rules)
            rows.append([name + ", RMSE" * regression, f"{sum(within)} of {len(within)}", *figures])
    header = ["Kind", "Within", "Figure − truth", "Width", "Rules"]
    report("Weighted tables (target: nine in ten within the interval)", header, rows)
