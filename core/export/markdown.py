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
    plain, statistics = cache(_plain), readable.statistics(model)
    outcome = f"Then {plain(model.tree.schema.target.name)} is"
    yield f"# {plain(readable.title(model))}\n"
    yield from (f"- {plain(fact)}" for fact in readable.list_facts(model, options))
    yield from _table_head(outcome, shown := statistics)
    for rule, conditions in readable.worded_rules(model, options, progress, _plain):
        if rule.is_fallback and shown is statistics:
            yield f"\n## {readable.FALLBACK_TITLE}\n\n{readable.FALLBACK_HELP}"
            yield from _table_head(outcome, shown := readable.of_fallbacks(statistics))
        premise = " **and** ".join(conditions) or ANY_ROW
        yield _row([rule.label, premise, plain(rule.outcome), *readable.figures(rule, shown)])
    yield "\n## What the figures mean\n"
    yield from (f"- **{plain(each.name)}**: {plain(each.meaning)}" for each in statistics)


def _table_head(outcome: str, statistics: list[readable.Statistic]) -> list[str]:
    names = [_plain(each.name) for each in statistics]
    alignment = ["--:", ":--", ":--"] + ["--:"] * len(names)
    return ["", _row(["Rule", "If", outcome, *names]), _row(alignment)]


def _row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"
