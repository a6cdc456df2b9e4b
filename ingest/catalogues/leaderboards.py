"""LMArena and the Open LLM Leaderboard. Their scores are their own; their other columns are hearsay."""

import re
from collections.abc import Callable, Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Catalogue, Column, Reading, Row, Statement
from llmkg.schema.dates import parse_date
from llmkg.schema.model_names import parse_model
from llmkg.schema.organizations import maker_of_account
from llmkg.schema.sizes import parse_size
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Derivation, Kind, Predicate, Trust


def _score(header: str, board: Callable[[Row], str], date_header: str, is_rating: bool = False) -> Column:
    def read(cell: str, row: Row) -> Iterator[Statement]:
        # A rating such as 1,429 is grouped; a percentage such as 29,48 has a decimal comma.
        text = re.sub(r"\D", "", cell) if is_rating and re.fullmatch(r"\d[,.' ]\d{3}", cell) else cell.replace(",", ".")
        if re.fullmatch(r"\d{1,6}(?:\.\d+)?", text):
            dataset = Mention(Kind.DATASET, board(row))
            yield Statement(
                Predicate.EVALUATED_ON,
                dataset,
                score=round(float(text), 2),
                scored_on=parse_date(row[date_header][:10]),
            )

    return Column(header, read, Trust.CURATED)


def _nothing(cell: str, row: Row) -> tuple[()]:
    """For a cell that belongs in the quote, though another column's claim rests on it."""
    return ()


def _one_run_each(rows: Sequence[Row]) -> list[Row]:
    """The row of the model as it comes, else its best-ranked setting."""
    chosen: dict[str, Row] = {}
    for row in sorted(rows, key=lambda row: _arena_name(row) != row["model"]):
        chosen.setdefault(parse_model(_arena_name(row)).key, row)
    return sorted(chosen.values(), key=lambda row: row.number)


def _arena_name(row: Row) -> str:
    name = cells.without_run_setting(row["model"])
    # Open models have separate thinking checkpoints; for a closed one it is a switch.
    return name.removesuffix("-thinking") if row["license"].lower() == "proprietary" else name


def _arena_licence(cell: str, row: Row) -> Iterator[Statement]:
    if cell.lower() == "open":
        yield Statement(Predicate.OPEN_SOURCE, True)
    yield from cells.licence_of_weights(cell, row)


def _arena(developer: str, score: str) -> Callable[[Sequence[Row]], Reading]:
    return lambda rows: Reading(
        "model",
        lambda row: cells.model(_arena_name(row), cells.organizations(row[developer])),
        [
            Column(developer, cells.developers),
            Column("license", _arena_licence),
            _score(
                score, lambda row: f"LMArena {(row['leaderboard'] or 'text').title()}", "last_updated", is_rating=True
            ),
            Column("last_updated", _nothing),
        ],
    )


def _one_precision_each(rows: Sequence[Row]) -> list[Row]:
    """The latest submission at full precision."""
    ordered = sorted(rows, key=lambda row: ("bit" not in row["model_precision"], row["metadata_submission_date"]))
    return sorted({row["model_name"]: row for row in ordered}.values(), key=lambda row: row.number)


def _uploader(cell: str, row: Row) -> Iterator[Statement]:
    """Anyone can submit a copy of anything, so only an organization's official account counts as a developer."""
    maker = maker_of_account(parse_model(cell).owner)
    if maker and not cells.names_quantized_copy(cell):
        yield Statement(Predicate.DEVELOPED_BY, Mention(Kind.ORGANIZATION, maker))
    yield Statement(Predicate.OPEN_SOURCE, True)


def _measured_size(cell: str, row: Row) -> Iterator[Statement]:
    size, named = parse_size(cells.plain_number(cell), cells.BILLION), parse_model(row["model_name"]).size
    # Adapters and packed weights are miscounted.
    whole = row["model_weight_type"] != "Adapter" and not cells.names_quantized_copy(
        f"{row['model_name']} {row['model_precision']}"
    )
    if size and whole and (not named or 0.7 < size / named < 1.45):
        yield Statement(Predicate.PARAMS, size)


def _ancestor(cell: str, row: Row) -> Iterator[Statement]:
    """The column names the root of the lineage, so the kind of step is known only one generation down."""
    derivation = None
    if row["metadata_generation"] == "1":
        is_copy = parse_model(cell).key in parse_model(row["model_name"]).families
        if is_copy and cells.names_quantized_copy(row["model_name"]) and not cells.names_quantized_copy(cell):
            derivation = Derivation.QUANTIZED
        elif row["model_weight_type"] == "Adapter":
            derivation = Derivation.ADAPTER
        else:
            derivation = Derivation.MERGE if "merge" in row["model_type"] else Derivation.FINETUNE
    return cells.based_on(row["model_name"], [cell.removesuffix(" (Merge)")], derivation)


def _open_llm(rows: Sequence[Row]) -> Reading:
    return Reading(
        "model_name",
        lambda row: cells.model(row["model_name"]),
        [
            Column("model_name", _uploader),
            Column("metadata_params_billions", _measured_size),
            Column("metadata_base_model", _ancestor),
            Column("metadata_hub_license", cells.licence),
            _score("model_average_score", lambda row: "Open LLM Leaderboard v2", "metadata_submission_date"),
            Column("metadata_submission_date", _nothing),
        ],
    )


CATALOGUES = (
    Catalogue(
        "LMArena",
        "lmarena",
        Trust.LISTING,
        ["model", "arena_score", "votes"],
        _arena("organization", "arena_score"),
        _one_run_each,
    ),
    Catalogue(
        "LMArena",
        "lmarena",
        Trust.LISTING,
        ["model", "vendor", "score", "votes"],
        _arena("vendor", "score"),
        _one_run_each,
    ),
    Catalogue(
        "Open LLM Leaderboard",
        "open-llm-leaderboard",
        Trust.LISTING,
        ["model_name", "model_average_score", "metadata_base_model"],
        _open_llm,
        _one_precision_each,
    ),
)
