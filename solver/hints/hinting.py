"""Fair hints: the worth of each move to a player who cannot see the stock."""

from dataclasses import dataclass, field

from ..engines.columns.move_values import EFFORTS, value_moves, win_chances
from ..engines.view import Progress, Values, View
from ..game.position import Move, Position
from ..game.rules import Rules, choose
from ..game.state import Game, GameState, GameStatus, require_game
from .reasons import explain

_TIE = 1e-6


@dataclass(frozen=True, slots=True)
class Option:
    move: Move = field(metadata={"flatten": True})
    win_chance: float
    expected_cards_left: float
    reason: str


@dataclass(frozen=True, slots=True)
class Hint:
    """Every legal move, best first."""

    status: GameStatus
    best: Move | None
    options: tuple[Option, ...]
    exact: bool


def hint(game: Game, effort: str = "normal", *, progress: Progress | None = None) -> Hint:
    """Every legal move, best first. `effort` is "fast", "normal", "deep", or "exact" for no limit but memory.

    `progress` is called with the share of a long computation that is done.
    """
    require_game(game)
    effort = choose("effort", effort, EFFORTS)
    return hint_from(game, value_moves(View.of(game.position, game.rules), effort, progress))


def hint_from(game: Game, values: Values) -> Hint:
    """`values` may have been worked out for any game with the same view."""
    table = GameState(game.position, game.rules)
    options = _best_first(
        [
            Option(move, chance, cards, explain(game.position, game.rules, move))
            for move, chance, cards in zip(table.legal_moves(), values.chances, values.cards_left, strict=True)
        ]
    )
    return Hint(table.status(), options[0].move if options else None, options, values.exact)


def chance_given_up(position: Position, rules: Rules, move: Move) -> tuple[float, bool]:
    """How much lower this move's win chance is than the best move's, and whether that is exact.

    These are the chances of a `normal` hint, so that following one is never a mistake.
    """
    moves = GameState(position, rules).legal_moves()
    if len(moves) == 1:
        return 0.0, True
    chances, is_exact = win_chances(View.of(position, rules), "normal")
    made = [legal.place for legal in moves].index(move.place)
    return round(max(chances) - chances[made], 6), is_exact


def _best_first(options: list[Option]) -> tuple[Option, ...]:
    """Ties go to the fewest cards left, then to the order given: plays by column, then the draw."""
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
