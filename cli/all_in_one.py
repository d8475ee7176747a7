"""The whole service on one machine."""

import fcntl
import ipaddress
import os
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import quote

import httpx
from redis import RedisError

from caddie.api.settings import ApiSettings
from caddie.worker.broker import connect
from caddie.worker.logs import configure_logging

from .errors import CommandError
from .supervisor import Part, Supervisor

_CADDIE = [sys.executable, "-m", "caddie.cli"]
_START_SECONDS = 30


def find_redis() -> str | None:
    """`make` may have put it beside this Python."""
    path = os.pathsep.join([os.environ.get("PATH", ""), str(Path(sys.executable).parent)])
    return shutil.which("redis-server", path=path) or shutil.which("valkey-server", path=path)


def _private_redis(program: str, data: Path, stack: ExitStack) -> tuple[Part, str]:
    data = data.resolve()
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        fcntl.flock(stack.enter_context((data / "lock").open("w")), fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise CommandError(f"Another `caddie serve` is using {data}. Give this one its own --data.") from None
    socket = data / "redis.sock"
    if len(bytes(socket)) > 100 or quote(str(socket)) != str(socket):  # too long for a socket, or for a URL
        socket = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="caddie-", dir="/tmp")), "redis.sock")
    settings = {
        "port": "0",
        "unixsocket": str(socket),
        "unixsocketperm": "700",
        "dir": str(data),
        "appendonly": "yes",
        "appendfsync": "everysec",
        "save": "",
        "maxmemory-policy": "noeviction",
        "logfile": "redis.log",
    }
    command = [program, *(word for name, value in settings.items() for word in (f"--{name}", value))]
    return Part("redis", command), f"unix://{socket}"


def _redis_answers(url: str) -> bool:
    try:
        return bool(connect(url).ping())
    except RedisError:
        return False


def _http_answers(url: str) -> bool:
    try:
        return httpx.get(url, timeout=2, trust_env=False, verify=False).is_success  # plain HTTP
    except httpx.TransportError:
        return False


def _base_url(address: str, port: int) -> str:
    host = ipaddress.ip_address(address)
    if host.version == 6:
        return f"http://[{'::1' if host.is_unspecified else host}]:{port}"
    return f"http://{'127.0.0.1' if host.is_unspecified else host}:{port}"


def run_all(settings: ApiSettings, address: str, port: int, processes: int, slots: int, data: Path) -> None:
    configure_logging(settings, tuple(settings.scopes_by_key))
    supervisor, url = Supervisor(), _base_url(address, port)
    redis_url = settings.redis_url.get_secret_value() if settings.redis_url else ""
    with ExitStack() as stack:
        redis = None
        if not redis_url and (program := find_redis()):
            redis, redis_url = _private_redis(program, data, stack)
        stack.callback(supervisor.stop)
        if redis:
            supervisor.add_stage([redis])
            supervisor.run_until(lambda: _redis_answers(redis_url), _START_SECONDS)

        environment = {"CADDIE_REDIS_URL": redis_url}
        listening = ["--host", address, "--port", str(port), "--processes", str(processes), "--allow-keyless"]
        parts = [Part("api", [*_CADDIE, "api", *listening], environment)]
        if redis_url and slots:
            parts.append(Part("worker", [*_CADDIE, "worker", "--concurrency", str(slots)], environment))
        supervisor.add_stage(parts)
        supervisor.run_until(lambda: _http_answers(f"{url}/readyz"))
        supervisor.run_until(lambda: len(parts) == 1 or _http_answers(f"{url}/readyz/jobs"), 10)
        if not supervisor.stopping:
            _greet(url, settings, has_redis=bool(redis_url))
        supervisor.run_until(lambda: False)


def _greet(url: str, settings: ApiSettings, *, has_redis: bool) -> None:
    key = " -H 'Authorization: Bearer KEY'" if settings.api_keys else ""
    print(
        f"Caddie is at {url} (API reference: {url}/docs). Try:\n  curl{key} '{url}/v1/solve?deal=2'",
        flush=True,
    )
    if not has_redis:
        print(
            "No redis-server or valkey-server was found, and CADDIE_REDIS_URL is unset: jobs are off.",
            flush=True,
        )
