"""The columns that `include` adds to a row."""

from collections.abc import Callable
from typing import Any

from ..deals import codes
from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, Goal, Outcome, Solved
from ..engines.replayed_lines import replayed
from ..engines.samples import Sample, cards_to_play
from ..errors import DisagreementError
from ..files.parsing import ParsedRow
from ..formats.moves import write_moves
from ..game.games import Game
from ..game.position import Position
from ..game.state import count_points
from ..hints.hinting import hint
from ..questions.grading import UNWINNABLE, Grade, Grader
from ..questions.verifying import Played
from .packed_lines import pack_line
from .plans import Plan

Columns = dict[str, Any]

# Columns that show a row's position. A shard has None where the deal's name gives them, and "" where there is none.
VIEWS: dict[str, Callable[[Position], Any]] = {"code": codes.encode, "position": Position.to_json}


def plain_extras(plan: Plan, row: ParsedRow) -> Columns:
    """Those that take no search, which any valid row can have."""
    extras = _replay_columns(plan, row.played) if row.played else {}
    if not (VIEWS.keys().isdisjoint(plan.include) or row.error or row.is_plain_deal(plan.rules)):
        extras |= {name: write(row.position()) or "" for name, write in VIEWS.items() if name in plan.include}
    if row.expect:
        extras["expect"] = row.expect.to_json()
    elif row.error:  # It may have expected anything.
        extras |= {"as_expected": False, "unexpected": "The row could not be read."}
    if row.game and row.deal:
        extras["moves"] = write_moves(row.game.moves, has_twins=row.rules.table.copies > 1)
    return extras


def _replay_columns(plan: Plan, played: Played) -> Columns:
    """A leaderboard may read one column alone, so an entry with an illegal move has not won."""
    if illegal := played.first_illegal:
        columns = {"legal": False, "won": False, "first_illegal": {"index": illegal.index, "reason": illegal.reason}}
    else:
        columns = {"legal": True, "won": not played.cards_left}
    if not (illegal and plan.only_replays):
        columns["played_cards_left"], columns["played_stock_left"], columns["played_points"], _ = played
    return columns


def wants_line(plan: Plan) -> bool:
    """Whether every row's extras need a line to its outcome."""
    goal = plan.objective
    return ("solution" in plan.include and goal.has_best_line) or ("rating" in plan.include and goal == BEST_SCORE)


def searched_extras(
    plan: Plan, row: ParsedRow, goal: Goal, outcome: Outcome | None, line: bytes, allowance: Allowance
) -> Columns:
    """These may be too hard where the outcome was not. A row with unknown cards has no outcome, and so no solution."""
    extras: Columns = {}
    best = (outcome, line) if outcome and goal is BEST_SCORE else None
    if outcome and "solution" in plan.include:
        best = best if goal.has_best_line else _best_line(row, outcome, allowance)
        aim, aimed, line = (BEST_SCORE, *best) if best else (goal, outcome, line)
        moves = replayed(row.position(), row.rules, aim, aimed, line).moves
        extras["solution"] = pack_line(moves, line, row.rules.table)
    if "rating" in plan.include and plan.kind != "find":  # A find has rated the row to choose it.
        extras |= _grade(plan, row, outcome, best, allowance)._asdict()
    if "hint" in plan.include:
        with allowance.in_force():
            extras |= _hint_columns(Game(row.position(), row.rules), plan.effort)
    return extras


def sample_for(plan: Plan, row: ParsedRow) -> Sample:
    """It has no games yet."""
    sample = Sample(row.record or cards_to_play(row.position(), row.rules), row.rules, plan.simulated_player)
    sample.scoring = plan.scoring
    if plan.scoring and row.game:
        sample.earned = count_points(plan.scoring, row.game.start, row.game.moves)
    return sample


def _grade(plan: Plan, row: ParsedRow, outcome: Outcome | None, best: Solved | None, allowance: Allowance) -> Grade:
    if not outcome:
        return Grader(cards_to_play(row.position(), row.rules), row.rules, plan.grader, allowance).grade_unknown_cards()
    if outcome[0] > 0:
        return UNWINNABLE
    return Grader(row.record, row.rules, plan.grader, allowance).grade(*best or _best_line(row, outcome, allowance))


def _best_line(row: ParsedRow, known: Outcome, allowance: Allowance) -> Solved:
    [(best, line)] = BEST_SCORE.solve_with_lines(engine_for(row.rules), row.record, allowance)
    if (best[0] > 0) != (known[0] > 0):
        raise DisagreementError(f"The verdict and the score differ for {row.position().to_json()}")
    return best, line


def _hint_columns(game: Game, effort: str) -> Columns:
    advice = hint(game, effort)
    if not (best := advice.best):
        return {"best_move": None, "win_chance": float(advice.status == "won"), "hint_exact": True}
    plays = [move.card for move in game.legal_moves() if move.action == "play" and move.card]
    # As in a solution, a card that has a twin on show must name its place.
    has_twin = best.action == "play" and best.card and sum(map(best.card.matches, plays)) > 1
    return {
        "best_move": f"{best}@{best.place}" if has_twin else str(best),
        "win_chance": advice.options[0].win_chance,
        "hint_exact": advice.exact,
    }
