"""Solves one slice of a batch. The command line and the workers both come here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np

from ..deals import codes
from ..deals.decks import DECK_SIZE
from ..deals.numbers import DealNumber
from ..engines import records, scoring
from ..errors import DisagreementError
from ..game.rules import Rules
from ..questions.rating import band, model_wins, rate_record
from ..questions.solving import best_line
from ..questions.verifying import confirm_scores
from .plans import Plan
from .rows import Entry, Row, read_row
from .tally import Tally

INVALID = 127  # the score of a row that could not be read
RATING_COLUMNS = ("difficulty", "rating_version", "player_win_rate", "critical_moves")
_PLAIN_DEALS_PER_STEP = 2000


@dataclass
class Shard:
    """A score for each result row, and a list for each column that cannot be worked out from its place."""

    scores: bytearray = field(default_factory=bytearray)
    columns: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    tally: Tally = field(default_factory=Counter)
    verdicts: Counter[tuple[str, str, bool]] = field(default_factory=Counter)  # by rules, draw rule and win


def solve_shard(
    plan: Plan,
    start: int,
    count: int,
    rows: Sequence[Row] = (),
    between_steps: Callable[[], object] = lambda: None,
) -> Shard:
    """Solves `count` deals from the plan's deal number `start` (from 0). A plan for a list needs its `rows`.

    `between_steps` is called every tenth of a second or so, and may raise to stop the work.
    """
    shard = Shard()
    step = ceil(_PLAIN_DEALS_PER_STEP / plan.cost)
    for offset in range(0, count, step):
        between_steps()
        if plan.first is None:
            entries = [read_row(row, plan.rules) for row in rows[offset : offset + step]]
            _solve_entries(shard, plan, start + offset, entries)
        else:
            _solve_numbers(shard, plan, start + offset, plan.first + (start + offset), min(step, count - offset))
    return shard


def _solve_numbers(shard: Shard, plan: Plan, start: int, first: DealNumber, count: int) -> None:
    decks = first.decks(count)
    packed = records.deck_records(decks, plan.rules)
    scores = scoring.best_scores(packed, plan.rules, verdict_only=plan.verdict_only)
    _count(shard, plan.rules, scores)

    def entry(index: int) -> Entry:
        record = packed[index * records.RECORD_SIZE : (index + 1) * records.RECORD_SIZE]
        return Entry(plan.rules, record, decks[index * DECK_SIZE : (index + 1) * DECK_SIZE], str(first + index))

    _verify(shard, plan, [(entry(index), scores[index]) for index in _sample(plan, start, count)])
    if plan.kind == "find":
        for index in range(count):
            if scores[index] <= 0 and _has_difficulty(found := entry(index), plan):
                shard.scores += scores[index : index + 1]
                shard.columns["deal"].append(found.deal)
                _add_extras(shard, plan, found, scores[index])
    else:
        shard.scores += scores
        for index in range(count if plan.include else 0):
            _add_extras(shard, plan, entry(index), scores[index])


def _has_difficulty(entry: Entry, plan: Plan) -> bool:
    return band(model_wins(entry.record, entry.rules), entry.rules) == plan.difficulty


def _solve_entries(shard: Shard, plan: Plan, start: int, entries: list[Entry]) -> None:
    scores = np.full(len(entries), INVALID, np.int8)
    for rules, indices in _by_rules(entries).items():
        packed = b"".join([entries[index].record for index in indices])
        scores[indices] = solved = scoring.best_scores(packed, rules, verdict_only=plan.verdict_only)
        _count(shard, rules, solved)
    shard.scores += scores.tobytes()
    shard.tally["invalid"] += int(np.count_nonzero(scores == INVALID))
    shard.columns["deal"] += [entry.deal for entry in entries]
    shard.columns["id"] += [entry.id for entry in entries]
    shard.columns["error"] += [entry.error for entry in entries]
    sample = [index for index in _sample(plan, start, len(entries)) if not entries[index].error]
    _verify(shard, plan, [(entries[index], int(scores[index])) for index in sample])
    for entry, score in zip(entries if plan.include else (), scores.tolist(), strict=False):
        _add_extras(shard, plan, entry, score)


def _by_rules(entries: Sequence[Entry]) -> dict[Rules, list[int]]:
    """A row may name its own rules."""
    indices = defaultdict(list)
    for index, entry in enumerate(entries):
        if not entry.error:
            indices[entry.rules].append(index)
    return indices


def _count(shard: Shard, rules: Rules, scores: memoryview) -> None:
    values, counts = np.unique(np.frombuffer(scores, np.int8), return_counts=True)
    for score, count in zip(values.tolist(), counts.tolist(), strict=True):
        shard.tally[f"score:{score}"] += count
        shard.verdicts[rules.name, rules.draw_rule, score <= 0] += count


def _sample(plan: Plan, start: int, count: int) -> list[int]:
    """The deals to verify, evenly spread over the whole batch however it is cut up."""
    due = np.ceil(np.arange(start, start + count + 1) * plan.verify)
    return list(np.flatnonzero(np.diff(due)).tolist())


def _verify(shard: Shard, plan: Plan, solved: list[tuple[Entry, int]]) -> None:
    for rules, indices in _by_rules([entry for entry, _ in solved]).items():
        positions, scores = [solved[i][0].record for i in indices], [solved[i][1] for i in indices]
        confirm_scores(positions, scores, rules, verdict_only=plan.verdict_only)
    for entry, score in solved:
        if score <= 0:
            best_line(entry.position(), entry.rules, None if plan.verdict_only else score)
    shard.tally["verified"] += len(solved)


def extra_columns(plan: Plan) -> list[str]:
    return [column for name in plan.include for column in (RATING_COLUMNS if name == "rating" else (name,))]


def _add_extras(shard: Shard, plan: Plan, entry: Entry, score: int) -> None:
    extras = {} if entry.error else _extras(plan, entry, score)
    for column in extra_columns(plan):
        shard.columns[column].append(extras.get(column))


def _extras(plan: Plan, entry: Entry, score: int) -> dict[str, Any]:
    position = entry.position()
    extras: dict[str, Any] = {}
    if plan.verdict_only and {"solution", "rating"}.intersection(plan.include):
        lost, [score] = score > 0, scoring.best_scores(entry.record, entry.rules)
        if lost != (score > 0):
            raise DisagreementError(f"The verdict and the score differ for {position.to_json()}")
    if "solution" in plan.include:
        extras["solution"] = [move.to_json() for move in best_line(position, entry.rules, score)]
    if "rating" in plan.include:
        rating = rate_record(entry.record, entry.rules, score)
        extras |= {column: getattr(rating, column) for column in RATING_COLUMNS}
    if "code" in plan.include:
        extras["code"] = codes.encode(position)
    if "position" in plan.include:
        extras["position"] = position.to_json()
    return extras
