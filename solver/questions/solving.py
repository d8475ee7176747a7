"""The best result of a position, and the moves that reach it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import NamedTuple

from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, Goal, Outcome, unpack_score
from ..engines.records import STOCK_MOVE, to_record, unpack_scores
from ..errors import DisagreementError, IllegalMoveError
from ..game.cards import Card
from ..game.position import Move, Position
from ..game.rules import Rules
from ..game.state import Game, GameState, require_game


@dataclass(frozen=True, slots=True)
class Result:
    """A proven optimum: the fewest cards left, then on a win the most cards still in the stock."""

    solvable: bool
    cards_left: int
    stock_left: int


@dataclass(frozen=True, slots=True)
class Solution(Result):
    """The proven best result, and a line that reaches it."""

    solution: tuple[Move, ...]


class Line(NamedTuple):
    places: bytes  # a column, a slot or STOCK_MOVE for each move
    cards: list[Card]


def best_scores(positions: Iterable[Position], rules: Rules, allowance: Allowance) -> Sequence[int]:
    records = b"".join(to_record(position, rules) for position in positions)
    return unpack_scores(engine_for(rules).scores(records, allowance))


def replayed_line(
    position: Position, record: bytes, rules: Rules, goal: Goal, outcome: Outcome, allowance: Allowance
) -> Line:
    """The search's line to an outcome, replayed by the rules."""
    table, places = GameState(position, rules), goal.line(engine_for(rules), record, outcome, allowance)
    try:
        cards = table.follow(places, STOCK_MOVE)
    except IllegalMoveError as error:
        raise DisagreementError(f"The solver's line is illegal ({error}) in {position.to_json()}") from error
    if not goal.is_reached(outcome, table):
        raise DisagreementError(f"The line does not reach the search's {goal.name} {outcome} in {position.to_json()}")
    return Line(places, cards)


def moves_to(position: Position, rules: Rules, goal: Goal, outcome: Outcome, allowance: Allowance) -> tuple[Move, ...]:
    line = replayed_line(position, to_record(position, rules), rules, goal, outcome, allowance)
    return tuple(map(_move, repeat(bool(rules.table.columns)), *line))


@cache
def _move(in_columns: bool, place: int, card: Card) -> Move:
    """Only a few thousand moves exist, and checking a new one for each step takes as long as the line's search."""
    if place == STOCK_MOVE:
        return Move("draw", None, card)
    return Move("play", place, card) if in_columns else Move("play", None, card, place)


def solve(game: Game) -> Solution:
    """The best result from the game's current position, with a line that needs the fewest draws."""
    require_game(game)
    allowance = Allowance.for_question()
    [score] = best_scores([game.position], game.rules, allowance)
    return Solution(*unpack_score(score), moves_to(game.position, game.rules, BEST_SCORE, (score,), allowance))
