"""All that is searched for about a batch's rows: each one's outcome, its extras and its second opinion."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import compress
from operator import not_

from ..engines.allowance import Allowance, Checkpoint, Limit, LimitError
from ..engines.engine import engine_for
from ..engines.goals import VERDICT, Goal, Outcome
from ..engines.replayed_lines import replayed
from ..engines.samples import ByStock, spares_by_stock
from ..files.parsing import ParsedRow, by_rules
from ..game.rules import Rules
from ..questions.verifying import confirm
from .checking import check_columns
from .extras import Columns, sample_for, searched_extras, wants_line
from .plans import Plan
from .repeats import Memo, Repeats
from .simulations import simulation_columns, simulation_tally


@dataclass(slots=True)
class Answer:
    outcome: Outcome | None = None
    line: bytes = b""  # to the outcome, if anything needs one
    is_verified: bool = False
    exceeded: Limit | None = None  # what it ran out of, if it is too hard
    columns: Columns = field(default_factory=dict)
    tally: Mapping[str, int] | None = None  # of its simulated games


Begun = list[tuple[ParsedRow, Answer]]


class Answerer:
    """For the rows of one game. A row's outcome, its extras and its second opinion all draw on one allowance, and
    running out costs only that row. What is cheap in bulk has no limit."""

    def __init__(self, plan: Plan, rules: Rules, memory: float, checkpoint: Checkpoint) -> None:
        self._plan, self._rules, self._goal, self._checkpoint = plan, rules, plan.objective, checkpoint
        self._engine, self._wants_lines = engine_for(rules), wants_line(plan)
        self._solves_in_bulk = plan.solves and self._goal.solves_in_bulk(self._engine)
        self._checks_in_bulk = self._solves_in_bulk and self._goal.checks_in_bulk(self._engine)
        self._goes_on = plan.has_searched_extras or not self._solves_in_bulk
        self.allowance = plan.allowances_for(rules, memory, checkpoint)
        self._bulk_allowance = partial(Allowance.unlimited, memory, checkpoint)

    def begin(self, rows: list[ParsedRow], checked: list[bool]) -> list[Answer]:
        """Does what is cheap in bulk."""
        answers = [Answer() for _ in rows]
        if not self._solves_in_bulk:
            return answers
        begun = list(zip(rows, answers, strict=True))
        sample = list(compress(begun, checked))
        bare, lined = (Begun(), begun) if self._wants_lines else (list(compress(begun, map(not_, checked))), sample)
        self._solve(bare, self._goal, self._bulk_allowance())
        self._solve_with_lines(lined, self._goal, self._bulk_allowance())
        if self._checks_in_bulk:
            self._verify(sample, self._goal, self._bulk_allowance())
        return answers

    def finish(self, row: ParsedRow, answer: Answer, is_checked: bool) -> Answer:
        """Does the rest, which is for one row at a time."""
        if not self._goes_on and is_checked == answer.is_verified:
            return answer
        self._checkpoint()
        goal, allowance = self._goal.after(row.game) if row.game else self._goal, self.allowance()
        was_won = "simulation" in self._plan.include and self.simulate(row, answer)
        if was_won and row.record and self._plan.goal == VERDICT.name and not (is_checked or self._wants_lines):
            answer.outcome = (0,)  # That game is the proof.
        try:
            if row.record and self._plan.solves and not answer.outcome:
                is_checked, allowance = self._solve_alone(row, answer, goal, is_checked, allowance)
            answer.columns |= searched_extras(self._plan, row, goal, answer.outcome, answer.line, allowance)
        except LimitError as error:
            answer.exceeded = error.limit
        if row.expect:
            answer.columns |= check_columns(self._plan, row, row.expect, answer.outcome, self.allowance())
        if is_checked and answer.outcome and not (answer.is_verified or answer.exceeded):
            with suppress(LimitError):  # The row keeps its outcome.
                self._verify([(row, answer)], goal, allowance)
        return answer

    def simulate(self, row: ParsedRow, answer: Answer) -> bool:
        """Says whether any game was won. It has an allowance of its own, as the deals that the solver finds too hard
        are no fair sample to leave out."""
        plan = self._plan.expecting(row.expect)
        sample, close = sample_for(plan, row), plan.closeness
        sample.by_stock = ByStock(close, spares_by_stock(row.position()) if row.is_dealt else None)
        try:
            sample.play_up_to(self._plan.games, self.allowance())
        except LimitError as error:
            answer.exceeded = error.limit
            return False
        answer.columns |= simulation_columns(sample)
        if (sample.player, sample.scoring, close) == self._plan.summed_play:
            answer.tally = simulation_tally(sample, close)
        return sample.wins > 0

    def _solve_alone(
        self, row: ParsedRow, answer: Answer, goal: Goal, is_checked: bool, allowance: Allowance
    ) -> tuple[bool, Allowance]:
        """Says whether the row can still be checked, and gives the allowance that it goes on with."""
        if self._wants_lines or is_checked:
            try:
                self._solve_with_lines([(row, answer)], goal, allowance)
                return is_checked, allowance
            except LimitError:
                if self._wants_lines:
                    raise
            allowance = self.allowance()  # Only the check needed the line, and a check never costs a row its outcome.
        self._solve([(row, answer)], goal, allowance)
        return False, allowance

    def _solve(self, begun: Begun, goal: Goal, allowance: Allowance) -> None:
        outcomes = goal.unpack(goal.solve(self._engine, _records(begun), allowance)) if begun else ()
        for (_, answer), outcome in zip(begun, outcomes, strict=True):
            answer.outcome = outcome

    def _solve_with_lines(self, begun: Begun, goal: Goal, allowance: Allowance) -> None:
        found = goal.solve_with_lines(self._engine, _records(begun), allowance) if begun else ()
        for (_, answer), solved in zip(begun, found, strict=True):
            answer.outcome, answer.line = solved

    def _verify(self, begun: Begun, goal: Goal, allowance: Allowance) -> None:
        """Replays each line, and takes a second opinion on all that a replay does not prove."""
        records, outcomes = [], []
        for row, answer in begun:
            assert answer.outcome
            if goal.has_best_line or answer.outcome[0] <= 0:
                replayed(row.position(), self._rules, goal, answer.outcome, answer.line)
            if not goal.is_proved_by_line(answer.outcome, self._rules):
                records.append(row.record)
                outcomes.append(answer.outcome)
        if records:
            confirm(records, outcomes, self._rules, goal, allowance)
        for _, answer in begun:
            answer.is_verified = True


def _records(begun: Begun) -> bytes:
    return b"".join([row.record for row, _ in begun])


def answer_rows(
    plan: Plan,
    rows: list[ParsedRow],
    checked: list[bool],
    repeats: Repeats[Answer],
    memory: float,
    checkpoint: Checkpoint,
) -> Iterator[Answer]:
    """A row is answered only when its turn comes. So is a game's bulk, as each row may have a layout of its own."""
    memos = repeats.memos(plan, rows, checked)
    games, begun = by_rules(rows), dict[Memo[Answer], Answer]()
    answerers: dict[int, Answerer] = {}  # by row
    for index, (row, memo) in enumerate(zip(rows, memos, strict=True)):
        if row.error:
            yield Answer()
            continue
        if index not in answerers:
            answerer = Answerer(plan, row.rules, memory, checkpoint)
            answerers |= dict.fromkeys(games[row.rules], answerer)
            new = {memos[at]: at for at in games[row.rules] if rows[at].record and not memos[at].answer}
            answers = answerer.begin([rows[at] for at in new.values()], [checked[at] for at in new.values()])
            begun.update(zip(new, answers, strict=True))
        with memo.lock:
            memo.answer = memo.answer or answerers[index].finish(row, begun.get(memo) or Answer(), checked[index])
        yield memo.answer
