"""Hints that read the stock: the proven best result after each move."""

from dataclasses import dataclass, field

from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.goals import unpack_score
from ..engines.records import to_record
from ..engines.view import View
from ..game.position import Move
from ..game.state import Game, GameState, GameStatus, require_game
from ..hints.reasons import explain_moves
from .solving import best_scores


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
    position, rules, allowance = game.position, game.rules, Allowance.for_question()
    to_record(position, rules)  # This refuses a face-down stock before a draw is tried on it.
    moves = game.legal_moves()
    scores = best_scores((Game(position, rules, (move,)).position for move in moves), rules, allowance)
    runs = engine_for(rules).longest_runs(View.of(position, rules), allowance)
    ranked = sorted(
        zip(scores, moves, explain_moves(position, rules, moves, runs), strict=True), key=lambda each: each[0]
    )
    options = tuple(PeekOption(move, *unpack_score(score), reason) for score, move, reason in ranked)
    return Peek(GameState(position, rules).status(), options[0].move if options else None, options)
