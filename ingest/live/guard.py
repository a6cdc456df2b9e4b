"""Keeps web pages from leading llmkg into the operator's own network."""

import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress
from threading import Timer
from typing import Any

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPResponse, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection
from urllib3.util import parse_url
from urllib3.util.connection import create_connection

from llmkg.schema.errors import SourceError

# IPv6 ranges that carry an IPv4 address in their last 32 bits: mapped, compatible and NAT64.
_CARRIERS = tuple(map(ipaddress.IPv6Network, ("::ffff:0:0/96", "::/96", "64:ff9b::/96")))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        carries = any(ip in network for network in _CARRIERS)
        ip = ipaddress.IPv4Address(ip.packed[-4:]) if carries else ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast


def checked_addresses(host: str, port: int, allowed: Collection[str]) -> list[str]:
    """The host's addresses, unless one is private and the host is not allowed, by name or as `name:port`."""
    host = host.strip("[]").rstrip(".").lower()
    try:
        addresses = [str(info[4][0]) for info in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError) as error:
        raise SourceError(f"{host} has no address") from error
    if host not in allowed and f"{host}:{port}" not in allowed and not all(map(is_public, addresses)):
        raise SourceError(f"{host} is a private address; to allow it, list it under web.private_hosts in the settings")
    return addresses


class PublicAdapter(HTTPAdapter):
    """Connects to the very addresses that it checked, so a name cannot resolve differently in between."""

    def __init__(self, private_hosts: Collection[str]) -> None:
        super().__init__()
        self._allowed = allowed = {host.strip("[]").lower() for host in private_hosts}

        class Plain(HTTPConnection):
            def _new_conn(self) -> socket.socket:
                *others, last = checked_addresses(self.host, self.port, allowed)
                for address in others:
                    with suppress(OSError):
                        return create_connection((address, self.port), self.timeout)
                return create_connection((last, self.port), self.timeout)

            def getresponse(self) -> HTTPResponse:  # type: ignore[override]
                # The timeout is for each read, which headers sent byte by byte would never reach.
                assert self.sock and isinstance(self.timeout, int | float)
                deadline = Timer(self.timeout, _hang_up, [self.sock])
                deadline.start()
                try:
                    return super().getresponse()
                finally:
                    deadline.cancel()

        class Secure(Plain, HTTPSConnection):
            pass

        class PlainPool(HTTPConnectionPool):
            ConnectionCls = Plain

        class SecurePool(HTTPSConnectionPool):
            ConnectionCls = Secure

        self.poolmanager.pool_classes_by_scheme = {"http": PlainPool, "https": SecurePool}

    def send(self, request: PreparedRequest, *args: Any, **kwargs: Any) -> Response:
        if kwargs.get("proxies"):  # a proxy makes the connection, so the name can only be checked beforehand
            url = parse_url(request.url or "")
            checked_addresses(url.host or "", url.port or (443 if url.scheme == "https" else 80), self._allowed)
        return super().send(request, *args, **kwargs)


def _hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
