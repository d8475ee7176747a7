"""The entries of CADDIE_HINT_KEY_GAMES, which hold `hint` keys to the games and layouts that an operator ships."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from caddie.solver import InputError, Layout, Rules
from caddie.solver.formats.text import read_text
from caddie.solver.game.catalogue import OPENINGS

Games = frozenset[tuple[str, Layout]]  # each a rule set's name and a layout

_ENTRY = re.compile(r"(?:([\w.-]+)=)?([^:]*)(?::(.+))?", re.DOTALL)
_SIZE = re.compile(r"\d+x\d+")


def read_shipped_games(entries: Iterable[str], key_names: Collection[str | None]) -> dict[str | None, Games]:
    """By the name of each hint key that is restricted. An entry is [KEY_NAME=]GAME[:LAYOUT]."""
    games: dict[str | None, Games] = {}
    for entry in entries:
        if not (match := _ENTRY.fullmatch(entry)):
            raise ValueError(f"{entry!r} must be GAME or GAME:LAYOUT, after an optional KEY_NAME=")
        key_name, game, layout = match.groups()
        if not key_names or (key_name and key_name not in key_names):
            raise ValueError(f"CADDIE_API_KEYS has no hint key that {entry!r} would apply to")
        for name in [key_name] if key_name else key_names:
            games[name] = games.get(name, frozenset()).union(_games_of(game, layout))
    return games


def _games_of(game: str, layout: str | None) -> Iterator[tuple[str, Layout]]:
    """A layout's plainest spelling depends on the opening, so each is listed."""
    for source, text in _layouts(layout):
        try:
            name = Rules(game, layout=text).name  # type: ignore[arg-type]
        except InputError as error:
            raise ValueError(f"{source or game}: {error}") from None
        for opening in OPENINGS:
            with suppress(InputError):  # Not every game can have every opening.
                yield name, Rules(name, opening=opening, layout=text).table  # type: ignore[arg-type]


def _layouts(layout: str | None) -> Iterator[tuple[str | None, str | None]]:
    """Each with its source: a size, a file, or every JSON file of a folder."""
    if layout is None or _SIZE.fullmatch(layout):
        yield layout, layout
        return
    files = sorted(Path(layout).glob("*.json")) if Path(layout).is_dir() else [Path(layout)]
    if not files:
        raise ValueError(f"{layout} holds no .json file")
    for path in files:
        try:
            with path.open("rb") as file:
                yield str(path), read_text(file)
        except OSError as error:
            raise ValueError(f"{path} cannot be read: {error.strerror}") from None
