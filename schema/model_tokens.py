"""Cut a model's name into its stem and the tags that mark a variant."""

import re
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from llmkg.schema.spelling import fold, is_word_character


class Role(IntEnum):
    """What a tag tells apart. Dropping a lower role leads to a nearer relative."""

    SETTING = 0  # how it is run: thinking, high, 32k
    PRECISION = 1
    SNAPSHOT = 2  # a date or a revision
    STAGE = 3  # preview, beta
    TUNING = 4
    SIZE = 5
    SIZE_WORD = 6
    TIER = 7  # a maker's own words for its sizes: Opus, Flash


class Tag(NamedTuple):
    role: Role
    text: str


class Tokens(NamedTuple):
    stem: tuple[str, ...]
    """Family words and versions, in the order written."""
    tags: tuple[Tag, ...]
    """Sorted, since `Claude 4 Opus` is `Claude Opus 4`."""
    size: int | None


def _tags(role: Role, names: str) -> dict[str, Tag]:
    return {name: Tag(role, name) for name in names.split()}


_TAG_WORDS = {
    **_tags(Role.SETTING, "thinking nothinking online"),
    **_tags(Role.PRECISION, "gguf ggml gptq awq mlx bnb onnx"),
    **_tags(Role.STAGE, "preview exp beta alpha latest"),
    **_tags(Role.TUNING, "instruct chat cased uncased"),
    **_tags(Role.SIZE_WORD, "nano micro tiny mini small base medium large xl xxl xlarge xxlarge huge"),
    **dict.fromkeys(("it", "instruction", "inst"), Tag(Role.TUNING, "instruct")),
    "experimental": Tag(Role.STAGE, "exp"),
}
_EFFORTS = _tags(Role.SETTING, "minimal low medium high xhigh reasoning noreasoning")
_FAMILY_TAG_WORDS = {
    "claude": _tags(Role.TIER, "opus sonnet haiku fable"),
    "deepseek": _tags(Role.TIER, "lite flash pro"),
    "glm": _tags(Role.TIER, "air"),
    "jurassic": _tags(Role.TIER, "jumbo grande"),
    "llama": _tags(Role.TIER, "scout maverick behemoth"),
    "gemini": _tags(Role.TIER, "ultra pro flash lite nano"),
    "nova": _tags(Role.TIER, "premier pro lite micro"),
    "gemma": {"pt": Tag(Role.TUNING, "pt")},
}
# For these makers a size word names a product line, with its own dates and licences: Mistral Large is no Mistral 7B.
_PRODUCT_LINES = re.compile("mistral|magistral|devstral|pixtral|voxtral|yi|hunyuan|solar|llama|qwen|trinity|nemotron")
# Here a date stands in place of a version: Codestral 2501 shares neither weights nor licence with Codestral.
_DATED_LINES = re.compile("(?:mi|magi|dev)stral(?:tiny|small|medium|large)|codestral|devstral")
_REASONERS = re.compile(r"(?:openai|xai|google|anthropic)?(?:gpt(?:[5-9]|oss)|o\d|grok|gemini|claude)")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NAME = "(?:" + "|".join(_MONTHS) + ")(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_MONTH, _DAY = r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_SCALES = {"m": 10**6, "b": 10**9, "t": 10**12}
_FEWEST_PARAMETERS = 10**7  # the 1M of Qwen2.5-7B-1M is a context length
_FEWEST_TOKENS = 2 * 10**12  # the 2T of Comma-2T counts training tokens
_TIERS_OF_ONE_SIZE = {Tag(Role.TIER, "scout"), Tag(Role.TIER, "maverick")}  # their 17B is the active count
_GREEK = str.maketrans(
    {"α": " alpha ", "β": " beta ", "γ": " gamma ", "δ": " delta ", "μ": " mu ", "π": " pi ", "σ": " sigma "}
    | {"φ": " phi ", "ω": " omega ", "+": " plus ", "×": "x"}
)
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r":free$|\(free\)$|(?<=.)[-_ ]hf\b|(?:-v\d)?:0$", ""),  # a host's packaging of the same weights
        (r"(?<=\d)[ -]?([mb])illion(?:[ -]param(?:eter)?s?)?\b", r"\1"),
        (r"(?<=\d) b\b|(?<=\d)bn\b", "b"),
        (r"(?<=-\d)_(?=\d[bm](?![a-z]))", "."),  # stablelm-2-1_6b
        (r"(?<=(?<![\d.])\d)[-_ ](?=\d(?![\da-z]|\.\d))", "."),  # claude-3-5, phi-1_5
        (r"(?<=[a-z]{3})(?<!rwk)v(?=\d)", " v"),  # DeBERTaV3
        (r"(?<=.)(?: models?|[ -]family|[ -]series)$", ""),
        (r"(?<![\d.x])(\d{1,2})b(\d)(?![\da-z.])", r"\1.\2b"),  # bloom-1b7
        (r"(?<=\d[mb])[ -]param(?:eter)?s?\b", ""),
        (r"\bnon?[- ](?=thinking|reasoning)", "no"),
        (r"\binstruction[- ]tuned\b", "instruct"),
    )
]
_TOKEN = re.compile(
    rf"""
    (?<![\d.])(?:
        20(?P<day>[12]\d-?{_MONTH}-?{_DAY})
      | 20(?P<month>[12]\d-{_MONTH})
      | (?P<month_first>{_MONTH})-20(?P<year_last>[12]\d)
      | (?<![a-z])(?P<month_name>{_MONTH_NAME})[-. ]*(?:20|')?(?P<year>[12]\d)
      | (?P<stamp>{_MONTH}-?{_DAY}|v?2[3-9]\.?{_MONTH}|2[3-9]{_MONTH}{_DAY}|20[12]\d|00\d)
    )(?![\da-z]|\.\d)
    | (?P<mixture>\d+x\d+(?:\.\d+)?[bm]|\d+e)(?![a-z\d])
    | (?<![a-z])(?P<active>[ae]\d+(?:\.\d+)?[bm])(?![a-z])
    | (?P<size>\d{{1,4}}(?:\.\d{{1,3}})?[mbt])(?![a-z])
    | (?P<context>\d+k)(?![a-z])
    | (?<![a-z])(?P<precision>(?:mx|nv)?(?:fp|bf|int|nf)\d+|\d+-?bit|q\d(?:_k(?:_[sml])?|\.\d)|w\da\d+)(?![a-z\d])
    | (?P<number>(?:(?<![a-z])v\.?)?\d+(?:\.\d+)*)
    | (?P<word>[^\d\s\x00-\x60\x7b-\x7f]+)
    """,
    re.VERBOSE,
)
_ZERO_MINOR = re.compile(r"(?:\.0)+$")


def tokenize(name: str) -> Tokens:
    stem: list[str] = []
    tags: set[Tag] = set()
    size = None
    for match in _TOKEN.finditer(_prepare(name)):
        text, kind = match[0], match.lastgroup
        sized = any(tag.role is Role.SIZE for tag in tags)
        if kind == "number":
            number = _ZERO_MINOR.sub("", text.lstrip("v."))
            if stem and _is_revision(match, number, sized):
                tags.add(Tag(Role.SNAPSHOT, "v" + number))
            else:
                stem.append(number)
        elif not stem:
            stem.append(text)
        elif kind in ("size", "mixture") and tags & _TIERS_OF_ONE_SIZE:
            continue
        elif kind == "size":
            count = int(Decimal(text[:-1]) * _SCALES[text[-1]])
            if count < _FEWEST_PARAMETERS:
                tags.add(Tag(Role.SETTING, text))
            elif sized or count >= _FEWEST_TOKENS:
                stem.append(text)
                size = None if text[-1] == "b" else size  # OLMoE-1B-7B: either may be the total
            else:
                size = count
                tags.add(Tag(Role.SIZE, f"{Decimal(count).scaleb(-9).normalize():f}b"))
        elif kind == "active":
            if not sized:  # Qwen3-235B is Qwen3-235B-A22B
                tags.add(Tag(Role.SIZE, text))
        elif kind == "mixture":
            tags.add(Tag(Role.SIZE, text))
            size = None if text[-1] == "e" else size  # the 17B of 17B-128E is the active count
        elif not (tag := _tag(match, stem)):
            stem.append(text)
        elif tag.role is Role.SNAPSHOT and _DATED_LINES.fullmatch("".join(stem)):
            stem.append(tag.text)
        else:
            tags.add(tag)
    return Tokens(tuple(stem), tuple(sorted(tags)), size)


def _is_revision(match: re.Match[str], number: str, sized: bool) -> bool:
    """`Mistral-7B-v0.2` and `Corvid-7B-v1` revise a model, where `Vicuna-7B-v1.5` and `Dolly-v2` are new ones."""
    marked = match[0].startswith("v")
    if number.startswith("0."):
        return marked or match.end() == len(match.string)
    return marked and (number == "0" or (sized and number == "1"))


def _prepare(name: str) -> str:
    text = fold(name).translate(_GREEK)
    if not text.isascii():
        text = "".join(character if character.isascii() or is_word_character(character) else " " for character in text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    return text


def _tag(match: re.Match[str], stem: list[str]) -> Tag | None:
    text = match[0]
    match match.lastgroup:
        case "word":
            return _word_tag(text, stem)
        case "context":
            return Tag(Role.SETTING, text)
        case "precision":
            return Tag(Role.PRECISION, text.replace("-", ""))
        case "year_last":
            return Tag(Role.SNAPSHOT, match["year_last"] + match["month_first"])
        case "year":
            return Tag(Role.SNAPSHOT, f"{match['year']}{_MONTHS.index(text[:3]) + 1:02}")
    return Tag(Role.SNAPSHOT, re.sub(r"\D", "", match["day"] or match["month"] or text))


def _word_tag(word: str, stem: list[str]) -> Tag | None:
    if word in _EFFORTS and _REASONERS.match("".join(stem)):
        return _EFFORTS[word]
    for family in stem[:2]:  # the maker's name may come first
        if word in _FAMILY_TAG_WORDS.get(family, ()):
            return _FAMILY_TAG_WORDS[family][word]
    tag = _TAG_WORDS.get(word)
    if tag and tag.role is Role.SIZE_WORD and word != "base" and any(map(_PRODUCT_LINES.fullmatch, stem[:2])):
        return None
    return tag
