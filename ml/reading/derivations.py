"""How one model comes from another, in the words that authors use."""

import re

from llmkg.schema.vocabulary import Derivation

_KINDS = [
    (Derivation.DESIGN, r"architectur|same design|design of|inspired|recipe|-style"),
    (Derivation.QUANTIZED, r"quanti[sz]|\bquants\b"),
    (Derivation.MERGE, r"\bmerg"),
    (Derivation.DISTILLED, r"distill\w* (?:\w+ ){0,2}(?:from|of)\b"),
    (Derivation.ADAPTER, r"\badapters?\b"),
    (Derivation.FINETUNE, r"fine.?tun|instruction.?tun|continu\w+ (?:\w+ )?(?:pre.?)?train|further (?:pre.?)?train"),
]
_FILLER = (
    r"(?:(?:the|an?|our|its|pre-?trained|open[\w-]*|existing|popular|original|recent(?:ly)?|released|powerful|strong"
    r"|base|foundation|language|models?|LLM|checkpoints?|weights|of|[\d.]+[BM]|parameters?|[A-Z]\w+['’]s),? ){0,6}"
)
_BEFORE_A_BASE = (
    r"based (?:up)?on|buil(?:t|ds?|ding) (?:up)?on(?: top of)?|on top of|extend(?:s|ing)?|start\w* with",
    r"initiali[sz]\w+ (?:\w+ ){0,3}(?:from|with|by)",
    r"(?:fine.?tun|instruction.?tun|train|deriv|adapt|develop|start|continu|distill|upcycl)\w* (?:[\w-]+ )?from",
    r"(?:fine.?tun|instruction.?tun)(?:e|es|ed|ing)(?: of)?",
    r"(?:continu\w+|further) (?:to )?(?:pre.?)?train\w*(?: of| on)?",
    r"(?:variants?|(?<!latest )(?<!new )(?<!next )versions?|modification|extension|adaptation|replication) of",
    r"(?:same|similar) (?:\w+ )?(?:architecture|design) (?:as|to)|(?:follow|adopt|reuse)s? the architecture of",
    r"(?:architecture|backbone|design) (?:is |are )?(?:similar to|identical to|follows|the same as)",
)
_AFTER_A_BASE = (
    r" as (?:the|our|its|a) (?:\w+ )?(?:base|backbone|foundation|starting|initial)",
    r" (?:that|which) (?:is|was|has been) (?:further )?(?:fine|instruction).?tuned",
)
_LEADS_TO_BASE = re.compile(rf"\b(?:{'|'.join(_BEFORE_A_BASE)}) {_FILLER}$", re.IGNORECASE)
_BASE_OF = re.compile(
    r",? (?:is|was|(?:serve[sd]|acts|(?:is|was) used) as) (?:the|a) (?:base|basis|backbone|foundation|parent|teacher)"
    r"(?: model)? (?:of|for) (?:the )?"
)
_ADOPTS = re.compile(r"\b(?:follow|adopt|(?:re)?us|shar|leverag|employ)(?:e|e?s|ed|ing)? (?:the )?(?:same )?$")
_FOLLOWS_BASE = re.compile(rf"(?: ?\([^()]*\))?(?: models?)?(?:{'|'.join(_AFTER_A_BASE)})")


def derivation_of(base: str, text: str) -> Derivation | None:
    """By the words around the base's name. None where they say nothing or two things: a wrong kind lifts a licence."""
    start = text.find(base)
    before = re.split(r"[,;]| and (?![A-Z])", text[max(0, start - 70) : start])[-1]
    after = re.match(
        r"(?: ?\([^()]*\))?(?:['’]s)?(?:[ -](?:model|that|which|is|was))*[ -][\w-]+", text[start + len(base) :]
    )
    kinds = [kind for kind, cue in _KINDS if re.search(cue, before + (after[0] if after else ""), re.IGNORECASE)]
    return kinds[0] if len(kinds) == 1 else None


def names_base_first(between: str) -> bool:
    """Whether the words between two names are like "is the base of"."""
    return bool(_BASE_OF.fullmatch(between))


def is_worded_as_base(text: str, start: int, end: int) -> bool:
    """Whether the words around a model's name make it the base of whatever the sentence is about."""
    before = text[max(0, start - 120) : start]
    is_its_design = _ADOPTS.search(before) and text.startswith(
        (" architecture", "’s architecture", "'s architecture"), end
    )
    return bool(_LEADS_TO_BASE.search(before) or _FOLLOWS_BASE.match(text, end) or is_its_design)
