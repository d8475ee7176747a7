"""Answers as the JSON that the HTTP API and `--json` give."""

from dataclasses import dataclass, fields, is_dataclass
from typing import Any

from ..deals import codes
from ..game.position import Move, Position
from ..game.state import Game
from .board import write_board


@dataclass(frozen=True, slots=True)
class Description:
    """A game in each of its forms. `code` is that of its start, if that is a whole deal."""

    position: Position
    board: str
    code: str | None


def to_json(value: object) -> Any:
    """A field that is marked "flatten" gives its members to its owner, and an "internal" one is left out, as is an
    "optional" one that is None."""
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
        elif not field.metadata.get("internal") and not (member is None and field.metadata.get("optional")):
            members[field.name] = to_json(member)
    return members


def reply(game: Game, answer: object) -> dict[str, Any]:
    notices = notices_of(game, answer)
    return {**to_json(answer), **game.rules.to_json(), **({"notices": notices} if notices else {})}


def notices_of(game: Game, answer: object = None) -> list[str]:
    """A replay has its own, for the text of its solution."""
    return [*game.notices, *getattr(answer, "notices", ())]


def describe(game: Game) -> Description:
    return Description(game.position, write_board(game.position), codes.encode(game.start))
