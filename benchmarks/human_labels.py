"""Trains our architecture on a set that people labelled, and scores the exported model on its exact spans.

    python benchmarks/human_labels.py gsap-ner GSAP_NER_FOLDER OUTPUT
    python benchmarks/human_labels.py scier SCIER_FOLDER OUTPUT

Each takes about ten minutes on one core. OUTPUT keeps the model, so a second run only scores.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path

from llmkg.cli.output import print_rows
from llmkg.ml.annotation import Annotation, Relation, Span
from llmkg.ml.extractor import Extractor
from llmkg.ml.scoring import Score
from llmkg.ml.sentences import sentence_spans
from llmkg.ml.training.export import export
from llmkg.ml.training.settings import Settings, hold_out
from llmkg.ml.training.trainer import fit

# Under our names for them, so that training swaps their names.
GSAP_TYPES = {"MLModel": "MODEL", "ModelArchitecture": "ARCH", "Method": "METHOD", "Dataset": "DATASET", "Task": "TASK"}
GSAP_SHARE_WITHOUT_MODELS = 0.15


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def gsap_sentences(path: Path) -> Iterator[tuple[tuple[int, int], Annotation]]:
    """Each with its paragraph's number and its offset there. Where spans nest, MLModel wins, then the longer."""
    for number, paragraph in enumerate(read(path)):
        text, spans = paragraph["text"], []
        for start, end, label in sorted(
            paragraph["stacked"], key=lambda span: (span[2] != "MLModel", span[0] - span[1])
        ):
            if label in GSAP_TYPES and text[start:end].strip() and all(end <= s.start or s.end <= start for s in spans):
                spans.append(Span(start, end, GSAP_TYPES[label]))
        cuts = [start for start, _ in sentence_spans(text)[1:] if not any(s.start < start < s.end for s in spans)]
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
            inside = (Span(s.start - start, s.end - start, s.type) for s in spans if start <= s.start < end)
            yield (number, start), Annotation(text[start:end], tuple(inside))


def gsap(folder: Path, output: Path) -> dict[str, Score]:
    """Run 0: folds 2 to 9 train, with most sentences that name no model left out to save time; all of fold 0 tests."""
    rng = random.Random(0)
    sentences = [
        sentence
        for fold in range(2, 10)
        for _, sentence in gsap_sentences(folder / f"fold{fold}.jsonl.gz")
        if any(span.type == "MODEL" for span in sentence.entities) or rng.random() < GSAP_SHARE_WITHOUT_MODELS
    ]
    extractor = trained(sentences, Settings("FacebookAI/roberta-base", epochs=2, rate=7e-5, held_out=0.05), output)
    test = folder / "fold0.jsonl.gz"
    wanted = {(n, a, b) for n, one in enumerate(read(test)) for a, b, label in one["stacked"] if label == "MLModel"}
    found = {
        (number, offset + span.start, offset + span.end)
        for (number, offset), sentence in gsap_sentences(test)
        for span in extractor.annotate([sentence.text])[0].entities
        if span.type == "MODEL"
    }
    return {"MLModel": compared(wanted, found)}


def scier_by_names(record: dict) -> Annotation:
    """The training split gives names without offsets. A relation goes to its names' nearest occurrences."""
    text, spans = record["sentence"], []
    for name, label in sorted(dict(record["ner"]).items(), key=lambda item: -len(item[0])):
        for found in re.finditer(rf"(?<!\S){re.escape(name)}(?!\S)", text):
            if all(found.end() <= span.start or span.end <= found.start() for span in spans):
                spans.append(Span(*found.span(), label))
    names = [text[span.start : span.end] for span in spans]
    relations = []
    for head, label, tail in record["rel"]:
        pairs = [(h, t) for h, a in enumerate(names) for t, b in enumerate(names) if (a, b) == (head, tail)]
        if pairs:
            h, t = min(pairs, key=lambda pair: abs(spans[pair[0]].start - spans[pair[1]].start))
            relations.append(Relation(h, label, t))
    return Annotation(text, tuple(spans), tuple(relations))


def scier_by_offsets(paper: dict) -> Iterator[Annotation]:
    before = 0
    for tokens, entities, relations in zip(paper["sentences"], paper["ner"], paper["relations"], strict=True):
        starts = [0, *accumulate(len(token) + 1 for token in tokens)]
        index = {(first, last): number for number, (first, last, _) in enumerate(entities)}
        yield Annotation(
            " ".join(tokens),
            tuple(Span(starts[a - before], starts[b - before + 1] - 1, label) for a, b, label in entities),
            tuple(Relation(index[a, b], label, index[c, d]) for a, b, c, d, label in relations),
        )
        before += len(tokens)


def scier(folder: Path, output: Path) -> dict[str, Score]:
    """Relations are scored as the paper's Rel+: both spans, both types and the label."""
    sentences = [scier_by_names(record) for record in read(folder / "train.jsonl.gz")]
    extractor = trained(sentences, Settings(epochs=3, rate=3e-4, held_out=0.05, false_cost=1), output)
    gold = [one for paper in read(folder / "test.offsets.jsonl.gz") for one in scier_by_offsets(paper)]
    entities, relations = [], []
    for side in (gold, extractor.annotate([one.text for one in gold])):
        spans = [[(n, span.start, span.end, span.type) for span in one.entities] for n, one in enumerate(side)]
        entities.append(set(chain(*spans)))
        relations.append(
            {(spans[n][r.head], r.label, spans[n][r.tail]) for n, one in enumerate(side) for r in one.relations}
        )
    return {"entities": compared(*entities), "relations": compared(*relations)}


def trained(sentences: list[Annotation], settings: Settings, output: Path) -> Extractor:
    kept, held_out = hold_out(sentences, settings.held_out)
    export(fit(kept, settings, output), held_out, settings, output)
    return Extractor(output)


def compared(wanted: set, found: set) -> Score:
    return Score(len(wanted & found), len(found), len(wanted))


if __name__ == "__main__":
    scores = {"gsap-ner": gsap, "scier": scier}[sys.argv[1]](Path(sys.argv[2]), Path(sys.argv[3]))
    print_rows(({"label": label} | score.figures() for label, score in scores.items()), "table")
