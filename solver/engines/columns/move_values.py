"""The value of each move at an effort: exact if the budget allows, and otherwise estimated."""

from typing import NamedTuple

from ...errors import TooLargeError
from ...machine import free_memory, usable_cores
from ..any_layout import move_values as any_layout
from ..view import Progress, Values, View
from . import estimating, exact, expectimax
from .estimating import Width


class Budget(NamedTuple):
    """Work, never seconds, so that a hint is the same on a busy machine."""

    exact_states: int
    chances: Width
    cards_left: Width
    threads: int = 1


BUDGETS = {
    "fast": Budget(1_000_000, Width(1.5e-6, 200_000, 3000, 1, 0.59), Width(4e-6, 100_000, 3000, 1, 0.52)),
    "normal": Budget(16_500_000, Width(1.3e-7, 2_000_000, 12_000, 0.8, 0.42), Width(2e-6, 300_000, 6000, 1, 0.43)),
    "deep": Budget(200_000_000, Width(5e-10, 20_000_000, 100_000, 0.2, 0.35), Width(5e-8, 4_000_000, 30_000, 1, 0.19)),
}
EFFORTS = (*BUDGETS, "exact")
_MOST_EXACT_BYTES = 170_000_000  # within a budget
_SECOND_PASS_SHARE = 4  # the cards left are exact too, if that takes no more than a quarter of the budget
_EXACT_EFFORT_STATES = 2_200_000_000  # the least that its budget counts as
_MOST_THREADS = 2  # each further one takes a sixth more memory


def value_moves(view: View, effort: str, progress: Progress | None = None) -> Values:
    if not view.moves:
        return Values((), (), exact=True)
    if not view.is_golf or not view.stock:
        return any_layout.value_moves(view, effort)
    budget = BUDGETS.get(effort) or _unlimited(view)
    work = exact.work_needed(view) if effort == "exact" else _exact_work(view)
    chances, is_exact = _win_chances(view, budget, work, progress)
    if _SECOND_PASS_SHARE * work <= budget.exact_states:
        return Values(chances, tuple(exact.cards_left(view)), is_exact)
    # A lost game leaves at least one card, and at most all of them.
    cards_left = [
        min(max(cards, 1 - chance), (1 - chance) * view.cards)
        for cards, chance in zip(estimating.cards_left(view, budget.cards_left), chances, strict=True)
    ]
    if progress:
        progress(1)
    return Values(chances, tuple(cards_left), is_exact)


def win_chances(view: View, effort: str) -> tuple[tuple[float, ...], bool]:
    """Those of `value_moves` alone, and whether they are exact."""
    if not view.is_golf or not view.stock:
        chances, _, is_exact = any_layout.value_moves(view, effort)
        return chances, is_exact
    return _win_chances(view, BUDGETS[effort], _exact_work(view), None)


def _exact_work(view: View) -> float:
    work = exact.work_needed(view)
    # It seldom needs a byte a state, and never ten.
    return work if 10 * work <= _MOST_EXACT_BYTES or exact.memory_needed(view) <= _MOST_EXACT_BYTES else float("inf")


def _win_chances(view: View, budget: Budget, work: float, progress: Progress | None) -> tuple[tuple[float, ...], bool]:
    if work <= budget.exact_states:
        return tuple(exact.win_chances(view, progress, budget.threads)), True
    return tuple(estimating.win_chances(view, budget.chances)), False


def _unlimited(view: View) -> Budget:
    available = free_memory()
    for threads in range(min(usable_cores(), _MOST_THREADS), 0, -1):
        needed = exact.memory_needed(view, expectimax.LANE_COUNT, threads)
        if needed <= 0.9 * available:
            work = max(exact.work_needed(view), _EXACT_EFFORT_STATES)
            return BUDGETS["deep"]._replace(exact_states=work, threads=threads)
    raise TooLargeError(
        "not_enough_memory",
        f"The exact chances need {needed / 1e9:,.1f} GB of memory, and {available / 1e9:,.1f} GB are free. "
        "Give the whole waste if you have it, or use deep.",
        "effort",
    )
