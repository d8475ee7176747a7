"""The ledger in Redis, which alone decides what is done. Each change is one script in lua/.

Its keys start with `caddie:`. The scripts build their names, so Redis Cluster is not supported.

    job:ID                    The plan with its seed's key, and the state, progress, totals and examples
    job:ID:open               Each unsolved shard, by the index of its first deal: its size, lease and failures
    job:ID:input              A list's unsolved rows, in blocks
    job:ID:results            Each shard's scores and other columns (codec.py), sorted by its first deal
    job:ID:earlier            The results that a migrated job had in its earlier format
    job:ID:found              The number of finds of each shard that ended before an earlier one
    jobs, jobs:STATE          Jobs by owner and age, and by state and expiry
    idempotency:OWNER:KEY     The job that a key made
    storage                   The room that each job holds
    shards:held, shards:sent  The shards that wait, and those that have a slot
    shares                    The time that each key has had
    workers, speeds           Each worker's heartbeat, and its recent speed
    fleet                     The slots and the room in all
    swept:FORMAT              The patrol's lock
    metrics                   Counters
    history:PERIOD            Ten seconds of counts, which expire after an hour
    probe                     A test of writing
"""

import json
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from caddie.solver.batch.examples import MOST_EXAMPLES, Examples, newcomers
from caddie.solver.batch.plans import Plan
from caddie.solver.batch.shards import Shard
from caddie.solver.engines.builds import INSTRUCTION_SET
from caddie.solver.errors import listed

from . import limits
from .broker import QUEUE, make_celery, send_shards
from .codec import decode_examples, encode_examples, pack_span, stored_bytes
from .connections import UNFIT_SETUPS, UnfitError, connect, unfit_setup
from .formats import FORMAT, outdated_extras
from .job import Job, JobError, decode_plan, encode_plan, no_storage, no_such_job

SHARD_SECONDS_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, float("inf"))

_STAGED_AT_ONCE = 32 * 1024  # bytes
_SCRIPTS = ("create", "read", "begin", "renew", "commit", "crash", "patrol", "change", "migrate", "note", "history")
_REFUSALS: dict[bytes, Callable[..., JobError]] = {
    b"missing": no_such_job,
    b"no_storage": no_storage,
    b"too_many": lambda: JobError("too_many_jobs", "Too many jobs are active. Wait for one, or cancel one."),
    b"different": lambda: JobError("idempotency_key_reused", "This Idempotency-Key came with another request."),
    b"input_lost": lambda: JobError("jobs_unavailable", "Redis lost the rows while they were stored. Try again."),
}


@dataclass(frozen=True)
class Claim:
    """One message's try at one shard."""

    id: str
    start: int  # the index of the shard's first deal
    token: str


@dataclass(frozen=True)
class Assignment:
    plan: Plan
    count: int
    packed_rows: bytes  # the blocks of a list in which its rows are
    first_row: int  # among those
    examples: Examples  # the job's, so far
    input_format: int  # in which those rows were stored


class Quota(NamedTuple):
    max_active: int  # jobs, for each owner
    budget: int  # bytes, for all jobs together


def job_key(job_id: str, part: str = "") -> str:
    return f"caddie:job:{job_id}{part and ':'}{part}"


class Ledger:
    def __init__(self, url: str, reply_seconds: float = limits.REDIS_REPLY_SECONDS) -> None:
        self.redis = connect(url, reply_seconds)
        self.celery = make_celery(url, reply_seconds)
        lua = Path(__file__).with_name("lua")
        common = (lua / "common.lua").read_text() + (lua / "turns.lua").read_text()
        self._scripts = {
            name: self.redis.register_script(common + (lua / f"{name}.lua").read_text()) for name in _SCRIPTS
        }

    def _run(self, script: str, *blobs: bytes, **arguments: object) -> Any:
        arguments = {name: value for name, value in arguments.items() if value is not None}
        arguments["turns"] = {
            "seconds": limits.SHARD_SECONDS,
            "overdue": 1000 * limits.OVERDUE_SECONDS,
            "small_job": limits.SMALL_JOB_ROWS,
            "head_start": 1000 * limits.HEAD_START_SECONDS,
        }
        arguments["history"] = {"period": 1000 * limits.HISTORY_PERIOD_SECONDS, "periods": limits.HISTORY_PERIODS}
        return self._scripts[script](args=[json.dumps({"format": FORMAT, "queue": QUEUE, **arguments}), *blobs])

    def _settle(self, outcome: bytes, details: list[Any]) -> None:
        """The details are a refusal's figures, or the shards to send."""
        if outcome != b"ok":
            raise _REFUSALS[outcome](*details)
        send_shards(self.celery, details)

    def check_writable(self) -> None:
        """Raises what Redis would say to a job. A full or failing one still answers a ping or a read."""
        self.redis.set("caddie:probe", 1, px=1000)

    def check_usable(self) -> None:
        """Raises unless Redis would both take a job and keep it."""
        if setup := unfit_setup(self.redis):
            raise UnfitError(UNFIT_SETUPS[setup])
        self.check_writable()

    def stage(self, job_id: str, blocks: Iterable[bytes]) -> int:
        """Stores a job's rows ahead of the job. They expire unless `create` follows."""
        key, count, unsent, pipeline = job_key(job_id, "input"), 0, 0, self.redis.pipeline()
        for count, block in enumerate(blocks, 1):
            pipeline.hset(key, str(count - 1), block)
            pipeline.expire(key, limits.STAGING_SECONDS)
            if (unsent := unsent + len(block)) >= _STAGED_AT_ONCE:
                pipeline.execute()
                unsent = 0
        pipeline.execute()
        return count

    def unstage(self, job_id: str) -> None:
        if not self.redis.exists(job_key(job_id)):
            self.redis.unlink(job_key(job_id, "input"))

    def create(
        self,
        job_id: str,
        owner: str,
        fields: dict[str, str],
        staged: int,
        quota: Quota,
        idempotency: str | None,
    ) -> str:
        """Returns the job's id, which is an earlier job's if the idempotency key has been seen."""
        key = idempotency and f"caddie:idempotency:{owner}:{idempotency}"
        outcome, made_id, outbox = self._run(
            "create",
            id=job_id,
            owner=owner,
            fields=fields,
            staged=staged,
            **quota._asdict(),
            idempotency_key=key,
        )
        self._settle(outcome, outbox)
        return str(made_id.decode())

    def change(self, job_id: str, owner: str | None, action: str, quota: Quota) -> None:
        self._settle(*self._run("change", id=job_id, owner=owner, action=action, **quota._asdict()))

    def read(self, job_ids: list[str]) -> list[Job]:
        """Those that exist, as they all stood at one moment."""
        now, jobs = self._run("read", ids=job_ids)
        found = []
        for job_id, (fields, open_shards) in zip(job_ids, jobs, strict=True):
            if words := [word.decode() for word in fields]:
                found.append(
                    Job(job_id, dict(zip(words[::2], words[1::2], strict=True)), [*map(int, open_shards)], now)
                )
        return found

    def begin(self, claim: Claim) -> Assignment | None:
        lease = self._run("begin", **vars(claim), lease=1000 * limits.LEASE_SECONDS)
        if lease is None:
            return None
        plan, count, packed_rows, first_row, examples, input_format = lease
        return Assignment(
            decode_plan(plan, FORMAT), count, packed_rows, first_row, decode_examples(examples), input_format
        )

    def renew(self, claim: Claim) -> bool:
        is_held, outbox = self._run("renew", **vars(claim), lease=1000 * limits.LEASE_SECONDS)
        send_shards(self.celery, outbox)
        return bool(is_held)

    def commit(self, claim: Claim, work: Assignment, shard: Shard, seconds: float, worker: str) -> None:
        metrics = {":".join(("deals", *labels)): count for labels, count in shard.verdicts.items()}
        metrics[f"shards:{SHARD_SECONDS_BUCKETS[bisect_left(SHARD_SECONDS_BUCKETS, seconds)]}"] = 1
        metrics["shard_microseconds"] = round(seconds * 1e6)
        totals = {"deals": shard.deals, "rows": shard.rows, "tally": shard.tally, "metrics": metrics}
        examples = encode_examples(work.plan, newcomers(shard.examples, work.examples))
        totals |= {"examples": examples, "most_examples": MOST_EXAMPLES}
        packed = pack_span(claim.start, shard)
        totals |= {"bytes": stored_bytes(len(packed)), "worker": worker, "seconds": seconds}
        outbox = self._run("commit", packed, **vars(claim), **totals)
        send_shards(self.celery, outbox)

    def report_crash(self, claim: Claim, reason: str, *, disagreement: bool) -> None:
        outbox = self._run(
            "crash", **vars(claim), reason=reason, disagreement=disagreement, most_crashes=limits.MOST_CRASHES
        )
        send_shards(self.celery, outbox)

    def patrol(self, worker: str, slots: int, *, joining: bool = False) -> None:
        outbox, of_earlier_formats = self._run(
            "patrol",
            worker=worker,
            slots=slots,
            joining=joining,
            kernel=INSTRUCTION_SET,
            lease=1000 * limits.LEASE_SECONDS,
            silence=1000 * limits.WORKER_SILENCE_SECONDS,
            patience=1000 * limits.LOST_MESSAGE_SECONDS,
            most_lost_leases=limits.MOST_LOST_LEASES,
        )
        send_shards(self.celery, outbox)
        for job in self.read([job_id.decode() for job_id in of_earlier_formats]) if of_earlier_formats else ():
            self._migrate(job)

    def _migrate(self, job: Job) -> None:
        """Numbered deals start again if a method is gone. A list cannot, as its solved rows' input is not kept."""
        outdated = job.is_readable and outdated_extras(job.plan.include, job.number("format"))
        notices = json.loads(job.fields.get("notices", "[]"))
        if outdated and job.plan.kind == "deals" and job.number("done"):
            what = listed(outdated, "and")
            notices.append(f"The rows that an earlier release solved have no {what}, whose method has changed since.")
        outbox = self._run(
            "migrate",
            id=job.id,
            plan=encode_plan(job.plan) if job.is_readable else job.fields["plan"],
            notices=json.dumps(notices),
            restarts=bool(outdated) and job.plan.kind != "deals",
            done=job.number("done"),
        )
        send_shards(self.celery, outbox)

    def note(self, counts: Mapping[str, int]) -> None:
        self._run("note", counts=counts)

    def history(self) -> tuple[int, list[dict[str, int]]]:
        """When its first period began, and what was noted in each."""
        began, periods = self._run("history")
        return began, [
            {name.decode(): int(n) for name, n in zip(each[::2], each[1::2], strict=True)} for each in periods
        ]

    def leave(self, worker: str) -> None:
        self.redis.hdel("caddie:workers", worker)
