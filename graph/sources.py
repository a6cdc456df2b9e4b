"""Reads what the graph holds about its sources."""

from collections.abc import Collection, Iterator
from typing import Any

from llmkg.graph.claim_rows import filed_from
from llmkg.graph.connection import Graph
from llmkg.graph.facts.filing import BY_NAME, claim_id_prefix
from llmkg.graph.source_rows import document_from
from llmkg.schema.values import Claim, Document

PROSE_KINDS = ("paper", "abstract", "card", "web", "wikipedia", "text")
_DOCUMENTS_A_READ = 100


def list_sources(graph: Graph) -> list[dict[str, Any]]:
    return graph.read("""
        MATCH (source:Source) WHERE source.llmkg_id IS NOT NULL
        RETURN source.uri AS uri, source.kind AS kind, source.title AS title, toString(source.date) AS date,
            source.claims AS claims, toString(datetime.truncate('second', source.retrieved)) AS retrieved,
            duration.inDays(source.retrieved, datetime()).days AS age_days
        ORDER BY uri
    """)


def uris_with_fingerprint(graph: Graph, file_uri: str, fingerprint: str) -> set[str]:
    """The file's source, or its records' sources, that are stored as it would give them now."""
    query = """
        MATCH (source:Source) WHERE source.uri STARTS WITH $uri AND source.fingerprint = $fingerprint
        RETURN collect(source.uri) AS uris
    """
    return set(graph.read(query, uri=file_uri, fingerprint=fingerprint)[0]["uris"])


def stored_documents(graph: Graph) -> Iterator[Document]:
    """Every source of prose, read a few at a time."""
    query = """
        MATCH (source:Source) USING INDEX source:Source(llmkg_id)
        WHERE source.llmkg_id > $after AND source.kind IN $kinds AND source.text <> ''
        RETURN properties(source) AS source ORDER BY source.llmkg_id LIMIT $limit
    """
    after = ""
    while rows := graph.read(query, after=after, kinds=PROSE_KINDS, limit=_DOCUMENTS_A_READ):
        yield from (document_from(row["source"]) for row in rows)
        after = rows[-1]["source"]["llmkg_id"]


def stored_claims(graph: Graph, source_id: str, other_than: Collection[str]) -> tuple[Claim, ...]:
    """A source's claims in their first order, less those of the given extractors."""
    query = """
        MATCH (claim:Claim) WHERE claim.llmkg_id STARTS WITH $prefix AND NOT claim.extractor IN $extractors
        RETURN properties(claim) AS claim ORDER BY size(claim.llmkg_id), claim.llmkg_id
    """
    rows = graph.read(query, prefix=claim_id_prefix(source_id), extractors=[*other_than, BY_NAME])
    return tuple(filed_from(row["claim"]).claim for row in rows)
