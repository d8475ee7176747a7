"""How wins and points are spread over deals or games."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from math import sqrt
from typing import Any, NotRequired, TypedDict, cast

PERCENTILES = (5, 10, 25, 50, 75, 90, 95)
STAR_SHARES = (90, 50, 10)  # the per cent of wins that earn one star or more, two or more, and three
Z_95 = 1.959963984540054
_DIGITS = 3  # With no more significant ones, a job of any size needs few counters.
_EXACT = "exact:"  # starts the keys that `round_points` replaces
END = "end:"  # starts the keys, `end:NAME:POINTS`, among which are the true least and most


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
    rounded: NotRequired[list[str]]


def wilson_interval(wins: float, games: float, z: float = Z_95) -> tuple[float, float]:
    centre = (wins + z**2 / 2) / (games + z**2)
    margin = z * sqrt(wins * (games - wins) / games + z**2 / 4) / (games + z**2)
    return (centre - margin if wins else 0.0), (centre + margin if wins < games else 1.0)


def _place_of(percentile: int, up_to: list[int]) -> int:
    return bisect_left(up_to, percentile * up_to[-1] / 100)


def stars_of(wins: Mapping[int, int]) -> list[int]:
    """The points for one, two and three stars, from how many wins earned each total. They differ if the wins do."""
    if not (totals := sorted(wins)):
        return []
    up_to = list(accumulate(wins[total] for total in totals))
    one, two, three = (_place_of(100 - share, up_to) for share in STAR_SHARES)
    two = max(min(two, three - 1), 1)
    return [totals[min(place, len(totals) - 1)] for place in (min(one, two - 1), two, max(three, two + 1))]


def spread_of(counts: Mapping[int, int]) -> Spread | None:
    """From how many there are of each value."""
    values = sorted(value for value in counts if counts[value])
    if not values:
        return None
    up_to = list(accumulate(counts[value] for value in values))
    percentiles = {f"p{each}": values[_place_of(each, up_to)] for each in PERCENTILES}
    mean = sum(value * counts[value] for value in values) / up_to[-1]
    return cast(Spread, {"min": values[0], **percentiles, "max": values[-1], "mean": mean})


def points_key(name: str, points: int) -> str:
    """The counter in a shard's tally for so many points."""
    return f"{_EXACT}{name}:{points}"


def round_points(tally: Counter[str]) -> None:
    """Leaves counters of rounded points, with what it takes to tell the true ends and the true mean."""
    exact = {key: tally.pop(key) for key in [*tally] if key.startswith(_EXACT)}
    for name in {key.split(":")[1] for key in exact}:
        counts = counts_in(exact, _EXACT + name)
        for points, count in counts.items():
            rounded = round(points, _DIGITS - len(str(abs(points))))
            tally.update({f"{name}:{rounded}": count, f"{name}_rounded_off": count * (points - rounded)})
        tally.update({f"{name}_noted": sum(counts.values()), f"{END}{name}:{min(counts)}": 1})
        tally[f"{END}{name}:{max(counts)}"] = 1


def counts_in(tally: Mapping[str, int], name: str) -> dict[int, int]:
    """A tally's counters that are called `name:NUMBER`, by rising number."""
    prefix = f"{name}:"
    return dict(sorted((int(key.removeprefix(prefix)), n) for key, n in tally.items() if key.startswith(prefix)))


def spread_in(tally: Mapping[str, int], name: str) -> Spread | None:
    """Jobs of formats before 4 noted only rounded points, so their ends and their mean are rounded too."""
    counts = counts_in(tally, name)
    if not (spread := spread_of(counts)):
        return None
    figures: dict[str, Any] = {**spread}
    is_long = {figure: abs(value) >= 10**_DIGITS for figure, value in figures.items()}
    is_long["mean"] = is_long["min"] or is_long["max"]
    if tally.get(f"{name}_noted") == (total := sum(counts.values())):
        least, most = min(ends := counts_in(tally, END + name)), max(ends)
        mean = (sum(points * count for points, count in counts.items()) + tally.get(f"{name}_rounded_off", 0)) / total
        figures = {figure: min(max(value, least), most) for figure, value in figures.items()}
        figures |= {"min": least, "max": most, "mean": mean}
        is_long |= dict.fromkeys(figures if least == most else ("min", "max", "mean"), False)
    rounded = [figure for figure in figures if is_long[figure]]
    return cast(Spread, figures | ({"rounded": rounded} if rounded else {}))
