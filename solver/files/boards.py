"""Cuts a file of boards into rows, so that a fault in one board stays in that board's row."""

import re
from collections.abc import Iterator
from itertools import chain, islice, starmap, takewhile
from typing import Literal

from ..formats.board import rule_fields
from ..formats.board_lines import HEADERS, Kind, Line, classify
from ..formats.cards import has_suit, look_up_card
from ..formats.lookahead import Lookahead
from ..formats.notices import Notices
from ..formats.text import MAX_ITEM_SIZE
from ..game.cards import UNSEEN
from ..game.layouts import GOLF, Layout
from .rows import RawRow

_PARTS = (*HEADERS, Kind.COLUMN, Kind.UNKNOWN)
_TITLES = (Kind.BLANK, Kind.FRAME, Kind.REMARK, Kind.PROSE, Kind.NUMBER)
_MOST_LINES = 200  # of one board, with its gaps and titles
_LONGEST_GAP = 20  # that is looked across for the next part of a board
_TELLING_START = 4096
_TALON, _WASTE = r"Talon:[ \w]*+\n", r"Foundations: \w++\n"
_TIDY_BOARD = re.compile(rf"(?:{_TALON}{_WASTE}|{_WASTE}{_TALON})(?:(?:[1-9TJQKA]0?[CDHS] ?){{0,5}}+\n){{7}}\n*+")

Side = Literal["this", "next", "either"]


class _Board:
    """The lines of one board so far. Its parts are its headers and columns, and any lines of stray cards."""

    def __init__(self, layout: Layout, notices: Notices) -> None:
        self.layout, self.width, self.notices = layout, layout.columns or layout.slots, notices
        self.first = 0  # the number of its first line
        self.lines: list[Line] = []  # up to its last part
        self.parts: list[Line] = []
        self.kinds: set[Kind] = set()
        self.tail: list[Line] = []  # the gaps and titles since then
        self.columns = 0  # blank ones too
        self.has_headers_below = False
        self.size = 0
        self.cards: list[str] = []  # as spelled; only enough of them to tell that there are too many
        self.fault: str | None = None

    def add(self, line: Line) -> None:
        is_column = line.kind is Kind.COLUMN or (line.kind is Kind.NUMBER and self._lacks_a_bare_column())
        is_part = is_column or line.kind in _PARTS
        self.columns += is_column or (line.kind is Kind.BLANK and bool(self.parts))
        if is_part:
            self.kinds.add(Kind.COLUMN if is_column else line.kind)
        if self.size + len(line.text) > MAX_ITEM_SIZE or len(self.lines) + len(self.tail) >= _MOST_LINES:
            if is_part or line.kind not in _TITLES:
                self.first = self.first or line.number
                self.fault = f"The board is over the limit of {_MOST_LINES} lines or {MAX_ITEM_SIZE:,} characters."
        elif is_part or self.first or line.kind not in _TITLES:
            self.first = self.first or line.number
            self.size += len(line.text)
            self.tail.append(line)
            if is_part:
                self.has_headers_below |= not self.parts and _is_sound_column(line, self.layout)
                self.lines += self.tail
                self.parts.append(line)
                self.cards += line.words[: self.layout.pack_size + 1 - len(self.cards)]
                self.tail = []
        elif line.kind not in (Kind.BLANK, Kind.FRAME):
            self.notices.add_title(line.number, line.text)

    def _lacks_a_bare_column(self) -> bool:
        return 0 < len(self.parts) < self.width + len(self.kinds - {Kind.COLUMN}) and not any(map(has_suit, self.cards))

    def side(self, line: Line, upcoming: Lookahead[Line]) -> Side:
        """Which board a part belongs to."""
        if line.kind in HEADERS and line.kind in self.kinds:
            return "next"
        if Kind.COLUMN not in self.kinds or not self.parts:
            return "this"
        if self.has_headers_below:
            is_closed = self.parts[-1].kind is not Kind.COLUMN and self.columns > 1
            return "next" if is_closed and line.kind is Kind.COLUMN else "this"
        if _is_column(line, self.layout) and (self.columns < self.width or _is_sound_column(line, self.layout)):
            return "this"
        return self._side_of_header(line, list(upcoming.upcoming(_LONGEST_GAP)))

    def _side_of_header(self, line: Line, upcoming: list[Line]) -> Side:
        """For a header, sound or damaged, below the columns of a board that began with another."""
        following = next((each.kind for each in upcoming if each.kind in _PARTS), None)
        is_full = self.columns >= self.width
        # No board can start here if the file ends, this kind of header comes again, or these columns go on.
        if following in (None, line.kind) or (
            following is Kind.COLUMN and (not is_full or _is_column(line, self.layout))
        ):
            return "this"
        # The cards tell, if they clash with this board's or complete its deck.
        cards = [card for word in (*self.cards, *line.words) if (card := look_up_card(word))]
        suited = [card for card in cards if card.suit]
        if (
            any(suited.count(card) > self.layout.decks for card in suited)
            or len(cards) > self.layout.pack_size
            or following is Kind.COLUMN
        ):
            return "next"
        if len(self.cards) < len(cards) == self.layout.pack_size:
            return "this"
        # So does a gap on one side only.
        gap_above, gap_below = bool(self.tail) and self.columns > self.width, upcoming[0].kind not in _PARTS
        if gap_above != gap_below:
            return "next" if gap_above else "this"
        # It cannot matter to a board that has all its parts, or if it is an empty stock.
        is_whole = is_full and self.kinds.issuperset(HEADERS)
        return "next" if is_whole or not (line.words or line.label) else "either"

    def wedged_rule(self) -> Line | None:
        """Rules with no gap on either side are the next board's only if this one had its own above it."""
        if any(line.kind is Kind.BLANK for line in self.tail) or any(line.kind is Kind.RULE for line in self.lines):
            return None
        return next((line for line in self.tail if line.kind is Kind.RULE), None)

    def hand_over(self) -> "_Board":
        """Starts the next board, with the titles that are its own. One with no gap on either side goes to both."""
        adjacent = list(takewhile(lambda line: line.kind is not Kind.BLANK, self.tail))
        is_wedged = len(adjacent) == len(self.tail)
        following = _Board(self.layout, self.notices)
        for line in self.tail[0 if is_wedged else len(adjacent) :]:
            following.add(line)
        if is_wedged:
            self.tail = list(takewhile(lambda line: line.kind is not Kind.RULE, adjacent))
        else:
            self.tail = adjacent + list(takewhile(lambda line: line.kind is Kind.BLANK, self.tail[len(adjacent) :]))
        return following

    def row(self, file_rules: dict[str, Line]) -> RawRow:
        if self.fault:
            return RawRow(self.first, "error", self.fault)
        named = {line.label for line in (*self.lines, *self.tail) if line.kind is Kind.RULE}
        lines = [*self.lines, *self.tail, *(line for label, line in file_rules.items() if label not in named)]
        return RawRow(self.first, "board", "".join([f"{line.text}\n" for line in lines]))


def board_rows(texts: Iterator[str], layout: Layout, named: dict[str, str], notices: Notices) -> Iterator[RawRow]:
    """Boards as programs write them are cut several times faster, for as long as the file holds no others."""
    first = 1
    lines: list[str] = []
    for line in () if named else texts:
        if lines and line[:6] == lines[0][:6] and _TIDY_BOARD.fullmatch(board := "\n".join(lines) + "\n"):
            yield RawRow(first, "board", board)
            first, lines = first + len(lines), []
        lines.append(line)
        if len(lines) > 2 * GOLF.columns:
            break
    rest = Lookahead(starmap(_classify, enumerate(chain(lines, texts), first)))
    file_rules = [classify(0, f"Rules: {name}") for name in named.values()]
    file_rules += _take_file_rules(rest, notices) if first == 1 else ()
    yield from _untidy_rows(rest, _Board(layout, notices), {line.label: line for line in file_rules})


def _classify(number: int, text: str) -> Line:
    """Many lines are held at once, and a word takes twenty times its size. A long line's start tells its kind."""
    if len(text) <= _TELLING_START:
        return classify(number, text)
    return classify(number, text[:_TELLING_START])._replace(text=text)


def _untidy_rows(lines: Lookahead[Line], board: _Board, file_rules: dict[str, Line]) -> Iterator[RawRow]:
    for line in lines:
        side = board.side(line, lines) if line.kind in _PARTS else "this"
        if side != "next":
            board.add(line)
        if side != "this":
            doubtful = board.parts[-1] if side == "either" or _may_have_lost_its_label(board, line, lines) else None
            doubtful = doubtful or board.wedged_rule()
            following = board.hand_over()
            if doubtful:
                board.fault = following.fault = (
                    f"Line {doubtful.number} could belong to the board above it or to the one below. "
                    "Put a blank line between the boards, and a label on every stock."
                )
            yield board.row(file_rules)
            board = following
        if side == "next":
            board.add(line)
    yield board.row(file_rules)


def _take_file_rules(lines: Lookahead[Line], notices: Notices) -> list[Line]:
    """Rules that a blank line sets apart at the top are those of every board that names none."""
    head = list(takewhile(lambda line: line.kind not in (*_PARTS, Kind.FIGURE), lines.upcoming(_LONGEST_GAP)))
    end = max((index for index, line in enumerate(head) if line.kind is Kind.BLANK), default=0)
    for line in islice(lines, end):
        if line.kind not in (Kind.BLANK, Kind.FRAME, Kind.RULE):
            notices.add_title(line.number, line.text)
    rule_fields(head[:end])  # It refuses rules that clash.
    return [line for line in head[:end] if line.kind is Kind.RULE]


def _is_column(line: Line, layout: Layout) -> bool:
    """More cards than even a row has are a stock that has lost its label."""
    return line.kind is Kind.COLUMN and len(line.words) <= max(layout.columns, layout.rows)


def _is_sound_column(line: Line, layout: Layout) -> bool:
    return _is_column(line, layout) and all(
        look_up_card(word) or (layout.face_down and word == UNSEEN) for word in line.words
    )


def _may_have_lost_its_label(board: _Board, line: Line, upcoming: Lookahead[Line]) -> bool:
    """Whether an eighth column may be the stock of the next board, which starts with its waste and has none."""
    if line.kind is not Kind.WASTE or sum(_is_column(part, board.layout) for part in board.parts) != board.width + 1:
        return False
    return all(each.kind is not Kind.STOCK for each in upcoming.upcoming(2))
