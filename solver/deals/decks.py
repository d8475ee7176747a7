"""From a deal's name to its deck, and from a deck to the cards as they lie."""

from ..game.cards import DECK
from ..game.position import COLUMNS, TABLE_CARDS, Position
from ..game.rules import Rules
from . import codes
from .numbers import read_deal_number

DECK_SIZE = len(DECK)


def read_deal(value: object, *, from_spreadsheet: bool = False) -> tuple[str, bytes]:
    """The usual spelling of a deal number or code, and its deck."""
    if isinstance(value, str) and codes.is_code(value):
        return value.strip(), codes.decode(value.strip())
    number = read_deal_number(value, from_spreadsheet=from_spreadsheet)
    return str(number), number.decks()


def lay_out(deck: bytes, rules: Rules) -> Position:
    cards = tuple([DECK[index] for index in deck])
    stock_start = TABLE_CARDS + (rules.opening == "turned")
    columns = tuple([cards[column:TABLE_CARDS:COLUMNS] for column in range(COLUMNS)])
    return Position(columns, cards[TABLE_CARDS:stock_start], cards[stock_start:])
