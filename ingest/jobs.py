"""One document to read and extract, and what comes of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from llmkg.schema.errors import SourceError
from llmkg.schema.values import Claim, Document, Failure, Report

if TYPE_CHECKING:
    from llmkg.ml.extractor import Extractor


@dataclass(frozen=True, slots=True)
class Job:
    """Either `data` still to be parsed, with its `uri` and `modified` time, or a ready `document`."""

    name: str
    """Names the source in a Failure. Its suffix helps to tell the format."""
    data: bytes | None = field(default=None, repr=False)
    document: Document | None = None
    uri: str = ""
    modified: float = 0.0
    overrides: Mapping[str, Any] = field(default_factory=dict)
    """Document fields that the caller knows better than the file does, such as arXiv's title and dates."""
    claims: tuple[Claim, ...] = ()
    """Claims to add to those that the text makes."""

    @property
    def size(self) -> int:
        return len(self.document.text if self.document else self.data or b"")


def run_job(job: Job, model_dir: Path | None) -> Report | Failure:
    """A bad document is a Failure. Bad weights are an LlmkgError, since no other document would fare better."""
    from llmkg.ingest.documents.read import read_document
    from llmkg.ml.reading.claims import extract_claims

    try:
        document = job.document or read_document(job.name, job.data or b"", job.uri or job.name, job.modified)
    except SourceError as error:
        return Failure(job.name, str(error))
    document = replace(document, **job.overrides)
    return Report(document, job.claims + extract_claims(document, _extractor(model_dir)))


@lru_cache(maxsize=1)
def _extractor(model_dir: Path | None) -> "Extractor":
    from llmkg.ml.extractor import Extractor

    return Extractor(model_dir)
