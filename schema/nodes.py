"""Every node, property, relationship, constraint and index of a stored graph.

The writer takes its labels and keys from these classes, and programs may read the graph through them.
"""

from typing import Any

from neomodel import (
    ArrayProperty,
    BooleanProperty,
    DateTimeNeo4jFormatProperty,
    FloatProperty,
    IntegerProperty,
    JSONProperty,
    RelationshipTo,
    StringProperty,
    StructuredNode,
    StructuredRel,
)
from neomodel.properties import Property, validator


class NativeProperty(Property[Any]):
    """A value that the driver stores as it is. neomodel's own DateProperty would store a string."""

    @validator
    def inflate(self, value: Any) -> Any:
        return value.to_native() if hasattr(value, "to_native") else value

    @validator
    def deflate(self, value: Any) -> Any:
        return value


class Node(StructuredNode):
    """A node without `llmkg_id` is somebody else's, whatever its label, and is left alone."""

    __abstract_node__ = True
    llmkg_id = StringProperty(unique_index=True, required=True)


class Sourced(StructuredRel):
    """An accepted fact. `extractor`, `quote` and `page` are those of its best claim."""

    llmkg_id = StringProperty(required=True)
    sources = ArrayProperty(StringProperty(), required=True)
    extractor = StringProperty(required=True)
    quote = StringProperty(required=True)
    confidence = FloatProperty(required=True)
    page = IntegerProperty()
    inherited_from = StringProperty()


class Derived(Sourced):
    kind = StringProperty()


class Scored(Sourced):
    score = FloatProperty()
    date = NativeProperty()


class Entity(Node):
    name = StringProperty(index=True, required=True)
    aliases = ArrayProperty(StringProperty())
    embedding = ArrayProperty(FloatProperty())


class Model(Entity):
    params = IntegerProperty()
    params_estimated = BooleanProperty()
    active_params = IntegerProperty()
    context_length = IntegerProperty()
    released = NativeProperty()
    released_precision = StringProperty()
    open_source = BooleanProperty()
    access = StringProperty()
    commercial_use = BooleanProperty()
    code_license = StringProperty()

    developed_by = RelationshipTo("Organization", "DEVELOPED_BY", model=Sourced)
    used_for = RelationshipTo("Task", "USED_FOR", model=Sourced)
    based_on = RelationshipTo("Model", "BASED_ON", model=Derived)
    succeeds = RelationshipTo("Model", "SUCCEEDS", model=Sourced)
    variant_of = RelationshipTo("Model", "VARIANT_OF", model=Sourced)
    has_architecture = RelationshipTo("Architecture", "HAS_ARCHITECTURE", model=Sourced)
    trained_on = RelationshipTo("Dataset", "TRAINED_ON", model=Sourced)
    evaluated_on = RelationshipTo("Dataset", "EVALUATED_ON", model=Scored)
    licensed_under = RelationshipTo("License", "LICENSED_UNDER", model=Sourced)
    introduced_in = RelationshipTo("Source", "INTRODUCED_IN", model=Sourced)


class Organization(Entity):
    founded = NativeProperty()
    founded_precision = StringProperty()
    founders = ArrayProperty(StringProperty())
    country = StringProperty()
    website = StringProperty()

    located_in = RelationshipTo("Location", "LOCATED_IN", model=Sourced)
    founded_by = RelationshipTo("Person", "FOUNDED_BY", model=Sourced)
    part_of = RelationshipTo("Organization", "PART_OF", model=Sourced)


class License(Entity):
    spdx = StringProperty()
    commercial_use = BooleanProperty()
    conditions = ArrayProperty(StringProperty())
    url = StringProperty()


class Task(Entity):
    """A job that a model is put to."""


class Dataset(Entity):
    """A corpus, benchmark or leaderboard."""


class Architecture(Entity):
    """A network design."""


class Location(Entity):
    """A city, region or country."""


class Person(Entity):
    """A founder."""


class Source(Node):
    uri = StringProperty(index=True, required=True)
    kind = StringProperty(index=True, required=True)
    title = StringProperty()
    date = NativeProperty()
    date_precision = StringProperty()
    retrieved = DateTimeNeo4jFormatProperty()
    hash = StringProperty()
    text = StringProperty()
    claims = IntegerProperty()
    details = JSONProperty()
    """The rest of the Document, so that it can be extracted again offline."""
    revision = JSONProperty()
    fingerprint = StringProperty()
    digest = StringProperty()
    """Of the document and its claims: an equal one makes a write a no-op."""
    rules = StringProperty()
    """The naming and deciding rules that its claims were filed under."""


class Claim(Node):
    """What one source says. It has no relationships, so that Browser expands a node to facts alone."""

    source = StringProperty(required=True)
    uri = StringProperty(required=True)
    origin = StringProperty(required=True)
    subject = StringProperty(required=True)
    subject_kind = StringProperty(required=True)
    subject_makers = ArrayProperty(StringProperty())
    introduced_here = BooleanProperty()
    predicate = StringProperty(required=True)
    value = NativeProperty()
    object_makers = ArrayProperty(StringProperty())
    quote = StringProperty(required=True)
    extractor = StringProperty(required=True)
    extractor_version = StringProperty()
    trust = IntegerProperty(required=True)
    confidence = FloatProperty(required=True)
    start = IntegerProperty()
    end = IntegerProperty()
    page = IntegerProperty()
    row = IntegerProperty()
    estimated = BooleanProperty()
    derivation = StringProperty()
    score = FloatProperty()
    scored_on = StringProperty()
    denied = BooleanProperty()
    slot = StringProperty(index=True, required=True)
    """Claims that are decided together share a slot."""
    object_group = StringProperty(index=True)
    subject_renamed = ArrayProperty(StringProperty())
    object_renamed = ArrayProperty(StringProperty())
    """The name, then the makers, that a merge or split gives that end."""


class Fact(Node):
    """The verdict on one value, accepted or not, with the claims behind it, best first."""

    subject = StringProperty(index=True, required=True)
    predicate = StringProperty(required=True)
    object = StringProperty()
    value = NativeProperty()
    status = StringProperty(required=True)
    confidence = FloatProperty(required=True)
    claims = ArrayProperty(StringProperty(), required=True)
    inherited_from = StringProperty()
    estimated = BooleanProperty()
    kind = StringProperty()
    score = FloatProperty()
    date = NativeProperty()
    overruled = BooleanProperty()
    """A model's own permission of commercial use, which an ancestor's licence withholds."""
    slot = StringProperty(index=True, required=True)
    digest = StringProperty()


class NameGroup(Node):
    """How claims spell a family of names, so that a write need not read them all to resolve one."""

    usages = JSONProperty()
    entities = JSONProperty()


class Alias(Node):
    """One spelling of an entity, in lower case without spaces, hyphens or underscores."""

    text = StringProperty(index=True, required=True)
    entity = StringProperty(index=True, required=True)


class Change(Node):
    at = DateTimeNeo4jFormatProperty(index=True)
    change = StringProperty(required=True)
    entity = StringProperty()
    name = StringProperty()
    predicate = StringProperty()
    old = StringProperty()
    new = StringProperty()


class GraphState(Node):
    """The one node that every writer locks."""

    format = IntegerProperty(required=True)
    revision = IntegerProperty(required=True)
    rules = StringProperty()
    written = DateTimeNeo4jFormatProperty()


class VectorSet(Node):
    """The one record of the vectors now stored, and of the graph's revision that they saw."""

    model = StringProperty(required=True)
    metric = StringProperty(required=True)
    dim = IntegerProperty(required=True)
    revision = IntegerProperty(required=True)
    entities = IntegerProperty(required=True)
    triples = IntegerProperty(required=True)
    trained = DateTimeNeo4jFormatProperty()


class RelationVector(Node):
    """Leads from a head to its tails (`forward`), or back (`inverse`). Its id is the predicate."""

    head_kind = StringProperty(required=True)
    tail_kind = StringProperty(required=True)
    forward = ArrayProperty(FloatProperty(), required=True)
    inverse = ArrayProperty(FloatProperty(), required=True)


class ValueVector(Node):
    """A tail that is no entity, such as `open_source:open` or `year:2023`."""

    name = StringProperty(required=True)
    embedding = ArrayProperty(FloatProperty(), required=True)


class Feed(Node):
    """How far a live source has been read, and how its last run went."""

    name = StringProperty(required=True)
    cursor = JSONProperty()
    last_run = DateTimeNeo4jFormatProperty()
    last_good = DateTimeNeo4jFormatProperty()
    last_error = StringProperty()
