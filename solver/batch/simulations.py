"""A batch's simulated games: each row's columns, and their totals."""

from collections import Counter
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any, NotRequired, TypedDict, cast

from ..engines.point_goals import MostPoints
from ..engines.samples import Sample, ends_of
from ..engines.spreads import Spread, counts_in, points_key, spread_in, stars_of, wilson_interval
from ..engines.styles import Player
from ..game.layouts import MOST_STOCK
from ..game.rules import Rules
from ..game.scoring import Scoring
from ..questions.simulating import how_games_ended, simulation_of

CLOSE_COLUMNS = ("close_win_rate", "near_miss_rate", "close_win_rate_by_stock", "near_miss_rate_by_stock")
COLUMNS = (
    "games", "win_rate", "win_rate_ci95", "mean_cards_left",
    "cards_left_histogram", "stock_left_histogram", "win_rate_by_stock",
)  # fmt: skip
POINTS_COLUMN = "simulated_points"  # A row's `points` are the best that can be earned.

_WINNING_POINTS = "winning_points"
_STEPS = ("draws", "close_wins", "near_misses")  # For each of the Ends, what one more card in the stock changes.


class SimulationSummary(TypedDict):
    """All the games of the deals that were simulated, as /v1/simulate gives one deal's. `games` counts them all, and
    the interval allows for the luck of the deals as well as that of the games."""

    player: Player
    deals: int
    games: int
    win_rate: float
    win_rate_ci95: list[float]
    mean_cards_left: float
    cards_left_histogram: dict[str, int]
    stock_left_histogram: dict[str, int]
    win_rate_by_stock: dict[str, float]
    close: NotRequired[int]
    close_win_rate: NotRequired[float]
    near_miss_rate: NotRequired[float]
    close_win_rate_by_stock: NotRequired[dict[str, float]]
    near_miss_rate_by_stock: NotRequired[dict[str, float]]
    points: NotRequired[Spread]
    stars: NotRequired[list[int]]


def simulation_columns(sample: Sample) -> dict[str, Any]:
    simulation = simulation_of(sample)
    columns = {name: getattr(simulation, name) for name in (*COLUMNS, *CLOSE_COLUMNS, "stars")}
    return columns | {"win_rate_ci95": list(simulation.win_rate_ci95), POINTS_COLUMN: simulation.points}


def simulation_tally(sample: Sample, close: int) -> Counter[str]:
    tally = Counter({f"simulated_stock:{len(sample.shorter)}": 1, "simulated_wins_squared": sample.wins**2})
    for score, count in sample.scores.items():
        tally[f"simulated_score:{score}"] = count
    for name, counts in zip(_STEPS, zip(*sample.shorter, ends_of(sample.scores, close), strict=True), strict=True):
        for size, (before, count) in enumerate(pairwise([0, *counts])):
            if count != before:
                tally[f"simulated_{name}:{size}"] = count - before
    for name, totals in (POINTS_COLUMN, sample.points), (_WINNING_POINTS, sample.winning_points):
        for points, count in totals.items():
            tally[points_key(name, points)] = count
    return tally


def most_tally_keys(rules: Rules, scoring: Scoring | None) -> int:
    return rules.table.slots + 5 * MOST_STOCK + (2 * MostPoints.most_tally_keys if scoring else 0)


def _interval(wins: int, wins_squared: int, games: int, deals: int) -> tuple[float, float]:
    """Games of one deal tend to end alike, so they count as fewer: as many as would vary as much (Kish's method)."""
    rate = wins / games
    variance = (wins_squared * deals - wins**2) / games**2 / (deals - 1) if deals > 1 else 0
    effective_games = min(max(rate * (1 - rate) / variance, deals), games) if variance else deals
    return wilson_interval(rate * effective_games, effective_games)


def simulation_totals(tally: Mapping[str, int], player: Player, close: int) -> SimulationSummary | None:
    stocks, scores, *steps = (counts_in(tally, f"simulated_{name}") for name in ("stock", "score", *_STEPS))
    if not stocks:
        return None
    by_stock = (accumulate([each.get(size, 0) for size in range(max(stocks))]) for each in steps)
    deals, ended = sum(stocks.values()), how_games_ended(scores, close, list(zip(*by_stock, strict=True)))
    interval = _interval(ends_of(scores, close).win_rate, tally.get("simulated_wins_squared", 0), ended["games"], deals)
    totals = {"player": player, "deals": deals, **ended, "win_rate_ci95": list(interval)}
    if points := spread_in(tally, POINTS_COLUMN):
        totals |= {"points": points, "stars": stars_of(counts_in(tally, _WINNING_POINTS))}
    return cast(SimulationSummary, totals)
