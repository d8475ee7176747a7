"""The best result of a position, and the moves that reach it."""

from dataclasses import dataclass
from typing import NamedTuple

from ..engines import records, scoring
from ..engines.scoring import Allowance, position_scores, unpack_score
from ..errors import DisagreementError, IllegalMoveError
from ..game.cards import Card
from ..game.position import Move, Position, play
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


def replayed_line(position: Position, record: bytes, rules: Rules, score: int | None, allowance: Allowance) -> Line:
    """The search's line to `score`, replayed by the rules. None stands for a win with any stock left."""
    table, places = GameState(position, rules), scoring.best_line(record, rules, score, allowance)
    try:
        cards = table.follow(places, records.STOCK_MOVE)
    except IllegalMoveError as error:
        raise DisagreementError(f"The solver's line is illegal ({error}) in {position.to_json()}") from error
    reached = table.cards_left or -len(table.stock)
    if reached > 0 if score is None else reached != score:
        raise DisagreementError(f"The line scores {reached}, the search {score}, in {position.to_json()}")
    return Line(places, cards)


def best_line(position: Position, rules: Rules, score: int | None) -> tuple[Move, ...]:
    line = replayed_line(position, records.to_record(position, rules), rules, score, Allowance())
    return tuple(
        Move("draw", None, card) if place == records.STOCK_MOVE else play(rules.table, place, card)
        for place, card in zip(*line, strict=True)
    )


def solve(game: Game) -> Solution:
    """The best result from the game's current position, with a line that needs the fewest draws."""
    require_game(game)
    [score] = position_scores([game.position], game.rules)
    return Solution(*unpack_score(score), best_line(game.position, game.rules, score))
