"""Choose the sentences that can hold a fact. Skipping the rest is both the main saving and a guard against debris."""

import re
from collections.abc import Iterator
from functools import lru_cache

from llmkg.ml.annotation import Annotation
from llmkg.ml.reading.sentence import Sentence
from llmkg.ml.sentences import sentence_spans
from llmkg.schema.names import identify
from llmkg.schema.values import Document
from llmkg.schema.vocabulary import Kind

OPENING_CHARACTERS = 9_000
"""About a paper's abstract and introduction, where it says what it introduces."""

_ABSTRACT = re.compile(r"^a ?bstract\b[.:—-]?\s*", re.IGNORECASE | re.MULTILINE)
_LAST_ABSTRACT_OFFSET = 20_000  # after pages of authors
_REFERENCES = re.compile(
    r"^(?:[\d.]+\s|=+ )?(?:r ?eferences|bibliography|works cited|literature cited)(?: =+)?:?(?:$|\s(?=\[1\]))",
    re.IGNORECASE | re.MULTILINE,
)
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_CITED_WORK = re.compile(
    r"arXiv preprint|\bIn Proceedings|\bProceedings of|\bURL http|\bdoi:|CoRR,? abs|^\[\d+\] |\bpages \d+[-–]\d"
    r"|\bpp\. \d|^(?:[A-Z][\w-]+, (?:[A-Z]\. ?)+[,;] )"
)
_AUTHOR_AND_YEAR = (
    r"(?!(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]*,)(?:(?:e\.g|see|cf)\W+)?[^\W\d][^\d()\[\];]{1,40}"
    r"(?:,| et al\.) (?:19|20)\d\d[a-z]?(?:[,;] ?(?:\d{4})?[a-z]?(?![\w]))*"
)
_MARKS_AND_CITATIONS = re.compile(
    rf"(?:^|(?<!10) )[⁰¹²³⁴⁵⁶⁷⁸⁹]+| ?\[\d+(?:[,;–-] ?\d+)*\]| [(\[]{_AUTHOR_AND_YEAR}(?:; {_AUTHOR_AND_YEAR})*[)\]]"
)
_NAME_LIKE = re.compile(
    r"(?<![.:]) \W?(?!(?:Table|Figure|Section|Appendix|L?LMs?)\b)[A-Z]|\b(?!L?LMs?\b)\w+[A-Z]|[a-zA-Z]-?\d|^\w+ (?:\d"
    r"|is |was |has |comes )"
)
_VERSIONED = re.compile(
    r"\b(?!Table|Fig|Sec|App|Eq|Step|Stage|Phase|Algorithm)[A-Za-z]*[A-Z][A-Za-z]*[ -]?[vV]?\d|\b[a-z]+-?\d"
)
_CAPITALISED = re.compile(r"\b[a-z]{0,2}[A-Z][\w-]+")
_ENGLISH = re.compile(r"\b(?:the|of|and|is|are|was|by|for|from|has|to|with|on|we|it)\b", re.IGNORECASE)
_OTHER_LANGUAGE = re.compile(
    r"\b(?:und|der|ist|von|wurde|nicht|ein|eine|est|une|les|été|pas|par|pour|por|que|fue|una|los|não|uma|foi|che|è|het"
    r"|een|niet|yang|dan)\b"
)
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1cff\u2e80-\ud7ff]")
_BARE_NUMBER = re.compile(r"(?<!\S)[-+±(]?\d[\d.,/%)]*(?!\S)")
_FORMULA = re.compile(r"[=∈∑∼≤≥→{}|\\\U0001d400-\U0001d7ff]")
_LAST_CLAUSE = re.compile(r"[,;]? (?:and|but|while) (?=[A-Z][^\s,]*(?: [A-Z\d][^\s,]*){0,3} (?:is|was|has) )")
_LONG_LIST = 12
_LONGEST_SENTENCE = 6_000


def prose_sentences(document: Document, body_start: int = 0) -> list[Sentence]:
    """The English sentences of the body, as yet unread: no authors' block, references, tables or formulas."""
    start, end = _body(document, body_start)
    sentences = []
    for first, last in _clause_spans(document.text[start:end]):
        text = document.text[start + first : start + last]
        is_credit = any(a <= start + first < b for a, b in document.affiliations)
        if not is_credit and len(text) <= _LONGEST_SENTENCE and not _CITED_WORK.search(text):
            text = _MARKS_AND_CITATIONS.sub("", text).strip()
            if _is_prose(text):
                sentences.append(Sentence(start + first, start + last, Annotation(text), first < OPENING_CHARACTERS))
    return sentences


def may_name_something(text: str) -> bool:
    return bool(_NAME_LIKE.search(text))


def may_name_a_model(text: str) -> bool:
    """Whether a word has a version or size, or is a model in the alias table."""
    return bool(_VERSIONED.search(text)) or any(map(_is_listed_model, _CAPITALISED.findall(text)))


def is_whole_sentence(text: str) -> bool:
    """As opposed to a heading, a chart's labels or a table's row."""
    return "\t" not in text and bool(re.search(r"[.:;,]\W?$", text[-2:]))


@lru_cache(maxsize=1 << 14)
def _is_listed_model(word: str) -> bool:
    return any(identify(Kind.MODEL, name).display for name in {word, word.partition("-")[0]})


def _clause_spans(text: str) -> Iterator[tuple[int, int]]:
    """Sentences, but a clause that follows a long list stands alone, since the list would drown it."""
    for start, end in sentence_spans(text):
        if text.count(",", start, end) > _LONG_LIST and (clause := _LAST_CLAUSE.search(text, start, end)):
            yield start, clause.start()
            start = clause.end()
        yield start, end


def _body(document: Document, start: int) -> tuple[int, int]:
    """What follows a paper's references is mostly prompts and generated samples, which state no facts."""
    text = document.text
    if document.kind == "paper" and (abstract := _ABSTRACT.search(text, endpos=_LAST_ABSTRACT_OFFSET)):
        start = abstract.end()
    for heading in _REFERENCES.finditer(text, start):
        # A table of contents has the heading too, but no works follow it.
        following = text[heading.end() : heading.end() + 1_500]
        if len(_YEAR.findall(following)) > len(following) // 750 and document.kind != "card":
            return start, heading.start()
    return start, len(text)


def _is_prose(text: str) -> bool:
    words = text.count(" ") + 1
    if words < 3 or text.count("\t") > 1 or text.endswith("?"):
        return False
    if len(_BARE_NUMBER.findall(text)) > max(3, words / 4) or len(_FORMULA.findall(text)) > 3:
        return False
    if len(_OTHER_SCRIPT.findall(text)) > len(text) / 10:
        return False
    return len(_OTHER_LANGUAGE.findall(text)) <= len(_ENGLISH.findall(text))
