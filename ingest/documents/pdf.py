"""A PDF as a Document: paragraphs, pages, the title, and the lines that may name its authors' organizations."""

import re
import threading
import unicodedata
from collections import Counter
from contextlib import closing
from itertools import pairwise
from statistics import median

import pypdfium2
import pypdfium2.raw as pdfium

from llmkg.ingest.documents.arxiv_stamp import STAMP, stamped
from llmkg.ingest.documents.front_page import Front, read_front
from llmkg.ingest.documents.limits import MAX_CHARACTERS, MAX_PAGES, MAX_PDF_BYTES, refuse_past
from llmkg.ingest.documents.pdf_lines import SOFT_BREAK, Line, page_lines
from llmkg.ingest.documents.plain import clean_line
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Document

_pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even on separate files

_ENCRYPTED = (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY)
_WORDS = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LAST_WORD = re.compile(r"[^\W\d_]*$")
_FIRST_WORD = re.compile(r"[^\W\d_]*")
_LIST_ITEM = re.compile(r"[•◦▪‣∗†‡] ?|(?:Figure|Table) \d+ ?[:|]")
_SUSPENDED = re.compile(r"(?:and|or) ")  # "zero- and few-shot"
_ACCENTS = {"¨": "\u0308", "´": "\u0301", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c"}
_ACCENTED = re.compile(f"([{''.join(_ACCENTS)}])([A-Za-z])")
_STRAY_ACCENT = re.compile(f" [{''.join(_ACCENTS)}](?!\\S)")


def pdf_document(data: bytes, uri: str) -> Document:
    refuse_past(MAX_PDF_BYTES, len(data), "bytes")
    pages = _read_pages(data)
    if not any(pages):
        raise SourceError("the PDF holds no text; if it is a scan, run OCR on it first")
    stamp = next(filter(None, (STAMP.search(line.text) for line in pages[0])), None)
    pages[0] = [line._replace(text=STAMP.sub("", line.text)) for line in pages[0]]
    pages = [[_cleaned(line) for line in page if line.upright and line.text.strip()] for page in pages]
    front = read_front(pages[0])
    text, page_starts, affiliations = _flow(_without_margins(pages), front, stamp[0] if stamp else "")
    kind = "paper" if stamp or front.is_paper else "text"
    document = Document(uri, kind, front.title, text, page_starts=page_starts, affiliations=affiliations)
    return stamped(document, stamp) if stamp else document


def _read_pages(data: bytes) -> list[list[Line]]:
    pages, characters = [], 0
    try:
        with _pdfium_lock, closing(pypdfium2.PdfDocument(data)) as pdf:
            refuse_past(MAX_PAGES, len(pdf), "pages")
            for number in range(len(pdf)):
                with closing(pdf[number]) as page:
                    pages.append(page_lines(page))
                characters += sum(len(line.text) for line in pages[-1])
                refuse_past(MAX_CHARACTERS, characters, "characters")
    except pypdfium2.PdfiumError as error:
        if error.err_code in _ENCRYPTED:
            raise SourceError("the PDF is encrypted; save a copy without its password") from error
        raise SourceError("the PDF is damaged or cut off; download it again") from error
    return pages


def _cleaned(line: Line) -> Line:
    text = line.text.replace(SOFT_BREAK, "-")
    if not text.isascii():  # TeX draws an accent apart from its letter
        text = _ACCENTED.sub(lambda found: found[2] + _ACCENTS[found[1]], _STRAY_ACCENT.sub("", text))
    return line._replace(text=clean_line(unicodedata.normalize("NFC", text)))


def _without_margins(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop page numbers and running heads, which would land inside a sentence that crosses pages."""

    def shape(line: Line) -> tuple[str, int]:
        return re.sub(r"^\d+\s|\s\d+$", "", line.text), round(line.baseline)

    repeats = Counter(shape(line) for page in pages if len(page) > 5 for line in (page[0], page[-1]))

    def is_margin(line: Line, page: list[Line]) -> bool:
        is_outermost = line is page[0] or line is page[-1]
        return is_outermost and (line.text.isdigit() or (page is not pages[0] and repeats[shape(line)] > 2))

    return [[line for line in page if line.text and not is_margin(line, page)] for page in pages]


def _flow(
    pages: list[list[Line]], front: Front, stamp: str
) -> tuple[str, tuple[int, ...], tuple[tuple[int, int], ...]]:
    """The text with a line for each paragraph, the offset of each page, and the spans of the affiliation lines."""
    words = _whole_words(pages)
    pieces, length = [stamp], len(stamp)
    page_starts: list[int] = []
    affiliations: list[tuple[int, int]] = []
    previous = None
    for number, page in enumerate(pages):
        leading, page_start = _leading(page), None
        for line in page:
            if previous is None or line in front.alone or previous in front.alone:
                joint = "\n" if length else ""
            else:
                is_title = line in front.title_lines and previous in front.title_lines
                joint = " " if is_title or _continues(previous, line, leading) else "\n"
                if (
                    previous.text.endswith("-")
                    and previous.text[-2:-1].isalnum()
                    and joint == " "
                    and not _SUSPENDED.match(line.text)
                ):
                    joint = ""
                    if _is_one_word(previous.text, line.text, words):
                        pieces[-1], length = pieces[-1][:-1], length - 1
            start = length + len(joint)
            pieces += [joint, line.text]
            length, previous = start + len(line.text), line
            page_start = start if page_start is None else page_start
            if not number and line in front.credits:
                is_continued = joint != "\n" and affiliations
                affiliations.append((affiliations.pop()[0] if is_continued else start, length))
        page_starts.append(0 if not number else length if page_start is None else page_start)
    return "".join(pieces), tuple(page_starts), tuple(affiliations)


def _whole_words(pages: list[list[Line]]) -> set[str]:
    """The paper's words in lower case, but for those that a line's end breaks."""
    passages = "\n".join(line.text for page in pages for line in page).lower().split("-\n")
    whole = [passages[0], *(passage.partition(" ")[2] for passage in passages[1:])]
    return set(_WORDS.findall(" ".join([*(passage.rpartition(" ")[0] for passage in whole[:-1]), whole[-1]])))


def _leading(page: list[Line]) -> float:
    """The page's usual distance between lines, in font sizes."""
    steps = [(above.baseline - below.baseline) / below.size for above, below in pairwise(page) if below.size]
    return median([step for step in steps if 0.9 < step < 2.6] or [1.2])


def _continues(previous: Line, line: Line, leading: float) -> bool:
    if max(previous.text.count("\t"), line.text.count("\t")) > 1 or _LIST_ITEM.match(line.text):
        return False
    step = previous.baseline - line.baseline
    is_same_size = abs(previous.size - line.size) < 0.07 * line.size
    if 0 < step < 1.25 * max(leading, 1.15) * max(line.size, previous.size):
        return is_same_size or line.text[0].islower() or previous.text.endswith(("-", ",")) or len(previous.text) > 40
    # A jump to another column or page, or past a gap: only a sentence that is plainly unfinished goes on.
    is_unfinished = previous.text[-1] not in ".!?:" and line.text[0].islower()
    return is_same_size and (is_unfinished or previous.text.endswith(("-", ",")))


def _is_one_word(before: str, after: str, words: set[str]) -> bool:
    """Whether the hyphen that ends `before` only breaks a word, going first by how the paper spells it elsewhere."""
    head, tail = _LAST_WORD.findall(before[-40:-1])[0], _FIRST_WORD.findall(after[:40])[0]
    if not head or not tail or f"{head}-{tail}".lower() in words:
        return False
    if (head + tail).lower() in words:
        return True
    if head.lower() in words and tail.lower() in words and len(head) + len(tail) > 4:
        return False
    is_name_and_variant = head[0].isupper() and tail in ("base", "chat", "instruct", "it", "large", "mini", "small")
    return tail[0].islower() and head[-1].islower() and not is_name_and_variant
