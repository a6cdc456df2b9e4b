"""What a home needs before its server starts: settings, a password and Browser's files."""

import json
import secrets
import shutil
from pathlib import Path

import psutil

from llmkg.graph.queries import BUILT_IN, read_query
from llmkg.graph.server.home import LOOPBACK, Home, Ports
from llmkg.graph.server.java import run_admin, write_private

# Browser would otherwise load a feedback widget and fonts from other hosts.
_BROWSER_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'; "
    f"object-src 'none'; frame-ancestors 'none'; connect-src 'self' ws://{LOOPBACK}:* ws://localhost:*"
)


def prepare(home: Home, jars: Path, ports: Ports) -> None:
    for folder in ("conf", "web"):  # without `web`, Neo4j does not look for Browser on the class path
        (home.neo4j / folder).mkdir(exist_ok=True)
    lines = (f"{name}={value}\n" for name, value in _settings(ports).items())
    (home.neo4j / "conf" / "neo4j.conf").write_text("".join(["# llmkg writes this file at each start.\n", *lines]))
    _unpack_browser(home, next(jars.glob("neo4j-browser-*.jar")))
    if not home.password_file.exists():
        _new_password(home, jars)


def _settings(ports: Ports) -> dict[str, object]:
    return {
        "server.default_listen_address": LOOPBACK,
        "server.default_advertised_address": LOOPBACK,
        **{
            f"server.{protocol}.{role}_address": f"{LOOPBACK}:{port}"
            for protocol, port in ports._asdict().items()
            for role in ("listen", "advertised")
        },
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "dbms.fleet_manager.enabled": "false",
        "server.fleet_discovery.enabled": "false",
        "dbms.security.http_access_control_allow_origin": f"http://{LOOPBACK}:{ports.http}",
        "dbms.security.http_static_content_security_policy_header": _BROWSER_POLICY,
        "browser.post_connect_cmd": f"params {_example_parameters()}",
        "db.query.default_language": "CYPHER_5",
        # Capped, as a container reports its host's memory. The system's own cache holds the rest.
        "server.memory.pagecache.size": min(psutil.virtual_memory().total // 8, 2**30),
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",  # else every stop idles for 10 s
        # The defaults set aside 512 MB for an empty graph, and keep 2 GB of old logs.
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.size": "64M",
        "db.tx_log.rotation.retention_policy": "keep_none",
    }


def _example_parameters() -> str:
    """Browser sets these on connecting, so that every saved query runs with one click."""
    examples = {name: value for path in BUILT_IN.glob("*.cypher") for name, value in read_query(path).examples.items()}
    return "{" + ", ".join(f"{name}: {json.dumps(value)}" for name, value in sorted(examples.items())) + "}"


def _unpack_browser(home: Home, jar: Path) -> None:
    unpacked = home.site / f"{jar.stem}.unpacked"
    if not unpacked.exists():
        shutil.unpack_archive(jar, home.site, "zip")
        unpacked.touch()


def _new_password(home: Home, jars: Path) -> None:
    # Neo4j takes an initial password only into a new `system` database. That holds the users, and none of the graph.
    for folder in ("databases/system", "transactions/system", "dbms"):
        shutil.rmtree(home.neo4j / "data" / folder, ignore_errors=True)
    password = secrets.token_hex(16)
    run_admin(home, jars, "dbms", "set-initial-password", password)
    write_private(home.password_file, password)
