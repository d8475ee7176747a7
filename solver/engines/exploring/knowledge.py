"""What a player has learnt of a game, as the kernels take it."""

from collections import Counter
from dataclasses import dataclass, replace

from ...game.cards import FACE_DOWN
from ...game.rules import Rules
from ...game.state import Game
from ..records import NO_CARD, STOCK_MOVE, Frame, frame_of, visible_record
from ..view import unseen_cards


@dataclass(frozen=True)
class Knowledge:
    """A position in which some cards are unknown, and the moves that stand from there."""

    rules: Rules
    record: bytes  # An unknown card is NO_CARD.
    unknown: int  # a bit for each such place on the table
    stock_size: int
    unseen: bytes  # how many cards of each rank, from the ace to the joker
    line: bytes  # a column, a slot or STOCK_MOVE for each move

    @classmethod
    def of(cls, game: Game) -> "Knowledge":
        """The game's start must hold every card that its moves name."""
        start, frame = game.start, frame_of(game.rules.table)
        stock = bytes(card.rank if card else NO_CARD for card in start.stock)
        in_stock = Counter(stock)
        return cls(
            game.rules,
            (visible_record(start, game.rules) + stock).ljust(frame.size, b"\0"),
            sum(1 << frame.places[slot] for slot, card in enumerate(start.by_slot) if card == FACE_DOWN),
            len(stock),
            bytes(cards - in_stock[rank] for rank, cards in unseen_cards(start).items()),
            bytes(STOCK_MOVE if move.place is None else move.place for move in game.moves),
        )

    @property
    def frame(self) -> Frame:
        return frame_of(self.rules.table)

    @property
    def stock(self) -> bytes:
        return self.record[len(self.frame.above) + 1 :][: self.stock_size]

    @property
    def is_complete(self) -> bool:
        return not self.unknown and NO_CARD not in self.stock

    def with_stock(self, stock: bytes) -> bytes:
        """The record, with that stock in place of its own."""
        return (self.record[: len(self.frame.above) + 1] + stock).ljust(self.frame.size, b"\0")

    def after(self, count: int) -> "Knowledge":
        """The position after so many of the standing moves."""
        table, stock, depth = bytearray(self.record[: len(self.frame.above) + 1]), self.stock, self.frame.depth
        for place in self.line[:count]:
            if place == STOCK_MOVE:
                table[-1], stock = stock[0], stock[1:]
            else:
                exposed = place * depth + len(table[place * depth : (place + 1) * depth].rstrip(b"\0")) - 1
                table[-1], table[exposed] = table[exposed], NO_CARD
        record = (bytes(table) + stock).ljust(self.frame.size, b"\0")
        return replace(self, record=record, stock_size=len(stock), line=self.line[count:])
