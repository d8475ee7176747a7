"""Files of whole decks with no labels: one on each line, as TriPeaks solvers keep them, or each drawn in rows."""

from collections.abc import Iterable, Iterator
from itertools import starmap

from ..formats.board_lines import Kind, Line, classify
from ..formats.cards import JOINED_CARDS
from ..formats.notices import Notices
from ..formats.slot_boards import deck_sizes
from ..game.rules import Rules
from .rows import RawRow

_TITLES = (Kind.FRAME, Kind.REMARK, Kind.PROSE)


def first_deck(sample: list[Line], rules: Rules) -> int | None:
    """The number of lines above it. Only slots are dealt in one agreed order, so only their rules take decks."""
    piles = [line for line in sample if line.kind is Kind.COLUMN]
    cards = sum(len(word) if JOINED_CARDS.fullmatch(word) else 1 for line in piles for word in line.words)
    is_deck = (
        rules.table.covered_by and cards >= deck_sizes(rules)[0] and any(not each.text.isdecimal() for each in piles)
    )
    return next(line.number - 1 for line in sample if line.kind in (Kind.COLUMN, Kind.UNKNOWN)) if is_deck else None


def deck_rows(numbered: Iterable[tuple[int, str]], rules: Rules, notices: Notices) -> Iterator[RawRow]:
    """Short lines are joined until they hold a deck. A title or a whole deck ends one that has too few cards."""
    size, held, cards = deck_sizes(rules)[0], list[Line](), 0
    for line in starmap(classify, numbered):
        is_alone = len(line.words) > max(rules.table.slots + 1, size - rules.table.slots)
        is_next_top = (
            len(held) > 1 and len(line.words) == len(held[0].words) < len(held[1].words) and cards > rules.table.slots
        )
        if held and (
            line.kind in _TITLES or is_alone or is_next_top or (cards >= size and line.kind is not Kind.BLANK)
        ):
            yield _row(held)
            held, cards = [], 0
        if line.kind in _TITLES:
            notices.add_title(line.number, line.text)
        elif line.kind is not Kind.BLANK and not held and (is_alone or line.kind not in (Kind.COLUMN, Kind.NUMBER)):
            yield _row([line])
        elif line.kind is not Kind.BLANK:
            held.append(line)
            cards += max(len(line.words), 1)
    if held:
        yield _row(held)


def _row(lines: list[Line]) -> RawRow:
    return RawRow(lines[0].number, "board", "\n".join(line.text for line in lines))
