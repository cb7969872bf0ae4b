"""First guesses at roles: which columns would only mislead a tree, and which is the target."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from core.table.column import EMPTY_REASON, Column, ColumnStyle, Kind, Role
from core.table.counts import COUNT_REASON, likely_count
from core.table.name_words import CLASS_WORDS, TARGET_WORDS, words_in
from core.table.quantity import is_quantity
from core.table.structure import guess_structure
from core.table.target import likely_targets
from core.tree.values import EXACT_DIGITS

ID_REASON = "looks like an id"
NAMES_REASON = "looks like names"
FREE_TEXT_REASON = "looks like free text"
UNIQUE_REASON = "differs in most rows"
STRAY_REASON = "has no name and is nearly empty"
DECLARED_REASON = "is set aside by the file"

MOSTLY_DIFFERENT = 0.6
"""Past this share of different labels, most branches would hold a single row."""
_SMALL_TABLE_ROWS = 100
_SAMPLE_LABELS = 200
_SAMPLE_ROWS = 256

_ID_NAME = re.compile(
    r"(^| )(id|ids|uid|uuid|guid|identifier|nr|no|number|key|pk|idx|index|#|№|номер)$|^id |"
    r"^(rid|tid|row|rownum|rowname|rownames|obs|record|serial|sno|(tele)?phone|n°|nº|unnamed 0)$|"
    r"^(row|user|customer|client|order|patient|student|item|case|record|passenger|emp)id$|"
    r"(编号|序号|編號|序號|学号|工号|单号|番号|번호)$"
)
_PERSON_NAME = re.compile(
    r"(^| )(\w*name|names|nom|nombre|nome|naam|имя)$|(姓名|名称|名字|名前|氏名)$"
)
_REMARK_NAME = re.compile(
    r"(^| )(notes?|comments?|remarks?|description|bemerkung(en)?|kommentare?|commentaires?)$|备注"
)


def with_guessed_roles(
    columns: Sequence[Column],
    declared: Mapping[str, Role] = MappingProxyType({}),
    likely_target: str | None = None,
    file_name: str = "",
) -> tuple[Column, ...]:
    """Ids, names, free text and empty columns are ignored, and the likeliest other is the target.

    A Weight, Group or Time is found first, and so is never taken for the target. Roles that the
    file has `declared` are obeyed. Its format's `likely_target` and its name are only evidence.
    """
    reasons = [reason_to_ignore(column) for column in columns]
    # Without an id's name, 1, 2, 3… is a row number only if something else is left to learn from.
    if reasons.count("") > 2:
        for position, column in enumerate(columns[:-1]):
            if not reasons[position] and _counts_rows(column, is_first=position == 0):
                reasons[position] = ID_REASON
                break
    for position, column in enumerate(columns):
        if column.name in declared:
            reasons[position] = DECLARED_REASON if declared[column.name] is Role.IGNORED else ""
    roles = {c.name: (Role.IGNORED, why) for c, why in zip(columns, reasons, strict=True) if why}
    usable = [column for column in columns if column.name not in roles]
    weights = [column for column in columns if declared.get(column.name) is Role.WEIGHT]
    roles |= {column.name: (Role.WEIGHT, "") for column in weights[:1]}
    count = None if weights else likely_count(describing(columns, reasons))
    if count is None:
        structure = guess_structure(columns, ignored=roles)
    else:  # the rows are a table's cells, which have no ids and no times
        structure = {count.name: (Role.WEIGHT, COUNT_REASON)}
    roles |= {name: role for name, role in structure.items() if name not in declared}
    targets = [column for column in usable if declared.get(column.name) is Role.TARGET]
    rare = {
        column.name
        for column, reason in zip(columns, reasons, strict=True)
        if reason == UNIQUE_REASON and _may_be_rare_classes(column, column is columns[-1], usable)
    }
    candidates = [c for c, why in zip(columns, reasons, strict=True) if not why or c.name in rare]
    candidates = [column for column in candidates if column is not count and column not in weights]
    targets = targets or likely_targets(candidates, likely_target, file_name)
    targets = [column for column in targets if column.name not in roles or column.name in rare]
    if targets:
        roles[targets[0].name] = Role.TARGET, ""
    return tuple(column.with_role(*roles.get(column.name, (Role.INPUT, ""))) for column in columns)


def describing(columns: Sequence[Column], reasons: Sequence[str]) -> list[Column]:
    """The columns that say something of a row, given why each is ignored: not its number."""
    return [
        column
        for column, reason in zip(columns, reasons, strict=True)
        if not reason or (reason != EMPTY_REASON and column.kind is not Kind.NUMBER)
    ]


def _may_be_rare_classes(column: Column, is_last: bool, usable: list[Column]) -> bool:
    """A small table may have only a row or two for each class, as one of symptoms and diseases."""
    if len(column) > _SMALL_TABLE_ROWS:
        return False
    if not (TARGET_WORDS | CLASS_WORDS).isdisjoint(words_in(column.name)[-1:]):
        return True
    # Beside measurements, or with no repeat at all, a last column more likely names the rows.
    repeats = column.label_count < len(column) - column.missing
    return is_last and repeats and not any(map(is_quantity, usable))


def restyled(column: Column, style: ColumnStyle) -> Column:
    """The column read in another style. If only its former kind set it aside, it is an input."""
    if style.kind is Kind.NUMBER and column.kind is Kind.CATEGORY:
        style = replace(style, units=None)  # version 1 pins them to none
    changed = column.with_style(style)
    was_guessed = column.ignored_reason and column.ignored_reason == reason_to_ignore(column)
    is_lifted = was_guessed and changed.kind is not column.kind and not reason_to_ignore(changed)
    if column.role is Role.GROUP and column.role_reason:  # labels that turn out to be amounts
        is_lifted = column.kind is Kind.CATEGORY and changed.kind is Kind.NUMBER
    return changed.with_role(Role.INPUT) if is_lifted else changed


def reason_to_ignore(column: Column) -> str:
    """Why the column should start ignored, or ""."""
    filled = len(column) - column.missing
    if not filled:
        return EMPTY_REASON
    name = _words_of(column.name)
    if filled * 4 < len(column) and re.fullmatch(r"(column|unnamed) \d+", name):
        return STRAY_REASON
    if column.kind is Kind.CATEGORY:
        return _reason_to_ignore_labels(column, name, filled)
    if column.style.stored_as in ("int64", "uint64") and _are_long_ids(column):
        return ID_REASON
    if column.units and _are_lettered_ids(column):
        return ID_REASON
    if column.kind is Kind.NUMBER and filled > 1 and _ID_NAME.search(name):
        values = column.values[~np.isnan(column.values)]
        # "Quality index" and "atomic number" are measurements, though they end like ids.
        is_sure = re.search(r"(id|编号|序号)$|^id ", name) or " " not in name
        different = 1 + np.count_nonzero(np.diff(np.sort(values)))
        if (values == np.floor(values)).all() and (
            different > max(MOSTLY_DIFFERENT * filled, min(filled - 1, 10))
            if is_sure
            else different == filled and _rises_or_is_long(values)
        ):
            return ID_REASON
    return ""


def _are_long_ids(column: Column) -> bool:
    """Different whole numbers of more digits than a float keeps, so that their values collide."""
    if (np.abs(column.values[:_SAMPLE_ROWS]) < 10**EXACT_DIGITS).any():
        return False
    cells = column.text_at(slice(_SAMPLE_ROWS))
    return len(cells.unique()) > MOSTLY_DIFFERENT * len(cells)


def _are_lettered_ids(column: Column) -> bool:
    """10023A, 10024A…: unlike measurements in a unit, they are long, of one length, and differ."""
    cells = [cell for cell in column.text_at(slice(_SAMPLE_ROWS)).to_pylist() if cell]
    return (
        not any(power for _, power in column.units)  # 12500K is an amount
        and all(re.fullmatch(r"\d{5,}[A-Z]{1,2}", cell) for cell in cells)
        and len(set(map(len, cells))) == 1
        and len(set(cells)) > MOSTLY_DIFFERENT * len(cells)
    )


def _rises_or_is_long(values: np.ndarray) -> bool:
    return bool((np.diff(values) > 0).all() or values.min() >= 1000 or len(values) >= 200)


def _reason_to_ignore_labels(column: Column, name: str, filled: int) -> str:
    assert column.contents.labels
    different = column.label_count
    if different <= MOSTLY_DIFFERENT * filled:
        return ""
    sample = column.contents.labels.shown[:_SAMPLE_LABELS].to_pylist()
    wordy = np.mean([len(label.split()) for label in sample]) >= 4
    if _REMARK_NAME.search(name):
        reason = FREE_TEXT_REASON
    elif _PERSON_NAME.search(name):
        reason = NAMES_REASON
    elif _ID_NAME.search(name) or _are_numbered(sample):
        reason = ID_REASON
    else:
        reason = FREE_TEXT_REASON if wordy else UNIQUE_REASON
    if different >= 15:
        return reason
    # In a small table a real category may hardly repeat, so it takes more to be sure.
    if different < filled:
        return reason if reason != UNIQUE_REASON and different >= 8 else ""
    if reason == FREE_TEXT_REASON and filled < len(column) / 2:
        return reason
    return reason if filled >= (8 if reason == UNIQUE_REASON else 3) else ""


def _are_numbered(labels: list[str]) -> bool:
    """D1, D2, D3: one pattern around a number."""
    patterns = {re.sub(r"\d+", "0", label) for label in labels}
    return len(labels) >= 5 and len(patterns) == 1 and patterns.pop().count("0") == 1


def _counts_rows(column: Column, is_first: bool) -> bool:
    values = column.values
    if column.kind is not Kind.NUMBER or column.missing or len(values) < (5 if is_first else 30):
        return False
    start = values[:_SAMPLE_ROWS]
    if (start % 1).any() or len(np.unique(start)) < len(start):  # spares reading every row
        return False
    lowest, highest = values.min(), values.max()
    if highest - lowest != len(values) - 1:
        return False
    in_order = bool((np.diff(values) == 1).all())
    if lowest in (0, 1):
        shuffled = is_first and len(values) >= 30 and (np.diff(np.sort(values)) == 1).all()
        return in_order or bool(shuffled)
    return (
        in_order and is_first and len(values) >= 10 and lowest >= 100 and not 1500 < lowest < 2100
    )


def _words_of(name: str) -> str:
    """PassengerId and passenger_id both give "passenger id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.split(r"[\s_.:\-]+", spaced.lower())).strip()
