"""Positions as JSON: Caddie's own, and Solvitaire's."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import count, starmap
from typing import Any

from ..errors import InputError, blaming, quote, whole_number
from ..game.cards import RANKS, UNSEEN, Card
from ..game.layouts import MOST_STOCK, Layout
from ..game.position import Position
from ..game.shapes import check_given_shape, check_slot_count
from ..game.state import stock_order_required
from .cards import SUITED_SPELLINGS, check_numbered_suits, read_card, read_table_card, read_visible_card, stray_count

POSITION_FIELDS = ("columns", "slots", "waste", "stock")
SOLVITAIRE_COLUMNS = "tableau piles"
_OTHER_SOLVITAIRE_PILES = {"foundations", "sequences", "cells", "reserve", "accordion"}


def check_keys(members: Mapping[str, object], allowed: Collection[str], required: Collection[str] = ()) -> None:
    for key in members:
        if key not in allowed:
            raise InputError("unknown_field", f"{quote(key)} is not one of the fields {', '.join(allowed)}.", key)
    for key in required:
        if key not in members:
            raise InputError("missing_field", f"{quote(key)} is missing.", key)


def _list(value: object, name: str) -> list[object] | tuple[object, ...]:
    if not isinstance(value, list | tuple):
        raise InputError("invalid_position", f"{name} must be a list, not {quote(value)}.")
    return value


def _read_piles(table: object, waste: object, stock: object, layout: Layout, *, in_slots: bool = False) -> Position:
    if (size := whole_number(stock)) is not None:
        if not 0 <= size <= MOST_STOCK:
            raise InputError(
                "stock_too_large", f"The stock holds 0 to {layout.longest_stock} cards, not {quote(stock)}."
            )
        stock = [UNSEEN] * size
    stock = _list(stock, "The stock")
    piles: list[Sequence[object]]
    if in_slots:
        piles = [[] if card is None else [card] for card in _list(table, "The slots")]
        check_slot_count(len(piles), layout)
    else:
        piles = [_list(column, "A column") for column in _list(table, "The columns")]
        check_given_shape(piles, len(stock), layout)
    is_pile = isinstance(waste, list | tuple) and not isinstance(waste, Card)
    piles += [_list(waste, "The waste") if is_pile else [] if waste is None else [waste], stock]
    cards: list[tuple[Any, ...]]
    try:
        cards = [tuple([SUITED_SPELLINGS[card] for card in pile]) for pile in piles[:-1]]  # type: ignore[index]
        cards.append((None,) * size if size else tuple([SUITED_SPELLINGS[card] for card in stock]))  # type: ignore[index]
    except (KeyError, TypeError):
        cards = _read_unusual_cards(piles, layout)
    return Position.of_piles(layout, cards[:-2], cards[-2], cards[-1])


def _read_unusual_cards(piles: list[Sequence[object]], layout: Layout) -> list[tuple[Any, ...]]:
    written = [card for pile in piles for card in pile]
    # No numbering of a whole pack has an integer more often than it has decks, so that shows that they are ranks.
    integers = [number for card in written if (number := whole_number(card)) is not None]
    are_ranks = any(integers.count(rank) > layout.decks for rank in RANKS) and all(n in RANKS for n in integers)

    def read(card: object, place: str, reader: Callable[[object], Card]) -> Card | None:
        if place == "Stock" and isinstance(card, str) and card == UNSEEN:
            return None
        if are_ranks and (rank := whole_number(card)):
            return Card(rank)
        with blaming(place=place):
            return reader(card)

    def read_pile(place: int, pile: Sequence[object]) -> tuple[Card | None, ...]:
        name = f"{'Column' if layout.columns else 'Slot'} {place} (from 0)"
        slots = count(place, layout.columns)
        return tuple([read(card, name, partial(read_table_card, layout=layout, slot=next(slots))) for card in pile])

    *table, waste, stock = piles
    cards = [
        *starmap(read_pile, enumerate(table)),
        tuple(
            [read(card, "Waste", read_card if i < len(waste) else read_visible_card) for i, card in enumerate(waste, 1)]
        ),
        tuple([read(card, "Stock", read_card) for card in stock]),
    ]
    check_numbered_suits(written, layout.decks)
    if stray := stray_count(card if isinstance(card, str) else str(whole_number(card)) for card in written):
        raise InputError("invalid_card", f"{stray} stands beside J, Q or K, so it looks like a count and not a card.")
    return cards


def read_position(value: object, layout: Layout) -> Position:
    if isinstance(value, Position):
        return value
    table = "columns" if layout.columns else "slots"
    if not isinstance(value, Mapping):
        raise InputError("invalid_position", f"{quote(value)} is not an object with {table}, waste and stock.")
    if SOLVITAIRE_COLUMNS in value:
        return _read_solvitaire(value, layout)
    table = next((key for key in (table, "columns", "slots") if key in value), table)
    others = [key for key in value if key not in POSITION_FIELDS and isinstance(value[key], list | Mapping)]
    if others and table not in value:
        raise InputError("unknown_field", f'The table goes under the key "{table}", not {quote(others[0])}.', others[0])
    fields = (table, "waste", "stock")
    check_keys(value, fields, required=fields if layout.longest_stock else fields[:2])
    return _read_piles(value[table], value["waste"], value.get("stock", ()), layout, in_slots=table == "slots")


def _read_solvitaire(deal: Mapping[str, object], layout: Layout) -> Position:
    if piles := sorted(_OTHER_SOLVITAIRE_PILES.intersection(deal)):
        raise InputError("other_game", f"This Solvitaire deal has {piles[0]}, so it is not of Golf's family.")
    check_keys(deal, (SOLVITAIRE_COLUMNS, "stock", "hole"))
    # Solvitaire draws from the end of its stock.
    stock = _list(deal.get("stock", []), "The stock")[::-1]
    return _read_piles(deal[SOLVITAIRE_COLUMNS], deal.get("hole"), stock, layout)


def write_solvitaire(position: Position) -> dict[str, Any]:
    def spell(card: Card | None) -> str:
        if card is None:
            raise stock_order_required("Solvitaire needs its order")
        if not card.suit:
            raise InputError("invalid_card", f"Solvitaire needs suits, and {card} has none.")
        return str(card).replace("T", "10")

    if position.slots:
        raise InputError("invalid_option", "Solvitaire has only games of columns.", "format")
    deal: dict[str, Any] = {
        SOLVITAIRE_COLUMNS: [[spell(card) for card in column] for column in position.columns],
    }
    if position.layout.longest_stock:
        deal["stock"] = [spell(card) for card in reversed(position.stock)]
    if position.waste:
        deal["hole"] = spell(position.waste[-1])
    return deal
