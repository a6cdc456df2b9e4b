"""`llmkg extract`: what the models find in a file, with no database."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from llmkg.cli.output import Row, format_option, print_rows
from llmkg.schema.errors import LlmkgError, SourceError
from llmkg.schema.values import Document, Mention

if TYPE_CHECKING:
    from llmkg.ml.annotation import Annotation
    from llmkg.ml.extractor import Extractor

_LONGEST_TEXT = 100_000

model_option = click.option(
    "--model",
    "model_dir",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="An extraction model from `llmkg train`, in place of the shipped one.",
)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--pair", nargs=2, metavar="A B", help="Only the relation between these two names, in either direction.")
@model_option
@format_option
def extract(file: Path, pair: tuple[str, str] | None, model_dir: Path | None, output_format: str) -> None:
    """Find entities and relations in FILE, with no database.

    A PDF, HTML, Markdown or text file gives its claims. A .jsonl file of `id` and `text` gives, with --format
    jsonl or json, each line's entities and relations in the format that `train` reads; otherwise a row a relation.

    \b
    Examples:
      llmkg extract paper.pdf
      llmkg extract sentences.jsonl --format jsonl
      llmkg extract notes.txt --pair Vicuna LLaMA
    """
    from llmkg.ml.extractor import Extractor

    extractor = Extractor(model_dir)
    if pair:
        rows = _pair_rows(file, pair, extractor)
    elif _is_json_lines(file):
        rows = _sentence_rows(file, extractor, whole=output_format in ("json", "jsonl"))
    else:
        rows = _claim_rows(file, extractor)
    print_rows(rows, output_format)


def _sentence_rows(file: Path, extractor: "Extractor", whole: bool) -> Iterator[Row]:
    from tqdm import tqdm

    from llmkg.ml.annotation import to_record

    for identifier, text in tqdm(_lines(file), unit="sentence", delay=2, disable=None, leave=False):
        (annotation,) = extractor.annotate([text])
        if whole:
            yield {"id": identifier} | to_record(annotation)
        else:
            yield from ({"id": identifier} | row for row in _relation_rows(annotation))


def _claim_rows(file: Path, extractor: "Extractor") -> Iterator[Row]:
    from llmkg.ml.reading.claims import extract_claims

    for claim in extract_claims(_document(file), extractor):
        yield {
            "subject": claim.subject.name,
            "predicate": claim.predicate.value,
            "value": claim.value.name if isinstance(claim.value, Mention) else claim.value,
            "confidence": claim.confidence,
            "page": claim.page,
            "quote": claim.quote,
        }


def _pair_rows(file: Path, pair: tuple[str, str], extractor: "Extractor") -> Iterator[Row]:
    from llmkg.ml.sentences import sentence_spans

    if _is_json_lines(file):
        texts = [text for _, text in _lines(file)]
    else:
        whole = _document(file).text
        texts = [whole[start:end] for start, end in sentence_spans(whole)]
    annotations = [found for text in texts if (found := extractor.annotate_pair(text, *pair))]
    if not annotations:
        raise LlmkgError(f'No sentence of {file} names both "{pair[0]}" and "{pair[1]}".')
    unrelated: dict[str, object] = {"head": pair[0], "relation": "no_relation", "tail": pair[1], "confidence": None}
    for annotation in annotations:
        yield from (row | {"text": annotation.text} for row in _relation_rows(annotation) or [unrelated])


def _relation_rows(annotation: "Annotation") -> list[dict[str, object]]:
    return [
        {
            "head": annotation.name(relation.head),
            "relation": relation.label,
            "tail": annotation.name(relation.tail),
            "confidence": relation.confidence,
        }
        for relation in annotation.relations
    ]


def _is_json_lines(file: Path) -> bool:
    return file.name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))


def _lines(file: Path) -> Iterator[tuple[object, str]]:
    """A line without an id goes by its number."""
    from llmkg.ml.annotation import read_records

    for number, record in read_records(file):
        if len(record["text"]) > _LONGEST_TEXT:
            raise LlmkgError(f"{file}, line {number}: the limit for one text is {_LONGEST_TEXT:,} characters.")
        yield record.get("id", number), record["text"]


def _document(file: Path) -> Document:
    from llmkg.ingest.documents.read import read_document
    from llmkg.ingest.files import read_bytes

    try:
        name = file.name.removesuffix(".gz")
        return read_document(name, read_bytes(file), file.resolve().as_uri(), file.stat().st_mtime)
    except SourceError as error:
        raise LlmkgError(f"{file}: {error}") from error
