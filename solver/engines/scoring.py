"""What the engines tell of packed positions: their scores, a best line, and a second opinion. The layout picks one."""

import threading
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from ..errors import TooHardError
from ..game.position import Position
from ..game.rules import Rules
from .any_layout import breadth_first
from .any_layout import solver as general
from .columns import search, sweep
from .records import DRAW_MOVE, RECORD_SIZE, STOCK_MOVE, Frame, frame_of, split, to_record

TOO_HARD = 126  # in place of a score
QUESTION_STATES = 12_000_000

# Roughly, the time of a best score, against one of Golf.
STOCKLESS_COST, LAYOUT_COST = 50, 300

_WORTH_A_LATTICE = 8  # positions

_per_thread = threading.local()


class Allowance:
    """The states that some work may visit in all. The tuned search is always quick, and takes none."""

    def __init__(self, states: int = QUESTION_STATES) -> None:
        self.states = self.left = states

    def exceeded(self) -> TooHardError:
        return TooHardError("too_hard", f"This takes more than the limit of {self.states:,} states.")


def searcher(rules: Rules) -> "search.Searcher":
    """This thread's tuned searcher, set to `rules` until the next call."""
    if not hasattr(_per_thread, "searcher"):
        _per_thread.searcher = search.Searcher()
    found: search.Searcher = _per_thread.searcher
    found.set_rules(rules, frame_of(rules.table).stock_room)
    return found


@lru_cache(8)
def _sweeper(frame: Frame, rules: Rules) -> "general.Sweeper | None":
    sweeper = general.Sweeper(frame, rules)
    return sweeper if sweeper.is_small else None


def _bulk_scores(records: bytes, rules: Rules, verdict_only: bool) -> bytes | None:
    """By an engine that needs no limit, if there is one."""
    frame = frame_of(rules.table)
    if frame.is_tuned:
        return searcher(rules).scores(records, verdict_only)
    if len(records) >= _WORTH_A_LATTICE * frame.size and frame.stock_room and (sweeper := _sweeper(frame, rules)):
        scores = sweeper.scores(records)
        return bytes([score > 0 for score in memoryview(scores).cast("b")]) if verdict_only else scores
    return None


def relative_cost(rules: Rules, *, verdict_only: bool) -> float:
    """Roughly, the time of a deal against one of Golf."""
    frame = frame_of(rules.table)
    if frame.is_tuned or (frame.stock_room and _sweeper(frame, rules)):
        return 1
    if not frame.stock_room and rules.wraps:
        return 8 if verdict_only else STOCKLESS_COST
    return LAYOUT_COST


def best_scores(
    records: bytes, rules: Rules, allowance: Allowance | None = None, *, verdict_only: bool = False
) -> memoryview:
    """A score is the cards left or, on a win, the stock left, negated. A bare verdict is 0 (won) or 1."""
    scores = _bulk_scores(records, rules, verdict_only)
    if scores is None:
        allowance, solver, scores = allowance or Allowance(), general.Solver(frame_of(rules.table), rules), b""
        for record in split(records, rules):
            score = solver.score(record, verdict_only, allowance.left)
            if score == TOO_HARD:
                raise allowance.exceeded()
            allowance.left, scores = solver.work_left, scores + score.to_bytes(signed=True)
    return memoryview(scores).cast("b")


def later_verdicts(start: bytes, records: bytes, rules: Rules, allowance: Allowance) -> Sequence[int]:
    """Of positions that arise from `start`."""
    if frame_of(rules.table).is_tuned:
        return searcher(rules).later_verdicts(start, records)
    return best_scores(records, rules, allowance, verdict_only=True)


def batch_scores(
    records: bytes, rules: Rules, states: int, before_each: Callable[[], object], *, verdict_only: bool
) -> memoryview:
    """Each position has that many states to itself, and past them scores TOO_HARD. Where one may take long,
    `before_each` is called."""
    scores = _bulk_scores(records, rules, verdict_only)
    if scores is None:
        solver, scores = general.Solver(frame_of(rules.table), rules), b""
        for record in split(records, rules):
            before_each()
            scores += solver.score(record, verdict_only, states).to_bytes(signed=True)
    return memoryview(scores).cast("b")


def best_line(record: bytes, rules: Rules, score: int | None, allowance: Allowance) -> bytes:
    """A column, a slot or STOCK_MOVE for each move. None stands for a win with any stock left."""
    if frame_of(rules.table).is_tuned:
        line = searcher(rules).line(record, best_scores(record, rules)[0] if score is None else score)
        return line.replace(bytes([DRAW_MOVE]), bytes([STOCK_MOVE]))
    solver = general.Solver(frame_of(rules.table), rules)
    found = solver.line(record, score, allowance.left)
    if found is None:
        raise allowance.exceeded()
    allowance.left = solver.work_left
    return found


def is_swept(rules: Rules) -> bool:
    """Whether the second opinion is the sweep, which takes many positions at once and needs no limit."""
    frame = frame_of(rules.table)
    return frame.is_tuned and frame.size == RECORD_SIZE


def independent_scores(records: bytes, rules: Rules, states: int = QUESTION_STATES) -> memoryview:
    """Each position has that many states to itself."""
    frame = frame_of(rules.table)
    if is_swept(rules):
        return memoryview(sweep.scores(records, rules)).cast("b")
    scores = bytearray()
    for record in split(records, rules):
        if (score := breadth_first.score(record, frame, rules, states)) is None:
            raise Allowance(states).exceeded()
        scores.append(score % 256)
    return memoryview(scores).cast("b")


def position_scores(positions: Iterable[Position], rules: Rules, allowance: Allowance | None = None) -> memoryview:
    return best_scores(b"".join(to_record(position, rules) for position in positions), rules, allowance)


def unpack_score(score: int) -> tuple[bool, int, int]:
    """Whether it is a win, the cards left and the stock left."""
    return score <= 0, max(score, 0), max(-score, 0)
