"""Catalogues by name, from their live addresses."""

import json
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.ingest.documents.plain import decode
from llmkg.ingest.live.addresses import CATALOGUES
from llmkg.ingest.live.http import Reply, Service
from llmkg.ingest.live.run import Run
from llmkg.ingest.live.wikipedia import wikimedia
from llmkg.schema.errors import SourceError
from llmkg.schema.values import Report

_MOST_PAGES = 200
_JSON_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')


def pull_catalogue(run: Run, name: str) -> None:
    url = run.settings.address(name)
    service = wikimedia(run.settings) if name == "wikipedia-list" else Service(name, requests=1, seconds=2.0)
    if name == "datalearner":
        report = parse_download(name, _all_pages(run, service, url), url)
    else:
        report = run.client.fetch(
            service, url, lambda reply: parse_download(name, reply.body, url), caching="revalidate"
        )
    run.store([report])


def parse_download(name: str, body: bytes, url: str) -> Report:
    """Anything but the publisher's own table is an error, so an error page never replaces the last good copy."""
    catalogue = CATALOGUES[name]
    report = read_catalogue(name, body, url, time.time())
    if report is None or report.document.origin != catalogue.origin:
        raise SourceError(f"{url} does not hold the expected table; its address or its columns may have changed")
    title = catalogue.credit + (f" ({catalogue.terms})" if catalogue.terms else "")
    # One source, even after its address is replaced.
    return report._replace(document=replace(report.document, title=title, identity=f"catalogue:{name}"))


class ListPage(NamedTuple):
    records: list[dict[str, Any]]
    pages: int


def parse_list_page(reply: Reply) -> ListPage:
    """DataLearner's records, as JSON or wherever a page embeds them, also inside a script's string literals."""
    text = decode(reply.body)
    objects = list(_embedded_objects(text))
    if not any("model_abbr_name" in found for found in objects):
        objects = list(_embedded_objects("".join(_literals(text))))
    records = [found for found in objects if "model_abbr_name" in found]
    return ListPage(records, next((int(found["totalPages"]) for found in objects if "totalPages" in found), 1))


def _embedded_objects(text: str) -> Iterator[dict[str, Any]]:
    found: list[dict[str, Any]] = []

    def keep(value: dict[str, Any]) -> dict[str, Any]:
        found.append(value)
        return value

    decoder, end = json.JSONDecoder(object_hook=keep), 0
    for opening in re.finditer(r'\{\s*"', text):
        if opening.start() >= end:
            with suppress(ValueError, RecursionError):
                end = decoder.raw_decode(text, opening.start())[1]
                yield from found
            found.clear()


def _literals(text: str) -> Iterator[str]:
    for script in re.findall(r"<script\b[^>]*>(.*?)</script>", text, re.DOTALL | re.IGNORECASE):
        for literal in _JSON_STRING.findall(script):
            with suppress(ValueError):
                yield json.loads(literal)


def _all_pages(run: Run, service: Service, url: str) -> bytes:
    """Every record as one JSON list. A page that adds none makes the list incomplete, and nothing is stored."""
    records: dict[str, dict[str, Any]] = {}
    number, pages = 0, 1
    while (number := number + 1) <= pages:
        page, body = run.client.fetch(
            service,
            url,
            lambda reply: (parse_list_page(reply), reply.body),
            params={"page": number},
            caching="revalidate",
        )
        if not page.records and number == 1:
            return body  # perhaps the older form, which is one object keyed by model
        named = {str(record.get("model_id", record["model_abbr_name"])): record for record in page.records}
        if named.keys() <= records.keys() or page.pages > _MOST_PAGES:
            raise SourceError(f"incomplete: page {number} of {max(pages, page.pages)} holds no new record")
        records |= named
        pages = max(pages, page.pages)
    return json.dumps(list(records.values())).encode()
