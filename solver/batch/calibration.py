"""Fits the simulated players' skill to a studio's own plays and wins."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

from ..engines.allowance import MILLISECOND, Allowance
from ..engines.styles import BEST_SKILL
from ..errors import InputError, TooLargeError, count
from ..files.parsing import PLAYED, ParsedRow, parse_row
from ..files.rows import RawRow
from ..formats.notices import Notices
from .extras import sample_for
from .plans import Plan
from .skill_fit import SURE, Fit, Level, fit_skill
from .tally import NOTICE, row_notices

MAX_LEVELS = 2000

_FEW_LEVELS = 10
_MOST_TYPICAL_MISS = 0.05  # With many plays, any model misses by more than chance.


@dataclass(frozen=True, slots=True)
class CalibratedLevel:
    index: int
    id: str | int | None
    deal: str | None
    plays: int
    wins: int
    win_rate: float
    expected_win_rate: float
    off_by: float
    beyond_chance: bool


@dataclass(frozen=True, slots=True)
class Calibration:
    """The skill that fits best. If even that one `fits` badly, the `reason` says how, and its forecasts will too."""

    skill: int
    skill_ci95: tuple[int, int]
    fits: bool
    reason: str | None
    typical_miss: float
    levels: tuple[CalibratedLevel, ...]
    notices: list[str] = field(default_factory=list)


def calibrate_rows(plan: Plan, unread: Iterable[RawRow], notices: Notices) -> Calibration:
    """Only the plan's rules and scoring count. `notices` are those of the rows' file."""
    allowance = Allowance.for_question()
    rows = _read(plan, unread, allowance)
    causes = Counter(NOTICE + cause for row in rows for cause in row.notices)
    played = {index: (row, row.results) for index, row in enumerate(rows) if row.results and row.results.plays}
    if not played:
        raise InputError("no_deals", "No level has any plays.", "deals")
    if unplayed := len(rows) - len(played):
        causes[NOTICE + "The level has no plays, and was passed over"] = unplayed
    fit = fit_skill([Level(sample_for(plan, row), *results) for row, results in played.values()], allowance)
    levels = (
        CalibratedLevel(
            index,
            row.id,
            row.deal,
            *results,
            win_rate=results.wins / results.plays,
            expected_win_rate=round(miss.expected, 4),
            off_by=round(miss.off_by, 4),
            beyond_chance=abs(miss.deviations) > SURE,
        )
        for (index, (row, results)), miss in zip(played.items(), fit.misses, strict=True)
    )
    said, reason = [*notices, *row_notices(causes)], _why_none_fits(fit)
    if len(played) < _FEW_LEVELS:
        doubt = "a skill may fit by chance, and its interval may be too narrow"
        said.append(f"With only {count(len(played), 'level')}, {doubt}. Give {_FEW_LEVELS} or more.")
    return Calibration(fit.skill, fit.interval, not reason, reason, round(fit.typical_miss, 4), tuple(levels), said)


def _read(plan: Plan, unread: Iterable[RawRow], allowance: Allowance) -> list[ParsedRow]:
    """One bad row fails them all, as a fit to the others could mislead."""
    given, rows = list(islice(unread, MAX_LEVELS + 1)), []
    if len(given) > MAX_LEVELS:
        raise TooLargeError("too_large", f"A calibration takes at most {MAX_LEVELS:,} levels.", "deals")
    for each in given:
        allowance.spend(MILLISECOND // 2)
        rows.append(row := parse_row(each, plan.rules, ("simulation", PLAYED), plan.scoring))
        if row.error:
            raise InputError("invalid_row", f"At {row.error}", "deals")
    return rows


def _why_none_fits(fit: Fit) -> str | None:
    is_far = fit.is_beyond_chance and fit.typical_miss > _MOST_TYPICAL_MISS
    mean_miss = sum(miss.off_by for miss in fit.misses) / len(fit.misses)
    if fit.skill == BEST_SKILL and (fit.pull > SURE or (is_far and mean_miss > fit.typical_miss / 2)):
        return (
            f"No skill fits: these players win more often than skill {BEST_SKILL} does. "
            "Check for boosters, undo or extra cards, and for levels that were counted as won after a retry."
        )
    if fit.skill == 0 and (fit.pull < -SURE or (is_far and mean_miss < -fit.typical_miss / 2)):
        return (
            "No skill fits: these players win less often than the novice does. "
            "Check the rules, and whether games that were left unfinished count as plays."
        )
    if is_far:
        return (
            f"No skill fits: even the best one misses a typical level by {100 * fit.typical_miss:.0f} points. "
            "Check the rules and the special cards of the levels that are furthest off."
        )
    return None
