"""How hard a winnable deal is for a person.

The score adds up how close a simulated player comes, how seldom the novice wins, and how many moves allow no slip.
"""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import islice
from math import fsum, log
from typing import NamedTuple

from ..engines.allowance import Allowance, LimitError
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, VERDICT, Outcome
from ..engines.knowledge import Knowledge
from ..engines.samples import Sample
from ..engines.styles import Player
from ..errors import DisagreementError
from ..game.catalogue import RULE_SETS, ScoreBands
from ..game.rules import Rules

RATING_VERSION = 3  # It goes up with any change to a rating, so that stored ones are never mixed with new ones.
GAMES = 1000
BANDS = ("easy", "medium", "hard", "expert")
GRADER = "skilled"  # the player whom the bands were fitted to

_UNFITTED_SCORE_BANDS = ScoreBands(medium=30, hard=45, expert=60)

# The parts of a score. Their sizes were chosen to foretell the wins of someone who follows hints.
_PLAYER_POINTS, _NOVICE_POINTS, _CRITICAL_POINTS = 30, 35, 35
_SMOOTHING = 2 / GAMES
_DEALS_TRIED, _DEALS_COUNTED = 100, 8  # for the critical moves, where cards are not known
_SURELY_EASY = 0.87  # A novice who wins nine times in ten hardly ever wins a smaller share of a thousand games.


class Grade(NamedTuple):
    difficulty: str | None
    player_win_rate: float
    difficulty_score: float
    critical_moves: int | None
    rating_version: int = RATING_VERSION


UNWINNABLE = Grade(None, player_win_rate=0.0, difficulty_score=100.0, critical_moves=None)


def _rarity(share: float) -> float:
    """From 0 for always to 1 for never, by log odds: one win in a hundred is far from one in a thousand."""
    odds, longest_odds = (1 - share + _SMOOTHING) / (share + _SMOOTHING), (1 + _SMOOTHING) / _SMOOTHING
    return (1 + log(odds) / log(longest_odds)) / 2


def _closeness(sample: Sample) -> float:
    """A win counts 1, a game that leaves one card a quarter, one that leaves two a ninth, and so on."""
    return fsum(count / (1 + max(score, 0)) ** 2 for score, count in sample.scores.items()) / sample.games


def _score_bands(rules: Rules) -> ScoreBands:
    """A game keeps its bands when only its stock changes. Otherwise a shorter stock could make a deal easier."""
    game = RULE_SETS[rules.name]
    table, own = ({**layout.to_json(), "stock": None} for layout in (rules.table, game.layout))
    is_its_table = not rules.is_custom or table == own
    return (game.score_bands.get(rules.draw_rule) if is_its_table else None) or _UNFITTED_SCORE_BANDS


class Grader:
    """It plays a deal's games at once. The critical moves cost more, so they wait until the grade is wanted."""

    def __init__(self, cards: bytes | Knowledge, rules: Rules, player: Player, allowance: Allowance) -> None:
        samples = {each: Sample(cards, rules, each).play_up_to(GAMES, allowance) for each in {player, "novice"}}
        self._cards, self._rules, self._engine, self._allowance = cards, rules, engine_for(rules), allowance
        self._player, self._novice, self._thresholds = samples[player], samples["novice"], _score_bands(rules)

    @property
    def possible_bands(self) -> tuple[str, ...]:
        easiest, hardest = (bisect_right(self._thresholds, self._score(moves)) for moves in (0, _CRITICAL_POINTS))
        return BANDS[easiest : hardest + 1]

    def grade(self, best: Outcome, line: bytes) -> Grade:
        """Given the deal's best score, and the line to it."""
        assert isinstance(self._cards, bytes)
        return self._grade(self._critical_moves(self._cards, best, line))

    def grade_unknown_cards(self) -> Grade:
        """The critical moves are the mean over the first winnable deals of those cards, or as many as are allowed."""
        counts: list[int] = []
        try:
            for record in islice(self._winnable_deals(), _DEALS_COUNTED):
                [best] = BEST_SCORE.solve_with_lines(self._engine, record, self._allowance)
                counts.append(self._critical_moves(record, *best))
        except LimitError:
            if not counts:
                raise
        return self._grade(round(sum(counts) / len(counts)) if counts else None)

    def _winnable_deals(self) -> Iterator[bytes]:
        deals = map(self._engine.table_for(self._cards, None, None).dealt, range(_DEALS_TRIED))
        return (record for record in deals if not VERDICT.outcome(self._engine, record, self._allowance)[0])

    def _critical_moves(self, record: bytes, best: Outcome, line: bytes) -> int:
        if best[0] > 0:
            raise DisagreementError(f"The best score is a loss, and yet the ranks {record.hex()} were won.")
        return self._engine.critical_moves(record, line, self._allowance)

    def _grade(self, critical_moves: int | None) -> Grade:
        score = self._score(_CRITICAL_POINTS if critical_moves is None else critical_moves)
        return Grade(BANDS[bisect_right(self._thresholds, score)], self._player.win_rate, score, critical_moves)

    def _score(self, critical_moves: int) -> float:
        score = (
            _PLAYER_POINTS * _rarity(_closeness(self._player))
            + _NOVICE_POINTS * _rarity(self._novice.win_rate)
            + min(critical_moves, _CRITICAL_POINTS)
        )
        if self._novice.win_rate >= _SURELY_EASY:
            score = min(score, self._thresholds.medium - 0.1)
        return round(score, 1)
