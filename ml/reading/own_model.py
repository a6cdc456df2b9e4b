"""What a paper says of the model that it introduces, mostly as "we" and "our model" rather than by name."""

import re
from collections import Counter
from collections.abc import Iterator

from llmkg.ml.reading.affiliations import Affiliation
from llmkg.ml.reading.counts import Count, find_counts
from llmkg.ml.reading.cues import is_doubted
from llmkg.ml.reading.derivations import derivation_in, is_worded_as_base
from llmkg.ml.reading.introduced import Introduced
from llmkg.ml.reading.sentence import Quoter, Sentence
from llmkg.schema.model_names import parse_model
from llmkg.schema.names import is_name
from llmkg.schema.sizes import format_size, parse_size
from llmkg.schema.spelling import squash
from llmkg.schema.values import Claim, Mention
from llmkg.schema.vocabulary import Kind, Predicate, Trust

_WE = r"\b(?:[Ww]e|[Oo]ur|[Tt]h(?:is|ese|e resulting) (?:models?|series|family))\b"
_OTHERS = re.compile(
    r"\b(?:than|compar\w+|outperform\w*|surpass\w*|beats?|match\w*|rival\w*|competitive|on par|versus|vs|unlike|other|prior"
    r"|previous|existing|baselines?|such as|like|e\.g|larger|smaller|teacher|reward model\w*|proxy|ablations?|exceed\w*)\b",
    re.IGNORECASE,
)
_TAGS = r"(?:-[A-Za-z]{2,12}){0,2}?[- ](\d+(?:\.\d+)?[BbM])\b(?:-A(\d+(?:\.\d+)?B)\b)?(?![ -](?:tokens|activ))"
_RULE_CONFIDENCE = 0.85
_SAME_SIZE = 0.12  # names round: a "7B" model has 6.7 or 7.6 billion parameters


class OwnModel:
    def __init__(self, introduced: Introduced, affiliations: list[Affiliation], quoter: Quoter) -> None:
        self.introduced, self._affiliations, self._quoter = introduced, affiliations, quoter
        self._self_reference = re.compile(f"{introduced.pattern}|{_WE}")
        self._model = self.mention(introduced.name)

    def mention(self, name: str) -> Mention:
        for alias in self.introduced.aliases:
            name = re.sub(f"^{re.escape(alias)}", lambda _: self.introduced.name, name)
        return Mention(Kind.MODEL, name, tuple(each.name for each in self._affiliations))

    def claims(self, sentences: list[Sentence]) -> Iterator[Claim]:
        introduced, claim = self.introduced, self._quoter.claim
        sure = (Trust.CURATED, introduced.confidence)
        yield claim(self._model, Predicate.INTRODUCED_IN, None, introduced.span, *sure)
        for alias in introduced.aliases:
            yield claim(self._model, Predicate.ALIAS, alias, introduced.span, *sure)
        for name, span in self._affiliations:
            yield claim(self._model, Predicate.DEVELOPED_BY, Mention(Kind.ORGANIZATION, name), span, *sure)
        if date := self._quoter.document.date:
            # A model may come out months before or after its paper, so any stated release date outvotes this.
            stamp = re.match(r"arXiv:.*", self._quoter.document.text)
            yield claim(
                self._model, Predicate.RELEASED, date, stamp.span() if stamp else introduced.span, Trust.TEXT, 0.75
            )
        yield from self._sizes(sentences)
        yield from self._bases(sentences)

    def _is_about_us(self, sentence: Sentence, start: int) -> bool:
        """Whether the last thing spoken of before this offset is our model, with no comparison in between."""
        references = list(self._self_reference.finditer(sentence.text, endpos=start))
        if not references:
            return False
        since = references[-1].end()
        others = [span for span, name in sentence.named("MODEL") if since <= span.start < start]
        is_past_other = any(not is_worded_as_base(sentence.text, span.start, span.end) for span in others)
        return not is_past_other and not _OTHERS.search(sentence.text, since, start)

    def _sizes(self, sentences: list[Sentence]) -> Iterator[Claim]:
        named = self._named_sizes(sentences)
        stated: dict[int, Sentence] = {}
        active: dict[int, Sentence] = {}
        for sentence in sentences:
            # Later sections give the sizes of pilot runs and ablations too.
            if not sentence.in_opening and (named or stated):
                break
            for count in find_counts(sentence.text):
                if self._is_our_count(sentence, count):
                    for size in count.sizes:
                        if not any(abs(size - known) <= _SAME_SIZE * known for known in [*named, *stated]):
                            (active if count.is_active else stated).setdefault(size, sentence)
        if parse_model(self._model.name).sized and (named or len(stated) > 1):
            stated = {}
        claim, sure = self._quoter.claim, (Trust.CURATED, _RULE_CONFIDENCE)
        for size, (name, sentence) in named.items():
            yield claim(self.mention(name), Predicate.PARAMS, size, sentence[:2], *sure)
        for size, sentence in stated.items():
            model = self.mention(f"{self._model.name} {format_size(size)}") if named else self._model
            yield claim(model, Predicate.PARAMS, size, sentence[:2], *sure)
        if len(active) == 1 and len(named) + len(stated) == 1:
            (size, sentence), *_ = active.items()
            model = self.mention(next(iter(named.values()))[0]) if named else self._model
            if size < max([*named, *stated]):
                yield claim(model, Predicate.ACTIVE_PARAMS, size, sentence[:2], *sure)

    def _named_sizes(self, sentences: list[Sentence]) -> dict[int, tuple[str, Sentence]]:
        """The variants that carry a size in their name, each by its shortest name."""
        variant = re.compile(self.introduced.pattern + _TAGS)
        uses = Counter(found[1].upper() for found in variant.finditer(self._quoter.document.text))
        named: dict[int, tuple[str, Sentence]] = {}
        for sentence in sentences:
            for found in variant.finditer(sentence.text):
                size = parse_size(found[1])
                if size and (sentence.in_opening or uses[found[1].upper()] > 2):
                    if size not in named or len(found[0]) < len(named[size][0]):
                        named[size] = (found[0], sentence)
        return named

    def _is_our_count(self, sentence: Sentence, count: Count) -> bool:
        annotation = sentence.annotation
        models = sentence.named("MODEL")
        if any(span.start <= count.start < span.end for span, _ in models):
            return False
        for span, name in models:  # "the 175B GPT-3"
            if re.fullmatch(r"(?:[ -]parameters?)? ", sentence.text[count.end : span.start]):
                return self.introduced.covers(name) and sentence.in_opening
        owners = [
            annotation.name(relation.head)
            for relation in annotation.relations
            if relation.label == "has_params" and count.start <= annotation.entities[relation.tail].start < count.end
        ]
        if owners:
            return any(map(self.introduced.covers, owners))
        is_named = sentence.in_opening or re.search(self.introduced.pattern, sentence.text)
        return bool(is_named) and count.is_explicit and self._is_about_us(sentence, count.start)

    def _bases(self, sentences: list[Sentence]) -> Iterator[Claim]:
        """Each mention as a base is a vote; the base of an ablation or a baseline gets few."""
        votes: Counter[str] = Counter()
        evidence: dict[str, list[tuple[float, Mention, str, Sentence]]] = {}
        for sentence in sentences:
            for model, base, weight in self._base_mentions(sentence):
                group = parse_model(base).group
                weight *= 2 if sentence.in_opening else 1
                weight *= 1.5 if re.split(r"\d", group)[0] in squash(self._model.name) else 1
                votes[group] += weight
                evidence.setdefault(group, []).append((weight, model, base, sentence))
        if not votes or max(votes.values()) < 2:
            return
        best = max(evidence[votes.most_common(1)[0][0]], key=lambda each: each[0])[3]
        for _, model, base, sentence in (each for found in evidence.values() for each in found if each[3] is best):
            yield self._quoter.claim(
                model,
                Predicate.BASED_ON,
                Mention(Kind.MODEL, base),
                sentence[:2],
                Trust.CURATED,
                _RULE_CONFIDENCE,
                derivation_in(sentence.text),
            )

    def _base_mentions(self, sentence: Sentence) -> Iterator[tuple[Mention, str, float]]:
        annotation, text = sentence.annotation, sentence.text
        if is_doubted(text):
            return
        heads = {
            annotation.entities[relation.tail]: annotation.name(relation.head)
            for relation in annotation.relations
            if relation.label == "based_on"
        }
        is_named = bool(re.search(self.introduced.pattern, text))
        previous_end = None
        for span, name in sentence.named("MODEL"):
            if self.introduced.covers(name) or not is_name(Kind.MODEL, name):
                continue
            is_listed_on = previous_end is not None and bool(_LIST_JOINT.fullmatch(text, previous_end, span.start))
            is_worded = is_listed_on or is_worded_as_base(text, span.start, span.end)
            head = heads.get(span)
            if head and self.introduced.covers(head):
                yield self.mention(head), name, 1.0 + is_worded
            elif not head and is_worded and (is_listed_on or self._is_about_us(sentence, span.start)):
                yield self._model, name, 1.0 if is_named or sentence.in_opening else 0.5
            else:
                continue
            previous_end = span.end


_LIST_JOINT = re.compile(r"(?: ?\([^()]*\)| ?\[[^\]]*\])?(?:,? (?:and|or) |, )")
