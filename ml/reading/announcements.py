"""The names that a paper announces as its own work, in its title and its opening, with what it calls each."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llmkg.ml.reading.sentence import Sentence
from llmkg.schema.names import is_name
from llmkg.schema.spelling import squash
from llmkg.schema.vocabulary import Kind

_FIRST_WORD = r"(?:[A-Z]|[a-z][\w.-]*?[A-Z\d]|\d+[A-Za-z]{2})(?:[\w+]|[-.](?=\w))*"
_NEXT_WORD = r" (?:[A-Z](?:[\w+]|[-.](?=\w))*|v?\d[\w.]*(?<!\.)(?:-\w+)*(?! ?(?:billion|million|param))|mini\b)"
_NAME = rf"[“\"‘']?(?P<name>{_FIRST_WORD}(?:{_NEXT_WORD}){{0,3}}|[a-z][a-z-]{{2,}}(?=[,”\"] an? ))(?![\w-])[”\"’']?"
_WE = r"(?:\b[Ww]e|\b(?:[Tt]his|[Oo]ur) (?:technical |short )?(?:paper|work|report|study|article|thesis|card))"
_VERBS = (
    r"introduc|present|propos|releas|develop|train|pre-?train|buil[dt]|creat|open.sourc|unveil|describ|announc|launch"
)
_LEAD_IN = rf"(?:{_WE}(?: [\w-]+,?){{0,3}}?|\b(?:and|to|by)(?! open))"
_ANNOUNCES = rf"{_LEAD_IN} (?P<verb>{_VERBS})(?:e|es|s|ed|ing)?(?: and (?:\w+ )?[\w-]+)?"
_PHRASE = r"(?:[^.;:()]|\.(?=\d))"
_FORMS = [
    re.compile(pattern)
    for pattern in (
        rf"{_ANNOUNCES}:? (?:the |our |an? (?=\S+ model))?(?:new )?{_NAME}",
        rf"\b(?:development|introduction|(?:first|open|public) release) of {_NAME}(?=, an? )",
        rf"(?:\b(?:result(?:s|ing|ed)? in|result,|result is|yield(?:s|ing)|obtain|produce)|^Introducing) {_NAME}(?=,)",
        rf"{_NAME}(?=(?:,| refers to| denotes| is) our (?:[\w-]+ ){{0,5}}(?:model|LLM))",
        rf"(?P<before>{_PHRASE}{{3,140}}?)(?: \(\w+\))?,? \(?(?:(?:which|that) we (?:call|name|dub|term|refer to"
        rf"|denote)|called|named|dubbed|termed|coined|denoted|referred to)(?: as)?(?: the)? {_NAME}",
        rf"\b[Ww]e (?:call|name|dub|term|refer to) (?P<before>(?:the|our|this|these) [\w -]{{3,50}}?)(?: as)?(?: the)?"
        rf" (?:[“\"][^”\"]+[”\"] \()?{_NAME}",
        rf"{_ANNOUNCES} (?P<beside>(?:an?|the|our) {_PHRASE}{{3,90}}?)(?:,|:| ?[-–—])(?: namely,?)? {_NAME}"
        r"(?=[,.;]| \(| that| which)",
        rf"{_ANNOUNCES} (?P<beside>(?:an?|the) {_PHRASE}{{3,90}}?) \((?P<name>{_FIRST_WORD})\)",
        rf"\b(?:[Oo]ur|[Tt]he resulting|[Tt]he final) (?P<beside>(?:[a-z\d][\w.-]* ){{0,4}}(?:models?|LLMs?|family)),? "
        rf"{_NAME}",
    )
]
_FIRST_PERSON = re.compile(rf"{_WE}\b|\b[Oo]ur\b|^Introducing|\bresult")
_EARLIER_WORK = re.compile(
    r"\b[Ww]e (?:have |had )?(?:previously|earlier) |\b[Ii]n (?:our )?(?:previous|prior) work, we "
)
_INTERVENING = re.compile(r" (?:on|using|from|by|against|across|between|like|including|such as|than) ")
_TITLE = re.compile(
    r"(?:Introducing |The )?(?P<name>[^\s:]+(?: [^\s:]+){0,3}?)"
    r"(?P<family> (?:[Ff]amily|[Ss]eries|Herd) of [\w -]+| Series| Model Family| Models?)?"
    r"(?:(?P<report>:? (?i:technical report|tech report|system card|model card))|\s?(?::| [-–—] )\s?(?P<rest>.+)|$)"
)
_APPOSITION = re.compile(
    r"[”\"’]?(?: \([^()]*\))?(?:(?:,? and|,) [A-Z][\w.-]*){0,3}(?: series| family| models?)?"
    r"(?:: [A-Z][\w -]+)?(?:,| ?[-–—:]|,? (?:which )?(?:is|are|refers to|denotes)) ?(?=(?:an?|the|our|new|one of|two"
    r"|three|\d\w*,?) )(.{3,200})"
)
_SHORT_FORM = re.compile(rf"[”\"]? \(({_FIRST_WORD})\)")
_TRAILING_WORDS = re.compile(r"(?: (?:Series|Family|LLMs|Technical|Report|A|An|The|We|In|It))+$")
_LONGEST_SENTENCE = 1_000


class Announcement(NamedTuple):
    name: str
    description: str
    span: tuple[int, int]
    short_form: str = ""


class TitleName(NamedTuple):
    name: str
    subtitle: str
    is_report: bool
    """Only a model has a technical report, a card or a family named after it."""


def title_name(title: str) -> TitleName | None:
    found = _TITLE.match(title)
    return TitleName(found["name"], found["rest"] or "", bool(found["report"] or found["family"])) if found else None


def description_after(text: str, offset: int) -> str:
    """What follows a name as "X, a ..." or "X is a ..."."""
    found = _APPOSITION.match(text, offset)
    return found[1] if found else ""


def announcements_in(sentence: Sentence, title: str) -> Iterator[Announcement]:
    text = sentence.text[:_LONGEST_SENTENCE]
    if not _FIRST_PERSON.search(text) or _EARLIER_WORK.search(text):
        return
    for form in _FORMS:
        for found in form.finditer(text):
            parts, end = found.groupdict(), found.end("name")
            name = _TRAILING_WORDS.sub("", found["name"])
            # In "an analysis based on the latest model, Llama" the name is not what is announced.
            if _INTERVENING.search(parts.get("beside") or "") or text.startswith(("’s", "'s"), end):
                continue
            before = re.sub(
                rf"^.*\b(?:{_VERBS})(?:e|es|s)? (?=an? )", "", parts.get("before") or parts.get("beside") or ""
            )
            description = description_after(text, end) or before
            # "We train Llama on ..." uses a model; "We train Corvid, a ..." introduces one.
            is_use = not description and re.match("train|pre-?t|buil|creat|descr", parts.get("verb") or "")
            if (not is_use or squash(title).startswith(squash(name))) and is_name(Kind.MODEL, name):
                noun = re.match(r" (?:[a-z]+|LLMs)\b", text[end:])  # "the Corvid benchmark"
                short = _SHORT_FORM.match(text, end)
                yield Announcement(
                    name, description or (noun[0] if noun else ""), sentence[:2], short[1] if short else ""
                )
