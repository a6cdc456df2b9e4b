"""Epoch AI's tables of models, organizations and model versions."""

import csv
import re
from collections.abc import Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import DOUBTFUL, Catalogue, Column, Reading, Row, Statement, column_key
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import is_name
from llmkg.schema.organizations import split_organizations
from llmkg.schema.places import country_name
from llmkg.schema.sizes import parse_size
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Access, Derivation, Kind, Predicate, Trust

_LANGUAGE_TASK = re.compile(
    "language|question|chat|code|translation|caption|descri|reason|summar|text(?!-to)|math", re.IGNORECASE
)
_OPEN = Statement(Predicate.ACCESS, Access.OPEN_WEIGHTS)
_ACCESSIBILITY = {
    column_key("Open weights (unrestricted)"): [_OPEN, Statement(Predicate.COMMERCIAL_USE, True)],
    column_key("Open weights (restricted use)"): [_OPEN],
    column_key("Open weights (non-commercial)"): [_OPEN, Statement(Predicate.COMMERCIAL_USE, False)],
    column_key("API access"): [Statement(Predicate.ACCESS, Access.API)],
    column_key("Hosted access (no API)"): [Statement(Predicate.OPEN_SOURCE, False)],
    column_key("Unreleased"): [Statement(Predicate.ACCESS, Access.UNRELEASED)],
}


def _items(cell: str) -> list[str]:
    """Epoch's lists are CSV inside a cell, though some exports drop the inner quotes."""
    items: list[str] = []
    for part in filter(str.strip, next(csv.reader([cell]), [])):
        # Items follow their commas directly, so a space after one shows that it is inside a name.
        if (
            items
            and part.startswith(" ")
            and (items[-1].count("(") > items[-1].count(")") or _is_one_name(items[-1], part))
        ):
            items[-1] += f",{part}"
        else:
            items.append(part.strip())
    return items


def _is_one_name(start: str, rest: str) -> bool:
    return len(split_organizations(f"{start},{rest}")) == 1


def _is_language_model(row: Row) -> bool:
    domains = set(map(column_key, _items(row["Domain"])))
    if "language" not in domains or cells.names_other_kind(row["Model"].partition("(")[0]):
        return False
    # A protein or video model that merely reads descriptions is filed under Language too.
    if "biology" in domains:
        return bool(re.search("Language|Question|Chat", row["Task"]))
    return len(domains) == 1 or not row["Task"] or bool(_LANGUAGE_TASK.search(row["Task"]))


def _developers(row: Row) -> list[str]:
    return [name for name in _items(row["Organization"]) if is_name(Kind.ORGANIZATION, name)]


def _params(cell: str, row: Row) -> Iterator[Statement]:
    if size := parse_size(cells.plain_number(cell)):
        # Confidence grades the whole row, mostly its compute, so it casts doubt only on sizes that nobody can check.
        notes = row["Parameters notes"]
        checkable = row["Model accessibility"].startswith("Open") or parse_model(row["Model"]).size
        guessed = cells.ESTIMATE.search(notes) or (row["Confidence"] == "Speculative" and not notes.startswith("Table"))
        yield Statement(Predicate.PARAMS, size, estimated=bool(guessed) and not checkable)


def _country(cell: str, row: Row) -> Iterator[Statement]:
    """Countries do not line up with organizations, so only one of each says anything."""
    names, countries = _developers(row), _items(cell)
    if len(names) == len(countries) == 1 and (country := country_name(countries[0])):
        yield Statement(Predicate.COUNTRY, country, subject=Mention(Kind.ORGANIZATION, names[0]))


def _models(rows: Sequence[Row]) -> Reading:
    other_kinds = {row["Model"] for row in rows if not _is_language_model(row)}

    def bases(cell: str, row: Row) -> Iterator[Statement]:
        names = [name for name in _items(cell) if name not in other_kinds]
        return cells.based_on(row["Model"], names, Derivation.FINETUNE)

    return Reading(
        "Model",
        lambda row: cells.model(row["Model"], _developers(row)) if _is_language_model(row) else None,
        [
            Column(
                "Organization", lambda _, row: cells.links(Predicate.DEVELOPED_BY, Kind.ORGANIZATION, _developers(row))
            ),
            Column("Publication date", cells.released),
            Column("Parameters", _params),
            Column("Model accessibility", lambda cell, _: _ACCESSIBILITY.get(column_key(cell), ())),
            Column("Base model", bases),
            Column("Task", lambda cell, _: cells.links(Predicate.USED_FOR, Kind.TASK, _items(cell)), quoted=False),
            Column(
                "Training dataset",
                lambda cell, _: cells.links(Predicate.TRAINED_ON, Kind.DATASET, _items(cell)),
                quoted=False,
            ),
            Column(
                "Parameters notes",
                lambda cell, row: cells.active_size(cell, parse_size(cells.plain_number(row["Parameters"]))),
                Trust.LISTING,
                quoted=False,
            ),
            Column("Country (of organization)", _country, Trust.LISTING, quoted=False),
        ],
    )


def _organizations(rows: Sequence[Row]) -> Reading:
    def subject(row: Row) -> Mention | None:
        name = row["Organization"].strip('" ')
        return Mention(Kind.ORGANIZATION, name) if is_name(Kind.ORGANIZATION, name) else None

    def country(cell: str, row: Row) -> Iterator[Statement]:
        if name := country_name(cell):
            yield Statement(Predicate.COUNTRY, name)

    return Reading("Organization", subject, [Column("Country", country)])


def _versions(rows: Sequence[Row]) -> Reading:
    def subject(row: Row) -> Mention | None:
        name, owner = cells.without_run_setting(row["id"]), row["Hugging Face developer id"]
        if cells.names_other_kind(name):
            return None
        return cells.model(f"{owner}/{name}" if owner and re.fullmatch(r"[\w.-]+", name) else name)

    def family(cell: str, row: Row) -> Iterator[Statement]:
        version, listed = parse_model(cells.without_run_setting(row["id"])), parse_model(cell)
        # An API id may be anything, but a Hub name says what it is, and Epoch files some under a mere relative.
        differs = version.group != listed.group or (listed.size and version.size != listed.size)
        confidence = DOUBTFUL if row["Hugging Face developer id"] and differs else 1.0
        if version.key != listed.key:
            for said in cells.links(Predicate.VARIANT_OF, Kind.MODEL, [cell]):
                yield said._replace(confidence=confidence)

    return Reading(
        "id",
        subject,
        [
            Column("Model", family),
            # The model table dates the model itself, and outranks this one.
            Column("Version release date", cells.released, Trust.LISTING),
        ],
    )


CATALOGUES = (
    Catalogue(
        "Epoch AI: models", "epoch", Trust.CURATED, ["Model", "Domain", "Publication date", "Confidence"], _models
    ),
    Catalogue(
        "Epoch AI: organizations",
        "epoch",
        Trust.CURATED,
        ["Organization", "Country", "Organization categorization"],
        _organizations,
    ),
    Catalogue("Epoch AI: model versions", "epoch", Trust.CURATED, ["id", "Model", "Version release date"], _versions),
)
