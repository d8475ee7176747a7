"""What a row expects of its level, and the ranges of rates that a find asks for."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from ..engines.samples import RATES
from ..engines.styles import Player, read_player
from ..errors import InputError, listed, quote, read_count
from ..formats import json_text
from ..formats.scorings import as_scoring
from ..game.layouts import MOST_STOCK
from ..game.scoring import Scoring

PLAYER_BESIDE_EXPECT = "A row's player is only its name. Put a simulated player within expect, and a name in id."

_OPTIONS: dict[str, Callable[[Any], Any]] = {
    "player": lambda value: read_player(value, "expect.player"),
    "close": lambda value: read_count("expect.close", value, MOST_STOCK, 0),
    "scoring": as_scoring,
}
# A sheet may give each part a column of its own.
EXPECT_COLUMNS = {f"expect_{name}": name for name in (*RATES, "solvable", *_OPTIONS)}


class Range(NamedTuple):
    """Of the rate that has this name."""

    name: str
    low: float
    high: float


class Expectation(NamedTuple):
    """A rate holds for one way of playing, so a row may name its own in place of the batch's."""

    ranges: tuple[Range, ...]
    solvable: bool | None
    player: Player | None = None
    close: int | None = None
    scoring: Scoring | None = None

    @property
    def options(self) -> dict[str, Any]:
        """Those of a batch that it sets."""
        return {name: value for name in _OPTIONS if (value := getattr(self, name)) is not None}

    def to_json(self) -> dict[str, Any]:
        fields = {"solvable": self.solvable, **self.options, "scoring": self.scoring and self.scoring.to_json()}
        return ranges_json(self.ranges) | {name: value for name, value in fields.items() if value is not None}


def ranges_json(ranges: tuple[Range, ...]) -> dict[str, Any]:
    return {name: [low, high] for name, low, high in ranges}


def read_ranges(fields: Mapping[str, Any], owner: str) -> tuple[Range, ...]:
    """Those of the rates among the fields."""
    return tuple(_read_range(name, fields[name], owner) for name in RATES if fields.get(name) is not None)


def _read_range(name: str, value: Any, owner: str) -> Range:
    """From two fractions, as a list or as text with a comma."""
    ends = value.strip("[] ").split(",") if isinstance(value, str) else value
    with suppress(TypeError, ValueError, OverflowError):
        low, high = map(float, ends if isinstance(ends, list | tuple) else ())
        if 0 <= low <= high <= 1:
            return Range(name, low, high)
    detail = f"{quote(value)} is not a lowest and a highest fraction from 0 to 1, such as 0.33,0.37."
    raise InputError("invalid_option", detail, f"{owner}.{name}")


def joined_cells(cells: Mapping[str, str]) -> str:
    """The cell for `expect`, from those of its parts."""
    parts = {name: cell.lower() if name == "solvable" else cell for name, cell in cells.items()}
    plain = {"true": True, "false": False}
    return json.dumps(
        {
            name: int(cell) if cell.isdecimal() and len(cell) < 9 else plain.get(cell, cell)
            for name, cell in parts.items()
        }
    )


def read_expectation(value: object) -> Expectation:
    """From an object, or a cell with its JSON."""
    fields = json_text.loads(value) if isinstance(value, str) and value.startswith("{") else value
    known = (*RATES, "solvable")
    if not isinstance(fields, Mapping) or all(each is None for name, each in fields.items() if name not in _OPTIONS):
        detail = f'{quote(value)} is not an object with {listed(known)}, such as {{"win_rate": [0.3, 0.4]}}.'
        raise InputError("invalid_option", detail, "expect")
    for name in fields:
        if name not in (allowed := (*known, *_OPTIONS)):
            raise InputError("unknown_field", f"{quote(name)} is not one of {', '.join(allowed)}.", "expect")
    if not isinstance(solvable := fields.get("solvable"), bool | None):
        raise InputError("invalid_option", f"{quote(solvable)} is neither true nor false.", "expect.solvable")
    options = {name: read(fields[name]) for name, read in _OPTIONS.items() if fields.get(name) is not None}
    return Expectation(read_ranges(fields, "expect"), solvable, **options)
