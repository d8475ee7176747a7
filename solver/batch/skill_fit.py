"""The skill whose crowd wins some levels as often as a studio's players did.

Rough games at every skill show how fast each level's win rate grows with skill. Other games then give the rates
themselves, and the best skill is that at which the misses, weighted by that growth, cancel out. Its interval has the
skills at which chance could explain what is left. No game serves twice, so luck in the games cannot bias the fit.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from math import fsum, sqrt
from operator import mul
from typing import NamedTuple

from ..engines.allowance import Allowance
from ..engines.samples import Sample
from ..engines.spreads import Z_95
from ..engines.styles import BEST_SKILL

SURE = 3.3  # standard deviations, which chance passes once in a thousand times

_ROUGH_STEP, _STEP = 20, 10  # between the skills that are played
_ROUGH_GAMES, _GAMES = (300, 3000), (1000, 40_000)  # the fewest and the most, as far as the work allows
_PROBE_GAMES = 16
_SHARE_OF_WORK = 0.85
_HALF_TRUSTED = 0.02  # a misfit of seven points, at a win rate of a half

Rates = Callable[[int], list[float]]  # of each level, at a skill


class Level(NamedTuple):
    sample: Sample  # It is only copied, and so has no games.
    plays: int
    wins: int

    def win_rate_at(self, skill: int, games: int, series: int, allowance: Allowance) -> float:
        """Each series has games of its own, and none that a simulation plays."""
        sample = replace(self.sample, player=skill, first=(series + 1) << 32)
        return sample.play_up_to(games, allowance).win_rate


class Miss(NamedTuple):
    """How a level's own win rate differs from the crowd's."""

    expected: float
    off_by: float
    variance: float  # of one game's outcome
    chance: float  # the variance that luck in the plays and in the games gives to `off_by`

    @property
    def deviations(self) -> float:
        return self.off_by / sqrt(self.chance)


class Fit(NamedTuple):
    skill: int
    interval: tuple[int, int]
    misses: list[Miss]
    pull: float  # towards a higher skill, in standard deviations. It is large only at an end of the scale.

    @property
    def is_beyond_chance(self) -> bool:
        """By the chi-squared test, in Wilson and Hilferty's form."""
        freedom = max(len(self.misses) - 1, 1)
        spread = 2 / (9 * freedom)
        mean_square = fsum(miss.deviations**2 for miss in self.misses) / freedom
        return bool(mean_square ** (1 / 3) > 1 - spread + SURE * sqrt(spread))

    @property
    def typical_miss(self) -> float:
        """The root mean square of the misses, without the part that is chance."""
        return sqrt(max(fsum(miss.off_by**2 - miss.chance for miss in self.misses) / len(self.misses), 0))


def fit_skill(levels: Sequence[Level], allowance: Allowance) -> Fit:
    rough_games, games = _games_within(levels, allowance)
    rough = _rates(levels, _ROUGH_STEP, rough_games, 0, allowance)
    skill = _nearest_skill(levels, rough, rough_games)
    lower, higher = rough(max(skill - _ROUGH_STEP, 0)), rough(min(skill + _ROUGH_STEP, BEST_SKILL))
    own_growth, rough_rates = [more - less for less, more in zip(lower, higher, strict=True)], rough(skill)
    rates, misfit = _rates(levels, _STEP, games, len(levels), allowance), 0.0

    def misses_at(skill: int) -> list[Miss]:
        return list(map(_miss, levels, rates(skill), games))

    def pull_at(skill: int) -> float:
        weighed = [
            (grows * miss.off_by / (noise := miss.chance + misfit * usual), grows**2 / noise)
            for grows, miss, usual in zip(growth, misses_at(skill), variances, strict=True)
        ]
        return fsum(pull for pull, _ in weighed) / (sqrt(fsum(weight for _, weight in weighed)) or 1)

    for _ in range(2):  # The second fit allows for how badly the first one fits.
        variances = [miss.variance for miss in misses_at(skill)]
        growth = _steadied(own_growth, rough_rates, misfit)
        skill = _root(pull_at, skill)
        misfit = _misfit(misses_at(skill))
    low, high = (_last_within(pull_at, skill, step) for step in (-1, 1))
    return Fit(skill, (low, high), misses_at(skill), pull_at(skill))


def _games_within(levels: Sequence[Level], allowance: Allowance) -> tuple[list[int], list[int]]:
    """The rough games of each level at each skill, and the others. Every skill may have to be played."""
    costs = []
    for level in levels:
        spent = allowance.spent
        level.win_rate_at(BEST_SKILL, _PROBE_GAMES, 0, allowance)
        costs.append((allowance.spent - spent) / _PROBE_GAMES)
    rough = [min(max(level.plays, _ROUGH_GAMES[0]), _ROUGH_GAMES[1]) for level in levels]
    games = [min(max(4 * level.plays, _GAMES[0]), _GAMES[1]) for level in levels]
    rough_skills, skills = (BEST_SKILL // step + 1 for step in (_ROUGH_STEP, _STEP))
    work = rough_skills * fsum(map(mul, costs, rough)) + skills * fsum(map(mul, costs, games))
    share = min(_SHARE_OF_WORK * (allowance.work - allowance.spent) / work, 1)
    return [max(int(share * each), 1) for each in rough], [max(int(share * each), 1) for each in games]


def _rates(levels: Sequence[Level], step: int, games: list[int], series: int, allowance: Allowance) -> Rates:
    """A skill is played only when it is needed. Those between the steps are in proportion."""

    @cache
    def played(skill: int) -> list[float]:
        return [each.win_rate_at(skill, games[at], series + at, allowance) for at, each in enumerate(levels)]

    def rates(skill: int) -> list[float]:
        past = skill % step
        below, above = played(skill - past), played(skill + -past % step)
        return [low + past / step * (high - low) for low, high in zip(below, above, strict=True)]

    return rates


def _miss(level: Level, expected: float, games: int) -> Miss:
    pooled = (level.wins + expected * games + 0.5) / (level.plays + games + 1)
    variance = pooled * (1 - pooled)
    return Miss(expected, level.wins / level.plays - expected, variance, variance * (1 / level.plays + 1 / games))


def _nearest_skill(levels: Sequence[Level], rates: Rates, games: list[int]) -> int:
    noises = [_miss(*each).chance for each in zip(levels, rates(BEST_SKILL // 2), games, strict=True)]

    def distance(skill: int) -> float:
        misses = map(_miss, levels, rates(skill), games)
        return fsum(miss.off_by**2 / noise for miss, noise in zip(misses, noises, strict=True))

    return min(range(0, BEST_SKILL + 1, _STEP), key=distance)


def _steadied(growth: list[float], rates: list[float], misfit: float) -> list[float]:
    """Which levels reward skill is partly a quirk of the model. So each also gets its share of the usual growth,
    and its own counts for less the worse the model fits."""
    variances = [rate * (1 - rate) for rate in rates]
    usual = max(fsum(growth), 0) / (fsum(variances) or 1)
    return [
        own / (1 + misfit / _HALF_TRUSTED) + usual * variance for own, variance in zip(growth, variances, strict=True)
    ]


def _root(pull_at: Callable[[int], float], skill: int) -> int:
    step = 1 if pull_at(skill) > 0 else -1
    while 0 <= skill + step <= BEST_SKILL and step * pull_at(skill) > 0:
        skill += step
    return min(skill, min(max(skill - step, 0), BEST_SKILL), key=lambda each: abs(pull_at(each)))


def _last_within(pull_at: Callable[[int], float], skill: int, step: int) -> int:
    """It is rounded outwards, as the true end lies between two whole skills."""
    while 0 <= skill + step <= BEST_SKILL and -step * pull_at(skill) <= Z_95:
        skill += step
    return skill


def _misfit(misses: list[Miss]) -> float:
    """How far levels differ from the model beyond chance, as a share of a game's variance (Williams's method).

    Few levels show little of that, so it is raised by Student's factor, in Cornish and Fisher's series.
    """
    if not (freedom := len(misses) - 1):
        return 0
    excess = fsum(miss.deviations**2 for miss in misses) - freedom
    share = max(excess, 0) / fsum(miss.variance / miss.chance for miss in misses) * len(misses) / freedom
    student = 1 + (2.37 / freedom + 2.82 / freedom**2 + 2.56 / freedom**3 + 1.6 / freedom**4) / Z_95
    return share * student**2
