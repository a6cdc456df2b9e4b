"""models.dev and OpenRouter: what hosts serve. A host is not a developer, and its listing date is no release."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from llmkg.ingest.catalogues import cells
from llmkg.ingest.catalogues.mapping import Catalogue, Column, Reading, Row, Statement
from llmkg.schema.dates import parse_date
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.organizations import maker_of_account
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Access, Kind, Predicate, Trust

_NO_MODEL = re.compile(r"^~|^openrouter/|(?<![a-z])(?:auto|router|latest)(?![a-z])", re.IGNORECASE)
_MOST_FAMILIES_OF_A_MAKER = 4
_MANY_HOSTS = 10
_RESELLERS_TO_BELIEVE = 3


def _writes_text(row: Row, prefix: str, suffix: str = "") -> bool:
    inputs, outputs = row[f"{prefix}.input{suffix}"], row[f"{prefix}.output{suffix}"]
    return "text" in (inputs.lower() or "text") and outputs.lower() in ("", "text")


def _is_model(row: Row) -> bool:
    return not _NO_MODEL.search(row["id"]) and not cells.names_other_kind(f"{row['id']} {row['name']}")


def _plain_name(row: Row) -> str:
    """The display name without the vendor's prefix or the host's remarks."""
    vendor, _, name = row["name"].rpartition(": ")
    name = cells.without_run_setting(
        re.sub(r" ?\((?!\d{4}-|\d\d-\d{4})[^()]*\)|[ -](?:free|tee)$|^\w+--", "", name, flags=re.I)
    )
    name = name.rpartition("/")[2].strip()
    # "DeepSeek: R1" is DeepSeek R1, as its id says.
    slug = row["id"].rpartition("/")[2].lower()
    swallowed = vendor and slug.startswith(f"{vendor.lower()}-") and not name.lower().startswith(vendor.lower())
    return f"{vendor} {name}" if swallowed else name


def _vendor(row: Row) -> str | None:
    """The organization that an id's prefix names, as in `openai/gpt-4`."""
    prefix = row["id"].rpartition("/")[0].rpartition("/")[2].rpartition(":")[2]
    return maker_of_account(prefix) or identify(Kind.ORGANIZATION, prefix).display


def _one_listing_each(rows: Sequence[Row]) -> list[Row]:
    models = (row for row in rows if _is_model(row) and _writes_text(row, "architecture", "_modalities"))
    chosen: dict[str, Row] = {}
    for row in sorted(models, key=lambda row: (len(row["name"]), row["id"])):
        chosen.setdefault(parse_model(_plain_name(row)).key, row)
    return sorted(chosen.values(), key=lambda row: row.number)


def _openrouter(rows: Sequence[Row]) -> Reading:
    def makers(row: Row) -> list[str]:
        return [_vendor(row) or row["name"].rpartition(": ")[0]]

    def subject(row: Row) -> Mention | None:
        return cells.model(_plain_name(row), filter(None, makers(row)))

    def weights(cell: str, row: Row) -> Iterator[Statement]:
        # A hosted product may cite the open model that it was built from.
        if parse_model(cell).group == parse_model(_plain_name(row)).group:
            yield Statement(Predicate.OPEN_SOURCE, True)

    return Reading(
        "name",
        subject,
        [
            Column("id", lambda _, row: cells.links(Predicate.DEVELOPED_BY, Kind.ORGANIZATION, makers(row))),
            Column("context_length", cells.context_length),
            Column("hugging_face_id", weights),
        ],
    )


def _family(row: Row) -> str:
    return re.split(r"[^a-z]", _plain_name(row).lower())[0]


def _vote(listings: Sequence[Row], value: Callable[[Row], str | None]) -> str:
    """What most hosts say, with the count: `2025-08-05 (25 of 43 hosts)`. Empty without a majority."""
    ballots = {row["host"]: ballot for row in listings if (ballot := value(row))}
    for winner, votes in Counter(ballots.values()).items():
        if 2 * votes > len(ballots):
            return f"{winner} ({votes} of {len(ballots)} hosts)"
    return ""


def _date_vote(listings: Sequence[Row]) -> str:
    """Hosts that differ on the day may still agree on the month. The first of January stands for "unknown"."""
    dated = [row for row in listings if parse_date(row["release_date"]) and not row["release_date"].endswith("-01-01")]
    return _vote(dated, lambda row: row["release_date"]) or _vote(dated, lambda row: row["release_date"][:7])


def _openness_vote(listings: Sequence[Row], resellers: set[str]) -> str:
    """Resellers leave `open_weights` false when they do not know, so only several can call a model closed."""
    closed = {row["host"] for row in listings if row["open_weights"] == "False"}
    believed = len(closed) >= _RESELLERS_TO_BELIEVE or not closed <= resellers
    return _vote(listings, lambda row: row["open_weights"] if believed or row["host"] not in closed else None)


def _consensus(rows: Sequence[Row]) -> list[Row]:
    """One row for each model, from all its hosts' listings, which often contradict each other."""
    models: dict[str, list[Row]] = defaultdict(list)
    families: dict[str, set[str]] = defaultdict(set)
    for row in rows:
        if _is_model(row) and _writes_text(row, "modalities"):
            models[parse_model(_plain_name(row)).key].append(row)
            families[row["host"]].add(_family(row))
    resellers = {host for host, served in families.items() if len(served) > _MOST_FAMILIES_OF_A_MAKER}
    makers = {host for host in families.keys() - resellers if identify(Kind.ORGANIZATION, host).display}
    agreed = []
    for listings in models.values():
        hosts = {row["host"] for row in listings}
        # What one host among many lists alone is mostly its own name for somebody's model, unless it is a maker.
        if len(hosts) == 1 and len(families) >= _MANY_HOSTS and not hosts & makers:
            continue
        merged = {
            "name": Counter(sorted(map(_plain_name, listings))).most_common(1)[0][0],
            "id prefix": _vote(listings, _vendor),
            "release_date": _date_vote(listings),
            "open_weights": _openness_vote(listings, resellers),
            "context": _vote(listings, lambda row: row["limit.context"]),
        }
        agreed.append(Row.of(listings[0].number, merged))
    return agreed


def _by_majority(read: cells.Reader) -> cells.Reader:
    return lambda cell, row: read(cell.rpartition(" (")[0], row)


def _models_dev(rows: Sequence[Row]) -> Reading:
    access = {"True": [Statement(Predicate.OPEN_SOURCE, True)], "False": [Statement(Predicate.ACCESS, Access.API)]}
    return Reading(
        "name",
        lambda row: cells.model(row["name"]),
        [
            Column(
                "id prefix",
                _by_majority(lambda cell, _: cells.links(Predicate.DEVELOPED_BY, Kind.ORGANIZATION, [cell])),
            ),
            Column("release_date", _by_majority(cells.released)),
            Column("open_weights", _by_majority(lambda cell, _: access.get(cell, ()))),
            Column("context", _by_majority(cells.context_length)),
        ],
    )


CATALOGUES = (
    Catalogue(
        "OpenRouter",
        "openrouter",
        Trust.LISTING,
        ["id", "name", "context_length", "created"],
        _openrouter,
        _one_listing_each,
    ),
    Catalogue(
        "models.dev", "models.dev", Trust.LISTING, ["host", "id", "name", "open_weights"], _models_dev, _consensus
    ),
)
