"""Fair hints: the worth of each move to a player who cannot see the stock."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..engines.kernels import expectimax
from ..errors import TooLargeError
from ..game.position import Move, Position
from ..game.rules import Rules, choose
from ..game.table import Game, GameStatus, Table, require_game
from ..machine import free_memory, usable_cores
from . import estimating, fair
from .estimating import Floats, Scores
from .fair import Progress, View
from .reasons import explain
from .sampling import final_scores, sample_scores


class Budget(NamedTuple):
    """Work, never seconds, so that a hint is the same on a busy machine. An expectimax needs under a byte
    of memory for each state of work."""

    exact_states: int
    pooled_states: int
    search_visits: int
    threads: int = 1


BUDGETS = {
    "fast": Budget(4_000_000, 2_400_000, 250_000),
    "normal": Budget(80_000_000, 64_000_000, 800_000),
    "deep": Budget(1_100_000_000, 1_100_000_000, 10_000_000),
}
EFFORTS = (*BUDGETS, "exact")
_REVIEW_BUDGET = Budget(16_000_000, 16_000_000, 600_000)
_MOST_THREADS = 2  # each further one takes a sixth more memory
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
    position, rules = game.position, game.rules
    table = Table(position, rules)
    moves = table.legal_moves()
    if not moves:
        return Hint(table.status(), None, (), True)
    view = View.of(position, rules)
    budget = BUDGETS.get(effort) or _unlimited(view)
    chances, scores = _win_chances(view, budget, progress)
    cards_left = _cards_left(view, budget, chances, scores)
    options = _best_first(
        [
            Option(move, float(chance), float(cards), explain(position, rules, move))
            for move, chance, cards in zip(moves, chances, cards_left, strict=True)
        ]
    )
    return Hint("playing", options[0].move, options, exact=scores is None)


def chance_given_up(position: Position, rules: Rules, move: Move) -> tuple[float, bool]:
    """How much lower this move's win chance is than the best move's, and whether that is exact."""
    moves = Table(position, rules).legal_moves()
    if len(moves) == 1:
        return 0.0, True
    chances, scores = _win_chances(View.of(position, rules), _REVIEW_BUDGET, None)
    made = [legal.column for legal in moves].index(move.column)
    return round(float(chances.max() - chances[made]), 6), scores is None


def _unlimited(view: View) -> Budget:
    available = free_memory()
    for threads in range(min(usable_cores(), _MOST_THREADS), 0, -1):
        needed = fair.memory_needed(view, view.exact_groups, expectimax.LANE_COUNT, threads)
        if needed <= 0.9 * available:
            work = max(fair.work_needed(view, view.exact_groups), BUDGETS["deep"].exact_states)
            return BUDGETS["normal"]._replace(exact_states=work, threads=threads)
    raise TooLargeError(
        "not_enough_memory",
        f"The exact chances need {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB are free. "
        "Give the whole waste if you have it, or use deep.",
        "effort",
    )


def _win_chances(view: View, budget: Budget, progress: Progress | None) -> tuple[Floats, Scores | None]:
    """The chances and, unless they are exact, the sample behind them."""
    if not view.stock:
        return np.asarray(final_scores(view) == 0, float), None
    if fair.work_needed(view, view.exact_groups) <= budget.exact_states:
        return np.array(fair.win_chances(view, view.exact_groups, progress, budget.threads)), None
    scores = sample_scores(view, budget.search_visits)
    if fair.work_needed(view, [view.unseen]) > budget.pooled_states:
        return estimating.correct_sampled(view, scores), scores
    groups = estimating.pool_ranks(view, budget.pooled_states // 2)
    return estimating.correct_pooled(view, scores, groups, np.array(fair.win_chances(view, groups))), scores


def _cards_left(view: View, budget: Budget, chances: Floats, scores: Scores | None) -> Floats:
    if not view.stock:
        return np.asarray(final_scores(view), float)
    if scores is None:
        if 2 * fair.work_needed(view, view.exact_groups) <= budget.exact_states:
            return np.array(fair.expected_cards_left(view, view.exact_groups))
        scores = sample_scores(view, budget.search_visits // 2)
    # A lost game leaves at least one card, and at most all of them.
    return np.clip(estimating.estimate_cards_left(view, scores), 1 - chances, (1 - chances) * view.cards)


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
