"""All the work and memory that one request or row may use, and the way to stop it.

Work is counted by the kernels and never timed, so that what is too hard is the same on every machine, busy or idle.
Its unit is about a nanosecond of a recent core.
"""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from ..errors import TooHardError
from ..machine import MEGABYTE, memory_share

MILLISECOND = 10**6  # of work
SECOND = 1000 * MILLISECOND

QUESTION_STATES = 12_000_000
QUESTION_WORK = 6 * SECOND
QUESTION_BYTES = 500 * MEGABYTE
# What a hint never exceeds, on any layout where something is hidden. It is twice the slowest hint of Golf.
HINT_WORK = {"fast": 100 * MILLISECOND, "normal": 260 * MILLISECOND, "deep": 2600 * MILLISECOND}

Limit = Literal["states", "work", "memory"]
Checkpoint = Callable[[], object]  # It is called about twenty times a second, and raises to stop the work.

_WORK_PER_CHECKPOINT = 50 * MILLISECOND

_in_force: ContextVar["Allowance | None"] = ContextVar("allowance", default=None)


def carry_on() -> None:
    """The checkpoint of work that only Ctrl-C stops."""


class LimitError(TooHardError):
    """`limit` is the part of an allowance that ran out."""

    limit: Limit


@dataclass(slots=True)
class Allowance:
    """One thread may draw on it at a time."""

    states: int = QUESTION_STATES  # for any one search
    work: float = QUESTION_WORK  # for all searches together
    memory: float = field(default_factory=lambda: min(QUESTION_BYTES, memory_share()))  # bytes, at any one moment
    checkpoint: Checkpoint = carry_on
    spent: int = field(default=0, init=False)
    peak_memory: int = field(default=0, init=False)

    @classmethod
    def for_states(cls, states: int, memory: float, checkpoint: Checkpoint = carry_on) -> "Allowance":
        """More states than a question's bring more work and memory in proportion, within the `memory` that there is."""
        scale = max(states / QUESTION_STATES, 1)
        return cls(states, scale * QUESTION_WORK, min(scale * QUESTION_BYTES, memory), checkpoint)

    @classmethod
    def unlimited(cls, memory: float, checkpoint: Checkpoint = carry_on) -> "Allowance":
        return cls(sys.maxsize, inf, memory, checkpoint)

    @classmethod
    def for_question(cls) -> "Allowance":
        """The one that the caller has put in force, or else a question's own."""
        return _in_force.get() or cls()

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Questions that are asked inside draw on this allowance. That keeps it out of their public signatures."""
        token = _in_force.set(self)
        try:
            yield
        finally:
            _in_force.reset(token)

    @contextmanager
    def at_most(self, work: int) -> Iterator[None]:
        """What is done inside may use only so much of the work that is left."""
        whole, self.work = self.work, min(self.work, self.spent + work)
        try:
            yield
        finally:
            self.work = whole

    def spend(self, work: int) -> int:
        """Returns the work after which a kernel must report again. Python also handles Ctrl-C here."""
        before, self.spent = self.spent, self.spent + work
        if self.spent > self.work:
            raise self.exceeded("work")
        if self.spent // _WORK_PER_CHECKPOINT > before // _WORK_PER_CHECKPOINT:
            self.checkpoint()
        return int(min(self.work - self.spent + 1, _WORK_PER_CHECKPOINT))

    def hold(self, size: int) -> None:
        """A kernel is about to hold so many bytes in all. Only one runs at a time."""
        if size > self.memory:
            raise self.exceeded("memory")
        self.peak_memory = max(self.peak_memory, size)

    def exceeded(self, limit: Limit, advice: str = "") -> LimitError:
        amounts = {
            "states": f"the limit of {self.states:,} states",
            "work": "the limit on the work of one question",
            "memory": f"the {self.memory / MEGABYTE:,.0f} MB of memory that one question may use",
        }
        error = LimitError("too_hard", f"This takes more than {amounts[limit]}.{advice}")
        error.limit = limit
        return error
