"""From a deal's name to its deck, and from a deck to the cards as they lie."""

from ..game.cards import DECK, Card
from ..game.catalogue import RULE_SETS
from ..game.position import Position, unchecked_position
from ..game.rules import Rules
from . import codes
from .numbers import DealNumber, read_deal_number
from .packs import PACK_CARDS, unshuffled
from .seeds import SeededDeal

_ACE_OF_SPADES = bytes([DECK.index(Card(1, "S"))])


def numbered_decks(first: DealNumber | SeededDeal, count: int, rules: Rules) -> bytes:
    """This deal's deck and those after it. A public one is dealt as PySolFC deals it for the game."""
    decks, game = first.shuffled(unshuffled(rules.table), count), RULE_SETS[rules.name]
    if rules.is_custom or not (
        game.ace_of_spades_last if isinstance(first, DealNumber) else game.opens_on_ace_of_spades
    ):
        return decks
    others, size = decks.replace(_ACE_OF_SPADES, b""), len(DECK) - 1
    return b"".join([others[start : start + size] + _ACE_OF_SPADES for start in range(0, len(others), size)])


def deal_names(first: DealNumber | SeededDeal, count: int, rules: Rules) -> list[str]:
    """A secret deal goes by its code."""
    if isinstance(first, DealNumber):
        return [f"{first.prefix}{number}" for number in range(first.number, first.number + count)]
    decks, layout, turned = numbered_decks(first, count, rules), rules.table, rules.opening == "turned"
    starts = range(0, len(decks), layout.pack_size)
    return [codes.encode_deck(decks[start : start + layout.pack_size], layout, turned=turned) for start in starts]


def read_deal(value: object, rules: Rules, *, from_spreadsheet: bool = False) -> tuple[str, bytes]:
    """The usual spelling of a deal number or code, and its deck."""
    if isinstance(value, str) and codes.is_code(value):
        return value.strip(), codes.decode(value.strip(), rules.table)
    number = read_deal_number(value, from_spreadsheet=from_spreadsheet)
    return str(number), numbered_decks(number, 1, rules)


def lay_out(deck: bytes, rules: Rules) -> Position:
    cards, layout = tuple([PACK_CARDS[index] for index in deck]), rules.table
    stock_start = layout.slots + (rules.opening == "turned")
    waste, stock = cards[layout.slots : stock_start], cards[stock_start : stock_start + rules.stock_size]
    columns = tuple([cards[column : layout.slots : layout.columns] for column in range(layout.columns)])
    return unchecked_position(columns, waste, stock, () if columns else cards[: layout.slots], layout)
