"""The options of a batch. Each one's flag, schema, description and form field come from its entry here."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..engines.allowance import QUESTION_STATES
from ..engines.samples import DEFAULT_CLOSE
from ..engines.styles import PLAYER_CHOICES, Player, read_player
from ..engines.view import EFFORTS
from ..errors import InputError, listed, quote, read_count
from ..formats.scorings import as_scoring
from ..game.choices import choose
from ..game.layouts import MOST_STOCK
from ..game.scoring import NAMED_SCORINGS, Scoring, ScoringJson
from ..questions.grading import GRADER
from ..questions.named_goals import GOAL_TITLES
from ..questions.simulating import DEFAULT_GAMES, DEFAULT_PLAYER, MAX_GAMES
from . import simulations

MAX_STATES = 200_000_000
REPLAY, SIMULATION, EXPECT = "replay", "simulation", "expect"
# These goals solve nothing, and give only the extra of their name.
UNSOLVED_GOALS = {REPLAY: "Only replay the players' moves", SIMULATION: "Only simulate games"}


class Extra(NamedTuple):
    """Columns that `include` adds to each row. extras.py fills them in, and columns.py orders them."""

    columns: tuple[str, ...]
    stored_bytes: int  # for a deal of Golf
    only_for_lists: bool = False
    needs_solving: bool = False


EXTRAS = {
    "solution": Extra(("solution",), stored_bytes=60, needs_solving=True),
    "rating": Extra(
        ("difficulty", "rating_version", "player_win_rate", "critical_moves"),
        stored_bytes=10,
        needs_solving=True,
    ),
    "code": Extra(("code",), stored_bytes=45),
    "position": Extra(("position",), stored_bytes=110),
    "hint": Extra(("best_move", "win_chance", "hint_exact"), stored_bytes=12, needs_solving=True),
    "rules": Extra((), stored_bytes=0),
    "replay": Extra(("legal", "won", "first_illegal"), stored_bytes=36, only_for_lists=True),
    "simulation": Extra(simulations.COLUMNS, stored_bytes=320, needs_solving=True),
    "expect": Extra(("expect", "as_expected", "unexpected"), stored_bytes=60, only_for_lists=True, needs_solving=True),
}


@dataclass(frozen=True)
class OneOf:
    titles: Mapping[str, str]  # by choice

    def read(self, name: str, value: object) -> str:
        return choose(name, value, self.titles)


@dataclass(frozen=True)
class SomeOf:
    choices: Collection[str]

    def read(self, name: str, value: object) -> tuple[str, ...]:
        """From one, a list or text with commas, in the order of `choices`."""
        given = value if isinstance(value, list | tuple) else [value]
        given = [part for each in given for part in (each.split(",") if isinstance(each, str) else [each])]
        chosen = {choose(name, each, self.choices) for each in given if each not in ("", None)}
        return tuple(choice for choice in self.choices if choice in chosen)


@dataclass(frozen=True)
class Count:
    most: int
    least: int = 1

    def read(self, name: str, value: object) -> int:
        return read_count(name, value, self.most, self.least)


@dataclass(frozen=True)
class Skill:
    def read(self, name: str, value: object) -> Player:
        return read_player(value, name)


@dataclass(frozen=True)
class Fraction:
    def read(self, name: str, value: Any) -> float:
        with suppress(TypeError, ValueError, OverflowError):
            if 0 <= (fraction := float(value)) <= 1:
                return fraction
        raise InputError("invalid_option", f"{quote(value)} is not a fraction from 0 to 1.", name)


@dataclass(frozen=True)
class Structured:
    """A name or a JSON object, which may also come as text."""

    reader: Callable[[object], Scoring]
    json_type: type

    def read(self, name: str, value: object) -> Scoring:
        return self.reader(value)


@dataclass(frozen=True)
class Option:
    name: str
    label: str  # in the form
    description: str
    values: OneOf | SomeOf | Count | Skill | Fraction | Structured
    default: object = None
    needs: tuple[str, ...] = field(default=(), kw_only=True)  # It means nothing without one of these extras.
    applies_to_find: bool = field(default=True, kw_only=True)

    def applies_with(self, extras: Collection[str]) -> bool:
        return not self.needs or any(name in extras for name in self.needs)

    def read(self, request: Mapping[str, object]) -> Any:
        value = request.get(self.name)
        return self.default if value is None else self.values.read(self.name, value)


KEPT = {"rows": "A row a deal", "summary": "The summary"}
KEEP = Option(
    "keep",
    "Keep",
    "Whether to keep a row for each deal, which is the default, or only the summary.",
    OneOf(KEPT),
    "rows",
    applies_to_find=False,
)
SCORING = Option(
    "scoring",
    "Scoring",
    f"How points are counted: {', '.join(f'`{name}`' for name in NAMED_SCORINGS)}, "
    'or an object such as {"run": [100], "step": 200, "win": 500}.',
    Structured(as_scoring, ScoringJson),
)
CLOSE = Option(
    "close",
    "Cards in a close game",
    "The most cards that a close win leaves in the stock, and a near miss on the table. "
    f"The default is {DEFAULT_CLOSE}.",
    Count(MOST_STOCK, least=0),
)
# Each of these is a field of a Plan.
PLAN_OPTIONS = (
    Option(
        "goal",
        "Goal",
        "What is asked of each deal: its best `score`, which is the default; only its `verdict`, which is faster; "
        "under a `scoring`, the most `points`, or the most `winning-points` among lines that clear the table; "
        "only a `simulation`; or for a list, only a `replay` of each row's moves. "
        "Where only the summary of a `layout`'s simulation is kept, or rows have `expect`, the default is `verdict`.",
        OneOf(GOAL_TITLES | UNSOLVED_GOALS),
        "score",
    ),
    SCORING,
    Option("verify", "Per cent to verify", "The fraction of deals to check by a second method.", Fraction(), 0.0),
    Option("include", "Include in each row", f"More columns for each row: {listed(EXTRAS)}.", SomeOf(EXTRAS), ()),
    Option(
        "effort",
        "Effort of each hint",
        f"How much work each row's hint may take: {listed(EFFORTS)}. The default is normal.",
        OneOf({effort: effort for effort in EFFORTS}),
        "normal",
        needs=("hint",),
    ),
    Option(
        "player",
        "Simulated player",
        f"The model of the people who play each deal: {PLAYER_CHOICES}. "
        f"The default is {GRADER} for a rating, and {DEFAULT_PLAYER} for a simulation or a win rate.",
        Skill(),
        needs=("rating", "simulation"),
    ),
    Option(
        "games",
        "Games of each deal",
        f"How many games of each deal are simulated. The default is {DEFAULT_GAMES:,}.",
        Count(MAX_GAMES),
        DEFAULT_GAMES,
        needs=("simulation",),
    ),
    CLOSE,
    Option(
        "max_states",
        "States for one deal of a layout",
        f"The states that a search may visit for one deal of a `layout`, before it is too_hard. The default is "
        f"{QUESTION_STATES:,}. More of them bring the deal more time and memory in proportion.",
        Count(MAX_STATES),
    ),
)
