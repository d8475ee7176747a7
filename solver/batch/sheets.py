"""CSV as spreadsheets save it. Each row is a game, an error or another header."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ..errors import quote
from ..formats.lookahead import Lookahead
from ..game.rules import DRAW_RULES, RULE_NAMES, as_choice
from .cells import DELIMITERS, PYSOLFC_LOG, cell_rows, split_cells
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
_TOTALS = {
    "total",
    "totals",
    "subtotal",
    "sum",
    "count",
    "gesamt",
    "summe",
    "anzahl",
    "totaal",
    "totale",
    "somme",
    "suma",
}
_TOTALS |= {"итого", "всего", "合計", "合计", "总计"}
_BESIDE_TOTALS = {"grand", "sub", "of", "all", "deal", "deals", "games", "row", "rows", "number", "général"}
_STATISTICS = {"average", "avg", "mean", "median", "min", "max", "minimum", "maximum", "deals", "rows", "games", "n"}
_TOTAL_OR_STATISTIC = re.compile(rf"\b(?:{'|'.join(_TOTALS | _STATISTICS)})\b")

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


class _Totals:
    """Tells a row that sums up the deals above it from a deal."""

    def __init__(self) -> None:
        self._sum = self._count = self._labelled = 0

    def take(self, label: str, figure: str, rows: Rows) -> bool:
        """Whether this row is such a one. If it is not, it counts towards the next."""
        # Without a label, only a blank where every other row has one sets it apart.
        is_suspect = _TOTAL_OR_STATISTIC.search(label.lower()) if label else self._labelled == self._count
        if is_suspect and self._is_total(label, figure, is_last=not list(rows.upcoming(1))):
            return True
        self._count += 1
        self._labelled += bool(label)
        self._sum += int(figure) if figure.isdecimal() and len(figure) <= _LONGEST_LABEL else 0
        return False

    def _is_total(self, label: str, figure: str, *, is_last: bool) -> bool:
        is_sum = self._count > 1 and re.sub(r"[.,]0++$|\D", "", figure) in (str(self._sum), str(self._count))
        words = set(re.findall(r"[^\W\d]+", label.lower()))
        if words & _TOTALS:
            return is_sum or words <= _TOTALS | _BESIDE_TOTALS
        return is_last and (words <= _STATISTICS | _BESIDE_TOTALS if label else is_sum)


def sheet_rows(lines: Iterable[str], header: Header) -> Iterator[RawRow]:
    columns, totals = Columns.of(header.names, header.line), _Totals()
    rows = Lookahead(cell_rows(islice(lines, header.line, None), header.line + 1, header.delimiter))
    for number, cells in rows:
        if cells is None:
            yield RawRow(number, "error", "A quote is opened and never properly closed.")
            continue
        fields = {name: cells[index] for name, index in columns.fields.items() if index < len(cells) and cells[index]}
        deal = fields.get("deal", "")
        if not deal.isdecimal() and (names := _as_header(cells, columns, rows)):
            columns, totals = Columns.of(names, number), _Totals()
            continue
        row_id = _cell(cells, columns.id) or None
        if totals.take(row_id or (cells[0] if columns.others[:1] == [0] else ""), deal, rows):
            yield RawRow(number, "error", "This looks like a total or a count of the rows, and not a deal.", row_id)
        elif any(cells[len(columns.names) :]):
            yield RawRow(
                number, "error", f"There are {len(cells)} cells, and the header has {len(columns.names)}.", row_id
            )
        elif (columns.others or columns.game is not None) and (fault := _add_rules(cells, columns, fields)):
            yield RawRow(number, "error", fault, row_id)
        elif len(fields) == 1 and deal.isdecimal():
            yield RawRow(number, "name", deal, row_id)
        else:
            yield RawRow(
                number,
                "cells",
                fields | {name: bare(fields[name]) for name in ("deal", "code") if name in fields},
                row_id,
            )


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def _add_rules(cells: list[str], columns: Columns, fields: dict[str, str]) -> str | None:
    """Takes the rules from a column of games' names. Returns a fault if rules are named anywhere else."""
    game = _cell(cells, columns.game)
    if game and not any(map(str.isdigit, game)):  # with a number in it, it is a label such as "Round 2"
        if as_choice(game) not in RULE_NAMES:
            return f"The game is {quote(game)}, which is not one of {', '.join(RULE_NAMES)}."
        named = RULE_NAMES[as_choice(game)]
        if as_choice(game) != "golf" and RULE_NAMES.get(as_choice(fields.get("rules", game))) != named:
            return f"The game is {quote(game)}, and the rules are {quote(fields['rules'])}."
        fields.setdefault("rules", named)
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
