"""Refuses a file of too many rows without cutting it into them, which would take ten times as long."""

import re
from io import BufferedReader
from typing import IO

import numpy as np

from ..errors import TooLargeError
from ..formats.signatures import is_workbook
from ..formats.text import MAX_ITEM_SIZE, decoded
from ..formats.unzipping import open_bytes
from .reading import JSON_ARRAY, read_rows

_LINES_PER_ROW = 12  # a board of Golf, with a title and a gap
_CHUNK = 2**20
_ARRAY = re.compile(rf'\s*+(?:{JSON_ARRAY.pattern}|\{{.*?"deals"\s*+:\s*+\[)', re.DOTALL)
_SURE_ROW = re.compile(rb'^(?! *+#[# ]*+\D)[^\d"\n]*+[\d"]', re.MULTILINE)
_NESTING = np.array([(chr(code) in "[{") - (chr(code) in "]}") for code in range(256)], np.int8)


def check_row_count(rows: int, most: int) -> None:
    if rows > most:
        raise TooLargeError("too_large", f"A request may list at most {most:,} deals. Split the file.")


def check_size(file: IO[bytes], most_bytes: int, most_rows: int) -> None:
    """The first pass runs at the speed of unzipping, so a bomb is never parsed."""
    content, lines, commas = _from_start(file, most_bytes), 0, 0
    is_text = not is_workbook(content)
    while is_text and (chunk := content.read(_CHUNK)):
        lines, commas = lines + max(chunk.count(b"\n"), chunk.count(b"\r")), commas + chunk.count(b",")
        if lines > _LINES_PER_ROW * most_rows:
            raise TooLargeError("too_large", f"The file is over the limit of {_LINES_PER_ROW * most_rows:,} lines.")
    if max(lines, commas) >= most_rows:
        _count_rows(file, most_bytes, most_rows)
    file.seek(0)


def _from_start(file: IO[bytes], limit: int) -> BufferedReader:
    file.seek(0)
    return open_bytes(file, limit)


def _count_rows(file: IO[bytes], limit: int, most: int) -> None:
    """Outside quotes, each comma of a JSON array starts a row, and so does each line of a list that holds a figure."""
    array = _ARRAY.match(decoded(_from_start(file, limit)).read(MAX_ITEM_SIZE))
    file.seek(0)
    first = None if array else next(read_rows(file, limit))
    if first and (first.kind in ("board", "error") or (first.kind == "json" and "\n" in first.content)):
        return
    text, rows, depth, is_quoted = decoded(_from_start(file, limit)), int(bool(array)), 0, False
    text.read(array.end() if array else 0)
    for _ in range(first.line - 1 if first else 0):
        text.readline()
    while depth >= 0 and (chunk := (text.read(_CHUNK) + text.readline(MAX_ITEM_SIZE)).encode()):
        codes = np.frombuffer(chunk.replace(b"\\\\", b"").replace(b'\\"', b"").replace(b'""', b""), np.uint8)
        quoted = np.logical_xor.accumulate(np.append(is_quoted, codes == ord('"')))
        codes, is_quoted = codes[~quoted[1:]], quoted[-1]
        if array:
            depths = np.cumsum(np.append(depth, _NESTING[codes]))
            depths[np.logical_or.accumulate(depths < 0)] = -1  # The array has ended.
            rows, depth = rows + int(np.sum((codes == ord(",")) & (depths[1:] == 0))), depths[-1]
        else:
            rows += len(_SURE_ROW.findall(codes.tobytes()))
        check_row_count(rows, most)
