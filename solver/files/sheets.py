"""CSV as spreadsheets save it. Each row is a game, an error or another header."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ..errors import quote
from ..formats.board_lines import USUAL_RULES
from ..formats.lookahead import Lookahead
from ..game.catalogue import DRAW_RULES, RULE_NAMES
from ..game.rules import as_choice
from .cells import DELIMITERS, PYSOLFC_LOG, cell_rows, split_cells
from .footers import Footers
from .headings import KNOWN_COLUMNS, SOURCE_COLUMNS, Columns, column_name, is_familiar, sources
from .lists import bare, is_deal_name
from .rows import RawRow

_TITLE_LINES = 50
_LONGEST_LABEL = 40
# Cells that can only be naming rules, with the field that they belong in.
_RULE_WORDS = {
    **{name: "rules" for name in RULE_NAMES if "-" in name},
    **dict.fromkeys(DRAW_RULES, "draw_rule"),
    "draw-first": "opening",
}
_A_SOLITAIRE = re.compile(
    "golf|putt|klondike|spider|free-?cell|pyramid|peaks|black-hole|all-in-a-row|elevator|escalator|thieves|yukon"
)
_FOOTER = "This looks like a total or a count of the rows. If it is a deal, relabel it."

Rows = Lookahead[tuple[int, list[str] | None]]


class Header(NamedTuple):
    line: int
    delimiter: str
    names: list[str]


def find_header(sample: list[str]) -> Header | None:
    """Of the lines above the data, the one that names the most known columns. Those above it are titles."""
    best, best_score, deals_above = None, 0.0, 0
    for number, line in enumerate(sample[:_TITLE_LINES], 1):
        if best and any(is_deal_name(bare(cell)) for cell in split_cells(line, best.delimiter) or line.split()):
            break
        deals_above += is_deal_name(bare(line))
        for delimiter in (*DELIMITERS, PYSOLFC_LOG):
            names = [column_name(cell) for cell in split_cells(line, delimiter) or ()]
            score = len(KNOWN_COLUMNS.intersection(names)) + len(names) / 1000
            if sources(names) and score > best_score and deals_above < min(len(names), 2):
                best, best_score = Header(number, delimiter, names), score
    return best


def sheet_rows(lines: Iterable[str], header: Header) -> Iterator[RawRow]:
    columns, footers = Columns.of(header.names, header.line), Footers()
    rows = Lookahead(cell_rows(islice(lines, header.line, None), header.line + 1, header.delimiter))
    for number, cells in rows:
        if cells is None:
            yield RawRow(number, "error", "A quote is opened and never properly closed.")
            continue
        fields = {name: cells[index] for name, index in columns.fields.items() if index < len(cells) and cells[index]}
        deal, row_id = fields.get("deal", ""), _cell(cells, columns.id) or None
        if not deal.isdecimal() and (names := _as_header(cells, columns, rows)):
            columns, footers = Columns.of(names, number), Footers()
            continue
        label = row_id or (cells[0] if columns.others[:1] == [0] else "")
        notes = " ".join([cells[index] for index in columns.others[: len(cells)] if index < len(cells)])
        if footers.is_one(label, notes, deal, lambda: not list(rows.upcoming(1))):
            yield RawRow(number, "error", _FOOTER, row_id)
        elif fault := _overflow(cells, columns) or _add_rules(cells, columns, fields):
            yield RawRow(number, "error", fault, row_id)
        elif len(fields) == 1 and deal.isdecimal():
            yield RawRow(number, "name", deal, row_id)
        else:
            fields |= {name: bare(fields[name]) for name in ("deal", "code") if name in fields}
            yield RawRow(number, "cells", fields, row_id)


def _overflow(cells: list[str], columns: Columns) -> str | None:
    width = len(columns.names)
    return f"There are {len(cells)} cells, and the header has {width}." if any(cells[width:]) else None


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def _add_rules(cells: list[str], columns: Columns, fields: dict[str, str]) -> str | None:
    """Takes the rules from a column of games' names. Returns a fault if rules are named anywhere else."""
    if not columns.others and "rules" not in fields:
        return None
    if as_choice(fields.get("rules", "")) in USUAL_RULES:
        del fields["rules"]
    for index in columns.games:
        game = _cell(cells, index)
        if (name := as_choice(game)) in RULE_NAMES:
            if name != "golf" and RULE_NAMES.get(as_choice(fields.get("rules", game))) != RULE_NAMES[name]:
                return f"The game is {quote(game)}, and the rules are {quote(fields['rules'])}."
            fields.setdefault("rules", RULE_NAMES[name])
        elif _A_SOLITAIRE.search(name) or (game and {"game_number", "started_at"} <= columns.headings):
            return f"The game is {quote(game)}, which is not one of {', '.join(RULE_NAMES)}."
    for index in takewhile(lambda index: index < len(cells), columns.others):
        field = _RULE_WORDS.get(as_choice(cells[index][:_LONGEST_LABEL]))
        if field and field not in fields:
            return (
                f"{quote(cells[index])} is in the column {quote(columns.names[index])}. To use it, name that {field}."
            )
    return None


def _as_header(cells: list[str], current: Columns, rows: Rows) -> list[str] | None:
    """Files that were joined bring their own headers, perhaps with other columns. A bad row must not pass for one."""
    if any(cell[-1:].isdigit() for cell in cells):
        return None
    names = list(map(column_name, cells))
    found = sources(names)
    if not found or any(map(is_deal_name, cells)):
        return None
    following = next((row or [] for _, row in list(rows.upcoming(1))), [])
    if names == current.names or (not following and all(map(is_familiar, names))):
        return names
    if not following or any(following[max(index for index, name in enumerate(names) if name) + 1 :]):
        return None
    deal_column = next(index for name, index in current.fields.items() if name in SOURCE_COLUMNS)
    reads_better = is_deal_name(bare(_cell(following, names.index(found[0])))) and (
        not is_deal_name(bare(_cell(following, deal_column))) or any(following[len(current.names) :])
    )
    return names if reads_better or all(is_familiar(name) or name in current.headings for name in names) else None
