"""Whether a relation is safe to make a fact and two entities of. What fails is kept as a weak claim."""

import re
from collections import Counter

from llmkg.ml.annotation import Relation
from llmkg.ml.reading.cues import compares, has_cue, is_doubted, is_experiment
from llmkg.ml.reading.sentence import KINDS, Sentence
from llmkg.schema.model_names import find_model, parse_model
from llmkg.schema.names import identify
from llmkg.schema.values import Document, Mention, Value
from llmkg.schema.vocabulary import Kind

SHORT_TEXT = 2_000
"""Up to this many characters a text is a note: somebody's plain statements, in which no name need come twice."""

# Long texts hold far more near misses for each true statement than the sentences that the models were tuned on.
_CONFIDENCE_IN_LONG_TEXT = 0.85
_LOOSE_CONFIDENCE_IN_LONG_TEXT = 0.95
_LOOSE = ("evaluated_on", "used_for", "trained_on")
"""Results sections pair every model with every task and dataset, so these need more than the others."""

_CHANGED_BY_EXPERIMENTS = ("based_on", "has_architecture", "has_params", *_LOOSE)
_WAS_TRAINED = re.compile(r"\b(?:pre-?trained|trained|(?:is|was|are|were) (?:\w+ )?fine-?tuned)\b")
_USES_FOR_A_NODE = 2
_USES_FOR_A_NODE_IN_RESEARCH = 3


class Gate:
    def __init__(self, document: Document, sentences: list[Sentence]) -> None:
        self._is_research = document.kind in ("paper", "abstract")
        self._is_note = len(document.text) <= SHORT_TEXT and document.kind not in ("paper", "abstract", "card")
        self._uses = Counter(
            (kind, key)
            for sentence in sentences
            for entity_type, kind in KINDS.items()
            for key in {identify(kind, name).key for _, name in sentence.named(entity_type)}
        )

    def admits(self, sentence: Sentence, relation: Relation, subject: Mention, value: Value, is_own: bool) -> bool:
        """`is_own`: the subject is the document's own model, or a variant of it."""
        head, tail = (sentence.annotation.entities[end] for end in (relation.head, relation.tail))
        first, last = sorted((head, tail), key=lambda span: span.start)
        if is_doubted(sentence.text[max(0, first.start - 30) : last.start]):
            return False
        # What stands past "outperforms" belongs to the other side, unless it is where the two were compared.
        if relation.label != "evaluated_on" and compares(sentence.text[first.end : last.start]):
            return False
        if self._is_note:
            return True
        needed = _LOOSE_CONFIDENCE_IN_LONG_TEXT if relation.label in _LOOSE else _CONFIDENCE_IN_LONG_TEXT
        is_cut_name = sentence.text.startswith(("/", "-"), tail.end) and relation.label in _LOOSE
        return (
            relation.confidence >= needed
            and has_cue(relation.label, sentence.text)
            and not is_cut_name
            and not self._is_loose_research(sentence, relation.label, is_own)
            and self._is_established(subject, is_own)
            and (not isinstance(value, Mention) or self._is_established(value, is_own))
        )

    def _is_loose_research(self, sentence: Sentence, label: str, is_own: bool) -> bool:
        """A paper's "we fine-tune Llama on X" says nothing of the Llama that was released."""
        if not self._is_research:
            return False
        if "\t" in sentence.text or not re.search(r"[.:;,]\W?$", sentence.text):  # a heading or a chart's labels
            return True
        if label == "trained_on" and not _WAS_TRAINED.search(sentence.text):
            return True
        is_alone = len({name for _, name in sentence.named("MODEL")}) == 1
        if is_own:
            return label == "used_for" and not is_alone and not sentence.in_opening
        if label in (*_LOOSE, "has_params") and (
            not is_alone or not sentence.text.startswith(sentence.named("MODEL")[0][1])
        ):
            return True
        return label in _CHANGED_BY_EXPERIMENTS and is_experiment(sentence.text)

    def _is_established(self, mention: Mention, is_own: bool) -> bool:
        """Whether a name may make a node: the alias tables know it, or the document keeps using it."""
        identity = identify(mention.kind, mention.name)
        uses = self._uses[mention.kind, identity.key]
        is_repeated = uses >= (_USES_FOR_A_NODE_IN_RESEARCH if self._is_research else _USES_FOR_A_NODE)
        match mention.kind:
            case Kind.MODEL:
                parsed = parse_model(mention.name)
                if "/" in mention.name and self._is_research and not is_own:  # "GPT-Neo/J" is two models
                    return False
                is_sized_known = parsed.size is not None and any(map(find_model, parsed.families[:1]))
                # In a paper, a name without a size or version is as often a method as a model.
                is_model_like = is_own or not self._is_research or bool(re.search(r"\d", mention.name))
                return bool(identity.display or parsed.owner) or is_sized_known or (is_repeated and is_model_like)
            case Kind.DATASET:
                is_also_model = identify(Kind.MODEL, mention.name).display or self._uses[Kind.MODEL, identity.key]
                return not is_also_model and (bool(identity.display) or (is_own and is_repeated))
            case Kind.TASK | Kind.ARCHITECTURE | Kind.LICENSE:
                return bool(identity.display)
            case _:
                return True
