"""The one way into the graph. Each call is one transaction, under a lock on the whole graph."""

import json
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

from neo4j import ManagedTransaction
from tqdm import tqdm

from llmkg import schema
from llmkg.graph import facts
from llmkg.graph.claim_rows import filed_from
from llmkg.graph.connection import Graph
from llmkg.graph.digests import digest, folders_digest
from llmkg.graph.facts.filing import BY_NAME, Citation, Filed, claim_id_prefix, file_claim, file_claims
from llmkg.graph.facts.renames import RENAMING, Rename, Renames
from llmkg.graph.source_rows import content_hash, revision_from, source_row
from llmkg.graph.store import statements
from llmkg.graph.store.revise import NAMING_GROUP, revise
from llmkg.graph.store.statements import unwind
from llmkg.schema import nodes
from llmkg.schema.errors import LlmkgError
from llmkg.schema.values import Document, Report, Revision
from llmkg.schema.vocabulary import FORMAT_VERSION

CLAIMS_A_TRANSACTION = 20_000
"""What a batch of sources should aim for. A larger source is still written whole."""

_LOCK = """
MERGE (state:GraphState {llmkg_id: 'graph'})
ON CREATE SET state.format = $format, state.revision = 0, state.rules = $rules
SET state.written = datetime()
"""
_HELD = """
CALL (row) { MATCH (source:Source {llmkg_id: row}) RETURN source
             UNION MATCH (source:Source {uri: row}) WHERE source.llmkg_id IS NOT NULL RETURN source }
RETURN DISTINCT source.llmkg_id, source.uri, source.kind, source.revision, source.digest
"""


class _Held(NamedTuple):
    """A source in the graph, or in `report` on its way there."""

    id: str
    uri: str
    kind: str
    revision: Revision
    digest: str
    report: Report | None = None


class Writer:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        state = graph.read("MATCH (state:GraphState {llmkg_id: 'graph'}) RETURN state.rules AS rules")
        if not state or state[0]["rules"] != rules_version():
            self._install_schema()
            self._apply_new_rules()

    def write(self, reports: Sequence[Report]) -> list[Report]:
        """Store the reports, and return those that are neither known already nor older than what is."""
        arriving = [
            _Held(
                report.document.id,
                report.document.uri,
                report.document.kind,
                report.document.revision,
                digest(source_row(report.document), report.claims),
                report,
            )
            for report in reports
        ]

        def work(transaction: ManagedTransaction) -> list[Report]:
            _lock(transaction)
            held = _read_held(transaction, {name for source in arriving for name in (source.id, source.uri)})
            newest = _newest(held, arriving)
            same = {key for key in newest.keys() & held.keys() if newest[key].digest == held[key].digest}
            touched = [_stamp(source.report.document) for key in same if (source := newest[key]).report]
            statements.upsert(transaction, nodes.Source, touched)
            new = [source for key, source in newest.items() if key not in same]
            _exchange(transaction, [source for key, source in held.items() if key not in same], new)
            return [source.report for source in new if source.report]

        return self._graph.write(work)

    def remove(self, uri_or_id: str) -> int:
        """Remove a source, or each record of a JSON Lines file, and return how many that was."""

        def work(transaction: ManagedTransaction) -> int:
            _lock(transaction)
            query = "MATCH (source:Source) WHERE source.uri STARTS WITH $uri + '#' RETURN source.llmkg_id"
            records = transaction.run(query, uri=uri_or_id).value()
            if not (held := _read_held(transaction, [uri_or_id, *records])):
                raise LlmkgError(f"No such source: {uri_or_id}. `llmkg sources list` shows them all.")
            _exchange(transaction, list(held.values()), [])
            return len(held)

        return self._graph.write(work)

    def _install_schema(self) -> None:
        def work(transaction: ManagedTransaction) -> None:
            for statement in missing:
                transaction.run(statement).consume()

        present = {row["name"] for row in self._graph.read("SHOW INDEXES YIELD name")}
        if missing := [statement for name, statement in statements.schema_statements() if name not in present]:
            self._graph.write(work)
            self._graph.read("CALL db.awaitIndexes(3600)")

    def _apply_new_rules(self) -> None:
        """File stored claims again after an upgrade, a batch of sources at a time, so that it can resume."""
        outdated = self._graph.read(
            "MATCH (source:Source) WHERE source.llmkg_id IS NOT NULL AND source.rules <> $rules "
            "RETURN source.llmkg_id AS id, source.claims AS claims",
            rules=rules_version(),
        )
        batch: list[str] = []
        claims = 0
        for source in tqdm(outdated, "Applying new naming rules", unit=" sources", delay=1):
            batch.append(source["id"])
            claims += source["claims"]
            if claims >= CLAIMS_A_TRANSACTION or source is outdated[-1]:
                self._graph.write(lambda transaction: _refile(transaction, batch))
                batch.clear()
                claims = 0
        done = f"{_LOCK} SET state.rules = $rules"
        self._graph.write(
            lambda transaction: transaction.run(done, format=FORMAT_VERSION, rules=rules_version()).consume()
        )


@cache
def rules_version() -> str:
    """Identifies the code and tables that turn claims into facts, so that an upgrade can decide them again."""
    return folders_digest(*schema.__path__, *facts.__path__)


def _lock(transaction: ManagedTransaction) -> None:
    transaction.run(_LOCK, format=FORMAT_VERSION, rules=rules_version()).consume()


def _read_held(transaction: ManagedTransaction, uris_or_ids: Collection[str]) -> dict[str, _Held]:
    return {
        identifier: _Held(identifier, uri, kind, revision_from(revision), stored_digest)
        for identifier, uri, kind, revision, stored_digest in unwind(transaction, _HELD, uris_or_ids)
    }


def _newest(held: dict[str, _Held], arriving: list[_Held]) -> dict[str, _Held]:
    """One revision for each id, and one source for each URI."""
    newest = dict(held)
    at_uri = {source.uri: source for source in held.values()}
    for source in arriving:
        rival, occupant = newest.get(source.id), at_uri.get(source.uri)
        if rival and (rival.revision, rival.uri) > (source.revision, source.uri):
            continue
        if occupant and occupant.id != source.id and newest.get(occupant.id) is occupant:
            if occupant.revision.modified > source.revision.modified:
                continue
            del newest[occupant.id]  # the file now holds another paper
        newest[source.id] = at_uri[source.uri] = source
    return newest


def _exchange(transaction: ManagedTransaction, old: list[_Held], new: list[_Held]) -> None:
    if not old and not new:
        return
    removed = _read_claims(transaction, [source.id for source in old])
    renames = _read_renames(transaction)
    # A rule is read from its Source node, so those change first.
    rules = [source for source in (*old, *new) if source.kind == RENAMING]
    moved: list[Filed] = []
    if rules:
        groups = renames.groups
        statements.delete(transaction, nodes.Source, [source.id for source in rules])
        statements.upsert(transaction, nodes.Source, [_source_row(source, 0) for source in rules if source.report])
        renames = _read_renames(transaction)
        rows = unwind(transaction, f"{NAMING_GROUP} RETURN properties(claim)", groups | renames.groups)
        gone = {source.id for source in old}
        moved = list({row["llmkg_id"]: filed_from(row) for (row,) in rows if row["source"] not in gone}.values())

    added = [file_claim(filed.id, filed.citation, filed.claim, filed.introduced_here, renames) for filed in moved]
    rows_written = []
    for source in new:
        assert source.report
        row = _source_row(source, len(source.report.claims))
        citation = Citation(source.id, source.uri, _origin(source.report.document, row["hash"]))
        added += file_claims(source.report.claims, citation, renames)
        rows_written.append(row)
    statements.upsert(transaction, nodes.Source, rows_written)
    revise(transaction, removed + moved, added)
    statements.delete(transaction, nodes.Source, {source.id for source in old} - {source.id for source in new})


def _refile(transaction: ManagedTransaction, sources: list[str]) -> None:
    _lock(transaction)
    renames = _read_renames(transaction)
    removed = _read_claims(transaction, sources)
    stated: dict[Citation, list[Filed]] = {}
    for filed in removed:
        if filed.claim.extractor != BY_NAME:
            stated.setdefault(filed.citation, []).append(filed)
    added = [
        filed
        for citation, claims in stated.items()
        for filed in file_claims([old.claim for old in claims], citation, renames)
    ]
    revise(transaction, removed, added, rules_changed=True)
    query = f"{statements.match('source', nodes.Source, 'row[0]')} SET source.rules = row[1]"
    unwind(transaction, query, [[source, rules_version()] for source in sources])


def _read_claims(transaction: ManagedTransaction, sources: list[str]) -> list[Filed]:
    query = "MATCH (claim:Claim) WHERE claim.llmkg_id STARTS WITH row RETURN properties(claim)"
    claims = [filed_from(row) for (row,) in unwind(transaction, query, list(map(claim_id_prefix, sources)))]
    return sorted(claims, key=lambda filed: int(filed.id.rpartition(":")[2]))


def _read_renames(transaction: ManagedTransaction) -> Renames:
    query = "MATCH (source:Source {kind: $kind}) WHERE source.llmkg_id IS NOT NULL RETURN source.text, source.revision"
    stored = sorted(transaction.run(query, kind=RENAMING).values(), key=lambda row: (revision_from(row[1]), row[0]))
    return Renames(Rename.from_json(text) for text, _ in stored)


def _source_row(source: _Held, claims: int) -> statements.Row:
    assert source.report
    return source_row(source.report.document) | {
        "retrieved": datetime.now(UTC),
        "hash": content_hash(source.report.document, source.report.claims),
        "claims": claims,
        **_stamp(source.report.document),
        "digest": source.digest,
        "rules": rules_version(),
    }


def _stamp(document: Document) -> statements.Row:
    """What can change while the content stays the same."""
    return {"llmkg_id": document.id, "revision": json.dumps(document.revision), "fingerprint": document.fingerprint}


def _origin(document: Document, text_hash: str) -> str:
    return document.origin or text_hash[:20]
