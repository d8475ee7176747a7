"""Fair hints: the worth of each move to a player who cannot see the stock."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.records import line_of
from ..engines.view import EFFORTS, ExpectedPoints, Progress, Run, Values, View
from ..formats.scorings import check_run, read_earned, read_scoring
from ..game.choices import choose
from ..game.games import Game, require_game
from ..game.moves import Move
from ..game.position import GameStatus, Position
from ..game.rules import Rules
from ..game.state import GameState, count_points
from ..machine import free_memory
from .reasons import explain_moves

_TIE = 1e-6


@dataclass(frozen=True, slots=True)
class Option:
    move: Move = field(metadata={"flatten": True})
    win_chance: float
    expected_cards_left: float
    reason: str
    expected_points: float | None = field(default=None, metadata={"optional": True})


@dataclass(frozen=True, slots=True)
class Hint:
    """Every legal move, best first. There is no `best` where stopping earns more points than any move."""

    is_for_players = True

    status: GameStatus
    best: Move | None
    options: tuple[Option, ...]
    exact: bool


class Appraisal(NamedTuple):
    """All of a hint that takes a search."""

    values: Values
    runs: list[Run]
    points: ExpectedPoints | None = None
    stopping_points: int = 0


def hint(
    game: Game,
    effort: str = "normal",
    *,
    scoring: object = None,
    points: int | None = None,
    run: int | None = None,
    progress: Progress | None = None,
) -> Hint:
    """Every legal move, best first. `effort` is "fast", "normal", "deep", or "exact" for no limit but memory.

    With a `scoring`, the best move is that with the most expected points. If the game was joined midway, `points` is
    the total that it had there, and `run` the cards that had been played since the last draw.
    `progress` is called with the share of a long computation that is done.
    """
    require_game(game)
    view = view_of(game, scoring, points, run)
    effort = choose("effort", effort, (*EFFORTS, "exact"))
    allowance = Allowance(work=float("inf"), memory=free_memory()) if effort == "exact" else Allowance.for_question()
    return hint_from(game, appraise(view, effort, allowance, progress))


def view_of(game: Game, scoring: object, points: object, run: object) -> View:
    game.require_face_up(game.position)
    view = View.of(game.position, game.rules)
    read = None if scoring is None else read_scoring(scoring, game.rules.table)
    at_start = read_earned(game.rules.table, read, points, run)
    if not read:
        return view
    check_run(game.start, at_start)
    return replace(view, scoring=read, earned=count_points(read, game.start, game.moves, at_start))


def appraise(view: View, effort: str, allowance: Allowance, progress: Progress | None = None) -> Appraisal:
    if not view.moves:
        return Appraisal(Values((), (), exact=True), [])
    engine = engine_for(view.rules)
    found = Appraisal(engine.move_values(view, effort, allowance, progress), engine.longest_runs(view, allowance))
    if not (view.scoring and view.earned):
        return found
    points = engine.expected_points(view, view.scoring, view.earned, effort, allowance)
    return found._replace(points=points, stopping_points=view.earned.points)


def hint_from(game: Game, appraisal: Appraisal) -> Hint:
    """The appraisal may have been made for any game with the same view. This does no search."""
    table, values = GameState(game.position, game.rules), appraisal.values
    moves = table.legal_moves()
    reasons = explain_moves(game.position, game.rules, moves, appraisal.runs)
    options = _best_first(list(map(Option, moves, values.chances, values.cards_left, reasons)))
    if not (points := appraisal.points):
        return Hint(table.status(), options[0].move if options else None, options, values.exact)
    expected = {move: round(float(each), 2) for move, each in zip(moves, points.by_move, strict=True)}
    scored = (replace(option, expected_points=expected[option.move]) for option in options)
    options = tuple(sorted(scored, key=lambda option: -expected[option.move]))
    stops = expected[options[0].move] < appraisal.stopping_points
    return Hint(table.status(), None if stops else options[0].move, options, values.exact and points.exact)


def chance_given_up(position: Position, rules: Rules, move: Move, allowance: Allowance) -> tuple[float, bool]:
    """How much lower this move's win chance is than the best move's, and whether that is exact.

    These are the chances of a `normal` hint, so that following one is never a mistake.
    """
    moves = GameState(position, rules).legal_moves()
    if len(moves) == 1:
        return 0.0, True
    chances, is_exact = engine_for(rules).win_chances(View.of(position, rules), "normal", allowance)
    made = line_of(moves, rules.table).index(line_of([move], rules.table))
    return round(max(chances) - chances[made], 6), is_exact


def _best_first(options: list[Option]) -> tuple[Option, ...]:
    """Ties go to the fewest cards left, then to the order given: plays by column, taps, the draw, and held cards."""
    ranked = []
    while options:
        top_chance = max(option.win_chance for option in options)
        tied = [option for option in options if option.win_chance >= top_chance - _TIE]
        fewest = min(option.expected_cards_left for option in tied)
        # Single precision blurs a mean of up to 35 cards more than it does a chance.
        best = next(option for option in tied if option.expected_cards_left <= fewest + 10 * _TIE)
        options.remove(best)
        ranked.append(Option(best.move, round(best.win_chance, 6), round(best.expected_cards_left, 4), best.reason))
    return tuple(ranked)
