"""What kind of thing a phrase describes, by the noun that heads it: "a family of open language *models* for code"."""

import re
from enum import Enum, auto

LANGUAGE_MODEL = re.compile(
    r"(?i:language(?: [\w-]+){0,2} (?:model|assistant)|multi-?modal (?:\w+ )?model|parameters?(?: [\w-]+){0,3} model)"
    r"|\b\w{0,3}LMs?\b|BERT|GPT"
)

_COLLECTIVE = re.compile(
    r"^(?:(?!(?:that|which|for|on|with|to|in|from) )\S+ ){0,7}?(?:family|families|series|suite|collection|set|range"
    r"|line|class|generation|herd|pair|group|one|addition|member|release) (?:of|to|in) ",
    re.IGNORECASE,
)
_PHRASE_END = re.compile(
    r" (?:that|which|for|with|to|of|in|on|by|from|via|through|where|whose|at|as|using|capable|built|able|specifically)"
    r"(?![\w-])|[;:]|\.(?!\w)",
    re.IGNORECASE,
)
_MODEL_NOUN = re.compile(
    r"models?|\w{0,3}LMs?|transformers?|(?:auto)?(?:en|de)coders?|chatbots?|assistants?|\w*BERT|MoE|checkpoints?",
    re.IGNORECASE,
)
_VERSION_NOUN = re.compile(r"variants?|versions?|modification|extension|successor", re.IGNORECASE)
_OTHER_NOUN = re.compile(
    r"(?:framework|method(?:ology)?|approach|benchmark|data ?set|corpus|corpora|technique|algorithm|system|platform"
    r"|tool|toolkit|library|pipeline|paradigm|strateg(?:y|ie)|metric|task|attack|defen[sc]e|mechanism|module|scheme"
    r"|procedure|study|survey|analysis|evaluation|protocol|environment|agent|solution|recipe|objective|loss|optimizer"
    r"|engine|test(?:bed)?|suite|resource|taxonomy|process|problem|interface|application|layer|adapter|plugin|tuning"
    r"|prompting|decoding|learning|workflow|challenge|game|simulator|score|measure|phenomenon|concept|setting|data"
    r"|attention|search|optimization|fuzzer|compiler)(?:e?s)?",
    re.IGNORECASE,
)
_OTHER_FIELD = re.compile(
    r"(?:diffusion|segmentation|detection|forecasting|series|graph|protein|vision|video|image|world|threat|speech"
    r"|probabilistic|statistical|mathematical|computational|theoretical|causal|cost|action|network|learning|audio"
    r"|recommendation|prediction|classification|surrogate|bayesian|topic|TTS|ASR)"
    r"(?: foundation| generation| generative)? (?:model|transformer)s?\b",
    re.IGNORECASE,
)


class Described(Enum):
    LANGUAGE_MODEL = auto()
    MODEL = auto()
    VERSION = auto()
    """A version of something else, which may be a model or a method."""
    OTHER = auto()


def described(description: str) -> Described | None:
    description = re.sub(r" ?\([^()]*\)", "", description)
    for whole in (_COLLECTIVE.sub("", description), description):
        phrase = _PHRASE_END.split(whole, maxsplit=1)[0]
        head = _head(phrase)
        if _OTHER_NOUN.fullmatch(head) or _OTHER_FIELD.search(phrase):
            return Described.OTHER
        if _VERSION_NOUN.fullmatch(head):
            return Described.MODEL if LANGUAGE_MODEL.search(whole[: len(phrase) + 30]) else Described.VERSION
        if head:
            return Described.LANGUAGE_MODEL if LANGUAGE_MODEL.search(phrase) else Described.MODEL
    return None


def _head(phrase: str) -> str:
    """The last known noun before the phrase goes on with a comma or a participle."""
    head = ""
    for word in re.findall(r"[\w-]+|,", phrase):
        if any(noun.fullmatch(word) for noun in (_MODEL_NOUN, _VERSION_NOUN, _OTHER_NOUN)):
            head = word
        elif head and re.fullmatch(r"[a-z-]+(?:ed|ing|ly)|and|,", word):
            break
    return head
