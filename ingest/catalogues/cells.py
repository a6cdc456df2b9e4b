"""Readers for the kinds of cell that many catalogues share."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta

from llmkg.ingest.catalogues.mapping import Row, Statement, without_footnotes
from llmkg.schema.dates import parse_date
from llmkg.schema.licences import licence_terms
from llmkg.schema.model_names import parse_model
from llmkg.schema.model_tokens import Role, tokenize
from llmkg.schema.names import identify, is_name
from llmkg.schema.organizations import split_organizations
from llmkg.schema.sizes import parse_size, parse_sizes
from llmkg.schema.values import Mention
from llmkg.schema.vocabulary import Access, Derivation, Kind, Predicate

Reader = Callable[[str, Row], Iterable[Statement]]

BILLION = 10**9
ESTIMATE = re.compile(r"rumou?r|leak|estimat|\best\b|guess|speculat|assum|probabl|reportedly", re.IGNORECASE)

_OTHER_KIND = re.compile(
    r"(?<![a-z])(?:(?:open|meta|eva-)?clip|siglip\d?|(?:intern)?vit|whisper|dall.?e|imagen|stable.diffusion|sdxl|flux"
    r"|veo|sora|tts|asr|embed(?:ding)?s?|rerank(?:er)?|bge|transcribe|dinov?\d?|resnet|convnext|nfnet|wav2vec|esm[c\d]?"
    r"|imagebind|(?:music|audio)gen)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_FULL_PRECISIONS = ("fp32", "fp16", "bf16")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[ ']\d{3})+|[1-9]\d{0,2}(?:\.\d{3}){2,}|\d\d?(?:,\d\d)+,\d{3}")
# A comma before one or two digits is a decimal one: a list has a space after its commas.
DECIMAL_COMMA = re.compile(r"([\d.' ]*\d),(\d\d?(?= ?\D*$)|\d{4,}$|\d+(?=[eE]))")
_SPREADSHEET_DAY_ZERO = date(1899, 12, 30)
_RUN_SETTING = re.compile(
    r"(?:[-_ ](?:x?high|low|minimal|(?:non?[- ]?)?thinking[-_ ]\d+k)|_(?:medium|\d+k)"
    r"| ?\((?:x?high|medium|low|free|fast|exacto|latest|(?:non?[- ]?)?(?:thinking|reasoning)[^()]*)\))$",
    re.IGNORECASE,
)
_LICENCE_SCOPE = re.compile(r"([^(),;]+)\(([^()]*\b(?:code|weights)\b[^()]*)\)", re.IGNORECASE)
_NON_COMMERCIAL = re.compile(r"non-?commercial|research[- ]only", re.IGNORECASE)
_NO_LICENCE = re.compile(r"(?:custom|non-?commercial|research[- ]only|suitable for)\b", re.IGNORECASE)
_CONTEXT = re.compile(r"(\d+(?:\.\d+)?) ?([km]?)(?: tokens)?", re.IGNORECASE)


def names_other_kind(name: str) -> bool:
    """Whether the name alone shows an image, speech or embedding model."""
    return _OTHER_KIND.search(name) is not None


def names_quantized_copy(name: str) -> bool:
    return any(tag.role is Role.PRECISION and tag.text not in _FULL_PRECISIONS for tag in tokenize(name).tags)


def without_run_setting(name: str) -> str:
    """`gpt-5-high` is gpt-5, asked to think longer."""
    return _RUN_SETTING.sub("", name)


def same_model(one: str, other: str) -> bool:
    """Whether two names are one model's. Hub ids of different owners are not."""
    a, b = parse_model(one), parse_model(other)
    return a.key == b.key and (a.owner == b.owner or not (a.owner and b.owner))


def model(name: str, makers: Iterable[str] = ()) -> Mention | None:
    name = without_footnotes(name)
    return Mention(Kind.MODEL, name, tuple(makers)) if is_name(Kind.MODEL, name) else None


def organizations(cell: str) -> list[str]:
    return [name for name in split_organizations(without_footnotes(cell)) if is_name(Kind.ORGANIZATION, name)]


def links(predicate: Predicate, kind: Kind, names: Iterable[str]) -> Iterator[Statement]:
    """One statement for each real entity among the names."""
    distinct = {identify(kind, name).key: name for name in map(str.strip, names) if is_name(kind, name)}
    return (Statement(predicate, Mention(kind, name)) for name in distinct.values())


def based_on(name: str, bases: Iterable[str], derivation: Derivation | None = None) -> Iterator[Statement]:
    parents = (base for base in bases if not same_model(name, base) and not names_other_kind(base))
    return (said._replace(derivation=derivation) for said in links(Predicate.BASED_ON, Kind.MODEL, parents))


def developers(cell: str, row: Row) -> Iterator[Statement]:
    return links(Predicate.DEVELOPED_BY, Kind.ORGANIZATION, organizations(cell))


def released(cell: str, row: Row) -> Iterator[Statement]:
    if re.fullmatch(r"[345]\d{4}(?:[.,]\d+)?", cell):  # a spreadsheet's count of days
        cell = str(_SPREADSHEET_DAY_ZERO + timedelta(int(cell[:5])))
    if when := parse_date(cell):
        yield Statement(Predicate.RELEASED, when)


def plain_number(cell: str) -> str:
    """A number as a spreadsheet in any locale saved it, written with a decimal point and no grouping."""
    cell = cell.lstrip("'")
    if decimal := DECIMAL_COMMA.match(cell):
        return re.sub(r"\D", "", decimal[1]) + "." + cell[decimal.start(2) :]
    whole, point, fraction = cell.rpartition(".") if cell.count(".") == 1 else (cell, "", "")
    return re.sub(r"\D", "", whole) + point + fraction if _GROUPED.fullmatch(whole) else cell


def sizes(unit: int = 1, predicate: Predicate = Predicate.PARAMS) -> Reader:
    def read(cell: str, row: Row) -> Iterator[Statement]:
        estimated = ESTIMATE.search(cell) is not None
        return (Statement(predicate, size, estimated=estimated) for size in parse_sizes(cell, unit))

    return read


def active_size(text: str, total: int | None) -> Iterator[Statement]:
    """The one count that a text calls active, as in "46.7B parameters, 12.9B active"."""
    number = r"(?<![\d.x])\d+(?:\.\d+)? ?(?:[BM]\b|[bm]illion)"
    pattern = rf"({number}) (?:param\w+ )?(?:are |for )?activ|activ\w+ param\w+: ({number})"
    found = {parse_size(match[1] or match[2]): match[0] for match in re.finditer(pattern, text)}
    if len(found) == 1:
        [(active, shown)] = found.items()
        if active and total and active < total:
            yield Statement(Predicate.ACTIVE_PARAMS, active, estimated=bool(ESTIMATE.search(text)), shown=shown)


def context_length(cell: str, row: Row) -> Iterator[Statement]:
    """One length in tokens. `32k` is 32,000: whether the writer meant 32,768 cannot be known."""
    if match := _CONTEXT.fullmatch(re.sub(r"(?<=\d)[,. ](?=\d{3}\b)", "", cell)):
        length = round(float(match[1]) * {"": 1, "k": 1_000, "m": 1_000_000}[match[2].lower()])
        if 64 <= length <= BILLION:
            yield Statement(Predicate.CONTEXT_LENGTH, length)


def licence(cell: str, row: Row) -> Iterator[Statement]:
    """A licence column, which may also hold a class ("proprietary") or a licence for the code alone."""
    cell = without_footnotes(cell).rstrip(".")
    if not (scoped := _LICENCE_SCOPE.findall(cell)):
        yield from _weights_licence(cell)
    for name, scope in scoped:
        if "weights" in scope.lower():
            yield from _weights_licence(name.strip())
        else:
            yield from code_licence(name.strip())


def code_licence(name: str) -> Iterator[Statement]:
    if known := identify(Kind.LICENSE, name).display:
        yield Statement(Predicate.CODE_LICENSE, known)


def _weights_licence(text: str) -> Iterator[Statement]:
    if re.fullmatch(r"propr\w+ary|closed(?:[- ]source)?", text, re.IGNORECASE):
        yield Statement(Predicate.OPEN_SOURCE, False)
    elif text.lower() == "unreleased":
        yield Statement(Predicate.ACCESS, Access.UNRELEASED)
    elif licence_terms(text):
        yield Statement(Predicate.LICENSED_UNDER, Mention(Kind.LICENSE, text))
    else:
        if _NON_COMMERCIAL.search(text):
            yield Statement(Predicate.COMMERCIAL_USE, False)
        # A long or listing cell is a remark about licences rather than the name of one.
        if not _NO_LICENCE.match(text) and len(text.split()) <= 7 and not re.search(r"[,;(]| with ", text):
            yield from links(Predicate.LICENSED_UNDER, Kind.LICENSE, [text])


def licence_of_weights(cell: str, row: Row) -> Iterator[Statement]:
    """For lists that write "proprietary" for closed models, so that any other licence means published weights."""
    statements = list(licence(cell, row))
    yield from statements
    if any(said.predicate in (Predicate.LICENSED_UNDER, Predicate.COMMERCIAL_USE) for said in statements):
        yield Statement(Predicate.OPEN_SOURCE, True)


def website(address: str) -> Iterator[Statement]:
    if re.fullmatch(r"https?://[^\s<>\"]{3,200}", address):
        yield Statement(Predicate.WEBSITE, address.rstrip("/"))
