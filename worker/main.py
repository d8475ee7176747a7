"""Runs a Celery worker, with a thread that keeps its heartbeat and patrols the ledger."""

import os
import secrets
import socket
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import structlog
from celery import Task, signals
from redis import RedisError

from caddie.solver import InputError
from caddie.solver.engines.kernels import INSTRUCTION_SET

from . import limits
from .broker import TASK
from .ledger import Claim, Ledger
from .logs import configure_logging
from .settings import Settings
from .tasks import report_failure, run_shard

log = structlog.get_logger(__name__)


class _Patrol(threading.Thread):
    def __init__(self, ledger: Ledger, name: str, slots: int, heartbeat_file: Path | None) -> None:
        super().__init__(daemon=True)
        self._ledger, self._worker, self._slots = ledger, name, slots
        self._heartbeat_file = heartbeat_file
        self._stopping = threading.Event()

    def run(self) -> None:
        log.info("worker ready", worker=self._worker, slots=self._slots, kernel=INSTRUCTION_SET)
        joining = True
        while joining or not self._stopping.wait(limits.PATROL_SECONDS):
            try:
                if self._heartbeat_file:  # first, as a probe should not restart workers when Redis is down
                    self._heartbeat_file.touch()
                self._ledger.patrol(self._worker, self._slots, joining=joining)
            except (RedisError, OSError) as error:
                log.warning("patrol failed", error=str(error))
            except Exception:
                log.exception("patrol failed")
            joining = False

    def stop(self) -> None:
        self._stopping.set()
        if self.is_alive():
            self.join()
            with suppress(RedisError):
                self._ledger.leave(self._worker)


def run_worker(settings: Settings, slots: int) -> int:
    if settings.redis_url is None:
        raise InputError("invalid_setting", "A worker needs it, as in redis://localhost:6379/0.", "CADDIE_REDIS_URL")
    configure_logging(settings)
    os.nice(settings.worker_niceness)
    os.environ.setdefault("C_FORCE_ROOT", "1")  # Celery's warning about root concerns pickle, which is off
    ledger = Ledger(settings.redis_url.get_secret_value(), limits.BROKER_REPLY_SECONDS)
    name = f"caddie-{secrets.token_hex(4)}@{socket.gethostname()}"
    patrol = _Patrol(ledger, name, slots, settings.heartbeat_file)

    @ledger.celery.task(name=TASK, bind=True)
    def solve_shard(task: "Task[..., None]", message_format: int, job_id: str, index: int) -> None:
        run_shard(ledger, message_format, Claim(job_id, index, str(task.request.id)))

    def on_failure(task_id: str, exception: BaseException, args: list[Any], **_: object) -> None:
        report_failure(ledger, Claim(args[1], args[2], task_id), exception)

    signals.task_failure.connect(on_failure, weak=False)
    signals.setup_logging.connect(lambda **_: None, weak=False)  # any listener stops Celery's own set-up
    signals.worker_ready.connect(lambda **_: patrol.start(), weak=False)
    signals.worker_shutdown.connect(lambda **_: patrol.stop(), weak=False)

    worker = ledger.celery.Worker(
        hostname=name,
        concurrency=slots,
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    worker.start()
    return int(worker.exitcode or 0)
