"""What a model card states in its `field: value` lines: its front matter, and the Hub's template below it."""

import re
from collections.abc import Iterator

from llmkg.ml.reading.sentence import Quoter
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify, is_name
from llmkg.schema.organizations import maker_of_account, split_organizations
from llmkg.schema.values import Claim, Document, Mention, Value
from llmkg.schema.vocabulary import Derivation, Kind, Predicate, Trust

_FRONT_MATTER = re.compile(
    r"(?:(?:model|license|license_name|base_model|base_model_relation|datasets|pipeline_tag): .*\n?)*"
)
_FIELD = re.compile(r"^(\w+): (.+)$", re.MULTILINE)
_DEVELOPER = re.compile(
    r"^(?:Developed by|Model developers?|Developers?)(?: ?:|\t) ?(.{2,120}?)\.?$", re.I | re.MULTILINE
)
_QUANTIZED = re.compile(
    r"[-_.](?:gguf|ggml|gptq|awq|exl2|bnb|mlx|fp8|int[48]|\d-?bits?|[\d.]+bpw|q\d_\w+)(?![a-z])", re.I
)
_HUB_ID = re.compile(r"[A-Za-z0-9][\w.-]*(?:/[\w.-]+)?")
_FIELD_CONFIDENCE = 0.95


def is_copy(document: Document) -> bool:
    """A quantised copy or a re-upload mostly repeats the original's card, whose "this model" means the original."""
    model = parse_model(document.subject)
    bases = [parse_model(line[2]) for line in _field_lines(document) if line[1] == "base_model"]
    return _is_quantized(document) or any(base.key == model.key and base.owner != model.owner for base in bases)


def _is_quantized(document: Document) -> bool:
    is_stated = any(line.groups() == ("base_model_relation", "quantized") for line in _field_lines(document))
    return is_stated or bool(_QUANTIZED.search(document.subject))


def _field_lines(document: Document) -> list[re.Match[str]]:
    return list(_FIELD.finditer(document.text, endpos=front_matter_end(document)))


def front_matter_end(document: Document) -> int:
    found = _FRONT_MATTER.match(document.text)
    return found.end() if found and document.kind == "card" else 0


def card_claims(quoter: Quoter) -> Iterator[Claim]:
    document = quoter.document
    model, parsed = Mention(Kind.MODEL, document.subject), parse_model(document.subject)
    lines, is_original = _field_lines(document), not is_copy(document)
    fields = {line[1]: line[2] for line in lines}

    def claim(predicate: Predicate, value: Value, line: re.Match[str], derivation: Derivation | None = None) -> Claim:
        return quoter.claim(model, predicate, value, line.span(), Trust.CURATED, _FIELD_CONFIDENCE, derivation)

    maker = maker_of_account(parsed.owner)
    for line in lines:
        field, value = line.groups()
        if field == "model":
            yield claim(Predicate.NAMED, None, line)
            if maker and is_original:
                yield claim(Predicate.DEVELOPED_BY, Mention(Kind.ORGANIZATION, maker), line)
        elif field == ("license_name" if fields.get("license") == "other" else "license"):
            if is_name(Kind.LICENSE, value):
                yield claim(Predicate.LICENSED_UNDER, Mention(Kind.LICENSE, value), line)
        elif field == "base_model" and _HUB_ID.fullmatch(value) and value.lower() != document.subject.lower():
            if is_name(Kind.MODEL, value):
                bases = sum(other[1] == field for other in lines)
                yield claim(Predicate.BASED_ON, Mention(Kind.MODEL, value), line, _derivation(document, fields, bases))
        elif field == "datasets" and _HUB_ID.fullmatch(value) and is_name(Kind.DATASET, value) and is_original:
            yield claim(Predicate.TRAINED_ON, Mention(Kind.DATASET, value), line)
        elif field == "pipeline_tag" and identify(Kind.TASK, value).display:
            yield claim(Predicate.USED_FOR, Mention(Kind.TASK, value.replace("-", " ")), line)
    # Under a Hub id only the account can vouch for a developer: anybody can paste the line.
    if not parsed.owner and (developers := _DEVELOPER.search(document.text)):
        for name in split_organizations(developers[1]):
            if is_name(Kind.ORGANIZATION, name) and "[" not in name and len(name.split()) < 7:
                yield claim(Predicate.DEVELOPED_BY, Mention(Kind.ORGANIZATION, name), developers)


def _derivation(document: Document, fields: dict[str, str], bases: int) -> Derivation | None:
    stated = fields.get("base_model_relation")
    if stated in tuple(Derivation):
        return Derivation(stated)
    return Derivation.MERGE if bases > 1 else Derivation.QUANTIZED if _is_quantized(document) else None
