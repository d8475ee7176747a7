"""Board text, as black-hole-solve reads it, PySolFC and KPat write it, and people type it."""

import re
from collections import Counter
from collections.abc import Callable
from itertools import chain, count, pairwise, permutations
from typing import Any

from ..errors import InputError, TooLargeError, blaming, quote
from ..game.cards import ACE, DECK, KING, UNSEEN, Card
from ..game.catalogue import TRIPEAKS
from ..game.layouts import GOLF, Layout
from ..game.position import Position
from ..game.rules import DEFAULT_RULES, Rules, override_rules
from ..game.shapes import check_given_shape, check_shape, other_game
from . import slot_boards
from .board_columns import find_columns, refuse_rows
from .board_lines import Kind, Line, classify
from .cards import (
    SUITED_SPELLINGS,
    has_suit,
    lacks_suit,
    look_up_card,
    read_card,
    read_table_card,
    read_visible_card,
    stray_count,
)

_FORM = 'a "Talon:" line, a "Foundations:" line with the waste\'s top card, and a line for each column'
_RANK_FIRST = frozenset(map(str, DECK))
_MOST_LINES = 5000
_PILES = (Kind.STOCK, Kind.WASTE, Kind.COLUMN)


def _invalid(detail: str) -> InputError:
    return InputError("invalid_board", detail)


def read_board(text: str, first_line: int, rules_given: Callable[[dict[str, str]], Rules]) -> tuple[Position, Rules]:
    """`rules_given` settles the rules, from the fields that the text names."""
    texts = text.removesuffix("\n").split("\n")
    if len(texts) - texts.count("") > _MOST_LINES:
        raise TooLargeError("too_large", f"A board may have at most {_MOST_LINES:,} lines that are not empty.")
    lines = [classify(*numbered) for numbered in enumerate(texts, first_line)]
    rules = rules_given(rule_fields(lines))
    return _in_columns(lines, rules.table) if rules.table.columns else _in_slots(lines, rules), rules


def _in_slots(lines: list[Line], rules: Rules) -> Position:
    stock_line, waste_line = _only(lines, Kind.STOCK), _only(lines, Kind.WASTE)
    if not (stock_line or waste_line):
        return slot_boards.read_deck(lines, rules)
    if not waste_line:
        raise _invalid('There is no "Foundations:" line with the waste\'s top card.')
    spellings = [word for line in lines if line.kind in _PILES for word in line.words]
    stock = _stock(stock_line, spellings, has_suits=any(map(has_suit, spellings))) if stock_line else ()
    return Position((), _waste(waste_line), stock, slot_boards.read_slots(lines, len(stock), rules), rules.table)


def _in_columns(lines: list[Line], layout: Layout) -> Position:
    refuse_rows(lines, layout)
    stock_line, waste_line = _only(lines, Kind.STOCK), _only(lines, Kind.WASTE)
    _refuse_what_is_not_understood(lines, stock_line, waste_line, layout)
    assert waste_line

    has_suits = any(has_suit(word) for line in lines if line.kind in _PILES for word in line.words)
    column_lines = find_columns(lines, layout.columns, has_suits=has_suits)
    spellings = [word for line in (stock_line, waste_line, *column_lines) if line for word in line.words]
    stock = _stock(stock_line, spellings, has_suits=has_suits) if stock_line else ()
    piles = [line for line in (stock_line if any(stock) else None, waste_line, *column_lines) if line]
    if len(column_lines) == TRIPEAKS.slots != layout.columns:  # before its face-down cards are
        check_shape([line.words if line else () for line in column_lines], len(stock), layout)
    columns = tuple(_column(line, index, layout) if line else () for index, line in enumerate(column_lines))
    waste = _waste(waste_line)
    _check_spelling(piles, has_suits=has_suits)
    try:
        check_given_shape(columns, len(stock), layout)
        if (
            sum(map(len, columns)) + len(stock) + 1 >= layout.pack_size
        ):  # blank lines below a board could hide its width
            check_given_shape(
                columns[: max((i for i, cards in enumerate(columns, 1) if cards), default=0)], len(stock), layout
            )
        position = Position(columns, waste, stock, (), layout)
    except InputError as error:
        error.detail = _locate(error, piles) + error.detail
        raise
    untouched = len(stock) >= layout.longest_stock - 1 and all(len(column) == layout.rows for column in columns)
    if len(columns) < layout.columns and (untouched or not columns):
        raise _invalid(
            f"The board stops after {len(columns)} of its {layout.columns} columns. "
            'If the rest are empty, mark each ":".'
        )
    return position


def _column(line: Line, index: int, layout: Layout) -> tuple[Card, ...]:
    slots = count(index, layout.columns)
    return _cards(line, lambda word: read_table_card(word, layout, next(slots)))


def _waste(line: Line) -> tuple[Card, ...]:
    waste = _cards(line)
    if len(waste) > 1:
        raise _invalid(f"Line {line.number} has {len(waste)} cards. Give the top one alone.")
    return waste


def _only(lines: list[Line], kind: Kind) -> Line | None:
    found = [line for line in lines if line.kind is kind]
    if len(found) > 1:
        raise _invalid(f"Line {found[1].number} starts a second board. Use a batch for several.")
    return found[0] if found else None


def _refuse_what_is_not_understood(lines: list[Line], stock: Line | None, waste: Line | None, layout: Layout) -> None:
    if any(slot_boards.SLOTS_LABEL.match(line.text) for line in lines):
        raise other_game(TRIPEAKS, advice=" For other slots, give their `layout`.")
    if not (stock or waste):
        refuse_bare_deck([line for line in lines if line.kind is Kind.COLUMN])
    for line in lines:
        if line.kind is Kind.UNKNOWN:
            with blaming(place=f"Line {line.number}"):  # a column with a typo is better told by that
                if look_up_card(line.text.split()[0]):
                    list(map(read_card, line.text.split()))
            raise _invalid(f"Line {line.number} has cards with no known label: {quote(line.text)}. A board is {_FORM}.")
    if not waste:
        check_shape([line.words for line in lines if line.kind is Kind.COLUMN], 0, layout)
        cause = 'There is no "Foundations:" line' if any(line.text.strip() for line in lines) else "The text is empty"
        raise _invalid(f"{cause}. A board is {_FORM}; or JSON or XML with nothing around it.")
    for line in lines:
        if line.kind is Kind.OTHER_ORDER:
            raise _invalid(
                f"Line {line.number} gives an order of cards: {quote(line.text)}. A column's exposed card "
                "comes last, and the stock's next card first. List them so, and remove the line."
            )
        if line.kind is Kind.FIGURE and not stock:
            raise _invalid(
                f"Line {line.number} may be the stock, but has no known label: {quote(line.text)}. "
                'Write "Talon:" and its cards, "Stock: 7 cards", or "Talon:" alone if it is empty.'
            )


def refuse_bare_deck(lines: list[Line], code: str = "invalid_board") -> None:
    words = [word for line in lines for word in line.words]
    if not all(word == UNSEEN or look_up_card(word) for word in words):
        return
    if len(words) == len(DECK):
        raise InputError(
            code,
            "This is a whole deck of 52 cards, which does not say how they are dealt: programs do it by row or by "
            f"column, and from either end. A board is {_FORM}. "
            "If it is a deal of TriPeaks, set `rules` to tripeaks, with no `layout`.",
        )
    if len(lines) == 1 and len(words) > GOLF.columns and any(map(has_suit, words)):
        raise InputError(
            code,
            f"These are {len(words)} cards on one line, which does not say how they are dealt. A board is {_FORM}. "
            "If it is a deal for a layout of slots, give that `layout`.",
        )


def _cards(line: Line, read: Callable[[str], Card | None] = read_visible_card) -> tuple[Any, ...]:
    try:
        return tuple([SUITED_SPELLINGS[word] for word in line.words])
    except KeyError:
        with blaming(place=f"Line {line.number}"):
            return tuple(map(read, line.words))


def _stock(line: Line, spellings: list[str], *, has_suits: bool) -> tuple[Card | None, ...]:
    words, size = line.words, line.label
    if not size and re.fullmatch("[0-9]{1,2}", " ".join(words)):
        size = words[0]
        words = ()
        if look_up_card(size) and not has_suits and stray_count(spellings) != size:
            raise _invalid(
                f'Line {line.number}: {size} could be a card or a count. Write "{size} cards", '
                f'or "<{size}>" for one card of that rank.'
            )
    if words and size and len(words) != int(size):
        raise _invalid(f"Line {line.number} says that the stock has {size} cards, and lists {len(words)}.")
    if size and not words:
        return (None,) * int(size)
    return _cards(line, lambda word: None if word == UNSEEN else read_card(word))


def _check_spelling(piles: list[Line], *, has_suits: bool) -> None:
    if all(_RANK_FIRST.issuperset(line.words) for line in piles):
        return
    words = [(word, line.number) for line in piles for word in line.words if word != UNSEEN]
    suit_first = [(word, number) for word, number in words if word.lstrip("<")[:1].upper() in "CDHS"]
    if 0 < 2 * len(suit_first) < len(words):
        word, number = suit_first[0]
        raise _invalid(f'Line {number}: {word} has its suit first, and other cards do not. A label needs a ":".')
    stray = None if has_suits else stray_count(word for word, _ in words)
    for word, number in words:
        if word == stray:
            raise _invalid(f"Line {number}: {word} stands beside J, Q or K, so it looks like a count and not a card.")
        if has_suits and lacks_suit(word):
            raise _invalid(
                f"Line {number}: {word} has no suit, and other cards do. A count or a title is not part of a board."
            )


def rule_fields(lines: list[Line]) -> dict[str, str]:
    fields: dict[str, str] = {}
    for line in lines:
        if line.kind is Kind.RULE:
            with blaming(place=f"Line {line.number}"):
                named = override_rules(DEFAULT_RULES, **{line.label: (text := " ".join(line.words))}).to_json()
            value = text if line.label == "layout" else str(named.get(line.label))
            if fields.setdefault(line.label, value) != value:
                raise _invalid(f"Line {line.number} says {value}, and an earlier one {fields[line.label]}.")
    return fields


def _locate(error: InputError, piles: list[Line]) -> str:
    """The lines that hold a duplicate card, or a column that is too tall."""
    if error.code == "column_too_tall":
        return f"Line {max((line for line in piles if line.kind is Kind.COLUMN), key=lambda c: len(c.words)).number}: "
    card = look_up_card(error.detail.split()[0]) if error.code == "duplicate_card" else None
    numbers = sorted(line.number for line in piles if card and card in map(look_up_card, line.words))
    return f"Line {' and line '.join(map(str, numbers))}: " if numbers else ""


def check_whole(position: Position) -> None:
    """Before the first draw, the cards that are gone must be one run. If not, the text has lost some."""
    if position.layout != GOLF or len(position.stock) != GOLF.longest_stock - 1:
        return
    if not position.waste or position.cards_left == GOLF.slots:
        return
    gone = Counter(card.rank for card in DECK)
    gone -= Counter(card.rank for card in chain(position.stock, position.waste, *position.columns) if card)
    if gone.total() > GOLF.rows:
        return
    runs = ((position.waste[-1].rank, *order) for order in permutations(gone.elements()))
    if not any(all(abs(a - b) in (1, KING - ACE) for a, b in pairwise(run)) for run in runs):
        missing = " ".join(str(Card(rank)) for rank in gone.elements())
        raise _invalid(
            f"Nothing has been drawn, yet cards are missing that cannot have been played (ranks {missing}). "
            "Is the board cut short?"
        )


def write_board(position: Position) -> str:
    """Of the waste, the format holds only the top card."""
    if position.slots and (deck := slot_boards.write_deck(position)):
        return deck + "\n"
    stock = " ".join(str(card or UNSEEN) for card in position.stock)
    lines = [
        # black-hole-solve needs the space even before nothing. A bare number would be taken for a count.
        f"Talon: <{stock}>" if stock.isdecimal() else f"Talon: {stock}",
        f"Foundations: {position.waste[-1] if position.waste else '-'}",
        *(" ".join(map(str, column)) for column in position.columns),
        *([slot_boards.write_slots(position)] if position.slots else []),
    ]
    return "\n".join(lines[0 if position.layout.longest_stock else 1 :]) + "\n"
