"""The value of each move in any game: exact if the effort's budget allows, and otherwise from the network."""

from math import exp
from typing import NamedTuple
from zlib import crc32

from ...errors import TooHardError
from ..allowance import MILLISECOND, QUESTION_STATES, SECOND, Allowance
from ..multisets import count_multisets
from ..view import Values, View
from . import hints, weights


class Budget(NamedTuple):
    """Each method stops at its count or at its work, whichever comes first. Only a crowded layout meets the work."""

    exact_states: int
    exact_work: int
    depth: int  # of the expectimax over the network, in cards that turn up
    estimate_work: int  # for that
    race_work: int  # of it, for another step with the moves that are close to the best
    trials: int  # games that check the best move's chance where there are special cards
    trial_work: int
    search_states: int  # for the cards left after losing moves, where nothing is hidden


BUDGETS = {
    "fast": Budget(
        exact_states=10_000,
        exact_work=15 * MILLISECOND,
        depth=1,
        estimate_work=20 * MILLISECOND,
        race_work=0,
        trials=3,
        trial_work=8 * MILLISECOND,
        search_states=30_000,
    ),
    "normal": Budget(
        exact_states=60_000,
        exact_work=60 * MILLISECOND,
        depth=1,
        estimate_work=50 * MILLISECOND,
        race_work=6 * MILLISECOND,
        trials=6,
        trial_work=16 * MILLISECOND,
        search_states=150_000,
    ),
    "deep": Budget(
        exact_states=2_000_000,
        exact_work=1300 * MILLISECOND,
        depth=2,
        estimate_work=900 * MILLISECOND,
        race_work=200 * MILLISECOND,
        trials=60,
        trial_work=200 * MILLISECOND,
        search_states=2_000_000,
    ),
    "exact": Budget(
        exact_states=30_000_000,
        exact_work=60 * SECOND,
        depth=0,
        estimate_work=0,
        race_work=0,
        trials=0,
        trial_work=0,
        search_states=QUESTION_STATES,
    ),
}

# An exact search that gives up costs as much as fifty estimates, so it is tried only where it is likely to finish. It
# takes about so many states for each multiset that can turn up, times the cube of the cards. That fits the endings of
# 1,700 random levels: one search in seven that is tried gives up, and one in six that would finish is not tried.
_STATES_FACTOR = 0.15

# The network learnt the chances of a player who does not look ahead. One who does wins more, and the more so where
# covered cards show. These are the gains in log-odds, which `python -m benchmarks.train.lift` fits.
_LIFT_PER_HIDDEN, _LIFT_PER_SHOWN = 0.0017, 0.0075

# The network's chances are rounded, so that the cards left and not its noise choose among hopeless moves.
NETWORK_DIGITS = 3
_LEAST_TRIED = 0.01  # A chance that is nearer to 0 or 1 stands as it is.
_SUREST = 0.999  # of a win or of a loss, unless every line that was looked at clears the table


def multisets_to_turn(view: View) -> int:
    """Those of the stock, the spare cards and the next two that lie face down."""
    hidden = min(view.hidden.bit_count(), 2)
    if view.rules.table.is_endless:  # What has been drawn then makes no difference.
        return (1 + view.stock + view.spare) * int(sum(view.unseen) ** hidden)
    return sum(count_multisets(tuple(sorted(view.unseen)), view.stock + view.spare + hidden))


def likely_states(view: View) -> float:
    return _STATES_FACTOR * multisets_to_turn(view) * view.cards**3


def exactly(view: View, effort: str, likely_states: float, allowance: Allowance) -> Values | None:
    budget = BUDGETS[effort]
    if effort != "exact" and likely_states > budget.exact_states:
        return None
    if values := hints.exactly(view, budget.exact_states, budget.exact_work, None, allowance):
        return Values(tuple(min(chance, 1.0) for chance, _ in values), tuple(cards for _, cards in values), True)
    refuse_estimate(effort, "chances")
    return None


def refuse_estimate(effort: str, what: str) -> None:
    if effort == "exact":
        raise TooHardError("too_hard", f"Too much is hidden here for exact {what}. Use deep.", "effort")


def estimated(view: View, effort: str, allowance: Allowance) -> Values:
    budget = BUDGETS[effort]
    values = hints.look_ahead(view, weights.read(), budget.depth, budget.estimate_work, budget.race_work, allowance)
    lift = exp(_LIFT_PER_HIDDEN * view.hidden.bit_count() + _LIFT_PER_SHOWN * view.shown_under_cover)
    if view.rules.table.has_special_moves:
        lift *= _odds_by_trials(view, [chance for chance, _ in values], budget, allowance)
    chances = (_stated(chance, lift) if cards else 1.0 for chance, cards in values)
    return Values(tuple(chances), tuple(cards for _, cards in values), False)


def _odds_by_trials(view: View, chances: list[float], budget: Budget, allowance: Allowance) -> float:
    """The network can misjudge what special cards are worth together. That is much the same after every move."""
    best, seed = max(chances), crc32(view.record + view.unseen)
    if not _LEAST_TRIED < best < 1 - _LEAST_TRIED:
        return 1
    tried = hints.try_out(view, weights.read(), chances.index(best), budget.trials, seed, budget.trial_work, allowance)
    tried = min(max(tried, _LEAST_TRIED), 1 - _LEAST_TRIED)
    return tried / (1 - tried) * (1 - best) / best


def _stated(chance: float, lift: float) -> float:
    return round(min(max(lift * chance / (1 + (lift - 1) * chance), 1 - _SUREST), _SUREST), NETWORK_DIGITS)
