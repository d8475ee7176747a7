"""Looks back over a played game."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

from ..engines.allowance import Allowance
from ..engines.goals import unpack_score
from ..engines.records import to_record
from ..game.position import Move, Position
from ..game.rules import Rules
from ..game.state import Game, GameState, require_game
from ..hints.hinting import chance_given_up
from .solving import Result, best_scores

MISTAKE_THRESHOLD = 0.05  # of win chance


@dataclass(frozen=True, slots=True)
class Judgement:
    win_chance_lost: float
    exact: bool
    verdict: Literal["fine", "mistake", "bad-luck"]


@dataclass(frozen=True, slots=True)
class Step:
    """A move, between the best results before and after it. The judgement comes with `fair`."""

    move: Move
    before: Result
    after: Result
    fair: Judgement | None = field(default=None, metadata={"flatten": True})


@dataclass(frozen=True, slots=True)
class Review:
    """`losing_move` and `undo` are None if no move lost a win: it is still there, or never was."""

    steps: tuple[Step, ...]
    losing_move: int | None
    undo: int | None


def review(game: Game, *, fair: bool = False) -> Review:
    """The best result around each move made. With `fair`, also each move's worth on what could be seen."""
    require_game(game)
    if fair:
        game.require_face_up(game.start)
    to_record(game.position, game.rules)  # Draws name their cards, so only the undrawn ones can be unknown.
    drawn = tuple(move.card for move in game.moves if move.action == "draw")
    table = GameState(replace(game.start, stock=drawn + game.position.stock), game.rules)
    _turn_up_played_cards(table, game.moves)
    positions = [table.position()]
    for move in game.moves:
        table.make(move)
        positions.append(table.position())
    allowance = Allowance.for_question()
    results = [Result(*unpack_score(score)) for score in _scores_along(positions, game.rules, allowance)]

    steps, losing_move = [], None
    for index, move in enumerate(game.moves):
        before, after = results[index : index + 2]
        if before.solvable and not after.solvable:
            losing_move = index
        judgement = _judge(positions[index], game.rules, move, index == losing_move, allowance) if fair else None
        steps.append(Step(move, before, after, judgement))
    return Review(tuple(steps), losing_move, None if losing_move is None else len(steps) - losing_move)


def _turn_up_played_cards(table: GameState, moves: tuple[Move, ...]) -> None:
    heights = list(map(len, table.piles))
    for move in moves:
        if move.place is not None and move.card:
            heights[move.place] -= 1
            table.piles[move.place][heights[move.place]] = move.card


def _scores_along(positions: list[Position], rules: Rules, allowance: Allowance) -> list[int]:
    """No move improves the best result, so where two positions of a game score alike, all between them do."""

    @cache
    def score(index: int) -> int:
        return best_scores([positions[index]], rules, allowance)[0]

    def after(first: int, last: int) -> list[int]:
        if last - first <= 1 or score(first) == score(last):
            return [score(last)] * (last - first)
        return after(first, (first + last) // 2) + after((first + last) // 2, last)

    return [score(0), *after(0, len(positions) - 1)]


def _judge(position: Position, rules: Rules, move: Move, lost_the_win: bool, allowance: Allowance) -> Judgement:
    lost, exact = chance_given_up(position, rules, move, allowance)
    if lost > MISTAKE_THRESHOLD:
        return Judgement(lost, exact, "mistake")
    return Judgement(lost, exact, "bad-luck" if lost_the_win else "fine")
