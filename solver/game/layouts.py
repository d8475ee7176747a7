"""Where the cards lie, and which pack they come from."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import groupby
from typing import Any, NotRequired, TypedDict, cast

from ..errors import InputError, quote, whole_number
from .cards import DECK

MOST_SLOTS = 64
MOST_STOCK = 64
MOST_DECKS = 2
MOST_JOKERS = 4

# Keys that describe a layout to people, and change nothing in it.
_REMARK = re.compile(r"name|title|description|author|comments?|remarks?|notes?|[_$#/].*", re.IGNORECASE)


class LayoutJson(TypedDict):
    """Either `columns` and `rows`, or `covered_by`."""

    columns: NotRequired[int]
    rows: NotRequired[int]
    covered_by: NotRequired[list[list[int]]]
    face_down: NotRequired[list[int]]
    decks: NotRequired[int]
    jokers: NotRequired[int]
    stock: NotRequired[int]


def invalid_layout(detail: str) -> InputError:
    return InputError("invalid_layout", detail, "layout")


def _integer(value: object) -> int | None:
    """Level editors and forms often save numbers in quotes."""
    is_digits = isinstance(value, str) and re.fullmatch(r"\s*+[0-9]{1,9}\s*+", value)
    return int(str(value)) if is_digits else whole_number(value)


def _number(name: str, value: object, least: int, most: int) -> int:
    number = _integer(value)
    if number is None or not least <= number <= most:
        raise invalid_layout(f"{name} must be a whole number from {least} to {most}, not {quote(value)}.")
    return number


def _slots(name: str, value: object, count: int) -> tuple[int, ...]:
    if not isinstance(value, list | tuple | range) or len(value) > MOST_SLOTS:
        raise invalid_layout(f"{name} must be a list of slots, not {quote(value)}.")
    numbers = [_integer(slot) for slot in value]
    for slot, number in zip(value, numbers, strict=True):
        if number is None or not 0 <= number < count:
            raise invalid_layout(f"{name} names slot {quote(slot)}, and the slots run from 0 to {count - 1}.")
    return tuple(sorted({number or 0 for number in numbers}))


def _unmasked(face_down: object, count: int) -> object:
    """A list of slots names none twice, so a longer one of only ones and zeros has a flag for each slot."""
    if not isinstance(face_down, list | tuple):
        return face_down
    flags = [flag if isinstance(flag, bool) else _integer(flag) for flag in face_down]
    if not {*flags} <= {0, 1} or (len(flags) == len({*flags}) and bool not in map(type, flags)):
        return face_down
    if len(flags) != count:
        raise invalid_layout(
            f"face_down has {len(flags)} ones and zeros, and there are {count} slots. "
            "Give one for each slot, or list the numbers of the hidden slots."
        )
    return [slot for slot, flag in enumerate(flags) if flag]


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Columns and rows, or for each slot those that cover it. Slots count from 0, in the order of dealing, so in
    columns they go row by row. Without a `stock`, all the cards that are left go to it."""

    columns: int = 0
    rows: int = 0
    covered_by: tuple[tuple[int, ...], ...] = ()
    face_down: tuple[int, ...] = ()
    decks: int = 1
    jokers: int = 0
    stock: int | None = None

    def __post_init__(self) -> None:
        in_columns = (self.columns, self.rows) != (0, 0)
        if in_columns == (self.covered_by != ()) or (in_columns and 0 in (self.columns, self.rows)):
            raise invalid_layout("Give either columns and rows, each from 1, or covered_by.")
        self._set(**(self._checked_columns() if in_columns else self._checked_slots()))
        face_down = _slots("face_down", _unmasked(self.face_down, self.slots), self.slots)
        self._set(
            face_down=tuple(slot for slot in face_down if self.above[slot]),
            decks=_number("decks", self.decks, 1, MOST_DECKS),
            jokers=_number("jokers", self.jokers, 0, MOST_JOKERS),
            stock=None if self.stock is None else _number("stock", self.stock, 0, MOST_STOCK),
        )
        self.stock_size(turned=False, at_most=True)

    def _set(self, **values: object) -> None:
        for name, value in values.items():
            object.__setattr__(self, name, value)

    def _checked_columns(self) -> dict[str, Any]:
        columns, rows = _number("columns", self.columns, 1, MOST_SLOTS), _number("rows", self.rows, 1, MOST_SLOTS)
        if columns * rows > MOST_SLOTS:
            raise invalid_layout(f"The table has {columns * rows} cards, and can have {MOST_SLOTS}.")
        return {"columns": columns, "rows": rows}

    def _checked_slots(self) -> dict[str, Any]:
        given = self.covered_by
        if not isinstance(given, list | tuple) or not 1 <= len(given) <= MOST_SLOTS:
            raise invalid_layout(f"covered_by must be a list with a list for each of 1 to {MOST_SLOTS} slots.")
        covered_by = tuple(_slots(f"covered_by[{slot}]", each, len(given)) for slot, each in enumerate(given))
        try:
            TopologicalSorter(dict(enumerate(covered_by))).prepare()
        except CycleError as error:
            cycle = ", which covers ".join(map(str, error.args[1][1:]))
            raise invalid_layout(f"It has a cycle: slot {error.args[1][0]} covers {cycle}.") from None
        return {"covered_by": covered_by}

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.above, self.face_down, self.decks, self.jokers, self.stock))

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

    @property
    def slots(self) -> int:
        return len(self.above)

    @property
    def pack_size(self) -> int:
        return self.decks * len(DECK) + self.jokers

    @cached_property
    def longest_stock(self) -> int:
        """Under any opening."""
        return self.stock_size(turned=False, at_most=True)

    def stock_size(self, *, turned: bool, at_most: bool = False) -> int:
        """As dealt, after any card that is `turned` to start the waste."""
        rest = self.pack_size - self.slots - turned
        if rest < (self.stock or 0):
            waste = ", 1 for the waste" if turned else ", any for the waste" if at_most else ""
            raise invalid_layout(
                f"It has too few cards: it needs {self.slots} for the table{waste} and {self.stock or 0} for the "
                f"stock, and the pack has {self.pack_size}."
            )
        if self.stock is None and rest > MOST_STOCK and not at_most:
            raise invalid_layout(f"The stock would have {rest} cards, and can have {MOST_STOCK}. Give `stock`.")
        return min(rest, MOST_STOCK) if self.stock is None else self.stock

    def to_json(self) -> LayoutJson:
        layout: Any = {
            field.name: value for field in fields(self) if (value := getattr(self, field.name)) != field.default
        }
        if self.covered_by:
            layout["covered_by"] = list(map(list, self.covered_by))
        if self.face_down:
            layout["face_down"] = list(self.face_down)
        return cast(LayoutJson, layout)


GOLF = Layout(columns=7, rows=5)


def layout_from_json(value: Mapping[str, Any]) -> Layout:
    names = [field.name for field in fields(Layout)]
    for key in value:
        if key not in names and not _REMARK.fullmatch(str(key)):
            raise invalid_layout(f"{quote(key)} is not one of its fields: {', '.join(names)}.")
    return Layout(**{name: member for name, member in value.items() if name in names and member is not None})
