"""Solves one slice of a batch. The command line and the workers both come here."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, repeat
from math import ceil, inf
from typing import Any

from ..deals.decks import deck_records, numbered_decks
from ..engines.allowance import Allowance, Checkpoint, Limit, carry_on
from ..engines.engine import engine_for
from ..engines.goals import Goal, Outcome
from ..engines.spreads import round_points
from ..files.parsing import ParsedRow, by_rules, parse_row
from ..files.rows import RawRow
from ..formats.notices import layout_doubts
from ..game.catalogue import CUSTOM_GAME
from ..game.rules import Rules
from .answers import Answer, Answerer, answer_rows
from .columns import extra_columns
from .examples import Examples, first_at_each_score, first_errors, merged
from .extras import plain_extras
from .finding import Finder
from .pace import FIRST_IN_BULK, Pace
from .plans import FirstDeal, Plan
from .repeats import Repeats
from .tally import INVALID, NON_SCORES, NOTICE, TOO_HARD, UNSCORED, Tally, game_key

_UNVERIFIED = NOTICE + "The second opinion was too hard, so the result is not verified"


@dataclass
class Shard:
    """A packed outcome for each result row, and a list for each column that cannot be worked out from its place."""

    rows: int = 0
    outcomes: bytearray = field(default_factory=bytearray)
    columns: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))
    exceeded: dict[int, Limit] = field(default_factory=dict)  # by row: what a row that is too hard ran out of
    tally: Tally = field(default_factory=Counter)
    examples: Examples = field(default_factory=dict)
    verdicts: Counter[tuple[str, str, str]] = field(default_factory=Counter)  # by game, draw rule and verdict
    deals: int = 0  # A find has rows for only some of them.
    seconds: float = 0.0  # that they took


def solve_shard(
    plan: Plan,
    start: int,
    count: int,
    rows: Sequence[RawRow] = (),
    memory: float = inf,
    checkpoint: Checkpoint = carry_on,
    seconds: float = inf,
    repeats: Repeats[Answer] | None = None,
) -> Shard:
    """Solves `count` deals from the plan's deal number `start` (from 0). A plan for a list needs its `rows`.

    It ends sooner with the deal during which `seconds` pass, or with which a find has all that it wants.
    No search takes more than `memory` bytes. `checkpoint` is called several times a second, and may raise to stop.
    Shards of one list that are given the same `repeats` share their answers.
    """
    began, pace = time.monotonic(), Pace(FIRST_IN_BULK)
    work = _Work(plan, memory, checkpoint, began + seconds, repeats or Repeats())
    shard = work.shard
    while (done := shard.deals) < count and not (done and work.is_over()):
        checkpoint()
        step = min(pace.deals, count - done)
        if plan.first is None:
            shard.deals += work.solve_rows(start + done, rows[done : done + step])
        else:
            shard.deals += work.solve_numbers(start + done, plan.first + (start + done), step)
        earlier, shard.seconds = shard.seconds, time.monotonic() - began
        pace.note(shard.deals - done, shard.seconds - earlier)
    shard.tally.update({NOTICE + cause: shard.deals for cause in plan.doubts()})
    round_points(shard.tally)
    return shard


def game_label(rules: Rules) -> str:
    """For metrics."""
    return CUSTOM_GAME if rules.is_custom else rules.name


def _packed(goal: Goal, outcome: Outcome | None, mark: int) -> bytes:
    return goal.packing.pack(*outcome) if outcome else bytes([mark]).ljust(goal.packing.size, b"\0")


class _Work:
    """A shard is solved in steps. A step does at once what is cheap in bulk, and the rest deal by deal, so that it can
    end after any of them. It returns how many it has solved, which is at least one."""

    def __init__(
        self, plan: Plan, memory: float, checkpoint: Checkpoint, deadline: float, repeats: Repeats[Answer]
    ) -> None:
        self.shard = Shard()
        self._plan, self._memory, self._checkpoint, self._deadline = plan, memory, checkpoint, deadline
        self._goal, self._repeats, self._extra_columns = plan.scanning_goal, repeats, extra_columns(plan)

    def is_over(self) -> bool:
        return time.monotonic() >= self._deadline or 0 < self._plan.wanted <= self.shard.rows

    def solve_numbers(self, start: int, first: FirstDeal, count: int) -> int:
        plan, rules, engine = self._plan, self._plan.rules, engine_for(self._plan.rules)
        decks = numbered_decks(first, count, rules)
        records = deck_records(decks, rules)
        if not (self._extra_columns or plan.verify) and self._goal.solves_in_bulk(engine):
            outcomes = self._goal.solve(engine, records, Allowance.unlimited(self._memory, self._checkpoint))
            self.shard.outcomes += outcomes
            self.shard.rows += count
            self._count(rules, outcomes)
            self._note_examples(start, outcomes)
            return count
        # A numbered deal's name is worked out only where it is written.
        rows = list(map(ParsedRow, repeat(rules), _parts(records, count), _parts(decks, count), repeat("")))
        checked = self._sample(start, count)
        if plan.kind == "find":
            return self._find(start, rows, checked)
        answerer = Answerer(plan, rules, self._memory, self._checkpoint)
        return self._add(start, rows, checked, map(answerer.finish, rows, answerer.begin(rows, checked), checked))

    def solve_rows(self, start: int, unread: Sequence[RawRow]) -> int:
        plan, only_replays, rows = self._plan, self._plan.only_replays, []
        for row in unread:
            rows.append(parse_row(row, plan.rules, plan.include, plan.scoring, only_replays=only_replays))
            if time.monotonic() >= self._deadline:
                break
        checked = self._sample(start, len(rows))
        answers: Iterable[Answer] = repeat(Answer())
        if not only_replays:
            answers = answer_rows(plan, rows, checked, self._repeats, self._memory, self._checkpoint)
        done = self._add(start, rows, checked, answers)
        self._describe(start, rows[:done])
        return done

    def _find(self, start: int, rows: list[ParsedRow], checked: list[bool]) -> int:
        plan, finder, outcomes = self._plan, Finder(self._plan, self._memory, self._checkpoint), list[bytes]()
        scores_all = plan.scores_every_deal
        begun = finder.scanner.begin(rows, checked)
        for index, (row, scanned, is_checked) in enumerate(zip(rows, begun, checked, strict=True)):
            self._checkpoint()
            if scores_all or is_checked:
                finder.scanner.finish(row, scanned, is_checked)
            if is_checked:
                self._count_check(scanned)
            if found := finder.found(row, scanned):
                self.shard.columns["deal"].append(plan.name_of(start + index))
                self._add_rows([row], [found], _packed(plan.objective, found.outcome, TOO_HARD))
            outcome = scanned.outcome if scores_all and not scanned.exceeded else None
            outcomes.append(_packed(self._goal, outcome, TOO_HARD if scanned.exceeded else UNSCORED))
            if self.is_over():
                break
        self._count(plan.rules, packed := b"".join(outcomes))
        self._note_examples(start, packed)
        return len(outcomes)

    def _add(self, start: int, rows: list[ParsedRow], checked: list[bool], answers: Iterable[Answer]) -> int:
        taken, outcomes = [], []
        for row, is_checked, answer in zip(rows, checked, answers, strict=False):
            taken.append(answer)
            mark = INVALID if row.error else TOO_HARD if answer.exceeded else UNSCORED
            outcomes.append(_packed(self._goal, None if answer.exceeded else answer.outcome, mark))
            if is_checked:
                self._count_check(answer)
            if answer.tally:
                self.shard.tally.update(answer.tally)
            if time.monotonic() >= self._deadline:
                break
        rows, packed = rows[: len(taken)], b"".join(outcomes)
        self._add_rows(rows, taken, packed)
        for rules, indices in by_rules(rows).items():
            self._count(rules, b"".join(map(outcomes.__getitem__, indices)))
        self._note_examples(start, packed, rows if self._plan.kind == "deals" else ())
        return len(rows)

    def _add_rows(self, rows: list[ParsedRow], answers: list[Answer], outcomes: bytes) -> None:
        shard, plan = self.shard, self._plan
        shard.exceeded |= {index: each.exceeded for index, each in enumerate(answers, shard.rows) if each.exceeded}
        shard.outcomes += outcomes
        shard.rows += len(rows)
        if self._extra_columns:
            extras = [plain_extras(plan, row) | answer.columns for row, answer in zip(rows, answers, strict=True)]
            for column in self._extra_columns:
                shard.columns[column] += map(dict.get, extras, repeat(column))

    def _describe(self, start: int, rows: list[ParsedRow]) -> None:
        """What only the rows of a list have."""
        shard, plan, tally = self.shard, self._plan, self.shard.tally
        games: list[Mapping[str, Any] | None] = [None] * len(rows)  # Each is empty where it is the plan's.
        for rules, indices in by_rules(rows).items():
            game, doubts = {} if rules == plan.rules else {**rules.to_json()}, layout_doubts(rules)
            tally.update({NOTICE + cause: len(indices) for cause in doubts})
            tally.update(NOTICE + cause for at in indices for cause in rows[at].notices if cause not in doubts)
            valid = [index for index in indices if not rows[index].error]
            tally.update([game_key(rules, plan.rules)] * len(valid))
            for index in valid:
                games[index] = game
        if "replay" in plan.include:
            ends = Counter([row.played.end if row.played else "blank" for row in rows if not row.error])
            ends.update(["illegal" for row in rows if row.has_illegal_move])
            tally.update({f"replay:{end}": count for end, count in ends.items()})
        if "expect" in plan.include:
            checks = shard.columns["as_expected"][-len(rows) :]
            tally.update({"expectations:met": checks.count(True), "expectations:missed": checks.count(False)})
        shard.columns["deal"] += [row.deal for row in rows]
        shard.columns["id"] += [row.id for row in rows]
        shard.columns["error"] += [row.error for row in rows]
        shard.columns["game"] += games
        shard.examples = merged(shard.examples, first_errors(start, rows))

    def _sample(self, start: int, count: int) -> list[bool]:
        """Whether each deal is to be verified. Those are evenly spread over the whole batch however it is cut up."""
        if not (share := self._plan.verify):
            return [False] * count
        return [due < next_due for due, next_due in pairwise(ceil(n * share) for n in range(start, start + count + 1))]

    def _count_check(self, answer: Answer) -> None:
        if answer.outcome and not answer.exceeded:
            self.shard.tally["verified" if answer.is_verified else _UNVERIFIED] += 1

    def _count(self, rules: Rules, outcomes: bytes) -> None:
        for outcome, count in Counter(self._goal.unpack(outcomes)).items():
            mark = NON_SCORES.get(outcome[0])
            for key in [mark] if mark else self._goal.tally_keys(outcome):
                self.shard.tally[key] += count
            if outcome[0] not in (INVALID, UNSCORED):
                verdict = mark or ("solvable" if outcome[0] <= 0 else "unsolvable")
                self.shard.verdicts[game_label(rules), rules.draw_rule, verdict] += count

    def _note_examples(self, start: int, outcomes: bytes, listed: Sequence[ParsedRow] = ()) -> None:
        """`listed` are the rows of a list, which have names of their own."""
        if self._goal.tells_cards_left:
            names = [row.deal or f"index:{index}" for index, row in enumerate(listed, start)]
            found = first_at_each_score(start, outcomes[:: self._goal.packing.size], names)
            self.shard.examples = merged(self.shard.examples, found)


def _parts(whole: bytes, count: int) -> list[bytes]:
    size = len(whole) // count
    return [whole[start : start + size] for start in range(0, len(whole), size)]
