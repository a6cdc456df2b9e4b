"""Downloads kept on disk. They hold no knowledge, so the folder may be deleted at any time."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import NamedTuple

_KEPT_HEADERS = ("ETag", "Last-Modified", "Content-Type")


class Cached(NamedTuple):
    headers: dict[str, str]
    body: bytes

    @property
    def conditions(self) -> dict[str, str]:
        """The request headers that ask whether this copy is still current."""
        names = {"If-None-Match": "ETag", "If-Modified-Since": "Last-Modified"}
        return {condition: self.headers[header] for condition, header in names.items() if header in self.headers}


class Cache:
    """A file for each URL: one line of headers, then the body, so that one rename stores both or neither."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def read(self, url: str) -> Cached | None:
        try:
            headers, _, body = self._path(url).read_bytes().partition(b"\n")
            return Cached(json.loads(headers), body)
        except (FileNotFoundError, ValueError):
            return None

    def write(self, url: str, headers: Mapping[str, str], body: bytes) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=self._folder, suffix=".part", delete=False) as file:
            file.write(json.dumps({name: headers[name] for name in _KEPT_HEADERS if name in headers}).encode() + b"\n")
            file.write(body)
        Path(file.name).replace(self._path(url))

    def _path(self, url: str) -> Path:
        return self._folder / sha256(url.encode()).hexdigest()
