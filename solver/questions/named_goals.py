"""The goals by name. A new one needs its class, and an entry here."""

from ..engines.goals import BEST_SCORE, VERDICT, Goal
from ..engines.point_goals import MostPoints, MostWinningPoints
from ..errors import InputError, listed
from ..formats.scorings import read_scoring
from ..game.choices import choose
from ..game.games import Game
from ..game.scoring import Scoring

_PLAIN_GOALS = {goal.name: goal for goal in (BEST_SCORE, VERDICT)}
SCORED_GOALS = {goal.name: goal for goal in (MostPoints, MostWinningPoints)}
GOAL_TITLES = {name: goal.title for goals in (_PLAIN_GOALS, SCORED_GOALS) for name, goal in goals.items()}
QUESTION_GOALS = tuple(name for name in GOAL_TITLES if name != VERDICT.name)  # Each of these has a best line.


def goal_named(name: str, scoring: Scoring | None) -> Goal:
    if name in _PLAIN_GOALS:
        return _PLAIN_GOALS[name]
    if scoring is None:
        raise InputError("missing_field", f"The goal {name} needs a scoring, such as microsoft.", "scoring")
    return SCORED_GOALS[name](scoring)


def read_goal(game: Game, goal: object, scoring: object) -> Goal:
    """A question's, from the game's start. There a scoring has no other use, so by itself it asks for points."""
    if goal is None and scoring is None:
        return BEST_SCORE
    name = MostPoints.name if goal is None else choose("goal", goal, QUESTION_GOALS)
    if scoring is not None and name not in SCORED_GOALS:
        raise InputError("invalid_option", f"A scoring counts only under the goal {listed(SCORED_GOALS)}.", "goal")
    return goal_named(name, None if scoring is None else read_scoring(scoring, game.rules.table))


def check_hint_options(is_peek: bool, goal: object, scoring: object, points: object, run: object) -> None:
    """A fair hint has one goal with a scoring, and one without."""
    if is_peek:
        if points is not None or run is not None:
            detail = "A peek counts points from the game's start, so give it that start and the `moves`."
            raise InputError("invalid_option", detail, "run" if points is None else "points")
        return
    own = BEST_SCORE.name if scoring is None else MostPoints.name
    if goal is not None and choose("goal", goal, QUESTION_GOALS) != own:
        detail = "A fair hint aims for a win or, with a scoring, for points. For any other goal, ask for a peek."
        raise InputError("invalid_option", detail, "goal")
