"""Tagging and relating together, against a batched transformers pipeline of dslim/bert-base-NER, which only tags.

python benchmarks/tagging.py PAPERS_FOLDER [SENTENCES]

Both get one thread and the same random sample of the papers' prose. The pipeline gets it sorted by length, which
spares it padding, and whichever batch size is faster.
"""

import random
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch
from transformers import pipeline

from llmkg.cli.output import print_record
from llmkg.ingest.documents.read import read_document
from llmkg.ml.extractor import Extractor
from llmkg.ml.reading.passages import prose_sentences

PAPERS = 12
BATCH_SIZES = (8, 32)


def rate(work: Callable[[list[str]], object], sentences: list[str]) -> float:
    """Sentences for each second of processor time, after a warm-up."""
    work(sentences[:8])
    start = time.process_time()
    work(sentences)
    return len(sentences) / (time.process_time() - start)


def main(folder: Path, count: int = 400) -> None:
    rng = random.Random(0)
    paths = sorted(folder.glob("*.pdf"))
    papers = rng.sample(paths, min(PAPERS, len(paths)))
    documents = [read_document(path.name, path.read_bytes(), path.name, 0) for path in papers]
    prose = [sentence.text for document in documents for sentence in prose_sentences(document)]
    sentences = sorted(rng.sample(prose, min(count, len(prose))), key=len)

    torch.set_num_threads(1)
    tagger = pipeline("token-classification", "dslim/bert-base-NER", aggregation_strategy="simple", device="cpu")
    theirs = max(rate(partial(tagger, batch_size=size), sentences) for size in BATCH_SIZES)
    ours = rate(Extractor().annotate, sentences)
    result = {
        "sentences": len(sentences),
        "llmkg, sentences a second": round(ours, 1),
        "dslim/bert-base-NER, sentences a second": round(theirs, 1),
        "ratio": round(ours / theirs, 1),
    }
    print_record(result, "table")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
