"""A trained network as the int8 ONNX model that users run."""

import logging
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn

from llmkg.ml.annotation import Annotation
from llmkg.ml.extractor import Extractor
from llmkg.ml.model_files import RELATER, TAGGER, TOKENIZER, Manifest, digest_of
from llmkg.ml.pairs import ROLES
from llmkg.ml.training.calibration import calibrate
from llmkg.ml.training.settings import Settings
from llmkg.ml.training.trainer import Trained


def export(trained: Trained, held_out: Sequence[Annotation], settings: Settings, folder: Path) -> None:
    """Thresholds are set last, on the quantised model's own output."""
    network, labels = trained.network, trained.labels
    pieces = torch.ones(1, 9, dtype=torch.long)
    marks = torch.full((2, 9), ROLES - 1)
    _write_graph(
        network.tagger,
        {"ids": (pieces, {1: "pieces"}), "shapes": (pieces, {1: "pieces"})},
        {"hidden": {1: "pieces"}, "emissions": {1: "pieces"}},
        folder / TAGGER,
    )
    _write_graph(
        network.relater,
        {
            "hidden": (network.tagger(pieces, pieces)[0].detach(), {1: "pieces"}),
            "marks": (marks, {0: "heads", 1: "pieces"}),
            "distances": (marks, {0: "heads", 1: "pieces"}),
            "pooling": (torch.ones(3, 9), {0: "entities", 1: "pieces"}),
        },
        {"logits": {0: "heads", 1: "entities"}},
        folder / RELATER,
    )
    trained.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    crf = (network.crf.start_transitions, network.crf.transitions, network.crf.end_transitions)
    start, transitions, end = (scores.double().round(decimals=3).tolist() for scores in crf)
    thresholds = dict.fromkeys((*labels.types, *labels.relations), 0.5)
    manifest = Manifest(settings.encoder, labels, start, transitions, end, thresholds, digest_of(folder, labels))
    manifest.write(folder)
    extractor = Extractor(folder, settings.threads)
    candidates = [extractor.candidates(sentence.text) for sentence in held_out]
    replace(manifest, thresholds=calibrate(held_out, candidates, labels, settings.false_cost)).write(folder)


def _write_graph(
    module: nn.Module, inputs: dict[str, tuple[Tensor, dict[int, str]]], outputs: dict[str, dict[int, str]], path: Path
) -> None:
    with TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        full = Path(scratch) / "float.onnx"
        torch.onnx.export(
            module,
            tuple(example.clone() for example, _ in inputs.values()),
            full,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: axes for name, (_, axes) in inputs.items()} | outputs,
            opset_version=20,
            dynamo=False,
        )
        logging.disable(logging.WARNING)  # the quantiser's advice goes to the root logger
        try:
            # Seven bits a weight: with eight, processors without VNNI saturate and give other answers.
            quantize_dynamic(full, path, ["MatMul", "Gather", "LSTM"], per_channel=True, reduce_range=True)
        finally:
            logging.disable(logging.NOTSET)
