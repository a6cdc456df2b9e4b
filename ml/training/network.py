"""One pretrained encoder, cut in two.

The lower layers, a BiLSTM and a CRF tag entities. The upper layers read the lower ones' output again for each
possible head, with that head and all entity types marked, and score its relation to every other entity.
"""

import copy
from typing import Any

import torch
from torch import Tensor, nn
from torchcrf import CRF

from llmkg.ml.labels import Labels
from llmkg.ml.pairs import CROWDS, DISTANCES, ROLES
from llmkg.ml.pieces import SHAPES
from llmkg.schema.errors import LlmkgError

_LSTM_SIZE = 128
_PAIR_SIZE = 256
_CUE_SIZE = 32
_DROPOUT = 0.1


class Tagger(nn.Module):
    def __init__(self, encoder: Any, labels: Labels) -> None:
        super().__init__()
        self.encoder = encoder
        self.shapes = _small_embedding(SHAPES, encoder.get_input_embeddings().embedding_dim, 0.01)
        self.dropout = nn.Dropout(_DROPOUT)
        self.lstm = nn.LSTM(encoder.config.hidden_size, _LSTM_SIZE, batch_first=True, bidirectional=True)
        self.emissions = nn.Linear(2 * _LSTM_SIZE + encoder.config.hidden_size, labels.tag_count)

    def forward(self, ids: Tensor, shapes: Tensor, mask: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each piece's hidden state and tag scores."""
        embedded = self.encoder.get_input_embeddings()(ids) + self.shapes(shapes)
        hidden = self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        dropped = self.dropout(hidden)
        return hidden, self.emissions(torch.cat([dropped, self.lstm(dropped)[0]], dim=-1))


class Relater(nn.Module):
    def __init__(self, encoder: Any, labels: Labels) -> None:
        super().__init__()
        size = encoder.config.hidden_size
        self.encoder = encoder
        self.marks = _small_embedding(labels.tag_count * ROLES, size, 0.1)
        self.roles = _small_embedding(ROLES, size, 0.15)
        self.distances = _small_embedding(DISTANCES, size, 0.05)
        # The same marks again, faint in the encoder's states but loud here, for the layers that start untrained.
        counts = (labels.tag_count * ROLES, DISTANCES, CROWDS)
        self.cues = nn.ModuleList(nn.Embedding(count, _CUE_SIZE) for count in counts)
        self.dropout = nn.Dropout(_DROPOUT)
        cued = size + len(counts) * _CUE_SIZE
        self.lstm = nn.LSTM(cued, _LSTM_SIZE, batch_first=True, bidirectional=True)
        self.head = nn.Linear(cued + 2 * _LSTM_SIZE, _PAIR_SIZE)
        self.tail = nn.Linear(cued + 2 * _LSTM_SIZE, _PAIR_SIZE)
        self.words = nn.Linear(size + 2 * _LSTM_SIZE, _LSTM_SIZE)
        self.scores = nn.Sequential(
            nn.Linear(3 * _PAIR_SIZE + _LSTM_SIZE, _PAIR_SIZE),
            nn.GELU(),
            nn.Linear(_PAIR_SIZE, max(len(labels.relations), 1)),
        )

    def forward(
        self, hidden: Tensor, marks: Tensor, distances: Tensor, pooling: Tensor, mask: Tensor | None = None
    ) -> Tensor:
        """Logits by head, entity and relation. "No relation" is every logit being low."""
        roles, steps, crowds = marks % ROLES, distances // CROWDS, distances % CROWDS
        marked = hidden + self.marks(marks) + self.roles(roles) + self.distances(steps)
        # Upper layers blur single words into the sentence, so their input goes round them too.
        states = self.dropout(self.encoder(inputs_embeds=marked, attention_mask=mask).last_hidden_state + hidden)
        cues = [embed(values) for embed, values in zip(self.cues, (marks, steps, crowds), strict=True)]
        read = self.lstm(torch.cat([states, *cues], dim=-1))[0]
        features = torch.cat([states, read, *cues], dim=-1)

        in_head = (roles == ROLES - 1).to(states.dtype).unsqueeze(1)
        tails = self.tail(pooling.to(states.dtype) @ features)
        heads = self.head(in_head @ features / in_head.sum(dim=2, keepdim=True)).expand_as(tails)
        between = ((in_head.cumsum(-1) > 0) ^ (pooling.cumsum(-1) > 0)).to(states.dtype)
        strengths = self.words(torch.cat([states, read], dim=-1)).clamp(-20, 20).exp()
        strongest = (between @ strengths + 1).log()  # a soft maximum over the pieces between the two
        logits: Tensor = self.scores(torch.cat([heads, tails, heads * tails, strongest], dim=-1))
        return logits


class Network(nn.Module):
    def __init__(self, encoder: Any, labels: Labels) -> None:
        super().__init__()
        depth = encoder.config.num_hidden_layers
        stacks = [
            path for path, part in encoder.named_modules() if isinstance(part, nn.ModuleList) and len(part) == depth
        ]
        if depth < 2 or not stacks or not hasattr(encoder, "embeddings"):
            raise LlmkgError(f"{encoder.name_or_path} is not a BERT-like encoder of at least two separate layers.")
        if hasattr(encoder, "pooler"):
            encoder.pooler = None
        # Frozen word vectors keep the words that training never sees in step with those that it does.
        encoder.get_input_embeddings().requires_grad_(False)
        upper = copy.deepcopy(encoder)
        upper.embeddings = upper.embeddings_project = _Embedded()  # ELECTRA has the second step
        cut = depth - max(depth // 3, 1)
        self.tagger = Tagger(_keep_layers(encoder, stacks[0], slice(cut)), labels)
        self.relater = Relater(_keep_layers(upper, stacks[0], slice(cut, None)), labels)
        self.crf = CRF(labels.tag_count, batch_first=True)
        for module in list(self.modules()):
            for name, child in module.named_children():
                if isinstance(child, nn.Dropout):
                    # Attention applies its own dropout by rate, with a fresh mask.
                    on_attention = "Attention" in type(module).__name__
                    setattr(module, name, nn.Dropout(0.0) if on_attention else _QuickDropout())


class _Embedded(nn.Module):
    """Stands in for the embedding layer of the upper half, whose input is already hidden states."""

    def forward(self, *by_place: object, **by_name: object) -> Tensor:
        given = (*by_place, *by_name.values())
        return next(value for value in given if isinstance(value, Tensor) and value.dim() == 3)


class _QuickDropout(nn.Module):
    """Cuts its masks from one long random mask: on a CPU, drawing each afresh takes a fifth of a step."""

    def __init__(self) -> None:
        super().__init__()
        self.noise = torch.empty(0)

    def train(self, mode: bool = True) -> "_QuickDropout":
        self.noise = torch.empty(0)  # so that an epoch depends only on its own seed
        return super().train(mode)

    def forward(self, values: Tensor) -> Tensor:
        if not self.training:
            return values
        count = values.numel()
        if len(self.noise) < 2 * count:
            self.noise = nn.functional.dropout(values.new_ones(4 * count), _DROPOUT)
        start = int(torch.randint(len(self.noise) - count, ()))
        return values * self.noise[start : start + count].view(values.shape)


def _keep_layers(encoder: Any, path: str, kept: slice) -> Any:
    layers = encoder.get_submodule(path)[kept]
    encoder.set_submodule(path, layers)
    encoder.config.num_hidden_layers = len(layers)
    return encoder


def _small_embedding(count: int, size: int, deviation: float) -> nn.Embedding:
    embedding = nn.Embedding(count, size)
    nn.init.normal_(embedding.weight, std=deviation)
    return embedding
