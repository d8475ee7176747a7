"""Kernels that keep their memory between uses, since fresh pages cost more than a small search."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, Protocol, TypeVar

_LARGEST_KEPT = 2  # The idle kernels together hold no more than this many of the largest.


class _HoldsMemory(Protocol):
    @property
    def held_bytes(self) -> int: ...


Kernel = TypeVar("Kernel", bound=_HoldsMemory)


class Pool(Generic[Kernel]):
    """There are only ever as many kernels as have been in use at once, however many threads have used them."""

    def __init__(self, make: Callable[[], Kernel], most_bytes: int) -> None:
        """A kernel that has grown past `most_bytes` is not kept."""
        self._make, self._most_bytes = make, most_bytes
        self.idle: deque[Kernel] = deque()

    @contextmanager
    def borrow(self) -> Iterator[Kernel]:
        """A kernel that raised was stopped half way, and is not used again."""
        try:
            kernel = self.idle.pop()
        except IndexError:
            kernel = self._make()
        yield kernel
        held = kernel.held_bytes + sum(other.held_bytes for other in list(self.idle))
        if kernel.held_bytes <= self._most_bytes and held <= _LARGEST_KEPT * self._most_bytes:
            self.idle.append(kernel)
