"""The values behind recent fair hints, as many players ask about the same daily deal."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache

from caddie.solver.engines.view import Values, View

from .metrics import HINT_CACHE
from .throttle import Gate


@dataclass
class _Entry:
    computing: threading.Lock = field(default_factory=threading.Lock)
    values: Values | None = None


class HintCache:
    """The key is all that a hint may depend on, so an entry tells its reader nothing that they cannot see."""

    def __init__(self, size: int, waiting: Gate) -> None:
        self._entries = lru_cache(size)(lambda view, effort: _Entry())
        self._finding = threading.Lock()
        self._waiting = waiting

    def get(self, view: View, effort: str, compute: Callable[[], Values]) -> Values:
        """Of equal requests that arrive together, one computes and the rest wait. If it fails, the next tries."""
        with self._finding:
            entry = self._entries(view, effort)
        if entry.values:
            HINT_CACHE.labels("hit").inc()
            return entry.values
        with self._waiting, entry.computing:
            HINT_CACHE.labels("shared" if entry.values else "miss").inc()
            entry.values = entry.values or compute()
            return entry.values
