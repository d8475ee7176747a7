"""A first look at a find's deals, which shows at once if the layout hardly ever gives a rate that is asked for."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

from ..deals.decks import deck_records, numbered_decks
from ..engines.allowance import SECOND, Allowance, LimitError
from ..engines.records import split
from ..engines.samples import Sample
from ..engines.styles import player_text
from ..files.expectations import Range
from ..formats.notices import Notices
from .plans import FirstDeal, Plan
from .rates import share_of

_DEALS, _FEWEST_DEALS, _GAMES = 400, 100, 32
_RARE = 0.02
_SHORT_SCAN = 10_000


def with_prospects(plan: Plan, notices: Notices) -> Plan:
    """Where no deal comes near, the scan is kept short, unless the request says how long it may be."""
    samples = _first_samples(plan) if plan.ranges else []
    if len(samples) < _FEWEST_DEALS:
        return plan
    for rate in plan.ranges:
        shares = [share_of(sample, plan.closeness, rate) for sample in samples]
        average = sum(shares) / len(shares)
        near = sum(share >= rate.low if average < rate.low else share <= rate.high for share in shares)
        if near > _RARE * len(shares):
            continue
        cause = _cause(plan, rate, average, near, len(shares))
        if not near and "find.scan_limit" not in plan.named and plan.count > _SHORT_SCAN:
            plan = replace(plan, count=_SHORT_SCAN)
            cause += f". Without a scan_limit, this search ends after {_SHORT_SCAN:,} deals"
        notices.add(cause)
    return plan


def _first_samples(plan: Plan) -> list[Sample]:
    """As many as a brief wait allows."""
    decks, samples = numbered_decks(cast(FirstDeal, plan.first), min(_DEALS, plan.count), plan.rules), list[Sample]()
    allowance = Allowance(work=SECOND // 2)
    with suppress(LimitError):
        for record in split(deck_records(decks, plan.rules), plan.rules):
            sample = Sample(record, plan.rules, plan.simulated_player, plan.players_scoring)
            samples.append(sample.play_up_to(_GAMES, allowance))
    return samples


def _cause(plan: Plan, rate: Range, average: float, near: int, deals: int) -> str:
    return (
        f"This layout hardly ever gives a {rate.name} of {100 * rate.low:g}% to {100 * rate.high:g}%. Its own average "
        f"for the {player_text(plan.simulated_player)} is {average:.1%}, and {near or 'none'} of its first {deals} "
        "deals came near. Change its stock, or the layout itself"
    )
