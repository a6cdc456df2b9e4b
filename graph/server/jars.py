"""Neo4j's jars: pinned in `jars.txt`, downloaded once for each user, and checked before every start."""

import hashlib
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import requests
from filelock import FileLock
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3.util import Retry

from llmkg.graph.server.home import cache_folder
from llmkg.schema.errors import LlmkgError

_PARALLEL_DOWNLOADS = 8


class Jar(NamedTuple):
    coordinate: str
    """group:artifact:version, and perhaps :classifier."""
    size: int
    sha256: str

    @property
    def file_name(self) -> str:
        return "-".join(self.coordinate.split(":")[1:]) + ".jar"

    @property
    def repository_path(self) -> str:
        group, artifact, version = self.coordinate.split(":")[:3]
        return "/".join([*group.split("."), artifact, version, self.file_name])


def pinned_jars() -> list[Jar]:
    lines = files(__package__).joinpath("jars.txt").read_text().splitlines()
    return [Jar(coordinate, int(size), sha256) for coordinate, size, sha256 in map(str.split, lines)]


def install(jars: list[Jar]) -> Path:
    """The folder that holds exactly these jars, after fetching any that is missing or damaged."""
    folder = cache_folder() / f"neo4j-{hashlib.sha256(''.join(jar.sha256 for jar in jars).encode()).hexdigest()[:12]}"
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "install.lock"):
        if missing := [jar for jar in jars if not _is_intact(folder / jar.file_name, jar)]:
            _download_all(missing, folder)
    return folder


def _is_intact(path: Path, jar: Jar) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == jar.sha256


def _download_all(jars: list[Jar], folder: Path) -> None:
    with (
        requests.Session() as session,
        tqdm(desc="Downloading Neo4j", total=sum(jar.size for jar in jars), unit="B", unit_scale=True) as progress,
        ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool,
    ):
        retry = Retry(total=3, backoff_factor=0.3, status_forcelist=[429, 500, 502, 503, 504])
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        for size in pool.map(partial(_download, session, folder), jars):
            progress.update(size)


def _download(session: requests.Session, folder: Path, jar: Jar) -> int:
    from jgo.constants import MAVEN_CENTRAL_URL  # slow to import, and seldom needed

    repository = os.environ.get("LLMKG_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    unfinished = folder / f"{jar.file_name}.part"
    try:
        with session.get(f"{repository}/{jar.repository_path}", stream=True, timeout=(10, 60)) as reply:
            reply.raise_for_status()
            with unfinished.open("wb") as file:
                for chunk in reply.iter_content(1 << 18):
                    file.write(chunk)
                    if file.tell() > jar.size:
                        break
        if not _is_intact(unfinished, jar):
            raise LlmkgError(
                f"The download of {jar.file_name} does not match its pinned SHA-256, so it was discarded. "
                "Try again, or name another Maven repository in LLMKG_MAVEN_URL."
            )
        unfinished.replace(folder / jar.file_name)
    except requests.RequestException as error:
        # The error's own text repeats the address, which may hold a mirror's password.
        cause = type(error).__name__ if error.response is None else f"HTTP {error.response.status_code}"
        raise LlmkgError(
            f"Cannot download {jar.file_name} ({cause}). Check the network, name a Maven mirror in LLMKG_MAVEN_URL, "
            "or use a server of your own through NEO4J_URI."
        ) from error
    except OSError as error:
        raise LlmkgError(
            f"Cannot save Neo4j in {folder}: {error.strerror}. Free some space, or name another folder in LLMKG_CACHE."
        ) from error
    finally:
        unfinished.unlink(missing_ok=True)
    return jar.size
