"""Files go in through the command line, and come back as facts with their evidence."""

import gzip
import json
import os
from datetime import date

import pytest

from llmkg.ingest import files


@pytest.fixture
def write(tmp_path):
    def write(name, text, modified=None):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        if modified:
            os.utime(path, (modified, modified))
        return path

    return write


@pytest.fixture
def shown(llmkg):
    def shown(name, predicate):
        entity = json.loads(llmkg("show", name, "--format", "json").stdout)
        return [fact for fact in entity["facts"] if fact["predicate"] == predicate]

    return shown


def test_files_of_one_name_are_each_cited_and_offsets_select_the_quote(graph, llmkg, write, shown):
    one = write("a/paper.txt", "This is a preface. Corvid-7B was developed by Northwind Labs.")
    two = write("b/paper.txt", "Heron-3B was developed by Tidewater AI.")
    assert llmkg("ingest", "files", one.parent.parent).exit_code == 0
    for name, path in (("Corvid-7B", one), ("Heron-3B", two)):
        [evidence] = shown(name, "developed_by")[0]["evidence"]
        assert evidence["source"] == path.as_uri()
        [source] = graph.read("MATCH (source:Source {uri: $uri}) RETURN source.text AS text", uri=path.as_uri())
        assert source["text"][evidence["start"] : evidence["end"]] == evidence["quote"]


def test_a_bad_file_is_named_and_the_others_load(graph, llmkg, write, shown, tmp_path):
    good = write("models.csv", "Model,Parameters\nCorvid,7B\n")
    bad = [write("cut.csv.gz", "not gzip"), write("page.pdf", "<html></html>"), tmp_path / "absent.txt"]
    result = llmkg("ingest", "files", *bad, good)
    assert result.exit_code == 1
    assert all(path.name in result.stderr for path in bad)
    assert shown("Corvid", "params")[0]["value"] == 7_000_000_000


def test_unrelated_json_is_passed_over_in_a_folder_but_fails_when_named(graph, llmkg, write):
    settings = write("folder/settings.json", '{"colour": "red"}')
    result = llmkg("ingest", "files", settings.parent)
    assert (result.exit_code, "Passed over" in result.stderr) == (0, True)
    assert llmkg("ingest", "files", settings).exit_code == 1


def test_a_file_that_unpacks_past_the_limit_is_refused(graph, llmkg, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10_000)
    bomb = tmp_path / "bomb.txt.gz"
    bomb.write_bytes(gzip.compress(b" " * 1_000_000))
    result = llmkg("ingest", "files", bomb)
    assert (result.exit_code, "too large" in result.stderr) == (1, True)


def test_an_edited_file_replaces_its_facts_and_a_broken_one_removes_nothing(graph, llmkg, write, shown):
    llmkg("ingest", "files", write("models.csv", "Model,Parameters\nCorvid,7B\n", modified=1000))
    llmkg("ingest", "files", write("models.csv", "Model,Parameters\nCorvid,9B\n", modified=2000))
    assert llmkg("ingest", "files", write("models.csv", "", modified=3000)).exit_code == 1
    assert [fact["value"] for fact in shown("Corvid", "params")] == [9_000_000_000]


def test_a_file_is_read_again_only_if_it_changed(graph, llmkg, write, shown, monkeypatch):
    table = write("models.csv", "Model,Parameters\nCorvid,7B\n", modified=1000)
    llmkg("ingest", "files", table)
    with monkeypatch.context() as patch:
        patch.delattr(files, "read_catalogue")
        assert json.loads(llmkg("ingest", "files", table, "--format", "json").stdout)["sources_unchanged"] == 1
    llmkg("ingest", "files", write("models.csv", "Model,Parameters\nCorvid,9B\n", modified=1000))
    assert shown("Corvid", "params")[0]["value"] == 9_000_000_000


def test_an_unknown_size_never_passes_for_a_small_one(graph, llmkg, write):
    rows = "".join(f"Corvid {n},{size}\n" for n, size in enumerate(["", "-1", "0", "unknown", "-B", "7B"], 1))
    llmkg("ingest", "files", write("models.csv", f"Model,Parameters\n{rows}"))
    assert graph.read("MATCH (m:Model) WHERE m.params <= 10e9 RETURN m.name AS name") == [{"name": "Corvid 6"}]


def test_sources_are_listed_and_removed_by_path(graph, llmkg, write):
    table = write("models.csv", "Model\nCorvid\n")
    texts = write("texts.jsonl", "\n".join(json.dumps({"id": n, "text": f"Note {n} says little."}) for n in (1, 2)))
    llmkg("ingest", "files", table, texts)
    assert len(json.loads(llmkg("sources", "list", "--format", "json").stdout)) == 3
    assert [llmkg("sources", "remove", path).exit_code for path in (table, texts, table)] == [0, 0, 1]
    assert llmkg("export", "--format", "jsonl").stdout == ""


def test_stored_documents_are_extracted_again_without_their_files(graph, llmkg, write, monkeypatch):
    card = "---\nlicense: mit\n---\n# Corvid-7B\nCorvid-7B was developed by Northwind Labs."
    cards = write("cards.jsonl", json.dumps({"id": "northwind/Corvid-7B", "text": card}))
    llmkg("ingest", "files", cards)
    expected = llmkg("export", "--format", "jsonl").stdout
    llmkg("sources", "remove", cards)
    with monkeypatch.context() as weaker_weights:
        weaker_weights.setattr("llmkg.ml.reading.claims.extract_claims", lambda *_: ())
        llmkg("ingest", "files", cards)
    assert llmkg("export", "--format", "jsonl").stdout != expected
    cards.unlink()
    assert llmkg("sources", "reextract").exit_code == 0
    assert llmkg("export", "--format", "jsonl").stdout == expected


def test_changes_are_listed_since_a_date(graph, llmkg, write):
    llmkg("ingest", "files", write("models.csv", "Model\nCorvid\n"))
    [change] = json.loads(llmkg("changes", "--since", date.today(), "--format", "json").stdout)
    assert (change["change"], change["name"]) == ("new model", "Corvid")
    assert json.loads(llmkg("changes", "--since", "2999-01-01", "--format", "json").stdout) == []


def test_build_gives_a_sourced_embedded_graph_with_no_input(graph, llmkg):
    summary = json.loads(llmkg("build", "--format", "json").stdout)
    assert summary["models"] >= 200
    assert summary["models_embedded"] >= 0.95 * summary["models"]
    unsourced = """MATCH (:Entity)-[fact]->() WHERE fact.sources IS NULL OR fact.extractor IS NULL
        OR fact.quote IS NULL OR fact.confidence IS NULL RETURN fact"""
    assert graph.read(unsourced) == []
    assert json.loads(llmkg("build", "--format", "json").stdout)["sources_written"] == 0
