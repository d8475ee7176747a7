"""One row of a batch as it was cut from its file, and what shows of it without reading it through."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from typing import Any, Literal, NamedTuple, cast

from ..errors import InputError
from ..formats import json_text
from ..formats.board import rule_fields
from ..formats.board_lines import classify
from ..formats.games import game_fields
from ..game.catalogue import CUSTOM_GAME, OPEN_GAMES, RULE_NAMES
from ..game.choices import as_choice
from ..game.rules import RULE_FIELDS
from .whole_deals import deck_of_board

PLAY_FIELDS = ("moves", "solution")
MAY_NAME_PLAY = re.compile(r"move|solution|\\u00[67]", re.IGNORECASE)  # JSON may escape any letter.
MAY_EXPECT = re.compile(r"expect|\\u00[67]", re.IGNORECASE)
MAY_ASK = re.compile(f"{MAY_NAME_PLAY.pattern}|{MAY_EXPECT.pattern}", re.IGNORECASE)

_MAY_NAME_RULES = re.compile('"(?:rules|variant|layout|draw_rule|opening|board)"')
_LINES_OF_A_BOARD = 200


class RawRow(NamedTuple):
    """Jobs store rows as JSON arrays, so the order of these fields is part of the stored format."""

    line: int
    kind: Literal["name", "json", "cells", "board", "error"]
    content: Any
    id: str | None = None
    sheet: str | None = None
    rules: dict[str, str] | None = None  # the fields that its file names for all rows


def asked_extras(row: RawRow, known: Collection[str]) -> set[str]:
    """Those that a batch includes because of this row. It is not read for moves that are `known` to be there."""
    fields = _fields_if_named(row, MAY_EXPECT if "replay" in known else MAY_ASK)
    extras = {"replay"} if fields and any(fields.get(name) not in (None, "") for name in PLAY_FIELDS) else set()
    if (expect := fields.get("expect")) not in (None, ""):
        extras |= {"expect", "simulation"} if "rate" in str(expect) else {"expect"}
    return extras


def has_field(row: RawRow, name: str) -> bool:
    """For one that asks for an extra."""
    return _fields_if_named(row, MAY_EXPECT if name == "expect" else MAY_NAME_PLAY).get(name) not in (None, "")


def _fields_if_named(row: RawRow, names: re.Pattern[str]) -> dict[str, Any]:
    """Searching a row's JSON is far quicker than reading it."""
    if row.kind == "json" and names.search(row.content):
        with suppress(InputError):
            return game_fields(json_text.loads(row.content))
    return cast(dict[str, Any], row.content) if row.kind == "cells" else {}


def named_rules(row: RawRow) -> dict[str, Any]:
    """The rule fields that a row, or its file, gives it. Whoever solves a bad row reports it."""
    if row.kind == "name" and not row.rules:
        return {}
    fields = {"board": row.content} if row.kind == "board" else _fields_if_named(row, _MAY_NAME_RULES)
    return (row.rules or {}) | rules_among(fields)


def rules_among(fields: dict[str, Any]) -> dict[str, Any]:
    """The rule fields, with those that a board names."""
    if isinstance(board := fields.get("board"), str) and not deck_of_board(board):
        with suppress(InputError):
            fields = rule_fields(list(map(classify, count(1), board.split("\n", _LINES_OF_A_BOARD)))) | fields
    return {name: fields[name] for name in RULE_FIELDS if fields.get(name) is not None}


def named_game(row: RawRow) -> str | None:
    """The rule set that a row names for itself, or CUSTOM_GAME if it has a layout."""
    fields = named_rules(row)
    name = as_choice(str(fields.get("rules", ""))) if fields else ""
    return CUSTOM_GAME if fields.get("layout") or name in OPEN_GAMES else RULE_NAMES.get(name)
