"""Words without which a sentence very seldom states a relation, and words that show it does not mean one."""

import re
from collections.abc import Iterable

_SIZE = r"\d[ -]?(?:[bmt]\b|billion|million|trillion)"
_CUES = {
    "developed_by": r"develop|creat|built|build|releas|introduc|launch|unveil|announc|made by|trained by"
    r"|\bfrom (?-i:[A-Z])|\bby (?-i:[A-Z])|(?-i:[A-Za-z])['’]s (?:\w+ ){0,3}(?-i:[A-Z])|open.?sourc|publish|maker"
    r"|behind|debut",
    "used_for": r"\bused? (?:\w+ )?(?:for|in|to)\b|design|optimi[sz]ed|speciali[sz]|tailored|excel|capab|suit(?:ed"
    r"|able)|intended|(?:models?|llms?|built|tuned|trained) for|support|such as|including|\btasks\b",
    "based_on": r"based on|-based|fine.?tun|built|build|initiali[sz]|deriv|distill|continu|variant|version of|\bbase\b"
    r"|backbone|merge|on top of|exten[ds]|adapt|start(?:s|ed|ing) (?:from|with)|same (?:model )?architecture|quanti[sz]"
    r"|(?:trained|tuned) from|modifi",
    "succeeds": r"succe[es]|predecessor|replac|generation of|next.generation|upgrad|version of|follow.up|update",
    "has_architecture": r"transformer|mixture.of.expert|\bs?moe\b|decoder|encoder|state.space|architectur|recurrent"
    r"|\brnn",
    "trained_on": r"(?:train|tun)(?:ed|ing|e|s)? (?:\S+ ){0,8}(?:on|using|with|over)\b|training (?:data|set|corpus)",
    "evaluated_on": r"evaluat|achiev|scor(?:e|ing)|attain|outperform|surpass|results? on|tested|reach",
    "has_params": _SIZE,
    "released_on": r"releas|launch|announc|introduc|unveil|debut|publish|came out|available",
    "licensed_under": r"licen[sc]|apache|\bmit\b|cc.by",
    "located_in": r"based|headquarter|located|offices? in|founded|start-?up",
    "founded_by": r"founded|founder|establish|started",
    "founded_on": r"founded|founding in|establish|\bformed|incorporated",
    "part_of": r"subsidiar|acqui|part of|division|\bunit\b|\barm\b|owned|bought|parent|['’]s .{0,30}(?:team|lab)",
}
_PATTERNS = {label: re.compile(cue, re.IGNORECASE) for label, cue in _CUES.items()}

_DOUBT = re.compile(
    r"\b(?:rumou?r\w*|reportedly|alleged\w*|speculat\w+|plans? to|planning to|will be|would (?:be|have)|might|if"
    r"|whether|suppose|falsely|denie[sd]|(?:is|was|are|were|has|have) (?:not|never)|\w+n['’]t)\b",
    re.IGNORECASE,
)


_COMPARISON = re.compile(
    r"\b(?:than|compar(?:ed?|es|ing|able)|outperform\w*|surpass\w*|beat(?:s|ing)?|match(?:es|ing)|rival\w*|competi\w+"
    r"|on par|versus|vs|unlike|exceed\w*|whereas)\b",
    re.IGNORECASE,
)
_EXPERIMENT = re.compile(r"\b(?:[Ww]e|[Oo]urs?|baselines?|Table|Figure)\b")


def is_experiment(text: str) -> bool:
    """In a paper: about what its authors did."""
    return bool(_EXPERIMENT.search(text))


def compares(text: str) -> bool:
    return bool(_COMPARISON.search(text))


def has_cue(label: str, text: str) -> bool:
    return bool(_PATTERNS[label].search(text))


def has_any_cue(text: str, labels: Iterable[str] = _PATTERNS) -> bool:
    return any(has_cue(label, text) for label in labels)


def is_doubted(text: str) -> bool:
    """Negated, planned or rumoured."""
    return bool(_DOUBT.search(text))
