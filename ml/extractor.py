"""Entities and relations in sentences, on ONNX Runtime.

Each sentence runs alone. Int8 scales come from the whole input, so a batch would let neighbours change its result.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from llmkg.ml.annotation import Annotation, Relation, Span
from llmkg.ml.crf import Crf, Scores
from llmkg.ml.model_files import RELATER, SHIPPED, TAGGER, TOKENIZER, Manifest, digest_of
from llmkg.ml.pairs import mark_pairs
from llmkg.ml.pieces import WINDOW, Pieces, split_pieces
from llmkg.schema.errors import LlmkgError
from llmkg.schema.vocabulary import SURE

_NEGLIGIBLE = 0.02
_HEADS_AT_ONCE = 8  # bounds memory on long lists
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_OTHER_SCRIPT = re.compile(r"[\u0400-\u1cff\u3040-\ud7ff]")  # Greek is left out: formulas use it


@dataclass(frozen=True)
class _Window:
    pieces: Pieces
    hidden: NDArray[np.float32]


class Extractor:
    def __init__(self, model_dir: Path | None = None, threads: int = 1) -> None:
        folder = model_dir or SHIPPED
        try:
            manifest = Manifest.read(folder)
            digest = digest_of(folder, manifest.labels)
            self._crf = Crf(manifest.crf_start, manifest.crf_transitions, manifest.crf_end)
            self.labels = manifest.labels
            self._thresholds = {
                label: float(manifest.thresholds[label]) for label in (*self.labels.types, *self.labels.relations)
            }
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = f"{Path(error.filename).name} cannot be read" if isinstance(error, OSError) else repr(error)
            raise LlmkgError(f"{folder} holds no usable model: {cause}. `llmkg train` makes one.") from error
        if digest != manifest.digest:
            raise LlmkgError(f"The weights in {folder} are out of step with their labels. Reinstall, or train again.")
        self.version = hashlib.sha256(repr(manifest).encode()).hexdigest()[:12]
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a text is text
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # a pattern is kept for each input length
        self._tagger, self._relater = (
            # The fused kernel takes four times as long as the two steps that it replaces.
            onnxruntime.InferenceSession(
                folder / name, options, ["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
            )
            for name in (TAGGER, RELATER)
        )

    def annotate(self, sentences: Sequence[str]) -> list[Annotation]:
        """What passes the calibrated thresholds. Confidence runs from SURE, at the threshold, to 1."""
        return [accept(self.candidates(sentence), self._thresholds) for sentence in sentences]

    def candidates(self, text: str) -> Annotation:
        """Before thresholds. A relation's confidence includes the doubt about its two ends."""
        pieces = split_pieces(self._tokenizer, text)
        if not pieces.firsts or _is_other_script(text):
            return Annotation(text)
        windows, emissions = self._encode(pieces)
        entities = self._tag(pieces, emissions)
        return Annotation(text, tuple(entities), self._relate(text, windows, entities))

    def annotate_pair(self, text: str, first: str, second: str) -> Annotation | None:
        """The two names as entities, and only the relations between them. None unless both occur as whole words."""
        if first not in text or second not in text:
            return None
        pieces = split_pieces(self._tokenizer, text)
        starts, ends = set(pieces.starts), set(pieces.ends)
        given: list[Span] = []
        for name in sorted({first, second}, key=len, reverse=True):
            places = [Span(*found.span(), "") for found in re.finditer(re.escape(name), text)]
            places = [span for span in places if span.start in starts and span.end in ends and _apart(span, given)]
            if not name.strip() or not places:
                return None
            given += places
        windows, emissions = self._encode(pieces)
        for index, span in enumerate(given):
            words = pieces.words_of(span)
            by_type = emissions[words.start, 1::2] + emissions[words.start + 1 : words.stop, 2::2].sum(axis=0)
            given[index] = replace(span, type=self.labels.types[by_type.argmax()])
        entities = given + [span for span in self._tag(pieces, emissions) if _apart(span, given)]
        between = (r for r in self._relate(text, windows, entities) if max(r.head, r.tail) < len(given))
        return accept(Annotation(text, tuple(given), tuple(between)), self._thresholds)

    def _encode(self, pieces: Pieces) -> tuple[list[_Window], Scores]:
        """Windows that overlap by half, and each word's tag scores from the window in which it is most central."""
        windows = []
        emissions = np.empty((len(pieces.firsts), self.labels.tag_count))
        first = filled = 0
        while filled < len(emissions):
            window = pieces.window(first, WINDOW)
            inputs = {"ids": np.array([window.ids], np.int64), "shapes": np.array([window.shapes], np.int64)}
            hidden, scores = self._tagger.run(None, inputs)
            windows.append(_Window(window, hidden))
            stop = first + len(window.firsts)
            middle = (first + filled) // 2
            emissions[middle:stop] = scores[0, window.firsts[middle - first :]]
            first, filled = (first + stop + 1) // 2, stop
        return windows, emissions

    def _tag(self, pieces: Pieces, emissions: Scores) -> list[Span]:
        return [
            Span(pieces.starts[words[0]], pieces.ends[words[-1]], self.labels.types[number], probability)
            for words, number, probability in self._crf.spans(emissions)
        ]

    def _relate(self, text: str, windows: list[_Window], entities: list[Span]) -> tuple[Relation, ...]:
        scored: dict[tuple[int, int], tuple[int, NDArray[np.float32]]] = {}
        for window in windows:
            start, end = window.pieces.starts[0], window.pieces.ends[-1]
            inside = [index for index, span in enumerate(entities) if start <= span.start and span.end <= end]
            pairs = mark_pairs(text, window.pieces, [entities[index] for index in inside], self.labels)
            if pairs is None:
                continue
            margins = {index: min(entities[index].start - start, end - entities[index].end) for index in inside}
            for first in range(0, len(pairs.heads), _HEADS_AT_ONCE):
                rows = slice(first, first + _HEADS_AT_ONCE)
                inputs = {"marks": pairs.marks[rows], "distances": pairs.distances[rows], "pooling": pairs.pooling}
                (logits,) = self._relater.run(None, inputs | {"hidden": window.hidden})
                probabilities = pairs.allowed[rows] * (1 + np.tanh(logits / 2)) / 2
                for head, by_tail in zip(pairs.heads[rows], probabilities, strict=True):
                    for tail, by_label in zip(inside, by_tail, strict=True):
                        pair = inside[head], tail
                        margin = min(margins[pair[0]], margins[tail])
                        if pair not in scored or margin > scored[pair][0]:  # the window with most context decides
                            scored[pair] = margin, by_label
        return tuple(
            Relation(head, label, tail, probability * entities[head].confidence * entities[tail].confidence)
            for (head, tail), (_, by_label) in scored.items()
            for label, probability in zip(self.labels.relations, by_label.tolist(), strict=True)
            if probability > _NEGLIGIBLE
        )


def accept(candidates: Annotation, thresholds: Mapping[str, float]) -> Annotation:
    """Of the relations with one label between two names, in either direction, only the likeliest stays."""

    def confidence(score: float, label: str) -> float:
        return round(1 - (1 - SURE) * (1 - score) / (1 - thresholds[label]), 2)

    places: dict[int, int] = {}
    entities: list[Span] = []
    for index, span in enumerate(candidates.entities):
        if span.confidence > thresholds[span.type]:
            places[index] = len(entities)
            entities.append(replace(span, confidence=confidence(span.confidence, span.type)))
    relations: dict[tuple[str, frozenset[str]], Relation] = {}
    for found in sorted(candidates.relations, key=lambda relation: -relation.confidence):
        if found.confidence > thresholds[found.label] and found.head in places and found.tail in places:
            relations.setdefault(
                (found.label, frozenset(map(candidates.name, (found.head, found.tail)))),
                Relation(
                    places[found.head], found.label, places[found.tail], confidence(found.confidence, found.label)
                ),
            )
    in_order = sorted(relations.values(), key=lambda relation: (relation.head, relation.tail, relation.label))
    return Annotation(candidates.text, tuple(entities), tuple(in_order))


def _apart(span: Span, others: list[Span]) -> bool:
    return all(span.end <= other.start or other.end <= span.start for other in others)


def _is_other_script(text: str) -> bool:
    """The models read English. A name in another script, glossed in an English sentence, does not count."""
    return not text.isascii() and len(_OTHER_SCRIPT.findall(text)) > len(_LATIN_WORD.findall(text))
