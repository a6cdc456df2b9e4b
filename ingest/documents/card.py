"""Markdown, and model cards: Markdown under YAML front matter."""

import re

import yaml
from markdown_it import MarkdownIt

from llmkg.ingest.documents.html import markup_text
from llmkg.ingest.documents.limits import MAX_MARKUP_BYTES, refuse_past
from llmkg.ingest.documents.plain import clean_line, join_paragraphs
from llmkg.schema.values import Document

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)\n---[ \t]*$", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^#{1,2} +(.+)", re.MULTILINE)
_CARD_HEADING = re.compile(r"^model card (?:for|of) |:? model card$", re.IGNORECASE)
_CARD_FIELDS = frozenset(["base_model", "library_name", "model-index", "model_name", "pipeline_tag", "datasets"])
_KEPT_FIELDS = ("license", "license_name", "base_model", "base_model_relation", "datasets", "pipeline_tag")
_LONGEST_FRONT_MATTER = 200_000
_LONGEST_NAME_WORDS = 4

_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def card_document(markdown: str, hub_id: str, uri: str) -> Document:
    """The card of a Hub repository. Its text starts with a `field: value` line for each field that states a fact."""
    fields, body = _split(markdown)
    return Document(uri, "card", hub_id, _card_text(hub_id, fields, body), identity=f"hub:{hub_id}", subject=hub_id)


def markdown_document(markdown: str, uri: str) -> Document:
    """A Markdown file, which is a card if its front matter or its heading says so and it names its model."""
    fields, body = _split(markdown)
    heading = _HEADING.search(body)
    title = markup_text(_markdown.renderInline(heading[1])) if heading else ""
    if fields.keys() & _CARD_FIELDS or "license" in fields or _CARD_HEADING.search(title):
        name = next(iter(_values(fields.get("model_name"))), _CARD_HEADING.sub("", title))
        is_named = 0 < len(name.split()) <= _LONGEST_NAME_WORDS and name.casefold() != "model card"
        if is_named and (fields.keys() & _CARD_FIELDS or re.search(r"\d", name) or name != title):
            return Document(uri, "card", name, _card_text(name, fields, body), subject=name)
    return Document(uri, "text", title, markup_text(_markdown.render(body)))


def _split(markdown: str) -> tuple[dict[str, object], str]:
    refuse_past(MAX_MARKUP_BYTES, len(markdown), "characters")
    markdown = "\n".join(markdown.replace("\0", "").splitlines())
    found = _FRONT_MATTER.match(markdown, endpos=_LONGEST_FRONT_MATTER)
    if not found:
        return {}, markdown
    try:
        fields = yaml.load(found[1], yaml.BaseLoader)  # builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        return {}, markdown[found.end() :]  # the Hub, too, shows a card whose front matter is broken
    return (fields, markdown[found.end() :]) if isinstance(fields, dict) else ({}, markdown)


def _values(field: object) -> list[str]:
    return [clean_line(value) for value in (field if isinstance(field, list) else [field]) if isinstance(value, str)]


def _card_text(name: str, fields: dict[str, object], body: str) -> str:
    stated = [f"{field}: {value}" for field in _KEPT_FIELDS for value in _values(fields.get(field)) if value]
    return join_paragraphs([f"model: {name}", *stated, *markup_text(_markdown.render(body)).split("\n")])
