"""Hints that read the stock: the proven best result after each move."""

from dataclasses import dataclass, field

from ..engines.records import to_record
from ..engines.scoring import position_scores, unpack_score
from ..game.position import Move
from ..game.state import Game, GameState, GameStatus, require_game
from ..hints.reasons import explain


@dataclass(frozen=True, slots=True)
class PeekOption:
    move: Move = field(metadata={"flatten": True})
    solvable: bool
    cards_left: int
    stock_left: int
    reason: str


@dataclass(frozen=True, slots=True)
class Peek:
    status: GameStatus
    best: Move | None
    options: tuple[PeekOption, ...]
    exact: bool = True


def peek(game: Game) -> Peek:
    """Every legal move, best first. Among equals a play comes before a draw, then the lowest column."""
    require_game(game)
    position, rules = game.position, game.rules
    to_record(position, rules)  # refuses a face-down stock before a draw is tried on it
    moves = game.legal_moves()
    scores = position_scores((Game(position, rules, (move,)).position for move in moves), rules)
    options = tuple(
        PeekOption(move, *unpack_score(score), explain(position, rules, move))
        for score, move in sorted(zip(scores, moves, strict=True), key=lambda pair: pair[0])
    )
    return Peek(GameState(position, rules).status(), options[0].move if options else None, options)
