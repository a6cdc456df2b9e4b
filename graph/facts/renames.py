"""The user's merges and splits: rules that give a mention another name before it is resolved."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Self

from llmkg.graph.facts.usages import group_of, marks_of
from llmkg.schema.names import identify
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Kind

RENAMING = "renaming"
"""The kind of a source whose text is a Rename."""


@dataclass(frozen=True)
class Rename:
    kind: Kind
    name: str
    new_name: str
    new_makers: tuple[str, ...] = ()
    makers: tuple[str, ...] = ()
    """Limits the rule to one of several namesakes."""
    takes_bare_name: bool = True
    spelling: str = ""
    source: str = ""

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = {key: tuple(value) if isinstance(value, list) else value for key, value in json.loads(text).items()}
        return cls(**{**fields, "kind": Kind(str(fields["kind"]))})  # type: ignore[arg-type]

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    def covers(self, mention: Mention, source: str) -> bool:
        if self.spelling not in ("", mention.name) or self.source not in ("", source):
            return False
        marks = marks_of(mention)
        return bool(marks & set(self.makers)) if marks and self.makers else self.takes_bare_name


class Renames:
    """Rules in the order that the user made them; a later one sees the result of an earlier one."""

    def __init__(self, rules: Iterable[Rename] = ()) -> None:
        self.rules = tuple(rules)
        self._keys = [(rule.kind, identify(rule.kind, rule.name).key) for rule in self.rules]

    def apply(self, mention: Mention, source: str) -> Mention:
        for rule, key in zip(self.rules, self._keys, strict=True):
            if key == (mention.kind, identify(mention.kind, mention.name).key) and rule.covers(mention, source):
                mention = Mention(rule.kind, rule.new_name, rule.new_makers)
        return mention

    @property
    def groups(self) -> set[str]:
        return {group_of(rule.kind, name) for rule in self.rules for name in (rule.name, rule.new_name)}
