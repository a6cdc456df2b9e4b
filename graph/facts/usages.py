"""A usage is all that one claim contributes to deciding which entity a name means."""

from functools import lru_cache
from typing import NamedTuple

from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Kind


class Usage(NamedTuple):
    name: str
    """After the user's merges and splits."""
    written: str
    makers: tuple[str, ...]
    listed_by: str
    """The source whose own record of the model this is."""
    paper: str
    """The origin of the paper that introduces the model."""
    trust: int
    sure: bool


@lru_cache(maxsize=1 << 16)
def group_of(kind: Kind, name: str) -> str:
    """Names that are resolved together: a model family with its variants, or one other entity."""
    return f"{kind}:{identify(kind, name).group}".replace("|", "¦")


def kind_of(group_or_id: str) -> Kind:
    return Kind(group_or_id.partition(":")[0])


def entity_id(group: str, key: str, namesake: str = "") -> str:
    """The entity that takes the bare name has no `namesake` part."""
    return f"{group}/{key}@{namesake}" if namesake else f"{group}/{key}"


def marks_of(mention: Mention) -> frozenset[str]:
    """Whose model a mention says it is: its makers and its Hub account."""
    if mention.kind is not Kind.MODEL:
        return frozenset()
    return frozenset((*mention.makers, parse_model(mention.name).owner)) - {""}
