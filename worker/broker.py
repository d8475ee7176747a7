"""Connections to Redis: the ledger's, and Celery's."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import kombu
import structlog
from celery import Celery
from kombu.exceptions import KombuError
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from . import limits
from .formats import FORMATS, queue_name

QUEUES = [queue_name(format) for format in FORMATS]
TASK = "caddie.solve_shard"

log = structlog.get_logger(__name__)


def connect(url: str, reply_seconds: float = limits.REDIS_REPLY_SECONDS) -> Redis:
    """Fails at once rather than retrying: callers answer 503, or leave it to the next patrol."""
    return Redis.from_url(
        url,
        socket_connect_timeout=min(limits.REDIS_CONNECT_SECONDS, reply_seconds),
        socket_timeout=reply_seconds,
        retry=Retry(NoBackoff(), 0),
        protocol=2,
    )


class _PromptConnection(kombu.Connection):
    """Celery's worker backs off to 30 s between reconnections, and has no setting for it."""

    def ensure_connection(self, *args: Any, **kwargs: Any) -> Any:
        kwargs |= {"interval_start": 0.5, "interval_step": 0.5, "interval_max": limits.RECONNECT_SECONDS}
        return super().ensure_connection(*args, **kwargs)


def _broker_url(url: str) -> str:
    """Kombu spells a Unix socket its own way, and does not check certificates unless told to."""
    parts = urlsplit(url)
    query = {name: values[0] for name, values in parse_qs(parts.query).items()}
    if parts.scheme == "unix":
        login = f":{quote(query['password'], safe='')}@" if "password" in query else parts.netloc
        return f"redis+socket://{login}{parts.path}?virtual_host={query.get('db', 0)}"
    if parts.scheme == "rediss" and "ssl_cert_reqs" not in query:
        return f"{url}{'&' if query else '?'}ssl_cert_reqs=required"
    return url


def make_celery(url: str, reply_seconds: float) -> Celery:
    """Celery only carries shards. Its own recovery is off, as the ledger does that (docs/architecture.md)."""
    app = Celery("caddie", broker=_broker_url(url), set_as_current=False)
    app.amqp.Connection = _PromptConnection
    app.conf.update(
        task_default_queue=QUEUES[0],
        task_queues=[kombu.Queue(name, kombu.Exchange(name), name) for name in QUEUES],
        task_serializer="json",
        accept_content=["json"],
        task_acks_late=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_prefetch_multiplier=1,
        # With remote control off, a worker whose ack fails stays up and stops consuming.
        worker_enable_remote_control=True,
        control_exchange="caddie",
        worker_redirect_stdouts=False,
        worker_lost_wait=1,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport_options={
            # With it on, a partly busy worker exits when Redis restarts.
            "ack_emulation": False,
            "socket_timeout": reply_seconds,
            "socket_connect_timeout": limits.REDIS_CONNECT_SECONDS,
            "max_retries": 0,
        },
    )
    return app


def send_shards(app: Celery, outbox: Iterable[tuple[int, bytes, int]]) -> None:
    """The ledger already has these as waiting, so a patrol sends again whatever does not get through."""
    try:
        for format, job_id, index in outbox:
            app.send_task(TASK, (format, job_id.decode(), index), queue=queue_name(format), ignore_result=True)
    except (KombuError, RedisError, OSError) as error:
        log.warning("shards not sent", error=str(error))


def warm_up(app: Celery) -> None:
    """Loads what sending needs, and connects if Redis is there."""
    with suppress(KombuError, RedisError, OSError), app.producer_or_acquire() as producer:
        _ = app.backend, app.amqp.router, producer.channel.client
