"""How a simulated player fares over many games of one deal (engines/general/simulator)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..engines.allowance import Allowance
from ..engines.goals import score_histograms
from ..engines.samples import DEFAULT_CLOSE, RATES, ByStock, Sample, cards_to_play, ends_of, spares_by_stock
from ..engines.spreads import Spread, spread_of, stars_of, wilson_interval
from ..engines.styles import Player, read_player
from ..errors import read_count
from ..formats.scorings import read_scoring
from ..game.games import Game, require_game
from ..game.layouts import MOST_STOCK
from ..game.state import count_points
from .solving import ONLY_IF_SET

DEFAULT_PLAYER = "casual"
DEFAULT_GAMES = 1000
MAX_GAMES = 1_000_000


@dataclass(frozen=True, slots=True)
class Simulation:
    """The player is a model, and was not measured on people. The interval is that of chance in so many `games`.

    Each `_by_stock` gives, for each smaller number of cards in the stock, that rate had it been cut there.
    """

    player: Player
    games: int
    win_rate: float
    win_rate_ci95: tuple[float, float]
    mean_cards_left: float
    cards_left_histogram: dict[str, int]
    stock_left_histogram: dict[str, int]
    win_rate_by_stock: dict[str, float]
    close: int
    close_win_rate: float
    near_miss_rate: float
    close_win_rate_by_stock: dict[str, float]
    near_miss_rate_by_stock: dict[str, float]
    points: Spread | None = field(default=None, metadata=ONLY_IF_SET)
    stars: list[int] | None = field(default=None, metadata=ONLY_IF_SET)


def how_games_ended(scores: Mapping[int, int], close: int, shorter: Sequence[Sequence[int]]) -> dict[str, Any]:
    """From how many games had each score, and the Ends with each shorter stock."""
    games, cards_left = sum(scores.values()), sum(score * count for score, count in scores.items() if score > 0)
    ended = {"games": games, "close": close, "mean_cards_left": cards_left / games}
    ended |= {name: count / games for name, count in zip(RATES, ends_of(scores, close), strict=True)}
    by_stock = {
        f"{name}_by_stock": {str(size): ends[place] / games for size, ends in enumerate(shorter)}
        for place, name in enumerate(RATES)
    }
    return ended | score_histograms(dict(sorted(scores.items()))) | by_stock


def simulation_of(sample: Sample) -> Simulation:
    assert sample.by_stock
    return Simulation(
        player=sample.player,
        win_rate_ci95=wilson_interval(sample.wins, sample.games),
        **how_games_ended(sample.scores, sample.by_stock.close, sample.shorter),
        points=spread_of(sample.points),
        stars=stars_of(sample.winning_points) if sample.scoring else None,
    )


def simulate(
    game: Game,
    player: Player | None = None,
    games: int | None = None,
    *,
    scoring: object = None,
    close: int | None = None,
) -> Simulation:
    """Plays from the game's current position, by default a thousand times as the casual player.

    Each game deals any unknown cards afresh. The same question always has the same answer.
    """
    require_game(game)
    player = DEFAULT_PLAYER if player is None else read_player(player)
    games = DEFAULT_GAMES if games is None else read_count("games", games, MAX_GAMES)
    close = DEFAULT_CLOSE if close is None else read_count("close", close, MOST_STOCK, least=0)
    game.require_face_up(game.position)
    position = game.position if game.moves else game.start  # The start's stock has had no reward added.
    by_stock = ByStock(close, spares_by_stock(position) if game.is_dealt and not game.moves else None)
    sample = Sample(cards_to_play(position, game.rules), game.rules, player, by_stock=by_stock)
    if scoring is not None:
        sample.scoring = read_scoring(scoring, game.rules.table)
        sample.earned = count_points(sample.scoring, game.start, game.moves) if game.moves else None
    return simulation_of(sample.play_up_to(games, Allowance.for_question()))
