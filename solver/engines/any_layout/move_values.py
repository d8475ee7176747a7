"""The value of each move in a game that Golf's own hint kernels do not take."""

from math import exp
from typing import NamedTuple
from zlib import crc32

from ...errors import TooHardError
from .. import scoring
from ..columns.draws import count_multisets
from ..view import Values, View
from . import hints, solver


class Budget(NamedTuple):
    exact_states: int
    playouts: int  # for all moves together
    search_states: int  # for the cards left of lost moves, where nothing is hidden


BUDGETS = {
    "fast": Budget(10_000, 2500, 30_000),
    "normal": Budget(60_000, 8000, 150_000),
    "deep": Budget(2_000_000, 60_000, 2_000_000),
    "exact": Budget(30_000_000, 0, scoring.QUESTION_STATES),
}
# Who follows the hints does better than the playouts' player: by this much in log-odds, and less in the last cards.
# Where the whole table shows, there is more to plan, and the gain grows with every card. They were fitted on TriPeaks
# and on 8x5 under golf-c. benchmarks/following.py measures how the chances then hold.
_MAKEUP = 0.38
_LAST_CARDS = 14
_OPEN_MAKEUP = 0.035  # for each card
_MOST_OPEN_CARDS = 40
_STATES_FOR_A_MULTISET = 0.25  # and a card; seldom fewer


def value_moves(view: View, effort: str) -> Values:
    budget = BUDGETS[effort]
    if not view.stock and not view.hidden:
        return _by_search(view, budget)
    if effort == "exact" or _least_states(view) <= budget.exact_states:
        if values := hints.exactly(view, budget.exact_states):
            return Values(tuple(min(chance, 1.0) for chance, _ in values), tuple(cards for _, cards in values), True)
        if effort == "exact":
            raise TooHardError("too_hard", "Too much is hidden here for exact chances. Use deep.", "effort")
    return _by_playouts(view, budget)


def _least_states(view: View) -> float:
    turned = view.stock + min(view.hidden.bit_count(), 2)
    return _STATES_FOR_A_MULTISET * view.cards * sum(count_multisets(tuple(sorted(view.unseen)), turned))


def _by_playouts(view: View, budget: Budget) -> Values:
    seed = crc32(view.record + view.unseen)
    values = hints.by_playouts(view, budget.playouts // max(len(view.moves), 2), seed)
    if view.rules.table.face_down:
        factor = exp(_MAKEUP * min(view.cards / _LAST_CARDS, 1))
    else:
        factor = exp(_OPEN_MAKEUP * min(view.cards, _MOST_OPEN_CARDS))
    chances = tuple(factor * won / (1 + (factor - 1) * won) for won, _ in values)
    return Values(chances, tuple(cards for _, cards in values), False)


def _by_search(view: View, budget: Budget) -> Values:
    """Each verdict is proven. The cards left after a losing move are the fewest found within the budget."""
    positions = [view.record_after(move) for move in view.moves]
    if view.frame.is_tuned:
        scores = scoring.best_scores(b"".join(positions), view.rules).tolist()
    else:
        lost = scoring.best_scores(b"".join(positions), view.rules, verdict_only=True)
        searcher, states = solver.Solver(view.frame, view.rules), budget.search_states // max(sum(lost), 1)
        scores = [
            is_lost and searcher.best_found(each, 1, states) for each, is_lost in zip(positions, lost, strict=True)
        ]
    return Values(tuple(float(score == 0) for score in scores), tuple(map(float, scores)), True)
