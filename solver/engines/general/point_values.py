"""The points that each move can be expected to bring a player who cannot see hidden cards."""

from typing import NamedTuple

from ...game.scoring import Earned, Scoring
from ..allowance import MILLISECOND, Allowance
from ..knowledge import Knowledge
from ..rewards import rewards_of
from ..styles import points_hunter
from ..view import ExpectedPoints, View
from . import hints, move_values, simulator

_RUNS_PER_STATE = 2  # The length of its run makes one state several.
_FIRST_GAMES = 8


class Budget(NamedTuple):
    games: int  # after each move
    work: int  # for all of those


_BUDGETS = {
    "fast": Budget(300, 10 * MILLISECOND),
    "normal": Budget(2000, 30 * MILLISECOND),
    "deep": Budget(30_000, 400 * MILLISECOND),
}


def exactly(view: View, scoring: Scoring, earned: Earned, effort: str, allowance: Allowance) -> ExpectedPoints | None:
    budget, rewards = move_values.BUDGETS[effort], rewards_of(scoring, view.rules.table)
    if effort != "exact" and _RUNS_PER_STATE * move_values.likely_states(view) > budget.exact_states:
        return None
    found = hints.exactly(view, budget.exact_states, budget.exact_work, rewards, allowance)
    return ExpectedPoints(tuple(earned.points - cost for _, cost in found), exact=True) if found else None


def estimated(view: View, scoring: Scoring, earned: Earned, effort: str, allowance: Allowance) -> ExpectedPoints:
    """Each move is played out on the same deals of the unseen cards, so that little luck comes between them."""
    move_values.refuse_estimate(effort, "points")
    cards = Knowledge(
        view.rules, view.record, bytes(view.stock), bytes(view.spare), view.counters, view.hidden, view.unseen, b""
    )
    table = simulator.Table(cards, view.frame, view.rules, rewards_of(scoring, view.rules.table), earned)
    budget, began, totals = _BUDGETS[effort], allowance.spent, [0] * len(view.moves)
    games, more = 0, _FIRST_GAMES
    while more > 0:
        for place, move in enumerate(view.moves):
            _, points, _ = table.play(points_hunter(), range(games, games + more), move, None, allowance)
            totals[place] += sum(memoryview(points).cast("i"))
        games += more
        affordable = games * budget.work // (allowance.spent - began)
        more = min(budget.games, affordable, 16 * games) - games
    return ExpectedPoints(tuple(total / games for total in totals), exact=False)
