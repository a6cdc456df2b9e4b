"""Dates, kept at the precision that the source gives."""

import re
from datetime import datetime
from functools import lru_cache

from llmkg.schema.spelling import fold
from llmkg.schema.values import PartialDate

_FOOTNOTE = re.compile(r"\[[^\[\]]*\]|<!--.*?-->")
_CHINESE_UNITS = re.compile(r" ?[年月日] ?")
_PERIOD = re.compile(r"^(?:early|mid|late|spring|summer|autumn|fall|q[1-4]|h[12])[ -]|[ -]?(?:q[1-4]|h[12])$")
_YEAR = re.compile(r"(?<!\d)(?:1\d{3}|20\d\d)(?=\d{4}(?!\d)|(?!\d))")
_UNIX_EPOCH = PartialDate(1970, 1, 1)
_LONGEST = 60


@lru_cache(maxsize=1 << 14)
def parse_date(text: str) -> PartialDate | None:
    """None for anything but one date with a four-digit year, and for the placeholder 1970-01-01.

    `03/04/2024` reads two ways, so it gives only the year.
    """
    from dateutil.parser import parse

    text = _PERIOD.sub("", _CHINESE_UNITS.sub("-", _FOOTNOTE.sub("", fold(text))).strip(" -"))
    year = _YEAR.search(text)
    if not year or len(text) > _LONGEST:
        return None
    text = re.sub(r"^(\d{4})\.(?=\d\d?$)", r"\1-", text).upper()
    try:
        # What the text leaves open differs between the two readings.
        one = parse(text, default=datetime(4, 1, 1), ignoretz=True)
        other = parse(text, default=datetime(8, 3, 3), ignoretz=True, dayfirst=year.start() > 0)
    except (ValueError, ArithmeticError):
        return None
    if not one.year == other.year == int(year[0]):
        return None
    month = one.month if one.month == other.month else None
    date = PartialDate(one.year, month, one.day if month and one.day == other.day else None)
    return None if date == _UNIX_EPOCH else date
