"""The schema of a row of results. Its columns are those that batches write, and their types those of the answers."""

from dataclasses import replace
from itertools import product
from typing import Any, NotRequired, get_args, get_origin, get_type_hints

from typing_extensions import TypedDict

from caddie import solver
from caddie.solver.batch.columns import column_names
from caddie.solver.batch.options import EXTRAS, SCORING
from caddie.solver.batch.plans import Kind, read_plan
from caddie.solver.engines.styles import Player
from caddie.solver.formats.answers import Description
from caddie.solver.questions.named_goals import GOAL_TITLES

from .schemas import shape

# A column has the type of the field of that name, in the first of these that has one.
_ANSWERS = solver.Solution, solver.Rating, solver.Simulation, solver.Replay, solver.Option, Description, solver.Rules
_PREFIXES = {"played": solver.Replay, "simulated": solver.Simulation}
_OWN_TYPES = {
    "deal": str,
    "index": int,
    "id": str | int,
    "error": str,
    "moves": str,
    "best_move": str,
    "hint_exact": bool,
    "expect": dict[str, list[float] | bool | Player | dict[str, Any]],
    "as_expected": bool,
    "unexpected": str,
}


def _columns(*include: str) -> list[str]:
    """Those of every goal, for deals from any source."""
    plan = replace(read_plan({}), include=include, scoring=SCORING.read({"scoring": "microsoft"}))
    plans = (replace(plan, goal=goal, kind=kind) for goal, kind in product(GOAL_TITLES, get_args(Kind)))
    return list(dict.fromkeys(name for each in plans for name in column_names(each)))


def _fields(*answers: type) -> dict[str, Any]:
    hints = get_type_hints(shape("Fields", *reversed(answers)), include_extras=True)
    return {name: get_args(hint)[0] if get_origin(hint) is NotRequired else hint for name, hint in hints.items()}


def result_row() -> Any:
    types = _fields(*_ANSWERS) | _OWN_TYPES
    for prefix, answer in _PREFIXES.items():
        types |= {f"{prefix}_{name}": kind for name, kind in _fields(answer).items()}
    row = TypedDict("ResultRow", {name: NotRequired[types[name] | None] for name in _columns(*EXTRAS)})  # type: ignore[misc]
    usual = _columns()
    added = {extra: [f"`{name}`" for name in _columns(extra) if name not in usual] for extra in EXTRAS}
    row.__doc__ = "\n".join(
        [
            "A line of NDJSON. CSV has the same columns. All rows of a job have the same ones, with null for no value.",
            "",
            *(f"- `include: {extra}` adds {', '.join(names)}." for extra, names in added.items() if names),
        ]
    )
    return row
