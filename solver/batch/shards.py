"""Solves one slice of a batch. The command line and the workers both come here."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..deals.decks import numbered_decks
from ..engines import records, scoring
from ..engines.scoring import TOO_HARD, Allowance
from ..errors import TooHardError
from ..files.rows import ParsedRow, RawRow, parse_row
from ..game.catalogue import CUSTOM_GAME
from ..game.rules import Rules
from ..questions.rating import BANDS, band, model_wins
from ..questions.solving import replayed_line
from ..questions.verifying import confirm_scores
from .examples import Examples, first_at_each_score, first_errors, merged
from .extras import extra_columns, other_extras, scored_extras
from .plans import FirstDeal, Plan
from .tally import INVALID, NON_SCORES, UNSCORED, Tally

_PLAIN_DEALS_PER_STEP = 2000


@dataclass
class Shard:
    """A score for each result row, and a list for each column that cannot be worked out from its place."""

    scores: bytearray = field(default_factory=bytearray)
    columns: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    tally: Tally = field(default_factory=Counter)
    examples: Examples = field(default_factory=dict)
    verdicts: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by game, draw rule and verdict


def solve_shard(
    plan: Plan,
    start: int,
    count: int,
    rows: Sequence[RawRow] = (),
    between_steps: Callable[[], object] = lambda: None,
) -> Shard:
    """Solves `count` deals from the plan's deal number `start` (from 0). A plan for a list needs its `rows`.

    `between_steps` is called every tenth of a second or so, or for each deal that takes longer,
    and may raise to stop the work.
    """
    work = _Work(plan, between_steps)
    step = ceil(_PLAIN_DEALS_PER_STEP / plan.cost)
    for offset in range(0, count, step):
        between_steps()
        if plan.first is None:
            parsed = [parse_row(row, plan.rules, plan.include) for row in rows[offset : offset + step]]
            work.solve_rows(start + offset, parsed)
        else:
            work.solve_numbers(start + offset, plan.first + (start + offset), min(step, count - offset))
    return work.shard


def game_label(rules: Rules) -> str:
    """For metrics."""
    return CUSTOM_GAME if rules.layout else rules.name


def by_rules(rows: Sequence[ParsedRow]) -> dict[Rules, list[int]]:
    """A row may name its own rules."""
    indices = defaultdict(list)
    for index, row in enumerate(rows):
        if row.record:
            indices[row.rules].append(index)
    return indices


class _Work:
    def __init__(self, plan: Plan, between_steps: Callable[[], object]) -> None:
        self.shard = Shard()
        self._plan, self._between_steps, self._extra_columns = plan, between_steps, extra_columns(plan)

    def solve_numbers(self, start: int, first: FirstDeal, count: int) -> None:
        plan, shard = self._plan, self.shard
        decks = numbered_decks(first, count, plan.rules)
        packed = records.deck_records(decks, plan.rules)
        scores = self._scores(packed, plan.rules)

        def row_at(index: int) -> ParsedRow:
            return ParsedRow(plan.rules, _part(packed, index, count), _part(decks, index, count), str(first + index))

        self._verify([(row_at(index), int(scores[index])) for index in self._sample(start, count)])
        if plan.kind == "find":
            for index in np.flatnonzero(scores <= 0).tolist():
                if len(shard.scores) < plan.wanted:
                    scores[index] = self._add_if_wanted(start + index, row_at(index), int(scores[index]))
        else:
            for index in range(count if plan.include else 0):
                scores[index] = self._add_extras(row_at(index), int(scores[index]))
            shard.scores += scores.tobytes()
        self._count(plan.rules, scores)
        self._note_examples(start, scores)

    def solve_rows(self, start: int, rows: list[ParsedRow]) -> None:
        shard, groups = self.shard, by_rules(rows)
        scores = np.array([INVALID if row.error else UNSCORED for row in rows], np.int8)
        for rules, indices in groups.items():
            scores[indices] = self._scores(b"".join([rows[index].record for index in indices]), rules)
        self._verify([(rows[index], int(scores[index])) for index in self._sample(start, len(rows))])
        for index, row in enumerate(rows if self._plan.include else ()):
            scores[index] = self._add_extras(row, int(scores[index]))
        for rules, indices in groups.items():
            self._count(rules, scores[indices])
        shard.scores += scores.tobytes()
        for mark in INVALID, UNSCORED:
            shard.tally[NON_SCORES[mark]] += int(np.count_nonzero(scores == mark))
        for replay in filter(None, (row.replay for row in rows)):
            shard.tally["replay:" + ("illegal" if not replay.legal else "won" if replay.won else "not_won")] += 1
        shard.columns["deal"] += [row.deal for row in rows]
        shard.columns["id"] += [row.id for row in rows]
        shard.columns["error"] += [row.error for row in rows]
        self._note_examples(start, scores, [row.deal or f"index:{index}" for index, row in enumerate(rows, start)])
        shard.examples = merged(shard.examples, first_errors(start, [row.error for row in rows]))

    def _note_examples(self, start: int, scores: NDArray[np.int8], names: Sequence[str] = ()) -> None:
        if not self._plan.verdict_only:
            self.shard.examples = merged(self.shard.examples, first_at_each_score(start, scores, names))

    def _scores(self, packed: bytes, rules: Rules) -> NDArray[np.int8]:
        states, verdict_only = self._plan.states_for(rules), self._plan.verdict_only
        return np.array(scoring.batch_scores(packed, rules, states, self._between_steps, verdict_only=verdict_only))

    def _count(self, rules: Rules, scores: NDArray[np.int8]) -> None:
        values, counts = np.unique(scores, return_counts=True)
        for score, count in zip(values.tolist(), counts.tolist(), strict=True):
            verdict = "too_hard" if score == TOO_HARD else "solvable" if score <= 0 else "unsolvable"
            self.shard.tally["too_hard" if score == TOO_HARD else f"score:{score}"] += count
            self.shard.verdicts[game_label(rules), rules.draw_rule, verdict] += count

    def _sample(self, start: int, count: int) -> list[int]:
        """The deals to verify, evenly spread over the whole batch however it is cut up."""
        due = np.ceil(np.arange(start, start + count + 1) * self._plan.verify)
        return list(np.flatnonzero(np.diff(due)).tolist())

    def _verify(self, solved: list[tuple[ParsedRow, int]]) -> None:
        solved = [(row, score) for row, score in solved if score not in NON_SCORES]
        for rules, indices in by_rules([row for row, _ in solved]).items():
            group = [solved[index] for index in indices]
            for part in [group] if scoring.is_swept(rules) else [[each] for each in group]:
                self._between_steps()
                with suppress(TooHardError):  # such a deal keeps its answer, and does not count as verified
                    self._confirm(part, rules)
                    self.shard.tally["verified"] += len(part)

    def _confirm(self, solved: list[tuple[ParsedRow, int]], rules: Rules) -> None:
        verdict_only, states = self._plan.verdict_only, self._plan.states_for(rules)
        for row, score in solved:
            if score <= 0:
                replayed_line(row.position(), row.record, rules, None if verdict_only else score, Allowance(states))
        if not scoring.is_swept(rules) and (verdict_only or not rules.table.longest_stock):
            solved = [(row, score) for row, score in solved if score > 0]  # the replay says all that there is
        positions, scores = [row.record for row, _ in solved], [score for _, score in solved]
        confirm_scores(positions, scores, rules, states, verdict_only=verdict_only)

    def _add_if_wanted(self, index: int, row: ParsedRow, score: int) -> int:
        bands = self._plan.bands or BANDS
        wins = model_wins(row.record, row.rules, bands)
        if band(wins, row.rules) not in bands:
            return score
        self._between_steps()
        try:
            extras = scored_extras(self._plan, row, score, wins)
        except TooHardError:
            return TOO_HARD
        self.shard.scores += score.to_bytes(signed=True)
        self.shard.columns["deal"].append(self._plan.name_of(index))
        self._append(extras | other_extras(self._plan, row))
        return score

    def _add_extras(self, row: ParsedRow, score: int) -> int:
        """Returns the row's score, which is TOO_HARD if an extra is."""
        self._between_steps()
        extras = {} if row.error else other_extras(self._plan, row)
        try:
            extras |= {} if score in NON_SCORES else scored_extras(self._plan, row, score)
        except TooHardError:
            score = TOO_HARD
        self._append(extras)
        return score

    def _append(self, extras: dict[str, Any]) -> None:
        for column in self._extra_columns:
            self.shard.columns[column].append(extras.get(column))


def _part(whole: bytes, index: int, parts: int) -> bytes:
    size = len(whole) // parts
    return whole[index * size : (index + 1) * size]
