"""The one way to the network: pacing, limits, retries, redirects and conditional requests."""

import json
import logging
import re
import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import urljoin, urlsplit

import requests
import tenacity
import urllib3
from requests.structures import CaseInsensitiveDict

from llmkg.ingest.live.cache import Cache
from llmkg.ingest.live.guard import PublicAdapter
from llmkg.schema.errors import SourceError

T = TypeVar("T")
Caching = Literal["never", "revalidate", "forever"]

LONGEST_WAIT = 330.0
"""A service that asks for a longer pause is left for the next run. The Hub's window is five minutes."""
_MOST_REDIRECTS = 5
_FAILURES_OF_A_SERVICE_DOWN = 3

_log = logging.getLogger(__name__)


class Service(NamedTuple):
    name: str
    requests: int
    seconds: float
    """At most `requests` are made in any `seconds`."""
    attempts: int = 4
    timeout: float = 30.0
    """For connecting, and for each silence."""
    deadline: float = 300.0
    """For a whole body."""
    max_bytes: int = 100_000_000
    guarded: bool = False
    """Its addresses come from strangers, so private ones are refused."""


class Reply(NamedTuple):
    url: str
    """After redirects."""
    headers: Mapping[str, str]
    body: bytes

    def json(self) -> Any:
        try:
            return json.loads(self.body)
        except (ValueError, RecursionError) as error:
            raise TransientError("the reply is not JSON") from error


class TransientError(SourceError):
    """Worth another attempt. A parser raises it for an error in a 200 body."""

    def __init__(self, cause: str, wait: float | None = None, throttled: bool = False) -> None:
        super().__init__(cause)
        self.wait, self.throttled = wait, throttled


class RefusedError(SourceError):
    """A 4xx reply, which a repeat would not change."""

    def __init__(self, status: int, body: bytes) -> None:
        said = re.search(rb'"(?:error|message)": ?"([^"]{1,200})"|<summary>([^<]{1,200})<', body)
        super().__init__(f"HTTP {status}" + (f": {(said[1] or said[2]).decode(errors='replace')}" if said else ""))
        self.status = status


class ServiceDownError(SourceError):
    """The service should not be asked again in this run."""


class Clock:
    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class _Session(requests.Session):
    def get_redirect_target(self, resp: requests.Response) -> None:
        """Client follows redirects itself, so that each step is paced, capped and vetted."""


class Client:
    def __init__(self, cache: Path, contact: str = "", private_hosts: Collection[str] = (), clock: Clock | None = None):
        self._cache, self._clock = Cache(cache), clock or Clock()
        self._finished: dict[str, deque[float]] = defaultdict(deque)
        self._failures: Counter[str] = Counter()
        self._down: dict[str, str] = {}
        self._sessions = {False: _Session(), True: _Session()}
        for scheme in ("http://", "https://"):
            self._sessions[True].mount(scheme, PublicAdapter(private_hosts))
        operator = " ".join(contact.encode("ascii", "backslashreplace").decode().split())
        for session in self._sessions.values():
            session.headers["User-Agent"] = f"llmkg/{version('llmkg')}" + (f" ({operator})" if operator else "")

    def close(self) -> None:
        for session in self._sessions.values():
            session.close()

    def give_up(self, service: Service, cause: str) -> ServiceDownError:
        self._down[service.name] = cause
        return ServiceDownError(cause)

    def fetch(
        self,
        service: Service,
        url: str,
        parse: Callable[[Reply], T],
        *,
        params: Mapping[str, Any] | None = None,
        secrets: Mapping[str, str] | None = None,
        post: object = None,
        caching: Caching = "never",
        vet: Callable[[str], None] = lambda url: None,
    ) -> T:
        """The parsed reply. Only one that parses is cached. `secrets` are headers for the first host alone.

        `vet` sees the target of each redirect, and raises to refuse it.
        """

        def attempt() -> T:
            reply = self._follow(service, address, secrets or {}, post, caching == "revalidate", vet)
            try:
                parsed = parse(reply)
            except (AttributeError, LookupError, TypeError, ValueError) as error:
                raise SourceError(f"the reply has an unexpected shape ({error!r:.100})") from error
            if caching == "forever":
                self._cache.write(address, reply.headers, reply.body)
            elif caching == "revalidate" and ("ETag" in reply.headers or "Last-Modified" in reply.headers):
                self._cache.write(reply.url, reply.headers, reply.body)
            return parsed

        try:
            address = requests.Request("GET", url, params=params).prepare().url or url
        except (requests.RequestException, ValueError) as error:
            raise SourceError("not a valid web address") from error
        if caching == "forever" and (kept := self._cache.read(address)):
            return parse(Reply(address, kept.headers, kept.body))
        if service.name in self._down:
            raise ServiceDownError(self._down[service.name])
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(
                lambda e: isinstance(e, TransientError) and (e.wait or 0) <= LONGEST_WAIT
            ),
            stop=tenacity.stop_after_attempt(service.attempts),
            wait=_pause,
            sleep=self._clock.sleep,
            before_sleep=lambda state: _announce(service, state),
            reraise=True,
        )
        try:
            parsed = retrying(attempt)
        except TransientError as error:
            self._failures[service.name] += 1
            cause = f"{error}; gave up after {retrying.statistics['attempt_number']} attempt(s)"
            if error.throttled or error.wait or self._failures[service.name] >= _FAILURES_OF_A_SERVICE_DOWN:
                raise self.give_up(service, cause) from error
            raise SourceError(cause) from error
        self._failures[service.name] = 0
        return parsed

    def _follow(
        self,
        service: Service,
        url: str,
        secrets: Mapping[str, str],
        post: object,
        conditional: bool,
        vet: Callable[[str], None],
    ) -> Reply:
        first = urlsplit(url)[:2]
        for _ in range(_MOST_REDIRECTS + 1):
            kept = self._cache.read(url) if conditional else None
            headers = {**(secrets if urlsplit(url)[:2] == first else {}), **(kept.conditions if kept else {})}
            response, body = self._exchange(service, url, headers, post)
            if response.status_code == 304 and kept:
                return Reply(url, CaseInsensitiveDict(kept.headers), kept.body)
            if not response.is_redirect:
                _raise_for_status(response, body)
                return Reply(url, response.headers, body)
            try:
                url = requests.utils.requote_uri(urljoin(url, response.headers["Location"]))
            except ValueError as error:
                raise SourceError("redirects to something that is not a web address") from error
            vet(url)
        raise SourceError(f"more than {_MOST_REDIRECTS} redirects")

    def _exchange(
        self, service: Service, url: str, headers: Mapping[str, str], post: object
    ) -> tuple[requests.Response, bytes]:
        finished = self._finished[service.name]
        while len(finished) >= service.requests:
            self._clock.sleep(max(0.0, finished.popleft() + service.seconds - self._clock.now()))
        session, method = self._sessions[service.guarded], "GET" if post is None else "POST"
        try:
            with session.request(
                method, url, headers=headers, json=post, timeout=service.timeout, stream=True
            ) as response:
                return response, _read_body(service, response)
        except requests.exceptions.InvalidHeader:
            raise SourceError("the key or token holds characters that cannot be sent") from None  # its text is secret
        except (requests.Timeout, urllib3.exceptions.TimeoutError) as error:
            raise TransientError(f"no answer for {service.timeout:g} s") from error
        except requests.exceptions.SSLError as error:
            raise SourceError(f"no secure connection to {urlsplit(url).hostname} could be made") from error
        except requests.ConnectionError as error:
            raise TransientError(f"cannot reach {urlsplit(url).hostname}") from error
        except (requests.RequestException, ValueError) as error:
            raise SourceError("not a valid web address") from error
        except urllib3.exceptions.HTTPError as error:
            raise TransientError("the reply was cut off") from error
        finally:
            finished.append(self._clock.now())


def _read_body(service: Service, response: requests.Response) -> bytes:
    too_large = SourceError(f"larger than the limit of {service.max_bytes:,} bytes")
    if (response.raw.length_remaining or 0) > service.max_bytes:
        raise too_large
    body, deadline = bytearray(), time.monotonic() + service.deadline
    while piece := response.raw.read1(1 << 16, decode_content=True):
        body += piece
        if len(body) > service.max_bytes:
            raise too_large
        if time.monotonic() > deadline:
            raise SourceError(f"still arriving after {service.deadline:g} s")
    return bytes(body)


def _raise_for_status(response: requests.Response, body: bytes) -> None:
    status = response.status_code
    if status in (408, 429) or status >= 500:
        wait = asked_wait(response.headers, throttled=status == 429)
        raise TransientError(f"HTTP {status}" + (f", asked to wait {wait:.0f} s" if wait else ""), wait, status == 429)
    if status != 200:
        raise RefusedError(status, body)


def asked_wait(headers: Mapping[str, str], throttled: bool = False) -> float | None:
    """From `Retry-After`, or on a 429 from the Hub's `RateLimit`."""
    try:
        return urllib3.Retry().parse_retry_after(headers.get("Retry-After", ""))
    except (urllib3.exceptions.InvalidHeader, ValueError, OverflowError):
        reset = re.search(r"\bt=(\d{1,9})", headers.get("RateLimit", ""))
        return float(reset[1]) if reset and throttled else None


def _pause(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, TransientError)
    return (
        error.wait if error.wait is not None else (15.0 if error.throttled else 2.0) * 2.0 ** (state.attempt_number - 1)
    )


def _announce(service: Service, state: tenacity.RetryCallState) -> None:
    assert state.outcome
    _log.warning("%s: %s; trying again in %.0f s.", service.name, state.outcome.exception(), state.upcoming_sleep)
