"""The bridge to the kernels: positions as the byte records of kernels/record.pxi, and scores back."""

from ..game.position import COLUMNS, DEPTH, MAX_STOCK, TABLE_CARDS, Position
from ..game.rules import Rules
from ..game.table import stock_order_required
from .kernels import dealer

TOP = TABLE_CARDS  # the offset of the waste's top; the stock follows it
RECORD_SIZE = TOP + 1 + MAX_STOCK
NO_CARD = 0
OPEN_WASTE = 14
DRAW_MOVE = COLUMNS


def _empty_waste(rules: Rules) -> int:
    return OPEN_WASTE if rules.opening == "free" else NO_CARD


def visible_record(position: Position, rules: Rules) -> bytes:
    """The columns and the waste's top: a record up to its stock."""
    ranks: list[int] = []
    for column in position.columns:
        ranks += [card[0] for card in column]
        ranks += [NO_CARD] * (DEPTH - len(column))
    ranks.append(position.waste[-1].rank if position.waste else _empty_waste(rules))
    return bytes(ranks)


def to_record(position: Position, rules: Rules) -> bytes:
    stock = bytes([card[0] for card in position.stock if card])
    if len(stock) < len(position.stock):
        raise stock_order_required("this needs its order. List its cards, or ask for a fair hint")
    return (visible_record(position, rules) + stock).ljust(RECORD_SIZE, b"\0")


def deck_records(decks: bytes, rules: Rules) -> bytes:
    return dealer.to_records(decks, rules.opening == "turned", _empty_waste(rules))
