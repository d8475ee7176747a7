"""A batch's results as CSV or NDJSON."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from ..engines.scoring import unpack_score
from ..errors import printable
from ..formats.moves import write_moves
from .plans import Plan
from .shards import INVALID, Shard, extra_columns

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


def column_names(plan: Plan) -> list[str]:
    listed = ["index", "id", "error"] if plan.kind == "deals" else []
    return ["deal", "solvable", "cards_left", "stock_left", *listed, *extra_columns(plan)]


def header(plan: Plan, format: str) -> bytes:
    return (",".join(column_names(plan)) + "\n").encode() if format == "csv" else b""


def write_shard(plan: Plan, shard: Shard, start: int, format: str, rows: slice = slice(None)) -> bytes:
    """Some or all of a shard's rows. `start` is the index of its first deal."""
    columns = _columns(plan, shard, start, as_text=format == "csv")
    selected = islice(zip(*columns.values(), strict=True), rows.start, rows.stop)
    if format == "ndjson":
        lines = (json.dumps(dict(zip(columns, row, strict=True)), separators=(",", ":")) + "\n" for row in selected)
        return "".join(lines).encode()
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(selected)
    return text.getvalue().encode(errors="backslashreplace")


def _columns(plan: Plan, shard: Shard, start: int, *, as_text: bool) -> dict[str, Iterable[Any]]:
    scores = memoryview(shard.scores).cast("b").tolist()
    indices = range(start, start + len(scores))
    columns: dict[str, Iterable[Any]] = {"index": indices, **shard.columns}
    if plan.kind == "range" and plan.first:
        prefix, first = plan.first.prefix, plan.first.number
        columns["deal"] = [f"{prefix}{first + index}" for index in indices]
    answers = {score: _answer(score, plan, as_text) for score in set(scores)}
    for place, name in enumerate(("solvable", "cards_left", "stock_left")):
        columns[name] = [answers[score][place] for score in scores]
    if as_text:
        for name, write in (("id", _inert), ("error", printable), ("solution", write_moves), ("position", json.dumps)):
            columns[name] = _each(write, columns.get(name, ()))
    return {name: columns.get(name, ()) for name in column_names(plan)}


def _each(write: Any, values: Iterable[Any]) -> Iterator[Any]:
    return (None if value is None else write(value) for value in values)


def _answer(score: int, plan: Plan, as_text: bool) -> tuple[object, int | None, int | None]:
    if score == INVALID:
        return None, None, None
    solvable, cards_left, stock_left = unpack_score(score)
    verdict = json.dumps(solvable) if as_text else solvable
    return (verdict, None, None) if plan.verdict_only else (verdict, cards_left, stock_left)


def _inert(value: object) -> str:
    """A leading apostrophe makes a spreadsheet show a cell as text, not run it. A terminal may show it too."""
    text = printable(str(value).replace("\r\n", "\n").replace("\r", "\n"))
    return f"'{text}" if text.startswith(_FORMULA_STARTS) or text.lstrip().startswith(_FORMULA_STARTS) else text
