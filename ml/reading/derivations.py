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
_LEADS_TO_BASE = re.compile(
    r"\b(?:based (?:up)?on|buil(?:t|ds?|ding) (?:up)?on(?: top of)?|on top of|initiali[sz]\w+ (?:\w+ ){0,3}(?:from"
    r"|with)|(?:fine.?tun|instruction.?tun|train|deriv|adapt|develop|start|continu|distill)\w* (?:[\w-]+ )?from"
    r"|start\w* with|(?:fine.?tun|instruction.?tun)(?:e|es|ed|ing)(?: of)?|(?:continu\w+"
    r"|further) (?:to )?(?:pre.?)?train\w*(?: of| on)?|(?:variants?|versions?|modification|extension|adaptation"
    r"|fine.?tune) of|extend(?:s|ing)?"
    rf"|(?:same|similar) (?:model )?(?:architecture|design) (?:as|to)|(?:follows?|adopts?"
    rf"|reuses?) the architecture of) {_FILLER}$",
    re.IGNORECASE,
)
_FOLLOWS_BASE = re.compile(
    r"(?: ?\([^()]*\)| ?\[[^\]]*\])?(?: models?)? (?:as (?:the|our|its|a) (?:\w+ )?(?:base|backbone|foundation|starting"
    r"|initial)|(?:that|which) (?:is|was|has been) (?:further )?(?:fine|instruction).?tuned)|-based (?:\w+ )?(?:model"
    r"|LLM)\b"
)


def derivation_in(text: str) -> Derivation | None:
    """None where the sentence does not say."""
    return next((kind for kind, cue in _KINDS if re.search(cue, text, re.IGNORECASE)), None)


def is_worded_as_base(text: str, start: int, end: int) -> bool:
    """Whether the words around a model's name make it the base of whatever the sentence is about."""
    return bool(_LEADS_TO_BASE.search(text[max(0, start - 120) : start]) or _FOLLOWS_BASE.match(text, end))
