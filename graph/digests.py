"""Short, stable digests for ids and for telling whether something changed."""

from hashlib import blake2b
from pathlib import Path


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(), digest_size=10).hexdigest()


def folders_digest(*folders: str | Path) -> str:
    """Of the code, tables and weights in these folders."""
    hashed = blake2b(digest_size=10)
    for folder in folders:
        for path in sorted(Path(folder).rglob("*")):
            if path.suffix in (".py", ".tsv", ".json", ".onnx"):
                hashed.update(path.read_bytes().replace(b"\r\n", b"\n"))  # as a checkout on Windows may have
    return hashed.hexdigest()
