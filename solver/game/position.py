"""Positions and moves."""

from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal, NotRequired, TypedDict

from ..errors import InputError, quote, whole_number, wrong_type
from .cards import CARDS, DECK, RANK_NAMES, SUITS, UNSEEN, Card

COLUMNS = 7
DEPTH = 5
TABLE_CARDS = COLUMNS * DEPTH
MAX_STOCK = 17

_REAL_CARDS = frozenset(DECK)
_CARDS_OR_UNSEEN = CARDS | {None: None}


class MoveJson(TypedDict):
    action: Literal["play", "draw"]
    column: NotRequired[int]
    card: NotRequired[str]


class PositionJson(TypedDict):
    columns: list[list[str]]
    waste: list[str]
    stock: list[str] | int


@dataclass(frozen=True, slots=True)
class Move:
    """A play from a column (counted from 0), or a draw. A request may leave out what the position implies,
    and a draw in a hint has no card."""

    action: Literal["play", "draw"]
    column: int | None = None
    card: Card | None = None

    def __post_init__(self) -> None:
        if self.action not in ("play", "draw"):
            raise InputError("invalid_move", f"{quote(self.action)} is not an action. Write play or draw.")
        if self.column is not None and type(self.column) is not int:
            if whole_number(self.column) is None:
                raise wrong_type("column", self.column, "an integer")
            object.__setattr__(self, "column", whole_number(self.column))
        if self.card is not None and CARDS.get(self.card) is not self.card:
            object.__setattr__(self, "card", _real_card(self.card))

    def __str__(self) -> str:
        return "draw" if self.action == "draw" else str(self.card or f"column {self.column}")

    def to_json(self) -> MoveJson:
        move: MoveJson = {"action": self.action}
        if self.column is not None:
            move["column"] = self.column
        if self.card:
            move["card"] = str(self.card)
        return move


DRAW = Move("draw")


@dataclass(frozen=True, slots=True)
class Position:
    """Seven columns with the exposed card last, the waste with its top last, and the stock with its next
    card first. An unseen stock card is None. The waste may be given in part."""

    columns: tuple[tuple[Card, ...], ...]
    waste: tuple[Card, ...]
    stock: tuple[Card | None, ...]

    def __post_init__(self) -> None:
        if not isinstance(self.columns, tuple | list):
            raise wrong_type("columns", self.columns, "a tuple of columns")
        columns = tuple([_pile("A column", column) for column in self.columns])
        object.__setattr__(self, "waste", _pile("The waste", self.waste))
        object.__setattr__(self, "stock", _pile("The stock", self.stock, _CARDS_OR_UNSEEN))
        check_shape(columns, len(self.stock))
        object.__setattr__(self, "columns", columns + ((),) * (COLUMNS - len(columns)))
        cards = [*chain.from_iterable(columns), *self.waste, *self.stock]
        if len(cards) > len(DECK):
            _check_duplicates(cards)
            raise InputError("too_many_cards", f"There are {len(cards)} cards, and a deck has {len(DECK)}.")
        if len(_REAL_CARDS.intersection(cards)) < len(cards):
            _check_duplicates(cards)

    @property
    def cards_left(self) -> int:
        return sum(map(len, self.columns))

    def to_json(self) -> PositionJson:
        stock = [str(card or UNSEEN) for card in self.stock]
        return {
            "columns": [[str(card) for card in column] for column in self.columns],
            "waste": [str(card) for card in self.waste],
            "stock": len(stock) if stock and not any(self.stock) else stock,
        }


def _pile(name: str, cards: object, possible: Mapping[Any, Any] = CARDS) -> tuple[Any, ...]:
    if not isinstance(cards, tuple | list) or isinstance(cards, Card):
        raise wrong_type(name, cards, "a tuple of cards")
    try:
        return tuple([possible[card] for card in cards])
    except (KeyError, TypeError):
        return tuple([None if card is None and None in possible else _real_card(card) for card in cards])


def _real_card(card: object) -> Card:
    if not isinstance(card, Card):
        raise wrong_type("A card", card, "a Card (read_game reads text)")
    if whole_number(card.rank) is None or not isinstance(card.suit, str) or card not in CARDS:
        raise InputError("invalid_card", f'{quote(card)} is not a card: ranks run from 1 to 13, and suits are "CDHS".')
    return CARDS[card]


def check_shape(columns: Sequence[Sized], stock: int) -> None:
    """Refuses a layout that is not Golf's, by the name of its game where the shape tells."""
    heights = list(map(len, columns))
    if len(heights) <= COLUMNS and max(heights, default=0) <= DEPTH and stock <= MAX_STOCK:
        return
    if game := _other_game(heights, stock):
        raise InputError("other_game", f"This looks like {game}. Caddie solves Golf: seven columns of five.")
    if len(heights) <= DEPTH and heights[:1] == [COLUMNS] and stock <= MAX_STOCK:
        raise typed_in_rows("five rows of seven cards" if heights == [COLUMNS] * DEPTH else "a table in rows")
    if len(heights) > COLUMNS:
        raise InputError("too_many_columns", f"There are {len(heights)} columns, and Golf has {COLUMNS}.")
    if stock > MAX_STOCK:
        raise InputError("stock_too_large", f"The stock has {stock} cards, and can have {MAX_STOCK}.")
    column = heights.index(max(heights))
    raise InputError(
        "column_too_tall",
        f"Column {column} (from 0) has {heights[column]} cards, and a column holds {DEPTH}.",
    )


def typed_in_rows(what: str) -> InputError:
    return InputError(
        "transposed_board",
        f"This is {what}, as on screen. Give seven columns instead, each on its own with its exposed card last.",
    )


def _other_game(heights: list[int], stock: int) -> str | None:
    tallest = max(heights, default=0)
    if len(heights) == 17 and tallest <= 3:
        return "Black Hole"
    if len(heights) == 13 and tallest <= 4:
        return "All in a RawRow"
    if (len(heights) == 28 and tallest <= 1) or (sum(heights) == 28 and stock in (23, 24)):
        return "TriPeaks"
    if 2 * len(DECK) - 2 <= sum(heights) + stock <= 2 * len(DECK) or (len(heights) == 9 and tallest > DEPTH):
        return "Double Golf, with two decks"
    return None


def _check_duplicates(cards: Sequence[Card | None]) -> None:
    known = [card for card in cards if card]
    for card, count in Counter(known).items():
        if card.suit and count > 1:
            raise InputError("duplicate_card", f"{card} appears {count} times, and a deck has one.")
    for rank, count in Counter(card.rank for card in known).items():
        if count > len(SUITS):
            raise InputError(
                "duplicate_card",
                f"There are {count} cards of rank {RANK_NAMES[rank - 1]}, and a deck has four.",
            )
