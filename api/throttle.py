"""How often one caller may ask."""

import threading
import time
from dataclasses import dataclass
from math import ceil

from cachetools import TTLCache
from limits import RateLimitItem
from limits.storage import RedisStorage
from redis import RedisError

from caddie.worker.connections import connect

from .errors import ProblemError
from .serving.first_try import leave_loop

_RATE_REPLY_SECONDS = 0.2
_REDIS_REST_SECONDS = 5
_MOST_CALLERS = 100_000  # Beyond that, a process forgets its own count of those that it heard from longest ago.
_CREDIT_SHARE = 100  # A process admits up to a hundredth of what is left of a limit before it asks Redis again.


@dataclass(slots=True)
class _Window:
    ends: float
    credit: int  # So many more may be admitted without asking Redis.
    admitted: int = 0
    unreported: int = 0


class RateLimit:
    """Counted in Redis, across servers. Each process also counts for itself, for when Redis is away."""

    def __init__(self, rate: RateLimitItem, redis_url: str, whose: str = "") -> None:
        self._rate, self._whose = rate, whose
        self._windows: TTLCache[str, _Window] = TTLCache(_MOST_CALLERS, rate.get_expiry())
        self._lock = threading.Lock()
        self._shared = None
        self._rest_until = 0.0
        if redis_url:
            pool = connect(redis_url, _RATE_REPLY_SECONDS).connection_pool
            self._shared = RedisStorage("redis://", connection_pool=pool, key_prefix="caddie")

    def check(self, caller: str) -> None:
        now = time.monotonic()
        with self._lock:
            if (window := self._windows.get(caller)) is None:
                credit = self._rate.amount // _CREDIT_SHARE  # So a player who asks now and then costs Redis nothing.
                window = self._windows[caller] = _Window(now + self._rate.get_expiry(), credit)
            if window.admitted >= self._rate.amount:
                raise self._refusal(window.ends - now)
            due = self._count(window, now)
        if self._shared and due:
            try:
                window.credit = self._report(self._shared, caller, due) // _CREDIT_SHARE
            except RedisError:
                self._rest_until = time.monotonic() + _REDIS_REST_SECONDS

    def _count(self, window: _Window, now: float) -> int:
        """Returns the requests that Redis must hear of before this one is admitted."""
        due = 0
        if window.credit:
            window.credit -= 1
            window.unreported += 1
        elif self._shared and now >= self._rest_until:
            leave_loop()
            due, window.unreported = window.unreported + 1, 0
        window.admitted += 1
        return due

    def _report(self, shared: RedisStorage, caller: str, requests: int) -> int:
        """Returns what is left of the limit."""
        key, seconds = self._rate.key_for(caller), self._rate.get_expiry()
        if (left := self._rate.amount - shared.incr(key, seconds, requests)) >= 0:
            return left
        if (wait := shared.get_expiry(key) - time.time()) <= seconds + 1:
            raise self._refusal(wait)
        shared.clear(key)  # The clock has stepped back, and would stretch the window.
        return 0

    def _refusal(self, wait: float) -> ProblemError:
        detail = f"The limit is {self._rate}{self._whose}."
        return ProblemError(429, "rate_limited", detail, retry_after=max(ceil(wait), 1))
