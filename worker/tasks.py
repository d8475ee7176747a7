"""The one Celery task: lease a shard, solve it, commit it."""

import time
from contextlib import suppress

import structlog
from redis import RedisError

from caddie.solver import DisagreementError
from caddie.solver.batch.shards import solve_shard

from . import limits
from .codec import unpack_rows
from .formats import FORMATS
from .ledger import Claim, Ledger

log = structlog.get_logger(__name__)


class _LeaseLostError(Exception):
    """The job has stopped, or the shard has gone to another worker."""


class _Lease:
    def __init__(self, ledger: Ledger, claim: Claim) -> None:
        self._ledger, self._claim = ledger, claim
        self._renewed = time.monotonic()

    def keep(self) -> None:
        if time.monotonic() - self._renewed >= limits.RENEW_SECONDS:
            with suppress(RedisError):  # Redis may be back in time for the commit
                if not self._ledger.renew(self._claim):
                    raise _LeaseLostError
            self._renewed = time.monotonic()


def run_shard(ledger: Ledger, message_format: int, claim: Claim) -> None:
    """Whatever this drops, a patrol sends again. Other exceptions end up in `report_failure`."""
    shard_log = log.bind(job_id=claim.id, shard=claim.index)
    if message_format not in FORMATS:
        shard_log.warning("message of another format left to other workers", format=message_format)
        return
    try:
        work = ledger.begin(claim)
        if work is None:
            return
        started = time.monotonic()
        rows = unpack_rows(work.packed_rows or b"")
        if work.plan.kind == "deals" and len(rows) != work.count:
            raise ValueError(f"{len(rows)} of its {work.count} rows are in Redis")
        shard = solve_shard(work.plan, work.start, work.count, rows, _Lease(ledger, claim).keep)
        seconds = time.monotonic() - started
        ledger.commit(claim, work.count, shard, seconds)
        shard_log.debug("shard solved", deals=work.count, seconds=round(seconds, 3))
    except _LeaseLostError:
        shard_log.info("shard given up")
    except RedisError as error:
        shard_log.warning("shard dropped, as Redis failed", error=str(error))


def report_failure(ledger: Ledger, claim: Claim, error: BaseException) -> None:
    """Runs in the pool process if the task raised, and in its parent if that process died."""
    reason = f"{type(error).__name__}: {error}"[:1000]
    log.error("shard crashed", job_id=claim.id, shard=claim.index, reason=reason)
    with suppress(RedisError):  # the lease will run out instead
        ledger.report_crash(claim, reason, disagreement=isinstance(error, DisagreementError))
