"""How many API processes a machine has room for."""

from math import ceil
from typing import NamedTuple

from caddie.solver.machine import MEGABYTE, memory_share

from .capacity import whole_allowance_bytes
from .hint_cache import ENTRY_BYTES, REPLY_SHARE
from .settings import ApiSettings

_IDLE_BYTES = 150 * MEGABYTE  # This is for kernels that are kept for the next request, and for uploads.
_LEAST_SLOTS = 2  # With one, a slow question would hold up every other of its kind.


class Size(NamedTuple):
    processes: int
    slots: int


def memory_for_questions(settings: ApiSettings, total: float | None) -> float:
    """What one process has left of `total`, beside itself and its caches."""
    return memory_share(total=total) - _IDLE_BYTES - (1 + REPLY_SHARE) * settings.hint_cache_size * ENTRY_BYTES


def size_for(settings: ApiSettings, cores: int, memory: float) -> Size:
    """A process runs Python on one core at a time, so each core gets one, unless that would shrink any allowance."""
    for processes in range(cores, 1, -1):
        slots = settings.question_slots
        if "question_slots" not in settings.model_fields_set:
            slots = min(max(ceil(cores / processes), _LEAST_SLOTS), slots)
        if memory_for_questions(settings, memory / processes) >= whole_allowance_bytes(slots):
            return Size(processes, slots)
    return Size(1, settings.question_slots)
