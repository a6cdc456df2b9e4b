"""The kinds of entity, what can be said about them, and how far a source is believed."""

from enum import IntEnum, StrEnum


class Kind(StrEnum):
    """An entity's label in Neo4j."""

    MODEL = "Model"
    ORGANIZATION = "Organization"
    TASK = "Task"
    DATASET = "Dataset"
    ARCHITECTURE = "Architecture"
    LICENSE = "License"
    LOCATION = "Location"
    PERSON = "Person"


class Predicate(StrEnum):
    """A relationship type in lower case, or a property name."""

    # Relationships: the value is a Mention.
    DEVELOPED_BY = "developed_by"
    USED_FOR = "used_for"
    BASED_ON = "based_on"
    SUCCEEDS = "succeeds"
    VARIANT_OF = "variant_of"
    HAS_ARCHITECTURE = "has_architecture"
    TRAINED_ON = "trained_on"
    EVALUATED_ON = "evaluated_on"
    LICENSED_UNDER = "licensed_under"
    LOCATED_IN = "located_in"
    FOUNDED_BY = "founded_by"
    PART_OF = "part_of"
    # A relationship to the source that makes the claim: the value is None.
    INTRODUCED_IN = "introduced_in"
    # Properties.
    PARAMS = "params"  # int
    ACTIVE_PARAMS = "active_params"  # int
    CONTEXT_LENGTH = "context_length"  # int
    RELEASED = "released"  # PartialDate
    FOUNDED = "founded"  # PartialDate
    OPEN_SOURCE = "open_source"  # bool: the weights can be downloaded; implied by ACCESS
    COMMERCIAL_USE = "commercial_use"  # bool; implied by a licence whose terms are known
    ACCESS = "access"  # Access
    CODE_LICENSE = "code_license"  # str: a licence that covers the code but not the weights
    COUNTRY = "country"  # str: the English name
    WEBSITE = "website"  # str
    # About names alone; these never become facts.
    NAMED = "named"  # None: the source lists the entity, perhaps with nothing more to say
    ALIAS = "alias"  # str: another name to find the entity by; it merges nothing


SIGNATURES: dict[Predicate, tuple[Kind, Kind]] = {
    Predicate.DEVELOPED_BY: (Kind.MODEL, Kind.ORGANIZATION),
    Predicate.USED_FOR: (Kind.MODEL, Kind.TASK),
    Predicate.BASED_ON: (Kind.MODEL, Kind.MODEL),
    Predicate.SUCCEEDS: (Kind.MODEL, Kind.MODEL),
    Predicate.VARIANT_OF: (Kind.MODEL, Kind.MODEL),
    Predicate.HAS_ARCHITECTURE: (Kind.MODEL, Kind.ARCHITECTURE),
    Predicate.TRAINED_ON: (Kind.MODEL, Kind.DATASET),
    Predicate.EVALUATED_ON: (Kind.MODEL, Kind.DATASET),
    Predicate.LICENSED_UNDER: (Kind.MODEL, Kind.LICENSE),
    Predicate.LOCATED_IN: (Kind.ORGANIZATION, Kind.LOCATION),
    Predicate.FOUNDED_BY: (Kind.ORGANIZATION, Kind.PERSON),
    Predicate.PART_OF: (Kind.ORGANIZATION, Kind.ORGANIZATION),
}
"""The kinds at the head and tail of each relationship between entities."""


class Access(StrEnum):
    OPEN_WEIGHTS = "open weights"
    GATED = "gated"
    API = "API"
    UNRELEASED = "unreleased"


class Derivation(StrEnum):
    """The `kind` of a BASED_ON relationship."""

    FINETUNE = "finetune"
    ADAPTER = "adapter"
    MERGE = "merge"
    QUANTIZED = "quantized"
    DISTILLED = "distilled"  # the tail is the teacher: its outputs were used, not its weights
    DESIGN = "design"


WITHOUT_WEIGHTS = (Derivation.DISTILLED, Derivation.DESIGN)


class Trust(IntEnum):
    """Where sources disagree, any claim of a higher rank outvotes all those below it."""

    TEXT = 1  # prose about somebody else's work
    LISTING = 2  # hosts' and leaderboards' side columns, and the starter facts
    CURATED = 3  # curated catalogues, and the maker's own paper or card
    USER = 4  # the user's own table
    CORRECTION = 5


class Status(StrEnum):
    ACCEPTED = "accepted"
    DISPUTED = "disputed"
    WEAK = "weak"
    REJECTED = "rejected"


SURE = 0.7
"""A claim below this confidence is kept, but alone makes neither a fact nor an entity."""

FORMAT_VERSION = 1
"""The layout of a stored graph. A graph with a higher one is refused untouched."""
