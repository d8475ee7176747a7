"""Cards that are grouped within a line, or in a list of one card to a line. Each group counts as a line would."""

import re
from collections import Counter
from itertools import pairwise

from ..game.layouts import Layout
from .board_lines import Line

_WORD = re.compile(r"[^\s,;\"'|[\]*`“”]++")
_PADDING = str.maketrans("", "", " \xa0\"'*`“”")


def as_groups(lines: list[Line], layout: Layout) -> list[Line]:
    if len(lines) > 1 and all(len(line.words) == 1 and not line.label for line in lines):
        below = ("\n" * (line.number - above.number) + line.text for above, line in pairwise(lines))
        whole = lines[0]._replace(text=lines[0].text + "".join(below), words=tuple(line.words[0] for line in lines))
        return groups if len(groups := _groups(whole, layout)) > 1 else lines
    return [group for line in lines for group in _groups(line, layout)]


def _groups(line: Line, layout: Layout) -> list[Line]:
    """A group ends at any other mark than the one that usually stands between the cards."""
    gaps = _WORD.split(line.text)[-len(line.words) : -1]
    if not gaps or len(line.words) <= max(layout.row_sizes):  # Marks within one row only set its peaks apart.
        return [line]
    marks = [gap.translate(_PADDING) for gap in gaps]
    usual_gap, usual_mark = (Counter(each).most_common(1)[0][0] for each in (gaps, marks))
    # Extra spaces are often a slip, so they count only if they set the rows or the whole table apart.
    spaced = _cut(line, [len(gap) > len(usual_gap) for gap in gaps])
    marked = _cut(line, [mark not in ("", usual_mark) for mark in marks])
    sizes = {len(group.words) for group in spaced}
    return spaced if len(marked) == 1 and (sizes >= {*layout.row_sizes} or layout.slots in sizes) else marked


def _cut(line: Line, is_end: list[bool]) -> list[Line]:
    ends = [0, *(index for index, flag in enumerate(is_end, 1) if flag), len(line.words)]
    return [line._replace(words=line.words[start:end]) for start, end in pairwise(ends)]
