"""JSON without surprises: no repeated keys, no NaN, bounded nesting, and arrays of any length."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from ..errors import TooLargeError, UnreadableError, quote
from .lookahead import Lookahead
from .text import MAX_ITEM_SIZE

MAX_NESTING = 32

_TOO_DEEP = f"it is nested more than {MAX_NESTING} deep"
_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?', re.DOTALL)
_BRACKET = re.compile(r"[][{}]")
_SPACE = re.compile(r"\s*")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {quote(Counter(key for key, _ in pairs).most_common(1)[0][0])} appears twice")
    return members


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


_STRICT = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_constant=_refuse_constant)
_SKIMMER = json.JSONDecoder(parse_int=str)


def _invalid(cause: str, line: int | None = None) -> UnreadableError:
    where = f" at line {line}" if line else ""
    return UnreadableError("invalid_json", f"The JSON cannot be read{where}: {cause}.")


def _cause(error: json.JSONDecodeError) -> str:
    """The parser says only what it expected, so the commonest slips get words of their own."""
    before, found = error.doc[: error.pos].rstrip()[-1:], error.doc[error.pos : error.pos + 2]
    if found.startswith(("#", "//", "/*")):
        return "JSON has no comments, so remove this one"
    if before == "," and found.startswith(("]", "}")):
        return f"remove the comma before {found[0]}"
    return error.msg.removesuffix(" at").lower()


def loads(text: str) -> Any:
    if text.count("[") + text.count("{") > MAX_NESTING:
        steps = (1 if bracket in "[{" else -1 for bracket in _BRACKET.findall(_STRING.sub("", text)))
        if max(accumulate(steps), default=0) > MAX_NESTING:
            raise _invalid(_TOO_DEEP)
    if "\xa0" in text:  # JSON pasted from a web page is often indented with no-break spaces.
        text = re.sub(f"({_STRING.pattern})|\xa0", lambda found: found[1] or " ", text)
    try:
        return _STRICT.decode(text.strip())
    except json.JSONDecodeError as error:
        line = error.lineno if "\n" in text.strip() else None
        raise _invalid(f"{_cause(error)} (column {error.colno})", line) from None
    except ValueError as error:
        raise _invalid(str(error).split(":")[0]) from None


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
            raise _invalid(f"expected {' or '.join(names[:-1])} and found {names[-1]}", self.line)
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
            raise _invalid(_TOO_DEEP, self.line) from None
        except json.JSONDecodeError as error:
            end = error.pos if "Unterminated" not in error.msg else len(self._buffer)
            if end - self._offset < MAX_ITEM_SIZE:
                self._chunks.raise_fault()
                line = self.line + self._buffer.count("\n", self._offset, error.pos)
                raise _invalid(_cause(error), line) from None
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
                raise _invalid(f"the key {quote(key)} is repeated or is not a string", line)
            seen.add(key)
            self.expect(":")
            yield key

    def _between(self, opening: str, closing: str) -> Iterator[None]:
        self.expect(opening)
        if self.peek() != closing:
            yield
        while self.expect(",", closing) == ",":
            if self.peek() == closing:
                raise _invalid(f"remove the comma before {closing}", self.line)
            yield

    def _advance(self, offset: int) -> None:
        self.line += self._buffer.count("\n", self._offset, offset)
        self._offset = offset

    def _read_more(self) -> bool:
        if chunks := self._chunks.take(MAX_ITEM_SIZE, len):
            self._buffer, self._offset = "".join([self._buffer[self._offset :], *chunks]), 0
        return bool(chunks)
