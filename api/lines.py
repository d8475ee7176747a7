"""A line in which requests wait for a slot. One caller can neither fill it nor hold up the others in it."""

import threading
import time
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import contextmanager

from caddie.solver.engines.allowance import Checkpoint, carry_on

from .errors import ProblemError

_LOOK_SECONDS = 0.1  # how often a request that waits asks whether it is still wanted


def _overloaded() -> ProblemError:
    return ProblemError(503, "overloaded", "The server is busy with requests like this one.", retry_after=1)


class Line:
    """`slots` requests run at once, and others wait for up to `patience` seconds.

    A caller gets a place only while it holds fewer than are free. So one alone gets `places`, a second half as many,
    and so on. A slot that comes free goes to the waiting caller with the fewest running, and among those by turns.
    """

    def __init__(self, places: int, slots: int | None = None, patience: float = 1.0) -> None:
        self.capacity = 2 * places
        self._free_slots, self._patience = slots or self.capacity, patience
        self._lock = threading.Lock()
        self._places: Counter[str] = Counter()
        self._waiting: dict[str, deque[threading.Event]] = {}  # The caller whose turn is next comes first.

    @contextmanager
    def turn(
        self, caller: str, checkpoint: Checkpoint = carry_on, before_waiting: Checkpoint = carry_on
    ) -> Iterator[None]:
        ticket = self._join(caller)
        try:
            if ticket:
                before_waiting()
            deadline = time.monotonic() + self._patience
            while ticket and not ticket.wait(_LOOK_SECONDS):
                checkpoint()
                if time.monotonic() > deadline:
                    raise _overloaded()
            yield
        finally:
            self._leave(caller, ticket)

    def _join(self, caller: str) -> threading.Event | None:
        """Returns a ticket if the caller must wait."""
        with self._lock:
            if self._places[caller] >= self.capacity - self._places.total():
                raise _overloaded()
            self._places[caller] += 1
            if self._free_slots:
                self._free_slots -= 1
                return None
            self._waiting.setdefault(caller, deque()).append(ticket := threading.Event())
            return ticket

    def _leave(self, caller: str, ticket: threading.Event | None) -> None:
        with self._lock:
            self._places[caller] -= 1
            if not self._places[caller]:
                del self._places[caller]
            if ticket and not ticket.is_set():
                self._waiting[caller].remove(ticket)
                if not self._waiting[caller]:
                    del self._waiting[caller]
            elif self._waiting:
                self._send_to_back(caller)
                self._call_next()
            else:
                self._free_slots += 1

    def _call_next(self) -> None:
        caller = min(self._waiting, key=lambda each: self._places[each] - len(self._waiting[each]))
        self._waiting[caller].popleft().set()
        self._send_to_back(caller)

    def _send_to_back(self, caller: str) -> None:
        if tickets := self._waiting.pop(caller, None):
            self._waiting[caller] = tickets
