"""Celery, which carries shards to the workers."""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import kombu
import structlog
from celery import Celery
from kombu.exceptions import KombuError
from kombu.transport import redis
from redis import RedisError

from . import limits
from .connections import connection_options

QUEUE = "caddie-shards"
TASK = "caddie.solve_shard"

log = structlog.get_logger(__name__)


class _PromptConnection(kombu.Connection):
    """Celery's worker backs off to 30 s between reconnections, and has no setting for it."""

    def ensure_connection(self, *args: Any, **kwargs: Any) -> Any:
        kwargs |= {"interval_start": 0.5, "interval_step": 0.5, "interval_max": limits.RECONNECT_SECONDS}
        return super().ensure_connection(*args, **kwargs)


class _Channel(redis.Channel):
    """Kombu would read the URL its own way, and so reach another database or none."""

    def _connparams(self, asynchronous: bool = False) -> dict[str, Any]:
        broker: Any = self.connection.client
        options = connection_options(*broker.transport_options["caddie"])
        self.connection_class = options["connection_class"]
        kombus = super()._connparams(asynchronous)  # type: ignore[misc]
        return options | {name: kombus[name] for name in ("connection_class", "health_check_interval")}


class Transport(redis.Transport):
    Channel = _Channel


def make_celery(url: str, reply_seconds: float) -> Celery:
    """Celery's own recovery is off, as the ledger does that.

    Celery loses the task of a killed pool process or retries it without limit, and takes up to its visibility timeout
    to notice a dead worker. Its priorities starve, its revocations live only in a worker's memory, and its time limits
    cannot interrupt C, so those are unused too.
    """
    for name in [name for name in os.environ if name.startswith("CELERY_")]:
        del os.environ[name]  # they are meant for another program, and outrank every setting here
    app = Celery("caddie", broker="redis://CADDIE_REDIS_URL", set_as_current=False)
    app.amqp.Connection = _PromptConnection
    app.conf.update(
        task_default_queue=QUEUE,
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
        worker_proc_alive_timeout=limits.START_SECONDS,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_channel_error_retry=True,
        broker_transport=f"{__name__}:Transport",
        broker_transport_options={
            "caddie": (url, reply_seconds),
            "ack_emulation": False,  # with it on, a partly busy worker exits when Redis restarts
            "max_retries": 0,
        },
    )
    return app


def send_shards(app: Celery, outbox: Iterable[tuple[int, bytes, int]]) -> None:
    """The ledger already has these as waiting, so a patrol sends again whatever does not get through."""
    try:
        for format, job_id, start in outbox:
            app.send_task(TASK, (format, job_id.decode(), start), ignore_result=True)
    except (KombuError, RedisError, OSError) as error:
        log.warning("shards not sent", error=str(error))


def warm_up(app: Celery) -> None:
    """Loads what sending needs, and connects if Redis is there."""
    with suppress(KombuError, RedisError, OSError), app.producer_or_acquire() as producer:
        _ = app.backend, app.amqp.router, producer.channel.client
