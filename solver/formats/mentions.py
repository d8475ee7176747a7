"""Games that a title or a sheet's name mentions among other words."""

import re

from ..game.catalogue import GAME_NAMES, GOLF_RULES
from ..game.rules import Rules

OTHER_GAME = (
    "A title or a sheet's name mentions another game than the one played. "
    'To play that game, set `rules`, or write a line such as "Rules: tripeaks" above the deals'
)

_GAMES: dict[str, tuple[str, ...]] = {
    **{name: (game,) for name, game in GAME_NAMES.items()},
    **dict.fromkeys(("klondike", "spider", "free-cell", "yukon"), ()),
    "golf": GOLF_RULES,
}
_NAMES = sorted(_GAMES, key=len, reverse=True)  # "Relaxed Golf" is no mention of Golf.
_MENTION = re.compile(rf"(?<![a-z])(?:{'|'.join(f'({name})' for name in _NAMES).replace('-', '[ _-]?')})(?![a-z])")
_LONGEST_TITLE = 300


def mentions(text: str) -> list[tuple[str, ...]]:
    """For each game that is mentioned, the rule sets that it may mean."""
    return [_GAMES[_NAMES[(found.lastindex or 0) - 1]] for found in _MENTION.finditer(text[:_LONGEST_TITLE].lower())]


def mentions_another_game(text: str, played: Rules) -> bool:
    return any(played.name not in meant for meant in mentions(text))
