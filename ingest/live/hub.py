"""The Hugging Face Hub: a model's metadata, and its card."""

import json
import os
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from requests.utils import parse_header_links

from llmkg.graph import feeds
from llmkg.ingest.catalogues.cells import names_other_kind
from llmkg.ingest.documents.card import card_document
from llmkg.ingest.documents.plain import decode
from llmkg.ingest.jobs import Job
from llmkg.ingest.live.http import RefusedError, Reply, Service, ServiceDownError
from llmkg.ingest.live.run import Item, Run
from llmkg.ml.reading.cards import is_copy
from llmkg.schema.errors import SourceError
from llmkg.schema.model_names import find_model, parse_model
from llmkg.schema.names import is_name
from llmkg.schema.organizations import maker_of_account
from llmkg.schema.values import Claim, Document, Failure, Mention, Revision, Value
from llmkg.schema.vocabulary import Access, Kind, Predicate, Trust

HUB = Service("the Hub", requests=450, seconds=300.0, max_bytes=20_000_000)

_ID = re.compile(r"[A-Za-z0-9][\w.-]{0,95}(?:/\w[\w.-]{0,95})?", re.ASCII)
_LINEAGE_TAG = re.compile(r"base_model:(?:(finetune|adapter|quantized|merge):)?([^:]+)")
_EXPANDED = ("baseModels", "cardData", "gated", "lastModified", "pipeline_tag", "private", "safetensors", "tags")
_LANGUAGE_PIPELINES = re.compile(
    r"text(?:2text)?-generation|conversational|fill-mask|(?:text|token|zero-shot)-classification|.*question-answering"
    r"|summarization|translation|feature-extraction|sentence-similarity|text-ranking|.*-text-to-text|any-to-any"
)
_PAGE = 100


class Record(NamedTuple):
    """What the Hub says about one repository. Its creation date is an upload's, so it is left out."""

    id: str
    modified: str
    is_language_model: bool
    params: int | None
    access: Access | None
    fields: dict[str, list[str]]
    """Front matter, as the Hub has resolved it."""


def parse_record(data: dict[str, Any]) -> Record:
    if not _ID.fullmatch(data["id"]):
        raise SourceError("the reply names no model")
    tags, card = data.get("tags") or [], data.get("cardData") or {}
    lineage = [match for tag in tags if (match := _LINEAGE_TAG.fullmatch(tag))]
    resolved = data.get("baseModels") or {}

    def tagged(prefix: str) -> list[str]:
        return [tag.removeprefix(prefix) for tag in tags if tag.startswith(prefix)]

    fields = {
        "license": tagged("license:") or _texts(card.get("license")),
        "license_name": _texts(card.get("license_name")),
        "base_model": [model["id"] for model in resolved.get("models", ())]
        or [match[2] for match in lineage]
        or _texts(card.get("base_model")),
        "base_model_relation": _texts(resolved.get("relation"))
        or [match[1] for match in lineage if match[1]][:1]
        or _texts(card.get("base_model_relation")),
        "datasets": tagged("dataset:") or _texts(card.get("datasets")),
        "pipeline_tag": _texts(data.get("pipeline_tag")),
    }
    pipeline, total = data.get("pipeline_tag"), (data.get("safetensors") or {}).get("total")
    stated_gating = None if "gated" not in data else Access.GATED if data["gated"] else Access.OPEN_WEIGHTS
    return Record(
        id=data["id"],
        modified=str(data.get("lastModified") or ""),
        is_language_model=bool(_LANGUAGE_PIPELINES.fullmatch(pipeline))
        if pipeline
        else not names_other_kind(data["id"]) and "diffusers" not in tags,
        params=total if type(total) is int and 0 < total < 10**15 else None,
        access=Access.UNRELEASED if data.get("private") else stated_gating,
        fields={name: list(dict.fromkeys(values)) for name, values in fields.items() if values},
    )


def _texts(value: object) -> list[str]:
    return [text for text in (value if isinstance(value, list) else [value]) if isinstance(text, str) and text]


def record_document(record: Record, card: str) -> Document:
    """The card under the Hub's own metadata. Where both give a field, the author's may be an outdated name."""
    body = re.sub(r"\A\s*---\s.*?\n---", "", card, flags=re.DOTALL)
    markdown = f"---\n{json.dumps(record.fields)}\n---\n{body}"
    document = card_document(markdown, record.id, f"https://huggingface.co/{record.id}")
    return replace(document, revision=Revision(stated=record.modified, modified=time.time()))


def record_claims(record: Record, document: Document) -> Iterator[Claim]:
    """What front matter cannot say."""

    def claim(predicate: Predicate, value: Value, quote: str, trust: Trust = Trust.CURATED) -> Claim:
        return Claim(Mention(Kind.MODEL, record.id), predicate, value, f"{record.id}: {quote}", "hub", trust)

    name, relation = parse_model(record.id), "".join(record.fields.get("base_model_relation", ()))
    if record.access:
        yield claim(Predicate.ACCESS, record.access, record.access)
    # Packed weights and adapters hold fewer numbers than the model has parameters.
    if record.params and relation != "adapter" and not is_copy(document):
        yield claim(Predicate.PARAMS, record.params, f"safetensors.total = {record.params}")
    # The card reader credits official accounts. Another account made what it trained, but not a known model's copy.
    account = record.id.partition("/")[0]
    made_here = name.owner and not is_copy(document) and not any(map(find_model, (name.key, *name.families)))
    if made_here and not maker_of_account(account) and is_name(Kind.ORGANIZATION, account):
        trust = Trust.LISTING if relation else Trust.TEXT
        yield claim(Predicate.DEVELOPED_BY, Mention(Kind.ORGANIZATION, account), f"published by {account}", trust)


class Hub:
    def __init__(self, run: Run, refreshes: bool) -> None:
        """Without `refreshes`, a repository that has not been modified is not read again."""
        self._run, self._refreshes = run, refreshes
        self._base = re.sub(r"(?:/api(?:/models)?)?/*$", "", run.settings.address("hub"))
        token = os.environ.get("HF_TOKEN", "").strip()
        self._secrets = {"Authorization": f"Bearer {token}"} if token else {}

    def pull(self, ids: Sequence[str], authors: Sequence[str], popular: str | None, most: int) -> None:
        """`popular` is the Hub's name for a sort order."""
        listings = [{"author": author, "sort": "lastModified"} for author in authors]
        listings += [{"pipeline_tag": "text-generation", "sort": popular}] if popular else []

        def records() -> Iterator[Record | str]:
            yield from ids
            for listing in listings:
                yield from self._listed(listing, most)

        self._run.store(self._items(records()))

    def _items(self, wanted: Iterable[Record | str]) -> Iterator[Item]:
        seen = set()
        for record_or_id in wanted:
            name = record_or_id if isinstance(record_or_id, str) else record_or_id.id
            try:
                record = self._record(name) if isinstance(record_or_id, str) else record_or_id
                if record.id in seen or self._is_stored(record):
                    self._run.summary.unchanged += record.id not in seen
                else:
                    yield self._job(record)
                seen.add(record.id)
            except ServiceDownError:
                raise
            except SourceError as error:
                yield Failure(f"hub:{name}", str(error))

    def _is_stored(self, record: Record) -> bool:
        if self._refreshes or not record.modified:
            return False
        stored = feeds.stored_sources(self._run.graph, [f"hub:{record.id}"])
        return any(source.revision.stated >= record.modified for source in stored.values())

    def _job(self, record: Record) -> Job:
        document = record_document(record, "")
        # A copy's card repeats the original's, and would claim the original's facts for it.
        if not is_copy(document):
            document = record_document(record, self._card(record.id))
        return Job(f"hub:{record.id}", document=document, claims=tuple(record_claims(record, document)))

    def _record(self, given: str) -> Record:
        name = re.sub(r"^https?://(?:huggingface\.co|hf\.co)/", "", given).strip("/")
        if not _ID.fullmatch(name):
            raise SourceError("not a Hub id, which is written owner/name")
        try:
            record = self._run.client.fetch(
                HUB,
                f"{self._base}/api/models/{name}",
                lambda reply: parse_record(_answer(reply)),
                secrets=self._secrets,
                caching="revalidate",
            )
        except RefusedError as error:
            # To a stranger the Hub says 401 for a repository that does not exist.
            raise (
                SourceError(f"no such model, or a private one ({error})") if error.status in (401, 404) else error
            ) from None
        if not record.is_language_model:
            raise SourceError("not a language model")
        return record

    def _listed(self, listing: Mapping[str, str], most: int) -> Iterator[Record]:
        def parse(reply: Reply) -> tuple[list[Record], str | None]:
            links = parse_header_links(reply.headers.get("Link", ""))
            following = next((urljoin(reply.url, link["url"]) for link in links if link.get("rel") == "next"), None)
            return list(map(parse_record, _answer(reply))), following

        url: str | None = f"{self._base}/api/models"
        params: dict[str, object] | None = {**listing, "limit": min(most, _PAGE), "expand[]": _EXPANDED}
        visited = set()
        while url and most > 0:
            if urlsplit(url)[:2] != urlsplit(self._base)[:2] or url in visited:
                raise SourceError("incomplete: the link to the next page leads elsewhere, or back")
            visited.add(url)
            records, url = self._run.client.fetch(HUB, url, parse, params=params, secrets=self._secrets)
            if not records and params and "author" in listing:
                raise SourceError(f"the account {listing['author']} has no models")
            wanted = [record for record in records if record.is_language_model]
            self._run.summary.skipped += len(records) - len(wanted)
            yield from wanted[:most]
            most, params = most - len(wanted), None

    def _card(self, name: str) -> str:
        """Empty if there is none, or it is gated."""
        url = f"{self._base}/{name}/resolve/main/README.md"
        try:
            return self._run.client.fetch(
                HUB, url, lambda reply: decode(reply.body), secrets=self._secrets, caching="revalidate"
            )
        except RefusedError as error:
            if error.status in (401, 403, 404):
                return ""
            raise


def _answer(reply: Reply) -> Any:
    answer = reply.json()
    if isinstance(answer, dict) and "error" in answer:
        raise SourceError(f"the Hub says: {answer['error']!s:.200}")
    return answer
