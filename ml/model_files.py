"""The folder that holds a runtime model: two ONNX graphs, their tokenizer, and a manifest."""

import hashlib
import json
from dataclasses import asdict, dataclass
from importlib.resources import files
from pathlib import Path

from llmkg.ml.labels import Labels

MANIFEST = "model.json"
TAGGER = "tagger.onnx"
RELATER = "relater.onnx"
TOKENIZER = "tokenizer.json"

SHIPPED = Path(str(files("llmkg.ml") / "weights"))


@dataclass(frozen=True)
class Manifest:
    encoder: str
    labels: Labels
    crf_start: list[float]
    crf_transitions: list[list[float]]
    crf_end: list[float]
    thresholds: dict[str, float]  # by entity type and by relation
    digest: str  # of the labels and the other three files, which only make sense together

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        fields = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        labels = Labels(tuple(fields["labels"]["types"]), tuple(map(tuple, fields["labels"]["signatures"])))
        return cls(**fields | {"labels": labels})

    def write(self, folder: Path) -> None:
        lines = (f"  {json.dumps(name)}: {json.dumps(value)}" for name, value in asdict(self).items())
        (folder / MANIFEST).write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


def digest_of(folder: Path, labels: Labels) -> str:
    digest = hashlib.sha256(json.dumps(asdict(labels)).encode())
    for name in (TAGGER, RELATER, TOKENIZER):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
