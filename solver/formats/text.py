"""From a file to its text: unzipped, decoded, and rid of what pasting leaves behind."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from functools import partial
from typing import IO

from ..errors import TooLargeError, UnreadableError
from .notices import Notices
from .workbooks import sheets_as_csv

MAX_ITEM_SIZE = 256 * 1024  # one board, save, line or request, in bytes or characters

_SAMPLE_SIZE = 8 * 2**20  # the bytes that tell the encoding
_ENCODINGS = "ascii cp1252 utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 utf-32-le utf-32-be"
_GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_BINARY_FORMATS = {
    rb"\x80[\x01-\x05]|(X.\0\0\0|U.|S'|V)PySol": (
        "a Python pickle, such as a PySolFC save (.pso), and loading one could run code. "
        "In PySolFC, use File > Export current layout, or give the game number"
    ),
    rb"\x89PNG|\xff\xd8\xff|GIF8|%PDF|RIFF....WEBP": "a picture or a PDF. Type the cards, or export them as text",
    _ZIP: "a workbook or a zip archive. Give it as a file, not as text",
    rb"\xd0\xcf\x11\xe0": "an old or encrypted workbook. Save it as CSV or .xlsx",
}
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]+")
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")
_FENCE = re.compile(r"^[ \t]*+(?:`{3,}+|~{3,}+)[ \t]*+[\w+-]*+[ \t]*+$", re.MULTILINE)


class _Source(io.RawIOBase):
    """Fills each buffer, even from a pipe. Damage is reported once the bytes before it have been read."""

    def __init__(self, file: IO[bytes] | gzip.GzipFile, limit: float) -> None:
        self._read, self._limit, self._size, self._damage = getattr(file, "read1", file.read), limit, 0, ""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        size = 0
        try:
            while size < len(buffer) and not self._damage and (chunk := self._read(min(len(buffer) - size, 2**16))):
                buffer[size : (size := size + len(chunk))] = chunk
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            self._damage = f"The gzip data is damaged or cut short: {error}."
        if self._damage and not size:
            raise UnreadableError("unreadable_file", self._damage)
        self._size += size
        if self._size > self._limit:
            raise TooLargeError("too_large", f"The text is over the limit of {self._limit:,} bytes.")
        return size


def open_bytes(file: IO[bytes], limit: float) -> io.BufferedReader:
    """The file's content, unzipped if it is gzipped. `limit` counts unzipped bytes."""
    content: io.BufferedReader = io.BufferedReader(_Source(file, limit), size := int(min(limit, _SAMPLE_SIZE)))
    if content.peek().startswith(_GZIP):
        return io.BufferedReader(_Source(gzip.GzipFile(fileobj=content), limit), size)
    return content


def is_workbook(content: io.BufferedReader) -> bool:
    return content.peek().startswith(_ZIP)


def decoded(content: io.BufferedReader) -> IO[str]:
    from chardet import detect  # It is slow to import.

    refuse_binary_formats(sample := content.peek())
    found = detect(sample, max_bytes=_SAMPLE_SIZE, include_encodings=_ENCODINGS.split())["encoding"]
    # Accents may follow the sample, and chardet gives None for text that starts "BM" or ends in Ctrl-Z.
    text = io.TextIOWrapper(content, "utf-8" if found in ("ascii", None) else found, errors="replace")
    # Text in the wrong width starts with a null, and in the wrong byte order each character ends in one.
    if "\0" in (start := sample[:8].decode(text.encoding, "replace")) or {ord(each) % 256 for each in start} == {0}:
        raise UnreadableError(
            "unreadable_file", "This is binary data, or UTF-16 or UTF-32 without a byte order mark. Save it as UTF-8."
        )
    return text


def refuse_binary_formats(head: bytes) -> None:
    for signature, description in _BINARY_FORMATS.items():
        if re.match(signature, head, re.DOTALL):
            raise UnreadableError("unreadable_file", f"This is {description}.")


def open_texts(
    file: IO[bytes], limit: float = float("inf"), notices: Notices | None = None
) -> Iterator[tuple[str | None, IO[str]]]:
    """The file's one text, or each sheet of a workbook with its name."""
    content = open_bytes(file, limit)
    return sheets_as_csv(content, limit, notices) if is_workbook(content) else iter([(None, decoded(content))])


def read_text(file: IO[bytes]) -> str:
    """The whole of a small file: one board, save or solution."""
    return "".join(text.read() for _, text in open_texts(file, MAX_ITEM_SIZE))


def pieces(text: IO[str]) -> Iterator[str]:
    """Each line, tidied and with its newline. One that is over the limit comes in several pieces."""
    return map(tidy, iter(partial(text.readline, MAX_ITEM_SIZE + 1), ""))


def uncoloured(text: str) -> str:
    """Without a terminal's colour codes. An id keeps them, so this is no part of `tidy`."""
    return _COLOUR.sub("", text)


def tidy(text: str) -> str:
    """Without the invisible characters and Markdown fences that pasting and joining leave. Lines keep their numbers."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    if not text.isascii() or "\x1a" in text:
        text = _INVISIBLE.sub("", text)
    return _FENCE.sub("", text) if "```" in text or "~~~" in text else text
