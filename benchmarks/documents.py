"""From PDF to claims, against the reference recipe, on one core. Needs the `train` extra.

    python benchmarks/documents.py FOLDER_OF_PDFS

The reference recipe is pdfplumber, then fp32 bert-base on each sentence and again on each pair of entities. It
would take an hour even on these few papers, so its passes are counted in full and timed on a random sample. The
count is kind to it: pairs are unordered, and only those among the entities that llmkg finds.
"""

import math
import random
import resource
import time
from pathlib import Path

import click

from llmkg.ingest.workers import ExtractionOptions, Job, extract_all
from llmkg.schema.values import Report


def llmkg_seconds(papers: list[Path]) -> float:
    started = time.perf_counter()
    jobs = (Job(paper.name, paper.read_bytes()) for paper in papers)
    outcomes = list(extract_all(jobs, ExtractionOptions(workers=1)))
    assert all(isinstance(outcome, Report) for outcome in outcomes), "a paper could not be read"
    return time.perf_counter() - started


def reference_seconds(papers: list[Path], sample: int) -> tuple[float, float]:
    """For the whole recipe, and for reading and tagging alone."""
    import pdfplumber
    import torch
    from tokenizers import Tokenizer
    from transformers import BertConfig, BertModel

    from llmkg.ml.extractor import Extractor
    from llmkg.ml.model_files import SHIPPED, TOKENIZER
    from llmkg.ml.sentences import sentence_spans

    started = time.perf_counter()
    sentences = []
    for paper in papers:
        with pdfplumber.open(paper) as pdf:
            # At its default tolerance pdfplumber glues words together, which would hide sentences and names.
            text = " ".join(page.extract_text(x_tolerance=1.5) for page in pdf.pages).replace("\n", " ")
        sentences += [text[start:end] for start, end in sentence_spans(text)]
    reading = time.perf_counter() - started

    chooser, extractor = random.Random(0), Extractor()
    tagged = extractor.annotate(chooser.sample(sentences, min(len(sentences), 1_500)))
    passes = [1 + math.comb(len(annotation.entities), 2) for annotation in tagged]
    total_passes = sum(passes) / len(tagged) * len(sentences)

    torch.set_num_threads(1)
    tokenizer = Tokenizer.from_file(str(SHIPPED / TOKENIZER))
    bert = BertModel(BertConfig(vocab_size=tokenizer.get_vocab_size())).eval()  # bert-base; weights do not alter time

    def a_pass(weights: list[int] | None) -> float:
        inputs = [tokenizer.encode(each.text).ids[:512] for each in chooser.choices(tagged, weights, k=sample)]
        with torch.inference_mode():
            bert(torch.tensor(inputs[:1]))
            started = time.perf_counter()
            for ids in inputs:
                bert(torch.tensor([ids]))
        return (time.perf_counter() - started) / sample

    print(f"reference: pdfplumber {reading:.1f} s, {len(sentences)} sentences, {total_passes:.0f} passes in all")
    return reading + total_passes * a_pass(passes), reading + len(sentences) * a_pass(None)


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--papers", "count", default=10, show_default=True, help="How many PDFs, chosen at random.")
@click.option("--sample", default=100, show_default=True, help="How many of the reference's passes to time.")
def main(folder: Path, count: int, sample: int) -> None:
    papers = sorted(folder.glob("*.pdf"))
    papers = random.Random(0).sample(papers, min(count, len(papers)))
    ours = llmkg_seconds(papers)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    print(f"llmkg: {len(papers)} papers in {ours:.1f} s, the worker's start included; its peak memory {peak:.0f} MiB")
    for part, seconds in zip(("whole", "without its pairs"), reference_seconds(papers, sample), strict=True):
        print(f"reference, {part}: {seconds:.0f} s, so llmkg is {seconds / ours:.0f} times as fast")


if __name__ == "__main__":
    main()
