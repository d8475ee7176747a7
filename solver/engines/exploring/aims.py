"""What exploring is for, and what is known of it. A sure line reaches a mark whatever the unknown cards are."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from ...game.games import Game
from ...game.layouts import MOST_SLOTS
from ...game.moves import Move
from ...game.position import Position
from ...game.scoring import Earned, Scoring
from ...game.state import count_points
from ...game.tracing import table_after
from ..allowance import MILLISECOND, Allowance, LimitError
from ..engine import engine_for
from ..knowledge import Knowledge

# A mark that takes more work than this to rule out is still hoped for. A player's own target is worth the most.
_WORK_TO_RULE_OUT_A_TARGET = 500 * MILLISECOND
_WORK_TO_RULE_OUT = 100 * MILLISECOND
# With more unknown cards than this, a clear table is ruled out at a glance or hardly ever.
_FEW_UNKNOWN, _WORK_FOR_A_GLANCE = 8, 2 * MILLISECOND


class Mark(NamedTuple):
    """A result to reach. More points pass it, and so do as many with fewer cards left."""

    points: int
    cards_left: int = MOST_SLOTS

    def reaches(self, other: "Mark") -> bool:
        return (self.points, -self.cards_left) >= (other.points, -other.cards_left)

    @property
    def next_better(self) -> "Mark":
        return Mark(self.points, self.cards_left - 1) if self.cards_left else Mark(self.points + 1)


class Way(NamedTuple):
    end: Mark
    line: bytes


@dataclass(frozen=True)
class Aim:
    """With no `mark`, it is the best result that there is. With no `scoring`, every line has 0 points."""

    mark: Mark | None
    scoring: Scoring | None = None
    at_start: Earned = Earned(0)  # noqa: RUF009

    def earned(self, start: Position, moves: Sequence[Move]) -> Earned:
        return count_points(self.scoring, start, moves, self.at_start) if self.scoring else self.at_start

    def result(self, start: Position, moves: Sequence[Move]) -> Mark:
        return Mark(self.earned(start, moves).points, table_after(start, moves).cards_left)

    def could_reach(self, mark: Mark, knowledge: Knowledge, earned: Earned, allowance: Allowance) -> bool:
        """False is a proof that no line does, whatever the unknown cards are."""
        if not self.scoring and mark.points:
            return False
        work = _WORK_TO_RULE_OUT_A_TARGET if self.scoring and mark == self.mark else _WORK_TO_RULE_OUT
        if not self.scoring and knowledge.unknown_cards > _FEW_UNKNOWN:
            work = _WORK_FOR_A_GLANCE
        with suppress(LimitError), allowance.at_most(work):
            return engine_for(knowledge.rules).could_reach(knowledge, *mark, self.scoring, earned, allowance)
        return True


CLEAR_TABLE = Aim(Mark(0, 0))


class Outlook:
    """What can be done after the first `kept` moves of a game."""

    def __init__(self, game: Game, aim: Aim, kept: int, allowance: Allowance) -> None:
        moves = game.moves[:kept]
        self._aim, self._engine, self._allowance = aim, engine_for(game.rules), allowance
        self._knowledge = Knowledge.of(position := table_after(game.start, moves).position(), game.rules)
        self._earned = aim.earned(game.start, moves)
        self._result = Mark(self._earned.points, position.cards_left)

    def could_reach(self, mark: Mark) -> bool:
        return self._aim.could_reach(mark, self._knowledge, self._earned, self._allowance)

    def sure_line(self, mark: Mark) -> bytes | None:
        """To a clear table, or to a number of points."""
        if self._result.reaches(mark):
            return b""
        if not self._result.cards_left:  # Nothing is left to earn, not even the win.
            return None
        if not (scoring := self._aim.scoring):
            return self._engine.sure_win(self._knowledge, self._allowance)
        return self._engine.sure_points(self._knowledge, mark.points, scoring, self._earned, self._allowance)

    def good_way(self) -> Way:
        """A sure line that is quick to find, and most often the best."""
        ending, line = self._engine.good_line(self._knowledge, self._aim.scoring, self._earned, self._allowance)
        return Way(Mark(ending.points, ending.cards_left), line)

    def best_way(self) -> Way:
        """Only where no unknown card can be turned up. Any cards may then stand in for them."""
        record = self._knowledge.filled_record
        if scoring := self._aim.scoring:
            best = self._engine.most_points(record, scoring, self._earned, False, self._allowance)
            return Way(Mark(best.ending.points, best.ending.cards_left), best.line)
        [(score, line)] = self._engine.best_lines(record, self._allowance)
        return Way(Mark(0, max(score, 0)), line)
