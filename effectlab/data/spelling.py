"""How people write numbers and gaps."""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable

from effectlab.data.table import Mark

# Missing in any column: R's mark, and a spreadsheet's error values.
MISSING = frozenset(
    ["NA", "#N/A", "#NV", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"]
)
# Missing among numbers, in any letter case. Among labels, Na is sodium and Null a genotype.
MISSING_NUMBER = frozenset(["na", "n/a", "#n/a", "n.a.", "nan", "null", "<na>", "."])

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff\ufffe\uffff\ud800-\udfff]")
_TENTH = re.compile(r"(\d+[.,])([1-9]0)")
_MINUS_SIGNS = "−–‐‑"


def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    sign, currency = f"[-+{_MINUS_SIGNS}]", "[$€£¥]"
    grouped = rf"[1-9]\d{{0,2}}(?:(?:[{thousands} '’]\d{{3}})+|(?:,\d\d)+,\d{{3}}(?![,\d]))"
    whole = grouped if thousands == "," else rf"[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+"
    return re.compile(
        rf"(?:{sign} ?{currency}?|{currency} ?{sign}?)?"
        rf"(?:(?:{whole}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+)"
        rf"(?:[eE]{sign}?\d+)? ?(?:%|{currency})?",
        re.ASCII,
    )


_PATTERNS: dict[Mark, re.Pattern[str]] = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_DECORATION = dict.fromkeys(map(ord, " '’%$€£¥")) | dict.fromkeys(map(ord, _MINUS_SIGNS), "-")
_TO_PYTHON = {
    ".": _DECORATION | {ord(","): None},
    ",": _DECORATION | {ord("."): None, ord(","): "."},
}


def tidy(text: str) -> str:
    """Trimmed, with each run of spaces as one, nothing invisible, and one way to write é."""
    visible = text if text.isprintable() else _INVISIBLE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def fits(text: str, mark: Mark) -> bool:
    return _PATTERNS[mark].fullmatch(text) is not None


def is_number(text: str) -> bool:
    return fits(text, ".") or fits(text, ",")


def is_missing(text: str) -> bool:
    return text in MISSING or text.lower() in MISSING_NUMBER


def parse(text: str, mark: Mark) -> float:
    """NaN for what is no finite number. As in a spreadsheet, 5% is 0.05."""
    if not fits(text, mark):
        return math.nan
    number = float(text.translate(_TO_PYTHON[mark]))
    if text.endswith("%"):
        number = float(f"{number / 100:.15g}")
    return number if math.isfinite(number) else math.nan


def serial_numbers(texts: Collection[str]) -> set[str]:
    """Beside 3.1 and 3.9, 3.10 may be the tenth pup of litter 3, so its spelling counts."""
    tenths = [match for text in texts if text[-1:] == "0" and (match := _TENTH.fullmatch(text))]
    known = set(texts) if tenths else set()
    return {m[0] for m in tenths if {m[0][:-1], f"{m[1]}{int(m[2]) - 1}"} <= known}


def marks_shown(texts: Iterable[str]) -> tuple[int, int, str | None]:
    """How many texts need a decimal point, how many a comma, and one that could be either."""
    points, commas, either = 0, 0, None
    for text in texts:
        if "." in text or "," in text:
            point, comma = fits(text, "."), fits(text, ",")
            points += point and not comma
            commas += comma and not point
            either = either or (text if point and comma else None)
    return points, commas, either


def parse_fraction(text: str, own_mark: Mark) -> float:
    """A typed number that may also be like 1/9."""
    above, slash, below = text.partition("/")
    return parse_typed(above, own_mark) / (
        (parse_typed(below, own_mark) or math.nan) if slash else 1
    )


def parse_typed(text: str, own_mark: Mark) -> float:
    """A number typed alone. Either mark will do; where both fit, the user's own decides."""
    text = tidy(text)
    other: Mark = "," if own_mark == "." else "."
    return parse(text, own_mark if fits(text, own_mark) else other)
