"""Converts GSAP-NER and SciER, which people labelled, for `llmkg train` and `llmkg evaluate`.

python benchmarks/human_labels.py gsap-ner GSAP_NER_FOLDER OUTPUT
python benchmarks/human_labels.py scier SCIER_FOLDER OUTPUT

It writes train.jsonl and test.jsonl in OUTPUT. docs/model-card.md has the commands that follow.
"""

import gzip
import json
import random
import re
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from llmkg.ml.annotation import Annotation, Relation, Span, to_record
from llmkg.ml.sentences import sentence_spans

GSAP_TYPES = ("MLModel", "ModelArchitecture", "Method", "Dataset", "Task")
GSAP_SHARE_WITHOUT_MODELS = 0.15


def read(path: Path) -> list[dict]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def gsap_sentences(path: Path, types: tuple[str, ...]) -> Iterator[Annotation]:
    """Every MLModel span is kept, also one nested in another type's span. Other types fill the room that is left."""
    for paragraph in read(path):
        text, spans = paragraph["text"], []
        for start, end, label in sorted(
            paragraph["stacked"], key=lambda span: (span[2] != "MLModel", span[0] - span[1])
        ):
            if label in types and text[start:end].strip() and all(end <= s.start or s.end <= start for s in spans):
                spans.append(Span(start, end, label))
        cuts = [start for start, _ in sentence_spans(text)[1:] if not any(s.start < start < s.end for s in spans)]
        for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
            inside = (Span(s.start - start, s.end - start, s.type) for s in spans if start <= s.start < end)
            yield Annotation(text[start:end], tuple(inside))


def gsap(folder: Path) -> tuple[list[Annotation], list[Annotation]]:
    """Run 0: folds 2 to 9 train, with most sentences that name no model left out to save time; all of fold 0 tests."""
    rng = random.Random(0)
    train = [
        sentence
        for fold in range(2, 10)
        for sentence in gsap_sentences(folder / f"fold{fold}.jsonl.gz", GSAP_TYPES)
        if any(span.type == "MLModel" for span in sentence.entities) or rng.random() < GSAP_SHARE_WITHOUT_MODELS
    ]
    return train, list(gsap_sentences(folder / "fold0.jsonl.gz", GSAP_TYPES))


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


def scier(folder: Path) -> tuple[list[Annotation], list[Annotation]]:
    train = [scier_by_names(record) for record in read(folder / "train.jsonl.gz")]
    return train, [one for paper in read(folder / "test.offsets.jsonl.gz") for one in scier_by_offsets(paper)]


if __name__ == "__main__":
    output = Path(sys.argv[3])
    output.mkdir(parents=True, exist_ok=True)
    splits = {"gsap-ner": gsap, "scier": scier}[sys.argv[1]](Path(sys.argv[2]))
    for name, sentences in zip(("train", "test"), splits, strict=True):
        lines = (json.dumps(to_record(sentence)) + "\n" for sentence in sentences)
        (output / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
