"""How hard a winnable deal is for a person, judged by how a model player fares (engines/players)."""

from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from typing import Annotated

from ..engines import players, records
from ..engines.allowance import Allowance
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, unpack_score
from ..game.catalogue import RULE_SETS, Bands
from ..game.rules import Rules
from ..game.state import Game, require_game

RATING_VERSION = 1
GAMES = 1000
BANDS = ("easy", "medium", "hard", "expert")

_MOVE_WORK = 20  # for each card of each of the model player's games
_UNFITTED_BANDS = Bands(hard=2, medium=20, easy=200)


@dataclass(frozen=True, slots=True)
class Rating:
    solvable: bool
    difficulty: Annotated[str, BANDS] | None
    rating_version: int
    player_win_rate: float
    cards_left: int
    stock_left: int
    critical_moves: int | None


def _thresholds(rules: Rules) -> Bands:
    return (None if rules.layout else RULE_SETS[rules.name].bands.get(rules.draw_rule)) or _UNFITTED_BANDS


def model_wins(record: bytes, rules: Rules, allowance: Allowance, wanted: Collection[str] = BANDS) -> int:
    """The count is whole if its band is `wanted`. Otherwise it may stop early, at one whose band is not."""
    edges = (GAMES + 1, *reversed(_thresholds(rules)), 0)
    places = [BANDS.index(name) for name in wanted]
    fewest, most = edges[max(places) + 1], edges[min(places)] - 1
    allowance.spend(_MOVE_WORK * GAMES * len(record))
    return players.count_wins(record, records.frame_of(rules.table), rules, GAMES, fewest, most)


def band(wins: int, rules: Rules) -> str:
    return BANDS[-1 - bisect_right(_thresholds(rules), wins)]


def _critical_moves(record: bytes, rules: Rules, score: int, allowance: Allowance) -> int:
    """The moves of the best line at which some other legal move loses."""
    engine = engine_for(rules)
    deviations, indices = players.deviations(record, engine.line(record, score, allowance), engine.frame, rules)
    lost = engine.later_verdicts(record, deviations, allowance)
    return len({index for index, is_lost in zip(indices, lost, strict=True) if is_lost})


def rate_record(record: bytes, rules: Rules, score: int, allowance: Allowance, wins: int | None = None) -> Rating:
    """`wins` are the model player's, if they are known."""
    solvable, cards_left, stock_left = unpack_score(score)
    if wins is None:
        wins = model_wins(record, rules, allowance) if solvable else 0
    return Rating(
        solvable=solvable,
        difficulty=band(wins, rules) if solvable else None,
        rating_version=RATING_VERSION,
        player_win_rate=wins / GAMES,
        cards_left=cards_left,
        stock_left=stock_left,
        critical_moves=_critical_moves(record, rules, score, allowance) if solvable else None,
    )


def rate(game: Game) -> Rating:
    require_game(game)
    game.require_face_up(game.position)
    record, allowance = records.to_record(game.position, game.rules), Allowance.for_question()
    [score] = BEST_SCORE.outcome(engine_for(game.rules), record, allowance)
    return rate_record(record, game.rules, score, allowance)
