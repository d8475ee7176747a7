"""How wins and points are spread over deals or games."""

from bisect import bisect_left
from collections.abc import Mapping
from itertools import accumulate
from math import sqrt
from typing import TypedDict, cast

PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
_Z_95 = 1.959963984540054
_DIGITS = 3  # With no more significant ones, a job of any size needs few counters.


class Spread(TypedDict):
    """`p25` is the least value that a quarter of them do not exceed, and so on."""

    min: int
    p5: int
    p10: int
    p25: int
    p50: int
    p75: int
    p90: int
    p95: int
    max: int
    mean: float


def wilson_interval(wins: float, games: float, z: float = _Z_95) -> tuple[float, float]:
    centre = (wins + z**2 / 2) / (games + z**2)
    margin = z * sqrt(wins * (games - wins) / games + z**2 / 4) / (games + z**2)
    return (centre - margin if wins else 0.0), (centre + margin if wins < games else 1.0)


def spread_of(counts: Mapping[int, int]) -> Spread | None:
    """From how many there are of each value."""
    values = sorted(value for value in counts if counts[value])
    if not values:
        return None
    up_to = list(accumulate(counts[value] for value in values))
    percentiles = {f"p{each}": values[bisect_left(up_to, each * up_to[-1] / 100)] for each in PERCENTILES}
    mean = sum(value * counts[value] for value in values) / up_to[-1]
    return cast(Spread, {"min": values[0], **percentiles, "max": values[-1], "mean": mean})


def points_key(name: str, points: int) -> str:
    """The counter in a batch's tally for so many points."""
    return f"{name}:{round(points, _DIGITS - len(str(abs(points))))}"


def counts_in(tally: Mapping[str, int], name: str) -> dict[int, int]:
    """A tally's counters that are called `name:NUMBER`, by rising number."""
    prefix = f"{name}:"
    return dict(sorted((int(key.removeprefix(prefix)), n) for key, n in tally.items() if key.startswith(prefix)))


def spread_in(tally: Mapping[str, int], name: str) -> Spread | None:
    return spread_of(counts_in(tally, name))
