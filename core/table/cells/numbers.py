"""Numbers as people write them: 1.5, 1.234,50, $1,100, 12%, (300)."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.table.cells.cell_types import CellType, Scan
from core.table.cells.templates import Templates, digit_counts
from core.table.text_arrays import bytes_of, flags, matching
from core.tree.values import EXACT_DIGITS

_PLAIN = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_GAP = "[ \xa0\u202f\u2009]"
CURRENCY = (
    r"(?:(?:US|AU|CA|NZ|HK|NT|MX|[ACRS])?\$|[£¥￥￡₠-₿฿元円]|zł|Kč|kr\.?|Fr\.|Ft|Rs\.?"
    r"|Rp|руб\.?|USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|RUB)"
)
_SIGN = "[-+−–]"
_DECORATED = (
    rf"^(?P<before>(?:{_SIGN}|\(|{CURRENCY}|{_GAP})*)"
    rf"(?P<digits>[.,]?\d(?:(?:[\d.,'’]|{_GAP})*\d)?)(?:[.,][-–]{{1,2}})?"
    r"(?P<exponent>(?:[eE][+-]?\d{1,3})?)"
    rf"(?P<after>(?:[-)%％]|{CURRENCY}|{_GAP})*)$"
)
# What may stand around the digits, once gaps are dropped, currency is $ and the digits are 0.
_FRAMES = r"^([-+]?\$?0|\$[-+]0|[-+]?0[$%]|\$?0-|0-\$|\(\$?0\)|\$\(0\)|\(0[$%]\)|\(0\)[$%])$"
_ACCOUNTING_ZERO = rf"^({CURRENCY}{_GAP}*-|-{_GAP}*{CURRENCY})$"
_SPACED = r"[1-9]\d{0,2}(_\d{3})+"
_FITS_POINT = rf"^(\d*|{_SPACED}|[1-9]\d{{0,2}}(,\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})(\.\d+)?$"
_FITS_COMMA = rf"^(\d*|{_SPACED}|[1-9]\d{{0,2}}(\.\d{{3}})+)(,\d+)?$"


def scan_plain_numbers(text: pa.Array) -> Scan | None:
    """The quick path, for cells that are all empty or numbers as programs write them."""
    data, offsets = bytes_of(text)
    starts, ends = offsets[:-1], offsets[1:]
    lengths = ends - starts
    if not len(data):
        return Scan(np.full(len(text), CellType.BLANK, np.uint8), np.full(len(text), np.nan))
    empty = lengths == 0
    validity = pa.py_buffer(np.packbits(~empty, bitorder="little")) if empty.any() else None
    with_nulls = pa.Array.from_buffers(
        pa.string(), len(text), [validity, pa.py_buffer(offsets), pa.py_buffer(data)]
    )
    try:
        values = with_nulls.cast(pa.float64()).to_numpy(zero_copy_only=False, writable=True)
    except pa.ArrowInvalid:
        return None
    if not (np.isfinite(values) | empty).all():
        return None

    first = data.take(starts, mode="clip")
    signed = first < ord(".")
    digits = lengths - signed
    leading_zero = data.take(starts + signed, mode="clip") == ord("0")
    has_point = values != np.floor(values)
    unsure = np.flatnonzero(~has_point & (digits > 1))
    if len(unsure) and (data == ord(".")).any():
        has_point[unsure] = flags(pc.match_substring(text.take(unsure), "."))
    types = np.uint8(CellType.WHOLE) + has_point * np.uint8(CellType.POINT - CellType.WHOLE)
    may_group = (digits >= 5) & (digits <= 7) & ~leading_zero
    may_group &= data.take(ends - 4, mode="clip") == ord(".")
    if may_group.any() and data.max() > ord("9"):
        may_group &= ~flags(pc.match_substring(text, "e", ignore_case=True))
    types += may_group * np.uint8(CellType.POINT_OR_THOUSANDS - CellType.POINT)
    odd = np.flatnonzero(~has_point & ((leading_zero & (digits > 1)) | (digits > EXACT_DIGITS)))
    if len(odd):
        odd = odd[flags(pc.ascii_is_decimal(text.take(odd)))]
        types[odd] = np.where(digits[odd] == 2, CellType.PADDED, CellType.CODE)
    types[empty] = CellType.BLANK
    return Scan(types, values + 0.0)  # adding zero turns -0 into 0


def scan_numbers(text: pa.Array, templates: Templates) -> Scan:
    """Trimmed cells of any sort. Those that are not numbers stay words."""
    if len(templates.texts) * 2 > len(text):
        return _scan_each(text)
    model, counts = _scan_each(templates.texts), digit_counts(templates.texts)
    is_odd = (counts > EXACT_DIGITS) | matching(templates.texts, r"[\d.][eE][-+]?\d")
    scan = Scan(model.types.take(templates.of_cell), model.values.take(templates.of_cell))

    # A template's own value shows its sign and the power of ten that its digits are divided by.
    scaled = np.flatnonzero((np.abs(model.values) > 0) & ~is_odd)
    own = Templates.of(templates.texts).read(scaled, 0, counts[scaled]) / model.values[scaled]
    divisors = np.zeros(len(counts))
    divisors[scaled] = np.sign(own) * 10 ** np.round(np.log10(np.abs(own))).astype(np.int64)
    rows = np.flatnonzero(divisors.take(templates.of_cell))
    which = templates.of_cell.take(rows)
    scan.values[rows] = templates.read(rows, 0, counts.take(which)) / divisors.take(which) + 0.0
    if is_odd.any():
        rows = np.flatnonzero(is_odd.take(templates.of_cell))
        scan.put(rows, _scan_each(text.take(rows)))
    return scan


def _scan_each(text: pa.Array) -> Scan:
    scan = Scan.of_words(len(text))
    plain = matching(text, _PLAIN)
    if plain.any():
        rows = np.flatnonzero(plain)
        rows = rows[np.isfinite(text.take(rows).cast(pa.float64()).to_numpy())]
        if (part := scan_plain_numbers(text.take(rows))) is not None:
            scan.put(rows, part)
    rest = np.flatnonzero(~plain)
    others = text.take(rest)
    if (decorated := matching(others, _DECORATED)).any():
        scan.put(rest[decorated], _scan_decorated(others.filter(decorated)))
    zeros = rest[matching(others, _ACCOUNTING_ZERO)]
    scan.types[zeros], scan.values[zeros] = CellType.WHOLE, 0.0
    return scan


def _scan_decorated(text: pa.Array) -> Scan:
    before, digits, exponent, after = pc.extract_regex(text, _DECORATED).flatten()
    framed, negative, percent = _read_frames(pc.binary_join_element_wise(before, after, "0"))
    digits = pc.replace_substring_regex(digits, f"['’]|{_GAP}", "_")
    framed &= ~(percent & flags(pc.not_equal(exponent, "")))
    fits_point = framed & flags(pc.match_substring_regex(digits, _FITS_POINT))
    fits_comma = framed & flags(pc.match_substring_regex(digits, _FITS_COMMA))
    has_point, has_comma = (flags(pc.match_substring(digits, mark)) for mark in ".,")
    types = np.select(
        [
            ~fits_point & ~fits_comma,
            ~fits_comma,
            ~fits_point,
            has_point,
            has_comma,
        ],
        [
            CellType.WORD,
            CellType.POINT,
            CellType.COMMA,
            CellType.POINT_OR_THOUSANDS,
            CellType.COMMA_OR_THOUSANDS,
        ],
        CellType.WHOLE,
    ).astype(np.uint8)

    digits = pc.replace_substring(digits, "_", "")
    plain = pc.if_else(
        np.isin(types, (CellType.COMMA, CellType.COMMA_OR_THOUSANDS)),
        pc.replace_substring(pc.replace_substring(digits, ".", ""), ",", "."),
        pc.replace_substring(digits, ",", ""),
    )
    # Scaling in the text keeps 7.5% the float nearest to 0.075, which dividing would not.
    plain = pc.binary_join_element_wise(plain, pc.if_else(percent, "e-2", exponent), "")
    values = pc.if_else(types != CellType.WORD, plain, "nan").cast(pa.float64()).to_numpy()
    values = np.where(negative, -values, values) + 0.0
    unreadable = ~np.isfinite(values)
    types[unreadable], values[unreadable] = CellType.WORD, np.nan
    too_long = pc.binary_length(digits).to_numpy() > EXACT_DIGITS
    types[too_long & (types == CellType.WHOLE)] = CellType.CODE
    return Scan(types, values)


def _read_frames(frames: pa.Array) -> tuple[np.ndarray, ...]:
    """Whether the signs around each number make sense, negate it, and make it a percentage."""
    encoded = frames.dictionary_encode()
    forms = encoded.dictionary
    for pattern, standard in ((_GAP, ""), (CURRENCY, "$"), ("[−–]", "-"), ("％", "%")):
        forms = pc.replace_substring_regex(forms, pattern, standard)
    return tuple(
        flags(pc.match_substring_regex(forms, pattern))[encoded.indices.to_numpy()]
        for pattern in (_FRAMES, "[-(]", "%")
    )


def as_thousands(values: np.ndarray) -> np.ndarray:
    """What was read as 1.234 becomes 1234."""
    # Rounding clears the error of the product. Two decimals remain on a percentage.
    return np.round(values * 1000, 2)
