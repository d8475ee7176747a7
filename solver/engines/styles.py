"""The simulated players. They are models of how people play, and were not measured on people.

A player is a crowd. Each of its games is played by another person, whose skill lies around the crowd's, and whose
tastes are their own. One way of playing would win a deal nearly always or nearly never, which no audience does.

Any change here needs a new RATING_VERSION (questions/grading.py).
"""

from array import array
from bisect import bisect_right
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain
from math import exp
from typing import Annotated, Any, NamedTuple

from ..errors import InputError, quote
from ..game.choices import as_choice

BEST_SKILL = 100
PLAYERS = {"novice": 0, "casual": 40, "skilled": 90}
Player = Annotated[str, tuple(PLAYERS)] | float  # a skill, or the name of one
PLAYER_CHOICES = f"{', '.join(PLAYERS)}, or a skill from 0 to {BEST_SKILL}"


class Style(NamedTuple):
    """A person takes the card that starts the visible run of most worth. The fields after `whim` are the worths."""

    care: int  # the choices in 256 that get any thought. At the others, any card that fits will do.
    looks: int  # the cards that they look at for each choice that they have
    whim: int  # Each choice gains a random worth below this.
    card: int  # of each card in the run
    buried: int  # of each card that lies beneath one of them
    turning: int  # of each face-down card that the run turns up
    scarcity: int  # of a card that has few neighbouring ranks left to be played on
    outs: int  # of each rank still in play that would take a card which the run leaves exposed
    greed: int  # of a usual card's points, under a scoring


# By a person's own skill. Between two of these, each number is in proportion. They were fitted on TriPeaks and golf-c,
# so that wins grow evenly with skill, and few deals suit the casual crowd better than the skilled one.
_STYLES = {
    0: Style(0, 2, 160, card=90, buried=35, turning=160, scarcity=0, outs=0, greed=150),
    35: Style(158, 4, 160, card=90, buried=35, turning=160, scarcity=0, outs=0, greed=150),
    55: Style(200, 4, 110, card=60, buried=35, turning=130, scarcity=0, outs=0, greed=150),
    72: Style(218, 16, 50, card=20, buried=20, turning=60, scarcity=25, outs=22, greed=60),
    90: Style(229, 40, 22, card=4, buried=14, turning=40, scarcity=35, outs=24, greed=40),
    120: Style(256, 40, 10, card=4, buried=14, turning=40, scarcity=35, outs=24, greed=40),
}
_POINTS_HUNTER = Style(256, 60, 1, card=4, buried=14, turning=40, scarcity=35, outs=15, greed=60)
_SKILL_SPREAD = 10  # in a crowd, as a standard deviation
_TASTE_SPREAD = 0.85  # of the logarithm of the factor that a person gives to a worth
_SKILLS, _TASTES, _USUAL_TASTE = 16, 32, 64  # as in simulator/people.pxi


def read_player(value: Any, field: str = "player") -> Player:
    """A skill may come as text too."""
    if isinstance(value, str) and as_choice(value) in PLAYERS:
        return as_choice(value)
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, bool) and 0 <= (skill := float(value)) <= BEST_SKILL:
            return int(skill) if skill.is_integer() else skill
    raise InputError("invalid_option", f"{quote(value)} is not {PLAYER_CHOICES}.", field)


def player_text(player: Player) -> str:
    return f"{player} player" if isinstance(player, str) else f"player of skill {player:g}"


def _deviations(count: int) -> list[float]:
    """Equally likely values of a normal distribution."""
    from statistics import NormalDist  # It is slow to import.

    return [NormalDist().inv_cdf((place + 0.5) / count) for place in range(count)]


def _style_at(skill: float) -> Style:
    skills = list(_STYLES)
    above = min(bisect_right(skills, skill), len(skills) - 1)
    low, high = skills[above - 1], skills[above]
    share = min((skill - low) / (high - low), 1)
    return Style(*(round(less + share * (more - less)) for less, more in zip(_STYLES[low], _STYLES[high], strict=True)))


@lru_cache(128)
def crowd_of(player: Player) -> "array[int]":
    """As the simulator takes it. The spread of skills narrows to nothing at the novice."""
    skill = PLAYERS[player] if isinstance(player, str) else player
    styles = (_style_at(skill + each * min(_SKILL_SPREAD, skill / 2)) for each in _deviations(_SKILLS))
    tastes = (round(_USUAL_TASTE * exp(_TASTE_SPREAD * each)) for each in _deviations(_TASTES))
    return array("i", chain(*styles, tastes))


@cache
def points_hunter() -> "array[int]":
    """One steady person in place of a crowd, who finishes the games by which a hint expects points."""
    return array("i", chain(*[_POINTS_HUNTER] * _SKILLS, [_USUAL_TASTE] * _TASTES))
