"""How often one caller may ask."""

import time
from math import ceil

from limits import RateLimitItem
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter, RateLimiter
from redis import RedisError

from caddie.worker.connections import connect

from .errors import ProblemError

_RATE_REPLY_SECONDS = 0.2
_REDIS_REST_SECONDS = 5


class RateLimit:
    """Counted in Redis, across servers. Each process also counts for itself, for when Redis is away."""

    def __init__(self, rate: RateLimitItem | None, redis_url: str, whose: str = "") -> None:
        self._rate, self._whose = rate, whose
        self._local = FixedWindowRateLimiter(MemoryStorage())
        self._shared = None
        self._rest_until = 0.0
        if rate and redis_url:
            pool = connect(redis_url, _RATE_REPLY_SECONDS).connection_pool
            self._shared = FixedWindowRateLimiter(RedisStorage("redis://", connection_pool=pool, key_prefix="caddie"))

    def check(self, caller: str) -> None:
        if self._rate is None:
            return
        self._hit(self._local, self._rate, caller)
        if self._shared and time.monotonic() >= self._rest_until:
            try:
                self._hit(self._shared, self._rate, caller)
            except RedisError:
                self._rest_until = time.monotonic() + _REDIS_REST_SECONDS

    def _hit(self, limiter: RateLimiter, rate: RateLimitItem, caller: str) -> None:
        if not limiter.hit(rate, caller):
            wait = ceil(limiter.get_window_stats(rate, caller).reset_time - time.time())
            if wait <= rate.get_expiry() + 1:
                raise ProblemError(429, "rate_limited", f"The limit is {rate}{self._whose}.", retry_after=max(wait, 1))
            limiter.clear(rate, caller)  # the clock has stepped back, and would stretch the window
