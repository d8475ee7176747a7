"""Plain lists of deal names, one to a line."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from ..deals.decks import read_deal
from ..errors import InputError, UnreadableError, quote
from ..formats.board import refuse_bare_deck
from ..formats.board_lines import classify
from ..game.cards import DECK
from ..game.rules import DEFAULT_RULES
from .rows import RawRow

_CELLS_OR_GROUPS = re.compile(r"[\s,;]*+\d{1,3}([, ]\d{3}){1,4}[\s,;]*+")
_PADDING = ",;\t| \xa0"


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
    return line.strip().strip(_PADDING).removeprefix("=").strip("\"'").strip()


def _is_comment(name: str) -> bool:
    """In PySolFC's status bar, a deal's name starts with the same sign."""
    return (
        name.startswith("#") and name.lstrip("# ")[:1].isalpha() and not re.match(r"(?i)#(ms|kpat|pysolfc):?\d", name)
    )


def list_rows(lines: Iterable[str], sample: list[str]) -> Iterator[RawRow]:
    names = [bare(line) for line in sample]
    filled = [name for name in names if name]
    first_deal = next((index for index, name in enumerate(names) if is_deal_name(name)), None)
    if filled and first_deal is None:
        _refuse(filled)
    # Words set apart from the list by a blank line are its title. Anything else is a row, good or bad.
    title_lines = max((index for index, name in enumerate(names[:first_deal]) if not name), default=0)
    if not all(" " in name for name in names[:title_lines] if name):
        title_lines = 0
    for number, line in enumerate(islice(lines, title_lines, None), title_lines + 1):
        name = line if line.isdecimal() else bare(line)
        if not line.isdecimal() and _CELLS_OR_GROUPS.fullmatch(line):
            yield RawRow(number, "error", f"{quote(name)} could be one deal or several. Put one on a line, ungrouped.")
        elif name and not _is_comment(name):
            yield RawRow(number, "name", name)


def _refuse(lines: list[str]) -> None:
    for start in lines[:1], lines[: len(DECK) + 1]:
        try:
            refuse_bare_deck([classify(1, text[:1000]) for text in start])
        except InputError as error:
            raise UnreadableError("unreadable_file", error.detail) from None
    raise NoDealsError(
        "unreadable_file",
        f"No deals were found in the file, which starts {quote(lines[0])}. Caddie reads deal names one to a "
        "line, CSV whose header has a deal, code, board or position column, JSON, and boards.",
    )
