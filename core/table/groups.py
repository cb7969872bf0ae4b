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
    "donor borrower buyer shopper guest visitor subscriber policyholder volunteer mother animal "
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

_FEW, _MANY = 5, 20  # groups: with fewer than a few, a column is a plain category
_LEAST_REPEATS = 0.05  # of the rows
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
    """The less the name says, the more signs the values must give."""
    is_number = column.kind is Kind.NUMBER
    rows = rows[~is_blank(column.kind, column.values[rows])]
    values = column.values[rows]
    different, sizes = np.unique(values, return_counts=True)
    count = len(different)
    # A sample of a share of the rows holds that share, squared, of the pairs.
    least_repeats = max(_FEW, _LEAST_REPEATS * len(rows) ** 2 / len(column))
    if count < _FEW or len(rows) - count < least_repeats:
        return False
    if is_number:
        counts_visits = (np.diff(sizes) <= 0).all() and sizes[0] > 3 * sizes[-1]  # 1st, 2nd, 3rd…
        if different[0] < 0 or (different % 1).any() or (counts_visits and different[0] <= 1):
            return False
    if name < _Name.ID or _TAGS.isdisjoint(_words(column.name)):
        is_sampled = len(rows) < len(column) - column.missing
        if sizes.max() > len(rows) / 3 or (
            name < _Name.ID and sizes.mean() < 1.5 and not is_sampled
        ):
            return False
    if name >= _Name.ID and count >= _MANY:
        return True

    in_blocks = np.count_nonzero(np.diff(values)) < count
    are_even = sizes.std() < 0.1 * sizes.mean() and sizes.var() < sizes.mean() / 3  # by design
    are_small = count >= _MANY and count**2 * 2 >= len(column)
    are_numbered = not is_number and _are_numbered(column)
    if name is _Name.INDIVIDUAL and (are_numbered or (is_number and (in_blocks or are_even))):
        return True
    if name is _Name.PLAIN and not (
        are_small and (not is_number or _are_codes(different, len(rows) / len(column)))
    ):
        return False
    signs = int(in_blocks or are_even)
    if name is _Name.ID and count < 2 * _FEW and not signs:  # a handful of stores, say
        return False
    if are_small and are_numbered:  # P001 is more surely an id than P1
        signs += 1 + (len({len(label) for label in _some_labels(column)}) == 1)
    if name is _Name.THING and count >= 2 * _FEW:
        is_place = not _PLACES.isdisjoint(_words(column.name))
        signs += bool(are_even or (is_number and in_blocks) or (are_small and not is_place))
    if name >= _Name.ID or signs or (are_small and count * _MANY >= len(rows)):
        signs += _trait_count(column, columns, rows) * (2 if name >= _Name.ID else 1)
    return signs >= 2


def _are_codes(different: np.ndarray, share: float) -> bool:
    """Whether these numbers, from a share of the rows, count up or are all equally long."""
    are_long = len(f"{different[0]:.0f}") == len(f"{different[-1]:.0f}") > 3
    return are_long or np.ptp(different) * share < 2 * len(different)


def _are_numbered(column: Column) -> bool:
    """Whether its labels are like P01 and M12, or are long codes with digits in them."""
    labels = _some_labels(column)
    if not all(re.fullmatch(r"[^\W\d]*[ #_-]?\d+|[\da-fA-F-]{8,}", label) for label in labels):
        return False
    return len({re.sub(r"\d+", "", label) for label in labels}) <= 3 or len(labels[0]) >= 8


def _some_labels(column: Column) -> list[str]:
    assert column.contents.labels
    return column.contents.labels.shown[:200].to_pylist()


def _trait_count(column: Column, columns: Sequence[Column], rows: np.ndarray) -> int:
    """How many other columns stay the same within its groups, beyond chance."""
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
        return 0
    traits = 0
    for of_rows in values[same[:, pairs].mean(axis=1) >= 0.98]:
        of_groups = of_rows[np.append(True, ~is_within)]
        shares = np.unique(of_groups, return_counts=True)[1] / len(of_groups)
        # A number's bands or logarithm go with it, and describe nobody.
        rises, falls = of_groups[1:] > of_groups[:-1], of_groups[1:] < of_groups[:-1]
        is_band = not (rises.any() and falls.any()) or (
            np.count_nonzero(rises | falls) < len(shares) < len(of_groups) / 2
        )
        is_beyond_chance = (shares**2).sum() ** repeated < 1e-3
        traits += is_beyond_chance and not (is_band and column.kind is Kind.NUMBER)
    return traits
