"""Find the title, the authors' block and the footnotes on a paper's first page, by their size and place."""

import re
from itertools import pairwise, takewhile
from typing import NamedTuple

from llmkg.ingest.documents.pdf_lines import SUPERSCRIPTS, Line

_OPENING = re.compile(r"(?:a ?b ?s ?t ?r ?a ?c ?t|(?:[1I]\.?\s+)?introduction$|contents$)", re.IGNORECASE)
_SCHOLARLY = re.compile(r"@|\b(?:technical report|thesis|universit|preprint|conference|et al)", re.IGNORECASE)
_FOOTNOTE = re.compile(rf"[{SUPERSCRIPTS}*∗†‡§¶⋄♢♦♠♣♡]|\d[A-Z]")
_LOWERCASE_WORD = re.compile(r"(?<!\S)[a-z]{2,}[,.]?(?!\S)")
_CREDIT = re.compile(r"Universit|Institut|@|\bdegree of\b|(?i:equal(?:ly)? contribut|alphabetical)")
_EXAMINERS = re.compile(r"supervis|advis[eo]r|examiner|committee", re.IGNORECASE)  # on a thesis's cover
_PROSE_WORDS = 6
_TITLE_AREA_LINES = 25


class Front(NamedTuple):
    title_lines: tuple[Line, ...] = ()
    alone: frozenset[Line] = frozenset()
    """Lines that are paragraphs of their own, though they are set like running text."""
    credits: frozenset[Line] = frozenset()
    """The authors' block and the footnotes."""
    is_paper: bool = False

    @property
    def title(self) -> str:
        return re.sub(r"(?<=\w-) ", "", " ".join(line.text for line in self.title_lines)).replace("\t", " ")


def read_front(page: list[Line]) -> Front:
    title = _title(page)
    has_opening = any(_OPENING.match(line.text) for line in page)
    if not title or not (has_opening or len(page) > _TITLE_AREA_LINES or any(_SCHOLARLY.search(x.text) for x in page)):
        return Front(title)
    below = page[page.index(title[-1]) + 1 :]
    block = list(takewhile(lambda line: not _OPENING.match(line.text) and not _is_prose(line), below))
    credits = takewhile(lambda line: not _EXAMINERS.search(line.text), block)
    body = below[len(block) :]
    headings = [line for line in body if _OPENING.match(line.text) and len(line.text) < 20]
    return Front(title, frozenset(block + headings), frozenset([*credits, *_footnotes(body)]), is_paper=True)


def _is_prose(line: Line) -> bool:
    return len(_LOWERCASE_WORD.findall(line.text)) >= _PROSE_WORDS and not _CREDIT.search(line.text)


def _title(page: list[Line]) -> tuple[Line, ...]:
    """The first run of the largest lines near the top, if anything else on the page is smaller."""
    top = sorted((line for line in page if len(line.text) > 3), key=lambda line: -line.baseline)[:_TITLE_AREA_LINES]
    opening = next((line for line in top if _OPENING.match(line.text)), None)
    top = top[: top.index(opening)] if opening else top
    if not top:
        return ()
    largest = max(line.size for line in top)
    if not opening and all(line.size > 0.95 * largest for line in page):
        return ()
    first = next(line for line in top if line.size > 0.95 * largest)
    rest = page[page.index(first) + 1 :][:3]
    if all(line.size > 0.95 * largest for line in top):  # nothing but its place marks the title
        return (first,)
    title = [first]
    for line in rest:
        is_close = 0 < title[-1].baseline - line.baseline < 2 * largest
        if not is_close or line.size < (0.75 if title[-1].text.endswith("-") else 0.93) * first.size:
            break
        title.append(line)
    return tuple(title)


def _footnotes(body: list[Line]) -> list[Line]:
    prose = sorted(line.size for line in body if _is_prose(line))
    notes: list[Line] = []
    in_note = False
    for above, line in pairwise(body):
        is_small = bool(prose) and line.size < 0.97 * prose[len(prose) * 3 // 4]
        goes_on = in_note and 0 < above.baseline - line.baseline < 2 * line.size
        in_note = is_small and (goes_on or bool(_FOOTNOTE.match(line.text)))
        if in_note:
            notes.append(line)
    return notes
