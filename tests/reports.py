"""Short ways to make reports, and to read back what the graph made of them."""

from llmkg.graph.entities import all_entities, describe
from llmkg.graph.lookup import find_entity
from llmkg.graph.writer import Writer
from llmkg.schema.values import Claim, Document, Mention, PartialDate, Report, Revision
from llmkg.schema.vocabulary import SIGNATURES, Kind, Predicate, Trust

ORGANIZATION_PROPERTIES = (Predicate.FOUNDED, Predicate.COUNTRY, Predicate.WEBSITE)


def claim(subject, predicate, value=None, makers=(), trust=Trust.TEXT, quote=None, **details):
    predicate = Predicate(predicate)
    quote = quote or f"{subject} {predicate} {value}"
    kind = Kind.ORGANIZATION if predicate in ORGANIZATION_PROPERTIES else Kind.MODEL
    if predicate in SIGNATURES:
        kind, tail_kind = SIGNATURES[predicate]
        value = Mention(tail_kind, value)
    elif predicate in (Predicate.RELEASED, Predicate.FOUNDED):
        value = PartialDate.from_iso(value)
    return Claim(Mention(kind, subject, tuple(makers)), predicate, value, quote, "test", trust, **details)


def report(name, *claims, kind="text", version=0, **fields):
    """Each claim is a Claim, or the arguments for one."""
    made = tuple(each if isinstance(each, Claim) else claim(*each) for each in claims)
    fields.setdefault("text", "\n".join([name, *(each.quote for each in made)]))
    return Report(Document(f"file:///{name}", kind, name, revision=Revision(version), **fields), made)


def catalogue(name, *rows, trust=Trust.CURATED, **fields):
    """Each row is a model, its developers and a dict of its other columns."""
    claims = [
        claim(model, predicate, value, developers, trust, f"{name}: {model} {developers} {columns}")
        for model, developers, columns in rows
        for predicate, value in [("named", None), *(("developed_by", each) for each in developers), *columns.items()]
    ]
    return report(name, *claims, kind="catalogue", **fields)


def load(graph, *reports):
    """One transaction for each."""
    writer = Writer(graph)
    for each in reports:
        writer.write([each])


def facts(graph, name, predicate):
    return [fact for fact in describe(graph, find_entity(graph, name).id)["facts"] if fact["predicate"] == predicate]


def values(graph, name, predicate, status="accepted"):
    return [fact["value"] for fact in facts(graph, name, predicate) if fact["status"] == status]


def names(graph, kind="Model"):
    return [entity["name"] for entity in all_entities(graph) if entity["kind"] == kind]


def everything(graph):
    """The export, and every node and relationship that is derived from claims."""
    nodes = graph.read("""
        MATCH (node:Entity|Fact|Alias|NameGroup|Claim)
        RETURN node {.*, embedding: null} AS node ORDER BY node.llmkg_id
    """)
    links = graph.read("""
        MATCH (head)-[link]->(tail)
        RETURN head.llmkg_id, type(link), properties(link), tail.llmkg_id ORDER BY link.llmkg_id
    """)
    return list(all_entities(graph)), nodes, links


def empty(graph):
    graph.write(lambda transaction: transaction.run("MATCH (node) DETACH DELETE node").consume())
