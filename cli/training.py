"""`llmkg label`, `train` and `evaluate`."""

import json
import random
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click

from llmkg.cli.extract import model_option
from llmkg.cli.output import format_option, note, print_record, print_rows
from llmkg.ml.annotation import Annotation, read_annotations, to_conll, to_record
from llmkg.ml.training.settings import Settings, hold_out
from llmkg.schema.errors import LlmkgError

_labelled_files = click.argument(
    "files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command(context_settings={"show_default": True})
@click.option("--output", "-o", type=_FOLDER, default="labels", help="The folder for labels.jsonl and labels.conll.")
@click.option("--generated", type=click.IntRange(0), default=1000, help="Sentences to add from patterns.")
@click.option("--seed", default=0, help="For the generated sentences.")
@format_option
def label(output: Path, generated: int, seed: int, output_format: str) -> None:
    """Make training sentences from the graph's own documents, names and facts.

    \b
    Example:
      llmkg label --output labels && llmkg train labels/labels.jsonl --output my-model
    """
    from tqdm import tqdm

    from llmkg.graph.connection import connect
    from llmkg.graph.entities import all_entities
    from llmkg.graph.sources import stored_documents
    from llmkg.ml.training.distant import known_entities, label_documents
    from llmkg.ml.training.generated import Patterns
    from llmkg.ml.training.names import Names

    with connect() as graph:
        documents = tqdm(stored_documents(graph), "Labelling", unit=" documents", disable=None, leave=False)
        distant = list(label_documents(documents, known_entities(all_entities(graph))))
    if not distant:
        note("No stored document has a sentence that the graph can label. `llmkg ingest` adds documents.")
    labelled = [(sentence.source, sentence.annotation) for sentence in distant]
    names = Names(annotation for _, annotation in labelled)
    labelled += [("generated", one) for one in Patterns().sentences(generated, names, random.Random(seed))]
    output.mkdir(parents=True, exist_ok=True)
    records = ({"id": f"s{n}", "source": source} | to_record(one) for n, (source, one) in enumerate(labelled, start=1))
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    (output / "labels.jsonl").write_text("".join(lines), encoding="utf-8")
    (output / "labels.conll").write_text("".join(to_conll(one) for _, one in labelled), encoding="utf-8")
    counts = {
        "from_documents": len(distant),
        "with_a_relation": sum(bool(sentence.annotation.relations) for sentence in distant),
        "hard_negatives": sum(sentence.hard_negative for sentence in distant),
        "generated": generated,
        "folder": str(output),
    }
    print_record(counts, output_format)


@click.command(context_settings={"show_default": True})
@_labelled_files
@click.option("--output", "-o", type=_FOLDER, default="model", help="The folder for the model and its checkpoint.")
@click.option("--encoder", default=Settings.encoder, help="A Hugging Face id or a local folder.")
@click.option("--from", "start_from", type=_FOLDER, help="Start from the checkpoint of an earlier run.")
@click.option("--epochs", type=click.IntRange(1), default=Settings.epochs, help="Passes over the sentences.")
@click.option(
    "--rate",
    type=click.FloatRange(0, 1, min_open=True),
    default=Settings.rate,
    help="The encoder's peak learning rate. Base-size encoders want about 5e-5.",
)
@click.option("--swap", type=click.FloatRange(0, 1), default=Settings.swap, help="Share of sentences given new names.")
@click.option("--generated", type=click.IntRange(0), default=Settings.generated, help="Pattern sentences an epoch.")
@click.option("--held-out", type=click.FloatRange(0, 0.5), default=Settings.held_out, help="Share kept to calibrate.")
@click.option(
    "--false-cost",
    type=click.FloatRange(0, min_open=True),
    default=Settings.false_cost,
    help="How many missed relations one false relation is worth.",
)
@click.option("--seed", default=Settings.seed, help="Fixes the order, the names and the new layers.")
@click.option("--threads", type=click.IntRange(1), help="CPU threads.  [default: one a core]")
def train(files: tuple[Path, ...], output: Path, threads: int | None, **options: Any) -> None:
    """Train the tagger and the relation classifier on FILES, and export them for --model.

    Repeating a stopped command resumes it. A GPU is used if there is one.

    \b
    Example:
      llmkg train labels/labels.jsonl --output my-model
    """
    if not all(map(find_spec, ("torch", "transformers", "torchcrf", "onnx"))):
        raise LlmkgError("Training needs the extra libraries of `pip install 'llmkg[train]'`.")
    sentences, held_out = hold_out(_read(files), options["held_out"])

    import torch

    from llmkg.ml.training.export import export
    from llmkg.ml.training.trainer import fit

    settings = Settings(threads=threads or torch.get_num_threads(), **options)
    export(fit(sentences, settings, output), held_out, settings, output)
    note(f"Trained on {len(sentences)} sentences and calibrated on {len(held_out)}. Use it with --model {output}")


@click.command()
@_labelled_files
@model_option
@format_option
def evaluate(files: tuple[Path, ...], model_dir: Path | None, output_format: str) -> None:
    """Score the model that `extract` runs against the labelled sentences in FILES.

    Spans must be exact, and a relation counts only if both its names are.

    \b
    Example:
      llmkg evaluate dev.jsonl --model my-model
    """
    from tqdm import tqdm

    from llmkg.ml.extractor import Extractor
    from llmkg.ml.scoring import score

    gold, extractor = _read(files), Extractor(model_dir)
    progress = tqdm(gold, unit="sentence", disable=None, leave=False)
    predicted = [extractor.annotate([sentence.text])[0] for sentence in progress]
    print_rows(({"label": name} | row.figures() for name, row in score(gold, predicted).items()), output_format)


def _read(files: tuple[Path, ...]) -> list[Annotation]:
    sentences = [sentence for file in files for sentence in read_annotations(file)]
    if not sentences:
        raise LlmkgError(f"There are no sentences in {', '.join(map(str, files))}.")
    return sentences
