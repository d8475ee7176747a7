"""Moves: as JSON, as words, and as black-hole-solve prints them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..errors import InputError, blaming, quote
from ..game.cards import look_up_card, read_card
from ..game.position import COLUMNS, DRAW, Move
from . import json_text
from .position_json import check_keys
from .text import tidy

_PRINTED_STEP = re.compile(
    r"move\s+a\s+card\s+from\s+stack\s+(\d{1,3})\s+to\s+the\s+foundations|deal\s+talon"
    r"|info:\s+card\s+moved\s+is\s+(\S+)"
)
_PRINTED_VERDICT = re.compile(r"^\s*(solved|unsolved|intractable)!", re.MULTILINE)


def read_moves(value: object) -> tuple[Move, ...]:
    """A list of moves, or text: words such as "AH, draw", a JSON list, or black-hole-solve's output."""
    if isinstance(value, str):
        text = tidy(value).strip()
        if _PRINTED_STEP.search(text.lower()) or _PRINTED_VERDICT.search(text.lower()):
            return _read_printed(text.lower())
        value = json_text.loads(text) if text.startswith(("[", "{")) else re.findall(r"[^\s,;]+", text)
        if isinstance(value, Mapping):  # a saved reply of `solve`
            value = value.get("solution", value)
    if not isinstance(value, list | tuple):
        raise InputError("invalid_move", f"{quote(value)} is not a list of moves.")
    moves = []
    for index, move in enumerate(value):
        with blaming(place=f"Move {index} (from 0)"):
            moves.append(_read_move(move))
    return tuple(moves)


def _read_move(value: object) -> Move:
    if isinstance(value, Move):
        return value
    if isinstance(value, str):
        word, _, drawn = value.strip().partition(":")
        if word.lower() == "draw":
            return Move("draw", None, read_card(drawn)) if drawn else DRAW
        card, at, column = value.strip().partition("@")
        if at and not (column.isdecimal() and len(column) == 1):
            raise InputError("invalid_move", f'{quote(value)} is not a card and its column, as in "7@3".')
        return Move("play", _column(int(column)) if at else None, read_card(card))
    if not isinstance(value, Mapping) or value.get("action") not in ("play", "draw"):
        raise InputError(
            "invalid_move",
            f'{quote(value)} is not a move. Write "AH", "draw", or an object whose action is play or draw.',
        )
    check_keys(value, ("action", "card") if value["action"] == "draw" else ("action", "column", "card"))
    move = Move(
        value["action"],
        None if value.get("column") is None else _column(value["column"]),
        None if value.get("card") is None else read_card(value["card"]),
    )
    if move == Move("play"):
        raise InputError("invalid_move", "A play needs its column or its card.")
    return move


def _column(value: object) -> int:
    if type(value) is not int or not 0 <= value < COLUMNS:
        raise InputError("invalid_move", f"There is no column {quote(value)}: they count from 0 to {COLUMNS - 1}.")
    return value


def _read_printed(text: str) -> tuple[Move, ...]:
    verdicts = _PRINTED_VERDICT.findall(text)
    if len(verdicts) > 1 or verdicts not in ([], ["solved"]):
        raise InputError("invalid_move", "This output of black-hole-solve does not hold exactly one solution.")
    moves: list[Move] = []
    for number, line in enumerate(text.splitlines(), 1):
        with blaming(place=f"Line {number}"):
            steps = _PRINTED_STEP.findall(line)
            first_word = re.split(r"[\s,;]", line.strip())[0]
            if not steps and (first_word in ("move", "deal", "draw") or look_up_card(first_word)):
                raise InputError("invalid_move", f"{quote(line)} is not a move of black-hole-solve's.")
            for column, card in steps:
                if not card:
                    moves.append(Move("play", _column(int(column))) if column else DRAW)
                elif moves:
                    moves[-1] = replace(moves[-1], card=read_card(card))
    return tuple(moves)


def write_moves(moves: Iterable[Mapping[str, Any]]) -> str:
    """Moves in their JSON form, as words that `read_moves` takes. A card without a suit needs its column."""
    return " ".join(
        "draw" if move["action"] == "draw" else move["card"] + (f"@{move['column']}" if len(move["card"]) == 1 else "")
        for move in moves
    )
