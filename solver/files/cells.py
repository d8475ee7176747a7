"""Cuts the lines of a sheet into cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain

from ..formats.lookahead import Lookahead

DELIMITERS = ",;\t|"
PYSOLFC_LOG = "log"  # in place of a delimiter, as its columns are aligned with spaces

_LOG_LINE = re.compile(
    r"(Game) ++(Game number) ++(Started at) ++(Status)|(.{1,40}?) ++((?:ms)?[\d-]++) ++([\d-]{10} ++\d\d:\d\d) ++(.*)"
)
_MOST_LINES_IN_A_CELL = 100


def split_cells(text: str, delimiter: str, below: Iterable[str] = ()) -> tuple[list[str] | None, int]:
    """The cells, or None if a quote is left open, and how many of the lines `below` a quoted cell took."""
    if delimiter == PYSOLFC_LOG:
        row = _LOG_LINE.fullmatch(text.replace("\xa0", " ").strip())
        return list(filter(None, row.groups())) if row else [text], 0
    if '"' not in text:
        return text.split(delimiter), 0
    # Only a line with an open quote may go on, and then strictly, so that a stray quote swallows no rows.
    is_open, padding = text.count('"') % 2 == 1, f'"[ \xa0]++(?={re.escape(delimiter)}|$)'
    lines = (re.sub(padding, '"', line) + "\n" for line in chain([text], below if is_open else ()))
    try:
        reader = csv.reader(lines, delimiter=delimiter, strict=is_open, skipinitialspace=True)
        return next(reader), reader.line_num - 1
    except csv.Error:
        return None, 0


def cell_rows(numbered: Iterable[tuple[int, str]], delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's first line and cells. An empty row, or a table's rule, is left out."""
    lines = Lookahead(numbered)
    for number, text in lines:
        below = (line for _, line in lines.upcoming(_MOST_LINES_IN_A_CELL)) if '"' in text else ()
        cells, taken = split_cells(text, delimiter, below)
        for _ in range(taken):
            next(lines)
        if cells is None or "".join(cells := list(map(str.strip, cells))).strip("-:=+|"):
            yield number, cells
