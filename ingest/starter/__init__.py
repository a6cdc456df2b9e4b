"""The starter facts: small model-written tables that make a useful graph with no network."""

import csv
from collections.abc import Callable, Iterator
from importlib.resources import files

from llmkg.schema.sizes import parse_size
from llmkg.schema.tables import Row, items
from llmkg.schema.values import Claim, Document, Mention, PartialDate, Report, Value
from llmkg.schema.vocabulary import SIGNATURES, Access, Derivation, Kind, Predicate, Trust

_EXTRACTOR = "starter"
_ACCESS = {"open": Access.OPEN_WEIGHTS, "gated": Access.GATED, "API": Access.API, "unreleased": Access.UNRELEASED}
_PROPERTIES: dict[Predicate, Callable[[str], Value]] = {
    Predicate.PARAMS: parse_size,
    Predicate.ACTIVE_PARAMS: parse_size,
    Predicate.RELEASED: PartialDate.from_iso,
    Predicate.FOUNDED: PartialDate.from_iso,
    Predicate.ACCESS: _ACCESS.__getitem__,
    Predicate.CODE_LICENSE: str,
    Predicate.COUNTRY: str,
    Predicate.WEBSITE: str,
}


def starter_reports() -> list[Report]:
    return [_report("models", Kind.MODEL), _report("organizations", Kind.ORGANIZATION)]


def _report(table: str, kind: Kind) -> Report:
    text = files(__name__).joinpath(f"{table}.tsv").read_text(encoding="utf-8")
    rows = csv.DictReader(text.splitlines(), delimiter="\t", restval="")
    document = Document(
        uri=f"llmkg:starter/{table}",
        kind="starter",
        title=f"llmkg starter facts: {table} (model-written)",
        text=text,
        origin="starter",
    )
    return Report(document, tuple(claim for number, row in enumerate(rows, 1) for claim in _claims(kind, row, number)))


def _claims(kind: Kind, row: Row, number: int) -> Iterator[Claim]:
    """Each column but the name is headed by its predicate. A base is written `name:derivation`."""
    name = row.pop("name")
    subject = Mention(kind, name, tuple(items(row.get("developed_by", ""))))
    yield Claim(subject, Predicate.NAMED, None, name, _EXTRACTOR, Trust.LISTING, row=number)
    for column, cell in row.items():
        predicate = Predicate(column)
        for item in items(cell):
            text, _, how = item.partition(":") if predicate is Predicate.BASED_ON else (item, "", "")
            value = Mention(SIGNATURES[predicate][1], text) if predicate in SIGNATURES else _PROPERTIES[predicate](text)
            quote = f"{name} | {column}: {item}"
            derivation = Derivation(how) if how else None
            yield Claim(subject, predicate, value, quote, _EXTRACTOR, Trust.LISTING, row=number, derivation=derivation)
