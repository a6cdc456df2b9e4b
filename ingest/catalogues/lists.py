"""Lists kept by hand: Wikipedia's, open-llms, and LifeArchitect's Models Table with its copies."""

import re
from collections.abc import Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Catalogue, Column, Reading, Row, Statement, without_footnotes
from llmkg.schema.model_names import parse_model
from llmkg.schema.sizes import parse_size
from llmkg.schema.values import Mention, PartialDate
from llmkg.schema.vocabulary import Access, Kind, Predicate, Trust

_GLOSS = re.compile(r" \([A-Za-z]+ [^()]*\)$| Models$")
_SEVERAL_MODELS = re.compile(r" and |[a-z]/[a-z]|\w\+\w| \+ ")


def _one_model(name: str, makers: Sequence[str] = ()) -> Mention | None:
    """None for a row that holds several models, since its cells cannot be shared out among them."""
    name = _GLOSS.sub("", without_footnotes(name))
    return None if _SEVERAL_MODELS.search(name) or cells.names_other_kind(name) else cells.model(name, makers)


def _wikipedia_developers(cell: str) -> list[str]:
    return cells.organizations(re.sub(r"^.*\bled by ", "", cell))


def _wikipedia_size(cell: str, row: Row) -> Iterator[Statement]:
    rumour = re.search(r"(?:rumou?rs?|estimated?):? ([\d.,]+)", without_footnotes(cell), re.IGNORECASE)
    if size := parse_size(rumour[1] if rumour else cell, cells.BILLION):
        yield Statement(Predicate.PARAMS, size, estimated=bool(cells.ESTIMATE.search(cell)))


def _wikipedia(rows: Sequence[Row]) -> Reading:
    return Reading(
        "Name",
        lambda row: _one_model(row["Name"], _wikipedia_developers(row["Developer"])) if row["Developer"] else None,
        [
            Column(
                "Developer",
                lambda cell, _: cells.links(Predicate.DEVELOPED_BY, Kind.ORGANIZATION, _wikipedia_developers(cell)),
            ),
            Column("Release date", cells.released),
            # A row is often a family, with the size and licence of its largest member.
            Column("Number of parameters (billion)", _wikipedia_size, Trust.LISTING),
            Column("Number of parameters", cells.sizes(), Trust.LISTING),
            Column("License", cells.licence_of_weights, Trust.LISTING),
        ],
    )


def _open_llms(rows: Sequence[Row]) -> Reading:
    return Reading(
        "Language Model",
        lambda row: _one_model(row["Language Model"]),
        [
            Column("Language Model", lambda cell, _: [Statement(Predicate.OPEN_SOURCE, True)]),
            Column("Release Date", cells.released),
            Column("Params (B)", cells.sizes(cells.BILLION)),
            Column("Context Length", cells.context_length),
            Column("Licence", cells.licence),
        ],
    )


def _labs(row: Row) -> list[str]:
    return [] if row["Lab"] == "Independent" else cells.organizations(row["Lab"])


def _announced(cell: str, row: Row) -> Iterator[Statement]:
    """`Sep/2025`, or what a spreadsheet left of it: `Sep-25`, `???-25`."""
    if damaged := re.fullmatch(r"(\D+)-(\d\d)", cell):
        cell = f"{damaged[1]} 20{damaged[2]}"
        if not damaged[1].isalpha():
            return iter([Statement(Predicate.RELEASED, PartialDate(2000 + int(damaged[2])))])
    return cells.released(cell, row)


def _is_guess(row: Row) -> bool:
    """Most guesses are starred. The rest show by their active count, which is set to a twentieth of the total."""
    total, active = (
        parse_size(cells.plain_number(row[name]), cells.BILLION) for name in ("Params", "Params (active, B)")
    )
    return bool(row["Estimated total params?"]) or bool(active and total == 20 * active)


def _starred_size(predicate: Predicate) -> cells.Reader:
    def read(cell: str, row: Row) -> Iterator[Statement]:
        if size := parse_size(cells.plain_number(cell), cells.BILLION):
            yield Statement(predicate, size, estimated=_is_guess(row))

    return read


def _playground(cell: str, row: Row) -> Iterator[Statement]:
    """A link to the model's own repository on the Hub, rather than to a demo or its base."""
    repository = re.fullmatch(
        r"https://huggingface\.co/(?!spaces/|datasets/|papers/|blog/|chat/)(?:collections/)?[\w.-]+/([\w.-]+)/?", cell
    )
    if repository and parse_model(row["model_name"] or row["Model"]).group in parse_model(repository[1]).group:
        yield Statement(Predicate.ACCESS, Access.OPEN_WEIGHTS)


def _models_table(name: str, columns: Sequence[Column]) -> Reading:
    def subject(row: Row) -> Mention | None:
        return (
            _one_model(row[name], _labs(row))
            if re.search(r"\w", row["Lab"]) and row[name] != "About this sheet"
            else None
        )

    lab = Column("Lab", lambda _, row: cells.links(Predicate.DEVELOPED_BY, Kind.ORGANIZATION, _labs(row)))
    return Reading(name, subject, [lab, *columns])


def _lifearchitect(rows: Sequence[Row]) -> Reading:
    architectures = {"MoE": ["Mixture of Experts"]}
    return _models_table(
        "model_name" if any(row["model_name"] for row in rows) else "Model",
        [
            Column("Announced", _announced),
            Column("Params", _starred_size(Predicate.PARAMS)),
            Column("Params (active, B)", _starred_size(Predicate.ACTIVE_PARAMS)),
            Column("Playground", _playground, quoted=False),
            Column(
                "Arch",
                lambda cell, row: (
                    ()
                    if _is_guess(row)
                    else cells.links(Predicate.HAS_ARCHITECTURE, Kind.ARCHITECTURE, architectures.get(cell, ()))
                ),
            ),
        ],
    )


CATALOGUES = (
    Catalogue(
        "Wikipedia: List of large language models",
        "wikipedia",
        Trust.CURATED,
        ["Name", "Release date", "Developer", "Corpus size", "License"],
        _wikipedia,
    ),
    Catalogue(
        "open-llms",
        "open-llms",
        Trust.LISTING,
        ["Language Model", "Release Date", "Checkpoints", "Params (B)"],
        _open_llms,
    ),
    Catalogue(
        "LifeArchitect: Models Table",
        "lifearchitect",
        Trust.LISTING,
        ["Lab", "ALScore", "Estimated total params?"],
        _lifearchitect,
    ),
    # Copies drop the column that marks estimates, so their sizes are not read.
    Catalogue(
        "LifeArchitect: Models Table (a copy)",
        "lifearchitect",
        Trust.LISTING,
        ["Model", "Lab", "ALScore"],
        lambda rows: _models_table("Model", [Column("Date", _announced), Column("Announced", _announced)]),
    ),
)
