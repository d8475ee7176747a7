"""A first look at a find's deals, which shows at once if the layout hardly ever gives a rate that is asked for."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from ..deals.decks import deck_records, numbered_decks
from ..engines.allowance import SECOND, Allowance, LimitError
from ..engines.records import split
from ..engines.samples import Sample
from ..engines.styles import player_text
from ..errors import listed
from ..files.expectations import Range
from ..formats.notices import Notices
from .plans import FirstDeal, Plan
from .rates import is_outside, share_of

_DEALS, _FEWEST_DEALS, _GAMES = 400, 100, 32
_RARE, _RARE_TOGETHER = 0.02, 0.005
_NEAR = 1.5  # standard deviations of those few games
_SHORT_SCAN = 10_000


def with_prospects(plan: Plan, notices: Notices) -> Plan:
    """Where no deal comes near, the scan is kept short, unless the request says how long it may be."""
    samples = _first_samples(plan) if plan.ranges else []
    if len(samples) < _FEWEST_DEALS:
        return plan
    for cause, near in _rare_rates(plan, samples) or _rare_together(plan, samples):
        said = f"{cause}, and {near or 'none'} of its first {len(samples)} deals came near"
        if not near and "find.scan_limit" not in plan.named and plan.count > _SHORT_SCAN:
            plan = replace(plan, count=_SHORT_SCAN)
            said += f". Without a scan_limit, this search ends after {_SHORT_SCAN:,} deals"
        notices.add(f"{said}. Change the layout{', or its stock' * bool(plan.rules.stock_size)}")
    return plan


def _rare_rates(plan: Plan, samples: list[Sample]) -> list[tuple[str, int]]:
    """Each with the deals that reach its range, or pass it."""
    causes = []
    for rate in plan.ranges:
        shares, average = _shares(plan, samples, rate)
        near = sum(share >= rate.low if average < rate.low else share <= rate.high for share in shares)
        if near <= _RARE * len(shares):
            wanted = f"{rate.name} of {100 * rate.low:g}% to {100 * rate.high:g}%"
            own = f"Its own average for the {player_text(plan.simulated_player)} is {average:.1%}"
            causes.append((f"This layout hardly ever gives a {wanted}. {own}", near))
    return causes


def _rare_together(plan: Plan, samples: list[Sample]) -> list[tuple[str, int]]:
    if len(plan.ranges) == 1:
        return []
    near = sum(not any(is_outside(rate, plan.closeness, each, _NEAR) for rate in plan.ranges) for each in samples)
    if near > _RARE_TOGETHER * len(samples):
        return []
    own = listed((f"{_shares(plan, samples, rate)[1]:.1%} for {rate.name}" for rate in plan.ranges), "and")
    return [(f"This layout hardly ever gives these rates together. Its own averages are {own}", near)]


def _shares(plan: Plan, samples: list[Sample], rate: Range) -> tuple[list[float], float]:
    shares = [share_of(sample, plan.closeness, rate) for sample in samples]
    return shares, sum(shares) / len(shares)


def _first_samples(plan: Plan) -> list[Sample]:
    """As many as a brief wait allows."""
    decks, samples = numbered_decks(cast(FirstDeal, plan.first), min(_DEALS, plan.count), plan.rules), list[Sample]()
    allowance = Allowance(work=SECOND // 2)
    with suppress(LimitError):
        for record in split(deck_records(decks, plan.rules), plan.rules):
            sample = Sample(record, plan.rules, plan.simulated_player, plan.players_scoring)
            samples.append(sample.play_up_to(_GAMES, allowance))
    return samples
