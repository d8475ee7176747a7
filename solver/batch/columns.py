"""Which columns a batch's results have, and in what order."""

from ..game.rules import DEFAULT_RULES, RULE_FIELDS
from .options import EXTRAS
from .plans import Plan
from .simulations import CLOSE_COLUMNS, POINTS_COLUMN

PLAYED_COLUMNS = ("played_cards_left", "played_stock_left", "played_points")


def column_names(plan: Plan) -> list[str]:
    goal, has_errors = plan.objective, plan.kind == "deals" or plan.may_be_too_hard
    names = ["deal", *goal.columns * plan.solves]
    names += ["index", "id"] * (plan.kind == "deals") + ["error"] * (has_errors and plan.kind != "find")
    for extra in plan.include:
        names += _game_columns(plan) if extra == "rules" else EXTRAS[extra].columns
    names += [*_dependent_columns(plan), *goal.later_columns, *_moves_column(plan)]
    names += ["error"] * (has_errors and plan.kind == "find")
    # Results that did not name their game would be read back as the default one.
    may_differ = plan.kind == "deals" and not plan.only_replays
    if "rules" not in plan.include and (plan.rules != DEFAULT_RULES or may_differ):
        names += _game_columns(plan)
    return [name for name in names + _designers_columns(plan) if name not in plan.absent_columns]


def extra_columns(plan: Plan) -> list[str]:
    """Those that a shard holds for its plan's `include`."""
    own = [column for name in plan.include for column in EXTRAS[name].columns]
    return own + _dependent_columns(plan) + _moves_column(plan) + _designers_columns(plan)


def _game_columns(plan: Plan) -> tuple[str, ...]:
    """Any row of a list may have a layout."""
    return RULE_FIELDS if plan.rules.layout or plan.kind == "deals" else RULE_FIELDS[:-1]


def _dependent_columns(plan: Plan) -> list[str]:
    played = PLAYED_COLUMNS[: None if plan.scoring else -1] * ("replay" in plan.include)
    simulated = [POINTS_COLUMN] * bool(plan.scoring and "simulation" in plan.include)
    return [*played, *["difficulty_score"] * ("rating" in plan.include), *simulated]


def _designers_columns(plan: Plan) -> list[str]:
    """They come last, as programs may read a simulation's other columns by their place."""
    return [*CLOSE_COLUMNS, *["stars"] * bool(plan.scoring)] * ("simulation" in plan.include)


def _moves_column(plan: Plan) -> list[str]:
    """A row's result is that of its deal after these."""
    return ["moves"] * (not plan.only_replays and "replay" in plan.include)
