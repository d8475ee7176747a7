"""Positions as JSON: Caddie's own, and Solvitaire's."""

from collections.abc import Collection, Mapping
from typing import Any

from ..errors import InputError, blaming, quote, whole_number
from ..game.cards import RANKS, UNSEEN, Card
from ..game.position import MAX_STOCK, Position, check_shape
from ..game.table import stock_order_required
from .cards import SUITED_SPELLINGS, check_numbered_suits, read_card, read_visible_card, stray_count

POSITION_FIELDS = ("columns", "waste", "stock")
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


def _read_piles(columns: object, waste: object, stock: object) -> Position:
    if (size := whole_number(stock)) is not None:
        if not 0 <= size <= MAX_STOCK:
            raise InputError("stock_too_large", f"The stock holds 0 to {MAX_STOCK} cards, not {quote(stock)}.")
        stock = [UNSEEN] * size
    piles = [_list(column, "A column") for column in _list(columns, "The columns")]
    stock = _list(stock, "The stock")
    check_shape(piles, len(stock))
    is_pile = isinstance(waste, list | tuple) and not isinstance(waste, Card)
    piles += [_list(waste, "The waste") if is_pile else [] if waste is None else [waste], stock]
    cards: list[tuple[Any, ...]]
    try:
        cards = [tuple([SUITED_SPELLINGS[card] for card in pile]) for pile in piles]  # type: ignore[index]
    except (KeyError, TypeError):
        cards = _read_unusual_cards(piles)
    return Position(tuple(cards[:-2]), cards[-2], cards[-1])


def _read_unusual_cards(piles: list[list[object] | tuple[object, ...]]) -> list[tuple[Any, ...]]:
    written = [card for pile in piles for card in pile]
    # No numbering of a whole deck repeats an integer, so a repeat shows that they are ranks.
    integers = [number for card in written if (number := whole_number(card)) is not None]
    are_ranks = len(set(integers)) < len(integers) and all(number in RANKS for number in integers)

    def read(card: object, place: str, *, is_visible: bool) -> Card | None:
        if place == "Stock" and isinstance(card, str) and card == UNSEEN:
            return None
        if are_ranks and (rank := whole_number(card)):
            return Card(rank)
        with blaming(place=place):
            return read_visible_card(card) if is_visible else read_card(card)

    *columns, waste, stock = piles
    cards = [
        *(
            tuple([read(card, f"Column {i} (from 0)", is_visible=True) for card in pile])
            for i, pile in enumerate(columns)
        ),
        tuple([read(card, "Waste", is_visible=place == len(waste)) for place, card in enumerate(waste, 1)]),
        tuple([read(card, "Stock", is_visible=False) for card in stock]),
    ]
    check_numbered_suits(written)
    if count := stray_count(card if isinstance(card, str) else str(whole_number(card)) for card in written):
        raise InputError("invalid_card", f"{count} stands beside J, Q or K, so it looks like a count and not a card.")
    return cards


def read_position(value: object) -> Position:
    if isinstance(value, Position):
        return value
    if not isinstance(value, Mapping):
        raise InputError("invalid_position", f"{quote(value)} is not an object with columns, waste and stock.")
    if SOLVITAIRE_COLUMNS in value:
        return _read_solvitaire(value)
    others = [key for key in value if key not in POSITION_FIELDS and isinstance(value[key], list | Mapping)]
    if others and "columns" not in value:
        raise InputError("unknown_field", f'The table goes under the key "columns", not {quote(others[0])}.', others[0])
    check_keys(value, POSITION_FIELDS, required=POSITION_FIELDS)
    return _read_piles(value["columns"], value["waste"], value["stock"])


def _read_solvitaire(deal: Mapping[str, object]) -> Position:
    if piles := sorted(_OTHER_SOLVITAIRE_PILES.intersection(deal)):
        raise InputError("other_game", f"This Solvitaire deal has {piles[0]}, so it is not of Golf.")
    check_keys(deal, (SOLVITAIRE_COLUMNS, "stock", "hole"))
    # Solvitaire draws from the end of its stock.
    return _read_piles(deal[SOLVITAIRE_COLUMNS], deal.get("hole"), _list(deal.get("stock", []), "The stock")[::-1])


def write_solvitaire(position: Position) -> dict[str, Any]:
    def spell(card: Card | None) -> str:
        if card is None:
            raise stock_order_required("Solvitaire needs its order")
        if not card.suit:
            raise InputError("invalid_card", f"Solvitaire needs suits, and {card} has none.")
        return str(card).replace("T", "10")

    deal: dict[str, Any] = {
        SOLVITAIRE_COLUMNS: [[spell(card) for card in column] for column in position.columns],
        "stock": [spell(card) for card in reversed(position.stock)],
    }
    if position.waste:
        deal["hole"] = spell(position.waste[-1])
    return deal
