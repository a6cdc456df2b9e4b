"""Parameter counts, from the many ways that sources write them."""

import re
from decimal import Decimal

from llmkg.schema.spelling import fold

_UNITS = {
    **dict.fromkeys(("thousand", "k"), 10**3),
    **dict.fromkeys(("million", "mn", "m", "百万"), 10**6),
    **dict.fromkeys(("billion", "bn", "b", "十亿"), 10**9),
    **dict.fromkeys(("trillion", "tn", "t", "万亿"), 10**12),
    "千亿": 10**11,
    "百亿": 10**10,
    "亿": 10**8,
    "千万": 10**7,
    "万": 10**4,
}
_SMALLEST, _LARGEST = 1_000, 10**15
_QUANTITY = re.compile(
    r"(?<![a-z\d.])(?P<experts>\d+ ?[x×*] ?)?"
    r"(?P<number>[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?(?!\d)|\d+(?:\.\d+)?|\.\d+)(?P<exponent>e\+?\d{1,2})?"
    rf"(?:[ -]?(?P<unit>{'|'.join(_UNITS)})(?![a-z])|(?![a-z\d]|\.\d))"
    r"(?P<other> ?%| ?(?:training |\([a-z, -]*\) )?"
    r"(?:tokens|words|pairs|examples|images|samples|context|experts|layers|[gt]b)\b)?"
)
_ACTIVE = re.compile(r" ?(?:(?:parameters|params) )?activ")
_ASIDES = re.compile(
    r"\[[^\[\]]*\]"  # a footnote mark
    r"|\b\d{4}[-/]\d\d(?:[-/]\d\d)?\b"  # a date
    r"|\bactiv\w*(?: param\w*)?[:=] ?[\d.]+ ?[mbt]?"  # a labelled active count
)
_NOT_A_SIZE = re.compile(r"-[\d.]|unknown|undisclosed")
_LIST_SEPARATOR = re.compile(r"[ ,/|、&~-]*(?:(?:and|or|to) )?")


def parse_sizes(text: str, unit: int = 1) -> list[int]:
    """Every total size in a list or range, in order. `unit` is what a bare number counts.

    A unit on the last of a list holds for all of it: `1.3|6.7|33B`. `8x7B` and active counts give no total.
    """
    text = _ASIDES.sub("", fold(text)).strip()
    if _NOT_A_SIZE.match(text):
        return []
    sizes = []
    scale, following = unit, len(text)
    for match in reversed(list(_QUANTITY.finditer(text))):
        if match["unit"]:
            scale = _UNITS[match["unit"]]
        elif not _LIST_SEPARATOR.fullmatch(text, match.end(), following):
            scale = unit
        following = match.start()
        if match["experts"] or match["other"] or _ACTIVE.match(text, match.end()):
            continue
        size = Decimal(match["number"].replace(",", "") + (match["exponent"] or "")) * scale
        if _SMALLEST <= size <= _LARGEST:
            sizes.append(round(size))
    return list(dict.fromkeys(reversed(sizes)))


def parse_size(text: str, unit: int = 1) -> int | None:
    """The one total size that a text states; None if it states none, or several."""
    sizes = parse_sizes(text, unit)
    return sizes[0] if len(sizes) == 1 else None


def format_size(size: int) -> str:
    """`7B`, `46.7B`, `340M`: three significant digits."""
    rounded = float(f"{size:.3g}")
    for suffix in "tbmk":
        if rounded >= _UNITS[suffix]:
            return f"{rounded / _UNITS[suffix]:g}{suffix.upper()}"
    return str(size)
