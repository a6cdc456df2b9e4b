"""Stores what sources yield, in batches that keep both transactions and memory small."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from time import monotonic

from tqdm import tqdm

from llmkg.graph.connection import Graph
from llmkg.graph.writer import CLAIMS_A_TRANSACTION, Writer
from llmkg.schema.values import Failure, Report

_CHARACTERS_A_TRANSACTION = 10_000_000
_SOURCES_A_TRANSACTION = 2_000
_SECONDS_A_TRANSACTION = 15  # the most work that an interruption loses
_LONGEST_URI = 2_000  # Neo4j cannot index much more


@dataclass
class Summary:
    sources: int = 0
    """Written, being new or changed."""
    unchanged: int = 0
    claims: int = 0
    skipped: int = 0
    failures: list[Failure] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    """Files in a folder that are not about models."""


def store(graph: Graph, outcomes: Iterable[Report | Failure]) -> Summary:
    writer, summary = Writer(graph), Summary()
    batch: list[Report] = []

    def flush() -> None:
        written = writer.write(batch) if batch else []
        summary.sources += len(written)
        summary.unchanged += len(batch) - len(written)
        summary.claims += sum(len(report.claims) for report in written)
        summary.skipped += sum(report.skipped for report in batch)
        batch.clear()

    fullness, started = 0.0, monotonic()
    for outcome in tqdm(outcomes, "Reading", unit=" sources", delay=1):
        if isinstance(outcome, Failure):
            summary.failures.append(outcome)
        elif cause := _unstorable(outcome):
            summary.failures.append(Failure(outcome.document.uri[:_LONGEST_URI], cause))
        else:
            batch.append(outcome)
            fullness += max(
                len(outcome.claims) / CLAIMS_A_TRANSACTION,
                len(outcome.document.text) / _CHARACTERS_A_TRANSACTION,
                1 / _SOURCES_A_TRANSACTION,
            )
        if fullness >= 1 or monotonic() - started > _SECONDS_A_TRANSACTION:
            flush()
            fullness, started = 0.0, monotonic()
    flush()
    return summary


def _unstorable(report: Report) -> str | None:
    """What would fail the whole batch's transaction."""
    document = report.document
    if max(len(document.uri), len(document.id)) > _LONGEST_URI:
        return f"its address is longer than {_LONGEST_URI} characters"
    try:
        for text in {document.uri, document.title, document.text, *(claim.quote for claim in report.claims)}:
            text.encode()
    except UnicodeEncodeError:
        return "it holds text that is not valid Unicode"
    return None
