"""Whether a relation is safe to make a fact and two entities of. What fails is kept as a weak claim."""

import re
from collections import Counter

from llmkg.ml.annotation import Relation, Span
from llmkg.ml.reading.cues import compares, has_cue, is_doubted, is_experiment
from llmkg.ml.reading.passages import is_whole_sentence
from llmkg.ml.reading.sentence import KINDS, Sentence
from llmkg.schema.model_names import find_model, parse_model
from llmkg.schema.names import identify
from llmkg.schema.values import Document, Mention, Value
from llmkg.schema.vocabulary import Kind

SHORT_TEXT = 2_000
"""Up to this many characters a text is a note: somebody's plain statements, in which no name need come twice."""
_LONGEST_NOTE = {"paper": 300, "abstract": 300, "card": 300, "web": 600, "wikipedia": 600}
_PLAIN_WORDS = 16

# Long texts hold far more near misses for each true statement than the sentences that the models were tuned on.
_CONFIDENCE_IN_LONG_TEXT = 0.85
_LOOSE_CONFIDENCE_IN_LONG_TEXT = 0.95
_LOOSE = ("evaluated_on", "used_for", "trained_on")
"""Results sections pair every model with every task and dataset, so these need more than the others."""

_CHANGED_BY_EXPERIMENTS = ("based_on", "has_architecture", "has_params", *_LOOSE)
_WAS_TRAINED = re.compile(r"\b(?:pre-?trained|trained|(?:is|was|are|were) (?:\w+ )?fine-?tuned)\b")
_ONE_OWNER = ("has_params", "released_on", "founded_on", "located_in")
_LIST_JOINT = re.compile(r"(?:,? and|,| ?/) ?[A-Z]| \([A-Z]")
_ABOUT_MODELS = re.compile(r"language model|LLM|chatbot|\bmodels?\b|parameters")
_USES_FOR_A_NODE = 2
_USES_FOR_A_NODE_IN_RESEARCH = 3


class Gate:
    def __init__(self, document: Document, sentences: list[Sentence]) -> None:
        self._is_research = document.kind in ("paper", "abstract")
        self._is_note = len(document.text) <= _LONGEST_NOTE.get(document.kind, SHORT_TEXT)
        self._document = document
        self._called_models = {
            identify(Kind.MODEL, name).key
            for sentence in sentences
            for _, name in sentence.named("MODEL")
            if _ABOUT_MODELS.search(sentence.text)
        }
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
        if "respectively" in sentence.text and relation.label != "evaluated_on":  # pairs go by order, not by nearness
            return False
        # "We fine-tune Llama on X" says nothing of the Llama that was released.
        is_borrowed = self._is_research and not is_own
        if is_borrowed and relation.label in _CHANGED_BY_EXPERIMENTS and is_experiment(sentence.text):
            return False
        if self._is_note:
            return has_cue(relation.label, sentence.text) or relation.confidence >= _CONFIDENCE_IN_LONG_TEXT
        needed = _LOOSE_CONFIDENCE_IN_LONG_TEXT if relation.label in _LOOSE else _CONFIDENCE_IN_LONG_TEXT
        is_cut_name = sentence.text.startswith(("/", "-"), tail.end) and relation.label in _LOOSE
        return (
            relation.confidence >= needed
            and has_cue(relation.label, sentence.text)
            and not is_cut_name
            and not (relation.label in _ONE_OWNER and _has_nearer_owner(sentence, head, tail))
            and not self._is_loose_research(sentence, relation.label, is_own)
            and all(
                self._is_established(name, is_own, name is subject) or self._is_plainly_stated(name, sentence)
                for name in (subject, value)
                if isinstance(name, Mention)
            )
        )

    def _is_loose_research(self, sentence: Sentence, label: str, is_own: bool) -> bool:
        """Whether a paper's sentence is of a kind that the models often misread."""
        if not self._is_research:
            return False
        if not is_whole_sentence(sentence.text) or label in ("founded_on", "founded_by", "located_in", "part_of"):
            return True
        if label == "trained_on" and not _WAS_TRAINED.search(sentence.text):
            return True
        is_alone = len({name for _, name in sentence.named("MODEL")}) == 1
        if is_own:
            return label == "used_for" and not is_alone and not sentence.in_opening
        opens = sentence.text.startswith(tuple(name for _, name in sentence.named("MODEL")))
        return label in (*_LOOSE, "has_params") and not (is_alone and opens)

    def _is_plainly_stated(self, mention: Mention, sentence: Sentence) -> bool:
        """One mention of an organization or a sized model is enough in a short sentence of the form "X is ..."."""
        names = [name for entity_type in ("MODEL", "ORG") for _, name in sentence.named(entity_type)]
        is_plain = sentence.text.startswith(tuple(f"{name} {verb} " for name in names for verb in ("is", "was", "has")))
        is_definite = mention.kind is Kind.ORGANIZATION or (
            mention.kind is Kind.MODEL and parse_model(mention.name).size
        )
        return (
            bool(is_definite) and is_plain and sentence.text.count(" ") < _PLAIN_WORDS and self._document.kind != "card"
        )

    def _is_established(self, mention: Mention, is_own: bool, is_subject: bool) -> bool:
        """Whether a name may make a node: the alias tables know it, or the document keeps using it."""
        identity = identify(mention.kind, mention.name)
        uses = self._uses[mention.kind, identity.key]
        is_repeated = uses >= (_USES_FOR_A_NODE_IN_RESEARCH if self._is_research else _USES_FOR_A_NODE)
        match mention.kind:
            case Kind.MODEL:
                parsed = parse_model(mention.name)
                is_sized_known = parsed.size is not None and any(map(find_model, parsed.families[:1]))
                is_topic = is_own and is_subject and self._document.kind != "paper"  # papers name their ablations
                if identity.display or parsed.owner or is_sized_known or is_topic:
                    return True
                return is_repeated and ((is_own and is_subject) or self._is_model_like(mention.name, is_own))
            case Kind.ORGANIZATION:
                is_topic = mention.name == self._document.subject
                is_maker = not is_subject and self._document.kind != "card"  # a card's are mostly user names
                return bool(identity.display) or is_topic or is_maker or (is_repeated and is_subject)
            case Kind.DATASET:
                is_also_model = identify(Kind.MODEL, mention.name).display or self._uses[Kind.MODEL, identity.key]
                return not is_also_model and (bool(identity.display) or (is_own and is_repeated))
            case Kind.TASK | Kind.ARCHITECTURE | Kind.LICENSE:
                return bool(identity.display)
            case _:
                return True

    def _is_model_like(self, name: str, is_own: bool) -> bool:
        """In a paper a bare name is as often a method, and elsewhere a product. A card's other models have cards."""
        if self._document.kind == "card":
            return is_own
        if self._is_research:
            return bool(re.search(r"\d", name))
        return len(name) > 2 and identify(Kind.MODEL, name).key in self._called_models


def _has_nearer_owner(sentence: Sentence, head: Span, tail: Span) -> bool:
    """Whether a name of the head's kind, or a rival of the tail, stands between them outside any list."""
    first, last = sorted((head, tail), key=lambda span: span.start)
    if tail is last and sentence.text.startswith("-based", tail.end):  # it describes the name that follows
        return True
    between = [span for span in sentence.annotation.entities if first.end <= span.start < last.start]
    if tail.type == "DATE" and any(span.type == "DATE" for span in between):
        return True
    rivals = [span for span in between if span.type == head.type == first.type]
    return bool(rivals) and not _LIST_JOINT.match(sentence.text, first.end)
