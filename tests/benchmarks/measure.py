"""Timing, printing and the synthetic tables that the benchmarks share."""

import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd


def seconds(work, repeats=1):
    """The best wall time of some runs."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def peak_megabytes(code, path):
    """The most memory that a new process uses to run code with `path` set. Only Linux tells it."""
    script = f"""
import pathlib, re, sys
path = pathlib.Path(sys.argv[1])
{code}
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""
    command = [sys.executable, "-c", script, str(path)]
    return int(subprocess.check_output(command, cwd=Path(__file__).parents[2])) * 1024 // 10**6


def report(title, header, rows):
    """Print a Markdown table."""
    cells = [[f"{c:.3g}" if isinstance(c, float) else str(c) for c in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(header, *cells, strict=True)]
    print(f"\n### {title}\n")
    for row in header, ["-" * width for width in widths], *cells:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |", flush=True)


def synthetic_frame(rows, shape, columns=20, seed=0):
    """Two classes that depend on six columns and on noise. Categories have 3 to 9 values."""
    random = np.random.default_rng(seed)
    numbers = {"numbers": columns, "mixed": columns // 2, "categories": 0}[shape]
    frame, effects = {}, []
    for index in range(columns):
        if (index * numbers) % columns < numbers:
            effect = random.normal(size=rows).round(4)
            frame[f"n{index}"] = effect
        else:
            count = 3 + index % 7
            codes = random.integers(count, size=rows, dtype=np.int8)
            effect = random.permutation(np.linspace(-1.5, 1.5, count))[codes]
            frame[f"c{index}"] = pd.Categorical.from_codes(codes, list("abcdefghi"[:count]))
        effects += [effect] * (index < 6)
    a, b, c, d, e, f = (effects * 6)[:6]
    signal = a + b * c + np.sin(2 * d) + 0.5 * (e - f) + random.normal(size=rows)
    frame["target"] = pd.Categorical.from_codes((signal > 0).astype(np.int8), ["no", "yes"])
    return pd.DataFrame(frame)


def odd_frames(rows):
    """Tables of awkward shapes, by name."""
    random = np.random.default_rng(1)
    plain = synthetic_frame(rows, "mixed")
    ranks = (plain["n0"] + random.normal(size=rows) / 20).rank(pct=True, method="first")
    blanks = plain.copy()
    blanks.iloc[:, :-1] = plain.iloc[:, :-1].mask(random.random((rows, 20)) < 0.9)
    return {
        f"{rows // 20:,} × 2,000": synthetic_frame(rows // 20, "mixed", 1999),
        "100 classes": plain.assign(target=[f"k{k}" for k in (ranks * 99.99).astype(int)]),
        "10,000 values": plain.assign(c1=[f"v{v}" for v in random.integers(rows // 10, size=rows)]),
        "90% blank": blanks,
        "regression": plain.assign(
            target=(plain.n0 * plain.n2 + random.normal(size=rows)).round(3)
        ),
        "5,000 deep": pd.DataFrame({"x": np.arange(5000) ** 1.1, "target": list("ab") * 2500}),
    }


def every_shape(quick):
    """The plain table at three sizes, and then the awkward ones."""
    sizes = (20, 10_000) if quick else (20, 10_000, 1_000_000)
    frames = {f"{rows:,} rows": synthetic_frame(rows, "mixed") for rows in sizes}
    return frames | odd_frames(10_000 if quick else 100_000)
