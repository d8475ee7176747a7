"""How a game counts points. Lines are counted here, so nothing here may use a kernel."""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple, NotRequired, TypedDict, cast

from ..errors import InputError
from .cards import SUITS, Card
from .layouts import Layout
from .position import Move, Position

MOST_POINTS = 10**9  # won or lost in one game, so that any two totals fit in 32 bits


class ScoringJson(TypedDict):
    """Whole numbers, each field optional."""

    run: NotRequired[list[int]]
    step: NotRequired[int]
    slots: NotRequired[dict[str, int]]
    ranks: NotRequired[dict[str, int]]
    peaks: NotRequired[list[int]]
    draw: NotRequired[int]
    win: NotRequired[int]
    stock_card: NotRequired[int]


@dataclass(frozen=True)
class Scoring:
    """formats/scorings.py makes one from what users give. `slots` and `ranks` are pairs of a number and its points."""

    run: tuple[int, ...] = (0,)
    step: int = 0
    slots: tuple[tuple[int, int], ...] = ()
    ranks: tuple[tuple[int, int], ...] = ()
    peaks: tuple[int, ...] = ()
    draw: int = 0
    win: int = 0
    stock_card: int = 0

    def for_card_of_run(self, before: int) -> int:
        """For the card that follows so many in its run."""
        past_the_list = max(before - len(self.run) + 1, 0)
        return self.run[before - past_the_list] + self.step * past_the_list

    def for_peak(self, before: int) -> int:
        return self.peaks[before] if before < len(self.peaks) else 0

    def to_json(self) -> ScoringJson:
        written: dict[str, Any] = {
            "run": list(self.run),
            "slots": {str(slot): points for slot, points in self.slots},
            "ranks": {str(Card(rank)): points for rank, points in self.ranks},
            "peaks": list(self.peaks),
        }
        given = {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}
        return cast(ScoringJson, {name: written.get(name, value) for name, value in given.items()})


NAMED_SCORINGS = {"microsoft": Scoring(run=(100,), step=200, peaks=(500, 1000, 5000))}


class Earned(NamedTuple):
    """How a game stands after some moves."""

    points: int = 0
    run: int = 0  # the cards played since the last draw


NOTHING_EARNED = Earned()


@lru_cache(256)
def peaks_of(layout: Layout) -> frozenset[int]:
    """The slots that cover nothing."""
    return frozenset(range(layout.slots)).difference(*layout.above)


@lru_cache(256)
def check_scoring(scoring: Scoring, layout: Layout) -> None:
    """Refuses a scoring that names a slot which the layout lacks, or under which a game of it could overflow."""
    for slot, _ in scoring.slots:
        if slot >= layout.slots:
            detail = f"There is no slot {slot}: this layout's slots count from 0 to {layout.slots - 1}."
            raise InputError("invalid_scoring", detail, "scoring.slots")
    # A run starts again after a draw, so each card counts as the dearest of the first so many.
    run = list(accumulate((abs(scoring.for_card_of_run(before)) for before in range(layout.slots)), max))
    most = {
        "step" if run[-1] > max(map(abs, scoring.run)) else "run": sum(run),
        "slots": sum(abs(points) for _, points in scoring.slots),
        "ranks": sum(abs(points) for _, points in scoring.ranks) * len(SUITS) * layout.decks,
        "peaks": sum(map(abs, scoring.peaks[: len(peaks_of(layout))])),
        "draw": abs(scoring.draw) * layout.longest_stock,
        "win": abs(scoring.win),
        "stock_card": abs(scoring.stock_card) * layout.longest_stock,
    }
    if (total := sum(most.values())) > MOST_POINTS:
        detail = f"It could overflow: a game might win or lose {total:,} points, and the limit is {MOST_POINTS:,}."
        raise InputError("invalid_scoring", detail, f"scoring.{max(most, key=most.__getitem__)}")


def count_points(scoring: Scoring, start: Position, moves: Iterable[Move], earned: Earned = NOTHING_EARNED) -> Earned:
    """`moves` are legal and in full, as a game has them. A peak that is gone at the start counts as cleared."""
    layout, (points, run) = start.layout, earned
    heights, stock = list(map(len, start.piles)), len(start.stock)
    for_slot, for_rank, peaks = dict(scoring.slots), dict(scoring.ranks), peaks_of(layout)
    peaks_cleared = sum(not heights[slot] for slot in peaks)  # A column's peak is its first slot.
    for move in moves:
        if move.place is None:
            points, run, stock = points + scoring.draw, 0, stock - 1
            continue
        heights[move.place] -= 1
        slot = move.place + heights[move.place] * layout.columns
        points += scoring.for_card_of_run(run) + for_slot.get(slot, 0) + for_rank.get(cast(Card, move.card).rank, 0)
        run += 1
        if slot in peaks:
            points, peaks_cleared = points + scoring.for_peak(peaks_cleared), peaks_cleared + 1
            if peaks_cleared == len(peaks):
                points += scoring.win + scoring.stock_card * stock
    return Earned(points, run)
