"""The training loop. Each epoch depends only on the seed and the last checkpoint, so a stopped run resumes exactly."""

import copy
import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from tokenizers import Tokenizer
from torch import Tensor
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from llmkg.ml.annotation import Annotation
from llmkg.ml.labels import Labels
from llmkg.ml.training.batches import Example, batch_loss, make_batches, make_examples
from llmkg.ml.training.generated import GUIDE_TYPES, Patterns
from llmkg.ml.training.names import Names
from llmkg.ml.training.network import Network
from llmkg.ml.training.settings import Settings
from llmkg.schema.errors import LlmkgError

CHECKPOINT = "checkpoint.safetensors"

_BATCHES_A_STEP = 2  # of different lengths, so that a step sees more than one kind of sentence
_WARM_UP = 0.06
_NEW_LAYERS_RATE = 1e-3
_CRF_RATE = 1e-2


@dataclass(frozen=True)
class Trained:
    network: Network
    tokenizer: Tokenizer
    labels: Labels


def fit(sentences: Sequence[Annotation], settings: Settings, folder: Path) -> Trained:
    """Trains, or goes on from the checkpoint that the same sentences and settings left in `folder`."""
    labels = Labels.seen_in(sentences)
    if not labels.types:
        raise LlmkgError("The training sentences have no entities.")
    if settings.generated and set(labels.types) != GUIDE_TYPES:
        raise LlmkgError(f"Generated sentences need exactly these entity types: {', '.join(sorted(GUIDE_TYPES))}.")
    torch.set_num_threads(settings.threads)
    torch.manual_seed(settings.seed)
    network, tokenizer = _load_encoder(settings.encoder, labels)
    model = json.dumps([settings.encoder, asdict(labels)])
    run = hashlib.sha256(repr((settings, sentences)).encode()).hexdigest()
    if settings.start_from:
        network.load_state_dict(_read_checkpoint(settings.start_from, "model", model)[0])
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    optimizer = _optimizer(network, settings.rate)
    done = 0
    if (folder / CHECKPOINT).exists():
        weights, moments, done = _read_checkpoint(folder, "run", run)
        network.load_state_dict(weights)
        optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
    folder.mkdir(parents=True, exist_ok=True)

    names = Names(sentences)
    for epoch in range(done, settings.epochs):
        rng = random.Random(f"{settings.seed} {epoch}")
        torch.manual_seed(rng.getrandbits(63))
        varied = [names.swap(sentence, rng) if rng.random() < settings.swap else sentence for sentence in sentences]
        varied += Patterns().sentences(settings.generated, names, rng)
        examples = [example for sentence in varied for example in make_examples(sentence, tokenizer, labels, rng)]
        _run_epoch(network, optimizer, make_batches(examples, rng), epoch, settings.epochs)
        _write_checkpoint(folder, network, optimizer, {"model": model, "run": run, "epochs": str(epoch + 1)})
    return Trained(network.cpu().eval(), tokenizer, labels)


def _load_encoder(name: str, labels: Labels) -> tuple[Network, Tokenizer]:
    try:
        # On short sentences the fused attention kernel's backward pass is the slower one.
        encoder = AutoModel.from_pretrained(
            name, attn_implementation="eager", use_safetensors=True, trust_remote_code=False
        )
        tokenizer: Tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False).backend_tokenizer
    except (OSError, ValueError) as error:
        raise LlmkgError(f"Cannot load the encoder {name}: {str(error).splitlines()[0]}") from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    if tokenizer.num_special_tokens_to_add(False) != 2:
        raise LlmkgError(f"{name} is not a BERT-like encoder: its tokenizer adds no opening and closing piece.")
    return Network(encoder.float(), labels), tokenizer


def _optimizer(network: Network, rate: float) -> torch.optim.AdamW:
    groups: dict[float, list[Tensor]] = {}
    for name, weight in network.named_parameters():
        peak = rate if ".encoder." in name else _CRF_RATE if name.startswith("crf.") else _NEW_LAYERS_RATE
        if weight.requires_grad:
            groups.setdefault(peak, []).append(weight)
    by_rate = [{"params": weights, "peak": peak} for peak, weights in groups.items()]
    return torch.optim.AdamW(by_rate, betas=(0.9, 0.98), eps=1e-6, weight_decay=0.02, fused=True)


def _run_epoch(
    network: Network, optimizer: torch.optim.AdamW, batches: list[list[Example]], epoch: int, epochs: int
) -> None:
    device = network.crf.transitions.device
    # A bfloat16 copy does the arithmetic and the float32 weights take the steps. Autocast would convert at every use.
    worker = copy.deepcopy(network).train()
    if torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported():
        worker.tagger.bfloat16()
        worker.relater.bfloat16()
    twins = [pair for pair in zip(network.parameters(), worker.parameters(), strict=True) if pair[0].requires_grad]
    for weight, _ in twins:
        weight.grad = torch.zeros_like(weight)
    totals, seen = torch.zeros(2), 0
    steps = tqdm(range(0, len(batches), _BATCHES_A_STEP), f"Epoch {epoch + 1} of {epochs}", unit="step", mininterval=5)
    for first in steps:
        progress = (epoch + (first + 0.5) / len(batches)) / epochs
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        for batch in batches[first : first + _BATCHES_A_STEP]:
            losses = torch.stack(batch_loss(worker, batch, device))
            torch.autograd.backward(losses.sum() / 16)
            totals += losses.detach().cpu()
            seen += len(batch)
        with torch.no_grad():
            for weight, twin in twins:
                assert weight.grad is not None
                weight.grad.zero_() if twin.grad is None else weight.grad.copy_(twin.grad)
                twin.grad = None
            torch.nn.utils.clip_grad_norm_(network.parameters(), 5.0, foreach=True)
            optimizer.step()
            for weight, twin in twins:
                twin.copy_(weight)
        steps.set_postfix(tagging=float(totals[0]) / seen, relating=float(totals[1]) / seen, refresh=False)
    network.zero_grad()


def _write_checkpoint(folder: Path, network: Network, optimizer: torch.optim.AdamW, metadata: dict[str, str]) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for index, moments in optimizer.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in moments.items()}
    partial = folder / f"{CHECKPOINT}.partial"
    save_file({name: tensor.cpu().contiguous() for name, tensor in tensors.items()}, partial, metadata)
    partial.replace(folder / CHECKPOINT)


def _read_checkpoint(
    folder: Path, key: str, expected: str
) -> tuple[dict[str, Tensor], dict[int, dict[str, Tensor]], int]:
    """The weights, the optimiser's moments and the epochs done."""
    parts: dict[str, dict[str, Tensor]] = {}
    try:
        with safe_open(folder / CHECKPOINT, "pt") as checkpoint:
            metadata = checkpoint.metadata() or {}
            if metadata.get(key) != expected:
                other = "sentences or settings" if key == "run" else "labels or another encoder"
                raise LlmkgError(f"The checkpoint in {folder} was made with other {other}. Choose another folder.")
            for path in checkpoint.offset_keys():
                part, name = path.split("/")
                parts.setdefault(part, {})[name] = checkpoint.get_tensor(path).clone()
    except (OSError, SafetensorError) as error:
        raise LlmkgError(f"Cannot read {folder / CHECKPOINT}: {error}") from error
    weights = parts.pop("network")
    return weights, {int(index): moments for index, moments in parts.items()}, int(metadata["epochs"])
