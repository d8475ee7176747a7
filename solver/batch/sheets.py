"""CSV as spreadsheets save it. Each row is a game, an error or another header."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ..errors import quote
from ..formats.board_lines import USUAL_RULES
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
_STATISTICS = {"average", "avg", "mean", "median", "min", "max", "minimum", "maximum", "deals", "rows", "games"}
_A_SOLITAIRE = re.compile(
    "golf|putt|klondike|spider|free-?cell|pyramid|peaks|black-hole|all-in-a-row|elevator|escalator|thieves|yukon|canfield"
)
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
        self._sum = self._count = self._labelled = self._highest = 0
        self._lowest = float("inf")

    def take(self, label: str, notes: str, figure: str, rows: Rows) -> bool:
        """Whether this row is such a one. If it is not, it counts towards the next."""
        # Without words, only a blank where every other row has a label sets it apart.
        is_suspect = _TOTAL_OR_STATISTIC.search(f"{label} {notes}".lower()) or (
            not label and self._labelled == self._count
        )
        if is_suspect and self._is_total(label, notes, figure, is_last=not list(rows.upcoming(1))):
            return True
        number = int(figure) if figure.isdecimal() and len(figure) <= _LONGEST_LABEL else 0
        self._count += 1
        self._labelled += bool(label)
        self._sum += number
        self._lowest, self._highest = min(self._lowest, number), max(self._highest, number)
        return False

    def _is_total(self, label: str, notes: str, figure: str, *, is_last: bool) -> bool:
        words, all_words = (set(re.findall(r"[^\W\d]+", text.lower())) for text in (label, f"{label} {notes}"))
        if words & _TOTALS and words <= _TOTALS | _BESIDE_TOTALS:
            return True
        digits = re.sub(r"[.,]0++$|\D", "", figure)
        if self._count < 2 or not 0 < len(digits) <= _LONGEST_LABEL:
            return False
        if int(digits) in (self._sum, self._count):
            return bool(all_words & _TOTALS) or (is_last and (not label or bool(all_words & _STATISTICS)))
        mean = self._sum // self._count
        return bool(words) and words <= _STATISTICS and int(digits) in (self._lowest, self._highest, mean, mean + 1)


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
        notes = " ".join([cells[index] for index in columns.others[: len(cells)] if index < len(cells)])
        if totals.take(row_id or (cells[0] if columns.others[:1] == [0] else ""), notes, deal, rows):
            yield RawRow(
                number, "error", "This looks like a total or a count of the rows. If it is a deal, relabel it.", row_id
            )
        elif any(cells[len(columns.names) :]):
            yield RawRow(
                number, "error", f"There are {len(cells)} cells, and the header has {len(columns.names)}.", row_id
            )
        elif (columns.others or "rules" in fields) and (fault := _add_rules(cells, columns, fields)):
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
