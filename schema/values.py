"""What every source yields: a document, and the claims that it makes."""

from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple, Self

from llmkg.schema.vocabulary import Derivation, Kind, Predicate, Trust


@dataclass(frozen=True, slots=True)
class PartialDate:
    """A date known to the year, the month or the day."""

    year: int
    month: int | None = None
    day: int | None = None

    @classmethod
    def from_iso(cls, text: str) -> Self:
        return cls(*map(int, text.split("-")))

    @property
    def precision(self) -> str:
        return "day" if self.day else "month" if self.month else "year"

    @property
    def first_day(self) -> date:
        return date(self.year, self.month or 1, self.day or 1)

    def __str__(self) -> str:
        return "-".join(f"{part:02}" for part in (self.year, self.month, self.day) if part)


class Mention(NamedTuple):
    """An entity as a source writes it. A model's Hub id is written whole: `owner/name`."""

    kind: Kind
    name: str
    makers: tuple[str, ...] = ()
    """Whose model is meant, where the source is the model's own record: a catalogue's row, or the
    paper that introduces it. This tells namesakes apart; it claims no developer."""


Value = Mention | PartialDate | bool | int | str | None


@dataclass(frozen=True, slots=True)
class Claim:
    """One statement by one source."""

    subject: Mention
    predicate: Predicate
    value: Value
    quote: str
    extractor: str
    trust: Trust
    confidence: float = 1.0
    """That the source says this; how far the source is believed is `trust`."""
    extractor_version: str = "1"
    start: int | None = None
    end: int | None = None
    """For prose, `document.text[start:end]` is the quote."""
    page: int | None = None
    row: int | None = None
    estimated: bool = False
    derivation: Derivation | None = None
    score: float | None = None
    scored_on: PartialDate | None = None
    denied: bool = False
    """The user's correction that this is false."""


class Revision(NamedTuple):
    """Orders the revisions of one source, field by field."""

    version: int = 0
    stated: str = ""
    """An ISO date or time that the source gives for this revision."""
    modified: float = 0.0
    """The file's modification time, or the time of the download."""


@dataclass(frozen=True, slots=True)
class Document:
    """One source, with its cleaned text."""

    uri: str
    kind: str
    """paper, abstract, card, web, wikipedia, text, catalogue, table, starter or correction."""
    title: str = ""
    text: str = ""
    date: PartialDate | None = None
    identity: str = ""
    """`arxiv:2302.13971` or `hub:owner/name`, where several URIs are one source."""
    origin: str = ""
    """The publisher, such as `epoch`, where its several sources must count once."""
    revision: Revision = field(default=Revision())
    page_starts: tuple[int, ...] = ()
    """The offset in `text` of each page."""
    subject: str = ""
    """The model that a card describes, or the organization that an article does."""
    affiliations: tuple[tuple[int, int], ...] = ()
    """The span in `text` of each of a paper's affiliation lines."""
    fingerprint: str = ""
    """Of a file and all that read it. While it stays the same, the file need not be read again."""

    @property
    def id(self) -> str:
        return self.identity or self.uri


class Report(NamedTuple):
    """A source and all that it claims, which is written whole or not at all."""

    document: Document
    claims: tuple[Claim, ...]
    skipped: int = 0
    """How many junk or out-of-scope rows a catalogue held."""


class Failure(NamedTuple):
    """A file or service that could not be read."""

    source: str
    cause: str
