"""CSV as spreadsheets save it, and plain lists of deal names."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from ..deals.decks import read_deal
from ..errors import InputError, UnreadableError, quote
from .rows import RawRow

_DELIMITERS = ",;\t|"
_SOURCE_COLUMNS = {"deal", "code", "board", "position"}
_COLUMNS = {*_SOURCE_COLUMNS, "id", "moves", "rules", "draw_rule", "opening"}
_ALSO_DEAL = re.compile(r"(pysol(fc)?_)?(deal|game)(_(number|no|num|name|code|id))?|deals|seed")
_NUMBERED_DEAL = re.compile(r"(deal|game)_(number|no|num)")
_SYNONYMS = {"rule": "rules", "ruleset": "rules", "rule_set": "rules", "drawrule": "draw_rule", "move": "moves"}
_CELLS_OR_GROUPS = re.compile(r"[\s,;]*\d{1,3}([, ]\d{3}){1,4}[\s,;]*")
_MOST_LINES_IN_A_CELL = 100
_PADDING = f"{_DELIMITERS} \xa0"


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def _column_name(cell: str) -> str:
    name = re.sub(r"[\W_]+|(?<=[a-z]{4})(?=[A-Z])", "_", cell).lower().strip("_")
    return _SYNONYMS.get(name, name)


def _sources(names: list[str]) -> list[str]:
    """The columns that could hold the game. A bare "number" is a row's, unless nothing else is there."""
    if exact := [name for name in names if name in _SOURCE_COLUMNS]:
        return exact + [name for name in names if "deal" in exact and _NUMBERED_DEAL.fullmatch(name)]
    unknown = [name for name in names if name and name not in _COLUMNS]
    return unknown if unknown == ["number"] else list(filter(_ALSO_DEAL.fullmatch, unknown))


def _is_deal_name(text: str) -> bool:
    """Whether this was meant as one, even if it is out of range or damaged."""
    try:
        read_deal(text)
    except InputError as error:
        return error.code != "invalid_deal" and (error.code != "invalid_code" or text[4:5].isdigit())
    return True


def _bare(line: str) -> str:
    """A one-column row, without the quotes and empty cells that a spreadsheet adds."""
    return line.strip().strip(_PADDING).removeprefix("=").strip("\"'").strip()


def find_header(sample: list[str]) -> Header | None:
    """Of the lines above the data, the one that names the most known columns. Those above it are titles."""
    best, best_score, deals_above = None, 0.0, 0
    for number, line in enumerate(sample[:50], 1):
        if best and any(_is_deal_name(_bare(cell)) for cell in line.split(best.delimiter)):
            break
        deals_above += _is_deal_name(_bare(line))
        for delimiter in _DELIMITERS:
            names = [_column_name(cell) for cell in _cells(line, delimiter) or ()]
            score = len(_COLUMNS.intersection(names)) + len(names) / 1000
            if _sources(names) and score > best_score and deals_above < min(len(names), 2):
                best, best_score = Header(number, delimiter, names), score
    return best


def _cells(text: str, delimiter: str) -> list[str] | None:
    """None if a quote is left open."""
    if '"' not in text or not re.search(rf'(^|{re.escape(delimiter)})\s*"', text):
        return text.split(delimiter)
    closed = "\n" not in text and text.count('"') % 2 == 0
    try:
        text = re.sub(rf'"[ \xa0]+(?={re.escape(delimiter)}|$)', '"', text)
        return next(csv.reader([text], delimiter=delimiter, strict=not closed, skipinitialspace=True))
    except csv.Error:
        return None


def _records(lines: Iterator[str], first: int, delimiter: str) -> Iterator[tuple[int, list[str] | None]]:
    """A quoted cell may span lines, but one stray quote must not swallow the rows after it."""
    numbered = enumerate(lines, first)
    ahead: deque[tuple[int, str]] = deque()
    while entry := (ahead.popleft() if ahead else next(numbered, None)):
        number, text = entry
        cells = _cells(text, delimiter)
        if cells is None:
            ahead.extend(islice(numbered, _MOST_LINES_IN_A_CELL - len(ahead)))
            for used, (_, line) in enumerate(ahead, 1):
                text += "\n" + line
                if '"' in line and (cells := _cells(text, delimiter)) is not None:
                    ahead = deque(islice(ahead, used, None))
                    break
        yield number, cells


def _known_columns(names: list[str]) -> tuple[dict[str, int], int | None]:
    """Where the game's fields are, and where the id is."""
    sources = _sources(names)
    names = ["deal" if name in sources and name not in _COLUMNS else name for name in names]
    for name in _COLUMNS:
        if names.count(name) > 1:
            raise UnreadableError("unreadable_file", f"The header has two columns that could be {quote(name)}.")
    columns = {name: index for index, name in enumerate(names) if name in _COLUMNS}
    return columns, columns.pop("id", None)


def _as_header(cells: list[str]) -> list[str] | None:
    """Files that were joined bring their own headers, perhaps with other columns."""
    if any(len(cell) > 100 or cell.strip()[-1:].isdigit() for cell in cells):
        return None
    names = list(map(_column_name, cells))
    return names if _sources(names) and not any(map(_is_deal_name, cells)) else None


def sheet_rows(lines: Iterator[str], header: Header) -> Iterator[RawRow]:
    (columns, id_column), width = _known_columns(header.names), len(header.names)
    for number, cells in _records(islice(lines, header.line, None), header.line + 1, header.delimiter):
        if cells is None:
            yield RawRow(number, "error", "A quote is opened and never properly closed.")
            continue
        if not "".join(cells).strip():
            continue
        cells += [""] * (width - len(cells))
        row_id = (cells[id_column].strip() or None) if id_column is not None else None
        fields = {name: cells[index] for name, index in columns.items() if cells[index].strip()}
        overflows = len(cells) > width and "".join(cells[width:]).strip()
        if len(fields) == 1 and fields.get("deal", "").isdecimal() and not overflows:
            yield RawRow(number, "name", fields["deal"], row_id)
        elif names := _as_header(cells):
            (columns, id_column), width = _known_columns(names), len(names)
        elif overflows:
            yield RawRow(number, "error", f"There are {len(cells)} cells, and the header has {width}.", row_id)
        else:
            for name in {"deal", "code"}.intersection(fields):
                fields[name] = _bare(fields[name])
            yield RawRow(number, "cells", fields, row_id)


def list_rows(lines: Iterator[str], sample: list[str]) -> Iterator[RawRow]:
    names = [_bare(line) for line in sample]
    filled = [name for name in names if name]
    first_deal = next((index for index, name in enumerate(names) if _is_deal_name(name)), None)
    if filled and first_deal is None:
        raise UnreadableError(
            "unreadable_file",
            f"No deals were found in the file, which starts {quote(filled[0])}. Caddie reads deal names one to a "
            "line, CSV whose header has a deal, code, board or position column, JSON, and boards.",
        )
    # Words set apart from the list by a blank line are its title. Anything else is a row, good or bad.
    title_lines = max((index for index, name in enumerate(names[:first_deal]) if not name), default=0)
    if not all(" " in name for name in names[:title_lines] if name):
        title_lines = 0
    for number, line in enumerate(islice(lines, title_lines, None), title_lines + 1):
        name = line if line.isdecimal() else _bare(line)
        if not line.isdecimal() and _CELLS_OR_GROUPS.fullmatch(line):
            yield RawRow(number, "error", f"{quote(name)} could be one deal or several. Put one on a line, ungrouped.")
        elif name and not (name[0] == "#" and name.lstrip("# ")[:1].isalpha()):
            yield RawRow(number, "name", name)
