"""An Excel workbook whose live formulas classify the rows that a user types or pastes."""

import io
from collections.abc import Iterable
from pathlib import Path

import xlsxwriter
from xlsxwriter.format import Format
from xlsxwriter.utility import xl_col_to_name, xl_range_abs
from xlsxwriter.worksheet import Worksheet

from core.export import readable
from core.export.cell_reading.derived import columns_to_read
from core.export.options import ExportOptions
from core.export.workbook_formulas import INSTEAD, MOST_CELL_CHARACTERS, Formulas
from core.export.workbook_language import ROW
from core.files.writers.xlsx_writing import MOST_COLUMNS
from core.model.model import Model
from core.model.prediction import probability_columns
from core.support.errors import GainwoodError
from core.support.progress import Progress, portion
from core.table.names import distinct_names
from core.tree.rules import Rule, RuleList, premise
from core.tree.schema import Feature, given_features
from core.tree.values import Kind

_MOST_READY_ROWS, _LEAST_READY_ROWS = 1000, 10
_FORMULA_BUDGET = 3_000_000  # characters in all the ready rows
_MOST_ROW_CHARACTERS = 1_500_000  # beyond it, Excel takes minutes to fill a few rows down
_MOST_CHOICES = 200
_RESULTS = 3  # columns, to the left of the inputs
_RULE_COLUMNS = 7  # on the Rules sheet, to the left of the probabilities
_HELP = (
    "Type or paste rows on the Predict sheet. Its columns are in the order of the training table.",
    "The tree asks only about the columns with a dark heading. An empty cell is blank.",
    "#N/A means that a number or date is text in a form that training did not have.",
    "For more than the {rows:,} ready rows, select the last whole row and fill it down.",
)


def write(model: Model, path: Path, options: ExportOptions, progress: Progress) -> None:
    content = io.BytesIO()
    workbook = xlsxwriter.Workbook(content, {"in_memory": True})
    _Builder(model, workbook).build(progress)
    progress(0.8, "Packing the workbook")
    workbook.close()
    path.write_bytes(content.getvalue())


def input_columns(model: Model) -> list[Feature]:
    """The columns of the Predict sheet: those of the training table that were not derived."""
    derived = {c.name for c in model.table.columns if c.derivation} if model.table else set()
    columns = {c.name: c for c in model.columns if not (c.derivation or c.name in derived)}
    return list((columns | {c.name: c for c in given_features(model.tree.asked)}).values())


class _Builder:
    def __init__(self, model: Model, workbook: xlsxwriter.Workbook) -> None:
        self._model, self._tree, self._workbook = model, model.tree, workbook
        self._columns = input_columns(model)
        self._needed = given_features(model.tree.asked)
        self._place = {column.name: _RESULTS + n for n, column in enumerate(self._columns)}
        self._chances = probability_columns(model.tree)
        self._first_chance = _RESULTS + len(self._columns)  # so the inputs stay in their place
        self._first_hidden = self._first_chance + len(self._chances)
        self._formulas = Formulas(self._first_hidden)
        for column in columns_to_read(model.tree.asked):
            if column.derivation:
                self._formulas.derive(column)
            else:
                self._formulas.read(column, xl_col_to_name(self._place[column.name]) + ROW)
        self._bold = self._style(bold=True, bottom=1)

    def build(self, progress: Progress) -> None:
        rules = RuleList(self._tree, progress=portion(progress, 0, 0.1))
        formulas = self._row_formulas(rules, portion(progress, 0.1, 0.2))
        reading = sum(map(len, self._formulas.language.steps))
        length = sum(map(len, formulas.values())) - reading * 4 // 5  # typed cells skip most of it
        rows = min(max(_FORMULA_BUDGET // length, _LEAST_READY_ROWS), _MOST_READY_ROWS)
        predict, rule_sheet, about, values = map(
            self._workbook.add_worksheet, ("Predict", "Rules", "About", "Values")
        )
        self._lay_out(predict, max(formulas))
        for row in range(1, rows + 1):
            progress(0.2 + 0.5 * row / rows, "Writing the formulas")
            for place, formula in formulas.items():
                predict.write_formula(row, place, formula.replace(ROW, str(row + 1)), None, "")
        self._fill_rules(rule_sheet, rules.each(portion(progress, 0.7, 0.8)))
        self._fill_about(about, rows)
        self._fill_values(values, predict, rows)

    def _row_formulas(self, rules: RuleList, progress: Progress) -> dict[int, str]:
        """The formulas of one row of the Predict sheet, by column."""

        def span(first: int, last: int) -> str:
            return f"{xl_col_to_name(first)}{ROW}:{xl_col_to_name(last)}{ROW}"

        def of_rule(place: int) -> str:
            figures, numbers = (xl_range_abs(0, n, len(rules), n) for n in (place, 0))
            return f'IF(C{ROW}="","",INDEX(Rules!{figures},MATCH(C{ROW},Rules!{numbers},0)))'

        is_empty = f"COUNTA({span(_RESULTS, self._first_chance - 1)})=0"
        readings = dict(enumerate(self._formulas.language.steps, self._first_hidden))
        first_part = self._first_hidden + len(readings)
        parts, length = {}, sum(map(len, readings.values()))
        for place, part in enumerate(self._formulas.parts(rules.each(progress)), first_part):
            parts[place] = f"IF({is_empty},0,{part})"
            length += len(parts[place])
            if length > _MOST_ROW_CHARACTERS or place >= MOST_COLUMNS:
                raise GainwoodError(
                    f"A tree of {self._tree.leaf_count:,} rules needs more formulas in every row "
                    f"than Excel can work with. {INSTEAD}"
                )
        rule = f"SUM({span(first_part, max(parts))})"
        if unreadable := "+".join(self._formulas.unreadable):
            rule = f"IF({unreadable}>0,NA(),{rule})"
        rule = f'IF({is_empty},"",{rule})'
        places = range(len(self._chances))
        chances = {self._first_chance + n: of_rule(_RULE_COLUMNS + n) for n in places}
        return {0: of_rule(2), 1: of_rule(5), 2: rule, **chances, **readings, **parts}

    def _lay_out(self, sheet: Worksheet, last_hidden: int) -> None:
        regression = self._tree.schema.is_regression
        result = {"bg_color": "#e3f2ea", "align": "left"}
        names = ["prediction", "spread" if regression else "confidence", "rule"]
        names = distinct_names([*names, *self._chances], (column.name for column in self._columns))
        heading = self._style(bold=True, font_color="white", bg_color="#1f7a4d")
        sheet.write_row(0, 0, names[:_RESULTS], heading)
        for place, name in enumerate(names[_RESULTS:], self._first_chance):
            self._text(sheet, 0, place, name, heading)
            sheet.set_column(place, place, 18, self._style(num_format="0.0%", **result))
        sheet.set_column(0, 0, 20, self._style(bold=True, **result))
        sheet.set_column(
            1, 1, 12, self._style(num_format="General" if regression else "0%", **result)
        )
        sheet.set_column(2, 2, 7, self._style(**result))
        asked = self._style(bold=True, font_color="white", bg_color="#374151")
        unasked = self._style(font_color="#6b7280", bg_color="#f3f4f6")
        # Text cells keep 007 and =A as they are typed.
        text, number, day, moment = (
            self._style(num_format=form, align="left")
            for form in ("@", "General", "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss")
        )
        for place, column in enumerate(self._columns, _RESULTS):
            self._text(sheet, 0, place, column.name, asked if column in self._needed else unasked)
            width, style = min(max(len(column.name) + 3, 12), 30), number
            if column.kind is Kind.CATEGORY:
                style = text
            elif column.kind is Kind.DATE:
                width = max(width, 19)
                style = moment if any(":" in p for p in column.notation.patterns) else day
            sheet.set_column(place, place, width, style)
        sheet.set_column(self._first_hidden, last_hidden, None, None, {"hidden": True})
        sheet.freeze_panes(1, _RESULTS)
        sheet.set_selection(1, _RESULTS, 1, _RESULTS)

    def _fill_rules(self, sheet: Worksheet, rules: Iterable[Rule]) -> None:
        regression = self._tree.schema.is_regression
        statistics = [each.name for each in readable.prediction_statistics(self._model)]
        sheet.write_row(0, 0, ["Rule", "If", "Then", *statistics, *self._chances], self._bold)
        for row, rule in enumerate(rules, 1):
            sheet.write_number(row, 0, rule.number)
            words = premise(rule.conditions)
            cut = MOST_CELL_CHARACTERS // 2
            self._text(sheet, row, 1, words if len(words) <= cut else f"{words[:cut]}…")
            if regression:
                sheet.write_number(row, 2, float(self._tree.prediction[rule.node]))
            else:
                self._text(sheet, row, 2, rule.outcome)
            sheet.write_row(row, 3, [getattr(rule, name.lower()) for name in statistics])
            sheet.write_row(row, _RULE_COLUMNS, [p[rule.node] for p in self._chances.values()])
        share = self._style(num_format="0.0%")
        sheet.set_column(_RULE_COLUMNS, _RULE_COLUMNS + len(self._chances), 18, share)
        sheet.set_column(1, 1, 80, self._style(text_wrap=True))
        sheet.set_column(2, 2, 18)
        sheet.set_column(4, 4 if regression else 5, 12, share)
        sheet.set_column(6, 6, 8, self._style(num_format="0.00"))
        sheet.freeze_panes(1, 0)

    def _fill_about(self, sheet: Worksheet, rows: int) -> None:
        sheet.set_column(0, 0, 110)
        self._text(sheet, 0, 0, readable.title(self._model), self._bold)
        lines = [
            *readable.facts(self._model),
            "",
            *(line.format(rows=rows) for line in _HELP),
            "",
            *(f"{s.name}: {s.meaning}" for s in readable.prediction_statistics(self._model)),
        ]
        for row, line in enumerate(lines, 1):
            self._text(sheet, row, 0, line)

    def _fill_values(self, sheet: Worksheet, predict: Worksheet, rows: int) -> None:
        """The groups of labels that the formulas search, and the lists that the inputs offer."""
        sheet.hide()
        sheet.write_row(0, 0, ["Column", "Labels"], self._bold)
        for row, texts in enumerate(self._formulas.groups, 1):
            for place, text in enumerate(texts):
                self._text(sheet, row, place, text)
        for row, (value, label) in enumerate(self._formulas.numbers, 1):
            sheet.write_number(row, 2, value)
            self._text(sheet, row, 3, label)
        for place, column in enumerate(filter(_offers_choices, self._needed), 4):
            for row, text in enumerate([column.name, *column.labels]):
                self._text(sheet, row, place, text)
            source = f"=Values!{xl_range_abs(1, place, len(column.labels), place)}"
            choices = {"validate": "list", "source": source, "show_error": False}
            entered = self._place[column.name]
            predict.data_validation(1, entered, rows, entered, choices)

    def _text(
        self, sheet: Worksheet, row: int, place: int, text: str, style: Format | None = None
    ) -> None:
        if len(text) > MOST_CELL_CHARACTERS:
            raise GainwoodError(
                f"A workbook's cell holds {MOST_CELL_CHARACTERS:,} characters, and "
                f"“{text[:40]}…” has more. Export the tree as SQL or Python."
            )
        if text.startswith("<r>"):  # XlsxWriter would pass it on as the markup of rich text
            sheet.write_rich_string(row, place, "<", "r", text[2:], *filter(None, [style]))
        else:
            sheet.write_string(row, place, text, style)

    def _style(self, **properties: object) -> Format:
        return self._workbook.add_format(properties)


def _offers_choices(column: Feature) -> bool:
    return 0 < len(column.labels) <= _MOST_CHOICES
