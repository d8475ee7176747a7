"""The formats of stored jobs, and how a job of an earlier one is read and carried on.

    1   Golf alone. Results spell every column out.
    2   Other games, layouts, seeds, and compact results (codec.py).
    3   Points, what a replayed row reached, and simulated players.
    4   One rating, crowds of players, the goal `replay`, the game of each row of a list, and shards of any size.

Every job is written in the newest. A job of an earlier one is read as it was stored. If it is to go on, a worker
first migrates it (lua/migrate.lua), so that its rows never come from two methods.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from caddie.solver import InputError
from caddie.solver.batch.columns import PLAYED_COLUMNS
from caddie.solver.batch.options import EXTRAS
from caddie.solver.batch.plans import Plan
from caddie.solver.batch.simulations import CLOSE_COLUMNS, POINTS_COLUMN
from caddie.solver.files.rows import RawRow
from caddie.solver.formats import json_text
from caddie.solver.game.rules import RULE_FIELDS

FORMAT = 4

# The extras whose method has changed: the first format that has today's, and the columns that it fills.
_METHODS = {
    "rating": (4, (*EXTRAS["rating"].columns, "difficulty_score")),
    "simulation": (4, (*EXTRAS["simulation"].columns, POINTS_COLUMN)),
}


def current_request(request: dict[str, Any], format: int) -> dict[str, Any]:
    """A stored plan's request, as it must be written today to mean the same."""
    layout = request.get("layout", {})
    if format < 4 and request.get("rules") == "tripeaks" and "covered_by" in layout:
        return request | {"layout": {"face_down": []} | layout}
    return request


def current_row(row: RawRow, format: int) -> RawRow:
    """The same for a list's stored row. Its own layout of slots was face up, unless it said otherwise."""
    if format >= 4 or row.kind not in ("json", "cells"):
        return row
    with suppress(InputError):  # Whoever solves a bad row reports it.
        fields = json_text.loads(row.content) if row.kind == "json" else row.content
        layout = fields.get("layout") if isinstance(fields, dict) else None
        layout = json_text.loads(layout) if isinstance(layout, str) else layout
        if isinstance(layout, dict) and "face_down" not in layout and layout.keys() & {"covered_by", "cards"}:
            fields = fields | {"layout": json.dumps(layout | {"face_down": []})}
            return row._replace(content=json.dumps(fields) if row.kind == "json" else fields)
    return row


def absent_columns(plan: Plan, format: int) -> frozenset[str]:
    """Those of today's results that a job of that format does not have."""
    absent: list[str] = [*PLAYED_COLUMNS] if format < 3 else []
    if format < 4:
        absent += ["moves", *["difficulty_score"] * (not plan.player), *["error"] * (plan.kind == "find")]
        absent += ["close", *CLOSE_COLUMNS, "stars"]
        absent += RULE_FIELDS * (plan.kind == "deals" and "rules" not in plan.include)
    return frozenset(absent)


def counted_games(release: str) -> bool:
    """Whether its tallies count the rows of the plan's game. A format does not tell, as 1.2 wrote all three."""
    return not release.startswith(("1.0.", "1.1."))


def outdated_extras(include: Collection[str], format: int) -> dict[str, tuple[str, ...]]:
    """Those that a job of that format worked out by a method that is gone, with their columns."""
    return {name: columns for name, (since, columns) in _METHODS.items() if name in include and format < since}
