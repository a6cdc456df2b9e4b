"""Tell a file's format, and read it."""

import re
from dataclasses import replace
from pathlib import PurePath

from llmkg.ingest.documents.limits import MAX_CHARACTERS, MAX_MARKUP_BYTES, refuse_past
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Document

_HTML_START = re.compile(
    rb"(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.DOTALL
)


def is_pdf(data: bytes) -> bool:
    return re.search(rb"(?:^|[\r\n\xbf])\s*%PDF-\d", data[:1024]) is not None


def read_document(name: str, data: bytes, uri: str, modified: float) -> Document:
    """Raises SourceError with the cause, which the caller reports beside the file's name."""
    document = _read(PurePath(name).suffix.lower(), data, uri)
    if not document.text:
        raise SourceError("the file holds no text")
    refuse_past(MAX_CHARACTERS, len(document.text), "characters")
    return replace(
        document,
        title=document.title or PurePath(name).name,
        revision=document.revision._replace(modified=modified),
    )


def _read(suffix: str, data: bytes, uri: str) -> Document:
    # Each format's libraries load only when a file needs them.
    if not data:
        raise SourceError("the file is empty")
    if is_pdf(data):
        from llmkg.ingest.documents.pdf import pdf_document

        return pdf_document(data, uri)
    is_html = bool(_HTML_START.match(data[:4096]))
    if suffix == ".pdf":
        raise SourceError("an HTML page, not a PDF; download it again" if is_html else "not a PDF, despite its name")
    if is_html or suffix in (".html", ".htm", ".xhtml"):
        from llmkg.ingest.documents.html import html_document

        return html_document(data, uri)
    from llmkg.ingest.documents.plain import clean_text, decode

    refuse_past(MAX_MARKUP_BYTES, len(data), "bytes")
    if suffix in (".md", ".markdown", ".mdx"):
        from llmkg.ingest.documents.card import markdown_document

        return markdown_document(decode(data), uri)
    return Document(uri, "text", text=clean_text(decode(data)))
