"""Hints that read the stock: the proven best result after each move."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import cast

from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.goals import Goal, Outcome
from ..engines.point_goals import MostPoints
from ..engines.records import to_record
from ..engines.view import View
from ..game.games import Game, require_game
from ..game.moves import Move
from ..game.position import GameStatus, Position
from ..game.rules import Rules
from ..game.state import GameState
from ..hints.reasons import explain_moves
from .named_goals import read_goal
from .solving import ONLY_IF_SET, result_fields


@dataclass(frozen=True, slots=True)
class PeekOption:
    move: Move = field(metadata={"flatten": True})
    solvable: bool
    cards_left: int
    stock_left: int
    reason: str
    points: int | None = field(default=None, metadata=ONLY_IF_SET)
    points_lost: int | None = field(default=None, metadata=ONLY_IF_SET)


@dataclass(frozen=True, slots=True)
class Peek:
    status: GameStatus
    best: Move | None
    options: tuple[PeekOption, ...]
    exact: bool = True
    points: int | None = field(default=None, metadata=ONLY_IF_SET)


def peek(game: Game, *, goal: str | None = None, scoring: object = None) -> Peek:
    """Every legal move, best first. Among equals a play comes before a draw, then the lowest column.

    Under a points goal, stopping may earn more than any move. There is then no `best`.
    """
    require_game(game)
    position, rules, allowance = game.position, game.rules, Allowance.for_question()
    objective = read_goal(game, goal, scoring).after(game)
    to_record(position, rules)  # This refuses a face-down stock before a draw is tried on it.
    moves = game.legal_moves()
    outcomes = _outcomes_after(position, rules, moves, objective, allowance)
    runs = engine_for(rules).longest_runs(View.of(position, rules), allowance)
    ranked = sorted(
        zip(outcomes, moves, explain_moves(position, rules, moves, runs), strict=True),
        key=lambda each: objective.preference(each[0]),
    )
    options = [PeekOption(move, reason=reason, **result_fields(objective, each)) for each, move, reason in ranked]
    status, best = GameState(position, rules).status(), options[0].move if options else None
    if not isinstance(objective, MostPoints):
        return Peek(status, best, tuple(options))
    # The most points are those of the best move, or of stopping, unless that would give up a win which is required.
    points = (objective.earned or objective.scoring.at_start).points
    if options and options[0].points is not None:
        points = options[0].points if objective.must_win and options[0].solvable else max(points, options[0].points)
    options = [replace(option, points_lost=points - cast(int, option.points)) for option in options]
    return Peek(status, best if options and not options[0].points_lost else None, tuple(options), points=points)


def _outcomes_after(
    position: Position, rules: Rules, moves: list[Move], goal: Goal, allowance: Allowance
) -> list[Outcome]:
    """The positions that have one goal are solved together."""
    records: dict[Goal, dict[Move, bytes]] = defaultdict(dict)
    for move in moves:
        (table := goal.referee(position, rules)).make(move)
        records[goal.having(table.earned)][move] = to_record(table.position(), rules)
    outcomes: dict[Move, Outcome] = {}
    for own, by_move in records.items():
        solved = own.solve(engine_for(rules), b"".join(by_move.values()), allowance)
        outcomes.update(zip(by_move, own.unpack(solved), strict=True))
    return [outcomes[move] for move in moves]
