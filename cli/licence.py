"""`llmkg licence`: a model's terms, and what its ancestors restrict."""

from collections.abc import Iterator
from textwrap import shorten
from typing import Any

import click

from llmkg.cli.output import format_option, print_record, print_rows, printable
from llmkg.schema.vocabulary import Kind

Row = dict[str, Any]

_ANSWERS = {True: "yes", False: "no", None: "unknown"}
_HEADINGS = {
    "own": "Own terms of {}",
    "weights": "Inherits weights from {}",
    "teacher": "Learnt from the outputs of {}, whose terms may limit that",
    "design": "Borrows only the design of {}, whose licence does not pass on",
}


@click.command()
@click.argument("name")
@format_option
def licence(name: str, output_format: str) -> None:
    """Whether model NAME may be used commercially: its own licence, its ancestors', and what is unknown.

    This reports what the sources say, and is not legal advice.

    \b
    Example:
      llmkg licence Vicuna
    """
    from llmkg.graph.connection import connect
    from llmkg.graph.licence import licence_report
    from llmkg.graph.lineage import Lineage
    from llmkg.graph.lookup import find_entity

    with connect() as graph:
        report = licence_report(Lineage(graph, find_entity(graph, name, Kind.MODEL).id))
    if output_format == "table":
        click.echo("\n".join(map(printable, _lines(report))))
    elif output_format == "csv":
        print_rows((_row(each, terms) for each in (report, *report["variants"]) for terms in each["terms"]), "csv")
    else:
        print_record(report, output_format)


def _lines(report: Row) -> Iterator[str]:
    yield f"{report['model']}: commercial use: {_ANSWERS[report['commercial_use']].upper()} ({report['reason']})"
    for terms in report["terms"]:
        yield ""
        yield _HEADINGS[terms["role"]].format(terms["model"])
        yield from (f"  {line}" for line in _terms_lines(terms))
    if report["variants"]:
        yield from ("", "Variants that differ (ask for one by name)")
        for variant in report["variants"]:
            licences = ", ".join(_licence_names(variant["terms"][0])) or "no known licence"
            yield f"  {variant['model']} ({licences}): {_ANSWERS[variant['commercial_use']]}, {variant['reason']}"
    if report["gaps"]:
        yield from ("", "Gaps")
        yield from (f"  {gap}" for gap in report["gaps"])


def _terms_lines(terms: Row) -> Iterator[str]:
    for step in terms["path"]:
        yield f"Path: {step['model']} -> {step['based_on']} ({step['kind'] or 'kind unstated'})"
        yield _cited(step["evidence"])
    if terms["role"] == "design":
        return
    for each in terms["licences"]:
        yield f"Licence: {each['name']}" + (f" <{each['url']}>" if each["url"] else "")
        yield _cited(each["evidence"])
        yield from (f"  Condition: {condition}" for condition in each["conditions"] or ())
    if terms["code_licence"]:
        yield f"Licence of the code alone: {terms['code_licence']}"
    yield f"Commercial use by these terms: {_ANSWERS[terms['commercial_use']]}"
    if terms["evidence"] and terms["evidence"] not in [each["evidence"] for each in terms["licences"]]:
        yield _cited(terms["evidence"])


def _cited(evidence: Row) -> str:
    page = f", page {evidence['page']}" if evidence["page"] else ""
    return f'  {evidence["source"]}{page}: "{shorten(evidence["quote"], 200)}"'


def _licence_names(terms: Row) -> list[str]:
    return [each["name"] for each in terms["licences"]]


def _row(report: Row, terms: Row) -> Row:
    return {
        "model": report["model"],
        "commercial_use": _ANSWERS[report["commercial_use"]],
        "terms_of": terms["model"],
        "role": terms["role"],
        "path": [step["based_on"] for step in terms["path"]],
        "licences": _licence_names(terms),
        "allows_commercial_use": _ANSWERS[terms["commercial_use"]],
        "conditions": [condition for each in terms["licences"] for condition in each["conditions"] or ()],
        "sources": [each["evidence"]["source"] for each in terms["licences"]],
    }
