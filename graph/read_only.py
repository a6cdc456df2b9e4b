"""Runs a user's Cypher so that it can neither change the graph nor reach outside it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from neo4j import Session
from neo4j.graph import Node, Path, Relationship
from neo4j.time import Date, DateTime, Duration, Time

from llmkg.graph.connection import Graph
from llmkg.schema.errors import LlmkgError

# A read transaction stops writes, but not a procedure that fetches a URL or ends somebody's session.
_HARMLESS_PROCEDURE = re.compile(
    r"(db\.(labels|relationshipTypes|propertyKeys|schema\.\w+|index\.(vector|fulltext)\.query\w+)|dbms\.components)\("
)


def rows(graph: Graph, text: str, parameters: Mapping[str, object], trusted: bool = False) -> Iterator[dict[str, Any]]:
    """The query's rows as they arrive. Unless it is `trusted`, its plan is inspected before it runs."""
    with graph.session(default_access_mode="READ") as session:
        try:
            if not trusted:
                _inspect(session, text, dict(parameters))
            result = session.run(text, dict(parameters))
        except (OverflowError, UnicodeEncodeError) as error:
            raise LlmkgError(f"The query or a parameter cannot be sent to Neo4j: {error}.") from error
        for record in result:
            yield {column: _plain(value) for column, value in dict(record).items()}


def operators(plan: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """The name and details of each step of a query's plan."""
    yield plan["operatorType"].partition("@")[0], plan["args"].get("Details", "")
    for child in plan.get("children", []):
        yield from operators(child)


def _inspect(session: Session, text: str, parameters: dict[str, object]) -> None:
    # The server's own plan is the judge: no spelling, comment or escape hides a clause from it.
    summary = session.run(f"EXPLAIN {text}", parameters).consume()
    if summary.query_type != "r" or summary.plan is None:
        raise LlmkgError(
            "This query would change the database, and `query` only reads. Use `llmkg fix` to correct facts."
        )
    for operator, details in operators(summary.plan):
        if operator == "LoadCSV":
            raise LlmkgError("LOAD CSV reaches outside the graph, and `query` only reads it. Use `llmkg ingest files`.")
        if operator.startswith("Terminate") or (operator == "ProcedureCall" and not _HARMLESS_PROCEDURE.match(details)):
            raise LlmkgError(f"`query` only reads the graph, and does not run {details.partition('(')[0] or operator}.")


def _plain(value: object) -> object:
    match value:
        case Node():
            return {key: _plain(item) for key, item in sorted(value.items()) if key != "embedding"}
        case Relationship():
            return {"type": value.type} | {key: _plain(item) for key, item in sorted(value.items())}
        case Path():
            steps = (
                f" -{edge.type}-> {_caption(node)}" if edge.end_node == node else f" <-{edge.type}- {_caption(node)}"
                for edge, node in zip(value.relationships, value.nodes[1:], strict=True)
            )
            return _caption(value.start_node) + "".join(steps)
        case Date() | DateTime() | Time() | Duration():
            return value.iso_format()
        case list():
            return list(map(_plain, value))
        case dict():
            return {key: _plain(item) for key, item in value.items()}
    return value


def _caption(node: Node) -> str:
    return str(node.get("name") or node.get("title") or node.get("uri") or ":".join(sorted(node.labels)))
