"""Batches in this process, on every core."""

from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import count as count_from
from itertools import islice
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ..engines import records, scoring
from ..game.position import Position
from ..game.rules import DEFAULT_RULES, Rules
from ..game.table import Game
from ..machine import usable_cores
from .plans import Plan, read_plan
from .rows import RawRow
from .shards import Shard, solve_shard

_PLAIN_DEALS_PER_SHARD = 2000


def run_plan(plan: Plan, rows: Iterable[RawRow] = (), threads: int | None = None) -> Iterator[tuple[int, Shard]]:
    """Each shard with the index of its first deal, in order. Only a few are in memory at once."""
    threads = threads or usable_cores()
    running: deque[tuple[int, Future[Shard]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for start, count, shard_rows in _slices(plan, iter(rows)):
            running.append((start, pool.submit(solve_shard, plan, start, count, shard_rows)))
            if len(running) > 2 * threads:
                yield running[0][0], running.popleft()[1].result()
        for start, shard in running:
            yield start, shard.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _slices(plan: Plan, rows: Iterator[RawRow]) -> Iterator[tuple[int, int, list[RawRow]]]:
    size = ceil(_PLAIN_DEALS_PER_SHARD / plan.cost)
    for start in count_from(0, size):
        taken = list(islice(rows, size))
        count = len(taken) if plan.kind == "deals" else min(size, plan.count - start)
        if count <= 0:
            return
        yield start, count, taken


@dataclass(frozen=True, slots=True)
class Results:
    """An array for each part of the best result, in the order of the deals."""

    solvable: NDArray[np.bool_]
    cards_left: NDArray[np.int8]
    stock_left: NDArray[np.int8]


def _results(scores: bytes) -> Results:
    values = np.frombuffer(scores, np.int8)
    return Results(values <= 0, np.maximum(values, 0), np.maximum(-values, 0))


def solve_range(first: int | str, count: int, rules: Rules = DEFAULT_RULES, *, threads: int | None = None) -> Results:
    """The best results of `count` numbered deals, with no Python object made for any of them."""
    plan = replace(read_plan({"range": {"first": _as_name(first), "count": count}}), rules=rules)
    return _results(b"".join(shard.scores for _, shard in run_plan(plan, threads=threads)))


def _as_name(first: int | str) -> str:
    """A Python integer is exact, so it needs none of the checks for rounding."""
    return f"pysolfc:{first}" if isinstance(first, int) else first


def solve_many(positions: Iterable[Position], rules: Rules = DEFAULT_RULES, *, threads: int | None = None) -> Results:
    """The best results of any positions."""
    packed = b"".join(records.to_record(Game(position, rules).position, rules) for position in positions)
    size = _PLAIN_DEALS_PER_SHARD * records.RECORD_SIZE
    with ThreadPoolExecutor(threads or usable_cores()) as pool:
        starts = range(0, len(packed), size)
        return _results(b"".join(pool.map(lambda i: scoring.best_scores(packed[i : i + size], rules), starts)))
