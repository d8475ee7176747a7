"""Refuses a file of too many rows without cutting it into them, which would take ten times as long."""

import re
from itertools import islice
from typing import IO

import numpy as np

from ..errors import TooLargeError
from ..formats.lookahead import Lookahead
from ..formats.text import MAX_ITEM_SIZE, decoded, is_workbook, open_bytes
from .reading import JSON_ARRAY, read_rows

_LINES_PER_ROW = 12  # a board of Golf, with a title and a gap
_CHUNK = 2**20
_ARRAY = re.compile(rf'[\s\ufeff]*+(?:{JSON_ARRAY.pattern}|\{{.*?"deals"\s*+:\s*+\[)', re.DOTALL)
_SURE_ROW = re.compile(rb'^(?![ "]*+#[# ]*+[^\d# ])[^\d"\n]*+[\d"]', re.MULTILINE)
_NESTING = np.array([(chr(code) in "[{") - (chr(code) in "]}") for code in range(256)], np.int8)


def too_many_rows(most: int) -> TooLargeError:
    return TooLargeError("too_large", f"A job may list at most {most:,} deals. Split the file.")


def check_size(file: IO[bytes], most_bytes: int, most_rows: int) -> None:
    """The first pass runs at the speed of unzipping, so a bomb is never parsed. The file is left rewound."""
    content, lines, commas = open_bytes(file, most_bytes), 0, 0
    is_text = not is_workbook(content)
    while chunk := content.read(_CHUNK):
        lines, commas = lines + max(chunk.count(b"\n"), chunk.count(b"\r")), commas + chunk.count(b",")
        if is_text and lines > _LINES_PER_ROW * most_rows:
            raise TooLargeError("too_large", f"The file is over the limit of {_LINES_PER_ROW * most_rows:,} lines.")
    file.seek(0)
    if is_text and max(lines, commas) >= most_rows and _fewest_rows(file, most_bytes, most_rows) > most_rows:
        raise too_many_rows(most_rows)
    file.seek(0)


def _fewest_rows(file: IO[bytes], limit: int, most: int) -> int:
    """The commas of a JSON array, or the lines that hold a figure, outside quotes. It stops counting past `most`."""
    array = _ARRAY.match(decoded(open_bytes(file, limit)).read(MAX_ITEM_SIZE))
    file.seek(0)
    first = [] if array else [row for row in Lookahead(read_rows(file, limit)).take(50) if row.kind != "error"]
    if not array and (
        not first or any(row.kind == "board" or (row.kind == "json" and "\n" in row.content) for row in first)
    ):
        return 0
    file.seek(0)
    text = decoded(open_bytes(file, limit))
    text.read(array.end()) if array else sum(1 for _ in islice(text, first[0].line - 1))
    rows, depth, is_quoted = int(bool(array)), 0, False
    while rows <= most and depth >= 0 and (chunk := text.read(_CHUNK) + text.readline(MAX_ITEM_SIZE)):
        codes = np.frombuffer(chunk.encode().replace(b"\\\\", b"").replace(b'\\"', b"").replace(b'""', b""), np.uint8)
        quoted = np.logical_xor.accumulate(np.append(is_quoted, codes == ord('"')))
        codes, is_quoted = codes[~quoted[1:]], quoted[-1]
        if array:
            depths = np.cumsum(np.append(depth, _NESTING[codes]), dtype=np.int32)
            is_inside = np.minimum.accumulate(depths) >= 0
            rows += int(np.count_nonzero((codes == ord(",")) & ((depths == 0) & is_inside)[1:]))
            depth = depths[-1] if is_inside[-1] else -1
        else:
            rows += len(_SURE_ROW.findall(codes.tobytes()))
    return rows
