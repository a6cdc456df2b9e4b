"""Everything that one document claims. The result depends on that document and the weights alone."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from llmkg.ml.annotation import Annotation
from llmkg.ml.reading.affiliations import find_affiliations
from llmkg.ml.reading.cards import card_claims, front_matter_end, is_copy
from llmkg.ml.reading.cues import cued_labels
from llmkg.ml.reading.introduced import find_introduced
from llmkg.ml.reading.own_model import OwnModel
from llmkg.ml.reading.passages import Passage, may_name_something, prose_passages
from llmkg.ml.reading.pronouns import Subject, has_pronoun, resolved
from llmkg.ml.reading.relations import SHORT_TEXT, RelationReader
from llmkg.ml.reading.sentence import EXTRACTOR, Quoter, Sentence
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.values import Claim, Document, Mention
from llmkg.schema.vocabulary import Kind

if TYPE_CHECKING:
    from llmkg.ml.extractor import Extractor

PROSE_EXTRACTORS = (EXTRACTOR,)
"""The extractors whose claims `extract_claims` makes, and so can make again from the stored text."""

_QUOTES_FOR_A_FACT = 2


def extract_claims(document: Document, extractor: "Extractor") -> tuple[Claim, ...]:
    quoter = Quoter(document, extractor.version)
    body_start = front_matter_end(document)
    passages = [passage for passage in prose_passages(document) if passage.start >= body_start]
    sentences = _annotated(passages, document, extractor)
    if document.kind == "card" and document.subject:
        claims = _read_card(quoter, passages, sentences, extractor)
    elif document.kind in ("paper", "abstract"):
        claims = _read_paper(quoter, passages, sentences, extractor)
    else:
        subject = Subject(document.subject, "ORG", is_only_one=True) if document.subject else None
        claims = _relation_claims(quoter, _with_pronouns(passages, sentences, subject, extractor), lambda _: None)
    return _best_quotes(claims)


def _read_card(
    quoter: Quoter, passages: list[Passage], sentences: list[Sentence], extractor: "Extractor"
) -> Iterator[Claim]:
    document = quoter.document
    model = parse_model(document.subject)
    subject = None if is_copy(document) else Subject(model.name, "MODEL", is_only_one=True)

    def own(name: str) -> Mention | None:
        named = parse_model(name)
        is_own = subject and named.key == model.key and named.owner in ("", model.owner)
        return Mention(Kind.MODEL, document.subject) if is_own else None

    yield from card_claims(quoter)
    yield from _relation_claims(quoter, _with_pronouns(passages, sentences, subject, extractor), own)


def _read_paper(
    quoter: Quoter, passages: list[Passage], sentences: list[Sentence], extractor: "Extractor"
) -> Iterator[Claim]:
    introduced = find_introduced(quoter.document, sentences)
    if introduced is None:
        yield from _relation_claims(quoter, sentences, lambda _: None)
        return
    model = OwnModel(introduced, find_affiliations(quoter.document, introduced.name), quoter)
    sentences = _with_pronouns(passages, sentences, Subject(introduced.name, "MODEL", is_only_one=False), extractor)
    yield from model.claims(sentences)
    for claim in _relation_claims(
        quoter, sentences, lambda name: model.mention(name) if introduced.covers(name) else None
    ):
        if not (claim.predicate in model.settled and introduced.covers(claim.subject.name)):
            yield claim


def _relation_claims(
    quoter: Quoter, sentences: list[Sentence], own: Callable[[str], Mention | None]
) -> Iterator[Claim]:
    reader = RelationReader(quoter, sentences, own)
    return (claim for sentence in sentences for claim in reader.claims(sentence))


def _annotated(passages: list[Passage], document: Document, extractor: "Extractor") -> list[Sentence]:
    """Every passage as a Sentence; only those that can hold a fact go through the models."""
    is_short = len(document.text) <= SHORT_TEXT

    def is_worth_reading(passage: Passage) -> bool:
        return may_name_something(passage.text) and (is_short or passage.in_opening or bool(cued_labels(passage.text)))

    texts = list(dict.fromkeys(passage.text for passage in passages if is_worth_reading(passage)))
    annotations = dict(zip(texts, extractor.annotate(texts), strict=True))
    return [
        Sentence(start, end, annotations.get(text) or Annotation(text), in_opening, text in annotations)
        for start, end, text, in_opening in passages
    ]


def _with_pronouns(
    passages: list[Passage], sentences: list[Sentence], subject: Subject | None, extractor: "Extractor"
) -> list[Sentence]:
    rewritten = {
        number: found
        for number, passage in enumerate(passages)
        if has_pronoun(passage.text) and cued_labels(passage.text)
        if (found := resolved(passage, sentences[number - 1] if number else None, subject))
    }
    annotations = extractor.annotate([text for _, text in rewritten.values()])
    sentences = list(sentences)
    for (number, (start, _)), annotation in zip(rewritten.items(), annotations, strict=True):
        sentences[number] = sentences[number]._replace(start=start, annotation=annotation)
    return sentences


def _best_quotes(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """A document counts once however often it repeats itself, so keep only its surest quotes for each statement."""
    statements: dict[object, list[Claim]] = {}
    for claim in claims:
        value = identify(claim.value.kind, claim.value.name).key if isinstance(claim.value, Mention) else claim.value
        same = statements.setdefault((claim.subject, claim.predicate, value), [])
        if all(claim.start != other.start for other in same):
            same.append(claim)
    return tuple(
        claim
        for same in statements.values()
        for claim in sorted(same, key=lambda each: (-each.trust, -each.confidence))[:_QUOTES_FOR_A_FACT]
    )
