"""A deal's rating: its best result, how hard it is for a person (grading.py), and where its best line can go wrong."""

from dataclasses import dataclass
from typing import Annotated

from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, unpack_score
from ..engines.samples import cards_to_play
from ..engines.styles import Player, read_player
from ..game.games import Game, require_game
from .grading import BANDS, GRADER, UNWINNABLE, Grader


@dataclass(frozen=True, slots=True)
class Rating:
    """The `difficulty_score` runs from 0 to 100. A deal that cannot be won scores 100.

    Where cards are not known, it rates the level over many deals of them, and has no one best result.
    """

    solvable: bool | None
    difficulty: Annotated[str, BANDS] | None
    rating_version: int
    player_win_rate: float
    cards_left: int | None
    stock_left: int | None
    critical_moves: int | None
    player: Player
    difficulty_score: float


def rate(game: Game, player: Player | None = None) -> Rating:
    """How hard the game is for a simulated player, by default the skilled one."""
    require_game(game)
    player = GRADER if player is None else read_player(player)
    game.require_face_up(game.position)
    cards, allowance = cards_to_play(game.position, game.rules), Allowance.for_question()
    if not isinstance(cards, bytes):
        grade = Grader(cards, game.rules, player, allowance).grade_unknown_cards()
        return Rating(solvable=None, cards_left=None, stock_left=None, player=player, **grade._asdict())
    [(best, line)] = BEST_SCORE.solve_with_lines(engine_for(game.rules), cards, allowance)
    solvable, cards_left, stock_left = unpack_score(best[0])
    grade = Grader(cards, game.rules, player, allowance).grade(best, line) if solvable else UNWINNABLE
    return Rating(solvable=solvable, cards_left=cards_left, stock_left=stock_left, player=player, **grade._asdict())
