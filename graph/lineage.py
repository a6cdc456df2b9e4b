"""Reads a model's ancestry, with each model's own terms and the evidence for them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from llmkg.graph.connection import Graph
from llmkg.schema.vocabulary import Derivation

Row = dict[str, Any]

_ROLES: dict[str | None, str] = {Derivation.DISTILLED: "teacher", Derivation.DESIGN: "design"}

_LINEAGE = """
MATCH (:Entity {llmkg_id: $id})<-[:VARIANT_OF*0..]-(member) WHERE member.llmkg_id IS NOT NULL
MATCH (member)-[:BASED_ON|VARIANT_OF*0..]->(reached) WHERE reached.llmkg_id IS NOT NULL
WITH collect(DISTINCT reached) AS models, collect(DISTINCT member) AS members
UNWIND models AS model
RETURN model.llmkg_id AS id, model.name AS name, model IN members AS is_member,
    model.params AS params, model.code_license AS code_licence,
    head([(model)-[:VARIANT_OF]->(family) WHERE family.llmkg_id IS NOT NULL | family.llmkg_id]) AS family,
    COLLECT { MATCH (model)-[:DEVELOPED_BY]->(maker) RETURN maker.name ORDER BY maker.name } AS developers,
    COLLECT { MATCH (model)-[:TRAINED_ON]->(dataset) RETURN dataset.name ORDER BY dataset.name } AS datasets,
    COLLECT {
        MATCH (model)-[link:BASED_ON]->(base) WHERE base.llmkg_id IS NOT NULL
        RETURN link {id: base.llmkg_id, .kind, source: link.sources[0], .quote, .page} ORDER BY base.name
    } AS bases,
    COLLECT {
        MATCH (model)-[link:LICENSED_UNDER]->(licence)
        RETURN licence {.name, .spdx, .commercial_use, .conditions, .url,
            evidence: link {source: link.sources[0], .quote, .page}}
        ORDER BY licence.name
    } AS licences,
    COLLECT {
        MATCH (fact:Fact {subject: model.llmkg_id})
        WHERE fact.predicate IN ['commercial_use', 'licensed_under'] AND fact.slot <> 'restriction'
        MATCH (claim:Claim {llmkg_id: fact.claims[0]})
        RETURN fact {.predicate, .value, status: CASE WHEN fact.overruled THEN 'accepted' ELSE fact.status END,
            evidence: claim {source: claim.uri, .quote, .page}}
        ORDER BY fact.value
    } AS verdicts,
    EXISTS { (model)<-[:VARIANT_OF*]-({commercial_use: false}) } AS has_forbidden_variant
ORDER BY name, id
"""


@dataclass(frozen=True, eq=False)
class Model:
    id: str
    name: str
    is_member: bool
    """It is the model that was asked about, or one of its variants."""
    params: int | None
    code_licence: str | None
    family: str | None
    developers: list[str]
    datasets: list[str]
    bases: list[Row]
    licences: list[Row]
    verdicts: list[Row]
    has_forbidden_variant: bool

    @property
    def permission(self) -> Row | None:
        """The accepted fact on commercial use, before any ancestor overrules it."""
        return next(self._with("commercial_use", "accepted"), None)

    @property
    def rival_licences(self) -> list[Row]:
        return list(self._with("licensed_under", "disputed"))

    def _with(self, predicate: str, status: str) -> Iterator[Row]:
        return (fact for fact in self.verdicts if (fact["predicate"], fact["status"]) == (predicate, status))


class Step(NamedTuple):
    child: Model
    parent: Model
    kind: str | None
    evidence: Row

    @property
    def role(self) -> str:
        """What the parent gave. A base of unstated kind is taken to have given its weights."""
        return _ROLES.get(self.kind, "weights")


class Lineage:
    def __init__(self, graph: Graph, model_id: str) -> None:
        self.models = {row["id"]: Model(**row) for row in graph.read(_LINEAGE, id=model_id)}
        self.root = self.models[model_id]
        self.variants = [model for model in self.models.values() if model.is_member and model is not self.root]

    def with_families(self, model: Model) -> list[Model]:
        """The model, its family, and that one's family."""
        chain = [model]
        while (family := chain[-1].family) and self.models[family] not in chain:
            chain.append(self.models[family])
        return chain

    def steps_up(self, model: Model) -> list[Step]:
        """A variant that names no base of its own has its family's."""
        bases = next((each.bases for each in self.with_families(model) if each.bases), [])
        return [
            Step(model, self.models[base["id"]], base["kind"], {key: base[key] for key in ("source", "quote", "page")})
            for base in bases
            if base["id"] != model.id
        ]

    def paths_up(self, model: Model) -> Iterator[list[Step]]:
        """A shortest path to each ancestor in each of its roles. A teacher's or a design's own past is left out."""
        seen = {(model.id, "weights")}
        waiting = deque([step] for step in self.steps_up(model))
        while waiting:
            path = waiting.popleft()
            last = path[-1]
            if (last.parent.id, last.role) not in seen:
                seen.add((last.parent.id, last.role))
                yield path
                if last.role == "weights":
                    waiting.extend([*path, step] for step in self.steps_up(last.parent))
