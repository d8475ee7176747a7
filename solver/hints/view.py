"""What a player can see."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from ..engines import records
from ..game.cards import RANKS, SUITS
from ..game.position import COLUMNS, DEPTH, Position
from ..game.rules import Rules
from ..game.table import Table

Progress = Callable[[float], object]  # called with the share of a long computation that is done


@dataclass(frozen=True)
class View:
    """All that a fair hint may depend on: no suit, and of the stock only its size."""

    rules: Rules
    record: bytes  # the columns and the waste's top
    stock: int
    unseen: bytes  # how many cards of each rank, from the ace
    moves: tuple[int, ...]  # the legal ones: a column, or DRAW_MOVE

    @classmethod
    def of(cls, position: Position, rules: Rules) -> "View":
        seen = Counter(card.rank for pile in (*position.columns, position.waste) for card in pile)
        moves = Table(position, rules).legal_moves()
        return cls(
            Rules(rules.name, rules.draw_rule),  # all that the opening means is in the record
            records.visible_record(position, rules),
            len(position.stock),
            bytes(len(SUITS) - seen[rank] for rank in RANKS),
            tuple(records.DRAW_MOVE if move.column is None else move.column for move in moves),
        )

    @cached_property
    def columns(self) -> list[bytes]:
        return [self.record[start : start + DEPTH].rstrip(b"\0") for start in range(0, records.TOP, DEPTH)]

    @property
    def cards(self) -> int:
        return sum(map(len, self.columns))

    @property
    def unseen_by_rank(self) -> dict[int, int]:
        return {rank: cards for rank, cards in zip(RANKS, self.unseen, strict=True) if cards}

    def sorted_by_height(self, *, tallest_first: bool) -> tuple[bytes, list[int]]:
        """A record of the columns in that order, and the legal moves as they are numbered in it."""
        order = sorted(range(COLUMNS), key=lambda i: (len(self.columns[i]), self.columns[i]), reverse=tallest_first)
        record = b"".join(self.columns[index].ljust(DEPTH, b"\0") for index in order)
        return record.ljust(records.RECORD_SIZE, b"\0"), [[*order, records.DRAW_MOVE].index(m) for m in self.moves]
