"""Whether a deal has the rates that are asked for. A find must be sure that it has, and a check that it has not."""

from collections.abc import Iterator
from itertools import count
from math import sqrt

from ..engines.allowance import Allowance
from ..engines.samples import Sample, ends_of
from ..engines.spreads import wilson_interval
from ..files.expectations import Range
from ..questions.grading import GAMES

NARROWEST_RANGE = 0.01  # for a find. Half as wide would take four times the games.

# In standard deviations. Chance fails a check of a rate that lies at a range's very end about once in 100,000 times.
_SURE, _BEYOND_CHANCE = 3, 4.5
_MOST_CHECKED = 32 * GAMES


def _hits(sample: Sample, close: int, rate: Range) -> int:
    hits: int = getattr(ends_of(sample.scores, close), rate.name)
    return hits


def share_of(sample: Sample, close: int, rate: Range) -> float:
    return _hits(sample, close, rate) / sample.games


def _doublings(games: int) -> Iterator[int]:
    return (games * 2**times for times in count())


def surely_has(ranges: tuple[Range, ...], close: int, sample: Sample, allowance: Allowance) -> bool:
    """Plays until each whole interval lies within its range. The best of many lucky samples would not hold up."""
    # Most deals are far from the ranges, and a few games show it.
    for games in (GAMES // 16, GAMES // 4):
        sample.play_up_to(games, allowance)
        if any(is_outside(rate, close, sample, _SURE) for rate in ranges):
            return False
    sample.play_up_to(GAMES, allowance)
    if not all(rate.low <= share_of(sample, close, rate) <= rate.high for rate in ranges):  # The row shows these.
        return False
    for rate in ranges:
        for games in _doublings(sample.games):
            low, high = wilson_interval(_hits(sample.play_up_to(games, allowance), close, rate), games, _SURE)
            if rate.low <= low and high <= rate.high:
                break
            # Another deal is cheaper than settling one that lies this near an end.
            if high < rate.low or low > rate.high or high - low < (rate.high - rate.low) / 2:
                return False
    return True


def is_outside(rate: Range, close: int, sample: Sample, deviations: float) -> bool:
    low, high = wilson_interval(_hits(sample, close, rate), sample.games, deviations)
    return high < rate.low or low > rate.high


def surely_lacks(rate: Range, close: int, sample: Sample, least_games: int, allowance: Allowance) -> bool:
    """Plays until the rate is outside beyond any chance, or is too near for the most games to tell."""
    below, above = ((_SURE + _BEYOND_CHANCE) * sqrt(end * (1 - end) / _MOST_CHECKED) for end in (rate.low, rate.high))
    for games in _doublings(max(sample.games, least_games, GAMES)):
        if is_outside(rate, close, sample.play_up_to(games, allowance), _BEYOND_CHANCE):
            return True
        low, high = wilson_interval(_hits(sample, close, rate), games, _SURE)
        if games >= _MOST_CHECKED or (rate.low - below <= low and high <= rate.high + above):
            break
    return False
