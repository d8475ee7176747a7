"""Whether a row's level is as the row expects."""

from collections.abc import Iterator

from ..engines.allowance import Allowance, LimitError
from ..engines.engine import engine_for
from ..engines.goals import VERDICT, Outcome
from ..files.expectations import Expectation
from ..files.parsing import ParsedRow
from .extras import Columns, sample_for
from .plans import Plan
from .rates import share_of, surely_lacks


def check_columns(
    plan: Plan, row: ParsedRow, expect: Expectation, outcome: Outcome | None, allowance: Allowance
) -> Columns:
    """What cannot be checked has not passed."""
    try:
        faults = " ".join(_faults(plan, row, expect, outcome, allowance))
    except LimitError as error:
        faults = f"It is too hard to check. {error.detail}"
    return {"as_expected": not faults, "unexpected": faults or None}


def _faults(
    plan: Plan, row: ParsedRow, expect: Expectation, outcome: Outcome | None, allowance: Allowance
) -> Iterator[str]:
    if row.played and (illegal := row.played.first_illegal):
        yield f"Move {illegal.index} of its solution is illegal."
    if expect.solvable is not None:
        outcome = outcome or VERDICT.outcome(engine_for(row.rules), row.record, allowance)
        if (outcome[0] <= 0) != expect.solvable:
            yield f"It {'cannot' if expect.solvable else 'can'} be won."
    sample = sample_for(plan := plan.expecting(expect), row)
    for rate in expect.ranges:
        if surely_lacks(rate, plan.closeness, sample, plan.games, allowance):
            share = share_of(sample, plan.closeness, rate)
            yield f"Its {rate.name} is {share:.3g} in {sample.games:,} games, and not {rate.low:g} to {rate.high:g}."
