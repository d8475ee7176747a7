"""Whether cards lie as a layout has them and, if not, which game they look like."""

import json
from collections.abc import Sequence, Sized

from ..errors import InputError, listed
from .cards import DECK
from .catalogue import NAMED_LAYOUTS, RULE_SETS, TRIPEAKS
from .layouts import GOLF, MOST_SLOTS, MOST_STOCK, Layout


def title(layout: Layout) -> str:
    return NAMED_LAYOUTS[layout].family if layout in NAMED_LAYOUTS else "this layout"


def other_game(layout: Layout, what: str = "This looks like", advice: str = "") -> InputError:
    """For one of the named games."""
    rules = listed([name for name, game in RULE_SETS.items() if game.layout == layout])
    return InputError("other_game", f"{what} {title(layout)}. Set `rules` to {rules}, with no `layout`.{advice}")


def check_given_shape(columns: Sequence[Sized], stock: int, layout: Layout) -> None:
    """For what a user gives. A deal of one game can fit inside the layout of another, and is then refused too."""
    check_shape(() if layout.was_columns(columns) else columns, stock, layout)
    heights = list(map(len, columns))
    if layout != GOLF and len(heights) < layout.columns:
        if named := _named_game(heights, stock):
            raise other_game(named)
        if sum(heights) + stock + 1 >= layout.pack_size:
            raise InputError(
                "other_game",
                f"This is a whole deal in {len(heights)} columns, and {title(layout)} has {layout.columns}."
                + _advice(heights, stock),
            )


def check_shape(columns: Sequence[Sized], stock: int, layout: Layout) -> None:
    """Columns that are left out are empty."""
    heights = list(map(len, columns))
    tallest, has_room = max(heights, default=0), stock <= layout.longest_stock
    if len(heights) <= layout.columns and tallest <= layout.rows and has_room:
        return
    if (named := _named_game(heights, stock)) and named != layout:
        could_be_columns = named is TRIPEAKS and len(set(heights)) == 1 < tallest
        raise other_game(named, advice=_advice(heights, stock) if could_be_columns else "")
    if heights and not layout.columns:
        raise InputError(
            "other_game",
            f'These are columns, and {title(layout)} has {layout.slots} slots. Give one list of "slots", row by row.'
            + (_advice(heights, stock) if len(set(heights)) == 1 else ""),
        )
    is_doubled = 2 * len(DECK) - 2 <= sum(heights) + stock <= 2 * len(DECK) or (len(heights) == 9 and tallest > 5)
    if is_doubled and layout.decks == 1:
        raise InputError("other_game", f"This looks like Double Golf, with two decks.{_advice(heights, stock)}")
    if len(heights) <= layout.rows and heights[:1] == [layout.columns] and has_room:
        raise typed_in_rows(layout, _advice(heights, stock))
    raise _misfit(heights, stock, layout)


def check_slot_count(slots: int, layout: Layout) -> None:
    if slots == TRIPEAKS.slots and (layout.columns or layout.slots != slots):
        raise other_game(TRIPEAKS)
    if layout.columns:
        raise InputError("other_game", f"These are slots, and {title(layout)} has columns. Give their `layout`.")
    if slots != layout.slots:
        raise InputError(
            "invalid_position",
            f"There are {slots} slots, and {title(layout)} has {layout.slots}. Give one list with a card for each, and "
            "null for a card that is gone.",
        )


def _misfit(heights: list[int], stock: int, layout: Layout) -> InputError:
    if len(heights) > layout.columns:
        code, fault = "too_many_columns", f"There are {len(heights)} columns, and {title(layout)} has {layout.columns}."
    elif stock > layout.longest_stock:
        code, fault = "stock_too_large", f"The stock has {stock} cards, and can have {layout.longest_stock}."
    else:
        code, tallest = "column_too_tall", max(heights)
        fault = f"Column {heights.index(tallest)} (from 0) has {tallest} cards, and a column holds {layout.rows}."
    return InputError(code, fault + _advice(heights, stock))


def _advice(heights: list[int], stock: int) -> str:
    rows, has_two_decks = max(heights, default=0), sum(heights) + stock >= len(DECK) + 4
    spare = len(DECK) * (1 + has_two_decks) - len(heights) * rows
    if not 0 < len(heights) * rows <= MOST_SLOTS or stock > min(spare, MOST_STOCK):
        return " If it is another game, give its `layout`."
    decks = {"decks": 2} | ({"stock": stock} if spare > MOST_STOCK else {}) if has_two_decks else {}
    layout = json.dumps({"columns": len(heights), "rows": rows} | decks)
    return f" If that is meant, set `layout` to {layout}, and `rules` for what goes on a king."


def typed_in_rows(layout: Layout, advice: str = "") -> InputError:
    return InputError(
        "transposed_board",
        f"This is a table in rows, as on screen. Give {layout.columns} columns instead, each on its own with its "
        f"exposed card last.{advice}",
    )


def _named_game(heights: list[int], stock: int) -> Layout | None:
    tallest = max(heights, default=0)
    for layout in NAMED_LAYOUTS:
        if 0 < len(heights) == layout.columns and tallest <= layout.rows and stock <= max(layout.longest_stock, 1):
            return layout
    if (len(heights) == TRIPEAKS.slots and tallest <= 1) or (sum(heights) == TRIPEAKS.slots and stock in (23, 24)):
        return TRIPEAKS
    return TRIPEAKS if has_peaks(heights) else None


def has_peaks(lines: Sequence[int]) -> bool:
    """Whether lines of these lengths start with TriPeaks' rows, from the tips or from the base."""
    return tuple(lines[:4]) in (TRIPEAKS.row_sizes, TRIPEAKS.row_sizes[::-1])
