"""Where the cards lie, and which pack they come from."""

from collections.abc import Collection, Sequence, Sized
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from typing import Any, Final, Literal, NotRequired, TypedDict, cast

from ..errors import count, quote
from .cards import DECK, JOKER, Card
from .layout_fields import MOST_SLOTS as MOST_SLOTS
from .layout_fields import MOST_STOCK as MOST_STOCK
from .layout_fields import (
    invalid_layout,
    read_measure,
    read_name,
    read_number,
    read_placements,
    read_slots,
    unmasked,
)
from .placement_faults import placement_faults
from .placements import Placement, PlacementJson, covers_of
from .special_fields import check_held, read_fixed, read_hand, read_specials, read_streak
from .specials import Fixed, FixedJson, Reward, Special, SpecialJson, Streak, StreakJson

MOST_DECKS = 2
MOST_JOKERS = 4
ENDLESS: Final = "endless"


class _Unsaid(tuple[int, ...]):
    """Tells a `face_down` that was left out from one that is empty on purpose."""


_UNSAID = _Unsaid()


class LayoutJson(TypedDict):
    """Either `columns` and `rows`, or `covered_by`. With `cards`, it is what their overlaps come to."""

    name: NotRequired[str]
    columns: NotRequired[int]
    rows: NotRequired[int]
    covered_by: NotRequired[list[list[int]]]
    face_down: NotRequired[list[int]]
    decks: NotRequired[int | Literal["endless"]]
    jokers: NotRequired[int]
    stock: NotRequired[int]
    cards: NotRequired[list[PlacementJson]]
    card_width: NotRequired[float]
    card_height: NotRequired[float]
    hand: NotRequired[list[str]]
    specials: NotRequired[dict[str, SpecialJson]]
    streak: NotRequired[StreakJson]
    fixed: NotRequired[FixedJson]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Columns and rows, or for each slot those that cover it, or cards at coordinates, from which that is worked out.

    Slots count from 0, in the order of dealing, so in columns they go row by row. Without a `stock`, all the cards that
    are left go to it. `face_down` may be given as "covered", for every slot that starts so, and the fields for
    special cards as their JSON.
    """

    columns: int = 0
    rows: int = 0
    covered_by: tuple[tuple[int, ...], ...] = ()
    face_down: tuple[int, ...] = _UNSAID
    decks: int | Literal["endless"] = 1
    jokers: int = 0
    stock: int | None = None
    name: str = ""
    cards: tuple[Placement, ...] = ()
    card_width: float = 0
    card_height: float = 0
    hand: tuple[Card, ...] = ()
    specials: tuple[tuple[int, Special], ...] = ()  # each after its slot
    streak: Streak | None = None
    fixed: Fixed | None = None
    is_open: bool = field(init=False, repr=False)  # `face_down` was given, and hides nothing.

    def __post_init__(self) -> None:
        if (self.cards, self.card_width, self.card_height) != ((), 0, 0):
            self._set(**self._checked_cards())
        in_columns = (self.columns, self.rows) != (0, 0)
        if in_columns == (self.covered_by != ()) or (in_columns and 0 in (self.columns, self.rows)):
            raise invalid_layout("Give either columns and rows, each from 1, or covered_by, or cards.")
        self._set(**(self._checked_columns() if in_columns else self._checked_slots()))
        given: object = self.face_down
        hidden = range(self.slots) if isinstance(given, str) and given.strip().lower() == "covered" else given
        if isinstance(hidden, str | bool):
            raise invalid_layout(f'face_down must be a list of slots or "covered", not {quote(hidden)}.')
        face_down = read_slots("face_down", unmasked(hidden, self.slots), self.slots)
        face_down = given if isinstance(given, _Unsaid) else tuple(slot for slot in face_down if self.above[slot])
        self._set(
            name=read_name(self.name),
            face_down=face_down,
            is_open=not face_down and not isinstance(given, _Unsaid),
            decks=_read_decks(self.decks),
            jokers=read_number("jokers", self.jokers, 0, MOST_JOKERS),
            stock=None if self.stock is None else read_number("stock", self.stock, 0, MOST_STOCK),
        )
        if (self.hand, self.specials, self.streak, self.fixed, self.is_endless) != ((), (), None, None, False):
            self._check_special_cards()
        self.stock_size(turned=False, at_most=True)

    def _check_special_cards(self) -> None:
        self._set(
            hand=read_hand("hand", self.hand),
            specials=read_specials(self.specials, self.above),
            streak=None if self.streak is None else read_streak(self.streak),
        )
        if self.fixed is not None:
            decks = None if self.is_endless else self.copies
            self._set(fixed=read_fixed(self.fixed, self.slots, self.rankless, decks))
        if self.is_endless and self.jokers:
            raise invalid_layout("An endless pack has only the 13 ranks. Give jokers in hand or in fixed.")
        if self.columns and self.clearable:
            # Clearing leaves gaps, which a column cannot have.
            self._set(covered_by=self._as_columns(self.columns), columns=0, rows=0, is_open=not self.face_down)
            del self.__dict__["above"]
        check_held(self.most_held, "hand")
        if (stock := self.stock_size(turned=False, at_most=True)) + self.most_spare > MOST_STOCK:
            raise invalid_layout(
                f"The rewards of specials and streak could add {count(self.most_spare, 'card')} to a stock of "
                f"up to {stock}, and the stock can have {MOST_STOCK}."
            )

    def _as_columns(self, columns: int) -> tuple[tuple[int, ...], ...]:
        return tuple(tuple(range(slot + columns, self.slots, columns)) for slot in range(self.slots))

    def was_columns(self, columns: Sequence[Sized]) -> bool:
        """Whether it is what `clears` makes of a layout that holds those columns."""
        return 0 < len(columns) == self.former_columns and max(map(len, columns)) * len(columns) <= self.slots

    @cached_property
    def former_columns(self) -> int:
        """How many it had before `clears` made slots of them, or 0."""
        widths = range(1, self.slots + 1) if self.clearable else ()
        return next((width for width in widths if self.covered_by == self._as_columns(width)), 0)

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _checked_columns(self) -> dict[str, Any]:
        columns, rows = (
            read_number("columns", self.columns, 1, MOST_SLOTS),
            read_number("rows", self.rows, 1, MOST_SLOTS),
        )
        if columns * rows > MOST_SLOTS:
            raise invalid_layout(f"The table has {columns * rows} cards, and can have {MOST_SLOTS}.")
        return {"columns": columns, "rows": rows}

    def _checked_slots(self) -> dict[str, Any]:
        given = self.covered_by
        if not isinstance(given, list | tuple) or not 1 <= len(given) <= MOST_SLOTS:
            raise invalid_layout(f"covered_by must be a list with a list for each of 1 to {MOST_SLOTS} slots.")
        covered_by = tuple(read_slots(f"covered_by[{slot}]", each, len(given)) for slot, each in enumerate(given))
        try:
            TopologicalSorter(dict(enumerate(covered_by))).prepare()
        except CycleError as error:
            cycle = ", which covers ".join(map(str, error.args[1][1:]))
            raise invalid_layout(f"It has a cycle: slot {error.args[1][0]} covers {cycle}.") from None
        return {"covered_by": covered_by}

    def _checked_cards(self) -> dict[str, Any]:
        if self.cards == () or (self.columns, self.rows) != (0, 0):
            raise invalid_layout("cards, card_width and card_height go together, and with no columns or rows.")
        cards = read_placements(self.cards)
        size = {name: read_measure(name, getattr(self, name)) for name in ("card_width", "card_height")}
        if min(size.values()) <= 0:
            raise invalid_layout("With cards, give card_width and card_height, above 0 and in the units of x and y.")
        covered_by = covers_of(cards, *size.values())
        if self.covered_by == ():
            for fault in placement_faults(cards, *size.values()):
                raise invalid_layout(f"{fault}. If the cards are right as they are, add covered_by to say so.")
        elif self._checked_slots()["covered_by"] != covered_by:
            raise invalid_layout("covered_by is not what the cards' overlaps come to. Give only the one that is meant.")
        return {"cards": cards, "covered_by": covered_by, **size}

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.above, self.face_down, self.decks, self.jokers, self.stock, self.specials, self.hand))

    @cached_property
    def undrawn(self) -> "Layout":
        """Without its name and coordinates."""
        return replace(self, name="", cards=(), card_width=0, card_height=0) if self.name or self.cards else self

    @cached_property
    def plain(self) -> "Layout":
        """With only what decides a deal, its code and its answers."""
        return replace(self.undrawn, face_down=_UNSAID) if self.is_open else self.undrawn

    @cached_property
    def above(self) -> tuple[tuple[int, ...], ...]:
        """`covered_by`, for columns too."""
        slots = self.columns * self.rows
        return self.covered_by or tuple(tuple(range(slot + self.columns, slots)[:1]) for slot in range(slots))

    @cached_property
    def levels(self) -> tuple[int, ...]:
        """For each slot, the most cards that lie one on another above it. TriPeaks' rows have 3, 2, 1 and 0."""
        levels: dict[int, int] = {}
        for slot in TopologicalSorter(dict(enumerate(self.above))).static_order():
            levels[slot] = max((levels[cover] + 1 for cover in self.above[slot]), default=0)
        return tuple(levels[slot] for slot in range(self.slots))

    @cached_property
    def row_sizes(self) -> tuple[int, ...]:
        """The runs of slots that share a level. TriPeaks' are 3, 6, 9 and 10."""
        return tuple(len(list(row)) for _, row in groupby(self.levels))

    @cached_property
    def slots(self) -> int:
        return len(self.above)

    @cached_property
    def special_at(self) -> dict[int, Special]:
        return dict(self.specials)

    @cached_property
    def rankless(self) -> frozenset[int]:
        return frozenset(slot for slot, special in self.specials if special.leaves != "match")

    @cached_property
    def clearable(self) -> frozenset[int]:
        """The slots that some other card takes with it."""
        return frozenset(slot for _, special in self.specials for slot in special.clears)

    @cached_property
    def has_special_moves(self) -> bool:
        """Whether a game can have more to it than matches and draws."""
        return bool(self.specials or self.hand or self.streak)

    def rewards(self, left: Collection[int], streak: int = 0) -> list[Reward]:
        """All that could still be earned, with those slots left and so many matches towards the streak's."""
        own = [special.adds for slot, special in self.specials if slot in left]
        matches = streak + len(left) - len(self.rankless.intersection(left))
        return own + ([self.streak.adds] * (matches // self.streak.every) if self.streak else [])

    @cached_property
    def most_spare(self) -> int:
        """The cards that rewards could add to the stock."""
        return sum(reward.stock for reward in self.rewards(range(self.slots)))

    @cached_property
    def most_held(self) -> tuple[Card, ...]:
        return (*self.hand, *(card for reward in self.rewards(range(self.slots)) for card in reward.hand))

    @cached_property
    def is_endless(self) -> bool:
        return self.decks == ENDLESS

    @cached_property
    def shows_only_fixed_cards(self) -> bool:
        """Whether all its deals start with the same table on show."""
        fixed = {slot for slot, _ in self.fixed.slots} if self.fixed else set()
        hidden = {slot for slot in self.face_down if self.above[slot]}
        return bool(fixed) and len(fixed | hidden | self.rankless) == self.slots

    @cached_property
    def copies(self) -> int:
        """The most that a game can have of one card."""
        return MOST_SLOTS + 1 + MOST_STOCK if isinstance(self.decks, str) else self.decks

    @cached_property
    def all_jokers(self) -> int:
        """Fixed jokers come from the pack's own, and beyond those are added to it."""
        return max(self.jokers, self.fixed.cards.count(JOKER) if self.fixed else 0)

    @cached_property
    def pack_size(self) -> int:
        return self.copies * len(DECK) + self.all_jokers

    @cached_property
    def longest_stock(self) -> int:
        """Under any opening, and with every reward."""
        return self.stock_size(turned=False, at_most=True) + self.most_spare

    def rest_of_pack(self, *, turned: bool) -> int:
        """What the table and the waste leave."""
        return self.pack_size - self.slots + len(self.rankless) - turned

    def spare_size(self, *, turned: bool) -> int:
        """As dealt."""
        return min(self.most_spare, self.rest_of_pack(turned=turned) - self.stock_size(turned=turned, at_most=True))

    def stock_size(self, *, turned: bool, at_most: bool = False) -> int:
        """As dealt, after any card that is `turned` to start the waste."""
        rest = self.rest_of_pack(turned=turned)
        if self.is_endless and self.stock is None:
            rest -= self.pack_size - len(DECK)  # It is what one deck would leave.
            if rest < 0:
                raise invalid_layout("With an endless pack and so large a table, give `stock`.")
        if rest < (self.stock or 0):
            waste = ", 1 for the waste" if turned else ""
            opening = " An opening that turns a card needs 1 more." if at_most and not turned else ""
            raise invalid_layout(
                f"It has too few cards: it needs {self.slots - len(self.rankless)} for the table{waste} and "
                f"{self.stock or 0} for the stock, and the pack has {self.pack_size}.{opening}"
            )
        if self.stock is None and rest > MOST_STOCK and not at_most:
            raise invalid_layout(f"The stock would have {rest} cards, and can have {MOST_STOCK}. Give `stock`.")
        return min(rest, MOST_STOCK) if self.stock is None else self.stock

    def to_json(self) -> LayoutJson:
        layout: Any = {each.name: value for each in _FIELDS if (value := getattr(self, each.name)) != each.default}
        if self.covered_by:
            layout["covered_by"] = list(map(list, self.covered_by))
        if self.face_down or self.is_open:
            layout["face_down"] = list(self.face_down)
        if self.cards:
            layout["cards"] = [card.to_json() for card in self.cards]
        if self.hand:
            layout["hand"] = list(map(str, self.hand))
        if self.specials:
            layout["specials"] = {str(slot): special.to_json() for slot, special in self.specials}
        layout |= {name: part.to_json() for name, part in (("streak", self.streak), ("fixed", self.fixed)) if part}
        return cast(LayoutJson, layout)


def _read_decks(value: object) -> int | Literal["endless"]:
    if isinstance(value, str) and value.strip().lower() == ENDLESS:
        return ENDLESS
    if isinstance(value, str) and not value.strip().isdecimal():
        raise invalid_layout(f'decks must be 1, {MOST_DECKS} or "{ENDLESS}", not {quote(value)}.')
    return read_number("decks", value, 1, MOST_DECKS)


_FIELDS = [each for each in fields(Layout) if each.init]
GOLF = Layout(columns=7, rows=5)
