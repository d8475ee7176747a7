"""Gives each request an id, a log line and its metrics."""

import random
import re
import time
from functools import cache

import structlog
from flask import Flask, Response, g, request
from prometheus_client import Counter, Histogram

from .metrics import KEY_REQUESTS, LATENCY, REQUESTS

REQUEST_ID_HEADER = "X-Request-ID"

_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_METHODS = ("GET", "HEAD", "POST", "DELETE", "OPTIONS")
_POLLED_ROUTES = ("/healthz", "/readyz", "/readyz/jobs", "/metrics")

log = structlog.get_logger(__name__)


def _start() -> None:
    environ = request.environ
    given = environ.get("HTTP_X_REQUEST_ID", "")
    request_id = given if _REQUEST_ID.fullmatch(given) else random.randbytes(8).hex()
    g.started, g.request_id = environ.setdefault("caddie.started", time.perf_counter()), request_id
    structlog.contextvars.clear_contextvars()
    structlog.contextvars.bind_contextvars(request_id=request_id)
    if job_id := (request.view_args or {}).get("job_id"):
        structlog.contextvars.bind_contextvars(job_id=job_id[:64])


def seconds_so_far() -> float:
    started: float = g.started
    return time.perf_counter() - started


@cache
def _series(rule: str, method: str, status: int, key_name: str | None) -> tuple[str, list[Counter], Histogram]:
    """The route's label, and where such a request is counted. Labels come from fixed sets, whatever is asked for."""
    route = rule.replace("<", "{").replace(">", "}")
    counters = [REQUESTS.labels(route, method, status)]
    if key_name:
        counters.append(KEY_REQUESTS.labels(key_name, f"{status // 100}xx" if status != 429 else "429"))
    return route, counters, LATENCY.labels(route)


def _finish(response: Response) -> Response:
    seconds, rule, method, status = seconds_so_far(), request.url_rule, request.method, response.status_code
    method = method if method in _METHODS else "other"
    route, counters, latency = _series(rule.rule if rule else "unmatched", method, status, g.get("key_name"))
    for counter in counters:
        counter.inc()
    latency.observe(seconds)
    write = log.debug if route in _POLLED_ROUTES else log.info
    write("request", method=method, route=route, status=status, ms=round(1000 * seconds, 1))
    response.headers.add(REQUEST_ID_HEADER, g.request_id)
    return response


def install(app: Flask) -> None:
    app.before_request(_start)
    app.after_request(_finish)
