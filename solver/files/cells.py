"""Cuts the lines of a sheet into cells."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ..formats.lookahead import Lookahead

DELIMITERS = ",;\t|"
PYSOLFC_LOG = "log"  # in place of a delimiter, as its columns are aligned with spaces

_LOG_HEADER = re.compile(r"\s*+Game\s++Game number\s++Started at\s++Status\s*+")
_LOG_ROW = re.compile(r"(.{1,40}?) ++((?:ms)?[\d-]++) ++(\d{4}-\d\d-\d\d ++\d\d:\d\d) ++(.*)")
_MOST_LINES_IN_A_CELL = 100


def split_cells(text: str, delimiter: str) -> list[str] | None:
    """None if a quote is left open."""
    if delimiter == PYSOLFC_LOG:
        if _LOG_HEADER.fullmatch(text):
            return ["Game", "Game number", "Started at", "Status"]
        return list(row.groups()) if (row := _LOG_ROW.fullmatch(text.strip())) else [text]
    cells = text.split(delimiter)
    if '"' not in text or not any(cell.lstrip().startswith('"') for cell in cells):
        return cells
    closed = "\n" not in text and text.count('"') % 2 == 0
    try:
        text = re.sub(rf'"[ \xa0]++(?={re.escape(delimiter)}|$)', '"', text)
        return next(csv.reader([text], delimiter=delimiter, strict=not closed, skipinitialspace=True))
    except csv.Error:
        return None


def cell_rows(texts: Iterable[str], first: int, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """Each row's first line and cells. A quoted cell may span lines, but a stray quote must not swallow rows."""
    lines = Lookahead(enumerate(texts, first))
    for number, text in lines:
        cells = split_cells(text, delimiter)
        if cells is None:
            spanned, quotes = [text], text.count('"')
            for _, line in lines.upcoming(_MOST_LINES_IN_A_CELL):
                spanned.append(line)
                if (quotes := quotes + line.count('"')) % 2 == 0:
                    cells = split_cells("\n".join(spanned), delimiter)
                    break
            if cells is not None:
                list(islice(lines, len(spanned) - 1))
        if cells is None:
            yield number, None
        elif "".join(cells := list(map(str.strip, cells))).strip("-:=+|"):  # not an empty row, or a table's rule
            yield number, cells
