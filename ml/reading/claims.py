"""Everything that one document claims. The result depends on that document and the weights alone."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING

from llmkg.ml.reading.affiliations import find_affiliations
from llmkg.ml.reading.cards import card_claims, front_matter_end, is_copy
from llmkg.ml.reading.cues import has_any_cue, is_experiment
from llmkg.ml.reading.gate import SHORT_TEXT
from llmkg.ml.reading.introduced import find_introduced
from llmkg.ml.reading.own_model import OwnModel
from llmkg.ml.reading.passages import is_whole_sentence, may_name_a_model, may_name_something, prose_sentences
from llmkg.ml.reading.pronouns import Subject, has_pronoun, resolved
from llmkg.ml.reading.relations import RelationReader
from llmkg.ml.reading.sentence import EXTRACTOR, Quoter, Sentence
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify
from llmkg.schema.values import Claim, Document, Mention
from llmkg.schema.vocabulary import Kind, Predicate

if TYPE_CHECKING:
    from llmkg.ml.extractor import Extractor

PROSE_EXTRACTORS = (EXTRACTOR,)
"""The extractors whose claims `extract_claims` makes, and so can make again from the stored text."""

_QUOTES_FOR_A_FACT = 2
_FROM_A_PAPERS_BODY = (
    "developed_by",
    "based_on",
    "succeeds",
    "has_architecture",
    "has_params",
    "trained_on",
    "released_on",
    "licensed_under",
)


def extract_claims(document: Document, extractor: "Extractor") -> tuple[Claim, ...]:
    quoter = Quoter(document, extractor.version)
    sentences = prose_sentences(document, front_matter_end(document))
    if document.kind in ("paper", "abstract"):
        return _best_quotes(_paper_claims(quoter, sentences, extractor))
    is_short = len(document.text) <= SHORT_TEXT
    sentences = _read(sentences, extractor, lambda sentence: is_short or has_any_cue(sentence.text))
    if document.kind == "card" and document.subject:
        return _best_quotes(_card_claims(quoter, sentences, extractor))
    subject = Subject(document.subject, "ORG", is_only_one=True) if document.subject else None
    return _best_quotes(_relation_claims(quoter, _with_pronouns(sentences, subject, extractor)))


def _card_claims(quoter: Quoter, sentences: list[Sentence], extractor: "Extractor") -> Iterator[Claim]:
    document = quoter.document
    model = parse_model(document.subject)
    subject = None if is_copy(document) else Subject(model.name, "MODEL", is_only_one=True)

    def own(name: str) -> Mention | None:
        named = parse_model(name)
        is_own = subject and named.key == model.key and named.owner in ("", model.owner)
        return Mention(Kind.MODEL, document.subject) if is_own else None

    stated = list(card_claims(quoter))
    yield from stated
    # The fields are exact where the prose is loose.
    settled = {claim.predicate for claim in stated} & {Predicate.BASED_ON, Predicate.LICENSED_UNDER}
    for claim in _relation_claims(quoter, _with_pronouns(sentences, subject, extractor), own):
        if not (claim.predicate in settled and claim.subject.name == document.subject):
            yield claim


def _paper_claims(quoter: Quoter, sentences: list[Sentence], extractor: "Extractor") -> Iterator[Claim]:
    """The opening says what the paper introduces, and that decides which later sentences are worth reading."""
    sentences = _read(
        sentences, extractor, lambda each: each.in_opening and _may_introduce(each, quoter.document.title)
    )
    introduced = find_introduced(quoter.document, sentences)
    own_name = introduced.pattern if introduced else None
    sentences = _read(sentences, extractor, lambda each: _may_hold_fact(each.text, own_name))
    if introduced is None:
        yield from _relation_claims(quoter, sentences)
        return
    model = OwnModel(introduced, find_affiliations(quoter.document, introduced.name), quoter)
    sentences = _with_pronouns(sentences, Subject(introduced.name, "MODEL", is_only_one=False), extractor)
    yield from model.claims(sentences)
    for claim in _relation_claims(
        quoter, sentences, lambda name: model.mention(name) if introduced.covers(name) else None
    ):
        if not (claim.predicate in model.settled and introduced.covers(claim.subject.name)):
            yield claim


def _may_introduce(sentence: Sentence, title: str) -> bool:
    has_title_name = title.partition(" ")[0].rstrip(":") in sentence.text
    return has_title_name or is_experiment(sentence.text) or has_any_cue(sentence.text)


def _may_hold_fact(text: str, own_name: re.Pattern[str] | None) -> bool:
    """For a sentence in a paper's body. An experiment matters only where it may give the new model's base."""
    if not is_whole_sentence(text):
        return False
    if own_name and own_name.search(text):
        return has_any_cue(text)
    if is_experiment(text):
        return own_name is not None and may_name_a_model(text) and has_any_cue(text, ["based_on"])
    return may_name_a_model(text) and has_any_cue(text, _FROM_A_PAPERS_BODY)


def _relation_claims(
    quoter: Quoter, sentences: list[Sentence], own: Callable[[str], Mention | None] = lambda _: None
) -> Iterator[Claim]:
    reader = RelationReader(quoter, sentences, own)
    return (claim for sentence in sentences for claim in reader.claims(sentence))


def _read(sentences: list[Sentence], extractor: "Extractor", is_wanted: Callable[[Sentence], bool]) -> list[Sentence]:
    """Put those that are wanted, and may name something, through the models."""
    unread = (sentence for sentence in sentences if not sentence.is_read and may_name_something(sentence.text))
    texts = list(dict.fromkeys(sentence.text for sentence in unread if is_wanted(sentence)))
    found = dict(zip(texts, extractor.annotate(texts), strict=True))
    return [
        sentence._replace(annotation=found[sentence.text], is_read=True) if sentence.text in found else sentence
        for sentence in sentences
    ]


def _with_pronouns(sentences: list[Sentence], subject: Subject | None, extractor: "Extractor") -> list[Sentence]:
    result: list[Sentence] = []
    for sentence in sentences:
        found = has_pronoun(sentence.text) and resolved(sentence, result[-1] if result else None, subject)
        if found and has_any_cue(sentence.text):
            start, text = found
            sentence = sentence._replace(start=start, annotation=extractor.annotate([text])[0], is_read=True)
        result.append(sentence)
    return result


def _best_quotes(claims: Iterable[Claim]) -> tuple[Claim, ...]:
    """A document counts once however often it repeats itself, so keep only its surest quotes for each statement."""
    statements: dict[object, dict[int | None, Claim]] = {}
    for claim in claims:
        value = identify(claim.value.kind, claim.value.name).key if isinstance(claim.value, Mention) else claim.value
        statements.setdefault((claim.subject, claim.predicate, value), {}).setdefault(claim.start, claim)
    return tuple(
        claim
        for same in statements.values()
        for claim in sorted(same.values(), key=lambda each: (-each.trust, -each.confidence))[:_QUOTES_FOR_A_FACT]
    )
