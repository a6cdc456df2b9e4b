"""The main text of a web page, without its menus, scripts, comments and code."""

import re
from collections import Counter
from collections.abc import Iterator

from lxml import etree, html

from llmkg.ingest.documents.limits import MAX_MARKUP_BYTES, refuse_past
from llmkg.ingest.documents.plain import clean_line, decode, join_paragraphs
from llmkg.schema.dates import parse_date
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Document

_NOT_PROSE = re.compile(
    "aside|button|canvas|del|dialog|footer|head|iframe|math|nav|noscript|object|pre|s|script|select|strike|style|svg"
    "|template|textarea"
)
_BLOCK = re.compile(
    "address|article|blockquote|body|caption|center|d[dlt]|details|div|figcaption|figure|h[1-6r]|header|li|main|[ou]l|p"
    "|section|summary|table|tr"
)
_FURNITURE = re.compile(
    r"(?:^|[\s_-])(?:advert\w*|breadcrumbs?|comments?|cookies?|editsection|footer|menu|nav(?:bar|box|igation)?"
    r"|newsletter|promo|references?|reflist|related|share|sidebar|social)(?:$|[\s_-])",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display:\s*none|visibility:\s*hidden")
_WHITESPACE = re.compile(r"\s+")
_PUBLISHED = "//meta[@property='article:published_time' or @name='citation_date' or @itemprop='datePublished']/@content"


def html_document(data: bytes, uri: str) -> Document:
    refuse_past(MAX_MARKUP_BYTES, len(data), "bytes")
    root = _parse(decode(data, is_html=True))
    text = "" if root is None else _text(_main_part(root), drops_furniture=True)
    if root is None or not text:
        raise SourceError("the page holds no text; it may need JavaScript to show any")
    published = root.xpath(_PUBLISHED)
    return Document(
        uri,
        "web",
        title=clean_line(root.findtext(".//title") or ""),
        text=text,
        date=parse_date(published[0][:10]) if published else None,
    )


def markup_text(markup: str) -> str:
    """The text of a fragment that is all content, such as rendered Markdown."""
    root = _parse(markup)
    return "" if root is None else _text(root, drops_furniture=False)


def _parse(markup: str) -> html.HtmlElement | None:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    return etree.fromstring(markup.encode(errors="replace"), parser) if markup.strip() else None


def _prose_lengths(root: html.HtmlElement) -> Counter[html.HtmlElement]:
    """How many characters of paragraphs each element holds."""
    lengths: Counter[html.HtmlElement] = Counter()
    for _, element in etree.iterwalk(root, events=("end",)):
        own = len(element.text_content()) if element.tag == "p" else 0
        lengths[element] = own or sum(lengths[child] for child in element)
    return lengths


def _main_part(root: html.HtmlElement) -> html.HtmlElement:
    """The article or main element that holds most of the page's paragraphs, else the whole page."""
    prose = _prose_lengths(root)
    return next((part for tag in ("article", "main") for part in root.iter(tag) if prose[part] > prose[root] / 2), root)


def _text(root: html.HtmlElement, drops_furniture: bool) -> str:
    return join_paragraphs("".join(_pieces(root, drops_furniture)).split("\n"))


def _pieces(root: html.HtmlElement, drops_furniture: bool) -> Iterator[str]:
    prose = _prose_lengths(root)

    def is_furniture(element: html.HtmlElement) -> bool:
        # Themes put classes such as "has-sidebar" on the element that holds everything.
        labels = " ".join(element.get(name, "") for name in ("class", "id", "role"))
        return (
            element.tag not in ("html", "body")
            and bool(_FURNITURE.search(labels))
            and prose[element] <= prose[root] / 2
        )

    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if _BLOCK.fullmatch(str(element.tag)):
            yield "\n"
        if event == "end":
            if element is not root:
                yield _WHITESPACE.sub(" ", element.tail or "")
        elif _is_hidden(element) or (drops_furniture and is_furniture(element)):
            walk.skip_subtree()
        else:
            yield _opening(element) + _WHITESPACE.sub(" ", element.text or "")


def _opening(element: html.HtmlElement) -> str:
    if element.tag == "br":
        # A break inside a sentence only wraps it.
        return " " if (element.tail or "").lstrip()[:1].islower() else "\n"
    return "\t" if element.tag in ("td", "th") else " " if element.tag == "sup" else ""


def _is_hidden(element: html.HtmlElement) -> bool:
    is_hidden = element.get("hidden") is not None
    return is_hidden or bool(_NOT_PROSE.fullmatch(str(element.tag)) or _HIDDEN.search(element.get("style", "")))
