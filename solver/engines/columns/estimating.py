"""Estimates for positions that are too large to value exactly, from the corridor (kernels/corridor.pyx)."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from math import exp, log, sqrt
from queue import Empty, SimpleQueue
from statistics import fmean
from typing import NamedTuple

from ...game.cards import RANKS
from ..records import MAX_STOCK
from ..view import View
from . import corridor
from .draws import count_multisets

_AS_GOOD_AS_LOST = 0.0003  # below this the differences between moves are rounding, and the score should decide
_LEAST_DOUBT = 0.005
_MOST_MAKEUP = 1.5  # in log-odds
_MOST_STATES_KEPT = 2_000_000  # a corridor that may have grown past this is not kept for the next hint

_idle: "SimpleQueue[corridor.Corridor]" = SimpleQueue()


class Width(NamedTuple):
    """How much of the game a corridor takes in. It counts work, never seconds."""

    least_worth: float  # of a state that is kept
    most_states: int  # in one turn; each takes two bytes
    most_multisets: int  # in one turn; beyond that, ranks are pooled
    trust: float  # in the pooled values outside. A wide corridor does better by its own.
    # A corridor errs low, in proportion to the doubt that it leaves outside. benchmarks/calibrate.py fits this.
    makeup: float


class Estimate(NamedTuple):
    values: list[float]  # by move, from 0 to 1, before any makeup
    left_out: float  # the doubt outside the corridor, against that about the moves


def win_chances(view: View, width: Width) -> list[float]:
    chances = made_up_chances(estimate(view, width, count_cleared=False), width.makeup)
    return chances if max(chances) >= _AS_GOOD_AS_LOST else [0.0] * len(chances)


def cards_left(view: View, width: Width) -> list[float]:
    """Under play for the lowest score."""
    return made_up_cards(view, estimate(view, width, count_cleared=True), width.makeup)


def made_up_chances(found: Estimate, makeup: float) -> list[float]:
    """One factor on the odds, so the moves keep their order."""
    factor = exp(min(makeup * found.left_out, _MOST_MAKEUP))
    return [factor * chance / (1 + (factor - 1) * chance) for chance in found.values]


def made_up_cards(view: View, found: Estimate, makeup: float) -> list[float]:
    gain = makeup * found.left_out * min(view.stock / MAX_STOCK, 1)
    return [max(cards - gain * sqrt(cards), 0) for cards in (view.cards * (1 - cleared) for cleared in found.values)]


def estimate(view: View, width: Width, *, count_cleared: bool) -> Estimate:
    if (turns := view.stock / MAX_STOCK) > 1:  # more of them than Golf has, for the same cost
        width = width._replace(
            least_worth=width.least_worth * turns**2, most_multisets=int(width.most_multisets / turns**2)
        )
    record, moves = view.sorted_by_height(tallest_first=True)
    given = (
        record,
        view.rules,
        view.unseen[: len(RANKS)],
        _groups(view, width.most_multisets),
        view.stock,
        bytes(moves),
    )
    with _borrowed_corridor(keep=width.most_states <= _MOST_STATES_KEPT) as kernel:
        values, lost = kernel.estimate(*given, count_cleared, width.least_worth, width.most_states, width.trust)
    doubt = fmean(sqrt(pooled * (1 - pooled)) for _, pooled in values)
    return Estimate([counted for counted, _ in values], lost / (doubt + _LEAST_DOUBT))


@contextmanager
def _borrowed_corridor(*, keep: bool) -> Iterator["corridor.Corridor"]:
    """There are only ever as many as have been in use at once."""
    try:
        kernel = _idle.get_nowait()
    except Empty:
        kernel = corridor.Corridor()
    yield kernel
    if keep:
        _idle.put(kernel)


def _groups(view: View, most_multisets: int) -> bytes:
    """Each rank's group. The ranks with the most cards come first, which is fastest, and any pool comes last."""
    unseen = view.unseen_by_rank
    counted = list(unseen)

    def is_too_many() -> bool:
        sizes = [unseen[rank] for rank in counted]
        return max(count_multisets((*sorted(sizes), sum(view.unseen) - sum(sizes)), view.stock - 1)) > most_multisets

    if is_too_many():
        counted.sort(key=lambda rank: -_worth_of_counting(view, rank))
        while is_too_many():
            counted.pop()
    counted.sort(key=lambda rank: -unseen[rank])
    return bytes(counted.index(rank) if rank in counted else len(counted) * (rank in unseen) for rank in RANKS)


def _worth_of_counting(view: View, top: int) -> float:
    """How little the table can do without this rank, for what counting it costs."""
    table = Counter(b"".join(view.columns))
    supply = table + Counter(view.unseen_by_rank)
    waiting = [rank for rank in table if view.rules.fits(rank, top)]
    takers = {rank: sum(cards for other, cards in supply.items() if view.rules.fits(rank, other)) for rank in waiting}
    return sum(table[rank] / takers[rank] ** 2 for rank in waiting) / log(view.unseen_by_rank[top] + 1)
