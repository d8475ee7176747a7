"""How hard a winnable deal is for a person, judged by how a model player fares. Each version's results never change.

Version 1 counts the wins of one player, who sometimes draws for no reason (engines/players). Version 2 asks one of the
simulated players (engines/simulator), and also heeds how close its losses were.
"""

from bisect import bisect_right
from collections.abc import Collection
from typing import NamedTuple

from ..engines import players, records
from ..engines.allowance import Allowance
from ..game.catalogue import RULE_SETS, Bands, ScoreBands
from ..game.rules import Rules

GAMES = 1000
BANDS = ("easy", "medium", "hard", "expert")
GRADER = "skilled"  # the player whom the bands of version 2 were fitted to
HIGHEST_SCORE = 100.0

_MOVE_WORK = 20  # for each card of each game of version 1
_UNFITTED_BANDS = Bands(hard=2, medium=20, easy=200)
_UNFITTED_SCORE_BANDS = ScoreBands(medium=20, hard=40, expert=60)


class Grade(NamedTuple):
    difficulty: str | None
    player_win_rate: float
    difficulty_score: float | None = None


def grade_by_wins(record: bytes, rules: Rules, allowance: Allowance, wanted: Collection[str] = BANDS) -> Grade:
    """Version 1. The win rate is whole if its band is `wanted`. Otherwise the games may stop early."""
    fitted = None if rules.is_custom else RULE_SETS[rules.name].bands.get(rules.draw_rule)
    thresholds = fitted or _UNFITTED_BANDS
    edges = (GAMES + 1, *reversed(thresholds), 0)
    places = [BANDS.index(name) for name in wanted]
    fewest, most = edges[max(places) + 1], edges[min(places)] - 1
    allowance.spend(_MOVE_WORK * GAMES * len(record))
    wins = players.count_wins(record, records.frame_of(rules.table), rules, GAMES, fewest, most)
    return Grade(BANDS[-1 - bisect_right(thresholds, wins)], wins / GAMES)


def grade_by_player(record: bytes, rules: Rules, player: str, allowance: Allowance) -> Grade:
    """Version 2."""
    raise NotImplementedError


def grade(
    record: bytes, rules: Rules, player: str | None, allowance: Allowance, wanted: Collection[str] = BANDS
) -> Grade:
    """Callers who name no player get version 1."""
    if player is None:
        return grade_by_wins(record, rules, allowance, wanted)
    return grade_by_player(record, rules, player, allowance)
