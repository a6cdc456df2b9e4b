"""A web server on loopback that plays back what a test tells it to, and a clock that never really waits."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit


class Request(NamedTuple):
    method: str
    path: str
    lists: dict
    headers: object
    body: bytes
    at: float

    @property
    def query(self):
        return {name: values[0] for name, values in self.lists.items()}


class Answer(NamedTuple):
    body: object = b""
    status: int = 200
    headers: dict | None = None
    fault: str = ""
    """`cut` stops half way, `stall` says nothing, `drip` and `drip headers` send a byte at a time."""


class InstantClock:
    def __init__(self):
        self.time = 0.0
        self.sleeps = []

    def now(self):
        return self.time

    def sleep(self, seconds):
        self.sleeps.append(seconds)
        self.time += seconds


class Server(ThreadingHTTPServer):
    """`routes` maps a path to a body, an Answer, or a function of the Request that returns either."""

    def __init__(self, clock):
        super().__init__(("127.0.0.1", 0), Handler)
        self.clock, self.routes, self.requests, self.closing = clock, {}, [], threading.Event()
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def asked(self, prefix):
        return [request for request in self.requests if request.path.startswith(prefix)]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client that hangs up is what several tests are about."""


def in_turn(*answers):
    """Each answer once, and the last one from then on."""
    left = list(answers)

    def answer(request):
        chosen = left.pop(0) if len(left) > 1 else left[0]
        return chosen(request) if callable(chosen) else chosen

    return answer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(
            self.command, unquote(address.path), parse_qs(address.query), self.headers, sent, server.clock.now()
        )
        server.requests.append(request)
        answer = server.routes.get(request.path, Answer(status=404))
        answer = answer(request) if callable(answer) else answer
        body, status, headers, fault = answer if isinstance(answer, Answer) else Answer(answer)
        if not isinstance(body, bytes):
            body = (body if isinstance(body, str) else json.dumps(body)).encode()
        if fault == "stall":
            server.closing.wait(10)
            return
        if fault == "drip headers":
            self._drip(b"HTTP/1.0 200 OK\r\nX-Slow: " + b"a" * 500)
            return
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if fault == "drip":
            self._drip(body)
        else:
            self.wfile.write(body[: len(body) // 2] if fault == "cut" else body)

    do_POST = do_GET

    def _drip(self, data):
        for byte in data:
            if not self.server.closing.wait(0.02):
                self.wfile.write(bytes([byte]))

    def log_message(self, *arguments):
        pass
