"""Prometheus metrics. HTTP ones add up over this server's processes; job ones are the whole fleet's."""

import os
from collections.abc import Iterable, Iterator
from itertools import accumulate, product

from prometheus_client import REGISTRY, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from redis import RedisError

from caddie.solver.game.catalogue import CUSTOM_GAME, DRAW_RULES, RULE_SETS
from caddie.worker.connections import UNFIT_SETUPS, WRITE_FAULTS, unfit_setup, write_fault
from caddie.worker.fleet import Fleet, Worker, read_fleet
from caddie.worker.ledger import SHARD_SECONDS_BUCKETS, Ledger

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 3.2, 6.4)

REQUESTS = Counter("caddie_http_requests", "Requests answered.", ["route", "method", "status"])
KEY_REQUESTS = Counter("caddie_key_requests", "Requests with a valid key, by its name.", ["key", "status"])
LATENCY = Histogram(
    "caddie_http_request_duration_seconds", "Time to a reply's first byte.", ["route"], buckets=_SECONDS
)
QUESTIONS = Counter("caddie_questions", "Questions asked, by game.", ["rules"])
HINTS = Counter("caddie_hints", "Hints given.", ["kind", "exact"])
EXPLORATIONS = Counter("caddie_explorations", "Replies of explore, by their status.", ["status"])
HINT_CACHE = Counter("caddie_hint_cache_lookups", "Fair hints, by where their values came from.", ["result"])
for _result in "hit", "shared", "miss":  # so that each is there from the start
    HINT_CACHE.labels(_result)
HINT_LATENCY = Histogram(
    "caddie_hint_duration_seconds",
    "Time to make a fair hint, by its effort and by where its values came from.",
    ["effort", "cache"],
    buckets=(0.00025, 0.0005, *_SECONDS),
)
DISAGREEMENTS = Counter("caddie_disagreements", "Questions on which two independent methods disagreed.")

_GAUGES = {
    "workers": "Live workers.",
    "slots": "Solver processes of live workers.",
    "busy_slots": "Shards being solved.",
    "queue_depth": "Shards that wait for a slot. A job's deals that are not yet cut count as one.",
    "oldest_waiting_seconds": "How long the oldest waiting shard has waited.",
    "unfinished_shards": "Shards of active jobs that are not yet done, queued or not.",
    "storage_bytes": "Room in Redis that jobs hold or have been promised.",
}
_WORKER_GAUGES = {
    "slots": "A worker's solver processes.",
    "deals_per_second": "The speed of one of its slots, over its last few shards.",
    "silent_seconds": "The time since its last heartbeat.",
}


class _FleetCollector(Collector):
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def collect(self) -> Iterator[Metric]:
        try:
            metrics = list(_from_redis(self._ledger))
        except RedisError:  # they are then unknown, and a zero would be a lie
            metrics = []
        yield GaugeMetricFamily("caddie_redis_up", "Whether Redis answers this server.", bool(metrics))
        yield from metrics


def _from_redis(ledger: Ledger) -> Iterator[Metric]:
    setup = unfit_setup(ledger.redis)
    yield _by_cause("caddie_redis_unfit", "1 if its setup would lose jobs, for this cause.", UNFIT_SETUPS, setup)
    if setup == "cluster":
        return
    fleet = read_fleet(ledger)
    yield _write_faults(ledger)
    yield from _fleet_gauges(fleet)
    yield from _fleet_counters(fleet.counters)
    yield from _worker_gauges(fleet.members)


def _write_faults(ledger: Ledger) -> Metric:
    found = None
    try:
        ledger.check_writable()
    except RedisError as error:
        if not (found := write_fault(error)):
            raise
    return _by_cause("caddie_redis_refuses_writes", "1 if it does, for this cause.", WRITE_FAULTS, found)


def _by_cause(name: str, description: str, causes: Iterable[str], found: str | None) -> Metric:
    gauge = GaugeMetricFamily(name, description, labels=["cause"])
    for cause in causes:
        gauge.add_metric([cause], cause == found)
    return gauge


def _worker_gauges(workers: list[Worker]) -> Iterator[Metric]:
    for name, description in _WORKER_GAUGES.items():
        gauge = GaugeMetricFamily(f"caddie_worker_{name}", description, labels=["worker", "host", "kernel"])
        for worker in workers:
            if (value := getattr(worker, name)) is not None:
                gauge.add_metric([worker.name, worker.host, worker.kernel], value)
        yield gauge


def _fleet_gauges(fleet: Fleet) -> Iterator[Metric]:
    for name, description in _GAUGES.items():
        yield GaugeMetricFamily(f"caddie_{name}", description, getattr(fleet, name))
    jobs = GaugeMetricFamily("caddie_jobs", "Jobs that have not expired.", labels=["state"])
    for state, count in fleet.jobs.items():
        jobs.add_metric([state], count)
    yield jobs


def _fleet_counters(counters: dict[str, int]) -> Iterator[Metric]:
    deals = CounterMetricFamily("caddie_deals_solved", "Deals of jobs.", labels=["rules", "draw_rule", "verdict"])
    for labels in [
        *product([*RULE_SETS, CUSTOM_GAME], DRAW_RULES, ("solvable", "unsolvable")),
        *product([CUSTOM_GAME], DRAW_RULES, ["too_hard"]),
    ]:
        deals.add_metric(labels, counters.get(":".join(("deals", *labels)), 0))
    yield deals
    by_key = CounterMetricFamily("caddie_key_deals", "Deals of jobs, by the name of their key.", labels=["key"])
    for name in sorted(name for name in counters if name.startswith("key:")):
        by_key.add_metric([name.removeprefix("key:")], counters[name])
    yield by_key
    retries = CounterMetricFamily("caddie_shard_retries", "Shards sent again.", labels=["cause"])
    for cause in ("crash", "lease", "message"):
        retries.add_metric([cause], counters.get(f"retries:{cause}", 0))
    yield retries
    yield CounterMetricFamily(
        "caddie_shards_gave_way", "Long deals that left their slot to a new job.", counters.get("gave_way", 0)
    )
    yield CounterMetricFamily(
        "caddie_job_disagreements", "Shards on which two methods disagreed.", counters.get("disagreements", 0)
    )
    counts = accumulate(counters.get(f"shards:{bound}", 0) for bound in SHARD_SECONDS_BUCKETS)
    yield HistogramMetricFamily(
        "caddie_shard_duration_seconds",
        "Time to solve a shard.",
        buckets=list(zip(map(floatToGoString, SHARD_SECONDS_BUCKETS), counts, strict=True)),
        sum_value=counters.get("shard_microseconds", 0) / 1e6,
    )


def render(ledger: Ledger | None) -> bytes:
    registry = CollectorRegistry()
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    if ledger:  # A server that was given no Redis has not lost it.
        registry.register(_FleetCollector(ledger))
    return generate_latest(registry)
