"""Batches in this process, on every core."""

import threading
from collections import Counter, deque
from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count as count_from
from math import ceil

from ..engines.allowance import Checkpoint
from ..errors import InputError, whole_number, wrong_type
from ..files.rows import RawRow
from ..formats.lookahead import Lookahead
from ..machine import memory_share, usable_cores
from .examples import Examples, merged
from .plans import Plan
from .shards import Shard, solve_shard
from .tally import Summary, Tally, row_notices

PLAIN_DEALS_PER_SHARD = 2000


@contextmanager
def thread_pool(threads: int) -> Iterator[tuple[ThreadPoolExecutor, Checkpoint]]:
    """Work that calls the checkpoint stops as soon as the block is left, as it is on Ctrl-C."""
    pool, is_left = ThreadPoolExecutor(threads), threading.Event()

    def checkpoint() -> None:
        if is_left.is_set():
            raise CancelledError

    try:
        yield pool, checkpoint
    finally:
        is_left.set()
        pool.shutdown(cancel_futures=True)


def run_plan(
    plan: Plan, rows: Iterable[RawRow] = (), threads: int | None = None
) -> Generator[tuple[int, Shard], None, None]:
    """Each shard with the index of its first deal, in order. Only a few are in memory at once.

    A fault in the rows' file is raised after every row before it has been given.
    """
    threads = thread_count(threads)
    running: deque[tuple[int, Future[Shard]]] = deque()
    unread, memory = Lookahead(rows), memory_share(threads)
    with thread_pool(threads) as (pool, checkpoint):
        for start, count, shard_rows in _slices(plan, unread):
            running.append((start, pool.submit(solve_shard, plan, start, count, shard_rows, memory, checkpoint)))
            if len(running) > 2 * threads:
                yield running[0][0], running.popleft()[1].result()
        for start, shard in running:
            yield start, shard.result()
        unread.raise_fault()


class Run:
    """A plan as it is carried out here, with its totals so far."""

    def __init__(self, plan: Plan, rows: Iterable[RawRow] = (), threads: int | None = None) -> None:
        self.plan, self._shards = plan, run_plan(plan, rows, threads)
        self.rows = 0
        self._tally: Tally = Counter()
        self._examples: Examples = {}

    def __iter__(self) -> Iterator[tuple[Shard, int, slice]]:
        """Each shard, the index of its first deal, and those of its rows that are wanted."""
        with closing(self._shards):
            for start, shard in self._shards:
                self._tally += shard.tally
                self._examples = merged(self._examples, shard.examples)
                wanted = slice(self.plan.wanted - self.rows if self.plan.wanted else None)
                self.rows += len(range(shard.rows)[wanted])
                yield shard, start, wanted
                if self.plan.wanted and self.rows == self.plan.wanted:
                    return

    def notices(self) -> list[str]:
        return row_notices(self._tally)

    def summary(self) -> Summary:
        return self.plan.summarise(self._tally, self._examples)


def _slices(plan: Plan, rows: Lookahead[RawRow]) -> Iterator[tuple[int, int, list[RawRow]]]:
    size = ceil(PLAIN_DEALS_PER_SHARD / plan.cost)
    for start in count_from(0, size):
        taken = rows.take(size)
        count = len(taken) if plan.kind == "deals" else min(size, plan.count - start)
        if count <= 0:
            return
        yield start, count, taken


def thread_count(threads: int | None) -> int:
    count = whole_number(threads or usable_cores())
    if count is None:
        raise wrong_type("threads", threads, "an integer")
    if count < 1:
        raise InputError("invalid_option", f"{count} is not a number of threads.", "threads")
    return count
