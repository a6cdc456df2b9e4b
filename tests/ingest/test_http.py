import gzip
import socket
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from loopback import Answer, Server, in_turn

from llmkg.ingest.live.guard import checked_addresses, is_public
from llmkg.ingest.live.http import Client, RefusedError, Service, ServiceDownError
from llmkg.schema.errors import SourceError

SERVICE = Service("test", requests=100, seconds=1.0)
GUARDED = SERVICE._replace(guarded=True)


@pytest.fixture
def fetch(server, tmp_path):
    client = Client(tmp_path, "ops@example.org", [server.host])
    yield lambda path="/", service=SERVICE, **options: client.fetch(
        service, path if "://" in path else server.url + path, lambda reply: reply.body, **options
    )
    client.close()


@pytest.fixture
def other_server(clock):
    running = Server(clock)
    running.routes["/"] = "elsewhere"
    yield running
    running.close()


def test_names_the_tool_and_the_operator(server, fetch):
    server.routes["/"] = "ok"
    assert fetch() == b"ok"
    assert server.requests[0].headers["User-Agent"] == "llmkg/0.1.0 (ops@example.org)"


def test_paces_each_service_including_its_retries(server, fetch):
    server.routes["/"] = in_turn(Answer(status=503, headers={"Retry-After": "0"}), "ok")
    for _ in range(3):
        fetch(service=Service("slow", requests=1, seconds=3.0))
    assert [b.at - a.at for a, b in pairwise(server.requests)] == [3.0, 3.0, 3.0]


def test_an_allowance_is_spent_before_any_pause(server, fetch):
    server.routes["/"] = "ok"
    for _ in range(4):
        fetch(service=Service("burst", requests=3, seconds=60.0))
    assert [request.at for request in server.requests] == [0, 0, 0, 60]


@pytest.mark.parametrize(
    ("answer", "pause"),
    [
        (Answer(status=429, headers={"Retry-After": "39"}), 39),
        (Answer(status=429, headers={"RateLimit": '"api";r=0;t=55'}), 55),
        (Answer("Rate exceeded.", 429), 15),
        (Answer(status=503, headers={"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), 0),
        (Answer(status=503, headers={"Retry-After": "soon"}), 2),
        (Answer("0123456789", fault="cut"), 2),
    ],
)
def test_waits_as_asked_and_tries_again(server, fetch, clock, answer, pause):
    server.routes["/"] = in_turn(answer, "ok")
    assert fetch() == b"ok"
    assert clock.sleeps == [pause]


def test_retries_are_bounded_and_a_failing_service_is_left_alone(server, fetch, clock):
    server.routes["/"] = Answer(status=503)
    for _ in range(3):
        with pytest.raises(SourceError, match="HTTP 503; gave up after 4"):
            fetch()
    assert clock.sleeps[:3] == [2, 4, 8]
    with pytest.raises(ServiceDownError):
        fetch()
    assert len(server.requests) == 12


def test_a_very_long_pause_is_left_to_the_next_run(server, fetch, clock):
    server.routes["/"] = Answer(status=429, headers={"Retry-After": "3600"})
    with pytest.raises(ServiceDownError, match="3600"):
        fetch()
    assert (len(server.requests), clock.sleeps) == (1, [])


def test_a_refusal_is_not_repeated(server, fetch):
    server.routes["/"] = Answer({"message": "Not enough credits"}, 400)
    with pytest.raises(RefusedError, match="HTTP 400: Not enough credits"):
        fetch()
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("answer", "limits", "cause"),
    [
        (Answer(fault="stall"), {"timeout": 0.1}, "no answer"),
        (Answer("x" * 500, fault="drip"), {"deadline": 0.1}, "still arriving"),
        (Answer("x" * 2000), {"max_bytes": 1000}, "larger than"),
        (
            Answer(gzip.compress(b"x" * 10**6), headers={"Content-Encoding": "gzip"}),
            {"max_bytes": 10**4},
            "larger than",
        ),
        (Answer(status=302, headers={"Location": "/"}), {}, "redirects"),
    ],
)
def test_limits(server, fetch, answer, limits, cause):
    server.routes["/"] = answer
    with pytest.raises(SourceError, match=cause):
        fetch(service=SERVICE._replace(attempts=1, **limits))


def test_a_stranger_cannot_hold_the_line_with_endless_headers(server, fetch):
    server.routes["/"] = Answer(fault="drip headers")
    with pytest.raises(SourceError):
        fetch(service=GUARDED._replace(attempts=1, timeout=0.1))


def test_asks_conditionally_and_reuses_the_body(server, fetch):
    server.routes["/"] = in_turn(Answer("first", headers={"etag": '"1"'}), Answer(status=304))
    assert [fetch(caching="revalidate") for _ in range(2)] == [b"first", b"first"]
    assert server.requests[1].headers["If-None-Match"] == '"1"'


def test_secrets_follow_no_redirect_to_another_host(server, other_server, fetch):
    server.routes["/"] = Answer(status=302, headers={"Location": other_server.url})
    assert fetch(secrets={"X-API-KEY": "hush"}) == b"elsewhere"
    assert (server.requests[0].headers["X-API-KEY"], other_server.requests[0].headers["X-API-KEY"]) == ("hush", None)


def test_a_malformed_secret_is_not_shown(fetch):
    with pytest.raises(SourceError) as raised:
        fetch(secrets={"X-API-KEY": "hu\nsh"})
    assert "hu" not in str(raised.value)


def test_an_allowed_host_cannot_redirect_to_a_private_one(server, other_server, fetch):
    server.routes["/"] = Answer(status=302, headers={"Location": other_server.url})
    with pytest.raises(SourceError, match="private address"):
        fetch(service=GUARDED)
    assert (len(server.requests), other_server.requests) == (1, [])


def resolving_to(*addresses):
    return lambda *arguments, **options: [(0, 0, 0, "", (address, 80)) for address in addresses]


def test_one_private_address_among_a_names_refuses_it(monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", resolving_to("93.184.216.34", "10.0.0.5"))
    with pytest.raises(SourceError, match="private address"):
        checked_addresses("corvid.example", 80, [])
    assert checked_addresses("Corvid.example.", 80, ["corvid.example"]) == ["93.184.216.34", "10.0.0.5"]


def test_the_connection_goes_to_the_address_that_was_checked(server, tmp_path, monkeypatch):
    resolve, asked = socket.getaddrinfo, []
    monkeypatch.setattr(
        socket, "getaddrinfo", lambda host, *a, **k: asked.append(host) or resolve("127.0.0.1", *a, **k)
    )
    server.routes["/"] = "ok"
    client = Client(tmp_path, private_hosts=["corvid.example"])
    assert client.fetch(GUARDED, f"http://corvid.example:{server.server_port}/", lambda reply: reply.body) == b"ok"
    assert asked == ["corvid.example", "127.0.0.1"]


@given(
    st.sampled_from(["10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "100.64.0.0/10", "224.0.0.0/4"]).flatmap(
        lambda n: st.ip_addresses(network=n)
    )
)
def test_a_private_address_is_private_in_every_ipv6_wrapping(address):
    packed = address.packed.hex()
    for form in (f"{address}", f"::ffff:{address}", f"64:ff9b::{address}", f"2002:{packed[:4]}:{packed[4:]}::1"):
        assert not is_public(form)


def test_public_addresses_are_public():
    assert [is_public(each) for each in ("93.184.216.34", "2606:4700::1", "::1", "fd00::1")] == [
        True,
        True,
        False,
        False,
    ]
