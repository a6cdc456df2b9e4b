"""The optional TOML file that sets the live sources, and the environment variables that outrank it."""

import os
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields, is_dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urlsplit

from llmkg.graph.server.home import Home
from llmkg.ingest.documents.plain import decode
from llmkg.ingest.live.addresses import CATALOGUES, ENDPOINTS
from llmkg.schema.errors import LlmkgError

SOURCES = ("catalogues", "arxiv", "hub", "web", "wikipedia")

_ANNOUNCEMENTS = (
    'cat:cs.CL AND abs:"language model" AND (ti:"technical report" OR abs:"we release" OR abs:"open-weight")'
)
Section = TypeVar("Section")


@dataclass(frozen=True)
class CatalogueSettings:
    names: tuple[str, ...] = tuple(name for name, catalogue in CATALOGUES.items() if catalogue.by_default)


@dataclass(frozen=True)
class ArxivSettings:
    queries: tuple[str, ...] = (_ANNOUNCEMENTS,)
    feeds: tuple[str, ...] = ()
    max: int = 100
    abstracts_only: bool = False


@dataclass(frozen=True)
class HubSettings:
    ids: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    popular: bool = True
    max: int = 50


@dataclass(frozen=True)
class WebSettings:
    queries: tuple[str, ...] = ()
    urls: tuple[str, ...] = ()
    models: int = 5
    private_hosts: tuple[str, ...] = ()


@dataclass(frozen=True)
class WikipediaSettings:
    titles: tuple[str, ...] = ()
    max: int = 30


@dataclass(frozen=True)
class Settings:
    contact: str = ""
    sources: tuple[str, ...] = SOURCES
    catalogues: CatalogueSettings = CatalogueSettings()
    arxiv: ArxivSettings = ArxivSettings()
    hub: HubSettings = HubSettings()
    web: WebSettings = WebSettings()
    wikipedia: WikipediaSettings = WikipediaSettings()
    addresses: Mapping[str, str] = field(default_factory=dict)

    def address(self, name: str) -> str:
        return self.addresses.get(name) or ENDPOINTS.get(name) or CATALOGUES[name].url


def load_settings(path: Path | None = None) -> Settings:
    """From the path, else from `settings.toml` in LLMKG_HOME if there is one."""
    file = path or Home.from_environment().path / "settings.toml"
    try:
        settings = _filled(Settings(), tomllib.loads(decode(file.read_bytes())) if path or file.exists() else {}, "")
        _refuse_unknown(settings.sources, SOURCES, "source")
        _refuse_unknown(settings.catalogues.names, CATALOGUES, "catalogue")
        _refuse_unknown(settings.addresses, [*ENDPOINTS, *CATALOGUES], "address")
    except (tomllib.TOMLDecodeError, LlmkgError) as error:
        raise LlmkgError(f"{file}: {error}") from error
    replaced = {name: url for name in ENDPOINTS if (url := os.environ.get(f"LLMKG_{name.upper()}_URL"))}
    addresses = {**settings.addresses, **replaced}
    for name, url in addresses.items():
        if not _is_web_address(url):
            raise LlmkgError(f"The address given for {name} must be an http:// or https:// URL.")
    return replace(settings, contact=os.environ.get("LLMKG_CONTACT") or settings.contact, addresses=addresses)


def _is_web_address(url: object) -> bool:
    try:
        return isinstance(url, str) and urlsplit(url).scheme in ("http", "https") and bool(urlsplit(url).hostname)
    except ValueError:
        return False


def _filled(defaults: Section, given: Mapping[str, Any], prefix: str) -> Section:
    """The defaults with the given values, each of which must have its default's type."""
    assert is_dataclass(defaults) and not isinstance(defaults, type)
    _refuse_unknown((prefix + key for key in given), [prefix + known.name for known in fields(defaults)], "setting")
    return replace(defaults, **{key: _checked(getattr(defaults, key), given[key], prefix + key) for key in given})


def _checked(default: object, value: Any, name: str) -> object:
    if isinstance(default, tuple):
        texts = [value] if isinstance(value, str) else value
        if isinstance(texts, list) and all(isinstance(text, str) and text.strip() for text in texts):
            return tuple(dict.fromkeys(text.strip() for text in texts))
        raise LlmkgError(f'{name} must be a list of texts, such as ["one", "two"]')
    if is_dataclass(default) and isinstance(value, dict):
        return _filled(default, value, f"{name}.")
    if type(value) is type(default) and not (isinstance(value, int) and value < 0):
        return value
    wanted = {bool: "true or false", int: "a whole number, 0 or more", str: "a text in quotes"}
    raise LlmkgError(f"{name} must be {wanted.get(type(default), f'a table: [{name}]')}")


def _refuse_unknown(given: Iterable[str], known: Collection[str], what: str) -> None:
    for name in given:
        if name not in known:
            close = get_close_matches(name, known, n=1, cutoff=0.75)
            hint = f"did you mean {close[0]!r}?" if close else f"there are {', '.join(known)}"
            raise LlmkgError(f"no {what} is called {name!r}; {hint}")
