"""Documents to and from the properties of their Source nodes."""

import json
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from llmkg.schema.values import Claim, Document, PartialDate, Revision


def content_hash(document: Document, claims: Sequence[Claim]) -> str:
    """Equal for copies. A catalogue may have no text but its rows, which its claims quote."""
    content = document.text or "\n".join(sorted({claim.quote for claim in claims}))
    return sha256(content.encode()).hexdigest()


def source_row(document: Document) -> dict[str, Any]:
    details = {
        "date": document.date and str(document.date),
        "identity": document.identity,
        "origin": document.origin,
        "page_starts": document.page_starts,
        "subject": document.subject,
        "affiliations": document.affiliations,
    }
    return {
        "llmkg_id": document.id,
        "uri": document.uri,
        "kind": document.kind,
        "title": document.title,
        "text": document.text,
        "date": document.date and document.date.first_day,
        "date_precision": document.date and document.date.precision,
        "details": json.dumps(details),
    }


def revision_from(stored: str) -> Revision:
    return Revision(*json.loads(stored))


def document_from(row: dict[str, Any]) -> Document:
    details = json.loads(row["details"])
    return Document(
        uri=row["uri"],
        kind=row["kind"],
        title=row["title"],
        text=row["text"],
        date=details["date"] and PartialDate.from_iso(details["date"]),
        identity=details["identity"],
        origin=details["origin"],
        revision=revision_from(row["revision"]),
        page_starts=tuple(details["page_starts"]),
        subject=details["subject"],
        affiliations=tuple((start, end) for start, end in details["affiliations"]),
    )
