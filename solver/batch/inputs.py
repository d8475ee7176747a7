"""Fits a plan to the file that holds its deals."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import IO

from ..errors import InputError
from ..files.reading import read_rows
from ..files.rows import MAY_ASK, MAY_EXPECT, MAY_NAME_PLAY, RawRow, asked_extras, has_field
from ..formats.lookahead import Lookahead
from ..formats.notices import Notices
from ..formats.text import open_texts, pieces
from .options import EXPECT, REPLAY
from .plans import Plan

_PIPED_ROWS_AHEAD = 200


def planned_rows(plan: Plan, file: IO[bytes], notices: Notices | None = None) -> tuple[Plan, Iterator[RawRow]]:
    """A file's rows, and the plan with the extras that they ask for. The results' header needs to know first."""
    rows = Lookahead(read_rows(file, rules=plan.rules, notices=notices))
    if file.seekable():
        extras = set() if plan.only_replays else _extras_in(file, plan)
    else:
        extras = extras_of(rows.upcoming(_PIPED_ROWS_AHEAD))
    if not any(rows.upcoming(1)):  # The file's own fault says more than any about the options.
        return plan, rows
    plan = plan.for_rows(extras)
    return plan, rows if file.seekable() or plan.only_replays else (_unless_too_late(row, plan) for row in rows)


def extras_of(rows: Iterable[RawRow]) -> set[str]:
    found = set[str]()
    for row in rows:
        found |= asked_extras(row, found)
    return found


def _unless_too_late(row: RawRow, plan: Plan) -> RawRow:
    """A row's moves are made in any case, but these would be lost. A check that is lost must not pass."""
    none_before = f"and the first {_PIPED_ROWS_AHEAD} of the pipe had none. Add --include"
    if EXPECT not in plan.include and has_field(row, "expect"):
        raise InputError("invalid_option", f"The row at line {row.line} has expect, {none_before} expect.")
    if REPLAY not in plan.include and has_field(row, "solution"):
        return row._replace(kind="error", content=f"This row has a solution, {none_before} replay.")
    return row


def _extras_in(file: IO[bytes], plan: Plan) -> set[str]:
    """Searching the text is far quicker than cutting it into rows, and settles nearly every file."""
    start, possible, found = file.tell(), set[str](), set(plan.include)
    with suppress(InputError):  # It is raised again in its turn, after the rows before it.
        for piece in filter(MAY_ASK.search, chain.from_iterable(pieces(text) for _, text in open_texts(file))):
            if "replay" not in possible and MAY_NAME_PLAY.search(piece):
                possible.add("replay")
            if MAY_EXPECT.search(piece):
                possible |= {"expect", "simulation"}
    file.seek(start)
    with suppress(InputError):
        for row in read_rows(file, rules=plan.rules) if possible else ():
            found |= asked_extras(row, found)
            if possible <= found:
                break
    file.seek(start)
    return found
