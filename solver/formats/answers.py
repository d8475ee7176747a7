"""Answers as the JSON that the HTTP API and `--json` give."""

from dataclasses import fields, is_dataclass
from typing import Any

from ..deals import codes
from ..game.position import Move, Position
from ..game.table import Game
from .board import write_board


def to_json(value: object) -> Any:
    if isinstance(value, Move | Position):
        return value.to_json()
    if isinstance(value, tuple | list):
        return [to_json(item) for item in value]
    if not is_dataclass(value):
        return value
    members: dict[str, Any] = {}
    for field in fields(value):
        member = getattr(value, field.name)
        if field.metadata.get("flatten"):
            members |= to_json(member) or {}
        else:
            members[field.name] = to_json(member)
    return members


def reply(game: Game, answer: object) -> dict[str, Any]:
    return {**to_json(answer), **game.rules.to_json()}


def describe(game: Game) -> dict[str, Any]:
    """The game in each of its forms. The code is that of its start."""
    return {
        "position": game.position.to_json(),
        "board": write_board(game.position),
        "code": codes.encode(game.start),
        **game.rules.to_json(),
    }
