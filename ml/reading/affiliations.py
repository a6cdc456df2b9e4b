"""The organizations behind a paper, from its authors' block and footnotes, or failing those from its links."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from llmkg.schema.names import identify, is_name
from llmkg.schema.organizations import maker_of_account, split_organizations
from llmkg.schema.places import country_name
from llmkg.schema.spelling import squash
from llmkg.schema.values import Document
from llmkg.schema.vocabulary import Kind

_MARK = r"[⁰¹²³⁴⁵⁶⁷⁸⁹*∗†‡§¶⋄◇◆♢♦♠♣♡♥⋆★☆△▲‖♯♮♭αβγδ]"
_PIECE = re.compile(
    rf"(?P<mark>(?:{_MARK}[,:. ]*)+|(?<![\w.-])\d\d?(?:,\d)* ?(?=[A-Z][A-Za-z]))?"
    rf"(?P<words>(?:(?!{_MARK}| \d\d? ?[A-Z][A-Za-z])[^\t;|·•\n])+)"
)
_NUMBERED = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹]")
_WRAPPED = re.compile(r"[^\W\d⁰¹²³⁴⁵⁶⁷⁸⁹][^@]*[⁰¹²³⁴⁵⁶⁷⁸⁹] ?[A-Z]")
_ADDRESS = re.compile(r"[{(\[][^{}()]*[})\]] ?@\S+|\S+@\S+|(?:https?://|www\.)\S+")
_REMARK = re.compile(
    r"\b(?:work(?:ed)? (?:was |partly |partially )?(?:done|performed|conducted|completed|while|during)"
    r"|intern(?:ship)?s?\b|current(?:ly)?|now at|formerly|previously|while|during|correspond\w+|e-?mails?|contact"
    r"|support\w*|fund(?:ed|ing)|available|supervis\w+|advis\w+|conference|proceedings|workshop|journal|copyright"
    r"|licen[sc]e\w*|independent|leads?\b|leaders?\b|authors?\b|contribut\w+|project\b)",
    re.IGNORECASE,
)
_PROSE = re.compile(r"\b(?:[Ww]e|[Oo]ur|is|are|was|were|see|See|et al|Editor|can|this|This|that|which)\b")
_OTHER_EMPLOYERS = re.compile(r"(?:Current|Present|New) (?:affiliation|address|employer)")
_SENTENCE_END = re.compile(r"(?<=[a-zA-Z]{2})(?<!Inc)(?<!Co)(?<!Dept)(?<!Univ)(?<!St)\. ")
_UNIVERSITY = re.compile(r"universi[td]|polytechni|politecnico|\bacademy of|hochschule|\b[ée]cole\b", re.IGNORECASE)
_INSTITUTE = re.compile(r"\b(?:institut[eo]?|college|hospital|foundation)\b", re.IGNORECASE)
_COMPANY = re.compile(
    r"\b(?:Inc|Ltd|LLC|GmbH|Corp|Corporation|Company|Co|Technologies|Group|Research|Labs?|Laborator(?:y|ies)|Systems"
    r"|Cent(?:er|re))\b|(?<=\w)[ .-]?AI\b|\.ai\b"
)
_DEPARTMENT = re.compile(
    r"^(?:the )?(?:department|dept|school|faculty|college|division|graduate|chair|program|master|cent(?:er|re) (?:for"
    r"|of))\b|\bkey lab|\b(?:department|school of|engineering research)\b",
    re.IGNORECASE,
)
_TEAM = re.compile(r"\bteam\b", re.IGNORECASE)
_CAMPUS = re.compile(
    r"(?i:university of (?:california|illinois|maryland|massachusetts|texas|wisconsin|north carolina))$"
)
_ACCOUNT = re.compile(r"(?:github\.com|huggingface\.co|hf\.co)/ ?(?:collections/ ?)?([\w.-]+)(?:/ ?[\w./-]+)?")
_DOMAIN = re.compile(r"(?:@|https?://)(?:[\w-]+\.)*?([\w-]+)\.(ai|com|org|net|io|co|cn)\b(?!\.\w)(\S*)")
_HOSTS = frozenset(
    ("github", "huggingface", "hf", "gmail", "outlook", "hotmail", "qq", "arxiv", "modelscope", "openreview")
)
_LONGEST_NAME_WORDS = 9
_LINKS_WITHIN = 12_000


class Affiliation(NamedTuple):
    name: str
    span: tuple[int, int]


def find_affiliations(document: Document, model: str) -> list[Affiliation]:
    pieces = list(_pieces(document))
    domains = {squash(found[1]) for a, b in document.affiliations for found in _DOMAIN.finditer(document.text[a:b])}
    found = [
        Affiliation(name, span)
        for (words, is_marked, span), following in zip(pieces, [*pieces[1:], None], strict=False)
        if is_marked or not (following and _is_lab_of(words, *following[:2]))
        for name in _organizations(words, is_marked, domains - _HOSTS)
    ]
    found = found or list(_inside_lines(pieces)) or list(_linked(document, model))[:1] or list(_teams(pieces))[:1]
    return list({identify(Kind.ORGANIZATION, each.name).key: each for each in reversed(found)}.values())[::-1]


def _is_listed(name: str) -> bool:
    return bool(name) and identify(Kind.ORGANIZATION, name).display is not None


def _is_lab_of(words: str, next_words: str, is_next_marked: bool) -> bool:
    """A research group on the line above its department."""
    is_unit = re.search(r"\b(?:Lab|Laboratory|Group|Cent(?:er|re))\b", words) and not _listed_within(words)
    return bool(is_unit and not is_next_marked and _UNIVERSITY.search(next_words) and not _UNIVERSITY.search(words))


def _unwrapped(document: Document) -> list[tuple[int, int]]:
    """The affiliation lines, joined where a row of numbered affiliations breaks in the middle of one."""
    spans: list[tuple[int, int]] = []
    for start, end in document.affiliations:
        above = document.text[slice(*spans[-1])] if spans and spans[-1][1] + 1 == start else ""
        if _NUMBERED.match(above) and _NUMBERED.search(above, 2) and _WRAPPED.match(document.text, start, end):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _pieces(document: Document) -> Iterator[tuple[str, bool, tuple[int, int]]]:
    """The text between one mark and the next, whether a mark leads it as it does an affiliation, and its span."""
    for start, end in _unwrapped(document):
        line = document.text[start:end].replace("\n", " ")
        # In a row of authors each mark follows a name; in a row of affiliations it comes first.
        marks_lead = bool((first := _PIECE.match(line)) and first["mark"])
        for piece in _PIECE.finditer(line, 0, aside.start() if (aside := _OTHER_EMPLOYERS.search(line)) else len(line)):
            words = _SENTENCE_END.split(_ADDRESS.sub("", piece["words"]))[0].strip(" ,:")
            if words and not _REMARK.search(words) and not _PROSE.search(words):
                is_numbered = marks_lead and bool(re.search(r"[\d⁰¹²³⁴⁵⁶⁷⁸⁹]", piece["mark"] or ""))
                span = (start + piece.start(), start + piece.start() + len(piece[0].rstrip()))
                yield re.sub(r"(?<!Inc)(?<!Ltd)\.$", "", words), is_numbered, span


def _organizations(words: str, is_marked: bool, domains: set[str]) -> list[str]:
    """Of "Lab, Department, University, City", the university; of a plain list, each one."""
    parts = _parts(words)
    listed = [part for part in parts if _is_listed(part)]
    listed = [part for part in listed if not _TEAM.search(part)] or listed
    parts = [part for part in parts if part not in listed and _may_be_name(part)]
    universities = [part for part in parts if _UNIVERSITY.search(part)]
    if listed or universities:
        return listed + [_university(name) for name in universities]
    if is_marked and _TEAM.search(words) and (within := _listed_within(words)):
        return within[:1]
    parts = [part for part in parts if not _DEPARTMENT.search(part) and not _TEAM.search(part)]
    for pattern in (_INSTITUTE, _COMPANY):
        if named := [part for part in parts if pattern.search(part) and not part.islower()]:
            return _listed_within(named[-1]) or named[-1:]
    at_domain = [part for part in parts if squash(part) in domains]
    return at_domain or (parts[:1] if is_marked and parts and parts[0][0].isupper() else [])


def _parts(words: str) -> list[str]:
    parts: list[str] = []
    for part in split_organizations(words):
        if parts and _CAMPUS.search(parts[-1]) and not country_name(part):
            parts[-1] += f", {part}"
        else:
            parts.append(part)
    return parts


def _may_be_name(part: str) -> bool:
    words = part.split()
    is_phrase = sum(word.islower() and len(word) > 3 for word in words) > 1 and not part.islower()
    is_short = len(words) <= _LONGEST_NAME_WORDS
    return is_short and not is_phrase and not country_name(part) and is_name(Kind.ORGANIZATION, part)


def _university(name: str) -> str:
    name = re.sub(r"^.*\b(?:Department|School|Faculty|Lab\w*)\b.* (?:at|-|–) (?:the )?(?=.*Universit)", "", name)
    return re.sub(r"\b(?!of\b|and\b)[a-z]", lambda letter: letter[0].upper(), name) if name.islower() else name


def _listed_within(words: str) -> list[str]:
    """The longest runs of words that the alias table knows: "GenAI at Meta", "Tongyi Lab Alibaba Group"."""
    tokens = re.findall(r"[^\s,()@]+", words)
    found, first = [], 0
    while first < len(tokens):
        last = next((last for last in range(len(tokens), first, -1) if _is_listed(" ".join(tokens[first:last]))), 0)
        if last:
            found.append(" ".join(tokens[first:last]))
        first = last or first + 1
    return found


def _inside_lines(pieces: list[tuple[str, bool, tuple[int, int]]]) -> Iterator[Affiliation]:
    for words, _, span in pieces:
        if len(words.split()) <= 4 and "," not in words:
            account = maker_of_account(words)
            yield from (Affiliation(name, span) for name in ([account] if account else _listed_within(words)))


def _linked(document: Document, model: str) -> Iterator[Affiliation]:
    """The owner of a link that is in the authors' block, or that leads to the model."""
    family = re.split(r"[^a-z]", model.lower())[0]

    def is_own(link: re.Match[str], path: str) -> bool:
        in_block = any(start <= link.start() < end == link.end() for start, end in document.affiliations)
        return in_block or (len(family) > 2 and family in path.lower())

    for link in _ACCOUNT.finditer(document.text, endpos=_LINKS_WITHIN):
        if (maker := maker_of_account(link[1])) and is_own(link, link[0]):
            yield Affiliation(maker, link.span())
    for link in _DOMAIN.finditer(document.text, endpos=_LINKS_WITHIN):
        names = [name for name in (f"{link[1]} {link[2]}", link[1]) if _is_listed(name)]
        if names and link[1] not in _HOSTS and is_own(link, link[3]):
            yield Affiliation(identify(Kind.ORGANIZATION, names[0]).display or names[0], link.span())


def _teams(pieces: list[tuple[str, bool, tuple[int, int]]]) -> Iterator[Affiliation]:
    for words, _, span in pieces:
        yield from (Affiliation(part, span) for part in _parts(words) if _TEAM.search(part) and _may_be_name(part))
