"""The compiled kernels, in the fastest build that this processor runs."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

from . import cpu


def _choose_instruction_set() -> str:
    available = cpu.instruction_sets()
    wanted = os.environ.get("CADDIE_KERNEL") or available[0]
    if wanted not in available:
        raise ImportError(f"CADDIE_KERNEL is {wanted!r}, but this machine runs only {', '.join(available)}.")
    return wanted


INSTRUCTION_SET = _choose_instruction_set()

if TYPE_CHECKING:
    from . import expectimax, search, sweep
else:
    expectimax, search, sweep = (
        import_module(f"{__name__}.{kernel}_{INSTRUCTION_SET}") for kernel in ("expectimax", "search", "sweep")
    )

__all__ = ["INSTRUCTION_SET", "expectimax", "search", "sweep"]
