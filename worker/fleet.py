"""The live state of the fleet, for /v1/status and /metrics."""

import json
from dataclasses import dataclass, field
from typing import Any

from .broker import QUEUES
from .job import STATES
from .ledger import Ledger, job_key
from .limits import WORKER_SILENCE_SECONDS


@dataclass(frozen=True)
class Fleet:
    workers: int
    slots: int
    busy_slots: int
    queue_depth: int
    oldest_waiting_seconds: float
    unfinished_shards: int
    deals_per_second: float
    jobs: dict[str, int]
    deals_solved: int
    # What commit, crash and patrol have counted since Redis was first used.
    counters: dict[str, int] = field(metadata={"internal": True})


def read_fleet(ledger: Ledger) -> Fleet:
    clock: Any = ledger.redis.time()
    now = clock[0] * 1000 + clock[1] // 1000
    pipeline = ledger.redis.pipeline(transaction=False)  # a full Redis refuses transactions
    pipeline.hvals("caddie:workers")
    pipeline.hgetall("caddie:metrics")
    pipeline.zunion(["caddie:jobs:queued", "caddie:jobs:running"])
    for state in STATES:
        pipeline.zcount(f"caddie:jobs:{state}", now, "+inf")
    for queue in QUEUES:
        pipeline.llen(queue)
    heartbeats, counters, refs, *counts = pipeline.execute()
    job_counts, queue_depth = counts[: len(STATES)], sum(counts[len(STATES) :])

    active = ledger.read([ref.decode().partition(":")[2] for ref in refs])
    for job in active:
        pipeline.hvals(job_key(job.id, "open"))
    shards = [json.loads(shard) for shards in pipeline.execute() for shard in shards]
    waiting = [shard["waiting_since"] for shard in shards if "token" not in shard]
    workers = [w for w in map(json.loads, heartbeats) if now - w["seen"] <= 1000 * WORKER_SILENCE_SECONDS]
    return Fleet(
        workers=len(workers),
        slots=sum(worker["slots"] for worker in workers),
        busy_slots=sum(shard.get("deadline", 0) > now for shard in shards),
        queue_depth=queue_depth,
        oldest_waiting_seconds=max(now - min(waiting, default=now), 0) / 1000,
        unfinished_shards=sum(
            len(job.open_shards) + (0 if job.number("wanted") else job.number("shards") - job.number("opened"))
            for job in active
        ),
        deals_per_second=round(sum(job.deals_per_second for job in active), 1),
        jobs=dict(zip(STATES, job_counts, strict=True)),
        deals_solved=sum(int(count) for name, count in counters.items() if name.startswith(b"deals:")),
        counters={name.decode(): int(count) for name, count in counters.items()},
    )
