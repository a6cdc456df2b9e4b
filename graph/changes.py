"""Reads the log of what each write changed."""

from datetime import datetime
from typing import Any

from llmkg.graph.connection import Graph


def changes_since(graph: Graph, when: datetime) -> list[dict[str, Any]]:
    """A time without a zone is local."""
    query = """
        MATCH (change:Change) WHERE change.at >= $when AND change.llmkg_id IS NOT NULL
        WITH change ORDER BY change.at, change.name, change.predicate, change.change
        RETURN toString(datetime.truncate('second', change.at)) AS at, change.change AS change, change.name AS name,
            change.predicate AS predicate, change.old AS old, change.new AS new
    """
    return graph.read(query, when=when.astimezone())
