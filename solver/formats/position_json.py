"""Positions as JSON: Caddie's own, and Solvitaire's."""

from collections.abc import Collection, Mapping
from typing import Any

from ..errors import InputError, blaming, quote
from ..game.cards import RANKS, SPELLINGS, UNSEEN, Card, read_card
from ..game.position import MAX_STOCK, Position, check_shape
from ..game.table import stock_order_required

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
    if type(stock) is int:
        if not 0 <= stock <= MAX_STOCK:
            raise InputError("stock_too_large", f"The stock holds 0 to {MAX_STOCK} cards, not {quote(stock)}.")
        stock = [UNSEEN] * stock
    piles = [_list(column, "A column") for column in _list(columns, "The columns")]
    stock = _list(stock, "The stock")
    check_shape(piles, len(stock))
    piles += [waste if isinstance(waste, list | tuple) else [] if waste is None else [waste], stock]
    cards: list[tuple[Any, ...]]
    try:
        cards = [tuple([SPELLINGS[card] for card in pile]) for pile in piles]  # type: ignore[index]
    except (KeyError, TypeError):
        cards = _read_unusual_cards(piles)
    return Position(tuple(cards[:-2]), cards[-2], cards[-1])


def _read_unusual_cards(piles: list[list[object] | tuple[object, ...]]) -> list[tuple[Any, ...]]:
    # No numbering of a whole deck repeats an integer, so a repeat shows that they are ranks.
    integers = [card for pile in piles for card in pile if type(card) is int]
    are_ranks = len(set(integers)) < len(integers) and all(number in RANKS for number in integers)

    def read(card: object, place: str) -> Card | None:
        if card == UNSEEN and place == "Stock":
            return None
        with blaming(place=place):
            return Card(card) if are_ranks and type(card) is int else read_card(card)

    places = [*(f"Column {index} (from 0)" for index in range(len(piles) - 2)), "Waste", "Stock"]
    return [tuple([read(card, place) for card in pile]) for pile, place in zip(piles, places, strict=True)]


def read_position(value: object) -> Position:
    if isinstance(value, Position):
        return value
    if not isinstance(value, Mapping):
        raise InputError("invalid_position", f"{quote(value)} is not an object with columns, waste and stock.")
    if SOLVITAIRE_COLUMNS in value:
        return _read_solvitaire(value)
    fields = ("columns", "waste", "stock")
    check_keys(value, fields, required=fields)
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
