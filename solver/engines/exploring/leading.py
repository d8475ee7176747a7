"""The next step of a player who can undo: a sure line if there is one, and otherwise a look."""

from contextlib import suppress
from typing import Literal, NamedTuple

from ...game.state import Game
from ..allowance import SECOND, Allowance, LimitError
from . import looks
from .aims import Aim
from .knowledge import Knowledge

# While cards are unknown, a sure line that takes more work than this gives way to a look.
_WORK_BEFORE_A_LOOK = SECOND

Status = Literal["solved", "look", "impossible"]


class Lead(NamedTuple):
    status: Status
    kept: int  # of the standing moves
    line: bytes  # a column, a slot or STOCK_MOVE for each move


def lead(game: Game, aim: Aim, allowance: Allowance) -> Lead:
    """The game's start must hold every card that its moves have turned up."""
    knowledge, impossible = Knowledge.of(game), Lead("impossible", len(game.moves), b"")
    if not knowledge.is_complete:
        with suppress(LimitError), allowance.at_most(_WORK_BEFORE_A_LOOK):
            if solved := _latest_sure_line(game, knowledge, aim, allowance):
                return solved
        if look := looks.best_look(knowledge, allowance):
            return Lead("look", *look)
    return _latest_sure_line(game, knowledge, aim, allowance) or impossible


def _latest_sure_line(game: Game, knowledge: Knowledge, aim: Aim, allowance: Allowance) -> Lead | None:
    """The one that takes back the fewest moves. A position has one if any later position does, so this bisects."""

    def after(kept: int) -> Lead | None:
        moves = game.moves[:kept]
        if aim.is_reached(game.start, moves):
            return Lead("solved", kept, b"")
        line = aim.sure_line(knowledge.after(kept), game.start, moves, allowance)
        return None if line is None else Lead("solved", kept, line)

    too_late = len(game.moves)
    if (best := after(too_late)) or not too_late:
        return best
    best = after(0)
    with suppress(LimitError):  # Any sure line will do, if the latest is too hard to find.
        while best and too_late - best.kept > 1:
            middle = (best.kept + too_late) // 2
            if later := after(middle):
                best = later
            else:
                too_late = middle
    return best
