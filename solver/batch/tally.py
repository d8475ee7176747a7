"""Totals of a batch, and the summary made from them."""

from collections import Counter
from collections.abc import Mapping
from typing import Literal, NotRequired, TypedDict, cast

from ..engines.goals import Goal
from ..engines.spreads import Spread, counts_in, wilson_interval
from ..game.layouts import LayoutJson
from ..game.rules import Rules
from .simulations import SimulationSummary

# Tallies simply add up. They count "verified", "replay:END", each kind of row with no outcome, and the goal's own keys.
Tally = Counter[str]

# What a row has in place of a score. Jobs store these.
INVALID = 127  # it could not be read
TOO_HARD = 126  # it outgrew its allowance
UNSCORED = 125  # some of its cards are not known, or nobody asked for its score
NON_SCORES = {INVALID: "invalid", TOO_HARD: "too_hard", UNSCORED: "unscored"}

_AS_PLANNED = "as_planned"  # counts the rows of a list that have the batch's own rules and layout
_GAME = "game:"  # starts the key that counts the rows of another named game
NOTICE = "notice:"  # starts the key that counts the rows with a notice


class BadRow(TypedDict):
    index: int
    error: str
    id: NotRequired[str | int]


class Summary(TypedDict):
    """Of the deals done so far. The mean, the histograms and the examples come with the goal `score`, `points` with a
    points goal, and `too_hard` with any layout but Golf's. Rates and histograms leave out the deals that are invalid,
    too hard or unscored. It names its game, unless the rows of a list differ in it."""

    rules: NotRequired[str]
    draw_rule: NotRequired[str]
    opening: NotRequired[str]
    layout: NotRequired[LayoutJson]
    stock: NotRequired[int]
    simulation: NotRequired[SimulationSummary]
    describes: NotRequired[Literal["scanned"]]
    deals: int
    solvable: int | None
    invalid: int
    first_errors: NotRequired[list[BadRow]]
    too_hard: NotRequired[int]
    unscored: NotRequired[int]
    replays: NotRequired[dict[str, int]]
    expectations: NotRequired[dict[str, int]]
    verified: int
    win_rate: float | None
    win_rate_ci95: list[float] | None
    mean_cards_left: NotRequired[float | None]
    cards_left_histogram: NotRequired[dict[str, int]]
    stock_left_histogram: NotRequired[dict[str, int]]
    points: NotRequired[Spread | None]
    examples: NotRequired[dict[str, list[str]]]


def game_key(rules: Rules, planned: Rules) -> str:
    """Rows' own layouts share one key, as there is no end to them."""
    if rules == planned:
        return _AS_PLANNED
    return "own_layout" if rules.layout else f"{_GAME}{rules.name} {rules.draw_rule} {rules.opening}"


def only_game(tally: Mapping[str, int], planned: Rules, summary: Summary) -> Rules | None:
    """The one that every valid row of a list was played as."""
    if not (rows := summary["deals"] - summary["invalid"]):
        return None
    for key in (key for key in tally if key.startswith(_GAME) and tally[key] == rows):
        name, draw_rule, opening = key.removeprefix(_GAME).split()
        return Rules(name, draw_rule, opening)
    return planned if tally.get(_AS_PLANNED) == rows else None


def has_other_games(tally: Mapping[str, int], summary: Summary) -> bool:
    """Whether some valid row of a list was not played as the batch's own game."""
    return tally.get(_AS_PLANNED, 0) < summary["deals"] - summary["invalid"]


def row_notices(tally: Mapping[str, int]) -> list[str]:
    """What was passed over or assumed within rows, which only those who solve them see."""
    causes = sorted((key.removeprefix(NOTICE), rows) for key, rows in tally.items() if key.startswith(NOTICE))
    return [f"In {rows:,} row{'s' * (rows > 1)}: {cause}." for cause, rows in causes]


def summarise(tally: Mapping[str, int], goal: Goal, *, counts_too_hard: bool = False) -> Summary:
    counts = counts_in(tally, "score")
    valid = sum(counts.values())
    wins = sum(count for score, count in counts.items() if score <= 0)
    summary: Summary = {
        "deals": valid + sum(tally.get(name, 0) for name in NON_SCORES.values()),
        "solvable": wins,
        "invalid": tally.get("invalid", 0),
        "verified": tally.get("verified", 0),
        "win_rate": wins / valid if valid else None,
        "win_rate_ci95": list(wilson_interval(wins, valid)) if valid else None,
    }
    if counts_too_hard or tally.get("too_hard"):
        summary["too_hard"] = tally.get("too_hard", 0)
    if tally.get("unscored"):
        summary["unscored"] = tally["unscored"]
    replays = {end: tally.get(f"replay:{end}", 0) for end in ("won", "not_won", "illegal")}
    if tally.get("replay:blank"):
        replays["blank"] = tally["replay:blank"]
    if any(replays.values()):
        summary["replays"] = replays
    return cast(Summary, summary | goal.totals(tally))
