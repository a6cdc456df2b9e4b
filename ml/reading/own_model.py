"""What a paper says of the model that it introduces, mostly as "we" and "our model" rather than by name."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from llmkg.ml.annotation import Span
from llmkg.ml.reading.affiliations import Affiliation
from llmkg.ml.reading.counts import Count, find_counts
from llmkg.ml.reading.cues import compares, is_doubted
from llmkg.ml.reading.derivations import derivation_of, is_worded_as_base
from llmkg.ml.reading.introduced import Introduced
from llmkg.ml.reading.passages import is_whole_sentence
from llmkg.ml.reading.sentence import Quoter, Sentence
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import identify, is_name
from llmkg.schema.sizes import format_size, parse_size
from llmkg.schema.spelling import squash
from llmkg.schema.values import Claim, Mention
from llmkg.schema.vocabulary import Derivation, Kind, Predicate, Trust

_WE = (
    r"\b(?:[Ww]e|[Oo]ur|[Tt]h(?:is|ese|e resulting) (?:models?|series|family))\b|^The (?:models?|suite|series|family)\b"
)
_OTHERS = re.compile(
    r"\b(?:other|prior|previous|existing|baselines?|such as|like|e\.g|(?:much|even|far) (?:larger|smaller)|teacher"
    r"|reward model\w*|proxy|ablations?)\b",
    re.IGNORECASE,
)
_TAGS = r"(?:-[A-Za-z]{2,12}){0,2}?[- ](\d+(?:\.\d+)?[BbM])\b(?:-A[\d.]+B\b)?(?![ -](?:tokens|activ))"
_WORD_SIZE = re.compile(r"-(?:BASE|(?i:x+large))$")
_ACTIVE_TAG = re.compile(r"-A([\d.]+B)$")
_LIST_JOINT = re.compile(r"(?: ?\([^()]*\))?(?:,? (?:and|or) |, )")
_JOINS_NAME = re.compile(r"(?:[ -]parameters?)? ")  # "the 175B GPT-3"
_THINGS = r"(?:framework|library|codebase|implementation|infrastructure|dataset|tokeni[sz]er|vocabulary|benchmark)"
_NO_MODEL = re.compile(rf" {_THINGS}")
_OTHER_THING = re.compile(rf"\b{_THINGS}\b[^,]*$")  # "a framework built on X"
_VOTES_FOR_A_BASE = 2.0
_RULE_CONFIDENCE = 0.85
_SAME_SIZE = 0.12  # names round: a "7B" model has 6.7 or 7.6 billion parameters


class _Vote(NamedTuple):
    model: Mention
    base: str
    sentence: Sentence
    is_worded: bool
    """The wording says so, and not only the relation model."""
    weight: float


class OwnModel:
    def __init__(self, introduced: Introduced, affiliations: list[Affiliation], quoter: Quoter) -> None:
        self.introduced, self._affiliations, self._quoter = introduced, affiliations, quoter
        self._self_reference = re.compile(f"{introduced.pattern.pattern}|{_WE}")
        self._model = self.mention(introduced.name)
        self.settled = {Predicate.PARAMS, Predicate.ACTIVE_PARAMS, Predicate.BASED_ON}
        """What is weighed here over the whole paper, and so not left to single sentences."""
        if affiliations:
            self.settled.add(Predicate.DEVELOPED_BY)

    def mention(self, name: str) -> Mention:
        name = name.partition("/")[0]  # "Corvid-8B/32E" would pass for a Hub id
        for alias in self.introduced.aliases:
            name = re.sub(f"^{re.escape(alias)}", lambda _: self.introduced.name, name)
        if squash(name) == squash(self.introduced.family):  # "Mixtral" for "Mixtral 8x7B"
            name = self.introduced.name
        return Mention(Kind.MODEL, name, tuple(each.name for each in self._affiliations))

    def claims(self, sentences: list[Sentence]) -> Iterator[Claim]:
        introduced, claim = self.introduced, self._quoter.claim
        sure = (Trust.CURATED, introduced.confidence)
        for alias in introduced.aliases:
            yield claim(self._model, Predicate.ALIAS, alias, introduced.span, *sure)
        for model in (self._model, *map(self.mention, introduced.siblings)):
            yield claim(model, Predicate.INTRODUCED_IN, None, introduced.span, *sure)
            for name, span in self._affiliations:
                yield claim(model, Predicate.DEVELOPED_BY, Mention(Kind.ORGANIZATION, name), span, *sure)
        if date := self._quoter.document.date:
            # A model may come out months before or after its paper, so any stated release date outvotes this.
            stamp = re.match(r"arXiv:.*" if date.day else r"arXiv:\S+(?=v\d)", self._quoter.document.text)
            yield claim(
                self._model, Predicate.RELEASED, date, stamp.span() if stamp else introduced.span, Trust.TEXT, 0.75
            )
        bases = list(self._bases(sentences))
        yield from bases
        yield from list(self._sizes(sentences)) or self._size_of_base(bases)

    def _is_about_us(self, sentence: Sentence, start: int) -> bool:
        """Whether the last thing spoken of before this offset is our model, with no comparison in between."""
        references = list(self._self_reference.finditer(sentence.text, endpos=start))
        if not references:
            return False
        since = references[-1].end()
        others = [span for span, name in sentence.named("MODEL") if since <= span.start < start]
        is_past_other = any(not is_worded_as_base(sentence.text, span.start, span.end) for span in others)
        return (
            not is_past_other
            and not _OTHERS.search(sentence.text, since, start)
            and not compares(sentence.text[since:start])
        )

    def _has_students(self, sentence: Sentence) -> bool:
        """The sizes and bases in such a sentence are those of other models, which ours taught."""
        return bool(re.search(rf"distilled from {self.introduced.pattern.pattern}", sentence.text))

    def _is_apposed(self, sentence: Sentence, span: Span) -> bool:
        """Whether another model's name is what ours is said to be: "Corvid, a 65B parameter *Llama* model"."""
        opening = rf"{self.introduced.pattern.pattern}[\w.-]*(?:,| is) an? (?:[\w.-]+ ){{0,4}}$"
        is_noun = re.match(r"(?:-based(?: [\w-]+){0,2}| language| base)? (?:model|LLM)\b", sentence.text[span.end :])
        return bool(is_noun and re.search(opening, sentence.text[: span.start]))

    def _sizes(self, sentences: list[Sentence]) -> Iterator[Claim]:
        totals = self._named_sizes(sentences)
        is_named, active = bool(totals), {}
        for sentence in sentences:
            # Later sections give the sizes of pilot runs and ablations too.
            if not sentence.in_opening and totals:
                break
            for count in find_counts(sentence.text):
                owner = self._owner(sentence, count)
                for size in count.sizes if owner else []:
                    if count.is_active:
                        active[size] = sentence
                    elif owner and not any(abs(size - known) <= _SAME_SIZE * known for known in totals):
                        totals[size] = (owner, sentence)
        if parse_model(self._model.name).sized:  # so it has one size: that of its name, else the first stated
            totals = dict(list(totals.items())[:1])
        claim, sure = self._quoter.claim, (Trust.CURATED, _RULE_CONFIDENCE)
        for size, (name, sentence) in totals.items():
            is_family = name == self._model.name and not parse_model(name).sized and (is_named or len(totals) > 1)
            model = self.mention(f"{name} {format_size(size)}" if is_family else name)
            yield claim(model, Predicate.PARAMS, size, sentence[:2], *sure)
            if (tag := _ACTIVE_TAG.search(name)) and (tagged := parse_size(tag[1])):
                yield claim(model, Predicate.ACTIVE_PARAMS, tagged, sentence[:2], *sure)
            elif len(totals) == len(active) == 1 and (used := min(active)) < size:
                yield claim(model, Predicate.ACTIVE_PARAMS, used, active[used][:2], *sure)

    def _size_of_base(self, bases: list[Claim]) -> Iterator[Claim]:
        """Fine-tuning keeps the size."""
        if len(bases) == 1 and (base := bases[0]).derivation is Derivation.FINETUNE:
            size = parse_model(base.value.name).size if isinstance(base.value, Mention) else None
            if size:
                yield replace(base, predicate=Predicate.PARAMS, value=size, derivation=None, trust=Trust.TEXT)

    def _named_sizes(self, sentences: list[Sentence]) -> dict[int, tuple[str, Sentence]]:
        """The variants that carry a size in their name, each by its shortest name."""
        variant = re.compile(self.introduced.pattern.pattern + _TAGS)
        uses = Counter(found[1].upper() for found in variant.finditer(self._quoter.document.text))
        found = [(use, sentence) for sentence in sentences for use in variant.finditer(sentence.text)]
        named: dict[int, tuple[str, Sentence]] = {}
        for use, sentence in sorted(found, key=lambda each: (len(each[0][0]), not is_whole_sentence(each[1].text))):
            size, is_used = parse_size(use[1]), sentence.in_opening or uses[use[1].upper()] > 2
            if size and is_used and self.introduced.covers(use[0]):
                named.setdefault(size, (use[0], sentence))
        return named

    def _owner(self, sentence: Sentence, count: Count) -> str | None:
        """The name of our model or variant that has this count; None if the count is not ours."""
        annotation, models = sentence.annotation, sentence.named("MODEL")
        if within := [name for span, name in models if span.start <= count.start < span.end]:  # "Corvid 2B and 8B"
            return self._model.name if self.introduced.covers(within[0]) and sentence.in_opening else None
        if self._has_students(sentence):
            return None
        following = [name for span, name in models if _JOINS_NAME.fullmatch(sentence.text, count.end, span.start)]
        if any(self._is_apposed(sentence, span) for span, name in models if name in following):
            return self._model.name
        related = [
            annotation.name(relation.head)
            for relation in annotation.relations
            if relation.label == "has_params" and count.start <= annotation.entities[relation.tail].start < count.end
        ]
        if owners := following or related:
            ours = [name for name in owners if self.introduced.covers(name)]
            if not ours or not (sentence.in_opening or count.is_explicit):
                return None
            if not following and compares(sentence.text[sentence.text.find(ours[0]) : count.start]):
                return None
            return self._one_or_family(ours, count)
        is_named = sentence.in_opening or self.introduced.pattern.search(sentence.text)
        if not (is_named and count.is_explicit and self._is_about_us(sentence, count.start)):
            return None
        return self._one_or_family(
            [name for span, name in models if span.end < count.start and self.introduced.covers(name)], count
        )

    def _one_or_family(self, names: list[str], count: Count) -> str:
        """The variant that was named last, if it stands for one size."""
        is_one = names and len(count.sizes) == 1 and (parse_model(names[-1]).sized or _WORD_SIZE.search(names[-1]))
        return names[-1] if is_one else self._model.name

    def _bases(self, sentences: list[Sentence]) -> Iterator[Claim]:
        """Each mention as a base is a vote; the base of an ablation or a baseline gets few."""
        uses = Counter(parse_model(name).group for sentence in sentences for _, name in sentence.named("MODEL"))
        votes: dict[str, list[_Vote]] = {}
        for vote in (vote for sentence in sentences for vote in self._base_votes(sentence)):
            group = parse_model(vote.base).group
            if vote.sentence.in_opening or uses[group] > 2:
                votes.setdefault(group, []).append(vote)
        worded = [cast for cast in votes.values() if any(vote.is_worded for vote in cast)]
        winner = max(worded, key=lambda cast: sum(vote.weight for vote in cast), default=[])
        if sum(vote.weight for vote in winner) < _VOTES_FOR_A_BASE:
            return
        best = max(winner, key=lambda vote: (vote.is_worded, vote.weight)).sentence
        for vote in (vote for cast in worded for vote in cast if vote.sentence is best and vote.is_worded):
            kinds = [derivation_of(each.base, each.sentence.text) for each in votes[parse_model(vote.base).group]]
            derivation = Derivation.FINETUNE if Derivation.FINETUNE in kinds else derivation_of(vote.base, best.text)
            base, sure = Mention(Kind.MODEL, vote.base), (Trust.CURATED, _RULE_CONFIDENCE)
            yield self._quoter.claim(vote.model, Predicate.BASED_ON, base, best[:2], *sure, derivation)

    def _base_votes(self, sentence: Sentence) -> Iterator[_Vote]:
        annotation, text = sentence.annotation, sentence.text
        if is_doubted(text) or self._has_students(sentence):
            return
        heads = {
            annotation.entities[relation.tail]: annotation.name(relation.head)
            for relation in annotation.relations
            if relation.label == "based_on"
        }
        is_named = bool(self.introduced.pattern.search(text))
        previous_end, prominence = None, 2.0 if sentence.in_opening else 1.0
        for span, name in sentence.named("MODEL"):
            if (
                self.introduced.covers(name)
                or not is_name(Kind.MODEL, name)
                or "/" in name
                or _NO_MODEL.match(text, span.end)
            ):
                continue
            if identify(Kind.DATASET, name).display or _OTHER_THING.search(text, max(0, span.start - 45), span.start):
                continue
            is_listed_on = previous_end is not None and bool(_LIST_JOINT.fullmatch(text, previous_end, span.start))
            is_worded = (
                is_listed_on or is_worded_as_base(text, span.start, span.end) or self._is_apposed(sentence, span)
            )
            head = heads.get(span)
            if head and self.introduced.covers(head):
                yield _Vote(self.mention(head), name, sentence, is_worded, (1.0 + is_worded) * prominence)
            elif not head and is_worded and (is_listed_on or self._is_about_us(sentence, span.start)):
                yield _Vote(self._model, name, sentence, True, prominence if is_named or sentence.in_opening else 0.5)
            else:
                continue
            previous_end = span.end
