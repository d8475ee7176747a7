"""The columns that `include` adds to a row."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from ..deals import codes
from ..engines import scoring
from ..engines.scoring import Allowance
from ..errors import DisagreementError
from ..files.rows import ParsedRow
from ..game.position import Position
from ..game.state import Game
from ..hints.hinting import hint
from ..questions.rating import rate_record
from ..questions.solving import replayed_line
from .lines import pack_line
from .plans import EXTRAS, Plan

Columns = dict[str, Any]

# Columns that show a row's position. A shard has None where the deal's name gives them, and "" where there is none.
VIEWS: dict[str, Callable[[Position], Any]] = {"code": codes.encode, "position": Position.to_json}


def extra_columns(plan: Plan) -> list[str]:
    """Rules without their layout would name another game. Any row of a list may have one."""
    needs_layout = "rules" in plan.include and (plan.rules.layout or plan.kind == "deals")
    return [column for name in plan.include for column in EXTRAS[name].columns] + ["layout"] * bool(needs_layout)


def scored_extras(plan: Plan, row: ParsedRow, score: int, model_wins: int | None = None) -> Columns:
    """Those that need the row's score. They may be too hard where the score was not."""
    extras: Columns = {}
    states = plan.states_for(row.rules)
    if plan.verdict_only and {"solution", "rating"}.intersection(plan.include):
        lost, [score] = score > 0, scoring.best_scores(row.record, row.rules, Allowance(states))
        if lost != (score > 0):
            raise DisagreementError(f"The verdict and the score differ for {row.position().to_json()}")
    if "solution" in plan.include:
        line = replayed_line(row.position(), row.record, row.rules, score, Allowance(states))
        extras["solution"] = pack_line(line, row.rules.table)
    if "rating" in plan.include:
        rating = rate_record(row.record, row.rules, score, Allowance(states), model_wins)
        extras |= {column: getattr(rating, column) for column in EXTRAS["rating"].columns}
    return extras


def other_extras(plan: Plan, row: ParsedRow) -> Columns:
    """Those that any valid row can have."""
    extras: Columns = {}
    if not row.is_plain_deal(plan.rules):
        extras |= {name: write(row.position()) or "" for name, write in VIEWS.items() if name in plan.include}
    if "hint" in plan.include:
        extras |= _hint_columns(Game(row.position(), row.rules), plan.effort)
    if "rules" in plan.include:
        extras |= row.rules.to_json()
    if row.replay:
        extras |= asdict(row.replay)
    return extras


def _hint_columns(game: Game, effort: str) -> Columns:
    advice = hint(game, effort)
    if not (best := advice.best):
        return {"best_move": None, "win_chance": float(advice.status == "won"), "hint_exact": True}
    # As in a solution, a card that has a twin on show must name its place.
    has_twin = sum(bool(best.card and move.card and move.card.matches(best.card)) for move in game.legal_moves()) > 1
    return {
        "best_move": f"{best}@{best.place}" if has_twin else str(best),
        "win_chance": advice.options[0].win_chance,
        "hint_exact": advice.exact,
    }
