"""What the engine tells of packed positions: their scores, a best line, and a second opinion."""

import threading
from collections.abc import Iterable

from ..game.position import Position
from ..game.rules import Rules
from .kernels import search, sweep
from .records import to_record

_per_thread = threading.local()


def searcher(rules: Rules) -> "search.Searcher":
    """This thread's searcher, set to `rules` until the next call."""
    if not hasattr(_per_thread, "searcher"):
        _per_thread.searcher = search.Searcher()
    found: search.Searcher = _per_thread.searcher
    found.set_rules(rules)
    return found


def best_scores(records: bytes, rules: Rules, *, verdict_only: bool = False) -> memoryview:
    """A score is the cards left or, on a win, the stock left, negated. A bare verdict is 0 (won) or 1."""
    return memoryview(searcher(rules).scores(records, verdict_only)).cast("b")


def independent_scores(records: bytes, rules: Rules) -> memoryview:
    return memoryview(sweep.scores(records, rules)).cast("b")


def position_scores(positions: Iterable[Position], rules: Rules) -> memoryview:
    return best_scores(b"".join(to_record(position, rules) for position in positions), rules)


def unpack_score(score: int) -> tuple[bool, int, int]:
    """Whether it is a win, the cards left and the stock left."""
    return score <= 0, max(score, 0), max(-score, 0)
