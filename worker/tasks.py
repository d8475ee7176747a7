"""The one Celery task: lease a shard, solve it, commit it.

A pool process may be a fresh interpreter, as on macOS. Importing this module gives it all that it needs.
"""

import os
import signal
import time
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

import structlog
from celery import Task, shared_task, signals
from redis import RedisError

from caddie.solver import DisagreementError
from caddie.solver.batch.answers import Answer
from caddie.solver.batch.repeats import Repeats
from caddie.solver.batch.shards import solve_shard
from caddie.solver.machine import memory_share

from . import limits
from .broker import TASK
from .codec import unpack_rows
from .formats import FORMAT, current_row
from .ledger import Claim, Ledger
from .logs import configure_logging
from .settings import Settings, load_settings

SLOTS_VARIABLE = "_CADDIE_SLOTS"  # This is how the worker tells its pool processes.

log = structlog.get_logger(__name__)


class _LeaseLostError(Exception):
    """The job has stopped, or the shard has given way or gone to another worker."""


class _Steps:
    """Marks a shard's progress. One that spins has its process ended by the kernel, even inside compiled code."""

    def __init__(self, ledger: Ledger, claim: Claim) -> None:
        self._ledger, self._claim = ledger, claim
        self._renewed = time.monotonic()

    def __enter__(self) -> "_Steps":
        return self

    def __exit__(self, *_: object) -> None:
        signal.setitimer(signal.ITIMER_PROF, 0)

    def begin_next(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, limits.STEP_PROCESSOR_SECONDS)
        if time.monotonic() - self._renewed >= limits.RENEW_SECONDS:
            with suppress(RedisError):  # Redis may be back in time for the commit
                if not self._ledger.renew(self._claim):
                    raise _LeaseLostError
            self._renewed = time.monotonic()


@lru_cache(2)
def _repeats_of(job_id: str) -> Repeats[Answer]:
    """A pool process remembers the answers of the last jobs that it worked on."""
    return Repeats()


def run_shard(ledger: Ledger, message_format: int, claim: Claim, worker: str, memory: float) -> None:
    """Whatever this drops, a patrol sends again. Other exceptions end up in `report_crash`."""
    shard_log = log.bind(job_id=claim.id, shard=claim.start)
    if message_format != FORMAT:
        shard_log.info("message of another format dropped", format=message_format)
        return
    try:
        work = ledger.begin(claim)
        if work is None:
            return
        started = time.monotonic()
        stored = unpack_rows(work.packed_rows)[work.first_row :][: work.count]
        rows = [current_row(row, work.input_format) for row in stored]
        if work.plan.kind == "deals" and len(rows) != work.count:
            raise ValueError(f"{len(rows)} of its {work.count} rows are in Redis")
        with _Steps(ledger, claim) as steps:
            longest, repeats = limits.LONGEST_SHARD_SECONDS, _repeats_of(claim.id)
            shard = solve_shard(work.plan, claim.start, work.count, rows, memory, steps.begin_next, longest, repeats)
        seconds = time.monotonic() - started
        ledger.commit(claim, work, shard, seconds, worker)
        shard_log.debug("shard solved", deals=shard.deals, seconds=round(seconds, 3))
    except _LeaseLostError:
        shard_log.info("shard given up")
    except RedisError as error:
        shard_log.warning("shard dropped, as Redis failed", error=str(error))


def report_crash(claim: Claim, reason: str, *, disagreement: bool = False) -> None:
    log.error("shard crashed", job_id=claim.id, shard=claim.start, reason=reason)
    with suppress(RedisError):  # the lease will run out instead
        own_ledger().report_crash(claim, reason, disagreement=disagreement)


@cache
def own_ledger() -> Ledger:
    return Ledger(load_settings(Settings).redis_address, limits.BROKER_REPLY_SECONDS)


@cache
def _memory_for_a_slot() -> float:
    """Each slot is a process, and their parent is one more."""
    slots = int(os.environ[SLOTS_VARIABLE])
    return memory_share(slots, processes=slots + 1, total=load_settings(Settings).memory_bytes)


@shared_task(name=TASK, bind=True)
def _solve(task: "Task[..., None]", message_format: int, job_id: str, start: int) -> None:
    claim = Claim(job_id, start, str(task.request.id))
    run_shard(own_ledger(), message_format, claim, str(task.request.hostname), _memory_for_a_slot())


@signals.task_failure.connect
def _on_failure(task_id: str, exception: BaseException, args: list[Any], **_: object) -> None:
    """Runs in the pool process if the task raised, and in its parent if that process died."""
    reason = f"{type(exception).__name__}: {exception}"[:1000]
    if signal.SIGPROF.name in reason:
        reason = "It made no progress in all the processor time that a step may take."
    report_crash(Claim(args[1], args[2], task_id), reason, disagreement=isinstance(exception, DisagreementError))


@signals.setup_logging.connect
def _on_setup_logging(**_: object) -> None:
    configure_logging(load_settings(Settings))


@signals.worker_process_init.connect
def _on_pool_process_ready(**_: object) -> None:
    """Only solving gives way to other programs. Starting, heartbeats and leases keep their priority."""
    os.nice(load_settings(Settings).worker_niceness)
