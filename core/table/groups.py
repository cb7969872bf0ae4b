"""Which column names the people or things that have several rows each."""

import re
from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from core.table.column import Column, Kind
from core.table.name_words import AMOUNT_WORDS, OUTCOME_WORDS, word_set, words_in
from core.table.times import is_named_as_time
from core.tree.values import is_blank

GROUP_REASON = "looks like an id that repeats"

_ENGLISH_INDIVIDUALS = word_set(
    "subject patient customer client user participant person student pupil employee member "
    "respondent individual child household family player athlete driver worker speaker author "
    "donor borrower buyer shopper guest visitor subscriber policyholder volunteer animal "
    "rat mouse chick cow dog pig horse bird account firm company device machine engine sensor "
    "vehicle"
)
_INDIVIDUALS = _ENGLISH_INDIVIDUALS | word_set(
    "email subj cust pat pt emp acct kunde kunden patienten proband teilnehmer nutzer "
    "benutzer mitarbeiter schüler sujet utilisateur élève cliente paciente usuario "
    "usuário sujeto alumno aluno empleado paziente utente klant patiënt klient "
    "pacjent müşteri hasta pelanggan pasien клиент пациент пользователь 客户 顾客 用户 患者 "
    "病人 会员 学生 员工 顧客 被験者 고객 환자"
)
_PLACES = word_set("country state county city")
_THINGS = _PLACES | word_set(
    "store shop school hospital clinic site farm plot plant tree batch product item order session "
    "team"
)
_IDS = word_set("id uid uuid guid pid mrn identifier 编号 編號 番号")
_TAGS = _IDS | word_set("no nr num number nummer numero número code key ref name номер 号")
_KINDS = word_set(
    "type kind category cat class status level grade group region zone zip postal postcode "
    "segment channel source method reason plan department dept occupation education race gender "
    "sex color colour language currency country state industry sector age"
)
_GLUED = re.compile(rf"({'|'.join(sorted(_INDIVIDUALS | _THINGS))})({'|'.join(sorted(_TAGS))})")
_CODE = re.compile(r"[^\W\d]*[ #_-]?\d+|[\da-fA-F-]{8,}")

_FEW, _MANY = 5, 20  # groups: with fewer than a few, a column is a plain category
_LEAST_REPEATS, _PLAIN_REPEATS = 0.05, 1 / 3  # of the rows: under an id's name, and otherwise
_MOST_COLUMNS_COMPARED = 60
_NARROW = 12  # columns
_FIRST_ROWS = 64


class _Name(IntEnum):
    """How much a name says that its column holds groups."""

    PLAIN = 0
    THING = 1  # "store", which may as well be a category; or "distid"
    ID = 2  # "loan id"
    INDIVIDUAL = 3  # "patient"


def likely_group(columns: Sequence[Column], rows: np.ndarray) -> Column | None:
    """The column that best names who or what its rows are about, judged on these sorted rows."""
    found = []
    last_place = len(columns) if len(columns) <= _NARROW else 1  # for numbers with a plain name
    for position, column in enumerate(columns):
        if not _could_be_codes(column) or (name := _name_of(column)) is None:
            continue
        if name is _Name.PLAIN and column.kind is Kind.NUMBER and position > last_place:
            continue
        if _holds_groups(column, name, columns, rows):
            # Of nested groups, holding out the larger ones keeps the smaller together too.
            found.append((-name, len(np.unique(column.values[rows])), position))
    return columns[min(found)[2]] if found else None


def plural_of(name: str) -> str:
    """What to call the groups of a column.

    >>> plural_of("CustomerID"), plural_of("family"), plural_of("Nr")
    ('customers', 'families', '“Nr” groups')
    """
    words = [word for word in _words(name) if word not in _TAGS]
    if len(words) != 1 or words[0] not in _ENGLISH_INDIVIDUALS | _THINGS:
        return f"“{name}” groups"
    irregular = {"person": "people", "child": "children", "mouse": "mice", "batch": "batches"}
    return irregular.get(words[0]) or re.sub("y$", "ie", words[0]) + "s"


def _words(name: str) -> list[str]:
    words = words_in(name)
    joined = "".join(words)
    if glued := _GLUED.fullmatch(joined):
        return [glued[1], glued[2]]
    return [joined] if joined in _INDIVIDUALS else words


def _could_be_codes(column: Column) -> bool:
    if column.kind is Kind.DATE or column.missing * 2 > len(column):
        return False
    if column.kind is Kind.NUMBER:
        return not (column.values[:_FIRST_ROWS] % 1 > 0).any()
    return column.label_count >= _FEW


def _name_of(column: Column) -> _Name | None:
    """None for the name of something else: a kind, an outcome, an amount or a time."""
    words = _words(column.name)
    nouns = [word for word in words if word not in _TAGS]
    noun, is_tagged = "".join(nouns[-1:]), len(nouns) < len(words)
    if noun in _INDIVIDUALS and (is_tagged or len(nouns) == 1):
        return _Name.INDIVIDUAL
    if noun in _THINGS and (is_tagged or len(nouns) == 1):
        return _Name.ID if is_tagged and noun not in _KINDS else _Name.THING
    if noun in _KINDS or noun in OUTCOME_WORDS or is_named_as_time(column.name):
        return None
    if not _IDS.isdisjoint(words):
        return _Name.ID
    if not AMOUNT_WORDS.isdisjoint(words):
        return None
    return _Name.THING if noun.endswith("id") or (is_tagged and not noun) else _Name.PLAIN


def _holds_groups(column: Column, name: _Name, columns: Sequence[Column], rows: np.ndarray) -> bool:
    """Whether it holds groups. A name that says little needs more evidence from the values."""
    is_number, share = column.kind is Kind.NUMBER, len(rows) / len(column)
    words = _words(column.name)
    is_tagged = not _TAGS.isdisjoint(words)
    rows = rows[~is_blank(column.kind, column.values[rows])]
    values = column.values[rows]
    different, sizes = np.unique(values, return_counts=True)
    count = len(different)
    # A share of the rows holds that share, squared, of the pairs of rows.
    least_repeats = (_LEAST_REPEATS if name >= _Name.ID else _PLAIN_REPEATS) * len(rows) * share
    if count < _FEW or len(rows) - count < max(_FEW, least_repeats):
        return False
    if is_number and not _could_number_groups(different, sizes):
        return False
    if sizes.max() > len(rows) / 3 and not (name >= _Name.ID and is_tagged):
        return False  # mostly "none" or the like
    are_codes = not is_number or _are_codes(different, share)
    if name >= _Name.ID and count >= _MANY and (is_tagged or are_codes):
        return True
    are_small = count >= _MANY and count**2 * 2 >= len(column)
    if name is _Name.PLAIN and not (are_small and are_codes):
        return False

    in_blocks = np.count_nonzero(np.diff(values)) < count
    are_even = sizes.std() < 0.1 * sizes.mean() and sizes.var() < sizes.mean() / 3  # by design
    are_numbered = not is_number and _are_numbered(column)
    by_design = bool(in_blocks or are_even)
    if name is _Name.INDIVIDUAL and (are_numbered or (is_number and by_design)):
        return True
    if name >= _Name.ID:  # a handful of stores are a category, unless the table is built on them
        may_be = name is _Name.INDIVIDUAL or count >= 2 * _FEW or by_design
        return may_be and bool(_traits(column, columns, rows))
    is_thing = name is _Name.THING and count >= 2 * _FEW
    if is_thing and (are_even or (is_number and in_blocks)):
        return True
    look_like_ids = are_small and (are_numbered or (is_thing and _PLACES.isdisjoint(words)))
    signs = by_design + look_like_ids
    if not (signs or (are_small and count * _MANY >= len(rows))):
        return False
    traits = _traits(column, columns, rows)
    # A column that only settles one category of many labels is there to look that up.
    is_key = len(traits) == 1 and traits[0].label_count > _MANY
    return signs + len(traits) >= 2 and not is_key


def _could_number_groups(different: np.ndarray, sizes: np.ndarray) -> bool:
    """Not fractions or negatives, nor each person's 1st, 2nd, 3rd… visit, which get ever rarer."""
    get_rarer = different[0] <= 1 and (np.diff(sizes) <= 0).all() and sizes[0] > 3 * sizes[-1]
    return different[0] >= 0 and not (different % 1).any() and not get_rarer


def _are_codes(different: np.ndarray, share: float) -> bool:
    """Whether these numbers, from a share of the rows, count up or are all equally long."""
    are_long = len(f"{different[0]:.0f}") == len(f"{different[-1]:.0f}") > 3
    return are_long or np.ptp(different) * share < 2 * len(different)


def _are_numbered(column: Column) -> bool:
    """Whether its labels are like P01 and M12, or long codes. Digits alone may be amounts."""
    assert column.contents.labels
    labels = column.contents.labels.shown[:200].to_pylist()
    if not all(_CODE.fullmatch(label) for label in labels) or "".join(labels).isdigit():
        return False
    return len({re.sub(r"\d+", "", label) for label in labels}) <= 3 or len(labels[0]) >= 8


def _traits(column: Column, columns: Sequence[Column], rows: np.ndarray) -> list[Column]:
    """The other columns that stay the same within its groups, beyond chance."""
    rows = rows[np.argsort(column.values[rows], kind="stable")]
    groups = column.values[rows]
    others = [other for other in columns[:_MOST_COLUMNS_COMPARED] if other is not column]
    values = np.array([other.values[rows] for other in others], float).reshape(-1, len(rows))
    values = np.nan_to_num(values, nan=np.inf)
    same = values[:, 1:] == values[:, :-1]
    is_within = groups[1:] == groups[:-1]
    pairs = is_within & ~same.all(axis=0)  # copies of a row agree on everything, group or not
    repeated = len(np.unique(groups[1:][pairs]))
    if repeated < _FEW:
        return []
    traits = []
    for place in np.flatnonzero(same[:, pairs].mean(axis=1) >= 0.98):
        of_groups = values[place, np.append(True, ~is_within)]
        shares = np.unique(of_groups, return_counts=True)[1] / len(of_groups)
        # A number's bands or logarithm go with it, and describe nobody.
        rises, falls = of_groups[1:] > of_groups[:-1], of_groups[1:] < of_groups[:-1]
        is_band = not (rises.any() and falls.any()) or (
            np.count_nonzero(rises | falls) < len(shares) < len(of_groups) / 2
        )
        is_beyond_chance = (shares**2).sum() ** repeated < 1e-3
        if is_beyond_chance and not (is_band and column.kind is Kind.NUMBER):
            traits.append(others[place])
    return traits
