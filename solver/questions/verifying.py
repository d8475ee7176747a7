"""Checks a solution, or proves a verdict by a second method."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from ..engines import records, scoring
from ..errors import DisagreementError, IllegalMoveError, TooHardError, blaming
from ..formats.moves import read_moves
from ..game.cards import FACE_DOWN
from ..game.position import Move
from ..game.rules import Rules
from ..game.state import Game, GameState, GameStatus, require_game
from .solving import best_line, solve


@dataclass(frozen=True, slots=True)
class Illegal:
    index: int
    reason: str


@dataclass(frozen=True, slots=True)
class Replay:
    """How things stand where the replay ends: after the last move, or before the first illegal one."""

    legal: bool
    won: bool
    cards_left: int
    stock_left: int
    first_illegal: Illegal | None
    # Programs may build a Replay of the fields above, and compare it with one of Caddie's.
    status: GameStatus = field(default="playing", compare=False)
    runs: tuple[int, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Proof:
    solvable: bool
    checked_by: Literal["replay", "independent-search"]
    solution: tuple[Move, ...] | None


def replay(game: Game, solution: object) -> Replay:
    """Plays a solution, in any form that `moves` takes, from the game's current position."""
    table = GameState(game.position, game.rules)
    illegal, actions = None, []
    with blaming("solution"):
        for index, move in enumerate(read_moves(solution, game.rules.table)):
            with blaming(place=f"Move {index} (from 0)"):
                try:
                    actions.append(table.make(move).action)
                except IllegalMoveError as error:
                    illegal = Illegal(index, error.detail)
                    break
    runs = tuple(len(list(run)) for action, run in groupby(actions) if action == "play")
    status = "playing" if FACE_DOWN in table.exposed().values() else table.status()  # that card may fit
    return Replay(illegal is None, status == "won", table.cards_left, len(table.stock), illegal, status, runs)


def prove(game: Game) -> Proof:
    """Proves a win by replaying it, and a loss by an exhaustive search that shares nothing with the solver."""
    record, rules = records.to_record(game.position, game.rules), game.rules
    if not scoring.best_scores(record, rules, verdict_only=True)[0]:
        return Proof(True, "replay", _winning_line(game))
    confirm_scores([record], [1], rules, verdict_only=True)
    return Proof(False, "independent-search", None)


def _winning_line(game: Game) -> tuple[Move, ...]:
    """The best, if that can be had. Any win is proof enough."""
    try:
        return solve(game).solution
    except TooHardError:
        return best_line(game.position, game.rules, None)


def verify(game: Game, solution: object = None) -> Replay | Proof:
    require_game(game)
    return prove(game) if solution is None else replay(game, solution)


def confirm_scores(
    positions: list[bytes],
    scores: Iterable[int],
    rules: Rules,
    states: int = scoring.QUESTION_STATES,
    *,
    verdict_only: bool = False,
) -> None:
    second_opinions = scoring.independent_scores(b"".join(positions), rules, states)
    for record, score, second in zip(positions, scores, second_opinions, strict=True):
        if score != (second > 0 if verdict_only else second):
            raise DisagreementError(
                f"The solver scores {score} and the independent search {second}, "
                f"under {rules.name} and {rules.draw_rule}, for the ranks {record.hex()}."
            )
