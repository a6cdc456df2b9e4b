"""Extracts stored documents again, with today's weights and no network."""

from collections.abc import Iterator

from llmkg.graph.connection import Graph
from llmkg.graph.sources import stored_claims, stored_documents
from llmkg.ingest.jobs import Job
from llmkg.ml.reading.claims import PROSE_EXTRACTORS


def stored_jobs(graph: Graph) -> Iterator[Job]:
    """What a source said outside its prose, such as a card's metadata, is carried over."""
    for document in stored_documents(graph):
        yield Job(document.uri, document=document, claims=stored_claims(graph, document.id, PROSE_EXTRACTORS))
