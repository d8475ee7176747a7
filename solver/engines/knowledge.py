"""What a player has learnt of a game, as the kernels take it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import cycle

from ..game.cards import FACE_DOWN, JOKER, RANKLESS
from ..game.counters import Counters
from ..game.layouts import MOST_SLOTS, MOST_STOCK
from ..game.moves import Move
from ..game.position import Position, unchecked_position
from ..game.rules import Rules
from .records import NO_CARD, OPEN_WASTE, counters_record, frame_of, joined, line_of, ranks_of, visible_record
from .unseen import spare_in_reach, unseen_cards


@dataclass(frozen=True)
class Knowledge:
    """A position in which some cards are unknown, and the moves that stand from there. An unknown card is NO_CARD."""

    rules: Rules
    visible: bytes  # the table and the waste's top
    stock: bytes
    spare: bytes
    counters: bytes
    unknown: int  # a bit for each such place on the table
    unseen: bytes  # how many cards of each rank, from the ace to the joker
    line: bytes

    @classmethod
    def of(cls, start: Position, rules: Rules, moves: Iterable[Move] = ()) -> "Knowledge":
        """`start` must hold every card that the moves name."""
        layout, stock, spare = rules.table, ranks_of(start.stock), ranks_of(spare_in_reach(start))
        in_reserve = Counter(() if layout.is_endless else stock + spare)
        return cls(
            rules,
            visible_record(start, rules),
            stock,
            spare,
            counters_record(start.counters, layout),
            frame_of(layout).bits(slot for slot, card in enumerate(start.by_slot) if card == FACE_DOWN),
            bytes(max(cards - in_reserve[rank], 0) for rank, cards in unseen_cards(start).items()),
            line_of(moves, layout),
        )

    @classmethod
    def before_the_deal(cls, rules: Rules) -> "Knowledge":
        """No card is known, and any may go on the waste."""
        layout = rules.table
        slots = tuple(RANKLESS if slot in layout.rankless else FACE_DOWN for slot in range(layout.slots))
        columns = tuple(slots[column :: layout.columns] for column in range(layout.columns))
        counters = Counters.at_start(layout, range(layout.slots), turned=rules.opening == "turned")
        start = unchecked_position(columns, (), (None,) * rules.stock_size, () if columns else slots, layout, counters)
        blank = cls.of(start, rules)
        return replace(blank, visible=blank.visible[:-1] + bytes([OPEN_WASTE]))

    @property
    def record(self) -> bytes:
        return self.with_stock(self.stock)

    @property
    def stock_size(self) -> int:
        return len(self.stock)

    @property
    def spare_size(self) -> int:
        return len(self.spare)

    @property
    def unknown_cards(self) -> int:
        return self.unknown.bit_count() + (self.stock + self.spare).count(NO_CARD)

    @property
    def is_complete(self) -> bool:
        return not self.unknown_cards

    @property
    def most_of_each_rank(self) -> bytes:
        """That the unknown cards could have among them, from the ace to the joker."""
        if not (layout := self.rules.table).is_endless:
            return self.unseen
        return bytes([MOST_SLOTS + MOST_STOCK] * (JOKER.rank - 1) + [layout.all_jokers])

    @property
    def scarce_ranks(self) -> list[int]:
        """Those that are unseen, but too few for all the unknown cards to have. The scarcest come first."""
        most = dict(enumerate(self.most_of_each_rank, 1))
        return sorted((rank for rank in most if 0 < most[rank] < self.unknown_cards), key=most.__getitem__)

    @property
    def filled_record(self) -> bytes:
        """The record, with some of the unseen cards in place of the unknown ones."""
        unseen = cycle(rank for rank, cards in enumerate(self.unseen, 1) for _ in range(cards))
        visible = bytes(next(unseen) if self.unknown >> place & 1 else rank for place, rank in enumerate(self.visible))
        stock, spare = (bytes(rank or next(unseen) for rank in pile) for pile in (self.stock, self.spare))
        return joined(frame_of(self.rules.table), visible, stock, spare, self.counters)

    def with_stock(self, stock: bytes) -> bytes:
        """The record, with that stock in place of its own."""
        return joined(frame_of(self.rules.table), self.visible, stock, self.spare, self.counters)
