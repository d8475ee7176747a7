"""Deal codes, version 1: "golf1-" and 42 base-62 digits.

The digits spell the deck's rank among all 52! orders, times a prime. No wrong digit and no swap of two
neighbours leaves a multiple of that prime, and other damage does so once in 14 million times.
"""

import re
import string
from math import factorial

from ..errors import InputError, quote
from ..game.cards import DECK, SUITS, Card
from ..game.position import TABLE_CARDS, Position

PREFIX = "golf1-"
_ALPHABET = string.digits + string.ascii_uppercase + string.ascii_lowercase
_VALUES = {digit: value for value, digit in enumerate(_ALPHABET)}
_LENGTH = 42
_CHECK_PRIME = 14_776_331
_ORDERS = factorial(len(DECK))
_INDICES = {card: index for index, card in enumerate(DECK)}


def is_code(text: str) -> bool:
    return text.lstrip()[:4].lower() == "golf"


def encode(position: Position) -> str | None:
    """The code of a whole deal, or None for any other position. Bare ranks get the suits that are left."""
    cards = [card for row in zip(*position.columns, strict=False) for card in row]
    if len(cards) != TABLE_CARDS or len(position.waste) > 1:
        return None
    cards += [card for card in (*position.waste, *position.stock) if card]
    if len(cards) != len(DECK):
        return None
    number, undealt = 0, list(range(len(DECK)))
    for card in _with_suits(cards):
        place = undealt.index(_INDICES[card])
        number = number * len(undealt) + place
        del undealt[place]
    number *= _CHECK_PRIME
    digits = []
    for _ in range(_LENGTH):
        number, digit = divmod(number, len(_ALPHABET))
        digits.append(_ALPHABET[digit])
    return PREFIX + "".join(reversed(digits))


def _with_suits(cards: list[Card]) -> list[Card]:
    taken = set(cards)
    for index, card in enumerate(cards):
        if not card.suit:
            cards[index] = next(suited for suit in SUITS if (suited := Card(card.rank, suit)) not in taken)
            taken.add(cards[index])
    return cards


def decode(code: str) -> bytes:
    """The deck, as indices into DECK."""
    if not code.startswith(PREFIX) and re.match(r"golf(?!1-)[0-9]+-", code):
        raise InputError("invalid_code", f"{quote(code)} is a deal code of a version that this Caddie lacks.")
    digits = code.removeprefix(PREFIX)
    number = 0
    well_formed = code != digits and len(digits) == _LENGTH and digits.isascii() and digits.isalnum()
    for digit in digits if well_formed else "":
        number = number * len(_ALPHABET) + _VALUES[digit]
    number, check = divmod(number, _CHECK_PRIME)
    if not well_formed or check or number >= _ORDERS:
        raise InputError(
            "invalid_code",
            f"The deal code {quote(code)} has a typo. A code is {PREFIX} and {_LENGTH} letters and digits, "
            "and letter case matters.",
        )
    places = []
    for undealt_count in range(1, len(DECK) + 1):
        number, place = divmod(number, undealt_count)
        places.append(place)
    undealt = list(range(len(DECK)))
    return bytes([undealt.pop(place) for place in reversed(places)])
