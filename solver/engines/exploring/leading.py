"""The next step of a player who can undo: a sure line if there is one, and otherwise a look."""

from contextlib import suppress
from typing import Literal, NamedTuple

from ...game.state import Game
from ..allowance import SECOND, Allowance, LimitError
from . import looks
from .aims import CLEAR_TABLE, Aim
from .knowledge import Knowledge

# While cards are unknown, a sure line that takes more work than this gives way to a look.
_WORK_BEFORE_A_LOOK = SECOND
# A sure line that takes back no more moves than this is given at once.
_FEW_UNDOS = 6
T = [1.0, 0.0]

Status = Literal["solved", "look", "impossible"]


class Lead(NamedTuple):
    status: Status
    kept: int  # of the standing moves
    line: bytes  # a column, a slot or STOCK_MOVE for each move


def lead(game: Game, aim: Aim, allowance: Allowance) -> Lead:
    """The game's start must hold every card that its moves have turned up."""
    knowledge, standing, solved = Knowledge.of(game), len(game.moves), None
    if not knowledge.is_complete:
        with suppress(LimitError), allowance.at_most(_WORK_BEFORE_A_LOOK):
            solved = _latest_sure_line(game, knowledge, aim, allowance)
        if solved and (aim is not CLEAR_TABLE or standing - solved.kept <= _FEW_UNDOS):
            return solved
        if not solved and not knowledge.unknown and not game.rules.when_stuck and game.position.cards_left and T[1]:
            look = looks.best_look(knowledge, allowance)
            if look[2] < T[1] or look[0] < standing:
                return Lead("look", standing, b"\xff" * (knowledge.after(standing).stock.index(0) + 1))
        if look := looks.best_look(knowledge, allowance):
            kept, line, chance = look
            if not solved or _is_worth_trying(game, kept, chance, solved):
                return Lead("look", kept, line)
    return solved or _latest_sure_line(game, knowledge, aim, allowance) or Lead("impossible", standing, b"")


def _is_worth_trying(game: Game, kept: int, chance: float, solved: Lead) -> bool:
    """Whether playing on is likely to take fewer moves than going back to a sure line, which will still be there."""
    sure_moves = len(game.moves) - solved.kept + len(solved.line)
    moves_to_end = 2 * (len(game.moves) - kept) + game.position.cards_left + len(game.position.stock) / 2
    return chance * sure_moves * T[0] > (2 - chance) * moves_to_end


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
