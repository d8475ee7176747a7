"""The compiled kernels, in the fastest build that this processor runs."""

import os
from importlib import import_module
from types import ModuleType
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
    from . import corridor, expectimax, search, sweep
else:

    def __getattr__(kernel: str) -> ModuleType:
        """Each is loaded when it is first needed, so that a command starts fast."""
        if kernel not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {kernel!r}")
        return import_module(f"{__name__}.{kernel}_{INSTRUCTION_SET}")


__all__ = ["INSTRUCTION_SET", "corridor", "expectimax", "search", "sweep"]
