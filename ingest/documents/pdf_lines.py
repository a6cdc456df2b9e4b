"""A PDF page as lines with their place and size, in reading order.

PDFium gives the characters in the order that they were drawn. Asking it about every character would be slow, so
geometry is read for each line, and for single characters only in the words where it can matter.
"""

import math
import re
from collections import Counter
from ctypes import c_double
from itertools import pairwise
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

SOFT_BREAK = "\ufffe"
"""PDFium's mark for a hyphen at the end of a line."""
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_LINE = re.compile(rf"[^\s{SOFT_BREAK}](?:[^\r\n{SOFT_BREAK}]*[^\s{SOFT_BREAK}])?{SOFT_BREAK}?")
_WORD = re.compile(r"\S+")
_FIRST_LETTER = re.compile(r"(?<![^\W\d_])[^\W\d_]{2}")
_LOWERCASE_WORD = re.compile(r"(?<!\S)[a-z]{2,}")
# A name, a mark or small capitals, but not a table's number.
_MAY_CHANGE_SIZE = re.compile(r"(?<!\S)(?:(?=\S*[^\W\d])(?=\S*(?:\d|[A-Z]\S*[A-Z]))\S{0,60}\w|\d\d?(?!\S))")
_TO_SUPERSCRIPT = str.maketrans("0123456789", SUPERSCRIPTS)
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_GUTTER_EMS = 1.3
_SMALLER = 0.88


class Line(NamedTuple):
    text: str
    left: float
    right: float
    baseline: float
    size: float
    upright: bool = True


def page_lines(page: pypdfium2.PdfPage) -> list[Line]:
    text_page = page.get_textpage()
    try:
        lines = _Characters(text_page).lines()
    finally:
        text_page.close()
    return _join_rows(_untangle_columns(lines))


class _Characters:
    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = text_page.raw
        # PDFium counts UTF-16 units, so pad what takes two; cleaning removes the padding.
        self._text: str = _ASTRAL.sub("\\g<0>\0", text_page.get_text_range(errors="replace"))
        self._is_aligned = len(self._text) == text_page.count_chars()
        self._matrix = pdfium.FS_MATRIX()
        self._numbers = [c_double() for _ in range(4)]

    def lines(self) -> list[Line]:
        """Each drawn line, cut wherever a gap is too wide for a space."""
        lines = []
        for found in _LINE.finditer(self._text):
            start, end = found.span()
            size = self._usual_size(start, end)
            upright = abs(self._matrix.b) <= abs(self._matrix.a)
            runs = self._runs(start, end)
            has_gap = upright and any(b[0] - a[1] > _GUTTER_EMS * size for a, b in pairwise(runs))
            for first, last in self._cells(start, end, size) if has_gap else [(start, end)]:
                letter = _FIRST_LETTER.search(self._text, first, last)
                baseline = self._baseline(letter.start() if letter else first)
                text = self._with_scripts(first, last, size) if len(runs) > 1 else self._text[first:last]
                lines.append(Line(text, self._edges(first)[0], self._edges(last - 1)[1], baseline, size, upright))
        return lines

    def _index(self, offset: int) -> int:
        return offset if self._is_aligned else int(pdfium.FPDFText_GetCharIndexFromTextIndex(self._page, offset))

    def _size(self, offset: int) -> float:
        index = self._index(offset)
        pdfium.FPDFText_GetMatrix(self._page, index, self._matrix)
        return float(pdfium.FPDFText_GetFontSize(self._page, index)) * math.hypot(self._matrix.c, self._matrix.d)

    def _usual_size(self, start: int, end: int) -> float:
        """The largest of a few words' first letters, since small capitals and marks are smaller than their line."""
        letters = (_FIRST_LETTER.search(self._text, offset, end) for offset in (start, (start + end) // 2))
        return max(map(self._size, [letter.start() for letter in letters if letter] or [start, end - 1]))

    def _edges(self, offset: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharBox(self._page, self._index(offset), *self._numbers)
        return self._numbers[0].value, self._numbers[1].value

    def _baseline(self, offset: int) -> float:
        pdfium.FPDFText_GetCharOrigin(self._page, self._index(offset), *self._numbers[:2])
        return self._numbers[1].value

    def _runs(self, start: int, end: int) -> list[tuple[float, float]]:
        """The left and right of each stretch of the line that was drawn at once."""
        runs = []
        for run in range(pdfium.FPDFText_CountRects(self._page, self._index(start), end - start)):
            pdfium.FPDFText_GetRect(self._page, run, *self._numbers)
            runs.append((self._numbers[0].value, self._numbers[2].value))
        return runs

    def _cells(self, start: int, end: int, size: float) -> list[tuple[int, int]]:
        cells = []
        for before, after in pairwise(_WORD.finditer(self._text, start, end)):
            if self._edges(after.start())[0] - self._edges(before.end() - 1)[1] > _GUTTER_EMS * size:
                cells.append((start, before.end()))
                start = after.start()
        return [*cells, (start, end)]

    def _with_scripts(self, start: int, end: int, size: float) -> str:
        def rewritten(word: re.Match[str]) -> str:
            first, last = start + word.start(), start + word.end()
            if min(self._size(first), self._size(last - 1), self._size((first + last) // 2)) > _SMALLER * size:
                return word[0]
            return word[0].translate(_TO_SUPERSCRIPT) if word[0].isdigit() else self._rewritten(first, last)

        return _MAY_CHANGE_SIZE.sub(rewritten, self._text[start:end])

    def _rewritten(self, start: int, end: int) -> str:
        """A word with marks set apart (`GPT-4 ¹`), subscripts hyphenated (`XLM-R-XL`) and small capitals lowered."""
        sizes = {offset: self._size(offset) for offset in range(start, end)}
        largest = max(sizes, key=sizes.__getitem__)
        baseline, pieces, previous_shift = self._baseline(largest), [], 0
        for offset, size in sizes.items():
            character, shift = self._text[offset], 0
            if size < _SMALLER * sizes[largest]:
                rise = (self._baseline(offset) - baseline) / sizes[largest]
                shift = 1 if rise > 0.15 else -1 if rise < -0.08 else 0
                character = (
                    character.translate(_TO_SUPERSCRIPT) if shift > 0 else character if shift else character.lower()
                )
            if shift and not previous_shift and offset > start:
                pieces.append(" " if shift > 0 else "-" if offset - start > 1 else "")
            pieces.append(character)
            previous_shift = shift
        return "".join(pieces)


def _follows_on_row(before: Line, after: Line) -> bool:
    on_one_row = abs(before.baseline - after.baseline) < 0.6 * max(before.size, after.size)
    return on_one_row and after.left > before.right - before.size and before.upright and after.upright


def _is_wordy(line: Line) -> bool:
    return " " in line.text and sum(map(str.isalpha, line.text)) > 0.6 * len(line.text)


def _untangle_columns(lines: list[Line], depth: int = 3) -> list[Line]:
    """Where columns of prose were drawn row by row across the page, put each column's lines together."""
    crossings = [
        (before, after)
        for before, after in pairwise(lines)
        if _follows_on_row(before, after) and after.left - before.right > before.size
        if _is_wordy(before) and _is_wordy(after) and _LOWERCASE_WORD.search(f"{before.text} {after.text}")
    ]
    if not crossings or not depth:
        return lines
    gutter = Counter(round(after.left / 4) * 4 - 5 for _, after in crossings).most_common(1)[0][0]
    crossed = {after for before, after in crossings if before.right <= gutter + 3 and gutter <= after.left}
    ordered: list[Line] = []
    band: list[Line] = []
    for line in [*lines, None]:
        if line and not line.left < gutter < line.right - 3:
            band.append(line)
            continue
        if first := next((number for number, x in enumerate(band) if x in crossed), 0):
            above, rows = band[: first - 1], band[first - 1 :]
            left, right = [x for x in rows if x.left < gutter], [x for x in rows if x.left >= gutter]
            band = above + _untangle_columns(left, depth - 1) + _untangle_columns(right, depth - 1)
        ordered += [*band, line] if line else band
        band = []
    return ordered


def _join_rows(lines: list[Line]) -> list[Line]:
    """Rejoin what PDFium breaks at a superscript, and put tabs between the cells of a table's row."""
    rows: list[Line] = []
    for line in lines:
        if not rows or not _follows_on_row(rows[-1], line):
            rows.append(line)
            continue
        before = rows[-1]
        main = max(before, line, key=lambda part: (len(part.text) > 3, part.size))
        gap = (line.left - before.right) / (main.size or 1)
        head, tail = (
            part.text.translate(_TO_SUPERSCRIPT)
            if len(part.text) <= 3 and part.size < _SMALLER * main.size
            else part.text
            for part in (before, line)
        )
        joint = "\t" if gap > _GUTTER_EMS else "" if tail[0] in ",.;:)" or gap < 0.1 else " "
        rows[-1] = main._replace(text=head + joint + tail, left=before.left, right=line.right)
    return rows
