"""The searches behind recent fair hints, as many players ask about the same daily deal."""

import pickle
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import lru_cache
from hashlib import blake2b
from weakref import WeakValueDictionary

from cachetools import LRUCache

from caddie.solver import Rules
from caddie.solver.engines.view import View
from caddie.solver.hints.hinting import Appraisal

from .metrics import HINT_CACHE

ENTRY_BYTES = 1000  # An entry counts as at least this, and a larger one takes the room of several.
_OVERHEAD_BYTES = 500  # of its key and its places in the cache's tables


@lru_cache(256)
def _rules_key(rules: Rules) -> bytes:
    return blake2b(repr(rules).encode(), digest_size=16).digest()


def _key(view: View, effort: str) -> bytes:
    """A digest, because a layout is many times the size of its hint."""
    seen = repr((effort, view.record, view.hidden, view.stock, view.unseen))
    return blake2b(seen.encode(), key=_rules_key(view.rules), digest_size=16).digest()


class HintCache:
    """The key is all that a hint may depend on, so an entry tells its reader nothing that they cannot see."""

    def __init__(self, size: int) -> None:
        self._entries: LRUCache[bytes, bytes] = LRUCache(size * ENTRY_BYTES, self._size_of)
        self._computing: WeakValueDictionary[bytes, threading.Lock] = WeakValueDictionary()
        self._lock = threading.Lock()

    @staticmethod
    def _size_of(entry: bytes) -> int:
        return max(len(entry) + _OVERHEAD_BYTES, ENTRY_BYTES)

    def get(
        self, view: View, effort: str, waiting: AbstractContextManager[None], compute: Callable[[], Appraisal]
    ) -> Appraisal:
        """Of equal requests that arrive together, one computes and the rest wait. If it fails, the next tries."""
        key = _key(view, effort)
        if found := self._find(key, "hit"):
            return found
        with self._lock:
            computing = self._computing.setdefault(key, threading.Lock())
        with waiting, computing:
            if found := self._find(key, "shared"):
                return found
            HINT_CACHE.labels("miss").inc()
            found = compute()
            entry = pickle.dumps(found)
            with self._lock:
                if self._size_of(entry) <= self._entries.maxsize:
                    self._entries[key] = entry
            return found

    def _find(self, key: bytes, result: str) -> Appraisal | None:
        with self._lock:
            entry = self._entries.get(key)
        if entry is None:
            return None
        HINT_CACHE.labels(result).inc()
        found: Appraisal = pickle.loads(entry)
        return found
