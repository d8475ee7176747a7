"""Plain lists of deal names, one to a line."""

import re
from collections.abc import Iterable, Iterator

from ..deals.decks import read_deal
from ..errors import InputError, UnreadableError, quote
from ..formats.board import refuse_bare_deck
from ..formats.board_lines import classify
from ..formats.notices import Notices
from ..game.cards import DECK
from ..game.rules import DEFAULT_RULES
from .rows import RawRow

_CELLS_OR_GROUPS = re.compile(r"[\s,;]*+\d{1,3}([, ]\d{3}){1,4}[\s,;]*+")
# In PySolFC's status bar, a deal's name starts with the same sign as a comment.
_COMMENT = re.compile(r"#(?!(ms|kpat|pysolfc):?\d)[# ]*+[^\W\d_]", re.IGNORECASE)


class NoDealsError(UnreadableError):
    """The text is in none of the forms that hold deals."""


def is_deal_name(text: str) -> bool:
    """Whether this was meant as one, even if it is out of range or damaged."""
    try:
        read_deal(text, DEFAULT_RULES)
    except InputError as error:
        return error.code != "invalid_deal" and (error.code != "invalid_code" or text[4:5].isdigit())
    return True


def bare(line: str) -> str:
    """A one-column row, without the quotes and empty cells that a spreadsheet adds."""
    return line.strip().strip(",;\t| \xa0").removeprefix("=").strip("\"'").strip()


def lines_above_list(sample: list[str]) -> tuple[int, int]:
    """Those above the first deal, and its title: words that a blank line sets apart. Any other line is a row."""
    names = list(map(bare, sample))
    first = next((index for index, name in enumerate(names) if is_deal_name(name)), None)
    if first is None and (filled := list(filter(None, names))):
        try:
            for start in filled[:1], filled[: len(DECK) + 1]:
                refuse_bare_deck([classify(1, text[:1000]) for text in start])
        except InputError as error:
            raise UnreadableError("unreadable_file", error.detail) from None
        raise NoDealsError(
            "unreadable_file",
            f"No deals were found in the file, which starts {quote(filled[0])}. Caddie reads deal names one to a "
            "line, CSV whose header has a deal, code, board or position column, boards, and JSON with no "
            "title or comment.",
        )
    end = max((index for index, name in enumerate(names[:first]) if not name), default=0)
    return first or 0, end if all(" " in name for name in names[:end] if name) else 0


def list_rows(numbered: Iterable[tuple[int, str]], notices: Notices) -> Iterator[RawRow]:
    for number, line in numbered:
        if line.isdecimal():
            yield RawRow(number, "name", line)
        elif _COMMENT.match(name := bare(line)):
            notices.add_title(number, line)
        elif _CELLS_OR_GROUPS.fullmatch(line):
            yield RawRow(number, "error", f"{quote(name)} could be one deal or several. Put one on a line, ungrouped.")
        elif name:
            yield RawRow(number, "name", name)
