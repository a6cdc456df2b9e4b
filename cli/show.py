"""`llmkg show`: one entity, laid out like a model card."""

import shutil
import sys
from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten
from typing import Any

import click

from llmkg.cli.output import format_option, print_record, print_rows, printable
from llmkg.schema.vocabulary import Kind, Predicate, Status

kind_option = click.option(
    "--kind", type=click.Choice(Kind, case_sensitive=False), help="Where entities of several kinds share the name."
)

_HEADINGS = {
    Predicate.DEVELOPED_BY: "Developed by",
    Predicate.RELEASED: "Released",
    Predicate.PARAMS: "Parameters",
    Predicate.ACTIVE_PARAMS: "Active parameters",
    Predicate.CONTEXT_LENGTH: "Context length",
    Predicate.ACCESS: "Access",
    Predicate.OPEN_SOURCE: "Weights available",
    Predicate.LICENSED_UNDER: "Licence",
    Predicate.CODE_LICENSE: "Code licence",
    Predicate.COMMERCIAL_USE: "Commercial use",
    Predicate.VARIANT_OF: "Variant of",
    Predicate.BASED_ON: "Based on",
    Predicate.SUCCEEDS: "Succeeds",
    Predicate.INTRODUCED_IN: "Introduced in",
    Predicate.HAS_ARCHITECTURE: "Architecture",
    Predicate.TRAINED_ON: "Trained on",
    Predicate.USED_FOR: "Used for",
    Predicate.EVALUATED_ON: "Evaluated on",
    Predicate.FOUNDED: "Founded",
    Predicate.FOUNDED_BY: "Founded by",
    Predicate.LOCATED_IN: "Located in",
    Predicate.COUNTRY: "Country",
    Predicate.PART_OF: "Part of",
    Predicate.WEBSITE: "Website",
}
_INVERSE_HEADINGS = {
    Predicate.VARIANT_OF: "Variants",
    Predicate.BASED_ON: "Base of",
    Predicate.SUCCEEDS: "Succeeded by",
    Predicate.PART_OF: "Units",
    Predicate.LOCATED_IN: "Seat of",
    Predicate.FOUNDED_BY: "Founder of",
}
_MARGIN = 19
_VALUES_SHOWN = 6
_NAMES_SHOWN = 12


@click.command()
@click.argument("name")
@kind_option
@click.option("--all", "in_full", is_flag=True, help="Every value and every whole quote, weak claims included.")
@format_option
def show(name: str, kind: Kind | None, in_full: bool, output_format: str) -> None:
    """One entity: its facts, who says so, and rival values.

    \b
    Example:
      llmkg show "Llama 2"
    """
    from llmkg.graph.connection import connect
    from llmkg.graph.entities import describe, referrers
    from llmkg.graph.lookup import find_entity

    with connect() as graph:
        found = find_entity(graph, name, kind)
        entity = describe(graph, found.id)
        if output_format == "table":
            click.echo("\n".join(_card(entity, referrers(graph, found.id, _NAMES_SHOWN), in_full)))
        elif output_format == "csv":
            print_rows(_evidence_rows(entity), output_format)
        else:
            print_record(entity, output_format)


def _evidence_rows(entity: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for fact in entity["facts"]:
        fields = {key: value for key, value in fact.items() if key != "evidence"}
        yield from ({"name": entity["name"], **fields, **evidence} for evidence in fact["evidence"])


def _card(entity: dict[str, Any], pointing_here: list[dict[str, Any]], in_full: bool) -> Iterator[str]:
    yield f"{click.style(printable(entity['name']), bold=True)}  ({entity['kind']})"
    if aliases := entity["aliases"]:
        yield _line("Also written", _some(aliases if in_full else aliases[:_NAMES_SHOWN], len(aliases)))
    yield ""
    by_predicate = {key: list(facts) for key, facts in groupby(entity["facts"], lambda fact: fact["predicate"])}
    for predicate, heading in _HEADINGS.items():
        facts = [fact for fact in by_predicate.get(predicate, ()) if in_full or fact["status"] != Status.WEAK]
        facts.sort(key=lambda fact: (fact["status"] != Status.ACCEPTED, -fact["confidence"]))
        shown = facts if in_full else facts[:_VALUES_SHOWN]
        for number, fact in enumerate(shown):
            yield _line(
                "" if number else heading, _value(fact), fg=None if fact["status"] == Status.ACCEPTED else "yellow"
            )
            yield from (_line("", text, dim=True) for text in _evidence(fact["evidence"], in_full))
        if rest := facts[len(shown) :]:
            yield _line("", "also " + _some([_value(fact) for fact in rest[:_NAMES_SHOWN]], len(rest)))
    for row in pointing_here:
        yield _line(_INVERSE_HEADINGS.get(row["predicate"], "Models"), _some(row["names"], row["count"]))


def _line(heading: str, text: str, **style: Any) -> str:
    return click.style(heading.ljust(_MARGIN), bold=True) + click.style(printable(text), **style)


def _some(names: list[str], count: int) -> str:
    return ", ".join(names) + (f" and {count - len(names)} more" if count > len(names) else "")


def _value(fact: dict[str, Any]) -> str:
    from llmkg.schema.sizes import format_size

    value = fact["value"]
    if isinstance(value, bool):
        value = "yes" if value else "no"
    elif fact["predicate"] in (Predicate.PARAMS, Predicate.ACTIVE_PARAMS):
        value = format_size(value)
    remarks: list[Any] = [
        fact["status"] != Status.ACCEPTED and fact["status"],
        fact.get("estimated") and "estimate",
        fact.get("kind"),
        "score" in fact and f"score {fact['score']:g}",
        fact.get("date"),
        "inherited_from" in fact and f"from {fact['inherited_from']}",
    ]
    return f"{value} ({', '.join(filter(None, remarks))})" if any(remarks) else str(value)


def _evidence(evidence: list[dict[str, Any]], in_full: bool) -> Iterator[str]:
    width = max(shutil.get_terminal_size().columns - _MARGIN - 4, 40) if sys.stdout.isatty() else 300
    others = len({claim["source"] for claim in evidence}) - 1
    for claim in evidence if in_full else evidence[:1]:
        place = f", page {claim['page']}" if claim["page"] else f", row {claim['row']}" if "row" in claim else ""
        more = f" (and {others} more)" if others and not in_full else ""
        yield f"  {claim['source']}{place}{more}"
        yield f'  "{claim["quote"] if in_full else shorten(claim["quote"], width, placeholder=" …")}"'
