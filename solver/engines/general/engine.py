"""The engine that answers every question about every game. A tuned one may only answer some of them sooner."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ...game.rules import Rules
from ...game.scoring import Earned, Scoring
from ...machine import MEGABYTE
from ..allowance import SECOND, Allowance, LimitError
from ..checks import every_game
from ..knowledge import Knowledge
from ..pool import Pool
from ..records import STOCK_MOVE, frame_of, pack_scores, split, unpack_scores
from ..rewards import Best, Ending, rewards_of
from ..view import ExpectedPoints, Progress, Run, Values, View
from . import beam_search, move_values, point_values, simulator, walks

# Past these, a run is told as "at least" so long.
STATES_FOR_A_RUN = 2000
STATES_FOR_ALL_RUNS = 30_000
_NO_SCORING = Scoring()
_POINTS_PROOF_WORK = SECOND

searchers = Pool(lambda: beam_search.Searcher(), most_bytes=32 * MEGABYTE)


class Engine:
    """Answers about positions under one set of rules. Threads may share it.

    Positions come as records (records.py), joined end to end where there are several. A score is a signed byte: the
    cards left or, on a win, the stock left, negated. A verdict is 0 for a win and 1 for a loss. Every method draws on
    an allowance, and raises a LimitError when that runs out.
    """

    is_always_quick = False  # No score or line takes more than milliseconds.
    checks_in_bulk = False  # Second opinions are so cheap too that a batch need not limit any one of them.

    def __init__(self, rules: Rules) -> None:
        self.rules, self.frame = rules, frame_of(rules.table)

    @classmethod
    def supports(cls, rules: Rules) -> bool:
        return True

    @property
    def solves_in_bulk(self) -> bool:
        """Whether scores are cheapest many at a time, and so cheap that a batch need not limit any one of them."""
        return False

    @contextmanager
    def _beam_search(self) -> Iterator["beam_search.Searcher"]:
        with searchers.borrow() as kernel:
            kernel.set_rules(self.frame, self.rules)
            yield kernel

    def scores(self, records: bytes, allowance: Allowance) -> bytes:
        return pack_scores(score for score, _ in Engine.best_lines(self, records, allowance))

    def best_lines(self, records: bytes, allowance: Allowance) -> list[tuple[int, bytes]]:
        """Each record's best score, and a line to it. A line depends on its own record alone."""
        with self._beam_search() as kernel:
            found = [kernel.best(record, False, None, None, allowance) for record in split(records, self.rules)]
        return [(cards or -stock, line) for (_, cards, stock), line in filter(None, found)]

    def verdicts(self, records: bytes, allowance: Allowance) -> bytes:
        return bytes([Engine.winning_line(self, record, allowance) is None for record in split(records, self.rules)])

    def winning_line(self, record: bytes, allowance: Allowance) -> bytes | None:
        """To a win with any stock left, if there is one."""
        return self._line_to(record, 0, allowance)

    def _line_to(self, record: bytes, score: int, allowance: Allowance) -> bytes | None:
        with self._beam_search() as kernel:
            return kernel.line_to(record, score, allowance)

    def second_opinions(self, records: bytes, allowance: Allowance, claims: bytes | None = None) -> bytes:
        """The scores again, by an exhaustive method that shares no logic with the first.

        Given a claimed score for each, it may look only for better ones, and give the claim where there is none. A
        replay must then show that the claim can be reached. Where there is one, it need not give the best.
        """
        each = split(records, self.rules)
        endings = (Engine.endings(self, record, _NO_SCORING, Earned(0), allowance)[0] for record in each)
        return pack_scores(ending.cards_left or -ending.stock_left for ending in endings)

    def critical_moves(self, record: bytes, line: bytes, allowance: Allowance) -> int:
        """The moves of a winning line at which some other legal move loses."""
        off_line, indices = walks.deviations(record, line, self.frame, self.rules)
        lost = self._later_verdicts(record, off_line, allowance)
        return len({index for index, is_lost in zip(indices, lost, strict=True) if is_lost})

    def _later_verdicts(self, start: bytes, records: bytes, allowance: Allowance) -> bytes:
        """The verdicts of positions that arise from `start`."""
        return self.verdicts(records, allowance)

    def most_points(
        self, record: bytes, scoring: Scoring, earned: Earned, must_win: bool, allowance: Allowance
    ) -> Best:
        """With `must_win`, only wins count, if there are any."""
        is_solvable, rewards = not self.verdicts(record, allowance)[0], rewards_of(scoring, self.rules.table)
        with self._beam_search() as kernel:
            found = kernel.best(record, must_win and is_solvable, rewards, earned, allowance)
        assert found  # Making no move is a line, and a table is only required to be cleared if it can be.
        return Best(is_solvable, Ending(*found[0]), found[1])

    def always_finds_points(self, scoring: Scoring) -> bool:
        """Whether its bounds keep that search small on a game of the catalogue."""
        return False

    def endings(
        self, record: bytes, scoring: Scoring, earned: Earned, allowance: Allowance
    ) -> tuple[Ending, Ending | None]:
        """A second opinion on points: the best of all endings, and the best of the wins."""
        rewards = rewards_of(scoring, self.rules.table)
        best, best_win = every_game.endings(record, self.frame, self.rules, rewards, earned, allowance)
        return Ending(*best), best_win and Ending(*best_win)

    def sure_win(self, knowledge: Knowledge, allowance: Allowance) -> bytes | None:
        """A line that clears the table whatever the unknown cards are."""
        if knowledge.unknown & ~self.frame.bits(self.rules.table.clearable):
            return None
        with self._beam_search() as kernel:
            return kernel.line_to(knowledge, 0, allowance)

    def sure_points(
        self, knowledge: Knowledge, points: int, scoring: Scoring, earned: Earned, allowance: Allowance
    ) -> bytes | None:
        """A line that brings the total to so many points whatever the unknown cards are."""
        with self._beam_search() as kernel:
            return kernel.line_worth(knowledge, points, rewards_of(scoring, self.rules.table), earned, allowance)

    def good_line(
        self, knowledge: Knowledge, scoring: Scoring | None, earned: Earned, allowance: Allowance
    ) -> tuple[Ending, bytes]:
        """A line whose ending does not depend on the unknown cards. It is quick to find, and not proven best."""
        rewards = rewards_of(scoring, self.rules.table) if scoring else None
        with self._beam_search() as kernel:
            ending, line = kernel.good(knowledge, rewards, earned, allowance)
        return Ending(*ending), line

    def could_reach(
        self,
        knowledge: Knowledge,
        points: int,
        cards_left: int,
        scoring: Scoring | None,
        earned: Earned,
        allowance: Allowance,
    ) -> bool:
        """False is a proof that, whatever the unknown cards are, no line ends with more points, or with so many and no
        more cards left.

        Counting the pack makes for many more states, so a search that does not comes first.
        """
        rewards, scarce = rewards_of(scoring, self.rules.table) if scoring else None, knowledge.scarce_ranks
        scarce.sort(key=lambda rank: not (rewards and rewards.ranks[rank] > 0))
        with self._beam_search() as kernel:
            return all(
                kernel.could_reach(knowledge, counted, points, cards_left, rewards, earned, allowance)
                for counted in dict.fromkeys([b"", bytes(scarce)])
            )

    def best_look(self, knowledge: Knowledge, allowance: Allowance) -> tuple[int, bytes, float] | None:
        """How many of the standing moves are kept, a line from there that turns up an unknown card, and a steady
        player's chance of a win after it. None is a proof that there is no such line."""
        with self._beam_search() as kernel:
            return kernel.best_look(knowledge, allowance)

    def table_for(self, cards: bytes | Knowledge, scoring: Scoring | None, earned: Earned | None) -> "simulator.Table":
        """For games by simulated players (samples.py). One thread may use it at a time."""
        if not scoring:
            return simulator.Table(cards, self.frame, self.rules, None, None)
        rewards = rewards_of(scoring, self.rules.table)
        return simulator.Table(cards, self.frame, self.rules, rewards, earned or scoring.at_start)

    def move_values(self, view: View, effort: str, allowance: Allowance, progress: Progress | None = None) -> Values:
        """What each legal move is worth to a player who cannot see hidden cards."""
        if not view.has_hidden_cards:
            with suppress(LimitError), allowance.at_most(move_values.BUDGETS[effort].exact_work):
                after = walks.successors(view.whole_record, view.moves, self.frame, self.rules)
                scores = unpack_scores(self.scores(b"".join(record for record, _ in after), allowance))
                return Values.of_scores(max(score, 0) for score in scores)
        if exact := move_values.exactly(view, effort, move_values.likely_states(view), allowance):
            return exact
        return move_values.estimated(view, effort, allowance).winning_after(self._sure_moves(view, effort, allowance))

    def _sure_moves(self, view: View, effort: str, allowance: Allowance) -> list[bool]:
        """Which moves are proven to win with no draw. An estimate can miss such a line where many cards are exposed."""
        sure = set[int]()
        with suppress(LimitError), allowance.at_most(move_values.BUDGETS[effort].exact_work // 2):
            if not view.hidden and (line := self.winning_line(view.whole_record, allowance)):
                sure.add(line[0])
                others = view.moves.translate(None, bytes([line[0], STOCK_MOVE]))
                after = walks.successors(view.whole_record, others, self.frame, self.rules)
                for move, (record, _) in zip(others, after, strict=True):
                    if not self.verdicts(record, allowance)[0]:
                        sure.add(move)
        return [move in sure for move in view.moves]

    def expected_points(
        self, view: View, scoring: Scoring, earned: Earned, effort: str, allowance: Allowance
    ) -> ExpectedPoints:
        """At the game's end, after each legal move, for a player who cannot see hidden cards."""
        if not view.has_hidden_cards:
            with suppress(LimitError), allowance.at_most(move_values.BUDGETS[effort].exact_work + _POINTS_PROOF_WORK):
                rewards = rewards_of(scoring, self.rules.table)
                after = walks.successors(view.whole_record, view.moves, self.frame, self.rules, rewards, earned)
                best = (self.most_points(record, scoring, Earned(*own), False, allowance) for record, own in after)
                return ExpectedPoints(tuple(each.ending.points for each in best), exact=True)
        exact = point_values.exactly(view, scoring, earned, effort, allowance)
        return exact or point_values.estimated(view, scoring, earned, effort, allowance)

    def win_chances(self, view: View, effort: str, allowance: Allowance) -> tuple[Sequence[float], bool]:
        """The chances of `move_values` alone, and whether they are exact."""
        values = self.move_values(view, effort, allowance)
        return values.chances, values.exact

    def longest_runs(self, view: View, allowance: Allowance) -> list[Run]:
        """For each legal match, the longest run of known cards that it starts."""
        steps = min(STATES_FOR_A_RUN, STATES_FOR_ALL_RUNS // max(len(view.moves), 1))
        return [Run(*run) for run in walks.longest_runs(view, steps, allowance)]
