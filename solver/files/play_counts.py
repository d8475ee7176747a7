"""How often a studio's own players played a level, and won it."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..errors import InputError, read_count
from ..formats.games import RESULT_FIELDS

MOST_PLAYS = 10**12

# A point may start decimals, so it is taken for a mark of thousands only where there are two.
_GROUPED = re.compile(r"[0-9]{1,3}(?:(?:[, '\u2019\xa0\u202f][0-9]{3}){1,4}|(?:\.[0-9]{3}){2,4})")
_WHOLE = re.compile(r"([0-9]{1,13})(?:[.,]0{1,2})?")


class PlayCounts(NamedTuple):
    plays: int
    wins: int


def read_play_counts(fields: Mapping[str, object]) -> PlayCounts:
    for name in RESULT_FIELDS:
        if fields.get(name) is None:
            raise InputError("missing_field", "Each level needs the counts of its plays and its wins.", name)
    counts = PlayCounts(*(read_count(name, _as_number(fields[name]), MOST_PLAYS, least=0) for name in RESULT_FIELDS))
    if counts.wins > counts.plays:
        raise InputError("invalid_row", f"{counts.wins:,} wins are more than its {counts.plays:,} plays.", "wins")
    return counts


def _as_number(value: object) -> object:
    """A spreadsheet writes a count as it shows it."""
    if isinstance(value, str) and _GROUPED.fullmatch(value):
        return int(re.sub(r"\D", "", value))
    return int(whole[1]) if isinstance(value, str) and (whole := _WHOLE.fullmatch(value)) else value
