"""The next step of a player who can undo: a sure line to the aim, or a look, or the way to the best that there is."""

from collections.abc import Callable
from contextlib import suppress
from typing import Literal, NamedTuple

from ...game.games import Game
from ..allowance import SECOND, Allowance, LimitError
from ..engine import engine_for
from ..knowledge import Knowledge
from ..records import STOCK_MOVE
from .aims import CLEAR_TABLE, Aim, Mark, Outlook, Way

# While cards are unknown, a sure line that takes more work than this gives way to a look.
_WORK_BEFORE_A_LOOK = SECOND
# So much work may go into sparing the player some undos.
_WORK_FOR_FEWER_UNDOS = SECOND
# A sure line that takes back no more moves than this is given at once.
FEW_UNDOS = 6
# With less chance of a win than this, moves made before the stock is known will mostly have to be taken back.
_WORTH_PLAYING = 0.15

Status = Literal["solved", "look", "impossible"]


class Lead(NamedTuple):
    status: Status
    kept: int  # of the standing moves
    line: bytes
    end: Mark | None = None  # what the line must reach, unless it is a look
    is_out_of_reach: bool = False  # of the aim's mark
    is_best_in_doubt: bool = False


class Guide:
    """The game's start must hold every card that its moves have turned up."""

    def __init__(self, game: Game, aim: Aim, allowance: Allowance) -> None:
        self.game, self.aim, self.allowance, self.standing = game, aim, allowance, len(game.moves)
        self.knowledge, self.start = Knowledge.of(game.start, game.rules, game.moves), self._after(0)

    def lead(self) -> Lead:
        if self.knowledge.is_complete:
            return self._last_lead()
        mark, solved = self.aim.mark, None
        with suppress(LimitError), self.allowance.at_most(_WORK_BEFORE_A_LOOK):
            solved = self._sure_lead()
        if solved and (self.aim is not CLEAR_TABLE or self.standing - solved.kept <= FEW_UNDOS):
            return solved
        if not (look := engine_for(self.game.rules).best_look(self.knowledge, self.allowance)):
            return solved or self._last_lead()
        kept, line, chance = look
        if solved:
            return Lead("look", kept, line) if _is_worth_trying(self.game, kept, chance, solved) else solved
        was_won = self.aim is CLEAR_TABLE and chance > 0  # in some deal that was played out
        is_out_of_reach = bool(mark and not was_won and not self.start.could_reach(mark))
        if is_out_of_reach or not mark:
            way = self.start.good_way()
            if not self.start.could_reach(way.end.next_better):
                return self._lead_to_best(way, Outlook.good_way)
        return self._cheapest_look(kept, line, chance)._replace(is_out_of_reach=is_out_of_reach)

    def _after(self, kept: int) -> Outlook:
        return Outlook(self.game, self.aim, kept, self.allowance)

    def _cheapest_look(self, kept: int, line: bytes, chance: float) -> Lead:
        """The given one, unless its moves are likely to be taken back and a draw would do."""
        game = self.game
        is_promising = self.aim is CLEAR_TABLE and kept == self.standing and chance >= _WORTH_PLAYING
        may_draw_on = not (self.knowledge.unknown or game.rules.when_stuck or game.rules.table.has_special_moves)
        if is_promising or not may_draw_on or not game.position.cards_left:
            return Lead("look", kept, line)
        # Where only the stock is unknown, no look is cheaper to take back than drawing its next card.
        return Lead("look", self.standing, bytes([STOCK_MOVE]) * (game.position.stock.index(None) + 1))

    def _last_lead(self) -> Lead:
        """No unknown card can be turned up, so every line is sure, and to find none is a proof."""
        if not self.aim.mark:
            return self._lead_to_best(self.start.best_way(), Outlook.best_way)
        if solved := self._sure_lead():
            return solved
        good = self.start.good_way()  # The search for the best may leave no work for it.
        try:
            return self._lead_to_best(self.start.best_way(), Outlook.best_way)
        except LimitError:
            return self._lead_to_best(good, Outlook.good_way)._replace(is_best_in_doubt=True)

    def _sure_lead(self) -> Lead | None:
        if not (mark := self.aim.mark):
            return None
        if (line := self._after(self.standing).sure_line(mark)) is not None:
            return Lead("solved", self.standing, line, mark)
        if not self.standing or (line := self.start.sure_line(mark)) is None:
            return None
        return self._latest(Lead("solved", 0, line, mark), self.standing, lambda outlook: outlook.sure_line(mark))

    def _lead_to_best(self, best: Way, find: Callable[[Outlook], Way]) -> Lead:
        """`best` leads from the start, and `find` gives such a way from elsewhere."""

        def line_as_good(outlook: Outlook) -> bytes | None:
            way = find(outlook)
            return way.line if way.end.reaches(best.end) else None

        kept = max(kept for kept in range(self.standing + 1) if best.line.startswith(self.knowledge.line[:kept]))
        is_out_of_reach = self.aim.mark is not None and not best.end.reaches(self.aim.mark)
        lead = Lead("impossible" if is_out_of_reach else "solved", kept, best.line[kept:], best.end, is_out_of_reach)
        with self.allowance.at_most(_WORK_FOR_FEWER_UNDOS):
            return self._latest(lead, self.standing + 1, line_as_good)

    def _latest(self, lead: Lead, too_late: int, line_from: Callable[[Outlook], bytes | None]) -> Lead:
        """The same end with the fewest undos. A position has a line if any later position does, so this bisects."""
        with suppress(LimitError):  # Any line will do, if the latest is too hard to find.
            while too_late - lead.kept > 1:
                middle = (lead.kept + too_late) // 2
                if (line := line_from(self._after(middle))) is None:
                    too_late = middle
                else:
                    lead = lead._replace(kept=middle, line=line)
        return lead


def _is_worth_trying(game: Game, kept: int, chance: float, solved: Lead) -> bool:
    """Whether playing on is likely to take fewer moves than going back to a sure line, which will still be there."""
    sure_moves = len(game.moves) - solved.kept + len(solved.line)
    moves_to_end = 2 * (len(game.moves) - kept) + game.position.cards_left + len(game.position.stock) / 2
    return kept > solved.kept and chance * sure_moves > (2 - chance) * moves_to_end
