"""Measure name matching, and check the starter facts, against a folder of real catalogues.

python benchmarks/names.py ../shared/data/catalogues [--verbose]
"""

import csv
import gzip
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path

import click
import Levenshtein

from llmkg.ingest.catalogues.read import read_catalogue
from llmkg.ingest.starter import starter_reports
from llmkg.schema.errors import SourceError
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.organizations import same_maker
from llmkg.schema.values import Claim, Mention, PartialDate
from llmkg.schema.vocabulary import Access, Kind, Predicate

Pair = tuple[str, str]
_CHECKED = (
    Predicate.DEVELOPED_BY,
    Predicate.PARAMS,
    Predicate.RELEASED,
    Predicate.ACCESS,
    Predicate.LICENSED_UNDER,
    Predicate.BASED_ON,
    Predicate.FOUNDED,
    Predicate.LOCATED_IN,
    Predicate.COUNTRY,
)


def read_bytes(path: Path) -> bytes:
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def read_rows(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(read_bytes(path).decode("utf-8-sig").splitlines(keepends=True)))


def different_models(folder: Path) -> list[Pair]:
    """Two repositories of one Hub account are taken to hold two models."""
    by_owner = defaultdict(set)
    for row in read_rows(folder / "open_llm_leaderboard_v2.csv.gz"):
        owner, _, name = row["model_name"].rpartition("/")
        by_owner[owner].add(name)
    return [pair for names in by_owner.values() for pair in combinations(sorted(names), 2)]


def same_models(folder: Path) -> list[Pair]:
    """An API or checkpoint id, and the model that Epoch AI files it under."""
    return [(row["id"], row["Model"]) for row in read_rows(folder / "epoch_model_versions.csv") if row["Model"]]


def by_key(one: str, other: str) -> bool:
    return parse_model(one).key == parse_model(other).key


def by_key_or_family(one: str, other: str) -> bool:
    return by_key(one, other) or parse_model(other).key in parse_model(one).families


def by_edit_distance(one: str, other: str) -> bool:
    return Levenshtein.ratio(one.lower(), other.lower()) >= 0.8


def report_pairs(title: str, pairs: list[Pair], methods: list[Callable[[str, str], bool]]) -> None:
    print(f"{title}: {len(pairs)} pairs")
    for method in methods:
        print(f"  joined {method.__name__}: {sum(method(*pair) for pair in pairs)}")


def catalogue_claims(folder: Path) -> Iterator[Claim]:
    for path in sorted(folder.iterdir()):
        try:
            report = read_catalogue(path.name.removesuffix(".gz"), read_bytes(path), path.as_uri(), 0)
        except SourceError:
            continue
        yield from report.claims if report else ()


def agree(ours: Claim, theirs: Claim) -> bool:
    """Sizes within 10%, dates at the coarser precision but no finer than the month, and gated as open."""
    match ours.value, theirs.value:
        case Mention(Kind.ORGANIZATION, one), Mention(_, other):
            return same_maker(one, other)
        case Mention(Kind.MODEL, one), Mention(_, other):
            return parse_model(one).group == parse_model(other).group
        case Mention(kind, one), Mention(_, other):
            return identify(kind, one).key == identify(kind, other).key
        case PartialDate() as first, PartialDate() as second:
            return first.year == second.year and (not first.month or not second.month or first.month == second.month)
        case Access() as access, Access() as other_access:
            return {access, other_access} <= {Access.OPEN_WEIGHTS, Access.GATED} or access == other_access
        case int(size), int(other_size):
            return abs(size - other_size) <= 0.1 * size
    return ours.value == theirs.value


def by_topic(claims: Iterator[Claim]) -> dict[tuple[str, str, Predicate], list[Claim]]:
    topics = defaultdict(list)
    for claim in claims:
        kind, name, _ = claim.subject
        if claim.predicate in _CHECKED and not claim.estimated:
            topics[kind, identify(kind, name).key, claim.predicate].append(claim)
    return topics


def check_starter(folder: Path, verbose: bool) -> None:
    catalogues = by_topic(catalogue_claims(folder))
    stated, compared, confirmed = Counter[Predicate](), Counter[Predicate](), Counter[Predicate]()
    for topic, ours in by_topic(claim for report in starter_reports() for claim in report.claims).items():
        predicate, theirs = topic[2], catalogues.get(topic, [])
        agreed = any(agree(our, their) for our in ours for their in theirs)
        stated[predicate] += 1
        compared[predicate] += bool(theirs)
        confirmed[predicate] += agreed
        if verbose and theirs and not agreed:
            values = {str(claim.value.name if isinstance(claim.value, Mention) else claim.value) for claim in theirs}
            print(f"  {ours[0].quote}; the catalogues say {', '.join(sorted(values))}")
    print("starter facts: stated, also in a catalogue, confirmed by one")
    for predicate in _CHECKED:
        print(f"  {predicate}: {stated[predicate]}, {compared[predicate]}, {confirmed[predicate]}")
    print(f"  all: {stated.total()}, {compared.total()}, {confirmed.total()}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--verbose", is_flag=True, help="List each wrong merge and each unconfirmed starter fact.")
def main(folder: Path, verbose: bool) -> None:
    different = different_models(folder)
    names = {name for pair in different for name in pair}
    started = time.process_time()
    for name in names:
        identify(Kind.MODEL, name)
    print(f"{len(names) / (time.process_time() - started):.0f} new model names a CPU second")
    report_pairs("different models", different, [by_key, by_edit_distance])
    if verbose:
        print(*(f"  {one} = {other}" for one, other in different if by_key(one, other)), sep="\n")
    report_pairs("same model or its snapshot", same_models(folder), [by_key, by_key_or_family, by_edit_distance])
    check_starter(folder, verbose)


if __name__ == "__main__":
    main()
