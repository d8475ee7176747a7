"""Looking ahead in a stream that may hold a fault."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from ..errors import InputError

Item = TypeVar("Item")


class Lookahead(Iterator[Item]):
    """A fault that a look meets is raised only when reading reaches it, so nothing before it is lost."""

    def __init__(self, items: Iterable[Item]) -> None:
        self._items = iter(items)
        self._ahead: deque[Item] = deque()
        self._fault: InputError | None = None

    def __next__(self) -> Item:
        if self._ahead:
            return self._ahead.popleft()
        if self._fault:
            raise self._fault
        return next(self._items)

    def upcoming(self, most: int) -> Iterator[Item]:
        """The next items, which stay in the stream."""
        yield from list(islice(self._ahead, most))
        try:
            for item in islice(self._items, 0 if self._fault else max(most - len(self._ahead), 0)):
                self._ahead.append(item)
                yield item
        except InputError as fault:
            self._fault = fault

    def take(self, most: int, size: Callable[[Item], int] = lambda _: 1) -> list[Item]:
        """Reads items until their sizes add up to `most`, but stops short of a fault."""
        taken = []
        try:
            for item in self:
                taken.append(item)
                if (most := most - size(item)) <= 0:
                    break
        except InputError as fault:
            self._fault = fault
        return taken

    def raise_fault(self) -> None:
        if self._fault:
            raise self._fault
