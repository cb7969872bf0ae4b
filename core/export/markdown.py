"""The rules as Markdown tables."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from core.export import readable
from core.export.lines import write_lines
from core.export.options import ExportOptions
from core.model.model import Model
from core.support.progress import Progress
from core.tree.rules import ANY_ROW

# What could start markup, a link or a formula. "a < b" and "slightly_curled" cannot.
_MARKUP = re.compile(r"[\\`*\[\]|&~$#@]|<(?! )|(?<![^\W_])_|_(?![^\W_])|:(?=\w|/)|(?<=www)\.")


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    write_lines(path, _lines(model, options, progress))


def _plain(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", readable.one_line(text))


def _lines(model: Model, options: ExportOptions, progress: Progress) -> Iterator[str]:
    plain, glossary = cache(_plain), readable.glossary(model)
    names = [name for name, _ in glossary]
    outcome = f"Then {plain(model.tree.schema.target.name)} is"
    yield f"# {plain(readable.title(model))}\n"
    yield from (f"- {plain(fact)}" for fact in readable.facts(model))
    yield from _table_head(outcome, names)
    skipped = 0  # a fallback has no training rows to count
    for rule, conditions in readable.worded_rules(model, options, progress, _plain):
        if rule.is_fallback and not skipped:
            skipped = 2
            yield f"\n## {readable.FALLBACK_TITLE}\n\n{readable.FALLBACK_HELP}"
            yield from _table_head(outcome, names[skipped:])
        premise = " **and** ".join(conditions) or ANY_ROW
        yield _row([rule.label, premise, plain(rule.outcome), *readable.figures(rule)[skipped:]])
    yield "\n## What the figures mean\n"
    yield from (f"- **{name}**: {meaning}" for name, meaning in glossary)


def _table_head(outcome: str, names: list[str]) -> list[str]:
    alignment = ["--:", ":--", ":--"] + ["--:"] * len(names)
    return ["", _row(["Rule", "If", outcome, *names]), _row(alignment)]


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
