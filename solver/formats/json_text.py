"""JSON text of any length, read one value at a time.

It uses the standard decoder, because a bad row must name its line, and ijson gives none.
"""

import json
import re
from collections.abc import Iterator

from ..errors import TooLargeError, quote
from ..game.strict_json import TOO_DEEP, cause_of, invalid_json
from ..game.strict_json import loads as loads
from .lookahead import Lookahead
from .text import MAX_ITEM_SIZE

_SPACE = re.compile(r"\s*")
_SKIMMER = json.JSONDecoder(parse_int=str)


class JsonStream:
    """Cuts values out of JSON text of any size, one at a time."""

    def __init__(self, chunks: Lookahead[str]) -> None:
        self._chunks, self._buffer, self._offset, self.line = chunks, "", 0, 1

    def peek(self) -> str:
        """The next character that is not a space, or "" at the end."""
        while True:
            self._advance(_SPACE.match(self._buffer, self._offset).end())  # type: ignore[union-attr]
            if self._offset < len(self._buffer):
                return self._buffer[self._offset]
            if not self._read_more():
                self._chunks.raise_fault()
                return ""

    def expect(self, *wanted: str) -> str:
        found = self.peek()
        if found not in wanted:
            names = [repr(character) if character else "the end" for character in (*wanted, found)]
            raise invalid_json(f"expected {' or '.join(names[:-1])} and found {names[-1]}", self.line)
        self._offset += len(found)
        return found

    def value(self) -> tuple[int, str]:
        """The next value's first line and text."""
        self.peek()
        if len(self._buffer) - self._offset <= MAX_ITEM_SIZE:
            self._read_more()
        try:
            _, end = _SKIMMER.raw_decode(self._buffer, self._offset)
        except RecursionError:
            raise invalid_json(TOO_DEEP, self.line) from None
        except json.JSONDecodeError as error:
            end = error.pos if "Unterminated" not in error.msg else len(self._buffer)
            if end - self._offset < MAX_ITEM_SIZE:
                self._chunks.raise_fault()
                line = self.line + self._buffer.count("\n", self._offset, error.pos)
                raise invalid_json(cause_of(error), line) from None
        if end - self._offset >= MAX_ITEM_SIZE:
            detail = f"The JSON value at line {self.line} is over the limit of {MAX_ITEM_SIZE:,} characters."
            raise TooLargeError("too_large", detail)
        line, text = self.line, self._buffer[self._offset : end]
        self._advance(end)
        return line, text

    def items(self) -> Iterator[tuple[int, str]]:
        """The first line and text of each item of the array that comes next."""
        for _ in self._between("[", "]"):
            line, text = self.value()
            if text[-1].isdigit() and self._offset == len(self._buffer):  # it may have lost digits
                self.expect(",", "]")
            yield line, text

    def keys(self) -> Iterator[str]:
        """Each key of the object that comes next. The caller reads its value before asking for another."""
        seen = set()
        for _ in self._between("{", "}"):
            line, text = self.value()
            key = loads(text)
            if not isinstance(key, str) or key in seen:
                raise invalid_json(f"the key {quote(key)} is repeated or is not a string", line)
            seen.add(key)
            self.expect(":")
            yield key

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        if self.peek() != closing:
            yield
        while self.expect(",", closing) == ",":
            if self.peek() == closing:
                raise invalid_json(f"remove the comma before {closing}", self.line)
            yield

    def _advance(self, offset: int) -> None:
        self.line += self._buffer.count("\n", self._offset, offset)
        self._offset = offset

    def _read_more(self) -> bool:
        if chunks := self._chunks.take(MAX_ITEM_SIZE, len):
            self._buffer, self._offset = "".join([self._buffer[self._offset :], *chunks]), 0
        return bool(chunks)
