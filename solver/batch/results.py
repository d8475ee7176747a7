"""A batch's results as CSV or NDJSON."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice, repeat
from typing import Any

from ..deals.decks import deal_names, lay_out, read_deal
from ..engines.goals import Goal, Outcome
from ..errors import printable
from ..game.rules import RULE_FIELDS
from .columns import column_names
from .extras import VIEWS
from .packed_lines import line_as_json, line_as_json_text, line_as_text
from .plans import Plan
from .shards import Shard
from .tally import NON_SCORES, TOO_HARD

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_JSON_CELLS = (
    "position", "layout", "first_illegal", "expect", "close_win_rate_by_stock", "near_miss_rate_by_stock", "stars",
    "win_rate_ci95", "cards_left_histogram", "stock_left_histogram", "win_rate_by_stock", "simulated_points",
)  # fmt: skip

# A layout takes longer to write than most rows do to solve, so it goes in last. No text has this character unescaped.
_STAND_IN = "\x01"

_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def header(plan: Plan, format: str) -> bytes:
    return (",".join(column_names(plan)) + "\n").encode() if format == "csv" else b""


def write_shard(plan: Plan, shard: Shard, start: int, format: str, rows: slice = slice(None)) -> bytes:
    """Some or all of a shard's rows. `start` is the index of its first deal."""
    layout = plan.rules.to_json().get("layout")
    if format == "ndjson":
        text = "".join(map(_json_line, _rows(plan, shard, start, rows, _STAND_IN)))
        return text.replace(f'"layout":{_compact(_STAND_IN)}', f'"layout":{_compact(layout)}').encode()
    columns = _columns(plan, shard, start, _STAND_IN, as_text=True)
    text = _as_csv(islice(zip(*columns.values(), strict=True), rows.start, rows.stop))
    return text.replace(_STAND_IN, _as_csv([[json.dumps(layout)]]).rstrip()).encode(errors="backslashreplace")


def _as_csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def json_rows(plan: Plan, shard: Shard, start: int, rows: slice = slice(None)) -> Iterator[dict[str, Any]]:
    for row in _rows(plan, shard, start, rows, plan.rules.to_json().get("layout")):
        if row.get("solution") is not None:
            row["solution"] = line_as_json(row["solution"])
        yield row


def _rows(plan: Plan, shard: Shard, start: int, rows: slice, layout: object) -> Iterator[dict[str, Any]]:
    """Their solutions are still packed."""
    columns = _columns(plan, shard, start, layout, as_text=False)
    selected = islice(zip(*columns.values(), strict=True), rows.start, rows.stop)
    return map(dict, map(zip, repeat(tuple(columns)), selected))


def _json_line(row: dict[str, Any]) -> str:
    """Encoding a solution's moves one by one would take as long as finding them."""
    if (line := row.get("solution")) is None:
        return f"{_compact(row)}\n"
    before, _, after = _compact(row | {"solution": None}).partition('"solution":null')
    return f'{before}"solution":{line_as_json_text(line)}{after}\n'


def _deals(plan: Plan, shard: Shard, start: int) -> list[Any]:
    if plan.kind != "range" or not plan.first:
        return shard.columns.get("deal", [])
    return deal_names(plan.first + start, shard.rows, plan.rules)


def _views(plan: Plan, shard: Shard, deals: list[Any]) -> dict[str, list[Any]]:
    columns = {name: list(shard.columns.get(name, ())) for name in VIEWS if name in plan.include}
    for index, deal in enumerate(deals if columns else ()):
        if deal and all(column[index] is None for column in columns.values()):
            position = lay_out(read_deal(deal, plan.rules)[1], plan.rules)
            for name, column in columns.items():
                column[index] = VIEWS[name](position)
    return {name: [value or None for value in column] for name, column in columns.items()}


def _columns(plan: Plan, shard: Shard, start: int, layout: object, *, as_text: bool) -> dict[str, Iterable[Any]]:
    """`layout` is what a row has for the plan's own."""
    goal, deals = plan.objective, _deals(plan, shard, start)
    outcomes = list(goal.unpack(bytes(shard.outcomes)))
    columns: dict[str, Iterable[Any]] = {
        **shard.columns,
        **_views(plan, shard, deals),
        "index": range(start, start + shard.rows),
        "deal": deals,
    }
    cells = {outcome: _cells(plan, goal, outcome, as_text) for outcome in set(outcomes)}
    for place, name in enumerate((*goal.columns, *goal.later_columns)):
        columns[name] = [cells[outcome][place] for outcome in outcomes]
    if shard.exceeded or any(outcome[0] == TOO_HARD for outcome in cells):
        limits = {row: "states" for row, outcome in enumerate(outcomes) if outcome[0] == TOO_HARD} | shard.exceeded
        errors = columns.get("error") or repeat(None, shard.rows)
        columns["error"] = [_too_hard(plan, limits[row]) if row in limits else each for row, each in enumerate(errors)]
    if as_text:
        for name in columns.keys() & _CELL_WRITERS:
            columns[name] = _each(_CELL_WRITERS[name], columns[name])
    columns |= _game_columns(plan, shard, layout, as_text)
    return {name: columns.get(name, repeat(None, shard.rows)) for name in column_names(plan)}


def _game_columns(plan: Plan, shard: Shard, layout: object, as_text: bool) -> dict[str, Iterable[Any]]:
    def cells(game: Mapping[str, Any]) -> dict[str, Any]:
        return {**game, "layout": json.dumps(game["layout"])} if as_text and "layout" in game else {**game}

    planned = {**plan.rules.to_json(), **({"layout": layout} if plan.rules.layout else {})}
    if plan.kind != "deals":
        return {name: repeat(value, shard.rows) for name, value in planned.items()}
    games = [{} if game is None else cells(game) if game else planned for game in shard.columns.get("game", ())]
    return {name: [game.get(name) for game in games] for name in RULE_FIELDS} if games else {}


def _each(write: Any, values: Iterable[Any]) -> Iterator[Any]:
    return (None if value is None else write(value) for value in values)


def _cells(plan: Plan, goal: Goal, outcome: Outcome, as_text: bool) -> list[object]:
    # A deal that was found can be won, even if no more is known of it.
    unknown = [
        True if name == "solvable" and plan.kind == "find" else None for name in goal.columns + goal.later_columns
    ]
    cells = unknown if outcome[0] in NON_SCORES else goal.cells(outcome)
    return [json.dumps(cell) if as_text and isinstance(cell, bool) else cell for cell in cells]


def _too_hard(plan: Plan, limit: str) -> str:
    causes = {
        "states": f"{plan.states:,} states. Give a higher max_states.",
        "work": f"the work that comes with {plan.states:,} states. Give a higher max_states.",
        "memory": "the memory that one row may use. Give a higher max_states, or run fewer rows at once.",
    }
    return f"too_hard: This takes more than {causes[limit]}"


def _inert(value: object) -> str:
    """A leading apostrophe makes a spreadsheet show a cell as text, not run it. A terminal may show it too."""
    text = printable(str(value).replace("\r\n", "\n").replace("\r", "\n"))
    return f"'{text}" if text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS) else text


_CELL_WRITERS: dict[str, Callable[[Any], str]] = {
    "id": _inert,
    "error": printable,
    "solution": line_as_text,
    **dict.fromkeys(("hint_exact", "legal", "won", "as_expected"), ("false", "true").__getitem__),
    **dict.fromkeys(_JSON_CELLS, json.dumps),
}
