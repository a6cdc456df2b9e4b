"""What arXiv prints down the margin of a paper's first page."""

import re
from dataclasses import replace

from llmkg.schema.dates import parse_date
from llmkg.schema.values import Document, PartialDate, Revision

ARXIV_ID = r"\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d\d(?:0[1-9]|1[0-2])\d{3}"
STAMP = re.compile(rf"arXiv:({ARXIV_ID})v(\d{{1,3}})\s+\[[\w.-]+\]\s+(\d{{1,2}} [A-Z][a-z]{{2}} \d{{4}})")


def first_posted(arxiv_id: str) -> PartialDate:
    digits = arxiv_id.rpartition("/")[2]
    year = int(digits[:2])
    return PartialDate(year + (1900 if year > 90 else 2000), int(digits[2:4]))


def stamped(document: Document, stamp: re.Match[str]) -> Document:
    """The stamp dates this version. The paper's own date is that of the first, whose month is in the id."""
    arxiv_id, version, date = stamp[1], int(stamp[2]), parse_date(stamp[3])
    return replace(
        document,
        identity=f"arxiv:{arxiv_id}",
        revision=Revision(version, str(date or "")),
        date=date if version == 1 else first_posted(arxiv_id),
    )
