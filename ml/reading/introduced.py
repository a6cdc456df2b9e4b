"""Which model a paper or abstract introduces, if any.

Papers announce methods, benchmarks and systems in the same words as models ("We present X, a ..."), so each name
that is announced is weighed by what the paper calls it, how it is used, and what the tagger makes of it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from llmkg.ml.reading.sentence import Sentence
from llmkg.schema.names import identify, is_name
from llmkg.schema.spelling import squash
from llmkg.schema.values import Document
from llmkg.schema.vocabulary import Kind

_FIRST_WORD = r"(?:[A-Z]|[a-z][\w.-]*?[A-Z\d]|\d+[A-Za-z]{2})(?:[\w+]|[-./](?=\w))*"
_NEXT_WORD = r" (?:[A-Z](?:[\w+]|[-.](?=\w))*|v?\d[\w.]*(?<!\.)(?:-\w+)*(?! ?(?:billion|million|param))|mini\b)"
_NAME = rf"[“\"‘']?(?P<name>{_FIRST_WORD}(?:{_NEXT_WORD}){{0,3}}|[a-z]{{3,}}(?=[,”\"] an? ))(?![\w-])[”\"’']?"
_WE = r"(?:\b[Ww]e|\b[Tt]his (?:technical |short )?(?:paper|work|report|study|article|thesis|card))"
_VERBS = (
    r"introduc|present|propos|releas|develop|train|pre-?train|buil[dt]|creat|open.sourc|unveil|describ|announc|launch"
)
_ANNOUNCES = (
    rf"(?:{_WE}(?: [\w-]+,?){{0,3}}?|\b(?:and|to)) (?P<verb>{_VERBS})(?:e|es|s|ed|ing)?(?: and (?:\w+ )?[\w-]+)?"
)
_ANNOUNCEMENTS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ANNOUNCES}:? (?:the |our )?(?:new )?{_NAME}",
        rf"{_ANNOUNCES} (?P<before>(?:an?|the|our) [^.;:()]{{3,120}}?)(?:,|:| ?[-–—]) {_NAME}(?=[,.;]| \(| that| which| [⁰¹²³⁴⁵])",
        rf"{_ANNOUNCES} (?P<before>[^.;:()]{{3,90}}?) \((?P<name>{_FIRST_WORD})\)",
        rf"(?P<before>[^.;:]{{3,140}}?),? \(?(?:(?:which|that) we (?:call|name|dub|term|refer to as|denote(?: as)?)"
        rf"|called|named|dubbed|termed|coined|denoted(?: as)?|referred to as|namely,?)(?: as)?(?: the)? {_NAME}",
        rf"\b[Ww]e (?:call|name|dub|term|refer to) (?P<before>(?:the|our|this|these) [\w -]{{3,50}}?)(?: as)?(?: the)?"
        rf" (?:[“\"][^”\"]+[”\"] \()?{_NAME}",
        rf"\b(?:[Oo]ur|[Tt]he resulting|[Tt]he final) (?P<before>(?:[\w.-]+ ){{0,4}}(?:models?|LLMs?|family)),? \(?{_NAME}",
        rf"\b(?:result(?:s|ing|ed) in|yield(?:s|ing)|Introducing) {_NAME}(?=, an? )",
        rf"{_NAME}(?=, our (?:[\w-]+ ){{0,5}}(?:model|LLM))",
    )
]
_FIRST_PERSON = re.compile(rf"{_WE}\b|\b[Oo]ur\b|^Introducing")
_TITLE_NAME = re.compile(
    r"(?:Introducing |The )?(?P<name>[^\s:]+(?: [^\s:]+){0,3}?)(?: (?:[Ff]amily|[Ss]eries|Herd) of [\w ]+| Series)?"
    r"(?:(?P<report>:? (?i:technical report|tech report|system card|model card))|\s?(?::| [-–—] )\s?(?P<subtitle>.+)|$)"
)
_APPOSITION = re.compile(
    r"[”\"’]?(?: ?[⁰¹²³⁴⁵⁶⁷⁸⁹])?(?: \([^()]*\))?(?: series| family| models)?(?:,| ?[-–—:]|,? (?:which )?(?:is|are)) ?"
    r"(?=(?:an?|the|our|one of|two|three) )(.{3,200})"
)
_COLLECTIVE = re.compile(
    r"^.*?\b(?:family|families|series|suite|collection|set|range|line|class|generation|herd|pair|group|one|addition) (?:of|to|in) ",
    re.IGNORECASE,
)
_PHRASE_END = re.compile(
    r" (?:that|which|for|with|to|of|in|on|by|from|via|through|where|whose|at|as|using|capable|built|able|specifically)\b"
    r"|[;:(]|\.(?!\w)",
    re.IGNORECASE,
)
_MODEL_NOUN = re.compile(
    r"(?:models?|\w{0,3}LMs?|transformers?|(?:en|de)coders?|chatbots?|assistants?|\w*BERT|MoE|checkpoints?|embeddings)",
    re.IGNORECASE,
)
_VERSION_NOUN = re.compile(r"variants?|versions?|modification|extension|successor", re.IGNORECASE)
_OTHER_NOUN = re.compile(
    r"(?:framework|method(?:ology)?|approach|benchmark|data ?set|corpus|corpora|technique|algorithm|system|platform|tool"
    r"|toolkit|library|pipeline|paradigm|strategy|metric|task|attack|defen[sc]e|mechanism|module|scheme|procedure|study"
    r"|survey|analysis|evaluation|protocol|environment|agent|solution|recipe|objective|loss|optimizer|engine|test(?:bed)?"
    r"|suite|resource|taxonomy|process|problem|interface|application|layer|adapter|plugin|tuning|prompting|decoding"
    r"|learning|workflow|challenge|game|simulator|score|measure|phenomenon|concept|setting|data|attention)(?:e?s)?",
    re.IGNORECASE,
)
_OTHER_FIELD = re.compile(
    r"(?:diffusion|generative|segmentation|detection|forecasting|series|graph|protein|vision|video|image|world|threat"
    r"|probabilistic|statistical|mathematical|computational|theoretical|causal|cost|action|network|learning|speech"
    r"|recommendation|prediction|classification|surrogate|bayesian|topic|TTS|ASR)(?: foundation| generation)? models?\b",
    re.IGNORECASE,
)
_LANGUAGE_MODEL = re.compile(r"(?i:language(?: [\w-]+){0,2} model)|\b\w{0,3}LMs?\b|BERT|\bNLP\b|(?i:natural language)")
_CITATION = r" ?(?:\([A-Z][^()]{2,60}\d{4}[a-z]?[;)]|\[\d+[\],]|\[[A-Z][^\]]{2,40}\d{4})"
_SIZE_TAG = r"[- ]\(?(?:\d+x)?\d+(?:\.\d+)?[BbM]\b"
_TRAILING_WORDS = re.compile(r"(?: (?:Series|Family|Models?|LLMs?|Technical|Report|A|An|The|We|In|It))+$")
_ENOUGH = 5.0


class Announcement(NamedTuple):
    name: str
    description: str
    span: tuple[int, int]


@dataclass(frozen=True, slots=True)
class Introduced:
    name: str
    span: tuple[int, int]
    """Where the paper announces it."""
    confidence: float
    aliases: tuple[str, ...] = ()

    @property
    def pattern(self) -> str:
        """Matches its names and its variants' names up to their tags."""
        names = [_without_size(name) for name in (self.name, *self.aliases)]
        return rf"(?<![\w-])(?i:{'|'.join(map(_spelling, names))})(?![a-zA-Z]|\.?\d(?![\d.]*[BbM]\b))"

    def covers(self, name: str) -> bool:
        """Whether this names the model or one of its variants."""
        return bool(re.match(self.pattern, name))


def find_introduced(document: Document, sentences: list[Sentence]) -> Introduced | None:
    opening = [sentence for sentence in sentences if sentence.in_opening]
    if not any(_LANGUAGE_MODEL.search(text) for text in (document.title, *(each.text for each in opening))):
        return None
    title = _TITLE_NAME.match(document.title)
    announcements = [each for sentence in opening for each in _announcements(sentence)]
    if title and (first := next((each for each in opening if _uses(title["name"], each.text)), None)):
        announcements.append(Announcement(title["name"], "", (first.start, first.end)))
    by_name: dict[str, list[Announcement]] = {}
    for each in announcements:
        by_name.setdefault(squash(each.name), []).append(each)
    weighed = [(_weight(each, title, document, sentences), each[0]) for each in by_name.values()]
    weight, best = max(weighed, key=lambda pair: pair[0], default=(0.0, None))
    if best is None or weight < _ENOUGH:
        return None
    # "Corvid-7B-Chat" may outweigh "Corvid", but the paper introduces the family.
    families = [each for each_weight, each in weighed if each_weight >= _ENOUGH and _uses(each.name, best.name)]
    best = min(families or [best], key=lambda each: len(each.name))
    short = re.search(rf"{re.escape(best.name)} \(({_FIRST_WORD})\)", document.text[slice(*best.span)])
    aliases = (short[1],) if short and short[1][0] == best.name[0] and len(short[1]) > 3 else ()
    return Introduced(best.name, best.span, min(0.99, 0.8 + 0.03 * (weight - _ENOUGH)), aliases)


def _spelling(name: str) -> str:
    return "[- ]?".join(map(re.escape, re.findall(r"[^\W\d_]+|\d+(?:\.\d+)*|[^\s\w-]", name)))


def _without_size(name: str) -> str:
    return re.sub(rf"{_SIZE_TAG}.*", "", name) or name


def _uses(name: str, text: str) -> int:
    return len(re.findall(rf"(?<![\w-]){_spelling(name)}(?!\w|\.\d)", text, re.IGNORECASE * (not name.istitle())))


def _announcements(sentence: Sentence) -> Iterator[Announcement]:
    if not _FIRST_PERSON.search(sentence.text):
        return
    for pattern in _ANNOUNCEMENTS:
        for found in pattern.finditer(sentence.text[:1000]):
            name, rest = _TRAILING_WORDS.sub("", found["name"]), sentence.text[found.end("name") :]
            apposition = _APPOSITION.match(rest)
            before = found.groupdict().get("before") or ""
            description = apposition[1] if apposition else re.sub(rf"^.*\b(?:{_VERBS})(?:e|es|s)? ", "", before)
            # "We train Llama on ..." uses a model; "We train Corvid, a ..." introduces one.
            is_use = not description and re.match("train|pre|buil|creat|descr", found.groupdict().get("verb") or "")
            if not is_use and not rest.startswith(("’s", "'s")) and is_name(Kind.MODEL, name):
                yield Announcement(name, description or rest[:30].strip().partition(" ")[0], sentence[:2])


def _kind_weight(description: str) -> float:
    """By the noun that heads a description: "a family of open language *models* for code"."""
    description = re.sub(r"\([^()]*\)", "", description)
    for phrase in (_COLLECTIVE.sub("", description[:90]) + description[90:], description):
        phrase = _PHRASE_END.split(phrase, maxsplit=1)[0]
        head = ""
        for word in re.findall(r"[\w-]+,?", phrase):
            if head and (head.endswith(",") or re.fullmatch(r"[a-z-]+(?:ed|ing)|and", word)):
                if not _OTHER_NOUN.fullmatch(word):
                    break
            if any(noun.fullmatch(word.rstrip(",")) for noun in (_MODEL_NOUN, _VERSION_NOUN, _OTHER_NOUN)):
                head = word
        head = head.rstrip(",")
        if _OTHER_NOUN.fullmatch(head) or _OTHER_FIELD.search(phrase):
            return -3.0
        if head:
            return 1.0 if _VERSION_NOUN.fullmatch(head) else 3.0 if _LANGUAGE_MODEL.search(phrase) else 2.0
    return 0.0


def _weight(
    announcements: list[Announcement], title: re.Match[str] | None, document: Document, sentences: list[Sentence]
) -> float:
    name, text = announcements[0].name, document.text
    spelling = rf"(?<![\w-]){_spelling(name)}"
    uses, is_full_text = _uses(_without_size(name), text), len(text) > 10_000
    is_title = bool(title and squash(_without_size(title["name"])) == squash(_without_size(name)))
    is_announced = len(announcements) > bool(title and squash(title["name"]) == squash(name))
    if uses < (5 if is_full_text else 1 + (not is_announced)) or _is_listed_as_other(name):
        return 0.0
    defined = (
        _APPOSITION.match(each.text, found.end())
        for each in sentences[:60]
        for found in re.finditer(spelling, each.text)
    )
    descriptions = [each.description for each in announcements] + [found[1] for found in defined if found][:2]
    weight = next(filter(None, map(_kind_weight, descriptions)), 0.0)
    weight += 1.5 * is_announced + (1.0 if is_title else 0.5 * bool(_uses(name, document.title)))
    if title and is_title:
        weight += 2.0 * bool(title["report"]) + 0.5 * (_kind_weight(title["subtitle"] or "") > 0)
    sized = len(re.findall(rf"(?<![\w-]){_spelling(_without_size(name))}(?:-[A-Za-z]+)?{_SIZE_TAG}", text))
    scaled = len(re.findall(rf"{spelling}(?:-(?i:base|large|small|xl|chat|instruct)\b| models\b)", text))
    weight += 2.0 if sized + scaled >= (5 if is_full_text else 1) else 0.0
    weight += 1.5 * is_full_text * (identify(Kind.MODEL, name).display is not None)
    weight -= 5.0 * bool(re.search(spelling + _CITATION, text[:40_000]))  # somebody else's
    return weight + 4.0 * _share_tagged_as_model(name, sentences) - 1.5


def _is_listed_as_other(name: str) -> bool:
    is_other = any(identify(kind, name).display for kind in (Kind.DATASET, Kind.TASK, Kind.ARCHITECTURE))
    return (is_other and not identify(Kind.MODEL, name).display) or bool(re.fullmatch(r"\w?L?LMs?|AI|The|An?", name))


def _share_tagged_as_model(name: str, sentences: list[Sentence]) -> float:
    spelling = re.compile(rf"(?<![\w-]){_spelling(name)}(?![a-z])")
    uses = [(sentence, found.start()) for sentence in sentences for found in spelling.finditer(sentence.text)]
    tagged = sum(any(span.start <= at < span.end for span, _ in sentence.named("MODEL")) for sentence, at in uses)
    return tagged / len(uses) if uses else 0.0
