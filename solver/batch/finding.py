"""Whether a find wants a deal, and the row that it then has. The cheapest reason to pass it over is tried first."""

from dataclasses import replace

from ..engines.allowance import Allowance, Checkpoint, LimitError
from ..engines.engine import engine_for
from ..engines.goals import BEST_SCORE, VERDICT, Solved
from ..engines.samples import Sample
from ..files.parsing import ParsedRow
from ..questions.grading import BANDS, Grade, Grader
from .answers import Answer, Answerer
from .extras import searched_extras
from .plans import Plan
from .rates import surely_has


class Finder:
    def __init__(self, plan: Plan, memory: float, checkpoint: Checkpoint) -> None:
        self._plan, self._engine = plan, engine_for(plan.rules)
        self._answerer = Answerer(plan, plan.rules, memory, checkpoint)
        self.scanner = Answerer(replace(plan, goal=BEST_SCORE.name, include=()), plan.rules, memory, checkpoint)

    def found(self, row: ParsedRow, scanned: Answer) -> Answer | None:
        """`scanned` has the deal's best score, if that is known. It is told if the deal is too hard to judge."""
        if scanned.exceeded or (scanned.outcome and scanned.outcome[0] > 0):
            return None
        allowance = self._answerer.allowance()
        try:
            wanted = self._judge(row, bool(scanned.outcome), allowance)
        except LimitError as error:
            scanned.exceeded = error.limit
            return None
        return wanted and self._answer(row, *wanted, allowance)

    def _judge(self, row: ParsedRow, can_be_won: bool, allowance: Allowance) -> tuple[Solved, Grade] | None:
        plan, bands = self._plan, set(self._plan.bands or BANDS)
        sample = Sample(row.record, row.rules, plan.simulated_player, plan.players_scoring)
        if plan.ranges and not surely_has(plan.ranges, plan.closeness, sample, allowance):
            return None
        if not (can_be_won or sample.wins) and VERDICT.outcome(self._engine, row.record, allowance)[0]:
            return None
        grader = Grader(row.record, row.rules, plan.grader, allowance)
        if bands.isdisjoint(grader.possible_bands):
            return None
        [best] = BEST_SCORE.solve_with_lines(self._engine, row.record, allowance)
        grade = grader.grade(*best)
        return (best, grade) if grade.difficulty in bands else None

    def _answer(self, row: ParsedRow, best: Solved, grade: Grade, allowance: Allowance) -> Answer:
        """The deal is wanted, so it keeps its row even if the rest of what is asked is too hard."""
        plan, goal, answer = self._plan, self._plan.objective, Answer(columns=grade._asdict())
        if "simulation" in plan.include:
            self._answerer.simulate(row, answer)
        try:
            [(answer.outcome, line)] = (
                [best] if goal == BEST_SCORE else goal.solve_with_lines(self._engine, row.record, allowance)
            )
            answer.columns |= searched_extras(plan, row, goal, answer.outcome, line, allowance)
        except LimitError as error:
            answer.exceeded = error.limit
        return answer
