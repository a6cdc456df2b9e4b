"""The state of each live source, and what the graph still wants from them."""

import json
from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from llmkg.graph.connection import Graph
from llmkg.graph.source_rows import revision_from
from llmkg.schema.values import Revision

Cursor = dict[str, Any]
"""How far a source has been read, in that source's own terms."""

_FEED = "MERGE (feed:Feed {llmkg_id: 'feed:' + $name}) SET feed.name = $name"


class Stored(NamedTuple):
    kind: str
    revision: Revision


def read_cursor(graph: Graph, name: str) -> Cursor:
    rows = graph.read("MATCH (feed:Feed {llmkg_id: 'feed:' + $name}) RETURN feed.cursor AS cursor", name=name)
    cursor: Cursor = json.loads(rows[0]["cursor"] or "{}") if rows else {}
    return cursor


def write_cursor(graph: Graph, name: str, cursor: Cursor) -> None:
    query = f"{_FEED}, feed.cursor = $cursor"
    graph.write(lambda transaction: transaction.run(query, name=name, cursor=json.dumps(cursor)).consume())


def record_run(graph: Graph, name: str, error: str | None) -> None:
    query = f"""{_FEED}, feed.last_run = datetime.truncate('second', datetime()), feed.last_error = $error
        SET feed.last_good = CASE WHEN $error IS NULL THEN feed.last_run ELSE feed.last_good END"""
    graph.write(lambda transaction: transaction.run(query, name=name, error=error).consume())


def feed_states(graph: Graph) -> list[dict[str, Any]]:
    """Rows like those of stored sources. `retrieved` and `age_days` are those of the last good run, if any."""
    return graph.read("""
        MATCH (feed:Feed) WHERE feed.llmkg_id IS NOT NULL AND feed.last_run IS NOT NULL
        RETURN feed.name AS uri, 'feed' AS kind, toString(feed.last_good) AS retrieved,
            duration.inDays(feed.last_good, datetime()).days AS age_days,
            toString(feed.last_run) AS last_run, feed.last_error AS last_error
        ORDER BY uri
    """)


def database_time(graph: Graph) -> datetime:
    now: datetime = graph.read("RETURN datetime() AS now")[0]["now"].to_native()
    return now


def stored_sources(graph: Graph, ids: Collection[str]) -> dict[str, Stored]:
    query = """
        MATCH (source:Source) WHERE source.llmkg_id IN $ids
        RETURN source.llmkg_id AS id, source.kind AS kind, source.revision AS revision
    """
    return {row["id"]: Stored(row["kind"], revision_from(row["revision"])) for row in graph.read(query, ids=list(ids))}


def sources_under(graph: Graph, prefix: str, after: str, limit: int) -> list[str]:
    """The URIs that start with a prefix, in order."""
    query = """
        MATCH (source:Source)
        WHERE source.uri STARTS WITH $prefix AND source.uri > $after AND source.llmkg_id IS NOT NULL
        RETURN source.uri AS uri ORDER BY uri LIMIT $limit
    """
    return [row["uri"] for row in graph.read(query, prefix=prefix, after=after, limit=limit)]


def organizations_lacking_facts(graph: Graph) -> dict[str, list[str]]:
    """Developers with no founder, founding date, seat or country, and some of their models. The busiest come first."""
    query = """
        MATCH (model:Model)-[:DEVELOPED_BY]->(organization:Organization) WHERE organization.llmkg_id IS NOT NULL
        WITH organization, model ORDER BY model.name
        WITH organization, collect(model.name) AS models
        WHERE organization.founded IS NULL OR organization.country IS NULL
            OR NOT (organization)-[:FOUNDED_BY]->() OR NOT (organization)-[:LOCATED_IN]->()
        RETURN organization.name AS name, models[..50] AS models ORDER BY size(models) DESC, name
    """
    return {row["name"]: row["models"] for row in graph.read(query)}


def models_with_least_evidence(graph: Graph, limit: int, other_than: Collection[str]) -> list[str]:
    """Models with the fewest sources. A variant is left to its family, and newer models come first."""
    query = """
        MATCH (model:Model) WHERE model.llmkg_id IS NOT NULL AND NOT model.name IN $other_than
            AND NOT (model)-[:VARIANT_OF]->()
        WITH model, COUNT { MATCH (model)-[fact]->() UNWIND fact.sources AS source RETURN DISTINCT source } AS sources
        RETURN model.name AS name ORDER BY sources, coalesce(model.released, date('1900')) DESC, name LIMIT $limit
    """
    return [row["name"] for row in graph.read(query, limit=limit, other_than=list(other_than))]
