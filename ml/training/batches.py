"""Labelled sentences as tensors, and the loss on them."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import Tensor

from llmkg.ml.annotation import Annotation
from llmkg.ml.labels import Labels
from llmkg.ml.pairs import Pairs, mark_pairs
from llmkg.ml.pieces import WINDOW, Pieces, split_pieces
from llmkg.ml.training.network import Network

_BATCH_PIECES = 400
_MOST_HEADS = 3
_RELATION_WEIGHT = 2.0


@dataclass(frozen=True, slots=True)
class Example:
    pieces: Pieces
    tags: NDArray[np.int64]
    pairs: Pairs | None
    targets: NDArray[np.float32]  # head, entity, relation: 1 or 0, or -1 for a pair that is not scored


def make_examples(annotation: Annotation, tokenizer: Tokenizer, labels: Labels, rng: random.Random) -> list[Example]:
    """One example, or several for a sentence longer than a window."""
    pieces = split_pieces(tokenizer, annotation.text)
    examples, word = [], 0
    while word < len(pieces.firsts):
        window = pieces.window(word, WINDOW)
        examples.append(_example(annotation, window, labels, rng))
        word += len(window.firsts)
    return examples


def _example(annotation: Annotation, pieces: Pieces, labels: Labels, rng: random.Random) -> Example:
    tags = np.zeros(len(pieces.firsts), np.int64)
    kept = []
    for index, span in enumerate(annotation.entities):
        words = pieces.words_of(span)
        if words and not tags[words].any():
            tags[words] = labels.begin_tag(span.type) + 1
            tags[words.start] -= 1
            kept.append(index)
    pairs = mark_pairs(annotation.text, pieces, [annotation.entities[index] for index in kept], labels)
    if pairs is None:
        return Example(pieces, tags, None, np.zeros(0, np.float32))
    # Each head costs a pass through the upper layers, so a few are drawn, one of them with a relation if any has.
    stated = {(relation.head, relation.label, relation.tail) for relation in annotation.relations}
    related = {head for head, _, _ in stated}
    rows = rng.sample(range(len(pairs.heads)), len(pairs.heads))
    lead = next((row for row in rows if kept[pairs.heads[row]] in related), rows[0])
    pairs = pairs.select(sorted(rows, key=lambda row: row != lead)[:_MOST_HEADS])
    by_name = annotation.triples()
    targets = np.full(pairs.allowed.shape, -1, np.float32)
    for row, column, relation in zip(*np.nonzero(pairs.allowed), strict=True):
        head, label, tail = kept[pairs.heads[row]], labels.relations[relation], kept[column]
        if (head, label, tail) in stated:
            targets[row, column, relation] = 1
        elif (annotation.name(head), label, annotation.name(tail)) not in by_name:
            targets[row, column, relation] = 0
    return Example(pieces, tags, pairs, targets)


def make_batches(examples: Sequence[Example], rng: random.Random) -> list[list[Example]]:
    """Sentences of one length go together, so that almost nothing is padding."""
    batches: list[list[Example]] = []
    for example in sorted(examples, key=lambda example: (len(example.pieces.ids), rng.random())):
        if not batches or (len(batches[-1]) + 1) * len(example.pieces.ids) > _BATCH_PIECES:
            batches.append([])
        batches[-1].append(example)
    rng.shuffle(batches)
    return batches


def batch_loss(network: Network, batch: Sequence[Example], device: torch.device) -> tuple[Tensor, Tensor]:
    """The tagger's loss and the relation classifier's, each summed over the batch."""

    def padded(arrays: Sequence[Any], fill: int = 0) -> Tensor:
        arrays = [np.asarray(array) for array in arrays]
        result = np.full((len(arrays), *np.max([array.shape for array in arrays], axis=0)), fill, arrays[0].dtype)
        for row, array in zip(result, arrays, strict=True):
            row[tuple(map(slice, array.shape))] = array
        return torch.from_numpy(result).to(device)

    mask = padded([[1] * len(example.pieces.ids) for example in batch])
    hidden, emissions = network.tagger(
        padded([example.pieces.ids for example in batch]), padded([example.pieces.shapes for example in batch]), mask
    )
    firsts = padded([example.pieces.firsts for example in batch])
    by_word = emissions.float().take_along_dim(firsts.unsqueeze(2), dim=1)
    tagging = -network.crf(by_word, padded([example.tags for example in batch]), mask=firsts > 0)
    rows = [
        (sentence, example.pairs.marks[head], example.pairs.distances[head], example.pairs.pooling, targets)
        for sentence, example in enumerate(batch)
        if example.pairs
        for head, targets in enumerate(example.targets)
    ]
    if not rows:
        return tagging, tagging.new_zeros(())
    sentences, marks, distances, pooling, answers = map(list, zip(*rows, strict=True))
    length = max(map(len, marks))
    logits = network.relater(
        hidden[sentences, :length], padded(marks), padded(distances), padded(pooling), mask[sentences, :length]
    )
    wanted = padded(answers, fill=-1)
    scored = wanted >= 0
    relating = torch.nn.functional.binary_cross_entropy_with_logits(
        logits.float()[scored], wanted[scored], reduction="sum"
    )
    return tagging, _RELATION_WEIGHT * relating
