"""Fits a plan to the file that holds its deals."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import IO

from ..errors import InputError
from ..files.reading import read_rows
from ..files.rows import MAY_NAME_A_SOLUTION, RawRow, has_solution
from ..formats.lookahead import Lookahead
from ..formats.text import read_chunks
from ..game.rules import Rules
from .plans import Plan

_PIPED_ROWS_AHEAD = 200


def planned_rows(plan: Plan, file: IO[bytes]) -> tuple[Plan, Iterator[RawRow]]:
    """A file's rows, and the plan with `replay` if any has a solution. The results' header needs to know first."""
    if "replay" in plan.include:
        return plan, read_rows(file, rules=plan.rules)
    if file.seekable():
        replays = _holds_solutions(file, plan.rules)
        return plan.with_replay() if replays else plan, read_rows(file, rules=plan.rules)
    rows = Lookahead(read_rows(file, rules=plan.rules))
    if any(map(has_solution, rows.upcoming(_PIPED_ROWS_AHEAD))):
        return plan.with_replay(), rows
    late = f"This row has a solution, and the first {_PIPED_ROWS_AHEAD} of the pipe had none. Add --include replay."
    return plan, (RawRow(row.line, "error", late, row.id) if has_solution(row) else row for row in rows)


def _holds_solutions(file: IO[bytes], rules: Rules) -> bool:
    """Searching the text is far quicker than cutting it into rows, and settles nearly every file."""
    start, found = file.tell(), False
    with suppress(InputError):  # it is raised again in its turn, after the rows before it
        chunks = chain([""], read_chunks(file))
        if any(MAY_NAME_A_SOLUTION.search(before[-16:] + chunk) for before, chunk in pairwise(chunks)):
            file.seek(start)
            found = any(map(has_solution, read_rows(file, rules=rules)))
    file.seek(start)
    return found
