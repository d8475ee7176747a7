"""What users do with jobs: submit, read, list, change, and stream results."""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from math import ceil
from typing import Any

from redis import RedisError, ResponseError

from caddie.solver import InputError, __version__
from caddie.solver.batch import results
from caddie.solver.batch.plans import Plan

from . import limits
from .codec import unpack_results
from .job import Job, JobError, newer_format, no_such_job
from .ledger import Ledger, job_key
from .settings import Settings
from .spool import Spool

JOB_ID = re.compile(r"[0-9a-f]{28}")

_SHARDS_PER_SMALL_JOB = 32
_SMALLEST_SHARD = 1000


def _new_id() -> str:
    """Ids sort by age."""
    return f"{time.time_ns() // 1_000_000:012x}{secrets.token_hex(8)}"


def _check_size(plan: Plan, total: int, keep: str) -> None:
    most = limits.MOST_ROWS_WITH_EXTRAS if plan.include else limits.MOST_PLAIN_ROWS
    if plan.kind == "range" and keep == "rows" and total > most:
        raise InputError(
            "too_many_rows",
            f'A job like this keeps at most {most:,} rows. Ask for "keep": "summary", or split the range.',
            "keep",
        )
    if plan.kind == "find" and keep != "rows":
        raise InputError("invalid_option", "A find job's rows are its point, so it must keep them.", "keep")


class Desk:
    """An `owner` stands for an API key. Nobody sees another's jobs."""

    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self.ledger = ledger
        self._settings = settings

    def submit(self, owner: str, plan: Plan, keep: str, spool: Spool, idempotency_key: str | None) -> Job:
        total = spool.rows or plan.count
        _check_size(plan, total, keep)
        shard_size = self._shard_size(plan, total)
        if spool.rows:
            shard_size = spool.shard_size(shard_size)
        request = json.dumps(plan.to_json())
        fields = {
            "plan": request,
            "keep": keep,
            "solver_version": __version__,
            "total": total,
            "shard_size": shard_size,
            "shards": -(-total // shard_size),
            "wanted": plan.wanted,
            "retention": 1000 * self._settings.job_retention_seconds,
            "fingerprint": _digest(request + keep + spool.digest.hexdigest()),
        }
        job_id = _new_id()
        try:
            made_id = self.ledger.create(
                job_id,
                owner,
                spool.format,
                {name: str(value) for name, value in fields.items()},
                self.ledger.stage(job_id, spool.shards(shard_size) if spool.rows else ()),
                self._settings.max_active_jobs,
                idempotency_key and _digest(idempotency_key),
            )
        except (JobError, ResponseError):  # Redis is there and said no, so the rows can be taken back
            with suppress(RedisError):
                self.ledger.unstage(job_id)
            raise
        if made_id != job_id:
            self.ledger.unstage(job_id)
        return self.get(owner, made_id)

    def _shard_size(self, plan: Plan, total: int) -> int:
        """Under a second of work, and less for a small job, so that it spreads over the workers too."""
        largest = ceil(self._settings.max_shard_deals / plan.cost)
        return min(max(total // _SHARDS_PER_SMALL_JOB, _SMALLEST_SHARD), largest)

    def get(self, owner: str, job_id: str) -> Job:
        found = self.ledger.read([job_id]) if JOB_ID.fullmatch(job_id) else []
        if not found or found[0].fields["owner"] != owner:
            raise no_such_job()
        if not found[0].is_readable:
            raise newer_format()
        return found[0]

    def page(self, owner: str, size: int, cursor: str | None) -> tuple[list[Job], str | None]:
        """Jobs older than the cursor, newest first, and the cursor of the next page."""
        refs: Any = self.ledger.redis.zrevrangebylex(
            "caddie:jobs", f"({owner}:{cursor or '~'}", f"[{owner}:", 0, size + 1
        )
        ids = [ref.decode().partition(":")[2] for ref in refs]
        jobs = [job for job in self.ledger.read(ids[:size]) if job.is_readable]
        return jobs, ids[size - 1] if len(ids) > size else None

    def change(self, owner: str, job_id: str, action: str) -> None:
        if not JOB_ID.fullmatch(job_id):
            raise no_such_job()
        self.ledger.change(job_id, owner, action, self._settings.max_active_jobs)

    def results(self, job: Job, format: str, offset: int) -> Iterator[bytes]:
        """The job's ready rows from `offset` on, one shard in memory at a time."""
        if job.fields["keep"] != "rows":
            raise JobError("rows_not_kept", 'This job has "keep": "summary", so it has no rows.')
        return self._stream(job, format, offset)

    def _stream(self, job: Job, format: str, offset: int) -> Iterator[bytes]:
        yield results.header(job.plan, format)
        size, end = job.number("shard_size"), job.ready_rows
        # Only a find's shards vary in length, so only they must be read to be skipped.
        first = 0 if job.plan.kind == "find" else offset // size
        row = first * size
        for index in range(first, job.ready_shards):
            packed: Any = self.ledger.redis.hget(job_key(job.id, "results"), str(index))
            if packed is None:  # raising cuts the connection, so the client cannot take this for the end
                raise no_such_job()
            shard = unpack_results(packed)
            yield results.write_shard(job.plan, shard, index * size, format, slice(max(offset - row, 0), end - row))
            row += len(shard.scores)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
