"""The points that each move can be expected to bring a player who cannot see hidden cards."""

from typing import NamedTuple

from ...game.scoring import Earned, Scoring
from ..allowance import MILLISECOND, Allowance
from ..knowledge import Knowledge
from ..rewards import rewards_of
from ..styles import points_hunter
from ..view import ExpectedPoints, View
from . import hints, move_values, simulator

_HOPE = 3  # An estimate is rougher than a chance's, so the exact search is tried with so many times the likely states.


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
    if effort != "exact" and move_values.likely_states(view) > _HOPE * budget.exact_states:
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
    budget, began = _BUDGETS[effort], allowance.spent

    def points(games: int) -> tuple[float, ...]:
        return tuple(table.points_after(move, points_hunter(), games, allowance) for move in view.moves)

    first = points(1)  # It shows how many games the work allows.
    games = min(budget.games, budget.work // (allowance.spent - began))
    return ExpectedPoints(points(games) if games > 1 else first, exact=False)
