"""What a player can see, and what an engine makes of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..game.cards import FACE_DOWN, RANKS
from ..game.position import Position
from ..game.rules import Rules
from ..game.scoring import Earned, Scoring
from ..game.state import GameState
from . import records
from .records import COLUMNS, DEPTH, NO_CARD, STOCK_MOVE
from .unseen import spare_in_reach, unseen_cards

EFFORTS = ("fast", "normal", "deep")  # Each has a budget in every engine. "exact" has none.

Progress = Callable[[float], object]  # called with the share of a long computation that is done


class Values(NamedTuple):
    """By legal move."""

    chances: tuple[float, ...]
    cards_left: tuple[float, ...]
    exact: bool  # of the chances

    @classmethod
    def of_scores(cls, scores: Iterable[int]) -> "Values":
        """For a game with no stock and nothing hidden, where each move either wins or does not."""
        cards_left = tuple(map(float, scores))
        return cls(tuple(float(not cards) for cards in cards_left), cards_left, exact=True)

    def winning_after(self, sure: list[bool]) -> "Values":
        """These values, with a certain win after each move that is `sure`."""
        chances = tuple(1.0 if wins else chance for wins, chance in zip(sure, self.chances, strict=True))
        cards_left = tuple(0.0 if wins else cards for wins, cards in zip(sure, self.cards_left, strict=True))
        return Values(chances, cards_left, self.exact)


class ExpectedPoints(NamedTuple):
    by_move: tuple[float, ...]
    exact: bool


class Run(NamedTuple):
    cards: int
    is_longest: bool  # Otherwise the search for it ended early.


@dataclass(frozen=True)
class View:
    """All that a fair hint may depend on: no suit, no card that lies face down, and of the stock only its size."""

    rules: Rules
    record: bytes  # the table and the waste's top
    hidden: int  # a bit for each place in the record whose card is face down
    stock: int
    unseen: bytes  # how many cards of each rank, from the ace to the joker
    moves: bytes  # the legal ones, as a line has them
    spare: int
    counters: bytes
    scoring: Scoring | None = None  # that the player plays for
    earned: Earned | None = None  # under it, so far

    @classmethod
    def of(cls, position: Position, rules: Rules) -> "View":
        layout, moves = rules.table, GameState(position, rules).legal_moves()
        seen = position.as_seen() if layout.face_down else position
        by_slot = seen.by_slot if layout.face_down else ()
        return cls(
            rules,
            records.visible_record(seen, rules),
            records.frame_of(layout).bits(slot for slot in layout.face_down if by_slot[slot] == FACE_DOWN),
            len(position.stock),
            bytes(unseen_cards(seen).values()),
            records.line_of(moves, layout),
            len(spare_in_reach(seen)),
            records.counters_record(seen.counters, layout),
        )

    @property
    def whole_record(self) -> bytes:
        return records.joined(self.frame, self.record, counters=self.counters)

    @property
    def has_hidden_cards(self) -> bool:
        return bool(self.stock or self.hidden or self.spare)

    @property
    def frame(self) -> records.Frame:
        return records.frame_of(self.rules.table)

    @cached_property
    def out_of_reach(self) -> int:
        """A bit for each place whose card is hidden, or lies under one that is."""
        found, above = self.hidden, self.frame.above
        while more := sum(1 << place for place, covers in enumerate(above) if covers & found) & ~found:
            found |= more
        return found

    @cached_property
    def _known_record(self) -> bytes:
        if not self.hidden:
            return self.record
        return bytes(NO_CARD if self.out_of_reach >> place & 1 else rank for place, rank in enumerate(self.record))

    @property
    def known_cards(self) -> int:
        """Those on the table that can be reached without turning one up."""
        return len(self._known_record[:-1].replace(b"\0", b""))

    def known_after_each_play(self) -> list[bytes]:
        """For each legal play, a record of the known cards that it leaves, with no stock."""
        return [self._known_after(move) for move in self.moves if move != STOCK_MOVE]

    def _known_after(self, place: int) -> bytes:
        record, depth = bytearray(self._known_record), self.frame.depth
        exposed = place * depth + len(record[place * depth : (place + 1) * depth].rstrip(b"\0")) - 1
        record[-1], record[exposed] = record[exposed], NO_CARD
        return bytes(record).ljust(self.frame.size, b"\0")

    @cached_property
    def columns(self) -> list[bytes]:
        return [self.record[start : start + DEPTH].rstrip(b"\0") for start in range(0, records.TOP, DEPTH)]

    @property
    def cards(self) -> int:
        return len(self.record[:-1].replace(b"\0", b"")) + self.hidden.bit_count()

    @property
    def shown_under_cover(self) -> int:
        """The cards that can be seen although another lies on them."""
        shown = [place for place, rank in enumerate(self.record[:-1]) if rank]
        left, above = self.hidden | sum(1 << place for place in shown), self.frame.above
        return sum(bool(above[place] & left) for place in shown)

    @property
    def unseen_by_rank(self) -> dict[int, int]:
        return {rank: cards for rank, cards in zip(RANKS, self.unseen, strict=False) if cards}

    def sorted_by_height(self, *, tallest_first: bool) -> tuple[bytes, list[int]]:
        """A record of the columns in that order, and the legal moves as they are numbered in it."""
        order = sorted(range(COLUMNS), key=lambda i: (len(self.columns[i]), self.columns[i]), reverse=tallest_first)
        record = b"".join(self.columns[index].ljust(DEPTH, b"\0") for index in order)
        return record.ljust(records.RECORD_SIZE, b"\0"), [[*order, STOCK_MOVE].index(m) for m in self.moves]
