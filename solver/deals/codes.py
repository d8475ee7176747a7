"""Deal codes. Golf's are "golf1-" and 42 base-62 digits. Any other layout's are "golf2-", its tag, "-" and digits.

The digits spell the deck's rank among all orders of its pack, times a prime. No wrong digit and no swap of two
neighbours leaves a multiple of that prime, and other damage does so once in 14 million times. Cards that are not
dealt come last, in the order of their indices.
"""

import json
import re
import string
import zlib
from functools import lru_cache
from itertools import count
from math import factorial

from ..errors import InputError, quote
from ..game.cards import FACE_DOWN, SUITS, Card
from ..game.catalogue import NAMED_LAYOUTS
from ..game.layouts import Layout
from ..game.position import Position
from ..game.shapes import other_game
from .packs import INDICES, unshuffled

_ALPHABET = string.digits + string.ascii_uppercase + string.ascii_lowercase
_VALUES = {digit: value for value, digit in enumerate(_ALPHABET)}
_CHECK_PRIME = 14_776_331
_NAMED_PREFIXES = {layout: game.code_prefix for layout, game in NAMED_LAYOUTS.items()}


def is_code(text: str) -> bool:
    return text.lstrip()[:4].lower() == "golf"


@lru_cache(256)
def _form(layout: Layout) -> tuple[str, int]:
    """The prefix, and the number of digits."""
    tag = f"{zlib.crc32(json.dumps(layout.to_json(), sort_keys=True, separators=(',', ':')).encode()):08x}"
    if layout.to_json().keys() == {"columns", "rows"}:
        tag = f"{layout.columns}x{layout.rows}"
    largest = factorial(layout.pack_size) * _CHECK_PRIME
    return _NAMED_PREFIXES.get(layout, f"golf2-{tag}-"), next(n for n in count() if len(_ALPHABET) ** n >= largest)


def code_prefix(layout: Layout) -> str:
    return _form(layout)[0]


def encode(position: Position) -> str | None:
    """The code of a whole deal, or None for any other position. Bare ranks get the suits that are left."""
    layout, turned = position.layout, len(position.waste)
    cards = [card for card in (*position.by_slot, *position.waste, *position.stock) if card and card != FACE_DOWN]
    if turned > 1 or position.cards_left < layout.slots or len(cards) != _dealt(layout, turned):
        return None
    return encode_deck(bytes(map(INDICES.__getitem__, _with_suits(cards, layout))), layout, turned=bool(turned))


def _dealt(layout: Layout, turned: int) -> int:
    return layout.pack_size if layout.stock is None else layout.slots + turned + layout.stock


def encode_deck(deck: bytes, layout: Layout, *, turned: bool) -> str:
    number, undealt = 0, bytearray(sorted(unshuffled(layout)))
    for card in deck[: _dealt(layout, turned)]:
        place = undealt.index(card)
        number = number * len(undealt) + place
        del undealt[place]
    number *= factorial(len(undealt)) * _CHECK_PRIME
    prefix, length = _form(layout)
    digits = []
    for _ in range(length):
        number, digit = divmod(number, len(_ALPHABET))
        digits.append(_ALPHABET[digit])
    return prefix + "".join(reversed(digits))


def _with_suits(cards: list[Card], layout: Layout) -> list[Card]:
    for index, card in enumerate(cards):
        if card not in INDICES:
            suited = (Card(card.rank, suit) for suit in SUITS)
            cards[index] = next(each for each in suited if cards.count(each) < layout.decks)
    return cards


def _refuse_other_games(code: str) -> None:
    for layout, prefix in _NAMED_PREFIXES.items():
        if code.startswith(prefix):
            raise other_game(layout, "This is the code of a deal of")
    if tag := re.match(r"golf2-(\d\d?x\d\d?|[0-9a-f]{8})-", code):
        layout_text = tag[1] if "x" in tag[1] else "the one that it was made with"
        raise InputError("other_game", f"This is the code of a deal of another layout. Set `layout` to {layout_text}.")
    if re.match(r"golf(?![12]-)[0-9]+-", code):
        raise InputError("invalid_code", f"{quote(code)} is a deal code of a version that this Caddie lacks.")


def decode(code: str, layout: Layout) -> bytes:
    prefix, length = _form(layout)
    if not code.startswith(prefix):
        _refuse_other_games(code)
    digits = code.removeprefix(prefix)
    number = 0
    well_formed = code != digits and len(digits) == length and digits.isascii() and digits.isalnum()
    for digit in digits if well_formed else "":
        number = number * len(_ALPHABET) + _VALUES[digit]
    number, check = divmod(number, _CHECK_PRIME)
    if not well_formed or check or number >= factorial(layout.pack_size):
        raise InputError(
            "invalid_code",
            f"The deal code {quote(code)} has a typo. A code is {prefix} and {length} letters and digits, "
            "and letter case matters.",
        )
    places = []
    for undealt_count in range(1, layout.pack_size + 1):
        number, place = divmod(number, undealt_count)
        places.append(place)
    undealt = sorted(unshuffled(layout))
    return bytes([undealt.pop(place) for place in reversed(places)])
