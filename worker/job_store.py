"""What users do with jobs: submit, read, list, change, and stream results."""

import hashlib
import json
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any, cast

from redis import RedisError, ResponseError

from caddie.solver import InputError, __version__
from caddie.solver.batch import results
from caddie.solver.batch.plans import Plan
from caddie.solver.batch.prospects import with_prospects
from caddie.solver.batch.shards import Shard

from . import limits
from .codec import unpack_results, unpack_span
from .formats import FORMAT, outdated_extras
from .job import Job, JobError, encode_plan, newer_format, no_such_job
from .ledger import Ledger, Quota, job_key
from .settings import Settings
from .spool import ROWS_PER_PACK, Spool
from .storage import footprint, storage_budget

JOB_ID = re.compile(r"[0-9a-f]{28}")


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


def _check_storage(size: int, budget: int) -> None:
    if size > budget:
        raise InputError(
            "too_many_rows",
            f"This job may take {size:,} bytes, and this server's storage budget is {budget:,}. "
            'Ask for "keep": "summary", include less, or split it.',
            "keep",
        )


@dataclass(frozen=True)
class Owner:
    """Stands for an API key. Only an admin sees another's jobs."""

    id: str
    name: str | None = None
    is_admin: bool = False


class JobStore:
    def __init__(self, ledger: Ledger, settings: Settings) -> None:
        self.ledger = ledger
        self._settings = settings

    def submit(self, owner: Owner, plan: Plan, keep: str, spool: Spool, idempotency_key: str | None) -> Job:
        plan = plan.for_rows(spool.extras) if spool.rows else with_prospects(plan, spool.notices)
        total = spool.rows or plan.count
        _check_size(plan, total, keep)
        if plan.max_states and plan.max_states > self._settings.max_states:
            raise InputError(
                "invalid_option", f"This server allows at most {self._settings.max_states:,}.", "max_states"
            )
        most_deals, quota = min(self._settings.max_shard_deals, spool.most_at_once), self._quota()
        size = footprint(plan, total, most_deals, spool.size, keeps_rows=keep == "rows")
        _check_storage(sum(size), quota.budget)
        request = encode_plan(plan)
        fields = {
            "plan": request,
            "game": json.dumps(spool.games.shared(plan.rules)) if spool.rows and not plan.only_replays else None,
            "keep": keep,
            "solver_version": __version__,
            "key_name": owner.name,
            "file_name": spool.file_name,
            "notices": json.dumps(list(spool.notices)) if spool.notices.counts else None,
            "total": total,
            "shard_size": ROWS_PER_PACK if spool.rows else None,  # the rows in a block of input
            "most_deals": most_deals,
            "wanted": plan.wanted,
            "bytes": sum(size),
            "growing_bytes": 0 if plan.wanted else size.results,
            "room": size.results,
            "retention": 1000 * self._settings.job_retention_seconds,
            "fingerprint": _digest(request + keep + spool.digest.hexdigest()),
        }
        job_id = _new_id()
        try:
            made_id = self.ledger.create(
                job_id,
                owner.id,
                {name: str(value) for name, value in fields.items() if value is not None},
                self.ledger.stage(job_id, spool.packs()),
                quota,
                idempotency_key and _digest(idempotency_key),
            )
        except (JobError, ResponseError):  # Redis is there and said no, so the rows can be taken back
            with suppress(RedisError):
                self.ledger.unstage(job_id)
            raise
        if made_id != job_id:
            self.ledger.unstage(job_id)
        return self.get(owner, made_id)

    def _quota(self) -> Quota:
        return Quota(self._settings.max_active_jobs, storage_budget(self.ledger, self._settings))

    def get(self, owner: Owner, job_id: str) -> Job:
        found = self.ledger.read([job_id]) if JOB_ID.fullmatch(job_id) else []
        if not found or not (owner.is_admin or found[0].fields["owner"] == owner.id):
            raise no_such_job()
        if not found[0].is_readable:
            raise newer_format()
        return found[0]

    def page(self, owner: Owner, size: int, cursor: str | None) -> tuple[list[Job], str | None]:
        """Jobs older than the cursor, newest first, and the cursor of the next page."""
        pipeline = self.ledger.redis.pipeline(transaction=False)
        for each in self._owners() if owner.is_admin else [owner.id]:
            pipeline.zrevrangebylex("caddie:jobs", f"({each}:{cursor or '~'}", f"[{each}:", 0, size + 1)
        ids = sorted((ref.decode().partition(":")[2] for refs in pipeline.execute() for ref in refs), reverse=True)
        jobs = [job for job in self.ledger.read(ids[:size]) if job.is_readable]
        return jobs, ids[size - 1] if len(ids) > size else None

    def _owners(self) -> Iterator[str]:
        """All that have jobs, whether or not their key is still valid."""
        after = "-"
        while refs := cast(list[bytes], self.ledger.redis.zrangebylex("caddie:jobs", after, "+", 0, 1)):
            yield (owner := refs[0].decode().partition(":")[0])
            after = f"({owner}:~"

    def change(self, owner: Owner, job_id: str, action: str) -> None:
        if not JOB_ID.fullmatch(job_id):
            raise no_such_job()
        self.ledger.change(job_id, None if owner.is_admin else owner.id, action, self._quota())

    def results(self, job: Job, format: str, offset: int) -> Iterator[bytes]:
        """The job's ready rows from `offset` on, one shard in memory at a time."""
        if job.fields["keep"] != "rows":
            raise JobError("rows_not_kept", 'This job has "keep": "summary", so it has no rows.')
        return self._stream(job, format, offset)

    def _stream(self, job: Job, format: str, offset: int) -> Iterator[bytes]:
        yield results.header(job.plan, format)
        # Only a find has fewer rows than deals, so only its shards must be read to be skipped.
        deal, row, end = 0 if job.plan.kind == "find" else offset, 0, job.ready_rows
        while deal < job.ready_deals:
            deals, shard = self._shard_with(job, deal)
            row = row if job.plan.kind == "find" else deals.start
            yield results.write_shard(job.plan, shard, deals.start, format, slice(max(offset - row, 0), end - row))
            deal, row = deals.stop, row + shard.rows

    def _shard_with(self, job: Job, deal: int) -> tuple[range, Shard]:
        redis: Any = self.ledger.redis
        is_migrated = (format := job.number("format")) == FORMAT
        for packed in redis.zrevrangebyscore(job_key(job.id, "results"), deal, 0, 0, 1) if is_migrated else ():
            deals, packed_results = unpack_span(packed)
            if deal in deals:
                return deals, unpack_results(job.plan, packed_results, FORMAT)
        size, format = job.number("shard_size"), job.number("earlier_format") if is_migrated else format
        packed = format and redis.hget(job_key(job.id, "earlier" if is_migrated else "results"), deal // size)
        if not packed:
            raise no_such_job()  # Raising cuts the connection, so the client cannot take this for the end.
        shard = unpack_results(job.plan, packed, format)
        for column in chain(*outdated_extras(job.plan.include, format).values()) if is_migrated else ():
            shard.columns.pop(column, None)
        return range(start := deal - deal % size, start + size), shard


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()
