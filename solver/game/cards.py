"""Cards, and the many ways of writing one."""

from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError, quote

ACE, KING = 1, 13
RANKS = range(ACE, KING + 1)
SUITS = "CDHS"
RANK_LETTERS = "A23456789TJQK"
RANK_NAMES = (
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen", "king",
)  # fmt: skip
UNSEEN = "??"


class Card(NamedTuple):
    """A rank from 1 (ace) to 13 (king), and a suit from "CDHS", or "" when only the rank is known."""

    rank: int
    suit: str = ""

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 1] + self.suit

    def matches(self, other: "Card") -> bool:
        return self.rank == other.rank and (self.suit == other.suit or not self.suit or not other.suit)


DECK = tuple(Card(rank, suit) for rank in RANKS for suit in SUITS)

_SUIT_SIGNS = {"C": "C♣♧", "D": "D♦♢", "H": "H♥♡", "S": "S♠♤"}
_SUIT_NAMES = {"CLUB": "C", "DIAMOND": "D", "HEART": "H", "SPADE": "S"}
_SUITS = (
    {sign: suit for suit, signs in _SUIT_SIGNS.items() for sign in signs}
    | {name + plural: suit for name, suit in _SUIT_NAMES.items() for plural in ("", "S")}
    | {"": ""}
)
_RANKS = {
    spelling: rank for rank in RANKS for spelling in (RANK_LETTERS[rank - 1], str(rank), RANK_NAMES[rank - 1].upper())
}
SPELLINGS = {
    rank_text + sign: Card(rank, suit)
    for rank_text, rank in (_RANKS | {"0": 10}).items()
    for sign, suit in _SUITS.items()
    if len(rank_text) <= 2 and len(sign) <= 1 and rank_text + sign != "0"
}
_EMOJI_STYLE = "\ufe0f\ufe0e"


def look_up_card(text: str) -> Card | None:
    """The card that `text` spells, if any. Angle brackets mark a face-down card in some exports."""
    text = text.strip().upper()
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1]
    return SPELLINGS.get(text.rstrip(_EMOJI_STYLE))


def read_card(value: object) -> Card:
    if isinstance(value, Card) and value.rank in RANKS and value.suit in ("", *SUITS):
        return value
    if isinstance(value, str) and (card := look_up_card(value)):
        return card
    if isinstance(value, Mapping):
        return _read_card_object(value)
    if type(value) is int or (isinstance(value, str) and value.isdecimal()):
        raise InputError(
            "integer_card",
            f"{quote(value)} is an integer, and programs number the deck in at least four conflicting ways. "
            'Write a card as "TH", or a rank alone as "7".',
        )
    if value == UNSEEN:
        raise InputError("invalid_card", f"Only a stock card can be unseen ({UNSEEN}).")
    raise InputError("invalid_card", f'{quote(value)} is not a card. Write rank and suit, as in "TH" or "10H".')


def _read_card_object(card: Mapping[object, object]) -> Card:
    ranks = {_RANKS.get(str(card[key]).strip().upper()) for key in ("rank", "value") if key in card}
    suit = _SUITS.get(str(card.get("suit", "")).strip().upper().rstrip(_EMOJI_STYLE))
    if len(ranks) != 1 or (rank := ranks.pop()) is None or suit is None:
        raise InputError(
            "invalid_card",
            f"{quote(card)} is not a card. It needs a rank or value from 1 (ace) to 13 (king), "
            'and may have a suit, as in {"rank": 13, "suit": "hearts"}.',
        )
    return Card(rank, suit)
