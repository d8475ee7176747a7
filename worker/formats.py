"""The formats of stored jobs and task messages.

    1   Release 1.0's.
    2   Release 1.1's: other games and layouts, seeds, more extras, a find of other than one difficulty, and compact
        results (codec.py).
    3   Release 1.2's: points, what a replayed row reached, simulated players, and layouts with a name or coordinates.

A range or a find gets the lowest format that can express it, so that older workers serve it too. A list always gets the
newest, because its rows are stored as they were written and each release reads more of them than the last.
"""

from caddie.solver.batch.options import EXTRAS, PLAN_OPTIONS
from caddie.solver.batch.plans import Plan

FORMATS = (1, 2, 3)  # that this release reads

# These describe past releases, so they never change.
_GAMES_OF_FORMAT_1 = ("golf-a", "golf-b", "golf-c")
_GAMES_OF_FORMAT_2 = (*_GAMES_OF_FORMAT_1, "tripeaks", "black-hole", "all-in-a-row")


def plan_format(plan: Plan) -> int:
    if plan.kind == "deals" or plan.rules.name not in _GAMES_OF_FORMAT_2:
        return FORMATS[-1]
    is_named_or_placed = plan.rules.layout not in (None, plan.rules.table)
    is_golf = plan.rules.name in _GAMES_OF_FORMAT_1 and not plan.rules.is_custom
    has_plain_deals = is_golf and not plan.key and len(plan.bands) == (plan.kind == "find")
    return max(
        1 if has_plain_deals else 2,
        3 if is_named_or_placed else 1,
        plan.objective.stored_format,
        *(EXTRAS[name].stored_format for name in plan.include),
        *(option.stored_format for option in PLAN_OPTIONS if option.name in plan.options),
    )


def queue_name(format: int) -> str:
    """Each format has its own, so that no worker takes a message that it cannot read."""
    return "caddie-shards" if format == 1 else f"caddie-shards-{format}"
